//! A tick's results on their way back from the GPU.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bytemuck::Pod;
use firn_shaders::passes::{Cell, Ground, TILE_CELLS, Tally, Turnover};

use super::batch::Batch;
use super::cell::{Amount, whole};
use super::lattice::Depths;
use super::tile_map::Tile;
use crate::error::Result;
use crate::graph::{Arrival, Buffer, Frame, Readback};

const LEAST_LEN: usize = 4096;
const MOST_SPARES: usize = 64;
const MOST_SPARE_BYTES: usize = 24 << 20;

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
    pub snapshot: Fetch<Cell, Vec<Shot>>,
}

/// One tile of a snapshot, with all that a worker can work out from it.
pub struct Shot {
    pub cells: Tile<Cell>,
    pub depths: Option<Depths>,
    pub is_loose: bool,
}

impl Pending {
    pub fn has_arrived(&mut self, frame: &mut Frame) -> bool {
        self.turnovers.as_mut().is_none_or(|turnovers| turnovers.has_arrived(frame))
            & self.tallies.has_arrived(frame)
            & self.snapshot.has_arrived(frame)
    }
}

type Finish<T, R> = dyn Fn(&[T]) -> R + Send + Sync;

/// A readback that keeps its source on the GPU, so that it can be asked for again if it is lost.
pub struct Fetch<T, R> {
    source: Buffer<T>,
    len: usize,
    finish: Arc<Finish<T, R>>,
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

impl Fetch<Cell, Vec<Shot>> {
    /// `grounds` are those of its tiles.
    pub fn tiles(frame: &mut Frame, source: Buffer<Cell>, grounds: Vec<Tile<Ground>>) -> Self {
        fn shot((cells, grounds): (&[Cell; TILE_CELLS as usize], &Tile<Ground>)) -> Shot {
            let cells = Arc::new(*cells);
            Shot { depths: Depths::of(&cells, grounds), is_loose: cells.iter().any(|cell| cell.loose > 0), cells }
        }
        let len = grounds.len() * TILE_CELLS as usize;
        Self::new(frame, source, len, move |cells| cells.as_chunks().0.iter().zip(&grounds).map(shot).collect())
    }
}

impl<T: Pod, R: Default + Send + 'static> Fetch<T, R> {
    fn new(
        frame: &mut Frame,
        source: Buffer<T>,
        len: usize,
        finish: impl Fn(&[T]) -> R + Send + Sync + 'static,
    ) -> Self {
        let finish: Arc<Finish<T, R>> = Arc::new(finish);
        Self { readback: Self::ask(frame, &source, len, finish.clone()), source, len, finish, result: None }
    }

    fn ask(frame: &mut Frame, source: &Buffer<T>, len: usize, finish: Arc<Finish<T, R>>) -> Readback<R> {
        frame.read_back(source, 0..len).then(move |data| finish(data))
    }

    fn has_arrived(&mut self, frame: &mut Frame) -> bool {
        if self.result.is_none() {
            match self.readback.poll() {
                Arrival::Pending => {}
                Arrival::Ready(result) => self.result = Some(result),
                Arrival::Lost => self.readback = Self::ask(frame, &self.source, self.len, self.finish.clone()),
            }
        }
        self.result.is_some()
    }

    /// Call it once it has arrived.
    pub fn into_result(self, spares: &Spares<T>) -> R {
        spares.shelf.put(self.source);
        self.result.unwrap_or_default()
    }
}

/// Buffers whose results have arrived, kept so that a steady game allocates none.
pub struct Spares<T> {
    name: &'static str,
    most_len: usize,
    pub shelf: Shelf<T>,
}

/// A world's fields share one, since they cannot each keep spare copies of their whole maps.
#[derive(Clone)]
pub struct Shelf<T>(Arc<Mutex<Vec<Buffer<T>>>>);

impl<T: Pod> Spares<T> {
    pub fn new(name: &'static str, most_len: usize) -> Self {
        Self { name, most_len, shelf: Shelf::default() }
    }

    pub fn take(&mut self, frame: &mut Frame, len: usize) -> Result<Buffer<T>> {
        let (len, mut free) = (len.max(LEAST_LEN).next_power_of_two().min(self.most_len), self.shelf.lock());
        match free.iter().position(|buffer| buffer.len() == len) {
            Some(index) => Ok(free.remove(index)),
            None => frame.buffer(self.name, len),
        }
    }
}

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T: Pod> Shelf<T> {
    /// The oldest make room, but the newest always stays.
    fn put(&self, buffer: Buffer<T>) {
        let mut free = self.lock();
        free.push(buffer);
        while free.len() > MOST_SPARES
            || free[..free.len() - 1].iter().map(Buffer::len).sum::<usize>() * size_of::<T>() > MOST_SPARE_BYTES
        {
            free.remove(0);
        }
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Buffer<T>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
