//! The folder of results, which holds those of one run and may hold the user's own files too.
//!
//! A run writes into a hidden folder, and replaces the last run's results only once it has ended well. The
//! report lists a run's files, which tells them from the user's.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use firn_engine::files::{self, Output, check_outputs};
use serde_json::Value;

pub const REPORT: &str = "report.json";
pub const SERIES: &str = "series.csv";
pub const SERIES_HEADER: &str = "time,air_c,precipitation_mm,depth_m\n";
/// How the names of a record's files end.
pub const MAP_ENDINGS: [&str; 6] = ["depth.npy", "mass.npy", "sun.npy", "water.npy", "frost.npy", "ground.npy"];
pub const PICTURE_ENDING: &str = "png";
pub const CHART_ENDING: &str = "map.png";
pub const SNOW_ENDING: &str = "snow";

const DRAFTS: &str = ".firn-sim";
const MAX_REPORT_MEGABYTES: u64 = 512;

pub struct Results {
    folder: PathBuf,
    drafts: PathBuf,
    /// The names of the files that this run writes, besides the report.
    names: Vec<String>,
    inputs: Vec<PathBuf>,
    /// It keeps a second run out of the folder.
    _lock: File,
}

impl Results {
    /// Refuses a folder in which one of `names`, or the report, would replace anything but an earlier result.
    pub fn open(folder: &Path, names: Vec<String>, inputs: Vec<PathBuf>) -> Result<Self> {
        let drafts = folder.join(DRAFTS);
        let in_drafts = || drafts.display().to_string();
        fs::create_dir_all(&drafts).with_context(in_drafts)?;
        let lock = File::create(drafts.join("lock")).with_context(in_drafts)?;
        // Some file systems have no locks, and a run must work there too.
        let is_taken = matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
        ensure!(!is_taken, "{}: another run is writing to it", folder.display());
        let results = Self { folder: folder.to_owned(), drafts, names, inputs, _lock: lock };
        results.earlier_results()?;
        Ok(results)
    }

    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        Ok(files::write(&self.path_of(name), bytes)?)
    }

    /// Returns where a result is to be written by something else.
    pub fn path_of(&self, name: &str) -> PathBuf {
        self.drafts.join(name)
    }

    /// Replaces the last run's results with these, and returns the report's path.
    ///
    /// The old files go before the new report comes, and the new files follow it. So at every moment the
    /// folder's results are of one run, and its report names them.
    pub fn keep(self) -> Result<PathBuf> {
        let earlier = self.earlier_results()?;
        for name in &earlier {
            let [old, new] = [&self.folder, &self.drafts].map(|folder| folder.join(name));
            let named = || old.display().to_string();
            if new.exists() {
                fs::set_permissions(&new, fs::metadata(&old).with_context(named)?.permissions()).with_context(named)?;
            }
            if name != REPORT {
                fs::remove_file(&old).with_context(named)?;
            }
        }
        for name in [REPORT].into_iter().chain(self.names.iter().map(String::as_str)) {
            let path = self.folder.join(name);
            fs::rename(self.drafts.join(name), &path).with_context(|| path.display().to_string())?;
        }
        // Windows cannot open a folder, and its renames are journalled.
        if cfg!(unix) {
            File::open(&self.folder)
                .and_then(|folder| folder.sync_all())
                .with_context(|| self.folder.display().to_string())?;
        }
        Ok(self.folder.join(REPORT))
    }

    /// Returns the names of the files that the last run left, after checking that only they will be replaced.
    fn earlier_results(&self) -> Result<BTreeSet<String>> {
        let mut earlier = self.named_by_report();
        earlier.retain(|name| self.folder.join(name).symlink_metadata().is_ok_and(|file| file.is_file()));
        // A weather file may have been put in the place of a series.
        if !starts_with(&self.folder.join(SERIES), SERIES_HEADER) {
            earlier.remove(SERIES);
        }
        let inputs: Vec<_> = self.inputs.iter().map(PathBuf::as_path).collect();
        for name in self.names.iter().chain(&earlier).map(String::as_str).chain([REPORT]) {
            let path = self.folder.join(name);
            check_outputs(&[Output { path: &path, kind: "a result", signature: b"" }], &inputs)?;
            match path.symlink_metadata() {
                Ok(_) if !earlier.contains(name) => {
                    bail!(
                        "{}: it is no result of an earlier run, and would be lost: choose another folder",
                        path.display()
                    )
                }
                Ok(file) if file.permissions().readonly() => bail!("{}: it is read-only", path.display()),
                _ => {}
            }
        }
        Ok(earlier)
    }

    /// Returns every file that the run which wrote the folder's report may have written.
    fn named_by_report(&self) -> BTreeSet<String> {
        let bytes = files::read(&self.folder.join(REPORT), MAX_REPORT_MEGABYTES).unwrap_or_default();
        let report: Value = serde_json::from_slice(&bytes).unwrap_or_default();
        let Some(records) = report["records"].as_object().filter(|_| report["device"].is_string()) else {
            return BTreeSet::new();
        };
        if let Some(listed) = report["files"].as_array() {
            let names = listed.iter().filter_map(Value::as_str).chain([REPORT]);
            return names.filter(|name| is_plain_name(name)).map(String::from).collect();
        }
        // A report of Firn 0.1 lists no files, and it wrote no map of the ground.
        let endings =
            || MAP_ENDINGS.into_iter().filter(|ending| *ending != "ground.npy").chain([PICTURE_ENDING, CHART_ENDING]);
        let names = records.keys().flat_map(|record| endings().map(move |ending| format!("{record}.{ending}")));
        names.chain([REPORT, SERIES].map(String::from)).filter(|name| is_plain_name(name)).collect()
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }
}

impl Drop for Results {
    fn drop(&mut self) {
        // If this fails, or the program is killed, the next run takes the folder over.
        fs::remove_dir_all(&self.drafts).ok();
    }
}

/// Returns whether it names a file in the folder itself.
fn is_plain_name(name: &str) -> bool {
    Path::new(name).file_name().is_some_and(|last| last == name)
}

fn starts_with(path: &Path, text: &str) -> bool {
    let mut start = vec![0; text.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == text.as_bytes()
}
