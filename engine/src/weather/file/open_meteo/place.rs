//! Where a table's weather is, and in what time zone.

use chrono::TimeDelta;

use super::columns::{TableHeader, plain};
use crate::weather::file::table::TableRow;

/// Open-Meteo moves a site to the nearest point of a model's grid, so two downloads of it may be this far apart.
const SAME_PLACE_DEGREES: f64 = 0.25;

#[derive(Clone, Default)]
pub struct Place {
    id: Option<f64>,
    pub site: Option<[f64; 2]>,
    utc_offset_seconds: Option<f64>,
    zone: String,
}

impl Place {
    /// Reads whichever of its columns the table has.
    pub fn of(header: &TableHeader, row: &TableRow) -> Result<Self, String> {
        let number = |name: &str| header.find(&[name]).map_or(Ok(None), |column| row.number(column));
        let offset = header.find(&["utcoffsetseconds"]);
        Ok(Self {
            id: number("locationid")?,
            site: number("latitude")?.zip(number("longitude")?).map(Into::into),
            utc_offset_seconds: offset.map_or(Ok(None), |column| row.whole_number(column))?,
            zone: header.find(&["timezone"]).map(|column| row.text(column).to_owned()).unwrap_or_default(),
        })
    }

    /// Returns the place of a row of weather: in its own columns, or else among those listed above its table.
    pub fn of_data(header: &TableHeader, row: &TableRow, listed: &[Self]) -> Result<Self, String> {
        let inline = Self::of(header, row)?;
        let above = listed.iter().find(|place| inline.id.is_none() || place.id == inline.id).or(listed.first());
        let above = above.cloned().unwrap_or_default();
        Ok(Self {
            id: inline.id,
            site: inline.site.or(above.site),
            utc_offset_seconds: inline.utc_offset_seconds.or(above.utc_offset_seconds),
            zone: if inline.zone.is_empty() { above.zone } else { inline.zone },
        })
    }

    /// Returns the place's offset from UTC. The error matters only to times that give no zone of their own.
    pub fn utc_offset(&self) -> Result<TimeDelta, String> {
        let is_utc = ["", "gmt", "utc"].contains(&plain(&self.zone).as_str());
        let Some(seconds) = self.utc_offset_seconds.or(is_utc.then_some(0.0)) else {
            return Err(format!("its times are in {:?}, but it gives no utc_offset_seconds", self.zone));
        };
        if !(seconds.abs() <= 14.0 * 3600.0 && seconds % 900.0 == 0.0) {
            return Err(format!("utc_offset_seconds is {seconds}, which is no time zone"));
        }
        Ok(TimeDelta::seconds(seconds as i64))
    }

    fn describe(&self) -> String {
        let id = self.id.map(|id| format!("location {id}"));
        let site = self.site.map(|[latitude, longitude]| format!("{latitude}, {longitude}"));
        id.into_iter().chain(site).collect::<Vec<_>>().join(" at ")
    }
}

/// Keeps the first place that a file's weather names, and refuses a second.
pub fn note(first: &mut Option<Place>, place: Place) -> Result<(), String> {
    let Some(known) = first.as_ref().filter(|known| known.id.is_some() || known.site.is_some()) else {
        *first = Some(place);
        return Ok(());
    };
    let is_far = |(a, b): ([f64; 2], [f64; 2])| (a[0] - b[0]).abs().max((a[1] - b[1]).abs()) > SAME_PLACE_DEGREES;
    if known.id.zip(place.id).is_some_and(|(a, b)| a != b) || known.site.zip(place.site).is_some_and(is_far) {
        let [one, other] = [known, &place].map(Place::describe);
        return Err(format!("it holds the weather of two places, {one} and {other}: keep the rows of one"));
    }
    Ok(())
}
