//! Blades and snowballs: things that take snow from the field and hold it.

use std::f64::consts::PI;
use std::sync::Arc;

use firn_shaders::passes::{EDIT_CUT, EDIT_SCOOP, Edit};
use glam::{Vec2, Vec3};

use super::batch::Purpose;
use super::cell::{self, Amount, kilograms, micrometres};
use super::edits::{MOST_WIDTH_M, check_length};
use super::heap::Verges;
use super::lattice::Lattice;
use super::{Snow, shape};
use crate::error::{Result, require};

const BALL_DENSITY: f64 = 200.0;
/// How far a ball sinks in, as a share of its radius, and the half-width of the groove that makes.
const BALL_BITE: f32 = 0.6;
const BALL_GROOVE: f32 = 0.8;

/// Something that holds snow taken from one field. It stays valid when the field is saved and loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Carrier(u32);

impl Carrier {
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a [`Carrier`] holds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Load {
    /// Its mass.
    pub kg: f64,
    /// Its volume as it lay.
    pub m3: f64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Hold {
    pub load: Amount,
    /// In the load's units of depth.
    pub capacity: u64,
}

impl Hold {
    /// Returns what does not fit.
    pub fn add(&mut self, mut snow: Amount) -> Amount {
        self.load += snow.split_off(self.capacity.saturating_sub(self.load.depth));
        snow
    }
}

impl Snow {
    /// An empty carrier that holds up to `capacity_m3`, which may be infinite.
    pub fn add_carrier(&mut self, capacity_m3: f32) -> Result<Carrier> {
        self.carriers.push(Hold { load: Amount::default(), capacity: self.capacity(capacity_m3)? });
        Ok(Carrier(self.carriers.len() as u32 - 1))
    }

    /// Changes what a carrier can hold. It keeps what it has, even if that is more.
    pub fn set_capacity(&mut self, carrier: Carrier, capacity_m3: f32) -> Result<()> {
        self.check_carrier(carrier)?;
        self.carriers[carrier.index()].capacity = self.capacity(capacity_m3)?;
        Ok(())
    }

    /// Moves a blade's edge between two poses, each given by its two ends, and takes the snow above
    /// it. What the carrier cannot hold is heaped beyond the ends. The load and the queries show the
    /// cut at once.
    pub fn sweep(&mut self, carrier: Carrier, from: [Vec3; 2], to: [Vec3; 2]) -> Result<()> {
        self.check_carrier(carrier)?;
        self.check_edges(from, to)?;
        let cuts: Vec<_> = shape::swept(self.grid, from, to, EDIT_CUT).collect();
        let expected = Some(self.lattice.cut(&cuts));
        self.batch.push(Purpose::Carry { carrier, expected, overflow: Verges::of(from, to) }, cuts);
        Ok(())
    }

    /// Rolls a snowball a short way, such as one tick's travel. It carves a groove and keeps the snow.
    /// Returns its radius, which grows from `core_radius_m` with the load.
    pub fn roll(&mut self, carrier: Carrier, from: Vec2, to: Vec2, core_radius_m: f32) -> Result<f32> {
        self.check_carrier(carrier)?;
        self.grid.check_spots(&[from, to])?;
        check_length("radius", core_radius_m, MOST_WIDTH_M / 2.0)?;
        let gathered_m3 = self.load_of(carrier).kg / BALL_DENSITY;
        let radius_m = (f64::from(core_radius_m).powi(3) + gathered_m3 * 3.0 / (4.0 * PI)).cbrt() as f32;
        let Some(heading) = (to - from).try_normalize() else { return Ok(radius_m) };

        // It rides on the snow just ahead, since that beneath it is its own groove.
        let (cell_m, bite_m) = (self.grid.cell_m as f32, radius_m * BALL_BITE);
        let groove_m = (radius_m * BALL_GROOVE).max(cell_m * 0.75);
        let ahead = self.grid.nearest_cell(to + heading * (groove_m + cell_m * 2.0));
        let (limit, depth_ahead) = (micrometres(bite_m), self.lattice.cells[ahead].depth);
        let groove = shape::stadium(self.grid, from, to, groove_m, EDIT_SCOOP);
        let beside = |at: Vec2| {
            [-1.0, 1.0].map(|side| at + heading.perp() * groove_m * side).map(|end| Vec3::new(end.x, 0.0, end.y))
        };
        self.batch.push(
            Purpose::Carry { carrier, expected: None, overflow: Verges::of(beside(from), beside(to)) },
            groove.map(|scoop| Edit { amount: depth_ahead.saturating_sub(limit), limit, ..scoop }),
        );
        Ok(radius_m)
    }

    /// What the carrier holds, this tick's sweeps included. A carrier of another field holds nothing.
    pub fn load_of(&self, carrier: Carrier) -> Load {
        let mut hold = self.carriers.get(carrier.index()).copied().unwrap_or_default();
        for purpose in self.unbooked() {
            match purpose {
                Purpose::Carry { carrier: other, expected: Some(snow), .. } if other == carrier => _ = hold.add(snow),
                Purpose::Release { carrier: other, share, .. } if other == carrier => {
                    _ = hold.load.split_off_share(share)
                }
                _ => {}
            }
        }
        Load { kg: kilograms(hold.load.mass.into(), self.grid), m3: hold.load.m3(self.grid) }
    }

    fn capacity(&self, m3: f32) -> Result<u64> {
        require!(m3 >= 0.0, "capacity is {m3} m³, but must be 0 or more");
        Ok((f64::from(m3) / self.grid.cell_area_m2() * 1e6) as u64)
    }

    pub(super) fn check_carrier(&self, carrier: Carrier) -> Result<()> {
        require!(carrier.index() < self.carriers.len(), "the carrier belongs to another field of snow");
        Ok(())
    }

    /// Plays the sweeps that no snapshot shows yet over the confirmed cells, afresh.
    pub(super) fn replay_cuts(&mut self) {
        let batches = self.pending.iter_mut().map(|pending| &mut pending.batch).chain([&mut self.batch]);
        let mut sweeps = Vec::new();
        for batch in batches {
            for action in &mut batch.actions {
                if let Purpose::Carry { expected: Some(expected), .. } = &mut action.purpose {
                    sweeps.push((&batch.edits[action.edits.clone()], expected));
                }
            }
        }
        for tile in
            sweeps.iter().flat_map(|(cuts, _)| *cuts).flat_map(|cut| self.grid.tiles_under(shape::cells_of(cut)))
        {
            *self.lattice.cells.tile_mut(tile) = Arc::clone(self.confirmed.tile(tile));
        }
        for (cuts, expected) in sweeps {
            *expected = self.lattice.cut(cuts);
        }
    }
}

impl Lattice {
    /// `EDIT_CUT` in `carve.comp`, for a blade, which packs nothing.
    fn cut(&mut self, cuts: &[Edit]) -> Amount {
        let mut taken = Amount::default();
        for (cut, at) in cuts.iter().flat_map(|cut| shape::cells_of(cut).squares().map(move |at| (cut, at))) {
            let value = |line| shape::value_at(line, at - cut.first);
            if cut.outline.into_iter().all(|side| value(side) >= 0) {
                let clearance = value(cut.level).wrapping_sub(self.grounds[at].height).max(0) as u32;
                let above = self.cells[at].depth.saturating_sub(clearance);
                if above > 0 {
                    let cell = self.cells.cell_mut(at);
                    taken += cell::take(cell, above);
                    cell.change = 0;
                }
            }
        }
        taken
    }
}
