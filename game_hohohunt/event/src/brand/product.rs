//! A brand's product, which is buried in place of the wrapped gifts.

use std::path::Path;

use firn_engine::files;
use firn_engine::geometry::Model;
use serde::Deserialize;

const MAX_MEGABYTES: u64 = 16;
/// Ten copies in four passes add 200,000 triangles to a frame, which leaves it within the budget of a Quest 2.
const MAX_TRIANGLES: usize = 5_000;
/// Each is a draw of its own.
const MAX_TEXTURES: usize = 4;
const MAX_TEXTURE_PIXELS: u32 = 2048;
/// A GLB's header, and that of its first chunk, which is the JSON.
const GLB_HEADER_BYTES: usize = 20;

/// The parts of a glTF file that can name other files.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Sources {
    buffers: Vec<Source>,
    images: Vec<Source>,
}

#[derive(Deserialize)]
struct Source {
    uri: Option<String>,
}

pub fn read(path: &Path) -> Result<Model, String> {
    let bytes = files::read(path, MAX_MEGABYTES).map_err(|cause| cause.to_string())?;
    if let Some(name) = other_file(&bytes) {
        return Err(format!("it needs the file {name:?}. Export it as one .glb, with its textures embedded"));
    }
    let model = Model::load(path).map_err(|cause| cause.to_string())?;
    let triangles = model.triangles().count();
    if triangles > MAX_TRIANGLES {
        return Err(format!("it has {triangles} triangles, and the limit is {MAX_TRIANGLES}. Decimate it"));
    }
    let textures = model.textures().count();
    if textures > MAX_TEXTURES {
        return Err(format!("it has {textures} base-colour textures, and the limit is {MAX_TEXTURES}"));
    }
    if let Some(pixels) =
        model.textures().map(|texture| texture.size().max_element()).find(|&pixels| pixels > MAX_TEXTURE_PIXELS)
    {
        return Err(format!("it has a texture of {pixels} pixels, and the limit is {MAX_TEXTURE_PIXELS} each way"));
    }
    if !model.bounds().size().max_element().is_normal() {
        return Err("it has no size".into());
    }
    Ok(model)
}

/// Returns a file that the model refers to, which would not reach a headset. Faults in the JSON are left to the loader.
fn other_file(bytes: &[u8]) -> Option<String> {
    let json = if bytes.starts_with(b"glTF") {
        let length = u32::from_le_bytes(*bytes.get(12..)?.first_chunk()?);
        bytes.get(GLB_HEADER_BYTES..)?.get(..length as usize)?
    } else {
        bytes
    };
    let Sources { buffers, images } = serde_json::from_str(files::decode(json).trim_end_matches('\0')).ok()?;
    buffers.into_iter().chain(images).filter_map(|source| source.uri).find(|uri| !uri.starts_with("data:"))
}
