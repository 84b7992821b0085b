//! One car's way along its lanes, and what it sees ahead.

use firn_engine::snow::Snow;
use glam::{FloatExt, Vec2};

use super::Car;
use super::traffic::CAR_CLEARANCE_M;
use crate::plan::{Curve, Lane, Outline, Plan, nearest_on};

/// A driver tries their path at this many points, this far apart, from their own bumper on.
const LOOKS: u32 = 9;
const LOOK_M: f32 = 1.0;
/// Snow begins to slow a car at the first share of its clearance, and stops it from the second.
const HINDERING_SHARES: [f32; 2] = [0.25, 1.1];
/// The share of its speed that is left to a car that is all but stuck.
const CRAWLING_SHARE: f32 = 0.15;

pub struct Driver {
    pub car: Car,
    pub lane: Lane,
    pub next: Lane,
    /// The lane's run, and the curve from its end to the next's.
    pub path: ([Vec2; 2], Curve),
    /// The distance covered along the run, and then the curve.
    pub along_m: f32,
    pub speed: f32,
    /// It may pass the end of its lane.
    pub is_cleared: bool,
    pub waited_seconds: f32,
    /// Until its next lane, it gives no room to traffic that faces another way, though it never touches that.
    pub is_squeezing: bool,
    /// How long it has been unable to move without touching another car.
    pub wedged_seconds: f32,
    /// How long it has been stuck in snow.
    pub stuck_seconds: f32,
}

/// Something that a driver must not run into: a line, and how near it they may come.
pub struct Obstruction {
    pub line: [Vec2; 2],
    pub clearance_m: f32,
    pub is_players: bool,
    /// If it is traffic, its facing and how long it has stood.
    pub driven: Option<(Vec2, f32)>,
}

impl Driver {
    pub fn run_m(&self) -> f32 {
        self.path.0[0].distance(self.path.0[1])
    }

    /// Returns where it will be, and its heading there.
    pub fn ahead(&self, plan: &Plan, further_m: f32) -> (Vec2, Vec2) {
        let ([from, _], curve) = self.path;
        let past_m = self.along_m + further_m - self.run_m();
        if past_m <= 0.0 {
            return (from + plan.heading(self.lane) * (self.along_m + further_m), plan.heading(self.lane));
        }
        let (at, heading) = curve.at((past_m / curve.length_m()).min(1.0));
        (at + heading * (past_m - curve.length_m()).max(0.0), heading)
    }

    /// Returns the share of its speed that the snow at its bumper leaves it, which is 0 if it is stuck.
    pub fn pace_in(&self, snow: &Snow) -> f32 {
        let (at, facing) = self.car.body.place();
        let depth_m = snow.pinned_depth_at(at + facing * (self.car.make.size().z / 2.0 + 0.2)).unwrap_or(0.0);
        let hindered =
            f32::inverse_lerp(HINDERING_SHARES[0], HINDERING_SHARES[1], depth_m / self.car.make.clearance_m());
        if hindered >= 1.0 { 0.0 } else { 1.0.lerp(CRAWLING_SHARE, hindered.max(0.0)) }
    }

    pub fn is_at_odds_with(&self, facing: Vec2) -> bool {
        facing.dot(self.car.body.place().1) < 0.8
    }

    /// Returns how far it can go, and what is then in its way.
    pub fn look_ahead<'a>(
        &self,
        plan: &Plan,
        obstructions: &'a [Obstruction],
        driver_index: usize,
    ) -> Option<(f32, &'a Obstruction)> {
        let (at, facing) = self.car.body.place();
        let is_near = |(index, other): &(usize, &Obstruction)| {
            let way = other.line[0].midpoint(other.line[1]) - at;
            let is_heeded =
                !(self.is_squeezing && other.driven.is_some_and(|(facing, _)| self.is_at_odds_with(facing)));
            *index != driver_index && is_heeded && way.length_squared() < 16.0 * 16.0 && way.dot(facing) > 0.0
        };
        let near: Vec<_> = obstructions.iter().enumerate().filter(is_near).map(|(_, other)| other).collect();
        (0..if near.is_empty() { 0 } else { LOOKS }).find_map(|look| {
            let spot = self.ahead(plan, self.car.make.size().z / 2.0 - 0.4 + look as f32 * LOOK_M).0;
            let other = near.iter().find(|other| nearest_on(other.line, spot).distance(spot) < other.clearance_m)?;
            Some((look as f32 * LOOK_M - LOOK_M / 2.0, *other))
        })
    }

    pub fn take_next_lane(&mut self, plan: &Plan, rng: &mut fastrand::Rng) {
        let at = self.ahead(plan, 0.0).0;
        let run = plan.run_of(self.next);
        self.lane = self.next;
        self.next = way_on(plan, self.next, rng);
        self.is_cleared = false;
        self.is_squeezing = false;
        self.along_m = (at - run[0]).dot(plan.heading(self.lane));
        self.path = (run, plan.turn(self.lane, self.next));
    }

    /// Returns whether no standing car is where it would swing round.
    pub fn has_room_to_turn_back(&self, standing: &[Outline]) -> bool {
        let (at, heading) = self.car.body.place();
        let swept = Outline { middle: at - heading.perp() * 1.25, along: heading, half_size: Vec2::new(4.0, 2.0) };
        !standing.iter().any(|other| other.overlaps(swept))
    }

    /// Turns the car round. Its lane now ends where it stands.
    pub fn turn_back(&mut self, plan: &Plan) {
        let (at, heading) = self.ahead(plan, 0.0);
        let back = plan.back_along(self.lane);
        let across = nearest_on(plan.run_of(back), at);
        self.path = ([self.path.0[0], at], Curve::joining((at, -heading.perp()), (across - heading * 2.0, -heading)));
        self.next = back;
        self.is_cleared = true;
        self.waited_seconds = 0.0;
        self.along_m += 0.05;
    }
}

impl Obstruction {
    pub fn of(car: &Car, is_players: bool) -> Self {
        let (at, facing) = car.body.place();
        let reach_m = car.make.size().z / 2.0 - 0.9;
        Self {
            line: [at - facing * reach_m, at + facing * reach_m],
            clearance_m: CAR_CLEARANCE_M,
            is_players,
            driven: None,
        }
    }
}

/// Picks the lane to take next. Straight on and busy streets are likelier. It turns back only at a dead end.
pub fn way_on(plan: &Plan, lane: Lane, rng: &mut fastrand::Rng) -> Lane {
    let from = plan.end_of(lane);
    let exits = plan.junctions[from]
        .streets
        .iter()
        .filter(|&&street| street != lane.street)
        .map(|&street| Lane { street, from });
    let mut liking = |exit: Lane| {
        (
            rng.f32() * (plan.streets[exit.street].traffic + 0.3) * (2.0 + plan.heading(exit).dot(plan.heading(lane))),
            exit,
        )
    };
    exits.map(&mut liking).max_by(|a, b| a.0.total_cmp(&b.0)).map_or(plan.back_along(lane), |(_, exit)| exit)
}
