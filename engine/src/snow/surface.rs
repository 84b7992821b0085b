//! The snow as something that the renderer can draw.

use firn_shaders::passes::{CHUNK, DrawnMap, PixelView, SnowDeep, SnowDepth, SnowFilm, SnowSurface};
use glam::{IVec2, Mat4, Vec3};

use super::Snow;
use super::caps::Caps;
use super::lattice::Depths;
use super::passes::Passes;
use crate::error::Result;
use crate::graph::{Draw, Frame, Image, RasterPass, Rgba8, Rgba16f, Target};
use crate::math::{Bounds, Frustum, Rect};
use crate::render::pixel::{Page, Painting};
use crate::render::{Drawn, Shading, Surface};

/// Room for a pile that is drawn but in no snapshot yet.
const HEADROOM_M: f32 = 0.5;
/// Where all the snow is deeper than this, it hides the ground and whatever is on that.
const HIDING_UM: u32 = 110_000;
const DEEP: usize = 0;
const THIN: usize = 1;
const BARE: usize = 2;

impl Surface for Snow {}

impl Drawn for Snow {
    fn cell_m(&self) -> f32 {
        self.grid.cell_m as f32
    }

    fn paint(&self, frame: &mut Frame, painting: Painting) -> Result<()> {
        self.paint_window(frame, painting)
    }

    fn draw_pixel_caps(&self, pass: &mut RasterPass, page: &Page, view: &PixelView, noise: &Image<Rgba8>) {
        self.caps.draw_pixels(pass, page, view, noise, self.shown());
    }

    fn load(&self, frame: &mut Frame, lit: &Target, depth: &Target) -> Result<()> {
        frame.load_for::<SnowSurface>(lit)?;
        frame.load_for::<SnowDeep>(lit)?;
        frame.load_for::<SnowFilm>(lit)?;
        frame.load_for::<SnowDepth>(depth)?;
        Caps::load(frame, lit, depth)
    }

    fn draw_depth(&self, pass: &mut RasterPass, clip_from_world: Mat4) {
        let Passes { surface, grounds, cells, skins, chunk_indices, .. } = &self.passes;
        let chunks = &pass.stage(&self.visible_chunks(&[Frustum::of(clip_from_world)]).concat());
        let map = &self.drawn_map();
        let draw = Draw::indexed(chunk_indices).instances(chunks.len() as u32);
        pass.draw(draw, SnowDepth { surface, grounds, cells, skins, chunks, map, clip_from_world });
        self.caps.draw_depth(pass, clip_from_world, self.shown());
    }

    fn draw_lit(&self, pass: &mut RasterPass, shading: &Shading) {
        let Shading { view, shadow_map, overhead_map, noise, detail, frusta } = *shading;
        let Passes { surface, grounds, cells, skins, chunk_indices, .. } = &self.passes;
        self.caps.draw_lit(pass, shading, self.shown());
        let ([deep, thin, bare], map) = (self.visible_chunks(frusta), &self.drawn_map());
        let chunks = &pass.stage(&deep);
        let draw = Draw::indexed(chunk_indices).instances(chunks.len() as u32);
        pass.draw(
            draw,
            SnowDeep { view, shadow_map, overhead_map, noise, detail, surface, grounds, cells, skins, chunks, map },
        );
        // Bare ground may have snow on it that is in no snapshot yet.
        let chunks = &pass.stage(&[thin, bare].concat());
        let draw = Draw::indexed(chunk_indices).instances(chunks.len() as u32);
        pass.draw(
            draw,
            SnowSurface { view, shadow_map, overhead_map, noise, detail, surface, grounds, cells, skins, chunks, map },
        );
    }

    fn draw_blended(&self, pass: &mut RasterPass, shading: &Shading) {
        let Shading { view, shadow_map, overhead_map, noise, detail, frusta } = *shading;
        let Passes { surface, grounds, cells, skins, chunk_indices, .. } = &self.passes;
        let (shown, [_, mut filmed, bare]) = (self.shown(), self.visible_chunks(frusta));
        filmed.extend(bare.into_iter().filter(|_| shown.wet || shown.frosted));
        let (chunks, map) = (&pass.stage(&filmed), &self.drawn_map());
        let draw = Draw::indexed(chunk_indices).instances(chunks.len() as u32);
        pass.draw(
            draw,
            SnowFilm { view, shadow_map, overhead_map, noise, detail, surface, grounds, cells, skins, chunks, map },
        );
        self.caps.draw_film(pass, shading, shown);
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
            step_left: self.shown().step_left,
            fine_prints: self.grid.has_fine_prints().into(),
        }
    }

    /// Those whose snow is deep all over, those with some that is thin, and those with none. It
    /// halves rectangles until they are out of view or one chunk, so cost follows what is seen.
    fn visible_chunks(&self, frusta: &[Frustum]) -> [Vec<IVec2>; 3] {
        let (grid, mut visible, mut waiting) = (self.grid, [const { Vec::new() }; 3], vec![self.grid.chunks()]);
        while let Some(chunks) = waiting.pop() {
            let [near, far] = [chunks.min, chunks.max].map(|corner| grid.vertex_position(corner * CHUNK));
            let bounds = Bounds {
                min: Vec3::new(near.x, 0.0, near.y),
                max: Vec3::new(far.x, self.highest_m + HEADROOM_M, far.y),
            };
            if !Frustum::any_may_see(frusta, bounds) {
                continue;
            }
            if chunks.area() > 1 {
                waiting.extend(chunks.halves());
                continue;
            }
            let cells = Rect { min: grid.cell_under(chunks.min * CHUNK), max: grid.cell_under(chunks.max * CHUNK) + 1 };
            let kind = |Depths { least_um, most_um, .. }| match () {
                () if least_um >= HIDING_UM => DEEP,
                () if most_um > 0 => THIN,
                () => BARE,
            };
            // A chunk that lies wholly inside a building has no depths.
            let kinds = grid.tiles_under(cells).filter_map(|tile| self.depths[tile as usize]).map(kind);
            if let Some(kind) = kinds.reduce(|a, b| if a == b { a } else { THIN }) {
                visible[kind].push(chunks.min);
            }
        }
        visible
    }
}
