//! From a file's rows to even hours with nothing missing.

use std::ops::RangeInclusive;

use chrono::{DateTime, NaiveDateTime, TimeDelta, Timelike, Utc};
use glam::Vec2;

use crate::weather::{Sun, Weather};

/// Fifty years.
const MOST_HOURS: i64 = 440_000;
const USUAL_WIND_FROM_DEGREES: f64 = 270.0;
const USUAL_CLOUD: f64 = 0.5;
/// W/m² on level ground under a clear sky with the sun overhead, and the share of that under full cloud.
const CLEAR_RADIATION: f64 = 1050.0;
const OVERCAST_SHARE: f64 = 0.25;

/// One row, in °C, mm and m/s. A value that cannot be weather counts as missing.
#[derive(Clone, PartialEq)]
pub struct Reading {
    pub line: u64,
    /// In UTC.
    pub end: NaiveDateTime,
    /// Tells apart rows that share an hour's time.
    pub part: i64,
    pub air_c: Option<f64>,
    pub precipitation_mm: Option<f64>,
    /// The precipitation is that of this many hours, ending with this one.
    pub gathered_hours: usize,
    pub wind_m_per_s: Option<f64>,
    pub wind_from_degrees: Option<f64>,
    pub cloud: Option<f64>,
    /// In W/m².
    pub radiation: Option<f64>,
    pub freezing_rain: bool,
}

pub struct Even {
    pub start: DateTime<Utc>,
    pub hours: Vec<Weather>,
    pub warnings: Vec<String>,
}

pub fn evenly(mut readings: Vec<Reading>, site: [f64; 2]) -> Result<Even, String> {
    readings.sort_by_key(|reading| (reading.end, reading.part));
    readings.dedup_by(|again, first| Reading { line: first.line, ..again.clone() } == *first);
    if let Some([a, b]) = readings.windows(2).find(|pair| (pair[0].end, pair[0].part) == (pair[1].end, pair[1].part)) {
        return Err(format!("lines {} and {} give different weather for the same time", a.line, b.line));
    }
    let (first, last) = readings.first().zip(readings.last()).ok_or("it has no hours of weather")?;
    // Rows that are under an hour apart make up the hours of the clock.
    let is_finer = readings.windows(2).any(|pair| (1..60).contains(&(pair[1].end - pair[0].end).num_minutes()));
    let back = if is_finer && first.end.minute() > 0 { first.end.minute() } else { 60 };
    let start = first.end - TimeDelta::minutes(back.into());
    let hour_of = |reading: &Reading| ((reading.end - start).num_minutes() - 1) / 60;
    if hour_of(last) >= MOST_HOURS {
        return Err(format!("it runs from {} to {}, and the limit is fifty years", first.end, last.end));
    }
    let mut rows = vec![&readings[..0]; hour_of(last) as usize + 1];
    readings.chunk_by(|a, b| hour_of(a) == hour_of(b)).for_each(|hour| rows[hour_of(&hour[0]) as usize] = hour);

    let column = |value: fn(&Reading) -> Option<f64>, range: RangeInclusive<f64>, is_summed: bool| -> Vec<_> {
        let of_hour = |hour: &&[Reading]| {
            let values = || hour.iter().filter_map(value).filter(|value| range.contains(value));
            values().reduce(|a, b| a + b).map(|sum| if is_summed { sum } else { sum / values().count() as f64 })
        };
        rows.iter().map(of_hour).collect()
    };
    let radiation = column(|row| row.radiation, 0.0..=1500.0, false);
    let mut cloud = column(|row| row.cloud, 0.0..=1.0, false);
    let (mut filled, mut warnings) = (0, Vec::new());
    let is_judged = cloud.iter().all(Option::is_none);
    for (nth, cloud) in cloud.iter_mut().enumerate().filter(|(_, cloud)| cloud.is_none()) {
        *cloud = radiation[nth]
            .and_then(|radiation| cloud_from(radiation, site, start + TimeDelta::minutes(nth as i64 * 60 + 30)));
    }
    let mut whole = |values: Vec<Option<f64>>, counts: bool| {
        let gaps = values.iter().filter(|value| value.is_none()).count();
        filled += if counts && gaps < values.len() { gaps } else { 0 };
        interpolated(&values)
    };
    let air_c = whole(column(|row| row.air_c, -90.0..=60.0, false), true).ok_or("it has no usable temperature")?;
    let speed = whole(column(|row| row.wind_m_per_s, 0.0..=99.0, false), true);
    let cloud = whole(cloud, !is_judged);

    let fallen = column(|row| row.precipitation_mm, 0.0..=500.0, true);
    let gaps = fallen.iter().filter(|mm| mm.is_none()).count();
    filled += if gaps < fallen.len() { gaps } else { 0 };
    warnings.extend((gaps == fallen.len()).then(|| "it has no usable precipitation, so it plays dry".to_owned()));
    warnings.extend(
        (filled > 0).then(|| format!("filled in {filled} missing {}", if filled == 1 { "value" } else { "values" })),
    );

    let (fallen, mut from_degrees) = (spread(&fallen, &rows), USUAL_WIND_FROM_DEGREES);
    let hour = |nth: usize| {
        from_degrees = rows[nth]
            .iter()
            .filter_map(|row| row.wind_from_degrees)
            .rfind(|degrees| (0.0..=360.0).contains(degrees))
            .unwrap_or(from_degrees);
        let usual_cloud = if fallen[nth] > 0.0 { 1.0 } else { USUAL_CLOUD };
        Weather {
            wind: Vec2::Y.rotate(Vec2::from_angle(from_degrees.to_radians() as f32))
                * speed.as_ref().map_or(0.0, |speed| speed[nth] as f32),
            cloud: cloud.as_ref().map_or(usual_cloud, |cloud| cloud[nth]) as f32,
            freezing_rain: rows[nth].iter().any(|row| row.freezing_rain),
            ..Weather::new(air_c[nth] as f32, fallen[nth].min(500.0) as f32)
        }
    };
    Ok(Even { start: start.and_utc(), hours: (0..rows.len()).map(hour).collect(), warnings })
}

/// Straight lines across the gaps, and level before the first value and after the last.
fn interpolated(values: &[Option<f64>]) -> Option<Vec<f64>> {
    let known: Vec<_> = values.iter().enumerate().filter_map(|(nth, value)| Some((nth, (*value)?))).collect();
    let at = |nth: usize| {
        let after = known.partition_point(|&(known, _)| known < nth);
        let ((from, low), (to, high)) = (*known.get(after.saturating_sub(1))?, *known.get(after).or(known.last())?);
        Some(if from == to { low } else { high - (high - low) * (to - nth) as f64 / (to - from) as f64 })
    };
    (0..values.len()).map(at).collect()
}

/// A total of several hours is shared among them, less what they have already reported.
fn spread(fallen: &[Option<f64>], rows: &[&[Reading]]) -> Vec<f64> {
    let mut hourly = vec![0.0; fallen.len()];
    for (nth, mm) in fallen.iter().enumerate().filter_map(|(nth, mm)| Some((nth, (*mm)?))) {
        let hours = &mut hourly[(nth + 1).saturating_sub(rows[nth][0].gathered_hours.max(1))..=nth];
        let share = (mm - hours.iter().sum::<f64>()).max(0.0) / hours.len() as f64;
        hours.iter_mut().for_each(|hour| *hour += share);
    }
    hourly
}

/// `None` when the sun is too low to tell.
fn cloud_from(radiation: f64, [latitude, longitude]: [f64; 2], time: NaiveDateTime) -> Option<f64> {
    let height = Sun::at(latitude, longitude, time.and_utc().into()).ok()?.elevation_degrees.to_radians().sin();
    (height > 0.15).then(|| ((1.0 - radiation / (CLEAR_RADIATION * height)) / (1.0 - OVERCAST_SHARE)).clamp(0.0, 1.0))
}
