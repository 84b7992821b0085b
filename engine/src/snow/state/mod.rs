//! The GPU's pools of tiles, which hold the snow itself, and the means to read results back.

mod fetch;
mod summary;

use std::ops::Range;

use bytemuck::Pod;
pub use fetch::{BufferPool, Fetch};
use firn_shaders::passes::{
    BLOCKED, Cell, ClearTiles, Exposure, Ground, ReliefNode, SHELTERED, Skin, Span, SpreadTiles,
};
use glam::{IVec2, UVec2};
pub use summary::TileSummary;

use crate::error::Result;
use crate::graph::{Buffer, Dispatch, Frame};
use crate::snow::grid::{PageTable, TILE_LEN, Tile};
use crate::terrain::Relief;

/// What the null tile has for ground. No snow can reach it.
pub const NULL_GROUND: Ground = Ground { height: 0, traits: BLOCKED | SHELTERED };
/// The shifts of `exchange.glsl`'s blocks.
pub const PHASES: [IVec2; 4] = [IVec2::ZERO, IVec2::ONE, IVec2::X, IVec2::Y];
/// A large page is uploaded over several submits, to bound the staging memory.
const TILES_PER_UPLOAD: usize = 8192;
/// With more runs of tiles than this, a pass spreads them out faster than a copy for each.
const MAX_COPIED_RUNS: usize = 128;

/// Each pool has one element for each cell of each pool tile.
pub struct Pools {
    pub cells: Buffer<Cell>,
    pub skins: Buffer<Skin>,
    pub grounds: Buffer<Ground>,
    pub covers: Buffer<Span>,
    pub exposures: Buffer<Exposure>,
    pub shade: Buffer<Span>,
    pub wakes: Buffer<u32>,
    pub page_table: Buffer<u32>,
    /// This has one element for each pool tile, and undoes the page table.
    pub tile_corners: Buffer<u32>,
    /// The terrain's relief, if there is any.
    pub nodes: Option<Buffer<ReliefNode>>,
}

impl Pools {
    pub fn new(frame: &mut Frame, table: &PageTable, relief: Option<&Relief>) -> Result<Self> {
        frame.load::<ClearTiles>()?;
        frame.load::<SpreadTiles>()?;
        let len = table.paging.pool_len() * TILE_LEN;
        let mut pools = Self {
            cells: frame.buffer("snow cells", len)?,
            skins: frame.buffer("snow skin", len)?,
            grounds: frame.buffer("snow ground", len)?,
            covers: frame.buffer("snow cover", len)?,
            exposures: frame.buffer("snow shares", len)?,
            shade: frame.buffer("snow shade", len)?,
            wakes: frame.buffer("snow wakes", len)?,
            page_table: frame.buffer("snow page table", 1)?,
            tile_corners: frame.buffer_from("snow tile corners", &table.tile_corners())?,
            nodes: relief.map(|relief| frame.buffer_from("terrain relief", &relief.nodes)).transpose()?,
        };
        frame.upload(&mut pools.grounds, 0, &[NULL_GROUND; TILE_LEN]);
        Ok(pools)
    }

    /// Call this whenever a page has come or gone.
    pub fn upload_table(&mut self, frame: &mut Frame, table: &PageTable) -> Result<()> {
        if self.page_table.len() < table.entries().len() {
            self.page_table = frame.buffer("snow page table", table.entries().len().next_power_of_two())?;
        }
        frame.upload(&mut self.page_table, 0, table.entries());
        frame.upload(&mut self.tile_corners, 0, &table.tile_corners());
        Ok(())
    }

    /// Makes a slot bare and level, with `exposure` everywhere.
    pub fn clear_slot(&mut self, frame: &mut Frame, table: &PageTable, slot: usize, exposure: Exposure) {
        let tiles = table.paging.pool_tiles(slot);
        let Self { cells, skins, grounds, covers, exposures, shade, wakes, .. } = self;
        let clear = ClearTiles {
            cells,
            skins,
            grounds,
            covers,
            exposures,
            shade,
            wakes,
            open_exposure: UVec2::new(exposure.snow, exposure.water),
            first_tile: tiles.start as u32,
            tile_count: tiles.len() as u32,
        };
        frame.compute(Dispatch::groups(tiles.len()), clear);
    }
}

/// Writes tiles to a pool. Each comes with its pool tile.
pub fn upload_tiles<T: Pod + Sync>(
    frame: &mut Frame,
    pool: &mut Buffer<T>,
    mut tiles: Vec<(u32, &Tile<T>)>,
) -> Result<()> {
    tiles.sort_unstable_by_key(|&(pool_tile, _)| pool_tile);
    for (index, tiles) in tiles.chunks(TILES_PER_UPLOAD).enumerate() {
        if index > 0 {
            frame.submit()?;
        }
        let parts: Vec<_> = tiles.iter().map(|(_, tile)| &***tile).collect();
        let pool_tiles = tiles.iter().map(|&(pool_tile, _)| pool_tile);
        if places(pool_tiles.clone()).count() <= MAX_COPIED_RUNS {
            frame.upload_scattered(pool, &parts, places(pool_tiles));
            continue;
        }
        let len = tiles.len() * TILE_LEN;
        let mut uploaded = frame.transient_buffer("uploaded tiles", len.next_power_of_two())?;
        frame.upload_scattered(&mut uploaded, &parts, std::iter::once(0..len));
        let spread = SpreadTiles {
            uploaded: &uploaded.as_words(),
            pool_tiles: &frame.stage(&pool_tiles.collect::<Vec<_>>()),
            pool: &mut pool.as_words(),
            words_in_tile: (size_of::<[T; TILE_LEN]>() / size_of::<u32>()) as u32,
        };
        frame.compute(Dispatch::groups(tiles.len()), spread);
    }
    Ok(())
}

/// Returns where some pool tiles, which must be in order, lie in a pool. Neighbours share a range.
pub fn places(pool_tiles: impl Iterator<Item = u32>) -> impl Iterator<Item = Range<usize>> {
    let mut pool_tiles = pool_tiles.peekable();
    std::iter::from_fn(move || {
        let first = pool_tiles.next()?;
        let mut end = first + 1;
        while pool_tiles.next_if_eq(&end).is_some() {
            end += 1;
        }
        Some(first as usize * TILE_LEN..end as usize * TILE_LEN)
    })
}
