//! The `replay` step.

use std::path::PathBuf;

use anyhow::{Context, Result};
use firn_engine::weather::{WeatherFile, parse_time};
use serde::Deserialize;
use toml::Value;

use super::limits::within;
use super::scene::{Inputs, as_written};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WeatherReplay {
    file: PathBuf,
    from: Option<Value>,
    hours: Option<f64>,
    /// The file from `from` on, and the hours of it to play.
    #[serde(skip)]
    pub opened: Option<(WeatherFile, f64)>,
}

impl WeatherReplay {
    pub fn open(&mut self, inputs: &mut Inputs, site: [f64; 2]) -> Result<()> {
        within("hours", self.hours.unwrap_or(0.0), 0.0..=1e6)?;
        let mut file = WeatherFile::read(inputs.add(&self.file), site)?;
        if let Some(from) = &self.from {
            file = parse_time(&as_written(from)).and_then(|time| file.starting_at(time)).context("`from`")?;
        }
        let length = file.hours() as f64;
        let left = if file.repeats() { f64::INFINITY } else { length };
        if let Some(hours) = self.hours.filter(|&hours| hours > left) {
            tracing::warn!("{}: only {left} of the {hours} hours are in the file", self.file.display());
        }
        self.opened = Some((file, self.hours.unwrap_or(length).min(left)));
        Ok(())
    }
}
