//! Edits that take snow for a carrier: the blade and the rolling ball. `Snow` documents each.

use std::f64::consts::PI;

use firn_shaders::passes::{EDIT_CUT, EDIT_SCOOP, Edit};
use glam::{Vec2, Vec3};

use super::batch::Purpose;
use super::carriers::{Carrier, Load};
use super::heap::BankSides;
use super::marks::{MAX_WIDTH_M, check_edges, check_length};
use super::{Editor, shape};
use crate::error::Result;
use crate::math::Rect;
use crate::snow::grid::amount::{self, Amount, micrometres};
use crate::snow::mirror::Mirror;
use crate::snow::pages::{Disturbance, Pages};

const BALL_DENSITY: f64 = 200.0;
/// A ball sinks in by this share of its radius.
const BALL_BITE: f32 = 0.6;
/// That makes a groove whose half-width is this share of its radius.
const BALL_GROOVE: f32 = 0.8;
/// A ball pins the tiles this far around the snow that it is about to reach.
const BALL_PIN_M: f32 = 1.0;

impl Editor {
    pub fn sweep(
        &mut self,
        pages: &Pages,
        mirror: &mut Mirror,
        carrier: Carrier,
        [from, to]: [[Vec3; 2]; 2],
    ) -> Result<()> {
        self.carriers.check(carrier)?;
        check_edges(pages, from, to)?;
        let cuts: Vec<_> = shape::swept(self.clip(&pages.table), &pages.terrain, from, to, EDIT_CUT).collect();
        let expected = Some(predict(pages, mirror, &cuts));
        let purpose = Purpose::Carry { carrier, expected, overflow: BankSides::of(from, to) };
        self.batch.push(purpose, Disturbance::Dug, cuts);
        self.caps.sweep(pages, carrier, [from, to], || {
            self.flights_begun += 1;
            self.flights_begun
        });
        Ok(())
    }

    pub fn roll(
        &mut self,
        pages: &Pages,
        mirror: &mut Mirror,
        carrier: Carrier,
        [from, to]: [Vec2; 2],
        core_radius_m: f32,
    ) -> Result<f32> {
        let table = &pages.table;
        let grid = self.clip(table);
        self.carriers.check(carrier)?;
        table.paging.grid.check_spots(&[from, to])?;
        check_length("radius", core_radius_m, MAX_WIDTH_M / 2.0)?;
        // What a sweep is expected to bring depends on what is watched, so it counts only once it is booked.
        let releases = self.unbooked().filter(|purpose| matches!(purpose, Purpose::Release { .. }));
        let gathered_m3 = Load::of(self.carriers.load_after(carrier, releases), grid).kg / BALL_DENSITY;
        let radius_m = (f64::from(core_radius_m).powi(3) + gathered_m3 * 3.0 / (4.0 * PI)).cbrt() as f32;
        let Some(heading) = (to - from).try_normalize() else { return Ok(radius_m) };

        // It rides on the snow just ahead, since that beneath it is its own groove.
        let cell_m = grid.cell_m as f32;
        let groove_m = (radius_m * BALL_GROOVE).max(cell_m * 0.75);
        let ahead_m = to + heading * (groove_m + cell_m * 2.0);
        let ahead = grid.nearest_cell(ahead_m);
        mirror.pin(table, grid.cells_between(ahead_m - BALL_PIN_M, ahead_m + BALL_PIN_M));
        let is_known = mirror.is_reliable(table, Rect::at(ahead));
        let depth_ahead = if is_known { mirror.cell(pages, ahead) } else { mirror.guessed_cell(pages, ahead) }.depth;

        let rim_rise = micrometres(radius_m * BALL_BITE);
        let depth = depth_ahead.saturating_sub(rim_rise);
        let groove =
            shape::stadium(grid, from, to, groove_m, EDIT_SCOOP).map(|scoop| Edit { depth, rim_rise, ..scoop });
        let beside = |at: Vec2| {
            [-1.0, 1.0].map(|side| at + heading.perp() * groove_m * side).map(|end| Vec3::new(end.x, 0.0, end.y))
        };
        let purpose = Purpose::Carry { carrier, expected: None, overflow: BankSides::of(beside(from), beside(to)) };
        self.batch.push(purpose, Disturbance::Dug, groove);
        Ok(radius_m)
    }

    /// Plays the sweeps that no snapshot shows yet over the mirror, afresh.
    pub(super) fn predict_afresh(&mut self, pages: &Pages, mirror: &mut Mirror) {
        let mut sweeps = Vec::new();
        for batch in self.sent.iter_mut().chain([&mut self.batch]) {
            for action in &mut batch.actions {
                if let Purpose::Carry { expected: Some(expected), .. } = &mut action.purpose {
                    sweeps.push((&batch.edits[action.edits.clone()], expected));
                }
            }
        }
        for cut in sweeps.iter().flat_map(|(cuts, _)| *cuts) {
            mirror.forget_predictions(&pages.table, shape::cells_of(cut));
        }
        for (cuts, expected) in sweeps {
            *expected = predict(pages, mirror, cuts);
        }
    }
}

/// Makes a blade's cuts in the mirror by the rule of `EDIT_CUT` in `carve.comp`, and returns what they take.
fn predict(pages: &Pages, mirror: &mut Mirror, cuts: &[Edit]) -> Amount {
    let mut taken = Amount::default();
    for (cut, at) in cuts.iter().flat_map(|cut| shape::cells_of(cut).squares().map(move |at| (cut, at))) {
        let value = |line| shape::value_at(line, at - cut.first);
        if cut.outline.into_iter().all(|side| value(side) >= 0) {
            let clearance = value(cut.level).wrapping_sub(pages.ground(at).height).max(0) as u32;
            if mirror.cell(pages, at).depth > clearance {
                let cell = mirror.predicted_mut(pages, at);
                taken += amount::take(cell, cell.depth.saturating_sub(clearance));
                cell.change = 0;
            }
        }
    }
    taken
}
