//! Taking a copy of a world, and making a world from one.

mod folder;

use std::path::Path;
use std::sync::Arc;

pub use folder::{SaveFolder, SaveKind, SaveSummary};
use glam::Vec2;

use super::memory::{SpilledChunk, measured, pack};
use super::spill::PackedSnow;
use super::{Land, World, WorldSettings};
use crate::error::{Error, Result};
use crate::graph::Frame;
use crate::profile::zone;
use crate::snow::store::{self, PageRecord, PageState, PendingPage, SaveContents};

/// A world at one moment. Shelters and fixtures that have moved are the game's to remember.
pub struct Save(SaveContents<PackedSnow>);

/// A save that is waiting for the GPU's share of the resident chunks. The world can go on meanwhile.
pub struct PendingSave {
    save: Save,
    resident: Vec<(PageRecord, PendingPage)>,
    limit_um: u32,
}

impl World {
    /// [Settles](Self::settle) it and takes a copy. `notes` are the game's own, to be stored with it.
    pub fn save(&mut self, frame: &mut Frame, focus: Vec2, notes: String) -> Result<Save> {
        self.settle(frame, focus)?;
        self.begin_save(frame, notes)?.wait(frame)
    }

    /// Has a worker set aside the GPU's memory for a save, so that one begun a little later costs its frame less.
    /// The memory, about 4 MB for each resident chunk, is kept for later saves.
    pub fn prepare_save(&self, frame: &mut Frame) {
        let pages = self.snow.pages();
        let sizes = pages.all().iter().flat_map(|page| PendingPage::copy_sizes(pages.table.paging, page));
        frame.reserve_copies(sizes.collect());
    }

    /// Takes a copy in the middle of play. It waits for the GPU to finish the edits that are under way,
    /// but for no weather, slumping or chunk. In the copy, snow that is in the air is back on its carrier.
    pub fn begin_save(&mut self, frame: &mut Frame, notes: String) -> Result<PendingSave> {
        let _zone = zone("begin save");
        self.snow.finish_edits(frame)?;
        self.spill_evicted();
        let mut resident = Vec::new();
        let mut resident_mass = 0;
        for page in self.snow.pages().all() {
            if let Some(record) = self.record_of(page) {
                resident.push((record, self.snow.read_page(frame, page)));
                resident_mass += self.snow.page_mass(page);
            }
        }
        let limit_um = self.snow.weathering().log.limit_um;
        Ok(PendingSave { save: self.save_of_distant(notes, resident_mass), resident, limit_um })
    }

    /// Takes a copy with no help from the GPU, for when that is lost. The resident chunks keep all their
    /// lying snow, but not their caps, ice or prints, and each tile that is not watched is levelled.
    pub fn rescue(&mut self, notes: String) -> Save {
        self.spill_evicted();
        let limit_um = self.snow.weathering().log.limit_um;
        let chunk = |(key, state): (glam::IVec2, PageState)| {
            let resident = self.snow.pages().get(key).and_then(|page| self.record_of(page));
            Some(in_memory(resident.or(self.memory.expected(key.into()))?, state, limit_um))
        };
        let chunks: Vec<_> = self.snow.mirrored_pages().into_iter().filter_map(chunk).collect();
        let mut save = self.save_of_distant(notes, mass_of(&chunks));
        save.0.pages.extend(chunks);
        save
    }

    /// Makes a world as it was saved, with nothing loaded yet. Its carriers are valid again, and it
    /// keeps the cell and the depth limit that it was saved with.
    pub fn restored(frame: &mut Frame, land: Arc<dyn Land>, settings: &WorldSettings, save: Save) -> Result<Self> {
        let SaveContents { field, pages, .. } = save.0;
        let saved = field.settings(&settings.terrain)?;
        let mut world = Self::new(
            frame,
            land,
            &WorldSettings { cell_m: saved.cell_m, limit_m: saved.limit_m, ..settings.clone() },
        )?;
        world.snow.restore(&field, mass_of(&pages));
        for chunk in pages {
            world.memory.adopt(&world.loaders, chunk);
        }
        Ok(world)
    }

    /// Returns a save that lacks the resident chunks, which are to add this much mass to it.
    fn save_of_distant(&self, notes: String, resident_mass: u128) -> Save {
        let arriving = self.arriving.iter().filter_map(|arriving| arriving.spilled.as_ref());
        let chunks: Vec<_> = self.memory.chunks().chain(arriving).cloned().collect();
        Save(SaveContents { notes, ..SaveContents::new(self.snow.stored(mass_of(&chunks) + resident_mass), chunks) })
    }
}

impl PendingSave {
    /// Returns whether [`Self::wait`] would return at once.
    pub fn has_arrived(&self) -> bool {
        self.resident.iter().all(|(_, page)| page.has_arrived())
    }

    /// Blocks until the save is whole.
    pub fn wait(mut self, frame: &mut Frame) -> Result<Save> {
        for (record, page) in self.resident {
            self.save.0.pages.push(in_memory(record, page.wait(frame)?, self.limit_um));
        }
        Ok(self.save)
    }
}

impl Save {
    /// Writes it to a file. This is slow, so call it from a job. If `path` holds an earlier save of this world, only
    /// the chunks that have changed are written. Either way, the old save stays whole until the new one is.
    pub fn write(self, path: impl AsRef<Path>) -> Result<()> {
        self.0.write(path.as_ref())
    }

    /// Reads a save of any version so far. It refuses one that is damaged, or newer.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let contents = store::read(path.as_ref())?;
        if contents.field.is_bounded() {
            return Err(Error::in_file(path.as_ref())("it is a bounded field, and not a saved world"));
        }
        Ok(Self(contents.map_pages(|packed| PackedSnow::new(move || packed))))
    }

    /// Adds text of the game's that stays the same from one save to the next, such as what its land
    /// is made from. A file that already holds it is not given it again.
    pub fn with_setup(self, setup: String) -> Self {
        Self(SaveContents { setup, ..self.0 })
    }

    /// Returns the game's own notes.
    pub fn notes(&self) -> &str {
        &self.0.notes
    }

    /// Returns what [`Self::with_setup`] was given, or nothing.
    pub fn setup(&self) -> &str {
        &self.0.setup
    }
}

fn in_memory(record: PageRecord, state: PageState, limit_um: u32) -> SpilledChunk {
    (measured(record, &state, limit_um), PackedSnow::new(move || pack(&state)))
}

fn mass_of(chunks: &[SpilledChunk]) -> u128 {
    chunks.iter().map(|(record, _)| record.mass).sum()
}
