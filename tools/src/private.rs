//! Files that hold a secret, which only their owner may read.

use std::fs::{self, File};
use std::io;
use std::path::Path;

/// Makes an empty private file, with its folder, or makes the one that is there private.
pub fn create(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    if !path.exists() {
        options.create(true).append(true).open(path)?;
    }
    restrict(path)
}

/// Takes away every right that others have to a file or a folder. On Windows, a user's folders are private already.
#[cfg_attr(not(unix), allow(unused_variables, reason = "only Unix has modes"))]
pub fn restrict(path: &Path) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let mode = fs::metadata(path)?.permissions().mode();
        if mode & 0o077 != 0 {
            fs::set_permissions(path, fs::Permissions::from_mode(mode & 0o700))?;
        }
    }
    Ok(())
}
