//! A ball of snow that is left to roll.

use std::f32::consts::PI;

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use super::{check_move, downhill_pull};
use crate::error::Result;
use crate::math::{GRAVITY, Pose};
use crate::snow::{Carrier, Snow};

/// A solid sphere puts the rest of its pull into its spin.
const ROLLING_SHARE: f32 = 5.0 / 7.0;
/// It comes to rest on any slope that is gentler than this, which is about 9°.
const RESISTANCE: f32 = 0.16;
const AIR_DRAG: f32 = 0.02;
/// It gathers no more loose snow than this, which makes it about 2.5 m wide. The rest is banked beside its track.
const CAPACITY_M3: f32 = 16.0;
/// Its middle is this share of its radius above the ground.
const RIDING: f32 = 0.95;

/// A ball that runs down a slope, and grows by the snow that it takes up. That snow is its carrier's load.
#[derive(Clone, Debug)]
pub struct RollingBall {
    carrier: Carrier,
    core_radius_m: f32,
    radius_m: f32,
    velocity: Vec2,
    /// These are as of a tick ago, and now.
    poses: [Pose; 2],
}

impl RollingBall {
    /// Sets a ball down with a velocity in x and z, and gives it a new carrier.
    pub fn new(snow: &mut Snow, at: Vec2, velocity: Vec2, radius_m: f32) -> Result<Self> {
        check_move(at + velocity, 1.0)?;
        let carrier = snow.add_carrier(CAPACITY_M3)?;
        snow.roll(carrier, at, at, radius_m)?;
        let pose = Pose { position: middle(snow, at, radius_m), orientation: Quat::IDENTITY };
        Ok(Self { carrier, core_radius_m: radius_m, radius_m, velocity, poses: [pose; 2] })
    }

    /// Rolls it for a tick.
    pub fn tick(&mut self, snow: &mut Snow, seconds: f32) -> Result<()> {
        check_move(self.velocity, seconds)?;
        let before = self.poses[1];
        let from = before.position.xz();
        let pulled = self.velocity + downhill_pull(snow, from) * ROLLING_SHARE * seconds;
        let drag = RESISTANCE * ROLLING_SHARE * -GRAVITY.y + AIR_DRAG * pulled.length_squared();
        self.velocity = pulled.move_towards(Vec2::ZERO, drag * seconds);
        let to = from + self.velocity * seconds;
        let radius_m = snow.roll(self.carrier, from, to, self.core_radius_m)?;
        // The snow that it takes up was at rest, and shares its momentum.
        self.velocity *= (self.radius_m / radius_m).powi(3).min(1.0);
        self.radius_m = radius_m;

        let position = middle(snow, to, radius_m);
        let way = (position - before.position).clamp_length_max(PI * radius_m);
        let turn = Quat::from_scaled_axis(snow.terrain().normal(to).cross(way) / radius_m);
        self.poses = [before, Pose { position, orientation: (turn * before.orientation).normalize() }];
        Ok(())
    }

    /// Returns the pose of its middle between the last two ticks.
    pub fn pose(&self, blend: f32) -> Pose {
        self.poses[0].lerp(self.poses[1], blend)
    }

    /// Returns its radius, with all that it has gathered.
    pub fn radius_m(&self) -> f32 {
        self.radius_m
    }

    /// Returns its velocity in x and z.
    pub fn velocity(&self) -> Vec2 {
        self.velocity
    }

    /// Returns the carrier that holds its snow.
    pub fn carrier(&self) -> Carrier {
        self.carrier
    }
}

fn middle(snow: &Snow, at: Vec2, radius_m: f32) -> Vec3 {
    Vec3::new(at.x, snow.floor_at(at) + radius_m * RIDING / snow.terrain().normal(at).y, at.y)
}
