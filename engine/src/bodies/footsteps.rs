//! A walker's marks.

use glam::{Vec2, Vec3};

use crate::error::Result;
use crate::snow::Snow;

const WALKING_STEP_M: f32 = 0.66;
const RUNNING_STEP_M: f32 = 1.0;
/// The middle of each foot is this far from the line of travel.
const STANCE_M: f32 = 0.1;
/// Feet swing over snow up to this deep, and legs plough through the rest.
const FOOT_LIFT_M: f32 = 0.18;
const CHANNEL_HALF_WIDTH_M: f32 = 0.21;
/// The channel is cut each time that the walker has gone this far, or a cell if that is less.
const CUT_M: f32 = 0.1;
/// A walker pins the snow this far around, which is further than they can run before it arrives.
const PIN_M: f32 = 1.5;
/// A longer move is a jump to somewhere else.
const LONGEST_MOVE_M: f32 = 5.0;

/// One walker's marks: a print for each step, and a channel where the snow is deep.
///
/// Steps follow the distance walked, so the trail is the same at any speed and tick rate.
#[derive(Clone, Debug)]
pub struct Footsteps {
    position: Vec2,
    /// The channel ends here.
    cut_to: Vec2,
    /// The number of steps taken. A foot lands at each whole number: the left at the odd ones.
    steps: f64,
}

impl Footsteps {
    /// Starts a trail at `position`, half a step from the first print.
    pub fn new(position: Vec2) -> Self {
        Self { position, cut_to: position, steps: 0.5 }
    }

    /// Moves the walker in a straight line. A move of over 5 m leaves no marks.
    pub fn walk_to(&mut self, snow: &mut Snow, to: Vec2, running: bool) -> Result<()> {
        let from = std::mem::replace(&mut self.position, to);
        snow.pin(to, PIN_M);
        let (heading, distance_m) = (to - from).normalize_and_length();
        if distance_m > LONGEST_MOVE_M {
            self.cut_to = to;
            return Ok(());
        }
        let right = heading.perp();
        let step_m = if running { RUNNING_STEP_M } else { WALKING_STEP_M };
        let before = self.steps;
        self.steps += f64::from(distance_m / step_m);
        for step in before as u64 + 1..=self.steps as u64 {
            let side = if step % 2 == 1 { -STANCE_M } else { STANCE_M };
            snow.boot(from + heading * (step as f64 - before) as f32 * step_m + right * side, heading, running)?;
        }
        self.cut_channel(snow, step_m)
    }

    /// Returns where the walker stands.
    pub fn position(&self) -> Vec2 {
        self.position
    }

    /// Returns the steps taken so far, to drive a walk cycle. The left foot lands at each odd number.
    pub fn steps(&self) -> f64 {
        self.steps
    }

    fn cut_channel(&mut self, snow: &mut Snow, step_m: f32) -> Result<()> {
        let [from, to] = [self.cut_to, self.position];
        let (heading, distance_m) = (to - from).normalize_and_length();
        if distance_m < CUT_M.min(snow.view().table.extent.cell_m as f32) {
            return Ok(());
        }
        self.cut_to = to;
        let right = heading.perp();
        let ahead = to + heading * step_m / 2.0;
        let deepest_m = [to, ahead].into_iter().filter_map(|at| snow.pinned_depth_at(at)).fold(0.0, f32::max);
        if let Some(ground_m) = snow.ground_at(to).filter(|_| deepest_m > FOOT_LIFT_M) {
            let terrain = snow.terrain().clone();
            let lift = Vec3::Y * (ground_m - terrain.height_m(to) + FOOT_LIFT_M);
            let shins = |at: Vec2| {
                [-1.0, 1.0].map(|side| at + right * side * CHANNEL_HALF_WIDTH_M).map(|end| terrain.point(end) + lift)
            };
            // Starting a little back closes the wedge that a turn would leave.
            snow.underbody(shins(from - heading * STANCE_M / 2.0), shins(to))?;
        }
        Ok(())
    }
}
