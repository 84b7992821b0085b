//! Buffers and uploads that a worker makes ready, so that the frame thread neither allocates nor copies for them.

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::Pod;

use super::pass::Work;
use super::{Buffer, Frame};
use crate::error::{Error, Result};
use crate::gpu::{DeviceBuffer, Location};

/// A [companion](Frame::companion) that has finished recording, with its bytes in memory that the GPU can read.
pub struct Prepared {
    frame: Frame,
    staging: PreparedBytes,
}

/// All the bytes that a companion staged.
#[derive(Clone)]
pub struct PreparedBytes(Arc<DeviceBuffer>);

/// Elements among a companion's bytes, which are yet to be given a place.
pub struct Packed<T> {
    bytes: Range<u64>,
    element: PhantomData<T>,
}

impl Frame {
    /// Stages slices end to end, for [`Self::upload_packed`].
    pub(crate) fn pack<'a, T: Pod>(&mut self, parts: impl Iterator<Item = &'a [T]>) -> Packed<T> {
        Packed { bytes: self.recorded.stage_parts(parts.map(bytemuck::cast_slice)), element: PhantomData }
    }

    /// Ends a companion that has only made buffers and filled them.
    pub(crate) fn into_prepared(mut self) -> Result<Prepared> {
        self.mistake.take().map_or(Ok(()), Err)?;
        let staged = std::mem::take(&mut self.recorded.staged);
        let mut staging = DeviceBuffer::new(&self.device, "prepared uploads", staged.len() as u64, Location::CpuToGpu)?;
        if let Some(only) = Arc::get_mut(&mut staging) {
            only.mapped_mut()[..staged.len()].copy_from_slice(&staged);
        }
        self.counters.allocations += 1;
        self.counters.bytes_uploaded += staged.len() as u64;
        for (name, work) in &mut self.recorded.work {
            match work {
                Work::Upload { from, .. } => *from = Some(staging.clone()),
                Work::Zero => {}
                _ => return Err(Error::Invalid(format!("a pass of {name} cannot be prepared"))),
            }
        }
        Ok(Prepared { frame: self, staging: PreparedBytes(staging) })
    }

    /// Takes over a companion's resources, and adds its passes to this frame.
    pub(crate) fn append(&mut self, Prepared { frame: mut other, staging }: Prepared) -> PreparedBytes {
        self.resources.adopt(other.resources);
        self.recorded.passes.append(&mut other.recorded.passes);
        self.recorded.work.append(&mut other.recorded.work);
        self.counters += other.counters;
        // Freeing memory can take milliseconds, so a worker is the last to hold it.
        let held = staging.clone();
        self.recorded.deliveries.push(Box::new(move || drop(held)));
        staging
    }

    /// Works as [`Self::upload_scattered`], with elements that the companion which gave `bytes` has packed.
    pub(crate) fn upload_packed<T>(
        &mut self,
        buffer: &mut Buffer<T>,
        (bytes, packed): (&PreparedBytes, &Packed<T>),
        places: impl Iterator<Item = Range<usize>>,
    ) {
        self.scatter(buffer, Some(bytes.0.clone()), packed.bytes.clone(), places);
    }
}
