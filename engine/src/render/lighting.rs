//! The lights of a scene.

use bytemuck::Zeroable;
use firn_shaders::passes::{LampLight, ViewBlock};
use glam::Vec3;

use super::View;
use super::depth_maps::LAMP_TEXELS;
use crate::math::{Bounds, Frustum};
use crate::weather::Weather;

const TO_MOON: Vec3 = Vec3::new(-0.75, 0.5, 0.45);
const CLEAR_HALVING_M: f32 = 9000.0;
/// A slope that faces the sun takes far more of it than level ground does, and would lose its shape in the glare.
const MOUNTAIN_KEY: Vec3 = Vec3::new(0.74, 0.8, 0.79);

/// A light that shines every way from a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lamp {
    position: Vec3,
    colour: Vec3,
    reach_m: f32,
    casts_shadows: bool,
}

impl Lamp {
    /// Makes a lamp. `colour` is linear and may exceed 1. The light fades to nothing at `reach_m`.
    pub fn new(position: Vec3, colour: Vec3, reach_m: f32) -> Self {
        Self { position, colour, reach_m, casts_shadows: false }
    }

    /// Makes what is over 25 cm below it cast shadows, up to four times as far out as down. That draws the scene's
    /// depth once more, so only the nearest such lamp has them.
    pub fn with_shadows(self) -> Self {
        Self { casts_shadows: true, ..self }
    }
}

/// The light that a scene is drawn in. Colours are linear. The default is a bright winter day.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Lighting {
    /// The direction toward the sun or moon.
    pub to_key: Vec3,
    /// The light from there, which casts shadows.
    pub key_colour: Vec3,
    /// Ambient light from above.
    pub sky_colour: Vec3,
    /// Ambient light from below.
    pub bounce_colour: Vec3,
    /// What the distance fades to, and the background.
    pub haze_colour: Vec3,
    /// Nothing nearer than this is hazed.
    pub haze_start_m: f32,
    /// Each such distance further hides half of what is left.
    pub haze_halving_m: f32,
    /// Of those that reach into view, the 16 nearest are used.
    pub lamps: Vec<Lamp>,
}

impl Default for Lighting {
    fn default() -> Self {
        Self {
            to_key: Vec3::new(-0.85, 0.42, 0.3),
            key_colour: Vec3::new(2.3, 1.85, 1.25),
            sky_colour: Vec3::new(0.26, 0.38, 0.68),
            bounce_colour: Vec3::new(0.34, 0.38, 0.48),
            haze_colour: Vec3::new(0.45, 0.55, 0.7),
            haze_start_m: 0.0,
            haze_halving_m: f32::INFINITY,
            lamps: Vec::new(),
        }
    }
}

impl Lighting {
    /// Returns the light of the open air in this weather, with no lamps. By day the key light is the sun, so the drawn
    /// shadows are the ones that the snow melts by.
    pub fn outdoors(weather: &Weather) -> Self {
        let elevation = weather.sun.elevation_degrees as f32;
        let ramp = |from: f32, to: f32| ((elevation - from) / (to - from)).clamp(0.0, 1.0);
        let day = ramp(-7.0, 8.0).powi(2);
        let clear = 1.0 - weather.cloud;
        let sunlight = Vec3::new(2.6, 1.2, 0.5).lerp(Vec3::new(2.3, 1.95, 1.45), ramp(2.0, 25.0)) * ramp(0.0, 4.0);
        let moonlight = Vec3::new(0.15, 0.16, 0.27) * (1.0 - ramp(-4.0, 0.0));
        let by_cloud = |overcast: Vec3, open: Vec3| overcast.lerp(open, clear);
        let night = by_cloud(Vec3::new(0.085, 0.1, 0.235), Vec3::new(0.04, 0.06, 0.16));
        let falling = weather.precipitation_mm_per_hour;
        Self {
            to_key: if elevation > 0.0 { weather.sun.direction() } else { TO_MOON },
            key_colour: sunlight * (0.14 + 0.86 * clear) + moonlight,
            sky_colour: night.lerp(by_cloud(Vec3::new(0.8, 0.88, 1.05), Vec3::new(0.27, 0.4, 0.72)), day),
            bounce_colour: Vec3::new(0.15, 0.135, 0.2).lerp(Vec3::new(0.42, 0.44, 0.52), day),
            haze_colour: (night * 0.85).lerp(by_cloud(Vec3::new(0.52, 0.56, 0.64), Vec3::new(0.45, 0.57, 0.75)), day),
            haze_start_m: 16.0,
            haze_halving_m: (60.0 + 140.0 * day) / (1.0 + falling * 0.7),
            lamps: Vec::new(),
        }
    }

    /// Returns [`Self::outdoors`] with the clear air of high ground, through which hills show for many kilometres.
    pub fn in_mountains(weather: &Weather) -> Self {
        let falling = weather.precipitation_mm_per_hour;
        let haze_halving_m = CLEAR_HALVING_M / (1.0 + weather.cloud + falling * 5.0);
        let outdoors = Self::outdoors(weather);
        Self { haze_halving_m, key_colour: outdoors.key_colour * MOUNTAIN_KEY, ..outdoors }
    }

    /// Returns all of the shaders' block but the depth maps' part.
    pub(super) fn block(&self, views: &[View], frusta: &[Frustum]) -> ViewBlock {
        // One eye serves both, so that they agree on the haze.
        let eye = views.iter().map(View::eye).sum::<Vec3>() / views.len() as f32;
        let mut block = ViewBlock {
            eye,
            haze_per_m: self.haze_halving_m.recip(),
            haze_start_m: self.haze_start_m,
            haze_colour: self.haze_colour,
            to_key: self.to_key.normalize_or(Vec3::Y),
            key_colour: self.key_colour,
            sky_colour: self.sky_colour,
            bounce_colour: self.bounce_colour,
            ..ViewBlock::zeroed()
        };
        for (matrix, view) in block.clip_from_world.iter_mut().zip(views) {
            *matrix = view.clip_from_world();
        }
        let lit = |lamp: &Lamp| Bounds { min: lamp.position - lamp.reach_m, max: lamp.position + lamp.reach_m };
        let mut lamps: Vec<_> = self.lamps.iter().filter(|lamp| Frustum::any_may_see(frusta, lit(lamp))).collect();
        lamps.sort_by(|a, b| a.position.distance_squared(eye).total_cmp(&b.position.distance_squared(eye)));
        if let Some(shadowed) = lamps.iter().position(|lamp| lamp.casts_shadows) {
            lamps[..=shadowed].rotate_right(1);
            block.lamp_texel = (LAMP_TEXELS as f32).recip();
        }
        for (light, lamp) in block.lamps.iter_mut().zip(lamps) {
            *light = LampLight {
                position: lamp.position,
                inverse_reach: lamp.reach_m.recip(),
                colour: lamp.colour.extend(0.0),
            };
            block.lamp_count += 1;
        }
        block
    }
}
