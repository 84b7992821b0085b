//! What ploughs and shovels have done to streets that nobody watched. As with their tracks, each cut is a function
//! of its street alone.

use fastrand::Rng;
use firn_engine::Result;
use firn_engine::snow::Snow;
use glam::{IVec2, Vec2};

use super::{City, Square};
use crate::plan::{Item, KERB_M, Lane, Street, above};

const PLOUGHED_HALF_WIDTH_M: f32 = 2.2;
/// A blade leaves this much on the road, and a shovel this much on a path.
pub const ON_ROAD_M: f32 = 0.1;
const ON_PATH_M: f32 = 0.012;
/// This share of a road's snow is banked. With all of it, the banks would bury the pavements.
const ROAD_BANKED: f32 = 0.42;
const PATH_BANKED: f32 = 0.6;
const PATH_HALF_WIDTH_M: f32 = 0.5;
/// A pavement's path lies this far from the kerb.
const PATH_INSET_M: f32 = 1.35;
const STRIDE_M: f32 = 0.7;

/// A straight cut.
struct Cut {
    line: [Vec2; 2],
    half_width_m: f32,
    height_m: f32,
    banked: f32,
    /// Nothing is banked within these distances of its two ends.
    open_ends_m: [f32; 2],
}

pub fn clear(city: &City, chunk: IVec2, snow: &mut Snow, left_m: f32) -> Result<()> {
    let plan = &city.plan;
    let near = Square::of(chunk).grown(PLOUGHED_HALF_WIDTH_M + STRIDE_M);
    let path = |line, open_ends_m| {
        let height_m = KERB_M + ON_PATH_M + left_m;
        Cut { line, half_width_m: PATH_HALF_WIDTH_M, height_m, banked: PATH_BANKED, open_ends_m }
    };
    for item in city.index.over(chunk) {
        match item {
            Item::Path(index) => path(plan.paths[index], [1.0; 2]).make(snow, near, index)?,
            Item::Street(street) => {
                let Street { ends, half_width_m, .. } = plan.streets[street];
                let [from, to] = plan.line(street);
                let heading = plan.heading(Lane { street, from: ends[0] });
                let open_ends_m =
                    ends.map(|end| if plan.junctions[end].streets.len() > 2 { plan.reach_m(end) } else { 0.0 });
                let road = |line, half_width_m, banked| Cut {
                    line,
                    half_width_m,
                    height_m: ON_ROAD_M + left_m,
                    banked,
                    open_ends_m: open_ends_m.map(|open_m| open_m * 1.2),
                };
                road([from - heading, to + heading], PLOUGHED_HALF_WIDTH_M.min(half_width_m - 0.2), ROAD_BANKED)
                    .make(snow, near, street)?;
                for side in [-1.0, 1.0] {
                    let aside = heading.perp() * side * (half_width_m + PATH_INSET_M);
                    path([from + aside, to + aside], open_ends_m).make(snow, near, street)?;
                }
                // The turns of the traffic cut the corners.
                for lane in ends.map(|from| Lane { street, from }) {
                    let end = plan.end_of(lane);
                    for exit in plan.junctions[end].streets.iter().filter(|&&other| other != street) {
                        let curve = plan.turn(lane, Lane { street: *exit, from: end });
                        let pose = |index: u32| {
                            let (at, heading) = curve.at(index as f32 / 6.0);
                            edge(at, heading, PLOUGHED_HALF_WIDTH_M / 2.0, ON_ROAD_M + left_m)
                        };
                        (0..6).try_for_each(|index| snow.plough(pose(index), pose(index + 1), 0.0))?;
                    }
                }
            }
            _ => {}
        }
    }
    Ok(())
}

fn edge(middle: Vec2, heading: Vec2, half_width_m: f32, height_m: f32) -> [glam::Vec3; 2] {
    [-1.0, 1.0].map(|side| above(middle + heading.perp() * side * half_width_m, height_m))
}

impl Cut {
    /// Makes the part of it that is `near`. Its strides vary in width and in what they bank, which makes the banks lumpy.
    fn make(&self, snow: &mut Snow, near: Square, seed: usize) -> Result<()> {
        let [from, to] = self.line;
        let (heading, length_m) = (to - from).normalize_and_length();
        let strides = (length_m / STRIDE_M).ceil();
        let chance = |index: u32| Rng::with_seed((seed as u64) << 32 | u64::from(index)).f32();
        let pose = |index: u32| {
            let half_width_m = self.half_width_m + (chance(index) - 0.5) * 0.12;
            edge(from.lerp(to, index as f32 / strides), heading, half_width_m, self.height_m)
        };
        for index in (0..strides as u32).filter(|&index| near.holds(from.lerp(to, index as f32 / strides))) {
            let along_m = (index as f32 + 0.5) / strides * length_m;
            let is_banked = along_m > self.open_ends_m[0] && length_m - along_m > self.open_ends_m[1];
            let banked = if is_banked { self.banked * (0.55 + chance(!index) * 0.9) } else { 0.0 };
            snow.plough(pose(index), pose(index + 1), banked)?;
        }
        Ok(())
    }
}
