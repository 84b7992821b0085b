//! The camera of `firn view`, which turns about a point.

use std::f32::consts::FRAC_PI_2;

use firn_engine::input::{Input, Key};
use firn_engine::math::Pose;
use glam::{Vec2, Vec3};

use super::shot::Camera;

/// A drag over the screen's height turns it by this, and a key by this in a second.
const DRAG_RADIANS: f32 = 3.0;
const KEY_RADIANS: f32 = 1.5;
/// A notch of the wheel scales its distance by this, and a key does as this many notches in a second.
const NOTCH: f32 = 0.87;
const KEY_NOTCHES: f32 = 8.0;
const DISTANCE_M: [f32; 2] = [0.2, 1e5];

pub struct Orbit {
    pub camera: Camera,
    pointer: Option<Vec2>,
}

impl Orbit {
    pub fn new(camera: Camera) -> Self {
        Self { camera, pointer: None }
    }

    pub fn steer(&mut self, input: &Input, seconds: f32) {
        let controls = input.controls();
        let moved = controls.pointer.zip(self.pointer).map_or(Vec2::ZERO, |(now, before)| now - before);
        self.pointer = controls.pointer;
        let dragged = |button| if input.held(button) && !input.pressed(button) { moved } else { Vec2::ZERO };
        let keys = Vec2::new(input.axis(&[Key::D], &[Key::A]), input.axis(&[Key::S], &[Key::W]));
        let turn = dragged(Key::Primary) * DRAG_RADIANS + keys * KEY_RADIANS * seconds;
        let notches = controls.wheel + input.axis(&[Key::Down], &[Key::Up]) * KEY_NOTCHES * seconds;
        let pan = dragged(Key::Secondary);
        if turn == Vec2::ZERO && notches == 0.0 && pan == Vec2::ZERO {
            return;
        }

        let Camera { eye, target, height_radians } = &mut self.camera;
        let away = *eye - *target;
        let screen_m = 2.0 * away.length() * (*height_radians / 2.0).tan();
        *target += Pose::looking_at(*eye, *target).orientation * Vec3::new(-pan.x, pan.y, 0.0) * screen_m;
        let yaw = away.x.atan2(away.z) - turn.x;
        let pitch = (away.y.atan2(away.x.hypot(away.z)) + turn.y).clamp(-0.3, FRAC_PI_2 - 0.01);
        let distance_m = (away.length() * NOTCH.powf(notches)).clamp(DISTANCE_M[0], DISTANCE_M[1]);
        *eye = *target + Vec3::Z.rotate_x(-pitch).rotate_y(yaw) * distance_m;
    }
}
