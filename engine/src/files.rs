//! Reading within a limit, and writing without ever leaving half a file.

use std::fs;
use std::io::{Read, Write};
use std::path::Path;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::Serialize;
use serde::de::DeserializeOwned;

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

/// Creates missing folders. Whatever was at `path` stays until the new file is whole.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let replace = || {
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name))?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(path).map(drop).map_err(|failed| failed.error)
    };
    replace().map_err(Error::in_file(path))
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
            return Err(format!("it has format version {version}, and this Firn reads up to {}", self.version));
        }
        let mut body = Vec::new();
        let damaged = |cause: &dyn std::fmt::Display| format!("it is damaged: {cause}");
        GzDecoder::new(packed)
            .take(self.most_megabytes << 20)
            .read_to_end(&mut body)
            .map_err(|cause| damaged(&cause))?;
        postcard::from_bytes(&body).map_err(|cause| damaged(&cause))
    }
}
