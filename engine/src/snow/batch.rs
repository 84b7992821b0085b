//! One tick's edits, and their sorting into tiles.

use std::ops::Range;

use firn_shaders::passes::{Bin, Edit, Parcel};

use super::Carrier;
use super::cell::Amount;
use super::grid::Grid;
use super::heap::Verges;
use super::shape;

#[derive(Default)]
pub struct Batch {
    /// Applied in this order.
    pub edits: Vec<Edit>,
    pub actions: Vec<Action>,
    /// What heaps lay on each cell.
    pub parcels: Vec<Parcel>,
    /// Applied after the edits.
    pub blurs: Vec<Edit>,
    /// Tiles whose ground has changed.
    pub disturbed: Vec<u32>,
}

/// Some edits, and where the snow that they move is to be booked.
pub struct Action {
    pub edits: Range<usize>,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    /// No snow leaves or joins the field.
    Reshape,
    Add,
    Remove,
    /// Snow that was in the air is laid down.
    Land(Amount),
    /// `expected` is the CPU's own reckoning, until the GPU's arrives.
    Carry {
        carrier: Carrier,
        expected: Option<Amount>,
        overflow: Verges,
    },
    PushAside(Verges),
    /// It has no edits: this share of what the carrier holds at this point goes to the flight.
    Release {
        carrier: Carrier,
        share: f32,
        flight: u64,
    },
}

/// For each tile that is touched, its edits in order.
pub struct Bins {
    pub bins: Vec<Bin>,
    pub order: Vec<u32>,
}

impl Batch {
    pub fn push(&mut self, purpose: Purpose, edits: impl IntoIterator<Item = Edit>) {
        let first = self.edits.len();
        self.edits.extend(edits);
        self.actions.push(Action { edits: first..self.edits.len(), purpose });
    }

    pub fn is_empty(&self) -> bool {
        self.actions.is_empty() && self.blurs.is_empty() && self.disturbed.is_empty()
    }

    pub fn binned(&self, grid: Grid) -> Bins {
        let pairs = (0..)
            .zip(&self.edits)
            .flat_map(|(index, edit)| grid.tiles_under(shape::cells_of(edit)).map(move |tile| (tile, index)));
        let mut pairs: Vec<(u32, u32)> = pairs.collect();
        pairs.sort_unstable();
        let mut first = 0;
        let bins = pairs.chunk_by(|a, b| a.0 == b.0).map(|run| {
            let bin = Bin { tile: run[0].0, first, count: run.len() as u32 };
            first += bin.count;
            bin
        });
        Bins { bins: bins.collect(), order: pairs.iter().map(|&(_, edit)| edit).collect() }
    }
}

/// Tile numbers, sorted and each once.
pub fn distinct(tiles: impl IntoIterator<Item = u32>) -> Vec<u32> {
    let mut tiles: Vec<_> = tiles.into_iter().collect();
    tiles.sort_unstable();
    tiles.dedup();
    tiles
}
