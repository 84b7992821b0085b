//! Noise that is the same on every machine.

use glam::{IVec2, Vec2};

/// Returns smooth noise between 0 and 1, with an unrelated value at each whole point.
pub(crate) fn value_noise(at: Vec2) -> f32 {
    seeded_noise(at, |point| u64::from(point.x as u32) << 32 | u64::from(point.y as u32))
}

/// Works as [`value_noise`], with the seed of each whole point given. Seeds that repeat make it tile.
pub(crate) fn seeded_noise(at: Vec2, seed: impl Fn(IVec2) -> u64) -> f32 {
    let corner = at.floor().as_ivec2();
    let value = |x, y| fastrand::Rng::with_seed(seed(corner.wrapping_add(IVec2::new(x, y)))).f32();
    let Vec2 { x, y } = at.fract_gl().map(|along| along * along * (3.0 - 2.0 * along));
    let row = |index| value(0, index) * (1.0 - x) + value(1, index) * x;
    row(0) * (1.0 - y) + row(1) * y
}
