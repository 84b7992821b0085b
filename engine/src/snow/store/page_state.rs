//! A page's snow in main memory, on its way between the GPU and a [`StoredPage`].

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use firn_shaders::passes::{CapPoint, CapSnow, Cell, PER_DEGREE, Skin};
use glam::Vec3;

use super::field::PageRecord;
use super::page::{CapShape, Columns, StoredPage, StoredSpot};
use super::validate;
use crate::error::Result;
use crate::graph::{Buffer, Frame, Readback};
use crate::math::Rect;
use crate::snow::caps::stretches;
use crate::snow::grid::{Grid, Paging, TILE_LEN, TileMap};
use crate::snow::mirror::Mirror;
use crate::snow::pages::{BakedPage, Page, PageSnow, Pages};
use crate::snow::state::Pools;

const _: () = assert!(PER_DEGREE == 256, "a stored temperature must be rescaled");

pub struct PageState {
    grid: Grid,
    pub snow: PageSnow,
    cap_shapes: Vec<CapShape>,
}

/// A page's snow on its way back from the GPU.
pub struct PendingPage {
    grid: Grid,
    cap_shapes: Vec<CapShape>,
    cells: Readback<TileMap<Cell>>,
    skins: Readback<TileMap<Skin>>,
    caps: Readback<Vec<CapSnow>>,
}

/// A stored page that has been checked, and is ready to be laid on a baked one.
pub struct UnpackedPage {
    cells: Vec<StoredSpot>,
    cap_points: Vec<StoredSpot>,
    cap_shapes: Vec<CapShape>,
}

impl PendingPage {
    /// Asks for the page as it is at this point of the frame.
    pub fn read(frame: &mut Frame, pools: &Pools, paging: Paging, page: &Page) -> Self {
        let tiles = paging.pool_tiles(page.slot);
        let cells = tiles.start * TILE_LEN..tiles.end * TILE_LEN;
        let snows = &page.caps.snows;
        Self {
            grid: page.grid,
            cap_shapes: page.caps.points().map(shape_of).collect(),
            cells: read_tiles(frame, &pools.cells, cells.clone(), page.grid.tiles()),
            skins: read_tiles(frame, &pools.skins, cells, page.grid.tiles()),
            caps: frame.read_back(snows, 0..snows.len()).then(<[_]>::to_vec),
        }
    }

    pub fn has_arrived(&self) -> bool {
        self.cells.has_arrived() && self.skins.has_arrived() && self.caps.has_arrived()
    }

    /// Returns the page's snow, and blocks if that has not arrived.
    pub fn wait(self, frame: &mut Frame) -> Result<PageState> {
        let snow = PageSnow {
            cells: frame.arrived(self.cells)?,
            skins: frame.arrived(self.skins)?,
            caps: frame.arrived(self.caps)?,
        };
        Ok(PageState { grid: self.grid, snow, cap_shapes: self.cap_shapes })
    }
}

impl PageState {
    /// Copies as much of a slot as the CPU has: the lying snow, but no prints, ice or caps.
    pub fn mirrored(pages: &Pages, mirror: &Mirror, slot: usize, grid: Grid) -> Self {
        let tiles = pages.table.paging.pool_tiles(slot).map(|tile| mirror.confirmed_tile(pages, tile));
        let snow = PageSnow {
            cells: TileMap::of_tiles(grid.tiles(), tiles),
            skins: TileMap::zeroed(grid.tiles()),
            caps: Vec::new(),
        };
        Self { grid, snow, cap_shapes: Vec::new() }
    }

    /// Returns the page as a save holds it. This is slow, so call it from a worker.
    pub fn packed(&self) -> Result<Vec<u8>, String> {
        let PageSnow { cells, skins, caps } = &self.snow;
        let spot_at = |at| store(CapSnow { cell: cells[at], skin: skins[at], ..CapSnow::zeroed() });
        let page = StoredPage {
            cells: Columns::of(self.grid.bounds.squares().map(spot_at)),
            cap_points: Columns::of(caps.iter().copied().map(store)),
            cap_shapes: self.cap_shapes.clone(),
        };
        page.packed()
    }
}

impl UnpackedPage {
    /// Refuses a page that is damaged, or is not the size of `grid`.
    pub fn new(record: &PageRecord, packed: &[u8], grid: Grid) -> Result<Self, String> {
        let StoredPage { cells, cap_points, cap_shapes } = StoredPage::unpacked(packed)?;
        let page = Self { cells: cells.spots(), cap_points: cap_points.spots(), cap_shapes };
        validate::page(record, grid.bounds.area(), &page.cells, &page.cap_points)?;
        Ok(page)
    }

    /// Each cap that is where it was gets its snow back, and the others start bare.
    pub fn lay_on(self, baked: &mut BakedPage) {
        for (at, CapSnow { cell, skin, .. }) in baked.grid.bounds.squares().zip(self.cells.into_iter().map(restore)) {
            if cell != Cell::zeroed() {
                *baked.snow.cells.cell_mut(at) = cell;
            }
            if skin != Skin::zeroed() {
                *baked.snow.skins.cell_mut(at) = skin;
            }
        }
        let wanted: Vec<_> = baked.caps.iter().map(|cap| shape_of(&cap.points)).collect();
        baked.snow.caps = match_caps(&wanted, &self.cap_shapes, self.cap_points).into_iter().map(restore).collect();
    }
}

fn read_tiles<T: Pod + Send + Sync>(
    frame: &mut Frame,
    pool: &Buffer<T>,
    cells: std::ops::Range<usize>,
    area: Rect,
) -> Readback<TileMap<T>> {
    frame
        .read_back(pool, cells)
        .then(move |cells| TileMap::of_tiles(area, cells.as_chunks().0.iter().copied().map(Arc::new)))
}

/// Returns the snow for each point of the `wanted` caps.
fn match_caps(wanted: &[CapShape], stored: &[CapShape], points: Vec<StoredSpot>) -> Vec<StoredSpot> {
    let len = |shape: &CapShape| shape.points as usize;
    // A world of version 1 kept no shapes, so its points are known only by their order.
    if stored.is_empty() && points.len() == wanted.iter().map(len).sum::<usize>() {
        return points;
    }
    let mut unmatched: Vec<_> = stored.iter().zip(stretches(stored.iter().map(len))).collect();
    let mut snow_on = |shape: &CapShape| {
        let index = unmatched.iter().position(|(other, _)| other.matches(shape))?;
        points.get(unmatched.remove(index).1).map(<[_]>::to_vec)
    };
    wanted.iter().flat_map(|shape| snow_on(shape).unwrap_or_else(|| vec![StoredSpot::default(); len(shape)])).collect()
}

fn shape_of(points: &[CapPoint]) -> CapShape {
    CapShape::of(&points.iter().map(|point| point.position).collect::<Vec<Vec3>>())
}

fn store(CapSnow { cell, skin, icicle, cornice }: CapSnow) -> StoredSpot {
    StoredSpot {
        mass_mg_per_m2: cell.mass,
        depth_um: cell.depth,
        loose_um: cell.loose,
        warmth: skin.cold as i16,
        frost: (skin.cold >> 16) as u16,
        water_um: skin.wet as u16,
        slush: (skin.wet >> 16) as u16,
        rut_um: skin.rut,
        prints: skin.prints,
        icicle_um: icicle,
        cornice_um: cornice,
        crust_mg_per_m2: skin.crust,
    }
}

fn restore(spot: StoredSpot) -> CapSnow {
    let pair = |low: u16, high: u16| u32::from(low) | u32::from(high) << 16;
    CapSnow {
        cell: Cell { mass: spot.mass_mg_per_m2, depth: spot.depth_um, loose: spot.loose_um, change: 0 },
        skin: Skin {
            cold: pair(spot.warmth as u16, spot.frost),
            wet: pair(spot.water_um, spot.slush),
            rut: spot.rut_um,
            prints: spot.prints,
            crust: spot.crust_mg_per_m2,
        },
        icicle: spot.icicle_um,
        cornice: spot.cornice_um,
    }
}
