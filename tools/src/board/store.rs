//! The board's SQLite database. A change is on the disk before it is answered for.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use chrono::{DateTime, Local};
use game_hohohunt::score::{Effort, Played, Score, now, random_letters};
use rusqlite::{Connection, Row, TransactionBehavior, params};

const VERSION: u32 = 1;
/// `seen` outlives deletions, so a headset that sends a round again cannot bring it back.
const TABLES: &str = "
    CREATE TABLE event (token TEXT NOT NULL, pin TEXT NOT NULL);
    CREATE TABLE days (began INTEGER NOT NULL);
    CREATE TABLE seen (id TEXT PRIMARY KEY);
    CREATE TABLE rounds (
        id TEXT PRIMARY KEY, time INTEGER NOT NULL, day INTEGER NOT NULL, ticket TEXT NOT NULL, name TEXT NOT NULL,
        gifts INTEGER NOT NULL, seconds REAL NOT NULL, strokes INTEGER NOT NULL, litres REAL NOT NULL, kilograms REAL NOT NULL);
    CREATE INDEX rounds_by_day ON rounds (day);
    INSERT INTO days VALUES (0);";
const TOKEN_LETTERS: usize = 20;
const PIN_DIGITS: usize = 6;

pub struct Store {
    database: Connection,
    pub token: String,
    pub pin: String,
}

pub struct Entry {
    /// From 1. Day 0 is from before the last wipe.
    pub day: u32,
    /// By the board's clock.
    pub played: Played,
}

impl Entry {
    pub fn local_time(&self, format: &str) -> String {
        let time = DateTime::from_timestamp_secs(self.played.time as i64).unwrap_or_default();
        time.with_timezone(&Local).format(format).to_string()
    }
}

impl Store {
    pub fn open(path: &Path) -> Result<Self> {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let mut database = Connection::open(path)?;
        let change = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let version: u32 = change.pragma_query_value(None, "user_version", |row| row.get(0))?;
        ensure!(version <= VERSION, firn_engine::files::unknown_version(version, VERSION));
        if version == 0 {
            let pin = format!("{:0PIN_DIGITS$}", getrandom::u64()? % 10u64.pow(PIN_DIGITS as u32));
            change.execute_batch(TABLES)?;
            change.execute("INSERT INTO event VALUES (?, ?)", [random_letters(TOKEN_LETTERS), pin])?;
            change.pragma_update(None, "user_version", VERSION)?;
        }
        let (token, pin) =
            change.query_one("SELECT token, pin FROM event", [], |row| Ok((row.get(0)?, row.get(1)?)))?;
        change.commit()?;
        database.pragma_update(None, "secure_delete", true)?;
        Ok(Self { database, token, pin })
    }

    /// `lag_seconds` is how far their clock is behind the board's. Returns how many were new.
    pub fn add(&mut self, rounds: &[Played], lag_seconds: i64) -> Result<usize> {
        let (change, mut added) = (self.database.transaction_with_behavior(TransactionBehavior::Immediate)?, 0);
        for Played { time, round: Score { id, ticket, name, gifts, seconds, effort } } in rounds {
            if change.execute("INSERT OR IGNORE INTO seen VALUES (?)", [id])? == 1 {
                let time = time.saturating_add_signed(lag_seconds).min(now());
                added += change.execute(
                    "INSERT INTO rounds VALUES (?1, ?2, (SELECT count(*) FROM days WHERE began <= ?2), ?3, ?4, ?5, ?6, ?7, ?8, ?9)",
                    params![id, time, ticket, name, gifts, seconds, effort.strokes, effort.litres, effort.kilograms],
                )?;
            }
        }
        change.commit()?;
        Ok(added)
    }

    pub fn day(&self) -> Result<u32> {
        Ok(self.database.query_one("SELECT count(*) FROM days", [], |row| row.get(0))?)
    }

    /// The newest first.
    pub fn since_day(&self, day: u32) -> Result<Vec<Entry>> {
        let mut query =
            self.database.prepare_cached("SELECT * FROM rounds WHERE day >= ? ORDER BY time DESC, rowid DESC")?;
        Ok(query.query_map([day], entry)?.collect::<Result<_, _>>()?)
    }

    pub fn today(&self) -> Result<Vec<Score>> {
        Ok(self.since_day(self.day()?)?.into_iter().map(|entry| entry.played.round).collect())
    }

    /// Of two that tie, the earlier comes first.
    pub fn ranking(&self) -> Result<Vec<Score>> {
        let mut scores = self.today()?;
        scores.reverse();
        scores.sort_by(Score::rank);
        Ok(scores)
    }

    pub fn rename(&self, id: &str, name: &str) -> Result<()> {
        Ok(self.database.execute("UPDATE rounds SET name = ? WHERE id = ?", [name, id]).map(drop)?)
    }

    pub fn delete(&self, id: &str) -> Result<()> {
        Ok(self.database.execute("DELETE FROM rounds WHERE id = ?", [id]).map(drop)?)
    }

    pub fn begin_day(&self) -> Result<()> {
        Ok(self.database.execute("INSERT INTO days VALUES (?)", [now()]).map(drop)?)
    }

    /// The token and the PIN stay, so the headsets carry on.
    pub fn wipe(&mut self) -> Result<()> {
        let change = self.database.transaction()?;
        change.execute_batch("DELETE FROM rounds; DELETE FROM days;")?;
        change.execute("INSERT INTO days VALUES (?)", [now()])?;
        Ok(change.commit()?)
    }
}

fn entry(row: &Row) -> rusqlite::Result<Entry> {
    let effort = Effort { strokes: row.get("strokes")?, litres: row.get("litres")?, kilograms: row.get("kilograms")? };
    let (id, ticket, name) = (row.get("id")?, row.get("ticket")?, row.get("name")?);
    let round = Score { id, ticket, name, gifts: row.get("gifts")?, seconds: row.get("seconds")?, effort };
    Ok(Entry { day: row.get("day")?, played: Played { time: row.get("time")?, round } })
}
