//! A snapshot of some tiles, from the GPU's buffers to the form that the mirror keeps.

use std::sync::{Arc, Mutex, PoisonError};

use firn_shaders::passes::{Cell, Summarise, TileSums};
use glam::IVec2;

use crate::error::Result;
use crate::graph::{Buffer, Dispatch, Frame};
use crate::math::Rect;
use crate::snow::grid::{TILE_LEN, Tile, TileSet};
use crate::snow::state::{BufferPool, Fetch, Pools, TileSummary};

/// A field starts with buffers for this many tiles in full in each tick, which is enough for a few bodies.
const USUAL_DETAILED_TILES: usize = 32;
const MAX_SPARE_TILES: usize = 4096;

/// The tiles of a snapshot. It lists the first set, and then the second.
pub struct SnapshotTiles {
    /// These come with their cells.
    pub detailed: TileSet,
    pub summarised: TileSet,
}

/// Takes snapshots, and reuses their memory.
pub struct Snapshots {
    spare_sums: BufferPool<TileSums>,
    spare_details: BufferPool<Cell>,
    /// A worker fills or frees these, which spares the frame thread that.
    spare_tiles: Arc<Mutex<Vec<Tile<Cell>>>>,
}

/// A snapshot that has its buffers, so that recording it cannot fail.
pub struct PlannedSnapshot {
    pub tiles: SnapshotTiles,
    sums: Buffer<TileSums>,
    details: Buffer<Cell>,
}

/// A snapshot on its way back.
pub struct PendingSnapshot {
    tiles: SnapshotTiles,
    summaries: Fetch<TileSums, Summaries>,
    details: Fetch<Cell, Vec<Tile<Cell>>>,
}

#[derive(Default)]
pub struct Summaries {
    pub all: Vec<TileSummary>,
    pub loose: Vec<LooseSnow>,
    pub highest_um: i32,
}

#[derive(Clone, Copy)]
pub struct LooseSnow {
    pub pool_tile: u32,
    pub checksum: u32,
    /// These hold all of it, and count from the tile's corner.
    pub cells: Rect,
}

impl Snapshots {
    pub fn new(frame: &mut Frame, pool_len: usize, lag_ticks: u32) -> Result<Self> {
        frame.load::<Summarise>()?;
        let spare_details = BufferPool::new("snow snapshot", pool_len * TILE_LEN);
        Ok(Self {
            spare_sums: BufferPool::new("snow summaries", pool_len).stocked(frame, lag_ticks + 1, 0)?,
            spare_details: spare_details.stocked(frame, lag_ticks + 1, USUAL_DETAILED_TILES * TILE_LEN)?,
            spare_tiles: Arc::default(),
        })
    }

    pub fn plan(&mut self, frame: &mut Frame, tiles: SnapshotTiles) -> Result<PlannedSnapshot> {
        let detailed_count = tiles.detailed.len();
        Ok(PlannedSnapshot {
            sums: self.spare_sums.take(frame, detailed_count + tiles.summarised.len())?,
            details: self.spare_details.take(frame, detailed_count * TILE_LEN)?,
            tiles,
        })
    }

    pub fn record(&self, frame: &mut Frame, pools: &Pools, planned: PlannedSnapshot) -> PendingSnapshot {
        let PlannedSnapshot { tiles, mut sums, mut details } = planned;
        let detailed_count = tiles.detailed.len();
        let mut list = Vec::with_capacity(detailed_count + tiles.summarised.len());
        for run in tiles.detailed.runs().chain(tiles.summarised.runs()) {
            list.extend(run);
        }
        let summarise = Summarise {
            cells: &pools.cells,
            grounds: &pools.grounds,
            tiles: &frame.stage(&list),
            sums: &mut sums,
            details: &mut details,
            detailed_count: detailed_count as u32,
        };
        frame.compute(Dispatch::groups(list.len()), summarise);
        let spare_tiles = self.spare_tiles.clone();
        PendingSnapshot {
            summaries: Fetch::new(sums, list.len(), move |sums| Summaries::of(&list, sums)),
            details: Fetch::new(details, detailed_count * TILE_LEN, move |cells| into_tiles(cells, &spare_tiles)),
            tiles,
        }
    }

    /// Opens a snapshot that has arrived.
    pub fn open(&mut self, snapshot: PendingSnapshot) -> (SnapshotTiles, Summaries, Vec<Tile<Cell>>) {
        let PendingSnapshot { tiles, summaries, details } = snapshot;
        (tiles, summaries.into_result(&mut self.spare_sums), details.into_result(&mut self.spare_details))
    }

    /// Keeps tiles that are no longer needed for the next snapshot.
    pub fn reuse(&self, mut tiles: Vec<Tile<Cell>>) {
        let mut spares = self.spare_tiles.lock().unwrap_or_else(PoisonError::into_inner);
        tiles.truncate(MAX_SPARE_TILES - spares.len());
        spares.append(&mut tiles);
    }
}

impl PendingSnapshot {
    pub fn has_arrived(&mut self, frame: &mut Frame) -> bool {
        // Both are polled, so that a lost one is asked for again at once.
        self.summaries.has_arrived(frame) & self.details.has_arrived(frame)
    }
}

impl Summaries {
    fn of(pool_tiles: &[u32], sums: &[TileSums]) -> Self {
        let all: Vec<_> = sums.iter().map(|&sums| TileSummary::from(sums)).collect();
        let loose = pool_tiles.iter().zip(sums).filter_map(|(&pool_tile, sums)| LooseSnow::of(pool_tile, sums));
        Self { loose: loose.collect(), highest_um: all.iter().map(|summary| summary.top_um).max().unwrap_or(0), all }
    }
}

impl LooseSnow {
    fn of(pool_tile: u32, &TileSums { loose_lines, checksum, .. }: &TileSums) -> Option<Self> {
        let lines = [loose_lines as u16, (loose_lines >> u16::BITS) as u16];
        let min = IVec2::from(lines.map(|bits| bits.trailing_zeros() as i32));
        let max = IVec2::from(lines.map(|bits| (u16::BITS - bits.leading_zeros()) as i32));
        (loose_lines != 0).then_some(Self { pool_tile, checksum, cells: Rect { min, max } })
    }
}

fn into_tiles(cells: &[Cell], spares: &Mutex<Vec<Tile<Cell>>>) -> Vec<Tile<Cell>> {
    let mut spares = std::mem::take(&mut *spares.lock().unwrap_or_else(PoisonError::into_inner));
    let fill = |cells: &[Cell; TILE_LEN]| match spares.pop() {
        Some(mut tile) => {
            *Arc::make_mut(&mut tile) = *cells;
            tile
        }
        None => Arc::new(*cells),
    };
    cells.as_chunks().0.iter().map(fill).collect()
}
