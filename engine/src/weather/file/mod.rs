//! Real weather, hour by hour, from an EnergyPlus or Open-Meteo file. `docs/weather-files.md` has the rules.

mod codes;
mod dates;
mod epw;
mod hours;
mod numbers;
mod open_meteo;
mod readings;
mod table;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::time::SystemTime;

use chrono::{DateTime, Datelike, SecondsFormat, TimeDelta, Utc};

use super::{Sun, Weather};
use crate::error::{Error, Result, require};
use crate::files;
use readings::Series;

const MAX_MEGABYTES: u64 = 64;
/// The hours in a common year and in a leap year.
const YEAR_HOURS: [usize; 2] = [365 * 24, 366 * 24];
/// A snowfall has ended after this many hours with none.
const LULL_HOURS: usize = 12;

/// An unbroken run of hours at one site.
#[derive(Clone, Debug)]
pub struct WeatherFile {
    site: [f64; 2],
    start: DateTime<Utc>,
    /// Their suns are not set.
    hours: Vec<Weather>,
    /// It stands for any year, as when its months come from different ones.
    is_typical: bool,
}

/// A file's rows, in any order, before their gaps are filled.
struct Contents {
    site: Option<[f64; 2]>,
    /// Its tables, with the most trusted first.
    series: Vec<Series>,
    is_typical: bool,
    warnings: Vec<String>,
}

impl WeatherFile {
    /// Reads an EPW or an Open-Meteo CSV of up to 64 MB, and warns of what it had to fill in.
    /// `site` is the latitude and longitude to use if the file names none.
    pub fn read(path: impl AsRef<Path>, site: [f64; 2]) -> Result<Self> {
        let path = path.as_ref();
        let bytes = files::read(path, MAX_MEGABYTES)?;
        let (file, warnings) = Self::parse(&files::decode(&bytes), site).map_err(Error::in_file(path))?;
        for warning in warnings {
            tracing::warn!("{}: {warning}", path.display());
        }
        Ok(file)
    }

    /// Returns the file from the hour that holds `time` on. A typical year takes any year's date, and one that
    /// [repeats](Self::repeats) is still a whole year long.
    pub fn starting_at(&self, time: SystemTime) -> Result<Self> {
        let time = DateTime::<Utc>::from(time);
        let years = self.start.year()..=self.start.year() + 1;
        // A year with no 29 February has the day before in its place.
        let in_year = |year| time.with_year(year).or_else(|| (time - TimeDelta::days(1)).with_year(year));
        let in_own_year = years.filter(|_| self.is_typical).filter_map(in_year);
        let holds = |time: &DateTime<Utc>| *time >= self.start && *time < self.time_of(self.hours.len());
        let Some(found) = in_own_year.chain([time]).find(holds) else {
            let [time, first, end] = [time, self.start, self.time_of(self.hours.len())].map(spelled);
            return Err(Error::Invalid(format!("{time} is not in the file, which runs from {first} to {end}")));
        };
        let skipped = (found - self.start).num_hours() as usize;
        let (earlier, later) = self.hours.split_at(skipped);
        let hours = if self.repeats() { [later, earlier].concat() } else { later.to_vec() };
        Ok(Self { start: self.time_of(skipped) + (time - found), hours, ..*self })
    }

    /// Returns when its first hour begins.
    pub fn start(&self) -> SystemTime {
        self.start.into()
    }

    /// Returns its latitude and longitude.
    pub fn site(&self) -> [f64; 2] {
        self.site
    }

    /// Returns its length in hours.
    pub fn hours(&self) -> usize {
        self.hours.len()
    }

    /// Returns whether it is a whole typical year, which runs on from December into January and has no end.
    pub fn repeats(&self) -> bool {
        self.is_typical && YEAR_HOURS.contains(&self.hours.len())
    }

    /// Returns the weather at `seconds` from its start. Past the end of a file that does not repeat, the last hour goes
    /// on, but dry.
    pub fn weather(&self, seconds: f64) -> Result<Weather> {
        require!((0.0..1e10).contains(&seconds), "a time of {seconds} s must be 0 to 1e10 s");
        let after = Weather { precipitation_mm_per_hour: 0.0, ..self.hours[self.hours.len() - 1] };
        let time = self.start + TimeDelta::milliseconds((seconds * 1e3) as i64);
        let sun = Sun::at(self.site[0], self.site[1], time.into())?;
        let hour = (seconds / 3600.0) as usize;
        let hour = if self.repeats() { hour % self.hours.len() } else { hour };
        Ok(Weather { sun, ..self.hours.get(hour).copied().unwrap_or(after) })
    }

    /// Returns when its heaviest snowfall begins and the mm of water in that, or `None` if it never snows.
    pub fn biggest_snowfall(&self) -> Option<(SystemTime, f32)> {
        let snow_mm = |hour: usize| self.hours[hour % self.hours.len()].fall().snow;
        // A typical year is followed round twice, so that a storm at the turn of the year counts whole.
        let end = self.hours.len() * if self.repeats() { 2 } else { 1 };
        let snowy: Vec<_> = (0..end).filter(|&hour| snow_mm(hour) > 0.0).collect();
        let total = |storm: &[usize]| storm.iter().take(self.hours.len()).map(|&hour| snow_mm(hour)).sum::<f32>();
        let storms = snowy.chunk_by(|a, b| b - a <= LULL_HOURS).filter(|storm| storm[0] < self.hours.len());
        let storm = storms.max_by(|a, b| total(a).total_cmp(&total(b)))?;
        Some((self.time_of(storm[0]).into(), total(storm)))
    }

    fn time_of(&self, hour: usize) -> DateTime<Utc> {
        self.start + TimeDelta::hours(hour as i64)
    }

    fn parse(text: &str, usual_site: [f64; 2]) -> Result<(Self, Vec<String>), String> {
        let rows = table::rows(text)?;
        // A table of several places may have a column named "location", but an EPW's first line has numbers.
        let location = rows.iter().position(|row| row.starts_with("location") && row.has_numbers());
        let contents = location.map_or_else(|| open_meteo::contents(&rows), |first| epw::contents(&rows[first..]));
        let Contents { site, series, is_typical, mut warnings } = contents?;
        let [latitude, longitude] = site.unwrap_or(usual_site);
        if !(latitude.abs() <= 90.0 && longitude.abs() <= 180.0) {
            return Err(format!("latitude {latitude} and longitude {longitude} are nowhere on Earth"));
        }
        let (start, readings) = readings::by_the_hour(series)?;
        let hours = hours::filled_in(&readings, start, [latitude, longitude], &mut warnings)?;
        if site.is_none() {
            warnings.push(format!(
                "it names no site, so it is played at {latitude}, {longitude}, and a time with no zone is UTC"
            ));
        }
        Ok((Self { site: [latitude, longitude], start: start.and_utc(), hours, is_typical }, warnings))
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

/// Writes a time as in `2026-02-20T17:00:00Z`.
pub fn spell_time(time: SystemTime) -> String {
    spelled(time.into())
}

fn spelled(time: DateTime<Utc>) -> String {
    time.to_rfc3339_opts(SecondsFormat::Secs, true)
}
