//! The bytes that a glTF file holds or refers to.

use std::path::Path;

use draco_gltf::{MeshoptFilter, MeshoptMode, meshopt};

use super::schema::{BufferView, Gltf, Meshopt};
use super::{MAX_MEGABYTES, Parsed};
use crate::files;

const GLB_HEADER_BYTES: usize = 12;

/// Returns the JSON and the binary chunk of a GLB file, or all of any other file and no chunk.
///
/// Exporters get the padding and the total length wrong, so only each chunk's own length counts.
pub fn split_glb(bytes: &[u8]) -> Parsed<(&[u8], &[u8])> {
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes, &[]));
    }
    let first = bytes.get(GLB_HEADER_BYTES..).and_then(|chunks| split_chunk(chunks, b"JSON"));
    let (json, rest) = first.ok_or("it is cut short, or is not GLB version 2")?;
    Ok((json, split_chunk(rest, b"BIN\0").unwrap_or_default().0))
}

/// Returns the first chunk's data, and what follows it.
fn split_chunk<'a>(bytes: &'a [u8], kind: &[u8; 4]) -> Option<(&'a [u8], &'a [u8])> {
    let (length, rest) = bytes.split_first_chunk()?;
    rest.strip_prefix(kind)?.split_at_checked(u32::from_le_bytes(*length) as usize)
}

/// Loads every buffer, with what meshopt has compressed put back in its place.
pub fn load(gltf: &Gltf, mut blob: &[u8], path: &Path) -> Parsed<Vec<Vec<u8>>> {
    let stated = gltf.buffers.iter().map(|buffer| buffer.byte_length as u64).fold(0, u64::saturating_add);
    if stated > MAX_MEGABYTES << 20 {
        return Err(format!("its buffers are larger than the limit of {MAX_MEGABYTES} MB"));
    }
    let mut buffers = Vec::new();
    for (index, buffer) in gltf.buffers.iter().enumerate() {
        let is_fallback = buffer.extensions.meshopt.as_ref().is_some_and(|meshopt| meshopt.fallback);
        let mut bytes = match &buffer.uri {
            _ if is_fallback => vec![0; buffer.byte_length],
            Some(uri) => fetch(uri, path)?,
            None => std::mem::take(&mut blob).to_vec(),
        };
        if bytes.len() < buffer.byte_length {
            return Err(format!("buffer {index} has {} of its {} bytes", bytes.len(), buffer.byte_length));
        }
        bytes.truncate(buffer.byte_length);
        bytes.shrink_to_fit();
        buffers.push(bytes);
    }
    for (index, view) in gltf.buffer_views.iter().enumerate() {
        if let Some(packed) = &view.extensions.meshopt {
            decompress(&mut buffers, view, packed).map_err(|cause| format!("buffer view {index}: {cause}"))?;
        }
    }
    Ok(buffers)
}

fn decompress(buffers: &mut [Vec<u8>], view: &BufferView, packed: &Meshopt) -> Parsed<()> {
    fn stretch(buffers: &mut [Vec<u8>], buffer: usize, offset: usize, length: usize) -> Parsed<&mut [u8]> {
        let bytes = buffers.get_mut(buffer).and_then(|bytes| bytes.get_mut(offset..)?.get_mut(..length));
        bytes.ok_or_else(|| "it reaches outside its buffer".into())
    }
    let source = stretch(buffers, packed.buffer, packed.byte_offset, packed.byte_length)?.to_vec();
    let target = stretch(buffers, view.buffer, view.byte_offset, view.byte_length)?;
    let decoded = MeshoptMode::from_name(&packed.mode).and_then(|mode| {
        let filter = MeshoptFilter::from_name(packed.filter.as_deref().unwrap_or("NONE"))?;
        meshopt::decode_buffer_view(target, &source, mode, filter, packed.count, packed.byte_stride)
    });
    decoded.map_err(|cause| cause.to_string())
}

/// Returns the bytes of a data URI, or of a file that is named from the model's folder.
pub fn fetch(uri: &str, model: &Path) -> Parsed<Vec<u8>> {
    if uri.starts_with("data:") {
        return draco_gltf::decode_data_uri(uri, None).map_err(|cause| cause.to_string());
    }
    // Exporters on Windows write backslashes, and browsers take them for slashes.
    let name = urlencoding::decode(uri).map_err(|cause| format!("{uri}: {cause}"))?.replace('\\', "/");
    files::read(&model.with_file_name("").join(name), MAX_MEGABYTES).map_err(|error| error.to_string())
}
