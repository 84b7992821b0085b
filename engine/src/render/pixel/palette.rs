//! The ramps of colour for a time of day. They blend as the hours pass; pixels never do.

use bytemuck::Zeroable;
use firn_shaders::passes::{OVERLAY_BANDS, Palette, RAMP_STEPS};
use glam::Vec3;

use crate::weather::Weather;

/// One kind of light, in sRGB.
#[derive(Clone, Copy)]
struct Ramp {
    /// The snow's colours, from dark to light. Level snow takes the fourth.
    snow: [Vec3; RAMP_STEPS as usize],
    /// What a level, white solid would look like.
    gain: Vec3,
    /// What a black solid would look like.
    lift: Vec3,
}

const NIGHT: Ramp = ramp([0x32345a, 0x484a78, 0x605f92, 0x7b78ab, 0xa29cc8], 0x585c8c, 0x080918);
/// Low cloud sends the city's glow back down.
const CLOUDY_NIGHT: Ramp = ramp([0x3c3c64, 0x555383, 0x706b9d, 0x8c85b5, 0xb3abd2], 0x666494, 0x0b0a1c);
const DUSK: Ramp = ramp([0x444d82, 0x5d69a2, 0x7985bc, 0x97a1d2, 0xc2c4e8], 0x7f84b8, 0x0e0e22);
const SHADE: Ramp = ramp([0x56669c, 0x6f86bc, 0x8aa3d2, 0xa6bde2, 0xc4d6ef], 0xa4b2dc, 0x0c1024);
const OVERCAST: Ramp = ramp([0x737e9f, 0x929fbc, 0xb2bed5, 0xd2dae8, 0xf3f5f9], 0xd4d9e6, 0x10121c);
const LOW_SUN: Ramp = ramp([0x7f7eb4, 0xa598c2, 0xd0b2c2, 0xf2d0bc, 0xfff0d0], 0xffcfa8, 0x180c14);
const HIGH_SUN: Ramp = ramp([0x8299c8, 0xa2b9de, 0xc4d4ea, 0xe7ebef, 0xfffcec], 0xfffaea, 0x141010);
/// The brightest ring of each hue. Even its top step is short of white, so prints still read.
const LAMPS: [Ramp; 4] = [
    ramp([0x8a6f94, 0xbb8e92, 0xe0b090, 0xf5d3a0, 0xfcefcb], 0xffd49c, 0x1c0e08),
    ramp([0x7c80a8, 0xa4a8c4, 0xcdcdd8, 0xeeeadc, 0xfdfaec], 0xf4f0dc, 0x14120c),
    ramp([0x70406c, 0x9c4c70, 0xc85c70, 0xec7678, 0xffa090], 0xff7468, 0x240408),
    ramp([0x3c6080, 0x488890, 0x5cb09c, 0x7cd8ac, 0xb0f4c8], 0x70f0b0, 0x02180e),
];
/// How far each ring goes from the dark toward the lamp's own ramp.
const RINGS: [f32; 3] = [0.3, 0.64, 1.0];
/// These scale a solid's gain at each step. Shadows turn toward blue and violet, and highlights toward yellow.
const SHADING: [Vec3; RAMP_STEPS as usize] = [
    Vec3::new(0.4, 0.37, 0.5),
    Vec3::new(0.6, 0.57, 0.69),
    Vec3::new(0.81, 0.79, 0.86),
    Vec3::ONE,
    Vec3::new(1.2, 1.18, 1.08),
];

/// An overlay's bands, in sRGB.
const OVERLAY: [Vec3; OVERLAY_BANDS as usize] = [
    Vec3::new(0.16, 0.1, 0.3),
    Vec3::new(0.2, 0.33, 0.58),
    Vec3::new(0.13, 0.56, 0.56),
    Vec3::new(0.4, 0.76, 0.38),
    Vec3::new(0.93, 0.87, 0.25),
    Vec3::new(0.98, 0.55, 0.2),
];

/// Returns how much lamps count for, from 0 by day to 1 by night.
pub fn darkness(weather: &Weather) -> f32 {
    between(weather, 1.0, -3.5)
}

pub fn palette(weather: &Weather) -> Palette {
    let day = SHADE.toward(OVERCAST, weather.cloud);
    let twilight = NIGHT.toward(CLOUDY_NIGHT, weather.cloud).toward(DUSK, between(weather, -11.0, -2.0));
    let shade = twilight.toward(day, between(weather, -2.0, 8.0));
    let sun = LOW_SUN.toward(HIGH_SUN, between(weather, 5.0, 22.0));
    let sun = shade.toward(sun, between(weather, 0.0, 4.0) * (1.0 - weather.cloud.powi(3)));
    let rings = LAMPS.into_iter().flat_map(|lamp| RINGS.map(|share| shade.toward(lamp, share)));
    // A heavy fall veils everything.
    let veil = (weather.precipitation_mm_per_hour / 50.0).min(0.14);

    let mut palette = Palette {
        sky: shade.snow[2].extend(1.0),
        haze: shade.snow[3].midpoint(shade.snow[4]).extend(1.0),
        overlay: OVERLAY.map(|band| band.extend(1.0)),
        ..Palette::zeroed()
    };
    let steps = [shade, sun].into_iter().chain(rings).flat_map(|ramp| (0..SHADING.len()).map(move |step| (ramp, step)));
    for (entry, (ramp, step)) in steps.enumerate() {
        palette.snow[entry] = ramp.snow[step].extend(1.0);
        palette.gains[entry] = (ramp.gain * SHADING[step] * (1.0 - veil)).extend(1.0);
        palette.lifts[entry] = (ramp.lift * SHADING[step]).lerp(shade.snow[2], veil).extend(1.0);
    }
    palette
}

/// Returns a share that runs from 0 to 1 as the sun goes between two elevations.
fn between(weather: &Weather, from_degrees: f32, to_degrees: f32) -> f32 {
    ((weather.sun.elevation_degrees as f32 - from_degrees) / (to_degrees - from_degrees)).clamp(0.0, 1.0)
}

impl Ramp {
    fn toward(self, other: Self, share: f32) -> Self {
        Self {
            snow: std::array::from_fn(|step| self.snow[step].lerp(other.snow[step], share)),
            gain: self.gain.lerp(other.gain, share),
            lift: self.lift.lerp(other.lift, share),
        }
    }
}

const fn ramp([a, b, c, d, e]: [u32; 5], gain: u32, lift: u32) -> Ramp {
    const fn rgb(hex: u32) -> Vec3 {
        let [_, red, green, blue] = hex.to_be_bytes();
        Vec3::new(red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0)
    }
    Ramp { snow: [rgb(a), rgb(b), rgb(c), rgb(d), rgb(e)], gain: rgb(gain), lift: rgb(lift) }
}
