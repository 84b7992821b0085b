//! Owning, typed names for GPU resources. They hold no Vulkan object: the frame graph does.

use std::marker::PhantomData;
use std::sync::mpsc::Sender;

use glam::UVec2;

use super::ColourFormat;

/// Unique within the process, so a handle cannot be mistaken for another device's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ResourceId(pub u64);

/// Tells the graph when a resource's only handle is dropped.
#[derive(Debug)]
pub struct Ownership {
    pub id: ResourceId,
    /// `None` for a resource that lasts only until its frame is submitted.
    pub dropped: Option<Sender<ResourceId>>,
}

impl Drop for Ownership {
    fn drop(&mut self) {
        if let Some(dropped) = &self.dropped {
            // A graph that has gone has already freed everything.
            dropped.send(self.id).ok();
        }
    }
}

/// An array of `T` on the GPU. Dropping it frees the memory once the GPU has finished with it.
#[derive(Debug)]
pub struct Buffer<T> {
    ownership: Ownership,
    len: usize,
    element: PhantomData<fn() -> T>,
}

impl<T> Buffer<T> {
    #[doc(hidden)]
    pub fn new(ownership: Ownership, len: usize) -> Self {
        Self { ownership, len, element: PhantomData }
    }

    #[doc(hidden)]
    pub fn id(&self) -> ResourceId {
        self.ownership.id
    }

    /// Returns a second handle, through which a shader sees it as words. The first must outlast its use.
    #[doc(hidden)]
    pub fn as_words(&mut self) -> Buffer<u32> {
        Buffer::new(Ownership { id: self.id(), dropped: None }, self.len * size_of::<T>() / 4)
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it has no elements.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }
}

/// A 2D image on the GPU. Dropping it frees the memory once the GPU has finished with it.
#[derive(Debug)]
pub struct Image<F> {
    ownership: Ownership,
    size: UVec2,
    format: PhantomData<fn() -> F>,
}

impl<F> Image<F> {
    #[doc(hidden)]
    pub fn new(ownership: Ownership, size: UVec2) -> Self {
        Self { ownership, size, format: PhantomData }
    }

    #[doc(hidden)]
    pub fn id(&self) -> ResourceId {
        self.ownership.id
    }

    /// Width and height in texels.
    pub fn size(&self) -> UVec2 {
        self.size
    }
}

/// Any image that a `sampler2D` can read.
pub trait Sampled {
    #[doc(hidden)]
    fn id(&self) -> ResourceId;
}

impl<F: ColourFormat> Sampled for Image<F> {
    fn id(&self) -> ResourceId {
        self.ownership.id
    }
}
