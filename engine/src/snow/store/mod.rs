//! The saved form of a field, which is the same for a yard and for a world. `docs/formats.md` describes it.
//!
//! `field` and `page` hold the stored types, `v1_snow`, `v1_world`, and `v2` to `v4` migrate older files to them, and
//! `validate` is the one check that everything read from a file passes.

mod convert;
mod field;
mod fixture;
mod hills;
mod page;
mod page_state;
mod v1_snow;
mod v1_world;
mod v2;
mod v3;
mod v4;
mod validate;
mod weather;
mod windless;

use std::io::Read;
use std::path::Path;
use std::time::{Duration, SystemTime};

use field::Index;
pub use field::{PageRecord, StoredField};
pub use fixture::StoredFixture;
pub use page_state::{NewCaps, PageState, PendingPage, UnpackedPage};

use crate::error::{Error, Result};
use crate::files::{self, Archive, ArchivePart, Packing};

const PACKING: Packing = Packing { magic: b"FIRNSNOW", what: "a snow file", version: 5, max_megabytes: 2048 };

/// All that a file holds. `P` is a page's packed snow.
pub struct SaveContents<P> {
    pub notes: String,
    pub setup: String,
    pub saved_at: SystemTime,
    pub field: StoredField,
    pub pages: Vec<(PageRecord, P)>,
}

enum Opened {
    V1Snow(v1_snow::V1Field),
    V1World(v1_world::V1World),
    Archive(Archive<Index>),
}

impl<P> SaveContents<P> {
    pub fn new(field: StoredField, pages: Vec<(PageRecord, P)>) -> Self {
        Self { notes: String::new(), setup: String::new(), saved_at: SystemTime::now(), field, pages }
    }

    pub fn map_pages<Q>(self, map: impl Fn(P) -> Q) -> SaveContents<Q> {
        let Self { notes, setup, saved_at, field, pages } = self;
        SaveContents {
            notes,
            setup,
            saved_at,
            field,
            pages: pages.into_iter().map(|(record, snow)| (record, map(snow))).collect(),
        }
    }
}

impl<P: ArchivePart> SaveContents<P> {
    /// If `path` holds an earlier save, only the pages that have changed are written. Either way, the
    /// old save stays whole until the new one is.
    pub fn write(self, path: &Path) -> Result<()> {
        let field = PACKING.pack(&self.field).map_err(Error::in_file(path))?;
        let field = &field[..];
        let setup = self.setup.as_bytes();
        let index = Index {
            notes: self.notes,
            saved_at: self.saved_at.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_millis() as u64,
            setup: setup.id(),
            field: field.id(),
            pages: self.pages.iter().map(|(record, snow)| (*record, snow.id())).collect(),
        };
        let mut parts: Vec<&dyn ArchivePart> = vec![&setup, &field];
        parts.extend(self.pages.iter().map(|(_, snow)| snow as &dyn ArchivePart));
        Archive::write(path, &PACKING, &index, &parts)
    }
}

/// Reads a file of any version so far. It refuses one that is damaged, or newer.
pub fn read(path: &Path) -> Result<SaveContents<Vec<u8>>> {
    let migrated = match open(path)? {
        Opened::V1Snow(field) => field.migrated().map(|contents| (contents, 1)),
        Opened::V1World(world) => world.migrated().map(|contents| (contents, 1)),
        Opened::Archive(archive) => read_archive(&archive),
    };
    let checked = migrated.and_then(|(mut contents, version)| {
        validate::contents(&contents)?;
        if version < 3 {
            windless::migrate(&mut contents)?;
            validate::contents(&contents)?;
        }
        Ok(contents)
    });
    checked.map_err(Error::in_file(path))
}

/// Reads a bounded field, with the record and the packed snow of its one page.
pub fn read_bounded(path: &Path) -> Result<(StoredField, PageRecord, Vec<u8>)> {
    let SaveContents { field, pages, .. } = read(path)?;
    match <[_; 1]>::try_from(pages) {
        Ok([(record, packed)]) if field.is_bounded() => Ok((field, record, packed)),
        _ => Err(Error::in_file(path)("it is a saved world, and not a bounded field")),
    }
}

/// Reads only a save's notes and its time, which is quick. The rest may be damaged.
pub fn read_notes(path: &Path) -> Result<(String, SystemTime)> {
    let modified = || path.metadata().and_then(|file| file.modified()).map_err(Error::in_file(path));
    Ok(match open(path)? {
        Opened::V1Snow(_) => (String::new(), modified()?),
        Opened::V1World(world) => (world.notes, modified()?),
        Opened::Archive(archive) => (archive.record.notes.clone(), saved_at(&archive.record)),
    })
}

fn open(path: &Path) -> Result<Opened> {
    let file = || files::open(path, PACKING.max_megabytes);
    let whole = || files::read(path, PACKING.max_megabytes);
    let mut magic = [0; 8];
    let opened = if file()?.read_exact(&mut magic).is_ok() && magic == *v1_world::PACKING.magic {
        v1_world::PACKING.unpack(&whole()?).and_then(|record| record.parse()).map(Opened::V1World)
    } else if PACKING.version_of(&mut file()?).map_err(Error::in_file(path))? == 1 {
        PACKING.unpack(&whole()?).and_then(|record| record.parse()).map(Opened::V1Snow)
    } else {
        Archive::open(file()?, &PACKING).map(Opened::Archive)
    };
    opened.map_err(Error::in_file(path))
}

/// Returns the contents, and the version of their field.
fn read_archive(archive: &Archive<Index>) -> Result<(SaveContents<Vec<u8>>, u32), String> {
    let index = &archive.record;
    let field = PACKING.unpack(&archive.part(index.field)?)?;
    let contents = SaveContents {
        notes: index.notes.clone(),
        setup: files::decode(&archive.part(index.setup)?).into(),
        saved_at: saved_at(index),
        field: match field.version {
            2 => field.parse().map(v2::V2Field::migrated)?,
            3 => field.parse().map(v3::V3Field::migrated)?,
            4 => field.parse().map(v4::V4Field::migrated)?,
            _ => field.parse()?,
        },
        pages: index
            .pages
            .iter()
            .map(|&(record, part)| Ok((record, archive.part(part)?)))
            .collect::<Result<_, String>>()?,
    };
    Ok((contents, field.version))
}

fn saved_at(index: &Index) -> SystemTime {
    // Any system's clock can hold this much.
    SystemTime::UNIX_EPOCH + Duration::from_millis(index.saved_at.min(1 << 47))
}
