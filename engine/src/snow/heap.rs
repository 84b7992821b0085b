//! Laying snow down. The CPU knows the walls, so it shares the amount out cell by cell, exactly.

use std::f64::consts::PI;

use firn_shaders::passes::{BLOCKED, EDIT_HEAP, Edit, Parcel, WALL_EAST, WALL_SOUTH};
use glam::{DVec2, IVec2, Vec2, Vec3, Vec3Swizzles};

use super::batch::Purpose;
use super::cell::Amount;
use super::{Snow, shape};
use crate::math::Rect;

/// The steepest slope that loose snow holds, as rise over run: 38°.
pub const REPOSE: f64 = 0.78;
/// Heaps are laid this much wider than they could stand, so that they have little left to slump.
const SPREAD: f64 = 1.25;
const SIDES: [IVec2; 4] = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y];

/// The ground beyond the two ends of a moving edge.
#[derive(Clone, Copy, Debug)]
pub struct Verges {
    ends: [Vec2; 2],
    travel_m: f32,
}

impl Verges {
    pub fn of(from: [Vec3; 2], to: [Vec3; 2]) -> Self {
        let middle = |[left, right]: [Vec3; 2]| left.midpoint(right).xz();
        Self { ends: [0, 1].map(|end| from[end].midpoint(to[end]).xz()), travel_m: middle(from).distance(middle(to)) }
    }
}

impl Snow {
    /// Heaps half on each verge, far enough out that the banks do not run back in.
    pub(super) fn heap_aside(&mut self, mut snow: Amount, Verges { ends, travel_m }: Verges) {
        let middle = ends[0].midpoint(ends[1]);
        for (end, half) in [(ends[0], snow.split_off(snow.depth / 2)), (ends[1], snow)] {
            let bank_m2 = half.m3(self.grid) / f64::from(travel_m).max(self.grid.cell_m);
            let radius_m = (bank_m2 / REPOSE).sqrt() * SPREAD;
            let target = end + (end - middle).normalize_or_zero() * (radius_m + self.grid.cell_m / 2.0) as f32;
            if half.depth > 0 {
                let start = self.nearest_without(self.grid.nearest_cell(middle), BLOCKED);
                self.heap_around(half, self.walk_toward(start, self.grid.nearest_cell(target)), target, radius_m);
            }
        }
    }

    /// A cone of loose snow, around the nearest ground that has none of the `shunned` traits.
    pub(super) fn heap(&mut self, snow: Amount, at: Vec2, shunned: u32) {
        let radius_m = (3.0 * snow.m3(self.grid) / (PI * REPOSE)).cbrt() * SPREAD;
        if snow.depth > 0 {
            self.heap_around(snow, self.nearest_without(self.grid.nearest_cell(at), shunned), at, radius_m);
        }
    }

    fn heap_around(&mut self, snow: Amount, start: IVec2, wanted: Vec2, radius_m: f64) {
        let reached = self.grid.locate(wanted).floor().as_ivec2() == start;
        let centre = if reached { self.grid.locate(wanted) } else { start.as_dvec2() + 0.5 };
        let radius = (radius_m / self.grid.cell_m).max(1.0);
        let cells = shape::centres_between(centre - radius, centre + radius).within(self.grid.bounds());
        let weights = self.cone(cells, start, centre, radius);

        let (mut left, mut weight_left) = (snow, weights.iter().sum::<u64>());
        let first_parcel = self.batch.parcels.len() as u32;
        self.batch.parcels.extend(weights.into_iter().map(|weight| {
            let share =
                left.split_off((u128::from(left.depth) * u128::from(weight) / u128::from(weight_left.max(1))) as u64);
            weight_left -= weight;
            let [mass, depth] = [share.mass, share.depth].map(|value| u32::try_from(value).unwrap_or(u32::MAX));
            Parcel { mass, depth }
        }));
        self.batch.push(Purpose::Land(snow), [Edit { amount: first_parcel, ..shape::over(cells, EDIT_HEAP) }]);
        self.wake(cells);
    }

    /// A cone's height at each of `cells` that snow can reach from `start`, and 0 at the others.
    fn cone(&self, cells: Rect, start: IVec2, centre: DVec2, radius: f64) -> Vec<u64> {
        let height = |cell: IVec2| ((radius - centre.distance(cell.as_dvec2() + 0.5)) * 1024.0) as u64;
        let (mut weights, mut reached) = (vec![0; cells.area()], vec![start]);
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

    /// The last cell on the straight way that comes before a wall.
    fn walk_toward(&self, from: IVec2, to: IVec2) -> IVec2 {
        let (mut cell, way) = (from, to - from);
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
        self.lattice.grounds[neighbour].traits & BLOCKED == 0
            && self.lattice.grounds[from.min(neighbour)].traits & wall == 0
    }

    /// `cell` itself if the whole field has the traits.
    fn nearest_without(&self, cell: IVec2, traits: u32) -> IVec2 {
        let is_free =
            |near: &IVec2| self.grid.bounds().contains(*near) && self.lattice.grounds[*near].traits & traits == 0;
        let ring = |reach: i32| {
            (-reach..=reach).flat_map(move |along| SIDES.map(|side| cell + side * reach + side.perp() * along))
        };
        let nearest = |reach| ring(reach).filter(is_free).min_by_key(|near| near.distance_squared(cell));
        (0..self.grid.cells.max_element()).find_map(nearest).unwrap_or(cell)
    }
}
