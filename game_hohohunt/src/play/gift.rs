//! One gift's way from the sleigh, through the snow, and back.

use firn_engine::bodies::Ball;
use firn_engine::geometry::Collider;
use firn_engine::snow::Snow;
use glam::{Vec3, Vec3Swizzles, vec2, vec3};

use super::PlayEvent;
use super::sleigh::{WRECK, wreck};

pub const GIFT_M: Vec3 = vec3(0.24, 0.2, 0.24);
const MAX_TUMBLE_SECONDS: f32 = 2.0;
const FLIGHT_SECONDS: f32 = 1.1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GiftStage {
    /// It is in the sleigh, or falling from it.
    Spilling,
    Buried,
    Tumbling,
    Flying,
    Stowed,
}

pub struct Gift {
    pub body: Ball,
    pub stage: GiftStage,
    /// Where it was buried, and then where its flight began.
    pub(super) from: Vec3,
    pub(super) stage_seconds: f32,
    pub(super) is_touched: bool,
}

impl Gift {
    /// Returns where it is buried, or will be.
    pub fn place(&self) -> Vec3 {
        self.from
    }

    pub(super) fn enter(&mut self, stage: GiftStage) {
        self.stage = stage;
        self.stage_seconds = 0.0;
    }

    /// Returns the share of it that stands clear of the snow.
    pub fn exposure(&self, snow: &Snow) -> f32 {
        let probes =
            (0..9).map(|index| self.from.xz() + (vec2((index % 3) as f32, (index / 3) as f32) - 1.0) * GIFT_M.x * 0.45);
        let clear =
            |probe| ((self.from.y + GIFT_M.y / 2.0 - snow.height_at(probe).unwrap_or(0.0)) / GIFT_M.y).clamp(0.0, 1.0);
        probes.map(clear).sum::<f32>() / 9.0
    }

    pub(super) fn spill(&mut self, share: f32, events: &mut Vec<PlayEvent>) {
        self.body.pose.position = arc(WRECK + Vec3::Y * 0.3, self.from, 1.6, share.clamp(0.0, 1.0));
        if share >= 1.0 {
            self.enter(GiftStage::Buried);
            events.push(PlayEvent::Thudded(self.from + Vec3::Y * 0.3));
        }
    }

    /// Moves a gift that has been freed. Whatever lands on it now, it is found.
    pub(super) fn tumble(&mut self, snow: &mut Snow, fence: &Collider, events: &mut Vec<PlayEvent>, seconds: f32) {
        // It must first burst out of the snow that is left around it.
        if self.stage_seconds < 0.1 {
            self.body.pose.position += self.body.velocity * seconds;
            return;
        }
        let impact = self.body.tick(snow, |centre, radius_m| fence.contact(centre, radius_m), seconds);
        events.extend((impact > Some(1.5)).then_some(PlayEvent::Thudded(self.body.pose.position)));
        if impact.is_none() {
            self.body.roll_by(Vec3::X * seconds * 0.6);
        }
        if (impact.is_some() && self.body.is_still()) || self.stage_seconds > MAX_TUMBLE_SECONDS {
            self.from = self.body.pose.position;
            self.enter(GiftStage::Flying);
        }
    }

    pub(super) fn fly(&mut self, index: usize, events: &mut Vec<PlayEvent>, seconds: f32) {
        let seat = wreck().point(vec3(
            -0.55 + (index % 3) as f32 * 0.25,
            0.66 + (index / 6) as f32 * 0.21,
            -0.13 + (index / 3 % 2) as f32 * 0.26,
        ));
        let share = (self.stage_seconds / FLIGHT_SECONDS).min(1.0);
        self.body.pose.position = arc(self.from, seat, 1.0, share * share * (3.0 - 2.0 * share));
        self.body.pose.orientation = self.body.pose.orientation.slerp(wreck().orientation, (seconds * 4.0).min(1.0));
        if share >= 1.0 {
            self.enter(GiftStage::Stowed);
            events.push(PlayEvent::Stowed(seat));
        }
    }
}

fn arc(from: Vec3, to: Vec3, height_m: f32, share: f32) -> Vec3 {
    from.lerp(to, share) + Vec3::Y * height_m * 4.0 * share * (1.0 - share)
}
