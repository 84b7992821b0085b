//! The flakes and drops in the air. They are decoration: the snow's depth does not come from them.

use glam::{DVec3, Vec2, Vec3};

use super::{Precipitation, Weather};

/// A fall of 1 mm an hour has this many.
const FLAKES_PER_M3: f32 = 0.85;
/// The air takes about this long to follow a change in the weather.
const EASING_SECONDS: f32 = 0.6;
/// 32-bit numbers would grow too coarse to move them smoothly, so they start over.
const WRAP: f64 = 8192.0;

/// What is falling, and how far the wind has carried it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Flurry {
    pub(crate) per_m3: f32,
    /// This is 1 for snow and 0 for rain.
    pub(crate) fluffiness: f32,
    /// The velocity of the slowest flakes.
    pub(crate) velocity: Vec3,
    pub(crate) travelled: DVec3,
    seconds: f64,
    pub(crate) tick_seconds: f32,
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

    /// Returns it as it is at `blend` between the last two ticks.
    pub(crate) fn falling(&self, blend: f32) -> Falling {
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
    /// How far the slowest flakes have fallen, from a start that keeps it above 0.
    pub fallen_m: f32,
}
