//! The snow of chunks that have left memory, compressed into a folder that goes when the world does.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Arc, Once, OnceLock};

use serde::{Deserialize, Serialize};
use tempfile::{NamedTempFile, TempDir, TempPath};

use super::Key;
use crate::error::{Error, Result};
use crate::jobs::{Job, Jobs, Priority};
use crate::snow::{Keepsake, Site};

#[derive(Default)]
pub struct Attic {
    boxes: BTreeMap<Key, PutAway>,
    folder: Arc<OnceLock<io::Result<TempDir>>>,
}

pub struct PutAway {
    /// In the log of weather.
    pub place: u64,
    pub fallen_um: u64,
    stowing: Option<Job<Stowed>>,
    /// Empty until that job has been waited for.
    stowed: Stowed,
}

enum Stowed {
    OnDisk(TempPath),
    InMemory(Vec<u8>),
}

/// A chunk's snow, as a save holds it.
#[derive(Serialize, Deserialize)]
pub struct Boxed {
    pub key: Key,
    pub place: u64,
    pub fallen_um: u64,
    pub packed: Vec<u8>,
}

impl Attic {
    pub fn put(&mut self, jobs: &Jobs, key: Key, keepsake: Keepsake, place: u64, fallen_um: u64) {
        self.put_with(jobs, (key, place, fallen_um), move || keepsake.packed());
    }

    pub fn put_boxed(&mut self, jobs: &Jobs, Boxed { key, place, fallen_um, packed }: Boxed) {
        self.put_with(jobs, (key, place, fallen_um), move || packed);
    }

    /// Copies of all that it holds.
    pub fn boxes(&mut self) -> Result<Vec<Boxed>> {
        let copy = |(&key, kept): (&Key, &mut PutAway)| {
            Ok(Boxed { key, place: kept.place, fallen_um: kept.fallen_um, packed: kept.packed()? })
        };
        self.boxes.iter_mut().map(copy).collect()
    }

    pub fn take(&mut self, key: Key) -> Option<PutAway> {
        self.boxes.remove(&key)
    }

    /// Forgets the snow that was put away before `place`, all of which has melted since.
    pub fn forget_before(&mut self, jobs: &Jobs, place: u64) {
        for (_, kept) in self.boxes.extract_if(.., |_, kept| kept.place < place) {
            jobs.spawn(Priority::Background, move || drop(kept));
        }
    }

    pub fn len(&self) -> usize {
        self.boxes.len()
    }

    fn put_with(
        &mut self,
        jobs: &Jobs,
        (key, place, fallen_um): (Key, u64, u64),
        pack: impl FnOnce() -> Vec<u8> + Send + 'static,
    ) {
        let folder = self.folder.clone();
        let stow = move || Stowed::of(pack(), folder.get_or_init(|| TempDir::with_prefix("firn-")));
        let stowing = Some(jobs.spawn(Priority::Background, stow));
        self.boxes.insert(key, PutAway { place, fallen_um, stowing, stowed: Stowed::InMemory(Vec::new()) });
    }
}

impl PutAway {
    /// Call it from a worker.
    pub fn fetch(mut self, site: Site) -> Result<(Site, Keepsake)> {
        let damaged = |cause| Error::Invalid(format!("a chunk's snow is damaged: {cause}"));
        Keepsake::unpacked(&self.packed()?, site).map_err(damaged)
    }

    fn packed(&mut self) -> Result<Vec<u8>> {
        if let Some(job) = self.stowing.take() {
            self.stowed = job.wait()?;
        }
        match &self.stowed {
            Stowed::OnDisk(path) => std::fs::read(path).map_err(Error::in_file(path)),
            Stowed::InMemory(packed) => Ok(packed.clone()),
        }
    }
}

impl Stowed {
    /// A disk that is full must not cost the player their tracks.
    fn of(packed: Vec<u8>, folder: &io::Result<TempDir>) -> Self {
        let write = |folder: &Path| {
            let mut file = NamedTempFile::new_in(folder)?;
            file.write_all(&packed).map(|()| Self::OnDisk(file.into_temp_path()))
        };
        let folder = folder.as_ref().map_err(ToString::to_string);
        folder.and_then(|folder| write(folder.path()).map_err(|cause| cause.to_string())).unwrap_or_else(|cause| {
            static WARNED: Once = Once::new();
            WARNED.call_once(|| tracing::warn!("keeping distant snow in memory: {cause}"));
            Self::InMemory(packed)
        })
    }
}
