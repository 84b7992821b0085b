//! A rectangle of tiles in main memory. Tiles are shared until written, so untouched ground costs a
//! pointer a tile, and a worker can be handed a copy for next to nothing.

use std::ops::Index;
use std::sync::Arc;

use bytemuck::Pod;
use firn_shaders::passes::TILE;
use glam::IVec2;

use super::TILE_LEN;
use crate::math::Rect;

pub type Tile<T> = Arc<[T; TILE_LEN]>;

/// Indexing it by a cell gives that cell's value.
#[derive(Clone, PartialEq)]
pub struct TileMap<T> {
    area: Rect,
    tiles: Vec<Tile<T>>,
}

impl<T: Pod> TileMap<T> {
    pub fn filled(area: Rect, value: T) -> Self {
        Self::repeating(area, Arc::new([value; TILE_LEN]))
    }

    pub fn repeating(area: Rect, tile: Tile<T>) -> Self {
        Self { area, tiles: vec![tile; area.area()] }
    }

    pub fn zeroed(area: Rect) -> Self {
        Self::filled(area, T::zeroed())
    }

    /// Makes a map of tiles, which must come row by row.
    pub fn of_tiles(area: Rect, tiles: impl Iterator<Item = Tile<T>>) -> Self {
        Self { area, tiles: tiles.collect() }
    }

    /// Returns the tiles, row by row.
    pub fn tiles(&self) -> &[Tile<T>] {
        &self.tiles
    }

    pub fn tile(&self, tile: IVec2) -> &Tile<T> {
        &self.tiles[self.area.index_of(tile)]
    }

    pub fn tile_mut(&mut self, tile: IVec2) -> &mut Tile<T> {
        &mut self.tiles[self.area.index_of(tile)]
    }

    /// Lists the values of some cells a tile's row at a time, row by row.
    pub fn rows(&self, cells: Rect) -> impl Iterator<Item = &[T]> {
        let tiles = cells.coarsened(TILE);
        (cells.min.y..cells.max.y).flat_map(move |row| {
            (tiles.min.x..tiles.max.x).map(move |column| {
                let first = IVec2::new(cells.min.x.max(column * TILE), row);
                let len = (cells.max.x.min((column + 1) * TILE) - first.x) as usize;
                &self.tile(first >> TILE.ilog2())[place_in_tile(first)..][..len]
            })
        })
    }

    /// Lends a cell. Its tile is copied first, if that is shared.
    pub fn cell_mut(&mut self, cell: IVec2) -> &mut T {
        &mut Arc::make_mut(self.tile_mut(cell >> TILE.ilog2()))[place_in_tile(cell)]
    }
}

impl<T: Pod> Index<IVec2> for TileMap<T> {
    type Output = T;

    #[inline]
    fn index(&self, cell: IVec2) -> &T {
        &self.tile(cell >> TILE.ilog2())[place_in_tile(cell)]
    }
}

#[inline]
pub fn place_in_tile(cell: IVec2) -> usize {
    let within = cell & (TILE - 1);
    (within.y * TILE + within.x) as usize
}

/// Compares two tiles by their bytes, which is quicker than by their fields.
pub fn is_same<T: Pod>(a: &Tile<T>, b: &Tile<T>) -> bool {
    Arc::ptr_eq(a, b) || bytemuck::cast_slice::<T, u8>(&a[..]) == bytemuck::cast_slice::<T, u8>(&b[..])
}
