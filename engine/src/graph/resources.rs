//! Making buffers and images, and finding what stands behind a handle.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, mpsc};

use bytemuck::Pod;
use firn_shaders::interface::{Ownership, ResourceId};
use glam::UVec2;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::pass::Work;
use super::{Buffer, Format, Frame, Image};
use crate::error::{Error, Result, require};
use crate::gpu::{self, Location};
use crate::picture::Picture;
use crate::plan::{ImageShape, Resource, ResourceHistory, ResourceShape, ResourceSlot, Usage};

/// Every device can draw this many views in a pass.
const MAX_VIEWS: u32 = 6;
/// A pooled transient is idle once this many frames have used others but not it.
const BUSY_FRAMES: u32 = 8;
/// A pass that redraws something kept needs its scratch only now and then. So the last transients to fall idle are kept,
/// up to this much memory, for this long.
const MAX_IDLE_BYTES: u64 = 32 << 20;
const MAX_IDLE_FRAMES: u32 = 3600;

#[derive(Clone)]
pub enum Memory {
    Buffer(Arc<gpu::DeviceBuffer>),
    Image(Arc<gpu::DeviceImage>),
}

impl Memory {
    fn shape(&self) -> ResourceShape {
        match self {
            Self::Buffer(buffer) => ResourceShape::Buffer { bytes: buffer.bytes },
            Self::Image(image) => ResourceShape::Image(image.shape),
        }
    }
}

pub enum ResourceEntry {
    Own(Memory),
    Transient(&'static str, ResourceShape),
    Staged(Range<u64>),
}

impl ResourceEntry {
    #[inline]
    pub fn planned(&self, id: ResourceId) -> Result<Resource> {
        let (shape, transient) = match self {
            Self::Own(memory) => (memory.shape(), false),
            Self::Transient(_, shape) => (*shape, true),
            Self::Staged(_) => return Err(Error::Invalid("staged data can only be read by a shader or a draw".into())),
        };
        Ok(Resource { id, shape, transient })
    }
}

pub struct Resources {
    entries: FxHashMap<ResourceId, ResourceEntry>,
    /// Entries that end with this frame.
    fleeting: Vec<ResourceId>,
    /// The pooled memory, with the frames since each was last used.
    pool: FxHashMap<ResourceSlot, (Memory, u32)>,
    pool_used: bool,
    dropped: (mpsc::Sender<ResourceId>, mpsc::Receiver<ResourceId>),
    /// The handles that another frame made still report to its channel.
    adopted: Vec<mpsc::Receiver<ResourceId>>,
}

impl Default for Resources {
    fn default() -> Self {
        Self {
            entries: Default::default(),
            fleeting: Vec::new(),
            pool: Default::default(),
            pool_used: false,
            dropped: mpsc::channel(),
            adopted: Vec::new(),
        }
    }
}

impl Resources {
    pub fn add(&mut self, entry: ResourceEntry) -> Ownership {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = ResourceId(NEXT_ID.fetch_add(1, Ordering::Relaxed));
        let lasts = matches!(entry, ResourceEntry::Own(_));
        self.entries.insert(id, entry);
        self.fleeting.extend((!lasts).then_some(id));
        Ownership { id, dropped: lasts.then(|| self.dropped.0.clone()) }
    }

    /// Takes over the resources of a frame that has finished.
    pub fn adopt(&mut self, other: Self) {
        self.entries.extend(other.entries);
        self.adopted.extend(other.adopted.into_iter().chain([other.dropped.1]));
    }

    #[inline]
    pub fn entry(&self, id: ResourceId) -> Result<&ResourceEntry> {
        let stray = || Error::Invalid("a pass uses a resource of an earlier frame, or of another device".into());
        self.entries.get(&id).ok_or_else(stray)
    }

    /// Returns the memory of a slot, which must have been [filled](Frame::fill_slot) if it is pooled.
    pub fn memory(&self, slot: ResourceSlot) -> Result<&Memory> {
        let ResourceSlot::Own(id) = slot else { return Ok(&self.pool[&slot].0) };
        let ResourceEntry::Own(memory) = self.entry(id)? else { unreachable!("the planner pools every transient") };
        Ok(memory)
    }

    pub fn own_memory(&self, id: ResourceId) -> Option<Memory> {
        let ResourceEntry::Own(memory) = self.entries.get(&id)? else { return None };
        Some(memory.clone())
    }

    pub fn planned(&self, id: ResourceId) -> Result<Resource> {
        self.entry(id)?.planned(id)
    }

    /// Forgets what the submitted frame no longer needs. Its commands keep the memory until they end.
    pub fn end_frame(&mut self, history: &mut ResourceHistory) {
        self.adopted.retain(|dropped| {
            loop {
                match dropped.try_recv() {
                    Ok(id) => self.fleeting.push(id),
                    Err(why) => return why == mpsc::TryRecvError::Empty,
                }
            }
        });
        for id in self.fleeting.drain(..).chain(self.dropped.1.try_iter()) {
            self.entries.remove(&id);
            history.forget(ResourceSlot::Own(id));
        }
        if std::mem::take(&mut self.pool_used) {
            self.age_pool(history);
        }
    }

    fn age_pool(&mut self, history: &mut ResourceHistory) {
        let mut idle = SmallVec::<[_; 8]>::new();
        for (&slot, (memory, frames)) in &mut self.pool {
            *frames += 1;
            idle.extend((*frames > BUSY_FRAMES).then(|| (*frames, bytes_of(memory.shape()), slot)));
        }
        idle.sort_by_key(|&(frames, ..)| frames);
        let mut room = MAX_IDLE_BYTES;
        for (frames, bytes, slot) in idle {
            if bytes <= room && frames <= MAX_IDLE_FRAMES {
                room -= bytes;
            } else {
                self.pool.remove(&slot);
                history.forget(slot);
            }
        }
    }
}

impl Frame {
    /// Makes a buffer of `len` zeroed elements. The name shows in errors and debuggers.
    pub fn buffer<T: Pod>(&mut self, name: &str, len: usize) -> Result<Buffer<T>> {
        let shape = self.buffer_shape::<T>(name, len)?;
        Ok(Buffer::new(self.add_zeroed(name, shape)?, len))
    }

    /// Makes a buffer that holds a copy of `data`.
    pub fn buffer_from<T: Pod>(&mut self, name: &str, data: &[T]) -> Result<Buffer<T>> {
        let mut buffer = self.buffer(name, data.len())?;
        self.upload(&mut buffer, 0, data);
        Ok(buffer)
    }

    /// Makes a zeroed image. Sampling it clamps at the edges.
    pub fn image<F: Format>(&mut self, name: &str, size: UVec2) -> Result<Image<F>> {
        self.multiview_image(name, size, 1)
    }

    /// Makes a zeroed image with a layer for each of 1 to 6 views. A raster pass draws them all at once. With more than
    /// one view it can be drawn to and read back, but not given to a shader.
    pub fn multiview_image<F: Format>(&mut self, name: &str, size: UVec2, views: u32) -> Result<Image<F>> {
        require!((1..=MAX_VIEWS).contains(&views), "{name} has {views} views, but may have 1 to {MAX_VIEWS}");
        let shape = ImageShape { layers: views, ..ImageShape::plain(size, F::VALUE) };
        Ok(Image::new(self.add_zeroed(name, ResourceShape::Image(shape))?, size))
    }

    /// Makes a copy of `picture` that has mipmaps and tiles when sampled: as colour if `F` is
    /// [`Srgba8`](super::Srgba8), or as plain numbers if it is [`Rgba8`](super::Rgba8).
    pub fn texture<F: Format<Texel = [u8; 4]>>(&mut self, name: &str, picture: &Picture) -> Result<Image<F>> {
        self.texture_of_levels(name, picture, picture.size().max_element().max(1).ilog2() + 1)
    }

    /// Works as [`Self::texture`], with only `mips` levels, the picture itself included.
    pub(crate) fn texture_of_levels<F: Format<Texel = [u8; 4]>>(
        &mut self,
        name: &str,
        picture: &Picture,
        mips: u32,
    ) -> Result<Image<F>> {
        let size = picture.size();
        let shape = ImageShape { mips, ..ImageShape::plain(size, F::VALUE) };
        let memory = self.allocate(name, ResourceShape::Image(shape), true)?;
        let texture = Image::new(self.resources.add(ResourceEntry::Own(memory)), size);
        let mut texels = picture.pixels().to_vec();
        let mut smaller: Option<Picture> = None;
        for _ in 1..mips {
            smaller = smaller.as_ref().unwrap_or(picture).halved();
            texels.extend(smaller.iter().flat_map(Picture::pixels));
        }
        let from = self.recorded.stage(texels.as_flattened());
        self.push_on("upload", texture.id(), Usage::CopyTo, true, Work::FillImage(from))?;
        Ok(texture)
    }

    /// Takes scratch space for this frame alone, from a pool. It holds garbage until a pass writes it.
    pub fn transient_buffer<T: Pod>(&mut self, name: &'static str, len: usize) -> Result<Buffer<T>> {
        let shape = self.buffer_shape::<T>(name, len)?;
        Ok(Buffer::new(self.resources.add(ResourceEntry::Transient(name, shape)), len))
    }

    /// Takes an image for this frame alone, from a pool. It holds garbage until a pass writes it.
    pub fn transient_image<F: Format>(&mut self, name: &'static str, size: UVec2) -> Result<Image<F>> {
        let shape = ImageShape::plain(size, F::VALUE);
        self.device.check_shape(name, shape)?;
        Ok(Image::new(self.resources.add(ResourceEntry::Transient(name, ResourceShape::Image(shape))), size))
    }

    /// Makes a read-only copy of `data` for this frame alone. It needs no pass and no barrier, so it is the cheapest
    /// way to hand over what changes every frame.
    pub fn stage<T: Pod>(&mut self, data: &[T]) -> Buffer<T> {
        let fits = self.attempt(|frame| frame.buffer_shape::<T>("staged data", data.len()));
        let data = fits.map_or(&[][..], |_| data);
        let range = self.recorded.stage(bytemuck::cast_slice(data));
        Buffer::new(self.resources.add(ResourceEntry::Staged(range)), data.len())
    }

    /// Makes sure that the pool has the slot that the planner has given a transient.
    pub(super) fn fill_slot(&mut self, id: ResourceId, slot: ResourceSlot) -> Result<()> {
        self.resources.pool_used = true;
        if let Some((_, idle)) = self.resources.pool.get_mut(&slot) {
            *idle = 0;
        } else if let ResourceEntry::Transient(name, shape) = *self.resources.entry(id)? {
            let memory = self.allocate(name, shape, false)?;
            self.resources.pool.insert(slot, (memory, 0));
        }
        Ok(())
    }

    fn buffer_shape<T>(&self, name: &str, len: usize) -> Result<ResourceShape> {
        let bytes = (len as u64).saturating_mul(size_of::<T>() as u64);
        let max_bytes = u64::from(self.device.limits.max_storage_buffer_range);
        if bytes > max_bytes {
            let message =
                format!("{name} needs {} MB, and this device's buffers hold {} MB", bytes >> 20, max_bytes >> 20);
            return Err(Error::OutOfMemory(message));
        }
        Ok(ResourceShape::Buffer { bytes })
    }

    fn add_zeroed(&mut self, name: &str, shape: ResourceShape) -> Result<Ownership> {
        let memory = self.allocate(name, shape, false)?;
        let ownership = self.resources.add(ResourceEntry::Own(memory));
        self.push_on("zero", ownership.id, Usage::CopyTo, true, Work::Zero)?;
        Ok(ownership)
    }

    fn allocate(&mut self, name: &str, shape: ResourceShape, tiling: bool) -> Result<Memory> {
        self.counters.allocations += 1;
        Ok(match shape {
            ResourceShape::Buffer { bytes } => {
                Memory::Buffer(gpu::DeviceBuffer::new(&self.device, name, bytes, Location::GpuOnly)?)
            }
            ResourceShape::Image(shape) => Memory::Image(gpu::DeviceImage::new(&self.device, name, shape, tiling)?),
        })
    }
}

/// Returns about how much memory a resource takes.
pub fn bytes_of(shape: ResourceShape) -> u64 {
    match shape {
        ResourceShape::Buffer { bytes } => bytes,
        ResourceShape::Image(shape) => {
            let texels = (0..shape.mips).map(|mip| (shape.size >> mip).as_u64vec2().element_product()).sum::<u64>();
            texels * u64::from(shape.layers * shape.samples) * gpu::texel_bytes(shape.format)
        }
    }
}
