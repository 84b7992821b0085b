//! Cars that follow lanes and signals. Nobody enters a junction that they cannot leave, or that
//! someone is crossing from another way, which is what keeps it from locking up.

use firn_engine::Result;
use glam::{Vec2, Vec3};

use super::crowd::Crowd;
use super::driver::{Driver, Obstruction, way_on};
use super::nearby::Nearby;
use super::parking::Parking;
use super::signals::{self, Aspect};
use super::{Car, LifeTick, Players, Population};
use crate::plan::{Make, Outline, Plan, above};

/// The speed through a turn, in m/s.
const TURNING_SPEED: f32 = 4.0;
/// These two are in m/s².
const ACCELERATION: f32 = 2.5;
const BRAKING: f32 = 3.5;
/// What comes this near the path is in the way.
pub const CAR_CLEARANCE_M: f32 = 1.9;
const WALKER_CLEARANCE_M: f32 = 1.35;
/// A driver whom the player keeps waiting turns back after this long.
const PATIENCE_SECONDS: f32 = 6.0;
/// A real map's lanes may overlap. Two drivers who have stood in each other's way this long try to squeeze
/// past, and one who has stood for the longer time gives up and is gone. So is one who is wedged for the shortest.
const STANDOFF_SECONDS: [f32; 2] = [8.0, 90.0];
const WEDGED_SECONDS: f32 = 6.0;
/// A car that has been stuck in snow for this long is towed away.
const TOWING_SECONDS: f32 = 30.0;
const BARRIER_CLEARANCE_M: f32 = 1.2;
/// In a new place, the first car is put this near, so that one is seen to pass.
const PASSING_M: f32 = 12.0;
const PASSING_TRIES: usize = 3000;
/// Their numbers lie above those of all parked cars.
const FIRST_ID: u64 = 1 << 32;

/// How the traffic has flowed so far.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct TrafficCounts {
    /// The number of cars that have joined it.
    pub set_out: u64,
    /// The number of times that a car has passed a junction.
    pub passages: u64,
    /// The number of cars that were wedged against another, and were taken away.
    pub given_up: u64,
    /// The number of cars that stuck in snow, and were towed away.
    pub towed: u64,
    /// The longest that any car has stood still.
    pub longest_wait_seconds: f32,
}

pub struct Traffic {
    drivers: Vec<Driver>,
    pub counts: TrafficCounts,
}

impl Traffic {
    /// Starts with no cars, and gives new ones the ids that follow the first `set_out`.
    pub fn after(set_out: u64) -> Self {
        Self { drivers: Vec::new(), counts: TrafficCounts { set_out, ..TrafficCounts::default() } }
    }

    pub fn cars(&self) -> impl Iterator<Item = &Car> {
        self.drivers.iter().map(|driver| &driver.car)
    }

    pub fn stuck(&self) -> impl Iterator<Item = Vec2> {
        self.drivers.iter().filter(|driver| driver.stuck_seconds > 0.0).map(|driver| driver.car.body.place().0)
    }

    pub fn remove(&mut self, id: u64) {
        self.drivers.retain(|driver| driver.car.id != id);
    }

    pub fn replenish(&mut self, tick: &mut LifeTick, nearby: &Nearby, wanted: &Population, standing: &[Outline]) {
        let is_gone = |driver: &mut Driver| {
            driver.car.body.place().0.distance(nearby.focus) >= wanted.reach_m + 6.0
                || driver.waited_seconds >= STANDOFF_SECONDS[1]
                || driver.stuck_seconds >= TOWING_SECONDS
        };
        self.counts.towed += self.drivers.iter().filter(|driver| driver.stuck_seconds >= TOWING_SECONDS).count() as u64;
        // They go one at a time, since that frees whoever was wedged against them.
        let wedged = self.drivers.iter().position(|driver| driver.wedged_seconds >= WEDGED_SECONDS);
        let wedged = wedged.map(|index| self.drivers.remove(index));
        for driver in
            self.drivers.extract_if(.., is_gone).chain(wedged.into_iter().inspect(|_| self.counts.given_up += 1))
        {
            tick.world.snow.coats_mut().remove(driver.car.id);
        }
        for attempt in
            0..if nearby.has_jumped { PASSING_TRIES + wanted.cars * 40 } else { wanted.cars.pow(2).div_ceil(25) }
        {
            let is_passing = nearby.has_jumped && attempt < PASSING_TRIES && self.drivers.is_empty();
            if self.drivers.len() >= wanted.cars {
                break;
            }
            let reach_m = if is_passing { PASSING_M } else { wanted.reach_m };
            let Some((lane, share)) = nearby.pick_lane(tick.rng, reach_m, wanted.view_m) else { continue };
            let plan = &nearby.city.plan;
            let run = plan.run_of(lane);
            let at = run[0].lerp(run[1], share);
            let along_m = run[0].distance(run[1]) * share;
            let is_in_the_way = |(other, facing): (Vec2, Vec2)| {
                let is_across_the_street =
                    facing.dot(plan.heading(lane)) < -0.9 && facing.perp_dot(at - other).abs() > CAR_CLEARANCE_M;
                other.distance(at) < 9.0 && !is_across_the_street
            };
            if along_m < 8.0
                || (is_passing && plan.heading(lane).dot(nearby.focus - at) < 0.0)
                || at.distance(run[1]) < 8.0
                || self.cars().map(|car| car.body.place()).any(is_in_the_way)
                || self.touches(Make::Truck.outline(at, plan.heading(lane)), usize::MAX, standing)
            {
                continue;
            }
            self.counts.set_out += 1;
            let mut car = Car::new(
                FIRST_ID + self.counts.set_out,
                Make::common(tick.rng),
                at,
                plan.heading(lane),
                &nearby.city.palette,
            );
            car.coat = tick.world.coat();
            car.coat.depth_m *= tick.rng.f32().powi(2) * 0.5;
            car.has_driver = true;
            car.glass.wiped = 1.0;
            car.glass.defrosted = 1.0;
            car.coat.frost = 0.0;
            let next = way_on(plan, lane, tick.rng);
            let path = (run, plan.turn(lane, next));
            self.drivers.push(Driver {
                car,
                lane,
                next,
                path,
                along_m,
                speed: 2.0,
                is_cleared: false,
                waited_seconds: 0.0,
                is_squeezing: false,
                wedged_seconds: 0.0,
                stuck_seconds: 0.0,
            });
        }
    }

    /// Lists all that a driver must not run into. The drivers themselves come first, in order.
    pub fn obstructions(
        &self,
        players: Players,
        parking: &Parking,
        crowd: &Crowd,
        barriers: &[[Vec2; 2]],
    ) -> Vec<Obstruction> {
        let on_foot = |spot: Vec2, is_players| Obstruction {
            line: [spot; 2],
            clearance_m: WALKER_CLEARANCE_M,
            is_players,
            driven: None,
        };
        let mut obstructions: Vec<_> = self
            .drivers
            .iter()
            .map(|driver| Obstruction {
                driven: Some((driver.car.body.place().1, driver.waited_seconds)),
                ..Obstruction::of(&driver.car, false)
            })
            .collect();
        obstructions.extend(parking.left_about().chain(players.cars).map(|car| Obstruction::of(car, true)));
        obstructions.extend(crowd.crossing().map(|spot| on_foot(spot, false)));
        obstructions.extend(players.spots.iter().map(|&spot| on_foot(spot, true)));
        let barrier = |&line| Obstruction { line, clearance_m: BARRIER_CLEARANCE_M, is_players: true, driven: None };
        obstructions.extend(barriers.iter().map(barrier));
        obstructions
    }

    pub fn tick(
        &mut self,
        tick: &mut LifeTick,
        plan: &Plan,
        now: f64,
        (obstructions, standing): (&[Obstruction], &[Outline]),
        population: &Population,
    ) -> Result<()> {
        for index in 0..self.drivers.len() {
            let driver = &self.drivers[index];
            let to_line_m = driver.run_m() - driver.along_m - driver.car.make.size().z / 2.0;
            // It asks at the last moment at which it could still stop.
            if !driver.is_cleared && to_line_m < driver.speed.powi(2) / 2.0 / BRAKING + 1.0 {
                self.drivers[index].is_cleared = self.may_enter(plan, index, now);
            }
            let driver = &mut self.drivers[index];
            let pace = if population.sticks_in_snow { driver.pace_in(&tick.world.snow) } else { 1.0 };
            let cruising_speed = population.cruising_speed * pace;
            let is_stuck = pace == 0.0 && driver.speed < 0.1;
            driver.stuck_seconds = if is_stuck { driver.stuck_seconds + tick.seconds } else { 0.0 };
            if is_stuck && tick.rng.f32() < tick.seconds * 20.0 {
                // Its wheels spin.
                let (at, facing) = driver.car.body.place();
                let wheel = at - facing * 1.3 + facing.perp() * if tick.rng.bool() { 0.9 } else { -0.9 };
                tick.powder.spray(above(wheel, 0.4), above(-facing * 3.0, 2.5), 0.6, 2, Vec3::ZERO);
            }
            let blocked = driver.look_ahead(plan, obstructions, index);
            let (clear_m, is_players) =
                blocked.map_or((f32::INFINITY, false), |(clear_m, other)| (clear_m, other.is_players));
            driver.is_squeezing |=
                blocked.and_then(|(_, other)| other.driven).is_some_and(|(facing, waited_seconds)| {
                    driver.is_at_odds_with(facing) && waited_seconds.min(driver.waited_seconds) > STANDOFF_SECONDS[0]
                });
            let room_m = if driver.is_cleared { clear_m } else { clear_m.min(to_line_m) };
            let is_turning = to_line_m < 4.0 && plan.heading(driver.lane).dot(plan.heading(driver.next)) < 0.8;
            let limit = (2.0 * BRAKING * (room_m - 0.3).max(0.0)).sqrt().min(if is_turning {
                TURNING_SPEED.min(cruising_speed)
            } else {
                cruising_speed
            });
            driver.speed =
                limit.clamp(driver.speed - BRAKING * 2.5 * tick.seconds, driver.speed + ACCELERATION * tick.seconds);
            self.move_on(plan, index, standing, tick.seconds);
            let driver = &mut self.drivers[index];
            driver.waited_seconds = if driver.speed < 0.1 { driver.waited_seconds + tick.seconds } else { 0.0 };
            self.counts.longest_wait_seconds = self.counts.longest_wait_seconds.max(driver.waited_seconds);
            let is_impatient =
                is_players && driver.waited_seconds > PATIENCE_SECONDS && driver.along_m < driver.run_m();
            if is_impatient && driver.has_room_to_turn_back(standing) {
                let (at, heading) = driver.ahead(plan, 0.0);
                let turned = driver.car.make.outline(at, -heading.perp());
                if !self.touches(turned, index, standing) {
                    self.drivers[index].turn_back(plan);
                }
            }
            let driver = &mut self.drivers[index];
            if driver.along_m >= driver.run_m() + driver.path.1.length_m() {
                driver.take_next_lane(plan, tick.rng);
                self.counts.passages += 1;
            }
            let next = driver.ahead(plan, 0.0);
            let outline = driver.car.make.outline(next.0, next.1);
            let is_clear = !self.touches(outline, index, standing);
            let driver = &mut self.drivers[index];
            let (at, facing) = if is_clear { next } else { driver.car.body.place() };
            driver.car.body.lead(&mut tick.world.snow, at, facing, tick.seconds)?;
            driver.car.tick(tick);
        }
        Ok(())
    }

    /// Returns whether an outline touches a standing car, or any in traffic but the one with this index.
    fn touches(&self, outline: Outline, index: usize, standing: &[Outline]) -> bool {
        let moving = self.cars().enumerate().filter(|(other, _)| *other != index).map(|(_, car)| car.outline());
        let is_near = |other: &Outline| other.middle.distance_squared(outline.middle) < 36.0;
        // One that a player has pushed into it must not hold it there.
        let now = self.drivers.get(index).map(|driver| driver.car.outline());
        let is_newly_met = |other: Outline| other.overlaps(outline) && !now.is_some_and(|now| now.overlaps(other));
        moving.chain(standing.iter().copied()).filter(is_near).any(is_newly_met)
    }

    /// Moves a driver along their path, or stops them if that would bring their car against another.
    fn move_on(&mut self, plan: &Plan, index: usize, standing: &[Outline], seconds: f32) {
        let driver = &self.drivers[index];
        let (at, facing) = driver.ahead(plan, driver.speed * seconds);
        let is_wedged = driver.speed > 0.0 && self.touches(driver.car.make.outline(at, facing), index, standing);
        let driver = &mut self.drivers[index];
        if is_wedged {
            driver.speed = 0.0;
        }
        driver.wedged_seconds = if is_wedged { driver.wedged_seconds + seconds } else { 0.0 };
        driver.along_m += driver.speed * seconds;
    }

    fn may_enter(&self, plan: &Plan, index: usize, now: f64) -> bool {
        let entering = &self.drivers[index];
        let others = || self.drivers.iter().enumerate().filter(|(other, _)| *other != index).map(|(_, driver)| driver);
        let junction = entering.next.from;
        let bears_left = |driver: &Driver| {
            plan.heading(driver.lane).perp_dot(plan.heading(driver.next)) < -0.3
                || driver.next.street == driver.lane.street
        };
        let conflicts = |other: &Driver| {
            let is_oncoming = plan.heading(other.lane).dot(plan.heading(entering.lane)) < -0.7;
            let is_ahead_in_lane = other.lane == entering.lane && other.along_m > entering.along_m;
            let crosses = other.next.from == junction
                && other.lane != entering.lane
                && (!is_oncoming || bears_left(other) || bears_left(entering));
            if other.is_cleared { crosses } else { is_ahead_in_lane }
        };
        // Room beyond the junction, for itself and for all who are already on their way there.
        let bound_there = others().filter(|other| other.is_cleared && other.next == entering.next).count();
        let standing =
            others().filter(|other| other.lane == entering.next && other.speed < 2.0).map(|other| other.along_m);
        let has_room = standing.fold(f32::INFINITY, f32::min) > (bound_there + 1) as f32 * 6.5 + 2.0;
        plan.junctions[junction].streets.len() == 2
            || (signals::aspect(plan, junction, entering.lane.street, now) == Aspect::Green
                && has_room
                && !others().any(conflicts))
    }
}
