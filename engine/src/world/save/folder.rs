//! A folder of saves in which no game can replace another's.
//!
//! Each game gets a folder of its own, `PLACE/game-N`, and locks it while it runs. There it keeps its
//! last few saves of each kind. Nothing is ever written to another game's folder, or deleted from it.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use super::Save;
use crate::error::{Error, Result};
use crate::snow::store::SaveContents;

/// A game keeps this many saves of each kind.
const KEPT: usize = 3;

/// Why a save was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SaveKind {
    /// The player asked for it.
    Manual,
    /// It was time, or the player was leaving.
    Auto,
    /// The player was about to load another.
    BeforeLoad,
}

/// What can be known of a save without reading all of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SaveSummary {
    /// Its file.
    pub path: PathBuf,
    /// Why it was made, going by its name.
    pub kind: SaveKind,
    /// Within one folder, a later save has a later time, even if the clock was put back.
    pub saved_at: SystemTime,
    /// The game's own.
    pub notes: String,
}

/// Where one game's saves go. Clones share it, so that a job can write.
#[derive(Clone)]
pub struct SaveFolder {
    root: PathBuf,
    place: String,
    /// It is made at the first save.
    claim: Arc<Mutex<Option<Claim>>>,
}

struct Claim {
    folder: PathBuf,
    newest: SystemTime,
    _lock: File,
}

impl SaveKind {
    fn stem(self) -> &'static str {
        match self {
            Self::Manual => "saved",
            Self::Auto => "auto",
            Self::BeforeLoad => "before-load",
        }
    }

    fn of(path: &Path) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        [Self::Auto, Self::BeforeLoad].into_iter().find(|kind| name.contains(kind.stem())).unwrap_or(Self::Manual)
    }
}

impl SaveFolder {
    /// Begins a new game's saves under `root`. `place` names the folder that it shares with other games of that land.
    pub fn new(root: &Path, place: &str) -> Self {
        Self { root: root.to_owned(), place: place.to_owned(), claim: Arc::default() }
    }

    /// Carries on in the folder of the save that was loaded, if that is its game's newest and no
    /// other program is playing it. Otherwise this is a new game, and the old one stays as it was.
    pub fn resuming(root: &Path, place: &str, loaded: &Path) -> Self {
        let resume = || {
            let loaded = loaded.canonicalize().ok()?;
            let folder = loaded.parent()?;
            (folder.parent()? == root.join(place).canonicalize().ok()?).then_some(())?;
            let claim = Claim::of(folder.to_owned(), root).ok()??;
            let newest = summaries(folder, 0).into_iter().find(|save| save.kind != SaveKind::BeforeLoad)?;
            (newest.path == loaded).then_some(claim)
        };
        Self { claim: Arc::new(Mutex::new(resume())), ..Self::new(root, place) }
    }

    /// Lists the saves of every game under `root`, newest first. One that cannot be read is passed over with a warning.
    pub fn list(root: &Path) -> Vec<SaveSummary> {
        summaries(root, 2)
    }

    /// Writes a save in place of this game's oldest of that kind, once it has a few, and returns its path.
    /// A file that cannot be read is never replaced. This is slow, so call it from a job.
    pub fn write(&self, kind: SaveKind, save: Save) -> Result<PathBuf> {
        let mut claim = self.claim.lock().unwrap_or_else(PoisonError::into_inner);
        let claim = match &mut *claim {
            Some(claim) => claim,
            none => none.insert(self.claim_new().map_err(Error::in_file(&self.root))?),
        };
        let mut saves = summaries(&claim.folder, 0);
        saves.retain(|save| save.kind == kind);
        let mut names = (1u64..).map(|number| claim.folder.join(format!("{}-{number}.save", kind.stem())));
        let oldest = saves.into_iter().skip(KEPT - 1).last().map(|save| save.path);
        let path = oldest.or_else(|| names.find(|path| !path.exists())).unwrap_or_default();
        claim.newest = save.0.saved_at.max(claim.newest + Duration::from_millis(1));
        Save(SaveContents { saved_at: claim.newest, ..save.0 }).write(&path).map(|()| path)
    }

    fn claim_new(&self) -> io::Result<Claim> {
        let place = self.root.join(&self.place);
        fs::create_dir_all(&place)?;
        let number_of = |entry: fs::DirEntry| entry.file_name().to_str()?.strip_prefix("game-")?.parse::<u32>().ok();
        let mut number = u64::from(fs::read_dir(&place)?.flatten().filter_map(number_of).max().unwrap_or(0));
        loop {
            number += 1;
            let folder = place.join(format!("game-{number}"));
            match fs::create_dir(&folder).and_then(|()| Claim::of(folder, &self.root)) {
                Ok(Some(claim)) => return Ok(claim),
                Err(cause) if cause.kind() != io::ErrorKind::AlreadyExists => return Err(cause),
                _ => {}
            }
        }
    }
}

impl Claim {
    /// Returns `None` if another program has the folder.
    fn of(folder: PathBuf, root: &Path) -> io::Result<Option<Self>> {
        let lock = File::options().create(true).append(true).read(true).open(folder.join(".lock"))?;
        if matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
            return Ok(None);
        }
        let newest = SaveFolder::list(root).first().map_or(SystemTime::UNIX_EPOCH, |save| save.saved_at);
        Ok(Some(Self { folder, newest, _lock: lock }))
    }
}

/// Lists the saves in a folder and up to `depth` levels below it, newest first.
fn summaries(folder: &Path, depth: u32) -> Vec<SaveSummary> {
    let mut saves = Vec::new();
    for path in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
        if path.extension().is_some_and(|ending| ending == "save") {
            match crate::snow::store::read_notes(&path) {
                Ok((notes, saved_at)) => saves.push(SaveSummary { kind: SaveKind::of(&path), path, saved_at, notes }),
                Err(error) => tracing::warn!("passing over {error}"),
            }
        } else if depth > 0 {
            saves.extend(summaries(&path, depth - 1));
        }
    }
    saves.sort_by_key(|save| std::cmp::Reverse(save.saved_at));
    saves
}
