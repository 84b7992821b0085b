//! `firn profile`, `firn report`, `firn compare` and `firn graph`: what frames cost, and why.

mod budget;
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
use std::process::ExitCode;

use anyhow::{Result, ensure};
use budget::Budget;
use capture::Capture;
use firn_engine::files::{self, Output, check_outputs};
use summary::Summary;

use crate::install::report::DeviceReport;

/// This exit status is apart from 1 and 2, which mean that nothing was judged.
const SLOWER: u8 = 3;

#[derive(clap::Args)]
pub struct ProfileArguments {
    /// From a game's --capture, from the `captures` in its data folder, or from `firn install --check`
    capture: PathBuf,
    #[command(flatten)]
    options: ReportOptions,
    /// Also time a flat fill of its size on this GPU, which is the least that the smooth look can take
    #[arg(long, conflicts_with = "json")]
    fill: bool,
    /// Also write one self-contained page, with a plot and the worst frames' timelines
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also write a trace for Perfetto
    #[arg(long, value_name = "FILE")]
    perfetto: Option<PathBuf>,
}

/// What `firn report` and `firn profile` both take.
#[derive(clap::Args)]
pub struct ReportOptions {
    /// Print JSON in place of the tables
    #[arg(long)]
    json: bool,
    /// Exit with 3 if a time, a counter or a zone passes this, such as frame.p99=8. Give it once for each
    #[arg(long, value_name = "NAME.STATISTIC=LIMIT")]
    budget: Vec<Budget>,
}

/// Runs `firn report`. A device report is described first, and has no frames if the game crashed.
pub fn open(arguments: &ProfileArguments, gpu: Option<String>) -> Result<ExitCode> {
    let (device, capture) = Capture::read_with_device(&arguments.capture)?;
    let summary = capture.map(|capture| summarise(arguments, &capture)).transpose()?;
    let text = match (device, arguments.options.json) {
        (None, true) => serde_json::to_string_pretty(&summary)?,
        (Some(device), true) => {
            let device = DeviceReport { capture: None, ..device };
            serde_json::to_string_pretty(&serde_json::json!({ "device": device, "frames": summary }))?
        }
        (device, false) => {
            let parts = device.iter().map(DeviceReport::describe).chain(summary.iter().map(table::of));
            parts.collect::<Vec<_>>().join("\n")
        }
    };
    writeln!(std::io::stdout(), "{text}")?;
    let Some(summary) = summary else {
        let wants_frames = arguments.fill
            || arguments.html.is_some()
            || arguments.perfetto.is_some()
            || !arguments.options.budget.is_empty();
        ensure!(!wants_frames, "the device report has no frames");
        return Ok(ExitCode::SUCCESS);
    };
    if arguments.fill {
        writeln!(std::io::stdout(), "\n{}", floor::describe(&summary, gpu)?)?;
    }
    budget::check(&arguments.options.budget, &summary)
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
