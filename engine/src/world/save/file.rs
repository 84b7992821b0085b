//! A saved world's file. `docs/formats.md` describes it.

use std::path::Path;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::{Save, v1};
use crate::error::{Error, Result};
use crate::files::{self, Archive, Packing, Part, PartId};
use crate::snow::{Amount, MassBound};
use crate::world::spill::{History, PackedSnow, SpilledChunk};

const PACKING: Packing = Packing { magic: b"FIRNWRLD", what: "a saved world", version: 2, most_megabytes: 2048 };

/// Version 2.
#[derive(Serialize, Deserialize)]
struct Index {
    notes: String,
    /// In ms since 1970.
    saved_at: u64,
    /// UTF-8.
    setup: PartId,
    /// A packed `StoredLog`.
    log: PartId,
    /// Each one's mass in mg/m² and depth in µm, summed over cells.
    scoops: Vec<[u64; 2]>,
    chunks: Vec<IndexedChunk>,
}

#[derive(Serialize, Deserialize)]
struct IndexedChunk {
    key: [i32; 2],
    /// The next step of the log that it needs.
    place: u64,
    /// How much snow had fallen when its tracks were last fresh.
    fallen_um: u64,
    /// If it has only been trodden, the total fall at which it is forgotten.
    buried_at_um: Option<u64>,
    /// No cell can hold more than this many mg/m², as of this place in the log.
    heaviest: [u64; 2],
    /// A packed `StoredField`.
    snow: PartId,
}

impl Save {
    /// Slow, so call it from a job. If `path` holds an earlier save of this world, only the chunks
    /// that have changed are written. Either way, the old save stays whole until the new one is.
    pub fn write(self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let log = PACKING.pack(&self.log).map_err(Error::in_file(path))?;
        let (log, setup) = (&log[..], self.setup.as_bytes());
        let indexed = |(&key, chunk): (_, &SpilledChunk)| IndexedChunk {
            key,
            place: chunk.history.place,
            fallen_um: chunk.history.fallen_um,
            buried_at_um: chunk.history.buried_at_um,
            heaviest: [chunk.heaviest.mg_per_m2, chunk.heaviest.place],
            snow: chunk.snow.id(),
        };
        let index = Index {
            notes: self.notes,
            saved_at: self.saved_at.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_millis() as u64,
            setup: setup.id(),
            log: log.id(),
            scoops: self.scoops.iter().map(|snow| [snow.mass, snow.depth]).collect(),
            chunks: self.chunks.iter().map(indexed).collect(),
        };
        let mut parts: Vec<&dyn Part> = vec![&setup, &log];
        parts.extend(self.chunks.values().map(|chunk| &chunk.snow as &dyn Part));
        Archive::write(path, &PACKING, &index, &parts)
    }

    /// Reads a save of any version so far. It refuses one that is damaged, or newer.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let save = match open(path)? {
            Opened::V1(saved) => saved.migrated(),
            Opened::V2(archive) => Self::from_archive(&archive),
        };
        save.and_then(Self::checked).map_err(Error::in_file(path))
    }

    fn from_archive(archive: &Archive<Index>) -> Result<Self, String> {
        let index = &archive.record;
        let chunk = |chunk: &IndexedChunk| {
            let &IndexedChunk { key, place, fallen_um, buried_at_um, heaviest: [mg_per_m2, as_of], snow } = chunk;
            let packed = archive.part(snow)?;
            let history = History { place, fallen_um, buried_at_um };
            let heaviest = MassBound { mg_per_m2, place: as_of };
            Ok((key, SpilledChunk { history, heaviest, snow: PackedSnow::new(move || packed) }))
        };
        Ok(Self {
            notes: index.notes.clone(),
            saved_at: index.saved_at(),
            setup: files::decode(&archive.part(index.setup)?).into(),
            log: PACKING.unpack(&archive.part(index.log)?)?.parse()?,
            scoops: index.scoops.iter().map(|&[mass, depth]| Amount { mass, depth }).collect(),
            chunks: index.chunks.iter().map(chunk).collect::<Result<_, String>>()?,
        })
    }

    fn checked(self) -> Result<Self, String> {
        let end = self.log.end();
        let is_in_log = |chunk: &SpilledChunk| {
            chunk.history.place <= end
                && chunk.history.fallen_um <= self.log.fallen_um
                && chunk.heaviest.mg_per_m2 < 1 << 62
        };
        if !(self.log.is_possible() && self.chunks.values().all(is_in_log)) {
            return Err("it is damaged: its weather is impossible".into());
        }
        if self.scoops.iter().any(|load| load.mass.max(load.depth) >= 1 << 62) {
            return Err("it is damaged: a load is impossible".into());
        }
        Ok(self)
    }
}

impl Index {
    fn saved_at(&self) -> SystemTime {
        // Any system's clock can hold this much.
        SystemTime::UNIX_EPOCH + Duration::from_millis(self.saved_at.min(1 << 47))
    }
}

/// Reads only a save's notes and its time, which is quick. The rest may be damaged.
pub fn read_notes(path: &Path) -> Result<(String, SystemTime)> {
    Ok(match open(path)? {
        Opened::V1(saved) => {
            (saved.notes, path.metadata().and_then(|file| file.modified()).map_err(Error::in_file(path))?)
        }
        Opened::V2(archive) => (archive.record.notes.clone(), archive.record.saved_at()),
    })
}

enum Opened {
    V1(v1::Saved),
    V2(Archive<Index>),
}

fn open(path: &Path) -> Result<Opened> {
    let file = || files::open(path, PACKING.most_megabytes);
    let opened = match PACKING.version_of(&mut file()?).map_err(Error::in_file(path))? {
        1 => PACKING
            .unpack(&files::read(path, PACKING.most_megabytes)?)
            .and_then(|record| record.parse())
            .map(Opened::V1),
        _ => Archive::open(file()?, &PACKING).map(Opened::V2),
    };
    opened.map_err(Error::in_file(path))
}
