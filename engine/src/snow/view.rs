//! All that is needed to draw a field, and nothing that can change it.

use std::sync::Arc;

use glam::Vec2;
use rustc_hash::FxHashMap;

use crate::snow::grid::PageTable;
use crate::snow::mirror::Mirror;
use crate::snow::pages::Page;
use crate::snow::state::Pools;
use crate::snow::weather::Effects;

const GROUP_LEN: usize = 64;

/// A field as it is now. Whoever derives something from it keeps that, and uses the stamps to renew it.
#[derive(Clone, Copy)]
pub struct SnowView<'a> {
    pub stamps: &'a ChangeStamps,
    pub table: &'a PageTable,
    pub pools: &'a Pools,
    /// The resident pages, which have the caps.
    pub pages: &'a [Page],
    /// This has each tile's summary, which trails the pools by a few ticks.
    pub mirror: &'a Mirror,
    /// The share of the last step of weather that the picture has yet to ease in.
    pub step_left: f32,
    pub effects: Effects,
    /// This runs from 0 in calm air toward 1 in a gale.
    pub windiness: f32,
    /// The wind's heading and the kg that it can carry across a metre in an hour, if it is lifting snow.
    pub blowing: Option<(Vec2, f32)>,
    /// The way that the wind last blew while it carried anything.
    pub heading: Option<Vec2>,
    /// What the wind has carried across a metre of the snow that now lies, since it last turned.
    pub blown_kg_per_m: f32,
    pub open_depth_um: u32,
    pub is_thawing: bool,
    /// The action time, for what drips.
    pub seconds: f32,
}

/// Says when each tile last changed. A stamp counts changes, and never goes back.
pub struct ChangeStamps {
    /// Its address is the field's id. A cache holds it weakly, and so can tell when the field has gone.
    pub field_id: Arc<()>,
    /// The newest stamp.
    pub latest: u64,
    /// The stamp of the last time that a page came or went, which renumbers every tile.
    pub paging: u64,
    /// For each pool tile, the stamp of the last change to it or to a cell beside it.
    tiles: Vec<u64>,
    /// The newest stamp in each group of pool tiles, so that a search skips what has not changed.
    groups: Vec<u64>,
    /// For each slot, the stamp of the last change to the snow on its page's caps.
    caps: FxHashMap<usize, u64>,
}

impl ChangeStamps {
    pub fn new(pool_len: usize) -> Self {
        Self {
            field_id: Arc::new(()),
            latest: 1,
            paging: 1,
            tiles: vec![0; pool_len],
            groups: vec![0; pool_len.div_ceil(GROUP_LEN)],
            caps: FxHashMap::default(),
        }
    }

    pub fn stamp_tiles(&mut self, pool_tiles: impl Iterator<Item = u32>) {
        self.latest += 1;
        for tile in pool_tiles {
            self.tiles[tile as usize] = self.latest;
            self.groups[tile as usize / GROUP_LEN] = self.latest;
        }
    }

    /// Returns the pool tiles whose stamps are newer than `seen`.
    pub fn changed_since(&self, seen: u64) -> impl Iterator<Item = u32> {
        let groups =
            self.tiles.chunks(GROUP_LEN).zip(&self.groups).enumerate().filter(move |(_, (_, newest))| **newest > seen);
        let tiles = groups.flat_map(|(group, (stamps, _))| (group * GROUP_LEN..).zip(stamps));
        tiles.filter(move |(_, stamp)| **stamp > seen).map(|(tile, _)| tile as u32)
    }

    /// Gives the newest stamp to the caps of the pages in these slots.
    pub fn stamp_caps(&mut self, slots: impl Iterator<Item = usize>) {
        self.caps.extend(slots.map(|slot| (slot, self.latest)));
    }

    pub fn of_caps(&self, slot: usize) -> u64 {
        self.caps.get(&slot).copied().unwrap_or(0)
    }

    pub fn stamp_paging(&mut self) {
        self.latest += 1;
        self.paging = self.latest;
    }
}
