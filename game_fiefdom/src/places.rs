//! Going elsewhere: to another street, another city, or a file that the player has chosen.

use std::path::{Path, PathBuf};

use firn_city::sandbox::{OwnModel, Tool};
use firn_engine::app::Saves;
use firn_engine::files::Attachment;
use firn_engine::geometry::Model;
use firn_engine::graph::Frame;
use firn_engine::world::SaveKind;
use firn_engine::{Error, Result};
use glam::Vec2;

use crate::camera::Camera;
use crate::game::{Fiefdom, LoadedCity, Opening};
use crate::presets::Preset;
use crate::props;
use crate::saved_city::is_of_city;
use crate::setup::CitySetup;

/// What a player can open from the panel.
#[derive(Clone, Copy, PartialEq)]
pub enum FileKind {
    Map,
    Weather,
    Save,
    Model,
}

impl FileKind {
    pub const NAMED: [(Self, &str); 4] =
        [(Self::Map, "A map"), (Self::Weather, "Weather"), (Self::Save, "A friend's save"), (Self::Model, "A model")];

    pub fn endings(self) -> &'static [&'static str] {
        match self {
            Self::Map => &["osm", "pbf", "xml"],
            Self::Weather => &["epw", "csv"],
            Self::Save => &["save"],
            Self::Model => &["glb", "gltf"],
        }
    }
}

impl Fiefdom {
    /// Puts the player down on foot, and waits for the city around them. A vehicle that they were driving stays behind.
    pub fn travel(&mut self, frame: &mut Frame, to: Vec2, facing: Vec2) -> Result<()> {
        self.life.leave_car(&mut self.world)?;
        self.camera.away = None;
        self.world.settle(frame, to)?;
        self.life.player.put_at(&self.world, to, facing);
        Ok(())
    }

    /// Opens a file, and returns what to tell the player. If it cannot be read, the game is as it was.
    pub(crate) fn open_file(&mut self, frame: &mut Frame, kind: FileKind, path: &Path) -> Result<String> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        match kind {
            FileKind::Map => {
                let setup =
                    CitySetup { map: Some(Attachment::of(path)?), seed: self.setup.seed, ..CitySetup::default() };
                self.go_to_city(frame, setup)
            }
            FileKind::Weather => {
                let copy = Attachment::of(path)?;
                self.sky.play_file(path, None, self.city.plan().origin())?;
                self.setup.weather = Some(copy);
                self.shift = None;
                Ok(format!("Playing the weather of {name}"))
            }
            FileKind::Save => {
                let state = LoadedCity::read(frame, &self.environment, path, &CitySetup::default(), Some(self))?;
                self.move_to(frame, state, Some(path.to_owned()))
            }
            FileKind::Model => {
                let model = OwnModel::new(&name, &props::life_sized(&Model::load(path)?, &name));
                let item = self.life.sandbox.add_model(model.map_err(Error::in_file(path))?);
                self.life.sandbox.tool = Some(Tool::Place(item));
                Ok(format!("Click to put {name} down"))
            }
        }
    }

    /// Goes to the invented city with the next seed that has no save.
    pub(crate) fn go_to_new_city(&mut self, frame: &mut Frame, data: &Path) -> Result<String> {
        let mut seed = self.setup.seed.wrapping_add(1);
        while data.join(format!("saves/city-{seed}")).exists() {
            seed = seed.wrapping_add(1);
        }
        self.go_to_city(frame, CitySetup { seed, ..CitySetup::default() })
    }

    /// Goes to a city as its newest save left it, or else afresh.
    pub(crate) fn go_to_city(&mut self, frame: &mut Frame, mut setup: CitySetup) -> Result<String> {
        let plan = setup.bare_plan()?;
        if plan.name == self.city.plan().name {
            return Ok("You are there already".into());
        }
        let data = self.folder_to_save_in().unwrap_or_default();
        let saves = Saves::to_continue(&data, |notes| is_of_city(notes, &plan));
        let read = |path: PathBuf| {
            let state = LoadedCity::read(frame, &self.environment, &path, &setup, Some(self));
            Some((state.inspect_err(|error| tracing::warn!("passing over {error}")).ok()?, Some(path)))
        };
        let (state, path) = match saves.into_iter().find_map(read) {
            Some(saved) => saved,
            None => {
                let mut environment = self.environment.clone();
                environment.start.seed = setup.seed;
                let fresh = LoadedCity::begin(frame, &environment, plan, &Opening::Preset(Preset::default()))?;
                (LoadedCity { setup, ..fresh }, None)
            }
        };
        self.move_to(frame, state, path)
    }

    /// Saves this city, and then replaces it.
    pub(crate) fn move_to(&mut self, frame: &mut Frame, state: LoadedCity, path: Option<PathBuf>) -> Result<String> {
        let Some(data) = self.folder_to_save_in().filter(|_| self.set_aside(frame, SaveKind::Auto)) else {
            return Ok(self.news.0.clone());
        };
        self.camera = Camera::opening_on(state.setup.city);
        self.adopt(frame, state, path)?;
        self.saves.claim_folder(&data, &self.city.plan().name);
        Ok("The city that you left was saved. The Saves page has it".into())
    }
}
