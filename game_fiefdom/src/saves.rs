//! Saving and loading. A file that cannot be read is reported, passed over, and never written to.

use std::path::{Path, PathBuf};

use firn_engine::graph::Frame;
use firn_engine::jobs::{Job, Priority};
use firn_engine::world::{Save, World};
use firn_engine::{Error, Result, files};
use serde::{Deserialize, Serialize};

use crate::Fiefdom;
use crate::life::{Life, SavedLife};
use crate::presets::Air;

const VERSION: u32 = 1;

#[derive(Clone, Copy, PartialEq)]
pub enum Slot {
    Own,
    Auto,
}

#[derive(Default)]
pub struct Saves {
    /// With none, nothing is saved or loaded.
    pub folder: Option<PathBuf>,
    /// In ticks.
    pub autosave_every: Option<u64>,
    pub(crate) has_autosaved: bool,
    writing: Option<Job<Result<(PathBuf, Slot)>>>,
}

/// Version 1, as JSON in a saved world.
#[derive(Serialize, Deserialize)]
struct Notes {
    fiefdom: u32,
    city: String,
    sky: (f64, Option<Air>),
    life: SavedLife,
}

impl Fiefdom {
    /// It is written on a worker.
    pub fn save(&mut self, frame: &mut Frame, slot: Slot) -> Result<()> {
        let Some(names) = self.names_of(slot) else { return Ok(()) };
        self.saves.has_autosaved |= slot == Slot::Auto;
        self.finish_saving(true);
        let notes = Notes {
            fiefdom: VERSION,
            city: self.city.plan.name.clone(),
            sky: self.sky.saved()?,
            life: self.life.saved(),
        };
        let notes = serde_json::to_string(&notes).map_err(|cause| Error::Invalid(cause.to_string()))?;
        let save = self.world.save(frame, self.focus(), notes)?;
        let write = move || {
            let is_free = |path: &PathBuf| {
                !path.exists() || read(path).inspect_err(|error| tracing::warn!("keeping {error}")).is_ok()
            };
            let path = names
                .into_iter()
                .find(is_free)
                .ok_or(Error::Invalid("every name for it is taken by a damaged save".into()))?;
            save.write(&path).map(|()| (path, slot))
        };
        self.saves.writing = Some(frame.jobs().spawn(Priority::Background, write));
        Ok(())
    }

    /// Tells the player how the last save went, once it has, but of an autosave only if it failed. A failure does not end the game.
    pub fn finish_saving(&mut self, waits: bool) {
        if let Some(job) = self.saves.writing.take_if(|job| waits || job.is_done()) {
            match job.wait().flatten() {
                Ok((_, Slot::Auto)) => {}
                saved => self.tell(saved.map(|(path, _)| format!("Saved to {}", path.display()))),
            }
        }
    }

    /// The first good save of a slot.
    pub fn load_slot(&mut self, frame: &mut Frame, slot: Slot) {
        self.finish_saving(true);
        let mut fault = None;
        for path in self.names_of(slot).into_iter().flatten().filter(|path| path.exists()) {
            match self.load(frame, &path) {
                Ok(()) => {
                    return self.tell(Ok(format!(
                        "Loaded {}{}",
                        path.display(),
                        fault.map_or(String::new(), |fault| format!(", not {fault}"))
                    )));
                }
                Err(error) => fault = Some(error),
            }
        }
        self.tell(fault.map_or(Ok("There is no save yet".into()), Err));
    }

    /// If it fails, the game is as it was.
    pub fn load(&mut self, frame: &mut Frame, path: &Path) -> Result<()> {
        let (save, Notes { city, sky, life, .. }) = read(path)?;
        if city != self.city.plan.name {
            let cause = format!("it is of {city}, and this is {}: give the same --seed or --map", self.city.plan.name);
            return Err(Error::in_file(path)(cause));
        }
        let mut world = World::restored(self.city.clone(), &self.world_settings, save)?;
        let life = Life::restored(self.city.clone(), &mut world, frame, life, self.life.population)?;
        self.sky.restore(sky);
        world.weather(&self.sky.weather()?, 0.0)?;
        (self.world, self.life) = (world, life);
        self.world.settle(frame, self.focus())
    }

    fn names_of(&self, slot: Slot) -> Option<Vec<PathBuf>> {
        let (folder, stem) = (
            self.saves.folder.as_ref()?,
            format!("{}{}", self.city.plan.name, if slot == Slot::Auto { "-auto" } else { "" }),
        );
        Some(
            (1..=20)
                .map(|nth| folder.join(if nth == 1 { format!("{stem}.save") } else { format!("{stem}.{nth}.save") }))
                .collect(),
        )
    }
}

fn read(path: &Path) -> Result<(Save, Notes)> {
    let (save, fault) = (Save::read(path)?, Error::in_file::<String>(path));
    let notes: serde_json::Value =
        serde_json::from_str(save.notes()).map_err(|_| fault("it is no save of Fiefdom".into()))?;
    if notes["fiefdom"] != VERSION {
        return Err(fault(files::unknown_version(&notes["fiefdom"], VERSION)));
    }
    Ok((save, serde_json::from_value(notes).map_err(|cause| fault(format!("it is damaged: {cause}")))?))
}
