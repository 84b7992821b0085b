//! People who walk from corner to corner, and cross when the signal or the traffic lets them.

use fastrand::Rng;
use firn_engine::Result;
use firn_engine::bodies::Walker;
use firn_engine::geometry::Contact;
use glam::{FloatExt, Vec2, Vec3Swizzles};

use super::nearby::Nearby;
use super::spot_grid::SpotGrid;
use super::traffic::Traffic;
use super::{Car, Figure, Footfall, LifeTick, Players, Population, signals};
use crate::City;
use crate::plan::{Lane, Plan, above, nearest_on};

/// The range of walking speeds, in m/s.
const PACES: std::ops::Range<f32> = 1.0..1.55;
/// How far from the kerb people walk. The lamps are nearer, and the stoops further.
const INSETS_M: std::ops::Range<f32> = 1.15..1.6;
const ARRIVED_M: f32 = 0.3;
/// With no signal, nobody steps out while a moving car is this near.
const SAFE_M: f32 = 11.0;
/// People begin to bear aside from someone who is this far ahead, and never come nearer to them than this.
const NOTICING_M: f32 = 1.6;
const PERSONAL_SPACE_M: f32 = 0.56;
/// Someone who finds their corner taken has arrived once they are this near to it.
const CROWDED_M: f32 = 0.9;
/// Nobody strays further than this from the line between their corners, which keeps them on the pavement.
const STRAYING_M: f32 = 0.6;
/// One who has been pushed further by a car steps back by this much at a time.
const RETURNING_M: f32 = 0.1;
/// Where snow can stop people, it begins to slow them at the first depth, and they stick at the second.
const HINDERING_M: [f32; 2] = [0.1, 0.42];
const WADING_SHARE: f32 = 0.3;
/// They judge the way this far ahead, and stop if that is this near a barrier.
const AHEAD_M: f32 = 0.45;
/// Someone who cannot go on turns back after this long.
const PATIENCE_SECONDS: f32 = 3.0;
/// Short steps are saved up into moves of up to this long, and people are drawn between their last two moves.
const MAX_MOVE_SECONDS: f32 = 0.06;
/// Newcomers start at this many different points of that wait, so that each step moves as many as the next.
const STAGGERS: usize = 12;

/// What passers-by must look out for.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub players: Players<'a>,
    pub traffic: &'a Traffic,
    pub barriers: &'a [[Vec2; 2]],
    pub sticks_in_snow: bool,
}

pub struct Crowd {
    people: Vec<Person>,
    /// Where they were as this step began.
    grid: SpotGrid,
    newcomers: usize,
    step_seconds: f32,
    /// The spots of those who are near the one being moved.
    neighbours: Vec<Vec2>,
}

struct Person {
    walker: Walker,
    dyes: [u32; 2],
    pace: f32,
    inset_m: f32,
    /// The junction that they are making for, and which of its corners.
    goal: (usize, usize),
    target: Vec2,
    /// Where they were when they chose their way, and the corner that they had been making for.
    passed: [Vec2; 2],
    /// The street that they last walked along, so that they seldom turn back.
    came_by: usize,
    /// The street between them and the goal, and whether they have stepped out.
    crossing: Option<(usize, bool)>,
    /// The corner that they set out from.
    origin: (usize, usize),
    /// How long they have been unable to go on, and whether that is for snow.
    halted_seconds: f32,
    is_stuck: bool,
    /// The length of their last move, and the time since.
    moved_seconds: f32,
    waited_seconds: f32,
}

impl Default for Crowd {
    fn default() -> Self {
        // Someone may be jostled a little way before they are looked for.
        let grid = SpotGrid::new(NOTICING_M + PERSONAL_SPACE_M);
        Self { people: Vec::new(), grid, newcomers: 0, step_seconds: 0.0, neighbours: Vec::new() }
    }
}

impl Crowd {
    pub fn figures(&self, blend: f32) -> impl Iterator<Item = Figure> {
        self.people.iter().map(move |person| Figure {
            stance: person
                .walker
                .stance(((person.waited_seconds + blend * self.step_seconds) / person.moved_seconds).min(1.0)),
            dyes: person.dyes,
            stroke: None,
        })
    }

    /// Lists the spots of those who have stepped out.
    pub fn crossing(&self) -> impl Iterator<Item = Vec2> {
        self.people
            .iter()
            .filter(|person| matches!(person.crossing, Some((_, true))))
            .map(|person| person.walker.spot())
    }

    pub fn stuck(&self) -> impl Iterator<Item = Vec2> {
        self.people.iter().filter(|person| person.is_stuck).map(|person| person.walker.spot())
    }

    /// Lets the distant go and newcomers set out. Call it before each [`Self::tick`].
    pub fn replenish(&mut self, tick: &mut LifeTick, nearby: &Nearby, wanted: &Population) {
        self.people.retain(|person| person.walker.spot().distance(nearby.focus) < wanted.walkers_reach_m + 6.0);
        self.grid.clear();
        for person in &self.people {
            self.grid.add(person.walker.spot());
        }
        for _ in 0..if nearby.has_jumped { wanted.walkers * 40 } else { wanted.walkers.div_ceil(64) } {
            let Some((lane, share)) = nearby
                .pick_lane(tick.rng, wanted.walkers_reach_m, wanted.view_m)
                .filter(|_| self.people.len() < wanted.walkers)
            else {
                continue;
            };
            let City { plan, palette, .. } = &*nearby.city;
            let rng = &mut *tick.rng;
            let [inset_m, pace] = [INSETS_M, PACES].map(|range| range.start + rng.f32() * (range.end - range.start));
            let goal = far_corner(plan, lane, true);
            let start = far_corner(plan, plan.back_along(lane), false);
            let [from, target] = [start, goal].map(|(junction, index)| plan.corner(junction, index, inset_m));
            let dyes =
                [palette.coats[rng.usize(..palette.coats.len())], palette.scarves[rng.usize(..palette.scarves.len())]];
            let spot = from.lerp(target, share);
            if self.grid.around(spot).any(|other| self.people[other].walker.spot().distance(spot) < NOTICING_M / 2.0) {
                continue;
            }
            let walker = Walker::new(&tick.world.snow, spot, plan.heading(lane));
            self.grid.add(spot);
            self.newcomers += 1;
            self.people.push(Person {
                walker,
                dyes,
                pace,
                inset_m,
                goal,
                target,
                passed: [from; 2],
                came_by: lane.street,
                crossing: None,
                origin: start,
                halted_seconds: 0.0,
                is_stuck: false,
                moved_seconds: MAX_MOVE_SECONDS,
                waited_seconds: (MAX_MOVE_SECONDS - tick.seconds).max(0.0) * (self.newcomers % STAGGERS) as f32
                    / STAGGERS as f32,
            });
        }
    }

    pub fn tick(
        &mut self,
        tick: &mut LifeTick,
        plan: &Plan,
        now: f64,
        Surroundings { players, traffic, barriers, sticks_in_snow }: Surroundings,
        on_footfall: &mut impl FnMut(Footfall, &mut Rng),
    ) -> Result<()> {
        self.step_seconds = tick.seconds;
        for index in 0..self.people.len() {
            let Some(seconds) = self.people[index].wait(tick.seconds) else { continue };
            let spot = self.people[index].walker.spot();
            let others = self.grid.around(spot).map(|other| self.people[other].walker.spot());
            let others = others.chain(players.spots.iter().copied());
            self.neighbours.clear();
            self.neighbours.extend(
                others.filter(|other| (f32::MIN_POSITIVE..NOTICING_M.powi(2)).contains(&other.distance_squared(spot))),
            );
            let person = &mut self.people[index];
            if spot.distance(person.target) < if self.neighbours.is_empty() { ARRIVED_M } else { CROWDED_M } {
                person.choose_way(plan, tick.rng);
            }
            if let Some((street, has_stepped_out @ false)) = &mut person.crossing {
                let is_coming = |car: &Car| car.body.speed() > 0.5 && car.body.place().0.distance(spot) < SAFE_M;
                *has_stepped_out = match plan.junctions[person.goal.0].has_signal {
                    true => signals::may_cross(plan, person.goal.0, *street, now),
                    false => !traffic.cars().any(is_coming),
                };
            }
            let is_waiting = matches!(person.crossing, Some((_, false)));
            let pace = if is_waiting { 0.0 } else { person.pace };
            let ahead = [person.passed[1], person.target];
            let aim = nearest_on(ahead, spot).move_towards(person.target, NOTICING_M);
            let heading = steered(spot, (aim - spot).normalize_or_zero(), &self.neighbours);
            let next = spot + heading * AHEAD_M;
            let depth_m = if sticks_in_snow { tick.world.snow.pinned_depth_at(next).unwrap_or(0.0) } else { 0.0 };
            let hindered = f32::inverse_lerp(HINDERING_M[0], HINDERING_M[1], depth_m).max(0.0);
            let is_barring = |&line: &[Vec2; 2]| {
                let [now_m, next_m] = [spot, spot + heading * 0.05].map(|at| nearest_on(line, at).distance(at));
                next_m < now_m.min(AHEAD_M * 1.5)
            };
            person.is_stuck = hindered >= 1.0 && !is_waiting;
            let is_halted = person.is_stuck || (!is_waiting && barriers.iter().any(is_barring));
            person.halted_seconds = if is_halted { person.halted_seconds + seconds } else { 0.0 };
            if person.halted_seconds > PATIENCE_SECONDS {
                person.turn_back(plan);
            }
            let wish = heading * if is_halted { 0.0 } else { pace * 1.0.lerp(WADING_SHARE, hindered.min(1.0)) };
            let lines = [person.passed, if is_waiting { person.passed } else { ahead }];
            // They step round each other and round players' cars, and need look out for nothing else.
            let contact = |centre: glam::Vec3, radius_m| {
                let of_cars = players.cars.iter().find_map(|car| car.body.contact(centre, radius_m));
                of_cars.or_else(|| jostle(centre.xz(), &self.neighbours, lines))
            };
            if let Some(depth_m) = person.walker.tick(&mut tick.world.snow, contact, (wish, false), seconds)? {
                on_footfall(Footfall { position: person.walker.stance(1.0).feet, depth_m }, tick.rng);
            }
        }
        Ok(())
    }
}

impl Person {
    /// Lets a step go by. If another would make too long a move, returns the time to move by now.
    fn wait(&mut self, step_seconds: f32) -> Option<f32> {
        self.waited_seconds += step_seconds;
        (self.waited_seconds + step_seconds > MAX_MOVE_SECONDS).then(|| {
            self.moved_seconds = std::mem::take(&mut self.waited_seconds);
            self.moved_seconds
        })
    }

    fn turn_back(&mut self, plan: &Plan) {
        std::mem::swap(&mut self.goal, &mut self.origin);
        self.passed = [self.walker.spot(); 2];
        self.target = plan.corner(self.goal.0, self.goal.1, self.inset_m);
        self.halted_seconds = 0.0;
    }

    /// Picks the next corner to make for. A corner lies between two streets. Either can be followed, or crossed.
    fn choose_way(&mut self, plan: &Plan, rng: &mut Rng) {
        let (from, index) = self.goal;
        self.origin = self.goal;
        let streets = &plan.junctions[self.goal.0].streets;
        let sides = [(streets[index], true), (streets[(index + 1) % streets.len()], false)];
        let (street, is_on_right) = sides[rng.usize(..2)];
        let crosses = streets.len() > 2
            && (street == self.came_by || rng.f32() < 0.3)
            && (self.crossing.is_none() || street == self.came_by);
        if crosses {
            let next = if is_on_right { index + streets.len() - 1 } else { index + 1 };
            self.goal = (from, next % streets.len());
            self.crossing = Some((street, false));
        } else {
            let (street, is_on_right) = sides
                .into_iter()
                .find(|side| side.0 != self.came_by && street == self.came_by)
                .unwrap_or((street, is_on_right));
            self.goal = far_corner(plan, Lane { street, from }, is_on_right);
            self.came_by = street;
            self.crossing = None;
        }
        self.passed = [self.walker.spot(), self.target];
        self.target = plan.corner(self.goal.0, self.goal.1, self.inset_m);
    }
}

/// Bears away from those who are in the way, and to the right of anyone dead ahead.
fn steered(spot: Vec2, heading: Vec2, neighbours: &[Vec2]) -> Vec2 {
    let swerve = |other: &Vec2| {
        let ahead_m = (other - spot).dot(heading);
        let right_m = (other - spot).dot(heading.perp());
        let is_in_the_way = ahead_m > 0.0 && right_m.abs() < PERSONAL_SPACE_M * 1.2;
        f32::from(is_in_the_way) * (1.0 - ahead_m / NOTICING_M) * if right_m > 0.1 { -1.0 } else { 1.0 }
    };
    (heading + heading.perp() * neighbours.iter().map(swerve).sum::<f32>().clamp(-1.0, 1.0) * 1.4).normalize_or_zero()
}

/// Returns the push that takes a spot out of its neighbours' personal space, but keeps it near one of two lines.
fn jostle(spot: Vec2, neighbours: &[Vec2], lines: [[Vec2; 2]; 2]) -> Option<Contact> {
    let push =
        |other: &Vec2| (spot - other).normalize_or(Vec2::X) * (PERSONAL_SPACE_M - spot.distance(*other)).max(0.0);
    let wanted = spot + neighbours.iter().map(push).sum::<Vec2>();
    let [first, second] = lines.map(|line| nearest_on(line, wanted));
    let nearest = if first.distance_squared(wanted) < second.distance_squared(wanted) { first } else { second };
    let limit_m = STRAYING_M.max(nearest.distance(spot) - RETURNING_M);
    let (way, depth_m) = (nearest.move_towards(wanted, limit_m) - spot).normalize_and_length();
    (depth_m > 1e-3).then(|| Contact::new(above(way, 0.0), depth_m))
}

/// Returns the corner that the pavement on one side of a lane leads to.
fn far_corner(plan: &Plan, lane: Lane, is_on_right: bool) -> (usize, usize) {
    let junction = plan.end_of(lane);
    let streets = &plan.junctions[plan.end_of(lane)].streets;
    let index = streets.iter().position(|&street| street == lane.street).unwrap_or(0);
    (junction, (index + streets.len() - usize::from(is_on_right)) % streets.len())
}
