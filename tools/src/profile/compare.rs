//! Whether one capture is slower than another, beyond their noise.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};

use super::capture::{Capture, Frame, Header};
use super::summary::{MEASURES, Measure};
use super::table::printable;

const LEAST_FRAMES: usize = 100;
/// The first tenth of a run builds pipelines and fills pools.
const WARM_UP_PARTS: usize = 10;
/// Neighbouring frames rise and fall together, so they are resampled in stretches.
const STRETCHES: usize = 20;
const RESAMPLES: usize = 2000;
/// Apart from 1 and 2, which mean that there was no comparison.
const SLOWER: u8 = 3;

#[derive(clap::Args)]
pub struct Arguments {
    /// The capture from before
    a: PathBuf,
    /// The capture from after. If it is slower, the exit code is 3
    b: PathBuf,
    /// A change of up to this many percent is no change
    #[arg(long, value_name = "PERCENT", default_value_t = 2.0)]
    tolerance: f64,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let tolerance = arguments.tolerance;
    ensure!((0.0..=100.0).contains(&tolerance), "--tolerance is {tolerance}, but must be 0 to 100");
    let [a, b] = [Capture::read(&arguments.a)?, Capture::read(&arguments.b)?];
    let titles = [&a.header, &b.header].map(Header::title);
    ensure!(titles[0] == titles[1], "these are not alike: {:?} and {:?}", titles[0], titles[1]);
    let fewest = a.frames.len().min(b.frames.len());
    ensure!(fewest >= LEAST_FRAMES, "a capture has {fewest} frames, and it takes {LEAST_FRAMES} to compare");

    println!("{}", printable(&titles[0]));
    println!("{:<8}{:>10}{:>10}{:>10}  95% interval", "Mean ms", "A", "B", "change");
    let mut is_slower = false;
    for &(name, measure) in &MEASURES[..3] {
        let stretches = [&a, &b].map(|capture| stretch_means(&capture.frames, measure));
        let [before, after] = stretches.each_ref().map(|means| mean(means));
        let [low, high] = interval(&stretches, a.frames.len() == b.frames.len());
        is_slower |= low > tolerance;
        let verdict = match () {
            () if low > tolerance => "slower",
            () if high < -tolerance => "faster",
            () => "no change found",
        };
        let change = percent(before, after);
        println!("{name:<8}{before:>10.3}{after:>10.3}{change:>+9.1}%  {low:+.1}% to {high:+.1}%: {verdict}");
    }
    Ok(if is_slower { ExitCode::from(SLOWER) } else { ExitCode::SUCCESS })
}

fn stretch_means(frames: &[Frame], measure: Measure) -> Vec<f64> {
    let values: Vec<_> = frames[frames.len() / WARM_UP_PARTS..].iter().map(measure).collect();
    let edge = |nth: usize| values.len() * nth / STRETCHES;
    (0..STRETCHES).map(|nth| mean(&values[edge(nth)..edge(nth + 1)])).collect()
}

/// Runs of one length are taken to be of one scene, and paired, so that its own ups and downs cancel.
fn interval([a, b]: &[Vec<f64>; 2], are_paired: bool) -> [f64; 2] {
    let mut dice = fastrand::Rng::with_seed(0);
    let mut resample = || {
        let picks = (0..STRETCHES).map(|_| {
            let first = dice.usize(..STRETCHES);
            (a[first], b[if are_paired { first } else { dice.usize(..STRETCHES) }])
        });
        let (before, after) = picks.fold((0.0, 0.0), |sum, pick| (sum.0 + pick.0, sum.1 + pick.1));
        percent(before, after)
    };
    let mut changes: Vec<_> = (0..RESAMPLES).map(|_| resample()).collect();
    changes.sort_by(f64::total_cmp);
    [changes[RESAMPLES / 40], changes[RESAMPLES - 1 - RESAMPLES / 40]]
}

fn percent(before: f64, after: f64) -> f64 {
    if before == after { 0.0 } else { (after / before - 1.0) * 100.0 }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}
