//! One finished round, and how rounds rank.

use std::cmp::Ordering;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::brand::{Difficulty, Round};
use crate::messages::DugYard;

/// The most letters in a player's name.
pub const MAX_NAME_LETTERS: usize = 40;
/// The edition of the yard that rounds are dug in. Raise it with any change that makes a round quicker or slower.
pub const YARD_EDITION: u32 = 2;
/// The end of the year 9999.
const LATEST_TIME: u64 = 253_402_300_799;

/// The result of one round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    /// It is the same wherever the round is copied to, so that the round is counted once.
    #[serde(default)]
    pub id: String,
    /// The game's letters and the round's number there, as `KTMA-12`.
    #[serde(default)]
    pub ticket: String,
    /// The player's name.
    pub name: String,
    /// The number of gifts found.
    pub gifts: usize,
    /// How long the round took.
    pub seconds: f32,
    /// The work that it took.
    #[serde(flatten)]
    pub effort: Effort,
    /// What it was played under. Version 1 did not record this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rules: Option<Rules>,
}

/// How much work a player has done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Effort {
    /// The number of scoops.
    pub strokes: u32,
    /// The volume of the snow that has left the blade.
    pub litres: f64,
    /// The mass of that snow.
    pub kilograms: f64,
}

/// What a round was played under. Only rounds with equal rules are ranked together.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    /// The length of a round.
    pub seconds: f32,
    /// How deep the gifts lie.
    pub difficulty: Difficulty,
    /// Who or what played.
    pub device: PlayDevice,
    /// The edition of the yard. The first did not record it.
    #[serde(default = "first_yard")]
    pub yard: u32,
}

/// Who or what played a round.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PlayDevice {
    /// A person in a headset.
    Headset,
    /// A person with a mouse or a gamepad.
    Desktop,
    /// The game's own bot.
    Bot,
}

/// A score, with when it was made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayedRound {
    /// When the round ended, in seconds since 1970 by the headset's clock.
    pub time: u64,
    /// Its result.
    pub round: Score,
    /// The last that was heard from a board before then.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub contact: Option<BoardContact>,
    /// The yard as it was left, for the card. It is not in the records.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub yard: Option<DugYard>,
}

/// The last word from a board before a round ended. It tells the round's day when clocks cannot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BoardContact {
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
    /// The best few, with the best first.
    pub leaders: Vec<Score>,
    /// This player's place, from 0, and their score.
    #[serde(rename = "own")]
    pub player: Option<(usize, Score)>,
    /// The number of rounds that are ranked.
    pub players: usize,
}

impl Score {
    /// Returns whether every gift was found, since only that stops the clock early. It is unknown without the rules.
    pub fn is_win(&self) -> Option<bool> {
        self.rules.map(|rules| self.seconds < rules.seconds)
    }

    /// Orders the better score first: by gifts, then time, then volume.
    pub fn rank(&self, other: &Self) -> Ordering {
        other
            .gifts
            .cmp(&self.gifts)
            .then(self.seconds.total_cmp(&other.seconds))
            .then(other.effort.litres.total_cmp(&self.effort.litres))
    }
}

impl Rules {
    /// Returns the rules of a brand's round on a device.
    pub fn new(Round { seconds, difficulty }: Round, device: PlayDevice) -> Self {
        Self { seconds, difficulty, device, yard: YARD_EDITION }
    }

    /// Returns its length and difficulty.
    pub fn round(self) -> Round {
        Round { seconds: self.seconds, difficulty: self.difficulty }
    }
}

fn first_yard() -> u32 {
    1
}

impl PlayedRound {
    /// Names the first field that is out of range, if any is.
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
            ("yard", self.yard.as_ref().is_none_or(DugYard::is_sound)),
        ];
        fields.iter().find(|field| !field.1).map_or(Ok(()), |field| Err(format!("its {} is out of range", field.0)))
    }
}

impl Standings {
    /// The most scores in `leaders`.
    pub const LEADERS: usize = 5;
}

/// Writes the time that is left as `1:30`, rounded up.
pub fn clock(seconds_left: f32) -> String {
    let left = seconds_left.ceil() as u32;
    format!("{}:{:02}", left / 60, left % 60)
}

/// Returns the seconds since 1970.
pub fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs())
}

/// Returns letters from the system's randomness, so that no two headsets agree. None of them reads as another.
pub fn random_letters(count: usize) -> String {
    const LETTERS: &[u8; 16] = b"ACDEFHJKLMNPRTWX";
    let letter = |_| getrandom::u32().unwrap_or_else(|_| fastrand::u32(..));
    (0..count).map(letter).map(|random| char::from(LETTERS[random as usize % LETTERS.len()])).collect()
}
