//! The resident pages, which keep the page table and the GPU's copy of their maps up to date.

mod baked;
mod moves;
mod page;

use std::sync::Arc;

pub use baked::{BakedPage, PageBaker, PageSnow};
use bytemuck::{Pod, Zeroable};
use firn_shaders::passes::{Cell, GAP_STEP_UM, Ground, Skin, Span};
use glam::{IVec2, Vec3, Vec3Swizzles};
pub use moves::FixtureId;
use moves::{FixtureMoves, version_for};
pub use page::{Disturbance, Page};

use crate::error::Result;
use crate::geometry::Hit;
use crate::graph::{Buffer, Frame};
use crate::math::Rect;
use crate::snow::caps::Caps;
use crate::snow::grid::{PageTable, Paging, TILE_LEN, Tile, TileMap, place_in_tile};
use crate::snow::scene::{ChangedTiles, Fixture, OPEN, Role, WindMaps};
use crate::snow::state::{NULL_GROUND, Pools, upload_tiles};

pub struct Pages {
    pub table: PageTable,
    /// These are in the order of their keys, so that no result depends on which slot a page got.
    resident: Vec<Page>,
    /// The ground of each pool tile.
    grounds: Vec<Tile<Ground>>,
    moves: FixtureMoves,
    /// The tiles whose ground has changed since they were last taken.
    regrounded: Vec<IVec2>,
}

impl Pages {
    pub fn new(paging: Paging) -> Self {
        let null_tile = Arc::new([NULL_GROUND; TILE_LEN]);
        Self {
            table: PageTable::new(paging),
            resident: Vec::new(),
            grounds: vec![null_tile; paging.pool_len()],
            moves: FixtureMoves::default(),
            regrounded: Vec::new(),
        }
    }

    pub fn baker(&self) -> PageBaker {
        PageBaker { paging: self.table.paging, moves: self.moves.clone() }
    }

    pub fn all(&self) -> &[Page] {
        &self.resident
    }

    pub fn all_mut(&mut self) -> &mut [Page] {
        &mut self.resident
    }

    pub fn get(&self, key: IVec2) -> Option<&Page> {
        self.resident.iter().find(|page| page.key == key)
    }

    pub fn get_mut(&mut self, key: IVec2) -> Option<&mut Page> {
        self.resident.iter_mut().find(|page| page.key == key)
    }

    /// Returns a cell's ground. A cell that is not resident has [`NULL_GROUND`].
    #[inline]
    pub fn ground(&self, cell: IVec2) -> Ground {
        self.grounds[self.table.pool_tile_under(cell) as usize][place_in_tile(cell)]
    }

    /// Returns the height of what stands on a resident cell, or of its ground, in µm. What hangs over it does not count.
    pub fn standing_top_um(&self, cell: IVec2) -> i32 {
        let Some(page) = self.get(self.table.paging.page_under(cell)) else { return 0 };
        let Span { top, gap } = page.overhead.covers[cell];
        if gap == 0 { top } else { i32::from(gap as u16) * GAP_STEP_UM }
    }

    /// Returns whether a solid that is more than ground may stand on any of these cells.
    pub fn may_have_walls(&self, cells: Rect) -> bool {
        let near = self.resident.iter().filter(|page| !page.grid.bounds.within(cells).is_empty());
        let mut fixtures = near.flat_map(|page| page.overhead.fixtures.iter().flatten());
        fixtures.any(|placed| placed.role() == Role::Solid && !placed.low && !placed.reach.within(cells).is_empty())
    }

    pub fn ground_tile(&self, pool_tile: usize) -> &Tile<Ground> {
        &self.grounds[pool_tile]
    }

    /// Makes a page resident in a slot that the table has offered, and returns its cells.
    pub fn insert(
        &mut self,
        frame: &mut Frame,
        pools: &mut Pools,
        slot: usize,
        baked: BakedPage,
    ) -> Result<TileMap<Cell>> {
        let BakedPage { key, grid, overhead, caps, snow, fixture_indices, moves_seen } = baked;
        let caps = Caps::new(frame, caps, &snow.caps)?;
        self.table.insert(slot, key);
        pools.upload_table(frame, &self.table)?;
        pools.clear_slot(frame, &self.table, slot, OPEN);
        let tiles: Vec<_> = grid.tiles().squares().collect();
        self.upload_unless(frame, &mut pools.cells, &snow.cells, &tiles, Some(Cell::zeroed()))?;
        self.upload_unless(frame, &mut pools.skins, &snow.skins, &tiles, Some(Skin::zeroed()))?;
        self.upload_unless(frame, &mut pools.grounds, &overhead.grounds, &tiles, Some(Ground::zeroed()))?;
        self.upload_unless(frame, &mut pools.covers, &overhead.covers, &tiles, Some(Span::zeroed()))?;
        self.upload_unless(frame, &mut pools.exposures, &overhead.exposures, &tiles, Some(OPEN))?;
        for &tile in &tiles {
            self.grounds[self.table.pool_tile(tile) as usize] = overhead.grounds.tile(tile).clone();
        }

        let disturbance = Disturbance::None;
        let page =
            Page { key, slot, grid, overhead, caps, disturbance, shaded_from: None, revision: 0, fixture_indices };
        let index = self.resident.partition_point(|other| other.key.to_array() < key.to_array());
        self.resident.insert(index, page);
        let missed: Vec<_> = self.moves.since(moves_seen).map(|(id, fixture)| (id, fixture.cloned())).collect();
        for (id, fixture) in missed {
            self.place_in(frame, pools, index, (id, fixture.as_ref()), 0.0)?;
        }
        Ok(snow.cells)
    }

    /// Takes a page out of the table. Its slot stays in use until the table frees it.
    pub fn remove(&mut self, frame: &mut Frame, pools: &mut Pools, key: IVec2) -> Result<()> {
        if let Some(index) = self.resident.iter().position(|page| page.key == key) {
            self.table.remove(self.resident.remove(index).slot);
            pools.upload_table(frame, &self.table)?;
        }
        Ok(())
    }

    /// Adds, moves or removes a fixture in every page that it reaches, now and whenever one arrives.
    pub fn place(
        &mut self,
        frame: &mut Frame,
        pools: &mut Pools,
        id: FixtureId,
        fixture: Option<Fixture>,
        air_c: f32,
    ) -> Result<()> {
        if let Some(fixture) = &fixture {
            fixture.check(self.table.paging.grid)?;
        }
        for index in 0..self.resident.len() {
            self.place_in(frame, pools, index, (id, fixture.as_ref()), air_c)?;
        }
        self.moves.record(id, fixture);
        Ok(())
    }

    /// Notes that an edit has touched some cells.
    pub fn disturb(&mut self, cells: Rect, disturbance: Disturbance) {
        for page in &mut self.resident {
            if page.disturbance < disturbance && !page.grid.bounds.within(cells).is_empty() {
                page.disturbance = disturbance;
            }
        }
    }

    pub fn is_removed(&self, id: FixtureId) -> bool {
        self.moves.is_removed(id)
    }

    /// Gives a page the maps of a wind, if it lacks them.
    pub fn turn_wind(&mut self, frame: &mut Frame, pools: &mut Pools, key: IVec2, wind: WindMaps) -> Result<()> {
        let Some(page) = self.get_mut(key).filter(|page| !page.overhead.has_wind(wind)) else { return Ok(()) };
        let changed = page.overhead.turn_wind(frame.jobs(), wind);
        self.upload(frame, pools, key, changed)
    }

    /// Sends the tiles that a bake has changed in a page's maps to the GPU.
    pub fn upload(&mut self, frame: &mut Frame, pools: &mut Pools, key: IVec2, changed: ChangedTiles) -> Result<()> {
        let Some(index) = self.resident.iter().position(|page| page.key == key) else { return Ok(()) };
        let Page { grid, overhead, .. } = &self.resident[index];
        let [regrounded, exposed, waked] = [changed.regrounded, changed.exposed, changed.waked].map(|mut tiles| {
            tiles.retain(|&tile| grid.tiles().contains(tile));
            tiles
        });
        self.upload_unless(frame, &mut pools.grounds, &overhead.grounds, &regrounded, None)?;
        self.upload_unless(frame, &mut pools.covers, &overhead.covers, &regrounded, None)?;
        self.upload_unless(frame, &mut pools.exposures, &overhead.exposures, &exposed, None)?;
        self.upload_unless(frame, &mut pools.wakes, &overhead.wakes, &waked, None)?;
        for &tile in &regrounded {
            self.grounds[self.table.pool_tile(tile) as usize] = overhead.grounds.tile(tile).clone();
        }
        self.regrounded.extend(regrounded);
        Ok(())
    }

    /// Lends the tiles whose ground has changed. The caller clears the list once it has dealt with them.
    pub fn regrounded(&mut self) -> &mut Vec<IVec2> {
        &mut self.regrounded
    }

    pub fn has_regrounded(&self) -> bool {
        !self.regrounded.is_empty()
    }

    /// Returns the first solid fixture on the way from `from` to `to`. Low ones are ground, and do not count.
    pub fn first_solid(&self, from: Vec3, to: Vec3) -> Option<Hit> {
        let crossed = self.table.paging.grid.cells_between(from.min(to).xz(), from.max(to).xz());
        // A bounded field's fixtures may stand beyond its border.
        let is_near = |page: &&Page| self.table.paging.is_bounded() || !page.grid.bounds.within(crossed).is_empty();
        let fixtures = self.resident.iter().filter(is_near).flat_map(|page| page.overhead.fixtures.iter().flatten());
        let solids = fixtures.filter(|placed| placed.role() == Role::Solid && !placed.low);
        let hits = solids.filter_map(|placed| placed.fixture.shape.collider.cast_ray(from, to));
        hits.min_by(|a, b| a.distance_m.total_cmp(&b.distance_m))
    }

    fn place_in(
        &mut self,
        frame: &mut Frame,
        pools: &mut Pools,
        index: usize,
        (id, fixture): (FixtureId, Option<&Fixture>),
        air_c: f32,
    ) -> Result<()> {
        let key = self.resident[index].key;
        self.resident[index].shaded_from = None;
        let changed = self.resident[index].remove(frame, id)?;
        self.upload(frame, pools, key, changed)?;
        let Some(fixture) = fixture.and_then(|fixture| version_for(self.table.paging, key, fixture)) else {
            return Ok(());
        };
        let changed = self.resident[index].add(frame, id, fixture, air_c)?;
        self.upload(frame, pools, key, changed)
    }

    /// Uploads some of a map's tiles, but not those that hold only the value that the pool `has` already.
    fn upload_unless<T: Pod>(
        &self,
        frame: &mut Frame,
        pool: &mut Buffer<T>,
        map: &TileMap<T>,
        tiles: &[IVec2],
        has: Option<T>,
    ) -> Result<()> {
        let known = has.map(|value| [value; TILE_LEN]);
        let as_bytes = bytemuck::cast_slice::<T, u8>;
        let is_new = |tile: &Tile<T>| known.as_ref().is_none_or(|known| as_bytes(known) != as_bytes(&tile[..]));
        let tiles = tiles.iter().map(|&tile| (self.table.pool_tile(tile), map.tile(tile)));
        upload_tiles(frame, pool, tiles.filter(|(_, tile)| is_new(tile)).collect())
    }
}
