//! Forward rendering: models, snow, words and falling flakes under a shadowed key light and lamps, in
//! one multiview pass with no post-processing. [`pixel`] is the other look.

mod casters;
mod clods;
mod custom;
mod depth_maps;
mod flakes;
mod grain;
mod lighting;
#[cfg(feature = "xr")]
pub(crate) mod loading;
mod mesh;
mod noise;
pub mod pixel;
mod powder;
mod scene;
mod sky;
mod snow;
mod streamers;
mod text;
mod view;

use firn_shaders::passes::{MAX_VIEWS, MeshBackdrop, MeshLit, MeshPicture, MeshSnow, Powder as DrawPowder, ViewBlock};

pub use clods::Clods;
pub use firn_shaders::interface::SceneShader;
pub use grain::SnowGrain;
pub use lighting::{Lamp, Lighting};
pub use mesh::GpuModel;
pub use powder::Powder;
pub use scene::{Inspection, Scene};
pub use sky::Sky;
#[doc(hidden)]
pub use snow::SurfaceCache;
pub use view::View;

use crate::error::{Result, require};
use crate::graph::{Depth, Detail, Frame, Image, Rgba8, Target};
use crate::math::{Bounds, Frustum};
use crate::snow::Snow;
use depth_maps::DepthMaps;
use flakes::FlakeQuads;
use streamers::BlowingField;

const MAX_FLAKES: u32 = 1_000_000;

/// What a [`Renderer`] spends on quality.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RenderSettings {
    /// Whether to use 4× MSAA. Default: on.
    pub multisampled: bool,
    /// The width of the key light's shadow map. Default: 2048.
    pub shadow_texels: u32,
    /// Piles and trenches cast the key light's shadow, which draws the snow twice. Default: on.
    pub snow_shadows: bool,
    /// The most flakes that are drawn, up to a million. Default: 40,000.
    pub max_flakes: u32,
    /// How snow looks from near by.
    pub grain: SnowGrain,
}

impl Default for RenderSettings {
    fn default() -> Self {
        Self {
            multisampled: true,
            shadow_texels: 2048,
            snow_shadows: true,
            max_flakes: 40_000,
            grain: SnowGrain::default(),
        }
    }
}

/// What every draw in the main pass is lit by and culled against.
struct Shading<'a> {
    view: &'a ViewBlock,
    shadow_map: &'a Image<Depth>,
    overhead_map: &'a Image<Depth>,
    lamp_map: &'a Image<Depth>,
    noise: &'a Image<Rgba8>,
    detail: &'a Image<Rgba8>,
    frusta: &'a [Frustum],
    hills: snow::HillShading,
    burials: Vec<snow::Burial<'a>>,
}

impl Shading<'_> {
    fn may_show(&self, bounds: Bounds) -> bool {
        Frustum::any_may_see(self.frusta, bounds) && !self.burials.iter().any(|burial| burial.hides(bounds))
    }
}

/// Draws scenes to the screen.
pub struct Renderer {
    maps: DepthMaps,
    surfaces: SurfaceCache,
    flakes: FlakeQuads,
    grain: grain::GrainTextures,
    typeface: text::Typeface,
    multisampled: bool,
}

impl Renderer {
    /// Builds every pipeline that it will need, and the surfaces of the `fields` that it is to draw. The frame must have a screen.
    pub fn new(frame: &mut Frame, settings: &RenderSettings, fields: &[&Snow]) -> Result<Self> {
        let target = screen_target(settings.multisampled, &Lighting::default());
        frame.load_for::<MeshLit>(&target)?;
        frame.load_for::<MeshPicture>(&target)?;
        frame.load_for::<MeshSnow>(&target)?;
        frame.load_for::<MeshBackdrop>(&target)?;
        frame.load_for::<DrawPowder>(&target)?;
        let mut maps = DepthMaps::new(frame, settings)?;
        if !fields.is_empty() {
            snow::load(frame, &target, &Target::depth_only(&mut maps.shadow.image), fields)?;
        }
        let mut surfaces = SurfaceCache::new(frame)?;
        surfaces.update(frame, fields)?;
        Ok(Self {
            maps,
            surfaces,
            flakes: FlakeQuads::new(frame, &target, settings.max_flakes.min(MAX_FLAKES))?,
            grain: grain::GrainTextures::new(frame, &settings.grain)?,
            typeface: text::Typeface::new(frame, &target)?,
            multisampled: settings.multisampled,
        })
    }

    /// Builds the pipelines of a shader for [`Scene::draw`] now, so that its first draw does not hitch.
    pub fn load<S: SceneShader>(&mut self, frame: &mut Frame) -> Result<()> {
        let target = screen_target(self.multisampled, &Lighting::default());
        custom::load::<S>(frame, &target, &Target::depth_only(&mut self.maps.shadow.image))
    }

    /// Records the passes that draw `scene`, with one of `views` for each of the screen's: one or two.
    pub fn draw(&mut self, frame: &mut Frame, scene: &Scene, views: &[View]) -> Result<()> {
        let wanted = frame.screen_views() as usize;
        require!(views.len() == wanted, "the screen has {wanted} views, but {} were given", views.len());
        require!(wanted <= MAX_VIEWS as usize, "the renderer draws at most {MAX_VIEWS} views");
        for custom in scene.customs.iter().filter(|custom| custom.reads_snow) {
            require!(!scene.fields.is_empty(), "{} reads the snow, but the scene has no `surface`", custom.name);
        }

        let frusta: Vec<_> = views.iter().map(|view| Frustum::of(view.clip_from_world())).collect();
        let mut view = ViewBlock {
            grain: self.grain.scales,
            snow_colour: self.grain.colour,
            inspection: scene.inspection.map_or(0, |inspection| inspection as u32),
            ..scene.lighting.block(views, &frusta)
        };
        self.surfaces.update(frame, &scene.fields)?;
        let fields: Vec<_> = scene.fields.iter().filter_map(|snow| self.surfaces.drawn(snow, frame.jobs())).collect();
        self.maps.draw(frame, scene, &fields, &mut view);
        let hills = snow::HillShading::take_from(&mut view, scene, &fields);

        let pixels_high = frame.screen_size().y as f32;
        let DepthMaps { shadow, overhead, lamp, .. } = &self.maps;
        let [shadow_map, overhead_map, lamp_map] = [shadow, overhead, lamp].map(|map| &map.image);
        let grain::GrainTextures { noise, detail, .. } = &self.grain;
        let burying = fields.iter().filter(|snow| snow.hills.is_none() && scene.inspection.is_none());
        let burials = burying.filter_map(|snow| snow::Burial::seen_from(snow.view, view.eye)).collect();
        let shading =
            Shading { view: &view, shadow_map, overhead_map, lamp_map, noise, detail, frusta: &frusta, hills, burials };
        let snow_detail = frame.detail();
        let blown = fields.iter().filter(|snow| snow_detail != Detail::Least && snow.hills.is_none());
        let blowing: Vec<_> = blown.filter_map(|snow| BlowingField::of(frame, snow.view, scene)).collect();
        let mut pass = frame.raster("scene", screen_target(self.multisampled, scene.lighting));
        // Snow hides most of the ground, so drawing it first saves shading that.
        for snow in fields.iter() {
            snow.draw_lit(&mut pass, &shading);
        }
        for placed in &scene.models {
            placed.draw_lit(&mut pass, &shading);
        }
        for placed in &scene.snow_models {
            placed.draw_as_snow(&mut pass, &shading);
        }
        for custom in scene.customs.iter().filter(|custom| !custom.blends) {
            custom.draw_lit(&mut pass, &shading, fields.first().copied());
        }
        for placed in &scene.backdrops {
            placed.draw_as_backdrop(&mut pass, &shading);
        }
        for snow in fields.iter().filter(|_| scene.inspection.is_none()) {
            snow.draw_film(&mut pass, &shading);
        }
        for custom in scene.customs.iter().filter(|custom| custom.blends) {
            custom.draw_lit(&mut pass, &shading, fields.first().copied());
        }
        self.typeface.draw(&mut pass, &shading, &scene.labels);
        for powder in &scene.powder {
            powder.draw(&mut pass, &shading);
        }
        for field in &blowing {
            field.draw(&mut pass, &shading);
        }
        self.flakes.draw(&mut pass, &shading, scene, pixels_high, snow_detail);
        Ok(())
    }
}

fn screen_target(multisampled: bool, lighting: &Lighting) -> Target<'static> {
    let target = Target::screen().clear(lighting.haze_colour.extend(1.0)).with_depth();
    if multisampled { target.multisampled() } else { target }
}
