//! A copy of a user's file that travels inside a save or a replay.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::{Error, Result};

const MAX_MEGABYTES: u64 = 256;

/// A file's name and contents, which serialise as two strings. It does not hold the file's folder.
#[derive(Clone, Serialize, Deserialize)]
pub struct Attachment {
    name: String,
    /// It is shared, so that a copy for a save costs nothing.
    #[serde(serialize_with = "write_text", deserialize_with = "read_text")]
    gzip_base64: Arc<str>,
    /// Where it was copied from, in this run.
    #[serde(skip)]
    original: Option<PathBuf>,
}

impl Attachment {
    /// Copies a file of up to 256 MB.
    pub fn of(path: &Path) -> Result<Self> {
        let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
        let packed = packer.write_all(&super::read(path, MAX_MEGABYTES)?).and_then(|()| packer.finish());
        Ok(Self {
            name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            gzip_base64: BASE64_STANDARD.encode(packed.map_err(Error::in_file(path))?).into(),
            original: Some(path.to_owned()),
        })
    }

    /// Calls `read` with the path of the original, or else of a temporary copy.
    pub fn open<T>(&self, read: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
        if let Some(original) = &self.original {
            return read(original);
        }
        let fault = |cause: &dyn std::fmt::Display| Error::Invalid(format!("the copy of {}: {cause}", self.name));
        let packed = BASE64_STANDARD.decode(&*self.gzip_base64).map_err(|cause| fault(&cause))?;
        let folder = tempfile::tempdir().map_err(|cause| fault(&cause))?;
        // The name comes from someone's file, so it must not lead out of the folder.
        let path = folder.path().join(Path::new(&self.name).file_name().unwrap_or("attachment".as_ref()));
        let mut contents = GzDecoder::new(&packed[..]).take(MAX_MEGABYTES << 20);
        std::fs::File::create_new(&path)
            .and_then(|mut file| std::io::copy(&mut contents, &mut file))
            .map_err(|cause| fault(&cause))?;
        read(&path)
    }
}

impl PartialEq for Attachment {
    fn eq(&self, other: &Self) -> bool {
        self.gzip_base64 == other.gzip_base64
    }
}

fn write_text<S: Serializer>(text: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(text)
}

fn read_text<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Arc<str>, D::Error> {
    String::deserialize(deserializer).map(Arc::from)
}
