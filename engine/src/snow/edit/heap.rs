//! Laying snow down. The CPU knows the walls, so it shares the amount out cell by cell, exactly.

use std::f64::consts::PI;

use firn_shaders::passes::{BLOCKED, EDIT_HEAP, Edit, Parcel, WALL_EAST, WALL_SOUTH};
use glam::{DVec2, IVec2, Vec2, Vec3, Vec3Swizzles};

use super::batch::{Batch, Purpose};
use super::flight::Landing;
use super::shape;
use super::slump::Slumping;
use crate::math::Rect;
use crate::snow::grid::amount::Amount;
use crate::snow::grid::{Grid, centres_between};
use crate::snow::pages::{Disturbance, Pages};

/// The steepest slope that loose snow holds, as rise over run: 38°.
pub const REPOSE: f64 = 0.78;
/// Heaps are laid this much wider than they could stand, so that they have little left to slump.
const SPREAD: f64 = 1.25;
const SIDES: [IVec2; 4] = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y];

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
                let start = self
                    .walk_toward(self.nearest_without(grid.nearest_cell(middle), BLOCKED), grid.nearest_cell(wanted));
                self.lay(half, Cone { start, wanted, radius_m }, disturbance);
            }
        }
    }

    pub fn heap(&mut self, Landing { snow, at, shunned }: Landing) {
        if snow.depth == 0 {
            return;
        }
        let Some(cell) = self.pages.table.cell_at(at) else {
            return self.batch.push(Purpose::Land(snow), Disturbance::None, []);
        };
        let radius_m = (3.0 * snow.m3(self.grid()) / (PI * REPOSE)).cbrt() * SPREAD;
        self.lay(snow, Cone { start: self.nearest_without(cell, shunned), wanted: at, radius_m }, Disturbance::Dug);
    }

    fn grid(&self) -> Grid {
        self.pages.table.extent
    }

    /// Returns whether all the pages within `reach_m` of a spot have left.
    fn has_left(&self, at: Vec2, reach_m: f32) -> bool {
        let table = &self.pages.table;
        let cells = table.paging.grid.cells_between(at - reach_m, at + reach_m);
        !table.paging.is_bounded() && table.numbers_under(cells).next().is_none()
    }

    fn lay(&mut self, snow: Amount, Cone { start, wanted, radius_m }: Cone, disturbance: Disturbance) {
        let grid = self.grid();
        let reached = grid.locate(wanted).floor().as_ivec2() == start;
        let centre = if reached { grid.locate(wanted) } else { start.as_dvec2() + 0.5 };
        let radius = (radius_m / grid.cell_m).max(1.0);
        let cells = centres_between(centre - radius, centre + radius).within(grid.bounds);
        let weights = self.cone(cells, start, centre, radius);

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
        self.batch.push(Purpose::Land(snow), disturbance, [Edit { first_parcel, ..shape::over(cells, EDIT_HEAP) }]);
        self.slumping.wake(cells);
    }

    /// Returns a cone's height at each of `cells` that snow can reach from `start`, and 0 at the others.
    fn cone(&self, cells: Rect, start: IVec2, centre: DVec2, radius: f64) -> Vec<u64> {
        let height = |cell: IVec2| ((radius - centre.distance(cell.as_dvec2() + 0.5)) * 1024.0) as u64;
        let mut weights = vec![0; cells.area()];
        let mut reached = vec![start];
        weights[cells.index_of(start)] = height(start);
        while let Some(cell) = reached.pop() {
            for next in SIDES.map(|side| cell + side) {
                if cells.contains(next)
                    && weights[cells.index_of(next)] == 0
                    && height(next) > 0
                    && self.can_pass(cell, next)
                {
                    weights[cells.index_of(next)] = height(next);
                    reached.push(next);
                }
            }
        }
        weights
    }

    /// Returns the last cell on the straight way that comes before a wall.
    fn walk_toward(&self, from: IVec2, to: IVec2) -> IVec2 {
        let mut cell = from;
        let way = to - from;
        while cell != to {
            let steps = [IVec2::X, IVec2::Y].map(|axis| cell + axis * (to - cell).signum());
            let moves = steps.into_iter().filter(|&next| next != cell);
            match moves.min_by_key(|&next| way.perp_dot(next - from).abs()) {
                Some(next) if self.can_pass(cell, next) => cell = next,
                _ => break,
            }
        }
        cell
    }

    fn can_pass(&self, from: IVec2, neighbour: IVec2) -> bool {
        let wall = if from.y == neighbour.y { WALL_EAST } else { WALL_SOUTH };
        self.pages.ground(neighbour).traits & BLOCKED == 0 && self.pages.ground(from.min(neighbour)).traits & wall == 0
    }

    /// Returns the nearest cell that has none of the traits, or `cell` itself if there is none.
    fn nearest_without(&self, cell: IVec2, traits: u32) -> IVec2 {
        let is_free =
            |near: &IVec2| self.pages.table.is_resident(*near) && self.pages.ground(*near).traits & traits == 0;
        let ring = |reach: i32| {
            (-reach..=reach).flat_map(move |along| SIDES.map(|side| cell + side * reach + side.perp() * along))
        };
        let nearest = |reach| ring(reach).filter(is_free).min_by_key(|near| near.distance_squared(cell));
        (0..self.grid().bounds.size().max_element()).find_map(nearest).unwrap_or(cell)
    }
}
