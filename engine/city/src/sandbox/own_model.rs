//! A player's own model, in the form that a save holds.

use firn_engine::geometry::{Model, Paint};
use firn_engine::render::pixel::PixelModel;
use firn_engine::{Error, Result};
use glam::{Vec2, Vec3, vec2};
use serde::{Deserialize, Serialize};

const MAX_TRIANGLES: usize = 50_000;
const MAX_REACH_M: f32 = 15.0;

/// A model with one colour to a triangle, which needs no other file.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct OwnModel {
    name: String,
    /// Each has three corners, and then its linear colour.
    triangles: Vec<[Vec3; 4]>,
}

impl OwnModel {
    /// Copies a model that is in metres, and stands it on the origin. It may have 50,000 triangles, and be 30 m wide and 15 m tall.
    pub fn new(name: &str, model: &Model) -> Result<Self> {
        let bounds = model.bounds();
        let foot = bounds.centre().with_y(bounds.min.y);
        let plain = Model::from(&PixelModel::from(model));
        let triangles =
            plain.triangles().map(|[a, b, c]| [a.position - foot, b.position - foot, c.position - foot, a.colour]);
        let own = Self { name: name.to_owned(), triangles: triangles.collect() };
        own.check().map(|()| own)
    }

    /// Returns the name that it was given.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn check(&self) -> Result<()> {
        let count = self.triangles.len();
        let fault = if !(1..=MAX_TRIANGLES).contains(&count) {
            format!("has {count} triangles, but must have 1 to {MAX_TRIANGLES}")
        } else if !self.triangles.as_flattened().iter().all(|part| part.abs().cmple(Vec3::splat(MAX_REACH_M)).all()) {
            format!("reaches more than {MAX_REACH_M} m from its foot")
        } else {
            return Ok(());
        };
        Err(Error::Invalid(format!("the model \"{}\" {fault}", self.name)))
    }

    /// Returns half of its width and depth.
    pub(super) fn half_size(&self) -> Vec2 {
        let corners = self.triangles.iter().flat_map(|triangle| &triangle[..3]);
        corners.fold(Vec2::ZERO, |half, corner| half.max(vec2(corner.x, corner.z).abs()))
    }

    pub(super) fn model(&self) -> Model {
        let mut model = Model::default();
        for &[a, b, c, colour] in &self.triangles {
            model.add_face(&[a, b, c], Paint::of_linear(colour));
        }
        model
    }
}
