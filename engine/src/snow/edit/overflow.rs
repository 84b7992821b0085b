//! Where a heap lies once it is at rest, having filled the hollows under it and spilled over the walls around it.
//!
//! Snow at rest lies under a cone. Adding the cone's fall to the height of each cell makes its surface level,
//! so the heap is found as a pool of water is: by raising a level, and taking in the lowest cell at its shore.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use firn_shaders::passes::{BLOCKED, EDIT_HEAP, Edit, Parcel};
use glam::IVec2;
use rustc_hash::{FxHashMap, FxHashSet};

use super::batch::Batch;
use super::heap::REPOSE;
use super::shape;
use super::walls::{SIDES, can_pass};
use crate::math::Rect;
use crate::snow::mirror::Mirror;
use crate::snow::pages::Pages;

/// The heap lies a little flatter than it could, so that it has nothing left to slump.
const SLOPE: f64 = REPOSE * 0.95;
/// One that overflows is poured in this many portions, so that it spills on every side and not only the first.
const PORTIONS: u64 = 24;
/// A portion goes over no more walls than this.
const MAX_SPILLS: u32 = 8;
/// Snow does not slide across a solid that is wider than this.
const WIDEST_RIM_M: f64 = 3.0;
/// It spills only where the snow beyond lies this far below the rim.
const MIN_DROP_UM: i64 = 40_000;
/// A solid that is lower than this is ground, and no wall.
const LOWEST_RIM_UM: i64 = 400_000;

/// The snow's surface, with the heaps that are on their way to it.
pub struct Relief<'a> {
    pages: &'a Pages,
    mirror: &'a Mirror,
    /// These cells are pinned. Elsewhere only summaries are read, so that the watch changes nothing.
    pinned: Rect,
    unbooked: Vec<(&'a Edit, &'a [Parcel])>,
    /// The µm that have been poured on each cell so far.
    poured: FxHashMap<IVec2, u64>,
}

/// A way over a wall.
struct Rim {
    top_um: i64,
    beyond: IVec2,
}

/// A cell at the pool's shore, with the level at which the pool takes it in.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Shore {
    level_um: i64,
    cell: [i32; 2],
    /// The cell lies beyond a wall, and below its top.
    is_spill: bool,
}

impl<'a> Relief<'a> {
    pub fn new(pages: &'a Pages, mirror: &'a Mirror, pinned: Rect, batches: impl Iterator<Item = &'a Batch>) -> Self {
        let heaps = |batch: &'a Batch| {
            let is_near =
                move |edit: &&Edit| edit.kind == EDIT_HEAP && !shape::cells_of(edit).within(pinned).is_empty();
            batch.edits.iter().filter(is_near).map(|edit| (edit, &batch.parcels[edit.first_parcel as usize..]))
        };
        Self { pages, mirror, pinned, unbooked: batches.flat_map(heaps).collect(), poured: FxHashMap::default() }
    }

    /// Returns whether a heap of this height on a cell would reach over a wall, once it had slumped.
    pub fn would_overflow(&self, start: IVec2, height_um: u64) -> bool {
        let apex_um = self.top_um(start) + height_um as i64;
        let lowest_rim_um = i64::from(self.pages.ground(start).height) + LOWEST_RIM_UM;
        SIDES.into_iter().any(|side| {
            let cone = (0..).map(|steps| start + side * steps).map(|cell| (cell, apex_um - self.fall_um(start, cell)));
            let mut high = cone.take_while(|&(_, height_um)| height_um > lowest_rim_um);
            let at_wall = high.find(|&(cell, _)| !can_pass(self.pages, cell, cell + side));
            at_wall.is_some_and(|(cell, height_um)| self.rim(cell, side).is_some_and(|rim| rim.top_um < height_um))
        })
    }

    /// Pours snow on a cell. `depth_um` is summed over cells. Returns about how much lies on each cell.
    pub fn pour(mut self, start: IVec2, depth_um: u64, overflows: bool) -> FxHashMap<IVec2, u64> {
        let portions = if overflows { PORTIONS } else { 1 };
        for _ in 0..portions {
            let mut left_um = depth_um.div_ceil(portions);
            let mut apex = Some(start);
            for spills in 0..=MAX_SPILLS {
                let Some(cell) = apex else { break };
                apex = self.fill(cell, &mut left_um, spills < MAX_SPILLS);
            }
        }
        self.poured
    }

    /// Fills a cone under `apex` until no snow is left, or it spills. Returns the cell that it spills onto.
    fn fill(&mut self, apex: IVec2, left_um: &mut u64, may_spill: bool) -> Option<IVec2> {
        let floor_um = |cell| self.top_um(cell) + self.fall_um(apex, cell);
        let mut level_um = floor_um(apex);
        let mut shore = BinaryHeap::from([Reverse(Shore { level_um, cell: apex.into(), is_spill: false })]);
        let mut seen = FxHashSet::from_iter([apex]);
        let mut pool: Vec<(IVec2, i64)> = Vec::new();
        let mut held_um = 0;
        let mut spill = None;
        while held_um < *left_um {
            let next = shore.pop().map(|Reverse(next)| next);
            let rise_um = next.as_ref().map_or(i64::MAX, |next| (next.level_um - level_um).max(0)) as u64;
            let rise_um = rise_um.min((*left_um - held_um).div_ceil(pool.len().max(1) as u64));
            level_um += rise_um as i64;
            held_um += rise_um * pool.len() as u64;
            let Some(next) = next.filter(|_| held_um < *left_um) else { break };
            let cell = IVec2::from(next.cell);
            if next.is_spill && may_spill {
                spill = Some(cell);
                break;
            }
            if !next.is_spill || seen.insert(cell) {
                let floor_um = floor_um(cell);
                pool.push((cell, floor_um));
                held_um += (level_um - floor_um).max(0) as u64;
                shore.extend(SIDES.into_iter().filter_map(|side| self.shore(apex, cell, side, &mut seen)).map(Reverse));
            }
        }
        // A hollow that the pool has only just reached can hold more than is left.
        let share = (*left_um as f64 / held_um.max(1) as f64).min(1.0);
        for (cell, floor_um) in pool {
            *self.poured.entry(cell).or_default() += ((level_um - floor_um).max(0) as f64 * share).ceil() as u64;
        }
        *left_um = left_um.saturating_sub(held_um);
        spill
    }

    /// Returns where the pool would go from `cell` toward a side, unless that has been `seen`.
    fn shore(&self, apex: IVec2, cell: IVec2, side: IVec2, seen: &mut FxHashSet<IVec2>) -> Option<Shore> {
        let floor_um = |cell| self.top_um(cell) + self.fall_um(apex, cell);
        if can_pass(self.pages, cell, cell + side) {
            let next = cell + side;
            return seen.insert(next).then(|| Shore { level_um: floor_um(next), cell: next.into(), is_spill: false });
        }
        let Rim { top_um, beyond } = self.rim(cell, side).filter(|rim| !seen.contains(&rim.beyond))?;
        let level_um = top_um + self.fall_um(apex, cell);
        if self.top_um(beyond) < top_um - MIN_DROP_UM {
            return Some(Shore { level_um, cell: beyond.into(), is_spill: true });
        }
        seen.insert(beyond);
        Some(Shore { level_um: level_um.max(floor_um(beyond)), cell: beyond.into(), is_spill: false })
    }

    /// Returns the way over the wall on one side of a cell, if there is resident ground not far beyond it.
    fn rim(&self, cell: IVec2, side: IVec2) -> Option<Rim> {
        let table = &self.pages.table;
        let max_steps = (WIDEST_RIM_M / table.extent.cell_m).ceil() as i32 + 1;
        let crossed = (1..=max_steps).map(|steps| cell + side * steps).take_while(|&next| table.is_resident(next));
        let mut top_um = i64::MIN;
        for next in crossed {
            if self.pages.ground(next).traits & BLOCKED == 0 {
                // A wall that is thinner than a cell belongs to the cell on its west or north.
                let thin_um = self.pages.standing_top_um(next.min(next - side));
                return Some(Rim { top_um: top_um.max(thin_um.into()), beyond: next });
            }
            top_um = top_um.max(self.pages.standing_top_um(next).into());
        }
        None
    }

    fn fall_um(&self, apex: IVec2, cell: IVec2) -> i64 {
        ((cell - apex).as_dvec2().length() * self.pages.table.extent.cell_m * SLOPE * 1e6) as i64
    }

    fn top_um(&self, cell: IVec2) -> i64 {
        let Self { pages, mirror, .. } = *self;
        let lying = if self.pinned.contains(cell) {
            mirror.confirmed_cell(pages, cell)
        } else {
            mirror.guessed_cell(pages, cell)
        };
        let on_its_way = |(edit, parcels): &(&Edit, &[Parcel])| {
            let cells = shape::cells_of(edit);
            if cells.contains(cell) { i64::from(parcels[cells.index_of(cell)].depth) } else { 0 }
        };
        let added_um =
            self.unbooked.iter().map(on_its_way).sum::<i64>() + self.poured.get(&cell).map_or(0, |&um| um as i64);
        i64::from(pages.ground(cell).height) + i64::from(lying.depth) + added_um
    }
}
