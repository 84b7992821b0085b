//! The snow on things that are on the move, each as one spot in the open.

use std::collections::BTreeMap;

use firn_shaders::passes::{FRESH_DENSITY, FROZEN, FULL, Forcing, ONE};

use super::forcing::Step;
use super::{Log, OpenGround};
use crate::snow::grid::Grid;
use crate::snow::grid::amount::{CapAmount, metres, micrometres, square_millimetres};
use crate::snow::ledger::CapTotals;

/// Any more than this slides off as it falls.
const DEEPEST_M: f32 = 0.3;
const MAX_ADDED_DEPTH_M: f32 = 2.0;

/// What lies on a vehicle that is on the move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Coat {
    /// The depth of its snow.
    pub depth_m: f32,
    /// The frost on its glass, from 0 to 1.
    pub frost: f32,
}

/// A field's [`Coat`]s, each known by its vehicle's number. They take the field's weather, and their mass is in
/// its ledger. A save does not hold them.
pub struct Coats {
    grid: Grid,
    states: BTreeMap<u64, CoatState>,
    /// The next step of the log that they need.
    place: u64,
    /// These are their parts of the caps' terms.
    totals: CapTotals,
}

struct CoatState {
    snow: OpenGround,
    area_mm2: u32,
    frost: f32,
}

impl Coat {
    /// It stands in the sun for half of the time.
    pub(super) fn weather(&mut self, step: &Step) {
        let Forcing { snow, laid, melt_sunlit, melt_shaded, .. } = step.forcing;
        let gained_um = (snow + laid) as f32 - (melt_sunlit as f32).midpoint(melt_shaded as f32) / FRESH_DENSITY as f32;
        self.depth_m = (self.depth_m + gained_um / 1e6).clamp(0.0, DEEPEST_M);
        self.frost = frost_after(self.frost, &step.forcing);
    }
}

impl Coats {
    pub(in crate::snow) fn new(grid: Grid) -> Self {
        Self { grid, states: BTreeMap::new(), place: 0, totals: CapTotals::default() }
    }

    /// Returns a vehicle's coat, if it has one.
    pub fn get(&self, id: u64) -> Option<Coat> {
        self.states.get(&id).map(|state| Coat { depth_m: metres(state.snow.depth_um), frost: state.frost })
    }

    /// Brings a vehicle into the field with fresh snow on `area_m2` of it, in place of any coat that it had.
    pub fn add(&mut self, id: u64, area_m2: f32, coat: Coat) {
        self.remove(id);
        let depth_um = micrometres(coat.depth_m.clamp(0.0, MAX_ADDED_DEPTH_M));
        let snow = OpenGround { mass: depth_um * FRESH_DENSITY, depth_um, warmth: FROZEN, crust: 0 };
        let frost = if coat.frost > 0.0 { coat.frost.min(1.0) } else { 0.0 };
        let state = CoatState { snow, area_mm2: square_millimetres(area_m2, self.grid), frost };
        self.totals.arrived += state.amount().mass as i128;
        self.states.insert(id, state);
    }

    /// Takes a vehicle out of the field, with its snow.
    pub fn remove(&mut self, id: u64) {
        self.hand_over(id, 0);
    }

    /// Has the vehicle's speed scatter this depth of its snow, and its heater clear this much frost.
    pub fn wear_away(&mut self, id: u64, depth_m: f32, frost: f32) {
        let Some(state) = self.states.get_mut(&id) else { return };
        let OpenGround { mass, depth_um, .. } = state.snow;
        let worn_um = micrometres(depth_m).min(depth_um);
        let blown_off = (u64::from(mass) * u64::from(worn_um) / u64::from(depth_um.max(1))) as u32;
        if worn_um > 0 {
            state.snow.remove(blown_off);
        }
        state.frost = (state.frost - frost.max(0.0)).max(0.0);
        self.totals.blown_off += u128::from(blown_off) * u128::from(state.area_mm2);
    }

    pub(in crate::snow) fn amount(&self, id: u64) -> CapAmount {
        self.states.get(&id).map(CoatState::amount).unwrap_or_default()
    }

    /// Takes a coat away, of whose mass `on_cap` now lies on a cap. The rest leaves the field.
    pub(in crate::snow) fn hand_over(&mut self, id: u64, on_cap: u128) {
        self.totals.arrived -= (self.amount(id).mass - on_cap) as i128;
        self.states.remove(&id);
    }

    /// Adds a cap's snow to a vehicle's coat, and returns whether it has one.
    pub(in crate::snow) fn gather(&mut self, id: u64, mut snow: CapAmount) -> bool {
        let Some(state) = self.states.get_mut(&id) else { return false };
        snow.add(state.snow.mass, state.snow.depth_um, state.area_mm2);
        (state.snow.mass, state.snow.depth_um) = snow.spread_over(state.area_mm2.into());
        self.totals.remainders += snow.mass - state.amount().mass;
        true
    }

    /// Gives every coat the steps that have joined the log since the last call.
    pub(super) fn catch_up(&mut self, log: &Log) {
        for entry in log.since(std::mem::replace(&mut self.place, log.end())) {
            for state in self.states.values_mut() {
                let before = state.snow.mass;
                let melted = state.snow.weather(&entry.step.forcing, micrometres(DEEPEST_M));
                self.totals.fallen += u128::from(state.snow.mass + melted - before) * u128::from(state.area_mm2);
                self.totals.melted += u128::from(melted) * u128::from(state.area_mm2);
                state.frost = frost_after(state.frost, &entry.step.forcing);
            }
        }
    }

    /// Passes over the steps that the log already holds.
    pub(in crate::snow) fn skip_to_end(&mut self, log: &Log) {
        self.place = log.end();
    }

    pub(in crate::snow) fn mass(&self) -> u128 {
        self.states.values().map(|state| state.amount().mass).sum()
    }

    /// Returns the fixtures' terms with the coats' own added.
    pub(in crate::snow) fn added_to(&self, caps: CapTotals) -> CapTotals {
        CapTotals {
            arrived: caps.arrived + self.totals.arrived,
            fallen: caps.fallen + self.totals.fallen,
            melted: caps.melted + self.totals.melted,
            blown_off: caps.blown_off + self.totals.blown_off,
            remainders: caps.remainders + self.totals.remainders,
        }
    }
}

impl CoatState {
    fn amount(&self) -> CapAmount {
        let mut amount = CapAmount::default();
        amount.add(self.snow.mass, self.snow.depth_um, self.area_mm2);
        amount
    }
}

fn frost_after(frost: f32, forcing: &Forcing) -> f32 {
    let cleared = (forcing.defrost_sunlit as f32).midpoint(forcing.defrost_shaded as f32) / FULL as f32;
    (frost + (1.0 - frost) * forcing.rime as f32 / ONE as f32 - cleared).max(0.0)
}
