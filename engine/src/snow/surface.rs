//! The snow as something that the renderer can draw.

use firn_shaders::passes::{CHUNK, SnowSurface};
use glam::{IVec2, Vec3};

use super::Snow;
use super::cell::metres;
use crate::error::Result;
use crate::graph::{Draw, Frame, Image, RasterPass, Rgba16f, Target};
use crate::math::{Bounds, Frustum, Rect};
use crate::render::{Drawn, Shading, Surface};

/// Room for a pile that is drawn but in no snapshot yet.
const HEADROOM_M: f32 = 0.5;

impl Surface for Snow {}

impl Drawn for Snow {
    fn load(&self, frame: &mut Frame, target: &Target) -> Result<()> {
        frame.load_for::<SnowSurface>(target)
    }

    fn draw(&self, pass: &mut RasterPass, shading: &Shading) {
        let Shading { view, shadow_map, overhead_map, noise, frusta } = *shading;
        let mut chunks = Vec::new();
        self.find_visible(self.grid.chunks(), frusta, &mut chunks);
        let chunks = &pass.stage(&chunks);
        pass.draw(
            Draw::indexed(&self.passes.chunk_indices).instances(chunks.len() as u32),
            SnowSurface {
                view,
                shadow_map,
                overhead_map,
                noise,
                surface: &self.passes.surface,
                grounds: &self.passes.grounds,
                chunks,
                cells_across: self.grid.cells,
                origin_m: self.grid.corner_m.as_vec2(),
                cell_m: self.grid.cell_m as f32,
                stride: self.grid.stride,
                unstepped_m: metres(self.unstepped_um),
                limit_m: metres(self.lattice.limit_um),
            },
        );
    }
}

impl Snow {
    /// `refresh.comp`'s output, for the project's own checks. Its layout may change.
    #[doc(hidden)]
    pub fn drawn_surface(&self) -> &Image<Rgba16f> {
        &self.passes.surface
    }

    /// Halves the rectangle until it is out of view or one chunk, so cost follows what is seen.
    fn find_visible(&self, chunks: Rect, frusta: &[Frustum], visible: &mut Vec<IVec2>) {
        let [near, far] = [chunks.min, chunks.max].map(|corner| self.grid.vertex_position(corner * CHUNK));
        let bounds =
            Bounds { min: Vec3::new(near.x, 0.0, near.y), max: Vec3::new(far.x, self.highest_m + HEADROOM_M, far.y) };
        if !Frustum::any_may_see(frusta, bounds) {
            return;
        }
        if chunks.area() == 1 {
            return visible.push(chunks.min);
        }
        let (axis, mut first, mut second) = (chunks.size().max_position(), chunks, chunks);
        first.max[axis] = chunks.min[axis].midpoint(chunks.max[axis]);
        second.min[axis] = first.max[axis];
        self.find_visible(first, frusta, visible);
        self.find_visible(second, frusta, visible);
    }
}
