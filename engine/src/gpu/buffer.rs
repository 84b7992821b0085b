//! Buffers, and parts of them.

use std::sync::Arc;

use ash::vk;
use gpu_allocator::vulkan::Allocation;

use super::memory::{Location, allocate, free};
use super::{Device, Doing};
use crate::error::Result;

/// Mapped bytes are cast to any element type.
pub const MAPPED_ALIGNMENT: u64 = 64;

pub struct DeviceBuffer {
    pub(super) raw: vk::Buffer,
    pub name: String,
    pub bytes: u64,
    memory: Allocation,
    device: Arc<Device>,
}

/// Part of a buffer.
#[derive(Clone, Copy)]
pub struct BufferSpan<'a> {
    pub buffer: &'a Arc<DeviceBuffer>,
    pub offset: u64,
    pub bytes: u64,
}

/// Some bytes to copy, by their offsets in two buffers.
#[derive(Clone, Copy)]
pub struct CopyRegion {
    pub from: u64,
    pub to: u64,
    pub bytes: u64,
}

impl DeviceBuffer {
    pub fn new(device: &Arc<Device>, name: &str, bytes: u64, location: Location) -> Result<Arc<Self>> {
        use vk::BufferUsageFlags as Usage;
        // Vulkan has no empty buffer.
        let bytes = bytes.max(4);
        let usage = Usage::STORAGE_BUFFER
            | Usage::UNIFORM_BUFFER
            | Usage::INDEX_BUFFER
            | Usage::INDIRECT_BUFFER
            | Usage::TRANSFER_SRC
            | Usage::TRANSFER_DST;
        let info = vk::BufferCreateInfo::default().size(bytes).usage(usage);
        // SAFETY: the memory meets the new buffer's requirements. `Drop` copes with a half-made buffer.
        unsafe {
            let raw = device.raw.create_buffer(&info, None).doing(name)?;
            let mut buffer =
                Self { raw, name: name.into(), bytes, memory: Allocation::default(), device: device.clone() };
            let mut needs = device.raw.get_buffer_memory_requirements(raw);
            needs.alignment = needs.alignment.max(MAPPED_ALIGNMENT);
            buffer.memory = allocate(device, name, needs, location, true)?;
            device.raw.bind_buffer_memory(raw, buffer.memory.memory(), buffer.memory.offset()).doing(name)?;
            device.name(raw, name);
            Ok(Arc::new(buffer))
        }
    }

    pub fn whole(self: &Arc<Self>) -> BufferSpan<'_> {
        BufferSpan { buffer: self, offset: 0, bytes: self.bytes }
    }

    /// Returns its bytes, which are empty unless the CPU can see it. Read it only after the fence of the commands that
    /// wrote it.
    pub fn mapped(&self) -> &[u8] {
        self.memory.mapped_slice().unwrap_or_default()
    }

    /// Commands hold an `Arc` of what they use, so `&mut` proves that the GPU is not reading.
    pub fn mapped_mut(&mut self) -> &mut [u8] {
        self.memory.mapped_slice_mut().unwrap_or_default()
    }
}

impl Drop for DeviceBuffer {
    fn drop(&mut self) {
        // SAFETY: no commands hold it any more.
        unsafe { self.device.raw.destroy_buffer(self.raw, None) };
        free(&self.device, &mut self.memory);
    }
}
