//! Reading within a limit, and writing without ever leaving half a file.

mod archive;
mod attachment;
mod draft;
mod outputs;
mod packing;

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

pub(crate) use archive::{Archive, ArchivePart, PartId};
pub use attachment::Attachment;
pub use draft::Draft;
pub use outputs::{Output, check_outputs};
pub(crate) use packing::Packing;

use crate::error::{Error, Result};

/// Reads a whole file. One that is larger than the limit is refused unread.
pub fn read(path: &Path, max_megabytes: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open(path, max_megabytes)?.read_to_end(&mut bytes).map_err(Error::in_file(path))?;
    Ok(bytes)
}

/// Opens a file for reading, unless it is larger than the limit, or is a folder, a pipe or a device.
pub(crate) fn open(path: &Path, max_megabytes: u64) -> Result<File> {
    let metadata = fs::metadata(path).map_err(Error::in_file(path))?;
    if !metadata.is_file() {
        return Err(Error::in_file(path)("not a file"));
    }
    if metadata.len() > max_megabytes << 20 {
        return Err(Error::in_file(path)(format!("larger than the limit of {max_megabytes} MB")));
    }
    File::open(path).map_err(Error::in_file(path))
}

/// Reads a text file, and refuses one that [`decode`] would have to mend.
pub fn read_text(path: &Path, max_megabytes: u64) -> Result<String> {
    let bytes = read(path, max_megabytes)?;
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed {
        return Err(Error::in_file(path)("it must be saved as UTF-8"));
    }
    Ok(text.into_owned())
}

/// Decodes UTF-8, or the UTF-16 that a byte-order mark announces. The mark is dropped, and bytes
/// that make no letter become U+FFFD.
pub fn decode(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Replaces a file in one step, as a [`Draft`] does.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut draft = Draft::of(path)?;
    draft.write_all(bytes).and_then(|()| draft.keep()).map_err(Error::in_file(path))
}

/// Says why a file of another version is refused.
pub fn unknown_version(found: impl Display, newest: impl Display) -> String {
    format!("it has format version {found}, and this Firn reads up to {newest}")
}
