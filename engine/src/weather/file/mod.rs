//! Real weather, hour by hour, from an EnergyPlus or Open-Meteo file. `docs/weather-files.md` has the rules.

mod dates;
mod epw;
mod hours;
mod open_meteo;
mod table;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::time::SystemTime;

use chrono::{DateTime, Datelike, SecondsFormat, TimeDelta, Utc};

use super::{Precipitation, Sun, Weather};
use crate::error::{Error, Result, require};
use crate::files;
use hours::Reading;

const MOST_MEGABYTES: u64 = 64;
/// A snowfall has ended after this many hours with none.
const LULL_HOURS: usize = 12;

/// An unbroken run of hours at one site.
#[derive(Clone, Debug)]
pub struct WeatherFile {
    site: [f64; 2],
    start: DateTime<Utc>,
    /// Their suns are not set.
    hours: Vec<Weather>,
    /// Its months come from different years, so it stands for any year.
    is_typical: bool,
}

/// A file's rows, in any order, before their gaps are filled.
struct Contents {
    site: Option<[f64; 2]>,
    readings: Vec<Reading>,
    is_typical: bool,
}

impl WeatherFile {
    /// Reads an EPW or an Open-Meteo CSV of up to 64 MB, and warns of what it had to fill in.
    /// `site` is the latitude and longitude to use if the file names none.
    pub fn read(path: impl AsRef<Path>, site: [f64; 2]) -> Result<Self> {
        let path = path.as_ref();
        let bytes = files::read(path, MOST_MEGABYTES)?;
        let (file, warnings) = Self::parse(&String::from_utf8_lossy(&bytes), site).map_err(Error::in_file(path))?;
        warnings.iter().for_each(|warning| tracing::warn!("{}: {warning}", path.display()));
        Ok(file)
    }

    /// From the hour that holds `time` on. A typical year takes any year's date.
    pub fn starting_at(&self, time: SystemTime) -> Result<Self> {
        let time = DateTime::<Utc>::from(time);
        let years = self.start.year()..=self.start.year() + 1;
        let in_own_year = years.filter(|_| self.is_typical).filter_map(|year| time.with_year(year));
        let holds = |time: &DateTime<Utc>| *time >= self.start && *time < self.time_of(self.hours.len());
        let Some(found) = in_own_year.chain([time]).find(holds) else {
            let [time, first, end] = [time, self.start, self.time_of(self.hours.len())].map(spelled);
            return Err(Error::Invalid(format!("{time} is not in the file, which runs from {first} to {end}")));
        };
        let skipped = (found - self.start).num_hours() as usize;
        Ok(Self { start: self.time_of(skipped) + (time - found), hours: self.hours[skipped..].to_vec(), ..*self })
    }

    /// When its first hour begins.
    pub fn start(&self) -> SystemTime {
        self.start.into()
    }

    /// Its latitude and longitude.
    pub fn site(&self) -> [f64; 2] {
        self.site
    }

    /// Its length.
    pub fn hours(&self) -> usize {
        self.hours.len()
    }

    /// At `seconds` from its start. Past its end, the last hour goes on, but dry.
    pub fn weather(&self, seconds: f64) -> Result<Weather> {
        require!((0.0..1e10).contains(&seconds), "a time of {seconds} s must be 0 to 1e10 s");
        let after = Weather { precipitation_mm_per_hour: 0.0, ..self.hours[self.hours.len() - 1] };
        let time = self.start + TimeDelta::milliseconds((seconds * 1e3) as i64);
        let sun = Sun::at(self.site[0], self.site[1], time.into())?;
        Ok(Weather { sun, ..self.hours.get((seconds / 3600.0) as usize).copied().unwrap_or(after) })
    }

    /// When its heaviest snowfall begins, and the mm of water in that. `None` if it never snows.
    pub fn biggest_snowfall(&self) -> Option<(SystemTime, f32)> {
        let snowy: Vec<_> =
            (0..self.hours.len()).filter(|&nth| self.hours[nth].falling() == Some(Precipitation::Snow)).collect();
        let total = |storm: &[usize]| storm.iter().map(|&nth| self.hours[nth].precipitation_mm_per_hour).sum::<f32>();
        let storm = snowy.chunk_by(|a, b| b - a <= LULL_HOURS).max_by(|a, b| total(a).total_cmp(&total(b)))?;
        Some((self.time_of(storm[0]).into(), total(storm)))
    }

    fn time_of(&self, hour: usize) -> DateTime<Utc> {
        self.start + TimeDelta::hours(hour as i64)
    }

    fn parse(text: &str, usual_site: [f64; 2]) -> Result<(Self, Vec<String>), String> {
        let rows = table::rows(text)?;
        let is_epw = rows.iter().any(|row| row.starts_with("location"));
        let Contents { site, readings, is_typical } =
            if is_epw { epw::contents(&rows)? } else { open_meteo::contents(&rows)? };
        let [latitude, longitude] = site.unwrap_or(usual_site);
        if !(latitude.abs() <= 90.0 && longitude.abs() <= 180.0) {
            return Err(format!("latitude {latitude} and longitude {longitude} are nowhere on Earth"));
        }
        let hours::Even { start, hours, mut warnings } = hours::evenly(readings, [latitude, longitude])?;
        warnings.extend(
            site.is_none()
                .then(|| format!("it names no site, so its times are taken as UTC at {latitude}, {longitude}")),
        );
        Ok((Self { site: [latitude, longitude], start, hours, is_typical }, warnings))
    }
}

/// Reads a time such as `2026-02-20T17:00:00Z`. With no zone it is UTC, and with no hour, midnight.
pub fn parse_time(text: &str) -> Result<SystemTime> {
    let zoned = DateTime::parse_from_rfc3339(text).ok().map(|time| time.to_utc());
    let time = zoned.or_else(|| dates::year_first(text).map(|time| time.and_utc()));
    let time = time.filter(|time| dates::YEARS.contains(&time.year()));
    time.map(Into::into)
        .ok_or_else(|| Error::Invalid(format!("{text:?} is not a time from 1800 to 2500, as in 2026-02-20T17:00:00Z")))
}

/// As in `2026-02-20T17:00:00Z`.
pub fn spell_time(time: SystemTime) -> String {
    spelled(time.into())
}

fn spelled(time: DateTime<Utc>) -> String {
    time.to_rfc3339_opts(SecondsFormat::Secs, true)
}
