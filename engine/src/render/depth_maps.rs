//! The models' depth as seen by the key light and by one lamp, for shadows, and from straight above, for shelter.

use firn_shaders::passes::{LAMP_MAP_TANGENT, LAMP_NEAR_CM, MeshCutoutDepth, MeshDepth, ViewBlock};
use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};

use super::snow::DrawnSnow;
use super::{RenderSettings, Scene, View};
use crate::error::Result;
use crate::graph::{Depth, Detail, Frame, Image, Target};
use crate::math::Pose;

/// The overhead map is coarse on purpose: its blur is the soft shade around the foot of things.
const OVERHEAD_TEXELS: u32 = 384;
pub const LAMP_TEXELS: u32 = 1024;
/// Casters count up to this far beyond the scene's radius.
const CASTER_REACH_M: f32 = 60.0;

/// What a map is drawn of.
#[derive(Clone, Copy)]
struct Casters<'a> {
    scene: &'a Scene<'a>,
    fields: &'a [DrawnSnow<'a>],
    /// A game's own vertices may depend on the camera's view, and on the scene's first field.
    view: &'a ViewBlock,
    first_field: Option<DrawnSnow<'a>>,
}

pub struct DepthMaps {
    pub shadow: Image<Depth>,
    pub overhead: Image<Depth>,
    pub lamp: Image<Depth>,
    snow_shadows: bool,
}

impl DepthMaps {
    pub fn new(frame: &mut Frame, settings: &RenderSettings) -> Result<Self> {
        let mut shadow = frame.image("shadow map", UVec2::splat(settings.shadow_texels))?;
        frame.load_for::<MeshDepth>(&Target::depth_only(&mut shadow))?;
        frame.load_for::<MeshCutoutDepth>(&Target::depth_only(&mut shadow))?;
        let mut lamp = frame.image("lamp map", UVec2::splat(LAMP_TEXELS))?;
        // It is bound even in a scene that has no use for it.
        drop(frame.raster("lamp", Target::depth_only(&mut lamp)));
        Ok(Self {
            shadow,
            lamp,
            overhead: frame.image("overhead map", UVec2::splat(OVERHEAD_TEXELS))?,
            snow_shadows: settings.snow_shadows,
        })
    }

    /// Draws them, and tells `view` how to read them.
    pub fn draw(&mut self, frame: &mut Frame, scene: &Scene, fields: &[DrawnSnow], view: &mut ViewBlock) {
        let detail = frame.detail();
        let casting = if self.snow_shadows && detail != Detail::Least { fields } else { &[] };
        let camera = *view;
        let of = |casting| Casters { scene, fields: casting, view: &camera, first_field: fields.first().copied() };
        view.shadow_from_world = draw_map(frame, "shadow", &mut self.shadow, of(casting), view.to_key);
        view.overhead_from_world = draw_map(frame, "overhead", &mut self.overhead, of(&[]), Vec3::Y);
        if view.lamp_texel > 0.0 {
            let casting = if detail == Detail::Full { casting } else { &[] };
            draw_casters(frame, "lamp", &mut self.lamp, of(casting), looking_down(view.lamps[0].position));
        }
        view.shadow_texel = (self.shadow.size().x as f32).recip();
        view.overhead_texel = (OVERHEAD_TEXELS as f32).recip();
        view.map_span_m = scene.radius_m * 2.0;
    }
}

fn draw_map(
    frame: &mut Frame,
    name: &'static str,
    map: &mut Image<Depth>,
    casters @ Casters { scene, .. }: Casters,
    to_light: Vec3,
) -> Mat4 {
    let span_m = scene.radius_m * 2.0;
    let texel_m = span_m / map.size().x as f32;
    let back_m = scene.radius_m + CASTER_REACH_M;
    // Moving by whole texels keeps edges from crawling as the focus moves.
    let orientation = Pose::looking_at(to_light, Vec3::ZERO).orientation;
    let snapped = (orientation.inverse() * scene.focus / texel_m).round() * texel_m;
    let pose = Pose { position: orientation * snapped + to_light * back_m, orientation };
    let clip_from_world = View::orthographic(pose, Vec2::splat(span_m), back_m * 2.0).clip_from_world();

    draw_casters(frame, name, map, casters, clip_from_world);
    Mat4::from_translation(Vec3::new(0.5, 0.5, 0.0)) * Mat4::from_scale(Vec3::new(0.5, 0.5, 1.0)) * clip_from_world
}

/// Returns a lamp's projection, as `surface_light.glsl` reads it.
fn looking_down(lamp: Vec3) -> Mat4 {
    let zoom = (LAMP_MAP_TANGENT as f32).recip();
    Mat4::from_cols(Vec4::X * zoom, Vec4::NEG_W, Vec4::Y * zoom, Vec4::Z * LAMP_NEAR_CM as f32 / 100.0)
        * Mat4::from_translation(-lamp)
}

fn draw_casters(
    frame: &mut Frame,
    name: &'static str,
    map: &mut Image<Depth>,
    Casters { scene, fields, view, first_field }: Casters,
    clip_from_world: Mat4,
) {
    let mut pass = frame.raster(name, Target::depth_only(map));
    for placed in scene.models.iter().chain(&scene.snow_models) {
        placed.draw_depth(&mut pass, clip_from_world);
    }
    for custom in scene.customs.iter().filter(|custom| !custom.blends) {
        custom.draw_depth(&mut pass, view, first_field, clip_from_world);
    }
    for snow in fields.iter() {
        snow.draw_depth(&mut pass, clip_from_world);
    }
}
