//! A field of snow in the smooth look.

pub mod blowing;
mod burial;
mod caps;
mod ground;
mod hillside;
mod patches;
mod surface;

pub use burial::Burial;
pub use caps::{bounds as cap_bounds, seen_runs, triangle_draws};
pub use ground::HEADROOM_M;
pub use hillside::HillShading;
pub use surface::SurfaceCache;

use super::Shading;
use super::depth_maps::MapView;
use crate::error::Result;
use crate::graph::{Frame, Image, RasterPass, Rgba16f, Target};
use crate::snow::{Snow, SnowView};

/// A field with the renderer's own image of its surface.
#[derive(Clone, Copy)]
pub struct DrawnSnow<'a> {
    pub view: SnowView<'a>,
    pub surface: &'a Image<Rgba16f>,
    pub meshlet_indices: &'a crate::graph::Buffer<u32>,
    /// A field on terrain is drawn with that, and casts no shadow of its own.
    pub hills: Option<hillside::DrawnHills<'a>>,
}

pub fn load(frame: &mut Frame, lit: &Target, depth: &Target, fields: &[&Snow]) -> Result<()> {
    if fields.iter().any(|snow| snow.terrain().is_level()) {
        frame.load_for::<firn_shaders::passes::Streamers>(lit)?;
        ground::load(frame, lit, depth)?;
    }
    if fields.iter().any(|snow| !snow.terrain().is_level()) {
        frame.load_for::<firn_shaders::passes::Hillside>(lit)?;
    }
    caps::load(frame, lit, depth)
}

impl DrawnSnow<'_> {
    pub fn draw_depth(self, pass: &mut RasterPass, map: &MapView) {
        if self.hills.is_none() {
            ground::draw_depth(pass, self, map);
        }
        for page in self.view.pages {
            caps::draw_depth(pass, &page.caps, self.view, map);
        }
    }

    pub(super) fn draw_lit(self, pass: &mut RasterPass, shading: &Shading) {
        for page in self.view.pages {
            caps::draw_lit(pass, &page.caps, self.view, shading);
        }
        match self.hills {
            Some(hills) => hillside::draw_lit(pass, self, hills, shading),
            None => ground::draw_lit(pass, self, shading),
        }
    }

    /// Draws water and frost, which must come after all that is solid.
    pub(super) fn draw_film(self, pass: &mut RasterPass, shading: &Shading) {
        if self.hills.is_none() {
            ground::draw_film(pass, self, shading);
        }
        for page in self.view.pages {
            caps::draw_film(pass, &page.caps, self.view, shading);
        }
    }
}
