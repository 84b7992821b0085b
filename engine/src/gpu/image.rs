//! Images, with their views.

use std::sync::Arc;

use ash::vk;
use firn_shaders::interface::TexelFormat;
use gpu_allocator::vulkan::Allocation;

use super::memory::{Location, allocate, free};
use super::{Device, Doing, Filter, flags};
use crate::error::{Result, require};
use crate::plan::ImageShape;

pub struct DeviceImage {
    pub(super) raw: vk::Image,
    pub(super) view: vk::ImageView,
    /// The view of the fragment density map that a headset lends with it.
    pub(super) density_view: Option<vk::ImageView>,
    pub(super) filter: Filter,
    pub name: String,
    pub shape: ImageShape,
    /// `None` for a swapchain's image, which is not ours to destroy.
    memory: Option<Allocation>,
    /// The memory of an attachment that never leaves a tiler's on-chip memory. It has no other.
    lazy_memory: vk::DeviceMemory,
    device: Arc<Device>,
}

impl DeviceImage {
    pub fn new(device: &Arc<Device>, name: &str, shape: ImageShape, tiling: bool) -> Result<Arc<Self>> {
        device.check_shape(name, shape)?;
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(flags::format(shape.format))
            .extent(vk::Extent3D { width: shape.size.x, height: shape.size.y, depth: 1 })
            .mip_levels(shape.mips)
            .array_layers(shape.layers)
            .samples(vk::SampleCountFlags::from_raw(shape.samples))
            .usage(usage_for(shape));
        let filter = match shape.format {
            TexelFormat::Depth => Filter::Compare,
            TexelFormat::R32f | TexelFormat::R32u | TexelFormat::Rgba16u => Filter::Nearest,
            _ if tiling => Filter::Tiling,
            _ => Filter::Clamped,
        };
        // SAFETY: the shape was checked against the limits, and the memory meets the new image's requirements.
        unsafe {
            let raw = device.raw.create_image(&info, None).doing(name)?;
            let memory = Some(Allocation::default());
            let mut image = Self {
                raw,
                view: Default::default(),
                density_view: None,
                filter,
                name: String::new(),
                shape,
                memory,
                lazy_memory: Default::default(),
                device: device.clone(),
            };
            let needs = device.raw.get_image_memory_requirements(raw);
            let lazy_kinds = needs.memory_type_bits & device.features.lazy_memory;
            let (memory, offset) = if lazy_kinds != 0 {
                // Only transient attachments accept these kinds, which gpu-allocator never picks.
                let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size);
                let lazy = device.raw.allocate_memory(&info.memory_type_index(lazy_kinds.trailing_zeros()), None);
                image.lazy_memory = lazy.doing(name)?;
                (image.lazy_memory, 0)
            } else {
                let memory = image.memory.insert(allocate(device, name, needs, Location::GpuOnly, false)?);
                (memory.memory(), memory.offset())
            };
            device.raw.bind_image_memory(raw, memory, offset).doing(name)?;
            image.with_view(name)
        }
    }

    /// # Safety
    /// `raw` must have this shape, and it and its `density` map must outlive all commands that use them.
    pub unsafe fn lent(
        device: &Arc<Device>,
        raw: vk::Image,
        density: Option<vk::Image>,
        shape: ImageShape,
    ) -> Result<Arc<Self>> {
        let view = Default::default();
        let lazy_memory = Default::default();
        let filter = Filter::Nearest;
        let device = device.clone();
        let mut image = Self {
            raw,
            view,
            density_view: None,
            filter,
            name: String::new(),
            shape,
            memory: None,
            lazy_memory,
            device,
        };
        image.density_view = density.map(|map| image.view_of(map, flags::DENSITY_FORMAT, "density map")).transpose()?;
        image.with_view("screen")
    }

    fn with_view(mut self, name: &str) -> Result<Arc<Self>> {
        self.view = self.view_of(self.raw, flags::format(self.shape.format), name)?;
        self.device.name(self.raw, name);
        self.name = name.into();
        Ok(Arc::new(self))
    }

    fn view_of(&self, image: vk::Image, format: vk::Format, name: &str) -> Result<vk::ImageView> {
        let kind = if self.shape.layers == 1 { vk::ImageViewType::TYPE_2D } else { vk::ImageViewType::TYPE_2D_ARRAY };
        let info = vk::ImageViewCreateInfo::default()
            .image(image)
            .view_type(kind)
            .format(format)
            .subresource_range(self.everything());
        // SAFETY: callers give an image of this format, with as many layers and levels as this one.
        unsafe { self.device.raw.create_image_view(&info, None) }.doing(name)
    }

    pub(super) fn everything(&self) -> vk::ImageSubresourceRange {
        let is_depth = self.shape.format == TexelFormat::Depth;
        vk::ImageSubresourceRange::default()
            .aspect_mask(if is_depth { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR })
            .level_count(self.shape.mips)
            .layer_count(self.shape.layers)
    }
}

impl Drop for DeviceImage {
    fn drop(&mut self) {
        // SAFETY: no commands hold it any more.
        unsafe {
            self.device.destroy_framebuffers_of(self.view);
            self.device.raw.destroy_image_view(self.view, None);
            self.device.raw.destroy_image_view(self.density_view.unwrap_or_default(), None);
            if let Some(memory) = &mut self.memory {
                self.device.raw.destroy_image(self.raw, None);
                self.device.raw.free_memory(self.lazy_memory, None);
                free(&self.device, memory);
            }
        }
    }
}

impl Device {
    pub fn check_shape(&self, name: &str, shape: ImageShape) -> Result<()> {
        let size = shape.size;
        let max = self.limits.max_image_dimension2_d;
        require!(
            size.min_element() >= 1 && size.max_element() <= max,
            "{name} is {}×{} texels, but this device takes 1 to {max} each way",
            size.x,
            size.y
        );
        Ok(())
    }
}

fn usage_for(shape: ImageShape) -> vk::ImageUsageFlags {
    use vk::ImageUsageFlags as Usage;
    let (target, storage) = match shape.format {
        TexelFormat::Depth => (Usage::DEPTH_STENCIL_ATTACHMENT, Usage::empty()),
        TexelFormat::Srgba8 | TexelFormat::Sbgra8 => (Usage::COLOR_ATTACHMENT, Usage::empty()),
        _ => (Usage::COLOR_ATTACHMENT, Usage::STORAGE),
    };
    match shape.samples {
        1 => target | storage | Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST,
        _ => target | Usage::TRANSIENT_ATTACHMENT,
    }
}
