//! Setting cells outright, as an undo does.

use firn_shaders::passes::{EDIT_CUT, EDIT_FIRM, EDIT_HEAP, Edit, Linear, Parcel};
use glam::IVec2;

use super::batch::Purpose;
use super::{Carrier, Editor, shape};
use crate::math::Rect;
use crate::snow::grid::amount::Amount;
use crate::snow::pages::Disturbance;

/// A cut at this level takes all of a cell's snow, whatever its ground.
const BELOW_ALL_GROUND: Linear = Linear { first: i32::MIN / 2, east: 0, south: 0 };

impl Editor {
    /// Gives each of some cells, row by row, the snow that is wanted for it, if any is. The caller books the difference.
    pub fn rewrite(&mut self, cells: Rect, wanted: &[Option<Parcel>]) {
        let mut edits = Vec::new();
        for (row, parcels) in (0..).zip(wanted.chunks(cells.size().x as usize)) {
            let mut first = cells.min + IVec2::Y * row;
            for run in parcels.chunk_by(|a, b| a.is_some() == b.is_some()) {
                let span = Rect { min: first, max: first + IVec2::new(run.len() as i32, 1) };
                first.x = span.max.x;
                if run[0].is_some() {
                    let first_parcel = self.batch.parcels.len() as u32;
                    self.batch.parcels.extend(run.iter().flatten());
                    edits.push(Edit { level: BELOW_ALL_GROUND, ..shape::over(span, EDIT_CUT) });
                    edits.push(Edit { first_parcel, ..shape::over(span, EDIT_HEAP) });
                    edits.push(shape::over(span, EDIT_FIRM));
                }
            }
        }
        self.batch.push(Purpose::Reshape, Disturbance::Dug, edits);
    }

    /// Returns what a carrier holds, as far as the CPU can tell.
    pub fn amount_in(&self, carrier: Carrier) -> Amount {
        self.carriers.load_after(carrier, self.unbooked())
    }
}
