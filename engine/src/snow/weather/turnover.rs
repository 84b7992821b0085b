//! The mass that steps of weather have moved, from the GPU's sums into the ledger.

use firn_shaders::passes::{Crossing, Turnover};

use crate::graph::{Buffer, Frame};
use crate::snow::grid::amount::whole;
use crate::snow::ledger::Totals;
use crate::snow::state::{BufferPool, Fetch};

/// The masses that have fallen and melted, and that have blown in and out, on their way back.
pub struct PendingTurnover {
    /// The second pair is what the wind did among hills.
    pub(super) masses: Fetch<Turnover, [[u128; 2]; 2]>,
    pub(super) blown: Fetch<Crossing, [u128; 2]>,
    pub(super) easing_since: Option<u64>,
}

/// Sums the first `count` turnovers, of which each tile has `per_tile` in a row.
pub fn fetch_masses(turnovers: Buffer<Turnover>, count: usize, per_tile: usize) -> Fetch<Turnover, [[u128; 2]; 2]> {
    let add = |[fallen, melted]: [u128; 2], tile: &Turnover| {
        [fallen + u128::from(whole(tile.fallen)), melted + u128::from(whole(tile.melted))]
    };
    Fetch::new(turnovers, count, move |all: &[Turnover]| {
        [0, 1].map(|which| all.chunks(per_tile).filter_map(|of_tile| of_tile.get(which)).fold([0; 2], add))
    })
}

impl PendingTurnover {
    pub fn has_arrived(&mut self, frame: &mut Frame) -> bool {
        // Both are polled, so that a lost one is asked for again at once.
        self.masses.has_arrived(frame) & self.blown.has_arrived(frame)
    }

    /// Enters it in the totals, and hands its buffers back for another use.
    pub(super) fn book(
        self,
        totals: &mut Totals,
        spare_turnovers: &mut BufferPool<Turnover>,
        spare_crossings: &mut BufferPool<Crossing>,
    ) {
        let [[fallen, melted], [into_lees, from_crests]] = self.masses.into_result(spare_turnovers);
        totals.fallen += fallen;
        totals.melted += melted;
        let [blown_in, blown_out] = self.blown.into_result(spare_crossings);
        totals.blow(blown_in + into_lees, blown_out + from_crests);
    }
}
