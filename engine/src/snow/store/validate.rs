//! The checks on what a file holds. Whatever passes them can be played without overflowing an integer.

use firn_shaders::passes::{MAX_DEPTH, MAX_MASS, ONE, UNSET};
use glam::{UVec2, Vec2, Vec3};

use super::SaveContents;
use super::field::{
    PageRecord, StoredCapTotals, StoredDrift, StoredField, StoredHills, StoredLog, StoredStep, StoredTotals,
};
use super::page::{CapLoad, StoredSpot};
use crate::snow::weather::Clock;
use crate::terrain::Terrain;

const MAX_TOTAL: u128 = 1 << 120;
/// This leaves room for a total to be multiplied by a cell's area in mm².
const MAX_CAP_TOTAL: u128 = 1 << 100;
const MAX_CAP_LOAD: u128 = 1 << 66;
const MAX_CORNER_M: f32 = 50_000.0;
const MAX_PAGE_MASS: u128 = 1 << 64;
const MAX_COUNT: u64 = 1 << 62;

pub fn contents<P>(contents: &SaveContents<P>) -> Result<(), String> {
    let StoredField { totals, carriers, clock, log, hills, .. } = &contents.field;
    let StoredTotals { start, fallen, added, melted, lost, forgotten, blown_in, blown_out } = *totals;
    // The settings' limits are the same on any terrain.
    let stand_in = || Terrain::from_fn(UVec2::splat(2), Vec2::ONE, |_| 0.0);
    let terrain = if hills.is_some() { stand_in() } else { Ok(Terrain::default()) };
    terrain.and_then(|terrain| contents.field.settings(&terrain)?.grid()).map_err(|cause| cause.to_string())?;
    check(
        [start, fallen, added, melted, lost, forgotten, blown_in, blown_out].iter().all(|&mass| mass < MAX_TOTAL),
        "its ledger",
    )?;
    let StoredCapTotals { from_caps, onto_caps, arrived, fallen, melted, blown_off, remainders } =
        contents.field.cap_totals;
    let cap_totals = [from_caps, onto_caps, arrived.unsigned_abs(), fallen, melted, blown_off, remainders];
    check(cap_totals.iter().all(|&mass| mass < MAX_CAP_TOTAL), "its ledger")?;
    check(carriers.iter().all(|carrier| carrier.mass.max(carrier.depth) < MAX_COUNT), "a load")?;
    check(Clock::from(clock).is_possible() && is_possible_log(log), "its weather")?;
    check(hills.as_ref().is_none_or(|hills| is_possible_aloft(hills, log)), "its weather")?;
    check(contents.pages.iter().all(|(record, _)| is_possible_page(record, log)), "a page")
}

/// Checks a page's spots against its record, and against the number of cells that it should have.
pub fn page(
    record: &PageRecord,
    cell_count: usize,
    cells: &[StoredSpot],
    cap_points: &[StoredSpot],
) -> Result<(), String> {
    let mass: u128 = cells.iter().map(|spot| u128::from(spot.mass_mg_per_m2)).sum();
    check(
        cells.len() == cell_count && mass == record.mass && cells.iter().chain(cap_points).all(is_possible_spot),
        "its snow",
    )
}

pub fn cap_loads(loads: &[CapLoad]) -> Result<(), String> {
    let is_possible = |load: &CapLoad| {
        let [min, max] = load.corners_m.map(Vec3::from);
        let is_near = min.cmple(max).all() && min.abs().max(max.abs()).max_element() <= MAX_CORNER_M;
        is_near && load.mass.max(load.depth) < MAX_CAP_LOAD
    };
    check(loads.iter().all(is_possible), "a cap")
}

fn check(is_possible: bool, what: &str) -> Result<(), String> {
    if is_possible { Ok(()) } else { Err(format!("it is damaged: {what} is impossible")) }
}

fn end_of(log: &StoredLog) -> u64 {
    log.steps.iter().fold(log.first, |end, step| end.saturating_add(step.count))
}

fn is_possible_log(log: &StoredLog) -> bool {
    [end_of(log), log.heaviest, log.fallen_um].iter().all(|&count| count < MAX_COUNT)
        && (log.first..=end_of(log)).contains(&log.start)
        && log.steps.iter().all(is_possible_step)
        && log.drifts.iter().all(is_possible_drift)
        && (log.coat_m + log.coat_frost).is_finite()
        && is_possible_spot(&StoredSpot {
            mass_mg_per_m2: log.open_ground.mass_mg_per_m2,
            depth_um: log.open_ground.depth_um,
            ..StoredSpot::default()
        })
}

fn is_possible_aloft(hills: &StoredHills, log: &StoredLog) -> bool {
    let mut steps = log.steps.iter().zip(&hills.aloft);
    hills.aloft.len() == log.steps.len()
        && steps.all(|(&step, aloft)| aloft.iter().flatten().all(|air| is_possible_step(&air.in_step(step))))
}

fn is_possible_drift(drift: &StoredDrift) -> bool {
    [drift.kg_per_m, drift.blown_kg_per_m].iter().all(|kg| (0.0..1e15).contains(kg))
        && drift.supply <= ONE
        && drift.open_depth_um <= MAX_DEPTH
}

fn is_possible_step(step: &StoredStep) -> bool {
    let fits = |amounts: &[u32]| amounts.iter().try_fold(0u32, |sum, &amount| sum.checked_add(amount)).is_some();
    step.count > 0
        && fits(&[step.laid_um, step.snow_um, step.sleet_mg, step.rain_um, step.melt_mg[0]])
        && fits(&step.icicle_growth_um)
        && step.number < MAX_COUNT
        && [step.warmth_goal, step.warmth_set.max(0)].iter().all(|&warmth| i16::try_from(warmth).is_ok())
        && (step.warmth_set == UNSET || step.warmth_set >= i16::MIN.into())
        && (0.0..1e9).contains(&step.hours)
        && step.heading.is_none_or(|way| Vec2::from(way).is_normalized())
        && step.to_sun.is_none_or(|way| Vec3::from(way).is_normalized())
        && [step.windiness, step.warmth_lag, step.chill_left, step.runoff, step.rime].iter().all(|&share| share <= ONE)
}

fn is_possible_page(record: &PageRecord, log: &StoredLog) -> bool {
    record.place <= end_of(log)
        && record.fallen_um <= log.fallen_um
        && record.mass_bound < MAX_COUNT
        && record.mass < MAX_PAGE_MASS
}

fn is_possible_spot(spot: &StoredSpot) -> bool {
    spot.mass_mg_per_m2 <= MAX_MASS
        && spot.depth_um.max(spot.rut_um).max(spot.loose_um).max(spot.cornice_um) <= MAX_DEPTH
        && (spot.depth_um > 0 || spot.mass_mg_per_m2 == 0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::snow::weather::Log;

    #[test]
    fn a_step_whose_amounts_would_overflow_is_refused() {
        let mut log = Log::default();
        log.clear();
        log.lay(1000.0).unwrap();
        assert!(is_possible_log(&StoredLog::of(&log)));

        let mut snowy = StoredLog::of(&log);
        snowy.steps[1].snow_um = u32::MAX;
        assert!(!is_possible_log(&snowy));
        let mut icy = StoredLog::of(&log);
        icy.steps[1].icicle_growth_um = [u32::MAX; 3];
        assert!(!is_possible_log(&icy));
    }
}
