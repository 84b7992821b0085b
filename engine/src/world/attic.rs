//! The snow of chunks that have left memory, compressed into a folder that goes when the world does.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, BufWriter};
use std::path::PathBuf;

use tempfile::TempDir;

use super::Key;
use crate::error::{Error, Result};
use crate::jobs::{Job, Jobs, Priority};
use crate::snow::{Keepsake, Site};

#[derive(Default)]
pub struct Attic {
    boxes: BTreeMap<Key, PutAway>,
    folder: Option<TempDir>,
    files_made: u64,
}

pub struct PutAway {
    /// In the log of weather.
    pub place: u64,
    pub fallen_um: u64,
    path: PathBuf,
    written: Job<std::io::Result<()>>,
}

impl Attic {
    pub fn put(&mut self, jobs: &Jobs, key: Key, keepsake: Keepsake, place: u64, fallen_um: u64) -> Result<()> {
        let folder = match &mut self.folder {
            Some(folder) => folder,
            none => none.insert(TempDir::with_prefix("firn-").map_err(Error::in_file(&std::env::temp_dir()))?),
        };
        self.files_made += 1;
        let path = folder.path().join(self.files_made.to_string());
        let file = path.clone();
        let written = jobs.spawn(Priority::Background, move || keepsake.write(BufWriter::new(File::create(file)?)));
        self.boxes.insert(key, PutAway { place, fallen_um, path, written });
        Ok(())
    }

    pub fn take(&mut self, key: Key) -> Option<PutAway> {
        self.boxes.remove(&key)
    }

    /// Forgets the snow that was put away before `place`, all of which has melted since.
    pub fn forget_before(&mut self, jobs: &Jobs, place: u64) {
        for (_, PutAway { path, written, .. }) in self.boxes.extract_if(.., |_, kept| kept.place < place) {
            jobs.spawn(Priority::Background, move || written.wait().map(|_| std::fs::remove_file(path).ok()));
        }
    }

    pub fn len(&self) -> usize {
        self.boxes.len()
    }
}

impl PutAway {
    /// Call it from a worker.
    pub fn fetch(self, site: Site) -> Result<(Site, Keepsake)> {
        let read = self.written.wait()?.and_then(|()| Keepsake::read(BufReader::new(File::open(&self.path)?), site));
        std::fs::remove_file(&self.path).ok();
        read.map_err(Error::in_file(&self.path))
    }
}
