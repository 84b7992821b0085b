//! Falling flakes and drops. They are decoration: the snow's depth does not come from them.

use firn_shaders::passes::Flakes;
use glam::{DVec3, Vec2, Vec3};

use super::{Scene, Shading};
use crate::error::Result;
use crate::graph::{Buffer, Draw, Frame, RasterPass, Target};
use crate::weather::{Precipitation, Weather};

const HEIGHT_M: f32 = 12.0;
const BELOW_FOCUS_M: f32 = 1.5;
/// In a fall of 1 mm an hour.
const FLAKES_PER_M3: f32 = 0.85;
/// The air takes about this long to follow a change in the weather.
const EASING_SECONDS: f32 = 0.6;
/// A drop is drawn as long as it goes in this time.
const STREAK_SECONDS: f32 = 0.025;
/// 32-bit numbers would grow too coarse to move them smoothly, so they start over.
const WRAP: f64 = 8192.0;

/// What is falling, and how far the wind has carried it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Flurry {
    per_m3: f32,
    /// 1 for snow and 0 for rain.
    fluffiness: f32,
    /// Of the slowest.
    velocity: Vec3,
    travelled: DVec3,
    seconds: f64,
    tick_seconds: f32,
}

impl Flurry {
    /// Moves on by a tick of action time. When the wind turns, the flakes turn where they are.
    /// Impossible weather, or time that runs backward, changes nothing.
    pub fn advance(&mut self, weather: &Weather, seconds: f32) {
        if weather.check().is_err() || !(0.0..f32::INFINITY).contains(&seconds) {
            return;
        }
        let (fluffiness, speed) = match weather.falling() {
            Some(Precipitation::Snow) => (1.0, 1.0),
            Some(Precipitation::Sleet) => (0.45, 2.6),
            Some(_) => (0.0, 5.5),
            None => (self.fluffiness, -self.velocity.y),
        };
        let ease = if self.seconds == 0.0 { 1.0 } else { (seconds / EASING_SECONDS).min(1.0) };
        let slant = weather.slant();
        self.velocity = self.velocity.lerp(Vec3::new(slant.x, -1.0, slant.y) * speed, ease);
        self.fluffiness += (fluffiness - self.fluffiness) * ease;
        self.per_m3 += (FLAKES_PER_M3 * weather.precipitation_mm_per_hour.powf(0.75) - self.per_m3) * ease;
        self.travelled = (self.travelled + (self.velocity * seconds).as_dvec3()) % WRAP;
        (self.seconds, self.tick_seconds) = (self.seconds + f64::from(seconds), seconds);
    }

    /// As it is at `blend` between the last two ticks.
    pub(super) fn falling(&self, blend: f32) -> Falling {
        let speed = (-self.velocity.y).max(1e-3);
        Falling {
            per_m3: self.per_m3,
            fluffiness: self.fluffiness,
            slant: Vec2::new(self.velocity.x, self.velocity.z) / speed,
            fallen_m: WRAP as f32 / 512.0 - self.travelled.y as f32 - speed * (1.0 - blend) * self.tick_seconds,
        }
    }

    pub(crate) fn seconds(&self) -> f32 {
        (self.seconds % WRAP) as f32
    }
}

pub struct Falling {
    pub per_m3: f32,
    pub fluffiness: f32,
    pub slant: Vec2,
    /// By the slowest, from a start that keeps it above 0.
    pub fallen_m: f32,
}

pub struct FlakeQuads(Buffer<u32>);

impl FlakeQuads {
    pub fn new(frame: &mut Frame, target: &Target, most: u32) -> Result<Self> {
        frame.load_for::<Flakes>(target)?;
        let quads: Vec<_> = (0..most).flat_map(|flake| [0, 1, 2, 2, 1, 3].map(|corner| flake * 4 + corner)).collect();
        Ok(Self(frame.buffer_from("flake quads", &quads)?))
    }

    pub fn draw(&self, pass: &mut RasterPass, shading: &Shading, scene: &Scene, pixels_high: f32) {
        let Shading { view, shadow_map, overhead_map, noise, .. } = *shading;
        let (flurry @ Flurry { fluffiness, velocity, .. }, blend) = scene.flurry;
        let reach_m = scene.radius_m * 0.7;
        let box_size = Vec3::new(reach_m * 2.0, HEIGHT_M.min(reach_m * 2.0), reach_m * 2.0);
        let box_corner = scene.focus - Vec3::new(reach_m, BELOW_FOCUS_M, reach_m);
        let count = ((flurry.per_m3 * box_size.element_product()) as u32).min(self.0.len() as u32 / 6);
        let early_seconds = (1.0 - blend) * flurry.tick_seconds;
        let flakes = Flakes {
            view,
            shadow_map,
            overhead_map,
            noise,
            box_corner,
            seconds: flurry.seconds() - early_seconds,
            box_size,
            pixels_high,
            travelled: flurry.travelled.as_vec3() - velocity * early_seconds,
            focus_m: scene.focus.distance(view.eye).max(1.0),
            streak: velocity * STREAK_SECONDS * (1.0 - fluffiness),
            fluffiness,
        };
        pass.draw(Draw::indexed(&self.0).range(0..count * 6), flakes);
    }
}
