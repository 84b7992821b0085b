//! The database's tables. A new database is made as version 1 and migrated like any other.

use anyhow::{Result, ensure};
use hohohunt_event::score::now;
use rusqlite::{Connection, TransactionBehavior};

use super::{cards, secrets};

const VERSION: u32 = 3;

const VERSION_1: &str = "
    CREATE TABLE event (token TEXT NOT NULL, pin TEXT NOT NULL);
    CREATE TABLE days (began INTEGER NOT NULL);
    CREATE TABLE seen (id TEXT PRIMARY KEY);
    CREATE TABLE rounds (
        id TEXT PRIMARY KEY, time INTEGER NOT NULL, day INTEGER NOT NULL, ticket TEXT NOT NULL, name TEXT NOT NULL,
        gifts INTEGER NOT NULL, seconds REAL NOT NULL, strokes INTEGER NOT NULL, litres REAL NOT NULL, kilograms REAL NOT NULL);
    CREATE INDEX rounds_by_day ON rounds (day);
    INSERT INTO days VALUES (0);";

/// `event.clock`, `days.began` and `rounds.moment` are by the board's own clock, which never runs backward.
/// A round's `day` is 0 while it has none, and `rules` are JSON. A day that was undone keeps its row,
/// with the number of the day before.
const VERSION_2: &str = "
    ALTER TABLE event ADD COLUMN certificate BLOB;
    ALTER TABLE event ADD COLUMN private_key BLOB;
    ALTER TABLE event ADD COLUMN clock INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE event ADD COLUMN shown_rules TEXT;
    UPDATE event SET clock = (SELECT max(began) FROM days);
    CREATE TABLE passes (pass TEXT NOT NULL);

    ALTER TABLE days ADD COLUMN id TEXT NOT NULL DEFAULT '';
    ALTER TABLE days ADD COLUMN number INTEGER NOT NULL DEFAULT 0;
    UPDATE days SET id = hex(randomblob(8)), number = (SELECT count(*) FROM days AS past WHERE past.rowid <= days.rowid);

    ALTER TABLE rounds ADD COLUMN moment INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE rounds ADD COLUMN rules TEXT NOT NULL DEFAULT 'null';
    UPDATE rounds SET moment = time;
    CREATE INDEX rounds_by_moment ON rounds (moment);
    CREATE INDEX rounds_by_ticket ON rounds (ticket);

    CREATE TABLE deleted (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE);
    INSERT INTO deleted (id) SELECT id FROM seen WHERE id NOT IN (SELECT id FROM rounds);
    DROP TABLE seen;";

/// `settings` and `yard` are JSON. `shown_day` is set while the TV shows an earlier day's ranking.
const VERSION_3: &str = "
    ALTER TABLE event ADD COLUMN settings TEXT NOT NULL DEFAULT '{}';
    ALTER TABLE event ADD COLUMN shown_day INTEGER;
    ALTER TABLE event ADD COLUMN tv_key TEXT NOT NULL DEFAULT '';
    CREATE TABLE stations (id TEXT PRIMARY KEY, label TEXT NOT NULL);
    CREATE TABLE cards (
        round TEXT PRIMARY KEY, secret TEXT NOT NULL UNIQUE, proof TEXT NOT NULL, is_opened INTEGER NOT NULL DEFAULT 0);
    CREATE TABLE yards (round TEXT PRIMARY KEY, yard TEXT NOT NULL);
    CREATE TABLE contacts (
        round TEXT PRIMARY KEY, time INTEGER NOT NULL, name TEXT NOT NULL, address TEXT NOT NULL, consent TEXT NOT NULL);
    CREATE TRIGGER forget_round AFTER DELETE ON rounds BEGIN
        DELETE FROM cards WHERE round = old.id;
        DELETE FROM yards WHERE round = old.id;
        DELETE FROM contacts WHERE round = old.id;
    END;";

/// Version 1's first day began in 1970, and so took in every round that a headset had ever played.
const DATE_FIRST_DAY: &str = "
    UPDATE days SET began = (
        SELECT min(time) FROM (
            SELECT time FROM rounds WHERE day > 0 UNION ALL SELECT began FROM days WHERE began > 0 UNION ALL SELECT ?))
    WHERE began = 0";

/// Refuses a database that a later Firn wrote.
pub fn version_of(database: &Connection) -> Result<u32> {
    let version = database.pragma_query_value(None, "user_version", |row| row.get(0))?;
    ensure!(version <= VERSION, firn_engine::files::unknown_version(version, VERSION));
    Ok(version)
}

/// Brings the tables up to date in one transaction. Returns the PIN, if it has just been made.
pub fn migrate(database: &mut Connection) -> Result<Option<String>> {
    if version_of(database)? == VERSION {
        return Ok(None);
    }
    let change = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let version = version_of(&change)?;
    let mut new_pin = None;
    if version < 1 {
        let pin = new_pin.insert(secrets::random_pin()?);
        change.execute_batch(VERSION_1)?;
        change.execute("INSERT INTO event VALUES (?, ?)", [&secrets::random_token(), &*pin])?;
    }
    if version < 2 {
        change.execute(DATE_FIRST_DAY, [now()])?;
        change.execute_batch(VERSION_2)?;
    }
    if version < 3 {
        change.execute_batch(VERSION_3)?;
        change.execute("UPDATE event SET tv_key = ?", [secrets::random_tv_key()])?;
        for id in change.prepare("SELECT id FROM rounds")?.query_map([], |row| row.get::<_, String>(0))? {
            cards::issue(&change, &id?)?;
        }
    }
    change.pragma_update(None, "user_version", VERSION)?;
    change.commit()?;
    Ok(new_pin)
}
