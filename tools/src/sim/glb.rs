//! Writing the snow's meshes as one binary glTF file.

use anyhow::{Context, Result};
use firn_engine::snow::SnowMesh;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde_json::{Value, json};

/// These are glTF's own numbers.
const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const VERTEX_BUFFER: u32 = 34962;
const INDEX_BUFFER: u32 = 34963;

#[derive(Clone, Copy)]
pub enum Material {
    Snow,
    Ice,
}

pub struct GlbWriter {
    /// The field's corner and size. The texture coordinates run from 0 to 1 over it, so that the exported maps fit.
    field_m: [Vec2; 2],
    /// Every position is lowered by this, back to the scene file's heights.
    lift_m: f32,
    binary: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
    meshes: Vec<Value>,
}

impl GlbWriter {
    pub fn new(field_m: [Vec2; 2], lift_m: f32) -> Self {
        Self { field_m, lift_m, binary: Vec::new(), views: Vec::new(), accessors: Vec::new(), meshes: Vec::new() }
    }

    /// Adds a node with a mesh, unless that is empty.
    pub fn add(&mut self, name: &str, mesh: &SnowMesh, material: Material) {
        let SnowMesh { positions, normals, triangles, .. } = mesh;
        if triangles.is_empty() {
            return;
        }
        let positions: &Vec<_> = &positions.iter().map(|position| position - Vec3::Y * self.lift_m).collect();
        let [corner_m, size_m] = self.field_m;
        let on_maps: Vec<_> = positions.iter().map(|position| (position.xz() - corner_m) / size_m).collect();
        let attributes = json!({
            "POSITION": self.accessor(bytemuck::cast_slice(positions), "VEC3", positions.len()),
            "NORMAL": self.accessor(bytemuck::cast_slice(normals), "VEC3", normals.len()),
            "TEXCOORD_0": self.accessor(bytemuck::cast_slice(&on_maps), "VEC2", on_maps.len()),
        });
        let placed = self.accessors.len() - 3;
        self.accessors[placed]["min"] = json!(positions.iter().copied().fold(Vec3::MAX, Vec3::min));
        self.accessors[placed]["max"] = json!(positions.iter().copied().fold(Vec3::MIN, Vec3::max));
        let indices = self.accessor(bytemuck::cast_slice(triangles), "SCALAR", triangles.len() * 3);
        let primitive = json!({ "attributes": attributes, "indices": indices, "material": material as usize });
        self.meshes.push(json!({ "name": name, "primitives": [primitive] }));
    }

    fn accessor(&mut self, bytes: &[u8], shape: &str, count: usize) -> usize {
        let (component, target) = if shape == "SCALAR" { (UNSIGNED_INT, INDEX_BUFFER) } else { (FLOAT, VERTEX_BUFFER) };
        let index = self.views.len();
        self.views
            .push(json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len(), "target": target }));
        self.binary.extend(bytes);
        self.accessors.push(json!({ "bufferView": index, "componentType": component, "type": shape, "count": count }));
        index
    }

    /// `copyright` is the credit for a map that the snow lies on.
    pub fn finish(self, copyright: Option<&str>) -> Result<Vec<u8>> {
        let material = |name: &str, colour: [f32; 4], roughness: f32| {
            let surface = json!({ "baseColorFactor": colour, "metallicFactor": 0, "roughnessFactor": roughness });
            json!({ "name": name, "pbrMetallicRoughness": surface, "alphaMode": if colour[3] < 1.0 { "BLEND" } else { "OPAQUE" } })
        };
        let node = |(index, mesh): (usize, &Value)| json!({ "name": mesh["name"], "mesh": index });
        let mut document =
            json!({ "asset": { "version": "2.0", "generator": concat!("Firn ", env!("CARGO_PKG_VERSION")) } });
        if let Some(credit) = copyright {
            document["asset"]["copyright"] = credit.into();
        }
        // glTF allows no empty list, so a field with no snow has none of these.
        if !self.meshes.is_empty() {
            document["scene"] = json!(0);
            document["scenes"] = json!([{ "nodes": Value::from_iter(0..self.meshes.len()) }]);
            document["nodes"] = self.meshes.iter().enumerate().map(node).collect();
            document["meshes"] = self.meshes.into();
            document["materials"] =
                json!([material("snow", [0.9, 0.93, 0.97, 1.0], 0.85), material("ice", [0.75, 0.88, 1.0, 0.7], 0.1)]);
            document["accessors"] = self.accessors.into();
            document["bufferViews"] = self.views.into();
            document["buffers"] = json!([{ "byteLength": self.binary.len() }]);
        }
        let mut text = serde_json::to_vec(&document)?;
        text.resize(text.len().next_multiple_of(4), b' ');

        let length =
            |bytes: usize| u32::try_from(bytes).map(u32::to_le_bytes).context("a glTF file holds at most 4 GB");
        let mut chunks = Vec::new();
        for (kind, bytes) in
            [(b"JSON", &text), (b"BIN\0", &self.binary)].into_iter().filter(|(_, bytes)| !bytes.is_empty())
        {
            chunks.extend(length(bytes.len())?.iter().chain(kind).chain(bytes));
        }
        Ok([b"glTF", &2_u32.to_le_bytes(), &length(chunks.len() + 12)?, &chunks[..]].concat())
    }
}
