//! One glTF primitive as vertices and triangles.

use glam::{Affine2, Affine3A, Vec2, Vec3, Vec4};
use gltf::accessor::DataType::{F32, U8, U16, U32};
use gltf::accessor::Dimensions::{self, Scalar};
use gltf::material::AlphaMode;
use gltf::mesh::Mode;
use gltf::{Primitive, Semantic};

use super::sources::Sources;
use super::{Parsed, check};
use crate::geometry::model::Material;
use crate::geometry::shapes::face_normal;
use crate::geometry::{Model, Vertex};

/// An upper bound, known before anything is read.
pub fn corner_count(primitive: &Primitive) -> usize {
    let vertices = primitive.get(&Semantic::Positions).map_or(0, |positions| positions.count());
    let listed = primitive.indices().map_or(vertices, |indices| indices.count());
    listed.saturating_mul(if primitive.mode() == Mode::Triangles { 1 } else { 3 }).max(vertices)
}

pub fn add(model: &mut Model, primitive: &Primitive, placement: Affine3A, sources: &mut Sources) -> Parsed<()> {
    if !matches!(primitive.mode(), Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan) {
        tracing::warn!("{}: skipped {:?}; only triangles are drawn", sources.path.display(), primitive.mode());
        return Ok(());
    }
    let mut vertices = read_vertices(primitive, &sources.buffers)?;
    let mut triangles = read_triangles(primitive, &sources.buffers, vertices.len() as u32)?;
    if primitive.get(&Semantic::Normals).is_none() {
        shade_flat(&mut vertices, &mut triangles);
    }
    let paint = primitive.material();
    if paint.double_sided() {
        add_backs(&mut vertices, &mut triangles);
    }
    let texture = paint.pbr_metallic_roughness().base_color_texture();
    let material = Material {
        texture: texture.and_then(|info| sources.picture(info.texture().source().index())),
        cutoff: if paint.alpha_mode() == AlphaMode::Opaque { 0.0 } else { paint.alpha_cutoff().unwrap_or(0.5) },
        unlit: false,
    };
    model.add_placed(&material, &vertices, &triangles, placement);
    Ok(())
}

fn read_vertices(primitive: &Primitive, buffers: &[Vec<u8>]) -> Parsed<Vec<Vertex>> {
    let surface = primitive.material().pbr_metallic_roughness();
    let tint = Vec4::from(surface.base_color_factor()).truncate();
    let texture = surface.base_color_texture();
    let transform = texture.as_ref().and_then(|info| info.texture_transform());
    let uv_set =
        transform.as_ref().and_then(|moved| moved.tex_coord()).or(texture.as_ref().map(|info| info.tex_coord()));
    let uv_set = uv_set.unwrap_or(0);
    // glTF turns its textures the other way, since v points down.
    let move_uv = transform.map_or(Affine2::IDENTITY, |moved| {
        Affine2::from_scale_angle_translation(moved.scale().into(), -moved.rotation(), moved.offset().into())
    });

    let count = primitive.get(&Semantic::Positions).map_or(0, |positions| positions.count());
    for (semantic, shapes, types) in [
        (Semantic::Positions, &[Dimensions::Vec3][..], &[F32][..]),
        (Semantic::Normals, &[Dimensions::Vec3], &[F32]),
        (Semantic::TexCoords(uv_set), &[Dimensions::Vec2], &[F32, U8, U16]),
        (Semantic::Colors(0), &[Dimensions::Vec3, Dimensions::Vec4], &[F32, U8, U16]),
    ] {
        let Some(accessor) = primitive.get(&semantic) else { continue };
        check::accessor(&accessor, shapes, types)?;
        if accessor.count() != count {
            return Err(format!("it has {count} positions but {} {semantic:?}", accessor.count()));
        }
    }

    let reader = primitive.reader(|buffer| Some(&buffers[buffer.index()]));
    let mut normals = reader.read_normals().into_iter().flatten();
    let mut uvs = reader.read_tex_coords(uv_set).into_iter().flat_map(|uvs| uvs.into_f32());
    let mut colours = reader.read_colors(0).into_iter().flat_map(|colours| colours.into_rgb_f32());
    let vertex = |position: [f32; 3]| Vertex {
        position: position.into(),
        normal: normals.next().map_or(Vec3::Y, Vec3::from),
        uv: move_uv.transform_point2(uvs.next().map_or(Vec2::ZERO, Vec2::from)),
        colour: tint * colours.next().map_or(Vec3::ONE, Vec3::from),
        glow: 0.0,
        finish: Default::default(),
    };
    Ok(reader.read_positions().into_iter().flatten().take(count).map(vertex).collect())
}

fn read_triangles(primitive: &Primitive, buffers: &[Vec<u8>], vertices: u32) -> Parsed<Vec<[u32; 3]>> {
    let listed: Vec<u32> = match primitive.indices() {
        Some(accessor) => {
            check::accessor(&accessor, &[Scalar], &[U8, U16, U32])?;
            let indices = primitive.reader(|buffer| Some(&buffers[buffer.index()])).read_indices();
            indices.into_iter().flat_map(|indices| indices.into_u32()).take(accessor.count()).collect()
        }
        None => (0..vertices).collect(),
    };
    if let Some(stray) = listed.iter().find(|&&index| index >= vertices) {
        return Err(format!("index {stray} is outside its {vertices} vertices"));
    }
    Ok(match primitive.mode() {
        Mode::TriangleStrip => {
            listed.windows(3).enumerate().map(|(nth, run)| [run[0], run[1 + nth % 2], run[2 - nth % 2]]).collect()
        }
        Mode::TriangleFan => listed.windows(3).map(|run| [listed[0], run[1], run[2]]).collect(),
        _ => listed.as_chunks().0.to_vec(),
    })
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
    let (first_vertex, first_triangle) = (vertices.len(), triangles.len());
    vertices.extend_from_within(..);
    triangles.extend_from_within(..);
    vertices[first_vertex..].iter_mut().for_each(|vertex| vertex.normal *= -1.0);
    for triangle in &mut triangles[first_triangle..] {
        *triangle = [triangle[0], triangle[2], triangle[1]].map(|index| index + first_vertex as u32);
    }
}
