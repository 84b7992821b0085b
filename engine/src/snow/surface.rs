//! The snow as something that the renderer can draw.

use firn_shaders::passes::{CHUNK, DrawnMap, SnowDepth, SnowSurface};
use glam::{IVec2, Mat4, Vec3};

use super::Snow;
use super::cell::metres;
use super::passes::Passes;
use crate::error::Result;
use crate::graph::{Buffer, Draw, Frame, Image, RasterPass, Rgba16f, Target};
use crate::math::{Bounds, Frustum};
use crate::render::{Drawn, Shading, Surface};

/// Room for a pile that is drawn but in no snapshot yet.
const HEADROOM_M: f32 = 0.5;

impl Surface for Snow {}

impl Drawn for Snow {
    fn load(&self, frame: &mut Frame, lit: &Target, depth: &Target) -> Result<()> {
        frame.load_for::<SnowSurface>(lit)?;
        frame.load_for::<SnowDepth>(depth)
    }

    fn draw_depth(&self, pass: &mut RasterPass, clip_from_world: Mat4) {
        let Passes { surface, grounds, chunk_indices, .. } = &self.passes;
        let (chunks, map) = (&self.visible_chunks(pass, &[Frustum::of(clip_from_world)]), &self.drawn_map());
        let draw = Draw::indexed(chunk_indices).instances(chunks.len() as u32);
        pass.draw(draw, SnowDepth { surface, grounds, chunks, map, clip_from_world });
    }

    fn draw_lit(&self, pass: &mut RasterPass, shading: &Shading) {
        let Shading { view, shadow_map, overhead_map, noise, frusta } = *shading;
        let Passes { surface, grounds, chunk_indices, .. } = &self.passes;
        let (chunks, map) = (&self.visible_chunks(pass, frusta), &self.drawn_map());
        let draw = Draw::indexed(chunk_indices).instances(chunks.len() as u32);
        pass.draw(draw, SnowSurface { view, shadow_map, overhead_map, noise, surface, grounds, chunks, map });
    }
}

impl Snow {
    /// `refresh.comp`'s output, for the project's own checks. Its layout may change.
    #[doc(hidden)]
    pub fn drawn_surface(&self) -> &Image<Rgba16f> {
        &self.passes.surface
    }

    fn drawn_map(&self) -> DrawnMap {
        DrawnMap {
            cells_across: self.grid.cells,
            corner_m: self.grid.corner_m.as_vec2(),
            cell_m: self.grid.cell_m as f32,
            stride: self.grid.stride,
            unstepped_m: metres(self.unstepped_um),
            limit_m: metres(self.lattice.limit_um),
        }
    }

    /// Halves rectangles until they are out of view or one chunk, so cost follows what is seen.
    fn visible_chunks(&self, pass: &mut RasterPass, frusta: &[Frustum]) -> Buffer<IVec2> {
        let (mut visible, mut waiting) = (Vec::new(), vec![self.grid.chunks()]);
        while let Some(chunks) = waiting.pop() {
            let [near, far] = [chunks.min, chunks.max].map(|corner| self.grid.vertex_position(corner * CHUNK));
            let top_m = self.highest_m + HEADROOM_M;
            if !Frustum::any_may_see(
                frusta,
                Bounds { min: Vec3::new(near.x, 0.0, near.y), max: Vec3::new(far.x, top_m, far.y) },
            ) {
                continue;
            }
            if chunks.area() == 1 {
                visible.push(chunks.min);
            } else {
                waiting.extend(chunks.halves());
            }
        }
        pass.stage(&visible)
    }
}
