//! Someone on foot.

use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles};

use super::{Footsteps, check_move};
use crate::error::Result;
use crate::geometry::Contact;
use crate::snow::Snow;

/// The sphere that meets obstacles. It clears kerbs and stairs, but nothing over 0.3 m.
const RADIUS_M: f32 = 0.34;
const WAIST_M: f32 = 0.66;
/// How quickly speed, facing and footing follow what is asked of them, each second.
const AGILITY: f32 = 12.0;
const ACCELERATION: f32 = 22.0;
/// Boots rest on the snow that they have packed.
const PACKED_SHARE: f32 = 0.25;
/// Snow begins to slow a walker at the first depth, and does its worst from the second.
const HINDERING_M: [f32; 2] = [0.03, 0.25];
/// What is then left of a walk's pace, and of a run's.
const DEEP_PACE: [f32; 2] = [0.75, 0.6];
/// It is the snow about to be trodden that hinders, since that underfoot is packed.
const STRIDE_AHEAD_M: f32 = 0.45;
/// A climb of one in one takes this many times as long again as the same length on the level.
const CLIMBING_COST: f32 = 1.5;

/// A walker at one instant.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stance {
    /// The point between the soles.
    pub feet: Vec3,
    /// The way that it faces, as x and z.
    pub facing: Vec2,
    /// The steps taken so far, as [`Footsteps::steps`] counts them.
    pub steps: f64,
    /// Its speed, in m/s.
    pub speed: f32,
}

/// Walks and runs, slides along walls, climbs stairs, is slowed by deep snow and by hills, and leaves [`Footsteps`].
#[derive(Clone, Debug)]
pub struct Walker {
    before: Stance,
    now: Stance,
    velocity: Vec2,
    footsteps: Footsteps,
}

impl Walker {
    /// Makes a walker who stands at a spot.
    pub fn new(snow: &Snow, at: Vec2, facing: Vec2) -> Self {
        let facing = facing.normalize_or(Vec2::Y);
        let stance = Stance { feet: Vec3::new(at.x, footing(snow, at), at.y), facing, steps: 0.5, speed: 0.0 };
        Self { before: stance, now: stance, velocity: Vec2::ZERO, footsteps: Footsteps::new(at) }
    }

    /// Moves toward `wish`, its velocity on bare ground. `contact` says how a sphere overlaps
    /// whatever is in the way. If a foot came down, returns the depth of the snow that it met.
    pub fn tick(
        &mut self,
        snow: &mut Snow,
        contact: impl Fn(Vec3, f32) -> Option<Contact>,
        (wish, running): (Vec2, bool),
        seconds: f32,
    ) -> Result<Option<f32>> {
        check_move(wish, seconds)?;
        let from = self.spot();
        let ease = (AGILITY * seconds).min(1.0);
        let depth_m = snow.pinned_depth_at(from + wish.normalize_or(self.now.facing) * STRIDE_AHEAD_M).unwrap_or(0.0);
        let hindered = f32::inverse_lerp(HINDERING_M[0], HINDERING_M[1], depth_m).clamp(0.0, 1.0);
        let wish = wish * 1.0.lerp(DEEP_PACE[usize::from(running)], hindered);
        let climb = snow.terrain().slope(from).dot(wish.normalize_or_zero());
        let wish = wish / (1.0 + climb.max(0.0) * CLIMBING_COST) / climb.hypot(1.0);
        self.velocity = self.velocity.move_towards(wish, ACCELERATION * seconds);
        let mut spot = from + self.velocity * seconds;
        let waist_m = snow.floor_at(from) + WAIST_M;
        // It is pushed out twice, since a corner has two walls.
        for _ in 0..2 {
            let waist = Vec3::new(spot.x, waist_m, spot.y);
            let Some(Contact { normal, depth_m }) = contact(waist, RADIUS_M) else { break };
            spot += normal.xz().normalize_or_zero() * depth_m;
        }
        self.footsteps.walk_to(snow, spot, running)?;
        // Feet ease onto a kerb or into a hollow, but keep to a slope at once.
        let climbed_m = snow.terrain().height_m(spot) - snow.terrain().height_m(from);
        self.before = self.now;
        self.now = Stance {
            feet: Vec3::new(spot.x, (self.now.feet.y + climbed_m).lerp(footing(snow, spot), ease), spot.y),
            facing: wish
                .try_normalize()
                .map_or(self.now.facing, |heading| self.now.facing.rotate_towards(heading, ease)),
            steps: self.footsteps.steps(),
            speed: spot.distance(from) / seconds,
        };
        Ok((self.now.steps.floor() > self.before.steps.floor()).then_some(depth_m))
    }

    /// Returns where it stands, as x and z.
    pub fn spot(&self) -> Vec2 {
        self.now.feet.xz()
    }

    /// Returns its stance between the last two ticks. `blend` runs from 0, a tick ago, to 1, now.
    pub fn stance(&self, blend: f32) -> Stance {
        let before = self.before;
        let now = self.now;
        Stance { feet: before.feet.lerp(now.feet, blend), steps: before.steps.lerp(now.steps, blend.into()), ..now }
    }
}

fn footing(snow: &Snow, at: Vec2) -> f32 {
    snow.floor_at(at) + snow.pinned_depth_at(at).unwrap_or(0.0) * PACKED_SHARE
}
