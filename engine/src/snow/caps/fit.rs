//! A cap among the other fixtures: what shelters it, which of its edges are open, and where icicles hang.

use firn_shaders::passes::{
    BAND_BIT, CapPoint, Icicle, ON_EAVE, ON_GLASS, ON_HEATED, ON_SLIPPERY, ON_WALL, ONE, RINGS,
};
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::math::{Bounds, value_noise};
use crate::snow::grid::Grid;
use crate::snow::grid::amount::{micrometres, square_millimetres};
use crate::snow::scene::{Faces, MIN_UPWARD, PATCH_M, PlacedFixture, Sky, Skyline, THROUGH_LEAVES, area_normal};
use crate::terrain::band_position;

/// Fixtures further apart than this have no effect on each other's caps.
pub const REACH_M: f32 = 0.5;
/// Snow slides on a slippery face that slopes by over 10°, whose normal's y is under this.
pub const SLIDING_UPWARD: f32 = 0.985;
const PROBE_M: f32 = 0.01;
/// Past this, gathering the triangles around each point costs more than a query for each of its probes.
const FINE_POINTS_PER_M2: f32 = 4000.0;
/// A lip draws in by at most this share of the width, and this far.
const INSET_SHARE: f32 = 0.36;
const MAX_INSET_M: f32 = 0.16;
const THICKEST_PLASTER_M: f32 = 0.02;
const THICKEST_EAVE_M: f32 = 0.6;
const LOWEST_EAVE_M: f32 = 0.8;
/// Anything narrower has too little snow to feed icicles.
const NARROWEST_EAVE_M: f32 = 0.065;
const ICICLE_SPACING_M: f32 = 0.16;
const MAX_ICICLES_ON_AN_EDGE: usize = 16;
/// Each face is probed this many times each way, for its area under open sky.
const AREA_PROBES: u32 = 6;

/// One fixture's cap. Its indices count from its own first point.
#[derive(Default)]
pub struct FittedCap {
    /// The points of the tops come first, and then those of the walls.
    pub points: Vec<CapPoint>,
    /// The area that each point stands for. It stays the same however the fixture moves.
    pub areas_mm2: Vec<u32>,
    pub top_indices: Vec<u32>,
    pub wall_indices: Vec<u32>,
    pub icicles: Vec<Icicle>,
    pub bounds: Option<Bounds>,
}

struct Fitter<'a> {
    grid: Grid,
    placed: &'a PlacedFixture,
    near: Vec<&'a PlacedFixture>,
    is_fine: bool,
}

impl FittedCap {
    pub fn among(grid: Grid, placed: Option<&PlacedFixture>, all: &[Option<PlacedFixture>]) -> Self {
        let Some(placed) = placed.filter(|placed| !placed.low && !placed.fixture.bare) else { return Self::default() };
        let fitter = Fitter::new(grid, placed, all);
        let cap = placed.fixture.cap();
        let mut fitted = Self { bounds: Some(placed.fixture.shape.bounds), ..Self::default() };
        for ((&position, normal), &width_m) in cap.tops.points.iter().zip(cap.tops.normals()).zip(&cap.widths_m) {
            let point = fitter.point(position, normal.with_y(normal.y.max(MIN_UPWARD)), Vec3::Y * PROBE_M, 0);
            fitted.points.push(CapPoint {
                // Steep faces hold less, which domes the cap on anything round.
                limit: micrometres(width_m * (normal.y * normal.y * 1.2 - 0.1).clamp(0.02, 1.0)),
                inset_m: (width_m * INSET_SHARE).min(MAX_INSET_M),
                ..point
            });
        }
        let is_sloping =
            |triangle: &&[u32; 3]| area_normal(cap.tops.corners(**triangle)).normalize().y < SLIDING_UPWARD;
        if placed.fixture.slippery {
            for &index in cap.tops.triangles.iter().filter(is_sloping).flatten() {
                fitted.points[index as usize].traits |= ON_SLIPPERY;
            }
        }
        fitted.areas_mm2 = placed.fixture.as_baked().cap().areas_m2().map(|m2| square_millimetres(m2, grid)).collect();
        fitted.top_indices.extend(cap.tops.triangles.as_flattened().iter().map(|index| index * RINGS + RINGS - 1));
        fitted.add_lips(&fitter, &cap.tops);

        let first = fitted.points.len() as u32;
        for (&position, normal) in cap.walls.points.iter().zip(cap.walls.normals()) {
            let point = fitter.point(position, normal, normal * PATCH_M as f32 / 2.0, ON_WALL);
            fitted.points.push(CapPoint { limit: micrometres(THICKEST_PLASTER_M), ..point });
        }
        fitted.wall_indices.extend(cap.walls.triangles.as_flattened().iter().map(|index| (first + index) * RINGS));
        fitted
    }

    fn add_lips(&mut self, fitter: &Fitter, tops: &Faces) {
        let mut open_edges = vec![0.0; tops.points.len()];
        for [a, b] in tops.rim() {
            let ends = [a, b].map(|end| tops.points[end as usize]);
            let middle = ends[0].midpoint(ends[1]);
            let outward = (ends[1] - ends[0]).xz().perp().normalize_or_zero();
            let skyline = fitter.skyline(middle, PROBE_M * 2.0);
            let out = Vec3::new(outward.x, 0.0, outward.y) * PROBE_M;
            // Against a wall, or where another surface carries on, the snow runs straight on.
            if skyline.sky(middle + out - Vec3::Y * PROBE_M * 2.0) != Sky::Buried {
                for end in [a, b].map(|end| end as usize) {
                    self.points[end].outward += outward;
                    open_edges[end] += 1.0;
                }
                let is_wire = fitter.placed.fixture.cap().widths_m[a as usize] < NARROWEST_EAVE_M;
                let drains_here = !is_wire && self.points[a as usize].normal.xz().dot(outward) > -0.1;
                if let Some(hang_m) = fitter.eave_thickness_m(&skyline, middle, out).filter(|_| drains_here) {
                    self.hang_icicles([a, b], ends.map(|end| end - out - Vec3::Y * hang_m));
                }
            }
            for ring in 0..RINGS - 1 {
                let [a, b] = [a, b].map(|end| end * RINGS + ring);
                self.top_indices.extend([a, b, b + 1, a, b + 1, a + 1]);
            }
        }
        // The lip is mitred, so that the lip is as wide at a corner as along the sides.
        for (point, count) in self.points.iter_mut().zip(open_edges).filter(|&(_, count)| count > 0.0) {
            let mean = point.outward / count;
            point.outward = mean / mean.length_squared().max(0.5);
        }
    }

    fn hang_icicles(&mut self, points: [u32; 2], [from, to]: [Vec3; 2]) {
        for &point in points.iter() {
            self.points[point as usize].traits |= ON_EAVE;
        }
        let count = ((from.distance(to) / ICICLE_SPACING_M).round() as usize).clamp(1, MAX_ICICLES_ON_AN_EDGE);
        for index in 0..count {
            let random =
                |salt: f32| value_noise(((from.xz() + to.xz()) * 97.0).round() + Vec2::new(index as f32, salt));
            let share = (index as f32 + random(0.0)) / count as f32;
            self.icicles.push(Icicle {
                root: from.lerp(to, share),
                scale: 0.1 + 0.9 * random(1.0).powi(2),
                point: points[usize::from(share > 0.5)],
                drip_phase: random(2.0),
                unused: Vec2::ZERO,
            });
        }
    }
}

/// Returns the area of a fixture's cap that has open sky, seen from above.
pub fn open_area_m2(grid: Grid, placed: &PlacedFixture, all: &[Option<PlacedFixture>]) -> f64 {
    let fitter = Fitter::new(grid, placed, all);
    let tops = &placed.fixture.cap().tops;
    let area_m2 = |corners @ [a, b, c]: [Vec3; 3]| {
        let Bounds { min, max } = Bounds::around(corners);
        let skyline = Skyline::over([min.xz(), max.xz()], fitter.near.iter().copied());
        let is_open = |probe: &u32| {
            let weights =
                (Vec2::new((probe % AREA_PROBES) as f32, (probe / AREA_PROBES) as f32) + 0.4) / AREA_PROBES as f32;
            let weights = if weights.element_sum() > 1.0 { 1.0 - weights } else { weights };
            skyline.sky(a + (b - a) * weights.x + (c - a) * weights.y + Vec3::Y * 0.002) <= Sky::Leafy
        };
        let open = (0..AREA_PROBES.pow(2)).filter(is_open).count() as f64 / f64::from(AREA_PROBES.pow(2));
        f64::from(area_normal(corners).y) * open
    };
    tops.triangles.iter().map(|&triangle| area_m2(tops.corners(triangle))).sum()
}

impl<'a> Fitter<'a> {
    fn new(grid: Grid, placed: &'a PlacedFixture, all: &'a [Option<PlacedFixture>]) -> Self {
        let [min, max] = placed.outline();
        Self {
            grid,
            placed,
            near: all.iter().flatten().filter(|other| other.overlaps([min - REACH_M, max + REACH_M])).collect(),
            is_fine: placed.fixture.cap().tops.points.len() as f32 > (max - min).element_product() * FINE_POINTS_PER_M2,
        }
    }

    fn skyline(&self, around: Vec3, reach_m: f32) -> Skyline {
        Skyline::over([around.xz() - reach_m, around.xz() + reach_m], self.near.iter().copied())
            .on(&self.placed.terrain)
    }

    /// Makes a point of the cap, whose sun and sky are judged `off` the surface.
    fn point(&self, position: Vec3, normal: Vec3, off: Vec3, traits: u32) -> CapPoint {
        let probe = position + off;
        let reach_m = PATCH_M as f32 * 0.4;
        let shared = (!self.is_fine).then(|| self.skyline(probe, reach_m));
        let sky = |at: Vec3| shared.as_ref().map_or_else(|| self.skyline(at, 0.0).sky(at), |skyline| skyline.sky(at));
        let skies = [Vec3::ZERO, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|way| sky(probe + way * reach_m));
        let count = |wanted: Sky| skies.iter().filter(|&&sky| sky == wanted).count() as f32;
        let share = (count(Sky::Open) + count(Sky::Leafy) * THROUGH_LEAVES)
            / (skies.len() as f32 - count(Sky::Buried)).max(1.0);
        let PlacedFixture { fixture, terrain, .. } = self.placed;
        let band = if terrain.is_level() { 0 } else { band_position(position.y, terrain.range_m()) };
        CapPoint {
            position,
            cell: self.packed_cell(probe.xz()),
            normal,
            inset_m: 0.0,
            outward: Vec2::ZERO,
            facing: (normal.xz() * ONE as f32).as_ivec2(),
            height: micrometres(terrain.flattened(position).y) as i32,
            limit: 0,
            share: (share * ONE as f32) as u32,
            traits: traits
                | (ON_GLASS * u32::from(fixture.glass))
                | (ON_HEATED * u32::from(fixture.heated))
                | band << BAND_BIT,
        }
    }

    /// Returns the cell under a spot as `point.glsl` holds it.
    fn packed_cell(&self, at: Vec2) -> u32 {
        let grid = self.grid;
        let cell = if grid.contains(at) { grid.nearest_cell(at) } else { grid.locate(at).floor().as_ivec2() };
        let from_corner = (cell - grid.bounds.min).clamp(IVec2::splat(i16::MIN.into()), IVec2::splat(i16::MAX.into()));
        u32::from(from_corner.x as u16) | u32::from(from_corner.y as u16) << 16
    }

    /// Returns how far below an edge its underside is, if there is free air under that.
    fn eave_thickness_m(&self, skyline: &Skyline, edge: Vec3, out: Vec3) -> Option<f32> {
        let inside = edge - out / 2.0;
        let ground_m = skyline.ground_m(edge.xz());
        let is_free = |height_m: f32| skyline.sky(inside.with_y(height_m - 0.05)) != Sky::Buried;
        let hangs_at_m = match skyline.underside_m(inside + Vec3::Y * PROBE_M) {
            Some(underside_m) if underside_m > ground_m + LOWEST_EAVE_M => {
                Some(underside_m).filter(|&height_m| is_free(height_m))
            }
            // This is a sheet with no underside.
            _ => Some(edge.y).filter(|_| self.placed.foot_m() > ground_m + LOWEST_EAVE_M),
        };
        Some(edge.y - hangs_at_m?).filter(|&thickness_m| thickness_m <= THICKEST_EAVE_M)
    }
}
