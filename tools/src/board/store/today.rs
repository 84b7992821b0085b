//! Today's rankings, kept in memory so that a poll costs the same however long the day has been.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use hohohunt_event::brand::{Brand, Round};
use hohohunt_event::score::{PlayDevice, Rules};

use super::StoredRound;
use super::days::EventDay;

const LATEST: usize = 3;

pub struct Today {
    pub day: EventDay,
    pub rankings: Vec<Ranking>,
    /// The last few to finish, the newest first.
    pub latest: Vec<Arc<StoredRound>>,
    /// An earlier day, with its ranking that the operator has put on the TV.
    pub recalled: Option<(u32, Ranking)>,
    /// The round that the operator has chosen in place of the brand's.
    pub round: Option<Round>,
    by_id: HashMap<String, Arc<StoredRound>>,
    /// The rules of the ranking that the operator has put on the TV.
    chosen: Option<Option<Rules>>,
}

/// The rounds that were played under one set of rules.
pub struct Ranking {
    pub rules: Option<Rules>,
    /// The best first. There is at least one.
    pub entries: Vec<Arc<StoredRound>>,
}

impl Today {
    pub fn new(day: EventDay, chosen: Option<Option<Rules>>, mut entries: Vec<StoredRound>) -> Self {
        let mut today = Self {
            day,
            rankings: Vec::new(),
            latest: Vec::new(),
            recalled: None,
            round: None,
            by_id: HashMap::new(),
            chosen,
        };
        // In this order each goes at the end of its ranking.
        entries.sort_by(StoredRound::rank);
        for entry in entries {
            today.insert(entry);
        }
        today
    }

    pub fn insert(&mut self, entry: StoredRound) {
        let entry = Arc::new(entry);
        match self.rankings.iter_mut().find(|ranking| ranking.rules == entry.score.rules) {
            Some(ranking) => ranking.entries.insert(ranking.place_of(&entry), entry.clone()),
            None => self.rankings.push(Ranking { rules: entry.score.rules, entries: vec![entry.clone()] }),
        }
        self.latest.push(entry.clone());
        self.latest.sort_by_key(|entry| Reverse(entry.order));
        self.latest.truncate(LATEST);
        self.by_id.insert(entry.score.id.clone(), entry);
    }

    pub fn rounds(&self) -> usize {
        self.by_id.len()
    }

    pub fn ranking(&self, rules: Option<Rules>) -> Option<&Ranking> {
        self.rankings.iter().find(|ranking| ranking.rules == rules)
    }

    /// Finds a round of today's, with its place in its own ranking, from 0.
    pub fn find(&self, id: &str) -> Option<(usize, &StoredRound)> {
        let entry = self.by_id.get(id)?;
        Some((self.ranking(entry.score.rules)?.place_of(entry), entry))
    }

    /// Returns today's ranking for the TV: the operator's choice, or else that of the rules in force, with headsets
    /// before desktops, or else the longest.
    pub fn shown(&self, brand: &Brand) -> Option<&Ranking> {
        let in_force = self.round.or((!brand.files.is_empty()).then_some(brand.round));
        self.rankings.iter().max_by_key(|ranking| {
            let is_official = |device| in_force.is_some_and(|round| ranking.rules == Some(Rules::new(round, device)));
            let is_human = ranking.rules.is_none_or(|rules| rules.device != PlayDevice::Bot);
            let official = [PlayDevice::Headset, PlayDevice::Desktop].map(is_official);
            (self.chosen == Some(ranking.rules), official, is_human, ranking.entries.len())
        })
    }
}

impl Ranking {
    /// Ranks those of the rounds that have these rules, if any do.
    pub fn of(rules: Option<Rules>, mut entries: Vec<StoredRound>) -> Option<Self> {
        entries.retain(|entry| entry.score.rules == rules);
        entries.sort_by(StoredRound::rank);
        (!entries.is_empty()).then(|| Self { rules, entries: entries.into_iter().map(Arc::new).collect() })
    }

    /// Returns a round's place, from 0.
    pub fn place_of(&self, entry: &StoredRound) -> usize {
        self.entries.partition_point(|other| other.rank(entry).is_lt())
    }
}
