//! Replacing a file in one step.

use std::fs::{self, File, TryLockError};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::error::{Error, Result};

/// The most programs that can write one file at the same moment.
const MAX_WRITERS: u32 = 64;

/// A file that is being written. Whatever is at its path stays whole until the draft is kept.
///
/// The draft lies beside its target under a fixed name, and is locked while it is open. So if a
/// killed program leaves one behind, the next write of that file takes it over.
pub struct Draft {
    /// It comes before `file`, so that a dropped draft is deleted before it is unlocked.
    draft_path: TempPath,
    file: File,
    path: PathBuf,
}

impl Draft {
    /// Starts a draft, and creates missing folders. The new file gets the mode of the one that it replaces.
    pub fn of(path: &Path) -> Result<Self> {
        Self::begin(path).map_err(Error::in_file(path))
    }

    /// Puts the draft in the file's place. Once this returns, the change survives a power cut.
    pub fn keep(self) -> io::Result<()> {
        self.file.sync_all()?;
        self.draft_path.persist(&self.path)?;
        // Windows cannot open a folder, and its renames are journalled.
        match self.path.parent() {
            Some(folder) if cfg!(unix) => File::open(folder)?.sync_all(),
            _ => Ok(()),
        }
    }

    fn begin(path: &Path) -> io::Result<Self> {
        // Renaming would replace a link, a device or a protected file, where writing would not.
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let old = fs::metadata(&path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file() || old.permissions().readonly()) {
            return Err(io::Error::other("it is read-only, or is not a file"));
        }
        fs::create_dir_all(path.parent().unwrap_or(&path))?;
        for number in 1..=MAX_WRITERS {
            let draft_path = draft_path(&path, number);
            let Some(file) = claim(&draft_path)? else { continue };
            let draft = Self { draft_path: TempPath::try_from_path(draft_path)?, file, path };
            if let Some(old) = old {
                draft.file.set_permissions(old.permissions())?;
            }
            return Ok(draft);
        }
        Err(io::Error::other("too many programs are writing it"))
    }
}

/// Returns the path of a draft. The target's name is hashed, since it may already be as long as a name can be.
fn draft_path(path: &Path, number: u32) -> PathBuf {
    let mut hash = flate2::Crc::new();
    hash.update(path.file_name().unwrap_or_default().as_encoded_bytes());
    path.with_file_name(format!(".firn-{:08x}-{number}.draft", hash.sum()))
}

/// Makes and locks a new, empty file. It returns `None` if another writer has that name.
fn claim(path: &Path) -> io::Result<Option<File>> {
    if fs::symlink_metadata(path).is_ok_and(|left| left.is_file())
        && let Ok(abandoned) = File::open(path)
        && lock(&abandoned, path)
    {
        fs::remove_file(path).ok();
    }
    match File::create_new(path) {
        Ok(file) => Ok(lock(&file, path).then_some(file)),
        Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => Ok(None),
        Err(cause) => Err(cause),
    }
}

/// Returns whether this writer now has the file to itself, and it is still the one at `path`.
fn lock(file: &File, path: &Path) -> bool {
    // Some file systems have no locks, and writing must work there too.
    let is_taken = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
    let opened = file.try_clone().and_then(same_file::Handle::from_file);
    !is_taken && opened.is_ok_and(|opened| same_file::Handle::from_path(path).is_ok_and(|named| named == opened))
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Seek for Draft {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}
