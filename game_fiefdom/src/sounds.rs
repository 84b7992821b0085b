//! The city's sounds, made in code.

use fastrand::Rng;
use firn_engine::feedback::{Feedback, Sound};
use firn_engine::math::Pose;
use glam::{Vec2, Vec3, Vec3Swizzles};

/// A step sounds like the last of these depths that it reaches: a tap on paving, a squeak, and a long crunch.
const DEPTHS_M: [f32; 3] = [0.0, 0.01, 0.1];
const EARSHOT_M: f32 = 7.0;

pub struct CitySounds {
    steps: [Sound; 3],
    scrape: Sound,
    thud: Sound,
    listener: Vec2,
    heard: Feedback,
}

impl CitySounds {
    pub fn new() -> Self {
        Self {
            steps: [grains(0.05, 4000.0, 0.12), grains(0.13, 420.0, 0.5), grains(0.26, 260.0, 0.22)],
            scrape: grains(0.34, 2500.0, 0.7),
            thud: Sound::from_fn(0.16, |seconds| (seconds * 600.0).sin() * (-seconds * 32.0).exp()),
            listener: Vec2::ZERO,
            heard: Feedback::default(),
        }
    }

    /// Footsteps are heard only near this spot.
    pub fn listen_from(&mut self, spot: Vec2) {
        self.listener = spot;
    }

    pub fn footstep(&mut self, at: Vec3, depth_m: f32, rng: &mut Rng) {
        if at.xz().distance(self.listener) < EARSHOT_M {
            let step = &self.steps[DEPTHS_M.iter().rposition(|&min_m| depth_m >= min_m).unwrap_or(0)];
            self.heard.play(step, Some(at), 0.25 + depth_m.min(0.3) * 1.5).pitch =
                0.95 + rng.f32() * 0.2 - depth_m.min(0.4) * 0.6;
        }
    }

    pub fn scrape(&mut self, at: Vec3, rng: &mut Rng) {
        self.heard.play(&self.scrape, Some(at), 0.45).pitch = 0.9 + rng.f32() * 0.2;
    }

    pub fn thud(&mut self, at: Vec3, pitch: f32) {
        self.heard.play(&self.thud, Some(at), 0.6).pitch = pitch;
    }

    pub fn splat(&mut self, at: Vec3) {
        self.thud(at, 1.9);
        self.heard.play(&self.steps[1], Some(at), 0.8).pitch = 1.3;
    }

    /// Takes the sounds that have been played since the last call.
    pub fn take(&mut self, ears: Vec3) -> Feedback {
        self.heard.listener = Pose { position: ears, ..Pose::default() };
        std::mem::take(&mut self.heard)
    }
}

/// Bursts of noise, as crystals break. `brightness` runs from 0, muffled, to 1.
fn grains(length_seconds: f32, per_second: f32, brightness: f32) -> Sound {
    let mut rng = Rng::with_seed(1);
    let mut burst = 1.0;
    let mut filtered = 0.0;
    Sound::from_fn(length_seconds, |seconds| {
        burst = if rng.f32() < per_second / Sound::RATE as f32 { rng.f32() } else { burst * 0.985 };
        filtered += ((rng.f32() * 2.0 - 1.0) * burst - filtered) * brightness;
        let share = seconds / length_seconds;
        filtered * (share * 12.0).min(1.0) * (1.0 - share)
    })
}
