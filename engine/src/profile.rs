//! What frames cost: counts of work, and the GPU's time in each pass.

use std::time::Duration;

/// Work done since the device was opened. Subtract two readings to measure a stretch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// Passes that ran.
    pub passes: u64,
    /// Passes dropped because nothing read their output.
    pub culled_passes: u64,
    /// Compute dispatches.
    pub dispatches: u64,
    /// Draw calls.
    pub draws: u64,
    /// Triangles in direct draws, counted once however many views there are.
    pub triangles: u64,
    /// Pipeline barrier commands.
    pub barriers: u64,
    /// Bytes sent to the GPU.
    pub bytes_uploaded: u64,
    /// Readbacks asked for.
    pub readbacks: u64,
    /// Bytes asked back from the GPU.
    pub bytes_read_back: u64,
    /// Buffers and images allocated, pooled and staging ones included.
    pub allocations: u64,
    /// Pipelines built.
    pub pipelines_built: u64,
}

/// The GPU's time from the end of the pass before to the end of this one, so with its barrier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PassTime {
    /// A compute pass has its shader's name.
    pub name: &'static str,
    /// By the GPU's own clock.
    pub time: Duration,
}
