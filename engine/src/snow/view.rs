//! All that is needed to draw a field, and nothing that can change it.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::Vec2;
use rustc_hash::FxHashMap;

use crate::snow::grid::{PageTable, TileSet, WORD_LEN};
use crate::snow::mirror::Mirror;
use crate::snow::pages::Page;
use crate::snow::state::Pools;
use crate::snow::weather::Effects;

/// Changes are known tile by tile for this many stamps, which is more than the longest lag.
const RECENT_STAMPS: u64 = 256;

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
    /// About the most that this step changes a depth by.
    pub step_depth_um: u32,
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
    /// The mirror has every change up to this stamp.
    pub mirrored: u64,
    /// The stamp of the last time that a page came or went, which renumbers every tile.
    pub paging: u64,
    /// The latest changes to tiles or to the cells beside them, oldest first.
    recent: VecDeque<TileChange>,
    /// For each of a [`TileSet`]'s words, the stamp of the last change to its tiles that is no longer recent.
    earlier: Vec<u64>,
    /// The newest of those.
    forgotten: u64,
    /// For each slot, the stamp of the last change to the snow on its page's caps.
    caps: FxHashMap<usize, u64>,
}

struct TileChange {
    stamp: u64,
    edited: SparseTiles,
    /// These are the edited tiles and those that lie beside an edited cell.
    changed: SparseTiles,
}

/// The words of a [`TileSet`] that are not 0, each with its index.
type SparseTiles = Vec<(usize, u32)>;

impl ChangeStamps {
    pub fn new(pool_len: usize) -> Self {
        Self {
            field_id: Arc::new(()),
            latest: 1,
            mirrored: 1,
            paging: 1,
            recent: VecDeque::new(),
            earlier: vec![0; pool_len.div_ceil(WORD_LEN)],
            forgotten: 0,
            caps: FxHashMap::default(),
        }
    }

    /// `changed` must hold the tiles whose cells were `edited`, and those that lie beside such a cell.
    pub fn stamp_tiles(&mut self, edited: &TileSet, changed: &TileSet) {
        self.latest += 1;
        let sparse =
            |tiles: &TileSet| tiles.words().iter().copied().enumerate().filter(|&(_, word)| word != 0).collect();
        self.recent.push_back(TileChange { stamp: self.latest, edited: sparse(edited), changed: sparse(changed) });
        if let Some(TileChange { stamp, changed, .. }) =
            self.recent.pop_front_if(|oldest| self.latest - oldest.stamp > RECENT_STAMPS)
        {
            for (index, _) in changed {
                self.earlier[index] = stamp;
            }
            self.forgotten = stamp;
        }
    }

    /// Returns the pool tiles that have changed since a stamp. If that was long ago, some of their neighbours come too.
    pub fn changed_since(&self, seen: u64) -> TileSet {
        self.tiles_since(seen, |change| &change.changed)
    }

    /// Works as [`Self::changed_since`], but leaves out the tiles that only lie beside a recent change.
    pub fn edited_since(&self, seen: u64) -> TileSet {
        self.tiles_since(seen, |change| &change.edited)
    }

    fn tiles_since(&self, seen: u64, tiles_of: fn(&TileChange) -> &SparseTiles) -> TileSet {
        let mut words = vec![0; self.earlier.len()];
        if seen < self.forgotten {
            for (word, _) in words.iter_mut().zip(&self.earlier).filter(|(_, stamp)| **stamp > seen) {
                *word = u32::MAX;
            }
        }
        for change in self.recent.iter().rev().take_while(|change| change.stamp > seen) {
            for &(index, word) in tiles_of(change) {
                words[index] |= word;
            }
        }
        TileSet::of_words(words)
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
