//! The summary as one HTML page, with no scripts and nothing to fetch.

use std::collections::BTreeMap;

use html_escape::encode_text;

use super::capture::{Capture, FrameRecord, GPU_LANE, ZoneRecord};
use super::summary::{MEASURES, Summary};
use super::table;

/// How every such page begins, which tells it from a user's own.
pub const START: &str = "<!doctype html><html lang=en><meta charset=utf-8><title>";
const STYLE: &str = "body{font:15px system-ui,sans-serif;max-width:1000px;margin:2em auto;padding:0 1em;color:#1c2433}\
svg{width:100%;font-size:11px}pre{overflow:auto}h3{font-size:1em;margin-bottom:.3em}text{pointer-events:none}";
const LEFT: f64 = 110.0;
const WIDTH: f64 = 880.0;
const PLOT_HEIGHT: f64 = 220.0;
const ROW_HEIGHT: f64 = 18.0;
const LETTER_WIDTH: f64 = 6.5;
/// The colours of the first three measures.
const LINE_COLOURS: [&str; 3] = ["#1c2433", "#2b7bd6", "#d9731a"];

pub fn of(capture: &Capture, summary: &Summary) -> String {
    let title = capture.header.title();
    let timelines = summary.worst.iter().map(|worst| {
        let verdict = table::verdict(worst);
        let timeline = timeline(&capture.frames[worst.index]);
        format!("<h3 id=f{}>{}</h3>{timeline}", worst.index, encode_text(&verdict))
    });
    format!(
        "{START}{title}</title><style>{STYLE}</style>\
         <h2>{title}</h2>{}{}<h2>Summary</h2><pre>{}</pre></html>",
        plot(capture, summary),
        timelines.collect::<String>(),
        encode_text(&table::of(summary)),
        title = encode_text(&title),
    )
}

fn plot(Capture { header, frames }: &Capture, summary: &Summary) -> String {
    // One huge frame must not flatten the rest, so it is cut off at the top.
    let spread = &summary.times_ms["frame"];
    let top_ms = (spread.max * 1.05).min(spread.p95 * 4.0).max(1e-3);
    let x = |index: usize| LEFT + WIDTH * index as f64 / (frames.len() - 1).max(1) as f64;
    let y = |ms: f64| 10.0 + PLOT_HEIGHT * (1.0 - (ms / top_ms).min(1.0));
    let rule = |ms: f64, colour: &str| format!("<path d='M{LEFT} {:.1}h{WIDTH}' stroke='{colour}'/>", y(ms));
    let mut svg = format!("<svg viewBox='0 0 1000 {}'>", PLOT_HEIGHT + 40.0);
    for ms in (0..=4).map(|quarter| top_ms * f64::from(quarter) / 4.0) {
        svg += &(rule(ms, "#ddd") + &format!("<text x=100 y={:.1} text-anchor=end>{ms:.2} ms</text>", y(ms) + 4.0));
    }
    let budget = (header.budget_ms < top_ms).then_some(("budget", "#d22"));
    svg.extend(budget.map(|(_, colour)| rule(header.budget_ms, colour)));
    for ((_, measure), colour) in MEASURES.into_iter().zip(LINE_COLOURS).rev() {
        let points =
            frames.iter().enumerate().map(|(index, frame)| format!("{:.1},{:.1} ", x(index), y(measure(frame))));
        svg += &format!("<polyline fill=none stroke='{colour}' points='{}'/>", points.collect::<String>());
    }
    for (index, (name, colour)) in
        MEASURES.map(|measure| measure.0).into_iter().zip(LINE_COLOURS).chain(budget).enumerate()
    {
        svg +=
            &format!("<text x={} y={} fill='{colour}'>━ {name}</text>", LEFT + index as f64 * 70.0, PLOT_HEIGHT + 30.0);
    }
    svg.extend(summary.worst.iter().map(|worst| {
        format!(
            "<a href='#f{}'><circle cx={:.1} cy={:.1} r=4 fill='#d22'/></a>",
            worst.index,
            x(worst.index),
            y(worst.ms)
        )
    }));
    svg + "</svg>"
}

/// Draws a lane for each thread, with a zone drawn under the one that holds it.
fn timeline(frame: &FrameRecord) -> String {
    let from = frame.spans().map(|zone| zone.start_ms).fold(frame.start_ms, f64::min);
    let to = frame.spans().map(|zone| zone.start_ms + zone.ms).fold(frame.start_ms + frame.wall_ms, f64::max);
    let scale = WIDTH / (to - from).max(1e-6);
    let mut lanes = BTreeMap::<_, Vec<&ZoneRecord>>::new();
    for zone in frame.spans() {
        lanes.entry((zone.thread != "main", &zone.thread)).or_default().push(zone);
    }
    let mut svg = String::new();
    let mut rows = 0;
    for ((_, lane), mut zones) in lanes {
        zones.sort_by(|a, b| a.start_ms.total_cmp(&b.start_ms));
        let top = rows;
        let mut open_until = Vec::new();
        svg +=
            &format!("<text x=100 y={} text-anchor=end>{}</text>", top as f64 * ROW_HEIGHT + 12.0, encode_text(lane));
        for zone in zones {
            while open_until.pop_if(|end| *end <= zone.start_ms).is_some() {}
            svg += &bar(zone, LEFT + (zone.start_ms - from) * scale, top + open_until.len(), zone.ms * scale);
            open_until.push(zone.start_ms + zone.ms);
            rows = rows.max(top + open_until.len());
        }
    }
    let bottom = rows as f64 * ROW_HEIGHT + 12.0;
    let end = format!("<text x={} y={bottom} text-anchor=end>{:.2} ms</text>", LEFT + WIDTH, to - from);
    format!("<svg viewBox='0 0 1000 {}'>{svg}<text x={LEFT} y={bottom}>0</text>{end}</svg>", bottom + 4.0)
}

fn bar(zone: &ZoneRecord, x: f64, row: usize, width: f64) -> String {
    let colour = match zone {
        _ if zone.thread == GPU_LANE => "#f6c08e",
        _ if zone.name.starts_with("wait for") => "#ddd",
        _ => "#a9cdf5",
    };
    let y = row as f64 * ROW_HEIGHT;
    let label = zone.name.chars().take((width / LETTER_WIDTH) as usize).collect::<String>();
    format!(
        "<rect x={x:.1} y={y} width={:.1} height=16 fill='{colour}' stroke=white stroke-width=.5><title>{}: {:.3} ms</title></rect>\
         <text x={:.1} y={}>{}</text>",
        width.max(1.0),
        encode_text(&zone.name),
        zone.ms,
        x + 2.0,
        y + 12.0,
        encode_text(&label),
    )
}
