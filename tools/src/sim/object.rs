//! A scene's `[[object]]`s.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use firn_city::Palette;
use firn_city::plan::{Plan, above};
use firn_engine::geometry::{Model, Paint};
use firn_engine::math::Pose;
use firn_engine::snow::{Fixture, Role};
use glam::{Affine3A, FloatExt, Quat, Vec2, Vec3};
use serde::Deserialize;

use super::limits::{near, within};
use super::scene::Inputs;

const SOLID_COLOUR: u32 = 0xa8604a;

pub struct Object {
    pub name: String,
    /// Its shape, already in its place.
    pub model: Model,
    pub fixture: Fixture,
    /// It is not there until a `place` step.
    pub later: bool,
    pub slippery: bool,
    pub placement: Placement,
}

/// Where an object stands. Its angles are in degrees.
#[derive(Clone, Copy, Default)]
pub struct Placement {
    pub at: Vec3,
    pub yaw: f32,
    pub pitch: f32,
}

/// An object that is in the field, where it is now.
pub struct Standing<'a> {
    pub object: &'a Object,
    pub fixture: Fixture,
    pub placement: Placement,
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
    #[serde(default)]
    pitch: f32,
    #[serde(default)]
    porosity: f32,
    #[serde(default)]
    slippery: bool,
    #[serde(default)]
    glass: bool,
    #[serde(default)]
    heated: bool,
    #[serde(default)]
    later: bool,
}

impl Object {
    /// Returns a map's buildings, and its water if it has any, with its north-west corner at the origin.
    pub fn of_map(plan: &Plan) -> Vec<Self> {
        let object = |name: &str, model: Model, role| {
            let model = model.placed(Affine3A::from_translation(above(-plan.bounds[0], 0.0)));
            let fixture = Fixture::new(&model, role);
            Self { name: name.into(), fixture, model, later: false, slippery: false, placement: Placement::default() }
        };
        let water = Some(plan.water_surface(Paint::hex(Palette::default().water)))
            .filter(|model| model.triangles().next().is_some());
        let water = water.map(|model| object("map water", model, Role::Warm));
        [object("map", plan.building_masses(Paint::hex(SOLID_COLOUR)), Role::Solid)].into_iter().chain(water).collect()
    }
}

impl Placement {
    pub fn check(self) -> Result<()> {
        near("at", &self.at.to_array())?;
        within("yaw", self.yaw, -36_000.0..=36_000.0)?;
        within("pitch", self.pitch, -360.0..=360.0)
    }

    pub fn lerp(self, other: Self, share: f32) -> Self {
        Self {
            at: self.at.lerp(other.at, share),
            yaw: self.yaw.lerp(other.yaw, share),
            pitch: self.pitch.lerp(other.pitch, share),
        }
    }

    fn orientation(self) -> Quat {
        Quat::from_rotation_y(self.yaw.to_radians()) * Quat::from_rotation_x(self.pitch.to_radians())
    }
}

impl<'a> Standing<'a> {
    pub fn new(object: &'a Object) -> Self {
        Self { object, fixture: object.fixture.clone(), placement: object.placement }
    }

    /// Returns the motion from where the scene put it to where it is.
    pub fn motion(&self) -> Pose {
        let first = self.object.placement;
        let orientation = self.placement.orientation() * first.orientation().inverse();
        Pose { position: self.placement.at - orientation * first.at, orientation }
    }

    pub fn move_to(&mut self, placement: Placement) {
        self.placement = placement;
        self.fixture = self.fixture.posed(self.motion());
    }

    /// Returns about how far its fastest point goes on the way to a placement.
    pub fn travel_m(&self, to: Placement) -> f32 {
        let bounds = self.object.model.bounds();
        let radius_m = bounds.centre().distance(self.object.placement.at) + bounds.size().length() / 2.0;
        let turn = Vec2::new(to.yaw - self.placement.yaw, to.pitch - self.placement.pitch);
        to.at.distance(self.placement.at).max(turn.length().to_radians() * radius_m)
    }
}

impl ObjectEntry {
    pub fn build(self, inputs: &mut Inputs) -> Result<Object> {
        let (role, colour) = match self.kind.as_deref().unwrap_or("solid").to_lowercase().as_str() {
            "solid" => (Role::Solid, SOLID_COLOUR),
            "walkable" => (Role::Walkable, 0x8a8782),
            "thin" => (Role::Thin, 0x33363d),
            "foliage" => (Role::Foliage, 0x2a5f43),
            "warm" => (Role::Warm, 0x4a3b36),
            kind => bail!("`kind` is \"{kind}\", but must be solid, walkable, thin, foliage or warm"),
        };
        let scale = self.scale.unwrap_or(Vec3::ONE);
        let placement = Placement { at: self.at, yaw: self.yaw, pitch: self.pitch };
        placement.check()?;
        within("porosity", self.porosity, 0.0..=1.0)?;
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
            (None, Some(file)) => shape = Model::load(inputs.add(&file))?,
            _ => bail!("it needs either `size` or `model`"),
        }
        let model = shape.placed(Affine3A::from_scale_rotation_translation(scale, placement.orientation(), self.at));
        let bounds = model.bounds();
        let reach = bounds.min.abs().max(bounds.max.abs());
        ensure!(
            reach.cmple(Vec3::new(5000.0, 1000.0, 5000.0)).all(),
            "at this `scale` it reaches {reach} m, past the limit of 5 km across and 1 km up"
        );
        let mut fixture = Fixture::new(&model, role).porous(self.porosity);
        fixture = if self.glass { fixture.glass() } else { fixture };
        fixture = if self.heated { fixture.heated() } else { fixture };
        fixture = if self.slippery { fixture.slippery() } else { fixture };
        Ok(Object { name: self.name, model, fixture, later: self.later, slippery: self.slippery, placement })
    }
}
