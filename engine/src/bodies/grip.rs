//! From one hand or two to the pose of a shaft. No button is held: novices let go.

use glam::{Mat3, Quat, Vec3};

use crate::input::{aim_of, grip_of};
use crate::math::Pose;

/// A hand takes hold this near the shaft, and the front one lets go this far outside the cone
/// in which the rear wrist might be aiming it.
const TAKING_M: f32 = 0.15;
const LEAVING_M: f32 = 0.3;
const WRIST_SLACK: f32 = 0.6;
const PICKING_UP_M: f32 = 0.25;
const BLENDING_SECONDS: f32 = 0.1;
/// Hands closer than these would amplify their jitter, so the rear wrist takes over the aim.
const CLOSE_M: [f32; 2] = [0.1, 0.2];
/// The other hand takes over from one that has been lost for this long.
const HANDOVER_SECONDS: f32 = 1.0;

#[derive(Clone, Debug)]
pub struct Grip {
    /// The shaft's end is at the rear hand, and faces along the shaft.
    pub handle: Pose,
    pub rear: Option<usize>,
    pub has_front: bool,
    /// This runs from 0 with one hand to 1 with two.
    blend: f32,
    /// The way to the front hand is kept in the rear hand's axes, so that it eases away smoothly when the front hand
    /// leaves.
    to_front: Vec3,
    lost_seconds: f32,
    last: [Option<Vec3>; 2],
}

impl Grip {
    pub fn new(handle: Pose) -> Self {
        Self {
            handle,
            rear: None,
            has_front: false,
            blend: 0.0,
            to_front: Vec3::NEG_Z,
            lost_seconds: 0.0,
            last: [None; 2],
        }
    }

    /// Returns how far the holding hands have moved, or `None` if the shaft's own move was not a
    /// real one: it is not held, or has been lost, picked up or passed over. `calling` picks it up from anywhere.
    pub fn follow(&mut self, hands: [Option<Pose>; 2], calling: bool, shaft_m: f32, seconds: f32) -> Option<Vec3> {
        let hands = hands.map(|hand| hand.map(aim_of));
        let moves = [0, 1].map(|side| Some(hands[side]?.position - self.last[side]?));
        self.last = hands.map(|hand| Some(hand?.position));
        let rear_before = self.rear;
        self.choose_hands(hands, moves, calling, shaft_m, seconds);
        let side = self.rear?;
        let rear = hands[side]?;
        let front = hands[1 - side].filter(|_| self.has_front);

        let to_front = front.map(|front| front.position - rear.position);
        let apart =
            to_front.map_or(0.0, |way| ((way.length() - CLOSE_M[0]) / (CLOSE_M[1] - CLOSE_M[0])).clamp(0.0, 1.0));
        self.blend += (apart - self.blend).clamp(-seconds / BLENDING_SECONDS, seconds / BLENDING_SECONDS);
        self.to_front =
            to_front.and_then(Vec3::try_normalize).map_or(self.to_front, |way| rear.orientation.inverse() * way);
        let ahead = rear.orientation * Vec3::NEG_Z.lerp(self.to_front, self.blend).normalize_or(Vec3::NEG_Z);
        // The rear wrist sets the roll, unless its up lies nearly along the shaft.
        let ups =
            [rear.orientation, self.handle.orientation].map(|turn| (turn * Vec3::Y).reject_from_normalized(ahead));
        let up = ups[usize::from(ups[0].length() < 0.2)].normalize_or(ahead.any_orthonormal_vector());
        self.handle = Pose {
            position: rear.position,
            orientation: Quat::from_mat3(&Mat3::from_cols(ahead.cross(up), up, -ahead)).normalize(),
        };

        let front_move = moves[1 - side].filter(|_| self.has_front);
        moves[side]
            .filter(|_| self.rear == rear_before)
            .map(|rear_move| rear_move.midpoint(front_move.unwrap_or(rear_move)))
    }

    fn choose_hands(
        &mut self,
        hands: [Option<Pose>; 2],
        moves: [Option<Vec3>; 2],
        calling: bool,
        shaft_m: f32,
        seconds: f32,
    ) {
        let Some(side) = self.rear else {
            let distance_m =
                |side: usize| hands[side].map_or(f32::INFINITY, |hand| off_shaft(self.handle, shaft_m, hand.position));
            let nearest = usize::from(distance_m(1) <= distance_m(0));
            self.rear = (distance_m(nearest) < if calling { f32::MAX } else { PICKING_UP_M }).then_some(nearest);
            return;
        };
        self.lost_seconds = if hands[side].is_some() { 0.0 } else { self.lost_seconds + seconds };
        let (Some(rear), Some(other)) = (hands[side], hands[1 - side]) else {
            if hands[1 - side].is_some() && self.lost_seconds > HANDOVER_SECONDS {
                self.rear = Some(1 - side);
                self.has_front = false;
                self.blend = 0.0;
            }
            return;
        };
        let way = other.position - rear.position;
        let axis = nearest_axis(rear, way);
        let along_m = way.dot(axis);
        let aside_m = way.reject_from_normalized(axis).length();
        if self.has_front && (aside_m - along_m * WRIST_SLACK > LEAVING_M || way.length() > shaft_m + LEAVING_M) {
            // It stays with the hand that is not the one moving away.
            let [left, right] = moves.map(|moved| moved.map_or(0.0, Vec3::length));
            let stays = if left == right { side } else { usize::from(right < left) };
            self.rear = Some(stays);
            self.has_front = false;
            self.blend = if stays == side { self.blend } else { 0.0 };
        } else if along_m < -CLOSE_M[0] && aside_m < TAKING_M && way.length() < shaft_m * 0.75 {
            self.rear = Some(1 - side);
            self.has_front = true;
        } else if off_shaft(self.handle, shaft_m, other.position) < TAKING_M
            || ((0.0..shaft_m * 0.75).contains(&along_m) && aside_m < TAKING_M)
        {
            self.has_front = true;
        }
    }
}

/// Some people point the rear controller along the shaft, and some close their fist around it. Returns whichever line,
/// of those two or between them, passes nearest to the other hand, which is `way` off.
fn nearest_axis(rear: Pose, way: Vec3) -> Vec3 {
    let [pointing, fist] = [rear.ahead(), grip_of(rear).ahead()];
    let nearer = |a: Vec3, b: Vec3| if b.dot(way).abs() > a.dot(way).abs() { b } else { a };
    nearer(nearer(pointing, (pointing + fist).normalize()), fist)
}

fn off_shaft(handle: Pose, shaft_m: f32, point: Vec3) -> f32 {
    point.distance(handle.position + handle.ahead() * (point - handle.position).dot(handle.ahead()).clamp(0.0, shaft_m))
}
