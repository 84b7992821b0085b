//! Scores and advent days, each a line of JSON that is on the disk before it is shown.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use firn_engine::{Error, Result, files};
use serde::{Deserialize, Serialize};

use crate::score::{BoardContact, Effort, PlayedRound, Rules, Score, Standings, now, random_letters};

/// The name of the records' file in a data folder.
pub const FILE: &str = "records.jsonl";
/// The number of days in the advent calendar.
pub const ADVENT_DAYS: u32 = 24;
const VERSION: u32 = 2;
const MAX_MEGABYTES: u64 = 64;
/// Two games draw the same ones once in 65,536 times, and then the board tells their tickets apart.
const HEADSET_LETTERS: usize = 4;
const ID_LETTERS: usize = 24;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Record {
    Round(Score),
    Day {
        number: u32,
        #[serde(flatten)]
        effort: Effort,
    },
    /// The ids of rounds that an operator has deleted from a board.
    Deleted(Vec<String>),
}

#[derive(Serialize, Deserialize)]
struct RecordLine<T> {
    version: u32,
    #[serde(default)]
    time: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    contact: Option<BoardContact>,
    #[serde(flatten)]
    record: T,
}

/// All that one game has stored.
#[derive(Default)]
pub struct Records {
    /// Every round, with the best first.
    pub rounds: Vec<PlayedRound>,
    /// The effort of all advent days together.
    pub advent: Effort,
    /// What tickets begin with. They are drawn at each start, so that copies of one file give out different tickets.
    pub headset: String,
    /// What new rounds are played under.
    pub rules: Option<Rules>,
    /// The last that was heard from a board, which each new round takes with it.
    pub contact: Option<BoardContact>,
    /// How many advent days are open, if not all are.
    pub open_days: Option<u32>,
    /// The number of lines that were passed over.
    pub damaged_lines: usize,
    last_day: u32,
    deleted: BTreeSet<String>,
    /// Lines that the disk has not taken yet.
    unsaved: Vec<String>,
    /// It is `None` if nothing is to be written.
    path: Option<PathBuf>,
}

impl Records {
    /// Opens the records in a folder, which need not exist yet. Unless `writes`, the disk is never changed.
    pub fn open(folder: &Path, writes: bool) -> Result<Self> {
        let path = folder.join(FILE);
        let bytes = if path.exists() { files::read(&path, MAX_MEGABYTES)? } else { Vec::new() };
        let text = files::decode(&bytes);
        let records = Self::parse(&text, &path)?;
        // New lines are UTF-8, so a file that was saved as UTF-16 is turned back first.
        if writes && str::from_utf8(&bytes).is_err() && !text.contains(char::REPLACEMENT_CHARACTER) {
            files::write(&path, text.as_bytes())?;
        }
        Ok(Self { headset: random_letters(HEADSET_LETTERS), path: writes.then_some(path), ..records })
    }

    /// Reads a file of records. A damaged line is passed over with a warning, and stays in the file.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&files::decode(&files::read(path, MAX_MEGABYTES)?), path)
    }

    fn parse(text: &str, path: &Path) -> Result<Self> {
        let mut records = Self::default();
        for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
            if let Ok(RecordLine { version, record: (), .. }) = serde_json::from_str(line)
                && version > VERSION
            {
                let cause = files::unknown_version(version, VERSION);
                return Err(Error::in_file(path)(format!("line {number}: {cause}")));
            }
            let line = serde_json::from_str(line).map_err(|cause| cause.to_string());
            if let Err(cause) = line.and_then(|line| records.count(line)) {
                tracing::warn!("{}: passing over line {number}: {cause}", path.display());
                records.damaged_lines += 1;
            }
        }
        records.rounds.sort_by(|a, b| a.round.rank(&b.round));
        Ok(records)
    }

    /// Returns the advent day to play next, from 1. After the last that is open, the calendar starts again.
    pub fn next_day(&self) -> u32 {
        self.last_day % self.open_days.unwrap_or(ADVENT_DAYS).max(1) + 1
    }

    /// Moves the calendar, as a replay must. Nothing is written.
    pub fn set_next_day(&mut self, day: u32) {
        self.last_day = day.saturating_sub(1);
    }

    /// Returns the name and the ticket that the next round will get.
    pub fn next_player(&self, names: &[String]) -> (String, String) {
        let number = self.rounds.len() + 1;
        // Each headset starts elsewhere in the list, so that they seldom give out one name.
        let index = number + self.headset.bytes().map(usize::from).sum::<usize>();
        let name = names.get(index % names.len().max(1)).map_or("Player", String::as_str);
        (format!("{name} {number}"), format!("{}-{number}", self.headset))
    }

    /// Ranks the rounds under today's rules. `player_round` is a round's id.
    pub fn standings(&self, player_round: Option<&str>) -> Standings {
        let scores = self.rounds.iter().map(|played| &played.round);
        let scores = scores.filter(|score| score.rules == self.rules);
        let player = scores.clone().enumerate().find(|(_, score)| Some(&*score.id) == player_round);
        Standings {
            player: player.map(|(place, score)| (place, score.clone())),
            players: scores.clone().count(),
            leaders: scores.take(Standings::LEADERS).cloned().collect(),
        }
    }

    /// Returns every round but those that an operator has deleted.
    pub fn for_board(&self) -> Vec<PlayedRound> {
        self.rounds.iter().filter(|played| !self.deleted.contains(&played.round.id)).cloned().collect()
    }

    /// Keeps these rounds off every later board. Other headsets' ids are passed over.
    pub fn note_deleted(&mut self, mut ids: Vec<String>) {
        ids.retain(|id| !self.deleted.contains(id) && self.rounds.iter().any(|played| played.round.id == *id));
        if !ids.is_empty() {
            self.write(Record::Deleted(ids), None);
        }
    }

    /// Stores a round that has just ended, under the next of `names`, and returns it.
    /// It returns `None` if a figure is out of range.
    pub fn add_round(&mut self, gifts: usize, seconds: f32, effort: Effort, names: &[String]) -> Option<PlayedRound> {
        let (name, ticket) = self.next_player(names);
        let score = Score { id: random_letters(ID_LETTERS), ticket, name, gifts, seconds, effort, rules: self.rules };
        let rounds_before = self.rounds.len();
        self.write(Record::Round(score), self.contact.clone());
        let played = self.rounds.get(rounds_before).cloned();
        self.rounds.sort_by(|a, b| a.round.rank(&b.round));
        played
    }

    /// Stores an advent day that has just been finished, and turns the calendar.
    pub fn add_day(&mut self, number: u32, effort: Effort) {
        self.write(Record::Day { number, effort }, self.contact.clone());
    }

    /// Returns whether any line has yet to reach the disk.
    pub fn could_not_save(&self) -> bool {
        !self.unsaved.is_empty()
    }

    /// Writes the lines that the disk has not taken yet. What fails is tried again at the next call.
    pub fn save(&mut self) {
        let Some(path) = &self.path else { return };
        let warn = |cause: &io::Error| tracing::warn!("{}: could not save: {cause}", path.display());
        let saved = self.unsaved.iter().take_while(|line| append(path, line).inspect_err(warn).is_ok()).count();
        self.unsaved.drain(..saved);
    }

    fn write(&mut self, record: Record, contact: Option<BoardContact>) {
        let line = RecordLine { version: VERSION, time: now(), contact, record };
        self.unsaved.extend(self.path.as_ref().and(serde_json::to_string(&line).ok()));
        self.save();
        self.count(line).ok();
    }

    fn count(&mut self, RecordLine { time, contact, record, .. }: RecordLine<Record>) -> Result<(), String> {
        match record {
            Record::Round(mut round) => {
                if round.id.is_empty() {
                    round.id = format!("{time} {} {}", round.name, round.seconds);
                }
                let played = PlayedRound { time, round, contact, yard: None };
                played.check()?;
                self.contact.clone_from(&played.contact);
                self.rounds.push(played);
            }
            Record::Day { number, effort } => {
                self.last_day = number;
                self.advent.strokes = self.advent.strokes.saturating_add(effort.strokes);
                self.advent.litres += effort.litres;
                self.advent.kilograms += effort.kilograms;
            }
            Record::Deleted(ids) => self.deleted.extend(ids),
        }
        Ok(())
    }
}

/// It starts with a line break, so that a line which a crash cut short cannot spoil it.
fn append(path: &Path, line: &str) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut file = File::options().create(true).append(true).open(path)?;
    file.write_all(format!("\n{line}").as_bytes())?;
    file.sync_all()?;
    // A new file's name must reach the disk too. Not every system can sync a folder.
    File::open(folder).and_then(|folder| folder.sync_all()).ok();
    Ok(())
}
