//! A capture's percentiles, and what was to blame for its worst frames.

use std::collections::BTreeMap;

use serde::Serialize;
use statrs::statistics::{Data, OrderStatistics};

use super::capture::{Capture, FrameRecord, GPU_LANE, HeaderRecord};

const WORST_FRAMES: usize = 5;
const GPU_WAIT_ZONE: &str = "wait for the GPU";
const MAX_GROWTHS: usize = 4;
/// A zone that explains less than this share of a frame's excess is not worth naming.
const MIN_SHARE: f64 = 0.1;

pub type Measure = fn(&FrameRecord) -> f64;
pub const MEASURES: [(&str, Measure); 6] = [
    ("frame", FrameRecord::ms),
    ("cpu", |frame| frame.cpu_ms),
    ("gpu", FrameRecord::gpu_ms),
    ("blocked", FrameRecord::blocked_ms),
    ("gpu_wait", |frame| frame.gpu_wait_ms),
    ("display_wait", |frame| frame.display_wait_ms),
];
/// What is blamed for each of the measures after the first.
const BLAMES: [&str; 5] = ["cpu", "gpu", "waiting", "gpu", "display"];

#[derive(Serialize)]
pub struct Summary {
    #[serde(flatten)]
    pub header: HeaderRecord,
    pub frames: usize,
    pub misses: usize,
    pub times_ms: BTreeMap<String, Spread>,
    /// The zones' totals for each frame, by name.
    pub zones_ms: BTreeMap<String, Spread>,
    /// The time that each job and readback took, from being asked for to being used.
    pub results_ms: BTreeMap<String, Spread>,
    pub counters: BTreeMap<String, Spread>,
    pub worst: Vec<Worst>,
}

#[derive(Serialize)]
pub struct Spread {
    pub p50: f64,
    pub p95: f64,
    pub p99: f64,
    pub max: f64,
}

#[derive(Serialize)]
pub struct Worst {
    #[serde(skip)]
    pub index: usize,
    pub frame: u64,
    pub ms: f64,
    pub blame: &'static str,
    /// How far each measure passed its median.
    pub grew_ms: Vec<(String, f64)>,
    pub counters_grew: Vec<(String, f64)>,
}

impl Spread {
    /// Finds the percentiles by nearest rank. What `values` lacks of `count` is zeros.
    pub fn of(mut values: Vec<f64>, count: usize) -> Self {
        values.resize(count, 0.0);
        let mut values = Data::new(values);
        let mut at = |percent: usize| values.order_statistic((count * percent).div_ceil(100));
        Self { p50: at(50), p95: at(95), p99: at(99), max: at(100) }
    }
}

impl Summary {
    pub fn of(Capture { header, frames }: &Capture) -> Self {
        let spreads = |totals: fn(&FrameRecord) -> BTreeMap<String, f64>| {
            let mut columns = BTreeMap::<_, Vec<_>>::new();
            for (name, value) in frames.iter().flat_map(totals) {
                columns.entry(name).or_default().push(value);
            }
            columns.into_iter().map(|(name, values)| (name, Spread::of(values, frames.len()))).collect()
        };
        let mut results = BTreeMap::<_, Vec<_>>::new();
        for result in frames.iter().flat_map(|frame| &frame.results) {
            results.entry(result.name.clone()).or_default().push(result.ms);
        }
        let mut summary = Self {
            header: header.clone(),
            frames: frames.len(),
            misses: frames.iter().filter(|frame| frame.ms() > header.budget_ms).count(),
            times_ms: spreads(|frame| MEASURES.map(|(name, measure)| (name.into(), measure(frame))).into()),
            zones_ms: spreads(zone_totals),
            results_ms: results.into_iter().map(|(name, all)| (name, Spread::of(all.clone(), all.len()))).collect(),
            counters: spreads(counts),
            worst: Vec::new(),
        };
        let mut order: Vec<_> = frames.iter().enumerate().collect();
        order.sort_by(|a, b| b.1.ms().total_cmp(&a.1.ms()));
        summary.worst = order.iter().take(WORST_FRAMES).map(|&(index, frame)| summary.explain(index, frame)).collect();
        summary
    }

    pub fn explain(&self, index: usize, frame: &FrameRecord) -> Worst {
        let [excess, growths @ ..] = MEASURES.map(|(name, measure)| measure(frame) - self.times_ms[name].p50);
        let suspects = BLAMES.into_iter().zip(growths).zip(&MEASURES[1..]);
        let suspects =
            suspects.filter(|(_, (name, _))| !(frame.is_unpaced && *name == "gpu_wait")).map(|(suspect, _)| suspect);
        let blame = suspects.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|worst| worst.1 > 0.0);
        Worst {
            index,
            frame: frame.number,
            ms: frame.ms(),
            blame: blame.map_or("nothing", |worst| worst.0),
            grew_ms: grown(zone_totals(frame), &self.zones_ms, |_| excess.max(0.0) * MIN_SHARE),
            counters_grew: grown(counts(frame), &self.counters, |usual| usual.p50 / 2.0),
        }
    }
}

fn grown(
    values: BTreeMap<String, f64>,
    usual: &BTreeMap<String, Spread>,
    min_growth: impl Fn(&Spread) -> f64,
) -> Vec<(String, f64)> {
    let growths = values.into_iter().map(|(name, value)| (value - usual[&name].p50, name));
    let mut grown: Vec<_> =
        growths.filter(|(by, name)| *by > min_growth(&usual[name])).map(|(by, name)| (name, by)).collect();
    grown.sort_by(|a, b| b.1.total_cmp(&a.1));
    grown.truncate(MAX_GROWTHS);
    grown
}

/// Returns the time in each zone and pass, by name.
pub fn zone_totals(frame: &FrameRecord) -> BTreeMap<String, f64> {
    let mut totals = BTreeMap::new();
    let passes = frame.passes.iter().map(|pass| (format!("{GPU_LANE} {}", pass.name), pass.ms));
    let zones = frame.zones.iter().filter(|zone| !(frame.is_unpaced && zone.name == GPU_WAIT_ZONE));
    for (name, ms) in zones.map(|zone| (zone.name.clone(), zone.ms)).chain(passes) {
        *totals.entry(name).or_default() += ms;
    }
    totals
}

fn counts(frame: &FrameRecord) -> BTreeMap<String, f64> {
    frame.counters.iter().map(|(name, &count)| (name.clone(), count as f64)).collect()
}
