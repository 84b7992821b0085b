//! The list of what a frame shows.

use glam::Vec3;

use super::mesh::Placed;
use super::{GpuModel, Lighting, Surface};
use crate::math::Pose;

/// What to draw. Make it afresh each frame.
pub struct Scene<'a> {
    pub(super) lighting: &'a Lighting,
    pub(super) focus: Vec3,
    pub(super) radius_m: f32,
    pub(super) models: Vec<Placed<'a>>,
    pub(super) surfaces: Vec<&'a dyn Surface>,
    pub(super) flakes_per_m3: f32,
    pub(super) seconds: f64,
}

impl<'a> Scene<'a> {
    /// Shadows and flakes are drawn within `radius_m` of `focus`. A smaller radius gives sharper shadows.
    pub fn new(lighting: &'a Lighting, focus: Vec3, radius_m: f32) -> Self {
        Self { lighting, focus, radius_m, models: Vec::new(), surfaces: Vec::new(), flakes_per_m3: 0.0, seconds: 0.0 }
    }

    /// Draws `model` once at each pose.
    pub fn model(&mut self, model: &'a GpuModel, poses: &[Pose]) -> &mut Self {
        self.dusted_model(model, poses, 0.0)
    }

    /// As [`Self::model`], with faces that see the sky whitened: `dusting` runs from none at 0 to
    /// all at 1. This is paint, with no depth or mass.
    pub fn dusted_model(&mut self, model: &'a GpuModel, poses: &[Pose], dusting: f32) -> &mut Self {
        self.models.push(Placed { model, poses: poses.to_vec(), dusting });
        self
    }

    /// Draws a surface, such as the snow.
    pub fn surface(&mut self, surface: &'a dyn Surface) -> &mut Self {
        self.surfaces.push(surface);
        self
    }

    /// Fills the open air with falling flakes, as they are at `seconds` of action time.
    pub fn flakes(&mut self, per_m3: f32, seconds: f64) -> &mut Self {
        (self.flakes_per_m3, self.seconds) = (per_m3, seconds);
        self
    }
}
