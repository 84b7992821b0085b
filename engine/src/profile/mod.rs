//! What frames cost: zones of CPU time, counts of work, and the GPU's time in each pass.

mod zones;

use std::ops::AddAssign;
use std::time::{Duration, Instant};

pub(crate) use zones::{
    Awaited, Wait, Waited, ZoneSpan, collect_results, collect_spans, collect_waits, cpu_time, job_zone, waiting,
};
pub use zones::{Zone, zone};

/// Work done since the device was opened. Subtract two readings to measure a stretch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// The number of passes that ran.
    pub passes: u64,
    /// The number of passes dropped because nothing read their output.
    pub culled_passes: u64,
    /// The number of compute dispatches.
    pub dispatches: u64,
    /// The number of draw calls.
    pub draws: u64,
    /// Triangles in direct draws, counted once however many views there are.
    pub triangles: u64,
    /// The number of pipeline barrier commands.
    pub barriers: u64,
    /// The number of bytes sent to the GPU.
    pub bytes_uploaded: u64,
    /// The number of readbacks asked for.
    pub readbacks: u64,
    /// The number of bytes asked back from the GPU.
    pub bytes_read_back: u64,
    /// The number of buffers and images allocated, pooled and staging ones included.
    pub allocations: u64,
    /// The number of pipelines built.
    pub pipelines_built: u64,
    /// The number of framebuffers made. Each is kept for as long as its images are.
    pub framebuffers_made: u64,
    /// The number of drawings of the pixel-art look's map of the sun's shadows.
    pub sun_shadow_redraws: u64,
    /// The number of drawings of one lamp's shadows.
    pub lamp_shadow_redraws: u64,
    /// Chunks that a world has taken in.
    pub chunks_loaded: u64,
}

impl Counters {
    pub(crate) fn named(&self) -> [(&'static str, u64); 15] {
        [
            ("passes", self.passes),
            ("culled_passes", self.culled_passes),
            ("dispatches", self.dispatches),
            ("draws", self.draws),
            ("triangles", self.triangles),
            ("barriers", self.barriers),
            ("bytes_uploaded", self.bytes_uploaded),
            ("readbacks", self.readbacks),
            ("bytes_read_back", self.bytes_read_back),
            ("allocations", self.allocations),
            ("pipelines_built", self.pipelines_built),
            ("framebuffers_made", self.framebuffers_made),
            ("sun_shadow_redraws", self.sun_shadow_redraws),
            ("lamp_shadow_redraws", self.lamp_shadow_redraws),
            ("chunks_loaded", self.chunks_loaded),
        ]
    }
}

impl AddAssign for Counters {
    fn add_assign(&mut self, more: Self) {
        self.passes += more.passes;
        self.culled_passes += more.culled_passes;
        self.dispatches += more.dispatches;
        self.draws += more.draws;
        self.triangles += more.triangles;
        self.barriers += more.barriers;
        self.bytes_uploaded += more.bytes_uploaded;
        self.readbacks += more.readbacks;
        self.bytes_read_back += more.bytes_read_back;
        self.allocations += more.allocations;
        self.pipelines_built += more.pipelines_built;
        self.framebuffers_made += more.framebuffers_made;
        self.sun_shadow_redraws += more.sun_shadow_redraws;
        self.lamp_shadow_redraws += more.lamp_shadow_redraws;
        self.chunks_loaded += more.chunks_loaded;
    }
}

/// A submission that the GPU has finished.
pub(crate) struct Timed {
    pub sent: Instant,
    pub passes: Vec<PassTime>,
}

/// The GPU's time from the end of the pass before to the end of this one, so with its barrier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PassTime {
    /// A compute pass has its shader's name.
    pub name: &'static str,
    /// How long it took, by the GPU's own clock.
    pub time: Duration,
}
