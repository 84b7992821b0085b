//! The record of a headset's last start: what it found, what it went without, and how far it got.
//!
//! It is on the disk before the driver is touched, so the next start knows of a crash that left no other trace.
#![allow(missing_docs, reason = "it is public only for `firn`, and `docs/formats.md` describes the file")]

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::safe_mode::{self, FALLBACKS, SafeMode};
use crate::error::{Error, Result};
use crate::files;

const VERSION: u32 = 1;
const MAX_QUALITY_CHANGES: usize = 200;

/// What `start.json` in a headset's data folder holds.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StartRecord {
    firn_start: u32,
    pub engine_version: String,
    pub outcome: Outcome,
    pub error: Option<String>,
    /// The number of starts in a row that failed before the safe modes were found that are now in use.
    pub failed_starts: usize,
    pub safe_modes: BTreeSet<SafeMode>,
    pub hardware: Hardware,
    /// The seconds of play at each change, and the level that it led to.
    pub quality: Vec<(f32, Value)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// It has not drawn the game yet. If this is what the next start finds, it crashed or hung.
    Starting,
    Running,
    #[default]
    Ended,
    /// A file or a setting was at fault, which no safe mode would mend.
    Refused,
    Failed,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Hardware {
    pub headset: String,
    pub runtime: String,
    pub gpu: String,
    pub driver: String,
    pub eye_size: [u32; 2],
    pub openxr_extensions: Vec<String>,
    pub vulkan_extensions: Vec<String>,
    /// Each thing that was wanted and not had, and what is done in its place.
    pub fallbacks: Vec<String>,
}

impl StartRecord {
    pub const FILE: &str = "start.json";
}

/// Clones share one record.
#[derive(Clone)]
pub struct StartLog(Arc<SharedRecord>);

struct SharedRecord {
    path: PathBuf,
    record: Mutex<StartRecord>,
    /// It is held while writing, so that the frame thread never waits for the disk behind `record`.
    writing: Mutex<()>,
}

impl StartLog {
    /// Chooses this start's safe modes, and notes that it has begun. After a failure, `pipeline_cache` is deleted.
    pub fn begin(data_folder: &Path, pipeline_cache: Option<&Path>) -> Result<Self> {
        let path = data_folder.join(StartRecord::FILE);
        let last = files::read(&path, 1).ok().and_then(|bytes| serde_json::from_slice::<StartRecord>(&bytes).ok());
        let last = last.unwrap_or_default();
        let has_failed = matches!(last.outcome, Outcome::Starting | Outcome::Failed);
        let failed_starts = last.failed_starts.saturating_add(has_failed.into()) % FALLBACKS.len();
        if let Some(cache) = pipeline_cache.filter(|_| has_failed) {
            std::fs::remove_file(cache).ok();
        }
        let record = StartRecord {
            firn_start: VERSION,
            engine_version: env!("CARGO_PKG_VERSION").into(),
            outcome: Outcome::Starting,
            failed_starts,
            safe_modes: FALLBACKS[failed_starts].iter().copied().collect(),
            ..StartRecord::default()
        };
        let log = Self(Arc::new(SharedRecord { path, record: Mutex::new(record), writing: Mutex::new(()) }));
        let chosen = safe_mode::read(data_folder).inspect_err(|error| log.end(Some(error)))?;
        log.record().safe_modes.extend(chosen);
        let names: Vec<_> = log.safe_modes().into_iter().map(SafeMode::name).collect();
        if !names.is_empty() {
            tracing::warn!("safe modes, after {failed_starts} failed starts: {}", names.join(", "));
        }
        log.save();
        Ok(log)
    }

    pub fn safe_modes(&self) -> BTreeSet<SafeMode> {
        self.record().safe_modes.clone()
    }

    pub fn describe(&self, hardware: Hardware) {
        self.record().hardware = hardware;
        self.save();
    }

    /// Notes that the game has been drawn. It is not saved yet.
    pub fn note_running(&self) {
        self.record().outcome = Outcome::Running;
    }

    /// Notes a change of quality. It is not saved yet.
    pub fn note_quality(&self, seconds: f32, quality: impl Serialize) {
        let changes = &mut self.record().quality;
        changes.truncate(MAX_QUALITY_CHANGES - 1);
        changes.push((seconds, serde_json::to_value(quality).unwrap_or_default()));
    }

    pub fn end(&self, error: Option<&Error>) {
        let mut record = self.record();
        record.error = error.map(Error::to_string);
        record.outcome = match error {
            None => Outcome::Ended,
            Some(Error::File { .. } | Error::Invalid(_)) => Outcome::Refused,
            Some(_) => Outcome::Failed,
        };
        drop(record);
        self.save();
    }

    /// A full disk must not stop the game, so a failure is only logged.
    pub fn save(&self) {
        let _turn = self.0.writing.lock();
        let path = &self.0.path;
        let json = serde_json::to_vec_pretty(&*self.record()).map_err(Error::in_file(path));
        json.and_then(|json| files::write(path, &json)).unwrap_or_else(|cause| tracing::warn!("{cause}"));
    }

    fn record(&self) -> MutexGuard<'_, StartRecord> {
        self.0.record.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn each_failed_start_tries_a_safer_path_and_the_one_that_works_is_kept() {
        let data = tempfile::tempdir().unwrap();
        let cache = data.path().join("pipelines.cache");
        let begin = || StartLog::begin(data.path(), Some(&cache)).unwrap();
        let modes_of = |failed: usize| FALLBACKS[failed].iter().copied().collect::<BTreeSet<_>>();
        fs::write(&cache, "").unwrap();
        begin().end(Some(&Error::Invalid("a bad brand".into())));
        assert_eq!(begin().safe_modes(), modes_of(0));
        assert!(cache.exists());

        // That start left no word, as after a crash in the driver.
        let second = begin();
        assert_eq!(second.safe_modes(), modes_of(1));
        assert!(!cache.exists());
        second.end(Some(&Error::DeviceLost));
        let third = begin();
        assert_eq!(third.safe_modes(), modes_of(2));
        third.note_running();
        third.save();
        // Android kills a game that is running without a word, too.
        begin().end(None);
        assert_eq!([(); 4].map(|()| begin().safe_modes()), [2, 3, 4, 0].map(modes_of));
    }

    #[test]
    fn a_file_sets_modes_however_it_was_typed_and_a_wrong_word_is_named() {
        let data = tempfile::tempdir().unwrap();
        let begin_with = |text: &str| {
            fs::write(data.path().join(SafeMode::FILE), text).unwrap();
            StartLog::begin(data.path(), None)
        };
        let error = begin_with("silent quiet").err().unwrap().to_string();
        assert!(error.contains("safe-modes.txt: quiet is not one of optimised-shaders"), "{error}");
        assert!(fs::read_to_string(data.path().join(StartRecord::FILE)).unwrap().contains("quiet is not"));
        let modes = begin_with("\u{feff}Silent,\r\n\r\nFULL_PRECISION;\n").unwrap().safe_modes();
        assert_eq!(modes, [SafeMode::FullPrecision, SafeMode::Silent].into());
    }
}
