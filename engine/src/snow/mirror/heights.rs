//! The snow's surface as it is drawn, worked out from the mirror.
//!
//! It has the drawn mesh's own vertices and triangles. Only the picture snaps vertices to the edges
//! of steps, so within a quad of one the two differ.

use firn_shaders::passes::{AT_STEP, BLOCKED};
use glam::{DVec2, DVec3, IVec2, Vec2, Vec3, Vec3Swizzles};

use super::Mirror;
use crate::geometry::Hit;
use crate::math::Rect;
use crate::snow::grid::amount::metres;
use crate::snow::grid::{Grid, floored};
use crate::snow::pages::Pages;
use crate::terrain::normal_of;

const TERRAIN_STEP_M: f64 = 0.5;

pub struct DrawnSurface<'a> {
    pub pages: &'a Pages,
    pub mirror: &'a Mirror,
    /// The share of the last step of weather that is yet to be shown.
    pub step_left: f32,
}

/// A point on the drawn surface.
#[derive(Clone, Copy, Debug)]
pub struct SurfacePoint {
    pub depth_m: f32,
    pub height_m: f32,
    pub ground_m: f32,
    /// The slope of its triangle, less that of the terrain.
    slope: Vec2,
}

impl DrawnSurface<'_> {
    /// Returns `None` where no page is resident.
    pub fn sample(&self, at: Vec2) -> Option<SurfacePoint> {
        self.pages.table.cell_at(at).map(|_| self.sample_in_quads(self.grid().locate_in_quads(at)))
    }

    /// Returns the `ground_m` of [`Self::sample`], without reading the snow.
    pub fn ground_at(&self, at: Vec2) -> Option<f32> {
        let in_quads = self.pages.table.cell_at(at).map(|_| self.grid().locate_in_quads(at))?;
        let terrain_m = self.pages.terrain.height_m(self.grid().position_of_quads(in_quads));
        Some(self.blended(in_quads, |cell| metres(self.pages.ground(cell).height)) + terrain_m)
    }

    /// Returns the depth without relying on what is watched: from the cells if they are reliable, and
    /// otherwise from the tile's summary.
    pub fn pinned_depth_at(&self, at: Vec2) -> Option<f32> {
        let table = &self.pages.table;
        let cell = table.cell_at(at)?;
        if self.mirror.is_reliable(table, Rect::at(cell).grown(self.grid().stride)) {
            Some(self.blended(self.grid().locate_in_quads(at), |cell| metres(self.depth_um(cell))))
        } else {
            Some(metres(self.mirror.guessed_cell(self.pages, cell).depth))
        }
    }

    pub fn normal_at(&self, at: Vec2) -> Option<Vec3> {
        let grid = self.grid();
        let between_centres = self.pages.table.cell_at(at).map(|_| grid.locate(at) - 0.5)?;
        let first = between_centres.floor().as_ivec2();
        let share = between_centres.fract_gl().as_vec2();
        let normal = |x, z| self.cell_normal((first + IVec2::new(x, z)).clamp(grid.bounds.min, grid.bounds.max - 1));
        let row = |z| normal(0, z).lerp(normal(1, z), share.x);
        let on_level = row(0).lerp(row(1), share.y);
        let tilt = self.pages.terrain.slope(at) * on_level.y;
        Some((on_level - Vec3::new(tilt.x, 0.0, tilt.y)).normalize())
    }

    /// Returns where the way from `from` to `to` first lies on or under the drawn surface.
    pub fn cast_ray(&self, from: Vec3, to: Vec3) -> Option<Hit> {
        let start = self.grid().locate_in_quads(from.xz());
        let end = self.grid().locate_in_quads(to.xz());
        let (mut share, last) =
            self.stretch_over_field(from.xz(), to.xz()).filter(|_| from.is_finite() && to.is_finite())?;
        let sample = |share: f64| self.sample_in_quads(start.lerp(end, share));
        let clearance = |share: f64| from.as_dvec3().lerp(to.as_dvec3(), share).y - f64::from(sample(share).height_m);

        // The clearance is linear between the triangles' edges, which lie where x, z or x + z is whole.
        let [origin, rate] = [start, end - start].map(|point| DVec3::new(point.x, point.y, point.x + point.y));
        // Terrain curves between those edges, so over it no step is long.
        let is_level = self.pages.terrain.is_level();
        let longest_step = if is_level { 1.0 } else { TERRAIN_STEP_M / f64::from(from.xz().distance(to.xz())) };
        let mut above = clearance(share);
        let mut previous = share;
        while above > 0.0 {
            if share >= last {
                return None;
            }
            let next_edge = ((origin + rate * share) * rate.signum() + 1e-6).floor() + 1.0;
            let shares = (next_edge - origin * rate.signum()) / rate.abs();
            let next = shares.min_element().min(share + longest_step).max(share.next_up()).min(last);
            let next_above = clearance(next);
            previous = share;
            share = if next_above > 0.0 { next } else { share + (next - share) * above / (above - next_above) };
            above = next_above;
        }
        let position = from.as_dvec3().lerp(to.as_dvec3(), share).as_vec3();
        let slope = self.slope(position.xz(), sample(previous.midpoint(share)));
        self.pages.table.is_resident(self.grid().nearest_cell(position.xz())).then(|| Hit {
            position,
            normal: normal_of(slope),
            distance_m: from.distance(position),
        })
    }

    pub(super) fn grid(&self) -> Grid {
        self.pages.table.extent
    }

    /// Returns the y of the snow's top at a vertex.
    pub(super) fn vertex_m(&self, vertex: IVec2) -> f32 {
        self.above_terrain(vertex).height_m + self.pages.terrain.height_m(self.grid().vertex_position(vertex))
    }

    /// Returns the slope at a spot, as rise over run along x and z, given its sample.
    pub(super) fn slope(&self, at: Vec2, sample: SurfacePoint) -> Vec2 {
        sample.slope + self.pages.terrain.slope(at)
    }

    fn above_terrain(&self, vertex: IVec2) -> SurfacePoint {
        let at = self.grid().cell_under(vertex);
        let ground = f64::from(self.pages.ground(at).height);
        let depth = self.depth_um(at);
        SurfacePoint {
            depth_m: metres(depth),
            height_m: metres(depth + ground),
            ground_m: metres(ground),
            slope: Vec2::ZERO,
        }
    }

    #[inline]
    fn depth_um(&self, at: IVec2) -> f64 {
        let cell = self.mirror.cell(self.pages, at);
        (f64::from(cell.depth) - f64::from(cell.change) * f64::from(self.step_left)).max(0.0)
    }

    /// Returns a value of the cells, blended across the triangle under a spot.
    fn blended(&self, in_quads: DVec2, value: impl Fn(IVec2) -> f32) -> f32 {
        let (corner, way, reach) = triangle_under(in_quads);
        let at = |offset: IVec2| value(self.grid().cell_under(corner + offset * way));
        let base = at(IVec2::ZERO);
        base + (at(IVec2::X) - base) * reach.x + (at(IVec2::Y) - base) * reach.y
    }

    fn sample_in_quads(&self, in_quads: DVec2) -> SurfacePoint {
        let (corner, way, reach) = triangle_under(in_quads);
        let levels = |vertex| {
            let SurfacePoint { depth_m, height_m, ground_m, .. } = self.above_terrain(vertex);
            Vec3::new(depth_m, height_m, ground_m)
        };
        let base = levels(corner);
        let [east, south] = [IVec2::X, IVec2::Y].map(|axis| levels(corner + axis * way) - base);
        let [depth_m, height_m, ground_m] = (base + east * reach.x + south * reach.y).to_array();
        let run_m = (f64::from(self.grid().stride * way) * self.grid().cell_m) as f32;
        let terrain_m = self.pages.terrain.height_m(self.grid().position_of_quads(in_quads));
        let slope = Vec2::new(east.y, south.y) / run_m;
        SurfacePoint { depth_m, height_m: height_m + terrain_m, ground_m: ground_m + terrain_m, slope }
    }

    /// Takes central differences, or one-sided ones at a border or a wall, as in `refresh.comp`.
    fn cell_normal(&self, cell: IVec2) -> Vec3 {
        let top = |at: IVec2| {
            let ground = self.pages.table.is_resident(at).then(|| self.pages.ground(at))?;
            (ground.traits & BLOCKED == 0).then(|| ground.height + self.mirror.cell(self.pages, at).depth as i32)
        };
        let ledge = |at: IVec2| {
            if self.pages.ground(at).traits & AT_STEP == 0 { 0 } else { self.pages.ground(at).height }
        };
        let rise = |other: IVec2| {
            let here = top(cell)?;
            let there = top(other)?;
            (ledge(other) <= here).then(|| there.max(ledge(cell)) - here)
        };
        let slope = |axis: IVec2| {
            let rises = [1, -1].map(|way| Some(metres(rise(cell + axis * way)? * way)));
            rises.iter().flatten().sum::<f32>() / rises.iter().flatten().count().max(1) as f32
        };
        normal_of(Vec2::new(slope(IVec2::X), slope(IVec2::Y)) / self.grid().cell_m as f32)
    }

    /// Returns the shares of the way, from 0 to 1, between which it is over the field.
    fn stretch_over_field(&self, from: Vec2, to: Vec2) -> Option<(f64, f64)> {
        let bounds = self.grid().bounds;
        let start = self.grid().locate(from);
        let way = self.grid().locate(to) - start;
        let way = DVec2::select(way.cmpeq(DVec2::ZERO), DVec2::splat(f64::EPSILON), way);
        let near = (bounds.min.as_dvec2() - start) / way;
        let far = (bounds.max.as_dvec2() + 1e-3 - start) / way;
        let (first, last) = (near.min(far).max_element().max(0.0), near.max(far).min_element().min(1.0));
        (first <= last).then_some((first, last))
    }
}

/// Returns a triangle's right-angled corner, the sign of the way along its sides, and how far along each a spot lies.
#[inline]
fn triangle_under(in_quads: DVec2) -> (IVec2, i32, Vec2) {
    let quad = floored(in_quads);
    let within = (in_quads - quad.as_dvec2()).as_vec2();
    if within.element_sum() <= 1.0 { (quad, 1, within) } else { (quad + 1, -1, 1.0 - within) }
}
