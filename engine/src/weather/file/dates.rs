//! A column of times, as Open-Meteo or a spreadsheet has spelled them.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};

use super::table::TableRow;

pub const YEARS: RangeInclusive<i32> = 1800..=2500;
/// Dates are matched against these with every separator turned to a dash.
const YEAR_FIRST: [&str; 1] = ["%Y-%m-%d"];
const NAMED: [&str; 3] = ["%d-%B-%y", "%d-%B-%Y", "%B-%d-%Y"];
const DAY_FIRST: [&str; 2] = ["%d-%m-%y", "%d-%m-%Y"];
const MONTH_FIRST: [&str; 2] = ["%m-%d-%y", "%m-%d-%Y"];
const CLOCKS: [&str; 4] = ["%H:%M", "%H:%M:%S%.f", "%I:%M%p", "%I:%M:%S%p"];
/// RFC 3339 would also need the seconds.
const ZONED: [&str; 2] = ["%Y-%m-%dT%H:%M%#z", "%Y-%m-%d %H:%M%#z"];
/// A spreadsheet's day 0, in days from 1970.
const SERIAL_EPOCH_DAY: f64 = -25_569.0;

pub struct TimeCell<'a> {
    pub row: &'a TableRow,
    pub text: Cow<'a, str>,
    /// Its offset from UTC, which is needed only if the text gives no zone.
    pub offset: Result<TimeDelta, String>,
}

/// Reads each cell's time, in UTC.
pub fn in_column(cells: &[TimeCell]) -> Result<Vec<NaiveDateTime>, String> {
    let read_all = |order: &[&str]| {
        let read = |TimeCell { row, text, offset }: &TimeCell| {
            let time = match (absolute(text), offset) {
                (Some(time), _) => Some(time),
                (None, Ok(offset)) => local(text, order).and_then(|time| time.checked_sub_signed(*offset)),
                (None, Err(cause)) => return Err((row.line, cause.clone())),
            };
            let time = time.filter(|time| YEARS.contains(&time.year()));
            time.ok_or_else(|| (row.line, row.fault(&format!("{text:?} is not a time, as in 2024-02-13T07:00"))))
        };
        cells.iter().map(read).collect::<Result<Vec<_>, _>>()
    };
    let span =
        |times: &[NaiveDateTime]| times.windows(2).map(|pair| (pair[1] - pair[0]).num_minutes().abs()).sum::<i64>();
    match (read_all(&DAY_FIRST), read_all(&MONTH_FIRST)) {
        (Err(a), Err(b)) => Err(a.max(b).1),
        (Ok(times), Err(_)) | (Err(_), Ok(times)) => Ok(times),
        // The wrong order makes the days leap by months. With dots, the day always comes first.
        (Ok(days), Ok(months)) if days == months || span(&days) < span(&months) || cells[0].text.contains('.') => {
            Ok(days)
        }
        (Ok(days), Ok(months)) if span(&months) < span(&days) => Ok(months),
        _ => Err(cells[0].row.fault(&format!(
            "{:?} is ambiguous: the day or the month could come first. Write it as 2024-02-13T07:00",
            cells[0].text
        ))),
    }
}

/// Tells a time, even a damaged one, from a label such as "Total".
pub fn looks_like_time(text: &str) -> bool {
    let is_total = text.to_lowercase().contains("total");
    !is_total
        && (text.starts_with(|letter: char| letter.is_ascii_digit())
            || absolute(text).or_else(|| local(text, &[])).is_some())
}

fn local(text: &str, order: &[&str]) -> Option<NaiveDateTime> {
    year_first(text).or_else(|| spelled(text, &NAMED)).or_else(|| spelled(text, order)).or_else(|| serial(text))
}

pub fn year_first(text: &str) -> Option<NaiveDateTime> {
    spelled(text, &YEAR_FIRST).filter(|_| text.bytes().take(4).all(|byte| byte.is_ascii_digit()))
}

/// Parses a time that has a zone, or is in seconds since 1970.
fn absolute(text: &str) -> Option<NaiveDateTime> {
    let zoned = ZONED.iter().find_map(|format| DateTime::parse_from_str(text, format).ok());
    let counted = || DateTime::from_timestamp(text.parse().ok().filter(|seconds: &i64| seconds.abs() > 1_000_000)?, 0);
    zoned
        .or_else(|| DateTime::parse_from_rfc3339(text).ok())
        .map(|time| time.to_utc())
        .or_else(counted)
        .map(|time| time.naive_utc())
}

fn serial(text: &str) -> Option<NaiveDateTime> {
    let days = text.replace(',', ".").parse::<f64>().ok().filter(|days| (10_000.0..100_000.0).contains(days))?;
    DateTime::from_timestamp(((days + SERIAL_EPOCH_DAY) * 1440.0).round() as i64 * 60, 0).map(|time| time.naive_utc())
}

fn spelled(text: &str, formats: &[&str]) -> Option<NaiveDateTime> {
    let clock_at = text
        .find(':')
        .map_or(text.len(), |colon| text[..colon].trim_end_matches(|letter: char| letter.is_ascii_digit()).len());
    let date = text[..clock_at].trim_end_matches(['T', 't']);
    let clock = text[clock_at..].replace(char::is_whitespace, "");
    let date = date
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join("-");
    let date = formats.iter().find_map(|format| NaiveDate::parse_from_str(&date, format).ok())?;
    match clock.as_str() {
        "" => Some(date.into()),
        "24:00" | "24:00:00" => date.succ_opt().map(Into::into),
        _ => CLOCKS
            .iter()
            .find_map(|format| NaiveTime::parse_from_str(&clock, format).ok())
            .map(|clock| date.and_time(clock)),
    }
}
