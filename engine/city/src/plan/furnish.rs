//! What goes with any plan's streets: lamps, signals, kerbside things and parked cars.

use fastrand::Rng;
use glam::Vec2;

use super::{Lane, Make, Parked, Plan, Prop, Thing};

/// The distance between lamps along one side. The other side's stand midway between.
const LAMP_SPACING_M: f32 = 27.0;
const KERBSIDE_M: f32 = 0.5;
const PARKING_SPACE_M: f32 = 6.0;
/// A street must be this wide from its middle for cars to park on it.
const PARKING_HALF_WIDTH_M: f32 = 4.3;

impl Plan {
    /// Lines the streets with lamps, signals, furniture and parked cars. Call it once they are all in the plan.
    /// `with_trees` adds trees, and poles with cables.
    pub fn furnish(&mut self, rng: &mut Rng, with_trees: bool) {
        let mut props = Vec::new();
        for street in 0..self.streets.len() {
            for (side, from) in self.streets[street].ends.into_iter().enumerate() {
                self.furnish_side(Lane { street, from }, side, with_trees, rng, &mut props);
            }
        }
        self.props.extend(props);
    }

    /// Furnishes the side on a lane's right.
    fn furnish_side(&mut self, lane: Lane, side: usize, with_trees: bool, rng: &mut Rng, props: &mut Vec<Prop>) {
        let heading = self.heading(lane);
        let half_width_m = self.streets[lane.street].half_width_m;
        let end = self.end_of(lane);
        let from = self.junctions[lane.from].at;
        let to = self.junctions[end].at;
        let right = heading.perp();
        let [first_m, last_m] = [self.reach_m(lane.from), from.distance(to) - self.reach_m(end)];
        let beside = |along_m: f32, out_m: f32| from + heading * along_m + right * (half_width_m + out_m);
        let mut add = |thing, along_m: f32, facing: Vec2| {
            props.push(Prop::on_pavement(thing, beside(along_m, KERBSIDE_M), facing))
        };
        if self.junctions[end].has_signal {
            add(Thing::Signal(end, lane.street), last_m, -heading);
        }
        if last_m - first_m < 8.0 {
            return;
        }
        let lamps = ((last_m - first_m) / LAMP_SPACING_M).round().max(1.0);
        let spacing_m = (last_m - first_m) / lamps;
        for index in 0..lamps as u32 {
            let along_m = first_m + (index as f32 + 0.25) * spacing_m;
            add(Thing::Lamp, along_m, -right);
            let cluster = along_m + spacing_m * (0.3 + rng.f32() * 0.1);
            match rng.u32(..8) {
                _ if spacing_m < 16.0 => {}
                0..=3 if with_trees => add(Thing::Tree, cluster, -right),
                4 => {
                    add(Thing::Bench, cluster, -right);
                    add(Thing::Bin, cluster + 1.5, -right);
                }
                5 => {
                    add(Thing::Barrel, cluster, -right);
                    add(Thing::Crate, cluster + 0.9, -right);
                }
                _ => {}
            }
            if side == 0 && with_trees && self.streets[lane.street].traffic < 0.45 {
                add(
                    Thing::Pole(if index + 1 < lamps as u32 { spacing_m } else { 0.0 }),
                    along_m + spacing_m * 0.55,
                    heading,
                );
            }
        }
        add([Thing::Hydrant, Thing::PostBox, Thing::Hydrant, Thing::Bin][rng.usize(..4)], first_m + 1.0, -right);
        if side == 0 && rng.f32() < 0.6 {
            let at = from + heading * (first_m + rng.f32() * (last_m - first_m));
            props.push(Prop { ground_m: 0.0, ..Prop::on_pavement(Thing::Manhole, at, heading) });
        }
        let spaces = if half_width_m < PARKING_HALF_WIDTH_M { 0.0 } else { (last_m - first_m - 6.0) / PARKING_SPACE_M };
        for space in 0..spaces as u32 {
            if rng.f32() < 0.42 {
                let at = beside(first_m + 3.0 + (space as f32 + 0.45 + rng.f32() * 0.1) * PARKING_SPACE_M, -1.0);
                self.parked.push(Parked {
                    make: if rng.f32() < 0.01 { Make::Plough } else { Make::common(rng) },
                    at,
                    facing: heading,
                });
            }
        }
    }
}
