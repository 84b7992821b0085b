//! What a game remembers of its board, so that it carries on as it was when the network is down.

use std::path::{Path, PathBuf};

use firn_engine::{Error, Result, files};
use serde::{Deserialize, Serialize};

use crate::brand::Round;
use crate::messages::{Command, EventSettings, News, Stage, StationReport};
use crate::score::random_letters;

const FILE: &str = "station.json";
const VERSION: u32 = 1;
const ID_LETTERS: usize = 16;

/// A headset or a desktop that an operator controls.
pub struct Station {
    memory: Memory,
    path: PathBuf,
    last_order: Option<u32>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Memory {
    version: u32,
    id: String,
    label: String,
    settings: EventSettings,
}

impl Station {
    /// Reads what is stored in a data folder. A damaged file is passed over, since the board will tell it all again.
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        let text = if path.exists() { files::read_text(&path, 1)? } else { "{}".into() };
        let warn = |cause: &serde_json::Error| tracing::warn!("{}: passing over it: {cause}", path.display());
        let mut memory: Memory = serde_json::from_str(&text).inspect_err(warn).unwrap_or_default();
        if memory.version > VERSION {
            return Err(Error::in_file(&path)(files::unknown_version(memory.version, VERSION)));
        }
        if memory.id.len() != ID_LETTERS {
            memory.id = random_letters(ID_LETTERS);
        }
        Ok(Self { memory, path, last_order: None })
    }

    /// Returns the name that the operator knows it by. It is empty until a board has been reached.
    pub fn label(&self) -> &str {
        &self.memory.label
    }

    /// Returns the operator's last choices.
    pub fn settings(&self) -> EventSettings {
        let settings = self.memory.settings;
        EventSettings { round: settings.round.filter(|round| Round::SECONDS.contains(&round.seconds)), ..settings }
    }

    /// Describes it for the board. The link adds the battery.
    pub fn report(&self, stage: Stage, is_paused: bool) -> StationReport {
        StationReport { id: self.memory.id.clone(), stage, is_paused, battery: None, last_order: self.last_order }
    }

    /// Stores what has changed, and returns the operator's command if there is a new one.
    pub fn hear(&mut self, news: &News) -> Option<Command> {
        let orders = news.orders.as_ref()?;
        let memory =
            Memory { version: VERSION, label: orders.label.clone(), settings: orders.settings, ..self.memory.clone() };
        if memory != self.memory {
            self.memory = memory;
            if let Err(cause) = files::write(&self.path, serde_json::json!(self.memory).to_string().as_bytes()) {
                tracing::warn!("the operator's settings will not outlast a restart: {cause}");
            }
        }
        let order = orders.order.filter(|order| Some(order.id) != self.last_order)?;
        self.last_order = Some(order.id);
        Some(order.command)
    }
}
