//! Reading within a limit, and writing without ever leaving half a file.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;

use crate::error::{Error, Result};

pub fn read(path: &Path, most_megabytes: u64) -> Result<Vec<u8>> {
    let metadata = fs::metadata(path).map_err(Error::in_file(path))?;
    if !metadata.is_file() {
        return Err(Error::in_file(path)("not a file"));
    }
    if metadata.len() > most_megabytes << 20 {
        return Err(Error::in_file(path)(format!("larger than the limit of {most_megabytes} MB")));
    }
    fs::read(path).map_err(Error::in_file(path))
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut draft = Draft::of(path)?;
    draft.write_all(bytes).and_then(|()| draft.keep()).map_err(Error::in_file(path))
}

/// Why a file of another version is refused.
pub fn unknown_version(found: impl Display, newest: impl Display) -> String {
    format!("it has format version {found}, and this Firn reads up to {newest}")
}

/// A file that is being written. Whatever is at its path stays until it is kept.
pub struct Draft {
    file: NamedTempFile,
    path: PathBuf,
}

impl Draft {
    /// Creates missing folders.
    pub fn of(path: &Path) -> Result<Self> {
        let begin = || {
            // Renaming would replace a link, a device or a protected file, where writing would not.
            let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
            if fs::metadata(&path).is_ok_and(|old| !old.is_file() || old.permissions().readonly()) {
                return Err(io::Error::other("it is read-only, or is not a file"));
            }
            let folder = path.parent().unwrap_or(&path);
            fs::create_dir_all(folder)?;
            Ok(Self { file: tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?, path })
        };
        begin().map_err(Error::in_file(path))
    }

    pub fn keep(self) -> io::Result<()> {
        self.file.as_file().sync_all()?;
        self.file.persist(self.path).map(drop).map_err(|failed| failed.error)
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.as_file().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// A binary format: its name, its version, and then gzip, whose checksum catches damage, of postcard.
pub(crate) struct Packing {
    pub magic: &'static [u8; 8],
    pub what: &'static str,
    pub version: u32,
    pub most_megabytes: u64,
}

impl Packing {
    pub fn pack(&self, record: &impl Serialize) -> Result<Vec<u8>, String> {
        let mut packer = GzEncoder::new([&self.magic[..], &self.version.to_le_bytes()].concat(), Compression::fast());
        let body = postcard::to_stdvec(record).map_err(|cause| cause.to_string())?;
        if body.len() as u64 > self.most_megabytes << 20 {
            return Err(format!("{} holds at most {} MB", self.what, self.most_megabytes));
        }
        packer.write_all(&body).and_then(|()| packer.finish()).map_err(|cause| cause.to_string())
    }

    pub fn unpack<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T, String> {
        let (version, packed) =
            bytes.strip_prefix(self.magic).and_then(<[u8]>::split_first_chunk).ok_or(format!("not {}", self.what))?;
        let version = u32::from_le_bytes(*version);
        if version != self.version {
            return Err(unknown_version(version, self.version));
        }
        let mut body = Vec::new();
        let damaged = |cause: &dyn Display| format!("it is damaged: {cause}");
        GzDecoder::new(packed)
            .take(self.most_megabytes << 20)
            .read_to_end(&mut body)
            .map_err(|cause| damaged(&cause))?;
        postcard::from_bytes(&body).map_err(|cause| damaged(&cause))
    }
}
