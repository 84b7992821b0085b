//! A few streets that someone is to keep open, and how open they have been.

use firn_engine::world::World;
use glam::{FloatExt, Vec2};

use crate::City;
use crate::plan::{Item, Lane, nearest_on};

/// A lane is judged in stretches of about this length.
const STRETCH_M: f32 = 4.0;
/// A lane is fully open under the first depth, and closed from the second, at which cars stick.
const LANE_DEPTHS_M: [f32; 2] = [0.08, 0.22];
/// A bank is in the way if it stands this much above the snow on open ground.
const BANK_M: f32 = 0.12;
/// Snow that is left this near a door's path or a crossing may spread across it.
const BANK_REACH_M: f32 = 1.3;
const SAMPLE_M: f32 = 0.25;

/// What a [`Checkpoint`] watches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Way {
    /// A stretch of one lane.
    Lane,
    /// A crossing, from kerb to kerb.
    Crossing,
    /// The path from a door across the pavement.
    Door,
}

/// One line along which the snow is measured.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Checkpoint {
    /// What it is.
    pub way: Way,
    /// Its ends.
    pub line: [Vec2; 2],
    /// A lane's mean depth, or the greatest of any other.
    pub depth_m: f32,
    /// How open it is now, from 0 to 1. A door or a crossing is either open, or closed by a bank.
    pub openness: f32,
    /// The mean of that over all the time so far.
    pub mean_openness: f32,
    has_been_ploughed_at: bool,
}

/// The streets around a spot, with their crossings and their doors.
pub struct District {
    checkpoints: Vec<Checkpoint>,
    seconds: f32,
    /// The depth on open ground at the last measuring.
    open_depth_m: f32,
}

impl District {
    /// Takes the streets that are nearest to a spot, until they are `length_m` long in all. A city with no streets has none.
    pub fn around(city: &City, spot: Vec2, length_m: f32) -> Option<Self> {
        let plan = &city.plan;
        let mut streets: Vec<_> = (0..plan.streets.len()).collect();
        streets.sort_by_cached_key(|&street| {
            let [from, to] = plan.line(street);
            (from.midpoint(to).distance(spot) * 10.0) as u32
        });
        let mut lines = Vec::new();
        let mut buildings = Vec::new();
        let mut taken_m = 0.0;
        let mut taken = Vec::new();
        for street in streets {
            if taken_m >= length_m {
                break;
            }
            let [from, to] = plan.line(street);
            taken_m += from.distance(to);
            taken.push(street);
            for lane in plan.streets[street].ends.map(|from| Lane { street, from }) {
                let [start, end] = plan.run_of(lane);
                let count = (start.distance(end) / STRETCH_M).ceil();
                let stretch = |index: u32| [index, index + 1].map(|index| start.lerp(end, index as f32 / count));
                lines.extend((0..count as u32).map(|index| (Way::Lane, stretch(index))));
                lines.extend(plan.crossing(lane).map(|line| (Way::Crossing, line)));
            }
            let near = city.index.around(from.midpoint(to), from.distance(to) / 2.0).into_iter();
            buildings.extend(near.filter_map(|item| if let Item::Building(index) = item { Some(index) } else { None }));
        }
        buildings.sort_unstable();
        buildings.dedup();
        let is_by_street = |spot: Vec2| {
            let is_by = |&street: &usize| {
                nearest_on(plan.line(street), spot).distance(spot) < plan.streets[street].half_width_m + 4.0
            };
            taken.iter().any(is_by)
        };
        buildings.retain(|&index| plan.buildings[index].rings[0].iter().any(|&corner| is_by_street(corner)));
        let doors = buildings.into_iter().flat_map(|index| city.doors_of(index));
        lines.extend(doors.filter(|path| is_by_street(path[0])).map(|path| (Way::Door, path)));
        let checkpoint = |(way, line)| Checkpoint {
            way,
            line,
            depth_m: 0.0,
            openness: 1.0,
            mean_openness: 1.0,
            has_been_ploughed_at: false,
        };
        let checkpoints: Vec<_> = lines.into_iter().map(checkpoint).collect();
        let has_lanes = checkpoints.iter().any(|checkpoint| checkpoint.way == Way::Lane);
        has_lanes.then_some(Self { checkpoints, seconds: 0.0, open_depth_m: 0.0 })
    }

    /// Lists its checkpoints.
    pub fn checkpoints(&self) -> &[Checkpoint] {
        &self.checkpoints
    }

    /// Notes that a plough has left snow at a spot. Only then does deep snow at a door or a crossing count as a bank.
    pub fn note_bank(&mut self, at: Vec2) {
        for checkpoint in &mut self.checkpoints {
            checkpoint.has_been_ploughed_at |= nearest_on(checkpoint.line, at).distance(at) < BANK_REACH_M;
        }
    }

    /// Measures the snow, and counts what it finds for `seconds`. The world must be watching all that is resident.
    /// Elsewhere, the snow is taken to have deepened as it has on open ground.
    pub fn measure(&mut self, world: &World, seconds: f32) {
        let open_depth_m = world.snow.open_depth_m();
        let deepened_m = open_depth_m - std::mem::replace(&mut self.open_depth_m, open_depth_m);
        self.seconds += seconds;
        for checkpoint in &mut self.checkpoints {
            let [from, to] = checkpoint.line;
            let count = (from.distance(to) / SAMPLE_M).ceil().max(1.0);
            let spots = (0..count as u32).map(|index| from.lerp(to, (index as f32 + 0.5) / count));
            let depths: Option<Vec<_>> = spots.map(|spot| world.snow.depth_at(spot)).collect();
            checkpoint.depth_m = match depths {
                Some(depths) if checkpoint.way == Way::Lane => depths.iter().sum::<f32>() / count,
                Some(depths) => depths.into_iter().fold(0.0, f32::max),
                None => (checkpoint.depth_m + deepened_m).max(0.0),
            };
            checkpoint.openness = match checkpoint.way {
                Way::Lane => f32::inverse_lerp(LANE_DEPTHS_M[1], LANE_DEPTHS_M[0], checkpoint.depth_m).clamp(0.0, 1.0),
                _ => f32::from(!(checkpoint.has_been_ploughed_at && checkpoint.depth_m > open_depth_m + BANK_M)),
            };
            if seconds > 0.0 {
                checkpoint.mean_openness = checkpoint.mean_openness.lerp(checkpoint.openness, seconds / self.seconds);
            }
        }
    }

    /// Lists the checkpoints of one kind.
    pub fn of_way(&self, way: Way) -> impl Iterator<Item = &Checkpoint> {
        self.checkpoints.iter().filter(move |checkpoint| checkpoint.way == way)
    }
}
