//! The CPU's copy of the snow: a summary of every resident tile, and the cells of those that are wanted.
//!
//! Each tick that changes tiles takes a snapshot of them on the GPU, which is taken in a fixed number of
//! ticks later. A tile's cells are kept until a snapshot comes without them.

mod contact;
mod heights;
mod summary;
mod watch;

use std::sync::Arc;

use bytemuck::Zeroable;
use firn_shaders::passes::{BLOCKED, Cell, Summarise, TILE, TileSums};
use glam::IVec2;
pub use heights::DrawnSurface;
pub use summary::TileSummary;
use watch::Watch;

use crate::error::Result;
use crate::graph::{Buffer, Dispatch, Frame};
use crate::math::Rect;
use crate::snow::grid::{PageTable, TILE_LEN, Tile, TileMap, distinct, place_in_tile};
use crate::snow::pages::Pages;
use crate::snow::state::{BufferPool, Fetch, Pools};

#[derive(Clone, Default)]
struct MirroredTile {
    summary: TileSummary,
    /// Its cells as of the last snapshot, if that had them.
    confirmed: Option<Tile<Cell>>,
    /// Those cells with later cuts played over them, if there are any.
    predicted: Option<Tile<Cell>>,
    /// Whether its latest snapshot, arrived or not, has its cells.
    is_detailed: bool,
}

pub struct Mirror {
    /// There is one for each pool tile.
    tiles: Vec<MirroredTile>,
    watch: Watch,
    /// The pool tiles that are wanted in full, and need a snapshot for that even if they do not change.
    requested: Vec<u32>,
    /// No snow has stood higher than this, in µm above y = 0.
    highest_um: i32,
    spare_sums: BufferPool<TileSums>,
    spare_details: BufferPool<Cell>,
}

/// A snapshot that has its buffers, so that recording it cannot fail.
pub struct PlannedSnapshot {
    /// The first `detailed` of these pool tiles come with their cells.
    tiles: Vec<u32>,
    detailed: usize,
    sums: Buffer<TileSums>,
    details: Buffer<Cell>,
}

/// A snapshot on its way back.
pub struct PendingSnapshot {
    tiles: Vec<u32>,
    summaries: Fetch<TileSums, Vec<TileSummary>>,
    details: Fetch<Cell, Vec<Tile<Cell>>>,
}

impl Mirror {
    /// Starts by watching everything.
    pub fn new(frame: &mut Frame, table: &PageTable, lag_ticks: u32) -> Result<Self> {
        frame.load::<Summarise>()?;
        let len = table.paging.pool_len();
        Ok(Self {
            tiles: vec![MirroredTile::default(); len],
            watch: Watch::new(table.paging.grid.tiles(), len, lag_ticks.into()),
            requested: Vec::new(),
            highest_um: 0,
            spare_sums: BufferPool::new("snow summaries", len),
            spare_details: BufferPool::new("snow snapshot", len * TILE_LEN),
        })
    }

    /// Starts to mirror a page that has just become resident.
    pub fn insert(&mut self, frame: &Frame, pages: &Pages, slot: usize, cells: &TileMap<Cell>) {
        let range = pages.table.paging.pool_tiles(slot);
        let cells = cells.tiles();
        let summarise = |index| TileSummary::of(&cells[index], pages.ground_tile(range.start + index));
        for (index, summary) in frame.jobs().map(cells.len(), summarise).into_iter().enumerate() {
            let confirmed = Some(cells[index].clone());
            self.tiles[range.start + index] = MirroredTile { summary, confirmed, predicted: None, is_detailed: true };
            self.highest_um = self.highest_um.max(summary.top_um);
        }
        self.watch.unpin(range);
    }

    /// Forgets a slot whose last snapshot has been taken in, and returns the mass that lay there.
    pub fn remove(&mut self, table: &PageTable, slot: usize) -> u128 {
        let tiles = &mut self.tiles[table.paging.pool_tiles(slot)];
        tiles.iter_mut().map(|tile| u128::from(std::mem::take(tile).summary.mass)).sum()
    }

    pub fn watch(&mut self, table: &PageTable, cells: Rect) {
        if self.watch.set_tiles(cells.coarsened(TILE)) {
            let pool_tiles = table.pool_tiles_under(self.watch.tiles().refined(TILE));
            self.requested.extend(pool_tiles.filter(|&tile| !self.tiles[tile as usize].is_detailed));
        }
    }

    pub fn pin(&mut self, table: &PageTable, cells: Rect) {
        for pool_tile in table.pool_tiles_under(cells) {
            self.watch.pin(pool_tile);
            if !self.tiles[pool_tile as usize].is_detailed {
                self.requested.push(pool_tile);
            }
        }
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

    pub fn plan(
        &mut self,
        frame: &mut Frame,
        table: &PageTable,
        changed: impl Iterator<Item = u32>,
    ) -> Result<PlannedSnapshot> {
        let requested = self.requested.iter().filter(|&&tile| table.tile_of(tile).is_some());
        let all = distinct(changed.chain(requested.copied()));
        let (mut tiles, summarised): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|&tile| self.watch.wants(table, tile));
        let detailed = tiles.len();
        tiles.extend(summarised);
        Ok(PlannedSnapshot {
            sums: self.spare_sums.take(frame, tiles.len())?,
            details: self.spare_details.take(frame, detailed * TILE_LEN)?,
            tiles,
            detailed,
        })
    }

    pub fn record(&mut self, frame: &mut Frame, pools: &Pools, planned: PlannedSnapshot) -> PendingSnapshot {
        let PlannedSnapshot { tiles, detailed, mut sums, mut details } = planned;
        self.requested.clear();
        for (index, &tile) in tiles.iter().enumerate() {
            self.tiles[tile as usize].is_detailed = index < detailed;
        }
        let summarise = Summarise {
            cells: &pools.cells,
            grounds: &pools.grounds,
            tiles: &frame.stage(&tiles),
            sums: &mut sums,
            details: &mut details,
            detailed_count: detailed as u32,
        };
        frame.compute(Dispatch::groups(tiles.len()), summarise);
        let into_tiles = |cells: &[Cell]| cells.as_chunks().0.iter().copied().map(Arc::new).collect();
        PendingSnapshot {
            summaries: Fetch::new(frame, sums, tiles.len(), |sums| sums.iter().map(|&sums| sums.into()).collect()),
            details: Fetch::new(frame, details, detailed * TILE_LEN, into_tiles),
            tiles,
        }
    }

    /// Takes in a snapshot that has arrived, and returns the pool tiles whose loose snow has moved.
    pub fn take_in(&mut self, snapshot: PendingSnapshot) -> Vec<u32> {
        let mut details = snapshot.details.into_result(&mut self.spare_details).into_iter();
        let mut moving = Vec::new();
        for (&index, summary) in snapshot.tiles.iter().zip(snapshot.summaries.into_result(&mut self.spare_sums)) {
            let tile = &mut self.tiles[index as usize];
            if summary.loose_checksum.is_some() && summary.loose_checksum != tile.summary.loose_checksum {
                moving.push(index);
            }
            tile.summary = summary;
            tile.confirmed = details.next();
            tile.predicted = None;
            self.highest_um = self.highest_um.max(summary.top_um);
        }
        moving
    }

    pub fn summary(&self, pool_tile: u32) -> &TileSummary {
        &self.tiles[pool_tile as usize].summary
    }

    pub fn highest_um(&self) -> i32 {
        self.highest_um
    }

    /// Returns the mass on the resident pages, and on those whose slots are still draining.
    pub fn lying_mass(&self) -> u128 {
        self.tiles.iter().map(|tile| u128::from(tile.summary.mass)).sum()
    }

    /// Returns a cell with the predicted cuts, or a guess at it if its tile is known only in summary.
    #[inline]
    pub fn cell(&self, pages: &Pages, cell: IVec2) -> Cell {
        match &self.tiles[pages.table.pool_tile_under(cell) as usize].predicted {
            Some(cells) => cells[place_in_tile(cell)],
            None => self.confirmed_cell(pages, cell),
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
        let tile = &self.tiles[pool_tile];
        tile.confirmed.clone().unwrap_or_else(|| Arc::new(tile.summary.spread(pages.ground_tile(pool_tile))))
    }

    /// Lends a resident cell, to play a cut over it. The change lasts until its tile's next snapshot.
    pub fn predicted_mut(&mut self, pages: &Pages, cell: IVec2) -> &mut Cell {
        let index = pages.table.pool_tile_under(cell) as usize;
        let cells = self.tiles[index].predicted.take().unwrap_or_else(|| self.confirmed_tile(pages, index));
        &mut Arc::make_mut(self.tiles[index].predicted.insert(cells))[place_in_tile(cell)]
    }

    pub fn forget_predictions(&mut self, table: &PageTable, cells: Rect) {
        for tile in table.pool_tiles_under(cells) {
            self.tiles[tile as usize].predicted = None;
        }
    }
}

impl PendingSnapshot {
    pub fn has_arrived(&mut self, frame: &mut Frame) -> bool {
        // Both are polled, so that a lost one is asked for again at once.
        self.summaries.has_arrived(frame) & self.details.has_arrived(frame)
    }
}
