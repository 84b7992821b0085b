//! Results on their way back from the GPU.

use std::sync::Arc;

use bytemuck::Pod;

use crate::error::Result;
use crate::graph::{Arrival, Buffer, Frame, Readback};

const MIN_BUFFER_BYTES: usize = 16 << 10;
const MAX_SPARES: usize = 64;
const MAX_SPARE_BYTES: usize = 24 << 20;

type Convert<T, R> = dyn Fn(&[T]) -> R + Send + Sync;

/// A readback that keeps its source on the GPU, so that it can be asked for again if it is lost.
pub struct Fetch<T, R> {
    source: Buffer<T>,
    len: usize,
    finish: Arc<Convert<T, R>>,
    readback: Option<Readback<R>>,
    result: Option<R>,
}

impl<T: Pod, R: Default + Send + 'static> Fetch<T, R> {
    /// It will read the first `len` elements, and have a worker `finish` them. None at all gives the default at once.
    pub fn new(source: Buffer<T>, len: usize, finish: impl Fn(&[T]) -> R + Send + Sync + 'static) -> Self {
        Self { source, len, finish: Arc::new(finish), readback: None, result: (len == 0).then(R::default) }
    }

    /// The first call asks for the result, so that a tick's fetches can be asked for together and share a barrier.
    pub fn has_arrived(&mut self, frame: &mut Frame) -> bool {
        if self.result.is_none() {
            match self.readback.as_mut().map_or(Arrival::Lost, Readback::poll) {
                Arrival::Ready(result) => self.result = Some(result),
                Arrival::Lost => self.ask(frame),
                Arrival::Pending => {}
            }
        }
        self.result.is_some()
    }

    /// Returns the result, which must have arrived, and hands the source back for another use.
    pub fn into_result(self, spares: &mut BufferPool<T>) -> R {
        spares.put(self.source);
        self.result.unwrap_or_default()
    }

    fn ask(&mut self, frame: &mut Frame) {
        let finish = self.finish.clone();
        self.readback = Some(frame.read_back(&self.source, 0..self.len).then(move |data| finish(data)));
    }
}

/// Buffers whose results have arrived, kept so that a steady game allocates none.
pub struct BufferPool<T> {
    name: &'static str,
    max_len: usize,
    spares: Vec<Buffer<T>>,
}

impl<T: Pod> BufferPool<T> {
    /// Lengths are rounded up to a power of two, but not past `max_len`.
    pub fn new(name: &'static str, max_len: usize) -> Self {
        Self { name, max_len, spares: Vec::new() }
    }

    /// Makes spares of `len` elements now, so that the first ticks need not.
    pub fn stocked(mut self, frame: &mut Frame, count: u32, len: usize) -> Result<Self> {
        self.spares = (0..count).map(|_| self.take(frame, len)).collect::<Result<_>>()?;
        Ok(self)
    }

    /// Returns a buffer of at least `len` elements, which hold anything.
    pub fn take(&mut self, frame: &mut Frame, len: usize) -> Result<Buffer<T>> {
        let len = len.max(MIN_BUFFER_BYTES / size_of::<T>()).next_power_of_two().min(self.max_len);
        let fitting = self.spares.iter().enumerate().filter(|(_, spare)| spare.len() >= len);
        match fitting.min_by_key(|(_, spare)| spare.len()) {
            Some((index, _)) => Ok(self.spares.remove(index)),
            None => frame.buffer(self.name, len),
        }
    }

    /// The oldest spares make room, but the newest always stays.
    fn put(&mut self, buffer: Buffer<T>) {
        while self.spares.len() >= MAX_SPARES
            || self.spares.iter().map(Buffer::len).sum::<usize>() * size_of::<T>() > MAX_SPARE_BYTES
        {
            self.spares.remove(0);
        }
        self.spares.push(buffer);
    }
}
