//! The sun's shadow as it enters the field. `sunlight.comp` carries it on from there.

use bytemuck::Zeroable;
use firn_shaders::passes::{BAND_JOIN_UM, CarriedShade, SHADE_BANDS};

use super::sweep::Crossing;
use super::{Overhead, Sweep};
use crate::snow::Role;

impl Overhead {
    /// For each line, the shadow that things beyond the border cast on its first cell.
    pub fn entering_shade(&self, sweep: Sweep) -> Vec<CarriedShade> {
        let mut entries = vec![CarriedShade::zeroed(); sweep.lines as usize];
        let mut bands = Vec::new();
        sweep.cut_outsiders(&self.fixtures, &[Role::Solid, Role::Walkable, Role::Foliage], |line, ends| {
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
        entries
    }
}

/// What lies beyond the border of a cut. As in the field, a cell is shaded from one step away.
fn outside_part([a, b]: [Crossing; 2]) -> Option<[Crossing; 2]> {
    let (far, near) = if a.steps > b.steps { (a, b) } else { (b, a) };
    if near.steps > 0.0 {
        return Some([far, near]);
    }
    let steps = far.steps.min(1.0);
    let height_um = far.height_um + (near.height_um - far.height_um) * (far.steps - steps) / (far.steps - near.steps);
    (steps > 0.0).then_some([far, Crossing { steps, height_um }])
}

/// Bands must come in order of their bottoms. The last one takes in all that there is no room for.
fn add_from_below(shade: &mut CarriedShade, bottom: i32, top: i32) {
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
