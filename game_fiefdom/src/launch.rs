//! Starting the game as its flags say, or as a replay's did.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use firn_engine::app::{Saves, Start};
use firn_engine::files::Attachment;
use firn_engine::graph::Frame;
use firn_engine::weather::parse_time;
use firn_engine::world::{WorldSettings, prune_caches};
use firn_engine::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::camera::Camera;
use crate::presets::Preset;
use crate::saved_city::is_of_city;
use crate::setup::{CityName, CitySetup};
use crate::{Environment, Fiefdom, Opening};

const MAX_CACHE_MEGABYTES: u64 = 256;

/// The flags that say which city to open, and in what weather.
#[derive(clap::Args, Default)]
pub struct Launch {
    /// The city to generate [default: invented]
    #[arg(long, value_name = "NAME", ignore_case = true, conflicts_with_all = ["map", "props", "load"])]
    city: Option<CityName>,
    /// Walk a real place, from OpenStreetMap XML or PBF
    #[arg(long, value_name = "FILE", conflicts_with = "props")]
    map: Option<PathBuf>,
    /// Stand the glTF models in this folder on the pavement
    #[arg(long, value_name = "DIR")]
    props: Option<PathBuf>,
    /// The weather to open in [default: snow at dusk]
    #[arg(long, value_name = "NAME", ignore_case = true)]
    pub preset: Option<Preset>,
    /// Play real weather, from an EnergyPlus EPW or an Open-Meteo CSV
    #[arg(long, value_name = "FILE", conflicts_with = "preset")]
    weather: Option<PathBuf>,
    /// Where in it to start, in UTC, as 2024-02-13T06:00:00Z [default: just before its biggest snowfall]
    #[arg(long, value_name = "TIME", requires = "weather", value_parser = parse_time)]
    from: Option<SystemTime>,
    /// Carry on from a saved game. The game's own are under `saves` in the data folder
    #[arg(long, value_name = "FILE", conflicts_with_all = ["preset", "weather"])]
    load: Option<PathBuf>,
    /// Carry on from the newest save or autosave of this city
    #[arg(long = "continue", conflicts_with_all = ["preset", "weather", "load"])]
    continues: bool,
    /// How far around the player the city is kept, from 1 to 100. Less is quicker with no GPU [default: 50]
    #[arg(long, value_name = "METRES", value_parser = clap::value_parser!(u8).range(1..=100))]
    reach: Option<u8>,
}

/// All that a replay needs besides the player's input.
#[derive(Serialize, Deserialize)]
struct ReplaySetup {
    setup: CitySetup,
    preset: Preset,
    from: Option<SystemTime>,
    save: Option<Attachment>,
    reach_m: Option<u8>,
    /// The plan's, which shows whether the props have changed.
    fingerprint: u64,
}

impl Launch {
    pub fn inputs(&self) -> Vec<PathBuf> {
        [&self.map, &self.props, &self.weather, &self.load].into_iter().flatten().cloned().collect()
    }

    /// Returns whether the flags say what the weather is.
    pub fn has_weather(&self) -> bool {
        self.preset.is_some() || self.weather.is_some() || self.load.is_some() || self.continues
    }

    pub fn open(&self, frame: &mut Frame, start: &Start, is_recording: bool) -> Result<Fiefdom> {
        let game = match &start.setup {
            Some(recorded) => self.open_replay(frame, start, recorded)?,
            None => self.open_as_flagged(frame, start, is_recording)?,
        };
        // A map may have been baked ahead, and is bounded by its size.
        let spared = game.setup.map.is_some().then(|| game.city.cache_in(&start.cache_folder));
        prune_caches(&start.cache_folder.join("chunks"), spared.as_deref(), MAX_CACHE_MEGABYTES);
        if start.cache_folder != start.data_folder {
            prune_caches(&start.data_folder.join("chunks"), None, 0);
        }
        Ok(game)
    }

    fn open_as_flagged(&self, frame: &mut Frame, start: &Start, is_recording: bool) -> Result<Fiefdom> {
        let attach = |path: Option<&Path>| path.map(Attachment::of).transpose();
        let setup = CitySetup {
            city: self.city.unwrap_or_default(),
            seed: start.seed,
            map: attach(self.map.as_deref())?,
            origin: None,
            props: self
                .props
                .as_deref()
                .map(|path| std::path::absolute(path).map_err(Error::in_file(path)))
                .transpose()?,
            weather: attach(self.weather.as_deref())?,
            models: Vec::new(),
        };
        let preset = self.preset.unwrap_or_default();
        let from = self.from;
        let environment = &environment(start, self.reach);
        let mut game = match &self.load {
            Some(path) => Fiefdom::from_save(frame, environment, path, &setup)?,
            None if self.continues => match continue_newest(frame, environment, &setup)? {
                Some(game) => game,
                None => begin(frame, environment, setup.clone(), preset, from)?,
            },
            None => begin(frame, environment, setup.clone(), preset, from)?,
        };
        if is_recording {
            let save = attach(game.saves.loaded.as_deref())?;
            let fingerprint = game.city.plan().fingerprint;
            let recorded =
                serde_json::to_string(&ReplaySetup { setup, preset, from, save, reach_m: self.reach, fingerprint });
            game.recorded_setup = Some(recorded.map_err(|cause| Error::Invalid(cause.to_string()))?);
        }
        Ok(game)
    }

    fn open_replay(&self, frame: &mut Frame, start: &Start, json: &str) -> Result<Fiefdom> {
        let ReplaySetup { mut setup, preset, from, save, reach_m, fingerprint } = serde_json::from_str(json)
            .map_err(|cause| Error::Invalid(format!("the replay's setup is damaged: {cause}")))?;
        if self.has_weather() || self.map.is_some() || self.city.is_some() {
            tracing::warn!("the replay holds its own city and weather, which take the place of the flags'");
        }
        setup.props = self.props.clone().or(setup.props);
        let environment = &environment(start, reach_m);
        let mut game = match save {
            Some(save) => save.open(|path| Fiefdom::from_save(frame, environment, path, &setup))?,
            None => begin(frame, environment, setup, preset, from)?,
        };
        if game.city.plan().fingerprint != fingerprint {
            return Err(Error::Invalid("the replay was recorded among other props: give --props as they were".into()));
        }
        game.recorded_setup = Some(json.to_owned());
        Ok(game)
    }
}

fn environment(start: &Start, reach_m: Option<u8>) -> Environment {
    let mut streaming = WorldSettings::default();
    streaming.reach_m = reach_m.map_or(streaming.reach_m, f32::from);
    Environment { start: start.clone(), streaming }
}

fn begin(
    frame: &mut Frame,
    environment: &Environment,
    mut setup: CitySetup,
    preset: Preset,
    from: Option<SystemTime>,
) -> Result<Fiefdom> {
    let mut plan = setup.bare_plan()?;
    setup.place_props(&mut plan)?;
    let mut game = match &setup.weather {
        Some(file) => {
            file.open(|path| Fiefdom::streaming(frame, environment, plan, &Opening::File(path.to_owned(), from)))?
        }
        None => Fiefdom::streaming(frame, environment, plan, &Opening::Preset(preset))?,
    };
    game.camera = Camera::opening_on(setup.city);
    if setup.city != CityName::Invented {
        game.world.settle(frame, game.focus())?;
    }
    game.setup = setup;
    Ok(game)
}

/// Opens the newest save that is whole. It returns `None` if this city has none.
fn continue_newest(frame: &mut Frame, environment: &Environment, setup: &CitySetup) -> Result<Option<Fiefdom>> {
    let plan = setup.clone().bare_plan()?;
    for path in Saves::to_continue(&environment.start.data_folder, |notes| is_of_city(notes, &plan)) {
        match Fiefdom::from_save(frame, environment, &path, setup) {
            Ok(game) => return Ok(Some(game)),
            Err(error) => tracing::warn!("passing over {error}"),
        }
    }
    tracing::warn!("{} has no save to continue, so this is a new game", plan.name);
    Ok(None)
}
