//! What a field needs in order to be one of many: to have its lees baked elsewhere, and to trade
//! snow with its neighbours.

use firn_shaders::passes::{BLOCKED, Cell};
use glam::Vec2;

use super::cell::{Amount, kilograms};
use super::overhead::{Baked, Overhead};
use super::{Carrier, Load, Shelf, Site, Snow};
use crate::error::Result;
use crate::graph::Frame;
use crate::jobs::Jobs;

/// A field's maps for another wind.
pub struct Turned(Overhead, Baked);

impl Snow {
    /// Makes a field that shares its spare snapshot buffers with others.
    pub(crate) fn one_of_many(frame: &mut Frame, site: Site, snapshots: &Shelf<Cell>) -> Result<Self> {
        let mut snow = Self::on(frame, site)?;
        snow.passes.spare_snapshots.shelf = snapshots.clone();
        Ok(snow)
    }

    /// The work of turning the wind, for a worker. No fixture may change until it is adopted.
    pub(crate) fn turning(&self, heading: Vec2) -> impl FnOnce(&Jobs) -> Turned + Send + use<> {
        let (mut overhead, grounds) = (self.overhead.clone(), self.lattice.grounds.clone());
        move |jobs| {
            let baked = overhead.turn_wind(jobs, &grounds, heading);
            Turned(overhead, baked)
        }
    }

    pub(crate) fn adopt(&mut self, frame: &mut Frame, Turned(overhead, baked): Turned) {
        self.winter.upload_overhead(frame, &overhead, &baked);
        self.overhead = overhead;
    }

    /// Takes a carrier's booked load out of the field.
    pub(crate) fn hand_over(&mut self, carrier: Carrier) -> Amount {
        let load = std::mem::take(&mut self.carriers[carrier.index()].load);
        self.books.lost += u128::from(load.mass);
        load
    }

    /// Heaps up snow that another field has handed over.
    pub(crate) fn receive(&mut self, snow: Amount, at: Vec2) {
        self.books.added += u128::from(snow.mass);
        self.heap(snow, at, BLOCKED);
    }

    pub(crate) fn measure(&self, snow: Amount) -> Load {
        Load { kg: kilograms(snow.mass.into(), self.grid), m3: snow.m3(self.grid) }
    }
}
