//! The resident pages, which keep the page table and the GPU's copy of their maps up to date.

mod baked;
mod moves;
mod page;
mod placing;

use std::sync::Arc;

pub use baked::{BakedPage, PageBaker, PageSnow};
use bytemuck::{Pod, Zeroable};
use firn_shaders::passes::{Cell, GAP_STEP_UM, Ground, Skin, Span};
use glam::{IVec2, Vec3, Vec3Swizzles};
pub use moves::FixtureId;
use moves::FixtureMoves;
pub use page::{Disturbance, Page};
pub use placing::{LooseCap, Placing};

use crate::error::Result;
use crate::geometry::Hit;
use crate::graph::{Buffer, Frame};
use crate::math::Rect;
use crate::snow::caps::{CapMasses, CapSum, Caps, PendingCapSum, amount_on};
use crate::snow::grid::amount::CapAmount;
use crate::snow::grid::{PageTable, Paging, TILE_LEN, Tile, TileMap, place_in_tile};
use crate::snow::ledger::CapTotals;
use crate::snow::scene::{ChangedTiles, OPEN, Role, WindMaps};
use crate::snow::state::{NULL_GROUND, Pools, upload_tiles};
use crate::terrain::Terrain;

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

    /// Makes a page resident in a slot that the table has offered, and books the snow on its caps. Returns its cells,
    /// and the caps of the fixtures that were removed while it was being baked.
    pub fn insert(
        &mut self,
        frame: &mut Frame,
        pools: &mut Pools,
        slot: usize,
        baked: BakedPage,
        totals: &mut CapTotals,
    ) -> Result<(TileMap<Cell>, Vec<LooseCap>)> {
        let BakedPage { key, grid, overhead, caps, snow, fixture_indices, moves_seen, .. } = baked;
        let cap_mass = amount_on(caps.iter().flat_map(|cap| &cap.areas_mm2), &snow.caps).mass as i128;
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
        self.cap_masses.change(slot, cap_mass);
        totals.arrived += cap_mass;
        let mut loose = Vec::new();
        for (id, fixture) in missed {
            let placing = Placing { id, fixture: fixture.as_ref(), air_c: 0.0, snow: CapAmount::default() };
            loose.extend(self.place_in(frame, pools, &[key], placing)?.loose);
        }
        Ok((snow.cells, loose))
    }

    /// Takes a page out of the table. Its slot stays in use until the table frees it.
    pub fn remove(&mut self, frame: &mut Frame, pools: &mut Pools, key: IVec2) -> Result<()> {
        if let Some(index) = self.resident.iter().position(|page| page.key == key) {
            self.table.remove(self.resident.remove(index).slot);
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
        let with_caps = |sum: CapSum| Some((&self.resident.iter().find(|page| page.slot == sum.slot)?.caps, sum));
        let mut sums: Vec<_> = sums.into_iter().filter_map(with_caps).collect();
        for (caps, sum) in &mut sums {
            CapMasses::record(frame, sum, caps);
        }
        sums.into_iter().map(|(caps, sum)| self.cap_masses.fetch(frame, sum, caps)).collect()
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
