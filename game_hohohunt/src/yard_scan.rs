//! The yard from above, for the TV, read a few rows each tick.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};
use hohohunt_event::messages::{BARE, RunningRound, YARD_POINTS};

use crate::play::{Mode, Play};
use crate::tuning::YARD;

/// So it is whole four times a second.
const ROWS_IN_TICK: usize = 5;
const MAX_DEPTH_CM: f32 = 74.0;

#[derive(Default)]
pub struct YardScan {
    depths: String,
}

impl YardScan {
    /// Returns the depths when the last row has been read.
    pub fn scan(&mut self, play: &Play) -> Option<String> {
        let points = self.depths.len()..(self.depths.len() + ROWS_IN_TICK * YARD_POINTS).min(YARD_POINTS.pow(2));
        self.depths.extend(points.map(|index| {
            let share = (vec2((index % YARD_POINTS) as f32, (index / YARD_POINTS) as f32) + 0.5) / YARD_POINTS as f32;
            let depth_m = play.snow.depth_at(YARD[0] + (YARD[1] - YARD[0]) * share).unwrap_or(0.0);
            char::from(BARE + (depth_m * 100.0).round().min(MAX_DEPTH_CM) as u8)
        }));
        (self.depths.len() == YARD_POINTS.pow(2)).then(|| std::mem::take(&mut self.depths))
    }
}

/// Describes the round for the TV. It returns `None` unless it is a hunt that is not over.
pub fn running_round(play: &Play, name: String, depths: String) -> Option<RunningRound> {
    let (Mode::Hunt(hunt), None) = (&play.mode, play.finished_seconds) else { return None };
    let share = |at: Vec3| ((at.xz() - YARD[0]) / (YARD[1] - YARD[0])).clamp(Vec2::ZERO, Vec2::ONE);
    Some(RunningRound {
        name,
        seconds_left: hunt.seconds_left(),
        found: hunt.found(),
        total: hunt.gifts.len(),
        depths,
        buried: hunt.buried().map(share).collect(),
        blade: share(play.shovel.edge()),
    })
}
