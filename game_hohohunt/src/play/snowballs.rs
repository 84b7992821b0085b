//! Free play's snowballs. Pushed, they grow; pushed into a larger one, they climb on top.

use firn_engine::Result;
use firn_engine::bodies::Ball;
use firn_engine::geometry::Collider;
use firn_engine::math::Pose;
use firn_engine::snow::{Carrier, Snow};
use glam::{Vec3, Vec3Swizzles};

use super::PlayEvent;
use crate::tuning::YARD;

const MAX_BALLS: usize = 12;
const CORE_M: f32 = 0.1;
const MAX_SIZE_M: f32 = 0.42;
/// The blade pushes a ball from this far, and from this high above it.
const PUSHING_M: [f32; 2] = [0.12, 0.3];
const PUSHING_M_PER_S: f32 = 1.6;
/// Stacked balls sink into each other to this share of their radii.
const NESTLING: f32 = 0.82;
const MAX_STACK: usize = 3;

pub struct Snowball {
    pub body: Ball,
    /// The one that it sits on.
    pub on: Option<usize>,
    carrier: Carrier,
}

#[derive(Default)]
pub struct Snowballs {
    pub balls: Vec<Snowball>,
    pub hard_snow: bool,
}

impl Snowballs {
    pub fn add(&mut self, snow: &mut Snow, near: Vec3) -> Result<()> {
        if self.balls.len() < MAX_BALLS {
            let spot = near.xz().clamp(YARD[0] + MAX_SIZE_M, YARD[1] - MAX_SIZE_M);
            let position = Vec3::new(spot.x, snow.height_at(spot).unwrap_or(0.0) + 0.3, spot.y);
            let body = Ball::new(Pose { position, ..Pose::default() }, CORE_M);
            self.balls.push(Snowball { body, on: None, carrier: snow.add_carrier(f32::INFINITY)? });
        }
        Ok(())
    }

    /// Lists the balls that top a whole stack.
    pub fn heads(&self) -> impl Iterator<Item = &Ball> {
        (0..self.balls.len()).filter(|&index| self.stack_under(index) == MAX_STACK).map(|index| &self.balls[index].body)
    }

    pub fn tick(
        &mut self,
        snow: &mut Snow,
        fence: &Collider,
        blade: Vec3,
        events: &mut Vec<PlayEvent>,
        seconds: f32,
    ) -> Result<()> {
        for index in 0..self.balls.len() {
            if let Some(under) = self.balls[index].on.map(|under| self.balls[under].body) {
                let body = &mut self.balls[index].body;
                let seat = under.pose.position + Vec3::Y * (under.radius_m + body.radius_m) * NESTLING;
                body.pose.position = body.pose.position.move_towards(seat, 2.0 * seconds);
                continue;
            }
            let is_pushed = self.above(index).is_none() && self.balls[index].roll(snow, blade, seconds)?;
            let body = &mut self.balls[index].body;
            events.extend(
                (body.tick(snow, |centre, radius_m| fence.contact(centre, radius_m), seconds) > Some(1.0))
                    .then_some(PlayEvent::Thudded(body.pose.position)),
            );
            self.meet_others(index, is_pushed, events);
        }
        Ok(())
    }

    fn meet_others(&mut self, index: usize, is_pushed: bool, events: &mut Vec<PlayEvent>) {
        for other in 0..self.balls.len() {
            let Ok([ball, base]) = self.balls.get_disjoint_mut([index, other]) else { continue };
            if base.on.is_some() || !ball.body.collide(&mut base.body.clone()) {
                continue;
            }
            let top = std::iter::successors(Some(other), |&under| self.above(under)).last().unwrap_or(other);
            let fits = self.balls[index].body.radius_m <= self.balls[top].body.radius_m * 1.1;
            if is_pushed && fits && self.stack_under(top) < MAX_STACK {
                self.balls[index].on = Some(top);
                events.push(PlayEvent::Thudded(self.balls[top].body.pose.position));
                return;
            }
        }
    }

    fn above(&self, index: usize) -> Option<usize> {
        self.balls.iter().position(|ball| ball.on == Some(index))
    }

    /// Returns the height of the stack that a ball tops, counting itself.
    fn stack_under(&self, index: usize) -> usize {
        std::iter::successors(Some(index), |&index| self.balls[index].on).count()
    }
}

impl Snowball {
    /// Returns whether the blade pushed it.
    fn roll(&mut self, snow: &mut Snow, blade: Vec3, seconds: f32) -> Result<bool> {
        let Ball { pose: Pose { position, .. }, radius_m, .. } = self.body;
        let away = (position - blade).with_y(0.0);
        let overlap_m = radius_m + PUSHING_M[0] - away.length();
        if overlap_m <= 0.0 || blade.y > position.y + radius_m + PUSHING_M[1] {
            return Ok(false);
        }
        let way = away.normalize_or_zero() * overlap_m.min(PUSHING_M_PER_S * seconds);
        self.body.pose.position += way;
        self.body.roll_by(way);
        if radius_m < MAX_SIZE_M {
            self.body.radius_m = snow.roll(self.carrier, position.xz(), self.body.pose.position.xz(), CORE_M)?;
        }
        Ok(true)
    }
}
