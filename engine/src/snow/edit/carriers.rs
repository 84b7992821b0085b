//! The table of things that hold snow which has been taken from the field.

use serde::{Deserialize, Serialize};

use super::batch::Purpose;
use crate::error::{Result, require};
use crate::snow::grid::Grid;
use crate::snow::grid::amount::{Amount, kilograms};

/// A handle to something that holds a field's snow. It stays valid when the field is saved and loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Carrier(u32);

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
pub struct CarrierState {
    /// The snow that has been booked to it.
    pub load: Amount,
    /// This is in the load's units of depth.
    pub capacity: u64,
}

#[derive(Clone, Default)]
pub struct Carriers(pub Vec<CarrierState>);

impl Load {
    pub(super) fn of(snow: Amount, grid: Grid) -> Self {
        Self { kg: kilograms(snow.mass.into(), grid), m3: snow.m3(grid) }
    }
}

impl CarrierState {
    /// Adds snow, and returns what does not fit.
    pub fn add(&mut self, mut snow: Amount) -> Amount {
        self.load += snow.split_off(self.capacity.saturating_sub(self.load.depth));
        snow
    }
}

impl Carriers {
    pub fn add(&mut self, grid: Grid, capacity_m3: f32) -> Result<Carrier> {
        self.0.push(CarrierState { load: Amount::default(), capacity: capacity(grid, capacity_m3)? });
        Ok(Carrier(self.0.len() as u32 - 1))
    }

    pub fn set_capacity(&mut self, grid: Grid, carrier: Carrier, capacity_m3: f32) -> Result<()> {
        self.check(carrier)?;
        self.get_mut(carrier).capacity = capacity(grid, capacity_m3)?;
        Ok(())
    }

    pub fn check(&self, carrier: Carrier) -> Result<()> {
        require!((carrier.0 as usize) < self.0.len(), "the carrier belongs to another field of snow");
        Ok(())
    }

    /// Lends a carrier's state. The carrier must have been checked.
    pub fn get_mut(&mut self, carrier: Carrier) -> &mut CarrierState {
        &mut self.0[carrier.0 as usize]
    }

    /// Returns what a carrier will hold once some actions are booked, as far as the CPU can tell.
    pub fn load_after(&self, carrier: Carrier, unbooked: impl Iterator<Item = Purpose>) -> Amount {
        let mut state = self.0.get(carrier.0 as usize).copied().unwrap_or_default();
        for purpose in unbooked {
            match purpose {
                Purpose::Carry { carrier: other, expected: Some(snow), .. } if other == carrier => _ = state.add(snow),
                Purpose::Release { carrier: other, share, .. } if other == carrier => {
                    state.load.split_off_share(share);
                }
                _ => {}
            }
        }
        state.load
    }

    pub fn mass(&self) -> u128 {
        self.0.iter().map(|state| u128::from(state.load.mass)).sum()
    }
}

fn capacity(grid: Grid, m3: f32) -> Result<u64> {
    require!(m3 >= 0.0, "capacity is {m3} m³, but must be 0 or more");
    Ok((f64::from(m3) / grid.cell_area_m2() * 1e6) as u64)
}
