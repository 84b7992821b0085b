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
use std::path::PathBuf;

use anyhow::{Result, ensure};
use capture::Capture;
use firn_engine::files::{self, Output, check_outputs};
use summary::Summary;

use crate::install::report::DeviceReport;

#[derive(clap::Args)]
pub struct ProfileArguments {
    /// From a game's --capture, from the `captures` in its data folder, or from `firn install --check`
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

/// Runs `firn report`. A device report is described first, and has no frames if the game crashed.
pub fn open(arguments: &ProfileArguments) -> Result<()> {
    let (device, capture) = Capture::read_with_device(&arguments.capture)?;
    let Some(device) = device else { return capture.map_or(Ok(()), |capture| print(arguments, &capture).map(drop)) };
    let summary = capture.map(|capture| summarise(arguments, &capture)).transpose()?;
    let text = if arguments.json {
        let device = DeviceReport { capture: None, ..device };
        serde_json::to_string_pretty(&serde_json::json!({ "device": device, "frames": summary }))?
    } else {
        format!("{}\n{}", device.describe(), summary.as_ref().map(table::of).unwrap_or_default())
    };
    writeln!(std::io::stdout(), "{text}")?;
    let wants_frames = arguments.html.is_some() || arguments.perfetto.is_some();
    ensure!(summary.is_some() || !wants_frames, "the device report has no frames to write");
    Ok(())
}

pub fn report(arguments: &ProfileArguments) -> Result<Summary> {
    print(arguments, &Capture::read(&arguments.capture)?)
}

fn print(arguments: &ProfileArguments, capture: &Capture) -> Result<Summary> {
    let summary = summarise(arguments, capture)?;
    let text = if arguments.json { serde_json::to_string_pretty(&summary)? } else { table::of(&summary) };
    writeln!(std::io::stdout(), "{text}")?;
    Ok(summary)
}

/// Also writes the page and the trace, if they are asked for.
fn summarise(arguments: &ProfileArguments, capture: &Capture) -> Result<Summary> {
    let page = arguments.html.as_deref().map(|path| Output {
        path,
        kind: "a report's page",
        signature: page::START.as_bytes(),
    });
    let trace =
        arguments.perfetto.as_deref().map(|path| Output { path, kind: "a trace", signature: b"{\"traceEvents\":" });
    check_outputs(&page.into_iter().chain(trace).collect::<Vec<_>>(), &[&arguments.capture])?;

    let summary = Summary::of(capture);
    if let Some(path) = &arguments.html {
        files::write(path, page::of(capture, &summary).as_bytes())?;
    }
    if let Some(path) = &arguments.perfetto {
        files::write(path, trace::of(capture).to_string().as_bytes())?;
    }
    Ok(summary)
}
