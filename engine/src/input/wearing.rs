//! Telling from its motion whether a headset is on a head. A Quest 3S has no sensor for that.

use glam::Vec3;

use crate::math::Pose;

/// No head stays within these for this long.
const STILL_M: f32 = 0.001;
const STILL_RADIANS: f32 = 0.003;
const STILL_SECONDS: f32 = 3.0;
/// The sine of the roll beyond which it is being carried or turned over, which is 65°.
const MAX_WORN_ROLL: f32 = 0.9;
/// The least upward share of the crown's direction. It is below zero, since a digger may look back between their feet.
const MIN_WORN_UPRIGHTNESS: f32 = -0.35;
/// The sines of the roll and the pitch within which someone stands ready to be measured.
const MAX_READY_ROLL: f32 = 0.45;
const MAX_READY_PITCH: f32 = 0.9;

#[derive(Debug, Default)]
pub struct Motion {
    /// Where it was when it last moved.
    anchor: Pose,
    still_seconds: f32,
}

impl Motion {
    /// Follows the head for a frame, and returns whether the headset may be on one. If it is not tracked, it may.
    pub fn may_be_worn(&mut self, head: Option<Pose>, seconds: f32) -> bool {
        let Some(head) = head else { return true };
        let turn = (self.anchor.orientation.inverse() * head.orientation).xyz().length() * 2.0;
        if head.position.distance(self.anchor.position) > STILL_M || turn > STILL_RADIANS {
            *self = Self { anchor: head, still_seconds: 0.0 };
        } else {
            self.still_seconds += seconds;
        }
        self.still_seconds < STILL_SECONDS
            && (head.orientation * Vec3::X).y.abs() < MAX_WORN_ROLL
            && (head.orientation * Vec3::Y).y > MIN_WORN_UPRIGHTNESS
    }
}

/// Returns whether a head is level enough to be that of someone who is ready to play.
pub fn is_upright(head: Pose) -> bool {
    (head.orientation * Vec3::X).y.abs() < MAX_READY_ROLL
        && head.ahead().y.abs() < MAX_READY_PITCH
        && (head.orientation * Vec3::Y).y > 0.0
}
