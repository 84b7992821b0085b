//! One tick's edits, and their sorting into tiles.

use std::ops::Range;

use firn_shaders::passes::{Edit, EditPiece, Parcel};

use super::carriers::Carrier;
use super::heap::BankSides;
use super::shape;
use crate::snow::grid::amount::Amount;
use crate::snow::grid::{PageTable, TileSet, words_of_run};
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

/// The edits, cut into pieces and sorted by the words of the tiles that they touch. `carve.comp` reads them so.
pub struct Bins {
    pub tiles: TileSet,
    pub starts: Vec<u32>,
    pub pieces: Vec<EditPiece>,
    /// Each edit has a tally for each of its tiles, from its own place in this up to the next.
    pub first_tallies: Vec<u32>,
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

    /// Sorts the pieces by counting, which keeps each tile's edits in order.
    pub fn binned(&self, table: &PageTable) -> Bins {
        let mut tiles = TileSet::new(table.paging.pool_len());
        let mut counts = vec![0; tiles.words().len()];
        let mut unsorted = Vec::with_capacity(self.edits.len() * 5);
        let mut first_tallies = Vec::with_capacity(self.edits.len() + 1);
        let mut first_tally = 0;
        for (index, edit) in (0..).zip(&self.edits) {
            first_tallies.push(first_tally);
            table.visit_runs_under(shape::cells_of(edit), |run| {
                for (word, bits) in words_of_run(run) {
                    tiles.insert_word(word, bits);
                    unsorted.push((word as u32, EditPiece { edit: index, bits, first_tally }));
                    counts[word] += 1;
                    first_tally += bits.count_ones();
                }
            });
        }
        first_tallies.push(first_tally);

        let mut starts = Vec::with_capacity(counts.len().min(unsorted.len()) + 1);
        let mut total = 0;
        // From here on each word has the place of its next piece.
        let mut places = counts;
        for place in places.iter_mut().filter(|count| **count > 0) {
            starts.push(total);
            total += std::mem::replace(place, total);
        }
        starts.push(total);
        let mut pieces = bytemuck::zeroed_vec(unsorted.len());
        for (word, piece) in unsorted {
            pieces[places[word as usize] as usize] = piece;
            places[word as usize] += 1;
        }
        Bins { tiles, starts, pieces, first_tallies }
    }
}

impl Bins {
    pub fn tally_count(&self) -> usize {
        self.first_tallies.last().map_or(0, |&count| count as usize)
    }
}
