//! `firn profile`, `firn report`, `firn compare` and `firn graph`: what frames cost, and why.

mod capture;
pub mod compare;
mod floor;
pub mod graph;
mod page;
pub mod scene;
mod summary;
mod table;
mod trace;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use capture::Capture;
use summary::Summary;

#[derive(clap::Args)]
pub struct Arguments {
    /// From a game's --capture, or from the `captures` in its data folder
    capture: PathBuf,
    /// Print JSON in place of the tables
    #[arg(long)]
    json: bool,
    /// Also write one self-contained page, with a plot and the worst frames' timelines
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also write a trace for Perfetto
    #[arg(long, value_name = "FILE")]
    perfetto: Option<PathBuf>,
}

pub fn report(arguments: &Arguments) -> Result<Summary> {
    let capture = Capture::read(&arguments.capture)?;
    let summary = Summary::of(&capture);
    let write = |path: &Path, text: String| {
        let is_the_capture = path.canonicalize().ok() == arguments.capture.canonicalize().ok();
        ensure!(!is_the_capture, "{} is the capture itself", path.display());
        Ok(firn_engine::files::write(path, text.as_bytes())?)
    };
    arguments.html.iter().try_for_each(|path| write(path, page::of(&capture, &summary)))?;
    arguments.perfetto.iter().try_for_each(|path| write(path, trace::of(&capture).to_string()))?;
    let text = if arguments.json { serde_json::to_string_pretty(&summary)? } else { table::of(&summary) };
    writeln!(std::io::stdout(), "{text}")?;
    Ok(summary)
}
