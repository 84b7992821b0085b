//! A scene's `[[object]]`s.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use firn_city::Palette;
use firn_city::plan::{Plan, above};
use firn_engine::geometry::{Model, Paint};
use firn_engine::level::{Level, LevelSettings, role_named};
use firn_engine::math::{Bounds, Pose};
use firn_engine::snow::{Fixture, Role};
use firn_engine::terrain::Terrain;
use glam::{Affine3A, FloatExt, Quat, Vec2, Vec3, Vec3Swizzles};
use serde::Deserialize;

use super::limits::{near, within};
use super::scene::Inputs;
use super::shape::{Shape, checked_scale};

const SOLID_COLOUR: u32 = 0xa8604a;

/// One fixture of the scene. The parts of a level are several with one name.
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
#[derive(Clone)]
pub struct Standing<'a> {
    pub object: &'a Object,
    pub fixture: Fixture,
    pub placement: Placement,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ObjectEntry {
    pub name: String,
    kind: Option<String>,
    #[serde(default)]
    roles: BTreeMap<String, String>,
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
    pub later: bool,
}

/// An entry with its shapes in their places, before the scene is raised to keep its floors above y = 0.
pub struct ReadObject {
    pub entry: ObjectEntry,
    pub parts: Vec<(Model, Option<Role>)>,
    /// The box around the top of its floor, if it is a level.
    pub floor: Option<Bounds>,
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

    pub fn orientation(self) -> Quat {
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
    /// `level` says what may count as a floor.
    pub fn read(self, mut level: LevelSettings, terrain: &Terrain, inputs: &mut Inputs) -> Result<ReadObject> {
        let kind = self.kind.as_deref().map(role_named).transpose().context("`kind`")?;
        let colour = match kind.flatten() {
            Some(Role::Walkable) => 0x8a8782,
            Some(Role::Thin) => 0x33363d,
            Some(Role::Foliage) => 0x2a5f43,
            Some(Role::Warm) => 0x4a3b36,
            _ => SOLID_COLOUR,
        };
        self.placement().check()?;
        within("porosity", self.porosity, 0.0..=1.0)?;
        let scale = checked_scale(self.scale)?;
        // It is read at its height above the ground, which is what tells a floor from a roof.
        let foot = if terrain.is_level() { Vec3::ZERO } else { terrain.point(self.at.xz()) };
        level.placement =
            Affine3A::from_scale_rotation_translation(scale, self.placement().orientation(), self.at - foot);
        level.usual_role = kind;
        for (name, word) in &self.roles {
            level.roles.push((name.clone(), role_named(word).context("`roles`")?));
        }

        let (mut parts, mut floor) = match Shape::of(self.size, self.model.as_deref(), Paint::hex(colour), inputs)? {
            Shape::Box(model) => {
                ensure!(self.roles.is_empty(), "`roles` needs a `model`");
                (vec![(model.placed(level.placement), kind.unwrap_or(Some(Role::Solid)))], None)
            }
            Shape::File(path) => {
                let Level { parts, floor, .. } = Level::load_with(path, &level)?;
                (parts.into_iter().map(|part| (part.model, part.role)).collect(), floor)
            }
        };
        for bounds in parts.iter().map(|(model, _)| model.bounds()) {
            let reach = bounds.min.abs().max(bounds.max.abs());
            ensure!(
                reach.cmple(Vec3::new(5000.0, 1000.0, 5000.0)).all(),
                "at this `scale` it reaches {reach} m, past the limit of 5 km across and 1 km up"
            );
        }
        if !terrain.is_level() {
            for (model, _) in &mut parts {
                *model = model.placed(Affine3A::from_translation(foot));
            }
            floor = floor.map(|floor| Bounds { min: floor.min + foot, max: floor.max + foot });
        }
        Ok(ReadObject { entry: self, parts, floor })
    }

    pub fn has_kind(&self) -> bool {
        self.kind.is_some()
    }

    fn placement(&self) -> Placement {
        Placement { at: self.at, yaw: self.yaw, pitch: self.pitch }
    }
}

impl ReadObject {
    /// Lists the corners of the box around each part that the snow takes notice of.
    pub fn corners(&self) -> impl Iterator<Item = Vec3> {
        let boxes = self.parts.iter().filter(|(_, role)| role.is_some()).map(|(model, _)| model.bounds());
        boxes.flat_map(|bounds| [bounds.min, bounds.max])
    }

    pub fn into_objects(self, lift_m: f32) -> impl Iterator<Item = Object> {
        let ObjectEntry { porosity, slippery, glass, heated, later, at, .. } = self.entry;
        let placement = Placement { at: at + Vec3::Y * lift_m, ..self.entry.placement() };
        self.parts.into_iter().map(move |(model, role)| {
            let model = if lift_m > 0.0 { model.placed(Affine3A::from_translation(Vec3::Y * lift_m)) } else { model };
            let nothing = || Fixture::new(&Model::default(), Role::Thin);
            let mut fixture = role.map_or_else(nothing, |role| Fixture::new(&model, role)).porous(porosity);
            fixture = if glass { fixture.glass() } else { fixture };
            fixture = if heated { fixture.heated() } else { fixture };
            fixture = if slippery { fixture.slippery() } else { fixture };
            Object { name: self.entry.name.clone(), model, fixture, later, slippery, placement }
        })
    }
}

pub fn fixtures_of(objects: &[Option<Standing>]) -> Vec<Fixture> {
    objects.iter().flatten().map(|object| object.fixture.clone()).collect()
}
