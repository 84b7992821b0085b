//! Which pages are resident, and where their tiles lie in the pools.
//!
//! The pools have a fixed number of slots, each as long as a page. A *pool tile* is a tile's index in
//! them, which lasts as long as its page is resident. A *tile number* is its index in the table, which
//! changes whenever a page comes or goes, so numbers are only for the pass that is being recorded.

use std::ops::Range;

use firn_shaders::passes::{NOT_RESIDENT, TILE};
use glam::{IVec2, UVec2, Vec2};

use super::settings::MAX_CELLS_ACROSS;
use super::{Grid, TileSet, WORD_LEN};
use crate::math::Rect;

/// The pool tile of all that is not resident. Its ground is blocked, and it never holds snow.
pub const NULL_TILE: u32 = 0;

/// How a field is cut into pages.
#[derive(Clone, Copy, Debug)]
pub struct Paging {
    /// The whole field, of which only a part may be resident.
    pub grid: Grid,
    /// The size of a page. Page (0, 0) starts at cell (0, 0).
    pub page_tiles: IVec2,
    /// How many pages can be resident at once.
    pub slots: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum SlotState {
    Free,
    Resident(IVec2),
    /// Its page has left the table, but results for its tiles are still on their way back.
    Draining,
}

pub struct PageTable {
    pub paging: Paging,
    /// The least rectangle around the resident pages.
    pub extent: Grid,
    /// This is `extent.tiles()`, kept because every query needs it.
    tiles: Rect,
    /// The pool tile for each tile number.
    entries: Vec<u32>,
    slots: Vec<SlotState>,
}

impl Paging {
    /// Makes a bounded field into one page, which is always resident.
    pub fn bounded(grid: Grid) -> Self {
        Self { grid, page_tiles: grid.tiles().size(), slots: 1 }
    }

    pub fn is_bounded(self) -> bool {
        self.grid.tiles().size() == self.page_tiles
    }

    pub fn tiles_in_page(self) -> usize {
        self.page_tiles.element_product() as usize
    }

    pub fn pool_len(self) -> usize {
        1 + self.slots * self.tiles_in_page()
    }

    pub fn page_grid(self, key: IVec2) -> Grid {
        let size = self.page_tiles * TILE;
        self.grid.over(Rect { min: key * size, max: (key + 1) * size }.within(self.grid.bounds))
    }

    pub fn page_under(self, cell: IVec2) -> IVec2 {
        cell.div_euclid(self.page_tiles * TILE)
    }

    /// Returns the pool tiles in which a slot's page lies, row by row.
    pub fn pool_tiles(self, slot: usize) -> Range<usize> {
        1 + slot * self.tiles_in_page()..1 + (slot + 1) * self.tiles_in_page()
    }
}

impl PageTable {
    /// Makes a table in which no page is resident.
    pub fn new(paging: Paging) -> Self {
        let extent = paging.grid.over(Rect::at(IVec2::ZERO));
        Self {
            paging,
            extent,
            tiles: extent.tiles(),
            entries: vec![NULL_TILE],
            slots: vec![SlotState::Free; paging.slots],
        }
    }

    /// Returns a slot for a page, unless none is free or the page is too far from the resident ones.
    pub fn room_for(&self, key: IVec2) -> Option<usize> {
        let extent = self.resident_cells().with(self.paging.page_grid(key).bounds);
        let fits = extent.size().max_element() <= MAX_CELLS_ACROSS;
        self.slots.iter().position(|&slot| slot == SlotState::Free).filter(|_| fits)
    }

    pub fn insert(&mut self, slot: usize, key: IVec2) {
        self.slots[slot] = SlotState::Resident(key);
        self.rebuild();
    }

    /// Takes a page out of the table. Its slot cannot be used again until it is [freed](Self::free).
    pub fn remove(&mut self, slot: usize) {
        self.slots[slot] = SlotState::Draining;
        self.rebuild();
    }

    pub fn free(&mut self, slot: usize) {
        self.slots[slot] = SlotState::Free;
    }

    #[inline]
    pub fn pool_tile(&self, tile: IVec2) -> u32 {
        if self.tiles.contains(tile) { self.entries[self.tiles.index_of(tile)] } else { NULL_TILE }
    }

    #[inline]
    pub fn pool_tile_under(&self, cell: IVec2) -> u32 {
        self.pool_tile(cell >> TILE.ilog2())
    }

    /// Returns where a pool tile lies, or `None` if its page has left.
    #[inline]
    pub fn tile_of(&self, pool_tile: u32) -> Option<IVec2> {
        let [width, height] = self.paging.page_tiles.as_uvec2().to_array();
        let index = pool_tile.checked_sub(1)?;
        let row = index / width;
        let SlotState::Resident(key) = *self.slots.get((row / height) as usize)? else { return None };
        Some(key * self.paging.page_tiles + UVec2::new(index % width, row % height).as_ivec2())
    }

    pub fn is_resident(&self, cell: IVec2) -> bool {
        self.extent.bounds.contains(cell) && self.pool_tile_under(cell) != NULL_TILE
    }

    /// Returns the cell under a position, if it is resident.
    pub fn cell_at(&self, position: Vec2) -> Option<IVec2> {
        let cell = self.extent.contains(position).then(|| self.extent.nearest_cell(position))?;
        self.is_resident(cell).then_some(cell)
    }

    /// Returns the resident tiles that hold any of `cells`.
    pub fn pool_tiles_under(&self, cells: Rect) -> impl Iterator<Item = u32> {
        let pool_tiles = self.extent.tiles_under(cells).map(|tile| self.entries[self.tiles.index_of(tile)]);
        pool_tiles.filter(|&pool_tile| pool_tile != NULL_TILE)
    }

    /// Visits the same tiles as [`Self::pool_tiles_under`], a page's row at a time.
    #[inline]
    pub fn visit_runs_under(&self, cells: Rect, mut visit: impl FnMut(Range<u32>)) {
        let tiles = cells.within(self.extent.bounds).coarsened(TILE);
        let page_tiles = self.paging.page_tiles;
        if let [SlotState::Resident(_)] = self.slots[..] {
            // A lone page lies in its pool as it does in the table, which spares a division and a miss of the cache.
            for row in tiles.min.y..tiles.max.y {
                let start = self.entries[0] + self.tiles.index_of(tiles.min.with_y(row)) as u32;
                visit(start..start + tiles.size().x as u32);
            }
            return;
        }
        let mut corner = tiles.min;
        while corner.y < tiles.max.y {
            let end = ((corner.div_euclid(page_tiles) + 1) * page_tiles).min(tiles.max);
            let size = (end - corner).as_uvec2();
            let first = self.entries[self.tiles.index_of(corner)];
            if first != NULL_TILE {
                for start in (0..size.y).map(|row| first + row * page_tiles.x as u32) {
                    visit(start..start + size.x);
                }
            }
            corner = if end.x < tiles.max.x { corner.with_x(end.x) } else { tiles.min.with_y(end.y) };
        }
    }

    /// Returns the resident tiles that hold any cell of some rectangles.
    pub fn set_under(&self, rectangles: impl IntoIterator<Item = Rect>) -> TileSet {
        let mut set = TileSet::new(self.paging.pool_len());
        for cells in rectangles {
            self.visit_runs_under(cells, |run| set.insert_run(run));
        }
        set
    }

    /// Returns where each pool tile lies, as `resident_tiles.glsl` reads it.
    pub fn tile_corners(&self) -> Vec<u32> {
        let mut corners = vec![NOT_RESIDENT; self.paging.pool_len().next_multiple_of(WORD_LEN)];
        for (row, entries) in (0..).zip(self.entries.chunks(self.tiles.size().x as usize)) {
            for (column, &pool_tile) in (0..).zip(entries).filter(|(_, pool_tile)| **pool_tile != NULL_TILE) {
                corners[pool_tile as usize] = (column | row << u16::BITS) * TILE as u32;
            }
        }
        corners
    }

    /// This is the table as `page_table.glsl` reads it.
    pub fn entries(&self) -> &[u32] {
        &self.entries
    }

    /// Returns a copy of the entries in which only some slots' pages are resident.
    pub fn entries_of(&self, slots: &[usize]) -> Vec<u32> {
        let mut entries = self.entries.clone();
        for (_, page) in self.resident().filter(|(slot, _)| !slots.contains(slot)) {
            for tile in page.tiles().squares() {
                entries[self.tiles.index_of(tile)] = NULL_TILE;
            }
        }
        entries
    }

    fn resident(&self) -> impl Iterator<Item = (usize, Grid)> {
        self.slots.iter().enumerate().filter_map(|(slot, state)| match *state {
            SlotState::Resident(key) => Some((slot, self.paging.page_grid(key))),
            _ => None,
        })
    }

    fn resident_cells(&self) -> Rect {
        self.resident().fold(Rect::of_size(IVec2::ZERO), |cells, (_, page)| cells.with(page.bounds))
    }

    fn rebuild(&mut self) {
        let cells = self.resident_cells();
        self.extent.bounds = if cells.is_empty() { Rect::at(IVec2::ZERO) } else { cells };
        self.tiles = self.extent.tiles();
        let mut entries = vec![NULL_TILE; self.tiles.area()];
        for (slot, page) in self.resident() {
            for (tile, pool_tile) in page.tiles().squares().zip(self.paging.pool_tiles(slot)) {
                entries[self.tiles.index_of(tile)] = pool_tile as u32;
            }
        }
        self.entries = entries;
    }
}
