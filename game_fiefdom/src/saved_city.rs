//! What a save holds besides the world's snow, and making a city from a save or afresh.

use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use firn_city::City;
use firn_city::plan::Plan;
use firn_engine::app::SaveContents;
use firn_engine::graph::Frame;
use firn_engine::world::{Save, World};
use firn_engine::{Error, Result, files};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::game::{Environment, Fiefdom, LoadedCity, Opening, lead_m};
use crate::life::{Life, SavedLife};
use crate::presets::Air;
use crate::setup::CitySetup;
use crate::sky::CitySky;
use crate::tuning::POPULATION;

const VERSION: u32 = 3;
/// Two maps whose origins are this near, in degrees, are of one place. It is about 200 m.
const SAME_PLACE_DEGREES: f64 = 0.002;

/// JSON, in a saved world. Version 1 has no `origin` or `weather_from`, and its save has no [`CitySetup`].
#[derive(Serialize, Deserialize)]
struct SaveNotes {
    fiefdom: u32,
    city: String,
    /// A map's.
    #[serde(default)]
    origin: Option<[f64; 2]>,
    /// The clock's seconds, and the weather that the player is holding.
    sky: (f64, Option<Air>),
    /// Where in the weather file that clock starts, if one is playing.
    #[serde(default)]
    weather_from: Option<SystemTime>,
    /// The snow that has fallen since the streets were ploughed, if they were.
    #[serde(default)]
    since_ploughing_m: Option<f32>,
    life: SavedLife,
}

impl SaveNotes {
    fn parse(text: &str) -> Result<Self, String> {
        let notes: serde_json::Value = text.parse().map_err(|_| "it is no save of Fiefdom")?;
        if !(1..=VERSION).any(|version| notes["fiefdom"] == version) {
            return Err(files::unknown_version(&notes["fiefdom"], VERSION));
        }
        serde_json::from_value(notes).map_err(|cause| format!("it is damaged: {cause}"))
    }

    fn are_of(&self, plan: &Plan) -> bool {
        let is_near =
            |origin: [f64; 2]| origin.iter().zip(plan.origin()).all(|(a, b)| (a - b).abs() < SAME_PLACE_DEGREES);
        // Version 1 names a map by its file, and not by its place.
        let name_v1 = plan.file_checksum.map(|checksum| format!("map-{checksum:016x}"));
        plan.name == self.city
            || name_v1.as_ref() == Some(&self.city)
            || (plan.credit.is_some() && self.origin.is_some_and(is_near))
    }

    /// Returns the save's own setup, with the map and the props of `given` in place of its own.
    fn setup(&self, save: &Save, given: &CitySetup) -> Result<CitySetup, String> {
        let seed = self.city.strip_prefix("city-").and_then(|seed| seed.parse().ok());
        let stored = match (self.fiefdom, seed) {
            (1, Some(seed)) => CitySetup { seed, ..CitySetup::default() },
            (1, None) if given.map.is_none() => return Err("it does not hold its map: give that with --map".into()),
            (1, None) => CitySetup { weather: None, ..given.clone() },
            _ => serde_json::from_str(save.setup()).map_err(|cause| format!("it is damaged: {cause}"))?,
        };
        if stored.map.is_none() && given.map.is_some() {
            return Err(format!("it is of {}, which is generated: leave out --map", self.city));
        }
        Ok(CitySetup { map: given.map.clone().or(stored.map), props: given.props.clone().or(stored.props), ..stored })
    }
}

/// Returns whether a save with these notes is of a plan's city.
pub fn is_of_city(notes: &str, plan: &Plan) -> bool {
    SaveNotes::parse(notes).is_ok_and(|notes| notes.are_of(plan))
}

impl Fiefdom {
    pub(crate) fn save_contents(&self) -> Result<SaveContents> {
        SaveContents::new(&self.notes(), self.setup_to_save())
    }

    /// Returns a copy of the city as it stands, which can be played without changing this one.
    pub(crate) fn copy(&mut self, frame: &mut Frame) -> Result<LoadedCity> {
        let save = self.world.begin_save(frame, String::new())?.wait(frame)?;
        LoadedCity::restored(
            frame,
            &self.environment,
            (save, self.notes(), self.setup_to_save()),
            self.city.clone(),
            Some(self),
        )
    }

    fn setup_to_save(&self) -> CitySetup {
        CitySetup { models: self.life.sandbox.models().to_vec(), ..self.setup.clone() }
    }

    fn notes(&self) -> SaveNotes {
        SaveNotes {
            fiefdom: VERSION,
            city: self.city.plan().name.clone(),
            origin: self.setup.origin,
            sky: (self.sky.seconds(), self.sky.held),
            weather_from: self.sky.file_start(),
            since_ploughing_m: self.world.fallen_since_clearing_m(),
            life: self.life.saved(),
        }
    }
}

impl LoadedCity {
    /// Begins a new game in a city.
    pub fn begin(frame: &mut Frame, environment: &Environment, plan: Plan, opening: &Opening) -> Result<Self> {
        let start = &environment.start;
        let mut sky = CitySky::new(&plan, start.seed)?;
        let city = Arc::new(City::new(plan));
        let mut world = World::new(frame, city.clone(), &environment.streaming_for(&city))?;
        match opening {
            Opening::Preset(preset) => sky.choose(*preset, &mut world)?,
            Opening::File(path, time) => {
                sky.play_file(path, *time, city.plan().origin())?;
                world.snow.weather(&sky.weather()?, 0.0)?;
            }
        }
        world.settle(frame, city.plan().start + Vec2::ONE.normalize() * lead_m(city.plan()))?;
        let life = Life::new(city.clone(), &mut world, city.plan().start, POPULATION, start.seed)?;
        Ok(Self { setup: CitySetup { seed: start.seed, ..CitySetup::default() }, city, world, sky, life })
    }

    /// Reads a save. `playing` is a game whose city need not be made again, if the save is of the same one.
    pub fn read(
        frame: &mut Frame,
        environment: &Environment,
        path: &Path,
        given: &CitySetup,
        playing: Option<&Fiefdom>,
    ) -> Result<Self> {
        let save = Save::read(path)?;
        let notes = SaveNotes::parse(save.notes()).map_err(Error::in_file(path))?;
        let mut setup = notes.setup(&save, given).map_err(Error::in_file(path))?;
        let city = match playing.filter(|game| game.setup.is_same_city(&setup)) {
            Some(game) => game.city.clone(),
            None => {
                let mut plan = setup.bare_plan()?;
                if let Err(error) = setup.place_props(&mut plan) {
                    tracing::warn!("carrying on without the props: {error}");
                }
                Arc::new(City::new(plan))
            }
        };
        if !notes.are_of(city.plan()) {
            tracing::warn!("{} was saved on another map file, so its snow may not line up", path.display());
        }
        let restored = Self::restored(frame, environment, (save, notes, setup), city, playing);
        restored.map_err(|error| if let Error::Invalid(cause) = error { Error::in_file(path)(cause) } else { error })
    }

    fn restored(
        frame: &mut Frame,
        environment: &Environment,
        (save, notes, mut setup): (Save, SaveNotes, CitySetup),
        city: Arc<City>,
        playing: Option<&Fiefdom>,
    ) -> Result<Self> {
        let mut sky = CitySky::new(city.plan(), setup.seed)?;
        if let Some((file, from)) = setup.weather.as_ref().zip(notes.weather_from) {
            file.open(|path| sky.play_file(path, Some(from), city.plan().origin()))?;
        }
        sky.restore(notes.sky);
        let mut world = World::restored(frame, city.clone(), &environment.streaming_for(&city), save)?;
        if let Some(fallen_m) = notes.since_ploughing_m {
            world.clear_ways(fallen_m);
        }
        let population = playing.map_or(POPULATION, |game| game.life.streets.population);
        let life = Life::restored(
            city.clone(),
            &mut world,
            frame,
            (notes.life, std::mem::take(&mut setup.models)),
            population,
        )?;
        world.snow.weather(&sky.weather()?, 0.0)?;
        Ok(Self { setup, city, world, sky, life })
    }
}
