//! A map in main memory, laid out as on the GPU. Tiles are shared until written, so untouched
//! ground costs a pointer a tile, and a worker can be handed a frozen piece for nothing.

use std::ops::Index;
use std::sync::Arc;

use bytemuck::Pod;
use firn_shaders::passes::{TILE, TILE_CELLS};
use glam::IVec2;

use crate::error::Result;
use crate::graph::{Buffer, Frame};
use crate::math::Rect;

/// A large map is uploaded over several submits, to bound the staging memory.
const TILES_PER_UPLOAD: usize = 8192;

pub type Tile<T> = Arc<[T; TILE_CELLS as usize]>;

#[derive(Clone)]
pub struct TileMap<T> {
    area: Rect,
    tiles: Vec<Tile<T>>,
}

impl<T: Pod> TileMap<T> {
    pub fn filled(area: Rect, value: T) -> Self {
        let shared = Arc::new([value; TILE_CELLS as usize]);
        Self { area, tiles: vec![shared; area.area()] }
    }

    pub fn zeroed(area: Rect) -> Self {
        Self::filled(area, T::zeroed())
    }

    pub fn tiles(&self) -> &[Tile<T>] {
        &self.tiles
    }

    pub fn tile(&self, number: u32) -> &Tile<T> {
        &self.tiles[number as usize]
    }

    pub fn tile_mut(&mut self, number: u32) -> &mut Tile<T> {
        &mut self.tiles[number as usize]
    }

    pub fn cell_mut(&mut self, cell: IVec2) -> &mut T {
        let (tile, place) = self.find(cell);
        &mut Arc::make_mut(&mut self.tiles[tile])[place]
    }

    pub fn to_buffer(&self, frame: &mut Frame, name: &str) -> Result<Buffer<T>> {
        let mut buffer = frame.buffer(name, self.tiles.len() * TILE_CELLS as usize)?;
        let is_blank = |tile: &u32| {
            bytemuck::cast_slice::<T, u8>(&self.tile(*tile)[..])
                .chunks(64)
                .all(|bytes| bytes.iter().fold(0, |any, byte| any | byte) == 0)
        };
        let filled: Vec<_> = (0..self.tiles.len() as u32).filter(|tile| !is_blank(tile)).collect();
        for (nth, tiles) in filled.chunks(TILES_PER_UPLOAD).enumerate() {
            if nth > 0 {
                frame.submit()?;
            }
            self.upload(frame, &mut buffer, tiles);
        }
        Ok(buffer)
    }

    /// `tiles` are numbers, in order.
    pub fn upload(&self, frame: &mut Frame, buffer: &mut Buffer<T>, tiles: &[u32]) {
        for run in tiles.chunk_by(|a, b| a + 1 == *b) {
            frame.upload_parts(buffer, (run[0] * TILE_CELLS) as usize, run.iter().map(|&tile| &self.tile(tile)[..]));
        }
    }

    /// The tiles that hold `cells`. Cells keep their coordinates, but tiles not their numbers.
    pub fn excerpt(&self, cells: Rect) -> Self {
        let area = cells.coarsened(TILE);
        Self { area, tiles: area.squares().map(|tile| self.tiles[self.area.index_of(tile)].clone()).collect() }
    }
}

impl<T> TileMap<T> {
    fn find(&self, cell: IVec2) -> (usize, usize) {
        let within = cell % TILE;
        (self.area.index_of(cell / TILE), (within.y * TILE + within.x) as usize)
    }
}

impl<T> Index<IVec2> for TileMap<T> {
    type Output = T;

    fn index(&self, cell: IVec2) -> &T {
        let (tile, place) = self.find(cell);
        &self.tiles[tile][place]
    }
}
