//! A file's rows as numbers, and how they are gathered into hours.

use chrono::{NaiveDateTime, TimeDelta, Timelike};

use super::codes::FallKind;

/// This is fifty years.
const MAX_HOURS: i64 = 440_000;

/// One row or one hour, in °C, mm and m/s.
#[derive(Clone, Default, PartialEq)]
pub struct Reading {
    pub line: u64,
    /// When its period ends, in UTC.
    pub end: NaiveDateTime,
    /// It tells apart rows that share an hour's time.
    pub part: i64,
    pub air_c: Option<f64>,
    pub humidity_percent: Option<f64>,
    pub precipitation_mm: Option<f64>,
    /// The precipitation is that of this many hours, ending with this one.
    pub gathered_hours: usize,
    pub kind: FallKind,
    pub wind_m_per_s: Option<f64>,
    pub wind_from_degrees: Option<f64>,
    pub cloud: Option<f64>,
    /// The sun's radiation, in W/m².
    pub radiation: Option<f64>,
}

/// Rows that were written at one interval, in any order.
pub struct Series {
    pub readings: Vec<Reading>,
    /// Each row stands for this many hours. It is 1 for rows that are an hour apart or less.
    pub step_hours: usize,
}

/// Returns when the first hour begins, and a reading for each hour, with `None` where the file has no value.
/// Each value comes from the first series that has it.
pub fn by_the_hour(series: Vec<Series>) -> Result<(NaiveDateTime, Vec<Reading>), String> {
    let mut tables = series.into_iter().map(Series::in_order).collect::<Result<Vec<_>, _>>()?;
    tables.retain(|rows| !rows.is_empty());
    let best = tables.first().ok_or("it has no hours of weather")?;
    // Rows that are under an hour apart make up the hours of the clock.
    let is_finer = best.windows(2).any(|pair| (1..60).contains(&(pair[1].end - pair[0].end).num_minutes()));
    let on_the_hour = best[0].end - TimeDelta::minutes(if is_finer { best[0].end.minute().into() } else { 0 });
    let hour_of = |row: &Reading| ((row.end - on_the_hour).num_minutes() - 1).div_euclid(60);

    // A table that has no precipitation adds no hours to one that has.
    let has_precipitation = |rows: &Vec<Reading>| rows.iter().any(|row| row.precipitation_mm.is_some());
    let is_all_dry = !tables.iter().any(has_precipitation);
    let spanning = || tables.iter().filter(|rows| is_all_dry || has_precipitation(rows)).flatten();
    let first = spanning().min_by_key(|row| row.end).unwrap_or(&best[0]);
    let last = spanning().max_by_key(|row| row.end).unwrap_or(&best[0]);
    let count = hour_of(last) - hour_of(first) + 1;
    if count > MAX_HOURS {
        return Err(format!("it runs from {} to {}, and the limit is fifty years", first.end, last.end));
    }

    let mut hours = vec![Reading::default(); count as usize];
    for rows in tables.iter().flat_map(|rows| rows.chunk_by(|a, b| hour_of(a) == hour_of(b))) {
        let index = usize::try_from(hour_of(&rows[0]) - hour_of(first));
        if let Some(hour) = index.ok().and_then(|index| hours.get_mut(index)) {
            *hour = hour.or(&Reading::of_hour(rows));
        }
    }
    Ok((on_the_hour + TimeDelta::hours(hour_of(first)), hours))
}

impl Series {
    /// Sorts the rows, drops those that repeat, and splits any that stand for several hours.
    fn in_order(self) -> Result<Vec<Reading>, String> {
        let mut rows: Vec<_> = self.readings.into_iter().map(|row| row.plausible()).collect();
        rows.sort_by_key(|row| (row.end, row.part));
        rows.dedup_by(|again, first| Reading { line: first.line, ..again.clone() } == *first);
        if let Some([a, b]) = rows.windows(2).find(|pair| (pair[0].end, pair[0].part) == (pair[1].end, pair[1].part)) {
            return Err(format!("lines {} and {} give different weather for the same time", a.line, b.line));
        }
        let step = self.step_hours as i64;
        let mut hours = Vec::new();
        for (index, row) in rows.iter().enumerate() {
            let previous = &rows[index.saturating_sub(1)];
            let previous = if row.end - previous.end == TimeDelta::hours(step) { previous } else { row };
            hours.extend((0..step).rev().map(|hours_back| row.part_of_step(previous, hours_back, step)));
            if hours.len() as i64 > MAX_HOURS && step > 1 {
                return Err("it runs for more than the limit of fifty years".into());
            }
        }
        Ok(hours)
    }
}

impl Reading {
    /// Drops each value that cannot be weather, so that it counts as missing.
    fn plausible(self) -> Self {
        let within = |value: Option<f64>, min: f64, max: f64| value.filter(|value| (min..=max).contains(value));
        Self {
            air_c: within(self.air_c, -90.0, 60.0),
            // Sensors read a little over 100 in fog.
            humidity_percent: within(self.humidity_percent, 0.0, 110.0).map(|percent| percent.min(100.0)),
            precipitation_mm: within(self.precipitation_mm, 0.0, 500.0),
            kind: FallKind { snow_share: within(self.kind.snow_share, 0.0, 1.0), ..self.kind },
            wind_m_per_s: within(self.wind_m_per_s, 0.0, 99.0),
            wind_from_degrees: within(self.wind_from_degrees, 0.0, 360.0),
            cloud: within(self.cloud, 0.0, 1.0),
            radiation: within(self.radiation, 0.0, 1500.0),
            ..self
        }
    }

    /// Returns one hour of a row that stands for `step` hours. It has an even share of the fall, and lies on the line
    /// from the previous row's values.
    fn part_of_step(&self, previous: &Self, hours_back: i64, step: i64) -> Self {
        let between = |value: fn(&Self) -> Option<f64>| {
            let now = value(self)?;
            Some(now + (value(previous).unwrap_or(now) - now) * hours_back as f64 / step as f64)
        };
        Self {
            end: self.end - TimeDelta::hours(hours_back),
            air_c: between(|row| row.air_c),
            humidity_percent: between(|row| row.humidity_percent),
            precipitation_mm: self.precipitation_mm.map(|mm| mm / step as f64),
            wind_m_per_s: between(|row| row.wind_m_per_s),
            cloud: between(|row| row.cloud),
            // The mean of several hours is truest of the middle one.
            radiation: self.radiation.filter(|_| hours_back == step / 2),
            ..*self
        }
    }

    /// Combines the rows that lie within one hour.
    fn of_hour(rows: &[Self]) -> Self {
        let sum = |value: fn(&Self) -> Option<f64>| rows.iter().filter_map(value).reduce(|a, b| a + b);
        let mean = |value: fn(&Self) -> Option<f64>| Some(sum(value)? / rows.iter().filter_map(value).count() as f64);
        let snow_mm = sum(|row| Some(row.kind.snow_share? * row.precipitation_mm?));
        let known_mm = sum(|row| row.kind.snow_share.and(row.precipitation_mm)).filter(|&mm| mm > 0.0);
        let snow_share = snow_mm.zip(known_mm).map(|(snow, known)| snow / known).or(mean(|row| row.kind.snow_share));
        // Where snow fell too, the air decides whether the rain freezes.
        let freezing_rain = rows.iter().any(|row| row.kind.freezing_rain) && snow_share == Some(0.0);
        Self {
            air_c: mean(|row| row.air_c),
            humidity_percent: mean(|row| row.humidity_percent),
            precipitation_mm: sum(|row| row.precipitation_mm),
            kind: FallKind { snow_share, freezing_rain },
            wind_m_per_s: mean(|row| row.wind_m_per_s),
            wind_from_degrees: rows.iter().rev().find_map(|row| row.wind_from_degrees),
            cloud: mean(|row| row.cloud),
            radiation: mean(|row| row.radiation),
            ..rows[0]
        }
    }

    /// Takes from `other` each value that this lacks.
    fn or(&self, other: &Self) -> Self {
        let fall = if self.precipitation_mm.is_some() { self } else { other };
        Self {
            air_c: self.air_c.or(other.air_c),
            humidity_percent: self.humidity_percent.or(other.humidity_percent),
            kind: if self.kind.snow_share.is_some() { self.kind } else { other.kind },
            wind_m_per_s: self.wind_m_per_s.or(other.wind_m_per_s),
            wind_from_degrees: self.wind_from_degrees.or(other.wind_from_degrees),
            cloud: self.cloud.or(other.cloud),
            radiation: self.radiation.or(other.radiation),
            ..*fall
        }
    }
}
