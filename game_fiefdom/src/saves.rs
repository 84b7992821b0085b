//! When the city is saved and loaded. Whatever would discard it saves it first.

use std::path::{Path, PathBuf};

use firn_engine::Result;
use firn_engine::app::{FinishedSave, Saves};
use firn_engine::graph::Frame;
use firn_engine::world::SaveKind;

use crate::game::{Fiefdom, LoadedCity, lead_m};
use crate::presets::Outlook;
use crate::saved_city::is_of_city;

/// A preset that was chosen this lately has left nothing worth saving.
const UNSPOILT_TICKS: u64 = 300;

impl Fiefdom {
    /// Returns the data folder, unless this game may not save or load during play.
    pub(crate) fn folder_to_save_in(&self) -> Option<PathBuf> {
        self.saves.data_folder().filter(|_| !self.must_repeat).map(Path::to_owned)
    }

    /// Begins a save, which [`Self::tend_save`] sees through while play goes on.
    pub(crate) fn begin_save(&mut self, frame: &mut Frame, kind: SaveKind) -> Result<()> {
        let contents = self.save_contents()?;
        self.saves.begin(frame, &mut self.world, kind, contents)
    }

    /// Moves a save along, and tells the player how it went: of an autosave, only if it failed.
    pub fn tend_save(&mut self, frame: &mut Frame, waits: bool) -> Result<()> {
        if waits {
            self.saves.wait(frame)?;
        }
        while let Some(FinishedSave { kind, written, .. }) = self.saves.poll(frame)? {
            self.panel.saves = None;
            if kind == SaveKind::Manual || written.is_err() {
                self.tell(written.map(|path| format!("Saved as {}", short_name(&path))));
            }
        }
        Ok(())
    }

    /// Waits for a save that is under way, and fails if it does.
    pub(crate) fn finish_save(&mut self, frame: &mut Frame) -> Result<()> {
        self.saves.wait(frame)?;
        while let Some(finished) = self.saves.poll(frame)? {
            finished.written?;
        }
        Ok(())
    }

    /// Saves, and waits until the file is on the disk.
    pub fn save(&mut self, frame: &mut Frame, kind: SaveKind) -> Result<PathBuf> {
        let contents = self.save_contents()?;
        let written = self.saves.save_now(frame, &mut self.world, kind, contents);
        self.panel.saves = None;
        self.tend_save(frame, false).and(written)
    }

    /// Sweeps the city bare for a preset, and returns whether it did. What was there is saved, and the preset begins a new game.
    pub(crate) fn choose_preset(&mut self, frame: &mut Frame, preset: impl Into<Outlook>, tick: u64) -> Result<bool> {
        let is_spoilt = tick >= self.unspoilt_until || self.life.sandbox.last_step_at().is_some();
        if let Some(data) = self.folder_to_save_in().filter(|_| is_spoilt) {
            if !self.set_aside(frame, SaveKind::Auto) {
                return Ok(false);
            }
            self.saves.loaded = None;
            self.saves.claim_folder(&data, &self.city.plan().name);
        }
        self.unspoilt_until = tick + UNSPOILT_TICKS;
        self.setup.weather = None;
        self.shift = None;
        self.life.sandbox.forget_steps();
        self.life.salt = Default::default();
        self.sky.choose(preset, &mut self.world).map(|()| true)
    }

    /// Loads the first of these that is whole, and tells the player. With none named, it is the newest.
    pub(crate) fn load_first(&mut self, frame: &mut Frame, chosen: Option<PathBuf>) -> Result<()> {
        let Some(data) = self.folder_to_save_in() else { return Ok(()) };
        self.tend_save(frame, true)?;
        let mut news = Ok("There is no save yet".to_owned());
        let newest_first = || Saves::to_continue(&data, |notes| is_of_city(notes, self.city.plan()));
        for path in chosen.map_or_else(newest_first, |path| vec![path]) {
            match LoadedCity::read(frame, &self.environment, &path, &self.setup, Some(self)) {
                Ok(_) if !self.set_aside(frame, SaveKind::BeforeLoad) => return Ok(()),
                Ok(state) => {
                    let passed_over = news.err().map_or(String::new(), |error| format!(", not {error}"));
                    news = Ok(format!("Loaded {}{passed_over}", short_name(&path)));
                    self.adopt(frame, state, Some(path))?;
                    self.saves.claim_folder(&data, &self.city.plan().name);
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
        let state = LoadedCity::read(frame, &self.environment, path, &self.setup, Some(self))?;
        self.adopt(frame, state, Some(path.to_owned()))
    }

    pub(crate) fn adopt(&mut self, frame: &mut Frame, state: LoadedCity, path: Option<PathBuf>) -> Result<()> {
        LoadedCity { setup: self.setup, city: self.city, world: self.world, sky: self.sky, life: self.life } = state;
        self.saves.loaded = path;
        self.lead_m = lead_m(self.city.plan());
        self.unspoilt_until = 0;
        self.shift = None;
        self.camera.away = None;
        self.backdrop = Default::default();
        self.world.settle(frame, self.focus())
    }

    /// Saves the city before it is discarded, and returns whether that may go ahead.
    pub(crate) fn set_aside(&mut self, frame: &mut Frame, kind: SaveKind) -> bool {
        if self.city_left_for_shift().is_some() {
            return true;
        }
        let saved = self.save(frame, kind);
        self.set_aside_as = saved.as_ref().ok().cloned();
        let may_discard = self.saves.may_discard(saved.is_ok());
        self.tell(Ok(match saved {
            Ok(_) => "The city was saved first. L brings it back".into(),
            Err(error) if !may_discard => format!("Not saved: {error}. Ask again to go on without it"),
            Err(error) => format!("Not saved: {error}"),
        }));
        may_discard
    }
}

/// Returns a save's game and file, as `game-2/auto-1`.
pub fn short_name(path: &Path) -> String {
    let [folder, file] = [path.parent().and_then(Path::file_name), path.file_stem()].map(Option::unwrap_or_default);
    format!("{}/{}", folder.display(), file.display())
}
