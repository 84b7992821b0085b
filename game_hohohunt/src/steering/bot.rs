//! A steady player, who digs at each ribbon in turn.

use firn_engine::input::{Controls, Key};
use firn_engine::math::Pose;
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Arms, ShovelStance};
use crate::play::{Mode, Play};
use crate::tuning::PLAY_AREA_HALF_M;

const STROKE_SECONDS: f32 = 1.85;
const LAYER_M: f32 = 0.085;
const STANDING_OFF_M: f32 = 1.15;
const WALKING_M_PER_S: f32 = 0.6;
const WATCHING_SECONDS: f32 = 6.0;

pub struct Bot {
    head: Pose,
    feet: Vec3,
    since_stroke: f32,
}

impl Bot {
    pub fn new(eye_height_m: f32) -> Self {
        Self { head: Pose { position: Vec3::Y * eye_height_m, ..Pose::default() }, feet: Vec3::ZERO, since_stroke: 0.0 }
    }

    pub fn steer(&mut self, controls: &mut Controls, arms: &mut Arms, play: &Play, seconds: f32) {
        self.since_stroke += seconds;
        let target = target(play).filter(|_| play.finished_seconds.is_none());
        if let Some(spot) = target.filter(|_| arms.is_idle() && self.since_stroke >= STROKE_SECONDS) {
            let top_m = play.snow.height_at(spot).unwrap_or(0.0);
            let stand = spot - spot.normalize_or_zero() * STANDING_OFF_M;
            let stand = stand.clamp(Vec2::splat(-PLAY_AREA_HALF_M), Vec2::splat(PLAY_AREA_HALF_M));
            self.feet = Vec3::new(stand.x, 0.0, stand.y);
            self.since_stroke = 0.0;
            arms.scoop(self.feet, Vec3::new(spot.x, (top_m - LAYER_M).max(0.0) + 0.02, spot.y), top_m.max(0.36), 1.0);
            arms.throw(1.0);
        }
        if target.is_none() && arms.is_idle() {
            self.feet = Vec3::ZERO;
            arms.rest(ShovelStance::carrying(self.feet, 0.0, self.head.position.y));
        }
        controls.held.extend((play.finished_seconds > Some(WATCHING_SECONDS)).then_some(Key::Confirm));

        let position =
            self.head.position.move_towards(self.feet.with_y(self.head.position.y), WALKING_M_PER_S * seconds);
        let watched = if target.is_none() { Vec3::new(0.0, 1.1, -2.2) } else { arms.now.edge.with_y(0.5) };
        let orientation =
            self.head.orientation.slerp(Pose::looking_at(position, watched).orientation, (seconds * 2.5).min(1.0));
        self.head = Pose { position, orientation: orientation.normalize() };
        controls.head = Some(self.head);
    }
}

/// Returns the next ribbon, or else the deepest snow that wants clearing.
fn target(play: &Play) -> Option<Vec2> {
    let [min, max] = match &play.mode {
        Mode::Hunt(hunt) => return hunt.buried().next().map(Vec3::xz),
        Mode::Advent(day) => day.patch(),
        Mode::Free(_) => [Vec2::new(-1.0, -1.6), Vec2::new(1.0, -0.8)],
    };
    let spots =
        (0..64).map(|index| min + (max - min) * (Vec2::new((index % 8) as f32, (index / 8) as f32) + 0.5) / 8.0);
    spots.max_by(|&a, &b| play.snow.depth_at(a).unwrap_or(0.0).total_cmp(&play.snow.depth_at(b).unwrap_or(0.0)))
}
