//! All of a page that needs no GPU, so that a worker can make it.

use std::collections::BTreeMap;
use std::sync::Arc;

use bytemuck::Zeroable;
use firn_shaders::passes::{BLOCKED, CapSnow, Cell, MAX_DEPTH, MAX_MASS, ONE, RAISED, Skin, TILE, WARM};
use glam::{IVec2, Vec2, Vec3Swizzles};

use super::moves::{FixtureId, FixtureMoves, version_for};
use crate::error::Result;
use crate::jobs::Jobs;
use crate::math::Bounds;
use crate::snow::caps::{FittedCap, starting_snow};
use crate::snow::grid::amount::CapAmount;
use crate::snow::grid::{Grid, Paging, TileMap};
use crate::snow::scene::{Fixture, Overhead, PlacedFixture, blur_margin};
use crate::terrain::Relief;
use crate::terrain::Terrain;

/// What a worker needs from the field in order to bake one of its pages.
pub struct PageBaker {
    pub(super) paging: Paging,
    pub(super) terrain: Terrain,
    pub(super) moves: FixtureMoves,
}

/// A page that is ready to become resident.
pub struct BakedPage {
    pub key: IVec2,
    /// The page's own cells.
    pub grid: Grid,
    pub overhead: Overhead,
    pub caps: Vec<FittedCap>,
    pub snow: PageSnow,
    /// The snow of the stored caps whose fixtures have gone or changed, and the space that each took up.
    pub orphaned_caps: Vec<(CapAmount, Bounds)>,
    pub(super) fixture_indices: BTreeMap<FixtureId, usize>,
    /// It has taken in this many of the field's moves.
    pub(super) moves_seen: u64,
}

/// All that the weather and edits have done to a page.
pub struct PageSnow {
    pub cells: TileMap<Cell>,
    pub skins: TileMap<Skin>,
    /// The points of all its caps, one cap after another.
    pub caps: Vec<CapSnow>,
}

impl PageBaker {
    /// Returns a fixture that may move as a page should hold it, if it affects the page at all.
    pub fn version_for(&self, key: IVec2, fixture: &Fixture) -> Option<Fixture> {
        version_for(self.paging, &self.terrain, key, fixture)
    }

    /// Bakes a bare page, with the lees of a wind toward `heading`. Fixtures that have an id can be moved later.
    pub fn bake(
        &self,
        jobs: &Jobs,
        key: IVec2,
        fixtures: impl Iterator<Item = (Option<FixtureId>, Fixture)>,
        heading: Option<Vec2>,
    ) -> Result<BakedPage> {
        let grid = self.paging.page_grid(key);
        let unmoved = fixtures.filter(|(id, _)| id.is_none_or(|id| !self.moves.has_moved(id)));
        let moved = self.moves.since(0).filter_map(|(id, fixture)| Some((Some(id), self.version_for(key, fixture?)?)));
        let (ids, fixtures): (Vec<_>, Vec<_>) = unmoved.chain(moved).unzip();

        // The maps run on into the neighbouring pages, so that no blur stops at this one's edge.
        let apron = (blur_margin(grid) + grid.stride + TILE - 1) / TILE * TILE;
        let with_apron = grid.over(grid.bounds.grown(apron).within(self.paging.grid.bounds));
        fixtures.iter().try_for_each(|fixture| fixture.check(self.paging.grid, &self.terrain))?;
        let placed = PlacedFixture::all(jobs, with_apron, &self.terrain, fixtures);
        let overhead = Overhead::new(jobs, with_apron, self.paging.is_bounded(), placed, heading);
        let all = &overhead.fixtures;
        let caps = jobs.map(all.len(), |index| FittedCap::among(grid, all[index].as_ref(), all));
        let snow = PageSnow {
            cells: TileMap::zeroed(grid.tiles()),
            skins: TileMap::zeroed(grid.tiles()),
            caps: starting_snow(&caps, Cell::zeroed()),
        };
        let fixture_indices = ids.into_iter().enumerate().filter_map(|(index, id)| Some((id?, index))).collect();
        let moves_seen = self.moves.count();
        Ok(BakedPage { key, grid, overhead, caps, snow, orphaned_caps: Vec::new(), fixture_indices, moves_seen })
    }
}

impl BakedPage {
    /// Lays snow on the caps, and on all ground where no solid or warm fixture stands. Crags have shed theirs already.
    pub fn lay_starting_snow(&mut self, lying: Cell, relief: Option<&Relief>) {
        self.snow.caps = starting_snow(&self.caps, lying);
        self.snow.cells = TileMap::filled(self.grid.tiles(), lying);
        for tile in self.grid.tiles().squares() {
            let grounds = self.overhead.grounds.tile(tile);
            for (place, cell) in Grid::tile_cells(tile).squares().enumerate() {
                if !self.grid.bounds.contains(cell) || grounds[place].traits & (BLOCKED | RAISED | WARM) != 0 {
                    Arc::make_mut(self.snow.cells.tile_mut(tile))[place] = Cell::zeroed();
                } else if let Some(relief) = relief {
                    let share = relief.shares.linear(self.grid.centre(cell));
                    Arc::make_mut(self.snow.cells.tile_mut(tile))[place] = scaled(lying, share);
                }
            }
        }
    }

    /// Thins the starting snow, which was `lying`, to the share of it that `share_at` gives for each x and z.
    pub fn thin_snow(&mut self, lying: Cell, share_at: impl Fn(Vec2) -> f32) {
        let thin = |cell: &mut Cell, whole_um: f64, at: Vec2| {
            let depth = cell.depth.min((whole_um * f64::from(share_at(at))).round() as u32);
            cell.mass = (u64::from(cell.mass) * u64::from(depth) / u64::from(cell.depth.max(1))) as u32;
            cell.depth = depth;
        };
        for at in self.grid.bounds.squares() {
            let cell = self.snow.cells.cell_mut(at);
            thin(cell, cell.depth.into(), self.grid.centre(at));
        }
        // A narrow cap may have had no room for the whole, and still have room for its share.
        for (snow, point) in self.snow.caps.iter_mut().zip(self.caps.iter().flat_map(|cap| &cap.points)) {
            thin(&mut snow.cell, f64::from(lying.depth) * f64::from(point.share) / f64::from(ONE), point.position.xz());
        }
    }
}

/// Returns a multiple of some snow, up to what a cell can hold.
fn scaled(snow: Cell, share: f32) -> Cell {
    let share = f64::from(share)
        .min(f64::from(MAX_MASS) / f64::from(snow.mass))
        .min(f64::from(MAX_DEPTH) / f64::from(snow.depth));
    let depth = (f64::from(snow.depth) * share).ceil() as u32;
    Cell { mass: (f64::from(snow.mass) * share) as u32, depth: depth.min(MAX_DEPTH), ..snow }
}
