//! The coarse field that a world on terrain draws beyond its pages. It takes the same weather, and nothing else.

use glam::Vec2;

use crate::snow::grid::{MAX_CELL_M, SnowSettings};
use crate::snow::weather::Log;

const CELLS_ACROSS: f32 = 512.0;
const MIN_CELL_M: f32 = 1.0;
/// It covers no more of a terrain than this each way, which is twice as far as a world's focus can go.
const MAX_SIZE_M: f32 = 40_000.0;
/// The pages give way to it between these shares of the world's reach, by when they have nearly always arrived.
const FADE: [f32; 2] = [0.5, 0.8];

/// How a coarse field stands to its world.
pub struct FarLink {
    /// The pages give way to it between these distances from the eye.
    pub fade_m: [f32; 2],
    /// The next step of the world's log that it needs, once it has taken any.
    place: Option<u64>,
}

impl FarLink {
    /// `reach_m` is how far the world's pages reach.
    pub fn new(reach_m: f32) -> Self {
        Self { fade_m: FADE.map(|share| share * reach_m), place: None }
    }

    /// Passes the world's new steps on to the coarse field's log.
    pub fn pass_on(&mut self, world: &Log, far: &mut Log) {
        far.follow(world, self.place.replace(world.end()).unwrap_or(world.start));
    }
}

/// Returns the coarse field's settings, given those of the world's pages.
pub fn settings(near: &SnowSettings) -> SnowSettings {
    let size_m = near.terrain.size_m().min(Vec2::splat(MAX_SIZE_M));
    let cell_m = (size_m.max_element() / CELLS_ACROSS).clamp(MIN_CELL_M, MAX_CELL_M);
    SnowSettings { size_m, cell_m, ..near.clone() }
}
