//! Lights, the lists of those that may reach each square of the picture, and the moving things that block them.

use std::f32::consts::PI;

use firn_shaders::passes::{
    BIN_PIXELS, HALO_UNITS_PER_PIXEL, LAMP_HALO_BIT, LAMP_HORIZON_BIT, LAMP_SLOT_BIT, LONGEST_SHADOW_M, PackedBlocker,
    PackedLamp,
};
use glam::{UVec2, UVec4, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::PixelScene;
use super::camera::Lens;
use super::model::{bits_of, halves};
use super::scene::Shadow;
use crate::math::{Bounds, Rect};

/// A reflection's streak reaches this far from its middle.
const STREAK_M: Vec3 = Vec3::new(0.5, 2.4, 0.5);
/// A light that reaches this far is shadowed by the field and by moving things, and so are up to this many in a frame.
const SHADOWED_FROM_M: f32 = 3.0;
pub const MAX_HORIZONS: usize = 256;

/// Which ramps a light brings out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "their names say it")]
pub enum Hue {
    Warm,
    White,
    Red,
    Green,
}

/// A lamp, a lit window, a headlight or a signal. It shines only after dark.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Light {
    pub(super) position: Vec3,
    pub(super) reach_m: f32,
    hue: Hue,
    strength: f32,
    aim: Vec3,
    spread: f32,
    halo_m: f32,
    pub(super) casts_shadows: bool,
}

impl Light {
    /// Makes a light that shines every way, and fades to nothing at `reach_m`. A street lamp's strength is about 1.
    /// If it reaches 3 m or more, the snow, its fixtures and the scene's own shadows keep it off the ground behind them.
    pub fn new(position: Vec3, hue: Hue, strength: f32, reach_m: f32) -> Self {
        Self { position, reach_m, hue, strength, aim: Vec3::ZERO, spread: -1.0, halo_m: 0.0, casts_shadows: false }
    }

    /// Makes it shine only within this angle of `aim`.
    pub fn aimed(self, aim: Vec3, radians: f32) -> Self {
        Self { aim: aim.normalize_or_zero(), spread: radians.cos(), ..self }
    }

    /// Gives it a halo while something that glows is seen at its position.
    pub fn with_halo(self, radius_m: f32) -> Self {
        Self { halo_m: radius_m, ..self }
    }

    /// Makes all scenery that is over half a metre below it cast exact shadows. They are cached, so it should not move.
    pub fn with_shadows(self) -> Self {
        Self { casts_shadows: true, ..self }
    }

    /// Returns it moved by a rigid placement.
    pub fn placed(self, placement: glam::Affine3A) -> Self {
        Self { position: placement.transform_point3(self.position), aim: placement.transform_vector3(self.aim), ..self }
    }

    fn is_shadowed(&self) -> bool {
        self.casts_shadows || self.reach_m >= SHADOWED_FROM_M
    }

    /// Returns a box around all that it may light or be mirrored in, as that is seen from above.
    pub(super) fn space(&self) -> Bounds {
        let level_m = self.reach_m * 1.3 + STREAK_M.y;
        let reach = Vec3::splat(level_m).with_y(level_m + self.position.y.abs() * 2.0);
        Bounds { min: self.position - reach, max: self.position + reach }
    }

    /// Returns the pixels that it may light, and those that may mirror it.
    fn reaches(&self, lens: Lens) -> [Rect; 2] {
        // A narrow cone fits in a smaller ball than the whole reach does.
        let (centre, radius_m) = match self.spread {
            0.75.. => (self.position + self.aim * self.reach_m * 0.6, self.reach_m * 0.67),
            _ => (self.position, self.reach_m),
        };
        let middle = lens.pixel(centre);
        let radius = radius_m * lens.per_m;
        let mirrored = self.position.with_y(-self.position.y);
        let lit = Rect { min: (middle - radius).as_ivec2(), max: (middle + radius).as_ivec2() }.grown(2);
        [lit, lens.covering(Bounds { min: mirrored - STREAK_M, max: mirrored + STREAK_M + Vec3::Y * 0.4 })]
    }
}

/// A light that is in view, with its places in the atlas of shadows and among the horizons.
pub struct Lamp {
    pub light: Light,
    pub slot: Option<i32>,
    horizon: Option<i32>,
}

impl Lamp {
    pub fn packed(&self, lens: Lens, darkness: f32) -> PackedLamp {
        let Light { position, reach_m, hue, strength, aim, spread, halo_m, .. } = self.light;
        let is_level_beam = aim.xz().length_squared() > 0.5;
        let fan = if is_level_beam { Vec2::new(aim.xz().to_angle(), spread.acos()) / PI } else { Vec2::Y };
        let plus_one = |place: Option<i32>| place.map_or(0, |place| place as u32 + 1);
        let halo = ((halo_m * lens.per_m * HALO_UNITS_PER_PIXEL as f32) as u32).min(u32::MAX >> LAMP_HALO_BIT);
        let places = plus_one(self.slot) << LAMP_SLOT_BIT | plus_one(self.horizon) << LAMP_HORIZON_BIT;
        PackedLamp {
            bulb: bits_of(position).extend(halves(reach_m, strength * darkness)),
            beam: UVec4::new(
                signed_shares(aim.xy()),
                signed_shares(Vec2::new(aim.z, spread)),
                signed_shares(fan),
                hue as u32 | places | halo << LAMP_HALO_BIT,
            ),
        }
    }
}

/// What `lamp_bins.glsl` and `blocker.glsl` read.
pub struct Binned {
    pub area: Rect,
    pub lamps: Vec<Lamp>,
    pub blockers: Vec<PackedBlocker>,
    pub bins: Vec<UVec2>,
    pub listed: Vec<u32>,
}

impl Binned {
    pub fn of(scene: &PixelScene, lens: Lens, picture: Rect, darkness: f32) -> Self {
        let area = picture.coarsened(BIN_PIXELS);
        let bins_under = |pixels: Rect| pixels.coarsened(BIN_PIXELS).within(area);
        let is_near = |space: Bounds| darkness > 0.0 && lens.may_touch(space, area.refined(BIN_PIXELS));
        let lit_models = scene.scenery.iter().filter(|model| is_near(model.lit));
        let near =
            lit_models.flat_map(|model| &model.lights).chain(&scene.lights).filter(|light| is_near(light.space()));
        let reaching = near.map(|&light| (light, light.reaches(lens).map(bins_under)));
        let (lights, reaches): (Vec<_>, Vec<_>) =
            reaching.filter(|(_, reaches)| !reaches.iter().all(|bins| bins.is_empty())).unzip();

        let entries = || {
            (0..).zip(&reaches).flat_map(|(index, &[lit, mirrored])| {
                let bins = lit.squares().chain(mirrored.squares().filter(move |&bin| !lit.contains(bin)));
                bins.map(move |bin| (area.index_of(bin), index))
            })
        };
        let mut bins = vec![UVec2::ZERO; area.area()];
        entries().for_each(|(bin, _)| bins[bin].y += 1);
        let count = bins.iter_mut().fold(0, |first, bin| first + std::mem::replace(bin, UVec2::new(first, 0)).y);
        let mut listed = vec![0; count as usize];
        entries().for_each(|(bin, index)| {
            listed[bins[bin].element_sum() as usize] = index;
            bins[bin].y += 1;
        });

        let casting = lights.iter().filter(|light| light.is_shadowed());
        let longest_shadow_m = casting.map(|light| light.reach_m).fold(LONGEST_SHADOW_M as f32, f32::max);
        let shaded = picture.grown((longest_shadow_m * lens.per_m) as i32);
        let may_shade = |shadow: &&Shadow| {
            let reach = shadow.half_size.length();
            lens.may_touch(Bounds { min: shadow.centre - reach, max: shadow.centre + reach }, shaded)
        };
        let blockers = scene.shadows.iter().filter(may_shade).map(|shadow| shadow.blocker(lens)).collect();
        let mut horizons = 0..if scene.fields.is_empty() { 0 } else { MAX_HORIZONS as i32 };
        let lamp =
            |light: Light| Lamp { light, slot: None, horizon: light.is_shadowed().then(|| horizons.next()).flatten() };
        Self { area, lamps: lights.into_iter().map(lamp).collect(), blockers, bins, listed }
    }
}

/// Packs two numbers as `unpackSnorm2x16` reads them.
fn signed_shares(shares: Vec2) -> u32 {
    bytemuck::cast((shares * f32::from(i16::MAX)).as_i16vec2())
}

impl Shadow {
    fn blocker(self, lens: Lens) -> PackedBlocker {
        let Vec3 { x: across_m, y: half_height_m, z: along_m } = self.half_size;
        let facing = self.facing.unwrap_or(Vec2::Y);
        let half_span = facing.abs() * along_m + facing.perp().abs() * across_m;
        PackedBlocker {
            place: bits_of(lens.snapped(self.centre)).extend(halves(half_span.x, half_span.y)),
            shape: UVec2::new(halves(across_m, half_height_m), halves(along_m, self.facing.is_none().into())),
            facing: signed_shares(facing),
            unused: 0,
        }
    }
}
