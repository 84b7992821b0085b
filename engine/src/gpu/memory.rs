//! Buffers and images, with the memory behind them.

use std::sync::{Arc, PoisonError};

use ash::vk;
use firn_shaders::interface::TexelFormat;
pub use gpu_allocator::MemoryLocation as Location;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme};

use super::{Device, Doing, Filter, flags};
use crate::error::{Error, Result, require};
use crate::plan::ImageShape;

/// Mapped bytes are cast to any element type.
const MAPPED_ALIGNMENT: u64 = 64;

pub struct Buffer {
    pub(super) raw: vk::Buffer,
    pub name: String,
    pub bytes: u64,
    memory: Allocation,
    device: Arc<Device>,
}

/// Part of a buffer.
#[derive(Clone, Copy)]
pub struct Span<'a> {
    pub buffer: &'a Arc<Buffer>,
    pub offset: u64,
    pub bytes: u64,
}

impl Buffer {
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

    pub fn whole(self: &Arc<Self>) -> Span<'_> {
        Span { buffer: self, offset: 0, bytes: self.bytes }
    }

    /// Empty unless the CPU can see it. Read it only after the fence of the commands that wrote it.
    pub fn mapped(&self) -> &[u8] {
        self.memory.mapped_slice().unwrap_or_default()
    }

    /// Commands hold an `Arc` of what they use, so `&mut` proves that the GPU is not reading.
    pub fn mapped_mut(&mut self) -> &mut [u8] {
        self.memory.mapped_slice_mut().unwrap_or_default()
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: no commands hold it any more.
        unsafe { self.device.raw.destroy_buffer(self.raw, None) };
        free(&self.device, &mut self.memory);
    }
}

pub struct Image {
    pub(super) raw: vk::Image,
    pub(super) view: vk::ImageView,
    /// Of the fragment density map that a headset lends with it.
    pub(super) density_view: Option<vk::ImageView>,
    pub(super) filter: Filter,
    pub name: String,
    pub shape: ImageShape,
    /// `None` for a swapchain's image, which is not ours to destroy.
    memory: Option<Allocation>,
    /// In place of that, for an attachment that never leaves a tiler's on-chip memory.
    lazy_memory: vk::DeviceMemory,
    device: Arc<Device>,
}

impl Image {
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
        let (view, lazy_memory, filter, device) =
            (Default::default(), Default::default(), Filter::Nearest, device.clone());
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

impl Drop for Image {
    fn drop(&mut self) {
        // SAFETY: no commands hold it any more.
        unsafe {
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
        let (size, most) = (shape.size, self.limits.max_image_dimension2_d);
        require!(
            size.min_element() >= 1 && size.max_element() <= most,
            "{name} is {}×{} texels, but this device takes 1 to {most} each way",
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

impl Device {
    pub fn reserved_bytes(&self) -> u64 {
        self.allocator.lock().unwrap_or_else(PoisonError::into_inner).capacity()
    }
}

fn allocate(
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

fn free(device: &Device, memory: &mut Allocation) {
    device.allocator.lock().unwrap_or_else(PoisonError::into_inner).free(std::mem::take(memory)).ok();
}
