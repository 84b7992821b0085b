//! Cells, tiles and pages, and their places in the world.
//!
//! A cell is the smallest square of snow, a tile is 16×16 cells, and a page is a rectangle of tiles that
//! is resident or not as a whole. All three are counted from the field's corner, and may be negative.

pub mod amount;
mod mesh;
mod page_table;
mod settings;
mod tile_map;
mod tile_set;

use firn_shaders::passes::{TILE, TILE_CELLS};
use glam::{DVec2, IVec2, Vec2, Vec3, Vec3Swizzles};
pub use page_table::{NULL_TILE, PageTable, Paging};
pub use settings::{MAX_CELL_M, MAX_CELLS_ACROSS, MAX_FINE_CELL_M, SnowSettings};
pub use tile_map::{Tile, TileMap, is_same, place_in_tile};
pub use tile_set::{TileSet, WORD_LEN, set_bits, words_of_run};

use crate::error::{Result, require};
use crate::math::Rect;
use crate::terrain::Terrain;

pub const TILE_LEN: usize = TILE_CELLS as usize;
/// Nearer than these, no shape's integer arithmetic can overflow.
const MAX_DISTANCE_M: f64 = 10_000.0;
const MAX_HEIGHT_M: f32 = 1_000.0;
/// Cells wider than this blur a boot, so they carry prints at a quarter of their width.
const WIDEST_SHARP_CELL_M: f64 = 0.06;

/// A rectangle of a field's cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    /// The north-west corner of cell (0, 0).
    pub corner_m: DVec2,
    pub cell_m: f64,
    /// These start at the corner of a tile.
    pub bounds: Rect,
    /// The number of cells from one drawn vertex to the next.
    pub stride: i32,
}

impl Grid {
    /// Returns another rectangle of the same field.
    pub fn over(self, bounds: Rect) -> Self {
        Self { bounds, ..self }
    }

    /// Returns its tiles. A tile's number in this grid is its index among them.
    #[inline]
    pub fn tiles(self) -> Rect {
        self.bounds.coarsened(TILE)
    }

    /// Returns the tiles that hold any of `cells`.
    #[inline]
    pub fn tiles_under(self, cells: Rect) -> impl Iterator<Item = IVec2> {
        cells.within(self.bounds).coarsened(TILE).squares()
    }

    /// Returns all 16×16 cells of a tile, even those beyond the border.
    pub fn tile_cells(tile: IVec2) -> Rect {
        Rect::at(tile).refined(TILE)
    }

    /// Converts metres to cells, so that a cell's centre is at a half.
    #[inline]
    pub fn locate(self, position: Vec2) -> DVec2 {
        (position.as_dvec2() - self.corner_m) / self.cell_m
    }

    pub fn position(self, located: DVec2) -> Vec2 {
        (self.corner_m + located * self.cell_m).as_vec2()
    }

    #[inline]
    pub fn centre(self, cell: IVec2) -> Vec2 {
        self.position(cell.as_dvec2() + 0.5)
    }

    pub fn has_fine_prints(self) -> bool {
        self.cell_m > WIDEST_SHARP_CELL_M
    }

    #[inline]
    pub fn contains(self, position: Vec2) -> bool {
        // The far border counts, though a float may put it a hair outside.
        let located = self.locate(position);
        located.cmpge(self.bounds.min.as_dvec2()).all() && located.cmple(self.bounds.max.as_dvec2() + 1e-3).all()
    }

    #[inline]
    pub fn nearest_cell(self, position: Vec2) -> IVec2 {
        floored(self.locate(position)).clamp(self.bounds.min, self.bounds.max - 1)
    }

    /// Returns the cells that a box in metres touches.
    pub fn cells_between(self, min_m: Vec2, max_m: Vec2) -> Rect {
        let [min, last] = [min_m, max_m].map(|corner| floored(self.locate(corner)));
        Rect { min, max: last.saturating_add(IVec2::ONE) }.within(self.bounds)
    }

    pub fn cell_area_m2(self) -> f64 {
        self.cell_m * self.cell_m
    }

    pub fn cell_area_mm2(self) -> u128 {
        (self.cell_area_m2() * 1e6).round() as u128
    }

    pub fn check_spots(self, spots: &[Vec2]) -> Result<()> {
        for spot in spots {
            let away = spot.as_dvec2() - self.corner_m;
            let is_near = away.abs().cmple(self.bounds.max.as_dvec2() * self.cell_m + MAX_DISTANCE_M).all();
            require!(is_near, "{spot} is not within {MAX_DISTANCE_M} m of the snow");
        }
        Ok(())
    }

    pub fn check_points(self, terrain: &Terrain, points: &[Vec3]) -> Result<()> {
        for point in points {
            let is_near = terrain.flattened(*point).y.abs() <= MAX_HEIGHT_M;
            require!(is_near, "{point} is not within {MAX_HEIGHT_M} m of the ground");
            self.check_spots(&[point.xz()])?;
        }
        Ok(())
    }
}

/// Returns the cells whose centres lie in a box that is given in cells.
pub fn centres_between(min: DVec2, max: DVec2) -> Rect {
    Rect { min: IVec2::ZERO.saturating_sub(floored(0.5 - min)), max: floored(max + 0.5) }
}

/// Rounds to the nearest whole number, and halves away from 0. Like [`floored`], it spares a call to the maths library.
#[inline]
pub fn rounded(value: f64) -> i32 {
    (value + 0.5f64.next_down().copysign(value)) as i32
}

/// Rounds down. `floor` would call the maths library on x86-64, and every query does this several times.
#[inline]
pub fn floored(located: DVec2) -> IVec2 {
    let truncated = located.as_ivec2();
    truncated.saturating_sub(located.cmplt(truncated.as_dvec2()).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_agrees_with_the_maths_library_on_each_side_of_a_half() {
        for whole in [0.0, 1.0, 2.0, 1023.0, 65_536.0, 1e9, 1e12] {
            let half: f64 = whole + 0.5;
            for value in [whole, half.next_down(), half, half.next_up()].into_iter().flat_map(|value| [value, -value]) {
                assert_eq!(rounded(value), value.round() as i32, "{value}");
            }
        }
    }
}
