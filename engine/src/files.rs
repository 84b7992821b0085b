//! Reading within a limit, and writing without ever leaving half a file.

use std::fs;
use std::io::Write;
use std::path::Path;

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
