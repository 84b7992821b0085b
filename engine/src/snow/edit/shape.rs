//! Shapes in the world as integer functions of the cell, which is how `edit.glsl` takes them.

use bytemuck::Zeroable;
use firn_shaders::passes::{Edit, Linear, RADIUS_BITS};
use glam::{DVec2, I64Vec2, IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::math::Rect;
use crate::snow::grid::{Grid, centres_between, rounded};
use crate::terrain::Terrain;

/// Corners snap to this many steps a cell.
const SUBCELLS: i64 = 256;
/// Longer shapes are cut into pieces, which keeps their numbers in 32 bits and their rectangles tight.
const LONGEST_SIDE_CELLS: f64 = 128.0;
const LONGEST_SPINE_RADII: f64 = 8.0;
const MIN_RADIUS_CELLS: f64 = 1.0 / 16.0;

/// Makes an edit of `kind` on every one of `cells`.
pub fn over(cells: Rect, kind: u32) -> Edit {
    Edit { first: cells.min, size: cells.size(), kind, ..Edit::zeroed() }
}

pub fn cells_of(edit: &Edit) -> Rect {
    Rect { min: edit.first, max: edit.first + edit.size }
}

/// This is `value_at` in `edit.glsl`. It may wrap on the way to a value that is in range.
pub fn value_at(line: Linear, offset: IVec2) -> i32 {
    line.first.wrapping_add(line.east.wrapping_mul(offset.x)).wrapping_add(line.south.wrapping_mul(offset.y))
}

/// Makes edits on everything within `radius_m` of the line between two spots, in pieces that overlap.
pub fn stadium(grid: Grid, from: Vec2, to: Vec2, radius_m: f32, kind: u32) -> impl Iterator<Item = Edit> {
    let (from, to) = (grid.locate(from), grid.locate(to));
    let radius = (f64::from(radius_m) / grid.cell_m).max(MIN_RADIUS_CELLS);
    let pieces = (from.distance(to) / (radius * LONGEST_SPINE_RADII)).ceil().max(1.0);
    let along = (to - from).normalize_or(DVec2::X) * f64::from(1 << RADIUS_BITS) / radius;
    let piece = move |index: u32| {
        let [start, end] = [index, index + 1].map(|index| from.lerp(to, f64::from(index) / pieces));
        let cells = centres_between(start.min(end) - radius, start.max(end) + radius).within(grid.bounds);
        let first = cells.min.as_dvec2() + 0.5 - start.midpoint(end);
        let line =
            |axis: DVec2| Linear { first: rounded(axis.dot(first)), east: rounded(axis.x), south: rounded(axis.y) };
        let half_length = Linear { first: (along.dot(end - start) / 2.0) as i32, east: 0, south: 0 };
        (!cells.is_empty())
            .then(|| Edit { outline: [line(along), line(along.perp()), half_length], ..over(cells, kind) })
    };
    (0..pieces as u32).filter_map(piece)
}

/// Makes edits on the surface that an edge sweeps between two poses. Sweeps that share a pose leave no gap.
pub fn swept(grid: Grid, terrain: &Terrain, from: [Vec3; 2], to: [Vec3; 2], kind: u32) -> impl Iterator<Item = Edit> {
    let pieces = |lengths: [f32; 2]| {
        (f64::from(lengths[0].max(lengths[1])) / grid.cell_m / LONGEST_SIDE_CELLS).ceil().max(1.0) as i32
    };
    let across = pieces([from, to].map(|[left, right]| left.distance(right)));
    let along = pieces([0, 1].map(|end| from[end].distance(to[end])));
    let corner = move |at: IVec2| {
        let [start, end] = [from, to].map(|[left, right]| left.lerp(right, at.x as f32 / across as f32));
        terrain.flattened(start.lerp(end, at.y as f32 / along as f32))
    };
    let triangles = Rect::of_size(IVec2::new(across, along)).squares().flat_map(move |at| {
        [[at, at + IVec2::X, at + 1], [at, at + 1, at + IVec2::Y]].map(|corners| corners.map(corner))
    });
    triangles.filter_map(move |corners| Triangle::new(grid, corners)).map(move |triangle| triangle.edit(kind))
}

/// A triangle seen from above. A cell on an edge belongs to exactly one of the two that share it.
struct Triangle {
    /// The field's cells that it may touch.
    cells: Rect,
    corners: [I64Vec2; 3],
    /// The height at the first corner and its rise for each cell east and south, in µm.
    height: f64,
    slope: DVec2,
}

impl Triangle {
    /// Returns `None` if it is edge-on, or misses the field.
    fn new(grid: Grid, points: [Vec3; 3]) -> Option<Self> {
        let located = points.map(|point| (grid.locate(point.xz()) * SUBCELLS as f64).round());
        let (min, max) = (located[0].min(located[1]).min(located[2]), located[0].max(located[1]).max(located[2]));
        let cells = centres_between(min / SUBCELLS as f64, max / SUBCELLS as f64).within(grid.bounds);
        let [a, b, c] = located.map(|corner| corner.as_i64vec2());
        let area = (b - a).perp_dot(c - a);
        if area == 0 || cells.is_empty() {
            return None;
        }
        let [height, at_b, at_c] = points.map(|point| f64::from(point.y) * 1e6);
        let slope =
            ((b - a).perp().as_dvec2() * (at_c - height) - (c - a).perp().as_dvec2() * (at_b - height)) / area as f64;
        let corners = if area > 0 { [a, b, c] } else { [a, c, b] };
        Some(Self { cells, corners, height, slope: slope * SUBCELLS as f64 })
    }

    fn edit(&self, kind: u32) -> Edit {
        let first = self.cells.min;
        let side = |side: usize| {
            let step = self.inward_step(side).as_ivec2();
            Linear { first: self.inward(side, first).div_euclid(SUBCELLS) as i32, east: step.x, south: step.y }
        };
        let slope = self.slope.round();
        let [first, east, south] =
            [self.height_at(first, slope).round(), slope.x, slope.y].map(|value| value as i64 as i32);
        Edit { outline: [0, 1, 2].map(side), level: Linear { first, east, south }, ..over(self.cells, kind) }
    }

    fn inward_step(&self, side: usize) -> I64Vec2 {
        (self.corners[(side + 1) % 3] - self.corners[side]).perp()
    }

    /// This is at least 0 on the inner side. West and north edges count as inside, and the others do not.
    fn inward(&self, side: usize, cell: IVec2) -> i64 {
        let step = self.inward_step(side);
        let owns_edge = step.x > 0 || (step.x == 0 && step.y > 0);
        step.dot(cell.as_i64vec2() * SUBCELLS + SUBCELLS / 2 - self.corners[side]) - i64::from(!owns_edge)
    }

    fn height_at(&self, cell: IVec2, slope: DVec2) -> f64 {
        self.height + slope.dot(cell.as_dvec2() + 0.5 - self.corners[0].as_dvec2() / SUBCELLS as f64)
    }
}
