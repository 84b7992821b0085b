//! Something that slides downhill on two runners.

use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles};

use super::{check_move, downhill_pull, standing_on};
use crate::error::Result;
use crate::math::{GRAVITY, Pose};
use crate::snow::Snow;

/// These are the runners' coefficients of friction, on bare ground and on snow.
const FRICTION: [f32; 2] = [0.6, 0.05];
const FULL_COVERAGE_M: f32 = 0.03;
/// Each metre of snow that the runners break through adds this much friction, up to the depth that they sink to.
const WADING: f32 = 0.15;
const DEEPEST_WADING_M: f32 = 0.3;
const BRAKING_FRICTION: f32 = 0.7;
/// The air slows it by this many m/s², times the square of its speed.
const AIR_DRAG: f32 = 0.011;
/// The runners stop a slide to the side by this many m/s².
const EDGING: f32 = 9.0;
const TURNING_RADIANS_PER_SECOND: f32 = 1.3;
/// A rider's push gives this many m/s², up to this speed.
const PUSH: f32 = 3.0;
const PUSHED_M_PER_S: f32 = 2.5;
const HALF_TRACK_M: f32 = 0.2;
const RUNNER_M: f32 = 0.07;
/// It rides on the snow that its runners have packed.
const PACKED_SHARE: f32 = 0.55;
/// Its marks are made each time that it has gone this far.
const MARK_M: f32 = 0.25;
const PIN_M: f32 = 1.0;
const PIN_SECONDS: f32 = 0.3;

/// A sledge, which runs down any snowy slope of over about 5°, stops on bare ground, and leaves two grooves.
#[derive(Clone, Debug)]
pub struct Sledge {
    /// These are as of a tick ago, and now.
    poses: [Pose; 2],
    facing: Vec2,
    velocity: Vec2,
    /// The depth of the snow that it meets, which follows the true one smoothly.
    depth_m: f32,
    /// Where its runners were when they last made marks.
    marked: [Vec2; 2],
}

impl Sledge {
    /// Makes a sledge that is at rest.
    pub fn new(snow: &Snow, at: Vec2, facing: Vec2) -> Self {
        let facing = facing.normalize_or(Vec2::NEG_Y);
        let depth_m = snow.pinned_depth_at(at).unwrap_or(0.0);
        let poses = [pose_on(snow, at, facing, depth_m); 2];
        Self { poses, facing, velocity: Vec2::ZERO, depth_m, marked: runners(at, facing) }
    }

    /// Slides it for a tick. `controls` steer it rightward, and push it forward or else brake, each from −1 to 1.
    pub fn ride(&mut self, snow: &mut Snow, controls: Vec2, seconds: f32) -> Result<()> {
        check_move(controls, seconds)?;
        let Vec2 { x: steering, y: effort } = controls.clamp(Vec2::NEG_ONE, Vec2::ONE);
        let from = self.spot();
        snow.pin(from, PIN_M + self.speed() * PIN_SECONDS);
        let met_m = snow.pinned_depth_at(from + self.facing * PIN_M / 2.0).unwrap_or(self.depth_m);
        self.depth_m = self.depth_m.lerp(met_m, (seconds * 8.0).min(1.0));
        self.facing = Vec2::from_angle(steering * TURNING_RADIANS_PER_SECOND * seconds).rotate(self.facing).normalize();

        let push = if self.speed() < PUSHED_M_PER_S { effort.max(0.0) * PUSH } else { 0.0 };
        let velocity = self.velocity + (downhill_pull(snow, from) + self.facing * push) * seconds;
        let friction = FRICTION[0].lerp(FRICTION[1], (self.depth_m / FULL_COVERAGE_M).min(1.0))
            + WADING * self.depth_m.min(DEEPEST_WADING_M)
            + BRAKING_FRICTION * (-effort).max(0.0);
        let drag = friction * -GRAVITY.y * snow.terrain().normal(from).y.powi(2) + AIR_DRAG * velocity.length_squared();
        let aside = velocity.reject_from_normalized(self.facing);
        let ahead = (velocity - aside).move_towards(Vec2::ZERO, drag * seconds);
        self.velocity = ahead + aside.move_towards(Vec2::ZERO, EDGING * seconds);

        let at = from + self.velocity * seconds;
        self.poses = [self.poses[1], pose_on(snow, at, self.facing, self.depth_m)];
        let runners = runners(at, self.facing);
        if runners[0].distance(self.marked[0]) >= MARK_M {
            for (from, to) in std::mem::replace(&mut self.marked, runners).into_iter().zip(runners) {
                snow.tyre(from, to, RUNNER_M)?;
            }
        }
        Ok(())
    }

    /// Returns where it is, as x and z.
    pub fn spot(&self) -> Vec2 {
        self.poses[1].position.xz()
    }

    /// Returns the way that it faces, as x and z.
    pub fn facing(&self) -> Vec2 {
        self.facing
    }

    /// Returns its speed over the map, in m/s.
    pub fn speed(&self) -> f32 {
        self.velocity.length()
    }

    /// Returns the pose of the point between its runners, which faces −z, between the last two ticks.
    pub fn pose(&self, blend: f32) -> Pose {
        self.poses[0].lerp(self.poses[1], blend)
    }
}

fn runners(at: Vec2, facing: Vec2) -> [Vec2; 2] {
    [-HALF_TRACK_M, HALF_TRACK_M].map(|aside_m| at + facing.perp() * aside_m)
}

fn pose_on(snow: &Snow, at: Vec2, facing: Vec2, depth_m: f32) -> Pose {
    let position = Vec3::new(at.x, snow.floor_at(at) + depth_m * PACKED_SHARE, at.y);
    Pose { position, orientation: standing_on(snow.terrain().slope(at), facing) }
}
