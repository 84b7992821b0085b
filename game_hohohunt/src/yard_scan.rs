//! The yard from above, for the TV and for the card.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};
use hohohunt_event::ScoreKeeper;
use hohohunt_event::messages::{BARE, DugYard, RunningRound, Stage, YARD_POINTS};

use crate::play::hunt::Hunt;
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
    /// Reads a few more rows. Once it has them all, it tells the board what is going on.
    pub fn report(&mut self, play: &Play, scores: &ScoreKeeper, stage: Stage, takes_orders: bool) {
        if !scores.has_board() {
            return;
        }
        let points = self.depths.len()..(self.depths.len() + ROWS_IN_TICK * YARD_POINTS).min(YARD_POINTS.pow(2));
        self.depths.extend(points.map(|index| depth_letter(play, index)));
        if self.depths.len() == YARD_POINTS.pow(2) {
            let round = running_round(play, scores.next_name(), std::mem::take(&mut self.depths));
            scores.report(round.filter(|_| stage != Stage::Vacant), takes_orders.then_some(stage), play.paused);
        }
    }
}

/// Describes the round for the TV. It returns `None` unless it is a hunt that is not over.
fn running_round(play: &Play, name: String, depths: String) -> Option<RunningRound> {
    let (Mode::Hunt(hunt), None) = (&play.mode, play.finished_seconds) else { return None };
    Some(RunningRound {
        name,
        seconds_left: hunt.seconds_left(),
        found: hunt.found(),
        total: hunt.gifts.len(),
        yard: DugYard { depths, buried: hunt.buried().map(share).collect() },
        blade: share(play.shovel.edge()),
    })
}

pub fn finished_yard(play: &Play, hunt: &Hunt) -> DugYard {
    let depths = (0..YARD_POINTS.pow(2)).map(|index| depth_letter(play, index)).collect();
    DugYard { depths, buried: hunt.buried().map(share).collect() }
}

fn depth_letter(play: &Play, index: usize) -> char {
    let share = (vec2((index % YARD_POINTS) as f32, (index / YARD_POINTS) as f32) + 0.5) / YARD_POINTS as f32;
    let depth_m = play.snow.depth_at(YARD[0] + (YARD[1] - YARD[0]) * share).unwrap_or(0.0);
    char::from(BARE + (depth_m * 100.0).round().min(MAX_DEPTH_CM) as u8)
}

fn share(at: Vec3) -> Vec2 {
    ((at.xz() - YARD[0]) / (YARD[1] - YARD[0])).clamp(Vec2::ZERO, Vec2::ONE)
}
