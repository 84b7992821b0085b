//! What passes between a game and the board, as JSON. `docs/formats.md` describes the routes.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::score::{BoardContact, PlayedRound, Rules, Standings};

/// A game posts a [`RoundBatch`] here. The answer is the number of rounds in it.
pub const ROUNDS_ROUTE: &str = "/v1/rounds";
/// A game posts [`Live`] here. The answer is [`News`].
pub const LIVE_ROUTE: &str = "/v1/live";
/// The yard's picture has this many points each way.
pub const YARD_POINTS: usize = 90;
/// A point's depth is a letter: this one for bare ground, and the next for each centimetre.
pub const BARE: u8 = b'0';

/// Rounds that the board may or may not have.
#[derive(Serialize, Deserialize)]
pub struct RoundBatch {
    /// The time of sending, by the same clock as the rounds. It may be wrong in a hall with no internet.
    pub now: u64,
    /// The rounds. The board keeps one of each id.
    pub rounds: Vec<PlayedRound>,
}

/// What a headset is doing. The board answers with [`News`].
#[derive(Clone, Serialize, Deserialize)]
pub struct Live {
    /// The letters that its tickets begin with.
    pub headset: String,
    /// The id of the round that this player has just finished.
    pub finished: Option<String>,
    /// The round that is being played, if any.
    pub round: Option<RunningRound>,
    /// The rules to rank by. Version 1 sends neither this nor `deletions`.
    pub rules: Option<Rules>,
    /// How many of the board's deleted rounds this game has been told of.
    pub deletions: Option<usize>,
}

/// The board's answer to [`Live`].
#[derive(Serialize, Deserialize)]
pub struct News {
    /// The ranking of today's rounds under the headset's rules.
    #[serde(flatten)]
    pub standings: Standings,
    /// The board's day, for the game to store with its next rounds.
    pub contact: Option<BoardContact>,
    /// The ids of the next few deleted rounds.
    #[serde(default)]
    pub deleted: Vec<String>,
}

/// A round that is under way, as the TV shows it.
#[derive(Clone, Serialize, Deserialize)]
pub struct RunningRound {
    /// The player's name.
    pub name: String,
    /// The time that is left on the clock.
    pub seconds_left: f32,
    /// The number of gifts found so far.
    pub found: usize,
    /// The number of gifts that were buried.
    pub total: usize,
    /// A letter for each of the yard's points, in rows from the north. See [`BARE`].
    pub depths: String,
    /// Where the buried gifts are, in shares of the yard from its north-west corner.
    pub buried: Vec<Vec2>,
    /// Where the shovel's blade is, in the same shares.
    pub blade: Vec2,
}
