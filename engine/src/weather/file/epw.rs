//! EnergyPlus weather files. A row is the hour that ends at its time, in the site's standard time.

use chrono::{Datelike, NaiveDate, NaiveTime, TimeDelta};

use super::Contents;
use super::codes::FallKind;
use super::dates::YEARS;
use super::readings::{Reading, Series};
use super::table::{self, TableRow};

// The columns of the LOCATION line. The last four are latitude, longitude, time zone and elevation.
const SOURCE: usize = 4;
const LATITUDE: usize = 6;
const LOCATION_COLUMNS: usize = 10;
/// A source that begins with one of these makes typical years.
const TYPICAL_SOURCES: [&str; 6] = ["tmy", "iwec", "cwec", "try", "mn", "meteonorm"];

// Each is a column, and the least value that means "missing".
const DRY_BULB: (usize, f64) = (6, 99.9);
const HUMIDITY: (usize, f64) = (8, 999.0);
const GLOBAL_RADIATION: (usize, f64) = (13, 9999.0);
const WIND_DIRECTION: (usize, f64) = (20, 999.0);
const WIND_SPEED: (usize, f64) = (21, 999.0);
const TOTAL_SKY_COVER: (usize, f64) = (22, 99.0);
const OPAQUE_SKY_COVER: (usize, f64) = (23, 99.0);
const PRECIPITATION: (usize, f64) = (33, 999.0);
const PRECIPITATION_HOURS: (usize, f64) = (34, 99.0);
/// It is 0 if the weather codes in the next column were observed.
const WEATHER_OBSERVATION: usize = 26;

/// The year, month, day and hour.
type Stamp = [i32; 4];

#[derive(PartialEq)]
struct Location {
    site: [f64; 2],
    zone: TimeDelta,
}

/// Reads rows that begin with the LOCATION line. More files of the same place may follow.
pub fn contents(rows: &[TableRow]) -> Result<Contents, String> {
    let location = Location::of(&rows[0])?;
    let mut warnings = Vec::new();
    let mut data = Vec::new();
    for file in rows.chunk_by(|_, next| !next.starts_with("location")) {
        if Location::of(&file[0])? != location {
            return Err(file[0].fault("a second place begins here, and a file must hold one"));
        }
        let has_time = |row: &TableRow| row.text(0).starts_with(|letter: char| letter.is_ascii_digit());
        let first = file.iter().position(has_time).unwrap_or(file.len());
        data.extend(table::without_totals(&file[first..], has_time, &mut warnings));
    }

    let stamps = data.iter().map(|row| stamp(row)).collect::<Result<Vec<_>, _>>()?;
    let written_year = stamps.first().map_or(2001, |first| first[0]);
    let first_year = if YEARS.contains(&written_year) { written_year } else { 2001 };
    let dates = (first_year..first_year + 9)
        .find_map(|year| dates_from(year, &stamps))
        .ok_or("its 29 Februaries fit no calendar")?;
    let mut readings = Vec::new();
    for ((row, &[.., hour]), date) in data.iter().zip(&stamps).zip(&dates) {
        let end = date.and_time(NaiveTime::MIN) + TimeDelta::hours(hour.into()) - location.zone;
        readings.push(Reading { end, ..reading(row)? });
    }

    let source = rows[0].text(SOURCE + Location::shift(&rows[0])).to_lowercase();
    let has_mixed_years = stamps.iter().zip(&dates).any(|(stamp, date)| stamp[0] != date.year());
    Ok(Contents {
        site: Some(location.site),
        series: vec![Series { readings, step_hours: 1 }],
        is_typical: has_mixed_years || TYPICAL_SOURCES.iter().any(|typical| source.starts_with(typical)),
        warnings,
    })
}

impl Location {
    fn of(row: &TableRow) -> Result<Self, String> {
        let first = LATITUDE + Self::shift(row);
        let site = [row.required(first, "latitude")?, row.required(first + 1, "longitude")?];
        let zone_hours = row.required(first + 2, "time zone")?;
        let zone_minutes = (zone_hours * 60.0).round();
        if !(zone_hours.abs() <= 14.0 && zone_minutes % 3.0 == 0.0) {
            let ending = "it must end with the latitude, longitude, time zone and elevation";
            return Err(row.fault(&format!("{zone_hours} hours is no time zone: {ending}")));
        }
        Ok(Self { site, zone: TimeDelta::minutes(zone_minutes as i64) })
    }

    /// Returns how far the later columns have moved, which is by one for each comma in the place's name.
    fn shift(row: &TableRow) -> usize {
        let last_number = (0..row.cells.len()).rfind(|&column| matches!(row.number(column), Ok(Some(_))));
        last_number.map_or(0, |last| (last + 1).saturating_sub(LOCATION_COLUMNS))
    }
}

fn stamp(row: &TableRow) -> Result<Stamp, String> {
    let year = row.whole_number(0)?.ok_or_else(|| row.fault("it has no year"))?;
    let stamp = [year, row.required(1, "month")?, row.required(2, "day")?, row.required(3, "hour")?];
    let stamp @ [_, month, day, hour] = stamp.map(|number| number as i32);
    let is_real = NaiveDate::from_ymd_opt(2000, month as u32, day as u32).is_some() && (1..=24).contains(&hour);
    is_real.then_some(stamp).ok_or_else(|| row.fault(&format!("there is no month {month}, day {day}, hour {hour}")))
}

/// Reads all of a row but its time.
fn reading(row: &TableRow) -> Result<Reading, String> {
    let value = |(column, missing): (usize, f64)| Ok::<_, String>(row.number(column)?.filter(|&value| value < missing));
    let is_observed = row.number(WEATHER_OBSERVATION) == Ok(Some(0.0));
    Ok(Reading {
        line: row.line,
        part: row.number(4)?.unwrap_or(0.0) as i64,
        air_c: value(DRY_BULB)?,
        // No air is quite dry, so a 0 stands for a value that was never measured.
        humidity_percent: value(HUMIDITY)?.filter(|&percent| percent > 0.0),
        precipitation_mm: value(PRECIPITATION)?,
        gathered_hours: value(PRECIPITATION_HOURS)?.unwrap_or(1.0) as usize,
        kind: if is_observed { FallKind::of_epw_codes(row.text(WEATHER_OBSERVATION + 1)) } else { FallKind::default() },
        wind_m_per_s: value(WIND_SPEED)?,
        wind_from_degrees: value(WIND_DIRECTION)?,
        cloud: value(OPAQUE_SKY_COVER)?.or(value(TOTAL_SKY_COVER)?).map(|tenths| tenths / 10.0),
        radiation: value(GLOBAL_RADIATION)?,
        ..Reading::default()
    })
}

/// Returns the rows' days, counting on from `year` whatever years they give, or `None` if a leap day is then missing or
/// extra.
fn dates_from(mut year: i32, stamps: &[Stamp]) -> Option<Vec<NaiveDate>> {
    let mut dates = Vec::<NaiveDate>::new();
    for &[_, month, day, _] in stamps {
        let last = dates.last().map(|last| (last.month() as i32, last.day()));
        year += i32::from(last.is_some_and(|(last_month, _)| month + 6 < last_month));
        let date = NaiveDate::from_ymd_opt(year, month as u32, day as u32)?;
        if date.leap_year() && last == Some((2, 28)) && (month, day) == (3, 1) {
            return None;
        }
        dates.push(date);
    }
    Some(dates)
}
