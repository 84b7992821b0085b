//! One finished round, and how rounds rank.

use std::cmp::Ordering;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

pub use crate::play::Effort;

pub const MOST_NAME_LETTERS: usize = 40;
/// The end of the year 9999.
const LATEST_TIME: u64 = 253_402_300_799;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    /// The same wherever the round is copied to, so that it is counted once.
    #[serde(default)]
    pub id: String,
    /// The headset's letters and the round's number there, as `KTM-12`.
    #[serde(default)]
    pub ticket: String,
    pub name: String,
    pub gifts: usize,
    pub seconds: f32,
    #[serde(flatten)]
    pub effort: Effort,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Played {
    /// In seconds since 1970, by the headset's clock.
    pub time: u64,
    pub round: Score,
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

impl Played {
    pub fn check(&self) -> Result<(), String> {
        let Score { id, ticket, name, gifts, seconds, effort } = &self.round;
        let is_amount = |amount: f64| (0.0..=1e6).contains(&amount);
        let fields = [
            ("time", self.time <= LATEST_TIME),
            ("id", (1..=256).contains(&id.len())),
            ("ticket", ticket.len() <= 16),
            ("name", name.chars().count() <= MOST_NAME_LETTERS),
            ("gifts", *gifts <= 1000),
            ("seconds", is_amount((*seconds).into())),
            ("litres", is_amount(effort.litres)),
            ("kilograms", is_amount(effort.kilograms)),
        ];
        fields.iter().find(|field| !field.1).map_or(Ok(()), |field| Err(format!("its {} is out of range", field.0)))
    }
}

impl Standings {
    pub const LEADERS: usize = 5;

    /// `scores` are in order of rank, and `own` is an id.
    pub fn of<'a>(scores: impl ExactSizeIterator<Item = &'a Score> + Clone, own: Option<&str>) -> Self {
        let own = own.and_then(|id| scores.clone().enumerate().find(|(_, score)| score.id == id));
        Self {
            own: own.map(|(place, score)| (place, score.clone())),
            players: scores.len(),
            leaders: scores.take(Self::LEADERS).cloned().collect(),
        }
    }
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
