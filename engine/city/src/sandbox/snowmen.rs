//! Snowballs, which grow as they are rolled, stack into snowmen, and slump in a thaw.

use firn_engine::Result;
use firn_engine::snow::Carrier;
use firn_engine::world::World;
use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::undo::Step;
use super::{SandboxTick, spot_at_height};
use crate::plan::above;

pub const CORE_M: f32 = 0.16;
/// A small ball gathers snow as one with this core would, or it would take too long to grow.
const GATHERING_CORE_M: f32 = 0.33;
/// It is then too heavy to pick up more.
const MAX_RADIUS_M: f32 = 0.95;
/// A ball's density, in kg/m³.
const DENSITY: f64 = 200.0;
const MAX_SNOWMEN: usize = 24;
const MAX_STACKED: usize = 4;
/// A ball can bear one that is this much wider than itself.
const MAX_OVERHANG: f32 = 1.15;
const ROLL_M: f32 = 0.12;
const ROLLING_SPEED: f32 = 6.0;
/// The share that slides off a ball in a minute of weather, for each degree of thaw.
const MELTING: f32 = 0.0005;
/// A snowman loses its top ball after this many hours for each degree of thaw.
const TOPPLING_DEGREE_HOURS: f32 = 14.0;
/// A full outfit is a face, arms, a scarf and a hat.
pub const GARMENTS: u8 = 4;

/// One ball, or a stack of them.
#[derive(Clone, Serialize, Deserialize)]
pub struct Snowman {
    /// Each ball's carrier and radius, from the lowest.
    pub(super) balls: Vec<(Carrier, f32)>,
    pub(super) at: Vec2,
    pub(super) facing: Vec2,
    pub(super) garments: u8,
    slump: f32,
    /// The height at which it rests on the snow.
    foot_m: f32,
    #[serde(skip)]
    pub(super) turn: Quat,
}

/// All the snowballs and snowmen.
#[derive(Default)]
pub struct Snowmen {
    pub(super) all: Vec<Snowman>,
    /// The one that is being rolled, and where its groove has got to.
    held: Option<(usize, Vec2)>,
    /// The weather that has passed since they last slumped.
    owed_seconds: f32,
}

impl Snowman {
    pub(super) fn of_ball(ball: (Carrier, f32), at: Vec2, foot_m: f32) -> Self {
        Self { balls: vec![ball], at, facing: Vec2::Y, garments: 0, slump: 0.0, foot_m, turn: Quat::IDENTITY }
    }

    /// Lists each ball's middle and radius, from the lowest. As it slumps they sink into each other, and lean.
    pub fn spheres(&self) -> impl Iterator<Item = (Vec3, f32)> {
        let lean = above(self.facing.perp(), 0.0) * self.slump.powi(2) * 0.55;
        self.balls.iter().scan((above(self.at, self.foot_m), 0.0), move |(middle, below_m), &(_, radius_m)| {
            let rise = if *below_m == 0.0 { Vec3::Y * 0.9 } else { Vec3::Y * 0.8 + lean };
            *middle += (rise - Vec3::Y * 0.3 * self.slump) * (*below_m + radius_m);
            *below_m = radius_m;
            Some((*middle, radius_m))
        })
    }

    /// Returns how many of its face, arms, scarf and hat it has.
    pub fn garments(&self) -> u8 {
        self.garments
    }

    /// Returns how far it has slumped, from 0, upright, to 1, when its top ball falls.
    pub fn slump(&self) -> f32 {
        self.slump
    }

    pub(super) fn radius_m(&self) -> f32 {
        self.balls[0].1
    }

    pub(super) fn is_whole(&self) -> bool {
        (1..=MAX_STACKED).contains(&self.balls.len())
            && self.balls.iter().all(|ball| (CORE_M..10.0).contains(&ball.1))
            && above(self.at, self.foot_m).length() < 20_000.0
            && self.facing.is_normalized()
            && (0.0..=1.0).contains(&self.slump)
    }
}

impl Snowmen {
    /// Lists them, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = &Snowman> {
        self.all.iter()
    }

    /// Returns whether a ball is being rolled.
    pub fn is_held(&self) -> bool {
        self.held.is_some()
    }

    /// Lists the radius of every ball.
    pub fn radii_m(&self) -> impl Iterator<Item = f32> {
        self.all.iter().flat_map(|snowman| &snowman.balls).map(|ball| ball.1)
    }

    /// Returns the one that someone on foot can reach from a spot.
    pub fn in_reach(&self, spot: Vec2) -> Option<&Snowman> {
        self.index_in_reach(spot).map(|index| &self.all[index])
    }

    pub(super) fn index_in_reach(&self, spot: Vec2) -> Option<usize> {
        self.all.iter().position(|snowman| snowman.at.distance(spot) < snowman.radius_m() + 1.0)
    }

    pub(super) fn held(&self) -> Option<&Snowman> {
        self.held.map(|(index, _)| &self.all[index])
    }

    pub(super) fn pick(&self, ray: [Vec3; 2]) -> Option<usize> {
        self.all.iter().position(|snowman| is_on(snowman, ray))
    }

    pub(super) fn replace(&mut self, all: Vec<Snowman>) {
        self.all = all;
        self.held = None;
    }

    /// Takes hold of a ball, or of the top one of a stack.
    pub(super) fn grab(&mut self, index: usize) {
        let index = self.take_off_top(index).unwrap_or(index);
        self.held = Some((index, self.all[index].at));
    }

    /// Starts a ball and takes hold of it. With too many about, the oldest collapses.
    pub(super) fn start(&mut self, tick: &mut SandboxTick, step: &mut Step, at: Vec2) -> Result<()> {
        if self.all.len() >= MAX_SNOWMEN {
            self.collapse(tick, step, 0)?;
        }
        let carrier = tick.life.world.snow.add_carrier(f32::INFINITY)?;
        self.held = Some((self.all.len(), at));
        self.all.push(Snowman::of_ball((carrier, CORE_M), at, 0.0));
        Ok(())
    }

    /// Leaves one as a heap of loose snow.
    pub(super) fn collapse(&mut self, tick: &mut SandboxTick, step: &mut Step, index: usize) -> Result<()> {
        self.held = None;
        let snowman = self.all.remove(index);
        let snow = &mut tick.life.world.snow;
        step.snow.include(tick.frame, snow, snowman.at, snowman.radius_m() * 4.0 + 1.0);
        for (carrier, _) in snowman.balls {
            step.snow.include_load(snow, carrier);
            snow.pour(carrier, 1.0, snowman.at)?;
        }
        Ok(())
    }

    /// Rolls the held ball toward a spot for a tick.
    pub(super) fn roll(&mut self, tick: &mut SandboxTick, step: &mut Step, toward: Vec2) -> Result<()> {
        let Some((index, carved_to)) = &mut self.held else { return Ok(()) };
        let world = &mut *tick.life.world;
        let snowman = &mut self.all[*index];
        let (carrier, radius_m) = snowman.balls[0];
        let mut at = snowman.at.move_towards(toward, ROLLING_SPEED * tick.life.seconds);
        if let Some(contact) = world.obstacles.contact(above(at, snowman.foot_m + radius_m + 0.35), radius_m) {
            at += contact.normal.xz().normalize_or_zero() * contact.depth_m;
        }
        let turn = Quat::from_scaled_axis(Vec3::Y.cross(above(at - snowman.at, 0.0)) / radius_m);
        snowman.turn = (turn * snowman.turn).normalize();
        snowman.at = at;
        if at.distance(*carved_to) > ROLL_M {
            let from = std::mem::replace(carved_to, at);
            step.snow.include(tick.frame, &world.snow, at, radius_m + at.distance(from) + 0.2);
            step.snow.include_load(&world.snow, carrier);
            if radius_m < MAX_RADIUS_M {
                world.snow.roll(carrier, from, at, GATHERING_CORE_M)?;
            } else {
                world.snow.tyre(from, at, radius_m)?;
            }
        }
        Ok(())
    }

    /// Returns the one that the held ball touches, or else that the pointer's ray is on.
    pub(super) fn base_for_held(&self, ray: Option<[Vec3; 2]>) -> Option<usize> {
        let (held, _) = self.held?;
        let ball = &self.all[held];
        let is_met = |other: &Snowman| {
            other.at.distance(ball.at) < other.radius_m() + ball.radius_m() + 0.15
                || ray.is_some_and(|ray| is_on(other, ray) && other.at.distance(ball.at) < 4.0)
        };
        (0..self.all.len()).find(|&index| index != held && is_met(&self.all[index]))
    }

    /// Lets go of the held ball, and lifts it onto `base`. Returns why it could not be lifted, if it could not.
    pub(super) fn let_go(&mut self, base: Option<usize>) -> Option<&'static str> {
        let (held, _) = self.held.take()?;
        let ball = self.all[held].balls[0];
        let stack = &mut self.all[base?].balls;
        if stack.len() == MAX_STACKED {
            return Some("Four balls are as many as will stand");
        }
        if ball.1 > stack[stack.len() - 1].1 * MAX_OVERHANG {
            return Some("It is too big to go on top. Roll a smaller one");
        }
        stack.push(ball);
        self.all.remove(held);
        None
    }

    /// Sizes each ball by what it holds, and rests it on the snow.
    pub(super) fn measure(&mut self, world: &World) {
        for snowman in &mut self.all {
            let Some(ground_m) = world.snow.ground_at(snowman.at) else { continue };
            snowman.foot_m = ground_m + world.snow.depth_at(snowman.at).unwrap_or(0.0) * 0.6;
            for (carrier, radius_m) in &mut snowman.balls {
                let gathered_m3 = world.snow.load_of(*carrier).kg / DENSITY;
                let cubed = f64::from(CORE_M).powi(3) + gathered_m3 * 0.75 / std::f64::consts::PI;
                *radius_m = (cubed.cbrt() as f32).max(CORE_M);
            }
        }
    }

    /// Lets this much weather work on them. In a thaw their snow slides off around them, and stacks sag and topple.
    pub fn weather(&mut self, world: &mut World, air_c: f32, seconds: f32) -> Result<()> {
        self.owed_seconds = if air_c > 0.0 { self.owed_seconds + seconds } else { 0.0 };
        if self.owed_seconds < 60.0 {
            return Ok(());
        }
        let minutes = std::mem::take(&mut self.owed_seconds) / 60.0;
        for index in 0..self.all.len() {
            let snowman = &mut self.all[index];
            if world.snow.ground_at(snowman.at).is_none() {
                continue;
            }
            for &(carrier, _) in &snowman.balls {
                let kg = world.snow.load_of(carrier).kg as f32;
                if kg > 0.0 {
                    // What is left of the load picks a side, so that the snow falls all round.
                    let aside = Vec2::from_angle(kg * 1000.0) * snowman.radius_m();
                    let share = (air_c * MELTING + 0.03 / kg) * minutes;
                    world.snow.pour(carrier, share.min(1.0), snowman.at + aside)?;
                }
            }
            snowman.slump = (snowman.slump + air_c * minutes / 60.0 / TOPPLING_DEGREE_HOURS).min(1.0);
            if snowman.slump == 1.0 && snowman.balls.len() > 1 {
                snowman.slump = 0.7;
                let (facing, garments) = (snowman.facing, std::mem::take(&mut snowman.garments));
                if let Some(head) = self.take_off_top(index) {
                    self.all[head] = Snowman { facing, garments, slump: 0.7, ..self.all[head].clone() };
                }
            }
        }
        if self.held.is_none() {
            let is_gone = |snowman: &Snowman| {
                world.snow.depth_at(snowman.at) == Some(0.0)
                    && snowman.balls.iter().all(|ball| world.snow.load_of(ball.0).kg == 0.0)
            };
            self.all.retain(|snowman| !is_gone(snowman));
        }
        Ok(())
    }

    /// Sets the top ball of a stack down beside it, and returns its index. A lone ball stays.
    fn take_off_top(&mut self, index: usize) -> Option<usize> {
        let stack = Some(&mut self.all[index]).filter(|stack| stack.balls.len() > 1)?;
        let ball = stack.balls.pop()?;
        let beside = stack.at + stack.facing.perp() * (stack.radius_m() + ball.1 + 0.2);
        let lone = Snowman::of_ball(ball, beside, stack.foot_m);
        self.all.push(lone);
        Some(self.all.len() - 1)
    }
}

fn is_on(snowman: &Snowman, ray: [Vec3; 2]) -> bool {
    let way = (ray[1] - ray[0]).normalize_or_zero();
    snowman.spheres().any(|(middle, radius_m)| {
        (middle - above(spot_at_height(ray, middle.y), middle.y)).reject_from_normalized(way).length() < radius_m + 0.15
    })
}
