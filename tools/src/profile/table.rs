//! The summary, for a terminal.

use super::summary::{MEASURES, Spread, Summary, Worst};

const MAX_ZONES: usize = 16;

pub fn of(summary: &Summary) -> String {
    let Summary { header, frames, misses, .. } = summary;
    let mut lines = vec![header.title()];
    lines.extend(
        header.subject.iter().zip(header.scene()).map(|(subject, scene)| format!("Firn {}: {scene}", subject.version)),
    );
    lines.push(format!("{frames} frames, {misses} over {:.1} ms", header.budget_ms));
    let mut table = |title: &str, rows: Vec<(&str, &Spread)>, places: usize| {
        lines.extend([String::new(), format!("{title:<26}{:>11}{:>11}{:>11}{:>11}", "p50", "p95", "p99", "max")]);
        lines.extend(rows.iter().map(|(name, Spread { p50, p95, p99, max })| {
            format!("{name:<26}{p50:>11.places$}{p95:>11.places$}{p99:>11.places$}{max:>11.places$}")
        }));
    };
    table("Time, ms", MEASURES.map(|(name, _)| (name, &summary.times_ms[name])).into(), 3);
    let mut zones: Vec<_> = summary.zones_ms.iter().map(|(name, spread)| (name.as_str(), spread)).collect();
    zones.sort_by(|a, b| b.1.p99.total_cmp(&a.1.p99));
    zones.truncate(MAX_ZONES);
    table("Dearest zones, ms", zones, 3);
    table(
        "Asked for to used, ms",
        summary.results_ms.iter().map(|(name, spread)| (name.as_str(), spread)).collect(),
        3,
    );
    table("Counts in a frame", summary.counters.iter().map(|(name, spread)| (name.as_str(), spread)).collect(), 0);
    lines.extend([String::new(), "Worst frames".into()]);
    lines.extend(summary.worst.iter().map(verdict));
    lines.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n")
}

/// Names come from the file, and must not drive the terminal.
pub fn printable(line: &str) -> String {
    line.replace(char::is_control, "\u{fffd}")
}

pub fn verdict(worst: &Worst) -> String {
    let zones = worst.grew_ms.iter().map(|(name, ms)| format!(", {name} +{ms:.2} ms"));
    let counters = worst.counters_grew.iter().map(|(name, count)| format!(", {name} +{count:.0}"));
    let grew: String = zones.chain(counters).collect();
    format!("Frame {}, {:.2} ms: blame {}{grew}", worst.frame, worst.ms, worst.blame)
}
