//! The tiling noise textures, so that fragment shaders compute none.

use glam::{IVec2, UVec2, Vec2};

use crate::math::{Rect, seeded_noise};
use crate::picture::Picture;

const TEXELS: i32 = firn_shaders::passes::CLUMP_TEXELS;
/// Each octave's count of lattice points across the texture, and its weight.
const OCTAVES: [(i32, f32); 3] = [(8, 0.55), (16, 0.3), (32, 0.15)];
/// Clumps have no fine octave, which would salt their edges with specks.
const CLUMP_OCTAVES: [(i32, f32); 2] = [(8, 0.3), (16, 0.7)];
const SLOPE_GAIN: f32 = 4.0;

/// Returns noise in which red is brightness, green and blue a slope, and alpha takes each value equally often.
pub fn tiling() -> Picture {
    let all = Rect::of_size(IVec2::splat(TEXELS));
    let bumps: Vec<_> = all.squares().map(|texel| fractal(1, &OCTAVES, texel)).collect();
    let clumps = clumps();
    let bump = |texel: IVec2| bumps[all.index_of(texel.rem_euclid(all.max))];
    Picture::from_fn(UVec2::splat(TEXELS as u32), |texel| {
        let texel = texel.as_ivec2();
        let slope = |step| 0.5 + (bump(texel + step) - bump(texel - step)) * SLOPE_GAIN;
        [bump(texel), slope(IVec2::X), slope(IVec2::Y), clumps[all.index_of(texel)]].map(to_byte)
    })
}

/// Returns the alpha of [`tiling`], row by row. Each word has a texel's own, and those to the east, the south and the south-east.
pub fn clump_corners() -> Vec<u32> {
    let clumps = clumps();
    let all = Rect::of_size(IVec2::splat(TEXELS));
    let alpha = |texel: IVec2| to_byte(clumps[all.index_of(texel % TEXELS)]);
    let corners = |texel| [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|way| alpha(texel + way));
    all.squares().map(corners).map(u32::from_le_bytes).collect()
}

/// Returns detail in which red and green are a fine slope. Alpha marks scattered crystals, and blue is the same all
/// over each.
pub fn crystals() -> Picture {
    const BLOCK: i32 = 4;
    let all = Rect::of_size(IVec2::splat(TEXELS));
    // The grains are round and scattered, since noise on a lattice looks woven under a low light.
    let mut bumps = vec![0.0; all.area()];
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..all.area() / 5 {
        let centre = Vec2::new(rng.f32(), rng.f32()) * TEXELS as f32;
        let radius = 1.5 + rng.f32().powi(4) * 6.0;
        for texel in Rect::at(centre.as_ivec2()).grown(radius as i32 + 1).squares() {
            let inside = (1.0 - texel.as_vec2().distance_squared(centre) / (radius * radius)).max(0.0);
            bumps[all.index_of(texel.rem_euclid(all.max))] += inside * inside * 0.13;
        }
    }
    let bump = |texel: IVec2| bumps[all.index_of(texel.rem_euclid(all.max))];
    Picture::from_fn(UVec2::splat(TEXELS as u32), |texel| {
        let texel = texel.as_ivec2();
        let slope = |step| 0.5 + (bump(texel + step) - bump(texel - step)) * 1.4;
        let mut rng = fastrand::Rng::with_seed(all.index_of(texel / BLOCK) as u64);
        let is_crystal = texel % BLOCK == IVec2::new(rng.i32(1..3), rng.i32(1..3)) && rng.f32() < 0.12;
        [
            slope(IVec2::X),
            slope(IVec2::Y),
            fastrand::Rng::with_seed(!all.index_of(texel / BLOCK) as u64).f32(),
            is_crystal.into(),
        ]
        .map(to_byte)
    })
}

/// Returns noise that takes each value from 0 to 1 equally often, row by row.
fn clumps() -> Vec<f32> {
    let texels = Rect::of_size(IVec2::splat(TEXELS)).squares();
    let values: Vec<_> = texels.map(|texel| fractal(2, &CLUMP_OCTAVES, texel)).collect();
    let mut ranked = values.clone();
    ranked.sort_by(f32::total_cmp);
    values.iter().map(|value| ranked.partition_point(|other| other < value) as f32 / ranked.len() as f32).collect()
}

fn to_byte(value: f32) -> u8 {
    (value * 255.0).round() as u8
}

fn fractal(seed: u64, octaves: &[(i32, f32)], texel: IVec2) -> f32 {
    let octave = |(points, weight): (i32, f32)| {
        let at = texel.as_vec2() * points as f32 / TEXELS as f32;
        let tiling_seed =
            |point: IVec2| seed << 48 | (points << 16 | (point.y % points) << 8 | (point.x % points)) as u64;
        weight * seeded_noise(at, tiling_seed)
    };
    octaves.iter().copied().map(octave).sum()
}
