//! Which models lie wholly under a field's snow, and so need not be drawn.

use firn_shaders::passes::HIDING_UM;
use glam::{Vec3, Vec3Swizzles};

use crate::math::{Bounds, Rect};
use crate::snow::SnowView;
use crate::snow::grid::amount::metres;
use crate::snow::grid::{NULL_TILE, TILE_LEN, TileSet};

/// Larger things are seldom buried, and slow to check.
const MAX_TILES: usize = 64;

pub struct Burial<'a> {
    snow: SnowView<'a>,
    /// These may have been dug since the mirror's last snapshot.
    unknown: TileSet,
}

impl<'a> Burial<'a> {
    /// Returns `None` if the eye could look in under the snow, from beside it or inside it, or if that is still rising.
    pub fn seen_from(snow: SnowView<'a>, eye: Vec3) -> Option<Self> {
        let tile = snow.table.pool_tile_under(snow.table.cell_at(eye.xz())?);
        let is_above = eye.y > metres(snow.mirror.summary(tile).top_um);
        let unknown = || snow.stamps.changed_since(snow.stamps.mirrored);
        (is_above && snow.step_left == 0.0).then(|| Self { snow, unknown: unknown() })
    }

    pub fn hides(&self, bounds: Bounds) -> bool {
        let SnowView { table, mirror, .. } = self.snow;
        let grid = table.extent;
        let [min, max] = [bounds.min, bounds.max].map(|corner| grid.locate(corner.xz()).as_ivec2());
        // A triangle reaches to the next vertex.
        let cells = Rect { min, max }.grown(grid.stride + 1);
        let is_deep = |tile| {
            let pool_tile = table.pool_tile(tile);
            let summary = mirror.summary(pool_tile);
            pool_tile != NULL_TILE
                && !self.unknown.contains(pool_tile)
                && summary.open_cells as usize == TILE_LEN
                && metres(summary.min_depth_um) - bounds.max.y.max(0.0) > metres(HIDING_UM)
        };
        cells.within(grid.bounds) == cells
            && cells.area() <= MAX_TILES * TILE_LEN
            && grid.tiles_under(cells).all(is_deep)
    }
}
