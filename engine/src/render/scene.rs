//! The list of what a frame shows.

use glam::{Mat4, Vec3, Vec4};

use super::mesh::Placed;
use super::text::Label;
use super::{GpuModel, Lighting, Powder};
use crate::math::Pose;
use crate::snow::Snow;
use crate::weather::Flurry;

/// What to draw. Make it afresh each frame.
pub struct Scene<'a> {
    pub(super) lighting: &'a Lighting,
    pub(super) focus: Vec3,
    pub(super) radius_m: f32,
    pub(super) models: Vec<Placed<'a>>,
    pub(super) fields: Vec<&'a Snow>,
    pub(super) labels: Vec<Label>,
    pub(super) powder: Vec<&'a Powder>,
    /// What is falling, with the blend between its last two ticks.
    pub(super) flurry: (Flurry, f32),
}

impl<'a> Scene<'a> {
    /// Makes an empty scene. Shadows and flakes are drawn within `radius_m` of `focus`. A smaller radius gives sharper
    /// shadows.
    pub fn new(lighting: &'a Lighting, focus: Vec3, radius_m: f32) -> Self {
        Self {
            lighting,
            focus,
            radius_m,
            models: Vec::new(),
            fields: Vec::new(),
            labels: Vec::new(),
            powder: Vec::new(),
            flurry: Default::default(),
        }
    }

    /// Draws `model` once at each pose.
    pub fn model(&mut self, model: &'a GpuModel, poses: &[Pose]) -> &mut Self {
        self.scaled_model(model, poses.iter().map(|&pose| (pose, Vec3::ONE)))
    }

    /// Draws as [`Self::model`] does, with each copy scaled along its own axes. Scales must be positive.
    pub fn scaled_model(&mut self, model: &'a GpuModel, copies: impl IntoIterator<Item = (Pose, Vec3)>) -> &mut Self {
        let placements = copies.into_iter().map(|(pose, scale)| pose.world_from_local() * Mat4::from_scale(scale));
        self.models.push(Placed { model, placements: placements.collect() });
        self
    }

    /// Writes lines of `text`, each centred and `line_m` high, the first with its middle at `pose`.
    /// They read from the side that +z points to, and are not lit. `colour` is linear, with
    /// opacity. It has Latin, Greek and Cyrillic letters, and others show as �.
    pub fn text(&mut self, text: impl Into<String>, pose: Pose, line_m: f32, colour: Vec4) -> &mut Self {
        self.labels.push(Label { text: text.into(), pose, line_m, colour });
        self
    }

    /// Returns whether [`Self::text`] has this letter.
    pub fn can_write(letter: char) -> bool {
        crate::lettering::can_write(letter)
    }

    /// Draws spray.
    pub fn powder(&mut self, powder: &'a Powder) -> &mut Self {
        self.powder.push(powder);
        self
    }

    /// Draws a field of snow.
    pub fn surface(&mut self, snow: &'a Snow) -> &mut Self {
        self.fields.push(snow);
        self
    }

    /// Fills the open air with what is falling. `blend` runs from 0, a tick ago, to 1, now.
    pub fn flakes(&mut self, flurry: &Flurry, blend: f32) -> &mut Self {
        self.flurry = (*flurry, blend);
        self
    }
}
