//! The mass on each page's caps, and what the weather has added to it and taken from it.

use firn_shaders::passes::{CAP_POINTS_PER_GROUP, CapTally, SumCaps};
use glam::UVec4;

use super::{Caps, groups_for};
use crate::error::Result;
use crate::graph::{Buffer, Frame};
use crate::snow::ledger::CapTotals;
use crate::snow::state::{BufferPool, Fetch};

/// The mass on the caps of each slot's page, in mg/m² times mm².
pub struct CapMasses {
    slots: Vec<SlotMass>,
    spare_tallies: BufferPool<CapTally>,
}

#[derive(Clone, Copy, Default)]
struct SlotMass {
    /// The GPU's last sum, with the changes since then.
    lying: i128,
    /// The total of the changes that the CPU has made, by adding and removing whole caps.
    changes: i128,
}

/// A sum that a tick will take of one page's caps.
pub struct CapSum {
    pub slot: usize,
    pub tallies: Buffer<CapTally>,
    /// How many of the tick's steps of weather have written the tallies.
    pub steps: u32,
}

/// The same on its way back: what fell, melted, was blown off and lies.
pub struct PendingCapSum {
    slot: usize,
    changes_before: i128,
    terms: Fetch<CapTally, [u128; 4]>,
}

impl CapMasses {
    pub fn new(slot_count: usize) -> Self {
        Self { slots: vec![SlotMass::default(); slot_count], spare_tallies: BufferPool::new("cap tallies", usize::MAX) }
    }

    pub fn total(&self) -> u128 {
        self.slots.iter().map(|slot| slot.lying).sum::<i128>() as u128
    }

    pub fn change(&mut self, slot: usize, mass: i128) {
        self.slots[slot].lying += mass;
        self.slots[slot].changes += mass;
    }

    /// Empties the slot of a page whose sums have all been taken in, and returns its mass.
    pub fn clear(&mut self, slot: usize) -> i128 {
        std::mem::take(&mut self.slots[slot]).lying
    }

    pub fn plan(&mut self, frame: &mut Frame, slot: usize, caps: &Caps) -> Result<CapSum> {
        Ok(CapSum { slot, tallies: self.spare_tallies.take(frame, group_count(caps))?, steps: 0 })
    }

    pub fn record(frame: &mut Frame, sum: &mut CapSum, caps: &Caps) {
        let pass = SumCaps {
            snows: &caps.snows,
            areas: &caps.joined.areas,
            tallies: &mut sum.tallies,
            is_weathered: (sum.steps > 0).into(),
        };
        frame.compute(groups_for(caps.snows.len()), pass);
    }

    pub fn fetch(&self, CapSum { slot, tallies, .. }: CapSum, caps: &Caps) -> PendingCapSum {
        let add = |sums: [u128; 4], tally: &CapTally| {
            let terms = [tally.fallen, tally.melted, tally.blown_off, tally.lying];
            std::array::from_fn(|term| sums[term] + joined(terms[term]))
        };
        let terms = Fetch::new(tallies, group_count(caps), move |tallies| tallies.iter().fold([0; 4], add));
        PendingCapSum { slot, changes_before: self.slots[slot].changes, terms }
    }

    pub fn take_in(&mut self, sum: PendingCapSum, totals: &mut CapTotals) {
        let [fallen, melted, blown_off, lying] = sum.terms.into_result(&mut self.spare_tallies);
        totals.fallen += fallen;
        totals.melted += melted;
        totals.blown_off += blown_off;
        let slot = &mut self.slots[sum.slot];
        slot.lying = lying as i128 + slot.changes - sum.changes_before;
    }
}

impl PendingCapSum {
    pub fn has_arrived(&mut self, frame: &mut Frame) -> bool {
        self.terms.has_arrived(frame)
    }
}

fn group_count(caps: &Caps) -> usize {
    caps.snows.len().div_ceil(CAP_POINTS_PER_GROUP as usize)
}

/// Joins the four parts that `cap_tally.glsl` sums.
fn joined(parts: UVec4) -> u128 {
    parts.to_array().into_iter().rev().fold(0, |sum, part| (sum << 16) + u128::from(part))
}
