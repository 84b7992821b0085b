//! Snowballs in the air, and the marks that they leave on walls.

use firn_engine::Result;
use firn_engine::snow::{Carrier, Snow};
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::SandboxTick;
use super::undo::Step;
use crate::plan::above;

const GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);
const SPEED: f32 = 15.0;
const RANGE_M: f32 = 30.0;
const HAND_M: f32 = 1.5;
/// A handful is cut this wide and this deep.
const HANDFUL_M: [f32; 2] = [0.26, 0.06];
/// It knocks whatever it passes within this distance of, such as a branch.
const TOUCH_M: f32 = 0.14;
/// Snow that is knocked loose comes down within this distance.
const FALLOUT_M: f32 = 3.0;
const SPLAT_SECONDS: f32 = 90.0;
const MAX_SPLATS: usize = 64;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Throws {
    flying: Vec<Flying>,
    /// These are empty, and wait for another throw.
    spare: Vec<Carrier>,
    #[serde(skip)]
    pub splats: Vec<Splat>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Flying {
    carrier: Carrier,
    position: Vec3,
    velocity: Vec3,
}

/// A mark on a wall. It has no mass, since the snowball's own falls to the ground.
#[derive(Clone)]
pub struct Splat {
    pub position: Vec3,
    pub normal: Vec3,
    pub seconds_left: f32,
}

impl Throws {
    pub fn positions(&self) -> impl Iterator<Item = Vec3> {
        self.flying.iter().map(|ball| ball.position)
    }

    pub fn is_any_flying(&self) -> bool {
        !self.flying.is_empty()
    }

    pub fn is_whole(&self) -> bool {
        self.flying.iter().all(|ball| ball.position.length() < 20_000.0 && ball.velocity.length() < 100.0)
    }

    /// Takes the snowballs out of the air and off the walls, for an undo.
    pub fn recall(&mut self) {
        self.spare.extend(self.flying.drain(..).map(|ball| ball.carrier));
        self.splats.clear();
    }

    /// Returns the deepest snow that someone at a spot can reach, if there is any.
    pub fn snow_in_reach(snow: &Snow, spot: Vec2) -> Option<Vec2> {
        let around = (0..12).map(|index| spot + Vec2::from_angle(index as f32) * [0.5, 0.9][index % 2]);
        let depths = around.filter_map(|at| Some((at, snow.depth_at(at).filter(|&depth_m| depth_m > 0.01)?)));
        depths.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(at, _)| at)
    }

    /// Scoops a handful at `from`, and throws it from a hand above `feet` so that it would come to `target`.
    pub fn throw(
        &mut self,
        tick: &mut SandboxTick,
        step: &mut Step,
        from: Vec2,
        [feet, target]: [Vec3; 2],
    ) -> Result<()> {
        let snow = &mut tick.life.world.snow;
        let carrier = self.spare.pop().map_or_else(|| snow.add_carrier(f32::INFINITY), Ok)?;
        step.snow.include(tick.frame, snow, from, HANDFUL_M[0]);
        step.snow.include_load(snow, carrier);
        let level_m = snow.height_at(from).unwrap_or(0.0) - HANDFUL_M[1];
        let edge = |z: f32| [-1.0, 1.0].map(|x| above(from + Vec2::new(x, z) * HANDFUL_M[0] / 2.0, level_m));
        snow.sweep(carrier, edge(-1.0), edge(1.0))?;
        let position = feet + Vec3::Y * HAND_M;
        let way = (target - position).clamp_length_max(RANGE_M);
        let seconds = (way.length() / SPEED).max(0.25);
        self.flying.push(Flying { carrier, position, velocity: way / seconds - GRAVITY * seconds / 2.0 });
        Ok(())
    }

    pub fn fade(&mut self, seconds: f32) {
        self.splats.retain_mut(|splat| {
            splat.seconds_left -= seconds;
            splat.seconds_left > 0.0
        });
    }

    /// Flies them on for a tick, and returns where any burst.
    pub fn fly(&mut self, tick: &mut SandboxTick, step: &mut Step) -> Result<Vec<Vec3>> {
        let seconds = tick.life.seconds;
        let mut bursts = Vec::new();
        for mut ball in std::mem::take(&mut self.flying) {
            let from = ball.position;
            ball.position += (ball.velocity + GRAVITY * seconds / 2.0) * seconds;
            ball.velocity += GRAVITY * seconds;
            let world = &mut *tick.life.world;
            let hit = world.cast_ray(from, ball.position);
            let at = hit.map_or(ball.position, |hit| hit.position);
            let is_on_someone =
                tick.streets.people(1.0).any(|person| (person.stance.feet + Vec3::Y).distance(at) < 0.45)
                    || tick
                        .streets
                        .moving_cars()
                        .any(|car| at.y < car.make.size().y && car.body.contact(at, 0.0).is_some());
            let has_knocked = world.snow.knock(at, TOUCH_M)?;
            if hit.is_none() && !has_knocked && !is_on_someone && at.y > 0.0 {
                self.flying.push(ball);
                continue;
            }
            step.snow.include_caps(tick.frame, &world.snow, at, 1.0);
            step.snow.include(tick.frame, &world.snow, at.xz(), FALLOUT_M);
            step.snow.include_load(&world.snow, ball.carrier);
            let normal = hit.map_or(-ball.velocity.normalize_or(Vec3::NEG_Y), |hit| hit.normal);
            world.snow.spill(ball.carrier, 1.0, at + normal * 0.15, normal * 0.4)?;
            tick.life.powder.spray(at + normal * 0.1, normal * 1.6, 1.5, if has_knocked { 60 } else { 26 }, Vec3::ZERO);
            if hit.is_some() && normal.y.abs() < 0.5 && self.splats.len() < MAX_SPLATS {
                self.splats.push(Splat { position: at, normal, seconds_left: SPLAT_SECONDS });
            }
            self.spare.push(ball.carrier);
            bursts.push(at);
        }
        Ok(bursts)
    }
}
