//! How each part of a terrain stands to the sun, the wind and the fall. `terrain/relief.glsl` reads the result.

mod horizon;
mod shedding;
mod wind;

use firn_shaders::passes::{BAND_STEPS, BANDS, HORIZONS, ONE, ReliefNode, SLOPE_ONE};
use glam::{FloatExt, IVec2, UVec2, UVec4, Vec2};

use super::Heightmap;
use crate::jobs::Jobs;

/// A larger terrain's nodes are further apart than its samples.
const MAX_NODES: usize = 1025 * 1025;

pub struct Relief {
    /// Each node's share of the snowfall once the crags have shed theirs, on the nodes' own grid.
    pub shares: Heightmap,
    pub nodes: Vec<ReliefNode>,
}

impl Relief {
    pub fn bake(jobs: &Jobs, heightmap: &Heightmap, range_m: [f32; 2]) -> Self {
        let stride = (heightmap.samples.area() as f32 / MAX_NODES as f32).sqrt().ceil() as i32;
        let size = (heightmap.samples.max + stride * 2 - 2) / stride;
        let spacing_m = heightmap.spacing_m * stride as f32;
        let map = Heightmap::from_fn(size, heightmap.first_m, spacing_m, |at| heightmap.linear(at));
        let shares = shedding::shares(&map);
        let shelters = wind::shelters(jobs, &map);
        let rows = jobs.map(size.y as usize, |row| {
            let node = |sample| {
                let index = map.samples.index_of(sample);
                let slope = (map.slope(sample) * SLOPE_ONE as f32).round().to_array().map(|part| part as i16);
                let share = (shares[index] * ONE as f32).round() as u16;
                ReliefNode {
                    horizons: UVec4::from(bytemuck::cast::<_, [u32; 4]>(horizon::sines(&map, sample, range_m[1]))),
                    shelters: UVec2::from(bytemuck::cast::<_, [u32; 2]>(shelters[index])),
                    slope: bytemuck::cast(slope),
                    band_and_share: band_position(map.at(sample), range_m) | u32::from(share) << 16,
                }
            };
            map.samples.row(row as i32).squares().map(node).collect::<Vec<_>>()
        });
        Self { shares: Heightmap { heights_m: shares, ..map }, nodes: rows.concat() }
    }

    /// Returns the sine of the horizon's elevation from a spot, in a direction.
    pub fn horizon(&self, at: Vec2, direction: Vec2) -> f32 {
        let bearing = Self::bearing(direction, HORIZONS);
        let of_node = |node: IVec2| {
            let sines: [u8; HORIZONS as usize] =
                bytemuck::cast(self.nodes[self.shares.samples.index_of(node)].horizons);
            let [before, after] = [bearing.x, bearing.x + 1].map(|index| f32::from(sines[(index % HORIZONS) as usize]));
            before.lerp(after, bearing.y as f32 / ONE as f32) / 255.0
        };
        let (corner, along) = self.shares.locate(at);
        let row = |west: IVec2| of_node(west).lerp(of_node(west + IVec2::X), along.x);
        row(corner).lerp(row(corner + IVec2::Y), along.y)
    }

    /// Converts a direction to a position among `count` evenly spaced ones, the first east and the next toward the south.
    /// The result is the direction before it, and the share of the way to the one after, up to `ONE`.
    pub fn bearing(direction: Vec2, count: u32) -> UVec2 {
        let turns = (direction.to_angle() / std::f32::consts::TAU).rem_euclid(1.0);
        let steps = (turns * (count * ONE) as f32) as u32;
        UVec2::new(steps / ONE % count, steps % ONE)
    }
}

/// Returns where a height lies among the bands of air, which span the terrain's range evenly, in `BAND_STEPS` to a band.
pub fn band_position(height_m: f32, [lowest_m, highest_m]: [f32; 2]) -> u32 {
    let share = ((height_m - lowest_m) / (highest_m - lowest_m).max(1e-3)).clamp(0.0, 1.0);
    (share * ((BANDS - 1) * BAND_STEPS) as f32) as u32
}

/// Returns `COUNT` directions, as [`Relief::bearing`] numbers them.
fn directions<const COUNT: usize>() -> [Vec2; COUNT] {
    std::array::from_fn(|index| Vec2::from_angle(index as f32 * std::f32::consts::TAU / COUNT as f32))
}
