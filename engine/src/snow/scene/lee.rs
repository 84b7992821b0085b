//! The still air behind anything upright.

use std::ops::Range;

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
    /// Returns, for each line, the lee that solids beyond the border throw on its first cell. Only `lines` are worked out.
    fn entering_lees(&self, sweep: Sweep, lines: Range<i32>) -> Vec<Wake> {
        let mut entries = vec![Wake::default(); lines.end.max(0) as usize];
        let start = |line| lines.contains(&line).then(|| sweep.steps_within(line, self.grid.bounds).start);
        let starts: Vec<_> = (0..lines.end).map(start).collect();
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
        let lines = sweep.lines_through(cells);
        let entries = self.entering_lees(sweep, lines.clone());
        let is_inside = cells.within(self.grid.bounds) == cells;
        for line in lines {
            let whole = sweep.steps_within(line, self.grid.bounds);
            let entry = entries[line as usize];
            // Any lee has sunk to the ground in this many steps, so nothing further upwind or downwind matters.
            let memory = (self.highest_um.max(entry.height) / sweep.drop.max(1)).saturating_add(2);
            let crossed = if is_inside { sweep.steps_within(line, cells) } else { whole.clone() };
            if crossed.is_empty() {
                continue;
            }
            let first = crossed.start.saturating_sub(memory).max(whole.start);
            let mut wake = if first == whole.start { entry } else { Wake::default() };
            for step in first..crossed.end.saturating_add(memory).min(whole.end) {
                let cell = sweep.cell(line, step);
                let ground = self.grounds[cell];
                let [over, tall] =
                    [wake.height, wake.caster].map(|height| i64::from(height) - i64::from(ground.height));
                let lee = if over > 0 { (over * 255 / tall.max(1)) as u8 } else { 0 };
                if step >= crossed.start && self.lees[cell] != lee {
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
