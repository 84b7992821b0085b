//! Telling a change from noise and from the drift of a machine between runs.

use std::collections::BTreeMap;

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;

use super::run::{Run, Times, means};
use crate::profile::summary::MEASURES;

/// Over three means and six tails, these add up to 1 in 40. That leaves room for runs that are not normally scattered.
const MEAN_ALARM_CHANCE: f64 = 0.005;
const TAIL_ALARM_CHANCE: f64 = 0.01 / 6.0;
/// With one run a side, a tail must grow this many times. With several, it must grow by this share for certain.
const TAIL_DRIFT: f64 = 3.0;
const TAIL_TOLERANCE: f64 = 0.1;
/// A zone is worth an alarm once its growth is this share of the whole.
const MIN_ZONE_SHARE: f64 = 0.05;
/// A counter must grow by this share, and by this many in each frame.
const COUNTER_TOLERANCE: f64 = 0.05;
const MIN_COUNTER_GROWTH: f64 = 0.5;
const MAX_CAUSES: usize = 3;
/// It stands in for a time of zero, which has no logarithm.
const INSTANT_MS: f64 = 1e-6;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Slower,
    Faster,
    Same,
    /// It has grown by more than the tolerance, but so might it have by itself.
    Unsure,
}

#[derive(Serialize)]
pub struct Finding {
    pub name: String,
    pub a: f64,
    pub b: f64,
    pub verdict: Verdict,
    /// The zones and passes that grew most, with their growth in milliseconds.
    pub causes: Vec<(String, f64)>,
}

pub struct Judge<'a> {
    pub sides: [&'a [Run]; 2],
    /// These are shares.
    pub tolerance: f64,
    pub drift: f64,
}

impl Judge<'_> {
    pub fn findings(&self) -> Vec<Finding> {
        let mut findings: Vec<_> = (0..3).flat_map(|measure| self.of_times(measure)).collect();
        findings.extend(self.of_zones());
        findings.extend(self.of_counters());
        findings
    }

    fn of_times(&self, measure: usize) -> [Finding; 3] {
        type Statistic = fn(Times) -> f64;
        let statistics: [(&str, Statistic); 3] =
            [("mean", |times| times.mean), ("p99", |times| times.p99), ("worst", |times| times.worst)];
        statistics.map(|(statistic, read)| {
            let values = self.sides.map(|runs| runs.iter().map(|run| read(run.times[measure])).collect::<Vec<_>>());
            let (verdict, zones) = if statistic == "mean" {
                (
                    judge(&values, self.tolerance, 1.0 + self.drift, MEAN_ALARM_CHANCE),
                    self.averaged(|run| &run.zones_ms),
                )
            } else {
                (
                    judge(&values, TAIL_TOLERANCE, TAIL_DRIFT, TAIL_ALARM_CHANCE),
                    self.averaged(|run| &run.hitch_zones_ms),
                )
            };
            let [a, b] = values.map(Statistics::mean);
            let causes = if verdict == Verdict::Slower { growths(&zones) } else { Vec::new() };
            // A tail is so noisy that a doubt about it says nothing.
            let verdict = if verdict == Verdict::Unsure && statistic != "mean" { Verdict::Same } else { verdict };
            Finding { name: format!("{}.{statistic}", MEASURES[measure].0), a, b, verdict, causes }
        })
    }

    /// Drift slows everything alike, while a real loss is mostly in one place. So each zone is held against the rest.
    fn of_zones(&self) -> Vec<Finding> {
        let [before, after] = self.averaged(|run| &run.zones_ms);
        let finding = |(name, &b): (&String, &f64)| {
            let a = before.get(name).copied().unwrap_or(0.0);
            let [whole_a, whole_b] = self.sides.map(|runs| runs.iter().map(|run| run.whole_of(name)).mean());
            let rest = ((whole_b - b) / (whole_a - a)).max(1.0);
            let has_a_rest = whole_a - a > whole_a * MIN_ZONE_SHARE;
            let stands_out = b > a * rest * (1.0 + self.drift) && b - a * rest > whole_a * MIN_ZONE_SHARE;
            let is_felt = whole_b > whole_a * (1.0 + self.tolerance);
            let is_loss = has_a_rest && stands_out && is_felt && self.always_grew(|run| run.zones_ms.get(name));
            is_loss.then(|| Finding { name: format!("{name}.p50"), a, b, verdict: Verdict::Slower, causes: Vec::new() })
        };
        after.iter().filter(|(name, _)| !name.starts_with("wait for")).filter_map(finding).collect()
    }

    fn of_counters(&self) -> Vec<Finding> {
        let [before, after] = self.averaged(|run| &run.counters);
        let has_grown = |from: f64, to: f64| to - from > (from * COUNTER_TOLERANCE).max(MIN_COUNTER_GROWTH);
        let finding = |(name, &a): (&String, &f64)| {
            let b = *after.get(name)?;
            let verdict = if has_grown(a, b) && self.always_grew(|run| run.counters.get(name)) {
                Verdict::Slower
            } else {
                has_grown(b, a).then_some(Verdict::Faster)?
            };
            Some(Finding { name: format!("{name}.mean"), a, b, verdict, causes: Vec::new() })
        };
        before.iter().filter_map(finding).collect()
    }

    /// Returns whether every run after has more than every run before.
    fn always_grew(&self, read: impl Fn(&Run) -> Option<&f64>) -> bool {
        let [before, after] =
            self.sides.map(|runs| runs.iter().map(|run| read(run).copied().unwrap_or(0.0)).collect::<Vec<_>>());
        Statistics::min(after) > Statistics::max(before)
    }

    fn averaged(&self, read: fn(&Run) -> &BTreeMap<String, f64>) -> [BTreeMap<String, f64>; 2] {
        self.sides.map(|runs| means(runs.iter().flat_map(|run| read(run).clone()), runs.len()))
    }
}

/// With one run a side, the ratio must pass `drift`. With several, their own scatter says how far the machine drifts, by
/// Student's test on their logarithms.
fn judge(values: &[Vec<f64>; 2], tolerance: f64, drift: f64, alarm_chance: f64) -> Verdict {
    let [a, b] = values.each_ref().map(|runs| runs.iter().map(|ms| ms.max(INSTANT_MS).ln()).collect::<Vec<_>>());
    let change = b.iter().mean() - a.iter().mean();
    let freedom = (a.len() + b.len() - 2) as f64;
    let margin = StudentsT::new(0.0, 1.0, freedom).map_or(drift.ln(), |student| {
        let squares: f64 = [&a, &b].iter().map(|logs| logs.iter().variance() * (logs.len() - 1) as f64).sum();
        let error = (squares / freedom * (1.0 / a.len() as f64 + 1.0 / b.len() as f64)).sqrt();
        student.inverse_cdf(1.0 - alarm_chance) * error
    });
    match change {
        change if change.abs() <= tolerance.ln_1p() => Verdict::Same,
        change if change > margin => Verdict::Slower,
        change if change < -margin => Verdict::Faster,
        change if change > 0.0 => Verdict::Unsure,
        _ => Verdict::Same,
    }
}

fn growths([before, after]: &[BTreeMap<String, f64>; 2]) -> Vec<(String, f64)> {
    let growth = |name: &String| (name.clone(), after[name] - before.get(name).copied().unwrap_or(0.0));
    let mut growths: Vec<_> = after.keys().map(growth).collect();
    growths.sort_by(|a, b| b.1.total_cmp(&a.1));
    let least = growths.first().map_or(0.0, |(_, most)| most.max(0.0) * 0.1);
    growths.into_iter().take(MAX_CAUSES).filter(|(_, ms)| *ms > least).collect()
}
