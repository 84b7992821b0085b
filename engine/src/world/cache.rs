//! Keeping the folders of baked chunks within a size.

use std::fs::{self, DirEntry};
use std::path::Path;

/// Deletes the least lately used chunks in the folders under `root`, until they take no more than
/// `max_megabytes`. Those in `spared` are neither counted nor deleted, and nor is any other kind of file.
/// It reads every folder, so call it from a job.
pub fn prune_caches(root: &Path, spared: Option<&Path>, max_megabytes: u64) {
    let folders: Vec<_> = entries(root).map(|entry| entry.path()).filter(|folder| Some(&**folder) != spared).collect();
    let files = folders.iter().flat_map(|folder| entries(folder));
    let mut chunks: Vec<_> = files
        .filter(|file| file.path().extension().is_some_and(|ending| ending == "chunk"))
        .filter_map(|file| file.metadata().and_then(|about| Ok((about.modified()?, about.len(), file.path()))).ok())
        .collect();
    chunks.sort();
    let mut kept_bytes = 0;
    for (_, len, path) in chunks.into_iter().rev() {
        kept_bytes += len;
        if kept_bytes > max_megabytes << 20 {
            // Another copy of the game may have deleted it first.
            fs::remove_file(path).ok();
        }
    }
    // Only an empty folder can be removed.
    for folder in folders.iter().map(AsRef::as_ref).chain([root]) {
        fs::remove_dir(folder).ok();
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}
