//! Scores and advent days, each a line of JSON that is on the disk before it is shown.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use firn_engine::{Error, Result, files};
use serde::{Deserialize, Serialize};

use crate::play::advent::DAYS;
use crate::play::{Effort, Mode, Play};
use crate::score::{Played, Score, Standings, now, random_letters};

pub const FILE: &str = "records.jsonl";
const VERSION: u32 = 1;
const MOST_MEGABYTES: u64 = 64;
/// Three headsets share their letters at one event in 1,400. Their rounds' ids differ even then.
const HEADSET_LETTERS: usize = 3;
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
}

#[derive(Serialize, Deserialize)]
struct Line<T> {
    version: u32,
    #[serde(default)]
    time: u64,
    #[serde(flatten)]
    record: T,
}

#[derive(Default)]
pub struct Records {
    /// The best first.
    pub rounds: Vec<Played>,
    /// Over all advent days.
    pub advent: Effort,
    /// What this headset's tickets begin with.
    pub headset: String,
    pub damaged_lines: usize,
    last_day: u32,
    /// Lines that the disk has not taken yet.
    unsaved: Vec<String>,
    /// `None` if nothing is to be written.
    path: Option<PathBuf>,
}

impl Records {
    pub fn open(folder: &Path, writes: bool) -> Result<Self> {
        let path = folder.join(FILE);
        let mut records = if path.exists() { Self::read(&path)? } else { Self::default() };
        if records.headset.is_empty() {
            records.headset = random_letters(HEADSET_LETTERS);
        }
        Ok(Self { path: writes.then_some(path), ..records })
    }

    /// A damaged line is passed over with a warning, and stays in the file.
    pub fn read(path: &Path) -> Result<Self> {
        let (bytes, mut records) = (files::read(path, MOST_MEGABYTES)?, Self::default());
        let text = String::from_utf8_lossy(&bytes);
        let lines = (1..).zip(text.lines().map(|line| line.trim_start_matches('\u{feff}')));
        for (number, line) in lines.filter(|(_, line)| !line.trim().is_empty()) {
            if let Ok(Line { version: newer @ 2.., record: (), .. }) = serde_json::from_str(line) {
                return Err(Error::in_file(path)(format!("line {number}: {}", files::unknown_version(newer, VERSION))));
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

    /// After the last, the calendar starts again.
    pub fn next_day(&self) -> u32 {
        self.last_day % DAYS + 1
    }

    /// The name and the ticket that the next round will get.
    pub fn next_player(&self, names: &[String]) -> (String, String) {
        let number = self.rounds.len() + 1;
        // Each headset starts elsewhere in the list, so that they seldom give out one name.
        let nth = number + self.headset.bytes().map(usize::from).sum::<usize>();
        (format!("{} {number}", names[nth % names.len()]), format!("{}-{number}", self.headset))
    }

    pub fn standings(&self, own: Option<&str>) -> Standings {
        Standings::of(self.rounds.iter().map(|played| &played.round), own)
    }

    /// For a round or a day that has just ended. Returns the round.
    pub(crate) fn add(&mut self, Play { mode, effort, .. }: &Play, names: &[String]) -> Option<Played> {
        let record = match mode {
            Mode::Hunt(hunt) => {
                let (id, (name, ticket)) = (random_letters(ID_LETTERS), self.next_player(names));
                Record::Round(Score { id, ticket, name, gifts: hunt.found(), seconds: hunt.clock, effort: *effort })
            }
            Mode::Advent(day) => Record::Day { number: day.number, effort: *effort },
            Mode::Free(_) => return None,
        };
        let line = Line { version: VERSION, time: now(), record };
        self.unsaved.extend(self.path.as_ref().and(serde_json::to_string(&line).ok()));
        self.save();
        self.count(line).ok()?;
        let played = self.rounds.last().cloned().filter(|_| matches!(mode, Mode::Hunt(_)));
        self.rounds.sort_by(|a, b| a.round.rank(&b.round));
        played
    }

    pub(crate) fn could_not_save(&self) -> bool {
        !self.unsaved.is_empty()
    }

    /// What fails is tried again at the next call.
    pub(crate) fn save(&mut self) {
        let Some(path) = &self.path else { return };
        let warn = |cause: &io::Error| tracing::warn!("{}: could not save: {cause}", path.display());
        let saved = self.unsaved.iter().take_while(|line| append(path, line).inspect_err(warn).is_ok()).count();
        self.unsaved.drain(..saved);
    }

    fn count(&mut self, Line { time, record, .. }: Line<Record>) -> Result<(), String> {
        match record {
            Record::Round(mut round) => {
                if round.id.is_empty() {
                    round.id = format!("{time} {} {}", round.name, round.seconds);
                }
                let played = Played { time, round };
                played.check()?;
                if let Some((headset, _)) = played.round.ticket.split_once('-').filter(|split| split.0.len() <= 8) {
                    self.headset = headset.to_owned();
                }
                self.rounds.push(played);
            }
            Record::Day { number, effort } => {
                self.last_day = number;
                self.advent.strokes = self.advent.strokes.saturating_add(effort.strokes);
                self.advent.litres += effort.litres;
                self.advent.kilograms += effort.kilograms;
            }
        }
        Ok(())
    }
}

/// It starts with a line break, so that a line which a crash cut short cannot spoil it.
fn append(path: &Path, line: &str) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut file = File::options().create(true).append(true).open(path)?;
    file.write_all(format!("\n{line}").as_bytes())?;
    file.sync_all()
}
