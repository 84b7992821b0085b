//! Snowballs, which grow as they are rolled and slump in a thaw.

use firn_city::life::LifeTick;
use firn_city::plan::above;
use firn_engine::Result;
use firn_engine::geometry::{Finish, Model, Paint};
use firn_engine::math::Pose;
use firn_engine::render::pixel::{GpuPixelModel, Mover, PixelScene};
use firn_engine::snow::Carrier;
use glam::{Quat, Vec2, Vec3};

const CORE_M: f32 = 0.16;
/// It is then too heavy to pick up more.
const MAX_RADIUS_M: f32 = 0.95;
/// A ball's density, in kg/m³.
const DENSITY: f64 = 200.0;
const MAX_BALLS: usize = 24;
/// The distance from the player's middle to the ball's surface.
const ARMS_M: f32 = 0.45;
const ROLL_M: f32 = 0.12;
/// The share that slides off it each second, for each degree of thaw.
const SLUMPING: f32 = 0.002;

#[derive(Default)]
pub struct RolledBalls {
    balls: Vec<RolledBall>,
    /// The one that the player has hold of.
    held: Option<usize>,
}

struct RolledBall {
    carrier: Carrier,
    pose: Pose,
    radius_m: f32,
    /// Where its groove has got to.
    carved_to: Vec2,
}

impl RolledBalls {
    pub fn is_held(&self) -> bool {
        self.held.is_some()
    }

    pub fn radii_m(&self) -> impl Iterator<Item = f32> {
        self.balls.iter().map(|ball| ball.radius_m)
    }

    pub(super) fn let_go(&mut self) {
        self.held = None;
    }

    /// Takes hold of the ball in reach, or starts one if there is snow. With too many about, the oldest collapses.
    pub(super) fn grab(&mut self, tick: &mut LifeTick, spot: Vec2, facing: Vec2) -> Result<()> {
        let at = spot + facing * (ARMS_M + CORE_M);
        self.held = self.balls.iter().position(|ball| ball.carved_to.distance(spot) < ball.radius_m + 1.0);
        if self.held.is_some() || tick.world.snow.depth_at(at).is_none_or(|depth_m| depth_m < 0.01) {
            return Ok(());
        }
        let carrier = if self.balls.len() < MAX_BALLS {
            tick.world.snow.add_carrier(f32::INFINITY)?
        } else {
            let oldest = self.balls.remove(0);
            tick.world.snow.pour(oldest.carrier, 1.0, oldest.carved_to)?;
            oldest.carrier
        };
        self.held = Some(self.balls.len());
        self.add(carrier, at);
        Ok(())
    }

    pub(super) fn add(&mut self, carrier: Carrier, at: Vec2) {
        self.balls.push(RolledBall {
            carrier,
            pose: Pose { position: above(at, 0.0), ..Pose::default() },
            radius_m: CORE_M,
            carved_to: at,
        });
    }

    pub(super) fn saved(&self) -> Vec<(Carrier, Vec2)> {
        self.balls.iter().map(|ball| (ball.carrier, ball.carved_to)).collect()
    }

    pub(super) fn push(&mut self, tick: &mut LifeTick, spot: Vec2, facing: Vec2) -> Result<()> {
        let Some(ball) = self.held.map(|index| &mut self.balls[index]) else { return Ok(()) };
        let from = Vec2::new(ball.pose.position.x, ball.pose.position.z);
        let mut at = from.move_towards(spot + facing * (ARMS_M + ball.radius_m), 5.0 * tick.seconds);
        if let Some(contact) = tick.world.obstacles.contact(above(at, ball.pose.position.y + 0.35), ball.radius_m) {
            at += Vec2::new(contact.normal.x, contact.normal.z).normalize_or_zero() * contact.depth_m;
        }
        let turn = Quat::from_scaled_axis(Vec3::Y.cross(above(at - from, 0.0)) / ball.radius_m);
        ball.pose =
            Pose { position: above(at, ball.pose.position.y), orientation: (turn * ball.pose.orientation).normalize() };
        if at.distance(ball.carved_to) > ROLL_M {
            let from = std::mem::replace(&mut ball.carved_to, at);
            match ball.radius_m < MAX_RADIUS_M {
                true => _ = tick.world.snow.roll(ball.carrier, from, at, CORE_M)?,
                false => tick.world.snow.tyre(from, at, ball.radius_m)?,
            }
        }
        self.held = self.held.filter(|_| at.distance(spot) < ball.radius_m + ARMS_M + 1.2);
        Ok(())
    }

    pub(super) fn tick(&mut self, tick: &mut LifeTick) -> Result<()> {
        for ball in &mut self.balls {
            let at = ball.carved_to;
            let kg = tick.world.snow.load_of(ball.carrier).kg;
            let Some(ground_m) = tick.world.snow.ground_at(at) else { continue };
            if kg > 0.0 && tick.rng.f32() < tick.seconds && tick.weather.air_c > 0.0 {
                let aside = Vec2::from_angle(tick.rng.f32() * 6.3) * ball.radius_m;
                tick.world.snow.pour(
                    ball.carrier,
                    (tick.weather.air_c * SLUMPING + 0.3 / kg as f32).min(1.0),
                    at + aside,
                )?;
            }
            let is_gone = kg == 0.0 && tick.weather.air_c > 0.0 && tick.world.snow.depth_at(at) == Some(0.0);
            ball.radius_m = if is_gone {
                0.0
            } else {
                (f64::from(CORE_M).powi(3) + kg / DENSITY * 0.75 / std::f64::consts::PI).cbrt() as f32
            };
            ball.pose.position.y = ground_m + tick.world.snow.depth_at(at).unwrap_or(0.0) * 0.6 + ball.radius_m * 0.9;
        }
        if self.held.is_none() {
            self.balls.retain(|ball| ball.radius_m > 0.0);
        }
        for ball in &mut self.balls {
            ball.radius_m = ball.radius_m.max(CORE_M);
        }
        Ok(())
    }

    pub(super) fn add_to<'a>(&self, scene: &mut PixelScene<'a>, model: &'a GpuPixelModel) {
        for ball in &self.balls {
            let mut mover = Mover::new(ball.pose);
            mover.scale = ball.radius_m;
            mover.coat_m = 0.05;
            scene.mover(model, mover).round_shadow(ball.pose.position, Vec3::splat(ball.radius_m));
        }
    }
}

pub fn model() -> Model {
    let mut ball = Model::default();
    ball.add_ball(Vec3::ZERO, Vec3::ONE, 12, 0.1, Paint::hex(0).finished(Finish::Coat));
    ball
}
