//! The layout of the drawn mesh, which `drawn_grid.glsl` shares.
//!
//! Vertex `k` stands on the centre of the grid's cell `(k − 1) × stride`, so the first lies outside the
//! grid. Each quad is split from its north-east corner to its south-west.

use firn_shaders::passes::MESHLET;
use glam::{DVec2, IVec2, Vec2};

use super::Grid;
use crate::math::Rect;

impl Grid {
    pub fn quads(self) -> Rect {
        Rect::of_size((self.bounds.size() + self.stride - 1) / self.stride + 1)
    }

    pub fn meshlets(self) -> Rect {
        self.quads().coarsened(MESHLET)
    }

    pub fn cell_under(self, vertex: IVec2) -> IVec2 {
        (self.bounds.min + (vertex - 1) * self.stride).clamp(self.bounds.min, self.bounds.max - 1)
    }

    pub fn vertex_position(self, vertex: IVec2) -> Vec2 {
        self.centre(self.bounds.min + (vertex - 1) * self.stride)
    }

    /// This undoes [`Self::locate_in_quads`].
    pub fn position_of_quads(self, in_quads: DVec2) -> Vec2 {
        self.position((in_quads - 1.0) * f64::from(self.stride) + 0.5 + self.bounds.min.as_dvec2())
    }

    /// Converts metres to quads from the first vertex.
    pub fn locate_in_quads(self, position: Vec2) -> DVec2 {
        (self.locate(position) - self.bounds.min.as_dvec2() - 0.5) / f64::from(self.stride) + 1.0
    }
}
