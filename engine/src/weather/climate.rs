//! A year of weather as a pure function of the time, so that any moment can be asked for in any order.

use std::f64::consts::TAU;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use glam::{FloatExt, Vec2};

use super::{Sun, Weather};
use crate::error::{Result, require};

const HOUR: f64 = 3600.0;
const DAY: f64 = 24.0 * HOUR;
const SOLAR_YEAR_DAYS: f64 = 365.2422;
const GAME_YEAR_DAYS: f64 = 4.0 * 30.0;
/// This is 1 December 2025, when a northern winter begins, in days since 1970.
const WINTER_BEGINS_DAY: f64 = 20_423.0;
const MAX_SECONDS: f64 = 1e10;

const YEARLY_MEAN_C: f64 = 9.0;
const YEARLY_SWING_C: f64 = 14.0;
const NOON_OVER_MIDNIGHT_C: f32 = 7.0;
const FRONT_SWING_C: f32 = 4.0;
const HEAVIEST_MM_PER_HOUR: f32 = 3.0;
const STRONGEST_WIND_M_PER_S: f32 = 8.0;

/// A quarter of the year.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "their names say it")]
pub enum Season {
    Winter,
    Spring,
    Summer,
    Autumn,
}

/// A time as the people there would tell it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Date {
    /// The season in the site's own hemisphere.
    pub season: Season,
    /// The hour, from 0 up to 24, by the site's mean sun.
    pub hour: f64,
}

/// Seasons, days and passing fronts at one site. The sun is the site's own; the air is that of a
/// cold temperate city. Times are weather seconds from its start.
#[derive(Clone, Copy, Debug)]
pub struct Climate {
    latitude: f64,
    longitude: f64,
    /// The day that it starts on, in days since 1970, by the site's mean sun.
    first_day: f64,
    /// The days of the solar year that pass in each of its own.
    pace: f64,
    seed: u64,
}

impl Climate {
    /// Makes a game's year: four seasons of 30 days each, in which the sun goes through one solar year. It starts at
    /// the midnight when winter begins. North and east are positive.
    pub fn four_months(latitude: f64, longitude: f64, seed: u64) -> Result<Self> {
        let first_day = (WINTER_BEGINS_DAY + years_ahead(latitude) * SOLAR_YEAR_DAYS).round();
        Self { latitude, longitude, first_day, pace: SOLAR_YEAR_DAYS / GAME_YEAR_DAYS, seed }.checked()
    }

    /// Follows the real calendar, from `start` on.
    pub fn dated(latitude: f64, longitude: f64, start: SystemTime, seed: u64) -> Result<Self> {
        let seconds = start
            .duration_since(UNIX_EPOCH)
            .map_or_else(|early| -early.duration().as_secs_f64(), |late| late.as_secs_f64());
        Self { latitude, longitude, first_day: seconds / DAY + longitude / 360.0, pace: 1.0, seed }.checked()
    }

    /// Returns the season and the hour.
    pub fn date(&self, seconds: f64) -> Date {
        let seasons = [Season::Winter, Season::Spring, Season::Summer, Season::Autumn];
        let season = seasons[((self.year_share(seconds) * 4.0 + 1e-9) as usize).min(3)];
        Date { season, hour: (self.first_day + seconds / DAY).rem_euclid(1.0) * 24.0 }
    }

    /// Returns where the sun stands.
    pub fn sun(&self, seconds: f64) -> Result<Sun> {
        require!((0.0..=MAX_SECONDS).contains(&seconds), "a time of {seconds} s must be 0 to {MAX_SECONDS} s");
        // A short year skips whole days at midnight, so that the sun never jumps in the sky.
        let day = self.first_day + seconds / DAY;
        let skipped = ((day.floor() - self.first_day.floor()) * (self.pace - 1.0)).round();
        let since_1970 = (day + skipped - self.longitude / 360.0) * DAY;
        let apart = Duration::from_secs_f64(since_1970.abs());
        Sun::at(self.latitude, self.longitude, if since_1970 < 0.0 { UNIX_EPOCH - apart } else { UNIX_EPOCH + apart })
    }

    /// Returns what the weather does when it is left alone.
    pub fn weather(&self, seconds: f64) -> Result<Weather> {
        let sun = self.sun(seconds)?;
        let seasonal_c = YEARLY_MEAN_C - YEARLY_SWING_C * ((self.year_share(seconds) - 0.125) * TAU).cos();
        let daily_c = -NOON_OVER_MIDNIGHT_C / 2.0 * (self.date(seconds).hour / 24.0 * TAU).cos() as f32;
        let [front, storm, veer] =
            [(1, 60.0), (2, 14.0), (3, 40.0)].map(|(kind, hours)| self.wander(kind, seconds / HOUR / hours));
        let stormy = |from: f32, to: f32| f32::inverse_lerp(from, to, storm).clamp(0.0, 1.0);
        Ok(Weather {
            air_c: seasonal_c as f32 + daily_c + (front * 2.0 - 1.0) * FRONT_SWING_C,
            precipitation_mm_per_hour: stormy(0.74, 1.0) * HEAVIEST_MM_PER_HOUR,
            snow_share: None,
            freezing_rain: false,
            humidity_percent: None,
            wind: Vec2::from_angle(veer * 7.0) * storm * storm * STRONGEST_WIND_M_PER_S,
            cloud: stormy(0.4, 0.72),
            sun,
        })
    }

    fn checked(self) -> Result<Self> {
        require!(self.longitude.abs() <= 180.0, "longitude is {}, but must be within ±180", self.longitude);
        require!(self.first_day.abs() <= MAX_SECONDS * 2.0 / DAY, "the start is over 600 years from 1970");
        self.sun(0.0).map(|_| self)
    }

    /// Returns how far through the year it is, from 0 to 1, starting with winter.
    fn year_share(&self, seconds: f64) -> f64 {
        let winter_begins = (WINTER_BEGINS_DAY + years_ahead(self.latitude) * SOLAR_YEAR_DAYS).round();
        ((self.first_day - winter_begins + seconds / DAY * self.pace) / SOLAR_YEAR_DAYS).rem_euclid(1.0)
    }

    /// Returns smooth noise between 0 and 1, with a new value at each whole `time`.
    fn wander(&self, kind: u64, time: f64) -> f32 {
        let value = |index: u64| {
            fastrand::Rng::with_seed(fastrand::Rng::with_seed(self.seed).u64(..) ^ (index << 2 | kind)).f32()
        };
        let along = time.fract() as f32;
        value(time as u64).lerp(value(time as u64 + 1), along * along * (3.0 - 2.0 * along))
    }
}

fn years_ahead(latitude: f64) -> f64 {
    if latitude < 0.0 { 0.5 } else { 0.0 }
}
