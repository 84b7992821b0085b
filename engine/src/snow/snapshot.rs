//! A tick's results on their way back from the GPU.

use std::sync::Arc;

use bytemuck::Pod;
use firn_shaders::passes::{Cell, TILE_CELLS, Tally, Turnover};

use super::batch::Batch;
use super::cell::{Amount, whole};
use super::tile_map::Tile;
use crate::error::Result;
use crate::graph::{Arrival, Buffer, Frame, Readback};

const LEAST_LEN: usize = 4096;
const MOST_SPARES: usize = 32;

pub struct Pending {
    pub tick: u64,
    pub batch: Batch,
    /// The edit behind each tally.
    pub order: Vec<u32>,
    pub tallies: Fetch<Tally, Vec<Amount>>,
    /// The mass that fell and that melted, if the weather stepped.
    pub turnovers: Option<Fetch<Turnover, [u128; 2]>>,
    /// When it did, unless that was shown at once.
    pub easing_since: Option<u64>,
    /// The tiles in the snapshot.
    pub changed: Vec<u32>,
    pub snapshot: Fetch<Cell, Vec<Tile<Cell>>>,
}

impl Pending {
    pub fn has_arrived(&mut self, frame: &mut Frame) -> bool {
        self.turnovers.as_mut().is_none_or(|turnovers| turnovers.has_arrived(frame))
            & self.tallies.has_arrived(frame)
            & self.snapshot.has_arrived(frame)
    }
}

/// A readback that keeps its source on the GPU, so that it can be asked for again if it is lost.
pub struct Fetch<T, R> {
    source: Buffer<T>,
    len: usize,
    finish: fn(&[T]) -> R,
    readback: Readback<R>,
    result: Option<R>,
}

impl Fetch<Tally, Vec<Amount>> {
    pub fn tallies(frame: &mut Frame, source: Buffer<Tally>, count: usize) -> Self {
        Self::new(frame, source, count, |tallies| tallies.iter().map(|&tally| tally.into()).collect())
    }
}

impl Fetch<Turnover, [u128; 2]> {
    pub fn turnovers(frame: &mut Frame, source: Buffer<Turnover>, count: usize) -> Self {
        fn add([fallen, melted]: [u128; 2], tile: &Turnover) -> [u128; 2] {
            [fallen + u128::from(whole(tile.fallen)), melted + u128::from(whole(tile.melted))]
        }
        Self::new(frame, source, count, |tiles| tiles.iter().fold([0; 2], add))
    }
}

impl Fetch<Cell, Vec<Tile<Cell>>> {
    pub fn tiles(frame: &mut Frame, source: Buffer<Cell>, count: usize) -> Self {
        let split = |cells: &[Cell]| cells.as_chunks().0.iter().map(|&tile| Arc::new(tile)).collect();
        Self::new(frame, source, count * TILE_CELLS as usize, split)
    }
}

impl<T: Pod, R: Default + Send + 'static> Fetch<T, R> {
    fn new(frame: &mut Frame, source: Buffer<T>, len: usize, finish: fn(&[T]) -> R) -> Self {
        Self { readback: frame.read_back(&source, 0..len).then(finish), source, len, finish, result: None }
    }

    fn has_arrived(&mut self, frame: &mut Frame) -> bool {
        if self.result.is_none() {
            match self.readback.poll() {
                Arrival::Pending => {}
                Arrival::Ready(result) => self.result = Some(result),
                Arrival::Lost => self.readback = frame.read_back(&self.source, 0..self.len).then(self.finish),
            }
        }
        self.result.is_some()
    }

    /// Call it once it has arrived.
    pub fn into_result(self, spares: &mut Spares<T>) -> R {
        spares.free.extend((self.source.len() <= spares.most_kept_len).then_some(self.source));
        if spares.free.len() > MOST_SPARES {
            spares.free.remove(0);
        }
        self.result.unwrap_or_default()
    }
}

/// Buffers whose results have arrived, kept so that a steady game allocates none.
pub struct Spares<T> {
    name: &'static str,
    most_len: usize,
    /// Longer ones are freed.
    pub most_kept_len: usize,
    free: Vec<Buffer<T>>,
}

impl<T: Pod> Spares<T> {
    pub fn new(name: &'static str, most_len: usize) -> Self {
        Self { name, most_len, most_kept_len: usize::MAX, free: Vec::new() }
    }

    pub fn take(&mut self, frame: &mut Frame, len: usize) -> Result<Buffer<T>> {
        let len = len.max(LEAST_LEN).next_power_of_two().min(self.most_len);
        match self.free.iter().position(|buffer| buffer.len() == len) {
            Some(index) => Ok(self.free.remove(index)),
            None => frame.buffer(self.name, len),
        }
    }
}
