//! A snapshot of some tiles, from the GPU's buffers to the form that the mirror keeps.

use std::num::NonZeroU32;
use std::sync::{Arc, Mutex};

use firn_shaders::passes::{Cell, Summarise, TileSums};
use glam::IVec2;

use super::summaries::FreshSummaries;
use crate::error::Result;
use crate::graph::{Buffer, Dispatch, Frame};
use crate::jobs::lock;
use crate::math::Rect;
use crate::snow::grid::{TILE_LEN, Tile, TileSet};
use crate::snow::state::{BufferPool, Fetch, Pools, TileSummary};

/// A field starts with buffers for this many tiles in full in each tick, which is enough for a few bodies.
const USUAL_DETAILED_TILES: usize = 32;
const MAX_SPARE_TILES: usize = 4096;

pub struct SnapshotTiles {
    pub all: TileSet,
    /// These come with their cells.
    pub detailed: TileSet,
}

/// Takes snapshots, and reuses their memory.
pub struct Snapshots {
    spare_sums: BufferPool<TileSums>,
    spare_details: BufferPool<Cell>,
    /// A worker fills or frees these, which spares the frame thread that.
    spare_tiles: Arc<Mutex<Vec<Tile<Cell>>>>,
    /// The same goes for freeing this.
    spent_summaries: Arc<Mutex<FreshSummaries>>,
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
    findings: Fetch<TileSums, Findings>,
    details: Fetch<Cell, Vec<Tile<Cell>>>,
}

/// What a snapshot tells of all its tiles.
#[derive(Default)]
pub struct Findings {
    pub summaries: FreshSummaries,
    pub loose: Vec<LooseSnow>,
    pub highest_um: i32,
}

#[derive(Clone, Copy)]
pub struct LooseSnow {
    pub pool_tile: u32,
    pub checksum: NonZeroU32,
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
            spent_summaries: Arc::default(),
        })
    }

    pub fn plan(&mut self, frame: &mut Frame, tiles: SnapshotTiles) -> Result<PlannedSnapshot> {
        Ok(PlannedSnapshot {
            sums: self.spare_sums.take(frame, tiles.all.len())?,
            details: self.spare_details.take(frame, tiles.detailed.len() * TILE_LEN)?,
            tiles,
        })
    }

    pub fn record(&self, frame: &mut Frame, pools: &Pools, planned: PlannedSnapshot) -> PendingSnapshot {
        let PlannedSnapshot { tiles, mut sums, mut details } = planned;
        let count = tiles.all.len();
        let summarise = Summarise {
            cells: &pools.cells,
            grounds: &pools.grounds,
            tiles: &frame.stage(&tiles.all.listed()),
            detailed: &frame.stage(&tiles.detailed.listed_beside(&tiles.all)),
            sums: &mut sums,
            details: &mut details,
        };
        frame.compute(Dispatch::groups(count), summarise);
        let all = tiles.all.clone();
        let spent = self.spent_summaries.clone();
        let findings = move |sums: &[TileSums]| {
            // It is bound, so that the lock is not held while it is freed.
            let _spent = std::mem::take(&mut *lock(&spent));
            Findings::of(&all, sums)
        };
        let spare_tiles = self.spare_tiles.clone();
        let detailed_cells = tiles.detailed.len() * TILE_LEN;
        PendingSnapshot {
            findings: Fetch::new(sums, count, findings),
            details: Fetch::new(details, detailed_cells, move |cells| into_tiles(cells, &spare_tiles)),
            tiles,
        }
    }

    /// Opens a snapshot that has arrived.
    pub fn open(&mut self, snapshot: PendingSnapshot) -> (SnapshotTiles, Findings, Vec<Tile<Cell>>) {
        let PendingSnapshot { tiles, findings, details } = snapshot;
        (tiles, findings.into_result(&mut self.spare_sums), details.into_result(&mut self.spare_details))
    }

    /// Leaves what is no longer needed to the worker of a later snapshot.
    pub fn reuse(&self, mut tiles: Vec<Tile<Cell>>, summaries: FreshSummaries) {
        *lock(&self.spent_summaries) = summaries;
        let mut spares = lock(&self.spare_tiles);
        tiles.truncate(MAX_SPARE_TILES - spares.len());
        spares.append(&mut tiles);
    }
}

impl PendingSnapshot {
    pub fn has_arrived(&mut self, frame: &mut Frame) -> bool {
        // Both are polled, so that a lost one is asked for again at once.
        self.findings.has_arrived(frame) & self.details.has_arrived(frame)
    }
}

impl Findings {
    fn of(tiles: &TileSet, sums: &[TileSums]) -> Self {
        Self {
            summaries: FreshSummaries::new(tiles, sums.iter().copied().map(TileSummary::from)),
            loose: tiles.iter().zip(sums).filter_map(|(pool_tile, &sums)| LooseSnow::of(pool_tile, sums)).collect(),
            highest_um: sums.iter().map(|sums| sums.top).max().unwrap_or(0),
        }
    }
}

impl LooseSnow {
    fn of(pool_tile: u32, sums: TileSums) -> Option<Self> {
        let checksum = TileSummary::from(sums).loose_checksum?;
        let lines = [sums.loose_lines as u16, (sums.loose_lines >> u16::BITS) as u16];
        let min = IVec2::from(lines.map(|bits| bits.trailing_zeros() as i32));
        let max = IVec2::from(lines.map(|bits| (u16::BITS - bits.leading_zeros()) as i32));
        Some(Self { pool_tile, checksum, cells: Rect { min, max } })
    }
}

fn into_tiles(cells: &[Cell], spares: &Mutex<Vec<Tile<Cell>>>) -> Vec<Tile<Cell>> {
    let mut spares = std::mem::take(&mut *lock(spares));
    let fill = |cells: &[Cell; TILE_LEN]| match spares.pop() {
        Some(mut tile) => {
            *Arc::make_mut(&mut tile) = *cells;
            tile
        }
        None => Arc::new(*cells),
    };
    cells.as_chunks().0.iter().map(fill).collect()
}
