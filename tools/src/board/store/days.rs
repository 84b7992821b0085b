//! The event's days, and which of them a round belongs to.

use anyhow::{Context, Result};
use hohohunt_event::score::PlayedRound;
use rusqlite::Connection;

use super::clock::Now;

/// Clocks are read in whole seconds, and a message takes a moment.
const SLACK_SECONDS: u64 = 2;
/// A headset that heard from a board this shortly before a round ended was in touch with it.
const IN_TOUCH_SECONDS: u64 = 3;

#[derive(Clone)]
pub struct EventDay {
    /// It is random, so no other board has it.
    pub id: String,
    /// The days are numbered from 1.
    pub number: u32,
    pub began: u64,
}

pub struct Calendar {
    /// The oldest first, up to today.
    days: Vec<EventDay>,
    pub today: EventDay,
}

/// Where a round belongs.
pub struct Filing {
    pub day: u32,
    pub moment: u64,
}

impl Calendar {
    pub fn read(database: &Connection) -> Result<Self> {
        let mut query = database.prepare_cached("SELECT id, number, began FROM days ORDER BY rowid")?;
        let days =
            query.query_map([], |row| Ok(EventDay { id: row.get(0)?, number: row.get(1)?, began: row.get(2)? }))?;
        let days: Vec<_> = days.collect::<Result<_, _>>()?;
        Ok(Self { today: days.last().context("the database has no day")?.clone(), days })
    }

    /// Returns `None` if the round was not played at this event, or if nothing sure tells its day.
    ///
    /// `sender_time` is what the headset's clock says now. A merged file has no such reading.
    pub fn file(&self, played: &PlayedRound, sender_time: Option<u64>, now: Now) -> Option<Filing> {
        // This is right if the headset's clock has not been set since the round.
        let by_sender = sender_time
            .filter(|time| played.time <= time.saturating_add(SLACK_SECONDS))
            .and_then(|time| now.moment.checked_sub(time.saturating_sub(played.time)));
        let since_contact = played.contact.as_ref().and_then(|contact| played.time.checked_sub(contact.time));
        let was_in_touch = since_contact.is_some_and(|seconds| seconds <= IN_TOUCH_SECONDS);
        let heard = played.contact.as_ref().and_then(|contact| {
            let day = self.days.iter().find(|day| day.id == contact.day)?;
            Some((day.number, day.began.saturating_add(contact.day_seconds)))
        });
        let Some((day, heard_at)) = heard else {
            return match sender_time {
                _ if was_in_touch => None,
                Some(_) => self.file_by_clock(by_sender?, now),
                None if self.today.number == 1 => self.file_by_clock(played.time, now),
                None => None,
            };
        };

        // This is right if the clock was not set between the contact and the round.
        let by_contact = since_contact.map(|seconds| heard_at.saturating_add(seconds));
        let possible = heard_at.saturating_sub(SLACK_SECONDS)..=now.moment + SLACK_SECONDS;
        let [by_contact, by_sender] = [by_contact, by_sender].map(|moment| moment.filter(|at| possible.contains(at)));
        if was_in_touch || day == self.today.number {
            return Some(Filing { day, moment: by_contact.or(by_sender).unwrap_or(now.moment).min(now.moment) });
        }
        let filing = self.filing_at(by_sender?, now)?;
        (self.filing_at(by_contact?, now)?.day == filing.day).then_some(filing)
    }

    /// Finds a round's day by its time. With only one clock to go by, an earlier day is believed only if the computer's
    /// clock has not been put back.
    fn file_by_clock(&self, moment: u64, now: Now) -> Option<Filing> {
        let was_put_back = now.moment > now.time + SLACK_SECONDS;
        self.filing_at(moment, now).filter(|filing| filing.day == self.today.number || !was_put_back)
    }

    fn filing_at(&self, moment: u64, now: Now) -> Option<Filing> {
        let day = self.days.iter().rfind(|day| day.began <= moment + SLACK_SECONDS)?;
        (moment <= now.moment + SLACK_SECONDS).then(|| Filing { day: day.number, moment: moment.min(now.moment) })
    }
}
