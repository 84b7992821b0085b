//! `firn compare`: whether one build is slower than another, and where.

mod judge;
mod run;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use judge::{Finding, Judge, Verdict};
use run::Run;

use super::SLOWER;
use super::capture::Capture;
use super::table::printable;

const MIN_FRAMES: usize = 100;

#[derive(clap::Args)]
pub struct CompareArguments {
    /// The capture from before, or a folder of several runs' .capture files
    a: PathBuf,
    /// The same from after. If it is slower, the exit code is 3
    b: PathBuf,
    /// A change in a mean of up to this many percent is no change
    #[arg(long, value_name = "PERCENT", default_value_t = 2.0)]
    tolerance: f64,
    /// How far this machine's speed may differ between two runs. Several runs a side show it for themselves
    #[arg(long, value_name = "PERCENT", default_value_t = 30.0)]
    drift: f64,
    /// Compare them even if their scenes, sizes, seeds or flags differ
    #[arg(long)]
    any_scene: bool,
    /// Print JSON in place of the table
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &CompareArguments) -> Result<ExitCode> {
    let &CompareArguments { tolerance, drift, .. } = arguments;
    for (flag, percent) in [("tolerance", tolerance), ("drift", drift)] {
        ensure!((0.0..=100.0).contains(&percent), "--{flag} is {percent}, but must be 0 to 100");
    }
    let [a, b] = [runs_in(&arguments.a)?, runs_in(&arguments.b)?];
    check_alike(&a.iter().chain(&b).collect::<Vec<_>>(), arguments.any_scene)?;
    ensure!((a.len() > 1) == (b.len() > 1), "give one run on each side, or several on each");

    let runs = [&a, &b].map(|captures| captures.iter().map(Run::of).collect::<Vec<_>>());
    let judge = Judge { sides: [&runs[0], &runs[1]], tolerance: tolerance / 100.0, drift: drift / 100.0 };
    let findings = judge.findings();
    let has = |verdict| findings.iter().any(|finding| finding.verdict == verdict);
    if arguments.json {
        let json =
            serde_json::json!({ "slower": has(Verdict::Slower), "runs": [a.len(), b.len()], "findings": findings });
        println!("{json:#}");
    } else {
        let header = &a[0].header;
        let heading = format!("{:<28}{:>12}{:>12}{:>10}", "Ms, or counts in a frame", "A", "B", "change");
        for line in [header.title()].into_iter().chain(header.scene()).chain([heading]).chain(findings.iter().map(row))
        {
            println!("{}", printable(&line));
        }
    }
    if has(Verdict::Unsure) && !has(Verdict::Slower) {
        tracing::warn!(
            "that may be the machine's drift. To tell, run both builds by turns, and compare two folders of runs"
        );
    }
    Ok(if has(Verdict::Slower) { ExitCode::from(SLOWER) } else { ExitCode::SUCCESS })
}

fn check_alike(captures: &[&Capture], any_scene: bool) -> Result<()> {
    let title = captures[0].header.title();
    for Capture { header, frames } in captures {
        ensure!(header.title() == title, "these are not alike: {title:?} and {:?}", header.title());
        ensure!(
            frames.len() >= MIN_FRAMES,
            "a capture has {} frames, and it takes {MIN_FRAMES} to compare",
            frames.len()
        );
    }
    let scenes: Vec<_> = captures.iter().filter_map(|capture| capture.header.scene()).collect();
    for pair in scenes.windows(2).filter(|_| !any_scene) {
        ensure!(
            pair[0] == pair[1],
            "these are not of one scene: {:?} and {:?}. --any-scene compares them",
            pair[0],
            pair[1]
        );
    }
    if scenes.len() < captures.len() {
        tracing::warn!(
            "a capture from the first release does not say what it is of, so these may be of different scenes"
        );
    }
    Ok(())
}

fn row(Finding { name, a, b, verdict, causes }: &Finding) -> String {
    let change = if *a == 0.0 { String::new() } else { format!("{:+.1}%", (b / a - 1.0) * 100.0) };
    let verdict = match verdict {
        Verdict::Slower => "slower",
        Verdict::Faster => "faster",
        Verdict::Same => "no change found",
        Verdict::Unsure => "cannot tell",
    };
    let causes: String = causes.iter().map(|(zone, ms)| format!(", {zone} +{ms:.2} ms")).collect();
    format!("{name:<28}{a:>12.3}{b:>12.3}{change:>10}  {verdict}{causes}")
}

fn runs_in(path: &Path) -> Result<Vec<Capture>> {
    if !path.is_dir() {
        return Ok(vec![Capture::read(path)?]);
    }
    let files = path.read_dir().with_context(|| path.display().to_string())?.flatten().map(|entry| entry.path());
    let files =
        files.filter(|file| file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("capture")));
    let runs: Vec<_> = files.map(|file| Capture::read(&file)).collect::<Result<_>>()?;
    ensure!(!runs.is_empty(), "{} holds no .capture file", path.display());
    Ok(runs)
}
