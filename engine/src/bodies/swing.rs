//! When a load leaves the blade, and how fast.

use std::collections::VecDeque;

use glam::{Vec3, Vec3Swizzles};

/// Velocity is measured over this long, to smooth it.
const SMOOTHING_SECONDS: f64 = 0.03;
/// The release comes after the peak, so the peak is remembered for this long.
const PEAK_SECONDS: f64 = 0.08;
const RELEASING_M_PER_S2: f32 = 12.0;
/// A gentler move, or one that only lifts, keeps its load.
const MIN_M_PER_S: f32 = 1.3;
const MIN_LEVEL_M_PER_S: f32 = 0.7;
const GAIN: f32 = 1.2;
const MAX_M_PER_S: f32 = 7.0;

/// The recent path of the load itself, which swings wider and faster than the hands do.
#[derive(Clone, Debug, Default)]
pub struct Swing(VecDeque<PathPoint>);

#[derive(Clone, Copy, Debug)]
struct PathPoint {
    seconds: f64,
    position: Vec3,
    velocity: Vec3,
}

impl Swing {
    pub fn forget(&mut self) {
        self.0.clear();
    }

    /// Returns the velocity to throw at, if the blade is slowing hard.
    pub fn follow(&mut self, position: Vec3, seconds: f32) -> Option<Vec3> {
        let now = self.0.back().map_or(0.0, |last| last.seconds + f64::from(seconds));
        let earlier =
            self.0.iter().rfind(|sample| now - sample.seconds >= SMOOTHING_SECONDS).or(self.0.front()).copied();
        let span = earlier.map_or(1.0, |earlier| (now - earlier.seconds) as f32);
        let velocity = earlier.map_or(Vec3::ZERO, |earlier| (position - earlier.position) / span);
        while self.0.len() > 1 && now - self.0[0].seconds > PEAK_SECONDS {
            self.0.pop_front();
        }
        self.0.push_back(PathPoint { seconds: now, position, velocity });

        let peak = self.0.iter().map(|sample| sample.velocity).max_by(|a, b| a.length().total_cmp(&b.length()))?;
        let slowing = (earlier?.velocity - velocity).dot(peak.try_normalize()?) / span;
        let is_throw =
            peak.length() > MIN_M_PER_S && peak.xz().length() > MIN_LEVEL_M_PER_S && slowing > RELEASING_M_PER_S2;
        is_throw.then(|| (peak * GAIN).clamp_length_max(MAX_M_PER_S))
    }

    pub fn velocity(&self) -> Vec3 {
        self.0.back().map_or(Vec3::ZERO, |last| last.velocity)
    }
}
