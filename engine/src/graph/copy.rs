//! Passes that copy into a buffer.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use bytemuck::Pod;

use super::pass::{CopyRegions, Work};
use super::reserve::COPY_NAME;
use super::resources::{Memory, ResourceEntry};
use super::{Buffer, Frame};
use crate::error::{Result, require};
use crate::gpu::{CopyRegion, DeviceBuffer};
use crate::plan::{Pass, Usage};

/// A large upload goes straight to staging of its own, and each worker copies this much of it at a time.
const SHARED_COPY_BYTES: usize = 256 << 10;

impl Frame {
    /// Adds a pass that replaces the elements from `start` on with `data`.
    pub fn upload<T: Pod>(&mut self, buffer: &mut Buffer<T>, start: usize, data: &[T]) {
        let bytes = self.recorded.stage_parts(std::iter::once(bytemuck::cast_slice(data)));
        self.scatter(buffer, None, bytes, std::iter::once(start..start.saturating_add(data.len())));
    }

    /// Adds a pass that sets every byte to zero.
    pub(crate) fn zero<T>(&mut self, buffer: &mut Buffer<T>) {
        self.attempt(|frame| frame.push_on("zero", buffer.id(), Usage::CopyTo, true, Work::Zero));
    }

    /// Adds one pass that shares `parts`, taken end to end, out among `places`, which must not overlap.
    pub(crate) fn upload_scattered<T: Pod + Sync, const LEN: usize>(
        &mut self,
        buffer: &mut Buffer<T>,
        parts: &[&[T; LEN]],
        places: impl Iterator<Item = Range<usize>>,
    ) {
        let part_bytes = size_of::<[T; LEN]>();
        let bytes = parts.len() * part_bytes;
        if bytes < SHARED_COPY_BYTES * 4 {
            let bytes = self.recorded.stage_parts(parts.iter().map(|&part| bytemuck::cast_slice(part)));
            return self.scatter(buffer, None, bytes, places);
        }
        let share_len = SHARED_COPY_BYTES.div_ceil(part_bytes);
        let jobs = self.jobs.clone();
        let fill = |room: &mut [u8]| {
            let shares: Vec<_> = room[..bytes].chunks_mut(share_len * part_bytes).map(Mutex::new).collect();
            jobs.map(shares.len(), |index| {
                let mut share = shares[index].lock().unwrap_or_else(PoisonError::into_inner);
                for (room, &part) in share.chunks_mut(part_bytes).zip(&parts[index * share_len..]) {
                    room.copy_from_slice(bytemuck::cast_slice(part));
                }
            });
        };
        if let Some(staging) =
            self.attempt(|frame| frame.uploads.take(&frame.device, bytes as u64, &mut frame.counters, fill))
        {
            self.counters.bytes_uploaded += bytes as u64;
            self.scatter(buffer, Some(staging), 0..bytes as u64, places);
        }
    }

    /// Makes a buffer that holds these elements of another, as they are at this point of the frame.
    pub(super) fn copy_of<T: Pod>(&mut self, buffer: &Buffer<T>, elements: Range<usize>) -> Result<Buffer<T>> {
        let from = byte_range(buffer, elements.clone())?;
        let copy = match self.reserved_copies.take(from.end - from.start) {
            Some(memory) => Buffer::new(self.resources.add(ResourceEntry::Own(Memory::Buffer(memory))), elements.len()),
            None => self.buffer(COPY_NAME, elements.len())?,
        };
        if !from.is_empty() {
            let mut pass = Pass::default();
            pass.add(self.resources.planned(buffer.id())?, Usage::CopyFrom.into(), false);
            pass.add(self.resources.planned(copy.id())?, Usage::CopyTo.into(), true);
            self.recorded.push(
                "copy",
                pass,
                Work::Copy(CopyRegion { from: from.start, to: 0, bytes: from.end - from.start }),
            );
        }
        Ok(copy)
    }

    /// Shares some of the bytes of a staging buffer out among `places`. With none given, they are this frame's own.
    pub(super) fn scatter<T>(
        &mut self,
        buffer: &mut Buffer<T>,
        from: Option<Arc<DeviceBuffer>>,
        bytes: Range<u64>,
        places: impl Iterator<Item = Range<usize>>,
    ) {
        self.attempt(|frame| {
            let overwrites = bytes.end - bytes.start == (buffer.len() * size_of::<T>()) as u64;
            let regions = regions(bytes, buffer, places)?;
            if regions.is_empty() {
                return Ok(());
            }
            frame.push_on("upload", buffer.id(), Usage::CopyTo, overwrites, Work::Upload { from, regions })
        });
    }
}

/// Returns the copies that share some bytes out among the places in a buffer.
fn regions<T>(mut from: Range<u64>, to: &Buffer<T>, places: impl Iterator<Item = Range<usize>>) -> Result<CopyRegions> {
    let mut regions = CopyRegions::new();
    for place in places {
        let place = byte_range(to, place)?;
        let bytes = place.end - place.start;
        regions.extend((bytes > 0).then_some(CopyRegion { from: from.start, to: place.start, bytes }));
        from.start += bytes;
    }
    require!(from.start == from.end, "a copy has more or less data than room");
    Ok(regions)
}

pub(super) fn byte_range<T>(buffer: &Buffer<T>, elements: Range<usize>) -> Result<Range<u64>> {
    let len = buffer.len();
    require!(
        elements.start <= elements.end && elements.end <= len,
        "elements {elements:?} are outside a buffer of {len}"
    );
    Ok((elements.start * size_of::<T>()) as u64..(elements.end * size_of::<T>()) as u64)
}
