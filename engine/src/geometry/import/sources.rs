//! The bytes and pictures that a glTF file refers to.

use std::path::Path;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::UVec2;
use gltf::Document;
use gltf::buffer::Source;
use rustc_hash::FxHashMap;

use super::{MAX_MEGABYTES, Parsed, check};
use crate::files;
use crate::picture::Picture;

/// The limit for all a file's textures together. It is four of 8192², which take 1 GB.
const MAX_TEXELS: u64 = 1 << 28;

pub struct Sources<'a> {
    pub path: &'a Path,
    pub buffers: Vec<Vec<u8>>,
    document: &'a Document,
    pictures: FxHashMap<usize, Option<Arc<Picture>>>,
    texels_left: u64,
}

impl<'a> Sources<'a> {
    pub fn open(document: &'a Document, mut blob: Option<Vec<u8>>, path: &'a Path) -> Parsed<Self> {
        let stated = document.buffers().map(|buffer| buffer.length() as u64).fold(0, u64::saturating_add);
        if stated > MAX_MEGABYTES << 20 {
            return Err(format!("its buffers are larger than the limit of {MAX_MEGABYTES} MB"));
        }
        let buffers = document.buffers().map(|buffer| {
            let mut bytes = match buffer.source() {
                Source::Uri(uri) => fetch(uri, path)?,
                Source::Bin => blob.take().unwrap_or_default(),
            };
            if bytes.len() < buffer.length() {
                return Err(format!("buffer {} has {} of its {} bytes", buffer.index(), bytes.len(), buffer.length()));
            }
            bytes.truncate(buffer.length());
            bytes.shrink_to_fit();
            Ok(bytes)
        });
        Ok(Self {
            path,
            buffers: buffers.collect::<Parsed<_>>()?,
            document,
            pictures: FxHashMap::default(),
            texels_left: MAX_TEXELS,
        })
    }

    /// Warns once of a picture that cannot be read.
    pub fn picture(&mut self, index: usize) -> Option<Arc<Picture>> {
        if !self.pictures.contains_key(&index) {
            let warn = |cause: &String| tracing::warn!("{}: drawn without a texture: {cause}", self.path.display());
            let picture = self.decode(index).inspect_err(warn).ok().map(Arc::new);
            self.pictures.insert(index, picture);
        }
        self.pictures[&index].clone()
    }

    fn decode(&mut self, index: usize) -> Parsed<Picture> {
        let image = &self.document.as_json().images[index];
        let bytes = match (&image.uri, image.buffer_view.and_then(|view| self.document.views().nth(view.value()))) {
            (Some(uri), _) => fetch(uri, self.path)?,
            (None, Some(view)) if check::fits(&view, 0, 1, 1) => {
                self.buffers[view.buffer().index()][view.offset()..][..view.length()].to_vec()
            }
            _ => return Err(format!("image {index} has no data")),
        };
        let admit = |size: UVec2| {
            let left = self.texels_left.checked_sub(size.as_u64vec2().element_product());
            self.texels_left = left.ok_or(format!("the textures pass the limit of {MAX_TEXELS} texels"))?;
            Ok(())
        };
        Picture::decode(&bytes, admit).map_err(|cause| format!("image {index}: {cause}"))
    }
}

fn fetch(uri: &str, model: &Path) -> Parsed<Vec<u8>> {
    if uri.starts_with("data:") {
        let (_, encoded) = uri.split_once(";base64,").ok_or("a data URI is not base64")?;
        return BASE64_STANDARD.decode(encoded).map_err(|cause| cause.to_string());
    }
    let name = urlencoding::decode(uri).map_err(|cause| format!("{uri}: {cause}"))?;
    files::read(&model.parent().unwrap_or(model).join(&*name), MAX_MEGABYTES).map_err(|error| error.to_string())
}
