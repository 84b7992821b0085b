//! The lanes and the corners of pavement that a plan's streets make. Traffic keeps to the right.

use glam::Vec2;

use super::{Junction, Plan, Street};

const LANE_M: f32 = 1.25;
/// From the kerb of the street that is met, over the crossing.
const CROSSING_M: f32 = 3.1;

/// One way along a street.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lane {
    pub street: usize,
    /// The junction that it leaves.
    pub from: usize,
}

/// A cubic Bézier curve.
#[derive(Clone, Copy, Debug)]
pub struct Curve([Vec2; 4]);

impl Curve {
    /// Makes a curve between two spots, each with its heading.
    pub fn joining((from, out): (Vec2, Vec2), (to, onward): (Vec2, Vec2)) -> Self {
        let reach_m = from.distance(to) * if out.dot(onward) < -0.7 { 1.1 } else { 0.42 };
        Self([from, from + out * reach_m, to - onward * reach_m, to])
    }

    /// Returns the spot and the heading at a share of the way along, from 0 to 1.
    pub fn at(&self, share: f32) -> (Vec2, Vec2) {
        let [a, b, c] = [0, 1, 2].map(|index| self.0[index].lerp(self.0[index + 1], share));
        let (from, to) = (a.lerp(b, share), b.lerp(c, share));
        (from.lerp(to, share), (to - from).normalize_or(Vec2::X))
    }

    /// Estimates its length.
    pub fn length_m(&self) -> f32 {
        let legs: f32 = self.0.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        legs.midpoint(self.0[0].distance(self.0[3])).max(0.1)
    }
}

impl Plan {
    /// Adds a junction with no streets yet, and returns its index.
    pub fn add_junction(&mut self, at: Vec2) -> usize {
        self.junctions.push(Junction { at, ..Junction::default() });
        self.junctions.len() - 1
    }

    /// Adds a street, and joins it to its two junctions.
    pub fn add_street(&mut self, street: Street) {
        let ends = street.ends;
        let number = self.streets.len();
        self.streets.push(street);
        for from in ends {
            let mut streets = std::mem::take(&mut self.junctions[from].streets);
            streets.push(number);
            let angle = |&street: &usize| self.heading(Lane { street, from }).to_angle();
            streets.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
            self.junctions[from].streets = streets;
        }
    }

    /// Returns the ends of a street's middle line.
    pub fn line(&self, street: usize) -> [Vec2; 2] {
        self.streets[street].ends.map(|end| self.junctions[end].at)
    }

    /// Returns the junction that a lane comes to.
    pub(crate) fn end_of(&self, lane: Lane) -> usize {
        let [a, b] = self.streets[lane.street].ends;
        if lane.from == a { b } else { a }
    }

    pub(crate) fn back_along(&self, lane: Lane) -> Lane {
        Lane { from: self.end_of(lane), ..lane }
    }

    pub(crate) fn heading(&self, lane: Lane) -> Vec2 {
        (self.junctions[self.end_of(lane)].at - self.junctions[lane.from].at).normalize_or(Vec2::X)
    }

    /// Returns how far from its middle a junction reaches, with its crossings. A mere bend has none.
    pub(crate) fn reach_m(&self, junction: usize) -> f32 {
        let streets = &self.junctions[junction].streets;
        let widest_m = streets.iter().map(|&street| self.streets[street].half_width_m).fold(0.0, f32::max);
        if streets.len() > 2 { widest_m + CROSSING_M } else { 2.0 }
    }

    /// Returns where a lane leaves one junction, and where it meets the next.
    pub(crate) fn run_of(&self, lane: Lane) -> [Vec2; 2] {
        let heading = self.heading(lane);
        let [from, to] = [lane.from, self.end_of(lane)];
        let max_m = self.junctions[from].at.distance(self.junctions[to].at) * 0.45;
        let end = |junction: usize, inward: f32| {
            self.junctions[junction].at + heading * inward * self.reach_m(junction).min(max_m)
        };
        [end(from, 1.0), end(to, -1.0)].map(|end| end + heading.perp() * LANE_M)
    }

    /// Returns the ends of the crossing at the start of a lane, if it has one.
    pub(crate) fn crossing(&self, lane: Lane) -> Option<[Vec2; 2]> {
        let heading = self.heading(lane);
        let middle = self.junctions[lane.from].at + heading * (self.reach_m(lane.from) - 1.7);
        let half = heading.perp() * self.streets[lane.street].half_width_m;
        (self.junctions[lane.from].streets.len() > 2).then_some([middle - half, middle + half])
    }

    pub(crate) fn turn(&self, from: Lane, to: Lane) -> Curve {
        Curve::joining((self.run_of(from)[1], self.heading(from)), (self.run_of(to)[0], self.heading(to)))
    }

    /// Returns the corner between a junction's street at `index` and its next, `inset_m` in from the kerbs.
    pub(crate) fn corner(&self, junction: usize, index: usize, inset_m: f32) -> Vec2 {
        let Junction { at, streets, .. } = &self.junctions[junction];
        let [(first, first_m), (second, second_m)] = [index, index + 1].map(|index| {
            let street = streets[index % streets.len()];
            (self.heading(Lane { street, from: junction }), self.streets[street].half_width_m + inset_m)
        });
        let start = first.perp() * first_m;
        let other = -second.perp() * second_m;
        let turn = first.perp_dot(second);
        if turn.abs() < 0.3 {
            return at + if first.dot(second) < 0.0 { start.midpoint(other) } else { start };
        }
        at + start + first * ((other - start).perp_dot(second) / turn)
    }

    /// Returns the name of a street that crosses this one at a junction, unless an earlier arm of this one has it.
    pub(crate) fn name_across(&self, junction: usize, street: usize) -> &str {
        let is_same = |&other: &usize| other < street && self.streets[other].name == self.streets[street].name;
        if self.junctions[junction].streets.iter().any(is_same) {
            return "";
        }
        let mut names = self.junctions[junction].streets.iter().map(|&other| &self.streets[other].name);
        names.find(|&name| *name != self.streets[street].name).map_or("", |name| name)
    }

    /// Returns which of a junction's two green phases a street has.
    pub(crate) fn phase_of(&self, junction: usize, street: usize) -> usize {
        let heading = |street| self.heading(Lane { street, from: junction });
        usize::from(heading(street).dot(heading(self.junctions[junction].streets[0])).abs() < 0.7)
    }
}
