//! Between the world's metres and the field's cells and tiles.

use firn_shaders::passes::{TILE, TILE_CELLS};
use glam::{DVec2, IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::error::{Result, require};
use crate::math::Rect;

/// Nearer than these, no shape's integer arithmetic can overflow.
const FURTHEST_M: f64 = 10_000.0;
const HIGHEST_M: f32 = 1_000.0;
/// Cells wider than this blur a boot, so they carry prints at a quarter of their width.
const WIDEST_SHARP_CELL_M: f64 = 0.06;

#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub corner_m: DVec2,
    pub cell_m: f64,
    pub cells: IVec2,
    /// Cells from one drawn vertex to the next.
    pub stride: i32,
}

impl Grid {
    pub fn bounds(self) -> Rect {
        Rect::of_size(self.cells)
    }

    /// A tile's number is its index in this rectangle.
    pub fn tiles(self) -> Rect {
        self.bounds().coarsened(TILE)
    }

    /// The numbers of the tiles that hold any of `cells`.
    pub fn tiles_under(self, cells: Rect) -> impl Iterator<Item = u32> {
        cells.within(self.bounds()).coarsened(TILE).squares().map(move |tile| self.tiles().index_of(tile) as u32)
    }

    pub fn cells_of(self, tile: u32) -> Rect {
        Self::tile_cells(self.tiles().square_at(tile as usize)).within(self.bounds())
    }

    /// All 16×16, even those beyond the border.
    pub fn tile_cells(tile: IVec2) -> Rect {
        Rect::at(tile).refined(TILE)
    }

    /// In cells from the corner, so a cell's centre is at a half.
    pub fn locate(self, position: Vec2) -> DVec2 {
        (position.as_dvec2() - self.corner_m) / self.cell_m
    }

    pub fn position(self, located: DVec2) -> Vec2 {
        (self.corner_m + located * self.cell_m).as_vec2()
    }

    pub fn centre(self, cell: IVec2) -> Vec2 {
        self.position(cell.as_dvec2() + 0.5)
    }

    /// Where a cell is in the GPU's buffers.
    pub fn index_of(self, cell: IVec2) -> u32 {
        let within = cell % TILE;
        self.tiles().index_of(cell / TILE) as u32 * TILE_CELLS + (within.y * TILE + within.x) as u32
    }

    pub fn has_fine_prints(self) -> bool {
        self.cell_m > WIDEST_SHARP_CELL_M
    }

    pub fn covers(self, position: Vec2) -> bool {
        // The far border counts, though a float may put it a hair outside.
        let located = self.locate(position);
        located.cmpge(DVec2::ZERO).all() && located.cmple(self.cells.as_dvec2() + 1e-3).all()
    }

    pub fn nearest_cell(self, position: Vec2) -> IVec2 {
        self.locate(position).as_ivec2().clamp(IVec2::ZERO, self.cells - 1)
    }

    pub fn cell_area_m2(self) -> f64 {
        self.cell_m * self.cell_m
    }

    pub fn check_spots(self, spots: &[Vec2]) -> Result<()> {
        for spot in spots {
            let away = spot.as_dvec2() - self.corner_m;
            let is_near = away.abs().cmple(self.cells.as_dvec2() * self.cell_m + FURTHEST_M).all();
            require!(is_near, "{spot} is not within {FURTHEST_M} m of the snow");
        }
        Ok(())
    }

    pub fn check_points(self, points: &[Vec3]) -> Result<()> {
        points.iter().try_for_each(|point| {
            require!(point.y.abs() <= HIGHEST_M, "{point} is not within {HIGHEST_M} m of the ground");
            self.check_spots(&[point.xz()])
        })
    }
}
