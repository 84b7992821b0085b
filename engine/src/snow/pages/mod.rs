//! The resident pages, which keep the page table and the GPU's copy of their maps up to date.

mod baked;
mod moves;
mod page;
mod placing;
mod ready;

use std::sync::Arc;

pub use baked::{BakedPage, PageBaker, PageSnow};
use bytemuck::Pod;
use firn_shaders::passes::{GAP_STEP_UM, Ground, Span};
use glam::{IVec2, Vec3, Vec3Swizzles};
pub use moves::FixtureId;
use moves::FixtureMoves;
pub use page::{Disturbance, Page};
pub use placing::{LooseCap, Placing};
pub use ready::ReadyPage;

use crate::error::Result;
use crate::geometry::Hit;
use crate::graph::{Buffer, Frame, PreparedBytes};
use crate::jobs::Priority;
use crate::math::Rect;
use crate::profile::zone;
use crate::snow::caps::{CapMasses, CapSum, PendingCapSum};
use crate::snow::grid::amount::CapAmount;
use crate::snow::grid::{PageTable, Paging, TILE_LEN, Tile, TileMap, place_in_tile};
use crate::snow::ledger::CapTotals;
use crate::snow::scene::{ChangedTiles, OPEN, Role, WindMaps};
use crate::snow::state::{NULL_GROUND, Pools, upload_tiles};
use crate::terrain::Terrain;

/// A fixture that has not moved for this long has come to rest.
const RESTING_TICKS: u32 = 30;

pub struct Pages {
    pub table: PageTable,
    /// Every height in the pages' maps counts from this.
    pub terrain: Terrain,
    pub cap_masses: CapMasses,
    /// These are in the order of their keys, so that no result depends on which slot a page got.
    resident: Vec<Page>,
    /// The ground of each pool tile.
    grounds: Vec<Tile<Ground>>,
    moves: FixtureMoves,
    /// The tiles whose ground has changed since they were last taken.
    regrounded: Vec<IVec2>,
}

impl Pages {
    pub fn new(paging: Paging, terrain: Terrain) -> Self {
        let null_tile = Arc::new([NULL_GROUND; TILE_LEN]);
        Self {
            table: PageTable::new(paging),
            terrain,
            cap_masses: CapMasses::new(paging.slots),
            resident: Vec::new(),
            grounds: vec![null_tile; paging.pool_len()],
            moves: FixtureMoves::default(),
            regrounded: Vec::new(),
        }
    }

    pub fn baker(&self) -> PageBaker {
        PageBaker { paging: self.table.paging, terrain: self.terrain.clone(), moves: self.moves.clone() }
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

    /// Makes a page resident in a slot that the table has offered, and books the snow on its caps. Returns the caps of
    /// the fixtures that were removed while it was being baked.
    pub fn insert(
        &mut self,
        frame: &mut Frame,
        pools: &mut Pools,
        slot: usize,
        (ready, bytes): (ReadyPage, Option<&PreparedBytes>),
        totals: &mut CapTotals,
    ) -> Result<Vec<LooseCap>> {
        let ReadyPage { baked, caps, cap_mass, maps, .. } = ready;
        let cap_mass = cap_mass as i128;
        self.table.insert(slot, baked.key);
        pools.upload_table(frame, &self.table)?;
        pools.clear_slot(frame, &self.table, slot, OPEN);
        let pool_tiles = self.table.paging.pool_tiles(slot);
        maps.upload(frame, pools, pool_tiles.start as u32, (&baked, bytes))?;
        let BakedPage { key, grid, overhead, fixture_indices, moves_seen, .. } = baked;
        for (pool_tile, tile) in pool_tiles.zip(grid.tiles().squares()) {
            self.grounds[pool_tile] = overhead.grounds.tile(tile).clone();
        }

        let disturbance = Disturbance::None;
        let page = Page {
            key,
            slot,
            grid,
            overhead,
            caps,
            disturbance,
            shaded_from: None,
            revision: 0,
            moving: Default::default(),
            still_ticks: 0,
            fixture_indices,
        };
        let index = self.resident.partition_point(|other| other.key.to_array() < key.to_array());
        self.resident.insert(index, page);
        let missed: Vec<_> = self.moves.since(moves_seen).map(|(id, fixture)| (id, fixture.cloned())).collect();
        self.cap_masses.change(slot, cap_mass);
        totals.arrived += cap_mass;
        let mut loose = Vec::new();
        for (id, fixture) in missed {
            let placing = Placing { id, fixture: fixture.as_ref(), air_c: 0.0, snow: CapAmount::default() };
            loose.extend(self.place_in(frame, pools, &[key], placing)?.loose);
        }
        Ok(loose)
    }

    /// Takes a page out of the table. Its slot stays in use until the table frees it.
    pub fn remove(&mut self, frame: &mut Frame, pools: &mut Pools, key: IVec2) -> Result<()> {
        if let Some(index) = self.resident.iter().position(|page| page.key == key) {
            let page = self.resident.remove(index);
            self.table.remove(page.slot);
            // It has thousands of tiles and points to free.
            frame.jobs().spawn(Priority::Background, move || drop(page));
            pools.upload_table(frame, &self.table)?;
        }
        Ok(())
    }

    /// Finds a buffer for a sum of the caps of each of these pages that has any.
    pub fn plan_cap_sums(&mut self, frame: &mut Frame, keys: Vec<IVec2>) -> Result<Vec<CapSum>> {
        let changing = self.resident.iter().filter(|page| keys.contains(&page.key) && !page.caps.snows.is_empty());
        changing.map(|page| self.cap_masses.plan(frame, page.slot, &page.caps)).collect()
    }

    pub fn record_cap_sums(&mut self, frame: &mut Frame, sums: Vec<CapSum>) -> Vec<PendingCapSum> {
        let record = |mut sum: CapSum| {
            let caps = &self.resident.iter().find(|page| page.slot == sum.slot)?.caps;
            CapMasses::record(frame, &mut sum, caps);
            Some(self.cap_masses.fetch(sum, caps))
        };
        sums.into_iter().filter_map(record).collect()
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

    /// Lets some ticks pass, and bakes the shares of the pages whose fixtures have then come to rest.
    pub fn rest_fixtures(&mut self, frame: &mut Frame, pools: &mut Pools, ticks: u32) -> Result<()> {
        let mut at_rest = Vec::new();
        for page in self.resident.iter_mut().filter(|page| !page.moving.is_empty()) {
            page.still_ticks = page.still_ticks.saturating_add(ticks);
            if page.still_ticks >= RESTING_TICKS {
                page.moving.clear();
                at_rest.push(page.key);
            }
        }
        at_rest.into_iter().try_for_each(|key| self.bake_stale(frame, pools, key))
    }

    /// Brings a page's lees and shares up to date with its fixtures.
    pub fn bake_stale(&mut self, frame: &mut Frame, pools: &mut Pools, key: IVec2) -> Result<()> {
        let Some(page) = self.get_mut(key).filter(|page| page.overhead.has_stale()) else { return Ok(()) };
        page.revision += 1;
        let changed = ChangedTiles { exposed: page.overhead.bake_stale(frame.jobs()), ..ChangedTiles::default() };
        self.upload(frame, pools, key, changed)
    }

    /// Gives a page the maps of a wind, if it lacks them.
    pub fn turn_wind(&mut self, frame: &mut Frame, pools: &mut Pools, key: IVec2, wind: WindMaps) -> Result<()> {
        let Some(page) = self.get_mut(key).filter(|page| !page.overhead.has_wind(wind)) else { return Ok(()) };
        let _zone = zone("bake for a new wind");
        let changed = page.overhead.turn_wind(frame.jobs(), wind);
        self.upload(frame, pools, key, changed)
    }

    /// Sends the tiles that a bake has changed in a page's maps to the GPU.
    pub fn upload(&mut self, frame: &mut Frame, pools: &mut Pools, key: IVec2, changed: ChangedTiles) -> Result<()> {
        let Some(index) = self.resident.iter().position(|page| page.key == key) else { return Ok(()) };
        let Page { grid, overhead, .. } = &self.resident[index];
        let [regrounded, exposed, waked] = [changed.regrounded, changed.exposed, changed.waked].map(|mut tiles| {
            tiles.retain(|&tile| grid.tiles().contains(tile));
            tiles.sort_unstable_by_key(|tile| (tile.y, tile.x));
            tiles.dedup();
            tiles
        });
        self.upload_map(frame, &mut pools.grounds, &overhead.grounds, &regrounded)?;
        self.upload_map(frame, &mut pools.covers, &overhead.covers, &regrounded)?;
        self.upload_map(frame, &mut pools.exposures, &overhead.exposures, &exposed)?;
        self.upload_map(frame, &mut pools.wakes, &overhead.wakes, &waked)?;
        for &tile in &regrounded {
            self.grounds[self.table.pool_tile(tile) as usize] = overhead.grounds.tile(tile).clone();
        }
        self.regrounded.extend(regrounded);
        Ok(())
    }

    /// Returns the tiles whose ground has changed since [`Self::forget_regrounded`].
    pub fn regrounded(&self) -> &[IVec2] {
        &self.regrounded
    }

    pub fn forget_regrounded(&mut self) {
        self.regrounded.clear();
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

    fn upload_map<T: Pod + Sync>(
        &self,
        frame: &mut Frame,
        pool: &mut Buffer<T>,
        map: &TileMap<T>,
        tiles: &[IVec2],
    ) -> Result<()> {
        upload_tiles(frame, pool, tiles.iter().map(|&tile| (self.table.pool_tile(tile), map.tile(tile))).collect())
    }
}
