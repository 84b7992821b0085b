//! The still air behind anything upright.

use firn_shaders::passes::{BLOCKED, EAVED, LEAFY};
use glam::IVec2;

use super::Role;
use super::{Overhead, Sweep};
use crate::math::Rect;

/// A lee is this many times as long as what makes it is tall. Rain's is a third of that.
pub const LEE_HEIGHTS: f32 = 3.0;

/// How high a lee stands, and how high the thing that makes it, in µm.
#[derive(Clone, Copy, Default)]
struct Wake {
    height: i32,
    caster: i32,
}

impl Overhead {
    /// Returns, for each line, the lee that solids beyond the border throw on its first cell.
    fn entering_lees(&self, sweep: Sweep) -> Vec<Wake> {
        let mut entries = vec![Wake::default(); sweep.lines as usize];
        let starts: Vec<_> =
            (0..sweep.lines).map(|line| Some(sweep.steps_within(line, self.grid.bounds).start)).collect();
        sweep.cut_outsiders(self.outsiders(self.grid.bounds, &[Role::Solid]), &starts, |line, ends| {
            for end in ends.into_iter().filter(|end| end.steps > 0.0) {
                let height = sweep.shadow_um(end);
                if height > entries[line].height {
                    entries[line] = Wake { height, caster: end.height_um as i32 };
                }
            }
        });
        entries
    }

    /// Carries the lees along every line through `cells`, and returns the cells that changed.
    pub(super) fn bake_lees(&mut self, cells: Rect) -> Rect {
        let mut changed = Rect::of_size(IVec2::ZERO);
        let Some(heading) = self.heading else { return changed };
        let sweep = Sweep::new(self.grid, heading, LEE_HEIGHTS.recip());
        let entries = self.entering_lees(sweep);
        for line in sweep.lines_through(cells) {
            let mut wake = entries[line as usize];
            for cell in sweep.cells(line) {
                let ground = self.grounds[cell];
                let [over, whole] =
                    [wake.height, wake.caster].map(|height| i64::from(height) - i64::from(ground.height));
                let lee = (over.max(0) * 255 / whole.max(1)) as u8;
                if self.lees[cell] != lee {
                    *self.lees.cell_mut(cell) = lee;
                    changed = changed.with(Rect::at(cell));
                }
                // The wind blows on under roofs and crowns.
                let is_open_below = ground.traits & (EAVED | LEAFY) != 0 && ground.traits & BLOCKED == 0;
                let upright = if is_open_below { ground.height } else { self.covers[cell].top };
                if upright >= wake.height {
                    wake = Wake { height: upright, caster: upright };
                }
                wake.height -= sweep.drop;
            }
        }
        changed
    }
}
