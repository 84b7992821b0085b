//! Lines across the grid along which a shadow is carried, one cell a step. Between them they
//! visit every cell once. The sun's shade and the wind's lee are both found this way.

use std::ops::Range;

use glam::{DVec2, IVec2, Vec2, Vec3, Vec3Swizzles};

use super::PlacedFixture;
use crate::math::Rect;
use crate::snow::grid::Grid;

const WHOLE_SHEAR: f64 = 65_536.0;
/// This is more than any height, and yet safe to subtract.
const STEEPEST_DROP_UM: f64 = 1.001e9;

/// `sunlight.comp` says what the fields mean.
#[derive(Clone, Copy)]
pub struct Sweep {
    grid: Grid,
    pub origin: IVec2,
    pub along: IVec2,
    pub aside: IVec2,
    pub shear: i32,
    /// A line starts this many 2⁻¹⁶ cells aside, which decides the steps at which it moves over.
    pub phase: i32,
    pub drop: i32,
    pub steps: i32,
    pub lines: i32,
}

/// A point on a line.
#[derive(Clone, Copy)]
pub struct LinePoint {
    /// How far it lies before the line's first cell.
    pub steps: f64,
    pub height_um: f64,
}

impl Sweep {
    /// Lays out lines for shadows that fall toward `heading`, and sink by `slope` metres in each metre.
    pub fn new(grid: Grid, heading: Vec2, slope: f32) -> Self {
        Self::with_phase(grid, heading, slope, 1 << 15)
    }

    pub fn with_phase(grid: Grid, heading: Vec2, slope: f32, phase: u16) -> Self {
        let phase = i32::from(phase);
        let heading = heading.normalize_or(Vec2::X).as_dvec2();
        let major = heading.abs().max_position();
        let along = IVec2::AXES[major] * heading[major].signum() as i32;
        let aside = IVec2::AXES[1 - major];
        let steps = grid.bounds.size()[major];
        let shear = (heading[1 - major] / heading[major].abs() * WHOLE_SHEAR).round() as i32;
        let drift = sheared(steps - 1, shear, phase);
        Self {
            grid,
            origin: grid.bounds.min - along.min(IVec2::ZERO) * (steps - 1) - aside * drift.max(0),
            along,
            aside,
            shear,
            phase,
            drop: (f64::from(slope) * grid.cell_m * 1e6 / heading[major].abs()).min(STEEPEST_DROP_UM) as i32,
            steps,
            lines: grid.bounds.size()[1 - major] + drift.abs(),
        }
    }

    #[inline]
    pub fn cell(self, line: i32, step: i32) -> IVec2 {
        self.origin + self.along * step + self.aside * (line + sheared(step, self.shear, self.phase))
    }

    /// Returns the steps at which a line is inside some cells. The range is empty if it misses them.
    #[inline]
    pub fn steps_within(self, line: i32, cells: Rect) -> Range<i32> {
        let from_first = [cells.min, cells.max - 1].map(|corner| corner - self.origin - self.aside * line);
        let [along, aside] = [self.along, self.aside].map(|axis| from_first.map(|corner| i64::from(corner.dot(axis))));
        // A line that moves back is one that moves on, in a mirror.
        let (phase, near, far) = match self.shear {
            0.. => (i64::from(self.phase), aside[0], aside[1]),
            _ => (i64::from(u16::MAX) - i64::from(self.phase), -aside[1], -aside[0]),
        };
        let first_at = |cells_aside: i64| {
            let distance = ((cells_aside << 16) - phase).max(0) as u64;
            if self.shear == 0 { distance << 16 } else { distance.div_ceil(self.shear.unsigned_abs().into()) }
        };
        let within_line = |step: i64| step.clamp(0, self.steps.into()) as i32;
        let start = along[0].min(along[1]).max(first_at(near) as i64);
        within_line(start)..within_line((along[0].max(along[1]) + 1).min(first_at(far + 1) as i64))
    }

    pub fn lines_through(self, cells: Rect) -> Range<i32> {
        let corners = [cells.min, cells.max, cells.min.with_x(cells.max.x), cells.max.with_x(cells.min.x)];
        let lines = corners.map(|corner| self.locate(corner.as_dvec2()).y as i32);
        let [first, last] = [i32::min, i32::max].map(|pick| lines.into_iter().reduce(pick).unwrap_or(0));
        (first - 2).max(0)..(last + 3).min(self.lines)
    }

    /// Cuts the triangles of some fixtures by each line that has a step in `starts`. `visit` is given
    /// the line, and the two ends of the cut.
    pub fn cut_outsiders<'a>(
        self,
        casters: impl Iterator<Item = &'a PlacedFixture>,
        starts: &[Option<i32>],
        mut visit: impl FnMut(usize, [LinePoint; 2]),
    ) {
        let first_line = starts.iter().position(Option::is_some).unwrap_or(0) as i32;
        let end_line = starts.iter().rposition(Option::is_some).map_or(0, |line| line as i32 + 1);
        for corners in casters.flat_map(PlacedFixture::flattened_triangles) {
            let [a, b, c] = corners
                .map(|corner: Vec3| self.locate(self.grid.locate(corner.xz())).extend(f64::from(corner.y) * 1e6));
            let [first, end] = [a.min(b).min(c), a.max(b).max(c)].map(|bound| bound.y.ceil() as i32);
            for line in first.max(first_line)..end.min(end_line) {
                let across = f64::from(line);
                let Some(first_step) = starts[line as usize].map(f64::from) else { continue };
                let edges = [(a, b), (b, c), (c, a)].into_iter().filter(|(a, b)| (a.y <= across) != (b.y <= across));
                let mut ends = edges
                    .map(|(a, b)| a.lerp(b, (across - a.y) / (b.y - a.y)))
                    .map(|point| LinePoint { steps: first_step - point.x, height_um: point.z });
                if let (Some(from), Some(to)) = (ends.next(), ends.next()) {
                    visit(line as usize, [from, to]);
                }
            }
        }
    }

    /// Returns the height at which a point's shadow reaches its line's first cell.
    pub fn shadow_um(self, point: LinePoint) -> i32 {
        (point.height_um - point.steps * f64::from(self.drop)) as i32
    }

    /// Converts cells to steps and lines.
    fn locate(self, located: DVec2) -> DVec2 {
        let from_origin = located - 0.5 - self.origin.as_dvec2();
        let step = from_origin.dot(self.along.as_dvec2());
        DVec2::new(step, from_origin.dot(self.aside.as_dvec2()) - step * f64::from(self.shear) / WHOLE_SHEAR)
    }
}

fn sheared(steps: i32, shear: i32, phase: i32) -> i32 {
    (steps * shear + phase) >> 16
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_within_some_cells_for_just_the_steps_that_are_given() {
        let mut rng = fastrand::Rng::with_seed(22);
        for round in 0..400 {
            let mut any_corner = || IVec2::new(rng.i32(-40..40), rng.i32(-40..40));
            let [bounds, cells] = [(); 2].map(|()| any_corner()).map(|min| Rect { min, max: min + 9 + min.abs() });
            let grid = Grid { corner_m: DVec2::ZERO, cell_m: 0.1, bounds, stride: 1 };
            let turns = if round % 4 == 0 { rng.u8(..8) as f32 / 8.0 } else { rng.f32() };
            let sweep = Sweep::with_phase(grid, Vec2::from_angle(turns * std::f32::consts::TAU), 0.3, rng.u16(..));
            for line in 0..sweep.lines {
                let inside = (0..sweep.steps).filter(|&step| cells.contains(sweep.cell(line, step)));
                assert!(sweep.steps_within(line, cells).eq(inside), "line {line} in round {round}");
            }
        }
    }
}
