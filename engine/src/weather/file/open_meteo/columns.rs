//! Finding a table's columns by name, and reading a row through them.

use std::borrow::Cow;

use super::fall::ReportedFall;
use crate::weather::file::codes::FallKind;
use crate::weather::file::readings::Reading;
use crate::weather::file::table::TableRow;
use crate::weather::wet_bulb_c;

/// Each unit as it ends, once all but its letters are dropped, with its scale and its zero.
type Units = &'static [(&'static str, f64, f64)];
const DEGREES: Units = &[("c", 1.0, 0.0), ("f", 5.0 / 9.0, 32.0), ("k", 1.0, 273.15)];
const DEPTHS: Units =
    &[("mm", 1.0, 0.0), ("cm", 10.0, 0.0), ("inch", 25.4, 0.0), ("inches", 25.4, 0.0), ("in", 25.4, 0.0)];
const SNOW_DEPTHS: Units =
    &[("cm", 10.0, 0.0), ("mm", 1.0, 0.0), ("inch", 25.4, 0.0), ("inches", 25.4, 0.0), ("in", 25.4, 0.0)];
const SPEEDS: Units = &[("kmh", 1.0 / 3.6, 0.0), ("ms", 1.0, 0.0), ("mph", 0.44704, 0.0), ("kn", 0.514_444, 0.0)];
const AS_WRITTEN: Units = &[("", 1.0, 0.0)];

/// A unit follows one of these.
const BRACKETS: [char; 3] = ['(', '[', '（'];
const AIR: &str = "temperature2m";
/// With one of these after it, the air's column is a day's figure, and not a model's.
const DAILY_ENDINGS: [&str; 3] = ["max", "min", "mean"];
/// Nor is one of these a model's name.
const SCALES: [&str; 6] = ["c", "f", "k", "celsius", "fahrenheit", "kelvin"];
/// Open-Meteo counts 7 cm of snow to 10 mm of water.
const SNOW_PER_WATER: f64 = 7.0;

/// The row that names a table's columns.
pub struct TableHeader<'a> {
    row: &'a TableRow,
    /// The columns' names, in lower case, with no punctuation or unit.
    names: Vec<String>,
    date: Option<usize>,
    time: Option<usize>,
}

struct WeatherColumn {
    index: usize,
    scale: f64,
    zero: f64,
}

pub struct WeatherColumns {
    air: Option<WeatherColumn>,
    humidity: Option<WeatherColumn>,
    precipitation: Option<WeatherColumn>,
    rain: Option<WeatherColumn>,
    showers: Option<WeatherColumn>,
    /// It is scaled to mm of water.
    snowfall: Option<WeatherColumn>,
    wind_speed: Option<WeatherColumn>,
    wind_direction: Option<WeatherColumn>,
    cloud: Option<WeatherColumn>,
    code: Option<WeatherColumn>,
    radiation: Option<WeatherColumn>,
}

impl<'a> TableHeader<'a> {
    /// Returns `None` unless the row heads a table of times or of places.
    pub fn of(row: &'a TableRow) -> Option<Self> {
        if row.text(0).starts_with(|letter: char| letter.is_ascii_digit()) {
            return None;
        }
        let names = row.cells.iter().map(|cell| plain(cell.split(BRACKETS).next().unwrap_or(cell))).collect();
        let mut header = Self { row, names, date: None, time: None };
        header.date = header.find(&["date"]);
        header.time = header.find(&["time", "datetime", "timestamp"]);
        (header.has_times() || header.find(&["latitude", "utcoffsetseconds", "timezone"]).is_some()).then_some(header)
    }

    pub fn find(&self, names: &[&str]) -> Option<usize> {
        self.names.iter().position(|name| names.contains(&name.as_str()))
    }

    pub fn has_times(&self) -> bool {
        self.date.or(self.time).is_some()
    }

    /// Returns a row's date and time, which may be in a column each.
    pub fn time_in<'r>(&self, row: &'r TableRow) -> Cow<'r, str> {
        let [date, time] = [self.date, self.time].map(|column| column.map_or("", |column| row.text(column)));
        let is_only_a_clock = time.find(':').is_none_or(|colon| colon <= 2);
        match self.date.zip(self.time) {
            Some(_) if is_only_a_clock && !time.is_empty() => format!("{date} {time}").into(),
            _ if self.time.is_some() => time.into(),
            _ => date.into(),
        }
    }

    /// Lists each column of air temperature, with what follows its name. With several models, that is the model's name.
    fn models(&self) -> impl Iterator<Item = (usize, &str)> {
        self.names.iter().enumerate().filter_map(|(index, name)| {
            let ending = name.strip_prefix(AIR).or((name == "temperature").then_some(""))?;
            let is_daily = DAILY_ENDINGS.iter().any(|daily| ending.starts_with(daily));
            let is_unit = SCALES.contains(&ending.trim_start_matches("degrees").trim_start_matches("deg"));
            (!is_daily && !is_unit).then_some((index, ending))
        })
    }
}

/// Returns what follows the names of the columns to be read: that of the first model that has any values.
/// It returns `None` if no table has the air's temperature.
pub fn choose_model(tables: &[(TableHeader, &[TableRow])], warnings: &mut Vec<String>) -> Option<String> {
    let mut models = Vec::new();
    for (header, body) in tables.iter().filter(|(header, _)| header.has_times()) {
        let has_values = |column| body.iter().any(|row| matches!(row.number(column), Ok(Some(_))));
        models.extend(header.models().map(|(column, model)| (model, header.row.text(column), has_values(column))));
    }
    let &(chosen, title, _) = models.iter().find(|&&(.., has_values)| has_values).or(models.first())?;
    if models.iter().any(|&(model, ..)| model != chosen) {
        warnings.push(format!("it holds several models, so only that of {title:?} is played"));
    }
    Some(chosen.to_owned())
}

/// Warns of a file that has only one of rain and snow.
pub fn missing_fall(tables: &[WeatherColumns]) -> Option<String> {
    let has =
        |column: fn(&WeatherColumns) -> &Option<WeatherColumn>| tables.iter().any(|table| column(table).is_some());
    let has_rain = has(|table| &table.rain) || has(|table| &table.showers);
    let has_snowfall = has(|table| &table.snowfall);
    let (column, fall) = if has_rain { ("snowfall", "snow") } else { ("rain", "rain") };
    (!has(|table| &table.precipitation) && has_rain != has_snowfall)
        .then(|| format!("it has no {column} column and no precipitation column, so no {fall} will fall"))
}

impl WeatherColumns {
    /// Finds the columns. `units` is the row under the header, if the units have one of their own.
    pub fn of(header: &TableHeader, units: Option<&TableRow>, model: &str) -> Result<Self, String> {
        let column = |name: &str, known: Units| {
            let index = header.find(&[&format!("{name}{model}")]).or_else(|| header.find(&[name]));
            index.map(|index| WeatherColumn::of(header.row, units, index, known)).transpose()
        };
        let as_water = |depth: WeatherColumn| WeatherColumn { scale: depth.scale / SNOW_PER_WATER, ..depth };
        Ok(Self {
            air: column(AIR, DEGREES)?.map_or_else(|| column("temperature", DEGREES), |air| Ok(Some(air)))?,
            humidity: column("relativehumidity2m", AS_WRITTEN)?,
            precipitation: column("precipitation", DEPTHS)?,
            rain: column("rain", DEPTHS)?,
            showers: column("showers", DEPTHS)?,
            snowfall: column("snowfallwaterequivalent", DEPTHS)?.or(column("snowfall", SNOW_DEPTHS)?.map(as_water)),
            wind_speed: column("windspeed10m", SPEEDS)?,
            wind_direction: column("winddirection10m", AS_WRITTEN)?,
            cloud: column("cloudcover", AS_WRITTEN)?,
            code: column("weathercode", AS_WRITTEN)?,
            radiation: column("shortwaveradiation", AS_WRITTEN)?,
        })
    }

    /// Returns whether any column holds weather. The code does not count, since it is the one column that a table of
    /// days has under the same name.
    pub fn has_weather(&self) -> bool {
        let Self { air, precipitation, rain, showers, snowfall, wind_speed, wind_direction, cloud, radiation, .. } =
            self;
        [air, precipitation, rain, showers, snowfall, wind_speed, wind_direction, cloud, radiation]
            .iter()
            .any(|column| column.is_some())
    }

    /// Reads all of a row but its time.
    pub fn read(&self, row: &TableRow) -> Result<Reading, String> {
        let value = |column: &Option<WeatherColumn>| column.as_ref().map_or(Ok(None), |column| column.read(row));
        let amount = |column| Ok::<_, String>(value(column)?.filter(|mm| (0.0..=500.0).contains(mm)));
        let air_c = value(&self.air)?;
        let code = value(&self.code)?;
        let radiation = value(&self.radiation)?;
        let fall = ReportedFall {
            total: amount(&self.precipitation)?,
            rain: amount(&self.rain)?,
            showers: amount(&self.showers)?,
            snow: amount(&self.snowfall)?,
        };
        // Codes 0 to 3 run from clear to overcast, and the rest are fog or something falling.
        let coded_cloud = code.filter(|_| radiation.is_none()).map(|code| (code / 3.0).min(1.0));
        let humidity_percent = value(&self.humidity)?;
        let wet_bulb_c =
            air_c.zip(humidity_percent).map(|(air_c, percent)| wet_bulb_c(air_c as f32, percent as f32).into());
        Ok(Reading {
            line: row.line,
            air_c,
            humidity_percent,
            precipitation_mm: fall.total_mm(),
            gathered_hours: 1,
            kind: fall.kind(code.map(FallKind::of_wmo_code).unwrap_or_default(), wet_bulb_c.or(air_c)),
            wind_m_per_s: value(&self.wind_speed)?,
            wind_from_degrees: value(&self.wind_direction)?,
            cloud: value(&self.cloud)?.map(|percent| percent / 100.0).or(coded_cloud),
            radiation,
            ..Reading::default()
        })
    }
}

impl WeatherColumn {
    /// Reads a column's unit. With no unit in the header or under it, it has the first of `known`, as Open-Meteo would.
    fn of(header: &TableRow, units: Option<&TableRow>, index: usize, known: Units) -> Result<Self, String> {
        let title = header.text(index);
        let under = units.map_or("", |units| units.text(index));
        let written = title.split_once(BRACKETS).map_or(under, |(_, unit)| unit);
        let letters = plain(written);
        match known.iter().find(|(ending, ..)| letters.is_empty() || letters.ends_with(ending)) {
            Some(&(_, scale, zero)) => Ok(Self { index, scale, zero }),
            None => {
                Err(header
                    .fault(&format!("the unit {:?} of {title:?} is not known", written.trim_end_matches([')', ']']))))
            }
        }
    }

    fn read(&self, row: &TableRow) -> Result<Option<f64>, String> {
        Ok(row.number(self.index)?.map(|value| (value - self.zero) * self.scale))
    }
}

pub fn plain(text: &str) -> String {
    text.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_lowercase()
}
