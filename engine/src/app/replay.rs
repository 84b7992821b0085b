//! The replay file: a line of JSON for the seed, then one for each change of input.

use std::collections::VecDeque;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::files;
use crate::input::Controls;

const VERSION: u32 = 1;
const MOST_MEGABYTES: u64 = 256;
/// Over 19 days at 60 Hz.
const MOST_TICKS: u64 = 100_000_000;

#[derive(Serialize, Deserialize)]
struct Header {
    firn_replay: u32,
    #[serde(default)]
    game: String,
    #[serde(default)]
    seed: u64,
}

/// The input from `tick` on. The last line's tick is the replay's length.
#[derive(Default, Serialize, Deserialize)]
pub struct Moves {
    pub tick: u64,
    /// The length of each tick, where a headset set the pace.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f32>,
    #[serde(flatten)]
    pub controls: Controls,
}

pub struct Replay {
    pub seed: u64,
    pub ticks: u64,
    changes: VecDeque<Moves>,
    current: Moves,
}

impl Replay {
    pub fn read(path: &Path, game: &str) -> Result<Self> {
        Self::parse(&files::read_text(path, MOST_MEGABYTES)?, game).map_err(Error::in_file(path))
    }

    /// Ticks must be asked for in order.
    pub fn at(&mut self, tick: u64) -> &Moves {
        while let Some(change) = self.changes.pop_front_if(|change| change.tick <= tick) {
            self.current = change;
        }
        &self.current
    }

    fn parse(text: &str, game: &str) -> Result<Self, String> {
        let mut lines = serde_json::Deserializer::from_str(text);
        let header = Header::deserialize(&mut lines).map_err(|cause| format!("not a replay: {cause}"))?;
        if header.firn_replay != VERSION {
            return Err(files::unknown_version(header.firn_replay, VERSION));
        }
        if header.game != game {
            return Err(format!("it is a replay of \"{}\", not of {game}", header.game));
        }
        let (mut changes, mut ticks) = (VecDeque::new(), 0);
        for change in lines.into_iter::<Moves>() {
            match change {
                Ok(Moves { tick, seconds: Some(seconds), .. }) if !(1e-4..=0.5).contains(&seconds) => {
                    return Err(format!("tick {tick} lasts {seconds} s, but must last 0.0001 to 0.5 s"));
                }
                Ok(change) if (ticks..=MOST_TICKS).contains(&change.tick) => {
                    ticks = change.tick;
                    changes.push_back(change);
                }
                Ok(change) => return Err(format!("tick {} must be from {ticks} to {MOST_TICKS}", change.tick)),
                Err(cause) if cause.is_eof() => tracing::warn!("the replay is cut short after tick {ticks}"),
                Err(cause) => return Err(cause.to_string()),
            }
        }
        Ok(Self { seed: header.seed, ticks, changes, current: Moves::default() })
    }
}

/// Writes each line as it happens, so that a crash leaves the replay that led to it.
pub struct Recorder {
    file: File,
    path: PathBuf,
}

impl Recorder {
    pub fn create(path: &Path, game: &str, seed: u64) -> Result<Self> {
        files::write(path, &line(&Header { firn_replay: VERSION, game: game.to_owned(), seed }, path)?)?;
        Ok(Self { file: File::options().append(true).open(path).map_err(Error::in_file(path))?, path: path.to_owned() })
    }

    pub fn note(&mut self, moves: Moves) -> Result<()> {
        self.file.write_all(&line(&moves, &self.path)?).map_err(Error::in_file(&self.path))
    }
}

fn line(value: &impl Serialize, path: &Path) -> Result<Vec<u8>> {
    Ok((serde_json::to_string(value).map_err(Error::in_file(path))? + "\n").into())
}
