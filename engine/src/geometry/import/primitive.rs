//! One glTF primitive as vertices and triangles, in its rest pose.

use glam::{Affine3A, Mat4, Vec2, Vec3};

use super::Parsed;
use super::accessors::{AccessorUsage, Accessors, Array};
use super::materials::{Appearance, Materials};
use super::nodes::RestPose;
use super::schema::{Primitive, TRIANGLE_FAN, TRIANGLE_STRIP, item};
use crate::geometry::shapes::face_normal;
use crate::geometry::{Finish, Model, Vertex};

pub fn add(
    model: &mut Model,
    primitive: &Primitive,
    pose: &RestPose,
    accessors: &Accessors,
    materials: &mut Materials,
) -> Parsed<()> {
    let appearance = materials.appearance(primitive.material)?;
    let reader = Reader { primitive, pose, accessors, draco: accessors.decode_draco(primitive)? };
    let mut vertices = reader.vertices(&appearance)?;
    let mut triangles = reader.triangles(vertices.len())?;
    let mut placements = &pose.placements[..];
    if let Some(moves) = reader.skin(vertices.len())? {
        bend(&mut vertices, &mut triangles, &moves);
        placements = &[Affine3A::IDENTITY];
    }
    if !primitive.attributes.contains_key("NORMAL") {
        shade_flat(&mut vertices, &mut triangles);
    }
    if appearance.is_double_sided {
        add_backs(&mut vertices, &mut triangles);
    }
    let material = appearance.material(&vertices);
    for &placement in placements {
        model.add_placed(&material, &vertices, &triangles, placement);
    }
    Ok(())
}

struct Reader<'a> {
    primitive: &'a Primitive,
    pose: &'a RestPose<'a>,
    accessors: &'a Accessors<'a>,
    draco: Option<draco_core::Mesh>,
}

impl Reader<'_> {
    fn vertices(&self, appearance: &Appearance) -> Parsed<Vec<Vertex>> {
        let Some(positions) = self.attribute("POSITION", AccessorUsage::Vectors(3))? else { return Ok(Vec::new()) };
        let count = positions.len();
        let normals = self.for_each_vertex("NORMAL", AccessorUsage::Vectors(3), count)?;
        let uvs = self.for_each_vertex(&format!("TEXCOORD_{}", appearance.uv_set), AccessorUsage::Vectors(2), count)?;
        let colours = self.for_each_vertex("COLOR_0", AccessorUsage::Colours, count)?;
        let vertex = |index: usize| {
            let colour = colours.as_ref().map_or(&[1.0; 4][..], |all| all.get(index));
            let colour = appearance.tint * Vec3::from_slice(colour).extend(colour.get(3).copied().unwrap_or(1.0));
            let uv = uvs.as_ref().map_or(Vec2::ZERO, |all| Vec2::from_slice(all.get(index)));
            Vertex {
                position: Vec3::from_slice(positions.get(index)),
                normal: normals.as_ref().map_or(Vec3::Y, |all| Vec3::from_slice(all.get(index))),
                uv: appearance.uv_transform.transform_point2(uv),
                colour: colour.truncate(),
                alpha: appearance.vertex_alpha(colour.w),
                glow: 0.0,
                finish: Finish::Plain,
            }
        };
        Ok((0..count).map(vertex).collect())
    }

    fn triangles(&self, vertices: usize) -> Parsed<Vec<[u32; 3]>> {
        let listed: Vec<u32> = match (&self.draco, self.primitive.indices) {
            (Some(mesh), _) => mesh.faces().as_flattened().iter().map(|point| point.0).collect(),
            (None, Some(index)) => self
                .accessors
                .read(index, AccessorUsage::Indices)?
                .numbers
                .into_iter()
                .map(|index| index as u32)
                .collect(),
            (None, None) => (0..vertices as u32).collect(),
        };
        if let Some(stray) = listed.iter().find(|&&index| index as usize >= vertices) {
            return Err(format!("index {stray} is outside its {vertices} vertices"));
        }
        let runs = listed.windows(3);
        Ok(match self.primitive.mode() {
            _ if self.draco.is_some() => listed.as_chunks().0.to_vec(),
            TRIANGLE_STRIP => runs.enumerate().map(|(at, run)| [run[0], run[1 + at % 2], run[2 - at % 2]]).collect(),
            TRIANGLE_FAN => runs.map(|run| [listed[0], run[1], run[2]]).collect(),
            _ => listed.as_chunks().0.to_vec(),
        })
    }

    /// Returns what the skin does to each vertex, if there is one.
    fn skin(&self, count: usize) -> Parsed<Option<Vec<Affine3A>>> {
        if self.pose.joints.is_empty() || !self.primitive.attributes.contains_key("JOINTS_0") {
            return Ok(None);
        }
        let mut sums = vec![Mat4::ZERO; count];
        for set in 0.. {
            let joints = self.for_each_vertex(&format!("JOINTS_{set}"), AccessorUsage::Vectors(4), count)?;
            let weights = self.for_each_vertex(&format!("WEIGHTS_{set}"), AccessorUsage::Vectors(4), count)?;
            let (Some(joints), Some(weights)) = (joints, weights) else { break };
            for (index, sum) in sums.iter_mut().enumerate() {
                for (&joint, &weight) in joints.get(index).iter().zip(weights.get(index)).filter(|pair| *pair.1 > 0.0) {
                    *sum += Mat4::from(*item(&self.pose.joints, joint as usize, "joint")?) * weight;
                }
            }
        }
        // The last element is the total weight. A vertex with none follows the first joint.
        let mean =
            |sum: Mat4| if sum.w_axis.w > 0.0 { Affine3A::from_mat4(sum / sum.w_axis.w) } else { self.pose.joints[0] };
        Ok(Some(sums.into_iter().map(mean).collect()))
    }

    fn for_each_vertex(&self, name: &str, usage: AccessorUsage, count: usize) -> Parsed<Option<Array>> {
        match self.attribute(name, usage)? {
            Some(array) if array.len() != count => Err(format!("it has {count} positions but {} {name}", array.len())),
            array => Ok(array),
        }
    }

    /// Returns an attribute, with its morph targets added by their weights.
    fn attribute(&self, name: &str, usage: AccessorUsage) -> Parsed<Option<Array>> {
        let Some(&index) = self.primitive.attributes.get(name) else { return Ok(None) };
        let draco_id = self.primitive.extensions.draco.as_ref().and_then(|draco| draco.attributes.get(name));
        let mut array = match self.draco.as_ref().zip(draco_id) {
            Some((mesh, &id)) => self.accessors.read_draco(mesh, id, index, usage)?,
            None => self.accessors.read(index, usage)?,
        };
        for (target, &weight) in self.primitive.targets.iter().zip(self.pose.weights) {
            let Some(&index) = target.get(name).filter(|_| weight != 0.0) else { continue };
            let shifts = self.accessors.read(index, usage)?;
            if shifts.len() != array.len() {
                return Err(format!("it has {} {name}, but a morph target has {}", array.len(), shifts.len()));
            }
            for (element, shift) in array.numbers.chunks_mut(array.width).zip(shifts.numbers.chunks(shifts.width)) {
                for (number, shift) in element.iter_mut().zip(shift) {
                    *number += shift * weight;
                }
            }
        }
        Ok(Some(array))
    }
}

/// Moves each vertex in its own way. A triangle that is mirrored still faces outward.
fn bend(vertices: &mut [Vertex], triangles: &mut [[u32; 3]], moves: &[Affine3A]) {
    for (vertex, &placement) in vertices.iter_mut().zip(moves) {
        *vertex = Vertex::mover(placement)(vertex);
    }
    for triangle in triangles {
        if moves[triangle[0] as usize].matrix3.determinant() < 0.0 {
            triangle.swap(1, 2);
        }
    }
}

/// Gives each triangle corners of its own, with its own normal.
fn shade_flat(vertices: &mut Vec<Vertex>, triangles: &mut [[u32; 3]]) {
    let shared = std::mem::take(vertices);
    for triangle in triangles {
        let corners = triangle.map(|index| shared[index as usize]);
        let normal = face_normal(corners.map(|corner| corner.position)).normalize_or(Vec3::Y);
        *triangle = [0, 1, 2].map(|corner| vertices.len() as u32 + corner);
        vertices.extend(corners.map(|corner| Vertex { normal, ..corner }));
    }
}

fn add_backs(vertices: &mut Vec<Vertex>, triangles: &mut Vec<[u32; 3]>) {
    let first_vertex = vertices.len();
    let first_triangle = triangles.len();
    vertices.extend_from_within(..);
    triangles.extend_from_within(..);
    for vertex in &mut vertices[first_vertex..] {
        vertex.normal *= -1.0;
    }
    for triangle in &mut triangles[first_triangle..] {
        *triangle = [triangle[0], triangle[2], triangle[1]].map(|index| index + first_vertex as u32);
    }
}
