//! The advent calendar: a patch to clear each day, growing from a doorstep to a driveway.

use firn_engine::snow::Snow;
use glam::{FloatExt, Vec2, vec2};
use hohohunt_event::records::ADVENT_DAYS;

const DOORSTEP: [Vec2; 2] = [vec2(-0.4, -1.3), vec2(0.4, -0.7)];
const DRIVEWAY: [Vec2; 2] = [vec2(-1.2, -2.0), vec2(1.2, 0.6)];
const DEPTHS_M: [f32; 2] = [0.12, 0.2];
/// It is done when this share of it has less than this on it.
const DONE_SHARE: f32 = 0.85;
const CLEAR_M: f32 = 0.035;
const PROBES: u32 = 20;

pub struct AdventDay {
    /// The day of the calendar, from 1.
    pub number: u32,
    /// From 0 to 1, when it is done.
    pub progress: f32,
}

impl AdventDay {
    pub fn new(number: u32) -> Self {
        Self { number, progress: 0.0 }
    }

    pub fn patch(&self) -> [Vec2; 2] {
        [0, 1].map(|corner| DOORSTEP[corner].lerp(DRIVEWAY[corner], self.lateness()))
    }

    pub fn depth_m(&self) -> f32 {
        DEPTHS_M[0].lerp(DEPTHS_M[1], self.lateness())
    }

    /// Returns `Some(true)` once it is done.
    pub fn tick(&mut self, snow: &Snow) -> Option<bool> {
        let [min, max] = self.patch();
        let probes = (0..PROBES * PROBES).map(|index| {
            min + (max - min) * (vec2((index % PROBES) as f32, (index / PROBES) as f32) + 0.5) / PROBES as f32
        });
        // By mass, so that stamping it flat does not count.
        let is_clear = |&probe: &Vec2| {
            snow.depth_at(probe)
                .zip(snow.density_at(probe))
                .is_some_and(|(depth_m, density)| depth_m * density < CLEAR_M * 100.0)
        };
        self.progress = (probes.filter(is_clear).count() as f32 / (PROBES * PROBES) as f32 / DONE_SHARE).min(1.0);
        (self.progress >= 1.0).then_some(true)
    }

    fn lateness(&self) -> f32 {
        (self.number - 1) as f32 / (ADVENT_DAYS - 1) as f32
    }
}
