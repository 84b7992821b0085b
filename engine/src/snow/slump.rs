//! Which tiles have loose snow on the move. Only they cost anything, and when one falls still, its
//! snow sets, so that a later cut through the pile stands.

use std::collections::BTreeMap;

use super::Snow;
use crate::math::Rect;

/// Each tile, with the last tick in which it slumps.
#[derive(Default)]
pub struct Awake(BTreeMap<u32, u64>);

impl Awake {
    pub fn tiles(&self) -> Vec<u32> {
        self.0.keys().copied().collect()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Removes and returns the tiles that have fallen still.
    pub fn expire(&mut self, tick: u64) -> Vec<u32> {
        self.0.extract_if(.., |_, last| *last < tick).map(|(tile, _)| tile).collect()
    }
}

impl Snow {
    /// Keeps these cells and their neighbours awake until a snapshot can tell if they still move.
    pub(super) fn wake(&mut self, cells: Rect) {
        let last = self.tick + u64::from(self.settings.lag_ticks);
        self.awake.0.extend(self.grid.tiles_under(cells.grown(1)).map(|tile| (tile, last)));
    }
}
