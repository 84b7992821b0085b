//! The time and the weather, and the player's say in them.

use std::cell::Cell;
use std::path::Path;
use std::time::{Duration, SystemTime};

use firn_city::plan::Plan;
use firn_engine::Result;
use firn_engine::weather::{Climate, Date, Season, Weather, WeatherFile, spell_time};
use firn_engine::world::World;

use crate::presets::{Air, Outlook, Spell};

pub const HOUR: f64 = 3600.0;
const DAY: f64 = 24.0 * HOUR;
const SEASON_DAYS: f64 = 30.0;
/// This day is late in winter, when the noon sun clears the houses.
const OPENING_DAY: f64 = 27.0;
/// A file's biggest snowfall is joined this long before it begins.
const LEAD: Duration = Duration::from_secs(900);
/// Time passes in pieces no longer than this, so that the sun moves through them.
const MAX_PIECE_SECONDS: f64 = 300.0;

pub struct CitySky {
    climate: Climate,
    seconds: f64,
    /// With neither of these, the days run by the climate.
    pub held: Option<Air>,
    file: Option<WeatherFile>,
    /// The climate's weather at the time last asked for. A frame asks several times, and the sun is slow to find.
    latest: Cell<Option<(f64, Weather)>>,
}

impl CitySky {
    /// Makes the sky over the plan's site. Choose a preset or a file next.
    pub fn new(plan: &Plan, seed: u64) -> Result<Self> {
        Ok(Self {
            climate: Climate::four_months(plan.latitude, plan.longitude, seed)?,
            seconds: 0.0,
            held: None,
            file: None,
            latest: Cell::new(None),
        })
    }

    /// Sweeps the city bare, and lives through the hours that lead up to an outlook.
    pub fn choose(&mut self, outlook: impl Into<Outlook>, world: &mut World) -> Result<()> {
        let Outlook { hour, ground_c, spells, is_ploughed } = outlook.into();
        self.file = None;
        self.seconds = OPENING_DAY * DAY + (hour - spells.iter().map(|spell| spell.hours).sum::<f64>()) * HOUR;
        world.clear();
        world.snow.set_ground_temperature(ground_c)?;
        for Spell { laid_cm, hours, air } in spells {
            self.held = Some(air);
            // This tells it the wind to drift by.
            world.snow.weather(&self.weather()?, 0.0)?;
            world.snow.fall(laid_cm)?;
            self.pass(world, hours * HOUR)?;
        }
        if is_ploughed {
            world.clear_ways(0.0);
        }
        Ok(())
    }

    /// Plays real weather, from `time` or else from just before its biggest snowfall. `site` is for a file that names
    /// none.
    pub fn play_file(&mut self, path: &Path, time: Option<SystemTime>, site: [f64; 2]) -> Result<()> {
        let file = WeatherFile::read(path, site)?;
        let time = time.unwrap_or_else(|| match file.biggest_snowfall() {
            Some((start, mm)) => {
                tracing::info!(
                    "starting just before its biggest snowfall: {mm:.1} mm of water, from {}",
                    spell_time(start)
                );
                (start - LEAD).max(file.start())
            }
            None => {
                tracing::warn!("it never snows in {}, so starting at its beginning", path.display());
                file.start()
            }
        });
        let file = file.starting_at(time)?;
        self.seconds = time.duration_since(file.start()).unwrap_or_default().as_secs_f64();
        self.held = None;
        self.file = Some(file);
        Ok(())
    }

    pub fn pass(&mut self, world: &mut World, seconds: f64) -> Result<()> {
        let pieces = (seconds / MAX_PIECE_SECONDS).ceil();
        for _ in 0..pieces as u64 {
            self.seconds += seconds / pieces;
            world.snow.weather(&self.weather()?, seconds / pieces)?;
        }
        Ok(())
    }

    pub fn weather(&self) -> Result<Weather> {
        let mut weather = self.file.as_ref().map_or_else(|| self.climate_now(), |file| file.weather(self.seconds))?;
        if let Some(Air { celsius, precipitation_mm_per_hour, freezing_rain, cloud, wind }) = self.held {
            weather.air_c = celsius;
            weather.precipitation_mm_per_hour = precipitation_mm_per_hour;
            weather.freezing_rain = freezing_rain;
            weather.cloud = cloud;
            weather.wind = wind;
            weather.snow_share = None;
        }
        Ok(weather)
    }

    fn climate_now(&self) -> Result<Weather> {
        let weather = match self.latest.get() {
            Some((seconds, weather)) if seconds == self.seconds => weather,
            _ => self.climate.weather(self.seconds)?,
        };
        self.latest.set(Some((self.seconds, weather)));
        Ok(weather)
    }

    /// Returns the air as it is now, for the player to change.
    pub fn air(&self) -> Result<Air> {
        let Weather { air_c, precipitation_mm_per_hour, freezing_rain, cloud, wind, .. } = self.weather()?;
        Ok(Air { celsius: air_c, precipitation_mm_per_hour, freezing_rain, cloud, wind })
    }

    /// Returns the season and the hour, or a file's own time in UTC.
    pub fn date(&self) -> Result<Date, String> {
        let in_file =
            |file: &WeatherFile| Err(spell_time(file.start() + Duration::from_secs(self.seconds as u64 / 60 * 60)));
        self.file.as_ref().map_or_else(|| Ok(self.climate.date(self.seconds)), in_file)
    }

    /// Returns the hour that the city's clocks show. A file has no time zone, so they keep the sun's mean time.
    pub fn hour(&self, longitude: f64) -> f64 {
        let start = self.file_start().map(|start| start.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default());
        let offset = start.map_or(0.0, |start| start.as_secs_f64() + longitude / 360.0 * DAY);
        (self.seconds + offset).rem_euclid(DAY) / HOUR
    }

    /// Returns the time since the start of the year, or of the file.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// Returns where the file that is playing was joined.
    pub fn file_start(&self) -> Option<SystemTime> {
        self.file.as_ref().map(WeatherFile::start)
    }

    pub fn restore(&mut self, (seconds, held): (f64, Option<Air>)) {
        self.seconds = seconds;
        self.held = held;
    }

    /// Moves the clock, and so the sun. No weather passes.
    pub fn set_hour(&mut self, hour: f64) {
        self.seconds = (self.seconds / DAY).floor() * DAY + hour.clamp(0.0, 23.99) * HOUR;
    }

    /// Moves the clock to the same hour in the middle of a season.
    pub fn set_season(&mut self, season: Season) {
        self.seconds = (season as u32 as f64 + 0.5) * SEASON_DAYS * DAY + self.seconds % DAY;
    }
}
