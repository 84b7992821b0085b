//! Models on the GPU, and their draws.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use firn_shaders::passes::{
    Caster, MeshBackdrop, MeshCutoutDepth, MeshDepth, MeshLit, MeshPicture, MeshSnow, MeshVertex,
};
use glam::{Mat4, UVec2, Vec3};
use half::f16;

use super::Shading;
use super::depth_maps::MapView;
use crate::error::Result;
use crate::geometry::{Model, Vertex};
use crate::graph::{Buffer, Draw, Frame, Image, RasterPass, Srgba8};
use crate::math::{Bounds, Pose};
use crate::picture::Picture;

/// A [`Model`] ready to draw.
pub struct GpuModel {
    vertices: Buffer<MeshVertex>,
    indices: Buffer<u32>,
    parts: Vec<GpuPart>,
    pub(super) bounds: Bounds,
    /// No other has it, so a kept depth map can tell what it was drawn from.
    pub(super) number: u64,
}

struct GpuPart {
    corners: Range<u32>,
    texture: Option<Image<Srgba8>>,
    cutoff: f32,
    unlit: f32,
}

impl GpuModel {
    /// Uploads a copy of `model`.
    pub fn new(frame: &mut Frame, model: &Model) -> Result<Self> {
        static MADE: AtomicU64 = AtomicU64::new(1);
        let mut vertices = Vec::new();
        let mut indices = Vec::new();
        let mut parts = Vec::new();
        for part in &model.parts {
            let first_vertex = vertices.len() as u32;
            let first_corner = indices.len() as u32;
            indices.extend(part.triangles.as_flattened().iter().map(|index| first_vertex + index));
            vertices.extend(part.vertices.iter().map(packed));
            // Only the textured shaders cut holes, so a plain part that has some gets a white texel.
            let white = || Cow::Owned(Picture::from_fn(UVec2::ONE, |_| [u8::MAX; 4]));
            let picture = part.material.drawn_texture().or_else(|| (part.material.cutoff > 0.0).then(white));
            let texture = picture.map(|picture| frame.texture("base colour", &picture)).transpose()?;
            let cutoff = part.material.cutoff;
            let unlit = part.material.unlit.into();
            parts.push(GpuPart { corners: first_corner..indices.len() as u32, texture, cutoff, unlit });
        }
        Ok(Self {
            vertices: frame.buffer_from("model vertices", &vertices)?,
            indices: frame.buffer_from("model indices", &indices)?,
            parts,
            bounds: model.bounds(),
            number: MADE.fetch_add(1, Ordering::Relaxed),
        })
    }
}

fn packed(&Vertex { position, normal, uv, colour, alpha, glow, .. }: &Vertex) -> MeshVertex {
    let [glow, alpha] = [glow, alpha].map(|value| u32::from(f16::from_f32(value).to_bits()));
    MeshVertex { position, u: uv.x, normal, v: uv.y, colour, glow_alpha: glow | alpha << 16 }
}

pub(super) struct Placed<'a> {
    pub model: &'a GpuModel,
    pub placements: Vec<Mat4>,
}

impl<'a> Placed<'a> {
    pub fn new(model: &'a GpuModel, copies: impl IntoIterator<Item = (Pose, Vec3)>) -> Self {
        let placements = copies.into_iter().map(|(pose, scale)| pose.world_from_local() * Mat4::from_scale(scale));
        Self { model, placements: placements.collect() }
    }

    /// Lists the space of each copy.
    pub fn bounds(&self) -> impl Iterator<Item = Bounds> {
        self.placements.iter().map(|placement| self.model.bounds.placed(placement))
    }

    pub fn draw_depth(&self, pass: &mut RasterPass, &MapView { clip_from_world, frustum }: &MapView) {
        let GpuModel { vertices, indices, parts, .. } = self.model;
        let Some(world_from_model) = &self.stage_seen(pass, |bounds| frustum.may_see(bounds)) else { return };
        // Neighbouring parts that have no holes share a draw.
        for run in parts.chunk_by(|a, b| a.cutoff == 0.0 && b.cutoff == 0.0) {
            let corners = run[0].corners.start..run[run.len() - 1].corners.end;
            let draw = Draw::indexed(indices).range(corners).instances(world_from_model.len() as u32);
            match run[0] {
                GpuPart { texture: Some(ref base_colour), cutoff, .. } if cutoff > 0.0 => {
                    let caster = &Caster { clip_from_world };
                    pass.draw(draw, MeshCutoutDepth { caster, base_colour, vertices, world_from_model, cutoff })
                }
                _ => pass.draw(draw, MeshDepth { vertices, world_from_model, clip_from_world }),
            };
        }
    }

    pub fn draw_lit(&self, pass: &mut RasterPass, shading: &Shading) {
        let GpuModel { vertices, indices, parts, .. } = self.model;
        let Shading { view, shadow_map, overhead_map, lamp_map, noise, .. } = *shading;
        let Some(world_from_model) = &self.stage_seen(pass, |bounds| shading.may_show(bounds)) else { return };
        for &GpuPart { ref corners, ref texture, cutoff, unlit } in parts {
            let draw = Draw::indexed(indices).range(corners.clone()).instances(world_from_model.len() as u32);
            match texture {
                Some(base_colour) => pass.draw(
                    draw,
                    MeshPicture {
                        view,
                        shadow_map,
                        overhead_map,
                        lamp_map,
                        noise,
                        base_colour,
                        vertices,
                        world_from_model,
                        cutoff,
                        unlit,
                    },
                ),
                None => pass.draw(
                    draw,
                    MeshLit { view, shadow_map, overhead_map, lamp_map, noise, vertices, world_from_model },
                ),
            };
        }
    }

    pub fn draw_as_snow(&self, pass: &mut RasterPass, shading: &Shading) {
        let GpuModel { vertices, indices, .. } = self.model;
        let Shading { view, shadow_map, overhead_map, lamp_map, noise, detail, .. } = *shading;
        let Some(world_from_model) = &self.stage_seen(pass, |bounds| shading.may_show(bounds)) else { return };
        pass.draw(
            Draw::indexed(indices).instances(world_from_model.len() as u32),
            MeshSnow { view, shadow_map, overhead_map, lamp_map, noise, detail, vertices, world_from_model },
        );
    }

    pub fn draw_as_backdrop(&self, pass: &mut RasterPass, &Shading { view, .. }: &Shading) {
        let GpuModel { vertices, indices, .. } = self.model;
        let world_from_model = &pass.stage(&self.placements);
        pass.draw(Draw::indexed(indices), MeshBackdrop { view, vertices, world_from_model });
    }

    /// Stages the placements that may be seen, if there are any.
    fn stage_seen(&self, pass: &mut RasterPass, may_see: impl Fn(Bounds) -> bool) -> Option<Buffer<Mat4>> {
        let seen: Vec<_> =
            self.placements.iter().copied().filter(|placed| may_see(self.model.bounds.placed(placed))).collect();
        (!seen.is_empty()).then(|| pass.stage(&seen))
    }
}
