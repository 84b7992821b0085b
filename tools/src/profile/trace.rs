//! A capture in the JSON trace-event format, which Perfetto opens.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::capture::Capture;

pub fn of<'a>(capture: &'a Capture) -> Value {
    let mut lanes = BTreeMap::new();
    let mut events = Vec::new();
    let mut slice = |lane: &'a str, name: &str, [start_ms, ms]: [f64; 2], args: Value| {
        let next = lanes.len() + 1;
        let lane = *lanes.entry(lane).or_insert(next);
        json!({ "ph": "X", "pid": 1, "tid": lane, "name": name, "ts": start_ms * 1e3, "dur": ms * 1e3, "args": args })
    };
    for frame in &capture.frames {
        events.push(slice("Frames", "frame", [frame.start_ms, frame.wall_ms], json!({ "number": frame.number })));
        for zone in frame.spans() {
            let args = Value::from_iter(zone.queued_ms.map(|ms| ("queued_ms", ms)));
            events.push(slice(&zone.thread, &zone.name, [zone.start_ms, zone.ms], args));
        }
        // These overlap, so each is a pair of asynchronous events.
        for result in &frame.results {
            let id = events.len();
            let ends = [("b", result.start_ms), ("e", result.start_ms + result.ms)];
            events.extend(ends.map(|(end, ms)| json!({ "ph": end, "pid": 1, "cat": "results", "id": id, "name": result.name, "ts": ms * 1e3 })));
        }
        events
            .push(json!({ "ph": "C", "pid": 1, "name": "count", "ts": frame.start_ms * 1e3, "args": frame.counters }));
    }
    let label = |kind: &str, lane: usize, name: &str| json!({ "ph": "M", "pid": 1, "tid": lane, "name": kind, "args": { "name": name } });
    events.extend(lanes.into_iter().map(|(name, lane)| label("thread_name", lane, name)));
    events.push(label("process_name", 0, &capture.header.title()));
    json!({ "traceEvents": events })
}
