//! Keeps what each recent frame cost.

mod capture;
mod card;
mod misses;
mod overlay;
pub mod subject;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use capture::{CaptureHeader, CaptureWriter, Cost};
use misses::Misses;
use overlay::ProfilerOverlay;
use subject::Subject;

use crate::error::Result;
use crate::graph::Frame;
use crate::jobs::Priority;
use crate::math::Eye;
use crate::profile::{self, Counters};

const RECENT: Duration = Duration::from_secs(10);
/// This is ten minutes at 60 Hz.
const MAX_FRAMES: usize = 36_000;
/// A display shows lateness only as a whole refresh, and frames that make it still jitter.
const DISPLAYED_BUDGET_TICKS: f32 = 1.5;

pub struct Profiler {
    capture: CaptureWriter,
    /// The file from `--capture`, which keeps the whole run.
    file: Option<PathBuf>,
    misses: Option<Misses>,
    overlay: Option<ProfilerOverlay>,
    frames: u64,
    began: Mark,
}

/// Where one frame ends and the next begins.
struct Mark {
    time: Instant,
    cpu: Duration,
    counters: Counters,
}

impl Mark {
    fn now(frame: &Frame) -> Self {
        Self { time: Instant::now(), cpu: profile::cpu_time(), counters: frame.counters() }
    }
}

impl Profiler {
    /// Starts a profiler. A displayed game has a data folder, for the captures that save themselves.
    pub fn new(frame: &Frame, game: &'static str, tick: Duration, file: Option<&Path>, shown: Option<&Path>) -> Self {
        let budget = tick.mul_f32(if shown.is_some() { DISPLAYED_BUDGET_TICKS } else { 1.0 });
        // Loading is no part of the first frame.
        drop((profile::collect_spans(), profile::collect_results(), profile::collect_waits()));
        let began = Mark::now(frame);
        Self {
            capture: CaptureWriter {
                header: CaptureHeader::new(frame, game, budget),
                origin: began.time,
                costs: VecDeque::new(),
            },
            file: file.map(Path::to_owned),
            // In software every frame is late, which is no news.
            misses: shown
                .filter(|_| !frame.gpu().software && file.is_none())
                .map(|data| Misses::new(data.join("captures"), budget)),
            overlay: None,
            frames: 0,
            began,
        }
    }

    pub fn describe(&mut self, subject: Subject) {
        self.capture.header.subject = subject;
    }

    pub fn was_asked_for(&self) -> bool {
        self.file.is_some() || self.overlay.is_some()
    }

    pub fn switch_overlay(&mut self, frame: &mut Frame) -> Result<()> {
        self.overlay = self.overlay.is_none().then(|| ProfilerOverlay::new(frame)).transpose()?;
        Ok(())
    }

    pub fn draw_overlay(&mut self, frame: &mut Frame, eyes: &[Eye]) -> Result<()> {
        let CaptureWriter { costs, header, .. } = &self.capture;
        if let Some(overlay) = &mut self.overlay {
            overlay.draw(frame, costs, header.budget_ms as f32, eyes)?;
        }
        Ok(())
    }

    /// Records the frame that has just ended. A frame that was not drawn, as when the window is hidden, is left out.
    pub fn end_frame(&mut self, frame: &mut Frame, was_drawn: bool) {
        let _zone = profile::zone("profile");
        let began = std::mem::replace(&mut self.began, Mark::now(frame));
        let waited = profile::collect_waits();
        let wall = self.began.time - began.time;
        let costs = &mut self.capture.costs;
        let cost = Cost {
            number: self.frames,
            start: began.time,
            wall,
            cpu: self.began.cpu.saturating_sub(began.cpu + waited.spinning),
            waited,
            spans: profile::collect_spans(),
            results: profile::collect_results(),
            submissions: Vec::new(),
            counters: [began.counters, self.began.counters],
        };
        self.frames += 1;
        costs.extend(was_drawn.then_some(cost));
        let is_old = |cost: &Cost| self.file.is_none() && began.time - cost.start > RECENT;
        while costs.len() > MAX_FRAMES || costs.front().is_some_and(is_old) {
            costs.pop_front();
        }
        self.collect_passes(frame);

        let now = self.began.time - self.capture.origin;
        if let Some(misses) = &mut self.misses
            && misses.is_time_to_save(now, if was_drawn { wall } else { Duration::ZERO })
        {
            // Handing the frames over costs nothing, and they refill long before the next save.
            let costs = std::mem::take(&mut self.capture.costs);
            let capture = CaptureWriter { costs, header: self.capture.header.clone(), ..self.capture };
            let folder = misses.folder();
            frame.jobs().spawn(Priority::Background, move || {
                misses::keep(&folder, &capture).unwrap_or_else(|cause| tracing::warn!("no capture saved: {cause}"))
            });
        }
    }

    /// The GPU finishes late, so its times go back to the frame that sent the work.
    fn collect_passes(&mut self, frame: &mut Frame) {
        for timed in frame.collect_timed() {
            let sender = self.capture.costs.iter_mut().rfind(|cost| cost.start <= timed.sent);
            if let Some(cost) = sender.filter(|cost| timed.sent <= cost.start + cost.wall) {
                cost.submissions.push(timed);
            }
        }
    }

    pub fn end(&mut self, frame: &mut Frame) -> Result<()> {
        let Some(file) = self.file.take() else { return Ok(()) };
        frame.finish()?;
        self.collect_passes(frame);
        self.capture.save(&file)
    }
}
