//! A field's snow in main memory, on its way between the GPU and a [`StoredField`].

use bytemuck::Zeroable;
use firn_shaders::passes::{CapPoint, CapSnow, Cell, MOST_DEPTH, MOST_MASS, Skin, TILE_CELLS};

use super::grid::Grid;
use super::ledger::Books;
use super::stored_field::{CapShape, Columns, StoredField, StoredSpot, StoredTotals};
use super::tile_map::TileMap;
use super::winter::Shown;
use super::{Site, Snow};
use crate::error::Result;
use crate::graph::{Frame, Readback};

/// All that the weather and edits have done to a field.
pub struct FieldState {
    grid: Grid,
    cells: TileMap<Cell>,
    /// These two are empty if the GPU could not give them.
    skins: Vec<Skin>,
    cap_snows: Vec<CapSnow>,
    cap_shapes: Vec<CapShape>,
    books: Books,
}

/// A state that is waiting for the parts that only the GPU has.
pub struct PendingState {
    state: FieldState,
    skins: Readback<Vec<Skin>>,
    cap_snows: Readback<Vec<CapSnow>>,
}

impl Snow {
    /// Copies the field's state. None of its edits may be waiting or on their way back.
    pub(crate) fn read_state(&self, frame: &mut Frame) -> PendingState {
        let (skins, cap_snows) = (&self.passes.skins, &self.caps.snows);
        PendingState {
            state: FieldState { cap_shapes: self.caps.points().map(shape_of).collect(), ..self.mirrored_state() },
            skins: frame.read_back(skins, 0..skins.len()).then(<[_]>::to_vec),
            cap_snows: frame.read_back(cap_snows, 0..cap_snows.len()).then(<[_]>::to_vec),
        }
    }

    /// Copies as much as the CPU has: the lying snow and the ledger, but no prints, ice or caps.
    /// Snow that is carried or in the air is booked as lost.
    pub(crate) fn mirrored_state(&self) -> FieldState {
        FieldState {
            grid: self.grid,
            cells: self.confirmed.clone(),
            skins: Vec::new(),
            cap_snows: Vec::new(),
            cap_shapes: Vec::new(),
            books: Books { lost: self.books.lost + self.carried_mass() + self.airborne_mass(), ..self.books },
        }
    }

    /// Takes the rest of a state whose cells [`FieldState::restored`] has laid on this field's site.
    pub(crate) fn resume(&mut self, frame: &mut Frame, state: FieldState) {
        frame.upload(&mut self.passes.skins, 0, &state.skins);
        frame.upload(&mut self.caps.snows, 0, &state.cap_snows);
        self.books = state.books;
        self.passes.any_tracks = true;
        self.winter.happened = Shown { wet: true, frosted: true, plastered: true, icy: true, ..Shown::default() };
        for (number, tile) in (0..).zip(state.cells.tiles()) {
            if tile.iter().any(|cell| cell.loose > 0) {
                self.wake(self.grid.cells_of(number));
            }
        }
    }
}

impl PendingState {
    pub fn has_arrived(&self) -> bool {
        self.skins.has_arrived() && self.cap_snows.has_arrived()
    }

    /// Blocks, unless it has arrived.
    pub fn wait(self, frame: &mut Frame) -> Result<FieldState> {
        Ok(FieldState { skins: frame.arrived(self.skins)?, cap_snows: frame.arrived(self.cap_snows)?, ..self.state })
    }
}

impl FieldState {
    /// The most that any cell holds, in mg/m².
    pub fn heaviest_cell(&self) -> u32 {
        self.cells.tiles().iter().flat_map(|tile| tile.iter()).map(|cell| cell.mass).max().unwrap_or(0)
    }

    pub fn stored(&self) -> StoredField {
        let Books { start, fallen, added, melted, lost } = self.books;
        let cell_at = |at| {
            let skin = self.skins.get(self.grid.index_of(at) as usize).copied().unwrap_or(Skin::zeroed());
            store(CapSnow { cell: self.cells[at], skin, icicle: 0 })
        };
        StoredField {
            cells_across: self.grid.cells.as_uvec2().into(),
            totals: StoredTotals { start, fallen, added, melted, lost },
            cells: Columns::of(self.grid.bounds().squares().map(cell_at)),
            cap_points: Columns::of(self.cap_snows.iter().copied().map(store)),
            cap_shapes: self.cap_shapes.clone(),
        }
    }

    /// Lays a stored field's cells on a site. A cap that has changed shape since it was stored starts bare.
    pub fn restored(stored: &StoredField, site: Site) -> Result<(Site, Self), String> {
        let grid = site.lattice.grid;
        let (spots, points) = (stored.cells.spots(), stored.cap_points.spots());
        let StoredTotals { start, fallen, added, melted, lost } = stored.totals;
        let is_possible = stored.cells_across == grid.cells.as_uvec2().to_array()
            && spots.len() == grid.bounds().area()
            && spots.iter().chain(&points).all(is_possible)
            && [start, fallen, added, melted, lost].iter().all(|&mass| mass < 1 << 120);
        if !is_possible {
            return Err("its snow is impossible".into());
        }
        let mut cells = TileMap::zeroed(grid.tiles());
        let mut skins = bytemuck::zeroed_vec(grid.tiles().area() * TILE_CELLS as usize);
        for (at, CapSnow { cell, skin, .. }) in grid.bounds().squares().zip(spots.into_iter().map(restore)) {
            if cell != Cell::zeroed() {
                *cells.cell_mut(at) = cell;
            }
            skins[grid.index_of(at) as usize] = skin;
        }
        let cap_shapes: Vec<_> = site.caps.iter().map(|cap| shape_of(&cap.points)).collect();
        let cap_snows = match_caps(&cap_shapes, &stored.cap_shapes, points).into_iter().map(restore).collect();
        let books = Books { start, fallen, added, melted, lost };
        Ok((site.under(cells.clone()), Self { grid, cells, skins, cap_snows, cap_shapes, books }))
    }
}

/// Returns the snow for each point of the `wanted` caps.
fn match_caps(wanted: &[CapShape], stored: &[CapShape], points: Vec<StoredSpot>) -> Vec<StoredSpot> {
    let len = |shape: &CapShape| shape.points as usize;
    // Another system's sines may move a point across a centimetre, so the same counts are a match too.
    let is_same_order = match stored {
        [] => points.len() == wanted.iter().map(len).sum::<usize>(),
        _ => points.len() == stored.iter().map(len).sum::<usize>() && wanted.iter().map(len).eq(stored.iter().map(len)),
    };
    if is_same_order {
        return points;
    }
    let snow_on = |shape: &CapShape| {
        let index = stored.iter().position(|other| other == shape)?;
        points.get(stored[..index].iter().map(len).sum::<usize>()..)?.get(..len(shape)).map(<[_]>::to_vec)
    };
    wanted.iter().flat_map(|shape| snow_on(shape).unwrap_or_else(|| vec![StoredSpot::default(); len(shape)])).collect()
}

fn shape_of(points: &[CapPoint]) -> CapShape {
    let centimetres = points.iter().flat_map(|point| (point.position * 100.0).round().as_ivec3().to_array());
    let mut checksum = flate2::Crc::new();
    checksum.update(&centimetres.flat_map(i32::to_le_bytes).collect::<Vec<_>>());
    CapShape { checksum: checksum.sum(), points: points.len() as u32 }
}

fn is_possible(spot: &StoredSpot) -> bool {
    spot.mass_mg_per_m2 <= MOST_MASS
        && spot.depth_um.max(spot.rut_um).max(spot.loose_um) <= MOST_DEPTH
        && (spot.depth_um > 0 || spot.mass_mg_per_m2 == 0)
}

fn store(CapSnow { cell, skin, icicle }: CapSnow) -> StoredSpot {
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
        },
        icicle: spot.icicle_um,
    }
}
