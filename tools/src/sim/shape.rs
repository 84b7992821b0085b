//! The `size` or the `model` of an object or a stamp, and the `stamp` step.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use firn_engine::geometry::{Model, Paint};
use firn_engine::math::Pose;
use firn_engine::snow::Stamp;
use glam::{Affine3A, Vec3};
use serde::Deserialize;

use super::limits::within;
use super::object::Placement;
use super::scene::Inputs;

pub enum Shape {
    /// It stands on the origin.
    Box(Model),
    File(PathBuf),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stamping {
    size: Option<Vec3>,
    model: Option<PathBuf>,
    pub at: Vec3,
    scale: Option<Vec3>,
    #[serde(default)]
    yaw: f32,
    #[serde(default)]
    pitch: f32,
    #[serde(skip)]
    pub opened: Option<Stamp>,
}

impl Shape {
    pub fn of(size: Option<Vec3>, model: Option<&Path>, paint: Paint, inputs: &mut Inputs) -> Result<Self> {
        match (size, model) {
            (Some(size), None) => {
                size.to_array().into_iter().try_for_each(|metres| within("size", metres, 0.0001..=2000.0))?;
                let mut model = Model::default();
                model.add_box(size * Vec3::new(-0.5, 0.0, -0.5), size * Vec3::new(0.5, 1.0, 0.5), paint);
                Ok(Self::Box(model))
            }
            (None, Some(file)) => Ok(Self::File(inputs.add(file))),
            _ => bail!("it needs either `size` or `model`"),
        }
    }
}

impl Stamping {
    /// Makes the stamp, and returns how many triangles it has.
    pub fn open(&mut self, inputs: &mut Inputs) -> Result<usize> {
        self.placement().check()?;
        let scale = checked_scale(self.scale)?;
        let model = match Shape::of(self.size, self.model.as_deref(), Paint::hex(0), inputs)? {
            Shape::Box(model) => model,
            Shape::File(path) => Model::load(path)?,
        };
        self.opened = Some(Stamp::of_model(&model.placed(Affine3A::from_scale(scale)))?);
        Ok(model.triangles().count())
    }

    pub fn pose(&self) -> Pose {
        Pose { position: self.at, orientation: self.placement().orientation() }
    }

    fn placement(&self) -> Placement {
        Placement { at: self.at, yaw: self.yaw, pitch: self.pitch }
    }
}

pub fn checked_scale(scale: Option<Vec3>) -> Result<Vec3> {
    let scale = scale.unwrap_or(Vec3::ONE);
    ensure!(scale.is_finite() && scale.abs().min_element() > 0.0, "`scale` is {scale}, but must be finite and not 0");
    Ok(scale)
}
