//! The snow's GPU resources, and the passes that a tick records.

use firn_shaders::passes::{Blur, Carve, Cell, Gather, Ground, Refresh, Slump, TILE_CELLS, Tally};
use glam::{DVec2, IVec2};

use super::batch::{Batch, Bins, distinct};
use super::grid::Grid;
use super::heap::REPOSE;
use super::shape;
use super::snapshot::{Fetch, Pending, Spares};
use super::tile_map::TileMap;
use crate::error::Result;
use crate::graph::{Buffer, Dispatch, Frame, Image, Rgba16f};
use crate::math::Rect;

/// The shifts of `exchange.glsl`'s blocks.
const PHASES: [IVec2; 4] = [IVec2::ZERO, IVec2::ONE, IVec2::X, IVec2::Y];
/// A large field is uploaded over several submits, to bound the staging memory.
const TILES_PER_UPLOAD: usize = 8192;
const TILE_LEN: usize = TILE_CELLS as usize;

pub struct Passes {
    grid: Grid,
    pub cells: Buffer<Cell>,
    pub grounds: Buffer<Ground>,
    pub surface: Image<Rgba16f>,
    pub chunk_indices: Buffer<u32>,
    pub spare_tallies: Spares<Tally>,
    pub spare_snapshots: Spares<Cell>,
}

impl Passes {
    pub fn new(frame: &mut Frame, grid: Grid) -> Result<Self> {
        frame.load::<Carve>()?;
        frame.load::<Blur>()?;
        frame.load::<Slump>()?;
        frame.load::<Refresh>()?;
        frame.load::<Gather>()?;
        let len = grid.tiles().area() * TILE_LEN;
        Ok(Self {
            grid,
            cells: frame.buffer("snow cells", len)?,
            grounds: frame.buffer("snow ground", len)?,
            surface: frame.image("snow surface", grid.cells.as_uvec2())?,
            chunk_indices: frame.buffer_from("snow chunk", &super::lattice::chunk_indices())?,
            spare_tallies: Spares::new("snow tallies", usize::MAX),
            spare_snapshots: Spares::new("snow snapshot", len),
        })
    }

    pub fn upload_grounds(&mut self, frame: &mut Frame, grounds: &TileMap<Ground>, tiles: &[u32]) {
        for run in tiles.chunk_by(|a, b| a + 1 == *b) {
            let data: Vec<_> = run.iter().flat_map(|&tile| **grounds.tile(tile)).collect();
            frame.upload(&mut self.grounds, run[0] as usize * TILE_LEN, &data);
        }
    }

    pub fn upload_cells(&mut self, frame: &mut Frame, cells: &TileMap<Cell>) -> Result<()> {
        for (nth, tiles) in cells.tiles().chunks(TILES_PER_UPLOAD).enumerate() {
            if nth > 0 {
                frame.submit()?;
            }
            let data: Vec<_> = tiles.iter().map(|tile| **tile).collect();
            frame.upload(&mut self.cells, nth * TILES_PER_UPLOAD * TILE_LEN, data.as_flattened());
        }
        self.refresh(frame, &(0..cells.tiles().len() as u32).collect::<Vec<_>>());
        Ok(())
    }

    /// Applies a tick's edits, lets the `awake` tiles slump, and asks for what has changed.
    pub fn record(&mut self, frame: &mut Frame, tick: u64, batch: &mut Batch, awake: &[u32]) -> Result<Pending> {
        let grid = self.grid;
        let bins = batch.binned(grid);
        // A block that starts in one tile reaches a cell into the next.
        let slumping = awake.iter().map(|&tile| grid.cells_of(tile)).map(|cells| Rect { max: cells.max + 1, ..cells });
        let touched = batch.edits.iter().chain(&batch.blurs).map(shape::cells_of).chain(slumping);
        let touched: Vec<_> = touched.chain(batch.disturbed.iter().map(|&tile| grid.cells_of(tile))).collect();
        let changed = distinct(touched.iter().flat_map(|&cells| grid.tiles_under(cells)));
        // The normals of the cells around a change alter too.
        let stale = distinct(touched.iter().flat_map(|cells| grid.tiles_under(cells.grown(1))));

        // All that can fail comes first, so that a failed tick changes nothing.
        let mut tallies = self.spare_tallies.take(frame, bins.order.len())?;
        let mut snapshot = self.spare_snapshots.take(frame, changed.len() * TILE_LEN)?;

        self.carve(frame, batch, &bins, &mut tallies);
        self.blur(frame, batch);
        self.slump(frame, awake);
        self.refresh(frame, &stale);
        let tiles = &frame.stage(&changed);
        frame.compute(Dispatch::groups(tiles.len()), Gather { cells: &self.cells, tiles, snapshot: &mut snapshot });

        Ok(Pending {
            tick,
            batch: std::mem::take(batch),
            tallies: Fetch::tallies(frame, tallies, bins.order.len()),
            snapshot: Fetch::tiles(frame, snapshot, changed.len()),
            order: bins.order,
            changed,
        })
    }

    fn carve(&mut self, frame: &mut Frame, batch: &Batch, bins: &Bins, tallies: &mut Buffer<Tally>) {
        let (cells, grounds, cells_across) = (&mut self.cells, &self.grounds, self.grid.cells);
        let (edits, parcels) = (&frame.stage(&batch.edits), &frame.stage(&batch.parcels));
        let (bins, order) = (&frame.stage(&bins.bins), &frame.stage(&bins.order));
        frame.compute(
            Dispatch::groups(bins.len()),
            Carve { cells, grounds, bins, order, edits, parcels, tallies, cells_across },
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
        let (cells, grounds, surface) = (&self.cells, &self.grounds, &mut self.surface);
        let (cells_across, cells_per_um) = (self.grid.cells, (1e-6 / self.grid.cell_m) as f32);
        let tiles = &frame.stage(tiles);
        frame.compute(
            Dispatch::groups(tiles.len()),
            Refresh { cells, grounds, tiles, surface, cells_across, cells_per_um },
        );
    }
}
