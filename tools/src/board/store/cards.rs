//! Each round's card, and the contact that its visitor may leave.

use anyhow::Result;
use hohohunt_event::messages::DugYard;
use hohohunt_event::score::random_letters;
use rusqlite::{Connection, OptionalExtension, params};

use super::{Store, StoredRound};

/// Each letter is four random bits.
const SECRET_LETTERS: usize = 24;
const PROOF_LETTERS: usize = 6;

/// What is known only to a round's visitor and the operator.
pub struct Card {
    /// The end of its address.
    pub secret: String,
    /// The code that is printed on it.
    pub proof: String,
    pub is_opened: bool,
    pub has_contact: bool,
}

pub struct Contact {
    /// When it was left, in seconds since 1970.
    pub time: u64,
    pub name: String,
    /// An email address or a phone number.
    pub address: String,
    /// The words that the visitor agreed to.
    pub consent: String,
}

/// Gives a round a card, or a new address and code for the one that it has.
pub(super) fn issue(database: &Connection, round: &str) -> Result<()> {
    let query = "INSERT INTO cards (round, secret, proof) VALUES (?1, ?2, ?3)
        ON CONFLICT (round) DO UPDATE SET secret = ?2, proof = ?3, is_opened = 0";
    database.prepare_cached(query)?.execute([
        round,
        &random_letters(SECRET_LETTERS),
        &random_letters(PROOF_LETTERS),
    ])?;
    Ok(())
}

/// Keeps a round's yard. A round that was merged from a file may get its yard later.
pub(super) fn add_yard(database: &Connection, round: &str, yard: &DugYard) -> Result<()> {
    let query = "INSERT OR IGNORE INTO yards SELECT id, ? FROM rounds WHERE id = ?";
    database.prepare_cached(query)?.execute([&serde_json::to_string(yard)?, round])?;
    Ok(())
}

impl Store {
    pub fn card_of(&self, round: &str) -> Result<Option<Card>> {
        let query = "SELECT secret, proof, is_opened, round IN (SELECT round FROM contacts) FROM cards WHERE round = ?";
        let card = self.database.prepare_cached(query)?.query_one([round], |row| row.try_into()).optional()?;
        Ok(card.map(|(secret, proof, is_opened, has_contact)| Card { secret, proof, is_opened, has_contact }))
    }

    /// Finds a round and its card by the card's address.
    pub fn find_card(&self, secret: &str) -> Result<Option<(StoredRound, Card)>> {
        let Some(entry) = self.select("WHERE id = (SELECT round FROM cards WHERE secret = ?)", [secret])?.pop() else {
            return Ok(None);
        };
        Ok(self.card_of(&entry.score.id)?.map(|card| (entry, card)))
    }

    pub fn find_by_proof(&self, proof: &str) -> Result<Vec<StoredRound>> {
        self.select("WHERE id IN (SELECT round FROM cards WHERE proof = upper(?))", [proof])
    }

    /// Returns today's newest rounds that ended in the last `seconds` and whose cards nobody has opened.
    pub fn unopened(&mut self, seconds: u64, limit: usize) -> Result<Vec<StoredRound>> {
        let since = self.clock.now().moment.saturating_sub(seconds);
        let day = self.today()?.day.number;
        // The plus keeps SQLite from going through the whole day by its index.
        let clauses = "WHERE moment >= ? AND +day = ? AND NOT (SELECT is_opened FROM cards WHERE round = id)
            ORDER BY moment DESC, rowid DESC LIMIT ?";
        self.select(clauses, params![since, day, limit])
    }

    pub fn note_opened(&self, round: &str) -> Result<()> {
        self.database.execute("UPDATE cards SET is_opened = 1 WHERE round = ?", [round])?;
        Ok(())
    }

    /// The old address stops working. A contact that was left through it is erased, since it may be a stranger's.
    pub fn renew_card(&mut self, round: &str) -> Result<()> {
        self.erase(|database, _| {
            issue(database, round)?;
            Ok(database.execute("DELETE FROM contacts WHERE round = ?", [round])?)
        })?;
        Ok(())
    }

    pub fn yard_of(&self, round: &str) -> Result<Option<DugYard>> {
        let query = "SELECT yard FROM yards WHERE round = ?";
        let yard: Option<String> = self.database.query_one(query, [round], |row| row.get(0)).optional()?;
        Ok(yard.as_deref().map(serde_json::from_str).transpose()?)
    }

    /// Keeps a contact, unless the round has one.
    pub fn add_contact(&self, round: &str, Contact { time, name, address, consent }: &Contact) -> Result<()> {
        let query = "INSERT OR IGNORE INTO contacts VALUES (?, ?, ?, ?, ?)";
        self.database.execute(query, params![round, time, name, address, consent])?;
        Ok(())
    }

    pub fn count_contacts(&self) -> Result<usize> {
        Ok(self.database.query_one("SELECT count(*) FROM contacts", [], |row| row.get(0))?)
    }

    /// Returns each contact with its round's id, the oldest first.
    pub fn contacts(&self) -> Result<Vec<(String, Contact)>> {
        let mut query =
            self.database.prepare("SELECT round, time, name, address, consent FROM contacts ORDER BY rowid")?;
        let contacts = query.query_map([], |row| {
            let (round, time, name, address, consent) = row.try_into()?;
            Ok((round, Contact { time, name, address, consent }))
        })?;
        Ok(contacts.collect::<Result<_, _>>()?)
    }

    /// Erases one round's contact, or with `None` every contact, and returns how many went.
    pub fn erase_contacts(&mut self, round: Option<&str>) -> Result<usize> {
        self.erase(|database, _| Ok(database.execute("DELETE FROM contacts WHERE ?1 IS NULL OR round = ?1", [round])?))
    }
}
