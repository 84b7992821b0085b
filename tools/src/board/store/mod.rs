//! The board's SQLite database. A change is on the disk before it is answered for.

mod cards;
mod changes;
mod clock;
mod days;
mod entry;
mod history;
mod schema;
mod secrets;
mod settings;
mod today;

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
pub use cards::{Card, Contact};
use clock::{BoardClock, Now};
use days::Calendar;
pub use entry::{StoredRound, local_time};
pub use history::PastRanking;
use hohohunt_event::score::BoardContact;
use rusqlite::{Connection, Params, TransactionBehavior};
pub use today::{Ranking, Today};

use crate::private;

/// With a write-ahead log, another program that reads the database holds nothing up. The log is synced at
/// each commit and then copied into the file, so that a copy of that one file has every round.
const SETTINGS: &str = "
    PRAGMA secure_delete = ON;
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    PRAGMA fullfsync = ON;
    PRAGMA wal_autocheckpoint = 1;";
/// Every page waits while a change does, so a running board soon gives up on a database that another program is writing.
const SERVER_PATIENCE: Duration = Duration::from_millis(50);
const MAX_DELETIONS_IN_ANSWER: usize = 40;

pub struct Store {
    database: Connection,
    clock: BoardClock,
    /// Today's rankings, with SQLite's `data_version` when it was read, which changes when another program writes.
    today: Option<(Today, i64)>,
    /// The PIN, if opening the database made it.
    pub new_pin: Option<String>,
}

impl Store {
    /// Makes the database if there is none.
    pub fn open(path: &Path) -> Result<Self> {
        private::create(path)?;
        let mut database = Connection::open(path)?;
        schema::version_of(&database)?;
        database.execute_batch(SETTINGS)?;
        let new_pin = schema::migrate(&mut database)?;
        let clock = BoardClock::resuming_from(database.query_one("SELECT clock FROM event", [], |row| row.get(0))?);
        Ok(Self { database, clock, today: None, new_pin })
    }

    pub fn stop_waiting_for_other_programs(&self) -> Result<()> {
        Ok(self.database.busy_timeout(SERVER_PATIENCE)?)
    }

    /// It reads the day's rounds only if something other than a new round has changed them.
    pub fn today(&mut self) -> Result<&Today> {
        let version = self.database.pragma_query_value(None, "data_version", |row| row.get(0))?;
        let today = match self.today.take() {
            Some((today, read_at)) if read_at == version => today,
            _ => self.read_today()?,
        };
        Ok(&self.today.insert((today, version)).0)
    }

    fn read_today(&self) -> Result<Today> {
        let day = Calendar::read(&self.database)?.today;
        let (chosen, shown_day): (Option<String>, Option<u32>) =
            self.database.query_one("SELECT shown_rules, shown_day FROM event", [], |row| row.try_into())?;
        let chosen = chosen.as_deref().map(serde_json::from_str).transpose()?;
        let mut recalled = None;
        if let Some((day, rules)) = shown_day.zip(chosen) {
            recalled = Ranking::of(rules, self.select("WHERE day = ?", [day])?).map(|ranking| (day, ranking));
        }
        let entries = self.select("WHERE day = ?", [day.number])?;
        let mut today = Today::new(day, chosen.filter(|_| shown_day.is_none()), entries);
        today.recalled = recalled;
        today.round = self.settings()?.round;
        Ok(today)
    }

    /// Returns what a headset is told of the day.
    pub fn contact(&mut self) -> Result<BoardContact> {
        let now = self.clock.now();
        let day = &self.today()?.day;
        Ok(BoardContact { day: day.id.clone(), day_seconds: now.moment.saturating_sub(day.began), time: now.time })
    }

    /// Returns the rounds, with the newest first.
    pub fn newest(&self, limit: Option<usize>) -> Result<Vec<StoredRound>> {
        self.select("ORDER BY moment DESC, rowid DESC LIMIT ?", [limit.map_or(-1, |limit| limit as i64)])
    }

    /// Returns the rounds that have no day, with those that came last first.
    pub fn without_day(&self) -> Result<Vec<StoredRound>> {
        self.select("WHERE day = 0 ORDER BY moment DESC, time DESC", [])
    }

    pub fn find(&self, id: &str) -> Result<Option<StoredRound>> {
        Ok(self.select("WHERE id = ?", [id])?.pop())
    }

    pub fn count(&self) -> Result<usize> {
        Ok(self.database.query_one("SELECT count(*) FROM rounds", [], |row| row.get(0))?)
    }

    /// Returns the start of each quarter of an hour with rounds that have a day, and their number. Time zones differ by
    /// whole quarters.
    pub fn plays_per_quarter_hour(&self) -> Result<Vec<(u64, usize)>> {
        let mut query =
            self.database.prepare("SELECT time / 900 * 900, count(*) FROM rounds WHERE day > 0 GROUP BY 1")?;
        Ok(query.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?)
    }

    /// Returns the ids of the next few deleted rounds, after the first `known`.
    pub fn deleted_after(&self, known: usize) -> Result<Vec<String>> {
        let mut query =
            self.database.prepare_cached("SELECT id FROM deleted WHERE number > ? ORDER BY number LIMIT ?")?;
        Ok(query.query_map([known, MAX_DELETIONS_IN_ANSWER], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    fn select(&self, clauses: &str, parameters: impl Params) -> Result<Vec<StoredRound>> {
        let mut query = self.database.prepare_cached(&format!("SELECT rowid, * FROM rounds {clauses}"))?;
        query.query_and_then(parameters, StoredRound::read)?.collect()
    }

    /// Runs one transaction, after which today's rounds are read again.
    fn change<T>(&mut self, work: impl FnOnce(&Connection, Now) -> Result<T>) -> Result<T> {
        let outcome = self.transact(work)?;
        self.today = None;
        Ok(outcome)
    }

    fn transact<T>(&mut self, work: impl FnOnce(&Connection, Now) -> Result<T>) -> Result<T> {
        let now = self.clock.now();
        let transaction = self.database.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let outcome = work(&transaction, now)?;
        transaction.execute("UPDATE event SET clock = max(clock, ?)", [now.moment])?;
        transaction.commit()?;
        Ok(outcome)
    }
}
