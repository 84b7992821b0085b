//! The passes that apply a batch of edits.

use firn_shaders::passes::{Blur, Carve, Slump, Tally};
use glam::{DVec2, IVec2};

use super::batch::{Batch, Bins};
use super::heap::REPOSE;
use super::shape;
use crate::error::Result;
use crate::graph::{Buffer, Dispatch, Frame};
use crate::math::Rect;
use crate::snow::grid::PageTable;
use crate::snow::state::{PHASES, Pools};

pub fn load(frame: &mut Frame) -> Result<()> {
    frame.load::<Carve>()?;
    frame.load::<Blur>()?;
    frame.load::<Slump>()
}

/// Applies the edits, and writes what each moved in each tile to `tallies`.
pub fn carve(
    frame: &mut Frame,
    pools: &mut Pools,
    table: &PageTable,
    (batch, bins): (&Batch, &Bins),
    tallies: &mut Buffer<Tally>,
    any_tracks: bool,
) {
    if bins.pieces.is_empty() {
        return;
    }
    let carve = Carve {
        cells: &mut pools.cells,
        skins: &mut pools.skins,
        grounds: &pools.grounds,
        tiles: &frame.stage(&bins.tiles.listed()),
        tile_corners: &pools.tile_corners,
        starts: &frame.stage(&bins.starts),
        pieces: &frame.stage(&bins.pieces),
        edits: &frame.stage(&batch.edits),
        parcels: &frame.stage(&batch.parcels),
        tallies,
        origin: table.extent.bounds.min,
        any_tracks: any_tracks.into(),
    };
    frame.compute(Dispatch::groups(bins.tiles.len()), carve);
}

pub fn blur(frame: &mut Frame, pools: &mut Pools, table: &PageTable, batch: &Batch) {
    if batch.blurs.is_empty() {
        return;
    }
    let Pools { cells, grounds, page_table, tile_corners, .. } = pools;
    let origin = table.extent.bounds.min;
    let cells_across = table.extent.bounds.size();
    let blurred = table.set_under(batch.blurs.iter().map(|blur| shape::cells_of(blur).grown(1)));
    let tiles = &frame.stage(&blurred.listed());
    let blurs = &frame.stage(&batch.blurs);
    for phase in PHASES {
        let blur = Blur { cells, grounds, page_table, tiles, tile_corners, blurs, cells_across, origin, phase };
        frame.compute(Dispatch::groups(blurred.len()), blur);
    }
}

/// No snow slides into a tile that is asleep, so only those that are awake change.
pub fn slump(frame: &mut Frame, pools: &mut Pools, table: &PageTable, awake: &[Rect]) {
    if awake.is_empty() {
        return;
    }
    let Pools { cells, grounds, page_table, tile_corners, .. } = pools;
    let cells_across = table.extent.bounds.size();
    let repose = (DVec2::new(1.0, std::f64::consts::SQRT_2) * table.extent.cell_m * 1e6 * REPOSE).as_uvec2();
    let open = table.set_under(awake.iter().copied());
    let closed_sides = |pool_tile| {
        let tile = table.tile_of(pool_tile)?;
        let is_closed = |way| !open.contains(table.pool_tile(tile + way));
        Some([IVec2::ONE, IVec2::Y, IVec2::X].into_iter().fold(0, |bits, way| bits << 1 | u32::from(is_closed(way))))
    };
    let closed_sides = &frame.stage(&open.iter().filter_map(closed_sides).collect::<Vec<_>>());
    let tiles = &frame.stage(&open.listed());
    for phase in PHASES {
        let slump =
            Slump { cells, grounds, page_table, tiles, tile_corners, closed_sides, cells_across, phase, repose };
        frame.compute(Dispatch::groups(closed_sides.len()), slump);
    }
}
