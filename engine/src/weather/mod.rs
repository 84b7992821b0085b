//! The air, the sky and the sun: at one instant as a [`Weather`], through the year as a [`Climate`],
//! and as they really were in a [`WeatherFile`].
//!
//! ```
//! use firn_engine::weather::{Climate, Precipitation, Season, Weather};
//!
//! assert_eq!(Weather::new(-4.0, 1.5).falling(), Some(Precipitation::Snow));
//!
//! let philadelphia = Climate::four_months(39.95, -75.17, 7)?;
//! let noon = 12.0 * 3600.0;
//! assert_eq!(philadelphia.date(noon).season, Season::Winter);
//! assert!(philadelphia.weather(noon)?.sun.elevation_degrees < 30.0);
//! # Ok::<(), firn_engine::Error>(())
//! ```

mod climate;
mod file;
mod flurry;
mod humidity;
mod sun;
#[cfg(test)]
mod tests;

pub use climate::{Climate, Date, Season};
pub use file::{WeatherFile, parse_time, spell_time};
pub use flurry::Flurry;
use glam::Vec2;
use humidity::wet_bulb_c;
pub use sun::Sun;

use crate::error::{Result, require};

const WARMEST_SNOW_C: f32 = -0.5;
const WARMEST_SLEET_C: f32 = 1.5;
/// Snow turns to rain as the wet-bulb temperature goes from the first of these to the second.
const MIXED_WET_BULB_C: [f32; 2] = [0.0, 2.0];
/// The sun has its full strength from this high.
const FULL_SUN_DEGREES: f32 = 15.0;
/// Rain and snow together are sleet to the eye while the snow's share is between these.
const MIXED_SNOW_SHARES: [f32; 2] = [0.25, 0.75];
const RAINDROP_M_PER_S: f32 = 7.0;

/// The conditions at one instant.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Weather {
    /// The air's temperature, from −90 to 60.
    pub air_c: f32,
    /// The rate of fall as water, up to 500. A millimetre is 1 kg/m², or 1 cm of fresh snow.
    pub precipitation_mm_per_hour: f32,
    /// The share of the precipitation that is snow, from 0 to 1, where that is known. The rest is rain, which
    /// freezes in air below 0 °C, and soaks into lying snow up to 1.5 °C. Default: `None`, which lets the air decide.
    pub snow_share: Option<f32>,
    /// What falls is supercooled rain, whatever the air and the snow share. Default: off.
    pub freezing_rain: bool,
    /// The relative humidity, from 0 to 100, where it is known. With no `snow_share`, it then divides snow from
    /// rain by the wet-bulb temperature. Default: `None`.
    pub humidity_percent: Option<f32>,
    /// The wind in m/s toward x and z, up to 100. The default is calm.
    pub wind: Vec2,
    /// The cloud cover, from 0, clear, to 1, overcast. The default is 1.
    pub cloud: f32,
    /// Where the sun stands. The default is below the horizon.
    pub sun: Sun,
}

/// What comes down. The temperatures hold unless [`Weather::snow_share`] or [`Weather::humidity_percent`] is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Precipitation {
    /// It falls in air below −0.5 °C.
    Snow,
    /// It falls in air up to 1.5 °C. It never lies on bare ground, but adds its mass to lying snow.
    Sleet,
    /// It falls in warmer air.
    Rain,
    /// It adds its mass to lying snow, glazes the rest, and grows icicles.
    FreezingRain,
}

/// The mm of water an hour in each form.
#[derive(Clone, Copy, Default)]
pub(crate) struct Fall {
    pub snow: f32,
    /// Sleet, freezing rain, and any rain in air as cold as sleet's. They add their mass to lying snow.
    pub icy: f32,
    pub rain: f32,
}

impl Weather {
    /// Makes a calm, overcast night.
    pub const fn new(air_c: f32, precipitation_mm_per_hour: f32) -> Self {
        let sun = Sun::new(0.0, -90.0);
        Self {
            air_c,
            precipitation_mm_per_hour,
            snow_share: None,
            freezing_rain: false,
            humidity_percent: None,
            wind: Vec2::ZERO,
            cloud: 1.0,
            sun,
        }
    }

    /// Returns the main kind of what is falling, or `None` if it is dry.
    pub fn falling(&self) -> Option<Precipitation> {
        let [mostly_rain, mostly_snow] = MIXED_SNOW_SHARES;
        (self.precipitation_mm_per_hour > 0.0).then_some(match (self.known_snow_share(), self.air_c) {
            _ if self.freezing_rain => Precipitation::FreezingRain,
            (Some(share), _) if share >= mostly_snow => Precipitation::Snow,
            (Some(share), _) if share > mostly_rain => Precipitation::Sleet,
            (Some(_), ..0.0) => Precipitation::FreezingRain,
            (None, ..WARMEST_SNOW_C) => Precipitation::Snow,
            (None, ..=WARMEST_SLEET_C) => Precipitation::Sleet,
            _ => Precipitation::Rain,
        })
    }

    /// Returns the share that is snow, unless only the air's temperature is known.
    fn known_snow_share(&self) -> Option<f32> {
        let [all_snow_c, all_rain_c] = MIXED_WET_BULB_C;
        self.snow_share.or_else(|| {
            let wet_bulb_c = wet_bulb_c(self.air_c, self.humidity_percent?);
            Some(((all_rain_c - wet_bulb_c) / (all_rain_c - all_snow_c)).clamp(0.0, 1.0))
        })
    }

    /// Divides the precipitation among its forms.
    pub(crate) fn fall(&self) -> Fall {
        let total = self.precipitation_mm_per_hour;
        match (self.known_snow_share().filter(|_| !self.freezing_rain), self.falling()) {
            (Some(share), _) if self.air_c <= WARMEST_SLEET_C => {
                Fall { snow: total * share, icy: total * (1.0 - share), rain: 0.0 }
            }
            (Some(share), _) => Fall { snow: total * share, icy: 0.0, rain: total * (1.0 - share) },
            (None, Some(Precipitation::Snow)) => Fall { snow: total, ..Fall::default() },
            (None, Some(Precipitation::Rain)) => Fall { rain: total, ..Fall::default() },
            (None, _) => Fall { icy: total, ..Fall::default() },
        }
    }

    /// Returns how far what falls is blown along x and z for each metre down. Snow slants three times as far as rain.
    pub(crate) fn slant(&self) -> Vec2 {
        let lightness = match self.falling() {
            Some(Precipitation::Snow) => 3.0,
            Some(Precipitation::Sleet) => 2.0,
            _ => 1.0,
        };
        self.wind / RAINDROP_M_PER_S * lightness
    }

    /// Returns 1 under a clear sky with the sun at least 15° up, fading to 0 with cloud and toward the horizon.
    pub(crate) fn direct_sun(&self) -> f32 {
        (1.0 - self.cloud) * (self.sun.elevation_degrees as f32 / FULL_SUN_DEGREES).clamp(0.0, 1.0)
    }

    /// Returns 1 by day and 0 by night, with a short twilight.
    pub(crate) fn daylight(&self) -> f32 {
        (self.sun.elevation_degrees as f32 / 4.0 + 0.5).clamp(0.0, 1.0)
    }

    pub(crate) fn check(&self) -> Result<()> {
        let Self { air_c, precipitation_mm_per_hour: falling, wind, cloud, sun, .. } = *self;
        require!((-90.0..=60.0).contains(&air_c), "air is {air_c} °C, but must be -90 to 60");
        require!((0.0..=500.0).contains(&falling), "precipitation is {falling} mm/h, but must be 0 to 500");
        let snow_share = self.snow_share.unwrap_or(0.0);
        require!((0.0..=1.0).contains(&snow_share), "the snow share is {snow_share}, but must be 0 to 1");
        let humidity = self.humidity_percent.unwrap_or(0.0);
        require!((0.0..=100.0).contains(&humidity), "humidity is {humidity}%, but must be 0 to 100");
        require!(wind.length() <= 100.0, "wind is {wind}, but must be at most 100 m/s");
        require!((0.0..=1.0).contains(&cloud), "cloud is {cloud}, but must be 0 to 1");
        let Sun { azimuth_degrees, elevation_degrees } = sun;
        require!(
            azimuth_degrees.abs() <= 360.0 && elevation_degrees.abs() <= 90.0,
            "the sun is at [{azimuth_degrees}, {elevation_degrees}], but must be within ±360° and ±90°"
        );
        Ok(())
    }
}
