//! Getting data back without waiting for it.

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::Pod;
use crossbeam::channel::{self, Receiver, TryRecvError};
use firn_shaders::interface::ResourceId;
use glam::UVec2;

use super::copy::byte_range;
use super::pass::Work;
use super::{Buffer, Format, Frame, Image};
use crate::error::{Error, Result, require};
use crate::gpu::{self, CopyRegion};
use crate::plan::{ResourceShape, Usage};
use crate::profile::Awaited;

/// A frame takes gradual readbacks until it has this many bytes of them.
const GRADUAL_BYTES: usize = 1 << 20;

/// A readback that is waiting for its turn.
pub struct GradualReadback {
    bytes: usize,
    ask: Box<dyn FnOnce(&mut Frame) + Send>,
}

/// Runs on a worker once the copy's fence has signalled.
pub type Delivery = Box<dyn FnOnce() + Send>;

/// A copy that has been recorded, and needs to be told what to do with the data.
#[must_use = "call `then` to receive the data"]
pub struct Request<'a, T> {
    frame: &'a mut Frame,
    /// The staging buffer and the bytes that count. `None` if the request was at fault.
    staging: Option<(Arc<gpu::DeviceBuffer>, Range<usize>)>,
    element: PhantomData<T>,
}

/// The result of a readback, some frames from now.
#[derive(Debug)]
pub struct Readback<R>(Receiver<R>, Awaited);

/// How a [`Readback`] stands.
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub enum Arrival<R> {
    /// Ask again later.
    Pending,
    /// The result, given once.
    Ready(R),
    /// It will never come: its frame failed, its closure panicked, or it was already given.
    Lost,
}

impl Frame {
    /// Adds a pass that copies these elements, as they are at this point of the frame, to the CPU.
    pub fn read_back<T: Pod>(&mut self, buffer: &Buffer<T>, elements: Range<usize>) -> Request<'_, T> {
        let staging = self.attempt(|frame| {
            let from = byte_range(buffer, elements)?;
            let bytes = from.end - from.start;
            let work = |to, offset| Work::ReadBuffer { region: CopyRegion { from: from.start, to: offset, bytes }, to };
            frame.copy_out(buffer.id(), bytes, work)
        });
        Request { frame: self, staging, element: PhantomData }
    }

    /// Adds a pass that copies a rectangle of texels to the CPU: row by row, and view by view.
    pub fn read_back_image<F: Format>(
        &mut self,
        image: &Image<F>,
        corner: UVec2,
        size: UVec2,
    ) -> Request<'_, F::Texel> {
        self.read_texels(image.id(), corner, size)
    }

    /// Works as [`Self::read_back`], but copies the elements on the GPU, and brings that copy back when its turn
    /// comes. A great deal can then be read at one instant with little staging, which is slow to allocate.
    pub(crate) fn read_back_gradually<T: Pod + Send, R: Send + 'static>(
        &mut self,
        buffer: &Buffer<T>,
        elements: Range<usize>,
        finish: impl FnOnce(&[T]) -> R + Send + 'static,
    ) -> Readback<R> {
        let Some(copy) = self.attempt(|frame| frame.copy_of(buffer, elements)) else { return Readback::lost() };
        let (sender, receiver) = channel::bounded(1);
        let bytes = copy.len() * size_of::<T>();
        let ask = move |frame: &mut Frame| {
            // Freeing memory can take milliseconds, so a worker is the last to hold it.
            let memory = frame.resources.own_memory(copy.id());
            drop(frame.read_back(&copy, 0..copy.len()).then(move |data| drop((sender.send(finish(data)), memory))));
        };
        self.gradual_readbacks.push_back(GradualReadback { bytes, ask: Box::new(ask) });
        Readback(receiver, Awaited::from_now("readback"))
    }

    pub(super) fn continue_gradual_readbacks(&mut self) {
        let mut bytes = 0;
        while let Some(next) = self.gradual_readbacks.pop_front_if(|_| bytes < GRADUAL_BYTES) {
            bytes += next.bytes;
            (next.ask)(self);
        }
    }

    /// Submits the frame and blocks until `readback` arrives. It is for tools and tests; a game polls.
    pub fn wait_for<R>(&mut self, readback: Readback<R>) -> Result<R> {
        self.finish()?;
        while !readback.has_arrived() && !self.gradual_readbacks.is_empty() {
            self.finish()?;
        }
        readback.take().map_err(|_| Error::Invalid("the readback was lost".into()))
    }

    /// Works as [`Self::wait_for`], but it waits only if the readback is still on its way.
    pub(crate) fn arrived<R>(&mut self, readback: Readback<R>) -> Result<R> {
        readback.take().or_else(|_| self.wait_for(readback))
    }

    pub(super) fn read_texels<T>(&mut self, id: ResourceId, corner: UVec2, size: UVec2) -> Request<'_, T> {
        let staging = self.attempt(|frame| {
            let ResourceShape::Image(shape) = frame.resources.planned(id)?.shape else {
                unreachable!("handles are typed")
            };
            let fits = corner.saturating_add(size).cmple(shape.size).all();
            require!(fits, "{size} texels from {corner} are outside an image of {}", shape.size);
            let texels = size.as_u64vec2().element_product() * u64::from(shape.layers);
            let work = |to, offset| Work::ReadImage { corner, size, to, offset };
            frame.copy_out(id, texels * gpu::texel_bytes(shape.format), work)
        });
        Request { frame: self, staging, element: PhantomData }
    }

    fn copy_out(
        &mut self,
        id: ResourceId,
        bytes: u64,
        work: impl FnOnce(Arc<gpu::DeviceBuffer>, u64) -> Work,
    ) -> Result<(Arc<gpu::DeviceBuffer>, Range<usize>)> {
        let (staging, offset) = self.downloads.take(&self.device, bytes, &mut self.counters)?;
        if bytes > 0 {
            self.push_on("readback", id, Usage::CopyFrom, false, work(staging.clone(), offset))?;
        }
        self.counters.readbacks += 1;
        self.counters.bytes_read_back += bytes;
        Ok((staging, offset as usize..(offset + bytes) as usize))
    }
}

impl<T: Pod> Request<'_, T> {
    /// Runs `finish` on a worker when the data has landed. It reads the staging memory in place.
    pub fn then<R: Send + 'static>(self, finish: impl FnOnce(&[T]) -> R + Send + 'static) -> Readback<R> {
        let Some((staging, bytes)) = self.staging else { return Readback::lost() };
        let (sender, receiver) = channel::bounded(1);
        self.frame.recorded.deliveries.push(Box::new(move || {
            sender.send(finish(bytemuck::cast_slice(&staging.mapped()[bytes]))).ok();
        }));
        Readback(receiver, Awaited::from_now("readback"))
    }
}

impl<R> Readback<R> {
    /// Takes the result if it has arrived, and never blocks. Results move along as the frame is submitted or polled.
    pub fn poll(&mut self) -> Arrival<R> {
        match self.take() {
            Ok(result) => Arrival::Ready(result),
            Err(TryRecvError::Empty) => Arrival::Pending,
            Err(TryRecvError::Disconnected) => Arrival::Lost,
        }
    }

    /// Returns whether the result is there to be taken.
    pub(crate) fn has_arrived(&self) -> bool {
        !self.0.is_empty()
    }

    fn take(&self) -> Result<R, TryRecvError> {
        self.0.try_recv().inspect(|_| self.1.used())
    }

    pub(super) fn lost() -> Self {
        Self(channel::bounded(0).1, Awaited::from_now("readback"))
    }
}
