//! Cars that follow lanes and signals. Nobody enters a junction that they cannot leave, or that
//! someone is crossing from another way, which is what keeps it from locking up.

use firn_engine::Result;
use glam::Vec2;

use super::crowd::Crowd;
use super::driver::{Driver, Obstruction, way_on};
use super::fleet::Fleet;
use super::signals::{self, Aspect};
use super::{Car, Player, Population, Stage};
use crate::plan::{Make, Plan};

/// In m/s, and m/s².
const CRUISING: f32 = 7.0;
const TURNING: f32 = 4.0;
const ACCELERATION: f32 = 2.5;
const BRAKING: f32 = 3.5;
/// What comes this near the path is in the way.
pub const CAR_CLEARANCE_M: f32 = 1.9;
const WALKER_CLEARANCE_M: f32 = 1.35;
/// A driver whom the player keeps waiting turns back after this long.
const PATIENCE_SECONDS: f32 = 6.0;
/// A real map's lanes may overlap. Two drivers who have stood in each other's way this long squeeze
/// past, and one who has stood for the longer time gives up and is gone.
const STANDOFF_SECONDS: [f32; 2] = [15.0, 90.0];
/// In a new place, the first car is put this near, so that one is seen to pass.
const PASSING_M: f32 = 12.0;
const PASSING_TRIES: usize = 3000;
/// Their numbers lie above those of all parked cars.
const FIRST_ID: u64 = 1 << 32;

#[derive(Default)]
pub struct Traffic {
    drivers: Vec<Driver>,
    pub(super) set_out: u64,
    /// The junctions that have been passed through, in all.
    pub passages: u64,
    /// The longest that anyone has stood still.
    pub longest_wait_seconds: f32,
}

impl Traffic {
    pub fn cars(&self) -> impl Iterator<Item = &Car> {
        self.drivers.iter().map(|driver| &driver.car)
    }

    pub(super) fn remove(&mut self, id: u64) {
        self.drivers.retain(|driver| driver.car.id != id);
    }

    pub(super) fn replenish(&mut self, stage: &mut Stage, wanted: Population, is_new_here: bool) {
        self.drivers.retain(|driver| {
            driver.car.body.place().0.distance(stage.focus) < wanted.reach_m + 6.0
                && driver.waited_seconds < STANDOFF_SECONDS[1]
        });
        for attempt in 0..if is_new_here { PASSING_TRIES + wanted.cars * 40 } else { wanted.cars.pow(2).div_ceil(25) } {
            let is_passing = is_new_here && attempt < PASSING_TRIES && self.drivers.is_empty();
            if self.drivers.len() >= wanted.cars {
                break;
            }
            let Some((lane, share)) = stage.somewhere(if is_passing { PASSING_M } else { wanted.reach_m }, is_new_here)
            else {
                continue;
            };
            let (plan, run) = (&stage.city.plan, stage.city.plan.run_of(lane));
            let (at, along_m) = (run[0].lerp(run[1], share), run[0].distance(run[1]) * share);
            let is_in_the_way = |(other, facing): (Vec2, Vec2)| {
                let is_across_the_street =
                    facing.dot(plan.heading(lane)) < -0.9 && facing.perp_dot(at - other).abs() > CAR_CLEARANCE_M;
                other.distance(at) < 9.0 && !is_across_the_street
            };
            if along_m < 8.0
                || (is_passing && plan.heading(lane).dot(stage.focus - at) < 0.0)
                || at.distance(run[1]) < 8.0
                || self.cars().map(|car| car.body.place()).any(is_in_the_way)
            {
                continue;
            }
            self.set_out += 1;
            let mut car = Car::new(FIRST_ID + self.set_out, Make::common(stage.dice), at, plan.heading(lane))
                .under(stage.world.coat());
            car.coat.depth_m *= stage.dice.f32().powi(2) * 0.5;
            (car.has_driver, car.glass.wiped, car.glass.defrosted, car.coat.frost) = (true, 1.0, 1.0, 0.0);
            let next = way_on(plan, lane, stage.dice);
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
            });
        }
    }

    pub(super) fn tick(&mut self, stage: &mut Stage, player: &Player, fleet: &Fleet, crowd: &Crowd) -> Result<()> {
        let plan = &stage.city.plan;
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
        obstructions.extend(fleet.left_about().chain(player.car()).map(|car| Obstruction::of(car, true)));
        obstructions.extend(crowd.crossing().map(|spot| on_foot(spot, false)).chain([on_foot(player.spot(), true)]));
        for nth in 0..self.drivers.len() {
            let driver = &self.drivers[nth];
            let to_line_m = driver.run_m() - driver.along_m - driver.car.make.size().z / 2.0;
            // It asks at the last moment at which it could still stop.
            if !driver.is_cleared && to_line_m < driver.speed.powi(2) / 2.0 / BRAKING + 1.0 {
                self.drivers[nth].is_cleared = self.may_enter(plan, nth, stage.now);
            }
            let driver = &mut self.drivers[nth];
            let blocked = driver.look_ahead(plan, &obstructions, nth);
            let (clear_m, is_players) =
                blocked.map_or((f32::INFINITY, false), |(clear_m, other)| (clear_m, other.is_players));
            driver.is_squeezing |=
                blocked.and_then(|(_, other)| other.driven).is_some_and(|(facing, waited_seconds)| {
                    driver.is_at_odds_with(facing) && waited_seconds.min(driver.waited_seconds) > STANDOFF_SECONDS[0]
                });
            let room_m = if driver.is_cleared { clear_m } else { clear_m.min(to_line_m) };
            let is_turning = to_line_m < 4.0 && plan.heading(driver.lane).dot(plan.heading(driver.next)) < 0.8;
            let limit =
                (2.0 * BRAKING * (room_m - 0.3).max(0.0)).sqrt().min(if is_turning { TURNING } else { CRUISING });
            driver.speed =
                limit.clamp(driver.speed - BRAKING * 2.5 * stage.seconds, driver.speed + ACCELERATION * stage.seconds);
            driver.along_m += driver.speed * stage.seconds;
            driver.waited_seconds = if driver.speed < 0.1 { driver.waited_seconds + stage.seconds } else { 0.0 };
            self.longest_wait_seconds = self.longest_wait_seconds.max(driver.waited_seconds);
            if is_players && driver.waited_seconds > PATIENCE_SECONDS && driver.along_m < driver.run_m() {
                driver.turn_back(plan);
            }
            if driver.along_m >= driver.run_m() + driver.path.1.length_m() {
                driver.take_next_lane(plan, stage.dice);
                self.passages += 1;
            }
            let (at, facing) = driver.ahead(plan, 0.0);
            driver.car.body.lead(stage.world, at, facing, stage.seconds)?;
            driver.car.tick(stage);
        }
        Ok(())
    }

    fn may_enter(&self, plan: &Plan, nth: usize, now: f64) -> bool {
        let (own, others) = (&self.drivers[nth], || {
            self.drivers.iter().enumerate().filter(|(other, _)| *other != nth).map(|(_, driver)| driver)
        });
        let junction = own.next.from;
        let bears_left = |driver: &Driver| {
            plan.heading(driver.lane).perp_dot(plan.heading(driver.next)) < -0.3
                || driver.next.street == driver.lane.street
        };
        let conflicts = |other: &Driver| {
            let is_oncoming = plan.heading(other.lane).dot(plan.heading(own.lane)) < -0.7;
            let is_ahead_in_lane = other.lane == own.lane && other.along_m > own.along_m;
            let crosses = other.next.from == junction
                && other.lane != own.lane
                && (!is_oncoming || bears_left(other) || bears_left(own));
            if other.is_cleared { crosses } else { is_ahead_in_lane }
        };
        // Room beyond the junction, for itself and for all who are already on their way there.
        let bound_there = others().filter(|other| other.is_cleared && other.next == own.next).count();
        let standing = others().filter(|other| other.lane == own.next && other.speed < 2.0).map(|other| other.along_m);
        let has_room = standing.fold(f32::INFINITY, f32::min) > (bound_there + 1) as f32 * 6.5 + 2.0;
        plan.junctions[junction].streets.len() == 2
            || (signals::aspect(plan, junction, own.lane.street, now) == Aspect::Green
                && has_room
                && !others().any(conflicts))
    }
}
