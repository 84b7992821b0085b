//! The summary as one HTML page, with no scripts and nothing to fetch.

use std::collections::BTreeMap;

use html_escape::encode_text;

use super::capture::{Capture, FrameRecord, GPU_LANE, ZoneRecord};
use super::summary::{MEASURES, Summary, Worst};
use super::table;

/// How every such page begins, which tells it from a user's own.
pub const START: &str = "<!doctype html><html lang=en><meta charset=utf-8><title>";
const STYLE: &str = "body{font:15px system-ui,sans-serif;max-width:1000px;margin:2em auto;padding:0 1em;color:#1c2433}\
svg{width:100%;font-size:11px}pre{overflow:auto}h3{font-size:1em;margin-bottom:.3em}text{pointer-events:none}\
header{position:sticky;top:0;background:#fff}section{scroll-margin-top:min(29vw,290px);padding:1px .5em}section:target{background:#fff6dc}";
const LEFT: f64 = 110.0;
const WIDTH: f64 = 880.0;
const PLOT_HEIGHT: f64 = 220.0;
const ROW_HEIGHT: f64 = 18.0;
const LETTER_WIDTH: f64 = 6.5;
/// A frame that takes this many times the median gets a timeline.
const SPIKE_RATIO: f64 = 1.5;
const MAX_SPIKES: usize = 100;
const MAX_FRAME_TICKS: f64 = 12.0;
const BUDGET_COLOUR: &str = "#d22";
/// The colours of the first three measures.
const LINE_COLOURS: [&str; 3] = ["#1c2433", "#2b7bd6", "#d9731a"];

pub fn of(capture: &Capture, summary: &Summary) -> String {
    let title = capture.header.title();
    let spikes = spikes(capture, summary);
    let timelines = spikes.iter().map(|spike| {
        let verdict = table::verdict(spike);
        let timeline = timeline(&capture.frames[spike.index]);
        format!("<section id=f{}><h3>{}</h3>{timeline}</section>", spike.index, encode_text(&verdict))
    });
    format!(
        "{START}{title}</title><style>{STYLE}</style>\
         <h2>{title}</h2><p>{} Click a spike to see what it held.</p><header>{}</header>{}<h2>Summary</h2><pre>{}</pre></html>",
        encode_text(&capture.header.scene().map(|scene| scene + ".").unwrap_or_default()),
        plot(capture, &spikes),
        timelines.collect::<String>(),
        encode_text(&table::of(summary)),
        title = encode_text(&title),
    )
}

/// Returns the worst frames first: the summary's own, and all others that stand out.
fn spikes(capture: &Capture, summary: &Summary) -> Vec<Worst> {
    let mut order: Vec<_> = capture.frames.iter().enumerate().collect();
    order.sort_by(|a, b| b.1.ms().total_cmp(&a.1.ms()));
    let standing_out =
        order.iter().filter(|(_, frame)| frame.ms() > summary.times_ms["frame"].p50 * SPIKE_RATIO).count();
    let count = standing_out.clamp(summary.worst.len(), MAX_SPIKES);
    order.into_iter().take(count).map(|(index, frame)| summary.explain(index, frame)).collect()
}

/// The scale is logarithmic, so one huge frame neither flattens the rest nor is cut off.
fn plot(Capture { header, frames }: &Capture, spikes: &[Worst]) -> String {
    let longest_ms = frames.iter().map(FrameRecord::ms).fold(header.budget_ms, f64::max);
    let shortest_ms = frames.iter().map(FrameRecord::ms).fold(longest_ms, f64::min);
    let [bottom, top] = [(shortest_ms / 4.0).max(0.01), (longest_ms * 1.3).max(0.1)].map(f64::log10);
    let x = |index: usize| LEFT + WIDTH * index as f64 / (frames.len() - 1).max(1) as f64;
    let y = |ms: f64| 10.0 + PLOT_HEIGHT * ((top - ms.log10()) / (top - bottom)).min(1.0);
    let rule = |ms: f64, colour: &str| format!("<path d='M{LEFT} {:.1}h{WIDTH}' stroke='{colour}'/>", y(ms));
    let mut svg = format!("<svg viewBox='0 0 1000 {}'>", PLOT_HEIGHT + 55.0);
    for ms in round_numbers(-2).take_while(|ms| ms.log10() <= top).filter(|ms| ms.log10() >= bottom) {
        svg += &(rule(ms, "#ddd") + &format!("<text x=100 y={:.1} text-anchor=end>{ms} ms</text>", y(ms) + 4.0));
    }
    let step = round_numbers(0).find(|step| step * MAX_FRAME_TICKS >= frames.len() as f64).unwrap_or(1.0);
    for (index, frame) in frames.iter().enumerate().step_by(step as usize) {
        svg += &format!(
            "<path d='M{x:.1} 10v{}' stroke='#eee'/><text x={x:.1} y={} text-anchor=middle>{}</text>",
            PLOT_HEIGHT + 4.0,
            PLOT_HEIGHT + 27.0,
            frame.number,
            x = x(index)
        );
    }
    svg += &format!("<text x=90 y={} text-anchor=end>frame</text>", PLOT_HEIGHT + 27.0);
    svg += &rule(header.budget_ms, BUDGET_COLOUR);
    for ((_, measure), colour) in MEASURES.into_iter().zip(LINE_COLOURS).rev() {
        let points =
            frames.iter().enumerate().map(|(index, frame)| format!("{:.1},{:.1} ", x(index), y(measure(frame))));
        svg += &format!("<polyline fill=none stroke='{colour}' points='{}'/>", points.collect::<String>());
    }
    let legend = MEASURES.map(|measure| measure.0).into_iter().zip(LINE_COLOURS).chain([("budget", BUDGET_COLOUR)]);
    for (index, (name, colour)) in legend.enumerate() {
        svg +=
            &format!("<text x={} y={} fill='{colour}'>━ {name}</text>", LEFT + index as f64 * 70.0, PLOT_HEIGHT + 47.0);
    }
    // The worst come last, so that they lie on top. A wide clear stroke makes the whole spike its link.
    svg.extend(spikes.iter().rev().map(|spike| {
        format!(
            "<a href='#f{}'><title>{}</title><path d='M{x:.1} {y:.1}V{}' stroke=transparent stroke-width=8 />\
             <circle cx={x:.1} cy={y:.1} r=4 fill='{BUDGET_COLOUR}'/></a>",
            spike.index,
            encode_text(&table::verdict(spike)),
            PLOT_HEIGHT + 10.0,
            x = x(spike.index),
            y = y(spike.ms),
        )
    }));
    svg + "</svg>"
}

/// Returns 1, 2, 5, 10, 20 and so on, from a power of ten.
fn round_numbers(first_power: i32) -> impl Iterator<Item = f64> {
    (first_power..).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f64.powi(power + 2) / 100.0))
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
