//! The ground map and the cover map.

use std::sync::Arc;

use bytemuck::Zeroable;
use firn_shaders::passes::{BLOCKED, GAP_STEP_UM, Ground, Span, TILE, WALL_EAST};
use glam::IVec2;

use super::placed::WALL_SLICE_M;
use super::skyline::Column;
use super::{Overhead, PlacedFixture, Skyline, snap};
use crate::jobs::Jobs;
use crate::math::Rect;
use crate::snow::grid::Grid;
use crate::snow::grid::Tile;
use crate::snow::grid::amount::micrometres;

impl Overhead {
    /// Bakes these tiles, and returns those that changed.
    pub fn bake_cover(&mut self, jobs: &Jobs, tiles: Rect) -> Vec<IVec2> {
        let grid = self.grid;
        let open: (Tile<Ground>, Tile<Span>) = (Arc::new(Zeroable::zeroed()), Arc::new(Zeroable::zeroed()));
        let reaches = |placed: &&PlacedFixture, tiles: Rect| {
            !placed.reach.within(tiles.refined(TILE).grown(grid.stride)).is_empty()
        };
        let rows = jobs.map(tiles.size().y as usize, |row| {
            let row = tiles.row(row as i32);
            let in_row: Vec<_> = self.fixtures.iter().flatten().filter(|placed| reaches(placed, row)).collect();
            let changed = row.squares().filter_map(|tile| {
                let near: Vec<_> = in_row.iter().copied().filter(|placed| reaches(placed, Rect::at(tile))).collect();
                let fresh = if near.is_empty() { open.clone() } else { bake_tile(grid, &near, tile) };
                (fresh.0 != *self.grounds.tile(tile) || fresh.1 != *self.covers.tile(tile)).then_some((tile, fresh))
            });
            changed.collect::<Vec<_>>()
        });
        let adopt = |(tile, (ground, cover))| {
            *self.grounds.tile_mut(tile) = ground;
            *self.covers.tile_mut(tile) = cover;
            tile
        };
        rows.into_iter().flatten().map(adopt).collect()
    }
}

/// At least one fixture must be near.
fn bake_tile(grid: Grid, near: &[&PlacedFixture], tile: IVec2) -> (Tile<Ground>, Tile<Span>) {
    let cells = Grid::tile_cells(tile);
    let terrain = &near[0].terrain;
    let around = cells.grown(grid.stride);
    let skyline =
        Skyline::over([around.min, around.max].map(|cell| grid.centre(cell)), near.iter().copied()).on(terrain);
    let column = |cell| if grid.bounds.contains(cell) { skyline.column(grid.centre(cell)) } else { Column::default() };
    let columns: [_; _] = std::array::from_fn(|place| column(cells.square_at(place)));
    let mut grounds =
        columns.map(|column| Ground { height: micrometres(column.ground_m) as i32, traits: column.traits });
    let mut walled = columns;
    let column_at = |cell: IVec2| {
        if cells.contains(cell) { columns[cells.index_of(cell)] } else { skyline.column(grid.centre(cell)) }
    };

    for placed in near {
        let from_row = |row: i32| placed.walls.partition_point(|wall| wall.cell.y < row);
        for wall in placed.walls[from_row(cells.min.y)..from_row(cells.max.y)]
            .iter()
            .filter(|wall| cells.within(grid.bounds).contains(wall.cell))
        {
            let place = cells.index_of(wall.cell);
            if (wall.foot_m - columns[place].ground_m).abs() > WALL_SLICE_M {
                continue;
            }
            grounds[place].traits |= wall.side;
            // A wall that stands between the centres must still cast its shade and its lee.
            let beyond = column_at(wall.cell + if wall.side == WALL_EAST { IVec2::X } else { IVec2::Y });
            if (columns[place].traits | beyond.traits) & BLOCKED == 0 {
                // It is taken to reach any roof that its own fixture may have there.
                let highest_m = placed.fixture.bounds().max.y - terrain.height_m(grid.centre(wall.cell));
                let roof_m = columns[place].cover_m.max(beyond.cover_m).min(highest_m);
                let column = &mut walled[place];
                column.floor_m = column.floor_m.max(wall.top_m).max(roof_m);
                column.cover_m = column.cover_m.max(column.floor_m);
            }
        }
    }
    for cell in cells.within(grid.bounds).squares().filter(|cell| *cell % grid.stride == IVec2::ZERO) {
        grounds[cells.index_of(cell)].traits |= snap::traits(grid, &skyline, cell, column_at);
    }
    (Arc::new(grounds), Arc::new(walled.map(span)))
}

/// Packs a column for the cover map. `span.glsl` packs a gap in the same way.
fn span(column: Column) -> Span {
    let top = micrometres(column.cover_m) as i32;
    let Some(ceiling_m) = column.ceiling_m.filter(|_| column.floor_m < column.cover_m) else {
        return Span { top, gap: 0 };
    };
    let steps = |height_m: f32| (micrometres(height_m) / GAP_STEP_UM as u32).min(0xfffe);
    // A bush that reaches the ground keeps a token gap, since that marks it as shading its own cell.
    let floor = steps(column.floor_m);
    Span { top, gap: floor | steps(ceiling_m).max(floor + 1) << 16 }
}
