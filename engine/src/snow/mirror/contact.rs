//! How a sphere meets the snow, through parry3d.

use glam::{IVec2, Vec3, Vec3Swizzles};
use parry3d::shape::HeightField;
use parry3d::utils::Array2;

use super::heights::DrawnSurface;
use crate::geometry::{Contact, sphere_contact};
use crate::math::Rect;
use crate::terrain::normal_of;

const WIDEST_QUAD_ON_TERRAIN_M: f64 = 0.5;

impl DrawnSurface<'_> {
    /// Builds a height field of just the quads under the sphere, so nothing has to be kept up to date.
    pub fn contact(&self, centre: Vec3, radius_m: f32) -> Option<Contact> {
        // A height field is a shell, and would push a sphere that is under it further down.
        // Wide quads would cut the terrain's corners too. In both cases it meets the plane of the snow under it.
        let grid = self.grid();
        let terrain = &self.pages.terrain;
        let is_coarse = !terrain.is_level() && grid.cell_m * f64::from(grid.stride) > WIDEST_QUAD_ON_TERRAIN_M;
        if let Some(over) = self.sample(centre.xz()).filter(|sample| sample.height_m >= centre.y || is_coarse) {
            let normal = normal_of(self.slope(centre.xz(), over));
            let depth_m = (over.height_m - centre.y) * normal.y + radius_m;
            return (depth_m >= 0.0).then_some(Contact { normal, depth_m });
        }
        let all = grid.quads().max.as_dvec2();
        let [min, last] =
            [-radius_m, radius_m].map(|reach| grid.locate_in_quads(centre.xz() + reach).min(all).floor().as_ivec2());
        let quads = Rect { min, max: last + 1 }.within(grid.quads());
        if quads.is_empty() {
            return None;
        }
        let cells = Rect { min: grid.cell_under(quads.min), max: grid.cell_under(quads.max) + 1 };
        let top_um = self.pages.table.pool_tiles_under(cells).map(|tile| self.mirror.summary(tile).top_um).max()?;
        // The picture can stand above the summary while it eases a thaw in, but never by this much.
        let [_, terrain_m] = terrain.range_within(centre.xz() - radius_m, centre.xz() + radius_m);
        let is_clear = f64::from(centre.y - radius_m - terrain_m) > f64::from(top_um) * 1e-6 + 0.05;
        if is_clear || !(centre.is_finite() && radius_m.is_finite()) {
            return None;
        }
        let vertices = (quads.size() + 1).as_usizevec2();
        let height = |z, x| self.vertex_m(quads.min + IVec2::new(x as i32, z as i32));
        let [first, last] = [quads.min, quads.max].map(|vertex| grid.vertex_position(vertex));
        let middle = first.midpoint(last);
        let size = last - first;
        // parry3d centres a height field on the origin.
        let field = HeightField::new(Array2::from_fn(vertices.y, vertices.x, height), Vec3::new(size.x, 1.0, size.y));
        sphere_contact(&field, centre - Vec3::new(middle.x, 0.0, middle.y), radius_m)
    }
}
