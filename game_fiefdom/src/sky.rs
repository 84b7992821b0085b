//! The time and the weather, and the player's say in them.

use std::path::Path;
use std::time::{Duration, SystemTime};

use firn_engine::Result;
use firn_engine::input::{Input, Key};
use firn_engine::weather::{Climate, Weather, WeatherFile, spell_time};
use glam::{Vec2, vec2};

use crate::tuning::{LATITUDE, LONGITUDE, TIME_LAPSE, WEATHER_PACE};

/// Late in winter, when the noon sun clears the houses.
const OPENING_DAY: f64 = 27.0;
/// A file's biggest snowfall is joined this long before it begins.
const LEAD: Duration = Duration::from_secs(900);
const PRESET_KEYS: [(Key, Preset); 5] = [
    (Key::One, Preset::FirstFlakes),
    (Key::Two, Preset::Blizzard),
    (Key::Three, Preset::MorningAfter),
    (Key::Four, Preset::Thaw),
    (Key::Five, Preset::FrostyNight),
];

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Preset {
    #[default]
    #[value(skip)]
    Dusk,
    /// Snow begins on warm, bare ground
    FirstFlakes,
    /// Drifts grow and walls are plastered
    Blizzard,
    /// Deep snow and icicles under a clear sky
    MorningAfter,
    /// Warm sun, slush and puddles
    Thaw,
    #[value(skip)]
    Sleet,
    #[value(skip)]
    Rain,
    #[value(skip)]
    FreezingRain,
    /// Rime on a clear, still night
    FrostyNight,
}

/// What a preset holds, and how a game that opens on it came to be so.
pub struct Outlook {
    pub hour: f64,
    air_c: f32,
    precipitation_mm_per_hour: f32,
    cloud: f32,
    wind: Vec2,
    pub lying_cm: f64,
    pub ground_c: f32,
    /// Of this weather, before the game begins.
    pub earlier_hours: f64,
}

impl Preset {
    #[rustfmt::skip]
    pub fn outlook(self) -> Outlook {
        let calm = Outlook { hour: 12.0, air_c: -4.0, precipitation_mm_per_hour: 0.0, cloud: 0.0, wind: Vec2::ZERO, lying_cm: 0.0, ground_c: -3.0, earlier_hours: 0.0 };
        let snowing = |precipitation_mm_per_hour, wind| Outlook { precipitation_mm_per_hour, cloud: 1.0, wind, ..calm };
        match self {
            Self::Dusk => Outlook { hour: 18.2, lying_cm: 13.0, ..snowing(2.5, vec2(0.7, 0.2)) },
            Self::FirstFlakes => Outlook { hour: 15.0, ground_c: 3.0, earlier_hours: 0.5, ..snowing(5.0, vec2(0.5, 0.0)) },
            Self::Blizzard => Outlook { hour: 20.0, air_c: -9.0, lying_cm: 20.0, earlier_hours: 0.5, ..snowing(7.0, vec2(-5.0, -4.5)) },
            Self::MorningAfter => Outlook { hour: 10.0, air_c: -2.0, lying_cm: 24.0, earlier_hours: 6.0, ..calm },
            Self::Thaw => Outlook { hour: 14.6, air_c: 14.0, lying_cm: 16.0, earlier_hours: 5.5, ..calm },
            Self::Sleet => Outlook { hour: 14.0, air_c: 0.5, ..snowing(4.0, vec2(1.5, 0.0)) },
            Self::Rain => Outlook { hour: 14.0, air_c: 7.0, ..snowing(6.0, vec2(1.5, 0.0)) },
            Self::FreezingRain => Outlook { hour: 14.0, air_c: -2.0, ..snowing(4.0, vec2(1.5, 0.0)) },
            Self::FrostyNight => Outlook { hour: 23.0, air_c: -8.0, earlier_hours: 4.0, ..calm },
        }
    }
}

pub struct Sky {
    climate: Climate,
    seconds: f64,
    /// With neither, the weather is left to the climate.
    preset: Option<Preset>,
    file: Option<WeatherFile>,
    pub even_melt: bool,
}

impl Sky {
    pub fn new(preset: Preset, seed: u64) -> Result<Self> {
        let climate = Climate::four_months(LATITUDE, LONGITUDE, seed)?;
        let mut sky = Self { climate, seconds: 0.0, preset: None, file: None, even_melt: false };
        sky.choose(preset);
        Ok(sky)
    }

    /// Real weather, from `time` or else from just before its biggest snowfall.
    pub fn from_file(path: &Path, time: Option<SystemTime>, seed: u64) -> Result<Self> {
        let file = WeatherFile::read(path, [LATITUDE, LONGITUDE])?;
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
        let seconds = time.duration_since(file.start()).unwrap_or_default().as_secs_f64();
        Ok(Self { seconds, preset: None, file: Some(file), ..Self::new(Preset::default(), seed)? })
    }

    /// How the street came to be as it is at the start. A file's begins bare.
    pub fn outlook(&self) -> Result<Outlook> {
        let bare = Outlook {
            lying_cm: 0.0,
            earlier_hours: 0.0,
            ground_c: self.weather()?.air_c,
            ..Preset::default().outlook()
        };
        Ok(self.preset.map_or(bare, Preset::outlook))
    }

    /// Returns the seconds of weather that have passed.
    pub fn tick(&mut self, input: &Input, seconds: f32) -> f64 {
        PRESET_KEYS.iter().filter(|(key, _)| input.pressed(*key)).for_each(|&(_, preset)| self.choose(preset));
        if input.pressed(Key::R) {
            self.choose(match self.preset {
                Some(Preset::Sleet) => Preset::Rain,
                Some(Preset::Rain) => Preset::FreezingRain,
                _ => Preset::Sleet,
            });
        }
        self.preset = self.preset.filter(|_| !input.pressed(Key::N));
        self.even_melt ^= input.pressed(Key::M);
        let passed = f64::from(seconds) * WEATHER_PACE * if input.held(Key::T) { TIME_LAPSE } else { 1.0 };
        self.seconds += passed;
        passed
    }

    pub fn weather(&self) -> Result<Weather> {
        let mut weather =
            self.file.as_ref().map_or_else(|| self.climate.weather(self.seconds), |file| file.weather(self.seconds))?;
        if let Some(Outlook { air_c, precipitation_mm_per_hour, cloud, wind, .. }) = self.preset.map(Preset::outlook) {
            (weather.air_c, weather.precipitation_mm_per_hour) = (air_c, precipitation_mm_per_hour);
            (weather.cloud, weather.wind) = (cloud, wind);
            weather.freezing_rain = matches!(self.preset, Some(Preset::FreezingRain));
        }
        Ok(weather)
    }

    fn choose(&mut self, preset: Preset) {
        self.file = None;
        (self.preset, self.seconds) = (Some(preset), (OPENING_DAY * 24.0 + preset.outlook().hour) * 3600.0);
    }
}
