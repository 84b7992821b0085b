//! Filling the samples that have no height.

use glam::{IVec2, Vec2};

use super::Heightmap;
use crate::math::Rect;

const SMOOTHING_SWEEPS: u32 = 6;

/// Stretches a smooth sheet over every hole, from coarse to fine. At least one height must be finite.
pub fn fill(map: &mut Heightmap) {
    let holes: Vec<_> = map.samples.squares().filter(|&sample| !map.at(sample).is_finite()).collect();
    if holes.is_empty() {
        return;
    }
    let is_smallest = map.samples.max.max_element() <= 2;
    let coarse = (!is_smallest).then(|| {
        let size = ((map.samples.max + 1) / 2).max(IVec2::splat(2));
        let mut coarse = Heightmap::from_fn(size, Vec2::splat(0.5), Vec2::splat(2.0), |at| mean(map, at.as_ivec2()));
        fill(&mut coarse);
        coarse
    });
    let overall_m = mean(map, IVec2::ZERO);
    for &hole in &holes {
        let height_m = coarse.as_ref().map_or(overall_m, |coarse| coarse.linear(hole.as_vec2()));
        map.heights_m[map.samples.index_of(hole)] = height_m;
    }
    for &hole in (0..SMOOTHING_SWEEPS).flat_map(|_| &holes) {
        let around: f32 = IVec2::AXES.into_iter().map(|axis| map.at(hole - axis) + map.at(hole + axis)).sum();
        map.heights_m[map.samples.index_of(hole)] = around / 4.0;
    }
}

/// Returns the mean of the finite heights in a block of 2×2, or NaN if there are none.
fn mean(map: &Heightmap, corner: IVec2) -> f32 {
    let block = Rect { min: corner, max: corner + 2 };
    let known = || block.squares().map(|sample| map.at(sample)).filter(|height| height.is_finite());
    known().sum::<f32>() / known().count() as f32
}
