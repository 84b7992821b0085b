//! Dug yards that wait on the disk until a board has them. They are too large to keep in the records.

use std::fs;
use std::path::{Path, PathBuf};

use firn_engine::files;

use crate::messages::DugYard;
use crate::score::PlayedRound;

const FOLDER: &str = "yards";

/// The folder of yards beside a game's records. Losing one costs only the picture on a card, so failures are warnings.
#[derive(Clone)]
pub struct WaitingYards(PathBuf);

impl WaitingYards {
    /// `folder` holds the records.
    pub fn beside(folder: &Path) -> Self {
        Self(folder.join(FOLDER))
    }

    /// Returns the round with its yard, if that is here.
    pub fn attach(&self, played: PlayedRound) -> PlayedRound {
        let read = |path: PathBuf| serde_json::from_slice(&files::read(&path, 1).ok()?).ok().filter(DugYard::is_sound);
        PlayedRound { yard: self.path_of(&played).and_then(read), ..played }
    }

    pub(crate) fn store(&self, played: &PlayedRound) {
        let Some((path, yard)) = self.path_of(played).zip(played.yard.as_ref()) else { return };
        if let Err(cause) = files::write(&path, serde_json::json!(yard).to_string().as_bytes()) {
            tracing::warn!("could not save a yard for its card: {cause}");
        }
    }

    pub(crate) fn remove(&self, played: &PlayedRound) {
        if let Some(path) = self.path_of(played).filter(|_| played.yard.is_some()) {
            fs::remove_file(path).ok();
        }
    }

    /// The first version's ids hold a name, and so may not be a file's.
    fn path_of(&self, played: &PlayedRound) -> Option<PathBuf> {
        let id = &played.round.id;
        id.bytes().all(|letter| letter.is_ascii_alphanumeric()).then(|| self.0.join(format!("{id}.json")))
    }
}
