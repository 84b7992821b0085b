//! Which tiles have loose snow on the move. Only they cost anything, and when one falls still, its
//! snow sets, so that a later cut through the pile stands.

use firn_shaders::passes::TILE;
use glam::IVec2;
use rustc_hash::FxHashMap;

use crate::math::Rect;
use crate::snow::grid::Grid;

/// A tile wakes when moving snow comes this near it.
const MARGIN_CELLS: i32 = 2;
/// Snow crosses wide cells in fewer turns, so from this size on it takes a turn only once in this many ticks.
const WIDE_CELL_M: f64 = 0.08;
const TICKS_PER_WIDE_TURN: u64 = 4;

pub struct Slumping {
    /// Each tile that is awake, with the last tick in which it slumps.
    awake: FxHashMap<IVec2, u64>,
    lag_ticks: u64,
    ticks_per_turn: u64,
    tick: u64,
}

impl Slumping {
    pub fn new(lag_ticks: u32, cell_m: f64) -> Self {
        let ticks_per_turn = if cell_m < WIDE_CELL_M { 1 } else { TICKS_PER_WIDE_TURN };
        Self { awake: FxHashMap::default(), lag_ticks: lag_ticks.into(), ticks_per_turn, tick: 0 }
    }

    /// Keeps these cells and their neighbours awake until a snapshot can tell if they still move.
    pub fn wake(&mut self, cells: Rect) {
        let last = self.tick.next_multiple_of(self.ticks_per_turn) + self.lag_ticks;
        self.awake.extend(cells.grown(MARGIN_CELLS).coarsened(TILE).squares().map(|tile| (tile, last)));
    }

    /// Returns the cells of each tile that is awake.
    pub fn tiles(&self) -> impl Iterator<Item = Rect> {
        self.awake.keys().copied().map(Grid::tile_cells)
    }

    /// Returns whether any snow is to slump in this tick.
    pub fn is_due(&self) -> bool {
        !self.is_still() && self.tick.is_multiple_of(self.ticks_per_turn)
    }

    pub fn is_still(&self) -> bool {
        self.awake.is_empty()
    }

    /// Puts the tiles that have fallen still to sleep, and returns their cells.
    pub fn expire(&mut self) -> Vec<Rect> {
        let still = self.awake.extract_if(|_, last| *last < self.tick);
        still.map(|(tile, _)| Grid::tile_cells(tile)).collect()
    }

    pub fn end_tick(&mut self) {
        // How long the snow lay still must not decide which ticks are turns.
        self.tick = if self.is_still() { 0 } else { self.tick + 1 };
    }
}
