//! Open-Meteo's CSV. A row's precipitation and radiation are those of the interval that ends at its time.
//!
//! A download is a table of its places, and then a table for each interval: the current weather, quarter
//! hours, hours and days. Several downloads may be joined end to end.

mod columns;
mod fall;
mod place;

use std::collections::BTreeMap;

use columns::{TableHeader, WeatherColumns};
use place::Place;

use super::dates::TimeCell;
use super::readings::{Reading, Series};
use super::table::{self, TableRow};
use super::{Contents, dates};

/// Rows that are further apart than this cannot tell the day from the night.
const MAX_STEP_HOURS: i64 = 12;

pub fn contents(rows: &[TableRow]) -> Result<Contents, String> {
    let is_header = |row: &TableRow| TableHeader::of(row).is_some();
    let tables: Vec<_> = rows.chunk_by(|_, next| !is_header(next)).collect();
    let tables: Vec<_> = tables.iter().filter_map(|table| Some((TableHeader::of(&table[0])?, &table[1..]))).collect();
    let mut warnings = Vec::new();
    let model = columns::choose_model(&tables, &mut warnings)
        .ok_or("it is neither an EPW file nor a table with `time` and `temperature_2m` columns")?;

    let mut places = Vec::new();
    let mut first_place = None;
    let mut used_columns = Vec::new();
    let mut by_step = BTreeMap::<_, Vec<Reading>>::new();
    for (index, (header, body)) in tables.iter().enumerate() {
        if !header.has_times() {
            places = body
                .iter()
                .filter(|row| row.has_numbers())
                .map(|row| Place::of(header, row))
                .collect::<Result<_, _>>()?;
            continue;
        }
        let has_time = |row: &TableRow| dates::looks_like_time(&header.time_in(row));
        let units = body.first().filter(|row| !has_time(row) && !row.has_numbers());
        let columns = WeatherColumns::of(header, units, &model)?;
        let data = table::without_totals(body, has_time, &mut warnings);
        // The current weather is one row, in the first of a download's several tables.
        let is_first = index == 0 || !tables[index - 1].0.has_times();
        let is_current = data.len() == 1 && is_first && tables.get(index + 1).is_some_and(|(next, _)| next.has_times());
        if !columns.has_weather() || data.is_empty() || is_current {
            continue;
        }
        let mut times = Vec::new();
        for &row in &data {
            let place = Place::of_data(header, row, &places)?;
            times.push(TimeCell { row, text: header.time_in(row), offset: place.utc_offset() });
            place::note(&mut first_place, place)?;
        }
        let ends = dates::in_column(&times)?;
        let readings = data.iter().zip(ends).map(|(row, end)| Ok(Reading { end, ..columns.read(row)? }));
        let readings = readings.collect::<Result<Vec<_>, String>>()?;
        by_step.entry(step_minutes(&readings)).or_default().extend(readings);
        used_columns.push(columns);
    }
    warnings.extend(columns::missing_fall(&used_columns));
    let site = first_place.and_then(|place| place.site);
    Ok(Contents { site, series: best_first(by_step)?, is_typical: false, warnings })
}

/// Returns the least time between two rows. An hour is assumed unless all the rows keep to some longer step.
fn step_minutes(readings: &[Reading]) -> i64 {
    let mut ends: Vec<_> = readings.iter().map(|reading| reading.end).collect();
    ends.sort();
    ends.dedup();
    let gaps = || ends.windows(2).map(|pair| (pair[1] - pair[0]).num_minutes());
    let min_gap = gaps().min().unwrap_or(60).max(1);
    let is_regular = min_gap % 60 == 0 && gaps().all(|gap| gap % min_gap == 0);
    if min_gap < 60 || is_regular { min_gap } else { 60 }
}

/// Orders the series: hourly rows come first, then finer ones, and then coarser.
fn best_first(by_step: BTreeMap<i64, Vec<Reading>>) -> Result<Vec<Series>, String> {
    let (mut usable, too_coarse): (Vec<_>, Vec<_>) =
        by_step.into_iter().partition(|&(minutes, _)| minutes <= MAX_STEP_HOURS * 60);
    if let Some((minutes, _)) = too_coarse.first().filter(|_| usable.is_empty()) {
        return Err(format!(
            "its rows are {} hours apart, and the limit is {MAX_STEP_HOURS}: use hourly data",
            minutes / 60
        ));
    }
    usable.sort_by_key(|&(minutes, _)| minutes != 60);
    let series = |(minutes, readings): (i64, _)| Series { readings, step_hours: (minutes / 60).max(1) as usize };
    Ok(usable.into_iter().map(series).collect())
}
