//! Pools of buffers that the CPU can see.

use std::sync::Arc;

use crate::error::Result;
use crate::gpu::{Device, DeviceBuffer, Location, MAPPED_ALIGNMENT};
use crate::profile::Counters;

/// A frame of play stages less than this, so the buffers of its first frames serve all the rest.
const MIN_BYTES: u64 = 512 << 10;
/// This is longer than from one step of weather to the next, at a game's usual pace.
const MAX_IDLE_FRAMES: u32 = 400;
/// After a burst, the buffers that have been idle for this many frames are cut down to this many bytes.
const BURST_FRAMES: u32 = 8;
const MAX_IDLE_BYTES: u64 = 64 << 20;
/// A free buffer that is up to this many times too large is used, rather than another made.
const MAX_OVERSIZE: u64 = 4;
/// A frame's readbacks share buffers of this size, unless they would take over half of one.
const SHARED_BYTES: u64 = 512 << 10;

pub struct HostBuffers {
    name: &'static str,
    location: Location,
    /// The buffers, smallest first, with the frames since each was last taken. One is free when the pool alone holds it.
    buffers: Vec<(Arc<DeviceBuffer>, u32)>,
}

impl HostBuffers {
    pub fn new(name: &'static str, location: Location) -> Self {
        Self { name, location, buffers: Vec::new() }
    }

    /// Returns a free buffer of at least `bytes`, once `fill` has written to it. It returns to the pool when dropped.
    pub fn take(
        &mut self,
        device: &Arc<Device>,
        bytes: u64,
        counters: &mut Counters,
        fill: impl FnOnce(&mut [u8]),
    ) -> Result<Arc<DeviceBuffer>> {
        let bytes = bytes.max(MIN_BYTES).next_power_of_two();
        let sizes = bytes..=bytes * MAX_OVERSIZE;
        for (shared, idle) in self.buffers.iter_mut().filter(|(buffer, _)| sizes.contains(&buffer.bytes)) {
            if let Some(free) = Arc::get_mut(shared) {
                fill(free.mapped_mut());
                *idle = 0;
                return Ok(shared.clone());
            }
        }
        counters.allocations += 1;
        let place = self.buffers.partition_point(|(buffer, _)| buffer.bytes <= bytes);
        self.buffers.insert(place, (DeviceBuffer::new(device, self.name, bytes, self.location)?, 0));
        self.take(device, bytes, counters, fill)
    }

    /// Returns the buffers that have been idle for too long, and are no longer its own.
    pub fn end_frame(&mut self) -> impl Iterator<Item = Arc<DeviceBuffer>> {
        for (_, idle) in &mut self.buffers {
            *idle += 1;
        }
        let mut idle_bytes = 0;
        let is_unwanted = move |(buffer, idle): &mut (Arc<DeviceBuffer>, u32)| {
            idle_bytes += if *idle > BURST_FRAMES { buffer.bytes } else { 0 };
            *idle > if idle_bytes > MAX_IDLE_BYTES { BURST_FRAMES } else { MAX_IDLE_FRAMES }
        };
        self.buffers.extract_if(.., is_unwanted).map(|(buffer, _)| buffer)
    }
}

/// Where readbacks land.
pub struct Downloads {
    pool: HostBuffers,
    /// The buffer that this frame's small readbacks share, and how much of it they have taken.
    shared: Option<(Arc<DeviceBuffer>, u64)>,
}

impl Default for Downloads {
    fn default() -> Self {
        Self { pool: HostBuffers::new("readback staging", Location::GpuToCpu), shared: None }
    }
}

impl Downloads {
    /// Returns a buffer, and the offset in it of room for `bytes`.
    pub fn take(
        &mut self,
        device: &Arc<Device>,
        bytes: u64,
        counters: &mut Counters,
    ) -> Result<(Arc<DeviceBuffer>, u64)> {
        if bytes > SHARED_BYTES / 2 {
            return Ok((self.pool.take(device, bytes, counters, |_| {})?, 0));
        }
        let (buffer, offset) = match self.shared.take().filter(|(buffer, taken)| taken + bytes <= buffer.bytes) {
            Some(shared) => shared,
            None => (self.pool.take(device, SHARED_BYTES, counters, |_| {})?, 0),
        };
        self.shared = Some((buffer.clone(), (offset + bytes).next_multiple_of(MAPPED_ALIGNMENT)));
        Ok((buffer, offset))
    }

    pub fn end_frame(&mut self) -> impl Iterator<Item = Arc<DeviceBuffer>> {
        self.shared = None;
        self.pool.end_frame()
    }
}
