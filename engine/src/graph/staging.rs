//! Pools of buffers that the CPU can see.

use std::sync::Arc;

use crate::error::Result;
use crate::gpu::{Device, DeviceBuffer, Location};
use crate::profile::Counters;

const MIN_BYTES: u64 = 64 << 10;
/// This is longer than from one step of weather to the next, at a game's usual pace.
const MAX_IDLE_FRAMES: u32 = 400;

pub struct HostBuffers {
    name: &'static str,
    location: Location,
    /// The buffers, with the frames since each was last taken. One is free when the pool alone holds it.
    buffers: Vec<(Arc<DeviceBuffer>, u32)>,
}

impl HostBuffers {
    pub fn new(name: &'static str, location: Location) -> Self {
        Self { name, location, buffers: Vec::new() }
    }

    /// Returns a free buffer of at least `bytes`, starting with `contents`. It returns to the pool when dropped.
    pub fn take(
        &mut self,
        device: &Arc<Device>,
        bytes: u64,
        contents: &[u8],
        counters: &mut Counters,
    ) -> Result<Arc<DeviceBuffer>> {
        let bytes = bytes.max(MIN_BYTES).next_power_of_two();
        for (shared, idle) in self.buffers.iter_mut().filter(|(buffer, _)| buffer.bytes == bytes) {
            if let Some(free) = Arc::get_mut(shared) {
                free.mapped_mut()[..contents.len()].copy_from_slice(contents);
                *idle = 0;
                return Ok(shared.clone());
            }
        }
        counters.allocations += 1;
        self.buffers.push((DeviceBuffer::new(device, self.name, bytes, self.location)?, 0));
        self.take(device, bytes, contents, counters)
    }

    pub fn end_frame(&mut self) {
        for (_, idle) in &mut self.buffers {
            *idle += 1;
        }
        self.buffers.retain(|(_, idle)| *idle <= MAX_IDLE_FRAMES);
    }
}
