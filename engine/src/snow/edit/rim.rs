//! The rim round a stamp's print, which is laid once the GPU has said how much snow the stamp displaced.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use firn_shaders::passes::{BLOCKED, EDIT_STAMP, Edit, MISSED, Parcel};
use glam::IVec2;

use super::batch::Batch;
use super::heap::HeapShape;
use super::shape;
use super::walls::{SIDES, can_pass};
use crate::math::Rect;
use crate::snow::grid::Grid;
use crate::snow::grid::amount::Amount;
use crate::snow::mirror::DrawnSurface;

/// A rim's width is the root of this many times its section, so it is about a third as high as it is wide.
const WIDTH_SQUARED_PER_SECTION: f64 = 6.0;
const PEAK_PER_MEAN_HEIGHT: f64 = 2.0;
const MIN_WIDTH_CELLS: f64 = 2.0;
const MAX_WIDTH_CELLS: f64 = 128.0;
/// Distances count these for a step to a side and to a corner.
const SIDE_STEP: u32 = 5;
const CORNER_STEP: u32 = 7;
/// Snow takes its full share of a rim if it stands this far above the print's floor. So a trail is left open.
const STANDING_UM: u32 = 50_000;
/// The weather of the stamp's own tick may have lowered the snow by this much.
const SLACK_UM: u32 = 3_000;

/// A stamp's underside, as a batch holds it.
#[derive(Clone, Copy)]
pub struct Imprint<'a> {
    cells: Rect,
    parcels: &'a [Parcel],
}

impl<'a> Imprint<'a> {
    pub fn of(batch: &'a Batch, edit: &Edit) -> Self {
        Self { cells: shape::cells_of(edit), parcels: &batch.parcels[edit.first_parcel as usize..] }
    }

    /// Returns the µm from the ground up to the underside, or `MISSED`.
    fn clearance(self, cell: IVec2) -> u32 {
        if self.cells.contains(cell) { self.parcels[self.cells.index_of(cell)].depth } else { MISSED }
    }
}

/// Returns the cells on which the rim of a stamp over `cells` may lie. There is room for it in snow a metre deep.
pub fn range(grid: Grid, cells: Rect) -> Rect {
    let side_m = f64::from(cells.size().max_element()) * grid.cell_m;
    cells.grown((1.2 * side_m.sqrt() / grid.cell_m).clamp(MIN_WIDTH_CELLS, MAX_WIDTH_CELLS) as i32)
}

/// Shares `snow` out round the cells that a stamp touched. The mirror must have the stamp's own snapshot, and the
/// `later` batches are those that it does not show yet.
pub fn shape<'a>(
    heights: &DrawnSurface,
    imprint: Imprint,
    later: impl Iterator<Item = &'a Batch>,
    snow: Amount,
) -> HeapShape {
    let DrawnSurface { pages, mirror, .. } = *heights;
    let grid = pages.table.extent;
    let depth = |cell| mirror.confirmed_cell(pages, cell).depth;
    let touches = |imprint: Imprint, cell| imprint.clearance(cell) <= depth(cell) + SLACK_UM;
    let under = imprint.cells.within(grid.bounds).squares().filter(|&cell| imprint.clearance(cell) != MISSED);
    let gap_um = |cell| imprint.clearance(cell).saturating_sub(depth(cell));
    // A later edit of the same tick may have taken the snow from under the whole shape.
    let touching_um = under.clone().map(gap_um).min().unwrap_or(0).saturating_add(SLACK_UM);
    let is_touched = |cell| imprint.clearance(cell) != MISSED && gap_um(cell) <= touching_um;
    let touched = under.clone().filter(|&cell| is_touched(cell));
    let floor_um = touched.clone().map(depth).min().unwrap_or(0);

    let open_sides = touched.flat_map(|cell| SIDES.map(|side| cell + side));
    let outline_cells = open_sides.filter(|&cell| grid.bounds.contains(cell) && !is_touched(cell)).count();
    let section_cells = snow.m3(grid) / grid.cell_m.powi(3) / outline_cells.max(1) as f64;
    let room = range(grid, imprint.cells);
    let width = (section_cells * WIDTH_SQUARED_PER_SECTION).sqrt();
    let width = width.min(f64::from(imprint.cells.min.x - room.min.x)).max(MIN_WIDTH_CELLS);
    let cells = imprint.cells.grown(width.ceil() as i32).within(room).within(grid.bounds);

    let stamps = later.flat_map(|batch| {
        batch.edits.iter().filter(|edit| edit.kind == EDIT_STAMP).map(move |edit| Imprint::of(batch, edit))
    });
    let later: Vec<_> = stamps.filter(|stamp| !stamp.cells.within(cells).is_empty()).collect();
    // The rim starts beyond any part of the shape that hangs too low for it.
    let height_um = (PEAK_PER_MEAN_HEIGHT * section_cells / width * grid.cell_m * 1e6) as u32;
    let covered: Vec<_> = under.filter(|&cell| gap_um(cell) <= touching_um.saturating_add(height_um)).collect();
    let distances = distances_from(heights, &covered, cells);
    let profile = |cell: IVec2| {
        let across = (f64::from(distances[cells.index_of(cell)]) / f64::from(SIDE_STEP) - 0.5) / width;
        let is_open = pages.ground(cell).traits & BLOCKED == 0;
        if is_open && across < 1.0 { (across * (1.0 - across).powi(2) * 65536.0) as u64 } else { 0 }
    };
    // The least weight leaves the snow somewhere to go when all around is as low as the print.
    let standing = |cell: IVec2| {
        let is_stamped = later.iter().any(|&stamp| touches(stamp, cell));
        if is_stamped { 1 } else { u64::from(depth(cell).saturating_sub(floor_um).clamp(1, STANDING_UM)) }
    };
    HeapShape { cells, weights: cells.squares().map(|cell| profile(cell) * standing(cell)).collect() }
}

/// Returns how far each of `cells` is from the nearest of the `starts`, by a way that passes through no wall.
fn distances_from(&DrawnSurface { pages, .. }: &DrawnSurface, starts: &[IVec2], cells: Rect) -> Vec<u32> {
    let mut distances = vec![u32::MAX; cells.area()];
    let mut waiting = BinaryHeap::new();
    for &start in starts {
        distances[cells.index_of(start)] = 0;
        waiting.push(Reverse((0, cells.index_of(start))));
    }
    while let Some(Reverse((distance, index))) = waiting.pop() {
        let cell = cells.square_at(index);
        if distance > distances[index] {
            continue;
        }
        for side in SIDES.into_iter().filter(|&side| can_pass(pages, cell, cell + side)) {
            let beside = cell + side;
            let corner = Some(beside + side.perp()).filter(|&corner| can_pass(pages, beside, corner));
            for (next, step) in [(beside, SIDE_STEP)].into_iter().chain(corner.map(|corner| (corner, CORNER_STEP))) {
                if cells.contains(next) && distance + step < distances[cells.index_of(next)] {
                    distances[cells.index_of(next)] = distance + step;
                    waiting.push(Reverse((distance + step, cells.index_of(next))));
                }
            }
        }
    }
    distances
}
