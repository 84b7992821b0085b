//! The flights of snow that has come off caps.

use super::Editor;
use super::batch::Purpose;
use super::caps::{self, PendingCapEdits};
use super::flight::{Departure, Flight};
use crate::math::Bounds;
use crate::snow::grid::Grid;
use crate::snow::grid::amount::{Amount, CapAmount};
use crate::snow::ledger::Totals;
use crate::snow::mirror::DrawnSurface;
use crate::snow::pages::{Disturbance, LooseCap, Pages};

/// Falls that are hastened are flown in steps of this length.
const HASTY_STEP_SECONDS: f32 = 1.0 / 30.0;

impl Editor {
    /// Lets the snow fall from where a cap was.
    pub fn drop_cap(&mut self, grid: Grid, loose: &LooseCap, totals: &mut Totals) {
        self.let_fall(grid, caps::drop_loose(loose, grid, totals));
    }

    /// Lets the snow fall that a save holds for a fixture which is no longer there.
    pub fn drop_orphaned_cap(&mut self, grid: Grid, (snow, bounds): (CapAmount, Bounds), totals: &mut Totals) {
        totals.caps.arrived += snow.mass as i128;
        self.let_fall(grid, caps::spread_over(bounds, totals.take_from_caps(snow, grid)));
    }

    /// Books the oldest edits to caps. Call it before [`Self::take_in`] of the same tick.
    pub fn take_in_caps(&mut self, pending: PendingCapEdits, pages: &Pages, totals: &mut Totals) {
        let falls = self.caps.take_in(pending, pages, totals);
        self.let_fall(pages.table.extent, falls);
    }

    /// Brings down at once all that is falling from caps, since a save has no carrier to give it back to.
    pub fn hasten_falls(&mut self, heights: &DrawnSurface) {
        // The first call marks every stroke as idle.
        for _ in 0..2 {
            self.end_idle_strokes(heights.pages.table.extent);
        }
        for flight in self.flights.values_mut().filter(|flight| flight.carrier.is_none() && flight.cargo.is_some()) {
            while flight.is_flying() {
                flight.fly(heights, HASTY_STEP_SECONDS, &mut Vec::new());
            }
        }
    }

    pub(super) fn end_idle_strokes(&mut self, grid: Grid) {
        for (number, departure) in self.caps.end_idle_strokes() {
            self.begin_fall(grid, number, departure);
        }
    }

    fn let_fall(&mut self, grid: Grid, falls: Vec<(Departure, Amount)>) {
        for (departure, snow) in falls {
            self.flights_begun += 1;
            self.caps.waiting.insert(self.flights_begun, snow);
            self.begin_fall(grid, self.flights_begun, departure);
        }
    }

    /// As with a throw, the flight is loaded only once the tiles that it pins have arrived.
    fn begin_fall(&mut self, grid: Grid, number: u64, departure: Departure) {
        let expected_m3 = self.caps.waiting.get(&number).map_or(0.0, |snow| snow.m3(grid));
        self.flights.insert(number, Flight::new(grid, &self.terrain, None, departure, expected_m3));
        self.batch.push(Purpose::Drop(number), Disturbance::None, []);
    }
}
