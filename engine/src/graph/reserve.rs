//! Memory that is set aside for gradual readbacks. A driver holds up the frame's submit while any thread makes or frees a
//! block of memory, so this is kept from one use to the next.

use std::sync::{Arc, Mutex};

use super::Frame;
use crate::gpu::{DeviceBuffer, Location};
use crate::jobs::{Priority, lock};

pub const COPY_NAME: &str = "copy to read back";

/// A buffer is free when this alone holds it.
#[derive(Clone, Default)]
pub struct ReservedCopies(Arc<Mutex<Vec<Arc<DeviceBuffer>>>>);

impl ReservedCopies {
    /// Returns a free buffer that suits this many bytes, if there is one.
    pub fn take(&self, bytes: u64) -> Option<Arc<DeviceBuffer>> {
        let all = lock(&self.0);
        let free = all.iter().filter(|buffer| Arc::strong_count(buffer) == 1 && suits(buffer, bytes));
        free.min_by_key(|buffer| buffer.bytes).cloned()
    }
}

impl Frame {
    /// Keeps buffers for these sizes, and no others. A worker makes those that are lacking.
    pub(crate) fn reserve_copies(&mut self, sizes: Vec<u64>) {
        let reserved = self.reserved_copies.clone();
        let mut kept = lock(&reserved.0);
        let mut unwanted = std::mem::take(&mut *kept);
        let mut lacking = Vec::new();
        for bytes in sizes {
            let suiting = unwanted.iter().enumerate().filter(|(_, buffer)| suits(buffer, bytes));
            match suiting.min_by_key(|(_, buffer)| buffer.bytes) {
                Some((index, _)) => kept.push(unwanted.swap_remove(index)),
                None => lacking.push(bytes),
            }
        }
        drop(kept);
        self.counters.allocations += lacking.len() as u64;
        let device = self.device.clone();
        self.deliveries.push(self.jobs.spawn(Priority::Background, move || {
            drop(unwanted);
            // If memory runs out, the copy that lacks a buffer reports that.
            let make = |bytes| DeviceBuffer::new(&device, COPY_NAME, bytes, Location::GpuOnly);
            for buffer in lacking.into_iter().flat_map(make) {
                lock(&reserved.0).push(buffer);
            }
        }));
    }
}

fn suits(buffer: &DeviceBuffer, bytes: u64) -> bool {
    (bytes..=bytes * 2).contains(&buffer.bytes)
}
