//! A glTF file's arrays as plain numbers, whether they are stored as floats, quantized or by Draco.

use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
use draco_gltf::{Document, DocumentAccessorSource, ResourceStore};

use super::schema::{Accessor, Gltf, Primitive, item};
use super::{MAX_CORNERS, Parsed};

const I8: u32 = 5120;
const U8: u32 = 5121;
const I16: u32 = 5122;
const U16: u32 = 5123;
const U32: u32 = 5125;
const F32: u32 = 5126;

/// What an accessor is read as.
#[derive(Clone, Copy, PartialEq)]
pub enum AccessorUsage {
    /// They are whole numbers. A float holds every one that is within the limit on vertices.
    Indices,
    /// This many numbers to an element. Integers are fractions if the accessor says so.
    Vectors(usize),
    /// There are three or four numbers to an element. Integers are always fractions.
    Colours,
}

/// Elements of `width` numbers each.
pub struct Array {
    pub width: usize,
    pub numbers: Vec<f32>,
}

impl Array {
    pub fn len(&self) -> usize {
        self.numbers.len() / self.width
    }

    pub fn get(&self, index: usize) -> &[f32] {
        &self.numbers[index * self.width..][..self.width]
    }
}

pub struct Accessors<'a> {
    gltf: &'a Gltf,
    document: Document,
    store: ResourceStore,
}

impl<'a> Accessors<'a> {
    /// Makes a reader of accessors. `json` is the text that `gltf` was read from.
    pub fn new(gltf: &'a Gltf, json: &str, buffers: Vec<Vec<u8>>) -> Parsed<Self> {
        let mut document = Document::from_json_bytes(json.as_bytes()).map_err(|cause| cause.to_string())?;
        // Some exporters write a stride of 0 where they should leave it out.
        for (index, _) in gltf.buffer_views.iter().enumerate().filter(|(_, view)| view.byte_stride == Some(0)) {
            let view =
                document.as_value_mut().get_mut("bufferViews").and_then(|views| views.as_array_mut()?.get_mut(index));
            if let Some(fields) = view.and_then(|view| view.as_object_mut()) {
                fields.retain(|(name, _)| name != "byteStride");
            }
        }
        Ok(Self { gltf, document, store: ResourceStore { buffers } })
    }

    pub fn view(&self, index: usize) -> Parsed<Vec<u8>> {
        self.source().read_buffer_view(index).map_err(|cause| format!("buffer view {index}: {}", reason(cause)))
    }

    pub fn read(&self, index: usize, usage: AccessorUsage) -> Parsed<Array> {
        let (accessor, width) = self.checked(index, usage)?;
        if accessor.buffer_view.is_none() && accessor.sparse.is_none() {
            return Ok(Array { width, numbers: vec![0.0; accessor.count * width] });
        }
        let data =
            self.source().read_accessor(index).map_err(|cause| format!("accessor {index}: {}", reason(cause)))?;
        let bytes = data.bytes;
        let numbers = match accessor.component_type {
            I8 => widened(&bytes, |bytes| i8::from_le_bytes(bytes).into()),
            U8 => widened(&bytes, |bytes| u8::from_le_bytes(bytes).into()),
            I16 => widened(&bytes, |bytes| i16::from_le_bytes(bytes).into()),
            U16 => widened(&bytes, |bytes| u16::from_le_bytes(bytes).into()),
            U32 => widened(&bytes, |bytes| u32::from_le_bytes(bytes) as f32),
            _ => widened(&bytes, f32::from_le_bytes),
        };
        Ok(Array { width, numbers: normalized(numbers, accessor, usage) })
    }

    /// Returns the primitive's Draco mesh, if it has one.
    pub fn decode_draco(&self, primitive: &Primitive) -> Parsed<Option<Mesh>> {
        let Some(draco) = &primitive.extensions.draco else { return Ok(None) };
        let bytes = self.view(draco.buffer_view)?;
        let max_corners = primitive.max_corners(self.gltf)? as u64;
        let limits = DecodeLimits::default().with_max_points(max_corners).with_max_faces(max_corners);
        let mut mesh = Mesh::new();
        let decoded = MeshDecoder::new().decode(&mut DecoderBuffer::new(&bytes).with_limits(limits), &mut mesh);
        decoded.map(|()| Some(mesh)).map_err(|cause| format!("its Draco data cannot be read: {cause}"))
    }

    /// Reads the attribute `id` of a Draco mesh, as the accessor `index` describes it.
    pub fn read_draco(&self, mesh: &Mesh, id: u32, index: usize, usage: AccessorUsage) -> Parsed<Array> {
        let (accessor, width) = self.checked(index, usage)?;
        let attribute = mesh.attribute_by_unique_id(id).ok_or(format!("its Draco data has no attribute {id}"))?;
        Ok(Array { width, numbers: normalized(attribute.read_f32s(mesh.num_points(), width), accessor, usage) })
    }

    fn source(&self) -> DocumentAccessorSource<'_> {
        DocumentAccessorSource::new(&self.document, &self.store)
    }

    /// Returns the accessor, and how many numbers each of its elements has.
    fn checked(&self, index: usize, usage: AccessorUsage) -> Parsed<(&Accessor, usize)> {
        let accessor @ Accessor { shape, component_type, count, .. } = item(&self.gltf.accessors, index, "accessor")?;
        let widths = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];
        let width = widths.into_iter().find(|known| known.0 == shape).map_or(0, |known| known.1);
        let suits = match usage {
            AccessorUsage::Indices => width == 1 && [U8, U16, U32].contains(component_type),
            AccessorUsage::Vectors(wanted) => width == wanted,
            AccessorUsage::Colours => width == 3 || width == 4,
        };
        if !suits || ![I8, U8, I16, U16, U32, F32].contains(component_type) {
            return Err(format!(
                "accessor {index} holds {shape} of type {component_type}, which its use does not allow"
            ));
        }
        if *count > MAX_CORNERS {
            return Err(format!("accessor {index} has more than the limit of {MAX_CORNERS} elements"));
        }
        Ok((accessor, width))
    }
}

fn widened<const BYTES: usize>(bytes: &[u8], number: impl Fn([u8; BYTES]) -> f32) -> Vec<f32> {
    bytes.as_chunks().0.iter().copied().map(number).collect()
}

fn normalized(numbers: Vec<f32>, accessor: &Accessor, usage: AccessorUsage) -> Vec<f32> {
    let are_fractions = usage == AccessorUsage::Colours || (accessor.normalized && usage != AccessorUsage::Indices);
    let whole: f32 = match accessor.component_type {
        I8 if are_fractions => i8::MAX.into(),
        U8 if are_fractions => u8::MAX.into(),
        I16 if are_fractions => i16::MAX.into(),
        U16 if are_fractions => u16::MAX.into(),
        _ => return numbers,
    };
    numbers.into_iter().map(|number| (number * whole.recip()).max(-1.0)).collect()
}

/// Words an error. The library calls every fault in an accessor an "extension error", which would mislead.
fn reason(error: draco_gltf::Error) -> String {
    match error {
        draco_gltf::Error::Extension(reason) => reason,
        other => other.to_string(),
    }
}
