//! A page with all that can be done for it before it has a slot, so that a worker can do that.

use bytemuck::{Pod, Zeroable};
use firn_shaders::passes::{Cell, Exposure, Ground, Skin, Span};
use glam::IVec2;

use super::BakedPage;
use crate::error::Result;
use crate::graph::{Buffer, Frame, Packed, PreparedBytes};
use crate::snow::caps::{Caps, amount_on};
use crate::snow::grid::{Grid, TILE_LEN, TileMap};
use crate::snow::scene::OPEN;
use crate::snow::state::{Pools, TileSummary, places, upload_tiles};

pub struct ReadyPage {
    /// Its fitted caps have gone to `caps`.
    pub baked: BakedPage,
    pub caps: Caps,
    pub cap_mass: u128,
    /// There is one for each tile, row by row.
    pub summaries: Vec<TileSummary>,
    pub loose_tiles: Vec<IVec2>,
    pub maps: PageMaps,
}

/// What must be sent to a slot that has been cleared.
pub struct PageMaps {
    cells: MapUpload<Cell>,
    skins: MapUpload<Skin>,
    grounds: MapUpload<Ground>,
    covers: MapUpload<Span>,
    exposures: MapUpload<Exposure>,
}

struct MapUpload<T> {
    /// The tiles that are not as clearing leaves them, each with its place in the page.
    tiles: Vec<(u32, IVec2)>,
    /// A page that a worker has made ready has their cells here.
    packed: Option<Packed<T>>,
}

impl ReadyPage {
    /// Uploads the caps. On a worker's companion frame it `packs` the maps too.
    pub fn new(frame: &mut Frame, mut baked: BakedPage, packs: bool) -> Result<Self> {
        let fitted = std::mem::take(&mut baked.caps);
        let BakedPage { grid, ref overhead, ref snow, .. } = baked;
        let tiles = grid.tiles();
        let summarise = |index| {
            let tile = tiles.square_at(index);
            TileSummary::of(snow.cells.tile(tile), overhead.grounds.tile(tile))
        };
        let is_loose = |&tile: &IVec2| snow.cells.tile(tile).iter().any(|cell| cell.loose > 0);
        let mut maps = PageMaps {
            cells: MapUpload::of(grid, &snow.cells, Cell::zeroed()),
            skins: MapUpload::of(grid, &snow.skins, Skin::zeroed()),
            grounds: MapUpload::of(grid, &overhead.grounds, Ground::zeroed()),
            covers: MapUpload::of(grid, &overhead.covers, Span::zeroed()),
            exposures: MapUpload::of(grid, &overhead.exposures, OPEN),
        };
        if packs {
            maps.cells.pack(frame, &snow.cells);
            maps.skins.pack(frame, &snow.skins);
            maps.grounds.pack(frame, &overhead.grounds);
            maps.covers.pack(frame, &overhead.covers);
            maps.exposures.pack(frame, &overhead.exposures);
        }
        Ok(Self {
            cap_mass: amount_on(fitted.iter().flat_map(|cap| &cap.areas_mm2), &snow.caps).mass,
            caps: Caps::new(frame, fitted, &snow.caps)?,
            summaries: (0..tiles.area()).map(summarise).collect(),
            loose_tiles: tiles.squares().filter(is_loose).collect(),
            maps,
            baked,
        })
    }
}

impl PageMaps {
    /// Fills the slot that starts at pool tile `first`. If the maps were packed, `bytes` are those that hold them.
    pub fn upload(
        &self,
        frame: &mut Frame,
        pools: &mut Pools,
        first: u32,
        (BakedPage { overhead, snow, .. }, bytes): (&BakedPage, Option<&PreparedBytes>),
    ) -> Result<()> {
        self.cells.upload(frame, &mut pools.cells, first, (&snow.cells, bytes))?;
        self.skins.upload(frame, &mut pools.skins, first, (&snow.skins, bytes))?;
        self.grounds.upload(frame, &mut pools.grounds, first, (&overhead.grounds, bytes))?;
        self.covers.upload(frame, &mut pools.covers, first, (&overhead.covers, bytes))?;
        self.exposures.upload(frame, &mut pools.exposures, first, (&overhead.exposures, bytes))
    }
}

impl<T: Pod + Sync> MapUpload<T> {
    fn of(grid: Grid, map: &TileMap<T>, cleared: T) -> Self {
        let cleared = [cleared; TILE_LEN];
        let as_bytes = bytemuck::cast_slice::<T, u8>;
        let differs = |&(_, tile): &(u32, IVec2)| as_bytes(&cleared) != as_bytes(&map.tile(tile)[..]);
        Self { tiles: (0..).zip(grid.tiles().squares()).filter(differs).collect(), packed: None }
    }

    fn pack(&mut self, frame: &mut Frame, map: &TileMap<T>) {
        self.packed = Some(frame.pack(self.tiles.iter().map(|&(_, tile)| &map.tile(tile)[..])));
    }

    fn upload(
        &self,
        frame: &mut Frame,
        pool: &mut Buffer<T>,
        first: u32,
        (map, bytes): (&TileMap<T>, Option<&PreparedBytes>),
    ) -> Result<()> {
        let Some(packed) = bytes.zip(self.packed.as_ref()) else {
            let tiles = self.tiles.iter().map(|&(place, tile)| (first + place, map.tile(tile)));
            return upload_tiles(frame, pool, tiles.collect());
        };
        frame.upload_packed(pool, packed, places(self.tiles.iter().map(|(place, _)| first + place)));
        Ok(())
    }
}
