//! What a glTF material makes of a primitive: its colour, its texture and its holes.

use std::path::Path;
use std::sync::Arc;

use glam::{Affine2, UVec2, Vec2, Vec4};
use rustc_hash::FxHashMap;

use super::accessors::Accessors;
use super::schema::{self, AlphaMode, Gltf, item};
use super::{Parsed, buffers};
use crate::geometry::Vertex;
use crate::geometry::model::Material;
use crate::picture::Picture;

/// The limit for all a file's textures together. It is four of 8192², which take 1 GB.
const MAX_TEXELS: u64 = 1 << 28;
const DEFAULT_CUTOFF: f32 = 0.5;
/// A blended surface with less alpha than this is not there at all.
const MIN_BLENDED_ALPHA: f32 = 0.02;

pub struct Materials<'a> {
    gltf: &'a Gltf,
    accessors: &'a Accessors<'a>,
    path: &'a Path,
    /// The texture of each image. `None` stands for one that cannot be read.
    textures: FxHashMap<usize, Option<Texture>>,
    texels_left: u64,
}

#[derive(Clone)]
struct Texture {
    picture: Arc<Picture>,
    min_alpha: f32,
    max_alpha: f32,
}

pub struct Appearance {
    /// It multiplies the vertex colours.
    pub tint: Vec4,
    pub uv_set: u32,
    pub uv_transform: Affine2,
    pub is_double_sided: bool,
    texture: Option<Texture>,
    alpha_mode: AlphaMode,
    cutoff: f32,
}

impl<'a> Materials<'a> {
    pub fn new(gltf: &'a Gltf, accessors: &'a Accessors, path: &'a Path) -> Self {
        Self { gltf, accessors, path, textures: FxHashMap::default(), texels_left: MAX_TEXELS }
    }

    pub fn appearance(&mut self, material: Option<usize>) -> Parsed<Appearance> {
        let default = schema::GltfMaterial::default();
        let material = material.map_or(Ok(&default), |index| item(&self.gltf.materials, index, "material"))?;
        let base = material.extensions.specular_glossiness.as_ref().unwrap_or(&material.pbr_metallic_roughness);
        let used = base.texture.as_ref();
        let transform = used.and_then(|used| used.extensions.transform.as_ref());
        Ok(Appearance {
            tint: base.factor.map_or(Vec4::ONE, Vec4::from),
            uv_set: transform.and_then(|moved| moved.tex_coord).or(used.map(|used| used.tex_coord)).unwrap_or(0),
            // glTF turns its textures the other way, since v points down.
            uv_transform: transform.map_or(Affine2::IDENTITY, |moved| {
                let scale = moved.scale.map_or(Vec2::ONE, Vec2::from);
                Affine2::from_scale_angle_translation(scale, -moved.rotation, moved.offset.into())
            }),
            is_double_sided: material.double_sided,
            texture: used.map_or(Ok(None), |used| self.texture(used.index))?,
            alpha_mode: material.alpha_mode,
            cutoff: material.alpha_cutoff.unwrap_or(DEFAULT_CUTOFF),
        })
    }

    /// Warns once of each picture that cannot be read.
    fn texture(&mut self, index: usize) -> Parsed<Option<Texture>> {
        let texture = item(&self.gltf.textures, index, "texture")?;
        let webp = texture.extensions.get("EXT_texture_webp");
        let mut offers = [texture].into_iter().chain(webp).chain(texture.extensions.values());
        let Some(image) = offers.find_map(|offer| offer.source) else { return Ok(None) };
        if !self.textures.contains_key(&image) {
            let decoded = self.decode(image).inspect_err(|cause| {
                tracing::warn!("{}: drawn without a texture: image {image}: {cause}", self.path.display());
            });
            self.textures.insert(image, decoded.ok().map(Texture::of));
        }
        Ok(self.textures[&image].clone())
    }

    fn decode(&mut self, image: usize) -> Parsed<Picture> {
        let image = item(&self.gltf.images, image, "image")?;
        let bytes = match (&image.uri, image.buffer_view) {
            (Some(uri), _) => buffers::fetch(uri, self.path)?,
            (None, Some(view)) => self.accessors.view(view)?,
            (None, None) => return Err("it has no data".into()),
        };
        Picture::decode_texture(&bytes, |size: UVec2| {
            let left = self.texels_left.checked_sub(size.as_u64vec2().element_product());
            self.texels_left = left.ok_or(format!("the textures pass the limit of {MAX_TEXELS} texels"))?;
            Ok(())
        })
    }
}

impl Texture {
    fn of(picture: Picture) -> Self {
        let alphas = picture.pixels().iter().map(|texel| texel[3]);
        let (min, max) = alphas.fold((u8::MAX, 0), |(min, max), alpha| (min.min(alpha), max.max(alpha)));
        Self { picture: Arc::new(picture), min_alpha: f32::from(min) / 255.0, max_alpha: f32::from(max) / 255.0 }
    }
}

impl Appearance {
    /// Returns a vertex's alpha, from its colour's. Firn blends nothing, so tinted glass counts as solid.
    pub fn vertex_alpha(&self, alpha: f32) -> f32 {
        match self.alpha_mode {
            AlphaMode::Opaque => 1.0,
            AlphaMode::Mask => alpha,
            AlphaMode::Blend => f32::from(alpha >= MIN_BLENDED_ALPHA),
        }
    }

    /// Returns the material for these vertices. It has a cutoff only if that can make a hole.
    pub fn material(&self, vertices: &[Vertex]) -> Material {
        let texture = self.texture.as_ref();
        let cutoff = match self.alpha_mode {
            AlphaMode::Opaque => 0.0,
            AlphaMode::Mask => self.cutoff,
            AlphaMode::Blend => (DEFAULT_CUTOFF * texture.map_or(1.0, |used| used.max_alpha)).max(MIN_BLENDED_ALPHA),
        };
        let min_texel_alpha = texture.map_or(1.0, |used| used.min_alpha);
        let has_holes = vertices.iter().any(|vertex| vertex.alpha * min_texel_alpha < cutoff);
        Material {
            texture: texture.map(|used| used.picture.clone()),
            cutoff: if has_holes { cutoff } else { 0.0 },
            unlit: false,
        }
    }
}
