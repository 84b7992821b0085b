//! The list of what a frame shows.

use glam::Vec3;

use super::mesh::Placed;
use super::{Flurry, GpuModel, Lighting, Surface};
use crate::math::Pose;

/// What to draw. Make it afresh each frame.
pub struct Scene<'a> {
    pub(super) lighting: &'a Lighting,
    pub(super) focus: Vec3,
    pub(super) radius_m: f32,
    pub(super) models: Vec<Placed<'a>>,
    pub(super) surfaces: Vec<&'a dyn Surface>,
    /// With the blend between its last two ticks.
    pub(super) flurry: (Flurry, f32),
}

impl<'a> Scene<'a> {
    /// Shadows and flakes are drawn within `radius_m` of `focus`. A smaller radius gives sharper shadows.
    pub fn new(lighting: &'a Lighting, focus: Vec3, radius_m: f32) -> Self {
        Self { lighting, focus, radius_m, models: Vec::new(), surfaces: Vec::new(), flurry: Default::default() }
    }

    /// Draws `model` once at each pose.
    pub fn model(&mut self, model: &'a GpuModel, poses: &[Pose]) -> &mut Self {
        self.models.push(Placed { model, poses: poses.to_vec() });
        self
    }

    /// Draws a surface, such as the snow.
    pub fn surface(&mut self, surface: &'a dyn Surface) -> &mut Self {
        self.surfaces.push(surface);
        self
    }

    /// Fills the open air with what is falling. `blend` runs from 0, a tick ago, to 1, now.
    pub fn flakes(&mut self, flurry: &Flurry, blend: f32) -> &mut Self {
        self.flurry = (*flurry, blend);
        self
    }
}
