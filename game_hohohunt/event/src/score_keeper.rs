//! Where results go, where the leaderboard comes from, and what the board's operator asks for.

use std::path::Path;

use firn_engine::Result;

use crate::brand::Brand;
use crate::messages::{Allowed, Command, DugYard, EventSettings, Live, RunningRound, Stage};
use crate::records::Records;
use crate::score::{Effort, PlayDevice, PlayedRound, Rules, Standings};
use crate::station::Station;
use crate::{Address, BoardLink, Queue, WaitingYards};

/// A bot's rounds and advent days are kept here, apart from the player's.
const BOT_FOLDER: &str = "bot";

/// A game's whole part in an event: its records, its board and its queue.
pub struct ScoreKeeper {
    /// All that the game has stored.
    pub records: Records,
    /// The leaderboard, which is the board's if that is in touch.
    pub standings: Standings,
    /// At an event, it gives each visitor one round.
    pub queue: Option<Queue>,
    /// The operator's command, until it is carried out.
    pub command: Option<Command>,
    /// The id of this player's last round.
    finished: Option<String>,
    names: Vec<String>,
    board: Option<(BoardLink, Station)>,
}

impl ScoreKeeper {
    /// Opens the records, and the link to the board. Unless it `writes`, it sends nothing either.
    pub fn open(
        folder: &Path,
        brand: &Brand,
        board: Option<Address>,
        device: PlayDevice,
        writes: bool,
    ) -> Result<Self> {
        let is_bot = device == PlayDevice::Bot;
        let folder = if is_bot { folder.join(BOT_FOLDER) } else { folder.into() };
        let records = Records::open(&folder, writes)?;
        let connect = |address| {
            let link = BoardLink::open(address, records.for_board(), WaitingYards::beside(&folder))?;
            Result::Ok((link, Station::open(&folder)?))
        };
        Ok(Self {
            board: board.filter(|_| writes).map(connect).transpose()?,
            records,
            standings: Standings::default(),
            queue: None,
            command: None,
            finished: None,
            names: if is_bot { vec!["Bot"] } else { brand.texts.names() }.into_iter().map(String::from).collect(),
        })
    }

    /// Returns the operator's last choices, or the defaults if there is no board.
    pub fn settings(&self) -> EventSettings {
        self.board.as_ref().map(|(_, station)| station.settings()).unwrap_or_default()
    }

    /// Returns the name that the operator knows it by, which is empty until there is one.
    pub fn label(&self) -> &str {
        self.board.as_ref().map_or("", |(_, station)| station.label())
    }

    /// Returns what the player may do now. At home that is everything.
    pub fn allowed(&self) -> Allowed {
        self.queue.as_ref().map_or(Allowed::ALL, Queue::allows)
    }

    /// Records and ranks under these rules from now on.
    pub fn set_rules(&mut self, rules: Rules) {
        if self.records.rules.replace(rules) != Some(rules) {
            self.finished = None;
            self.standings = self.records.standings(None);
        }
    }

    /// Returns whether it was given a board, in reach or not.
    pub fn has_board(&self) -> bool {
        self.board.is_some()
    }

    /// Records a round that has just ended, and sends it to the board.
    pub fn add_round(&mut self, gifts: usize, seconds: f32, effort: Effort, yard: DugYard) {
        let Some(played) = self.records.add_round(gifts, seconds, effort, &self.names) else { return };
        self.finished = Some(played.round.id.clone());
        self.standings = self.records.standings(self.finished.as_deref());
        if let Some((link, _)) = &self.board {
            link.send(PlayedRound { yard: Some(yard), ..played });
        }
    }

    /// Makes ready for the next player.
    pub fn forget_player(&mut self) {
        self.finished = None;
        self.standings.player = None;
        if let Some(queue) = &mut self.queue {
            queue.next_visitor();
        }
    }

    /// Returns the name that the round under way will be stored with.
    pub fn next_name(&self) -> String {
        self.records.next_player(&self.names).0
    }

    /// Tells the board what is going on. A game that gives no `stage` is given no orders.
    pub fn report(&self, round: Option<RunningRound>, stage: Option<Stage>, is_paused: bool) {
        let Some((link, station)) = &self.board else { return };
        link.show(Live {
            headset: self.records.headset.clone(),
            finished: self.finished.clone(),
            round,
            rules: self.records.rules,
            deletions: None,
            station: stage.map(|stage| station.report(stage, is_paused)),
        });
    }

    /// Takes in what the board has said since the last call.
    pub fn hear_board(&mut self) {
        let Some((link, station)) = &mut self.board else { return };
        let Some(news) = link.take_news() else { return };
        self.command = station.hear(&news).or(self.command);
        self.records.contact = news.contact;
        self.records.note_deleted(news.deleted);
        // Until the board has this player's round, the headset's own list is the better one.
        if news.standings.player.as_ref().map(|player| &player.1.id) == self.finished.as_ref() {
            self.standings = news.standings;
        }
    }

    /// Gives the last rounds a moment to reach the disk and the board.
    pub fn close(&mut self) {
        self.records.save();
        if let Some((link, _)) = &self.board {
            link.flush();
        }
    }
}
