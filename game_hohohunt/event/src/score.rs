//! One finished round, and how rounds rank.

use std::cmp::Ordering;
use std::time::SystemTime;

use serde::{Deserialize, Serialize, Serializer};

use crate::brand::{Difficulty, Round};
pub use crate::play::Effort;

pub const MAX_NAME_LETTERS: usize = 40;
/// The end of the year 9999.
const LATEST_TIME: u64 = 253_402_300_799;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    /// The same wherever the round is copied to, so that it is counted once.
    #[serde(default)]
    pub id: String,
    /// The game's letters and the round's number there, as `KTMA-12`.
    #[serde(default)]
    pub ticket: String,
    pub name: String,
    pub gifts: usize,
    pub seconds: f32,
    #[serde(flatten)]
    pub effort: Effort,
    /// Version 1 did not record them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rules: Option<Rules>,
}

/// What a round was played under. Only rounds with equal rules are ranked together.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    pub seconds: f32,
    #[serde(serialize_with = "write_difficulty")]
    pub difficulty: Difficulty,
    pub device: Device,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Device {
    Headset,
    Desktop,
    Bot,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Played {
    /// In seconds since 1970, by the headset's clock.
    pub time: u64,
    pub round: Score,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub contact: Option<Contact>,
}

/// The last word from a board before a round ended. It tells the round's day when clocks cannot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contact {
    /// The random id of the board's current day.
    pub day: String,
    /// How long that day had lasted.
    pub day_seconds: u64,
    /// When this was heard, by the headset's clock.
    #[serde(default)]
    pub time: u64,
}

/// What a leaderboard shows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Standings {
    /// The best first.
    pub leaders: Vec<Score>,
    /// This player's place, from 0.
    pub own: Option<(usize, Score)>,
    pub players: usize,
}

impl Score {
    /// By gifts, then time, then volume.
    pub fn rank(&self, other: &Self) -> Ordering {
        other
            .gifts
            .cmp(&self.gifts)
            .then(self.seconds.total_cmp(&other.seconds))
            .then(other.effort.litres.total_cmp(&self.effort.litres))
    }
}

impl Rules {
    pub fn new(Round { seconds, difficulty }: Round, device: Device) -> Self {
        Self { seconds, difficulty, device }
    }
}

fn write_difficulty<S: Serializer>(difficulty: &Difficulty, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&format!("{difficulty:?}").to_lowercase())
}

impl Played {
    pub fn check(&self) -> Result<(), String> {
        let Score { id, ticket, name, gifts, seconds, effort, rules } = &self.round;
        let is_amount = |amount: f64| (0.0..=1e6).contains(&amount);
        let fields = [
            ("time", self.time <= LATEST_TIME),
            ("id", (1..=256).contains(&id.len())),
            ("ticket", ticket.len() <= 16),
            ("name", name.chars().count() <= MAX_NAME_LETTERS),
            ("gifts", *gifts <= 1000),
            ("seconds", is_amount((*seconds).into())),
            ("litres", is_amount(effort.litres)),
            ("kilograms", is_amount(effort.kilograms)),
            ("length", rules.is_none_or(|rules| is_amount(rules.seconds.into()))),
            ("contact", self.contact.as_ref().is_none_or(|contact| contact.day.len() <= 64)),
        ];
        fields.iter().find(|field| !field.1).map_or(Ok(()), |field| Err(format!("its {} is out of range", field.0)))
    }
}

impl Standings {
    pub const LEADERS: usize = 5;
}

/// In seconds since 1970.
pub fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs())
}

/// From the system's randomness, so that no two headsets agree. None of these letters reads as another.
pub fn random_letters(count: usize) -> String {
    const LETTERS: &[u8; 16] = b"ACDEFHJKLMNPRTWX";
    let letter = |_| getrandom::u32().unwrap_or_else(|_| fastrand::u32(..));
    (0..count).map(letter).map(|random| char::from(LETTERS[random as usize % LETTERS.len()])).collect()
}
