//! Reading a capture, which `docs/formats.md` describes.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use firn_engine::app::Subject;
use firn_engine::files;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::install::report::DeviceReport;

const VERSION: u64 = 1;
const MAX_MEGABYTES: u64 = 512;
pub const GPU_LANE: &str = "GPU";

pub struct Capture {
    pub header: HeaderRecord,
    /// There is at least one.
    pub frames: Vec<FrameRecord>,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct HeaderRecord {
    pub game: String,
    pub gpu: String,
    pub cores: u32,
    pub software: bool,
    pub debug: bool,
    pub budget_ms: f64,
    /// The first release did not record it.
    pub subject: Option<Subject>,
}

#[derive(Deserialize)]
pub struct FrameRecord {
    pub number: u64,
    pub start_ms: f64,
    pub wall_ms: f64,
    pub cpu_ms: f64,
    pub gpu_wait_ms: f64,
    pub display_wait_ms: f64,
    pub zones: Vec<ZoneRecord>,
    #[serde(default)]
    pub results: Vec<AwaitedRecord>,
    submissions: Vec<SubmissionRecord>,
    pub counters: BTreeMap<String, u64>,
    /// The GPU's passes, as zones in [`GPU_LANE`].
    #[serde(skip)]
    pub passes: Vec<ZoneRecord>,
    /// No display set the pace, so its thread ran ahead, and its waits for the GPU are earlier frames' costs.
    #[serde(skip)]
    pub is_unpaced: bool,
}

#[derive(Deserialize)]
pub struct ZoneRecord {
    pub name: String,
    pub thread: String,
    pub start_ms: f64,
    pub ms: f64,
    pub queued_ms: Option<f64>,
}

/// A job or a readback, from being asked for to being used.
#[derive(Deserialize)]
pub struct AwaitedRecord {
    pub name: String,
    pub start_ms: f64,
    pub ms: f64,
}

#[derive(Deserialize)]
struct SubmissionRecord {
    start_ms: f64,
    passes: Vec<(String, f64)>,
}

impl Capture {
    /// Reads a capture, or the one in a device report.
    pub fn read(path: &Path) -> Result<Self> {
        Self::read_with_device(path)?.1.with_context(|| format!("{}: the device report has no frames", path.display()))
    }

    /// Reads a capture or a device report. Only a device report can lack frames.
    pub fn read_with_device(path: &Path) -> Result<(Option<DeviceReport>, Option<Self>)> {
        let bytes = files::read(path, MAX_MEGABYTES)?;
        let text = files::decode(&bytes);
        let parse = || -> Result<_> {
            let Some(device) = DeviceReport::parse(&text)? else { return Ok((None, Some(Self::parse(&text)?))) };
            let capture = device.capture.as_deref().map(Self::parse).transpose()?;
            Ok((Some(device), capture))
        };
        parse().with_context(|| path.display().to_string())
    }

    fn parse(text: &str) -> Result<Self> {
        let lines = (1..).zip(text.lines());
        let mut lines = lines.filter(|(_, line)| !line.trim().is_empty()).peekable();
        let header: Value = lines.next().and_then(|(_, line)| serde_json::from_str(line).ok()).unwrap_or_default();
        let version = header["firn_capture"].as_u64().context("not a Firn capture")?;
        ensure!(version == VERSION, files::unknown_version(version, VERSION));
        let header = serde_json::from_value(header).context("line 1")?;
        let mut frames = Vec::new();
        let mut gpu_free_ms = 0.0;
        while let Some((number, line)) = lines.next() {
            match serde_json::from_str::<FrameRecord>(line) {
                Ok(frame) if !frame.is_possible() => bail!("line {number} has a time that is negative or absurd"),
                Ok(frame) => frames.push(frame.with_passes(&mut gpu_free_ms)),
                Err(cause) if cause.is_eof() && lines.peek().is_none() => {
                    tracing::warn!("the capture is cut short in line {number}, which is left out")
                }
                Err(cause) => bail!("line {number} is damaged: {cause}"),
            }
        }
        ensure!(!frames.is_empty(), "it has no frames");
        let is_unpaced = frames.iter().all(|frame| frame.display_wait_ms == 0.0);
        for frame in &mut frames {
            frame.is_unpaced = is_unpaced;
        }
        Ok(Self { header, frames })
    }
}

impl HeaderRecord {
    /// Returns what a reader must know before trusting the times.
    pub fn title(&self) -> String {
        let software = if self.software { " · SOFTWARE RENDERING" } else { "" };
        let debug = if self.debug { " · DEBUG BUILD" } else { "" };
        format!("{} on {}, {} cores{software}{debug}", self.game, self.gpu, self.cores)
    }

    /// Returns what was played. It leaves out the version, which is what a comparison is for.
    pub fn scene(&self) -> Option<String> {
        let Subject { scene, size: [width, height, views], seed, flags, .. } = self.subject.as_ref()?;
        let flags: String = flags.iter().map(|flag| format!(" {flag}")).collect();
        Some(format!("{scene}, {views} × {width}×{height}, seed {seed}{flags}"))
    }
}

impl FrameRecord {
    pub fn gpu_ms(&self) -> f64 {
        self.passes.iter().fold(0.0, |sum, pass| sum + pass.ms)
    }

    /// Returns the frame's cost. The CPU runs ahead, so a frame that is slow on the GPU may leave its own thread on
    /// time.
    pub fn ms(&self) -> f64 {
        let others_ms = if self.is_unpaced { self.gpu_wait_ms } else { 0.0 };
        (self.wall_ms - others_ms).max(self.gpu_ms())
    }

    /// Returns the time that it spent off its core for any other reason: a lock, a job, the disk, another program.
    pub fn blocked_ms(&self) -> f64 {
        (self.wall_ms - self.cpu_ms - self.gpu_wait_ms - self.display_wait_ms).max(0.0)
    }

    pub fn spans(&self) -> impl Iterator<Item = &ZoneRecord> {
        self.zones.iter().chain(&self.passes)
    }

    fn is_possible(&self) -> bool {
        let times = [self.start_ms, self.wall_ms, self.cpu_ms, self.gpu_wait_ms, self.display_wait_ms];
        let zones = self.zones.iter().flat_map(|zone| [zone.start_ms, zone.ms]);
        let passes = self.submissions.iter().flat_map(|sent| sent.passes.iter().map(|pass| pass.1));
        let lengths = passes.chain(self.results.iter().map(|result| result.ms));
        times.into_iter().chain(zones).chain(lengths).all(|ms| (0.0..1e12).contains(&ms))
    }

    /// Places the GPU's passes in time. The GPU's clock is its own, so passes are laid end to end from the earliest
    /// that they could have begun.
    fn with_passes(mut self, gpu_free_ms: &mut f64) -> Self {
        for SubmissionRecord { start_ms, passes } in self.submissions.drain(..) {
            *gpu_free_ms = gpu_free_ms.max(start_ms);
            for (name, ms) in passes {
                self.passes.push(ZoneRecord {
                    name,
                    thread: GPU_LANE.into(),
                    start_ms: *gpu_free_ms,
                    ms,
                    queued_ms: None,
                });
                *gpu_free_ms += ms;
            }
        }
        self
    }
}
