//! What the overlay says, and painting that on the CPU.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use firn_shaders::passes::{CARD_HEIGHT, CARD_WIDTH};
use glam::{UVec2, Vec4};

use super::capture::Cost;
use crate::lettering::Pen;

const FRAMES: usize = 128;
const MARGIN: u32 = 8;
const BAR: u32 = (CARD_WIDTH - MARGIN * 2) / FRAMES as u32;
const PLOT_HEIGHT: u32 = 70;
const LINE_HEIGHT: u32 = 16;
const DEAREST: usize = 4;
const BACKGROUND: Vec4 = Vec4::new(0.07, 0.08, 0.12, 0.96);
/// The colours of the frame's, the CPU's and the GPU's lines.
const INKS: [Vec4; 3] =
    [Vec4::new(0.85, 0.87, 0.9, 1.0), Vec4::new(0.45, 0.7, 1.0, 1.0), Vec4::new(1.0, 0.65, 0.3, 1.0)];
const LATE: Vec4 = Vec4::new(1.0, 0.3, 0.25, 1.0);

pub struct Card {
    budget_ms: f32,
    /// The frame's, the CPU's and the GPU's.
    times_ms: Vec<[f32; 3]>,
    /// The mean time in a frame of each of the CPU's zones, and of each of the GPU's passes.
    parts_ms: [BTreeMap<&'static str, f32>; 2],
    counts: BTreeMap<&'static str, f32>,
}

impl Card {
    pub fn of(costs: &VecDeque<Cost>, budget_ms: f32) -> Self {
        let mut card = Self { budget_ms, times_ms: Vec::new(), parts_ms: Default::default(), counts: BTreeMap::new() };
        let share = (costs.len().min(FRAMES) as f32).recip();
        let ms = |time: Duration| time.as_secs_f32() * 1e3;
        for cost in costs.range(costs.len().saturating_sub(FRAMES)..) {
            let passes = cost.submissions.iter().flat_map(|sent| &sent.passes);
            card.times_ms.push([cost.wall, cost.cpu, passes.clone().map(|pass| pass.time).sum()].map(ms));
            let zones = cost.spans.iter().filter(|span| !span.name.starts_with("wait for"));
            for (side, name, time) in
                zones.map(|span| (0, span.name, span.length)).chain(passes.map(|pass| (1, pass.name, pass.time)))
            {
                *card.parts_ms[side].entry(name).or_default() += ms(time) * share;
            }
            for (name, count) in cost.counts() {
                *card.counts.entry(name).or_default() += count as f32 * share;
            }
        }
        card
    }

    pub fn paint(&self) -> Vec<u32> {
        let mut canvas = CardCanvas(vec![BACKGROUND; (CARD_WIDTH * CARD_HEIGHT) as usize]);
        let pen = Pen::new(14.0);
        self.plot(&mut canvas);
        for (index, name) in ["frame", "cpu", "gpu"].into_iter().enumerate() {
            let mut times: Vec<_> = self.times_ms.iter().map(|times| times[index]).collect();
            times.sort_by(f32::total_cmp);
            let [median, worst] = [times.get(times.len() / 2), times.last()].map(|ms| ms.copied().unwrap_or(0.0));
            for (x, text) in [(0, name.into()), (60, format!("{median:.2} ms")), (150, format!("worst {worst:.2} ms"))]
            {
                canvas.write(&pen, x, index as u32, &text, INKS[index]);
            }
        }
        canvas.write(&pen, 295, 0, &format!("budget {:.1}", self.budget_ms), LATE);
        for (side, parts) in (0..).zip(&self.parts_ms) {
            let mut parts: Vec<_> = parts.iter().collect();
            parts.sort_by(|a, b| b.1.total_cmp(a.1));
            for (line, (name, ms)) in (3..).zip(parts.into_iter().take(DEAREST)) {
                canvas.write(&pen, side * 196, line, &format!("{ms:.2}  {name:.18}"), INKS[side as usize + 1]);
            }
        }
        let count = |name: &str| self.counts.get(name).copied().unwrap_or(0.0);
        let lines = [
            format!("{:.0} draws · {:.0} triangles", count("draws"), count("triangles")),
            format!(
                "{:.0} dispatches · {:.0} barriers · {:.1} allocations",
                count("dispatches"),
                count("barriers"),
                count("allocations")
            ),
            format!("{:.0} kB up · {:.0} kB back", count("bytes_uploaded") / 1e3, count("bytes_read_back") / 1e3),
        ];
        for (line, text) in (3 + DEAREST as u32..).zip(lines) {
            canvas.write(&pen, 0, line, &text, INKS[0]);
        }
        canvas
            .0
            .into_iter()
            .map(|pixel| u32::from_le_bytes((pixel * 255.0).to_array().map(|level| level as u8)))
            .collect()
    }

    /// Plots the recent frames. The budget lies half way up.
    fn plot(&self, canvas: &mut CardCanvas) {
        let row = |ms: f32| MARGIN + PLOT_HEIGHT - ((ms / self.budget_ms / 2.0).min(1.0) * PLOT_HEIGHT as f32) as u32;
        for (left, &[frame_ms, cpu_ms, gpu_ms]) in (MARGIN..).step_by(BAR as usize).zip(&self.times_ms) {
            let bars = [
                (0..BAR, frame_ms, if frame_ms > self.budget_ms { LATE } else { INKS[0] }, 0.35),
                (0..1, cpu_ms, INKS[1], 1.0),
                (1..2, gpu_ms, INKS[2], 1.0),
            ];
            for (columns, ms, ink, opacity) in bars {
                for (x, y) in columns.flat_map(|x| (row(ms)..=row(0.0)).map(move |y| (x, y))) {
                    canvas.mark(UVec2::new(left + x, y), ink, opacity);
                }
            }
        }
        for x in MARGIN..CARD_WIDTH - MARGIN {
            canvas.mark(UVec2::new(x, row(self.budget_ms)), LATE, 0.8);
        }
    }
}

struct CardCanvas(Vec<Vec4>);

impl CardCanvas {
    fn mark(&mut self, at: UVec2, ink: Vec4, opacity: f32) {
        if let Some(pixel) = self.0.get_mut((at.y * CARD_WIDTH + at.x) as usize).filter(|_| at.x < CARD_WIDTH) {
            *pixel = pixel.lerp(ink, opacity);
        }
    }

    /// Lines count from under the plot.
    fn write(&mut self, pen: &Pen, x: u32, line: u32, text: &str, ink: Vec4) {
        let start = UVec2::new(MARGIN + x, MARGIN + PLOT_HEIGHT + (line + 1) * LINE_HEIGHT + 2);
        pen.write(text, start.as_vec2(), |at, opacity| self.mark(at, ink, opacity));
    }
}
