//! The replay file: a line of JSON for what the game started from, then one for each change of input.

use std::collections::VecDeque;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use glam::UVec2;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::options::MAX_PIXELS_ACROSS;
use crate::error::{Error, Result};
use crate::files;
use crate::input::{Controls, grip_of};

const VERSION: u32 = 3;
const MAX_MEGABYTES: u64 = 1024;
/// This is over 19 days at 60 Hz.
const MAX_TICKS: u64 = 100_000_000;

/// The first line. Version 1 has no size and no setup.
#[derive(Serialize, Deserialize)]
pub struct ReplayHeader {
    firn_replay: u32,
    #[serde(default)]
    game: String,
    #[serde(default)]
    pub seed: u64,
    /// The screen's, on which it depends what the pointer is over. A headset's replay has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<UVec2>,
    /// What [`Game::setup`](super::Game::setup) gave.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub setup: Option<Value>,
}

impl ReplayHeader {
    pub fn new(game: &str, seed: u64, size: Option<UVec2>, setup: Option<&str>) -> Result<Self> {
        let setup = setup.map(str::parse).transpose();
        let setup = setup.map_err(|cause| Error::Invalid(format!("the game's setup is not JSON: {cause}")))?;
        Ok(Self { firn_replay: VERSION, game: game.to_owned(), seed, size, setup })
    }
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
    pub header: ReplayHeader,
    pub ticks: u64,
    changes: VecDeque<Moves>,
    current: Moves,
}

impl Replay {
    pub fn read(path: &Path, game: &str) -> Result<Self> {
        Self::parse(&files::read_text(path, MAX_MEGABYTES)?, game).map_err(Error::in_file(path))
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
        let header = ReplayHeader::deserialize(&mut lines).map_err(|cause| format!("not a replay: {cause}"))?;
        if !(1..=VERSION).contains(&header.firn_replay) {
            return Err(files::unknown_version(header.firn_replay, VERSION));
        }
        if header.game != game {
            return Err(format!("it is a replay of \"{}\", not of {game}", header.game));
        }
        if let Some(size) = header.size.filter(|size| size.min_element() < 1 || size.max_element() > MAX_PIXELS_ACROSS)
        {
            return Err(format!("its size is {size}, but each side must be from 1 to {MAX_PIXELS_ACROSS}"));
        }
        let mut changes = VecDeque::new();
        let mut ticks = 0;
        for change in lines.into_iter::<Moves>() {
            match change {
                Ok(Moves { tick, seconds: Some(seconds), .. }) if !(1e-4..=0.5).contains(&seconds) => {
                    return Err(format!("tick {tick} lasts {seconds} s, but must last 0.0001 to 0.5 s"));
                }
                Ok(mut change) if (ticks..=MAX_TICKS).contains(&change.tick) => {
                    // Until version 3, a tool lay along the hand's own −z.
                    if header.firn_replay < 3 {
                        change.controls.hands = change.controls.hands.map(|hand| hand.map(grip_of));
                    }
                    ticks = change.tick;
                    changes.push_back(change);
                }
                Ok(change) => return Err(format!("tick {} must be from {ticks} to {MAX_TICKS}", change.tick)),
                Err(cause) if cause.is_eof() => tracing::warn!("the replay is cut short after tick {ticks}"),
                Err(cause) => return Err(cause.to_string()),
            }
        }
        Ok(Self { header, ticks, changes, current: Moves::default() })
    }
}

/// Writes each line as it happens, so that a crash leaves the replay that led to it.
pub struct Recorder {
    file: File,
    path: PathBuf,
}

impl Recorder {
    pub fn create(path: &Path, header: &ReplayHeader) -> Result<Self> {
        let first_line = line(header, path)?;
        if first_line.len() as u64 > (MAX_MEGABYTES / 2) << 20 {
            return Err(Error::in_file(path)(format!("the game's setup is over {} MB", MAX_MEGABYTES / 2)));
        }
        files::write(path, &first_line)?;
        Ok(Self { file: File::options().append(true).open(path).map_err(Error::in_file(path))?, path: path.to_owned() })
    }

    pub fn note(&mut self, moves: Moves) -> Result<()> {
        self.file.write_all(&line(&moves, &self.path)?).map_err(Error::in_file(&self.path))
    }
}

fn line(value: &impl Serialize, path: &Path) -> Result<Vec<u8>> {
    Ok((serde_json::to_string(value).map_err(Error::in_file(path))? + "\n").into())
}
