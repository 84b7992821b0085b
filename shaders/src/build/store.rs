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
    /// The full and the half build, optimised.
    pub optimised_paths: [Option<PathBuf>; 2],
}

/// The stage's SPIR-V, recompiled first if its source has changed.
pub fn fresh(folder: &Path, source: Source) -> BuildResult<StoredStage> {
    let file = source.name.rsplit('/').next().unwrap_or_default();
    let stamp_path = folder.join(format!("{file}.hash"));
    let full_path = folder.join(format!("{file}.spv"));
    let half_path = source.uses_half().then(|| folder.join(format!("{file}.half.spv")));
    let stamp = format!("{:08x}", source.hash());

    let stamped = fs::read_to_string(&stamp_path).is_ok_and(|stored| stored.trim() == stamp);
    let plain_paths = [Some(full_path.clone()), half_path.clone()];
    let optimised_paths = plain_paths.clone().map(|path| Some(path?.with_extension("opt.spv")));
    let all_exist = |paths: &[Option<PathBuf>]| paths.iter().flatten().all(|path| path.exists());
    // The optimised builds are only a second choice, so a build with no compiler goes without them.
    if !(stamped && all_exist(&plain_paths) && (all_exist(&optimised_paths) || !cfg!(feature = "compile"))) {
        fs::create_dir_all(folder).map_err(at(folder))?;
        for (paths, optimised) in [(&plain_paths, false), (&optimised_paths, true)] {
            for (path, half) in paths.iter().flatten().zip([false, true]) {
                rebuild(&source, half, optimised, path)?;
            }
        }
        fs::write(&stamp_path, stamp + "\n").map_err(at(&stamp_path))?;
    }
    let full = fs::read(&full_path).map_err(at(&full_path))?;
    let optimised_paths = optimised_paths.map(|path| path.filter(|path| path.exists()));
    Ok(StoredStage { source, full, full_path, half_path, optimised_paths })
}

#[cfg(feature = "compile")]
fn rebuild(source: &Source, half: bool, optimised: bool, path: &Path) -> BuildResult<()> {
    fs::write(path, super::compile::compile(source, half, optimised)?).map_err(at(path))
}

#[cfg(not(feature = "compile"))]
fn rebuild(source: &Source, _half: bool, _optimised: bool, _path: &Path) -> BuildResult<()> {
    Err(format!(
        "the SPIR-V of {} is stale: run tools/shaders, or build with the feature firn_shaders/compile",
        source.name
    ))
}
