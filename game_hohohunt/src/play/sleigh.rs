//! The sleigh's way onto the roof, and off again. Its nose is toward −x.

use firn_engine::math::Pose;
use glam::{Quat, Vec3, vec3};

pub const WRECK: Vec3 = vec3(0.35, 3.21, -6.75);
pub const CRASH_SECONDS: f32 = 2.4;
pub const SKID_M: f32 = 3.0;
/// It waits this long after the round, for the last gift, and then climbs in a circle of this radius.
pub const LEAVING_SECONDS: f32 = 3.2;
const CIRCLE_M: f32 = 5.0;
const TOP_M_PER_S: f32 = 5.0;

pub fn wreck() -> Pose {
    Pose { position: WRECK, orientation: Quat::from_rotation_z(0.04) * Quat::from_rotation_x(0.46) }
}

/// Returns where it is when it has this far to go. It comes over the ridge, and skids down the roof in a curve.
pub fn approach(left_m: f32) -> Vec3 {
    let [skid_m, aloft_m] = [left_m.clamp(0.0, SKID_M), (left_m - SKID_M).max(0.0)];
    WRECK + Vec3::X * left_m + vec3(0.0, 0.62, -1.0) * skid_m * skid_m / 6.0 + vec3(0.0, 0.45, -0.7) * aloft_m
}

/// It swoops in from the east, wobbling.
pub fn arriving(seconds: f32) -> Pose {
    let left = (1.0 - seconds / CRASH_SECONDS).max(0.0);
    let shudder = (-(seconds - CRASH_SECONDS).abs() * 3.0).exp() * (seconds * 15.0).sin();
    let roll = (seconds * 5.0).sin() * left * 0.4 + shudder * 0.08;
    let turned = Quat::from_rotation_y(left.min(0.4) * 1.5) * wreck().orientation;
    Pose { position: approach(18.0 * left * left), orientation: turned * Quat::from_rotation_x(roll) }
}

/// `seconds` counts from the end of the round.
pub fn leaving(seconds: f32) -> Pose {
    let flown = (seconds - LEAVING_SECONDS).max(0.0);
    let way_m = TOP_M_PER_S * (flown + 1.5 * ((-flown / 1.5).exp() - 1.0));
    let turn = way_m / CIRCLE_M;
    let climbing = Quat::from_rotation_y(-turn) * Quat::from_rotation_z(-0.22) * Quat::from_rotation_x(-0.2);
    Pose {
        position: WRECK + vec3(-turn.sin() * CIRCLE_M, (way_m * 4.0 + 9.0).sqrt() - 3.0, (turn.cos() - 1.0) * CIRCLE_M),
        orientation: wreck().orientation.slerp(climbing, flown.min(1.0)),
    }
}
