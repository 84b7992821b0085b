//! A model in main memory.

use std::borrow::Cow;
use std::sync::Arc;

use glam::{Affine3A, Mat3, Vec2, Vec3};

use super::Finish;
use crate::math::Bounds;
use crate::picture::Picture;

/// A corner of a [`Model`]'s triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Vertex {
    /// Its position, in metres.
    pub position: Vec3,
    /// Its normal, of unit length.
    pub normal: Vec3,
    /// Where it lies in the base-colour texture.
    pub(crate) uv: Vec2,
    /// Its linear colour, which multiplies the texture.
    pub colour: Vec3,
    /// Multiplies the texture's alpha, before that is tested against the material's cutoff.
    pub(crate) alpha: f32,
    /// The light that it gives off, as a multiple of its colour.
    pub(crate) glow: f32,
    /// What the pixel-art look makes of it.
    pub(crate) finish: Finish,
}

/// Coloured, textured triangles. They face the side from which they run anticlockwise.
#[derive(Clone, Debug, Default)]
pub struct Model {
    pub(crate) parts: Vec<Part>,
}

/// The triangles that share a material, and so a draw.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub material: Material,
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Material {
    pub texture: Option<Arc<Picture>>,
    /// Where there is less alpha than this, there is a hole.
    pub cutoff: f32,
    /// The texture shows as it is, whatever the light.
    pub unlit: bool,
}

impl Model {
    /// Adds a copy of `other`, moved by `placement`. A mirrored copy still faces outward.
    pub fn add(&mut self, other: &Model, placement: Affine3A) {
        for part in &other.parts {
            self.add_placed(&part.material, &part.vertices, &part.triangles, placement);
        }
    }

    /// Returns a copy moved by `placement`.
    pub fn placed(&self, placement: Affine3A) -> Self {
        let mut copy = Self::default();
        copy.add(self, placement);
        copy
    }

    /// Returns the box around all its triangles.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.triangles().flatten().map(|corner| corner.position))
    }

    /// Lists every triangle, as its three corners.
    pub fn triangles(&self) -> impl Iterator<Item = [Vertex; 3]> {
        self.parts.iter().flat_map(Part::corners)
    }

    /// Lists its base-colour textures.
    pub fn textures(&self) -> impl Iterator<Item = &Picture> {
        self.parts.iter().filter_map(|part| part.material.texture.as_deref())
    }

    /// Returns a copy with only the triangles that are kept, which count as [`Self::triangles`] lists them.
    pub(crate) fn filtered(&self, is_kept: impl Fn(usize) -> bool) -> Self {
        let mut indices = 0..;
        let filtered = |part: &Part| {
            let mut vertices = Vec::new();
            let mut renumbered = vec![None; part.vertices.len()];
            let mut renumber = |corner: u32| {
                *renumbered[corner as usize].get_or_insert_with(|| {
                    vertices.push(part.vertices[corner as usize]);
                    vertices.len() as u32 - 1
                })
            };
            let kept = part.triangles.iter().zip(&mut indices).filter(|&(_, index)| is_kept(index));
            let triangles: Vec<_> = kept.map(|(corners, _)| corners.map(&mut renumber)).collect();
            (!triangles.is_empty()).then(|| Part { material: part.material.clone(), vertices, triangles })
        };
        Self { parts: self.parts.iter().filter_map(filtered).collect() }
    }

    pub(crate) fn add_placed(
        &mut self,
        material: &Material,
        vertices: &[Vertex],
        triangles: &[[u32; 3]],
        placement: Affine3A,
    ) {
        if triangles.is_empty() {
            return;
        }
        let index = self.parts.iter().position(|part| part.material == *material).unwrap_or_else(|| {
            self.parts.push(Part { material: material.clone(), vertices: Vec::new(), triangles: Vec::new() });
            self.parts.len() - 1
        });
        let part = &mut self.parts[index];
        let first = part.vertices.len() as u32;
        let mirrors = placement.matrix3.determinant() < 0.0;
        part.triangles.extend(
            triangles.iter().map(|&[a, b, c]| if mirrors { [a, c, b] } else { [a, b, c] }.map(|index| first + index)),
        );
        part.vertices.extend(vertices.iter().map(Vertex::mover(placement)));
    }
}

impl Material {
    /// Returns the texture, with no dark colours in its holes to show as a fringe.
    pub fn drawn_texture(&self) -> Option<Cow<'_, Picture>> {
        let texture = self.texture.as_deref()?;
        let min_alpha = (self.cutoff * 255.0).ceil() as u8;
        Some(if min_alpha > 0 { Cow::Owned(texture.bled_into_holes(min_alpha)) } else { Cow::Borrowed(texture) })
    }
}

impl Part {
    /// Lists every triangle, as its three corners.
    pub fn corners(&self) -> impl Iterator<Item = [Vertex; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|index| self.vertices[index as usize]))
    }
}

impl Vertex {
    /// Returns a function that moves a vertex by `placement`, and turns its normal to match.
    pub(super) fn mover(placement: Affine3A) -> impl Fn(&Self) -> Self {
        // Cofactors turn normals as the inverse transpose does, and exist even for a flattened model.
        let [x, y, z] = [0, 1, 2].map(|axis| Vec3::from(placement.matrix3.col(axis)));
        let outward = if placement.matrix3.determinant() < 0.0 { -1.0 } else { 1.0 };
        let turn = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * outward;
        move |vertex| Self {
            position: placement.transform_point3(vertex.position),
            normal: (turn * vertex.normal).normalize_or(Vec3::Y),
            ..*vertex
        }
    }
}
