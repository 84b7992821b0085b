//! The CPU's copy of the snow: a summary of every resident tile, and the cells of those that are wanted.
//!
//! Each tick that changes tiles takes a snapshot of them on the GPU, which is taken in a fixed number of
//! ticks later. A tile's cells are kept until a snapshot comes without them.

mod contact;
mod heights;
mod snapshot;
mod summaries;
mod watch;

use std::sync::Arc;

use bytemuck::Zeroable;
use firn_shaders::passes::{BLOCKED, Cell, TILE};
use glam::IVec2;
pub use heights::DrawnSurface;
use snapshot::{Findings, LooseSnow, SnapshotTiles, Snapshots};
pub use snapshot::{PendingSnapshot, PlannedSnapshot};
use summaries::Summaries;
use watch::Watch;

use crate::error::Result;
use crate::graph::Frame;
use crate::math::Rect;
use crate::snow::grid::{PageTable, Tile, TileMap, TileSet, place_in_tile};
use crate::snow::pages::Pages;
use crate::snow::state::{Pools, TileSummary};

#[derive(Clone, Default)]
struct MirroredCells {
    /// The tile's cells as of the last snapshot, if that had them.
    confirmed: Option<Tile<Cell>>,
    /// Those cells with later cuts played over them, if there are any.
    predicted: Option<Tile<Cell>>,
}

pub struct Mirror {
    summaries: Summaries,
    /// This has an element for each pool tile.
    tiles: Vec<MirroredCells>,
    /// The tiles that may have cells of either kind.
    with_cells: TileSet,
    /// The tiles whose latest snapshot, arrived or not, has their cells.
    detailed: TileSet,
    /// The tiles that are wanted in full, and need a snapshot for that even if they do not change.
    requested: TileSet,
    watch: Watch,
    /// No snow has stood higher than this, in µm above y = 0.
    highest_um: i32,
    snapshots: Snapshots,
}

impl Mirror {
    /// Starts by watching everything.
    pub fn new(frame: &mut Frame, table: &PageTable, lag_ticks: u32) -> Result<Self> {
        let len = table.paging.pool_len();
        Ok(Self {
            summaries: Summaries::new(len),
            tiles: vec![MirroredCells::default(); len],
            with_cells: TileSet::new(len),
            detailed: TileSet::new(len),
            requested: TileSet::new(len),
            watch: Watch::new(table.paging.grid.tiles(), len, lag_ticks.into()),
            highest_um: 0,
            snapshots: Snapshots::new(frame, len, lag_ticks)?,
        })
    }

    /// Starts to mirror a page that has just become resident.
    pub fn insert(&mut self, table: &PageTable, slot: usize, cells: &TileMap<Cell>, summaries: &[TileSummary]) {
        let range = table.paging.pool_tiles(slot);
        for ((index, cells), &summary) in range.clone().zip(cells.tiles()).zip(summaries) {
            self.summaries[index] = summary;
            self.tiles[index] = MirroredCells { confirmed: Some(cells.clone()), predicted: None };
            self.with_cells.insert(index as u32);
            self.detailed.insert(index as u32);
            self.highest_um = self.highest_um.max(summary.top_um);
        }
        self.watch.unpin(range);
    }

    /// Forgets a slot whose last snapshot has been taken in, and returns the mass that lay there.
    pub fn remove(&mut self, table: &PageTable, slot: usize) -> u128 {
        let range = table.paging.pool_tiles(slot);
        self.tiles[range.clone()].fill(MirroredCells::default());
        range.map(|pool_tile| u128::from(std::mem::take(&mut self.summaries[pool_tile]).mass)).sum()
    }

    pub fn watch(&mut self, table: &PageTable, cells: Rect) {
        if self.watch.set_tiles(cells.coarsened(TILE)) {
            let mut lacking = self.watch.watched(table);
            lacking.subtract(&self.detailed);
            self.requested.add(&lacking);
        }
    }

    pub fn pin(&mut self, table: &PageTable, cells: Rect) {
        table.pool_tiles_under(cells).for_each(|pool_tile| {
            self.watch.pin(pool_tile);
            if !self.detailed.contains(pool_tile) {
                self.requested.insert(pool_tile);
            }
        });
    }

    /// Returns whether these cells have been pinned for so long that they are known, whatever is watched.
    pub fn is_reliable(&self, table: &PageTable, cells: Rect) -> bool {
        table.pool_tiles_under(cells).all(|pool_tile| self.watch.is_reliable(pool_tile))
    }

    /// Ends a tick of play, which ages the pins.
    pub fn end_tick(&mut self) {
        self.watch.advance();
    }

    /// Call this when nothing is requested or on its way back.
    pub fn has_caught_up(&mut self) {
        self.watch.skip_lag();
    }

    pub fn has_requests(&self) -> bool {
        !self.requested.is_empty()
    }

    pub fn plan(&mut self, frame: &mut Frame, table: &PageTable, mut changed: TileSet) -> Result<PlannedSnapshot> {
        for tile in self.requested.iter().filter(|&tile| table.tile_of(tile).is_some()) {
            changed.insert(tile);
        }
        let detailed = self.watch.wanted_among(table, &changed);
        self.snapshots.plan(frame, SnapshotTiles { all: changed, detailed })
    }

    pub fn record(&mut self, frame: &mut Frame, pools: &Pools, planned: PlannedSnapshot) -> PendingSnapshot {
        self.requested.clear();
        self.detailed.subtract(&planned.tiles.all);
        self.detailed.add(&planned.tiles.detailed);
        self.snapshots.record(frame, pools, planned)
    }

    /// Takes in a snapshot that has arrived, and returns the loose snow of the tiles in which that has moved.
    pub fn take_in(&mut self, snapshot: PendingSnapshot) -> Vec<LooseSnow> {
        let (SnapshotTiles { all, detailed }, findings, details) = self.snapshots.open(snapshot);
        let Findings { mut summaries, loose: mut moving, highest_um } = findings;
        moving.retain(|loose| self.summary(loose.pool_tile).loose_checksum != Some(loose.checksum));
        self.summaries.update(&all, &mut summaries);
        self.highest_um = self.highest_um.max(highest_um);

        let mut stale = Vec::with_capacity(details.len());
        let mut dropped = self.with_cells.intersection(&all);
        dropped.subtract(&detailed);
        let fresh = detailed.iter().zip(details.into_iter().map(Some)).chain(dropped.iter().map(|tile| (tile, None)));
        for (tile, confirmed) in fresh {
            let fresh = MirroredCells { confirmed, predicted: None };
            stale.extend(std::mem::replace(&mut self.tiles[tile as usize], fresh).confirmed);
        }
        self.with_cells.subtract(&dropped);
        self.with_cells.add(&detailed);
        self.snapshots.reuse(stale, summaries);
        moving
    }

    #[inline]
    pub fn summary(&self, pool_tile: u32) -> &TileSummary {
        &self.summaries[pool_tile as usize]
    }

    pub fn highest_um(&self) -> i32 {
        self.highest_um
    }

    /// Returns the mass on the resident pages, and on those whose slots are still draining.
    pub fn lying_mass(&self) -> u128 {
        self.summaries.iter().map(|summary| u128::from(summary.mass)).sum()
    }

    /// Returns a cell with the predicted cuts, or a guess at it if its tile is known only in summary.
    #[inline]
    pub fn cell(&self, pages: &Pages, cell: IVec2) -> Cell {
        let MirroredCells { confirmed, predicted } = &self.tiles[pages.table.pool_tile_under(cell) as usize];
        match predicted.as_ref().or(confirmed.as_ref()) {
            Some(cells) => cells[place_in_tile(cell)],
            None => self.guessed_cell(pages, cell),
        }
    }

    /// Returns a cell as [`Self::cell`] does, but without the predicted cuts.
    #[inline]
    pub fn confirmed_cell(&self, pages: &Pages, cell: IVec2) -> Cell {
        match &self.tiles[pages.table.pool_tile_under(cell) as usize].confirmed {
            Some(cells) => cells[place_in_tile(cell)],
            None => self.guessed_cell(pages, cell),
        }
    }

    /// Returns a guess at a cell from its tile's summary alone.
    pub fn guessed_cell(&self, pages: &Pages, cell: IVec2) -> Cell {
        let is_open = pages.ground(cell).traits & BLOCKED == 0;
        if is_open { self.summary(pages.table.pool_tile_under(cell)).mean_cell() } else { Cell::zeroed() }
    }

    /// Returns a tile's cells as of the last snapshot, or its snow spread evenly if that did not have them.
    pub fn confirmed_tile(&self, pages: &Pages, pool_tile: usize) -> Tile<Cell> {
        let spread = || Arc::new(self.summaries[pool_tile].spread(pages.ground_tile(pool_tile)));
        self.tiles[pool_tile].confirmed.clone().unwrap_or_else(spread)
    }

    /// Lends a resident cell, to play a cut over it. The change lasts until its tile's next snapshot.
    pub fn predicted_mut(&mut self, pages: &Pages, cell: IVec2) -> &mut Cell {
        let index = pages.table.pool_tile_under(cell) as usize;
        let cells = self.tiles[index].predicted.take().unwrap_or_else(|| self.confirmed_tile(pages, index));
        self.with_cells.insert(index as u32);
        &mut Arc::make_mut(self.tiles[index].predicted.insert(cells))[place_in_tile(cell)]
    }

    pub fn forget_predictions(&mut self, table: &PageTable, cells: Rect) {
        for tile in table.pool_tiles_under(cells) {
            self.tiles[tile as usize].predicted = None;
        }
    }
}
