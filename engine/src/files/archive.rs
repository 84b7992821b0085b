//! A file of parts that is brought up to date by writing only the parts that have changed.
//!
//! New parts and a new index are added at the end, and only then does the head, which fits in one
//! disk sector, point to that index. So a write that is cut off leaves the file as it was.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_128;

use super::packing::damaged;
use super::{Draft, Packing};
use crate::error::{Error, Result};

/// The magic, the version, and the index's offset and length.
const HEAD_BYTES: u64 = 28;

/// Names a part by its contents.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PartId(u128);

/// Something to store. Its bytes are asked for only if the file lacks them.
pub trait ArchivePart {
    fn id(&self) -> PartId;
    fn bytes(&self) -> io::Result<Cow<'_, [u8]>>;
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct PartExtent {
    offset: u64,
    len: u64,
}

type Extents = BTreeMap<PartId, PartExtent>;

/// An archive that is open for reading.
pub struct Archive<R> {
    /// The format's own record, which says what the parts are.
    pub record: R,
    extents: Extents,
    file: File,
}

impl PartId {
    pub fn of(bytes: &[u8]) -> Self {
        Self(XxHash3_128::oneshot(bytes))
    }
}

impl ArchivePart for &[u8] {
    fn id(&self) -> PartId {
        PartId::of(self)
    }

    fn bytes(&self) -> io::Result<Cow<'_, [u8]>> {
        Ok(Cow::Borrowed(self))
    }
}

impl ArchivePart for Vec<u8> {
    fn id(&self) -> PartId {
        PartId::of(self)
    }

    fn bytes(&self) -> io::Result<Cow<'_, [u8]>> {
        Ok(Cow::Borrowed(self))
    }
}

impl<R: Serialize + DeserializeOwned> Archive<R> {
    /// Reads the index, which is the same in every version, and none of the parts.
    pub fn open(mut file: File, packing: &Packing) -> Result<Self, String> {
        packing.version_of(&mut file)?;
        let mut place = [[0; 8]; 2];
        file.read_exact(place.as_flattened_mut()).map_err(damaged)?;
        let [offset, len] = place.map(u64::from_le_bytes);
        let index = read(&file, PartExtent { offset, len }).map_err(damaged)?;
        let (extents, record) = packing.unpack(&index).map_err(|_| damaged("its index is lost"))?.parse()?;
        Ok(Self { record, extents, file })
    }

    /// Reads a part, and checks that it is whole.
    pub fn part(&self, id: PartId) -> Result<Vec<u8>, String> {
        let extent = self.extents.get(&id).ok_or_else(|| damaged("a part is missing"))?;
        let bytes = read(&self.file, *extent).map_err(damaged)?;
        if PartId::of(&bytes) == id { Ok(bytes) } else { Err(damaged("a part has changed")) }
    }

    /// Makes the file at `path` hold this record and these parts. It adds to an archive that is
    /// already there, unless that would leave more than half of it dead.
    pub fn write(path: &Path, packing: &Packing, record: &R, parts: &[&dyn ArchivePart]) -> Result<()> {
        if let Some((file, kept, len)) = Self::worth_keeping(path, packing, parts) {
            let added = append(&file, len, kept, packing, record, parts);
            let index = added.and_then(|index| file.sync_data().map(|()| index));
            let index = index.inspect_err(|_| _ = file.set_len(len)).map_err(Error::in_file(path))?;
            return write_head(&file, packing, index).and_then(|()| file.sync_data()).map_err(Error::in_file(path));
        }
        let mut draft = Draft::of(path)?;
        let index = append(&mut draft, HEAD_BYTES, Extents::new(), packing, record, parts);
        index.and_then(|index| write_head(&mut draft, packing, index)).map_err(Error::in_file(path))?;
        draft.keep().map_err(Error::in_file(path))
    }

    /// Locks the old archive, and returns it with those of `parts` that it holds whole, and its length.
    fn worth_keeping(path: &Path, packing: &Packing, parts: &[&dyn ArchivePart]) -> Option<(File, Extents, u64)> {
        std::fs::metadata(path).ok().filter(|old| old.is_file() && !old.permissions().readonly())?;
        let file = File::options().read(true).write(true).open(path).ok()?;
        file.lock().ok()?;
        let len = file.metadata().ok()?.len();
        let old = Self::open(file, packing).ok()?;
        let whole = parts.iter().map(|part| part.id()).filter(|&id| old.part(id).is_ok());
        let kept: Extents = whole.map(|id| (id, old.extents[&id])).collect();
        let kept_bytes: u64 = kept.values().map(|extent| extent.len).sum();
        // Near the limit, only a fresh file is sure to fit.
        (kept_bytes * 2 >= len && len * 2 <= packing.max_megabytes << 20).then_some((old.file, kept, len))
    }
}

/// Writes the parts that `extents` lacks from `end` on, and then an index, whose extent it returns.
fn append(
    mut file: impl Write + Seek,
    mut end: u64,
    mut extents: Extents,
    packing: &Packing,
    record: &impl Serialize,
    parts: &[&dyn ArchivePart],
) -> io::Result<PartExtent> {
    file.seek(SeekFrom::Start(end))?;
    let mut add = |bytes: &[u8]| {
        let extent = PartExtent { offset: end, len: bytes.len() as u64 };
        end += extent.len;
        if end > packing.max_megabytes << 20 {
            return Err(io::Error::other(format!("{} holds at most {} MB", packing.what, packing.max_megabytes)));
        }
        file.write_all(bytes).map(|()| extent)
    };
    for part in parts {
        if let std::collections::btree_map::Entry::Vacant(missing) = extents.entry(part.id()) {
            missing.insert(add(&part.bytes()?)?);
        }
    }
    add(&packing.pack(&(extents, record)).map_err(io::Error::other)?)
}

fn write_head(mut file: impl Write + Seek, packing: &Packing, index: PartExtent) -> io::Result<()> {
    let version = packing.version.to_le_bytes();
    file.rewind()?;
    file.write_all(&[&packing.magic[..], &version, &index.offset.to_le_bytes(), &index.len.to_le_bytes()].concat())
}

fn read(mut file: &File, extent: PartExtent) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(extent.offset))?;
    file.take(extent.len).read_to_end(&mut bytes)?;
    if bytes.len() as u64 == extent.len { Ok(bytes) } else { Err(io::Error::other("it is cut short")) }
}
