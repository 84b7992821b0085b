//! The pixel-art look: a small picture whose every pixel is a step on a short ramp of colours, and
//! stays put when the camera moves. `docs/pixel-art.md` says how it is made.
//!
//! ```
//! use firn_engine::geometry::{Model, Paint};
//! use firn_engine::glam::{UVec2, Vec3};
//! use firn_engine::graph::{Frame, GpuSettings};
//! use firn_engine::render::pixel::{GpuPixelModel, PixelCamera, PixelRenderer, PixelScene};
//! use firn_engine::{jobs::Jobs, weather::Weather};
//!
//! let mut frame = Frame::open(&GpuSettings::default(), &Jobs::default())?;
//! frame.use_offscreen(UVec2::new(128, 72), 1)?;
//! let mut shed = Model::default();
//! shed.add_box(Vec3::NEG_ONE, Vec3::ONE, Paint::hex(0xac5a3d));
//! let shed = GpuPixelModel::new(&mut frame, &(&shed).into())?;
//!
//! let mut scene = PixelScene::new(&Weather::new(-3.0, 0.0), 0.0);
//! PixelRenderer::new(&mut frame)?.draw(&mut frame, scene.scenery(&shed), &PixelCamera::new(Vec3::ZERO))?;
//! let picture = frame.screenshot();
//! let picture = frame.wait_for(picture)?;
//! assert_ne!(picture.pixels()[0], picture.pixels()[128 * 36 + 60]);
//! # Ok::<(), firn_engine::Error>(())
//! ```

mod camera;
mod lights;
mod model;
mod painted;
mod palette;
mod scene;
mod shadows;
mod sign;
mod snow;
mod solids;
mod sprites;
mod static_layer;
mod window;
mod work_list;

use bytemuck::Zeroable;
pub use camera::PixelCamera;
use firn_shaders::passes::{
    HORIZON_RAYS, HORIZON_RINGS, LIT_TILE_PIXELS, LIT_TILE_WORDS, PixelCap, PixelCompose, PixelCull, PixelEnlarge,
    PixelHorizons, PixelIcicle, PixelLight, PixelPaint, PixelScenery, PixelSign, PixelSnow, PixelSolid, PixelTops,
    PixelView,
};
use glam::{FloatExt, UVec2, Vec2, Vec3, Vec3Swizzles};
pub use lights::{Hue, Light};
pub use model::{GpuPixelModel, PixelModel};
pub use scene::{Glass, Mover, Overlay, PixelScene};
pub use sign::Sign;

use crate::error::{Result, require};
use crate::graph::{Buffer, Dispatch, Draw, Frame, Image, Readback, Rgba8, Rgba16u, Target};
use crate::math::Rect;
use crate::picture::Picture;
use crate::profile::zone;
use camera::Lens;
use lights::Binned;
use sprites::{SpriteBuffers, Sprites};
use static_layer::{StaticLayer, kept_area};
use window::SnowWindow;

/// The clumps of thin snow are a sixteenth of this wide.
const NOISE_M: f32 = 5.2;
/// The opening's middle lies this far above the feet, and nothing is cut that is lower or less far in front.
const OPENING_M: f32 = 0.9;
/// Falling snow begins to be driven in streaks at the first wind speed, and is a blizzard from the second, with this
/// many flakes. With none falling, snow that the wind lifts makes this share of one.
const GALE_M_PER_S: [f32; 2] = [5.0, 11.0];
const BLIZZARD_FLAKES_PER_M3: f32 = 3.0;
const GROUND_BLIZZARD: f32 = 0.3;
/// Open snow is fully carved once this much has blown over each metre of it.
const CARVING_KG_PER_M: f32 = 250.0;

/// Draws [`PixelScene`]s to the screen.
pub struct PixelRenderer {
    shadows: shadows::Shadows,
    noise: Buffer<u32>,
    static_layer: StaticLayer,
    horizons: Buffer<f32>,
    sprites: SpriteBuffers,
}

impl PixelRenderer {
    /// Builds every pipeline that it will need. The frame must have a screen.
    pub fn new(frame: &mut Frame) -> Result<Self> {
        let mut solids = frame.transient_image("solids", UVec2::ONE)?;
        let solids = Target::integers(&mut solids).with_depth();
        frame.load_for::<PixelSolid>(&solids)?;
        frame.load_for::<PixelScenery>(&solids)?;
        frame.load_for::<PixelCap>(&solids)?;
        frame.load_for::<PixelSign>(&solids)?;
        frame.load_for::<PixelIcicle>(&solids)?;
        let mut picture = frame.transient_image::<Rgba8>("picture", UVec2::ONE)?;
        let sprites = sprites::load(frame, &mut picture)?;
        frame.load_for::<PixelEnlarge>(&Target::screen())?;
        frame.load::<PixelTops>()?;
        frame.load::<PixelPaint>()?;
        frame.load::<PixelHorizons>()?;
        frame.load::<PixelSnow>()?;
        frame.load::<PixelCompose>()?;
        frame.load::<PixelCull>()?;
        frame.load::<PixelLight>()?;
        let horizon_count = lights::MAX_HORIZONS * (HORIZON_RAYS * HORIZON_RINGS) as usize;
        Ok(Self {
            shadows: shadows::Shadows::new(frame)?,
            noise: frame.buffer_from("noise", &super::noise::clump_corners())?,
            static_layer: StaticLayer::new(frame)?,
            horizons: frame.buffer("lamp horizons", horizon_count)?,
            sprites,
        })
    }

    /// Records the passes that draw `scene` over the whole screen.
    pub fn draw(&mut self, frame: &mut Frame, scene: &PixelScene, camera: &PixelCamera) -> Result<()> {
        self.draw_picture(frame, scene, camera).map(drop)
    }

    /// Works as [`Self::draw`], and also reads back the small picture, before it is enlarged.
    pub fn draw_and_read(
        &mut self,
        frame: &mut Frame,
        scene: &PixelScene,
        camera: &PixelCamera,
    ) -> Result<Readback<Picture>> {
        let picture = self.draw_picture(frame, scene, camera)?;
        let size = camera.picture(frame.screen_size()).grown(-1).size().as_uvec2();
        Ok(frame.read_back_image(&picture, UVec2::ONE, size).then(move |texels| {
            Picture::from_fn(size, |at| {
                let [red, green, blue, _] = texels[(at.y * size.x + at.x) as usize];
                [red, green, blue, u8::MAX]
            })
        }))
    }

    /// Returns the small picture, with its margin.
    fn draw_picture(&mut self, frame: &mut Frame, scene: &PixelScene, camera: &PixelCamera) -> Result<Image<Rgba8>> {
        let PixelCamera { target, yaw, pixels_per_m } = *camera;
        require!((4.0..=200.0).contains(&pixels_per_m), "pixels_per_m is {pixels_per_m}, but must be 4 to 200");
        require!(
            target.abs().max_element() <= 40_000.0 && target.is_finite() && yaw.is_finite(),
            "the camera is not within 40 km"
        );
        require!(scene.fields.iter().all(|snow| snow.terrain().is_level()), "only the smooth look draws terrain");
        let _zone = zone("pixel art");
        let screen = frame.screen_size();
        let lens = camera.lens();
        let pixels = camera.picture(screen);
        let size = pixels.size().as_uvec2();
        let to_sun = shadows::stepped_sun(&scene.weather);

        let cell_m = scene.fields.first().map_or(1.0, |snow| snow.view().table.extent.cell_m as f32);
        let corners =
            scene.fields.iter().map(|snow| [snow.corner_m(), snow.corner_m() + snow.cells().as_vec2() * cell_m]);
        let fields = corners.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        let mut window = SnowWindow::new(lens, kept_area(pixels), cell_m, fields);
        let darkness = palette::darkness(&scene.weather);
        let mut lit = Binned::of(scene, lens, pixels, darkness);
        let mut view = PixelView { cell_m, ..view_of(scene, lens, pixels, &window, &lit) };
        add_weather(&mut view, scene);
        if let Some(to_sun) = to_sun {
            let (sun, corner) = self.shadows.draw_sun(frame, &scene.scenery, to_sun, (lens, pixels));
            view.to_sun = to_sun;
            view.sun_corner = corner;
            view.sun_right = sun.right;
            view.sun_up = sun.up;
            view.sun_texels_per_m = sun.per_m;
        }
        self.shadows.draw_lamps(frame, &scene.scenery, &mut lit.lamps);
        let view = &view;
        let palette = &palette::palette(&scene.weather);

        let peaks = &self.static_layer.update(frame, scene, &mut window, view, &self.noise)?;
        let gbuffer = &self.add_movers(frame, scene, (lens, pixels), view)?;
        let lamps: Vec<_> = lit.lamps.iter().map(|lamp| lamp.packed(lens, darkness)).collect();
        let lamps = &frame.stage(&lamps);
        if let Some(field) = scene.fields.first().filter(|_| !lit.lamps.is_empty()) {
            snow::find_horizons(frame, field.view(), view, lamps, &mut self.horizons);
        }

        let noise = &self.noise;
        let mut picture = frame.transient_image::<Rgba8>("picture", size)?;
        let bins = &frame.stage(&lit.bins);
        let listed = &frame.stage(&lit.listed);
        let blockers = &frame.stage(&lit.blockers);
        let tiles = size / LIT_TILE_PIXELS as u32 + 2;
        let words = tiles.element_product() as usize * LIT_TILE_WORDS as usize;
        let mut tile_lists = frame.transient_buffer("lamp and blocker lists", words)?;
        frame.compute(
            Dispatch::covering(tiles),
            PixelCull { view, gbuffer, lamps, bins, listed, blockers, tile_lists: &mut tile_lists },
        );
        let sun_shadows = &self.shadows.sun;
        let lamp_shadows = &self.shadows.lamps;
        frame.compute(
            Dispatch::covering(tiles * LIT_TILE_PIXELS as u32),
            PixelLight {
                view,
                gbuffer,
                picture: &mut picture,
                lamps,
                tile_lists: &tile_lists,
                palette,
                blockers,
                sun_shadows,
                lamp_shadows,
                horizons: &self.horizons,
                noise,
            },
        );

        let patches = &self.static_layer.painted.patches;
        let sprites = Sprites { lens, pixels, view, gbuffer, patches, peaks, lamps, bins, listed, palette, noise };
        sprites.draw(frame, scene, &mut self.sprites, &mut picture)?;

        let per_square = (PixelCamera::enlargement(screen) as f32).recip();
        frame
            .raster("enlarge", Target::screen())
            .draw(Draw::vertices(3), PixelEnlarge { picture: &picture, per_square });
        Ok(picture)
    }

    /// Returns what each of the picture's pixels shows, before it is lit.
    fn add_movers(
        &self,
        frame: &mut Frame,
        scene: &PixelScene,
        (lens, picture): (Lens, Rect),
        view: &PixelView,
    ) -> Result<Image<Rgba16u>> {
        let size = picture.size().as_uvec2();
        let mut movers = frame.transient_image("movers", size)?;
        let mut pass = frame.raster("movers", Target::integers(&mut movers).with_depth());
        solids::draw_movers(&mut pass, scene, (lens, picture), view, &self.noise);
        drop(pass);

        let static_layer = &self.static_layer.with_snow;
        let mut gbuffer = frame.transient_image("gbuffer", size)?;
        let compose = PixelCompose {
            view,
            static_layer,
            movers: &movers,
            gbuffer: &mut gbuffer,
            first_static: picture.min.rem_euclid(static_layer.size().as_ivec2()),
            first_mover: picture.min.rem_euclid(picture.size()),
        };
        frame.compute(Dispatch::covering(size), compose);
        Ok(gbuffer)
    }
}

/// Fills in what the wind and the fall do to the picture.
fn add_weather(view: &mut PixelView, scene: &PixelScene) {
    let snow = scene.fields.first().map(|field| field.view());
    let falling = scene.flurry.0.falling(scene.flurry.1);
    let speed = scene.weather.wind.length();
    let windiness = f32::inverse_lerp(GALE_M_PER_S[0], GALE_M_PER_S[1], speed).clamp(0.0, 1.0);
    let fall = (falling.per_m3 / BLIZZARD_FLAKES_PER_M3).min(1.0) * f32::from(falling.fluffiness > 0.7);
    let lifted = if snow.is_some_and(|snow| snow.blowing.is_some()) { GROUND_BLIZZARD } else { 0.0 };
    view.gale = windiness * fall.max(lifted);
    view.haze = if scene.opening.is_some() { view.gale } else { 0.0 };
    view.heading = match snow.and_then(|snow| snow.heading) {
        _ if view.gale > 0.0 => scene.weather.wind / speed,
        heading => heading.unwrap_or(Vec2::X),
    };
    view.sastrugi = snow.map_or(0.0, |snow| (snow.blown_kg_per_m / CARVING_KG_PER_M).min(1.0));
    view.open_depth_m = snow.map_or(0.0, |snow| snow.open_depth_um as f32 / 1e6);
}

/// Returns all of the shaders' block but the sun's part and the weather's.
fn view_of(scene: &PixelScene, lens: Lens, pixels: Rect, window: &SnowWindow, lit: &Binned) -> PixelView {
    let (feet, radius_m) = scene.opening.map_or((Vec3::ZERO, 0.0), |(feet, radius_m)| (lens.snapped(feet), radius_m));
    let middle = lens.pixel(feet + Vec3::Y * OPENING_M).round();
    PixelView {
        right: lens.right,
        pixels_per_m: lens.per_m,
        ahead: lens.ahead(),
        lights_on: scene.lights_are_on().into(),
        overlay: scene.overlay.map_or(0, |overlay| overlay as u32),
        corner: pixels.min,
        size: pixels.size(),
        first_bin: lit.area.min,
        bins_wide: lit.area.size().x,
        first_tile: window.tiles.min,
        tiles_wide: window.tiles.size().x,
        opening: middle.extend(radius_m * lens.per_m).extend(feet.dot(lens.ahead()) - OPENING_M / 2.0),
        opening_floor_m: feet.y + OPENING_M / 2.0,
        viewer_m: feet.xz(),
        seconds: (scene.seconds % 8192.0) as f32,
        noise_per_m: NOISE_M.recip(),
        ..PixelView::zeroed()
    }
}
