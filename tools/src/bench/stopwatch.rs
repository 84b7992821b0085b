//! Timing one tick's work with every cost counted. `tools/peers` includes this file too.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use firn_engine::graph::Frame;
use firn_engine::render::SurfaceCache;
use firn_engine::snow::Snow;

pub const TICK_SECONDS: f32 = 1.0 / 72.0;
/// These passes are there only so that the CPU can answer queries.
const READBACK_PASSES: [&str; 2] = ["summarise", "readback"];

#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub gpu: Duration,
    pub readback: Duration,
    /// This is the frame thread's, to record, submit, retire and take in the results. Workers' time is not in it.
    pub cpu: Duration,
}

impl Cost {
    pub fn all_in(self) -> Duration {
        self.gpu + self.readback + self.cpu
    }
}

/// Times what `record` does, in a submission of its own.
///
/// An idle card slows itself several times over, so the frame must hold a long pass, which goes first. All that was
/// submitted before that must have finished.
pub fn time(frame: &mut Frame, record: impl FnOnce(&mut Frame) -> Result<()>) -> Result<Cost> {
    run(frame, |_| Ok(()))?;
    let cost = run(frame, record)?;
    frame.finish()?;
    Ok(cost)
}

/// Submits, and then polls. A thread that slept instead would be slow when it woke.
fn run(frame: &mut Frame, record: impl FnOnce(&mut Frame) -> Result<()>) -> Result<Cost> {
    let passes_before = frame.counters().passes;
    let started = Instant::now();
    record(frame)?;
    frame.submit()?;
    let mut cost = Cost { cpu: started.elapsed(), ..Cost::default() };
    // Of the polls, only the one that finds the GPU done counts. A game would be busy with other things until then.
    let mut last_poll = Duration::ZERO;
    while !frame.is_idle() {
        let started = Instant::now();
        frame.poll()?;
        last_poll = started.elapsed();
        std::thread::yield_now();
    }
    cost.cpu += last_poll;
    // With no new passes, the times would be those of the frame before.
    ensure!(frame.counters().passes > passes_before, "the work that was to be timed recorded no pass");
    ensure!(!frame.pass_times().is_empty(), "this device gives no timestamps");
    for pass in frame.pass_times() {
        *if READBACK_PASSES.contains(&pass.name) { &mut cost.readback } else { &mut cost.gpu } += pass.time;
    }
    Ok(cost)
}

/// Times a `change` to the snow: its tick, the refresh of the drawn surface, and the later ticks that take in its results.
pub fn time_tick(
    frame: &mut Frame,
    (snow, surfaces): (&mut Snow, &mut SurfaceCache),
    change: impl FnOnce(&mut Frame, &mut Snow) -> Result<()>,
) -> Result<Cost> {
    let mut cost = time(frame, |frame| {
        change(frame, snow)?;
        snow.tick(frame, TICK_SECONDS)?;
        Ok(surfaces.update(frame, &[snow])?)
    })?;
    let started = Instant::now();
    while !snow.is_at_rest() {
        snow.tick_blocking(frame, TICK_SECONDS)?;
    }
    cost.cpu += started.elapsed();
    Ok(cost)
}
