//! Spray and glitter. It is decoration, and carries no snow.

use fastrand::Rng;
use firn_shaders::passes::{Mote, Powder as DrawPowder};
use glam::Vec3;

use super::Shading;
use crate::graph::{Draw, RasterPass};

const MAX_GRAINS: usize = 1500;
const GRAVITY: Vec3 = Vec3::new(0.0, -6.0, 0.0);
const DRAG_PER_SECOND: f32 = 1.3;
const GOLDEN_RADIANS: f32 = 2.399_963;
/// One grain in this many is a wide, faint puff.
const PUFF_EVERY: usize = 7;

/// Grains in the air, which slow, sink and fade within a second or so.
#[derive(Clone, Debug)]
pub struct Powder {
    grains: Vec<PowderGrain>,
    rng: Rng,
    /// The grains are this many times as large as snow's, and last and hang in the air as much longer.
    scale: f32,
}

#[derive(Clone, Copy, Debug)]
struct PowderGrain {
    mote: Mote,
    velocity: Vec3,
    seconds_left: f32,
}

impl Default for Powder {
    fn default() -> Self {
        Self { grains: Vec::new(), rng: Rng::with_seed(0), scale: 1.0 }
    }
}

impl Powder {
    /// Makes grains that are larger and hang longer, for what is seen from far off.
    pub fn sparks() -> Self {
        Self { scale: 3.0, ..Self::default() }
    }

    /// Sends glowing grains off from `at` in a round shell, as a firework does.
    pub fn burst(&mut self, at: Vec3, m_per_s: f32, count: usize, glow: Vec3) {
        for index in 0..count {
            let way = Vec3::X.rotate_z((self.rng.f32() * 2.0 - 1.0).asin()).rotate_y(index as f32 * GOLDEN_RADIANS);
            self.spray(at, way * m_per_s, 0.0, 1, glow);
        }
    }

    /// Sends grains off from about `at`, at about `velocity`, scattering by `spread` m/s.
    /// With a `glow` they have that colour, and with 0 they are lit as snow.
    pub fn spray(&mut self, at: Vec3, velocity: Vec3, spread: f32, count: usize, glow: Vec3) {
        for index in 0..count.min(MAX_GRAINS - self.grains.len()) {
            let [offset, scatter] =
                [(); 2].map(|()| Vec3::from_array([(); 3].map(|()| self.rng.f32() + self.rng.f32() - 1.0)));
            let (radius_m, opacity) =
                if index % PUFF_EVERY == PUFF_EVERY - 1 { (0.09, 0.16) } else { (0.009 * self.scale.powf(1.5), 1.0) };
            self.grains.push(PowderGrain {
                mote: Mote { position: at + offset * 0.14, radius_m: radius_m * (0.5 + self.rng.f32()), glow, opacity },
                velocity: velocity * (0.55 + self.rng.f32() * 0.6) + scatter * spread,
                seconds_left: (0.5 + self.rng.f32() * 0.7) * self.scale.sqrt(),
            });
        }
    }

    /// Moves on by a tick of action time.
    pub fn tick(&mut self, seconds: f32) {
        self.grains.retain_mut(|grain| {
            grain.velocity += (GRAVITY / self.scale - grain.velocity * DRAG_PER_SECOND) * seconds;
            grain.mote.position += grain.velocity * seconds;
            grain.seconds_left -= seconds;
            grain.seconds_left > 0.0 && grain.mote.position.y > 0.0
        });
    }

    pub(super) fn motes(&self) -> impl Iterator<Item = Mote> {
        let faded = |grain: &PowderGrain| Mote {
            opacity: grain.mote.opacity * (grain.seconds_left * 3.0).min(1.0),
            ..grain.mote
        };
        self.grains.iter().map(faded)
    }

    pub(super) fn draw(&self, pass: &mut RasterPass, shading: &Shading) {
        let Shading { view, shadow_map, overhead_map, noise, .. } = *shading;
        let motes = &pass.stage(&self.motes().collect::<Vec<_>>());
        pass.draw(Draw::vertices(motes.len() as u32 * 6), DrawPowder { view, shadow_map, overhead_map, noise, motes });
    }
}
