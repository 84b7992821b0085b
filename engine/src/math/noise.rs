//! Noise that is the same on every machine.

use glam::{IVec2, Vec2};

/// Smooth, between 0 and 1, with an unrelated value at each whole point.
pub(crate) fn value_noise(at: Vec2) -> f32 {
    let value = |x: i32, y: i32| {
        let point = (at.floor().as_ivec2().wrapping_add(IVec2::new(x, y))).as_uvec2();
        fastrand::Rng::with_seed(u64::from(point.x) << 32 | u64::from(point.y)).f32()
    };
    let Vec2 { x, y } = at.fract_gl().map(|along| along * along * (3.0 - 2.0 * along));
    let row = |nth| value(0, nth) * (1.0 - x) + value(1, nth) * x;
    row(0) * (1.0 - y) + row(1) * y
}
