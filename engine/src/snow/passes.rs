//! The field's GPU resources, and the passes that a tick records.

use firn_shaders::passes::{Blur, Carve, Cell, Gather, Ground, Refresh, Skin, Slump, TILE_CELLS, Tally, Turnover};
use glam::{DVec2, IVec2, UVec2};

use super::batch::{Batch, Bins, distinct};
use super::grid::Grid;
use super::heap::REPOSE;
use super::lattice::Lattice;
use super::shape;
use super::snapshot::{Fetch, Pending, Spares};
use super::tile_map::TileMap;
use crate::error::Result;
use crate::graph::{Buffer, Dispatch, Frame, Image, Rgba16f};
use crate::math::Rect;

/// The shifts of `exchange.glsl`'s blocks.
pub const PHASES: [IVec2; 4] = [IVec2::ZERO, IVec2::ONE, IVec2::X, IVec2::Y];
const TILE_LEN: usize = TILE_CELLS as usize;

pub struct Passes {
    grid: Grid,
    pub cells: Buffer<Cell>,
    pub skins: Buffer<Skin>,
    pub grounds: Buffer<Ground>,
    pub surface: Image<Rgba16f>,
    pub chunk_indices: Buffer<u32>,
    pub spare_tallies: Spares<Tally>,
    pub spare_turnovers: Spares<Turnover>,
    pub spare_snapshots: Spares<Cell>,
    pub any_tracks: bool,
    /// Whether `surface` is kept, which only the smooth look reads.
    smooth: bool,
}

/// A tick that is being recorded. All that can fail is done, so a failed tick changes nothing.
pub struct Reserved {
    bins: Bins,
    changed: Vec<u32>,
    stale: Vec<u32>,
    tallies: Buffer<Tally>,
    /// If the weather steps.
    pub turnovers: Option<Buffer<Turnover>>,
    snapshot: Buffer<Cell>,
}

impl Passes {
    pub fn new(frame: &mut Frame, Lattice { grid, cells, grounds, .. }: &Lattice, smooth: bool) -> Result<Self> {
        frame.load::<Carve>()?;
        frame.load::<Blur>()?;
        frame.load::<Slump>()?;
        frame.load::<Refresh>()?;
        frame.load::<Gather>()?;
        let len = grid.tiles().area() * TILE_LEN;
        let mut passes = Self {
            grid: *grid,
            cells: cells.to_buffer(frame, "snow cells")?,
            skins: frame.buffer("snow skin", len)?,
            grounds: grounds.to_buffer(frame, "snow ground")?,
            surface: frame.image("snow surface", if smooth { grid.cells.as_uvec2() } else { UVec2::ONE })?,
            chunk_indices: frame.buffer_from("snow chunk", &super::lattice::chunk_indices())?,
            spare_tallies: Spares::new("snow tallies", usize::MAX),
            spare_turnovers: Spares::new("snow turnover", grid.tiles().area()),
            spare_snapshots: Spares::new("snow snapshot", len),
            any_tracks: false,
            smooth,
        };
        passes.refresh(frame, &grid.tiles_under(grid.bounds()).collect::<Vec<_>>());
        Ok(passes)
    }

    pub fn upload_grounds(&mut self, frame: &mut Frame, grounds: &TileMap<Ground>, tiles: &[u32]) {
        grounds.upload(frame, &mut self.grounds, tiles);
    }

    pub fn reserve(&mut self, frame: &mut Frame, batch: &Batch, awake: &[u32], weathered: bool) -> Result<Reserved> {
        let grid = self.grid;
        let bins = batch.binned(grid);
        // A block that starts in one tile reaches a cell into the next.
        let slumping = awake.iter().map(|&tile| grid.cells_of(tile)).map(|cells| Rect { max: cells.max + 1, ..cells });
        let touched = batch.edits.iter().chain(&batch.blurs).map(shape::cells_of).chain(slumping);
        let touched = touched.chain(batch.disturbed.iter().map(|&tile| grid.cells_of(tile)));
        let touched: Vec<_> = if weathered { vec![grid.bounds()] } else { touched.collect() };
        let changed = distinct(touched.iter().flat_map(|&cells| grid.tiles_under(cells)));
        Ok(Reserved {
            // The normals of the cells around a change alter too.
            stale: distinct(touched.iter().filter(|_| self.smooth).flat_map(|cells| grid.tiles_under(cells.grown(1)))),
            tallies: self.spare_tallies.take(frame, bins.order.len())?,
            turnovers: weathered.then(|| self.spare_turnovers.take(frame, changed.len())).transpose()?,
            snapshot: self.spare_snapshots.take(frame, changed.len() * TILE_LEN)?,
            bins,
            changed,
        })
    }

    /// Applies a tick's edits, and lets the `awake` tiles slump.
    pub fn edit(&mut self, frame: &mut Frame, reserved: &mut Reserved, batch: &Batch, awake: &[u32]) {
        self.carve(frame, batch, &reserved.bins, &mut reserved.tallies);
        self.blur(frame, batch);
        self.slump(frame, awake);
    }

    /// Redraws what has changed, and asks for a copy of it.
    pub fn conclude(
        &mut self,
        frame: &mut Frame,
        reserved: Reserved,
        grounds: &TileMap<Ground>,
        tick: u64,
        batch: Batch,
    ) -> Pending {
        let Reserved { bins, changed, stale, tallies, turnovers, mut snapshot } = reserved;
        self.refresh(frame, &stale);
        let tiles = &frame.stage(&changed);
        frame.compute(Dispatch::groups(tiles.len()), Gather { cells: &self.cells, tiles, snapshot: &mut snapshot });
        Pending {
            tick,
            batch,
            tallies: Fetch::tallies(frame, tallies, bins.order.len()),
            turnovers: turnovers.map(|turnovers| Fetch::turnovers(frame, turnovers, changed.len())),
            easing_since: None,
            snapshot: Fetch::tiles(frame, snapshot, changed.iter().map(|&tile| grounds.tile(tile).clone()).collect()),
            order: bins.order,
            changed,
        }
    }

    fn carve(&mut self, frame: &mut Frame, batch: &Batch, bins: &Bins, tallies: &mut Buffer<Tally>) {
        self.any_tracks |= batch.edits.iter().any(|edit| edit.density != 0);
        let (cells, skins, grounds) = (&mut self.cells, &mut self.skins, &self.grounds);
        let (cells_across, any_tracks) = (self.grid.cells, self.any_tracks.into());
        let (edits, parcels) = (&frame.stage(&batch.edits), &frame.stage(&batch.parcels));
        let (bins, order) = (&frame.stage(&bins.bins), &frame.stage(&bins.order));
        frame.compute(
            Dispatch::groups(bins.len()),
            Carve { cells, skins, grounds, bins, order, edits, parcels, tallies, cells_across, any_tracks },
        );
    }

    fn blur(&mut self, frame: &mut Frame, batch: &Batch) {
        let (cells, grounds, cells_across) = (&mut self.cells, &self.grounds, self.grid.cells);
        let tiles =
            distinct(batch.blurs.iter().flat_map(|patch| self.grid.tiles_under(shape::cells_of(patch).grown(1))));
        let (tiles, patches) = (&frame.stage(&tiles), &frame.stage(&batch.blurs));
        for phase in PHASES {
            frame.compute(Dispatch::groups(tiles.len()), Blur { cells, grounds, tiles, patches, cells_across, phase });
        }
    }

    fn slump(&mut self, frame: &mut Frame, awake: &[u32]) {
        let (cells, grounds, cells_across) = (&mut self.cells, &self.grounds, self.grid.cells);
        let repose = (DVec2::new(1.0, std::f64::consts::SQRT_2) * self.grid.cell_m * 1e6 * REPOSE).as_uvec2();
        let tiles = &frame.stage(awake);
        for phase in PHASES {
            frame.compute(Dispatch::groups(tiles.len()), Slump { cells, grounds, tiles, cells_across, phase, repose });
        }
    }

    fn refresh(&mut self, frame: &mut Frame, tiles: &[u32]) {
        if !self.smooth {
            return;
        }
        let (cells, grounds, surface) = (&self.cells, &self.grounds, &mut self.surface);
        let (cells_across, cells_per_um) = (self.grid.cells, (1e-6 / self.grid.cell_m) as f32);
        let tiles = &frame.stage(tiles);
        frame.compute(
            Dispatch::groups(tiles.len()),
            Refresh { cells, grounds, tiles, surface, cells_across, cells_per_um },
        );
    }
}
