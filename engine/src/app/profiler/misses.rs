//! Captures that save themselves when a frame is late.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use chrono::{DateTime, Utc};

use super::capture::CaptureWriter;
use crate::error::{Error, Result};

/// The first frames build pipelines and fill pools.
const WARM_UP: Duration = Duration::from_secs(2);
/// The GPU's times for the late frame are still to come, and what followed it is worth seeing.
const AFTERMATH: Duration = Duration::from_millis(500);
const APART: Duration = Duration::from_secs(60);
const KEPT: usize = 5;
const PREFIX: &str = "miss-";
const TIME: &str = "%Y%m%d-%H%M%S";
const SUFFIX: &str = ".capture";

pub struct Misses {
    folder: PathBuf,
    budget: Duration,
    quiet_until: Duration,
    due: Option<Duration>,
}

impl Misses {
    pub fn new(folder: PathBuf, budget: Duration) -> Self {
        Self { folder, budget, quiet_until: WARM_UP, due: None }
    }

    pub fn folder(&self) -> PathBuf {
        self.folder.clone()
    }

    /// Notes a frame that ends `now`, and returns whether a capture should be saved.
    pub fn is_time_to_save(&mut self, now: Duration, frame: Duration) -> bool {
        if frame > self.budget && now >= self.quiet_until {
            self.due = Some(now + AFTERMATH);
            self.quiet_until = now + APART;
        }
        self.due.take_if(|due| now >= *due).is_some()
    }
}

pub fn keep(folder: &Path, capture: &CaptureWriter) -> Result<()> {
    let now = DateTime::<Utc>::from(SystemTime::now()).format(TIME);
    capture.save(&folder.join(format!("{PREFIX}{now}{SUFFIX}")))?;
    let names = fs::read_dir(folder).map_err(Error::in_file(folder))?;
    let names = names.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    // One that its owner has renamed, to keep it, is left alone.
    let is_ours = |name: &String| {
        let time = name.strip_prefix(PREFIX).and_then(|rest| rest.strip_suffix(SUFFIX));
        time.is_some_and(|time| chrono::NaiveDateTime::parse_from_str(time, TIME).is_ok())
    };
    let mut saved: Vec<_> = names.filter(is_ours).collect();
    saved.sort();
    saved.iter().rev().skip(KEPT).try_for_each(|old| fs::remove_file(folder.join(old))).map_err(Error::in_file(folder))
}
