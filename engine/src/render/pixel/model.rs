//! Models, packed for the pixel-art look.

use std::sync::atomic::{AtomicU64, Ordering};

use fast_srgb8::{f32_to_srgb8, srgb8_to_f32};
use firn_shaders::passes::{FIRST_MOVER, GLOWS, PixelLetter, PixelVertex};
use glam::{UVec3, Vec2, Vec3, Vec3Swizzles};
use half::f16;
use serde::{Deserialize, Serialize};

use super::{Light, Sign};
use crate::error::Result;
use crate::geometry::{Model, Paint, Vertex};
use crate::graph::{Buffer, Draw, Frame};
use crate::math::{Bounds, runs};

/// Drawing this many unseen indices is cheaper than another draw.
const MAX_BRIDGED: u32 = 300;

/// Things and their lights. Each thing has its own outline, and is culled by itself.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PixelModel {
    vertices: Vec<[u32; 5]>,
    indices: Vec<u32>,
    /// Each one's count of indices, and its least and greatest corner.
    things: Vec<(u32, [Vec3; 2])>,
    lights: Vec<Light>,
    signs: Vec<Sign>,
}

/// A [`PixelModel`] ready to draw.
pub struct GpuPixelModel {
    pub(super) vertices: Buffer<PixelVertex>,
    pub(super) indices: Buffer<u32>,
    /// The letters of its signs, if it has any.
    pub(super) letters: Option<Buffer<PixelLetter>>,
    pub(super) lights: Vec<Light>,
    pub(super) bounds: Bounds,
    /// Its lights, and their reflections, show only within this.
    pub(super) lit: Bounds,
    /// No other has it, so a cached shadow can tell what it was drawn from.
    pub(super) number: u64,
    things: Vec<(u32, Bounds)>,
}

impl PixelModel {
    /// Adds a thing. Each triangle takes one colour, that of its middle.
    pub fn add(&mut self, model: &Model) {
        let first_index = self.indices.len();
        let thing = 1 + self.things.len() as u32 % (FIRST_MOVER - 2);
        for (part, pieces) in model.cut_parts() {
            let texture = part.material.drawn_texture();
            if texture.is_none() && pieces.is_none() {
                let first = self.vertices.len() as u32;
                self.vertices.extend(part.vertices.iter().map(|vertex| packed(vertex, vertex.colour, thing)));
                self.indices.extend(part.triangles.as_flattened().iter().map(|index| first + index));
                continue;
            }
            for corners in pieces.unwrap_or_else(|| part.corners().collect()) {
                let middle = corners.iter().map(|corner| corner.uv).sum::<Vec2>() / 3.0;
                let [red, green, blue, _] = texture.as_ref().map_or([u8::MAX; 4], |texture| texture.texel(middle));
                let texel = Vec3::from([red, green, blue].map(srgb8_to_f32));
                self.indices.extend((0..3).map(|corner| self.vertices.len() as u32 + corner));
                self.vertices.extend(corners.iter().map(|corner| packed(corner, corner.colour * texel, thing)));
            }
        }
        let Bounds { min, max } = model.bounds();
        if self.indices.len() > first_index {
            self.things.push(((self.indices.len() - first_index) as u32, [min, max]));
        }
    }

    /// Adds a light, which shines while the model is scenery.
    pub fn add_light(&mut self, light: Light) {
        self.lights.push(light);
    }

    /// Adds a sign, which shows while the model is scenery.
    pub fn add_sign(&mut self, sign: Sign) {
        self.signs.push(sign);
    }

    /// Returns whether a model that was read from a file is safe to draw.
    pub(crate) fn is_whole(&self) -> bool {
        self.things.iter().map(|thing| thing.0 as usize).sum::<usize>() == self.indices.len()
            && self.indices.iter().all(|&index| (index as usize) < self.vertices.len())
    }
}

impl From<&Model> for PixelModel {
    fn from(model: &Model) -> Self {
        let mut packed = Self::default();
        packed.add(model);
        packed
    }
}

/// Gives the smooth look the same shapes in plain colours, as for a world's [chunks](crate::world::Chunk::picture).
impl From<&PixelModel> for Model {
    fn from(packed: &PixelModel) -> Self {
        let mut model = Self::default();
        for corners in packed.indices.as_chunks::<3>().0 {
            let vertices = corners.map(|index| packed.vertices[index as usize]);
            let rgb565 = vertices[0][3] >> 16;
            let paint = Paint::hex((rgb565 >> 11) << 19 | (rgb565 >> 5 & 0x3f) << 10 | (rgb565 & 0x1f) << 3);
            model.add_face(&vertices.map(|[x, y, z, ..]| Vec3::from([x, y, z].map(f32::from_bits))), paint);
        }
        model
    }
}

impl GpuPixelModel {
    /// Uploads a copy of `model`.
    pub fn new(frame: &mut Frame, model: &PixelModel) -> Result<Self> {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let letters: Vec<_> = model.signs.iter().flat_map(Sign::letters).collect();
        Ok(Self {
            letters: (!letters.is_empty()).then(|| frame.buffer_from("pixel letters", &letters)).transpose()?,
            vertices: frame.buffer_from("pixel vertices", bytemuck::cast_slice(&model.vertices))?,
            indices: frame.buffer_from("pixel indices", &model.indices)?,
            lights: model.lights.clone(),
            lit: Bounds::around(model.lights.iter().map(Light::space).flat_map(|space| [space.min, space.max])),
            bounds: Bounds::around(model.things.iter().flat_map(|thing| thing.1)),
            number: MADE.fetch_add(1, Ordering::Relaxed),
            things: model.things.iter().map(|&(count, [min, max])| (count, Bounds { min, max })).collect(),
        })
    }

    /// Returns the draw of the things that are `wanted`, and of a few between them.
    pub(super) fn draw_of(&self, wanted: impl Fn(Bounds) -> bool) -> Draw<'_> {
        let things = if wanted(self.bounds) { &self.things[..] } else { &[] };
        let stretches = things.iter().map(|&(count, bounds)| (count, wanted(bounds)));
        Draw::indexed(&self.indices).runs(runs(stretches, MAX_BRIDGED))
    }
}

/// Packs a colour into five, six and five bits of sRGB.
pub(super) fn rgb565(linear: Vec3) -> u32 {
    let srgb = Vec3::from(linear.to_array().map(|part| f32::from(f32_to_srgb8(part)))) / 255.0;
    let bits = (srgb * Vec3::new(31.0, 63.0, 31.0)).round().as_uvec3();
    bits.x << 11 | bits.y << 5 | bits.z
}

pub(super) fn bits_of(position: Vec3) -> UVec3 {
    bytemuck::cast(position)
}

/// Packs two numbers as `unpackHalf2x16` reads them.
pub(super) fn halves(low: f32, high: f32) -> u32 {
    bytemuck::cast([low, high].map(f16::from_f32))
}

fn packed(vertex: &Vertex, colour: Vec3, thing: u32) -> [u32; 5] {
    let level = (vertex.normal.xz() * 127.0).round().as_ivec2().as_uvec2() & 0xff;
    let corner = u32::from(vertex.uv.x > 0.5) | u32::from(vertex.uv.y > 0.5) << 1;
    let traits = vertex.finish as u32 | (GLOWS * u32::from(vertex.glow > 0.0)) | corner << 4 | thing << 6;
    let [x, y, z] = bits_of(vertex.position).into();
    [x, y, z, level.x | level.y << 8 | rgb565(colour) << 16, traits]
}
