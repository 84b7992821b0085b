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
    pub most_megabytes: u64,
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
        if body.len() as u64 > self.most_megabytes << 20 {
            return Err(format!("{} holds at most {} MB", self.what, self.most_megabytes));
        }
        packer.write_all(&body).and_then(|()| packer.finish()).map_err(|cause| cause.to_string())
    }

    /// Refuses a file that is of another format, is newer than this one, or is damaged.
    pub fn unpack(&self, bytes: &[u8]) -> Result<Unpacked, String> {
        let (version, packed) =
            bytes.strip_prefix(self.magic).and_then(<[u8]>::split_first_chunk).ok_or(format!("not {}", self.what))?;
        let version = u32::from_le_bytes(*version);
        if !(1..=self.version).contains(&version) {
            return Err(unknown_version(version, self.version));
        }
        let mut record = Vec::new();
        GzDecoder::new(packed).take(self.most_megabytes << 20).read_to_end(&mut record).map_err(damaged)?;
        Ok(Unpacked { version, record })
    }
}

impl Unpacked {
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, String> {
        postcard::from_bytes(&self.record).map_err(damaged)
    }
}

fn damaged(cause: impl Display) -> String {
    format!("it is damaged: {cause}")
}
