//! Questions about the snow. None of them blocks, and outside the field each answers `None`.

use firn_shaders::passes::{AT_STEP, BLOCKED, Cell};
use glam::{DVec2, DVec3, IVec2, UVec2, Vec2, Vec3, Vec3Swizzles};

use super::Snow;
use super::cell::metres;
use super::lattice::Sample;
use crate::geometry::Hit;

impl Snow {
    /// The depth as it is drawn.
    pub fn depth_at(&self, at: Vec2) -> Option<f32> {
        self.sample(at).map(|sample| sample.depth_m)
    }

    /// The y of the snow's top as it is drawn, or of the ground where there is none.
    pub fn height_at(&self, at: Vec2) -> Option<f32> {
        self.sample(at).map(|sample| sample.height_m)
    }

    /// The y of the ground under the snow.
    pub fn ground_at(&self, at: Vec2) -> Option<f32> {
        self.sample(at).map(|sample| sample.height_m - sample.depth_m)
    }

    /// Of the nearest cell, in kg/m³. 0 where it is bare.
    pub fn density_at(&self, at: Vec2) -> Option<f32> {
        let cell = self.grid.covers(at).then(|| self.lattice.cells[self.grid.nearest_cell(at)])?;
        Some(cell.mass as f32 / cell.depth.max(1) as f32)
    }

    /// The smooth normal that the snow is shaded with.
    pub fn normal_at(&self, at: Vec2) -> Option<Vec3> {
        let between_centres = self.grid.covers(at).then(|| self.grid.locate(at) - 0.5)?;
        let (first, share) = (between_centres.floor().as_ivec2(), between_centres.fract_gl().as_vec2());
        let normal = |x, z| self.cell_normal((first + IVec2::new(x, z)).clamp(IVec2::ZERO, self.grid.cells - 1));
        let row = |z| normal(0, z).lerp(normal(1, z), share.x);
        Some(row(0).lerp(row(1), share.y).normalize())
    }

    /// Where the way from `from` to `to` first lies on or under the drawn surface.
    pub fn cast_ray(&self, from: Vec3, to: Vec3) -> Option<Hit> {
        let (start, end) = (self.grid.locate_in_quads(from.xz()), self.grid.locate_in_quads(to.xz()));
        let (mut share, last) =
            self.stretch_over_field(from.xz(), to.xz()).filter(|_| from.is_finite() && to.is_finite())?;
        let step_left = self.step_left();
        let sample = |share: f64| self.lattice.sample(start.lerp(end, share), step_left);
        let clearance = |share: f64| from.as_dvec3().lerp(to.as_dvec3(), share).y - f64::from(sample(share).height_m);

        // The clearance is linear between the triangles' edges, which lie where x, z or x + z is whole.
        let [origin, rate] = [start, end - start].map(|point| DVec3::new(point.x, point.y, point.x + point.y));
        let mut above = clearance(share);
        let mut previous = share;
        while above > 0.0 {
            if share >= last {
                return None;
            }
            let next_edge = ((origin + rate * share) * rate.signum() + 1e-6).floor() + 1.0;
            let shares = (next_edge - origin * rate.signum()) / rate.abs();
            let next = shares.min_element().max(share.next_up()).min(last);
            let next_above = clearance(next);
            previous = share;
            share = if next_above > 0.0 { next } else { share + (next - share) * above / (above - next_above) };
            above = next_above;
        }
        let (position, slope) =
            (from.as_dvec3().lerp(to.as_dvec3(), share).as_vec3(), sample(previous.midpoint(share)).slope);
        Some(Hit { position, normal: upward(slope), distance_m: from.distance(position) })
    }

    /// The number of cells along x and z.
    pub fn cells(&self) -> UVec2 {
        self.grid.cells.as_uvec2()
    }

    /// Every cell's stored depth in metres, row by row from the north, as of the last snapshot.
    pub fn depth_map(&self) -> Vec<f32> {
        self.map(|cell| metres(cell.depth))
    }

    /// Every cell's mass in kg/m², laid out as [`Self::depth_map`].
    pub fn mass_map(&self) -> Vec<f32> {
        self.map(|cell| (f64::from(cell.mass) / 1e6) as f32)
    }

    fn map(&self, value: impl Fn(Cell) -> f32) -> Vec<f32> {
        self.grid.bounds().squares().map(|cell| value(self.confirmed[cell])).collect()
    }

    pub(super) fn sample(&self, at: Vec2) -> Option<Sample> {
        self.grid.covers(at).then(|| self.lattice.sample(self.grid.locate_in_quads(at), self.step_left()))
    }

    fn step_left(&self) -> f32 {
        self.clock.step_left(self.confirmed_easing_since)
    }

    /// Central differences, or one-sided at a border or a wall, as in `refresh.comp`.
    fn cell_normal(&self, cell: IVec2) -> Vec3 {
        let top = |at: IVec2| {
            let ground = self.grid.bounds().contains(at).then(|| self.lattice.grounds[at])?;
            (ground.traits & BLOCKED == 0).then(|| ground.height + self.lattice.cells[at].depth as i32)
        };
        let ledge = |at: IVec2| {
            if self.lattice.grounds[at].traits & AT_STEP == 0 { 0 } else { self.lattice.grounds[at].height }
        };
        let rise = |other: IVec2| {
            let (own, there) = (top(cell)?, top(other)?);
            (ledge(other) <= own).then(|| there.max(ledge(cell)) - own)
        };
        let slope = |axis: IVec2| {
            let rises = [1, -1].map(|way| Some(metres(rise(cell + axis * way)? * way)));
            rises.iter().flatten().sum::<f32>() / rises.iter().flatten().count().max(1) as f32
        };
        upward(Vec2::new(slope(IVec2::X), slope(IVec2::Y)) / self.grid.cell_m as f32)
    }

    /// The shares of the way, from 0 to 1, between which it is over the field.
    fn stretch_over_field(&self, from: Vec2, to: Vec2) -> Option<(f64, f64)> {
        let (start, size) = (self.grid.locate(from), self.grid.cells.as_dvec2());
        let way = self.grid.locate(to) - start;
        let way = DVec2::select(way.cmpeq(DVec2::ZERO), DVec2::splat(f64::EPSILON), way);
        let (near, far) = (-start / way, (size + 1e-3 - start) / way);
        let (first, last) = (near.min(far).max_element().max(0.0), near.max(far).min_element().min(1.0));
        (first <= last).then_some((first, last))
    }
}

pub(super) fn upward(slope: Vec2) -> Vec3 {
    Vec3::new(-slope.x, 1.0, -slope.y).normalize()
}
