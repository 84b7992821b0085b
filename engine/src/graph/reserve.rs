//! Memory that a worker sets aside for gradual readbacks, since a driver takes milliseconds over each new block.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Frame;
use crate::gpu::{DeviceBuffer, Location};
use crate::jobs::Priority;

pub const COPY_NAME: &str = "copy to read back";

#[derive(Clone, Default)]
pub struct ReservedCopies(Arc<Mutex<Vec<Arc<DeviceBuffer>>>>);

impl ReservedCopies {
    /// Returns a buffer of exactly this size, if one is ready.
    pub fn take(&self, bytes: u64) -> Option<Arc<DeviceBuffer>> {
        let mut ready = self.lock();
        let index = ready.iter().position(|buffer| buffer.bytes == bytes)?;
        Some(ready.swap_remove(index))
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Arc<DeviceBuffer>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Frame {
    /// Has a worker make buffers of these sizes, in place of any that are left from the last call.
    pub(crate) fn reserve_copies(&mut self, sizes: Vec<u64>) {
        let unwanted = std::mem::take(&mut self.reserved_copies);
        let reserved = self.reserved_copies.clone();
        let device = self.device.clone();
        self.counters.allocations += sizes.len() as u64;
        self.deliveries.push(self.jobs.spawn(Priority::Background, move || {
            drop(unwanted);
            // If memory runs out, the copy that lacks a buffer reports that.
            for buffer in
                sizes.into_iter().flat_map(|bytes| DeviceBuffer::new(&device, COPY_NAME, bytes, Location::GpuOnly))
            {
                reserved.lock().push(buffer);
            }
        }));
    }
}
