//! The committed `spirv/` folder, which lets a plain build go without a shader compiler.

use std::fs;
use std::path::{Path, PathBuf};

use super::source::Source;
use super::{BuildResult, at};

pub struct StoredStage {
    pub source: Source,
    pub full: Vec<u8>,
    pub full_path: PathBuf,
    pub half_path: Option<PathBuf>,
}

/// The stage's SPIR-V, recompiled first if its source has changed.
pub fn fresh(folder: &Path, source: Source) -> BuildResult<StoredStage> {
    let file = source.name.rsplit('/').next().unwrap_or_default();
    let stamp_path = folder.join(format!("{file}.hash"));
    let full_path = folder.join(format!("{file}.spv"));
    let half_path = source.uses_half().then(|| folder.join(format!("{file}.half.spv")));
    let stamp = format!("{:08x}", source.hash());

    let stamped = fs::read_to_string(&stamp_path).is_ok_and(|stored| stored.trim() == stamp);
    if !(stamped && half_path.iter().chain([&full_path]).all(|path| path.exists())) {
        fs::create_dir_all(folder).map_err(at(folder))?;
        rebuild(&source, false, &full_path)?;
        if let Some(path) = &half_path {
            rebuild(&source, true, path)?;
        }
        fs::write(&stamp_path, stamp + "\n").map_err(at(&stamp_path))?;
    }
    let full = fs::read(&full_path).map_err(at(&full_path))?;
    Ok(StoredStage { source, full, full_path, half_path })
}

#[cfg(feature = "compile")]
fn rebuild(source: &Source, half: bool, path: &Path) -> BuildResult<()> {
    fs::write(path, super::compile::compile(source, half)?).map_err(at(path))
}

#[cfg(not(feature = "compile"))]
fn rebuild(source: &Source, _half: bool, _path: &Path) -> BuildResult<()> {
    Err(format!(
        "the SPIR-V of {} is stale: run tools/shaders, or build with the feature firn_shaders/compile",
        source.name
    ))
}
