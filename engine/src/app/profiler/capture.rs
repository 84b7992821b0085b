//! The capture file, which `docs/formats.md` describes.

use std::collections::VecDeque;
use std::path::Path;
use std::time::{Duration, Instant};

use serde::Serialize;
use serde_json::{Value, json};

use super::subject::Subject;
use crate::error::{Error, Result};
use crate::files;
use crate::graph::Frame;
use crate::profile::{Awaited, Counters, Timed, Waited, ZoneSpan};

const VERSION: u32 = 1;

pub struct CaptureWriter {
    pub header: CaptureHeader,
    pub origin: Instant,
    pub costs: VecDeque<Cost>,
}

#[derive(Clone, Serialize)]
pub struct CaptureHeader {
    firn_capture: u32,
    game: &'static str,
    gpu: String,
    cores: usize,
    software: bool,
    debug: bool,
    pub budget_ms: f64,
    pub subject: Subject,
}

pub struct Cost {
    pub number: u64,
    pub start: Instant,
    pub wall: Duration,
    pub cpu: Duration,
    pub waited: Waited,
    pub spans: Vec<ZoneSpan>,
    pub results: Vec<Awaited>,
    pub submissions: Vec<Timed>,
    /// The running totals before and after the frame.
    pub counters: [Counters; 2],
}

impl Cost {
    pub fn counts(&self) -> impl Iterator<Item = (&'static str, u64)> {
        let [before, after] = self.counters.map(|counters| counters.named());
        before.into_iter().zip(after).map(|((name, before), (_, after))| (name, after - before))
    }
}

impl CaptureHeader {
    pub fn new(frame: &Frame, game: &'static str, budget: Duration) -> Self {
        Self {
            firn_capture: VERSION,
            game,
            gpu: frame.gpu().name.clone(),
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            software: frame.gpu().software,
            debug: cfg!(debug_assertions),
            budget_ms: ms(budget),
            subject: Subject::default(),
        }
    }
}

impl CaptureWriter {
    pub fn save(&self, path: &Path) -> Result<()> {
        let mut text = serde_json::to_string(&self.header).map_err(Error::in_file(path))? + "\n";
        text.extend(self.costs.iter().map(|cost| format!("{}\n", self.line(cost))));
        files::write(path, text.as_bytes())
    }

    fn line(&self, cost: &Cost) -> Value {
        let at = |time: Instant| ms(time - self.origin);
        let zone = |span: &ZoneSpan| {
            json!({
                "name": span.name, "thread": &*span.thread, "start_ms": at(span.start), "ms": ms(span.length),
                "queued_ms": span.queued.map(ms),
            })
        };
        let submission = |timed: &Timed| {
            let passes: Vec<_> = timed.passes.iter().map(|pass| (pass.name, ms(pass.time))).collect();
            json!({ "start_ms": at(timed.sent), "passes": passes })
        };
        let result =
            |result: &Awaited| json!({ "name": result.name, "start_ms": at(result.start), "ms": ms(result.length) });
        json!({
            "number": cost.number,
            "start_ms": at(cost.start),
            "wall_ms": ms(cost.wall),
            "cpu_ms": ms(cost.cpu),
            "gpu_wait_ms": ms(cost.waited.gpu),
            "display_wait_ms": ms(cost.waited.display),
            "zones": Value::from_iter(cost.spans.iter().map(zone)),
            "results": Value::from_iter(cost.results.iter().map(result)),
            "submissions": Value::from_iter(cost.submissions.iter().map(submission)),
            "counters": Value::from_iter(cost.counts()),
        })
    }
}

fn ms(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}
