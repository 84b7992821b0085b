//! One submission's life: begin, submit, wait or poll, read its timestamps, and begin again.

use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use ash::vk;

use super::descriptors::Descriptors;
use super::{Device, Doing};
use crate::error::Result;

/// Under validation a wait keeps other threads from the queue, so it is made in turns.
const FENCE_TURN_NS: u64 = 4_000_000;
const BETWEEN_FENCE_TURNS: Duration = Duration::from_micros(100);

/// How a swapchain image is handed over. Colour output waits for `acquired`.
#[derive(Clone, Copy, Debug)]
pub struct Semaphores {
    pub acquired: vk::Semaphore,
    pub drawn: vk::Semaphore,
}

pub struct Commands {
    pub(super) raw: vk::CommandBuffer,
    pub(super) descriptors: Descriptors,
    pub(super) bound: (vk::Pipeline, vk::DescriptorSet),
    /// Whatever the commands refer to.
    pub(super) held: Vec<Arc<dyn Any + Send + Sync>>,
    pub(super) device: Arc<Device>,
    pool: vk::CommandPool,
    fence: vk::Fence,
    running: bool,
    timestamps: vk::QueryPool,
    timestamp_capacity: u32,
    timestamps_written: u32,
}

impl Commands {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let mut commands = Self {
            raw: Default::default(),
            descriptors: Descriptors::new(device),
            bound: Default::default(),
            held: Vec::new(),
            device: device.clone(),
            pool: Default::default(),
            fence: Default::default(),
            running: false,
            timestamps: Default::default(),
            timestamp_capacity: 0,
            timestamps_written: 0,
        };
        let action = "creating a command buffer";
        // SAFETY: plain creation on the device's own queue family. `Drop` copes with null handles.
        unsafe {
            let info = vk::CommandPoolCreateInfo::default().queue_family_index(device.queue_family);
            commands.pool = device.raw.create_command_pool(&info, None).doing(action)?;
            let info = vk::CommandBufferAllocateInfo::default().command_pool(commands.pool).command_buffer_count(1);
            commands.raw = device.raw.allocate_command_buffers(&info).doing(action)?[0];
            commands.fence = device.raw.create_fence(&Default::default(), None).doing(action)?;
        }
        Ok(commands)
    }

    /// Starts recording, with room to time this many stretches of it.
    pub fn begin(&mut self, stretches: u32) -> Result<()> {
        self.wait()?;
        let device = &self.device.raw;
        let action = "beginning a frame";
        // SAFETY: the last submission has finished, so its pools and fence are free.
        unsafe {
            self.descriptors.reset()?;
            device.reset_fences(&[self.fence]).doing(action)?;
            device.reset_command_pool(self.pool, Default::default()).doing(action)?;
            if self.timestamp_capacity <= stretches {
                let capacity = (stretches + 1).next_power_of_two();
                let info =
                    vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(capacity);
                let larger = device.create_query_pool(&info, None).doing(action)?;
                device.destroy_query_pool(std::mem::replace(&mut self.timestamps, larger), None);
                self.timestamp_capacity = capacity;
            }
            let info = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
            device.begin_command_buffer(self.raw, &info).doing(action)?;
            device.cmd_reset_query_pool(self.raw, self.timestamps, 0, stretches + 1);
        }
        (self.timestamps_written, self.bound) = Default::default();
        self.mark_time();
        Ok(())
    }

    /// Notes when everything recorded so far has finished.
    pub fn mark_time(&mut self) {
        if self.device.features.timestamp_bits > 0 && self.timestamps_written < self.timestamp_capacity {
            let end = vk::PipelineStageFlags::BOTTOM_OF_PIPE;
            // SAFETY: recording, outside a render pass, into a query that `begin` reset.
            unsafe { self.device.raw.cmd_write_timestamp(self.raw, end, self.timestamps, self.timestamps_written) };
            self.timestamps_written += 1;
        }
    }

    pub fn submit(&mut self, semaphores: Option<Semaphores>) -> Result<()> {
        let wait = semaphores.map(|pair| pair.acquired);
        let signal = semaphores.map(|pair| pair.drawn);
        let stage = wait.map(|_| vk::PipelineStageFlags::COLOR_ATTACHMENT_OUTPUT);
        let buffers = [self.raw];
        let info = vk::SubmitInfo::default()
            .wait_semaphores(wait.as_slice())
            .wait_dst_stage_mask(stage.as_slice())
            .command_buffers(&buffers)
            .signal_semaphores(signal.as_slice());
        // SAFETY: recording has begun, the queue is locked, and `held` keeps every resource alive.
        unsafe {
            self.device.raw.end_command_buffer(self.raw).doing("ending a frame")?;
            self.device.raw.queue_submit(*self.device.queue(), &[info], self.fence).doing("submitting a frame")?;
        }
        self.running = true;
        Ok(())
    }

    pub fn is_done(&mut self) -> Result<bool> {
        let _turn = self.device.fence_turn();
        // SAFETY: the fence is ours.
        if self.running && unsafe { self.device.raw.get_fence_status(self.fence) }.doing("checking on a frame")? {
            self.running = false;
        }
        Ok(!self.running)
    }

    /// Blocks until the GPU has finished, then lets go of what it used.
    pub fn wait(&mut self) -> Result<()> {
        while self.running {
            let turn = self.device.fence_turn();
            let patience_ns = if turn.is_some() { FENCE_TURN_NS } else { u64::MAX };
            // SAFETY: the fence is ours, and was submitted.
            let waited = unsafe { self.device.raw.wait_for_fences(&[self.fence], true, patience_ns) };
            drop(turn);
            if waited == Err(vk::Result::TIMEOUT) {
                std::thread::sleep(BETWEEN_FENCE_TURNS);
            } else {
                waited.doing("waiting for a frame")?;
                self.running = false;
            }
        }
        self.held.clear();
        Ok(())
    }

    /// Returns the time between each two marks. Call it after [`Self::wait`].
    pub fn times(&self) -> Result<Vec<Duration>> {
        let mut ticks = vec![0u64; self.timestamps_written as usize];
        if !ticks.is_empty() {
            let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
            // SAFETY: exactly these queries were written.
            unsafe { self.device.raw.get_query_pool_results(self.timestamps, 0, &mut ticks, flags) }
                .doing("reading timestamps")?;
        }
        let valid = u64::MAX.unbounded_shr(64 - self.device.features.timestamp_bits);
        let period_ns = f64::from(self.device.limits.timestamp_period);
        let between =
            |pair: &[u64]| Duration::from_nanos(((pair[1].wrapping_sub(pair[0]) & valid) as f64 * period_ns) as u64);
        Ok(ticks.windows(2).map(between).collect())
    }
}

impl Drop for Commands {
    fn drop(&mut self) {
        // A lost device fails the wait, but has stopped using everything.
        self.wait().ok();
        // SAFETY: the GPU has finished with these.
        unsafe {
            self.device.raw.destroy_query_pool(self.timestamps, None);
            self.device.raw.destroy_fence(self.fence, None);
            self.device.raw.destroy_command_pool(self.pool, None);
        }
    }
}
