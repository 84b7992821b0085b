//! Whether one capture is slower than another, beyond their noise.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::{Data, OrderStatistics, Statistics};

use super::capture::{Capture, FrameRecord};
use super::summary::{MEASURES, Measure};
use super::table::printable;

const MIN_FRAMES: usize = 100;
/// The first teindex of a run builds pipelines and fills pools.
const WARM_UP_PARTS: usize = 10;
/// Neighbouring frames rise and fall together, so they are resampled in stretches.
const STRETCHES: usize = 20;
const RESAMPLES: usize = 2000;
/// The quantiles between which 95% lies.
const INTERVAL: [f64; 2] = [0.025, 0.975];
/// This exit status is apart from 1 and 2, which mean that there was no comparison.
const SLOWER: u8 = 3;

#[derive(clap::Args)]
pub struct CompareArguments {
    /// The capture from before, or a folder of several runs' .capture files
    a: PathBuf,
    /// The same from after. If it is slower, the exit code is 3
    b: PathBuf,
    /// A change of up to this many percent is no change
    #[arg(long, value_name = "PERCENT", default_value_t = 2.0)]
    tolerance: f64,
}

pub fn run(arguments: &CompareArguments) -> Result<ExitCode> {
    let tolerance = arguments.tolerance;
    ensure!((0.0..=100.0).contains(&tolerance), "--tolerance is {tolerance}, but must be 0 to 100");
    let [a, b] = [runs_in(&arguments.a)?, runs_in(&arguments.b)?];
    let title = a[0].header.title();
    for Capture { header, frames } in a.iter().chain(&b) {
        ensure!(header.title() == title, "these are not alike: {title:?} and {:?}", header.title());
        ensure!(
            frames.len() >= MIN_FRAMES,
            "a capture has {} frames, and it takes {MIN_FRAMES} to compare",
            frames.len()
        );
    }
    ensure!((a.len() > 1) == (b.len() > 1), "give one run on each side, or several on each");

    println!("{}", printable(&title));
    println!("{:<8}{:>10}{:>10}{:>10}  95% interval", "Mean ms", "A", "B", "change");
    let mut is_slower = false;
    for &(name, measure) in &MEASURES[..3] {
        let stretches =
            [&a, &b].map(|runs| runs.iter().map(|run| stretch_means(&run.frames, measure)).collect::<Vec<_>>());
        let runs = stretches.each_ref().map(|runs| runs.iter().map(Statistics::mean).collect::<Vec<_>>());
        let [before, after] = runs.each_ref().map(Statistics::mean);
        let [low, high] = match stretches.each_ref().map(Vec::as_slice) {
            [[before], [after]] => interval([before, after], a[0].frames.len() == b[0].frames.len()),
            _ => interval_across_runs(&runs)?,
        };
        is_slower |= low > tolerance;
        let verdict = if low > tolerance {
            "slower"
        } else if high < -tolerance {
            "faster"
        } else {
            "no change found"
        };
        let change = percent(before, after);
        println!("{name:<8}{before:>10.3}{after:>10.3}{change:>+9.1}%  {low:+.1}% to {high:+.1}%: {verdict}");
    }
    if a.len() == 1 {
        tracing::info!("one run each cannot tell a change from a drift of the machine: two folders of runs can");
    }
    Ok(if is_slower { ExitCode::from(SLOWER) } else { ExitCode::SUCCESS })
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

/// Returns Student's interval, with each run as one sample, and with the degrees of freedom of the smaller side.
fn interval_across_runs(sides: &[Vec<f64>; 2]) -> Result<[f64; 2]> {
    let [before, after] = sides.each_ref().map(Statistics::mean);
    let error = sides.iter().map(|runs| runs.variance() / runs.len() as f64).sum::<f64>().sqrt();
    let student = StudentsT::new(0.0, 1.0, (sides[0].len().min(sides[1].len()) - 1) as f64)?;
    Ok(INTERVAL.map(|share| percent(before, after + student.inverse_cdf(share) * error)))
}

fn stretch_means(frames: &[FrameRecord], measure: Measure) -> Vec<f64> {
    let values: Vec<_> = frames[frames.len() / WARM_UP_PARTS..].iter().map(measure).collect();
    let edge = |index: usize| values.len() * index / STRETCHES;
    (0..STRETCHES).map(|index| values[edge(index)..edge(index + 1)].iter().mean()).collect()
}

/// Runs of one length are taken to be of one scene, and paired, so that its own ups and downs cancel.
fn interval([a, b]: [&[f64]; 2], are_paired: bool) -> [f64; 2] {
    let mut rng = fastrand::Rng::with_seed(0);
    let mut resample = || {
        let picks = (0..STRETCHES).map(|_| {
            let first = rng.usize(..STRETCHES);
            (a[first], b[if are_paired { first } else { rng.usize(..STRETCHES) }])
        });
        let (before, after) = picks.fold((0.0, 0.0), |sum, pick| (sum.0 + pick.0, sum.1 + pick.1));
        percent(before, after)
    };
    let mut changes = Data::new((0..RESAMPLES).map(|_| resample()).collect::<Vec<_>>());
    INTERVAL.map(|share| changes.quantile(share))
}

fn percent(before: f64, after: f64) -> f64 {
    if before == after { 0.0 } else { (after / before - 1.0) * 100.0 }
}
