//! Which tiles the CPU wants in full.
//!
//! The game *watches* a region for its own queries. The simulation must come out the same whatever
//! that is, so it never relies on it. It *pins* the tiles that it needs, and reads their cells only
//! once they have been pinned for so long that they must have arrived.

use std::ops::Range;

use firn_shaders::passes::TILE;

use crate::math::Rect;
use crate::snow::grid::{PageTable, TileSet};

/// A pin lasts this many ticks unless it is renewed. It is no less than the longest lag.
const PIN_TICKS: u64 = 64;

#[derive(Clone, Copy, Default)]
struct Pin {
    since: u64,
    until: u64,
}

pub struct Watch {
    /// The watched tiles.
    tiles: Rect,
    /// Each pool tile's latest pin.
    pins: Vec<Pin>,
    /// The tiles whose pins may not have run out.
    pinned: TileSet,
    lag_ticks: u64,
    /// The count of ticks of play. It stands still while the snow is settled, however long that takes.
    now: u64,
}

impl Watch {
    pub fn new(tiles: Rect, pool_len: usize, lag_ticks: u64) -> Self {
        Self { tiles, pins: vec![Pin::default(); pool_len], pinned: TileSet::new(pool_len), lag_ticks, now: 0 }
    }

    /// Returns whether that is a change.
    pub fn set_tiles(&mut self, tiles: Rect) -> bool {
        std::mem::replace(&mut self.tiles, tiles) != tiles
    }

    pub fn watched(&self, table: &PageTable) -> TileSet {
        table.set_under([self.tiles.refined(TILE)])
    }

    pub fn pin(&mut self, pool_tile: u32) {
        let pin = &mut self.pins[pool_tile as usize];
        if pin.until <= self.now {
            pin.since = self.now;
        }
        pin.until = self.now + PIN_TICKS;
        self.pinned.insert(pool_tile);
    }

    pub fn unpin(&mut self, pool_tiles: Range<usize>) {
        self.pins[pool_tiles].fill(Pin::default());
    }

    /// Returns those of some tiles that are watched or pinned.
    pub fn wanted_among(&mut self, table: &PageTable, tiles: &TileSet) -> TileSet {
        for tile in self.pinned.intersection(tiles).iter().filter(|&tile| self.pins[tile as usize].until <= self.now) {
            self.pinned.remove(tile);
        }
        let mut wanted = self.watched(table);
        wanted.add(&self.pinned);
        wanted.intersection(tiles)
    }

    /// Returns whether a tile has been pinned for so long that its cells are known, whatever is watched.
    pub fn is_reliable(&self, pool_tile: u32) -> bool {
        let pin = self.pins[pool_tile as usize];
        (pin.since + self.lag_ticks..pin.until).contains(&self.now)
    }

    pub fn advance(&mut self) {
        self.now += 1;
    }

    /// Call this when nothing is on its way back. It makes every pin reliable.
    pub fn skip_lag(&mut self) {
        self.now += self.lag_ticks;
        for pin in &mut self.pins {
            pin.until += self.lag_ticks;
        }
    }
}
