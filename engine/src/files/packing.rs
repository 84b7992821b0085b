//! The container that Firn's binary formats share.

use std::fmt::Display;
use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::unknown_version;

/// A binary format: its name, its version, and then a postcard record in gzip, whose checksum catches damage.
pub struct Packing {
    pub magic: &'static [u8; 8],
    /// What a file of this format is, as in "a snow file".
    pub what: &'static str,
    /// The version that is written. Every earlier one is read.
    pub version: u32,
    pub max_megabytes: u64,
}

/// A file's record, not yet parsed. Parse it as the type of its version, and then migrate that.
pub struct Unpacked {
    pub version: u32,
    record: Vec<u8>,
}

impl Packing {
    pub fn pack(&self, record: &impl Serialize) -> Result<Vec<u8>, String> {
        let mut packer = GzEncoder::new([&self.magic[..], &self.version.to_le_bytes()].concat(), Compression::fast());
        let body = postcard::to_stdvec(record).map_err(|cause| cause.to_string())?;
        if body.len() as u64 > self.max_megabytes << 20 {
            return Err(format!("{} holds at most {} MB", self.what, self.max_megabytes));
        }
        packer.write_all(&body).and_then(|()| packer.finish()).map_err(|cause| cause.to_string())
    }

    /// Reads the start of a file, and refuses one that is of another format or is newer than this one.
    pub fn version_of(&self, file: &mut impl Read) -> Result<u32, String> {
        let mut magic = [0; 8];
        let mut version = [0; 4];
        if file.read_exact(&mut magic).and_then(|()| file.read_exact(&mut version)).is_err() || magic != *self.magic {
            return Err(format!("not {}", self.what));
        }
        let version = u32::from_le_bytes(version);
        if (1..=self.version).contains(&version) { Ok(version) } else { Err(unknown_version(version, self.version)) }
    }

    /// Refuses what [`Self::version_of`] does, and a file that is damaged.
    pub fn unpack(&self, mut packed: &[u8]) -> Result<Unpacked, String> {
        let version = self.version_of(&mut packed)?;
        let mut record = Vec::new();
        GzDecoder::new(packed).take(self.max_megabytes << 20).read_to_end(&mut record).map_err(damaged)?;
        Ok(Unpacked { version, record })
    }
}

impl Unpacked {
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, String> {
        postcard::from_bytes(&self.record).map_err(damaged)
    }
}

pub(super) fn damaged(cause: impl Display) -> String {
    format!("it is damaged: {cause}")
}
