//! Lines across the grid along which a shadow is carried, one cell a step. Between them they
//! visit every cell once. The sun's shade and the wind's lee are both found this way.

use std::ops::Range;

use glam::{DVec2, IVec2, Vec2, Vec3, Vec3Swizzles};

use super::Standing;
use crate::math::Rect;
use crate::snow::Role;
use crate::snow::grid::Grid;

const WHOLE_SHEAR: f64 = 65_536.0;
/// More than any height, and yet safe to subtract.
const STEEPEST_DROP_UM: f64 = 1.001e9;

/// `sunlight.comp` says what the fields mean.
#[derive(Clone, Copy)]
pub struct Sweep {
    grid: Grid,
    pub origin: IVec2,
    pub along: IVec2,
    pub aside: IVec2,
    pub shear: i32,
    pub drop: i32,
    pub steps: i32,
    pub lines: i32,
}

/// A point on a line.
#[derive(Clone, Copy)]
pub struct Crossing {
    /// How far it lies before the line's first cell.
    pub steps: f64,
    pub height_um: f64,
}

impl Sweep {
    /// For shadows that fall toward `heading`, and sink by `slope` metres in each metre.
    pub fn new(grid: Grid, heading: Vec2, slope: f32) -> Self {
        let heading = heading.normalize_or(Vec2::X).as_dvec2();
        let major = heading.abs().max_position();
        let (along, aside) = (IVec2::AXES[major] * heading[major].signum() as i32, IVec2::AXES[1 - major]);
        let (steps, shear) =
            (grid.cells[major], (heading[1 - major] / heading[major].abs() * WHOLE_SHEAR).round() as i32);
        let drift = sheared(steps - 1, shear);
        Self {
            grid,
            origin: -along.min(IVec2::ZERO) * (steps - 1) - aside * drift.max(0),
            along,
            aside,
            shear,
            drop: (f64::from(slope) * grid.cell_m * 1e6 / heading[major].abs()).min(STEEPEST_DROP_UM) as i32,
            steps,
            lines: grid.cells[1 - major] + drift.abs(),
        }
    }

    /// Those of a line's cells that lie in the field, in order.
    pub fn cells(self, line: i32) -> impl Iterator<Item = IVec2> {
        let cell = move |nth: i32| self.origin + self.along * nth + self.aside * (line + sheared(nth, self.shear));
        (0..self.steps).map(cell).filter(move |&cell| self.grid.bounds().contains(cell))
    }

    pub fn lines_through(self, cells: Rect) -> Range<i32> {
        let corners = [cells.min, cells.max, cells.min.with_x(cells.max.x), cells.max.with_x(cells.min.x)];
        let lines = corners.map(|corner| self.locate(corner.as_dvec2()).y as i32);
        let [first, last] = [i32::min, i32::max].map(|pick| lines.into_iter().reduce(pick).unwrap_or(0));
        (first - 2).max(0)..(last + 3).min(self.lines)
    }

    /// Cuts the triangles of the `casting` fixtures that reach beyond the border by each line.
    /// `visit` is given the line, and the two ends of the cut.
    pub fn cut_outsiders(
        self,
        fixtures: &[Option<Standing>],
        casting: &[Role],
        mut visit: impl FnMut(usize, [Crossing; 2]),
    ) {
        let outside = |standing: &&Standing| standing.reach.within(self.grid.bounds()) != standing.reach;
        let casters = fixtures.iter().flatten().filter(|standing| casting.contains(&standing.role())).filter(outside);
        for corners in casters.flat_map(|standing| standing.fixture.triangles()) {
            let [a, b, c] = corners
                .map(|corner: Vec3| self.locate(self.grid.locate(corner.xz())).extend(f64::from(corner.y) * 1e6));
            let [first, end] = [a.min(b).min(c), a.max(b).max(c)].map(|bound| bound.y.ceil() as i32);
            for line in first.max(0)..end.min(self.lines) {
                let across = f64::from(line);
                let first_step = self.first_step(line);
                let edges = [(a, b), (b, c), (c, a)].into_iter().filter(|(a, b)| (a.y <= across) != (b.y <= across));
                let mut ends = edges
                    .map(|(a, b)| a.lerp(b, (across - a.y) / (b.y - a.y)))
                    .map(|point| Crossing { steps: first_step - point.x, height_um: point.z });
                if let (Some(from), Some(to)) = (ends.next(), ends.next()) {
                    visit(line as usize, [from, to]);
                }
            }
        }
    }

    /// The height at which a point's shadow reaches its line's first cell.
    pub fn shadow_um(self, point: Crossing) -> i32 {
        (point.height_um - point.steps * f64::from(self.drop)) as i32
    }

    /// From cells to steps and lines.
    fn locate(self, located: DVec2) -> DVec2 {
        let from_origin = located - 0.5 - self.origin.as_dvec2();
        let step = from_origin.dot(self.along.as_dvec2());
        DVec2::new(step, from_origin.dot(self.aside.as_dvec2()) - step * f64::from(self.shear) / WHOLE_SHEAR)
    }

    fn first_step(self, line: i32) -> f64 {
        let (start, last) = (self.origin.dot(self.aside) + line, self.grid.cells.dot(self.aside) - 1);
        let short = start.clamp(0, last) - start;
        if short == 0 {
            0.0
        } else {
            ((f64::from(short.abs()) - 0.5) * WHOLE_SHEAR / f64::from(self.shear.abs())).ceil()
        }
    }
}

fn sheared(steps: i32, shear: i32) -> i32 {
    (steps * shear + (1 << 15)) >> 16
}
