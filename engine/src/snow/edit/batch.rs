//! One tick's edits, and their sorting into tiles.

use std::ops::Range;

use firn_shaders::passes::{Bin, Edit, Parcel};

use super::carriers::Carrier;
use super::heap::BankSides;
use super::shape;
use crate::snow::grid::PageTable;
use crate::snow::grid::amount::Amount;
use crate::snow::pages::Disturbance;

#[derive(Default)]
pub struct Batch {
    /// These are applied in order.
    pub edits: Vec<Edit>,
    pub actions: Vec<Action>,
    /// What heaps lay on each cell, and what stamps leave there.
    pub parcels: Vec<Parcel>,
    /// These are applied after the edits.
    pub blurs: Vec<Edit>,
}

/// Some edits, and where the snow that they move is to be booked.
pub struct Action {
    pub edits: Range<usize>,
    pub purpose: Purpose,
    /// What it makes of the pages that it touches.
    pub disturbance: Disturbance,
}

#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    /// No snow leaves or joins the field.
    Reshape,
    Add,
    Remove,
    Melt,
    /// Snow that was in the air is laid down.
    Land(Amount),
    /// The snow goes to a carrier. `expected` is the CPU's own reckoning, until the GPU's arrives.
    Carry {
        carrier: Carrier,
        expected: Option<Amount>,
        overflow: BankSides,
    },
    /// This share of the snow is heaped at the sides, and the rest is lost.
    PushAside(BankSides, f32),
    /// The snow is laid round the print of its one edit, which is a stamp.
    PushToRim,
    /// It has no edits: this share of what the carrier holds at this point goes to the flight.
    Release {
        carrier: Carrier,
        share: f32,
        flight: u64,
    },
    /// It has no edits: the snow that has come off caps for this flight is now known.
    Drop(u64),
}

/// The edits of each tile that is touched, in order.
pub struct Bins {
    pub bins: Vec<Bin>,
    pub order: Vec<u32>,
}

impl Batch {
    pub fn push(&mut self, purpose: Purpose, disturbance: Disturbance, edits: impl IntoIterator<Item = Edit>) {
        let first = self.edits.len();
        self.edits.extend(edits);
        self.actions.push(Action { edits: first..self.edits.len(), purpose, disturbance });
    }

    pub fn is_empty(&self) -> bool {
        self.actions.is_empty() && self.blurs.is_empty()
    }

    pub fn edits_of(&self, action: &Action) -> &[Edit] {
        &self.edits[action.edits.clone()]
    }

    pub fn binned(&self, table: &PageTable) -> Bins {
        let mut pairs: Vec<(u32, u32)> = Vec::new();
        for (index, edit) in (0..).zip(&self.edits) {
            pairs.extend(table.numbers_under(shape::cells_of(edit)).map(|tile| (tile, index)));
        }
        pairs.sort_unstable_by_key(|&(tile, edit)| u64::from(tile) << 32 | u64::from(edit));
        let mut first = 0;
        let bins = pairs.chunk_by(|a, b| a.0 == b.0).map(|run| {
            let bin = Bin { tile: run[0].0, first, count: run.len() as u32 };
            first += bin.count;
            bin
        });
        Bins { bins: bins.collect(), order: pairs.iter().map(|&(_, edit)| edit).collect() }
    }
}
