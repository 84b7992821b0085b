//! When the city is saved and loaded. Whatever would discard it saves it first.

use std::path::{Path, PathBuf};

use firn_city::plan::Plan;
use firn_engine::Result;
use firn_engine::graph::Frame;
use firn_engine::jobs::{Job, Priority};
use firn_engine::world::{PendingSave, Save, SaveFolder, SaveKind, SaveSummary};

use crate::game::{Fiefdom, State};
use crate::presets::Preset;
use crate::saved_city::Notes;
use crate::setup::to_json;

/// A preset that was chosen this lately has left nothing worth saving.
const UNSPOILT_TICKS: u64 = 300;

#[derive(Default)]
pub struct Saves {
    /// The folder of all the games' saves, and this game's own. With none, nothing is saved or loaded.
    folders: Option<(PathBuf, SaveFolder)>,
    /// In ticks. With none, leaving does not save either.
    pub autosave_every: Option<u64>,
    /// The save that this game carried on from.
    pub(crate) loaded: Option<PathBuf>,
    unspoilt_until: u64,
    /// The city could not be saved, and the player has been told that asking again will discard it.
    is_warned: bool,
    reading_back: Option<(SaveKind, PendingSave)>,
    writing: Option<(SaveKind, Job<Result<PathBuf>>)>,
}

pub fn root(data_folder: &Path) -> PathBuf {
    data_folder.join("saves")
}

/// Every save of a city, newest first.
pub fn of_city(root: &Path, plan: &Plan) -> Vec<SaveSummary> {
    let mut saves = SaveFolder::list(root);
    saves.retain(|save| Notes::parse(&save.notes).is_ok_and(|notes| notes.are_of(plan)));
    saves
}

/// The saves that L and `--continue` try, in order. They leave out what was set aside by a load, or L would only undo itself.
pub fn latest(root: &Path, plan: &Plan) -> impl Iterator<Item = PathBuf> + use<> {
    of_city(root, plan).into_iter().filter(|save| save.kind != SaveKind::BeforeLoad).map(|save| save.path)
}

impl Fiefdom {
    /// Gives this game a folder of its own under `root`.
    pub fn save_under(&mut self, root: PathBuf) {
        // The old folder's lock must go first, since this game may carry on in it.
        self.saves.folders = None;
        let place = &self.city.plan().name;
        let folder = match &self.saves.loaded {
            Some(loaded) => SaveFolder::resuming(&root, place, loaded),
            None => SaveFolder::new(&root, place),
        };
        self.saves.folders = Some((root, folder));
    }

    pub(crate) fn saves_root(&self) -> Option<PathBuf> {
        self.saves.folders.as_ref().map(|(root, _)| root.clone())
    }

    /// Begins a save, which [`Self::tend_save`] sees through while play goes on.
    pub fn begin_save(&mut self, frame: &mut Frame, kind: SaveKind) -> Result<()> {
        self.tend_save(frame, true)?;
        self.saves.reading_back = Some((kind, self.world.begin_save(frame, self.notes()?)?));
        Ok(())
    }

    /// Moves a save along, and tells the player how it went: of an autosave, only if it failed.
    pub fn tend_save(&mut self, frame: &mut Frame, waits: bool) -> Result<()> {
        if let Some((kind, written)) = self.outcome(frame, waits)?
            && (kind == SaveKind::Manual || written.is_err())
        {
            self.tell(written.map(|path| format!("Saved as {}", short_name(&path))));
        }
        Ok(())
    }

    /// Waits for a save that is under way, and fails if it does.
    pub(crate) fn finish_save(&mut self, frame: &mut Frame) -> Result<()> {
        self.outcome(frame, true)?.map_or(Ok(()), |(_, written)| written.map(drop))
    }

    /// Saves, and waits until the file is on the disk.
    pub fn save(&mut self, frame: &mut Frame, kind: SaveKind) -> Result<PathBuf> {
        let notes = self.notes()?;
        let save = self.tend_save(frame, true).and_then(|()| self.world.begin_save(frame, notes.clone())?.wait(frame));
        let save = save.unwrap_or_else(|error| {
            tracing::warn!("saving the nearest streets without their caps, ice or prints: {error}");
            self.world.rescue(notes)
        });
        self.choices.saves = None;
        self.writer(kind, save)()
    }

    /// Sweeps the city bare for a preset. What was there is saved, and the preset begins a new game.
    pub(crate) fn choose_preset(&mut self, frame: &mut Frame, preset: Preset, tick: u64) -> Result<()> {
        if let Some(root) = self.saves_root().filter(|_| !self.must_repeat && tick >= self.saves.unspoilt_until) {
            if !self.set_aside(frame, SaveKind::Auto) {
                return Ok(());
            }
            self.saves.loaded = None;
            self.save_under(root);
        }
        self.saves.unspoilt_until = tick + UNSPOILT_TICKS;
        self.setup.weather = None;
        self.sky.choose(preset, &mut self.world)
    }

    /// Loads the first of these that is whole, and tells the player. With none named, it is the newest.
    pub fn load_first(&mut self, frame: &mut Frame, chosen: Option<PathBuf>) -> Result<()> {
        let Some(root) = self.saves_root() else { return Ok(()) };
        self.tend_save(frame, true)?;
        let mut news = Ok("There is no save yet".to_owned());
        for path in chosen.map_or_else(|| latest(&root, self.city.plan()).collect(), |path| vec![path]) {
            match State::read(frame, &self.surroundings, &path, &self.setup, Some(self)) {
                Ok(_) if !self.set_aside(frame, SaveKind::BeforeLoad) => return Ok(()),
                Ok(state) => {
                    let passed_over = news.err().map_or(String::new(), |error| format!(", not {error}"));
                    news = Ok(format!("Loaded {}{passed_over}", short_name(&path)));
                    self.adopt(frame, state, path)?;
                    self.save_under(root);
                    break;
                }
                Err(error) => news = Err(error),
            }
        }
        self.tell(news);
        Ok(())
    }

    /// Replaces the city with a save's, without saving it. If the save cannot be read, the game is as it was.
    pub fn load(&mut self, frame: &mut Frame, path: &Path) -> Result<()> {
        let state = State::read(frame, &self.surroundings, path, &self.setup, Some(self))?;
        self.adopt(frame, state, path.to_owned())
    }

    fn adopt(&mut self, frame: &mut Frame, state: State, path: PathBuf) -> Result<()> {
        State { setup: self.setup, city: self.city, world: self.world, sky: self.sky, life: self.life } = state;
        self.saves.loaded = Some(path);
        self.saves.unspoilt_until = 0;
        self.world.settle(frame, self.focus())
    }

    /// Saves the city before it is discarded, and returns whether that may go ahead.
    fn set_aside(&mut self, frame: &mut Frame, kind: SaveKind) -> bool {
        let saved = self.save(frame, kind);
        self.saves.is_warned = saved.is_err() && !self.saves.is_warned;
        self.tell(Ok(match saved {
            Ok(_) => "The city was saved first. L brings it back".into(),
            Err(error) if self.saves.is_warned => format!("Not saved: {error}. Ask again to go on without it"),
            Err(error) => format!("Not saved: {error}"),
        }));
        !self.saves.is_warned
    }

    /// Hands a save that has been read back to a worker, and returns how it went once that is done.
    fn outcome(&mut self, frame: &mut Frame, waits: bool) -> Result<Option<(SaveKind, Result<PathBuf>)>> {
        if let Some((kind, pending)) = self.saves.reading_back.take_if(|(_, pending)| waits || pending.has_arrived()) {
            let write = self.writer(kind, pending.wait(frame)?);
            self.saves.writing = Some((kind, frame.jobs().spawn(Priority::Background, write)));
        }
        let Some((kind, job)) = self.saves.writing.take_if(|(_, job)| waits || job.is_done()) else { return Ok(None) };
        self.choices.saves = None;
        Ok(Some((kind, job.wait().flatten())))
    }

    /// The slow part of a save, for any thread.
    fn writer(&self, kind: SaveKind, save: Save) -> impl FnOnce() -> Result<PathBuf> + Send + use<> {
        let (folder, setup) = (self.saves.folders.clone(), self.setup.clone());
        move || match folder {
            Some((_, folder)) => folder.write(kind, save.with_setup(to_json(&setup)?)),
            None => Err(firn_engine::Error::Invalid("this game has no folder for its saves".into())),
        }
    }
}

/// A save's game and file, as `game-2/auto-1`.
pub fn short_name(path: &Path) -> String {
    let [folder, file] = [path.parent().and_then(Path::file_name), path.file_stem()].map(Option::unwrap_or_default);
    format!("{}/{}", folder.display(), file.display())
}
