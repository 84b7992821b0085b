//! The memory behind buffers and images.

use std::sync::PoisonError;

use ash::vk;
pub use gpu_allocator::MemoryLocation as Location;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme};

use super::Device;
use crate::error::{Error, Result};

impl Device {
    pub fn reserved_bytes(&self) -> u64 {
        self.allocator.lock().unwrap_or_else(PoisonError::into_inner).capacity()
    }

    pub fn used_bytes(&self) -> u64 {
        self.allocator.lock().unwrap_or_else(PoisonError::into_inner).generate_report().total_allocated_bytes
    }
}

pub(super) fn allocate(
    device: &Device,
    name: &str,
    requirements: vk::MemoryRequirements,
    location: Location,
    linear: bool,
) -> Result<Allocation> {
    let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
    let wanted = AllocationCreateDesc { name, requirements, location, linear, allocation_scheme };
    let allocation = device.allocator.lock().unwrap_or_else(PoisonError::into_inner).allocate(&wanted);
    allocation.map_err(|cause| Error::OutOfMemory(format!("{name} needs {} MB ({cause})", requirements.size >> 20)))
}

pub(super) fn free(device: &Device, memory: &mut Allocation) {
    device.allocator.lock().unwrap_or_else(PoisonError::into_inner).free(std::mem::take(memory)).ok();
}
