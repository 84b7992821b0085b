//! The models' depth as seen by the key light and by one lamp, for shadows, and from straight above, for shelter.
//! Each map is kept, and drawn again only where its casters have changed.

use firn_shaders::passes::{LAMP_MAP_TANGENT, LAMP_NEAR_CM, MeshCutoutDepth, MeshDepth, ViewBlock};
use glam::{IVec2, Mat4, UVec2, Vec2, Vec3, Vec4};

use super::casters::{CasterChanges, Casters};
use super::mesh::Placed;
use super::snow::{DrawnSnow, cap_bounds};
use super::{RenderSettings, Scene, View};
use crate::error::Result;
use crate::graph::{Depth, Detail, Frame, Image, Target};
use crate::math::{Bounds, Frustum, Pose, Rect};

/// The overhead map is coarse on purpose: its blur is the soft shade around the foot of things.
const OVERHEAD_TEXELS: u32 = 384;
pub const LAMP_TEXELS: u32 = 1024;
const LAMP_NEAR_M: f32 = LAMP_NEAR_CM as f32 / 100.0;
/// No sample of a map reaches further than this.
const FILTER_TEXELS: i32 = 4;
/// Casters count up to this far beyond the scene's radius.
const CASTER_REACH_M: f32 = 60.0;

/// What a map is drawn of.
#[derive(Clone, Copy)]
struct Subject<'a> {
    scene: &'a Scene<'a>,
    fields: &'a [DrawnSnow<'a>],
    has_snow: bool,
    /// Nothing above this is in it.
    ceiling_m: f32,
    changes: &'a CasterChanges,
    /// A game's own vertices may depend on the camera's view.
    view: &'a ViewBlock,
}

/// A map's projection, and the part of what it sees that is being drawn.
pub struct MapView {
    pub clip_from_world: Mat4,
    pub frustum: Frustum,
}

pub struct DepthMap {
    name: &'static str,
    pub image: Image<Depth>,
    /// The projection that it is up to date for, and whether it has the snow.
    drawn: Option<(Mat4, bool)>,
    /// No caster lies beyond these texels, so the rest need not be cleared or read.
    covered: Rect,
}

pub struct DepthMaps {
    pub shadow: DepthMap,
    pub overhead: DepthMap,
    pub lamp: DepthMap,
    casters: Casters,
    snow_shadows: bool,
}

impl DepthMaps {
    pub fn new(frame: &mut Frame, settings: &RenderSettings) -> Result<Self> {
        let mut shadow = DepthMap::new(frame, "shadow", settings.shadow_texels)?;
        frame.load_for::<MeshDepth>(&Target::depth_only(&mut shadow.image))?;
        frame.load_for::<MeshCutoutDepth>(&Target::depth_only(&mut shadow.image))?;
        let mut lamp = DepthMap::new(frame, "lamp", LAMP_TEXELS)?;
        // It is bound even in a scene that has no use for it.
        drop(frame.raster("lamp", Target::depth_only(&mut lamp.image)));
        Ok(Self {
            shadow,
            lamp,
            overhead: DepthMap::new(frame, "overhead", OVERHEAD_TEXELS)?,
            casters: Casters::default(),
            snow_shadows: settings.snow_shadows,
        })
    }

    /// Brings them up to date, and tells `view` how to read them.
    pub fn draw(&mut self, frame: &mut Frame, scene: &Scene, fields: &[DrawnSnow], view: &mut ViewBlock) {
        let detail = frame.detail();
        let has_snow = self.snow_shadows && detail != Detail::Least;
        let camera = *view;
        let changes = &self.casters.update(scene, fields);
        let of = |has_snow| Subject { scene, fields, has_snow, ceiling_m: f32::INFINITY, changes, view: &camera };
        view.shadow_from_world = self.shadow.draw_along(frame, of(has_snow), view.to_key);
        view.overhead_from_world = self.overhead.draw_along(frame, of(false), Vec3::Y);
        if view.lamp_texel > 0.0 {
            let lamp = view.lamps[0].position;
            let subject = Subject { ceiling_m: lamp.y - LAMP_NEAR_M, ..of(has_snow && detail == Detail::Full) };
            self.lamp.draw(frame, subject, looking_down(lamp));
        } else {
            self.lamp.drawn = None;
        }
        view.shadow_texel = (self.shadow.image.size().x as f32).recip();
        view.overhead_texel = (OVERHEAD_TEXELS as f32).recip();
        view.shadow_covered = self.shadow.covered_uv();
        view.overhead_covered = self.overhead.covered_uv();
        view.map_span_m = scene.radius_m * 2.0;
    }
}

impl DepthMap {
    fn new(frame: &mut Frame, name: &'static str, texels: u32) -> Result<Self> {
        Ok(Self {
            name,
            image: frame.image(&format!("{name} map"), UVec2::splat(texels))?,
            drawn: None,
            covered: Rect::of_size(IVec2::ZERO),
        })
    }

    /// Returns the least and the greatest u and v from which a caster can be sampled.
    fn covered_uv(&self) -> Vec4 {
        let reached = self.covered.grown(FILTER_TEXELS);
        Vec4::from((reached.min.as_vec2(), reached.max.as_vec2())) / self.image.size().x as f32
    }

    /// Draws it by parallel light, and returns the way from the world to its u, v and depth.
    fn draw_along(&mut self, frame: &mut Frame, subject @ Subject { scene, .. }: Subject, to_light: Vec3) -> Mat4 {
        let span_m = scene.radius_m * 2.0;
        let texel_m = span_m / self.image.size().x as f32;
        let back_m = scene.radius_m + CASTER_REACH_M;
        // Moving by whole texels keeps edges from crawling as the focus moves.
        let orientation = Pose::looking_at(to_light, Vec3::ZERO).orientation;
        let snapped = (orientation.inverse() * scene.focus / texel_m).round() * texel_m;
        let pose = Pose { position: orientation * snapped + to_light * back_m, orientation };
        let clip_from_world = View::orthographic(pose, Vec2::splat(span_m), back_m * 2.0).clip_from_world();

        self.draw(frame, subject, clip_from_world);
        Mat4::from_translation(Vec3::new(0.5, 0.5, 0.0)) * Mat4::from_scale(Vec3::new(0.5, 0.5, 1.0)) * clip_from_world
    }

    fn draw(&mut self, frame: &mut Frame, subject: Subject, clip_from_world: Mat4) {
        let Subject { scene, fields, has_snow, view, .. } = subject;
        let whole = Rect::of_size(self.image.size().as_ivec2());
        let is_kept = self.drawn.replace((clip_from_world, has_snow)) == self.drawn;
        let area = if let Some(changed) = is_kept.then(|| changed_texels(subject, clip_from_world, whole)).flatten() {
            self.covered = self.covered.with(changed);
            changed
        } else {
            let covered = covered_texels(subject, clip_from_world, whole).unwrap_or(whole);
            std::mem::replace(&mut self.covered, covered).with(covered)
        };
        if area.is_empty() {
            return;
        }
        let [min, max] = [area.min, area.max].map(|corner| corner.as_vec2() / whole.max.as_vec2() * 2.0 - 1.0);
        let crop =
            Mat4::from_scale((2.0 / (max - min)).extend(1.0)) * Mat4::from_translation(-min.midpoint(max).extend(0.0));
        let map = &MapView { clip_from_world, frustum: Frustum::of(crop * clip_from_world) };
        let mut pass = frame.raster(self.name, Target::depth_only(&mut self.image).within(area));
        for placed in scene.models.iter().chain(&scene.snow_models) {
            placed.draw_depth(&mut pass, map);
        }
        for custom in scene.customs.iter().filter(|custom| !custom.blends) {
            custom.draw_depth(&mut pass, view, fields.first().copied(), clip_from_world);
        }
        for snow in fields.iter().filter(|_| has_snow) {
            snow.draw_depth(&mut pass, map);
        }
    }
}

/// Returns the texels in which casters have changed, or `None` if that may be any of them.
fn changed_texels(
    subject @ Subject { changes, has_snow, .. }: Subject,
    clip_from_world: Mat4,
    whole: Rect,
) -> Option<Rect> {
    let snow = if has_snow { changes.snow.as_deref()? } else { &[] };
    Some(texels_of(changes.models.as_ref()?.iter().chain(snow).copied(), subject.ceiling_m, clip_from_world, whole))
}

/// Returns the texels that casters lie in, or `None` if that may be any of them.
fn covered_texels(
    subject @ Subject { scene, fields, has_snow, .. }: Subject,
    clip_from_world: Mat4,
    whole: Rect,
) -> Option<Rect> {
    let fields = if has_snow { fields } else { &[] };
    if fields.iter().any(|snow| snow.hills.is_none()) || scene.customs.iter().any(|custom| !custom.blends) {
        return None;
    }
    let models = scene.models.iter().chain(&scene.snow_models).flat_map(Placed::bounds);
    let caps = fields.iter().flat_map(|snow| snow.view.pages).filter_map(cap_bounds);
    Some(texels_of(models.chain(caps), subject.ceiling_m, clip_from_world, whole))
}

fn texels_of(spaces: impl Iterator<Item = Bounds>, ceiling_m: f32, clip_from_world: Mat4, whole: Rect) -> Rect {
    let frustum = Frustum::of(clip_from_world);
    let mut texels = Rect::of_size(IVec2::ZERO);
    for Bounds { min, max } in spaces.filter(|&bounds| frustum.may_see(bounds)) {
        let bounds = Bounds { min: min.with_y(min.y.min(ceiling_m)), max: max.with_y(max.y.min(ceiling_m)) };
        let corners = bounds.corners().map(|corner| clip_from_world * corner.extend(1.0));
        let Bounds { min, max } = Bounds::around(corners.map(|corner| corner.truncate() / corner.w));
        let [min, max] = [min, max].map(|corner| ((corner.truncate() * 0.5 + 0.5) * whole.max.as_vec2()).as_ivec2());
        texels = texels.with(Rect { min, max }.grown(2).within(whole));
    }
    texels
}

/// Returns a lamp's projection, as `surface_light.glsl` reads it.
fn looking_down(lamp: Vec3) -> Mat4 {
    let zoom = (LAMP_MAP_TANGENT as f32).recip();
    Mat4::from_cols(Vec4::X * zoom, Vec4::NEG_W, Vec4::Y * zoom, Vec4::Z * LAMP_NEAR_M) * Mat4::from_translation(-lamp)
}
