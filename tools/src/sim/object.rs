//! A scene's `[[object]]`s.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use firn_engine::geometry::{Model, Paint};
use firn_engine::snow::{Fixture, Role};
use glam::{Affine3A, Quat, Vec3};
use serde::Deserialize;

use super::limits::{near, unsupported, within};

pub struct Object {
    pub name: String,
    /// Already in its place.
    pub model: Model,
    /// `None` for a thin thing, which the snow ignores.
    pub role: Option<Role>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ObjectEntry {
    name: String,
    kind: Option<String>,
    size: Option<Vec3>,
    model: Option<PathBuf>,
    at: Vec3,
    scale: Option<Vec3>,
    #[serde(default)]
    yaw: f32,
}

impl Object {
    pub fn fixture(&self) -> Option<Fixture> {
        self.role.map(|role| Fixture::new(&self.model, role))
    }
}

impl ObjectEntry {
    pub fn build(self, scene: &Path) -> Result<Object> {
        let (role, colour) = match self.kind.as_deref().unwrap_or("solid").to_lowercase().as_str() {
            "solid" => (Some(Role::Solid), 0xa8604a),
            "walkable" => (Some(Role::Walkable), 0x8a8782),
            "thin" => (None, 0x33363d),
            kind @ ("foliage" | "warm") => unsupported(&format!("`kind` \"{kind}\""))?,
            kind => bail!("`kind` is \"{kind}\", but must be solid, walkable or thin"),
        };
        let scale = self.scale.unwrap_or(Vec3::ONE);
        near("at", &self.at.to_array())?;
        within("yaw", self.yaw, -36_000.0..=36_000.0)?;
        ensure!(
            scale.is_finite() && scale.abs().min_element() > 0.0,
            "`scale` is {scale}, but must be finite and not 0"
        );

        let mut shape = Model::default();
        match (self.size, self.model) {
            (Some(size), None) => {
                size.to_array().into_iter().try_for_each(|metres| within("size", metres, 0.0001..=2000.0))?;
                shape.add_box(size * Vec3::new(-0.5, 0.0, -0.5), size * Vec3::new(0.5, 1.0, 0.5), Paint::hex(colour));
            }
            (None, Some(file)) => shape = Model::load(scene.with_file_name("").join(file))?,
            _ => bail!("it needs either `size` or `model`"),
        }
        let model = shape.placed(Affine3A::from_scale_rotation_translation(
            scale,
            Quat::from_rotation_y(self.yaw.to_radians()),
            self.at,
        ));
        let bounds = model.bounds();
        let reach = bounds.min.abs().max(bounds.max.abs());
        ensure!(
            reach.cmple(Vec3::new(5000.0, 1000.0, 5000.0)).all(),
            "at this `scale` it reaches {reach} m, past the limit of 5 km across and 1 km up"
        );
        Ok(Object { name: self.name, model, role })
    }
}
