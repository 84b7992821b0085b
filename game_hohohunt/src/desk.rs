//! Where results go, and where the leaderboard comes from: the records, and the board if there is one.

use std::path::Path;

use firn_engine::Result;

use crate::brand::Brand;
use crate::event::{Address, Link, Live, Overhead, Running};
use crate::play::Play;
use crate::records::Records;
use crate::score::Standings;

pub struct Desk {
    pub records: Records,
    pub standings: Standings,
    /// The id of this player's last round.
    finished: Option<String>,
    names: Vec<String>,
    board: Option<(Link, Overhead)>,
}

impl Desk {
    /// One that does not write sends nothing either.
    pub fn open(folder: &Path, brand: &Brand, board: Option<Address>, is_bot: bool, writes: bool) -> Result<Self> {
        let records = Records::open(folder, writes)?;
        let link = board.filter(|_| writes).map(|address| Link::open(address, records.rounds.clone())).transpose()?;
        Ok(Self {
            standings: records.standings(None),
            records,
            finished: None,
            names: if is_bot { vec!["Bot"] } else { brand.texts.names() }.into_iter().map(String::from).collect(),
            board: link.map(|link| (link, Overhead::default())),
        })
    }

    pub fn has_board(&self) -> bool {
        self.board.is_some()
    }

    /// For a round or a day that has just ended.
    pub fn add(&mut self, play: &Play) {
        let Some(played) = self.records.add(play, &self.names) else { return };
        self.finished = Some(played.round.id.clone());
        self.standings = self.records.standings(self.finished.as_deref());
        self.board.iter().for_each(|(link, _)| link.send(played.clone()));
    }

    pub fn forget_player(&mut self) {
        (self.finished, self.standings.own) = (None, None);
    }

    pub fn tick(&mut self, play: &Play, is_vacant: bool) {
        let Some((link, overhead)) = &mut self.board else { return };
        let Some(depths) = overhead.scan(play) else { return };
        let round = Running::of(play, self.records.next_player(&self.names).0, depths).filter(|_| !is_vacant);
        link.show(Live { headset: self.records.headset.clone(), finished: self.finished.clone(), round });
        // Until the board has this player's round, the headset's own list is the better one.
        let is_current = |told: &Standings| told.own.as_ref().map(|own| &own.1.id) == self.finished.as_ref();
        if let Some(standings) = link.standings().filter(is_current) {
            self.standings = standings;
        }
    }

    pub fn close(&mut self) {
        self.records.save();
        self.board.iter().for_each(|(link, _)| link.flush());
    }
}
