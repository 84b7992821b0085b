//! The pass that carries blowing snow across some pages, and the booking of what crosses their rim.

use bytemuck::Zeroable;
use firn_shaders::passes::{Crossing, DRIFT_RUNS_PER_GROUP, Drift, DriftRun, MAX_DEPTH, SPEED_UP_BITS};
use glam::IVec2;

use super::forcing::Step;
use super::runs;
use crate::graph::{Buffer, Dispatch, Frame};
use crate::snow::grid::MAX_FINE_CELL_M;
use crate::snow::grid::amount::{metres, whole};
use crate::snow::pages::{Page, Pages};
use crate::snow::scene::{ROOM_DEPTH_M, Sweep};
use crate::snow::state::{Fetch, Pools};

/// The air is still under a line that sinks this steeply from a crest of snow.
const LEE_SLOPE: f32 = 1.0 / 6.0;
/// Blowing snow falls out of still air in about this distance.
pub const SETTLING_M: f64 = 0.4;
/// Elsewhere, the flux comes to what the wind can carry in about this distance.
const RELAXATION_M: f64 = 8.0;
/// Multiples of this share of 2¹⁶, which is the golden ratio, spread out evenly.
const GOLDEN_PHASE: u16 = 40_503;
/// The shader's products hold a capacity of this many bits.
const CAPACITY_BITS: u32 = 24;
const MAX_FILLING: u32 = 1 << 17;
/// This is a usual drift's, in kg/m³.
const DRIFT_DENSITY: f32 = 330.0;
const MAX_STIFFNESS: f64 = (1 << 27) as f64;

/// The flux across the rim in each of a tick's drifting steps.
pub struct Crossings {
    buffer: Buffer<Crossing>,
    /// Each step counts its flux in quanta of its own.
    quantum_bits: Vec<u32>,
}

impl Crossings {
    /// The buffer must have room for `step_count` steps.
    pub fn new(frame: &mut Frame, mut buffer: Buffer<Crossing>, step_count: usize) -> Self {
        if step_count > 0 {
            frame.upload(&mut buffer, 0, &vec![Crossing::zeroed(); step_count]);
        }
        Self { buffer, quantum_bits: Vec::new() }
    }

    /// Asks for the mass that was blown in, and the mass that was blown out.
    pub fn fetch(self) -> Fetch<Crossing, [u128; 2]> {
        let Self { buffer, quantum_bits } = self;
        Fetch::new(buffer, quantum_bits.len(), move |crossings| {
            let add = |[blown_in, blown_out]: [u128; 2], (crossing, bits): (&Crossing, &u32)| {
                let mass = |halves| u128::from(whole(halves)) << bits;
                [blown_in + mass(crossing.blown_in), blown_out + mass(crossing.blown_out)]
            };
            crossings.iter().zip(&quantum_bits).fold([0; 2], add)
        })
    }
}

/// Records a step's drifting, if it has any, on the pages with these keys. The flux crosses the edges between them.
pub fn blow(
    frame: &mut Frame,
    pools: &mut Pools,
    (pages, keys): (&Pages, &[IVec2]),
    step: &Step,
    limit_um: u32,
    crossings: &mut Crossings,
) {
    let drift = step.drift;
    let Some(heading) = step.heading.filter(|_| drift.is_blowing()) else { return };
    let extent = pages.table.extent;
    // Slanting lines move over at other cells in each step, or they would leave ribs.
    let sweep = Sweep::with_phase(extent, heading, LEE_SLOPE, (step.number as u16).wrapping_mul(GOLDEN_PHASE));
    // What hills do to the wind is part of the step itself, so on terrain only the pages with wakes are left.
    let on_terrain = !pages.terrain.is_level();
    let is_fine = extent.cell_m <= MAX_FINE_CELL_M.into();
    let has_drifts = |page: &&Page| !on_terrain || (is_fine && page.overhead.has_wakes());
    let members: Vec<_> = keys.iter().filter_map(|&key| pages.get(key)).filter(has_drifts).collect();
    if members.is_empty() {
        return;
    }
    let runs_from = |index: usize| {
        let runs = runs::starting_in(members[index], &members, &sweep);
        runs.map(|(line, steps)| DriftRun { line, first_step: steps.start, end_step: steps.end }).collect::<Vec<_>>()
    };
    let runs = frame.jobs().map(members.len(), runs_from).concat();

    // A slanting line is narrower than a cell, and goes further than a cell at each step.
    let step_m = extent.cell_m / f64::from(heading.abs().max_element());
    let capacity = f64::from(drift.kg_per_m) * 1e6 / step_m;
    let quantum_bits = (capacity as u64 >> CAPACITY_BITS).checked_ilog2().map_or(0, |bits| bits + 1).min(31);
    let headroom_m = metres(limit_um.saturating_sub(drift.open_depth_um));
    // Few drifts are as deep as the room counts, so a low limit takes less than its share from them.
    let kg_per_m2 = DRIFT_DENSITY * (headroom_m * 1.5 / ROOM_DEPTH_M).min(1.0);
    let in_room_units = |kg_per_m: f32| ((kg_per_m / kg_per_m2 * 2560.0) as u32).clamp(1, MAX_FILLING);
    let filling = in_room_units(drift.supplied_kg_per_m());
    let pass = Drift {
        cells: &mut pools.cells,
        skins: &mut pools.skins,
        grounds: &pools.grounds,
        exposures: &pools.exposures,
        wakes: &mut pools.wakes,
        page_table: &pools.page_table,
        runs: &frame.stage(&runs),
        crossings: &mut crossings.buffer,
        cells_across: extent.bounds.size(),
        origin: sweep.origin - extent.bounds.min,
        along: sweep.along,
        aside: sweep.aside,
        shear: sweep.shear,
        phase: sweep.phase,
        drop: sweep.drop,
        quantum_bits,
        capacity: (capacity as u64 >> quantum_bits).min((1 << CAPACITY_BITS) - 1) as u32,
        supply: drift.supply,
        stiffness: (capacity / f64::from(1 << SPEED_UP_BITS)).min(MAX_STIFFNESS) as u32,
        relaxation: (RELAXATION_M / step_m * 16.0) as u32,
        settling: (step_m / (step_m + SETTLING_M) * f64::from(u32::MAX)) as u32,
        open_depth: drift.open_depth_um,
        limit: limit_um.min(MAX_DEPTH),
        filled: in_room_units(drift.blown_kg_per_m - drift.supplied_kg_per_m()) + filling,
        filling,
        crossing: crossings.quantum_bits.len() as u32,
        on_terrain: on_terrain.into(),
    };
    frame.compute(Dispatch::groups(runs.len().div_ceil(DRIFT_RUNS_PER_GROUP as usize)), pass);
    crossings.quantum_bits.push(quantum_bits);
}
