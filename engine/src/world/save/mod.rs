//! Taking a copy of a world, and making a world from one.

mod file;
mod folder;
mod v1;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::SystemTime;

pub use folder::{SaveFolder, SaveKind, SaveSummary};
use glam::Vec2;

use super::resident::Resident;
use super::spill::{History, PackedSnow, SpilledChunk};
use super::{Key, Land, World, WorldSettings};
use crate::error::Result;
use crate::graph::Frame;
use crate::profile::zone;
use crate::snow::{Amount, Log, PendingState, StoredLog};

/// A world at one moment. Covers that have moved are the game's to remember.
pub struct Save {
    notes: String,
    setup: String,
    saved_at: SystemTime,
    log: StoredLog,
    scoops: Vec<Amount>,
    chunks: BTreeMap<Key, SpilledChunk>,
}

/// A save that is waiting for the GPU's share of the loaded chunks. The world can go on meanwhile.
pub struct PendingSave {
    save: Save,
    loaded: Vec<(Key, PendingState, History)>,
}

impl World {
    /// [Settles](Self::settle) it and takes a copy. `notes` are the game's own, to be stored with it.
    pub fn save(&mut self, frame: &mut Frame, focus: Vec2, notes: String) -> Result<Save> {
        self.settle(frame, focus)?;
        self.begin_save(frame, notes)?.wait(frame)
    }

    /// Takes a copy in the middle of play. It waits for the GPU to finish the edits that are under
    /// way, but for no weather, slumping or chunk, however many there are.
    pub fn begin_save(&mut self, frame: &mut Frame, notes: String) -> Result<PendingSave> {
        let _zone = zone("begin save");
        self.finish_edits(frame)?;
        let touched = self.residents.iter().filter(|(_, resident)| resident.is_touched);
        let read =
            |(&key, resident): (&Key, &Resident)| (key, resident.snow.read_state(frame), resident.history(&self.log));
        Ok(PendingSave { loaded: touched.map(read).collect(), save: self.save_of_distant(notes) })
    }

    /// Takes a copy with no help from the GPU, for when that is lost. The loaded chunks keep their
    /// lying snow, but not their caps, ice or prints.
    pub fn rescue(&mut self, notes: String) -> Save {
        self.residents.values_mut().for_each(|resident| resident.hand_over(&mut self.scoops));
        let mut save = self.save_of_distant(notes);
        for (&key, resident) in self.residents.iter().filter(|(_, resident)| resident.is_touched) {
            let chunk = SpilledChunk::of(resident.snow.mirrored_state(), resident.history(&self.log), PackedSnow::new);
            save.chunks.insert(key, chunk);
        }
        save
    }

    /// As it was saved, with nothing loaded yet. Its scoops are valid again.
    pub fn restored(land: Arc<dyn Land>, settings: &WorldSettings, save: Save) -> Result<Self> {
        let mut world = Self::new(land, settings)?;
        world.log = Log::restored(&save.log);
        world.scoops = save.scoops;
        for (key, chunk) in save.chunks {
            let snow = world.spilled.adopt(&world.loaders, chunk.snow);
            world.spilled.chunks.insert(key, SpilledChunk { snow, ..chunk });
        }
        Ok(world)
    }

    /// Snow that an edit pushes aside lands in a further round.
    fn finish_edits(&mut self, frame: &mut Frame) -> Result<()> {
        let is_busy = |resident: &&mut Resident| resident.is_touched && resident.snow.has_edits_under_way();
        loop {
            let mut busy: Vec<_> = self.residents.values_mut().filter(is_busy).collect();
            if busy.is_empty() {
                break;
            }
            busy.iter_mut().try_for_each(|resident| resident.snow.send_edits(frame))?;
            frame.finish()?;
            busy.iter_mut().for_each(|resident| resident.snow.take_in_arrived(frame));
        }
        self.residents.values_mut().for_each(|resident| resident.hand_over(&mut self.scoops));
        Ok(())
    }

    /// All but the loaded chunks.
    fn save_of_distant(&self, notes: String) -> Save {
        let mut chunks = self.spilled.chunks.clone();
        chunks.extend(self.arriving.iter().filter_map(|arriving| Some((arriving.key, arriving.spilled.clone()?))));
        Save {
            notes,
            setup: String::new(),
            saved_at: SystemTime::now(),
            log: self.log.stored(),
            scoops: self.scoops.clone(),
            chunks,
        }
    }
}

impl PendingSave {
    /// Whether [`Self::wait`] would return at once.
    pub fn has_arrived(&self) -> bool {
        self.loaded.iter().all(|(_, state, ..)| state.has_arrived())
    }

    /// Blocks until the save is whole.
    pub fn wait(mut self, frame: &mut Frame) -> Result<Save> {
        for (key, state, history) in self.loaded {
            self.save.chunks.insert(key, SpilledChunk::of(state.wait(frame)?, history, PackedSnow::new));
        }
        Ok(self.save)
    }
}

impl Save {
    /// Adds text of the game's that stays the same from one save to the next, such as what its land
    /// is made from. A file that already holds it is not given it again.
    pub fn with_setup(self, setup: String) -> Self {
        Self { setup, ..self }
    }

    /// The game's own notes.
    pub fn notes(&self) -> &str {
        &self.notes
    }

    /// What [`Self::with_setup`] was given, or nothing.
    pub fn setup(&self) -> &str {
        &self.setup
    }
}
