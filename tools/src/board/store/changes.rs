//! Every change to the rounds and the days.

use anyhow::Result;
use hohohunt_event::score::{PlayedRound, Rules, Score};
use rusqlite::{Connection, params};

use super::clock::Now;
use super::days::Calendar;
use super::{Store, StoredRound, cards};

const BEGIN_DAY: &str = "INSERT INTO days (id, number, began) VALUES (hex(randomblob(8)), ?, ?)";
const SHOW_TODAY: &str = "UPDATE event SET shown_rules = NULL, shown_day = NULL";

pub struct Added {
    pub new: usize,
    /// How many of the new ones wait for the operator to give them a day.
    pub without_day: usize,
}

impl Store {
    /// Adds those that the board has never had. `sender_time` is what their headset's clock says now, if that is known.
    pub fn add(&mut self, rounds: &[PlayedRound], sender_time: Option<u64>) -> Result<Added> {
        let entries = self.transact(|database, now| {
            let calendar = Calendar::read(database)?;
            let mut seen = database
                .prepare_cached("SELECT 1 FROM rounds WHERE id = ?1 UNION ALL SELECT 1 FROM deleted WHERE id = ?1")?;
            let mut entries = Vec::new();
            for played in rounds {
                if !seen.exists([&played.round.id])? {
                    entries.push(insert(database, &calendar, played, sender_time, now)?);
                    cards::issue(database, &played.round.id)?;
                }
                if let Some(yard) = &played.yard {
                    cards::add_yard(database, &played.round.id, yard)?;
                }
            }
            Ok(entries)
        })?;
        let added =
            Added { new: entries.len(), without_day: entries.iter().filter(|entry| entry.day.is_none()).count() };
        // A late round may belong to the earlier day that is on the TV.
        self.today.take_if(|(today, _)| today.recalled.is_some() && added.new > 0);
        if let Some((today, _)) = &mut self.today {
            let day = Some(today.day.number);
            for entry in entries.into_iter().filter(|entry| entry.day == day) {
                today.insert(entry);
            }
        }
        Ok(added)
    }

    pub fn rename(&mut self, id: &str, name: &str) -> Result<()> {
        self.erase(|database, _| Ok(database.execute("UPDATE rounds SET name = ? WHERE id = ?", [name, id])?))?;
        Ok(())
    }

    /// Deletes a round. Its id is kept, so that a headset cannot send it back.
    pub fn delete(&mut self, id: &str) -> Result<()> {
        self.erase(|database, _| {
            database.execute("INSERT INTO deleted (id) SELECT id FROM rounds WHERE id = ?", [id])?;
            Ok(database.execute("DELETE FROM rounds WHERE id = ?", [id])?)
        })?;
        Ok(())
    }

    pub fn move_to_day(&mut self, entries: &[StoredRound], day: u32) -> Result<()> {
        self.change(|database, now| {
            let mut update = database.prepare("UPDATE rounds SET day = ?, time = min(time, ?) WHERE id = ?")?;
            for entry in entries {
                update.execute(params![day, now.time, entry.score.id])?;
            }
            Ok(())
        })
    }

    /// Puts a ranking on the TV. `day` is `None` for today's.
    pub fn show_on_tv(&mut self, day: Option<u32>, rules: Option<Rules>) -> Result<()> {
        self.change(|database, _| {
            let rules = serde_json::to_string(&rules)?;
            database.execute("UPDATE event SET shown_rules = ?, shown_day = ?", params![rules, day])?;
            Ok(())
        })
    }

    /// Lets the TV follow today's rules again.
    pub fn show_today(&mut self) -> Result<()> {
        self.change(|database, _| Ok(database.execute_batch(SHOW_TODAY)?))
    }

    pub fn begin_day(&mut self, number: u32) -> Result<()> {
        self.change(|database, now| {
            database.execute(BEGIN_DAY, params![number, now.moment])?;
            database.execute_batch(SHOW_TODAY)?;
            Ok(())
        })
    }

    /// Joins the last day, whose number this is, to the one before.
    pub fn undo_day(&mut self, number: u32) -> Result<()> {
        self.change(|database, _| {
            database.execute("UPDATE days SET number = number - 1 WHERE number = ?", [number])?;
            database.execute("UPDATE rounds SET day = day - 1 WHERE day = ?", [number])?;
            database.execute("UPDATE event SET shown_day = NULL WHERE shown_day = ? - 1", [number])?;
            Ok(())
        })
    }

    /// Deletes every round, with its card and its contact. The token and the PIN stay, so the headsets carry on.
    pub fn wipe(&mut self) -> Result<()> {
        self.erase(|database, now| {
            database.execute_batch(
                "INSERT INTO deleted (id) SELECT id FROM rounds;
                DELETE FROM rounds;
                DELETE FROM days;
                UPDATE event SET shown_rules = NULL, shown_day = NULL;",
            )?;
            Ok(database.execute(BEGIN_DAY, params![1, now.moment])?)
        })?;
        Ok(())
    }

    /// Makes a change that removes a name or a contact, and empties the log, which would still hold it.
    pub(super) fn erase(&mut self, work: impl FnOnce(&Connection, Now) -> Result<usize>) -> Result<usize> {
        let rows = self.change(work)?;
        self.database.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?;
        Ok(rows)
    }
}

fn insert(
    database: &Connection,
    calendar: &Calendar,
    played: &PlayedRound,
    sender_time: Option<u64>,
    now: Now,
) -> Result<StoredRound> {
    let (day, moment, time) = match calendar.file(played, sender_time, now) {
        Some(filing) => (Some(filing.day), filing.moment, now.time.saturating_sub(now.moment - filing.moment)),
        None => (None, now.moment, played.time),
    };
    let score = Score { ticket: free_ticket(database, &played.round.ticket)?, ..played.round.clone() };
    let Score { id, ticket, name, gifts, seconds, effort, rules } = &score;
    let row = database
        .prepare_cached(
            "INSERT INTO rounds (id, time, day, ticket, name, gifts, seconds, strokes, litres, kilograms, moment, rules)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        )?
        .insert(params![
            id,
            time,
            day.unwrap_or(0),
            ticket,
            name,
            gifts,
            seconds,
            effort.strokes,
            effort.litres,
            effort.kilograms,
            moment,
            serde_json::to_string(rules)?,
        ])?;
    Ok(StoredRound { day, time, order: (moment, row), score })
}

/// Returns a ticket that is free. A ticket that another round holds becomes `KTMA-12/2`, which the headset then shows
/// too.
fn free_ticket(database: &Connection, ticket: &str) -> Result<String> {
    let mut taken = database.prepare_cached("SELECT 1 FROM rounds WHERE ticket = ?")?;
    let mut free = ticket.to_owned();
    let mut copies = 1;
    while !ticket.is_empty() && taken.exists([&free])? {
        copies += 1;
        free = format!("{ticket}/{copies}");
    }
    Ok(free)
}
