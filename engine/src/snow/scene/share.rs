//! Each cell's share of the fall, from the shape of the ground and the cover around it.

use std::sync::Arc;

use firn_shaders::passes::{BLOCKED, EAVED, Exposure, LEAFY, ONE, SHELTERED, TILE, WALL_EAST, WALL_SOUTH, WARM};
use glam::{FloatExt, IVec2};

use super::Overhead;
use super::lee::LEE_HEIGHTS;
use super::plane::Plane;
use crate::jobs::Jobs;
use crate::math::Rect;
use crate::snow::grid::amount::metres;
use crate::snow::grid::{Grid, is_same, place_in_tile, rounded};

pub const PATCH_M: f64 = 0.35;
pub const THROUGH_LEAVES: f32 = 0.3;
/// Banks and ridges come from two blurs this wide, so they reach this far.
const BANK_M: f64 = 0.4;
/// To a bank, any wall is a step this high.
const WALL_UM: i32 = 300_000;
/// The most that a bank adds, and how far its surroundings must rise above it for half of that.
const BANK_GAIN: f32 = 1.4;
const HALF_BANK_M: f32 = 0.17;
const RIDGE_GAIN: f32 = 0.3;
/// Snow starts to round down this far from a drop, to this share at the brink.
const ROUNDING_M: f32 = 0.2;
const AT_BRINK: f32 = 0.6;
const FURTHEST_EDGE_UM: i32 = 400_000;
/// Ground that lies this far below its surroundings is all pool.
const POOL_M: f32 = 0.004;
/// In a gale, the foot of a lee wall gets this share of what falls.
const IN_LEE: f32 = 1.5;

pub const OPEN: Exposure =
    Exposure { snow: ONE | ONE << 16, water: 0xffff | ((FURTHEST_EDGE_UM / 10_000) as u32) << 24 };

/// Why a spot gets the snow that it does. The six factors multiply to its `share`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// Its share of the fall, as the map holds it. Open ground in calm air has 1.
    pub share: f32,
    /// The open sky in a patch 35 cm wide around it.
    pub shelter: f32,
    /// This is 0 on a warm spot, and below 1 around it.
    pub warmth: f32,
    /// This is above 1 against a wall, a prop or a kerb, and most in a corner.
    pub bank: f32,
    /// This is above 1 just outside eaves.
    pub ridge: f32,
    /// This is below 1 at the brink of a drop.
    pub rounding: f32,
    /// This is above 1 in a lee. It is for what falls, and leaves out what the wind then moves.
    pub wind: f32,
    /// The distance to the nearest edge of the ground, up to 0.4 m.
    pub edge_m: f32,
}

/// The blurred maps of some cells.
struct Surroundings<'a> {
    overhead: &'a Overhead,
    open: Plane,
    warm: Plane,
    banked: Plane,
    level: Plane,
    eaves: Plane,
    lees: Plane,
    edges: Plane,
}

impl Overhead {
    /// Bakes all that is near `cells`, and returns the tiles that changed.
    pub(super) fn bake_shares(&mut self, jobs: &Jobs, cells: Rect) -> Vec<IVec2> {
        let grid = self.grid;
        let margin = blur_margin(grid);
        let cells = if cells.is_empty() { cells } else { cells.grown(margin).within(grid.bounds) };
        // Wide enough that little of the work goes on margins.
        let block_tiles = (margin * 6 / TILE).max(4);
        let tiles = cells.coarsened(TILE);
        let blocks = Rect::of_size(tiles.size()).coarsened(block_tiles);
        let baked = jobs.map(blocks.area(), |block| {
            let min = tiles.min + blocks.square_at(block) * block_tiles;
            let tiles = Rect { min, max: min + block_tiles }.within(tiles);
            let is_plain = |tile: IVec2| {
                is_same(self.grounds.tile(tile), &self.open.0)
                    && **self.lees.tile(tile) == [0; _]
                    && **self.exposures.tile(tile) == [OPEN; _]
            };
            if grid.tiles_under(tiles.refined(TILE).grown(margin)).all(is_plain) {
                return Vec::new();
            }
            let surroundings = Surroundings::of(self, tiles.refined(TILE).within(cells));
            let changed = tiles.squares().filter_map(|tile| {
                let mut fresh = Arc::new(**self.exposures.tile(tile));
                let exposures = Arc::make_mut(&mut fresh);
                let stale = Grid::tile_cells(tile).within(cells).squares();
                stale.for_each(|cell| exposures[place_in_tile(cell)] = surroundings.exposure(cell));
                (!is_same(&fresh, self.exposures.tile(tile))).then_some((tile, fresh))
            });
            changed.collect()
        });
        let adopt = |(tile, exposures)| {
            *self.exposures.tile_mut(tile) = exposures;
            tile
        };
        baked.into_iter().flatten().map(adopt).collect()
    }

    /// Returns the factors of a cell's share. `windiness` runs from 0 in calm air to 1 in a gale.
    pub fn explain(&self, cell: IVec2, windiness: f32) -> Explanation {
        let in_gale = Surroundings::of(self, Rect::at(cell)).in_gale(cell);
        let [calm, gale] = [0, 16].map(|shift| f32::from((self.exposures[cell].snow >> shift) as u16) / ONE as f32);
        Explanation {
            share: calm.lerp(gale, windiness) * f32::from(in_gale.warmth > 0.0),
            wind: 1.0.lerp(in_gale.wind, windiness),
            ..in_gale
        }
    }
}

/// A cell's shares depend on nothing that is more than this many cells away.
pub fn blur_margin(grid: Grid) -> i32 {
    (BANK_M / grid.cell_m).ceil() as i32 + 3
}

/// Returns the nearest whole number from 0 to `max`.
fn quantised(value: f32, max: u16) -> u32 {
    rounded(value.into()).clamp(0, max.into()) as u32
}

impl<'a> Surroundings<'a> {
    fn of(overhead: &'a Overhead, cells: Rect) -> Self {
        let grid = overhead.grid;
        let grounds = &overhead.grounds;
        let area = cells.grown(blur_margin(grid)).within(grid.bounds);
        let heights = Plane::of_map(grounds, area, |ground| ground.height);
        let traits = Plane::of_map(grounds, area, |ground| ground.traits as i32);
        let has_walls = traits.any_bits() & (BLOCKED | WALL_EAST | WALL_SOUTH) != 0;
        let where_there_is = |any: u32| traits.mapped(|traits| ONE as i32 * i32::from(traits as u32 & any != 0));
        let has = |cell: IVec2, any: u32| area.contains(cell) && traits[cell] as u32 & any != 0;
        let joined = |cell, axis: usize| {
            !has_walls
                || (!has(cell, BLOCKED | [WALL_EAST, WALL_SOUTH][axis]) && !has(cell + IVec2::AXES[axis], BLOCKED))
        };
        let is_fenced = |cell: IVec2| {
            (0..2).any(|axis| has(cell, [WALL_EAST, WALL_SOUTH][axis]) && !has(cell + IVec2::AXES[axis], BLOCKED))
        };
        let open = |traits: i32| match traits as u32 & (SHELTERED | LEAFY) {
            0 => ONE as i32,
            LEAFY => (THROUGH_LEAVES * ONE as f32) as i32,
            _ => 0,
        };
        // A step is steeper than any ramp.
        let cell_um = grid.cell_m * 1e6;
        let min_step_um = (25_000.0 + grid.cell_m * 0.7e6) as i32;
        let is_edge = |cell: IVec2| {
            let steps_to = |other| {
                area.contains(other) && !has(other, BLOCKED) && (heights[other] - heights[cell]).abs() > min_step_um
            };
            !has(cell, BLOCKED) && IVec2::AXES.into_iter().any(|axis| steps_to(cell + axis) || steps_to(cell - axis))
        };

        let bank = BANK_M / grid.cell_m;
        let across_walls = |plane: Plane| plane.averaged(bank, |_, _| true).averaged(bank, |_, _| true);
        let within_walls = |plane: Plane| plane.averaged(bank, joined).averaged(bank, joined);
        let walled = |cell| heights[cell] + WALL_UM * i32::from(has(cell, BLOCKED) || is_fenced(cell));
        let has_steps = !heights.is_level();
        let edge_um = |cell| if has_steps && is_edge(cell) { (cell_um / 2.0) as i32 } else { FURTHEST_EDGE_UM };
        Self {
            overhead,
            open: traits.mapped(open).averaged(PATCH_M / grid.cell_m, joined),
            warm: where_there_is(WARM).averaged(BANK_M * 1.4 / grid.cell_m, joined),
            banked: across_walls(if has_walls { Plane::new(area, walled) } else { heights.clone() }),
            level: within_walls(heights.clone()),
            eaves: within_walls(where_there_is(EAVED)),
            lees: within_walls(Plane::of_map(&overhead.lees, area, |lee| i32::from(lee) * ONE as i32 / 255)),
            edges: Plane::new(area, |cell| edge_um(cell).min(FURTHEST_EDGE_UM))
                .spread(cell_um as i32, (cell_um * std::f64::consts::SQRT_2) as i32),
        }
    }

    fn in_gale(&self, cell: IVec2) -> Explanation {
        let ground = self.overhead.grounds[cell];
        let fraction = |plane: &Plane| plane[cell] as f32 / ONE as f32;
        let rise_m = metres(self.banked[cell] - ground.height).max(0.0);
        let edge_m = metres(self.edges[cell]);
        let from_brink = if self.level[cell] < ground.height { (edge_m / ROUNDING_M).min(1.0) } else { 1.0 };
        let mut why = Explanation {
            share: 0.0,
            shelter: fraction(&self.open),
            warmth: f32::from(ground.traits & WARM == 0) * (1.0 - fraction(&self.warm) * 2.0).max(0.1),
            bank: 1.0 + BANK_GAIN * rise_m / (rise_m + HALF_BANK_M),
            ridge: 1.0 + RIDGE_GAIN * (fraction(&self.eaves) * 10.0).min(1.0) * (1.0 - fraction(&self.eaves)),
            rounding: AT_BRINK.lerp(1.0, from_brink * (2.0 - from_brink)),
            wind: 1.0.lerp(IN_LEE, fraction(&self.lees)),
            edge_m,
        };
        why.share = why.shelter * why.warmth * why.bank * why.ridge * why.rounding * why.wind;
        why
    }

    fn exposure(&self, cell: IVec2) -> Exposure {
        let why = self.in_gale(cell);
        // The flakes still reach a warm spot, to melt there.
        let warmth = if why.warmth == 0.0 { 1.0 } else { why.warmth };
        let calm = why.shelter * warmth * why.bank * why.ridge * why.rounding;
        let [calm, gale] = [calm, calm * why.wind].map(|share| quantised(share * ONE as f32, u16::MAX));
        let rain_lee = (1.0 - (1.0 - self.lees[cell] as f32 / ONE as f32) * LEE_HEIGHTS).max(0.0);
        let pool = metres(self.level[cell] - self.overhead.grounds[cell].height) / POOL_M;
        let [sky, rain, pool] =
            [why.shelter, why.shelter * (1.0 - rain_lee), pool].map(|part| quantised(part * 255.0, 255) as u8);
        Exposure {
            snow: calm | gale << 16,
            water: u32::from_le_bytes([sky, rain, pool, quantised(why.edge_m * 100.0, 255) as u8]),
        }
    }
}
