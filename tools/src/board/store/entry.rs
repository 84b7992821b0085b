//! A round as the board holds it.

use std::cmp::Ordering;

use anyhow::Result;
use chrono::{DateTime, Local};
use hohohunt_event::score::{Effort, Score};
use rusqlite::Row;

pub struct StoredRound {
    /// Its day's number, from 1. A round with no day is not ranked.
    pub day: Option<u32>,
    /// When it ended, in seconds since 1970. It is by the headset's clock if the round came with no day.
    pub time: u64,
    /// When it ended by the board's clock, and then when it arrived.
    pub order: (u64, i64),
    pub score: Score,
}

impl StoredRound {
    pub(super) fn read(row: &Row) -> Result<Self> {
        let score = Score {
            id: row.get("id")?,
            ticket: row.get("ticket")?,
            name: row.get("name")?,
            gifts: row.get("gifts")?,
            seconds: row.get("seconds")?,
            effort: Effort {
                strokes: row.get("strokes")?,
                litres: row.get("litres")?,
                kilograms: row.get("kilograms")?,
            },
            rules: serde_json::from_str(row.get_ref("rules")?.as_str()?)?,
        };
        let day = Some(row.get("day")?).filter(|&day| day > 0);
        Ok(Self { day, time: row.get("time")?, order: (row.get("moment")?, row.get("rowid")?), score })
    }

    /// Orders the better round first. Of two that tie, the earlier comes first.
    pub fn rank(&self, other: &Self) -> Ordering {
        self.score.rank(&other.score).then(self.order.cmp(&other.order))
    }
}

/// Formats seconds since 1970 in this computer's time zone.
pub fn local_time(time: u64, format: &str) -> String {
    let time = DateTime::from_timestamp_secs(time as i64).unwrap_or_default();
    time.with_timezone(&Local).format(format).to_string()
}
