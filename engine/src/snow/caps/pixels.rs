//! Caps, plastered walls and icicles in the pixel-art look.

use firn_shaders::passes::{PixelCap, PixelIcicle, PixelView};

use super::{Caps, Joined};
use crate::graph::{Draw, Image, RasterPass, Rgba8};
use crate::render::pixel::Page;
use crate::snow::winter::Shown;

impl Caps {
    pub fn draw_pixels(
        &self,
        pass: &mut RasterPass,
        page: &Page,
        view: &PixelView,
        noise: &Image<Rgba8>,
        shown: Shown,
    ) {
        let (Joined { points, icicles, .. }, snows) = (&self.joined, &self.snows);
        let (clip_from_world, step_left) = (page.clip_from_world, shown.step_left);
        let mut is_any_seen = false;
        for draw in self.draws(&|bounds| page.may_show(bounds), shown.plastered || shown.frosted) {
            pass.draw(draw, PixelCap { view, noise, points, snows, clip_from_world, step_left });
            is_any_seen = true;
        }
        let draw = Draw::vertices(6).instances(if shown.icy && is_any_seen { icicles.len() as u32 } else { 0 });
        pass.draw(draw, PixelIcicle { view, icicles, snows, clip_from_world, dripping: shown.thawing.into() });
    }
}
