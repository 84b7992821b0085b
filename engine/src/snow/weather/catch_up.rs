//! Choosing which steps to merge, so that a page catches up with any length of weather at a bounded cost.
//!
//! Steps are first merged where that hardly changes the snow. If many are left, they are merged
//! further, and the older they are the more, since later weather wears their errors away.

use firn_shaders::passes::{FRESH_DENSITY, MAX_MASS, ONE, SETTLING_BITS};
use glam::Vec2;

use super::forcing::Step;
use super::log::Entry;

/// A page catches up in no more steps than this.
const MAX_STEPS: usize = 64;
/// No more steps than this are taken as they are.
const FEW_STEPS: usize = 16;
/// New lees cost about as much as this many steps, so the wind turns that much less often.
const STEPS_PER_TURN: usize = 8;

// A merged step that holds no more than these hardly changes the snow.
const FINE_HOURS: f32 = 2.0;
const FINE_SNOW_UM: u32 = 8_000;
const FINE_DRIFT_KG_PER_M: f32 = 100.0;
/// The mg/m² by which sunlit snow outmelts shaded. The shadows stand still for the whole step.
const FINE_UNEVEN_MELT: u32 = 300_000;
/// Melt that comes before a fall may find no snow, so no more than this is moved after it.
const FINE_MELT_BEFORE_SNOW: u32 = 5_000;

/// A steady fall changes the snow smoothly, so once it is old a step may hold this many times as much of it.
const MAX_STRETCH: f32 = 16.0;
/// Until this much lies, the share of a fall that lies on warm ground grows with the depth, so no step is stretched.
const THIN_SNOW_UM: f32 = 150_000.0;
/// A shadow that stands still puts all of its error along one edge, so uneven melt counts this many times.
const SHADOW_WEIGHT: f32 = 2.0;

/// A kg that is blown across a metre deepens a drift by about this much.
const DRIFT_UM_PER_KG: f32 = 1000.0;

/// Where in the weather's history two steps are.
#[derive(Clone, Copy)]
struct Context {
    /// The total [`size`] of the steps that come after them.
    age: f32,
    /// Roughly how much fresh snow the steps before them have left.
    lying_um: f32,
}

/// Returns the steps that a page should take in place of these.
pub fn plan(entries: &[Entry]) -> Vec<Entry> {
    let fine = merge_where(entries, |earlier, later, _| is_fine(earlier, later));
    let mut steps = fine.clone();
    if steps.len() > FEW_STEPS {
        steps = merge_where(&steps, |earlier, later, context| cost(earlier, later, context) <= 1.0);
    }
    steps = coarsen(&steps, MAX_STEPS);
    if steps.len() < fine.len() || steps.iter().any(|entry| entry.step.hours > FINE_HOURS) {
        spread_settling(&mut steps);
    }
    // Creep takes its phases by turns, which merging must not upset.
    for (index, entry) in (0..).zip(&mut steps) {
        entry.step.number = entries[0].step.number + index;
    }
    steps
}

/// Merges entries until no more than `max_len` are left.
pub fn coarsen(entries: &[Entry], max_len: usize) -> Vec<Entry> {
    let mut entries = entries.to_vec();
    limit_turns(&mut entries, max_len / STEPS_PER_TURN);
    // By the last round, any two steps that can be merged at all have been.
    for slack in (0..220).map(|round| 0.001 * 1.15f32.powi(round)) {
        if entries.len() <= max_len {
            break;
        }
        let may_merge = |earlier: &Entry, later: &Entry, context: Context| {
            cost(earlier, later, context) <= 1.0 + slack * (context.age + 1.0)
        };
        entries = merge_where(&entries, may_merge);
    }
    entries
}

fn merge_where(entries: &[Entry], may_merge: impl Fn(&Entry, &Entry, Context) -> bool) -> Vec<Entry> {
    let mut age: f64 = entries.iter().map(|entry| f64::from(size(&entry.step))).sum();
    let mut merged: Vec<Entry> = Vec::new();
    let mut lying_um = 0.0;
    for entry in entries {
        age -= f64::from(size(&entry.step));
        match merged.last_mut() {
            Some(last) if may_merge(last, entry, Context { age: age.max(0.0) as f32, lying_um }) => {
                last.step = last.step.followed_by(&entry.step);
                last.stands_alone &= entry.stands_alone;
                last.end = entry.end;
            }
            last => {
                if let Some(Entry { step: Step { forcing, .. }, .. }) = last {
                    let melted_um = forcing.melt_sunlit as f32 / FRESH_DENSITY as f32;
                    lying_um = (lying_um + forcing.snow as f32 + forcing.laid as f32 - melted_um).max(0.0);
                }
                merged.push(*entry);
            }
        }
    }
    merged
}

fn is_fine(earlier: &Entry, later: &Entry) -> bool {
    let first = &earlier.step;
    let second = &later.step;
    !earlier.stands_alone
        && !later.stands_alone
        && first.hours.min(second.hours) > 0.0
        && first.heading == second.heading
        && first.snowy_bands() == second.snowy_bands()
        && (second.forcing.snow.max(second.forcing.sleet) == 0 || first.forcing.melt_sunlit <= FINE_MELT_BEFORE_SNOW)
        && misplaced_drift(first, second) == 0.0
        && size(&first.followed_by(second)) <= 1.0
}

/// Returns how much a step holds, as a multiple of what a fine one may.
fn size(step: &Step) -> f32 {
    let snow = step.snowiest().snow as f32 / FINE_SNOW_UM as f32;
    (step.hours / FINE_HOURS).max(snow).max(unevenness(step)).max(step.drift.kg_per_m / FINE_DRIFT_KG_PER_M)
}

/// A step drifts the snow last, so a gale that is merged with a later thaw would meet a crust, and move nothing.
fn misplaced_drift(first: &Step, second: &Step) -> f32 {
    let is_wetter = |step: &Step| step.forcing.melt_sunlit.max(step.forcing.sleet) > 0;
    if is_wetter(second) && !is_wetter(first) { first.drift.kg_per_m / FINE_DRIFT_KG_PER_M } else { 0.0 }
}

fn unevenness(step: &Step) -> f32 {
    step.forcing.melt_sunlit.abs_diff(step.forcing.melt_shaded) as f32 / FINE_UNEVEN_MELT as f32
}

/// Returns how much merging two entries would change the snow, on the scale of [`size`].
fn cost(earlier: &Entry, later: &Entry, context: Context) -> f32 {
    let first = &earlier.step;
    let second = &later.step;
    let has_turned = first.heading.zip(second.heading).is_some_and(|(before, after)| before != after);
    let is_sweeping = first.forcing.melt_shaded.max(second.forcing.melt_shaded) >= MAX_MASS;
    if has_turned || is_sweeping {
        return f32::INFINITY;
    }
    let later_fall = (second.snowiest().snow as f32 + second.forcing.laid as f32) * FRESH_DENSITY as f32;
    let misplaced_melt = later_fall.min(first.forcing.melt_sunlit as f32) / FINE_UNEVEN_MELT as f32;
    // A step settles the snow, and judges the ground's warmth, before its own fall.
    let changes_kind = earlier.stands_alone != later.stands_alone || first.snowy_bands() != second.snowy_bands();
    let laid = first.forcing.laid as f32 / FINE_SNOW_UM as f32;
    let merged = first.followed_by(second);
    let is_steady = !changes_kind && !earlier.stands_alone;
    let coverage = if merged.forcing.snow > 0 { (context.lying_um / THIN_SNOW_UM).powi(3) } else { 1.0 };
    let stretch = if is_steady { (context.age / 2.0).min(coverage).clamp(1.0, MAX_STRETCH) } else { 0.3 };
    let misplaced = misplaced_melt + misplaced_drift(first, second);
    (size(&merged) / stretch).max(unevenness(&merged) * SHADOW_WEIGHT) + misplaced + laid + f32::from(!is_steady)
}

/// Keeps the headings that drifted the most snow lately. Every other step takes the nearer of its neighbours'.
fn limit_turns(entries: &mut [Entry], max_headings: usize) {
    // Each run of one heading, as the index of its first entry, the heading, and the snow that it drifted.
    let mut runs: Vec<(usize, Vec2, f32)> = Vec::new();
    for (index, Entry { step, .. }) in entries.iter().enumerate() {
        let Some(heading) = step.heading else { continue };
        let fall = step.forcing.snow as f32 + step.forcing.laid as f32;
        let blown_um = step.drift.kg_per_m * DRIFT_UM_PER_KG;
        let drifted = (fall * step.forcing.windiness as f32 / ONE as f32 + blown_um) * (index + 1) as f32;
        match runs.last_mut() {
            Some((_, way, total)) if *way == heading => *total += drifted,
            _ => runs.push((index, heading, drifted)),
        }
    }
    if runs.len() <= max_headings {
        return;
    }
    while runs.len() > max_headings {
        // The last is the present wind's, which the page needs in any case.
        let least = (0..runs.len() - 1).min_by(|&a, &b| runs[a].2.total_cmp(&runs[b].2)).unwrap_or(0);
        let (first_index, heading, _) = runs.remove(least);
        if least == 0 || runs[least].1.dot(heading) > runs[least - 1].1.dot(heading) {
            runs[least].0 = first_index;
        }
    }
    for (index, entry) in entries.iter_mut().enumerate().filter(|(_, entry)| entry.step.heading.is_some()) {
        entry.step.heading = Some(runs[runs.partition_point(|run| run.0 <= index) - 1].1);
    }
}

/// A step settles only the snow that fell before it, so half of a snowy step's settling is left to the next.
/// The shader's rule is also linear, which overshoots in a long step.
fn spread_settling(entries: &mut [Entry]) {
    let last = entries.len() - 1;
    let mut owed = 0;
    for (index, Entry { step, .. }) in entries.iter_mut().enumerate() {
        let passed_on = if index < last && step.forcing.snow > 0 { step.forcing.settling / 2 } else { 0 };
        let share = f64::from((step.forcing.settling - passed_on).saturating_add(owed)) / f64::from(1 << SETTLING_BITS);
        step.forcing.settling = (share / (1.0 + 2.0 * share) * f64::from(1 << SETTLING_BITS)) as u32;
        owed = passed_on;
    }
}
