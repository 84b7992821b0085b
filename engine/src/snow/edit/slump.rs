//! Which tiles have loose snow on the move. Only they cost anything, and when one falls still, its
//! snow sets, so that a later cut through the pile stands.

use std::collections::BTreeMap;

use firn_shaders::passes::TILE;
use glam::IVec2;

use crate::math::Rect;
use crate::snow::grid::Grid;

pub struct Slumping {
    /// Each tile that is awake, with the last tick in which it slumps.
    awake: BTreeMap<[i32; 2], u64>,
    lag_ticks: u64,
    tick: u64,
}

impl Slumping {
    pub fn new(lag_ticks: u32) -> Self {
        Self { awake: BTreeMap::new(), lag_ticks: lag_ticks.into(), tick: 0 }
    }

    /// Keeps these cells and their neighbours awake until a snapshot can tell if they still move.
    pub fn wake(&mut self, cells: Rect) {
        let last = self.tick + self.lag_ticks;
        self.awake.extend(cells.grown(1).coarsened(TILE).squares().map(|tile| (tile.to_array(), last)));
    }

    /// Returns the cells of each tile that is awake.
    pub fn tiles(&self) -> impl Iterator<Item = Rect> {
        self.awake.keys().map(|&tile| Grid::tile_cells(IVec2::from(tile)))
    }

    pub fn is_still(&self) -> bool {
        self.awake.is_empty()
    }

    /// Puts the tiles that have fallen still to sleep, and returns their cells.
    pub fn expire(&mut self) -> Vec<Rect> {
        let still = self.awake.extract_if(.., |_, last| *last < self.tick);
        still.map(|(tile, _)| Grid::tile_cells(IVec2::from(tile))).collect()
    }

    pub fn end_tick(&mut self) {
        self.tick += 1;
    }
}
