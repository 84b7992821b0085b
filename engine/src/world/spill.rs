//! The snow of chunks that have left memory, compressed into a temporary file.
//!
//! The file has no name, so nothing can delete it from under the world, and it goes with the
//! program however that ends.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, Once, PoisonError};

use crossbeam::queue::SegQueue;

use crate::files::{ArchivePart, PartId};
use crate::jobs::{Jobs, Priority};

const BLOCK_BYTES: usize = 16 << 10;

#[derive(Default)]
pub struct SpillStore {
    file: Arc<SpillFile>,
}

/// A page's snow in its packed form. Whoever first needs the bytes makes them.
#[derive(Clone)]
pub struct PackedSnow(Arc<LazyLock<Bytes, Box<dyn FnOnce() -> Bytes + Send>>>);

struct Bytes {
    id: PartId,
    home: Home,
}

enum Home {
    Disk(Blocks),
    Memory(Vec<u8>),
}

/// Blocks of the spill file, which are free again once this is dropped.
struct Blocks {
    file: Arc<SpillFile>,
    offsets: Vec<u64>,
    len: usize,
}

#[derive(Default)]
struct SpillFile {
    /// It is made when it is first needed.
    file: Mutex<Option<File>>,
    free_offsets: SegQueue<u64>,
    end: AtomicU64,
}

impl SpillStore {
    /// Has a worker pack a chunk's snow and move it to the disk.
    pub fn spill(&self, jobs: &Jobs, pack: impl FnOnce() -> Vec<u8> + Send + 'static) -> PackedSnow {
        let file = self.file.clone();
        let snow = PackedSnow::lazy(move || Bytes::on_disk(pack(), file));
        // A chunk that is forgotten first is never packed.
        let wanted = Arc::downgrade(&snow.0);
        jobs.spawn(Priority::Background, move || wanted.upgrade().map(|bytes| bytes.id));
        snow
    }

    /// Moves snow that is in memory to the disk.
    pub fn adopt(&self, jobs: &Jobs, snow: PackedSnow) -> PackedSnow {
        match &snow.0.home {
            Home::Disk(_) => snow,
            Home::Memory(packed) => {
                let packed = packed.clone();
                self.spill(jobs, move || packed)
            }
        }
    }
}

impl PackedSnow {
    /// Makes packed snow that stays in memory.
    pub fn new(pack: impl FnOnce() -> Vec<u8> + Send + 'static) -> Self {
        Self::lazy(move || {
            let packed = pack();
            Bytes { id: PartId::of(&packed), home: Home::Memory(packed) }
        })
    }

    fn lazy(make: impl FnOnce() -> Bytes + Send + 'static) -> Self {
        Self(Arc::new(LazyLock::new(Box::new(make))))
    }
}

impl ArchivePart for PackedSnow {
    fn id(&self) -> PartId {
        self.0.id
    }

    fn bytes(&self) -> io::Result<Cow<'_, [u8]>> {
        match &self.0.home {
            Home::Disk(blocks) => blocks.read().map(Cow::Owned),
            Home::Memory(packed) => Ok(Cow::Borrowed(packed)),
        }
    }
}

impl Bytes {
    /// A disk that is full must not cost the player their tracks, so then it stays in memory.
    fn on_disk(packed: Vec<u8>, file: Arc<SpillFile>) -> Self {
        let id = PartId::of(&packed);
        let home = Blocks::write(file, &packed).map(Home::Disk).unwrap_or_else(|cause| {
            static WARNED: Once = Once::new();
            WARNED.call_once(|| tracing::warn!("keeping distant snow in memory: {cause}"));
            Home::Memory(packed)
        });
        Self { id, home }
    }
}

impl Blocks {
    fn write(file: Arc<SpillFile>, bytes: &[u8]) -> io::Result<Self> {
        let take_block =
            |_| file.free_offsets.pop().unwrap_or_else(|| file.end.fetch_add(BLOCK_BYTES as u64, Ordering::Relaxed));
        let offsets = bytes.chunks(BLOCK_BYTES).map(take_block).collect();
        let blocks = Self { file, offsets, len: bytes.len() };
        let mut slot = blocks.file.lock();
        let file = match &mut *slot {
            Some(file) => file,
            none => none.insert(tempfile::tempfile()?),
        };
        for (block, &offset) in bytes.chunks(BLOCK_BYTES).zip(&blocks.offsets) {
            file.seek(SeekFrom::Start(offset))?;
            file.write_all(block)?;
        }
        drop(slot);
        Ok(blocks)
    }

    fn read(&self) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; self.len];
        let mut slot = self.file.lock();
        let file = slot.as_mut().ok_or(io::ErrorKind::NotFound)?;
        for (block, &offset) in bytes.chunks_mut(BLOCK_BYTES).zip(&self.offsets) {
            file.seek(SeekFrom::Start(offset))?;
            file.read_exact(block)?;
        }
        Ok(bytes)
    }
}

impl Drop for Blocks {
    fn drop(&mut self) {
        for &offset in &self.offsets {
            self.file.free_offsets.push(offset);
        }
    }
}

impl SpillFile {
    fn lock(&self) -> MutexGuard<'_, Option<File>> {
        self.file.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
