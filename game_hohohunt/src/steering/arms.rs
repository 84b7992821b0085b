//! Two hands on a shovel, moved smoothly through a list of stances.

use std::collections::VecDeque;
use std::f32::consts::{PI, TAU};

use firn_engine::bodies::Shovel;
use firn_engine::input::grip_of;
use firn_engine::math::Pose;
use glam::{FloatExt, Quat, Vec3};

const HANDS_APART_M: f32 = 0.45;
/// A move takes longer if it would need faster hands than this.
const FASTEST_M_PER_S: f32 = 2.6;
/// The shaft's pitch when the blade is level, when it digs, and when it throws or tips.
const LEVEL: f32 = -Shovel::LIFT_RADIANS;
const DIGGING: f32 = LEVEL - 0.1;
const THROWING: f32 = LEVEL + 0.36;
const TIPPING: f32 = LEVEL - 0.8;
/// A scoop runs from this far short of its target to this far past it.
const SCOOP_M: [f32; 2] = [0.24, 0.2];
/// The shaft comes in from the right hip.
const FROM_HIP_RADIANS: f32 = 0.22;

#[derive(Clone, Copy, Debug)]
pub struct ShovelStance {
    /// The middle of the blade's edge.
    pub edge: Vec3,
    pub yaw: f32,
    pub pitch: f32,
}

pub struct Arms {
    pub now: ShovelStance,
    from: ShovelStance,
    elapsed: f32,
    /// Each with the least seconds that it takes.
    moves: VecDeque<(ShovelStance, f32)>,
}

impl ShovelStance {
    /// Holds the shovel level, in front of someone who stands at `feet` and faces `yaw`.
    pub fn carrying(feet: Vec3, yaw: f32, eye_height_m: f32) -> Self {
        let edge = feet.with_y(eye_height_m * 0.53) + Vec3::new(0.36, 0.0, -0.88 * eye_height_m).rotate_y(yaw);
        Self { edge, yaw: yaw + FROM_HIP_RADIANS, pitch: LEVEL }
    }

    pub fn lerp(self, to: Self, share: f32) -> Self {
        let turn = (to.yaw - self.yaw + PI).rem_euclid(TAU) - PI;
        Self {
            edge: self.edge.lerp(to.edge, share),
            yaw: self.yaw + turn * share,
            pitch: self.pitch.lerp(to.pitch, share),
        }
    }

    /// Returns the hands' poses, with both controllers pointing along the shaft. The left hand is in front.
    pub fn hands(self, shovel: &Shovel) -> [Pose; 2] {
        let orientation = Quat::from_rotation_y(self.yaw) * Quat::from_rotation_x(self.pitch);
        let rear = Pose { position: self.edge - orientation * shovel.edge_from_handle(), orientation };
        [Pose { position: rear.point(Vec3::NEG_Z * HANDS_APART_M), orientation }, rear].map(grip_of)
    }

    fn ahead(self) -> Vec3 {
        Vec3::NEG_Z.rotate_y(self.yaw)
    }
}

impl Arms {
    pub fn new(stance: ShovelStance) -> Self {
        Self { now: stance, from: stance, elapsed: 0.0, moves: VecDeque::new() }
    }

    pub fn is_idle(&self) -> bool {
        self.moves.is_empty()
    }

    /// Cuts level through `target`, from snow that stands `top_m` high, and lifts. At a `pace` of 1 it takes about a second.
    pub fn scoop(&mut self, feet: Vec3, target: Vec3, top_m: f32, pace: f32) {
        let way = target - feet;
        let stance = ShovelStance { edge: target, yaw: f32::atan2(-way.x, -way.z) + FROM_HIP_RADIANS, pitch: DIGGING };
        let at = |along_m: f32, height_m: f32| ShovelStance {
            edge: (target + stance.ahead() * along_m).with_y(height_m),
            ..stance
        };
        let clear_m = top_m + 0.16;
        let moves = [
            (at(-SCOOP_M[0] - 0.16, clear_m), 0.3),
            (at(-SCOOP_M[0], target.y), 0.17),
            (at(SCOOP_M[1], target.y), 0.28),
            (ShovelStance { pitch: LEVEL, ..at(SCOOP_M[1] - 0.12, clear_m + 0.06) }, 0.3),
        ];
        self.moves.extend(moves.map(|(stance, seconds)| (stance, seconds / pace)));
    }

    /// Throws with a strength from 0, a toss, to 1, as far as these arms can.
    pub fn throw(&mut self, strength: f32) {
        let start = self.moves.back().map_or(self.now, |last| last.0);
        let edge = start.edge + (start.ahead() * 0.6 + Vec3::Y * 0.48) * 0.6.lerp(1.0, strength);
        let end = ShovelStance { edge, pitch: LEVEL.lerp(THROWING, 0.6.lerp(1.0, strength)), ..start };
        self.moves.extend([(end, 0.3), (end, 0.08)]);
    }

    pub fn rest(&mut self, stance: ShovelStance) {
        self.moves.push_back((stance, 0.6));
    }

    pub fn tip(&mut self) {
        let tipped = ShovelStance { pitch: TIPPING, ..self.now };
        self.moves.extend([(tipped, 0.3), (tipped, 0.7)]);
    }

    pub fn advance(&mut self, shovel: &Shovel, seconds: f32) -> [Option<Pose>; 2] {
        match self.moves.front() {
            None => self.from = self.now,
            Some(&(to, min_seconds)) => {
                // How far the faster hand would go if it kept its top speed throughout.
                let hands = |tenths: u8| {
                    self.from.lerp(to, eased(f32::from(tenths) / 10.0)).hands(shovel).map(|hand| hand.position)
                };
                let strides =
                    (0..10).flat_map(|tenths| [0, 1].map(|hand| hands(tenths)[hand].distance(hands(tenths + 1)[hand])));
                let travel_m = strides.fold(0.0, f32::max) * 10.0;
                self.elapsed += seconds;
                let share = (self.elapsed / min_seconds.max(travel_m / FASTEST_M_PER_S)).min(1.0);
                self.now = self.from.lerp(to, eased(share));
                if share >= 1.0 {
                    self.from = self.now;
                    self.elapsed = 0.0;
                    self.moves.pop_front();
                }
            }
        }
        self.now.hands(shovel).map(Some)
    }
}

fn eased(share: f32) -> f32 {
    share * share * (3.0 - 2.0 * share)
}
