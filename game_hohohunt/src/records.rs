//! Scores and advent days, each a line of JSON that is on the disk before it is shown.

use std::cmp::Ordering;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use firn_engine::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::play::advent::DAYS;
use crate::play::{Effort, Mode, Play};

const FILE: &str = "records.jsonl";
const VERSION: u32 = 1;
const MOST_MEGABYTES: u64 = 64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub name: String,
    pub gifts: usize,
    pub seconds: f32,
    #[serde(flatten)]
    pub effort: Effort,
}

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
    /// In seconds since 1970.
    #[serde(default)]
    time: u64,
    #[serde(flatten)]
    record: T,
}

pub struct Records {
    /// The best first.
    pub scores: Vec<Score>,
    /// Where the latest of this run stands among them.
    pub latest: Option<usize>,
    /// Over all advent days.
    pub advent: Effort,
    pub could_not_save: bool,
    last_day: u32,
    is_bot: bool,
    /// `None` if nothing is to be written.
    path: Option<PathBuf>,
}

impl Score {
    /// By gifts, then time, then volume.
    fn rank(&self, other: &Self) -> Ordering {
        other
            .gifts
            .cmp(&self.gifts)
            .then(self.seconds.total_cmp(&other.seconds))
            .then(other.effort.litres.total_cmp(&self.effort.litres))
    }
}

impl Records {
    /// A damaged line is passed over with a warning, and stays in the file.
    pub fn open(folder: &Path, is_bot: bool, writes: bool) -> Result<Self> {
        let path = folder.join(FILE);
        let fault = |cause: String| Error::File { path: path.clone(), cause };
        let bytes = read(&path).map_err(|cause| fault(cause.to_string()))?;
        let mut records = Self {
            scores: Vec::new(),
            latest: None,
            advent: Effort::default(),
            could_not_save: false,
            last_day: 0,
            is_bot,
            path: None,
        };
        let text = String::from_utf8_lossy(&bytes);
        for (number, line) in
            (1..).zip(text.trim_start_matches('\u{feff}').lines()).filter(|(_, line)| !line.trim().is_empty())
        {
            if let Ok(Line { version: newer @ 2.., record: (), .. }) = serde_json::from_str(line) {
                return Err(fault(format!(
                    "line {number} has format version {newer}, and this game reads up to {VERSION}"
                )));
            }
            match serde_json::from_str::<Line<Record>>(line) {
                Ok(line) => records.count(line.record),
                Err(cause) => tracing::warn!("{}: passing over line {number}: {cause}", path.display()),
            }
        }
        records.scores.sort_by(Score::rank);
        Ok(Self { path: writes.then_some(path), ..records })
    }

    /// After the last, the calendar starts again.
    pub fn next_day(&self) -> u32 {
        self.last_day % DAYS + 1
    }

    /// For a round or a day that has just ended.
    pub fn add(&mut self, Play { mode, effort, .. }: &Play) {
        let record = match mode {
            Mode::Hunt(hunt) => {
                let name = if self.is_bot { "Bot".into() } else { format!("Santa {}", self.scores.len() + 1) };
                Record::Round(Score { name, gifts: hunt.found(), seconds: hunt.clock, effort: *effort })
            }
            Mode::Advent(day) => Record::Day { number: day.number, effort: *effort },
            Mode::Free(_) => return,
        };
        if let Some(path) = &self.path {
            let saved = append(path, &record)
                .inspect_err(|cause| tracing::warn!("{}: could not save: {cause}", path.display()));
            self.could_not_save = saved.is_err();
        }
        if let Record::Round(score) = record {
            let place = self.scores.partition_point(|other| other.rank(&score).is_le());
            self.scores.insert(place, score);
            self.latest = Some(place);
        } else {
            self.count(record);
        }
    }

    fn count(&mut self, record: Record) {
        match record {
            Record::Round(score) => self.scores.push(score),
            Record::Day { number, effort } => {
                self.last_day = number;
                self.advent.strokes = self.advent.strokes.saturating_add(effort.strokes);
                self.advent.litres += effort.litres;
                self.advent.kilograms += effort.kilograms;
            }
        }
    }
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if path.exists()
        && File::open(path)?.take((MOST_MEGABYTES << 20) + 1).read_to_end(&mut bytes)? as u64 > MOST_MEGABYTES << 20
    {
        return Err(io::Error::other(format!("larger than the limit of {MOST_MEGABYTES} MB")));
    }
    Ok(bytes)
}

/// It starts with a line break, so that a line which a crash cut short cannot spoil it.
fn append(path: &Path, record: &Record) -> io::Result<()> {
    let time = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs());
    let line = format!("\n{}", serde_json::to_string(&Line { version: VERSION, time, record })?);
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut file = File::options().create(true).append(true).open(path)?;
    file.write_all(line.as_bytes())?;
    file.sync_all()
}
