//! One run's figures, as a comparison needs them.

use std::collections::BTreeMap;

use statrs::statistics::Statistics;

use crate::profile::capture::{Capture, FrameRecord, GPU_LANE};
use crate::profile::summary::{MEASURES, Measure, Spread, zone_totals};

/// The first tenth of a run builds pipelines and fills pools.
const WARM_UP_PARTS: usize = 10;
/// Any machine stalls a frame or two by itself, so a run is judged by its third worst.
const FORGIVEN_HITCHES: usize = 2;

pub struct Run {
    /// These are `frame`, `cpu` and `gpu`.
    pub times: [Times; 3],
    /// The median of each zone and pass.
    pub zones_ms: BTreeMap<String, f64>,
    /// The mean of each zone and pass over the worst frames.
    pub hitch_zones_ms: BTreeMap<String, f64>,
    /// The mean of each counter.
    pub counters: BTreeMap<String, f64>,
}

#[derive(Clone, Copy)]
pub struct Times {
    pub mean: f64,
    pub p50: f64,
    pub p99: f64,
    pub worst: f64,
}

impl Run {
    pub fn of(capture: &Capture) -> Self {
        let frames = &capture.frames[capture.frames.len() / WARM_UP_PARTS..];
        let mut columns = BTreeMap::<_, Vec<_>>::new();
        for (name, ms) in frames.iter().flat_map(zone_totals) {
            columns.entry(name).or_default().push(ms);
        }
        let mut worst: Vec<_> = frames.iter().collect();
        worst.sort_by(|a, b| b.ms().total_cmp(&a.ms()));
        worst.truncate(FORGIVEN_HITCHES + 1);
        let counts = frames.iter().flat_map(|frame| &frame.counters).map(|(name, &count)| (name.clone(), count as f64));
        Self {
            times: [0, 1, 2].map(|index| Times::of(frames, MEASURES[index].1)),
            zones_ms: columns.into_iter().map(|(name, all)| (name, Spread::of(all, frames.len()).p50)).collect(),
            hitch_zones_ms: means(worst.iter().copied().flat_map(zone_totals), worst.len()),
            counters: means(counts, frames.len()),
        }
    }

    /// Returns the median of the time that a zone or a pass is a part of.
    pub fn whole_of(&self, zone: &str) -> f64 {
        self.times[if zone.starts_with(GPU_LANE) { 2 } else { 1 }].p50
    }
}

impl Times {
    fn of(frames: &[FrameRecord], measure: Measure) -> Self {
        let mut values: Vec<_> = frames.iter().map(measure).collect();
        values.sort_by(f64::total_cmp);
        let Spread { p50, p99, .. } = Spread::of(values.clone(), values.len());
        let kept = &values[..values.len() - FORGIVEN_HITCHES];
        let worst = kept[kept.len() - 1];
        Self { mean: kept.mean(), p50, p99: p99.min(worst), worst }
    }
}

/// Returns the sum for each name, over `count`.
pub fn means(values: impl Iterator<Item = (String, f64)>, count: usize) -> BTreeMap<String, f64> {
    let mut means = BTreeMap::new();
    for (name, value) in values {
        *means.entry(name).or_default() += value / count as f64;
    }
    means
}
