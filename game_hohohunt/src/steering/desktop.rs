//! Mouse and keys, or a gamepad: hold to scoop where you look, and let go to throw.

use firn_engine::input::{Controls, Key};
use firn_engine::math::Pose;
use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use super::{Arms, ShovelStance};
use crate::play::Play;
use crate::tuning::PLAY_AREA_HALF_M;

const WALKING_M_PER_S: f32 = 1.2;
const REACH_M: [f32; 2] = [0.7, 1.9];
const LAYER_M: f32 = 0.13;
const PACE: f32 = 1.25;
/// A loaded blade follows the view gently enough to keep its load. An empty one keeps up.
const FOLLOWING_SECONDS: [f32; 2] = [0.2, 0.07];
const FOLLOWING_M_PER_S: [f32; 2] = [2.2, 9.0];

pub struct DesktopPlayer {
    position: Vec3,
    yaw: f32,
    pitch: f32,
    /// A scoop has been made, and is not yet thrown.
    is_winding_up: bool,
}

/// Returns the spot of snow that a head is looking at, brought within reach.
pub fn aim(play: &Play, head: Pose) -> Vec3 {
    let seen = play
        .snow
        .cast_ray(head.position, head.point(Vec3::NEG_Z * 4.0))
        .map_or(head.point(Vec3::NEG_Z * 4.0), |hit| hit.position);
    let way = (seen - head.position).xz();
    let spot = head.position.xz() + way.normalize_or(Vec2::NEG_Y) * way.length().clamp(REACH_M[0], REACH_M[1]);
    Vec3::new(spot.x, play.snow.height_at(spot).unwrap_or(0.0), spot.y)
}

impl DesktopPlayer {
    pub fn new(eye_height_m: f32) -> Self {
        Self { position: Vec3::new(0.0, eye_height_m, 0.55), yaw: 0.0, pitch: -0.2, is_winding_up: false }
    }

    pub fn steer(&mut self, controls: &mut Controls, arms: &mut Arms, play: &Play, seconds: f32) {
        let held = |keys: &[Key]| keys.iter().any(|key| controls.held.contains(key));
        let axis = |negative, positive| f32::from(held(&[positive])) - f32::from(held(&[negative]));
        let look = controls.look + Vec2::new(axis(Key::Left, Key::Right), axis(Key::Up, Key::Down)) * 1.6 * seconds;
        self.yaw -= look.x;
        self.pitch = (self.pitch - look.y).clamp(-1.35, 1.2);
        let walk = (controls.walk + Vec2::new(axis(Key::A, Key::D), axis(Key::W, Key::S))).clamp_length_max(1.0);
        let bounds = Vec3::new(PLAY_AREA_HALF_M, f32::MAX, PLAY_AREA_HALF_M);
        self.position = (self.position + Vec3::new(walk.x, 0.0, walk.y).rotate_y(self.yaw) * WALKING_M_PER_S * seconds)
            .clamp(-bounds, bounds);
        let head = Pose {
            position: self.position,
            orientation: Quat::from_rotation_y(self.yaw) * Quat::from_rotation_x(self.pitch),
        };

        let digs = held(&[Key::Primary, Key::Space]);
        if !arms.is_idle() {
        } else if digs && !self.is_winding_up {
            let top = aim(play, head);
            arms.scoop(self.position, top.with_y((top.y - LAYER_M).max(0.0) + 0.02), top.y.max(0.3), PACE);
            self.is_winding_up = true;
        } else if !digs && std::mem::take(&mut self.is_winding_up) {
            // Looking up throws further.
            arms.throw((1.5 + self.pitch).clamp(0.0, 1.0));
        } else if held(&[Key::Secondary]) {
            arms.tip();
        } else {
            let goal = ShovelStance::carrying(self.position, self.yaw, self.position.y);
            let empty = usize::from(!self.is_winding_up);
            let fastest = FOLLOWING_M_PER_S[empty] / arms.now.edge.distance(goal.edge);
            arms.now = arms.now.lerp(goal, (FOLLOWING_SECONDS[empty].recip().min(fastest) * seconds).min(1.0));
        }
        controls.head = Some(head);
    }
}
