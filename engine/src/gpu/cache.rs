//! The driver's compiled pipelines, kept from one run to the next. Android's drivers keep none themselves.

use std::path::{Path, PathBuf};

use ash::vk;

use super::{Device, Doing};
use crate::error::{Error, Result};
use crate::files::{self, Packing};

/// Its checksum matters: drivers check whose cache they are given, but may crash on a damaged one.
const FILE: Packing = Packing { magic: b"FIRNPIPE", what: "a pipeline cache", version: 1, max_megabytes: 64 };

#[derive(Default)]
pub(super) struct PipelineCache {
    pub raw: vk::PipelineCache,
    /// The cache's file, with the bytes that the driver had from it.
    file: Option<(PathBuf, usize)>,
}

impl PipelineCache {
    /// Opens the cache. A file that is missing, damaged or another driver's gives an empty cache.
    pub fn open(device: &ash::Device, path: &Path) -> Result<Self> {
        let stored = files::read(path, FILE.max_megabytes).ok().and_then(|bytes| FILE.unpack(&bytes).ok());
        let stored: Vec<u8> = stored.and_then(|record| record.parse().ok()).unwrap_or_default();
        let info = vk::PipelineCacheCreateInfo::default().initial_data(&stored);
        // SAFETY: the bytes are whole, as a driver gave them.
        let raw = unsafe { device.create_pipeline_cache(&info, None) }.doing("opening the pipeline cache")?;
        Ok(Self { raw, file: Some((path.to_owned(), stored.len())) })
    }
}

impl Device {
    pub fn save_pipeline_cache(&self) -> Result<()> {
        let Some((path, stored)) = &self.pipeline_cache.file else { return Ok(()) };
        // SAFETY: the cache is live, and the driver synchronises it.
        let data = unsafe { self.raw.get_pipeline_cache_data(self.pipeline_cache.raw) };
        let data = data.doing("reading the pipeline cache")?;
        if data.len() == *stored {
            return Ok(());
        }
        files::write(path, &FILE.pack(&data).map_err(Error::in_file(path))?)
    }
}
