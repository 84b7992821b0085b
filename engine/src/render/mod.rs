//! Forward rendering: models, snow, words and falling flakes under a shadowed key light and lamps, in
//! one multiview pass with no post-processing. [`pixel`] is the other look.

mod depth_maps;
mod flakes;
mod grain;
mod lighting;
mod mesh;
mod noise;
pub mod pixel;
mod powder;
mod scene;
mod text;
mod view;

use firn_shaders::passes::{MOST_VIEWS, MeshLit, MeshPicture, PixelView, Powder as DrawPowder, ViewBlock};
use glam::Mat4;

pub use flakes::Flurry;
pub use grain::SnowGrain;
pub use lighting::{Lamp, Lighting};
pub use mesh::GpuModel;
pub use powder::Powder;
pub use scene::Scene;
pub use view::View;

use crate::error::{Result, require};
use crate::graph::{Depth, Frame, Image, RasterPass, Rgba8, Target};
use crate::math::Frustum;
use depth_maps::DepthMaps;
use flakes::FlakeQuads;
pub(crate) use sealed::{Drawn, Shading};

const MOST_FLAKES: u32 = 1_000_000;

/// What a [`Renderer`] spends on quality.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RenderSettings {
    /// 4× MSAA. Default: on.
    pub multisampled: bool,
    /// The width of the key light's shadow map. Default: 2048.
    pub shadow_texels: u32,
    /// Piles and trenches cast the key light's shadow, which draws the snow twice. Default: on.
    pub snow_shadows: bool,
    /// Up to a million. Default: 40,000.
    pub most_flakes: u32,
    /// How snow looks from near by.
    pub grain: SnowGrain,
}

impl Default for RenderSettings {
    fn default() -> Self {
        Self {
            multisampled: true,
            shadow_texels: 2048,
            snow_shadows: true,
            most_flakes: 40_000,
            grain: SnowGrain::default(),
        }
    }
}

/// Something other than a model that a [`Scene`] can hold. The engine's snow is one.
pub trait Surface: Drawn {}

mod sealed {
    use super::*;

    pub trait Drawn {
        fn load(&self, frame: &mut Frame, lit: &Target, depth: &Target) -> Result<()>;
        fn draw_depth(&self, pass: &mut RasterPass, clip_from_world: Mat4);
        fn draw_lit(&self, pass: &mut RasterPass, shading: &Shading);
        /// After all that is solid.
        fn draw_blended(&self, pass: &mut RasterPass, shading: &Shading);

        // The rest are for the pixel-art look.
        fn cell_m(&self) -> f32;
        fn paint(&self, frame: &mut Frame, painting: pixel::Painting) -> Result<()>;
        fn draw_pixel_caps(&self, pass: &mut RasterPass, page: &pixel::Page, view: &PixelView, noise: &Image<Rgba8>);
    }

    /// What every draw in the main pass is lit by and culled against.
    pub struct Shading<'a> {
        pub(crate) view: &'a ViewBlock,
        pub(crate) shadow_map: &'a Image<Depth>,
        pub(crate) overhead_map: &'a Image<Depth>,
        pub(crate) noise: &'a Image<Rgba8>,
        pub(crate) detail: &'a Image<Rgba8>,
        pub(crate) frusta: &'a [Frustum],
    }
}

/// Draws scenes to the screen.
pub struct Renderer {
    maps: DepthMaps,
    flakes: FlakeQuads,
    grain: grain::Grain,
    typeface: text::Typeface,
    multisampled: bool,
}

impl Renderer {
    /// Builds every pipeline that it will need, those of `surfaces` too. The frame must have a screen.
    pub fn new(frame: &mut Frame, settings: &RenderSettings, surfaces: &[&dyn Surface]) -> Result<Self> {
        let target = screen_target(settings.multisampled, &Lighting::default());
        frame.load_for::<MeshLit>(&target)?;
        frame.load_for::<MeshPicture>(&target)?;
        frame.load_for::<DrawPowder>(&target)?;
        let mut maps = DepthMaps::new(frame, settings)?;
        surfaces.iter().try_for_each(|surface| surface.load(frame, &target, &Target::depth_only(&mut maps.shadow)))?;
        Ok(Self {
            maps,
            flakes: FlakeQuads::new(frame, &target, settings.most_flakes.min(MOST_FLAKES))?,
            grain: grain::Grain::new(frame, &settings.grain)?,
            typeface: text::Typeface::new(frame, &target)?,
            multisampled: settings.multisampled,
        })
    }

    /// Records the passes that draw `scene`, with one of `views` for each of the screen's: one or two.
    pub fn draw(&mut self, frame: &mut Frame, scene: &Scene, views: &[View]) -> Result<()> {
        let wanted = frame.screen_views() as usize;
        require!(views.len() == wanted, "the screen has {wanted} views, but {} were given", views.len());
        require!(wanted <= MOST_VIEWS as usize, "the renderer draws at most {MOST_VIEWS} views");

        let frusta: Vec<_> = views.iter().map(|view| Frustum::of(view.clip_from_world())).collect();
        let mut view = ViewBlock { grain: self.grain.scales, ..scene.lighting.block(views, &frusta) };
        self.maps.draw(frame, scene, &mut view);

        let pixels_high = frame.screen_size().y as f32;
        let (shadow_map, overhead_map) = (&self.maps.shadow, &self.maps.overhead);
        let grain::Grain { noise, detail, .. } = &self.grain;
        let shading = Shading { view: &view, shadow_map, overhead_map, noise, detail, frusta: &frusta };
        let mut pass = frame.raster("scene", screen_target(self.multisampled, scene.lighting));
        // Snow hides most of the ground, so drawing it first saves shading that.
        scene.surfaces.iter().for_each(|surface| surface.draw_lit(&mut pass, &shading));
        scene.models.iter().for_each(|placed| placed.draw_lit(&mut pass, &shading));
        scene.surfaces.iter().for_each(|surface| surface.draw_blended(&mut pass, &shading));
        self.typeface.draw(&mut pass, &shading, &scene.labels);
        scene.powder.iter().for_each(|powder| powder.draw(&mut pass, &shading));
        self.flakes.draw(&mut pass, &shading, scene, pixels_high);
        Ok(())
    }
}

fn screen_target(multisampled: bool, lighting: &Lighting) -> Target<'static> {
    let target = Target::screen().clear(lighting.haze_colour.extend(1.0)).with_depth();
    if multisampled { target.multisampled() } else { target }
}
