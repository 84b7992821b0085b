//! Someone on foot: the player or a passer-by.

use firn_engine::Result;
use firn_engine::bodies::Footsteps;
use firn_engine::geometry::Collider;
use firn_engine::snow::Snow;
use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles};

use crate::street::above;
use crate::tuning::{RUNNING_SPEED, WALKING_SPEED};

/// The sphere that meets obstacles. It clears kerbs and steps.
const RADIUS_M: f32 = 0.36;
const WAIST_M: f32 = 0.65;
/// How quickly speed, facing and footing follow what is asked of them, each second.
const AGILITY: f32 = 12.0;
/// Boots rest on the snow that they have packed.
const PACKED_SHARE: f32 = 0.25;

/// What is drawn of a walker at one tick.
#[derive(Clone, Copy)]
pub struct Stance {
    pub feet: Vec3,
    pub facing: Vec2,
    /// The walk cycle: the left foot lands at 1, and the right at 0 and 2.
    pub steps: f64,
    /// 0 standing and 1 walking.
    pub effort: f32,
}

pub struct Walker {
    before: Stance,
    now: Stance,
    velocity: Vec2,
    footsteps: Footsteps,
}

impl Walker {
    pub fn new(snow: &Snow, at: Vec2) -> Self {
        let stance = Stance { feet: above(at, footing(snow, at)), facing: Vec2::Y, steps: 0.5, effort: 0.0 };
        Self { before: stance, now: stance, velocity: Vec2::ZERO, footsteps: Footsteps::new(at) }
    }

    pub fn spot(&self) -> Vec2 {
        self.now.feet.xz()
    }

    /// Moves toward `wish`, a velocity, sliding along whatever is in the way.
    pub fn tick(&mut self, snow: &mut Snow, obstacles: &Collider, wish: Vec2, seconds: f32) -> Result<()> {
        let ease = (AGILITY * seconds).min(1.0);
        self.velocity = self.velocity.move_towards(wish, RUNNING_SPEED * ease / 2.0);
        let mut spot = self.spot() + self.velocity * seconds;
        // Twice, for a corner.
        for _ in 0..2 {
            let contact = obstacles.contact(above(spot, self.now.feet.y + WAIST_M), RADIUS_M);
            spot += contact.map_or(Vec2::ZERO, |contact| contact.normal.xz().normalize_or_zero() * contact.depth_m);
        }
        let speed = spot.distance(self.spot()) / seconds;
        self.footsteps.walk_to(snow, spot, speed > WALKING_SPEED.midpoint(RUNNING_SPEED))?;

        self.before = self.now;
        self.now = Stance {
            feet: above(spot, self.now.feet.y.lerp(footing(snow, spot), ease)),
            facing: wish
                .try_normalize()
                .map_or(self.now.facing, |heading| self.now.facing.rotate_towards(heading, ease)),
            steps: self.footsteps.steps(),
            effort: self.now.effort.lerp((speed / WALKING_SPEED).sqrt(), ease),
        };
        Ok(())
    }

    /// Between the last two ticks.
    pub fn stance(&self, blend: f32) -> Stance {
        let (before, now) = (self.before, self.now);
        Stance {
            feet: before.feet.lerp(now.feet, blend),
            facing: before.facing.lerp(now.facing, blend),
            steps: before.steps.lerp(now.steps, blend.into()),
            ..now
        }
    }
}

/// A passer-by, who walks a loop of waypoints.
pub struct Stroller {
    pub walker: Walker,
    route: &'static [Vec2],
    next: usize,
}

impl Stroller {
    const PACE: f32 = 1.15;
    const ARRIVED_M: f32 = 0.4;

    pub fn new(snow: &Snow, route: &'static [Vec2]) -> Self {
        Self { walker: Walker::new(snow, route[0]), route, next: 1 }
    }

    pub fn tick(&mut self, snow: &mut Snow, obstacles: &Collider, seconds: f32) -> Result<()> {
        let way = self.route[self.next] - self.walker.spot();
        if way.length() < Self::ARRIVED_M {
            self.next = (self.next + 1) % self.route.len();
        }
        self.walker.tick(snow, obstacles, way.normalize_or_zero() * Self::PACE, seconds)
    }
}

fn footing(snow: &Snow, at: Vec2) -> f32 {
    snow.ground_at(at).unwrap_or(0.0) + snow.depth_at(at).unwrap_or(0.0) * PACKED_SHARE
}
