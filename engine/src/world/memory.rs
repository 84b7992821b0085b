//! What a world remembers of the disturbed chunks that are not resident.

use std::collections::BTreeMap;

use super::ChunkKey;
use super::spill::{PackedSnow, SpillStore};
use crate::jobs::Jobs;
use crate::snow::store::{PageRecord, PageState};
use crate::snow::{Log, MassBound};

/// A chunk's snow and its record. Copies share the snow, so a save takes one for nothing.
pub type SpilledChunk = (PageRecord, PackedSnow);

#[derive(Default)]
pub struct SpilledChunks {
    spilled: BTreeMap<ChunkKey, SpilledChunk>,
    /// The records of the chunks that have left, and whose snow is still on its way back from the GPU.
    leaving: BTreeMap<ChunkKey, PageRecord>,
    store: SpillStore,
}

impl SpilledChunks {
    pub fn len(&self) -> usize {
        self.spilled.len()
    }

    /// Notes that a chunk's snow is on its way.
    pub fn expect(&mut self, record: PageRecord) {
        self.leaving.insert(record.key, record);
    }

    /// Returns whether a chunk is spilled, or soon will be.
    pub fn holds(&self, key: ChunkKey) -> bool {
        self.spilled.contains_key(&key) || self.leaving.contains_key(&key)
    }

    pub fn expected(&self, key: ChunkKey) -> Option<PageRecord> {
        self.leaving.get(&key).copied()
    }

    /// Has a worker pack the snow that was expected, and move it to the disk.
    pub fn spill(&mut self, jobs: &Jobs, key: ChunkKey, state: PageState, limit_um: u32) {
        if let Some(record) = self.leaving.remove(&key) {
            let record = measured(record, &state, limit_um);
            self.put((record, self.store.spill(jobs, move || pack(&state))));
        }
    }

    /// Takes in a chunk from a save, and moves its snow to the disk.
    pub fn adopt(&mut self, jobs: &Jobs, (record, snow): SpilledChunk) {
        self.put((record, self.store.adopt(jobs, snow)));
    }

    pub fn put(&mut self, chunk: SpilledChunk) {
        self.spilled.insert(chunk.0.key, chunk);
    }

    pub fn take(&mut self, key: ChunkKey) -> Option<SpilledChunk> {
        self.spilled.remove(&key)
    }

    pub fn chunks(&self) -> impl Iterator<Item = &SpilledChunk> {
        self.spilled.values()
    }

    /// Returns each chunk's place in the log of weather.
    pub fn places(&self) -> impl Iterator<Item = u64> {
        self.chunks().map(|(record, _)| record).chain(self.leaving.values()).map(|record| record.place)
    }

    /// Drops every chunk, and returns their masses.
    pub fn drop_all(&mut self) -> impl Iterator<Item = u128> {
        self.drop_where(|_| true)
    }

    /// Drops the chunks that were only trodden and whose tracks have been buried, and returns their masses.
    pub fn drop_buried(&mut self, log: &Log) -> impl Iterator<Item = u128> {
        self.drop_where(|record| record.buried_at_um.is_some_and(|total_um| total_um <= log.fallen_um))
    }

    /// Drops the chunks that are certainly bare, and returns their masses. One that may still hold a heap stays.
    pub fn drop_melted(&mut self, log: &Log) -> impl Iterator<Item = u128> {
        self.drop_where(|record| {
            let mut bound = MassBound { mg_per_m2: record.mass_bound, place: record.bound_place };
            let has_melted = log.has_melted(&mut bound);
            record.mass_bound = bound.mg_per_m2;
            record.bound_place = bound.place;
            has_melted
        })
    }

    fn drop_where(&mut self, mut is_gone: impl FnMut(&mut PageRecord) -> bool) -> impl Iterator<Item = u128> {
        self.spilled.extract_if(.., move |_, (record, _)| is_gone(record)).map(|(_, (record, _))| record.mass)
    }
}

/// Fills in the parts of a record that follow from the page's snow.
pub fn measured(record: PageRecord, state: &PageState, limit_um: u32) -> PageRecord {
    let bound = MassBound::new(state.measures.heaviest_cell, limit_um, record.place);
    PageRecord { mass: state.measures.mass, mass_bound: bound.mg_per_m2, bound_place: bound.place, ..record }
}

pub fn pack(state: &PageState) -> Vec<u8> {
    state.packed().expect("a chunk is far smaller than the limit, and writing to memory cannot fail")
}
