//! Caps, plastered walls and icicles in the pixel-art look.

use firn_shaders::passes::{ON_GLASS, PixelCap, PixelIcicle, PixelView};

use super::{Caps, Joined};
use crate::graph::{Draw, Image, RasterPass, Rgba8};
use crate::render::pixel::Page;
use crate::snow::winter::Shown;

/// Few, since a headset's limit on draws does not bind this look, and software Vulkan pays dearly for each vertex.
const MOST_BRIDGED: u32 = 300;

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
        let has_glass = || self.points().any(|points| points.first().is_some_and(|point| point.traits & ON_GLASS != 0));
        let with_walls = shown.plastered || (shown.frosted && has_glass());
        for draw in self.draws(&|bounds| page.may_show(bounds), MOST_BRIDGED, with_walls) {
            pass.draw(draw, PixelCap { view, noise, points, snows, clip_from_world, step_left });
        }
        for seen in self.seen(&|bounds| shown.icy && page.may_show(bounds), MOST_BRIDGED, |cap| cap.icicles.len() * 6) {
            let draw = Draw::vertices(seen.end).range(seen);
            pass.draw(draw, PixelIcicle { view, icicles, snows, clip_from_world, dripping: shown.thawing.into() });
        }
    }
}
