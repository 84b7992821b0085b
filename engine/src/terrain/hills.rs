//! Made-up mountains.

use glam::{Mat2, UVec2, Vec2};

use super::Terrain;
use crate::error::Result;
use crate::math::value_noise;

const SIZE_M: f32 = 8192.0;
const SAMPLES: u32 = 513;
const PEAK_M: f32 = 1350.0;
const WAVELENGTH_M: f32 = 2300.0;
const OCTAVES: u32 = 7;

impl Terrain {
    /// Makes a range of mountains, about 8 km wide and 1 km high, which sinks to a plain at its border.
    pub fn hills(seed: u64) -> Result<Self> {
        let mut rng = fastrand::Rng::with_seed(seed);
        let offset = Vec2::new(rng.f32(), rng.f32()) * 100.0;
        Self::from_fn(UVec2::splat(SAMPLES), Vec2::splat(SIZE_M), |at| {
            let inland = (1.0 - (at / SIZE_M * 2.0 - 1.0).powf(2.0)).element_product();
            ridges(at / WAVELENGTH_M + offset) * inland * (2.0 - inland) * PEAK_M
        })
    }
}

/// Returns ridged noise from 0 to about 1. Each octave is strongest on the ridges of the one before, so valleys are smooth.
fn ridges(mut at: Vec2) -> f32 {
    let next_octave = Mat2::from_scale_angle(Vec2::splat(2.03), 0.9);
    let mut amplitude = 0.5;
    let mut roughness = 1.0;
    let mut sum = 0.0;
    for _ in 0..OCTAVES {
        // Two turned copies hide the noise's lattice.
        let noise = value_noise(at) + value_noise(Vec2::from_angle(0.7).rotate(at) + 31.7) - 1.0;
        let ridge = (1.0 - noise.abs() * 1.3).max(0.0).powi(2) * roughness;
        sum += ridge * amplitude;
        roughness = (ridge * 1.25).min(1.0);
        amplitude *= 0.42;
        at = next_octave * at;
    }
    sum
}
