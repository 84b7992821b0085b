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

use anyhow::Result;
use capture::Capture;
use firn_engine::files::{self, Output, check_outputs};
use summary::Summary;

#[derive(clap::Args)]
pub struct ProfileArguments {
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

pub fn report(arguments: &ProfileArguments) -> Result<Summary> {
    let page = arguments.html.as_deref().map(|path| Output {
        path,
        kind: "a report's page",
        signature: page::START.as_bytes(),
    });
    let trace =
        arguments.perfetto.as_deref().map(|path| Output { path, kind: "a trace", signature: b"{\"traceEvents\":" });
    check_outputs(&page.into_iter().chain(trace).collect::<Vec<_>>(), &[&arguments.capture])?;

    let capture = Capture::read(&arguments.capture)?;
    let summary = Summary::of(&capture);
    if let Some(path) = &arguments.html {
        files::write(path, page::of(&capture, &summary).as_bytes())?;
    }
    if let Some(path) = &arguments.perfetto {
        files::write(path, trace::of(&capture).to_string().as_bytes())?;
    }
    let text = if arguments.json { serde_json::to_string_pretty(&summary)? } else { table::of(&summary) };
    writeln!(std::io::stdout(), "{text}")?;
    Ok(summary)
}
