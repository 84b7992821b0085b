//! One tick's edits, and their sorting into tiles.

use std::ops::Range;

use firn_shaders::passes::{Bin, Edit, Parcel};

use super::carriers::Carrier;
use super::heap::BankSides;
use super::shape;
use crate::snow::grid::amount::Amount;
use crate::snow::grid::{PageTable, TileSet};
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

    /// Hands over its edits, and keeps room for as many more.
    pub fn take(&mut self) -> Self {
        let edits = Vec::with_capacity(self.edits.len());
        let actions = Vec::with_capacity(self.actions.len());
        std::mem::replace(self, Self { edits, actions, ..Self::default() })
    }

    pub fn is_empty(&self) -> bool {
        self.actions.is_empty() && self.blurs.is_empty()
    }

    pub fn edits_of(&self, action: &Action) -> &[Edit] {
        &self.edits[action.edits.clone()]
    }

    /// Sorts the edits into tiles by counting, which keeps each tile's in order.
    pub fn binned(&self, table: &PageTable) -> Bins {
        let mut tiles = TileSet::new(table.paging.pool_len());
        let mut runs = Vec::with_capacity(self.edits.len() * 4);
        for (index, edit) in (0..).zip(&self.edits) {
            table.visit_runs_under(shape::cells_of(edit), |run| {
                tiles.insert_run(run.clone());
                runs.push((run, index));
            });
        }
        let rank_of = tiles.ranks();
        let mut bins: Vec<_> =
            table.numbers_of(&tiles).into_iter().map(|tile| Bin { tile, first: 0, count: 0 }).collect();
        for (run, _) in &mut runs {
            // From here on it is a run of bins.
            let first = rank_of(run.start) as u32;
            *run = first..first + run.len() as u32;
            for bin in &mut bins[run.start as usize..run.end as usize] {
                bin.count += 1;
            }
        }
        let mut total = 0;
        for bin in &mut bins {
            bin.first = total;
            total += std::mem::take(&mut bin.count);
        }
        let mut order = vec![0; total as usize];
        for (run, edit) in runs {
            for bin in &mut bins[run.start as usize..run.end as usize] {
                order[(bin.first + bin.count) as usize] = edit;
                bin.count += 1;
            }
        }
        Bins { bins, order }
    }
}
