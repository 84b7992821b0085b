//! The textures that give snow its grain.

use glam::{Vec3, Vec4};

use super::noise;
use crate::error::{Result, require};
use crate::graph::{Frame, Image, Rgba8};
use crate::picture::Picture;

/// How snow looks from near by. Both textures tile, at world x and z.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SnowGrain {
    /// The base colour of all snow, which is linear. Default: a cool white.
    pub colour: Vec3,
    /// Red takes the white from 0.8 to 1.1. Green and blue are a slope. Alpha is the coverage at
    /// which a spot turns white, so it should take each value equally often. Default: made in code.
    pub noise: Option<Picture>,
    /// The width that it is laid at. Default: 4.35.
    pub noise_m: f32,
    /// Red and green are a finer slope. Alpha marks the crystals that sparkle, and blue says from
    /// where each does. Default: made in code.
    pub detail: Option<Picture>,
    /// The width that it is laid at. Default: 0.45.
    pub detail_m: f32,
    /// It has faded out this far from the eye. Default: 6.
    pub detail_reach_m: f32,
    /// How bright the crystals are. Default: 1.
    pub sparkle: f32,
}

impl Default for SnowGrain {
    fn default() -> Self {
        Self {
            colour: Vec3::new(0.9, 0.92, 0.96),
            noise: None,
            noise_m: 4.35,
            detail: None,
            detail_m: 0.45,
            detail_reach_m: 6.0,
            sparkle: 1.0,
        }
    }
}

pub struct GrainTextures {
    pub noise: Image<Rgba8>,
    pub detail: Image<Rgba8>,
    /// The textures' scales, as `view.glsl` has them.
    pub scales: Vec4,
    pub colour: Vec3,
}

impl GrainTextures {
    pub fn new(
        frame: &mut Frame,
        SnowGrain { colour, noise, noise_m, detail, detail_m, detail_reach_m, sparkle }: &SnowGrain,
    ) -> Result<Self> {
        let scales = Vec4::new(noise_m.recip(), detail_m.recip(), detail_reach_m.recip(), *sparkle);
        require!(
            scales.is_finite() && scales.min_element() >= 0.0,
            "the grain's widths and reach must be above 0, and its sparkle 0 or more"
        );
        require!(*colour == colour.clamp(Vec3::ZERO, Vec3::ONE), "the snow's colour is {colour}, but must be 0 to 1");
        Ok(Self {
            colour: *colour,
            noise: frame.texture("noise", &noise.clone().unwrap_or_else(noise::tiling))?,
            detail: frame.texture("detail", &detail.clone().unwrap_or_else(noise::crystals))?,
            scales,
        })
    }
}
