//! What to do, with no words: a ring round the shovel's handle, and a shovel of light that digs at the first ribbon.

use firn_engine::bodies::Shovel;
use firn_engine::math::Pose;
use firn_engine::render::{Powder, Scene};
use glam::{Quat, Vec3, Vec3Swizzles, vec3};

use super::effects::GLITTER;
use super::things::Things;
use crate::play::{Mode, Play};
use crate::steering::{Arms, ShovelStance};

/// The ring swells this many times in a second, which is well under what would flash.
const PULSES_PER_SECOND: f32 = 0.9;

pub struct Tutor {
    arms: Arms,
    /// Where it is digging, until the player has made a stroke.
    pub spot: Option<Vec3>,
    was_throwing: bool,
}

impl Tutor {
    pub fn new(play: &Play) -> Self {
        Self {
            arms: Arms::new(ShovelStance::carrying(Vec3::ZERO, 0.0, play.eye_height_m)),
            spot: None,
            was_throwing: false,
        }
    }

    pub fn tick(&mut self, play: &Play, powder: &mut Powder, seconds: f32) {
        let spot = match &play.mode {
            _ if play.effort.strokes > 0 => None,
            Mode::Hunt(hunt) => Some(hunt.gifts[0].place().xz()),
            Mode::Advent(day) => Some(day.patch()[0].midpoint(day.patch()[1])),
            Mode::Free(_) => None,
        };
        self.spot = spot.and_then(|spot| Some(vec3(spot.x, play.snow.height_at(spot)?, spot.y)));
        let Some(spot) = self.spot else { return };
        if self.arms.is_idle() {
            self.arms.scoop(Vec3::ZERO, spot - Vec3::Y * 0.03, spot.y, 0.8);
            self.arms.throw(0.3);
        }
        self.arms.advance(&play.shovel, seconds);
        let is_throwing = self.arms.now.pitch > 0.2 - Shovel::LIFT_RADIANS;
        let count = usize::from(is_throwing && !self.was_throwing) * 41;
        powder.spray(self.arms.now.edge, vec3(-0.4, 2.0, -2.4), 0.5, count, GLITTER);
        self.was_throwing = is_throwing;
    }

    pub fn add_to<'a>(&self, scene: &mut Scene<'a>, things: &'a Things, play: &Play) {
        let swell = 1.0 + (play.seconds * PULSES_PER_SECOND * std::f32::consts::TAU).sin() * 0.15;
        let ring = |position, radius_m: f32| (Pose { position, ..Pose::default() }, Vec3::splat(radius_m * swell));
        let handle = play.shovel.blade().point(Vec3::Z.rotate_x(-Shovel::LIFT_RADIANS) * play.shovel.shaft_m());
        let on_handle = (!play.shovel.is_held()).then(|| ring(handle, 0.11));
        scene.scaled_model(
            &things.ring,
            self.spot.map(|spot| ring(spot + Vec3::Y * 0.04, 0.22)).into_iter().chain(on_handle),
        );
        let ShovelStance { edge, yaw, pitch } = self.arms.now;
        let orientation = Quat::from_rotation_y(yaw) * Quat::from_rotation_x(pitch + Shovel::LIFT_RADIANS);
        let blade = Pose { position: edge + orientation * Vec3::Z * Shovel::BLADE_M.y, orientation };
        scene.model(&things.outline, self.spot.map(|_| blade).as_slice());
    }
}
