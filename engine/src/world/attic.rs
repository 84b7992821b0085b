//! The snow of chunks that have left memory, compressed into a folder that goes when the world does.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, BufWriter, Write};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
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
    /// `None` once it is known to be.
    written: Option<Job<std::io::Result<()>>>,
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
    pub fn put(&mut self, jobs: &Jobs, key: Key, keepsake: Keepsake, place: u64, fallen_um: u64) -> Result<()> {
        self.put_with(jobs, (key, place, fallen_um), move |file| keepsake.write(BufWriter::new(file)))
    }

    pub fn put_boxed(&mut self, jobs: &Jobs, Boxed { key, place, fallen_um, packed }: Boxed) -> Result<()> {
        self.put_with(jobs, (key, place, fallen_um), move |mut file| file.write_all(&packed))
    }

    /// Copies of all that it holds.
    pub fn boxes(&mut self) -> Result<Vec<Boxed>> {
        let copy = |(&key, kept): (&Key, &mut PutAway)| {
            kept.wait()?;
            let packed = std::fs::read(&kept.path).map_err(Error::in_file(&kept.path))?;
            Ok(Boxed { key, place: kept.place, fallen_um: kept.fallen_um, packed })
        };
        self.boxes.iter_mut().map(copy).collect()
    }

    fn put_with(
        &mut self,
        jobs: &Jobs,
        (key, place, fallen_um): (Key, u64, u64),
        write: impl FnOnce(File) -> std::io::Result<()> + Send + 'static,
    ) -> Result<()> {
        let folder = match &mut self.folder {
            Some(folder) => folder,
            none => none.insert(TempDir::with_prefix("firn-").map_err(Error::in_file(&std::env::temp_dir()))?),
        };
        self.files_made += 1;
        let path = folder.path().join(self.files_made.to_string());
        let file = path.clone();
        let written = Some(jobs.spawn(Priority::Background, move || write(File::create(file)?)));
        self.boxes.insert(key, PutAway { place, fallen_um, path, written });
        Ok(())
    }

    pub fn take(&mut self, key: Key) -> Option<PutAway> {
        self.boxes.remove(&key)
    }

    /// Forgets the snow that was put away before `place`, all of which has melted since.
    pub fn forget_before(&mut self, jobs: &Jobs, place: u64) {
        for (_, mut kept) in self.boxes.extract_if(.., |_, kept| kept.place < place) {
            jobs.spawn(Priority::Background, move || kept.wait().map(|()| std::fs::remove_file(kept.path).ok()));
        }
    }

    pub fn len(&self) -> usize {
        self.boxes.len()
    }
}

impl PutAway {
    fn wait(&mut self) -> Result<()> {
        self.written.take().map_or(Ok(()), |job| job.wait()?.map_err(Error::in_file(&self.path)))
    }

    /// Call it from a worker.
    pub fn fetch(mut self, site: Site) -> Result<(Site, Keepsake)> {
        self.wait()?;
        let read = File::open(&self.path).and_then(|file| Keepsake::read(BufReader::new(file), site));
        std::fs::remove_file(&self.path).ok();
        read.map_err(Error::in_file(&self.path))
    }
}
