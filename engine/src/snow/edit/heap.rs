//! Laying snow down. The CPU knows the walls, so it shares the amount out cell by cell, exactly.

use std::collections::VecDeque;
use std::f64::consts::PI;

use firn_shaders::passes::{BLOCKED, EDIT_HEAP, EDIT_RIM, Edit, Parcel, SHELTERED};
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::batch::{Batch, Purpose};
use super::flight::Landing;
use super::overflow::Relief;
use super::shape;
use super::slump::Slumping;
use super::walls::{nearest_without, reachable, walk_toward};
use crate::math::Rect;
use crate::snow::grid::amount::Amount;
use crate::snow::grid::{Grid, centres_between};
use crate::snow::mirror::Mirror;
use crate::snow::pages::{Disturbance, Pages};

/// The steepest slope that loose snow holds, as rise over run: 38°.
pub const REPOSE: f64 = 0.78;
/// Heaps are laid this much wider than they could stand, so that they have little left to slump.
pub const SPREAD: f64 = 1.25;
/// Slumping takes as many ticks as the square of the cells that it must cross, so a wider heap is laid at rest.
const MAX_SLUMPING_RADIUS_CELLS: f64 = 56.0;

/// The ground beyond the two ends of a moving edge.
#[derive(Clone, Copy, Debug)]
pub struct BankSides {
    ends: [Vec2; 2],
    travel_m: f32,
}

impl BankSides {
    pub fn of(from: [Vec3; 2], to: [Vec3; 2]) -> Self {
        let middle = |[left, right]: [Vec3; 2]| left.midpoint(right).xz();
        Self { ends: [0, 1].map(|end| from[end].midpoint(to[end]).xz()), travel_m: middle(from).distance(middle(to)) }
    }
}

/// Adds heaps to a batch. Snow that finds no resident ground is booked as lost.
pub struct Heaper<'a> {
    pub pages: &'a Pages,
    pub batch: &'a mut Batch,
    pub slumping: &'a mut Slumping,
}

/// A cone of snow that is wanted at a spot, but can only spread from the cell `start`.
struct Cone {
    start: IVec2,
    wanted: Vec2,
    radius_m: f64,
}

/// Each of some cells' share of a heap.
pub struct HeapShape {
    pub cells: Rect,
    pub weights: Vec<u64>,
}

impl HeapShape {
    fn peak_um(&self, snow: Amount) -> u64 {
        let [peak, total] =
            [self.weights.iter().copied().max().unwrap_or(0), self.weights.iter().sum()].map(u128::from);
        (u128::from(snow.depth) * peak / total.max(1)) as u64
    }
}

/// Returns the radius of the steepest cone that a volume of loose snow can make.
pub fn radius_at_repose_m(m3: f64) -> f64 {
    (3.0 * m3 / (PI * REPOSE)).cbrt()
}

impl Heaper<'_> {
    /// Heaps half of the snow on each side, far enough out that the banks do not run back in.
    pub fn bank(&mut self, mut snow: Amount, BankSides { ends, travel_m }: BankSides, disturbance: Disturbance) {
        let grid = self.grid();
        let middle = ends[0].midpoint(ends[1]);
        if snow.depth > 0 && self.has_left(middle, ends[0].distance(middle) + travel_m) {
            return self.batch.push(Purpose::Land(snow), Disturbance::None, []);
        }
        for (end, half) in [(ends[0], snow.split_off(snow.depth / 2)), (ends[1], snow)] {
            let bank_m2 = half.m3(grid) / f64::from(travel_m).max(grid.cell_m);
            let radius_m = (bank_m2 / REPOSE).sqrt() * SPREAD;
            let wanted = end + (end - middle).normalize_or_zero() * (radius_m + grid.cell_m / 2.0) as f32;
            if half.depth > 0 {
                let from = nearest_without(self.pages, grid.nearest_cell(middle), BLOCKED);
                let start = walk_toward(self.pages, from, grid.nearest_cell(wanted));
                self.lay(half, self.cone(Cone { start, wanted, radius_m }), disturbance);
            }
        }
    }

    /// Lays down a clod on the ground, beside any solid that stopped it. `sent` are the batches that the mirror does not show yet, besides this one.
    pub fn heap(&mut self, mirror: &Mirror, sent: &VecDeque<Batch>, landing: Landing) {
        let Landing { snow, at, solid_m, pinned, min_radius_m, .. } = landing;
        let Some(cell) = self.pages.table.cell_at(at) else {
            return self.batch.push(Purpose::Land(snow), Disturbance::None, []);
        };
        let start = nearest_without(self.pages, cell, if solid_m.is_some() { SHELTERED } else { BLOCKED });
        let radius_m = (radius_at_repose_m(snow.m3(self.grid())) * SPREAD).max(min_radius_m);
        let mut shape = self.cone(Cone { start, wanted: at, radius_m });

        let relief = Relief::new(self.pages, mirror, pinned, sent.iter().chain([&*self.batch]));
        let overflows = relief.would_overflow(start, shape.peak_um(snow));
        if overflows || radius_m / self.grid().cell_m > MAX_SLUMPING_RADIUS_CELLS {
            let poured = relief.pour(start, snow.depth, overflows);
            let cells = poured.keys().fold(Rect::at(start), |cells, &cell| cells.with(Rect::at(cell)));
            let weights = cells.squares().map(|cell| poured.get(&cell).copied().unwrap_or(0)).collect();
            shape = HeapShape { cells, weights };
        }
        self.lay(snow, shape, Disturbance::Dug);
    }

    /// Lays down a stamp's rim. It has set, so it does not slump back into the print.
    pub fn rim(&mut self, snow: Amount, shape: HeapShape) {
        self.share_out(snow, shape, EDIT_RIM, Disturbance::Tracks);
    }

    fn grid(&self) -> Grid {
        self.pages.table.extent
    }

    /// Returns whether all the pages within `reach_m` of a spot have left.
    fn has_left(&self, at: Vec2, reach_m: f32) -> bool {
        let table = &self.pages.table;
        let cells = table.paging.grid.cells_between(at - reach_m, at + reach_m);
        !table.paging.is_bounded() && table.pool_tiles_under(cells).next().is_none()
    }

    /// Returns a cone's height at each cell that snow can reach from its start.
    fn cone(&self, Cone { start, wanted, radius_m }: Cone) -> HeapShape {
        let grid = self.grid();
        let reached = grid.locate(wanted).floor().as_ivec2() == start;
        let centre = if reached { grid.locate(wanted) } else { start.as_dvec2() + 0.5 };
        let radius = (radius_m / grid.cell_m).max(1.0);
        let cells = centres_between(centre - radius, centre + radius).within(grid.bounds);
        let height = |cell: IVec2| ((radius - centre.distance(cell.as_dvec2() + 0.5)) * 1024.0) as u64;
        let is_reached = reachable(self.pages, cells, start, |cell| height(cell) > 0);
        let weights = cells.squares().zip(is_reached).map(|(cell, is_reached)| height(cell) * u64::from(is_reached));
        HeapShape { cells, weights: weights.collect() }
    }

    fn lay(&mut self, snow: Amount, shape: HeapShape, disturbance: Disturbance) {
        self.slumping.wake(shape.cells);
        self.share_out(snow, shape, EDIT_HEAP, disturbance);
    }

    fn share_out(
        &mut self,
        snow: Amount,
        HeapShape { cells, weights }: HeapShape,
        kind: u32,
        disturbance: Disturbance,
    ) {
        let mut left = snow;
        let mut weight_left = weights.iter().sum::<u64>();
        let first_parcel = self.batch.parcels.len() as u32;
        self.batch.parcels.extend(weights.into_iter().map(|weight| {
            let share =
                left.split_off((u128::from(left.depth) * u128::from(weight) / u128::from(weight_left.max(1))) as u64);
            weight_left -= weight;
            let [mass, depth] = [share.mass, share.depth].map(|value| u32::try_from(value).unwrap_or(u32::MAX));
            Parcel { mass, depth }
        }));
        self.batch.push(Purpose::Land(snow), disturbance, [Edit { first_parcel, ..shape::over(cells, kind) }]);
    }
}
