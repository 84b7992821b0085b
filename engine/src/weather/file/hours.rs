//! From hourly readings with gaps to weather with nothing missing.

use chrono::{NaiveDateTime, TimeDelta};
use glam::Vec2;

use super::codes::FallKind;
use super::readings::Reading;
use crate::weather::{Sun, Weather};

const USUAL_WIND_FROM_DEGREES: f64 = 270.0;
const USUAL_CLOUD: f64 = 0.5;
/// The w/m² on level ground under a clear sky with the sun overhead, and the share of that under full cloud.
const CLEAR_RADIATION: f64 = 1050.0;
const OVERCAST_SHARE: f64 = 0.25;

/// Returns the weather of each hour from `start` on, and adds a warning of what was filled in.
pub fn filled_in(
    hours: &[Reading],
    start: NaiveDateTime,
    site: [f64; 2],
    warnings: &mut Vec<String>,
) -> Result<Vec<Weather>, String> {
    let column = |value: fn(&Reading) -> Option<f64>| hours.iter().map(value).collect::<Vec<_>>();
    let air_c = column(|hour| hour.air_c);
    let speed = column(|hour| hour.wind_m_per_s);
    let judged_cloud = |(hour, index): (&Reading, i64)| {
        hour.cloud.or_else(|| cloud_from(hour.radiation?, site, start + TimeDelta::minutes(index * 60 + 30)))
    };
    let cloud: Vec<_> = hours.iter().zip(0..).map(judged_cloud).collect();
    let falls = spread(hours);

    let mut filled = gaps_in(&air_c) + gaps_in(&speed) + gaps_in(&column(|hour| hour.precipitation_mm));
    if hours.iter().any(|hour| hour.cloud.is_some()) {
        filled += gaps_in(&cloud);
    }
    if falls.iter().all(|&(mm, _)| mm == 0.0) && !is_truly_dry(hours) {
        warnings.push("it has no usable precipitation, so it plays dry".to_owned());
    }
    if filled > 0 {
        warnings.push(format!("filled in {filled} missing {}", if filled == 1 { "value" } else { "values" }));
    }

    let air_c = interpolated(&air_c).ok_or("it has no usable temperature")?;
    let speed = interpolated(&speed);
    let cloud = interpolated(&cloud);
    let mut from_degrees = USUAL_WIND_FROM_DEGREES;
    let weather = |(index, &(mm, kind)): (usize, &(f64, FallKind))| {
        from_degrees = hours[index].wind_from_degrees.unwrap_or(from_degrees);
        let usual_cloud = if mm > 0.0 { 1.0 } else { USUAL_CLOUD };
        Weather {
            wind: Vec2::Y.rotate(Vec2::from_angle(from_degrees.to_radians() as f32))
                * speed.as_ref().map_or(0.0, |speed| speed[index] as f32),
            cloud: cloud.as_ref().map_or(usual_cloud, |cloud| cloud[index]) as f32,
            snow_share: kind.snow_share.map(|share| share as f32),
            freezing_rain: kind.freezing_rain,
            humidity_percent: hours[index].humidity_percent.map(|percent| percent as f32),
            ..Weather::new(air_c[index] as f32, mm.min(500.0) as f32)
        }
    };
    Ok(falls.iter().enumerate().map(weather).collect())
}

/// Counts a column's gaps. A column that has no value at all is absent, and has no gaps.
fn gaps_in(values: &[Option<f64>]) -> usize {
    values.iter().filter(|value| value.is_none()).count() % values.len()
}

/// Returns whether a file's zeros of precipitation can be believed. Some files write 0 for precipitation that was never
/// measured. Their zeros are of no hours, or their codes say that something fell.
fn is_truly_dry(hours: &[Reading]) -> bool {
    let is_measured = hours.iter().any(|hour| hour.precipitation_mm.is_some() && hour.gathered_hours > 0);
    is_measured && hours.iter().all(|hour| hour.kind.snow_share.is_none())
}

/// Fills the gaps with straight lines, and holds level before the first value and after the last.
fn interpolated(values: &[Option<f64>]) -> Option<Vec<f64>> {
    let known: Vec<_> = values.iter().enumerate().filter_map(|(index, value)| Some((index, (*value)?))).collect();
    let at = |index: usize| {
        let after = known.partition_point(|&(known, _)| known < index);
        let (from, low) = *known.get(after.saturating_sub(1))?;
        let (to, high) = *known.get(after).or(known.last())?;
        Some(if from == to { low } else { high - (high - low) * (to - index) as f64 / (to - from) as f64 })
    };
    (0..values.len()).map(at).collect()
}

/// Returns each hour's mm and their kind. A total of several hours is shared among them, less what they have
/// already reported.
fn spread(hours: &[Reading]) -> Vec<(f64, FallKind)> {
    let mut falls: Vec<_> = hours.iter().map(|hour| (0.0, hour.kind)).collect();
    for (index, hour) in hours.iter().enumerate() {
        let Some(total_mm) = hour.precipitation_mm else { continue };
        let span = &mut falls[(index + 1).saturating_sub(hour.gathered_hours.max(1))..=index];
        let share_mm = (total_mm - span.iter().map(|(mm, _)| mm).sum::<f64>()).max(0.0) / span.len() as f64;
        for (mm, kind) in span {
            if *mm == 0.0 && kind.snow_share.is_none() {
                *kind = hour.kind;
            }
            *mm += share_mm;
        }
    }
    falls
}

/// Estimates the cloud from the radiation, or returns `None` when the sun is too low to tell.
fn cloud_from(radiation: f64, [latitude, longitude]: [f64; 2], time: NaiveDateTime) -> Option<f64> {
    let height = Sun::at(latitude, longitude, time.and_utc().into()).ok()?.elevation_degrees.to_radians().sin();
    (height > 0.15).then(|| ((1.0 - radiation / (CLEAR_RADIATION * height)) / (1.0 - OVERCAST_SHARE)).clamp(0.0, 1.0))
}
