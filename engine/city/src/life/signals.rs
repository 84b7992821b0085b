//! Traffic signals, whose state is a function of the time.

use firn_engine::geometry::{Finish, Model, Paint};
use firn_engine::math::Pose;
use firn_engine::render::pixel::{Hue, Light, Mover, PixelScene};
use glam::{Quat, Vec3, vec3};

use super::StreetModels;
use crate::build::SIGNAL_LIGHTS_M;
use crate::plan::{Plan, Prop, above};

/// Each way has half of the cycle: green, amber, and then a pause in which all is red.
const CYCLE_SECONDS: f64 = 28.0;
const GREEN_SECONDS: f64 = 10.0;
const AMBER_SECONDS: f64 = 2.0;
/// People set out to cross only this early in the other way's green.
const WALK_SECONDS: f64 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aspect {
    Red,
    Amber,
    Green,
}

/// Returns the time since this street's green began.
fn seconds_in_cycle(plan: &Plan, junction: usize, street: usize, now: f64) -> f64 {
    (now + junction as f64 * 5.0 + plan.phase_of(junction, street) as f64 * CYCLE_SECONDS / 2.0) % CYCLE_SECONDS
}

/// Returns the light for traffic that comes along `street`. Where there is no signal it is green.
pub fn aspect(plan: &Plan, junction: usize, street: usize, now: f64) -> Aspect {
    match seconds_in_cycle(plan, junction, street, now) {
        seconds if seconds < GREEN_SECONDS || !plan.junctions[junction].has_signal => Aspect::Green,
        seconds if seconds < GREEN_SECONDS + AMBER_SECONDS => Aspect::Amber,
        _ => Aspect::Red,
    }
}

pub fn may_cross(plan: &Plan, junction: usize, street: usize, now: f64) -> bool {
    (0.0..WALK_SECONDS).contains(&(seconds_in_cycle(plan, junction, street, now) - CYCLE_SECONDS / 2.0))
}

/// It shows on all four sides of its housing, so that it reads from any turn of the camera.
pub fn bulb() -> Model {
    let mut bulb = Model::default();
    for half in [vec3(0.09, 0.09, 0.18), vec3(0.18, 0.09, 0.09)] {
        bulb.add_box(-half, half, Paint::hex(0).glowing(1.0).finished(Finish::Dyed));
    }
    bulb
}

pub fn add_to<'a>(scene: &mut PixelScene<'a>, models: &'a StreetModels, signal: &Prop, aspect: Aspect) {
    let (colour, hue) = [(0xff5040, Hue::Red), (0xffc040, Hue::Warm), (0x58f0a0, Hue::Green)][aspect as usize];
    let position = above(signal.at, signal.ground_m + SIGNAL_LIGHTS_M[aspect as usize]);
    let mut bulb =
        Mover::new(Pose { position, orientation: Quat::from_rotation_y(signal.facing.x.atan2(signal.facing.y)) });
    bulb.dyes[0] = Paint::hex(colour);
    scene.mover(&models.bulb, bulb).light(Light::new(position + Vec3::Y * 0.06, hue, 0.3, 1.1).with_halo(0.42));
}
