//! The sun's shadow as it enters a page. `sunlight.comp` carries it on from there.

use bytemuck::Zeroable;
use firn_shaders::passes::{BAND_JOIN_UM, SHADE_BANDS, ShadeRun};

use super::sweep::LinePoint;
use super::{Overhead, Role, Sweep};
use crate::math::Rect;

impl Overhead {
    /// Returns a run for each line that has a step in `starts`, with the shadow that things beyond
    /// `cells` cast on it there. The caller says where each run ends.
    pub fn entering_shade(&self, sweep: Sweep, cells: Rect, starts: &[Option<i32>]) -> Vec<ShadeRun> {
        let mut entries = vec![ShadeRun::zeroed(); starts.len()];
        let mut bands = Vec::new();
        let casters = self.outsiders(cells, &[Role::Solid, Role::Walkable, Role::Foliage]);
        sweep.cut_outsiders(casters, starts, |line, ends| {
            let Some([a, b]) = outside_part(ends).map(|ends| ends.map(|end| sweep.shadow_um(end))) else { return };
            let grounded = &mut entries[line].grounded;
            if a.min(b) <= *grounded {
                *grounded = a.max(b).max(*grounded);
            } else {
                bands.push((line, a.min(b), a.max(b)));
            }
        });
        bands.sort_unstable();
        for (line, bottom, top) in bands {
            add_from_below(&mut entries[line], bottom, top);
        }
        let runs = (0..).zip(entries).zip(starts);
        runs.filter_map(|((line, entry), &start)| Some(ShadeRun { line, first_step: start?, ..entry })).collect()
    }
}

/// Returns the part of a cut that lies beyond the border. As in the field, a cell is shaded from one step away.
fn outside_part([a, b]: [LinePoint; 2]) -> Option<[LinePoint; 2]> {
    let (far, near) = if a.steps > b.steps { (a, b) } else { (b, a) };
    if near.steps > 0.0 {
        return Some([far, near]);
    }
    let steps = far.steps.min(1.0);
    let height_um = far.height_um + (near.height_um - far.height_um) * (far.steps - steps) / (far.steps - near.steps);
    (steps > 0.0).then_some([far, LinePoint { steps, height_um }])
}

/// Adds a band of shadow. Bands must come in order of their bottoms. The last one takes in all that there is no room
/// for.
fn add_from_below(shade: &mut ShadeRun, bottom: i32, top: i32) {
    if bottom <= shade.grounded {
        shade.grounded = shade.grounded.max(top);
        return;
    }
    let last = SHADE_BANDS as usize - 1;
    let takes = |&band: &usize| shade.tops[band] == 0 || bottom - shade.tops[band] < BAND_JOIN_UM;
    let band = (0..last).find(takes).unwrap_or(last);
    if shade.tops[band] == 0 {
        shade.bottoms[band] = bottom;
    }
    shade.tops[band] = shade.tops[band].max(top);
}
