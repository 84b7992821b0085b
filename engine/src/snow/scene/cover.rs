//! The ground map and the cover map.

use std::borrow::Cow;
use std::sync::Arc;

use bytemuck::Pod;
use firn_shaders::passes::{BLOCKED, GAP_STEP_UM, Ground, Span, TILE, WALL_EAST};
use glam::IVec2;

use super::columns::ColumnMap;
use super::placed::WALL_SLICE_M;
use super::skyline::Column;
use super::{Overhead, PlacedFixture, Skyline, snap};
use crate::jobs::Jobs;
use crate::math::Rect;
use crate::snow::grid::amount::micrometres;
use crate::snow::grid::{Grid, Tile, is_same};

/// With fewer tiles than this, waking workers would take as long as baking them.
const MIN_SHARED_TILES: usize = 24;

/// What a bake of the cover has changed.
pub struct Rebaked {
    pub tiles: Vec<IVec2>,
    /// These hold every cell whose ground differs.
    pub ground_cells: Rect,
}

struct FreshTile {
    tile: IVec2,
    ground: Tile<Ground>,
    cover: Tile<Span>,
    ground_cells: Rect,
    highest_um: i32,
}

impl Overhead {
    pub fn bake_cover(&mut self, jobs: &Jobs, tiles: Rect) -> Rebaked {
        let reaches = |placed: &&PlacedFixture, tiles: Rect| {
            !placed.reach.within(tiles.refined(TILE).grown(self.grid.stride)).is_empty()
        };
        let around: Vec<_> = self.fixtures.iter().flatten().filter(|placed| reaches(placed, tiles)).collect();
        let bake_row = |row: usize| {
            let row = tiles.row(row as i32);
            let in_row: Vec<_> = around.iter().copied().filter(|placed| reaches(placed, row)).collect();
            let mut near = Vec::with_capacity(in_row.len());
            let changed = row.squares().filter_map(|tile| {
                near.clear();
                near.extend(in_row.iter().copied().filter(|placed| reaches(placed, Rect::at(tile))));
                self.rebaked(&near, tile)
            });
            changed.collect::<Vec<_>>()
        };
        let row_count = tiles.size().y as usize;
        let rows = match tiles.area() {
            ..MIN_SHARED_TILES => (0..row_count).map(bake_row).collect(),
            _ => jobs.map(row_count, bake_row),
        };
        let mut rebaked = Rebaked { tiles: Vec::new(), ground_cells: Rect::of_size(IVec2::ZERO) };
        for FreshTile { tile, ground, cover, ground_cells, highest_um } in rows.into_iter().flatten() {
            *self.grounds.tile_mut(tile) = ground;
            *self.covers.tile_mut(tile) = cover;
            self.highest_um = self.highest_um.max(highest_um);
            rebaked.tiles.push(tile);
            rebaked.ground_cells = rebaked.ground_cells.with(ground_cells);
        }
        rebaked
    }

    /// Bakes a tile, and returns it if it has changed.
    fn rebaked(&self, near: &[&PlacedFixture], tile: IVec2) -> Option<FreshTile> {
        let baked = (!near.is_empty()).then(|| bake_tile(self.grid, near, tile));
        let (ground, cover) = baked.as_ref().unwrap_or(&self.open);
        let before = self.grounds.tile(tile);
        if is_same(ground, before) && is_same(cover, self.covers.tile(tile)) {
            return None;
        }
        Some(FreshTile {
            tile,
            ground: shared_if_same(ground, &self.open.0),
            cover: shared_if_same(cover, &self.open.1),
            ground_cells: differing_cells(tile, ground, before),
            highest_um: cover.iter().map(|span| span.top).fold(0, i32::max),
        })
    }
}

/// Returns the least rectangle around the cells in which two versions of a tile differ.
fn differing_cells(tile: IVec2, a: &Tile<Ground>, b: &Tile<Ground>) -> Rect {
    let rows = (0..).zip(a.chunks(TILE as usize).zip(b.chunks(TILE as usize)));
    let stretches = rows.filter_map(|(z, (a, b))| {
        let first = a.iter().zip(b).position(|(a, b)| a != b)?;
        let last = a.iter().zip(b).rposition(|(a, b)| a != b)?;
        Some(Rect { min: tile * TILE + IVec2::new(first as i32, z), max: tile * TILE + IVec2::new(last as i32, z) + 1 })
    });
    stretches.fold(Rect::of_size(IVec2::ZERO), Rect::with)
}

fn shared_if_same<T: Pod>(tile: &Tile<T>, shared: &Tile<T>) -> Tile<T> {
    if is_same(tile, shared) { shared } else { tile }.clone()
}

/// At least one fixture must be near.
fn bake_tile(grid: Grid, near: &[&PlacedFixture], tile: IVec2) -> (Tile<Ground>, Tile<Span>) {
    let cells = Grid::tile_cells(tile);
    let terrain = &near[0].terrain;
    let around = cells.grown(grid.stride);
    let skyline =
        Skyline::over([around.min, around.max].map(|cell| grid.centre(cell)), near.iter().copied()).on(terrain);
    let mut columns = ColumnMap::of(&skyline, grid, cells.grown(1));
    for beyond_border in cells.without(grid.bounds) {
        columns.set(beyond_border, Column::default());
    }
    let ground = |column: Column| Ground { height: micrometres(column.ground_m) as i32, traits: column.traits };
    let mut grounds = columns.packed(cells.min, ground);
    let mut walled = Cow::Borrowed(&columns);
    let column_at =
        |cell| if columns.cells.contains(cell) { columns.get(cell) } else { skyline.column(grid.centre(cell)) };

    for placed in near {
        let from_row = |row: i32| placed.walls.partition_point(|wall| wall.cell.y < row);
        for wall in placed.walls[from_row(cells.min.y)..from_row(cells.max.y)]
            .iter()
            .filter(|wall| cells.within(grid.bounds).contains(wall.cell))
        {
            let here = columns.get(wall.cell);
            if (wall.foot_m - here.ground_m).abs() > WALL_SLICE_M {
                continue;
            }
            grounds[cells.index_of(wall.cell)].traits |= wall.side;
            // A wall that stands between the centres must still cast its shade and its lee.
            let beyond = column_at(wall.cell + if wall.side == WALL_EAST { IVec2::X } else { IVec2::Y });
            if (here.traits | beyond.traits) & BLOCKED == 0 {
                // It is taken to reach any roof that its own fixture may have there.
                let highest_m = placed.fixture.bounds().max.y - terrain.height_m(grid.centre(wall.cell));
                let roof_m = here.cover_m.max(beyond.cover_m).min(highest_m);
                let mut column = walled.get(wall.cell);
                column.floor_m = column.floor_m.max(wall.top_m).max(roof_m);
                column.cover_m = column.cover_m.max(column.floor_m);
                walled.to_mut().set(Rect::at(wall.cell), column);
            }
        }
    }
    let vertices = |cells: Rect| {
        let first = (cells.min + grid.stride - 1).div_euclid(IVec2::splat(grid.stride));
        Rect { min: first, max: cells.coarsened(grid.stride).max }.squares().map(|vertex| vertex * grid.stride)
    };
    let further = around.within(grid.bounds).without(columns.cells).flat_map(vertices).map(column_at);
    if snap::may_have_steps(columns.distinct.iter().copied().chain(further)) {
        for cell in vertices(cells.within(grid.bounds)) {
            grounds[cells.index_of(cell)].traits |= snap::traits(grid, &skyline, cell, column_at);
        }
    }
    (Arc::new(grounds), Arc::new(walled.packed(cells.min, span)))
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
