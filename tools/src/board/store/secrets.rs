//! The token, the PIN, the TV's key, the passes of unlocked browsers, and the TLS key.
//!
//! Each is read from the database when it is needed, so that renewing one works on a running board.

use anyhow::Result;
use hohohunt_event::score::random_letters;
use rusqlite::params;

use super::Store;
use crate::board::certificate::Certificate;
use crate::board::gate::is_same_secret;

const TOKEN_LETTERS: usize = 20;
/// It may have to be typed with a TV's remote control.
const TV_KEY_LETTERS: usize = 10;
const PIN_DIGITS: usize = 6;
const PASS_LETTERS: usize = 32;
const MAX_PASSES: usize = 16;

pub fn random_token() -> String {
    random_letters(TOKEN_LETTERS)
}

pub fn random_tv_key() -> String {
    random_letters(TV_KEY_LETTERS)
}

pub fn random_pin() -> Result<String> {
    Ok(format!("{:0PIN_DIGITS$}", getrandom::u64()? % 10u64.pow(PIN_DIGITS as u32)))
}

impl Store {
    pub fn token(&self) -> Result<String> {
        Ok(self.database.query_one("SELECT token FROM event", [], |row| row.get(0))?)
    }

    pub fn pin(&self) -> Result<String> {
        Ok(self.database.query_one("SELECT pin FROM event", [], |row| row.get(0))?)
    }

    /// Returns what lets a TV on another device show the cards' codes.
    pub fn tv_key(&self) -> Result<String> {
        Ok(self.database.query_one("SELECT tv_key FROM event", [], |row| row.get(0))?)
    }

    pub fn renew_token(&mut self) -> Result<String> {
        self.change(|database, _| Ok(database.execute("UPDATE event SET token = ?", [random_token()])?))?;
        self.token()
    }

    /// It locks every browser that the old one opened, and replaces the TV's key, which those could read.
    pub fn renew_pin(&mut self) -> Result<String> {
        self.change(|database, _| {
            database.execute("DELETE FROM passes", [])?;
            Ok(database.execute("UPDATE event SET pin = ?, tv_key = ?", [random_pin()?, random_tv_key()])?)
        })?;
        self.pin()
    }

    /// Returns a new pass, for a cookie. It outlasts a restart of the board.
    pub fn add_pass(&self) -> Result<String> {
        let pass = random_letters(PASS_LETTERS);
        self.database.execute("INSERT INTO passes VALUES (?)", [&pass])?;
        self.database.execute("DELETE FROM passes WHERE rowid <= last_insert_rowid() - ?", [MAX_PASSES])?;
        Ok(pass)
    }

    pub fn has_pass(&self, pass: &str) -> Result<bool> {
        let mut query = self.database.prepare_cached("SELECT pass FROM passes")?;
        let passes: Vec<String> = query.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
        Ok(passes.iter().any(|known| is_same_secret(pass, known)))
    }

    pub fn remove_pass(&self, pass: &str) -> Result<()> {
        self.database.execute("DELETE FROM passes WHERE pass = ?", [pass])?;
        Ok(())
    }

    /// It is made once, so that a phone need only accept it once.
    pub fn certificate(&self) -> Result<Certificate> {
        let query = "SELECT certificate, private_key FROM event";
        if let (Some(der), Some(private_key)) = self.database.query_one(query, [], |row| row.try_into())? {
            return Ok(Certificate { der, private_key });
        }
        let made = Certificate::generate()?;
        self.database
            .execute("UPDATE event SET certificate = ?, private_key = ?", params![made.der, made.private_key])?;
        Ok(made)
    }
}
