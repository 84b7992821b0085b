//! What the operator has chosen for the stations: their rules, and their labels.

use anyhow::Result;
use hohohunt_event::messages::EventSettings;
use rusqlite::OptionalExtension;

use super::Store;

impl Store {
    pub fn settings(&self) -> Result<EventSettings> {
        let settings: String = self.database.query_one("SELECT settings FROM event", [], |row| row.get(0))?;
        Ok(serde_json::from_str(&settings)?)
    }

    /// With another round, the TV goes back to following the rules in force.
    pub fn set_settings(&mut self, settings: EventSettings) -> Result<()> {
        let is_same_round = self.settings()?.round == settings.round;
        self.change(|database, _| {
            database.execute("UPDATE event SET settings = ?", [serde_json::to_string(&settings)?])?;
            database.execute("UPDATE event SET shown_rules = NULL, shown_day = NULL WHERE NOT ?", [is_same_round])?;
            Ok(())
        })
    }

    /// Returns a station's label. A new station gets `kind` and the first number that is free.
    pub fn label_of(&self, station: &str, kind: &str) -> Result<String> {
        let mut known = self.database.prepare_cached("SELECT label FROM stations WHERE id = ?")?;
        if let Some(label) = known.query_one([station], |row| row.get(0)).optional()? {
            return Ok(label);
        }
        let mut taken = self.database.prepare("SELECT 1 FROM stations WHERE label = ?")?;
        let mut number = 1;
        while taken.exists([format!("{kind} {number}")])? {
            number += 1;
        }
        let label = format!("{kind} {number}");
        self.set_label(station, &label)?;
        Ok(label)
    }

    pub fn set_label(&self, station: &str, label: &str) -> Result<()> {
        self.database.execute("INSERT OR REPLACE INTO stations VALUES (?, ?)", [station, label])?;
        Ok(())
    }
}
