//! The snow's changes, as Bevy's meshes.

use std::collections::HashMap;

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use firn_engine::feed::{CapKey, SnowPoint, SnowTile};
use firn_engine::glam;
use firn_engine::snow::SnowMesh;

use crate::Firn;

/// These multiply the snow's colour where it is packed as hard as a boot leaves it, and where it is all slush.
const PACKED: Vec3 = Vec3::new(0.66, 0.74, 0.88);
const SLUSH: Vec3 = Vec3::new(0.5, 0.52, 0.54);
/// The densities of fresh snow and of a boot's print.
const DENSITIES: [f32; 2] = [100.0, 330.0];

/// What the snow is drawn with. Insert your own before `Startup`, or change these materials.
#[derive(Resource)]
pub struct SnowMaterials {
    /// For the ground and the caps. The ground's vertex colours darken what is packed or wet.
    pub snow: Handle<StandardMaterial>,
    /// For icicles.
    pub ice: Handle<StandardMaterial>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Part {
    Tile(glam::IVec2),
    Cap(CapKey),
    Icicles(CapKey),
}

impl FromWorld for SnowMaterials {
    fn from_world(world: &mut World) -> Self {
        let mut materials = world.resource_mut::<Assets<StandardMaterial>>();
        let mut add = |base_color, perceptual_roughness| {
            materials.add(StandardMaterial { base_color, perceptual_roughness, ..default() })
        };
        Self { snow: add(Color::linear_rgb(0.9, 0.93, 0.97), 0.85), ice: add(Color::linear_rgb(0.7, 0.85, 1.0), 0.1) }
    }
}

/// Hands this frame's ticks to Firn's device, and replaces the meshes of what has changed.
pub fn renew(
    mut commands: Commands,
    mut firn: NonSendMut<Firn>,
    mut meshes: ResMut<Assets<Mesh>>,
    materials: Res<SnowMaterials>,
    mut shown: Local<HashMap<Part, (Entity, Handle<Mesh>)>>,
) -> Result {
    let Firn { snow, frame, feed } = &mut *firn;
    let changes = feed.changes(frame, snow)?;
    frame.submit()?;

    let mut parts: Vec<_> = changes.tiles.iter().map(|tile| (Part::Tile(tile.key), of_tile(tile))).collect();
    for cap in &changes.caps {
        parts.extend([(Part::Cap(cap.key), of_mesh(&cap.snow)), (Part::Icicles(cap.key), of_mesh(&cap.icicles))]);
    }
    parts.extend(changes.removed_tiles.iter().map(|&key| (Part::Tile(key), None)));
    parts.extend(changes.removed_caps.iter().flat_map(|&key| [(Part::Cap(key), None), (Part::Icicles(key), None)]));
    for (part, mesh) in parts {
        match (shown.get(&part), mesh) {
            (Some((_, handle)), Some(mesh)) => meshes.insert(handle, mesh)?,
            (Some(&(entity, _)), None) => {
                commands.entity(entity).despawn();
                shown.remove(&part);
            }
            (None, Some(mesh)) => {
                let handle = meshes.add(mesh);
                let material = if matches!(part, Part::Icicles(_)) { &materials.ice } else { &materials.snow };
                let entity = commands.spawn((Mesh3d(handle.clone()), MeshMaterial3d(material.clone()))).id();
                shown.insert(part, (entity, handle));
            }
            (None, None) => {}
        }
    }
    Ok(())
}

fn of_tile(tile: &SnowTile) -> Option<Mesh> {
    let vertices = tile.points.iter().map(|point| (point.position, point.normal));
    let colours: Vec<_> = tile.points.iter().map(tint).collect();
    Some(mesh(vertices, tile.triangles())?.with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours))
}

fn of_mesh(SnowMesh { positions, normals, triangles, .. }: &SnowMesh) -> Option<Mesh> {
    mesh(positions.iter().copied().zip(normals.iter().copied()), triangles.iter().copied())
}

/// Returns `None` if there are no triangles. Each vertex is a position and a normal.
fn mesh(
    vertices: impl Iterator<Item = (glam::Vec3, glam::Vec3)>,
    triangles: impl Iterator<Item = [u32; 3]>,
) -> Option<Mesh> {
    let indices = Some(triangles.flatten().collect::<Vec<_>>()).filter(|indices| !indices.is_empty())?;
    let (positions, normals): (Vec<_>, Vec<_>) =
        vertices.map(|(at, normal)| (at.to_array(), normal.to_array())).unzip();
    let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals);
    Some(mesh.with_inserted_indices(Indices::U32(indices)))
}

fn tint(point: &SnowPoint) -> [f32; 4] {
    let packed = ((point.density - DENSITIES[0]) / (DENSITIES[1] - DENSITIES[0])).clamp(0.0, 1.0);
    (Vec3::ONE.lerp(PACKED, packed) * Vec3::ONE.lerp(SLUSH, point.slush)).extend(1.0).to_array()
}
