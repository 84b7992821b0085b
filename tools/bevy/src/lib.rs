//! A Bevy plugin in which Firn simulates the snow and Bevy draws it. `docs/own-engine.md` describes it.
//!
//! Add [`FirnPlugin`], and insert a [`Firn`] as non-send data. Firn has a Vulkan device of its own.
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod meshes;

use bevy::prelude::*;
pub use firn_engine;
use firn_engine::feed::SnowFeed;
use firn_engine::geometry::{Model, Paint};
use firn_engine::glam;
use firn_engine::graph::{Frame, GpuSettings};
use firn_engine::jobs::Jobs;
use firn_engine::math::Pose;
use firn_engine::snow::{Fixture, Snow, SnowSettings, Stamp};
pub use meshes::SnowMaterials;

/// Ticks the snow after each `FixedUpdate`, and keeps an entity with a mesh for each of its tiles and caps.
pub struct FirnPlugin;

/// The simulation. Edit it, and give it its weather, from `FixedUpdate`.
pub struct Firn {
    /// The field.
    pub snow: Snow,
    /// The device that it runs on, for the calls that need that.
    pub frame: Frame,
    feed: SnowFeed,
}

/// Presses a shape into the snow in every tick, at its entity's place and rotation.
#[derive(Component)]
#[require(Transform)]
pub struct MarksSnow(pub Stamp);

impl Plugin for FirnPlugin {
    fn build(&self, app: &mut App) {
        let has_snow = |firn: Option<NonSend<Firn>>| firn.is_some();
        app.add_systems(PreStartup, |world: &mut World| _ = world.init_resource::<SnowMaterials>())
            .add_systems(FixedPostUpdate, tick.run_if(has_snow))
            .add_systems(Update, meshes::renew.run_if(has_snow));
    }
}

impl Firn {
    /// Opens a device, and lays a field among the fixtures.
    pub fn new(settings: &SnowSettings, fixtures: Vec<Fixture>) -> firn_engine::Result<Self> {
        let mut frame = Frame::open(&GpuSettings::default(), &Jobs::default())?;
        Ok(Self { snow: Snow::new(&mut frame, settings, fixtures)?, feed: SnowFeed::new(&mut frame)?, frame })
    }
}

/// Copies a mesh's triangles, moved by `transform`, for a [`Fixture`] or a [`Stamp`].
pub fn model_of(mesh: &Mesh, transform: Transform) -> Result<Model> {
    let mut model = Model::default();
    for triangle in mesh.triangles()? {
        model.add_face(&triangle.vertices.map(|corner| corner.to_array().into()), Paint::hex(0xffffff));
    }
    Ok(model.placed(glam::Affine3A::from_cols_array(&transform.compute_affine().to_cols_array())))
}

fn tick(
    mut firn: NonSendMut<Firn>,
    markers: Query<(Entity, &MarksSnow)>,
    transforms: TransformHelper,
    time: Res<Time>,
) -> Result {
    let Firn { snow, frame, .. } = &mut *firn;
    for (entity, MarksSnow(stamp)) in &markers {
        // A `GlobalTransform` is renewed only once a frame, which may have many ticks.
        let (_, rotation, translation) = transforms.compute_global_transform(entity)?.to_scale_rotation_translation();
        let orientation = glam::Quat::from_array(rotation.to_array());
        snow.stamp(stamp, Pose { position: translation.to_array().into(), orientation })?;
    }
    Ok(snow.tick(frame, time.delta_secs())?)
}
