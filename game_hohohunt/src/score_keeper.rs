//! Where results go, and where the leaderboard comes from: the records, and the board if there is one.

use std::path::Path;

use firn_engine::Result;
use hohohunt_event::brand::Brand;
use hohohunt_event::messages::Live;
use hohohunt_event::records::Records;
use hohohunt_event::score::{PlayDevice, Rules, Standings};
use hohohunt_event::{Address, BoardLink};

use crate::play::{Mode, Play};
use crate::yard_scan::{YardScan, running_round};

/// A bot's rounds and advent days are kept here, apart from the player's.
const BOT_FOLDER: &str = "bot";

pub struct ScoreKeeper {
    pub records: Records,
    pub standings: Standings,
    /// The id of this player's last round.
    finished: Option<String>,
    names: Vec<String>,
    board: Option<(BoardLink, YardScan)>,
}

impl ScoreKeeper {
    /// Opens the records, and the link to the board. Unless it `writes`, it sends nothing either.
    pub fn open(folder: &Path, brand: &Brand, board: Option<Address>, rules: Rules, writes: bool) -> Result<Self> {
        let is_bot = rules.device == PlayDevice::Bot;
        let mut records = Records::open(&if is_bot { folder.join(BOT_FOLDER) } else { folder.into() }, writes)?;
        records.rules = Some(rules);
        let link = board.filter(|_| writes).map(|address| BoardLink::open(address, records.for_board())).transpose()?;
        Ok(Self {
            standings: records.standings(None),
            records,
            finished: None,
            names: if is_bot { vec!["Bot"] } else { brand.texts.names() }.into_iter().map(String::from).collect(),
            board: link.map(|link| (link, YardScan::default())),
        })
    }

    pub fn has_board(&self) -> bool {
        self.board.is_some()
    }

    /// Records a round or a day that has just ended.
    pub fn add(&mut self, play: &Play) {
        let hunt = match &play.mode {
            Mode::Hunt(hunt) => hunt,
            Mode::Advent(day) => return self.records.add_day(day.number, play.effort),
            Mode::Free(_) => return,
        };
        let Some(played) = self.records.add_round(hunt.found(), hunt.clock, play.effort, &self.names) else { return };
        self.finished = Some(played.round.id.clone());
        self.standings = self.records.standings(self.finished.as_deref());
        if let Some((link, _)) = &self.board {
            link.send(played);
        }
    }

    pub fn forget_player(&mut self) {
        self.finished = None;
        self.standings.player = None;
    }

    pub fn tick(&mut self, play: &Play, is_vacant: bool) {
        let Some((link, scan)) = &mut self.board else { return };
        if let Some(depths) = scan.scan(play) {
            link.show(Live {
                headset: self.records.headset.clone(),
                finished: self.finished.clone(),
                round: running_round(play, self.records.next_player(&self.names).0, depths).filter(|_| !is_vacant),
                rules: self.records.rules,
                deletions: None,
            });
        }
        let Some(news) = link.take_news() else { return };
        self.records.contact = news.contact;
        self.records.note_deleted(news.deleted);
        // Until the board has this player's round, the headset's own list is the better one.
        if news.standings.player.as_ref().map(|player| &player.1.id) == self.finished.as_ref() {
            self.standings = news.standings;
        }
    }

    pub fn close(&mut self) {
        self.records.save();
        if let Some((link, _)) = &self.board {
            link.flush();
        }
    }
}
