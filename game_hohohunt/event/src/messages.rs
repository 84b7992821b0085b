//! What passes between a game and the board, as JSON. `docs/formats.md` describes the routes.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::brand::Round;
use crate::score::{BoardContact, PlayedRound, Rules, Standings};

/// A game posts a [`RoundBatch`] here. The answer is the number of rounds in it.
pub const ROUNDS_ROUTE: &str = "/v1/rounds";
/// A game posts [`Live`] here. The answer is [`News`].
pub const LIVE_ROUTE: &str = "/v1/live";
/// The yard's picture has this many points each way.
pub const YARD_POINTS: usize = 90;
/// A point's depth is a letter: this one for bare ground, and the next for each centimetre.
pub const BARE: u8 = b'0';
const MAX_BURIED: usize = 100;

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
    /// Its state, if it takes the operator's orders.
    pub station: Option<StationReport>,
}

/// The state of a headset or a desktop, for the operator.
#[derive(Clone, Serialize, Deserialize)]
pub struct StationReport {
    /// It is random, and stays the same from one start to the next, so that the label does.
    pub id: String,
    /// Where its visitor has got to.
    pub stage: Stage,
    /// The headset is off, or the game has lost the focus.
    pub is_paused: bool,
    /// Its charge in per cent, if it has a battery.
    pub battery: Option<u8>,
    /// The id of the last [`Order`] that it took.
    pub last_order: Option<u32>,
}

/// Where a visitor has got to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// The last has gone, and the next is not ready.
    Vacant,
    /// The yard is laid out, and the clock has not started.
    Ready,
    /// The clock is running.
    Playing,
    /// The round is over.
    Finished,
    /// They are in a mode with no clock.
    FreePlay,
}

/// What the board tells a station.
#[derive(Serialize, Deserialize)]
pub struct Orders {
    /// The name that the operator knows it by.
    pub label: String,
    /// What the operator has chosen for all stations.
    pub settings: EventSettings,
    /// It is repeated for a few seconds, until the station reports that it has it.
    pub order: Option<Order>,
}

/// What an operator has chosen for all stations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct EventSettings {
    /// It replaces the brand's round, from the next that starts.
    pub round: Option<Round>,
    /// What a visitor may do besides their one round.
    pub allowed: Allowed,
}

/// What a visitor may do besides their one round. By default they may do nothing else.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Allowed {
    /// They may play another round.
    pub again: bool,
    /// They may go to the modes that have no clock.
    pub free_play: bool,
    /// They may quit the game.
    pub quit: bool,
}

impl Allowed {
    /// This is what a player at home may do.
    pub const ALL: Self = Self { again: true, free_play: true, quit: true };
}

/// One press of an operator's button.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Order {
    /// It is random, so that the order is carried out once however often it is heard.
    pub id: u32,
    /// What is to be done.
    pub command: Command,
}

/// What can be done to a round from outside.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Command {
    /// Start the clock.
    Start,
    /// End the round as if its time had run out. It is scored.
    End,
    /// Lay out a fresh yard for the next visitor. A round under way is not scored.
    Reset,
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
    /// The answer to a [`StationReport`].
    pub orders: Option<Orders>,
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
    /// The yard as it stands.
    #[serde(flatten)]
    pub yard: DugYard,
    /// Where the shovel's blade is, in shares of the yard from its north-west corner.
    pub blade: Vec2,
}

/// A yard's snow, and the gifts that are still under it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DugYard {
    /// A letter for each of the yard's points, in rows from the north. See [`BARE`].
    pub depths: String,
    /// Where the buried gifts are, in shares of the yard from its north-west corner.
    pub buried: Vec<Vec2>,
}

impl DugYard {
    /// Returns whether a game could have made it.
    pub fn is_sound(&self) -> bool {
        self.depths.len() == YARD_POINTS.pow(2)
            && self.depths.bytes().all(|letter| letter.is_ascii_graphic())
            && self.buried.len() <= MAX_BURIED
            && self.buried.iter().all(|spot| spot.is_finite())
    }
}
