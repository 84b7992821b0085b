//! A world's snow and weather in one file. `docs/formats.md` describes it.

use std::path::Path;
use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::attic::Boxed;
use super::{Land, World, WorldSettings};
use crate::error::{Error, Result};
use crate::files::{self, Packing};
use crate::graph::Frame;
use crate::snow::{Amount, Keepsake, Log, SavedLog};

const PACKING: Packing = Packing { magic: b"FIRNWRLD", what: "a saved world", version: 1, most_megabytes: 2048 };

/// A world at one moment, in main memory. Covers that have moved are the game's to remember.
pub struct Save {
    saved: Saved,
    /// Those that are not compressed yet, each with its box's place in the list.
    loose: Vec<(usize, Keepsake)>,
}

/// Version 1.
#[derive(Serialize, Deserialize)]
struct Saved {
    notes: String,
    log: SavedLog,
    /// Mass and depth.
    scoops: Vec<[u64; 2]>,
    chunks: Vec<Boxed>,
}

impl World {
    /// [Settles](Self::settle) it and takes a copy. `notes` are the game's own, to be stored with it.
    pub fn save(&mut self, frame: &mut Frame, focus: Vec2, notes: String) -> Result<Save> {
        self.settle(frame, focus)?;
        let (mut chunks, mut loose) = (self.attic.boxes()?, Vec::new());
        for (&key, resident) in self.residents.iter().filter(|(_, resident)| resident.is_touched) {
            let (skins, caps) = resident.snow.ask_for_keepsake(frame);
            loose.push((chunks.len(), resident.snow.keepsake(frame.arrived(skins)?, frame.arrived(caps)?)));
            self.log.note_heap(resident.snow.heaviest_cell());
            chunks.push(Boxed { key, place: resident.place, fallen_um: self.log.fallen_um, packed: Vec::new() });
        }
        let scoops = self.scoops.iter().map(|snow| [snow.mass, snow.depth]).collect();
        Ok(Save { saved: Saved { notes, log: self.log.saved(), scoops, chunks }, loose })
    }

    /// As it was saved, with nothing loaded yet. Its scoops are valid again.
    pub fn restored(land: Arc<dyn Land>, settings: &WorldSettings, save: Save) -> Result<Self> {
        let (mut world, Saved { log, scoops, chunks, .. }) = (Self::new(land, settings)?, save.packed());
        world.log = Log::restored(log);
        world.scoops = scoops.into_iter().map(|[mass, depth]| Amount { mass, depth }).collect();
        chunks.into_iter().for_each(|boxed| world.attic.put_boxed(&world.loaders, boxed));
        Ok(world)
    }
}

impl Save {
    /// Slow, so call it from a job. An older file at `path` stays whole until the new one is.
    pub fn write(self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        files::write(path, &PACKING.pack(&self.packed()).map_err(Error::in_file(path))?)
    }

    /// Refuses a file that is damaged, or of a newer version.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let record = PACKING.unpack(&files::read(path, PACKING.most_megabytes)?);
        let saved: Saved = record.and_then(|record| record.parse()).map_err(Error::in_file(path))?;
        if !saved.log.holds(saved.chunks.iter().map(|boxed| (boxed.place, boxed.fallen_um))) {
            return Err(Error::in_file(path)("it is damaged: its weather is impossible"));
        }
        Ok(Self { saved, loose: Vec::new() })
    }

    /// The game's own.
    pub fn notes(&self) -> &str {
        &self.saved.notes
    }

    fn packed(mut self) -> Saved {
        self.loose.into_iter().for_each(|(nth, keepsake)| self.saved.chunks[nth].packed = keepsake.packed());
        self.saved
    }
}
