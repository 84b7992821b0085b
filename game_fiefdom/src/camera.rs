//! The view, which follows the player from above.

use firn_engine::input::{Input, Key};
use firn_engine::math::Pose;
use glam::{FloatExt, Vec2, Vec3};

const PITCH_RADIANS: f32 = 0.5;
pub const HEIGHT_RADIANS: f32 = 0.62;
const TURN_RADIANS_PER_SECOND: f32 = 1.4;
const ZOOM_PER_SECOND: f32 = 1.0;
const DISTANCE_M: [f32; 2] = [6.0, 21.0];
/// It looks a little over the player's head, to take in the houses.
const AIM_M: f32 = 1.6;

#[derive(Clone, Copy)]
struct Orbit {
    /// From looking north, toward looking west.
    yaw: f32,
    distance_m: f32,
}

pub struct Camera {
    before: Orbit,
    now: Orbit,
}

impl Camera {
    pub fn new() -> Self {
        let orbit = Orbit { yaw: 0.55, distance_m: 16.0 };
        Self { before: orbit, now: orbit }
    }

    pub fn tick(&mut self, input: &Input, seconds: f32) {
        self.before = self.now;
        self.now.yaw += input.axis(&[Key::Q], &[Key::E]) * TURN_RADIANS_PER_SECOND * seconds;
        let zoom = 1.0 + input.axis(&[Key::Z], &[Key::X]) * ZOOM_PER_SECOND * seconds;
        self.now.distance_m = (self.now.distance_m * zoom).clamp(DISTANCE_M[0], DISTANCE_M[1]);
    }

    /// Turns a direction on the screen, with y down, into one on the ground.
    pub fn over_ground(&self, on_screen: Vec2) -> Vec2 {
        Vec2::from_angle(-self.now.yaw).rotate(on_screen)
    }

    pub fn pose(&self, feet: Vec3, blend: f32) -> Pose {
        let back = Vec3::Z.rotate_x(-PITCH_RADIANS).rotate_y(self.before.yaw.lerp(self.now.yaw, blend));
        let target = feet + Vec3::Y * AIM_M;
        let eye = target + back * self.before.distance_m.lerp(self.now.distance_m, blend);
        Pose::looking_at(eye, target)
    }
}
