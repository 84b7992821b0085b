//! The frame graph. A pass is one statement that names each resource once: `&` reads and `&mut`
//! writes. Barriers, layouts, loads and stores follow from that.
//!
//! ```
//! use firn_engine::graph::{Frame, GpuSettings};
//! use firn_engine::jobs::Jobs;
//!
//! let mut frame = Frame::open(&GpuSettings::default(), &Jobs::default())?;
//! let depths = frame.buffer_from("depths", &[3u32, 5, 8])?;
//! let total = frame.read_back(&depths, 1..3).then(|depths| depths.iter().sum::<u32>());
//! assert_eq!(frame.wait_for(total)?, 13);
//! # Ok::<(), firn_engine::Error>(())
//! ```

mod compute;
mod copy;
mod execute;
mod loading;
mod pass;
mod pipelines;
mod prepared;
mod raster;
mod readback;
#[cfg(feature = "hot-reload")]
mod reload;
mod reserve;
mod resources;
mod screen;
#[doc(hidden)]
pub mod sketch;
mod staging;
mod submit;
#[cfg(test)]
pub(crate) mod tests;

use std::collections::VecDeque;
use std::sync::Arc;

pub use compute::Dispatch;
#[doc(hidden)]
pub use firn_shaders::interface as generated;
pub use firn_shaders::interface::{
    Buffer, ColourFormat, ComputeShader, Depth, Format, Image, R32f, R32u, RasterShader, Rgba8, Rgba16f, Rgba16u,
    Sampled, Shader, Srgba8,
};
pub use loading::Loading;
pub(crate) use prepared::{Packed, Prepared, PreparedBytes};
pub use raster::{Draw, RasterPass, Target};
pub use readback::{Arrival, Readback, Request};
pub use screen::Detail;

use crate::error::{Error, Result};
use crate::gpu::{self, Commands, Device, Instance, Location};
pub use crate::gpu::{GpuInfo, GpuSettings};
use crate::jobs::{Job, Jobs};
use crate::plan::ResourceHistory;
use crate::profile::{Counters, PassTime, Timed};

/// The device, and the frame now being recorded for it. [`Frame::submit`] starts the next.
///
/// Passes run in call order. Recording one cannot fail: a mistake in it, such as a range outside
/// its buffer, drops that pass and is reported by `submit`.
pub struct Frame {
    recorded: pass::Recorded,
    resources: resources::Resources,
    pipelines: pipelines::Pipelines,
    screen: Option<screen::Screen>,
    detail: Detail,
    history: ResourceHistory,
    uploads: staging::HostBuffers,
    downloads: staging::Downloads,
    in_flight: VecDeque<submit::Submission>,
    spare_commands: Vec<Commands>,
    gradual_readbacks: VecDeque<readback::GradualReadback>,
    reserved_copies: reserve::ReservedCopies,
    /// The jobs that hand over readbacks, and that make and free buffers.
    deliveries: Vec<Job<()>>,
    /// The first mistake made while recording.
    mistake: Option<Error>,
    /// A submission failed, so the resources no longer hold what their owners think.
    broken: bool,
    counters: Counters,
    pass_times: Vec<PassTime>,
    timed: VecDeque<Timed>,
    jobs: Jobs,
    device: Arc<Device>,
    #[cfg(test)]
    pub(crate) faults: tests::Faults,
}

impl Frame {
    /// Opens a device with no window. Readbacks are finished on `jobs`.
    pub fn open(settings: &GpuSettings, jobs: &Jobs) -> Result<Self> {
        let instance = Instance::new(settings, &gpu::Headless)?;
        Ok(Self::on(Device::new(instance, settings, &gpu::Headless)?, jobs))
    }

    pub(crate) fn on(device: Arc<Device>, jobs: &Jobs) -> Self {
        Self {
            recorded: Default::default(),
            resources: Default::default(),
            pipelines: Default::default(),
            screen: None,
            detail: Detail::Full,
            history: ResourceHistory::default(),
            uploads: staging::HostBuffers::new("upload staging", Location::CpuToGpu),
            downloads: staging::Downloads::default(),
            in_flight: VecDeque::new(),
            spare_commands: Vec::new(),
            gradual_readbacks: VecDeque::new(),
            reserved_copies: Default::default(),
            deliveries: Vec::new(),
            mistake: None,
            broken: false,
            counters: Counters::default(),
            pass_times: Vec::new(),
            timed: VecDeque::new(),
            jobs: jobs.clone(),
            device,
            #[cfg(test)]
            faults: Default::default(),
        }
    }

    /// Returns the device in use.
    pub fn gpu(&self) -> &GpuInfo {
        &self.device.info
    }

    /// Returns the pool that this frame was opened with.
    pub fn jobs(&self) -> &Jobs {
        &self.jobs
    }

    /// Returns the memory that it holds from the driver, on the device and for staging.
    pub fn memory_bytes(&self) -> u64 {
        self.device.reserved_bytes()
    }

    /// Returns how much of [`Self::memory_bytes`] buffers and images take up. It lists them all, so it is slow.
    pub fn used_memory_bytes(&self) -> u64 {
        self.device.used_bytes()
    }

    /// Returns the running totals of the work done.
    pub fn counters(&self) -> Counters {
        self.counters
    }

    pub(crate) fn count(&mut self, add: impl FnOnce(&mut Counters)) {
        add(&mut self.counters);
    }

    /// Returns the passes of the latest frame that the GPU is known to have finished, in order. Neighbours of
    /// one name are timed together, and share that time evenly.
    pub fn pass_times(&self) -> &[PassTime] {
        &self.pass_times
    }

    /// Returns the submissions that have finished since the last call.
    pub(crate) fn collect_timed(&mut self) -> impl Iterator<Item = Timed> {
        self.timed.drain(..)
    }

    /// Runs a step of recording, and keeps its failure for [`Self::submit`].
    fn attempt<T>(&mut self, step: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        step(self).map_err(|mistake| self.mistake.get_or_insert(mistake)).ok()
    }
}
