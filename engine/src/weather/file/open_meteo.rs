//! Open-Meteo's CSV. A row's precipitation and radiation are those of the hour that ends at its time.

use chrono::TimeDelta;

use super::hours::Reading;
use super::table::Row;
use super::{Contents, dates};

/// Each unit as it ends, once all but its letters are dropped, with its scale and its zero.
type Units = &'static [(&'static str, f64, f64)];
const DEGREES: Units = &[("c", 1.0, 0.0), ("f", 5.0 / 9.0, 32.0), ("k", 1.0, 273.15)];
const DEPTHS: Units =
    &[("mm", 1.0, 0.0), ("cm", 10.0, 0.0), ("inch", 25.4, 0.0), ("inches", 25.4, 0.0), ("in", 25.4, 0.0)];
const SNOW_DEPTHS: Units = &[("cm", 10.0, 0.0), ("mm", 1.0, 0.0), ("inch", 25.4, 0.0)];
const SPEEDS: Units = &[("kmh", 1.0 / 3.6, 0.0), ("ms", 1.0, 0.0), ("mph", 0.44704, 0.0), ("kn", 0.514_444, 0.0)];
const AS_WRITTEN: Units = &[("", 1.0, 0.0)];
/// Open-Meteo counts 7 cm of snow to 10 mm of water.
const SNOW_PER_WATER: f64 = 7.0;
const FREEZING_RAIN_CODES: [f64; 4] = [56.0, 57.0, 66.0, 67.0];

struct Column {
    index: usize,
    scale: f64,
    zero: f64,
}

pub fn contents(rows: &[Row]) -> Result<Contents, String> {
    // A file may hold the current weather and daily sums too, each under its own header.
    let is_header = |row: &Row| find(row, &["time", "date"]).is_some();
    let tables = rows
        .chunk_by(|_, next| !is_header(next))
        .filter(|table| is_header(&table[0]) && find(&table[0], AIR).is_some());
    let table = tables
        .max_by_key(|table| table.len())
        .ok_or("it is neither an EPW file nor a table with `time` and `temperature_2m` columns")?;
    let (header, data) = (&table[0], table[1..].iter().collect::<Vec<_>>());

    let about = |name: &str| {
        let found = rows.windows(2).find_map(|pair| Some((&pair[1], find(&pair[0], &[name])?)));
        found.map_or(Ok(None), |(row, index)| row.number(index))
    };
    let site = about("latitude")?.zip(about("longitude")?).map(Into::into);
    let zone = rows.windows(2).find_map(|pair| Some(pair[1].text(find(&pair[0], &["timezone"])?))).unwrap_or_default();
    let is_utc = ["", "gmt", "utc"].contains(&plain(zone).as_str());
    let offset_seconds = about("utcoffsetseconds")?.or(is_utc.then_some(0.0));
    let offset_seconds =
        offset_seconds.ok_or(format!("its times are in {zone}, but it gives no utc_offset_seconds"))?;
    if !(offset_seconds.abs() <= 14.0 * 3600.0 && offset_seconds % 900.0 == 0.0) {
        return Err(format!("utc_offset_seconds is {offset_seconds}, which is no time zone"));
    }
    let ends = dates::in_column(
        &data,
        find(header, &["time", "date"]).unwrap_or(0),
        TimeDelta::seconds(offset_seconds as i64),
    )?;

    let column = |names, units| Column::of(header, names, units);
    let (air, all, rain) = (column(AIR, DEGREES)?, column(&["precipitation"], DEPTHS)?, column(&["rain"], DEPTHS)?);
    let (showers, snowfall) = (column(&["showers"], DEPTHS)?, column(&["snowfall"], SNOW_DEPTHS)?);
    let (speed, from) = (column(&["windspeed10m"], SPEEDS)?, column(&["winddirection10m"], AS_WRITTEN)?);
    let (cloud, code) = (column(&["cloudcover"], AS_WRITTEN)?, column(&["weathercode"], AS_WRITTEN)?);
    let radiation = column(&["shortwaveradiation"], AS_WRITTEN)?;
    let reading = |(row, end): (&&Row, _)| {
        let value = |column: &Option<Column>| {
            column.as_ref().map_or(Ok(None), |column| {
                row.number(column.index).map(|value| Some((value? - column.zero) * column.scale))
            })
        };
        let parts = [value(&rain)?, value(&showers)?, value(&snowfall)?.map(|mm| mm / SNOW_PER_WATER)];
        let (code, radiation) = (value(&code)?, value(&radiation)?);
        // Codes 0 to 3 run from clear to overcast, and the rest are fog or something falling.
        let coded_cloud = code.filter(|_| radiation.is_none()).map(|code| (code / 3.0).min(1.0));
        Ok(Reading {
            line: row.line,
            end,
            part: 0,
            air_c: value(&air)?,
            precipitation_mm: value(&all)?.or(parts.into_iter().flatten().reduce(|a, b| a + b)),
            gathered_hours: 1,
            wind_m_per_s: value(&speed)?,
            wind_from_degrees: value(&from)?,
            cloud: value(&cloud)?.map(|percent| percent / 100.0).or(coded_cloud),
            radiation,
            freezing_rain: code.is_some_and(|code| FREEZING_RAIN_CODES.contains(&code)),
        })
    };
    Ok(Contents {
        site,
        readings: data.iter().zip(ends).map(reading).collect::<Result<_, String>>()?,
        is_typical: false,
    })
}

const AIR: &[&str] = &["temperature2m", "temperature"];

impl Column {
    /// With no unit in the header, it has the first of `units`, as Open-Meteo would.
    fn of(header: &Row, names: &[&str], units: Units) -> Result<Option<Self>, String> {
        let Some(index) = find(header, names) else { return Ok(None) };
        let written = header.text(index).split_once(['(', '[']).map_or(String::new(), |(_, unit)| plain(unit));
        let unit = units.iter().find(|(ending, ..)| written.is_empty() || written.ends_with(ending));
        let &(_, scale, zero) =
            unit.ok_or_else(|| header.fault(&format!("the unit of {:?} is not known", header.text(index))))?;
        Ok(Some(Self { index, scale, zero }))
    }
}

fn find(header: &Row, names: &[&str]) -> Option<usize> {
    let is_data = header.text(0).starts_with(|letter: char| letter.is_ascii_digit());
    let cells = header.cells.iter().take_while(|_| !is_data);
    cells
        .map(|cell| plain(cell.split(['(', '[']).next().unwrap_or(cell)))
        .position(|name| names.contains(&name.as_str()))
}

fn plain(text: &str) -> String {
    text.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_lowercase()
}
