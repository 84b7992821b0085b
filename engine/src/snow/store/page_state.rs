//! A page's snow in main memory, on its way between the GPU and a [`StoredPage`].

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use firn_shaders::passes::{CapPoint, CapSnow, Cell, ON_EAVE, PER_DEGREE, Skin};
use glam::Vec3;

use super::field::PageRecord;
use super::page::{CapLoad, CapShape, Columns, StoredPage, StoredSpot};
use super::validate;
use crate::error::Result;
use crate::graph::{Frame, Readback};
use crate::math::{Bounds, Rect};
use crate::snow::caps::{FittedCap, amount_on, starting_snow, stretches};
use crate::snow::grid::amount::CapAmount;
use crate::snow::grid::{Grid, Paging, TILE_LEN, TileMap};
use crate::snow::mirror::Mirror;
use crate::snow::pages::{BakedPage, Page, PageSnow, Pages};
use crate::snow::state::Pools;

const _: () = assert!(PER_DEGREE == 256, "a stored temperature must be rescaled");

pub struct PageState {
    grid: Grid,
    pub snow: PageSnow,
    pub measures: Measures,
    caps: Vec<Arc<FittedCap>>,
}

/// What a page's record needs to know of its cells.
#[derive(Clone, Copy)]
pub struct Measures {
    /// The sum of their masses.
    pub mass: u128,
    pub heaviest_cell: u32,
}

/// What lies on a cap that a page from before version 4 has no snow for.
#[derive(Clone, Copy, PartialEq)]
pub enum NewCaps {
    Bare,
    /// Such a page cannot let its other caps' snow fall, and a land's buildings change from one release to the next.
    LikeTheOthers,
}

/// A page's snow on its way back from the GPU.
pub struct PendingPage {
    grid: Grid,
    fitted: Vec<Arc<FittedCap>>,
    cells: Readback<(TileMap<Cell>, Measures)>,
    skins: Readback<TileMap<Skin>>,
    caps: Readback<Vec<CapSnow>>,
}

/// A stored page that has been checked, and is ready to be laid on a baked one.
pub struct UnpackedPage {
    cells: Vec<StoredSpot>,
    cap_points: Vec<StoredSpot>,
    cap_shapes: Vec<CapShape>,
    cap_loads: Option<Vec<CapLoad>>,
}

impl PendingPage {
    /// Returns the bytes in each of the copies that [`Self::read`] makes.
    pub fn copy_sizes(paging: Paging, page: &Page) -> [u64; 3] {
        let cells = paging.tiles_in_page() * TILE_LEN;
        [cells * size_of::<Cell>(), cells * size_of::<Skin>(), page.caps.snows.len() * size_of::<CapSnow>()]
            .map(|bytes| bytes as u64)
    }

    /// Asks for the page as it is at this point of the frame.
    pub fn read(frame: &mut Frame, pools: &Pools, paging: Paging, page: &Page) -> Self {
        let tiles = paging.pool_tiles(page.slot);
        let cells = tiles.start * TILE_LEN..tiles.end * TILE_LEN;
        let snows = &page.caps.snows;
        let area = page.grid.tiles();
        let measured = move |cells: &[Cell]| (tile_map(area, cells), Measures::of(cells.iter()));
        Self {
            grid: page.grid,
            fitted: page.caps.fitted.clone(),
            cells: frame.read_back_gradually(&pools.cells, cells.clone(), measured),
            skins: frame.read_back_gradually(&pools.skins, cells, move |skins| tile_map(area, skins)),
            caps: frame.read_back_gradually(snows, 0..snows.len(), <[_]>::to_vec),
        }
    }

    pub fn has_arrived(&self) -> bool {
        self.cells.has_arrived() && self.skins.has_arrived() && self.caps.has_arrived()
    }

    /// Returns the page's snow, and blocks if that has not arrived.
    pub fn wait(self, frame: &mut Frame) -> Result<PageState> {
        let (cells, measures) = frame.arrived(self.cells)?;
        let snow = PageSnow { cells, skins: frame.arrived(self.skins)?, caps: frame.arrived(self.caps)? };
        Ok(PageState { grid: self.grid, snow, measures, caps: self.fitted })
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
        let measures = Measures::of(snow.cells.tiles().iter().flat_map(|tile| tile.iter()));
        Self { grid, snow, measures, caps: Vec::new() }
    }

    /// Returns the page as a save holds it. This is slow, so call it from a worker.
    pub fn packed(&self) -> Result<Vec<u8>, String> {
        let PageSnow { cells, skins, caps } = &self.snow;
        let spot_at = |at| store(CapSnow { cell: cells[at], skin: skins[at], ..CapSnow::zeroed() });
        let load = |(cap, points): (&Arc<FittedCap>, Range<usize>)| {
            let CapAmount { mass, depth } = amount_on(&cap.areas_mm2, &caps[points]);
            let bounds = cap.bounds.filter(|_| !cap.points.is_empty()).unwrap_or(Bounds::around([Vec3::ZERO]));
            CapLoad { mass, depth, corners_m: [bounds.min.into(), bounds.max.into()] }
        };
        let points = stretches(self.caps.iter().map(|cap| cap.areas_mm2.len()));
        let page = StoredPage {
            cells: Columns::of(self.grid.bounds.squares().map(spot_at)),
            cap_points: Columns::of(caps.iter().copied().map(store)),
            cap_shapes: self.caps.iter().map(|cap| shape_of(&cap.points)).collect(),
            cap_loads: Some(self.caps.iter().zip(points).map(load).collect()),
        };
        page.packed()
    }
}

impl UnpackedPage {
    /// Refuses a page that is damaged, or is not the size of `grid`.
    pub fn new(record: &PageRecord, packed: &[u8], grid: Grid) -> Result<Self, String> {
        let StoredPage { cells, cap_points, cap_shapes, cap_loads } = StoredPage::unpacked(packed)?;
        validate::cap_loads(cap_loads.as_deref().unwrap_or_default())?;
        let page = Self { cells: cells.spots(), cap_points: cap_points.spots(), cap_shapes, cap_loads };
        validate::page(record, grid.bounds.area(), &page.cells, &page.cap_points)?;
        Ok(page)
    }

    /// Each cap that is where it was gets its snow back. The snow of the other stored caps is to fall.
    pub fn lay_on(self, baked: &mut BakedPage, new_caps: NewCaps) {
        for (at, CapSnow { cell, skin, .. }) in baked.grid.bounds.squares().zip(self.cells.iter().copied().map(restore))
        {
            if cell != Cell::zeroed() {
                *baked.snow.cells.cell_mut(at) = cell;
            }
            if skin != Skin::zeroed() {
                *baked.snow.skins.cell_mut(at) = skin;
            }
        }
        self.lay_on_caps(baked, new_caps);
    }

    fn lay_on_caps(&self, baked: &mut BakedPage, new_caps: NewCaps) {
        // A world of version 1 kept no shapes, so its points are known only by their order.
        if self.cap_shapes.is_empty() && self.cap_points.len() == baked.snow.caps.len() {
            baked.snow.caps = self.cap_points.iter().copied().map(restore).collect();
            return;
        }
        let typical = (self.cap_loads.is_none() && new_caps == NewCaps::LikeTheOthers).then(|| self.typical_cap());
        let points = stretches(self.cap_shapes.iter().map(|shape| shape.points as usize));
        let mut unmatched: Vec<_> = self.cap_shapes.iter().zip(points).enumerate().collect();
        let mut snow_on = |cap: &FittedCap| {
            let wanted = shape_of(&cap.points);
            let found = unmatched.iter().position(|(_, (shape, _))| shape.matches(&wanted));
            match found.and_then(|index| self.cap_points.get(unmatched.remove(index).1.1)) {
                Some(spots) => spots.iter().copied().map(restore).collect(),
                None => like(typical.unwrap_or(CapSnow::zeroed()), cap),
            }
        };
        baked.snow.caps = baked.caps.iter().flat_map(&mut snow_on).collect();

        let loads = unmatched.iter().filter_map(|(index, _)| self.cap_loads.as_ref()?.get(*index));
        let orphan = |&CapLoad { mass, depth, corners_m: [min, max] }| {
            (CapAmount { mass, depth }, Bounds { min: min.into(), max: max.into() })
        };
        baked.orphaned_caps = loads.filter(|load| load.mass > 0).map(orphan).collect();
    }

    /// Returns the snow on an open roof. Most points are on walls and ledges, so it is that of one of the deepest.
    fn typical_cap(&self) -> CapSnow {
        let mut spots = self.cap_points.clone();
        spots.sort_unstable_by_key(|spot| (spot.depth_um, spot.mass_mg_per_m2));
        let spot = spots.get(spots.len() * 9 / 10).copied().unwrap_or_default();
        let mut icicles_um: Vec<_> = spots.iter().map(|spot| spot.icicle_um).filter(|&um| um > 0).collect();
        icicles_um.sort_unstable();
        CapSnow { icicle: icicles_um.get(icicles_um.len() / 2).copied().unwrap_or(0), ..restore(spot) }
    }
}

impl Measures {
    fn of<'a>(cells: impl Iterator<Item = &'a Cell>) -> Self {
        cells.fold(Self { mass: 0, heaviest_cell: 0 }, |so_far, cell| Self {
            mass: so_far.mass + u128::from(cell.mass),
            heaviest_cell: so_far.heaviest_cell.max(cell.mass),
        })
    }
}

/// Gives each of a cap's points its share of the snow on an open roof.
fn like(typical: CapSnow, cap: &FittedCap) -> Vec<CapSnow> {
    let mut snows = starting_snow(std::slice::from_ref(cap), typical.cell);
    for (snow, point) in snows.iter_mut().zip(&cap.points) {
        snow.skin.cold = typical.skin.cold;
        snow.icicle = if point.traits & ON_EAVE != 0 { typical.icicle } else { 0 };
    }
    snows
}

fn tile_map<T: Pod>(area: Rect, cells: &[T]) -> TileMap<T> {
    TileMap::of_tiles(area, cells.as_chunks().0.iter().copied().map(Arc::new))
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
