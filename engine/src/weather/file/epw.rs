//! EnergyPlus weather files. A row is the hour that ends at its time, in the site's standard time.

use chrono::{Datelike, NaiveDate, NaiveTime, TimeDelta};

use super::Contents;
use super::dates::YEARS;
use super::hours::Reading;
use super::table::Row;

const LATITUDE: usize = 6;
const ZONE: usize = 8;
// Each is a column, and the least value that means "missing".
const DRY_BULB: (usize, f64) = (6, 99.9);
const GLOBAL_RADIATION: (usize, f64) = (13, 9999.0);
const WIND_DIRECTION: (usize, f64) = (20, 999.0);
const WIND_SPEED: (usize, f64) = (21, 999.0);
const TOTAL_SKY_COVER: (usize, f64) = (22, 99.0);
const OPAQUE_SKY_COVER: (usize, f64) = (23, 99.0);
const PRECIPITATION: (usize, f64) = (33, 999.0);
const PRECIPITATION_HOURS: (usize, f64) = (34, 99.0);

/// Year, month, day and hour.
type Stamp = [i32; 4];

pub fn contents(rows: &[Row]) -> Result<Contents, String> {
    let mut from_location = rows.iter().skip_while(|row| !row.starts_with("location"));
    let location = from_location.next().ok_or("it has no LOCATION line")?;
    let site = [location.required(LATITUDE, "latitude")?, location.required(LATITUDE + 1, "longitude")?];
    let zone_hours = Some(location.required(ZONE, "time zone")?).filter(|hours| hours.abs() <= 14.0);
    let zone =
        TimeDelta::minutes((zone_hours.ok_or(location.fault("the time zone must be within ±14 hours"))? * 60.0) as i64);

    let data: Vec<_> = from_location.skip_while(|row| !matches!(row.number(0), Ok(Some(_)))).collect();
    let stamp = |row: &&Row| {
        let [year, month, day, hour] =
            [(0, "year"), (1, "month"), (2, "day"), (3, "hour")].map(|(column, what)| row.required(column, what));
        let stamp @ [_, month, day, hour] = [year?, month?, day?, hour?].map(|number| number as i32);
        let is_real = NaiveDate::from_ymd_opt(2000, month as u32, day as u32).is_some() && (1..=24).contains(&hour);
        is_real.then_some(stamp).ok_or_else(|| row.fault(&format!("there is no month {month}, day {day}, hour {hour}")))
    };
    let stamps = data.iter().map(stamp).collect::<Result<Vec<_>, _>>()?;
    let written_year = stamps.first().map_or(2001, |first| first[0]);
    let first_year = if YEARS.contains(&written_year) { written_year } else { 2001 };
    let dates = (first_year..first_year + 9)
        .find_map(|year| dates_from(year, &stamps))
        .ok_or("its 29 Februaries fit no calendar")?;

    let reading = |((row, stamp), date): ((&&Row, &Stamp), &NaiveDate)| {
        let value =
            |(column, missing): (usize, f64)| Ok::<_, String>(row.number(column)?.filter(|&value| value < missing));
        Ok(Reading {
            line: row.line,
            end: date.and_time(NaiveTime::MIN) + TimeDelta::hours(stamp[3].into()) - zone,
            part: row.number(4)?.unwrap_or(0.0) as i64,
            air_c: value(DRY_BULB)?,
            precipitation_mm: value(PRECIPITATION)?,
            gathered_hours: value(PRECIPITATION_HOURS)?.unwrap_or(1.0) as usize,
            wind_m_per_s: value(WIND_SPEED)?,
            wind_from_degrees: value(WIND_DIRECTION)?,
            cloud: value(OPAQUE_SKY_COVER)?.or(value(TOTAL_SKY_COVER)?).map(|tenths| tenths / 10.0),
            radiation: value(GLOBAL_RADIATION)?,
            freezing_rain: false,
        })
    };
    Ok(Contents {
        site: Some(site),
        readings: data.iter().zip(&stamps).zip(&dates).map(reading).collect::<Result<_, String>>()?,
        is_typical: stamps.iter().zip(&dates).any(|(stamp, date)| stamp[0] != date.year()),
    })
}

/// The rows' days, counting on from `year` whatever years they give. `None` if a leap day is then missing or extra.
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
