//! Descriptor sets that last for one submission.

use std::slice;
use std::sync::Arc;

use ash::vk::{self, Handle};
use smallvec::SmallVec;

use super::{BufferSpan, Device, DeviceImage, Doing, Pipeline, flags};
use crate::error::Result;
use crate::plan::Layout;

/// The number of sets in a pool, and of each type of descriptor.
const POOL_CAPACITY: u32 = 1024;

/// What fills one of a program's bindings.
pub enum Bound<'a> {
    Buffer(BufferSpan<'a>),
    Image(&'a Arc<DeviceImage>, Layout),
}

impl Bound<'_> {
    #[inline]
    fn identity(&self) -> (u64, u64, u64) {
        match *self {
            Self::Buffer(BufferSpan { buffer, offset, bytes }) => (buffer.raw.as_raw(), offset, bytes),
            Self::Image(image, layout) => (image.view.as_raw(), layout as u64, 0),
        }
    }
}

#[derive(Default)]
struct KnownSet {
    set: vk::DescriptorSet,
    layout: vk::DescriptorSetLayout,
    contents: Vec<(u64, u64, u64)>,
}

pub(super) struct Descriptors {
    pools: Vec<vk::DescriptorPool>,
    pools_in_use: usize,
    room: u32,
    /// The last two. Runs of draws repeat one, and chains of passes swap between two.
    recent: [KnownSet; 2],
    device: Arc<Device>,
}

impl Descriptors {
    pub fn new(device: &Arc<Device>) -> Self {
        Self { pools: Vec::new(), pools_in_use: 0, room: 0, recent: Default::default(), device: device.clone() }
    }

    /// # Safety
    /// The GPU must have finished with every set.
    pub unsafe fn reset(&mut self) -> Result<()> {
        for &pool in &self.pools[..self.pools_in_use] {
            // SAFETY: the caller's promise.
            unsafe { self.device.raw.reset_descriptor_pool(pool, Default::default()) }
                .doing("resetting descriptors")?;
        }
        self.pools_in_use = 0;
        self.room = 0;
        for known in &mut self.recent {
            known.layout = vk::DescriptorSetLayout::null();
        }
        Ok(())
    }

    /// Returns a descriptor set, with whether it is new, and so holds what the commands may not have seen yet.
    pub fn set_of(&mut self, pipeline: &Pipeline, arguments: &[Bound]) -> Result<(vk::DescriptorSet, bool)> {
        let holds_them = |known: &&KnownSet| {
            known.layout == pipeline.set_layout
                && known.contents.iter().zip(arguments).all(|(held, argument)| *held == argument.identity())
        };
        if let Some(known) = self.recent.iter().find(holds_them) {
            return Ok((known.set, false));
        }
        let set = if arguments.is_empty() { Default::default() } else { self.write(pipeline, arguments)? };
        self.recent.swap(0, 1);
        let latest = &mut self.recent[0];
        latest.set = set;
        latest.layout = pipeline.set_layout;
        latest.contents.clear();
        latest.contents.extend(arguments.iter().map(Bound::identity));
        Ok((set, true))
    }

    fn write(&mut self, pipeline: &Pipeline, arguments: &[Bound]) -> Result<vk::DescriptorSet> {
        let pool = self.pool_with_room(arguments.len() as u32)?;
        let info = vk::DescriptorSetAllocateInfo::default()
            .descriptor_pool(pool)
            .set_layouts(slice::from_ref(&pipeline.set_layout));
        // SAFETY: the pool is ours alone, and has room.
        let set = unsafe { self.device.raw.allocate_descriptor_sets(&info) }.doing("allocating descriptors")?[0];

        let infos: SmallVec<[_; 16]> = arguments.iter().map(|argument| self.describe(argument)).collect();
        let writes = pipeline.program.bindings.iter().zip(&infos).map(|(binding, (buffer, image))| {
            vk::WriteDescriptorSet::default()
                .dst_set(set)
                .dst_binding(binding.slot)
                .descriptor_type(flags::descriptor_type(binding.kind))
                .buffer_info(slice::from_ref(buffer))
                .image_info(slice::from_ref(image))
        });
        // SAFETY: generated types pair each binding with a resource of its kind; Vulkan ignores the other info.
        unsafe { self.device.raw.update_descriptor_sets(&writes.collect::<SmallVec<[_; 16]>>(), &[]) };
        Ok(set)
    }

    fn describe(&self, argument: &Bound) -> (vk::DescriptorBufferInfo, vk::DescriptorImageInfo) {
        match *argument {
            Bound::Buffer(BufferSpan { buffer, offset, bytes }) => {
                (vk::DescriptorBufferInfo { buffer: buffer.raw, offset, range: bytes }, Default::default())
            }
            Bound::Image(image, layout) => {
                let sampler = self.device.samplers[image.filter as usize];
                (
                    Default::default(),
                    vk::DescriptorImageInfo { sampler, image_view: image.view, image_layout: flags::layout(layout) },
                )
            }
        }
    }

    fn pool_with_room(&mut self, descriptors: u32) -> Result<vk::DescriptorPool> {
        if self.room < descriptors {
            if self.pools_in_use == self.pools.len() {
                use vk::DescriptorType as Type;
                let sizes =
                    [Type::UNIFORM_BUFFER, Type::STORAGE_BUFFER, Type::STORAGE_IMAGE, Type::COMBINED_IMAGE_SAMPLER]
                        .map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: POOL_CAPACITY });
                let info = vk::DescriptorPoolCreateInfo::default().max_sets(POOL_CAPACITY).pool_sizes(&sizes);
                // SAFETY: `info` borrows only `sizes`.
                self.pools.push(unsafe { self.device.raw.create_descriptor_pool(&info, None) }.doing("descriptors")?);
            }
            self.pools_in_use += 1;
            self.room = POOL_CAPACITY;
        }
        self.room -= descriptors;
        Ok(self.pools[self.pools_in_use - 1])
    }
}

impl Drop for Descriptors {
    fn drop(&mut self) {
        for &pool in &self.pools {
            // SAFETY: its owner, `Commands`, waits for its fence first.
            unsafe { self.device.raw.destroy_descriptor_pool(pool, None) }
        }
    }
}
