//! What a field is made with, and the limits on that.

use bytemuck::Zeroable;
use firn_shaders::passes::{Cell, FRESH_DENSITY, ICE_DENSITY};
use glam::{UVec2, Vec2};

use super::Grid;
use super::amount::micrometres;
use crate::error::{Result, require};
use crate::math::Rect;
use crate::terrain::Terrain;

/// No more than this many cells are resident each way.
pub const MAX_CELLS_ACROSS: i32 = 8192;
const MIN_CELL_M: f32 = 0.005;
/// A wider cell cannot tell one fixture from another, and serves only terrain.
pub const MAX_FINE_CELL_M: f32 = 2.0;
pub const MAX_CELL_M: f32 = 50.0;
const MAX_DEPTH_M: f32 = 10.0;
/// More would not fit a cell's integer.
const MAX_KG_PER_M2: f32 = 2000.0;

/// How to make a [`Snow`](crate::snow::Snow).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SnowSettings {
    /// The extent along x and z, rounded to whole cells: at most 8,192 each way.
    pub size_m: Vec2,
    /// The width of a cell, from 5 mm to 2 m, or to 50 m on terrain.
    pub cell_m: f32,
    /// The north-west corner. Default: the origin.
    pub corner_m: Vec2,
    /// The number of cells from one vertex of the drawn grid to the next. Shading still uses every cell. Default: 1.
    pub mesh_stride: u32,
    /// The snow lying at the start, on the caps and on all ground where no solid or warm fixture stands. Default: 0.
    pub depth_m: f32,
    /// The density of that snow, in kg/m³. Default: 100, as fresh snow.
    pub density: f32,
    /// Snowfall raises no spot above this depth, which is up to 10 m, or infinite for no limit. Default: 0.5.
    pub limit_m: f32,
    /// Wind above its threshold moves lying snow. Default: on.
    pub drifting: bool,
    /// Wind raises no spot above this depth, with the same range as `limit_m`. Default: `None`, which is `limit_m`.
    pub drift_limit_m: Option<f32>,
    /// How far queries trail the GPU. It also bounds the ticks in one frame, so raise it for a
    /// game that must keep its pace at a low frame rate. Default: 4.
    pub lag_ticks: u32,
    /// What it all lies on. Default: level ground at y = 0.
    pub terrain: Terrain,
}

impl SnowSettings {
    /// Describes bare ground of this size.
    pub fn new(size_m: Vec2, cell_m: f32) -> Self {
        Self {
            size_m,
            cell_m,
            corner_m: Vec2::ZERO,
            mesh_stride: 1,
            depth_m: 0.0,
            density: FRESH_DENSITY as f32,
            limit_m: 0.5,
            drifting: true,
            drift_limit_m: None,
            lag_ticks: 4,
            terrain: Terrain::default(),
        }
    }

    /// Describes the whole of a bare terrain.
    pub fn on(terrain: &Terrain, cell_m: f32) -> Self {
        Self { terrain: terrain.clone(), ..Self::new(terrain.size_m(), cell_m) }
    }

    /// Returns the number of cells along x and z, or an error that names the setting at fault.
    pub fn cells(&self) -> Result<UVec2> {
        Ok(self.grid()?.bounds.size().as_uvec2())
    }

    pub(crate) fn grid(&self) -> Result<Grid> {
        let Self { size_m, cell_m, corner_m, mesh_stride, depth_m, density, limit_m, lag_ticks, .. } = *self;
        let max_m = if self.terrain.is_level() { MAX_FINE_CELL_M } else { MAX_CELL_M };
        require!((MIN_CELL_M..=max_m).contains(&cell_m), "cell is {cell_m} m, but must be {MIN_CELL_M} to {max_m} m");
        // It is rounded, so that 0.1 means a tenth and not the nearest float.
        let cell_m = f64::from(micrometres(cell_m)) / 1e6;
        let cells = (size_m.as_dvec2() / cell_m).round();
        require!(
            cells.to_array().iter().all(|count| (1.0..=f64::from(MAX_CELLS_ACROSS)).contains(count)),
            "size {size_m} makes {cells} cells, but each way must have 1 to {MAX_CELLS_ACROSS}"
        );
        require!(corner_m.is_finite(), "corner {corner_m} is not finite");
        require!((1..=64).contains(&mesh_stride), "mesh_stride is {mesh_stride}, but must be 1 to 64");
        require!((1..=64).contains(&lag_ticks), "lag_ticks is {lag_ticks}, but must be 1 to 64");
        let [limit_m, drift_limit_m] = [limit_m, self.drift_limit_m.unwrap_or(0.0)]
            .map(|limit_m| if limit_m == f32::INFINITY { 0.0 } else { limit_m });
        for (name, value) in [("depth", depth_m), ("limit", limit_m), ("drift_limit", drift_limit_m)] {
            require!((0.0..=MAX_DEPTH_M).contains(&value), "{name} is {value} m, but must be 0 to {MAX_DEPTH_M} m");
        }
        require!(
            (10.0..=ICE_DENSITY as f32).contains(&density),
            "density is {density}, but must be 10 to {ICE_DENSITY} kg/m³"
        );
        require!(depth_m * density <= MAX_KG_PER_M2, "depth × density is over the limit of {MAX_KG_PER_M2} kg/m²");
        Ok(Grid {
            corner_m: corner_m.as_dvec2(),
            cell_m,
            bounds: Rect::of_size(cells.as_ivec2()),
            stride: mesh_stride as i32,
        })
    }

    pub(in crate::snow) fn lying(&self) -> Cell {
        let depth = micrometres(self.depth_m);
        Cell { mass: (f64::from(depth) * f64::from(self.density)).round() as u32, depth, ..Cell::zeroed() }
    }
}
