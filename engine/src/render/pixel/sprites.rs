//! All that is in the air over the lit picture: spray, blowing snow and falling flakes.

use firn_shaders::passes::{
    BLOWING_SQUARE_M, BLOWN_M, FLAKE_HEIGHT_M, FLAKE_SQUARE_M, GALE_FLIGHT_M, GALE_HEIGHT_M, GALE_SQUARE_M, Palette,
    Patch, PixelFlakes, PixelGale, PixelLamp, PixelMotes, PixelStreamers, PixelView, WISPS_PER_STREAMER,
};
use glam::{IVec2, UVec2, Vec3};

use super::PixelScene;
use super::camera::Lens;
use crate::error::Result;
use crate::graph::{Buffer, Draw, Frame, Image, RasterPass, Rgba8, Rgba16u, Target};
use crate::math::{Bounds, Rect};
use crate::render::snow::blowing;
use crate::snow::{Pools, SnowView};

/// This look draws this share of the smooth look's flakes, which are finer.
const FLAKE_SHARE: f32 = 0.055;
/// One square of ground has at most this many flakes. With more they would hide over a fiftieth of the picture.
const MAX_FLAKES: f32 = 130.0;
const USUAL_PIXELS_PER_M: f32 = 20.0;
const STREAMERS_PER_SQUARE: u32 = 12;
/// A full gale has this many streaks over one square of ground, in its gusts.
const MAX_STREAKS: f32 = 170.0;
/// A sprite may begin this far outside the picture, and still reach into it.
const MARGIN_PIXELS: i32 = 32;
/// Plumes are looked for on roofs up to this high.
const HIGHEST_PLUME_M: f32 = 16.0;

/// What the sprites are placed among and lit by.
pub struct Sprites<'a> {
    pub lens: Lens,
    pub pixels: Rect,
    pub view: &'a PixelView,
    pub gbuffer: &'a Image<Rgba16u>,
    pub patches: &'a Buffer<Patch>,
    pub peaks: &'a Buffer<f32>,
    pub lamps: &'a Buffer<PixelLamp>,
    pub bins: &'a Buffer<UVec2>,
    pub listed: &'a Buffer<u32>,
    pub palette: &'a Palette,
    pub noise: &'a Image<Rgba8>,
}

pub fn load(frame: &mut Frame, target: &Target) -> Result<()> {
    frame.load_for::<PixelMotes>(target)?;
    frame.load_for::<PixelStreamers>(target)?;
    frame.load_for::<PixelGale>(target)?;
    frame.load_for::<PixelFlakes>(target)
}

impl Sprites<'_> {
    pub fn draw(&self, pass: &mut RasterPass, scene: &PixelScene) {
        let Self { view, gbuffer, lamps, bins, listed, palette, .. } = *self;
        let motes = &pass.stage(&scene.motes);
        pass.draw(
            Draw::vertices(motes.len() as u32 * 6),
            PixelMotes { view, gbuffer, lamps, bins, listed, palette, motes },
        );
        for snow in &scene.fields {
            self.draw_streamers(pass, snow.view());
        }
        self.draw_flakes(pass, scene);
        self.draw_gale(pass);
    }

    fn draw_gale(&self, pass: &mut RasterPass) {
        let Self { view, gbuffer, lamps, bins, listed, palette, noise, .. } = *self;
        let count = (view.gale * MAX_STREAKS * self.thinning()) as u32;
        if count == 0 {
            return;
        }
        let way = Vec3::new(view.heading.x, 0.0, view.heading.y) * (GALE_FLIGHT_M + 1) as f32;
        let squares = &pass.stage(&self.sources(GALE_SQUARE_M as f32, GALE_HEIGHT_M as f32, way));
        pass.draw(
            Draw::vertices(count * 6).instances(squares.len() as u32),
            PixelGale { view, gbuffer, noise, lamps, bins, listed, palette, squares },
        );
    }

    fn draw_streamers(&self, pass: &mut RasterPass, snow: SnowView) {
        let Self { view, gbuffer, lamps, bins, listed, palette, .. } = *self;
        let Some(blowing) = &blowing::block(snow, view.seconds) else { return };
        let way = blowing.heading * BLOWN_M as f32;
        let squares =
            &pass.stage(&self.sources(BLOWING_SQUARE_M as f32, HIGHEST_PLUME_M, Vec3::new(way.x, 0.0, way.y)));
        let Pools { cells, grounds, covers, wakes, page_table, .. } = snow.pools;
        pass.draw(
            Draw::vertices(STREAMERS_PER_SQUARE * WISPS_PER_STREAMER * 6).instances(squares.len() as u32),
            PixelStreamers {
                view,
                gbuffer,
                lamps,
                bins,
                listed,
                palette,
                squares,
                cells,
                grounds,
                covers,
                wakes,
                page_table,
                blowing,
            },
        );
    }

    fn draw_flakes(&self, pass: &mut RasterPass, scene: &PixelScene) {
        let Self { view, gbuffer, patches, peaks, lamps, bins, listed, palette, .. } = *self;
        let falling = scene.flurry.0.falling(scene.flurry.1);
        let slant = falling.slant;
        let fallen_m = falling.fallen_m;
        let fluffiness = falling.fluffiness;
        let count = (falling.per_m3 * FLAKE_SHARE * (FLAKE_SQUARE_M.pow(2) * FLAKE_HEIGHT_M) as f32).min(MAX_FLAKES);
        let count = (count * self.thinning()) as u32;
        // A flake belongs to the square that it lands on, so its way is counted backward.
        let way = Vec3::new(-slant.x, 1.0, -slant.y) * FLAKE_HEIGHT_M as f32;
        let squares = &pass.stage(&self.sources(FLAKE_SQUARE_M as f32, 1.0, way));
        pass.draw(
            Draw::vertices(count * 6).instances(squares.len() as u32),
            PixelFlakes {
                view,
                gbuffer,
                patches,
                peaks,
                lamps,
                bins,
                listed,
                palette,
                squares,
                slant,
                fallen_m,
                fluffiness,
            },
        );
    }

    /// Returns the share of flakes to draw. Each keeps its size in pixels, so from far off they would hide the picture.
    fn thinning(&self) -> f32 {
        (self.lens.per_m / USUAL_PIXELS_PER_M).min(1.0).powi(2)
    }

    /// Returns the squares of ground from which something may cross the picture, if it starts up to `height_m`
    /// above them and goes this `way`.
    fn sources(&self, square_m: f32, height_m: f32, way: Vec3) -> Vec<IVec2> {
        let Self { lens, pixels, .. } = *self;
        let back = -lens.pixel(way).as_ivec2();
        let starts = pixels.with(Rect { min: pixels.min + back, max: pixels.max + back }).grown(MARGIN_PIXELS);
        let is_near = |square: &IVec2| {
            let corner = Vec3::new(square.x as f32, 0.0, square.y as f32) * square_m;
            let column = Bounds { min: corner, max: corner + Vec3::new(square_m, height_m, square_m) };
            !lens.covering(column).within(starts).is_empty()
        };
        lens.squares_under(starts, [0.0, height_m], square_m).squares().filter(is_near).collect()
    }
}
