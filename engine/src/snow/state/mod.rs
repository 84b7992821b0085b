//! The GPU's pools of tiles, which hold the snow itself, and the means to read results back.

mod fetch;

use bytemuck::Pod;
pub use fetch::{BufferPool, Fetch};
use firn_shaders::passes::{BLOCKED, Cell, ClearTiles, Exposure, Ground, ReliefNode, SHELTERED, Skin, Span};
use glam::{IVec2, UVec2};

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
    /// The terrain's relief, if there is any.
    pub nodes: Option<Buffer<ReliefNode>>,
}

impl Pools {
    pub fn new(frame: &mut Frame, table: &PageTable, relief: Option<&Relief>) -> Result<Self> {
        frame.load::<ClearTiles>()?;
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

/// Writes tiles to a pool. Each comes with its pool tile, and neighbours in the pool share a copy.
pub fn upload_tiles<T: Pod>(frame: &mut Frame, pool: &mut Buffer<T>, mut tiles: Vec<(u32, &Tile<T>)>) -> Result<()> {
    tiles.sort_unstable_by_key(|&(pool_tile, _)| pool_tile);
    for (index, tiles) in tiles.chunks(TILES_PER_UPLOAD).enumerate() {
        if index > 0 {
            frame.submit()?;
        }
        for run in tiles.chunk_by(|a, b| a.0 + 1 == b.0) {
            frame.upload_parts(pool, run[0].0 as usize * TILE_LEN, run.iter().map(|(_, tile)| &tile[..]));
        }
    }
    Ok(())
}
