//! Builds that run at once take turns at the folders they share.

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result};

/// Makes the folder, and waits until no other `firn` is using it. It is ours until the result is dropped.
pub fn wait_for(folder: &Path) -> Result<File> {
    let lock = fs::create_dir_all(folder).and_then(|()| File::create(folder.join("firn.lock")));
    lock.and_then(|lock| lock.lock().map(|()| lock)).with_context(|| folder.display().to_string())
}
