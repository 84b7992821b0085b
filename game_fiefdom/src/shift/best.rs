//! The best score of each district, which is kept in the data folder.

use std::collections::BTreeMap;
use std::path::Path;

use firn_engine::{Error, Result, files};
use serde::{Deserialize, Serialize};

const FILE: &str = "shifts.json";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct BestScores {
    version: u32,
    best: BTreeMap<String, u32>,
}

fn read_all(path: &Path) -> Result<BestScores> {
    if !path.exists() {
        return Ok(BestScores { version: VERSION, best: BTreeMap::new() });
    }
    let fields: serde_json::Value = files::read_text(path, 1)?.parse().map_err(Error::in_file(path))?;
    if fields["version"] != VERSION {
        return Err(Error::in_file(path)(files::unknown_version(&fields["version"], VERSION)));
    }
    serde_json::from_value(fields).map_err(Error::in_file(path))
}

pub fn read(data: &Path, district: &str) -> Option<u32> {
    read_all(&data.join(FILE)).inspect_err(|error| tracing::warn!("{error}")).ok()?.best.remove(district)
}

/// Keeps a score if it is the district's best. A file that cannot be understood is never replaced.
pub fn write(data: &Path, district: &str, score: u32) -> Result<()> {
    let path = &data.join(FILE);
    let mut scores = read_all(path)?;
    let best = scores.best.entry(district.to_owned()).or_default();
    *best = score.max(*best);
    files::write(path, &serde_json::to_vec_pretty(&scores).map_err(Error::in_file(path))?)
}
