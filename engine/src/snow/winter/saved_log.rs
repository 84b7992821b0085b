//! The log of weather, as a saved world holds it.

use firn_shaders::passes::{Forcing, Icing};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::forcing::Step;
use super::log::Entry;
use super::{Clock, Log, Storm};
use crate::snow::Coat;

/// Version 1. If the shaders' blocks change size it no longer compiles, and needs a new version.
#[derive(Serialize, Deserialize)]
pub struct SavedLog {
    first: u64,
    steps: Vec<SavedStep>,
    falling: (u32, u32),
    heaviest: u64,
    fallen_um: u64,
    /// Depth and frost.
    coat: [f32; 2],
    nanoseconds: u64,
    storm: (Option<Vec2>, u64),
}

#[derive(Serialize, Deserialize)]
struct SavedStep {
    forcing: [u32; 24],
    icing: [u32; 9],
    hours: f32,
    to_sun: Option<Vec3>,
    heading: Option<Vec2>,
    stands_alone: bool,
}

const _: () = assert!(size_of::<Forcing>() == 24 * 4 && size_of::<Icing>() == 9 * 4);

impl Log {
    /// It must have been flushed.
    pub fn saved(&self) -> SavedLog {
        let step =
            |&Entry { step: Step { forcing, icing, hours, to_sun, heading, .. }, stands_alone }: &Entry| SavedStep {
                forcing: bytemuck::cast(forcing),
                icing: bytemuck::cast(icing),
                hours,
                to_sun,
                heading,
                stands_alone,
            };
        SavedLog {
            first: self.first,
            steps: self.entries.iter().map(step).collect(),
            falling: self.falling,
            heaviest: self.heaviest,
            fallen_um: self.fallen_um,
            coat: [self.coat.depth_m, self.coat.frost],
            nanoseconds: self.clock.nanoseconds,
            storm: (self.clock.storm.heading, self.clock.storm.lasts_until),
        }
    }

    pub fn restored(saved: SavedLog) -> Self {
        let SavedLog { first, steps, falling, heaviest, fallen_um, coat: [depth_m, frost], nanoseconds, storm } = saved;
        let entry = |SavedStep { forcing, icing, hours, to_sun, heading, stands_alone }| Entry {
            step: Step {
                forcing: bytemuck::cast(forcing),
                icing: bytemuck::cast(icing),
                hours,
                nth: 0,
                to_sun,
                heading,
            },
            stands_alone,
        };
        let storm = Storm { heading: storm.0, lasts_until: storm.1 };
        let clock = Clock { nanoseconds, storm, ground_is_set: !steps.is_empty(), ..Clock::default() };
        Self {
            clock,
            entries: steps.into_iter().map(entry).collect(),
            first,
            falling,
            heaviest,
            fallen_um,
            coat: Coat { depth_m, frost },
        }
    }
}

impl SavedLog {
    /// Whether fields could have these places in it, and have seen this much fall.
    pub fn holds(&self, mut fields: impl Iterator<Item = (u64, u64)>) -> bool {
        self.first.max(self.nanoseconds) < 1 << 63
            && fields
                .all(|(place, fallen_um)| place <= self.first + self.steps.len() as u64 && fallen_um <= self.fallen_um)
    }
}
