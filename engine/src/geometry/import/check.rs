//! What the `gltf` crate assumes of a file, and would panic on.

use gltf::accessor::{DataType, Dimensions};
use gltf::buffer::View;
use gltf::{Accessor, Document, Gltf};

use super::{MOST_CORNERS, Parsed};

/// Ignoring the unlit extension only changes how a model is lit.
const UNDERSTOOD: [&str; 2] = ["KHR_texture_transform", "KHR_materials_unlit"];
const GLB_HEADER_BYTES: u32 = 12;

pub fn parse(bytes: &[u8]) -> Parsed<Gltf> {
    if let [b'g', b'l', b'T', b'F', _, _, _, _, a, b, c, d, ..] = *bytes
        && u32::from_le_bytes([a, b, c, d]) < GLB_HEADER_BYTES
    {
        return Err("its header gives an impossible length".into());
    }
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let Gltf { document, blob } =
        Gltf::from_slice_without_validation(text).map_err(|cause| format!("not glTF: {cause}"))?;
    let mut json = document.into_json();
    if let Some(name) = json.extensions_required.drain(..).find(|name| !UNDERSTOOD.contains(&name.as_str())) {
        return Err(format!("it needs the extension {name}, which Firn does not support; export it without"));
    }
    let attributes = json.meshes.iter().flat_map(|mesh| &mesh.primitives).flat_map(|part| part.attributes.values());
    if let Some(index) = attributes.map(|index| index.value()).find(|&index| index >= json.accessors.len()) {
        return Err(format!("a mesh uses accessor {index}, which does not exist"));
    }
    Ok(Gltf { document: Document::from_json(json).map_err(|cause| cause.to_string())?, blob })
}

/// That the accessor has one of the expected types, and lies inside its data.
pub fn accessor(accessor: &Accessor, shapes: &[Dimensions], types: &[DataType]) -> Parsed<()> {
    let fault = |fault: &str| Err(format!("accessor {} {fault}", accessor.index()));
    if !shapes.contains(&accessor.dimensions()) || !types.contains(&accessor.data_type()) {
        return fault(&format!(
            "holds {:?} of {:?}, which its use does not allow",
            accessor.dimensions(),
            accessor.data_type()
        ));
    }
    if accessor.count() > MOST_CORNERS {
        return fault(&format!("has more than the limit of {MOST_CORNERS} elements"));
    }
    let dense_fits =
        accessor.view().is_none_or(|view| fits(&view, accessor.offset(), accessor.count(), accessor.size()));
    let sparse_fits = accessor.sparse().is_none_or(|sparse| {
        let (indices, values) = (sparse.indices(), sparse.values());
        fits(&indices.view(), indices.offset(), sparse.count(), indices.index_type().size())
            && fits(&values.view(), values.offset(), sparse.count(), accessor.size())
    });
    if accessor.count() > 0 && dense_fits && sparse_fits {
        Ok(())
    } else {
        fault("is empty, or reaches outside its buffer")
    }
}

pub fn fits(view: &View, offset: usize, count: usize, size: usize) -> bool {
    let stride = view.stride().unwrap_or(size);
    let end = || count.checked_sub(1)?.checked_mul(stride)?.checked_add(size)?.checked_add(offset);
    stride >= size
        && end().is_some_and(|end| end <= view.length())
        && view.offset().checked_add(view.length()).is_some_and(|end| end <= view.buffer().length())
}
