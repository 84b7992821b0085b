//! Where a wind strips the snow from the land, and where it lays it down.

use firn_shaders::passes::WINDS;
use glam::{IVec2, Vec2};

use crate::jobs::Jobs;
use crate::terrain::Heightmap;

const COUNT: usize = WINDS as usize;
/// The wind feels the land this far around, but no more than this share of the terrain, nor fewer than these samples.
const REACH_M: f32 = 100.0;
const MAX_REACH_SHARE: f32 = 1.0 / 6.0;
const MIN_REACH_SAMPLES: f32 = 3.0;
/// Ground upwind that rises this steeply gives full shelter.
const FULL_LEE_SLOPE: f32 = 0.3;
/// A windward slope counts for this share of a lee that is as steep.
const WINDWARD: f32 = 0.4;

/// Returns each sample's shelter from a wind toward each direction: 127 in a full lee, and −127 on a bare crest.
/// For each direction they sum to nothing, so that the lees gain what the crests lose.
pub fn shelters(jobs: &Jobs, map: &Heightmap) -> Vec<[i8; COUNT]> {
    let size_m = map.samples.max.as_vec2() * map.spacing_m;
    let reach_m =
        REACH_M.min(size_m.max_element() * MAX_REACH_SHARE).max(map.spacing_m.max_element() * MIN_REACH_SAMPLES);
    let headings = super::directions::<COUNT>();
    let maps = jobs.map(COUNT, |index| {
        balanced(map.samples.squares().map(|sample| shelter(map, sample, headings[index], reach_m)).collect())
    });
    (0..map.samples.area()).map(|sample| std::array::from_fn(|index| maps[index][sample])).collect()
}

fn shelter(map: &Heightmap, sample: IVec2, heading: Vec2, reach_m: f32) -> f32 {
    let here = map.position(sample);
    let last_m = map.position(map.samples.max - 1);
    // Beyond the border the land is taken to carry on as it slopes there, so that the border is no crest.
    let rise = |downwind_m: f32| {
        let there = here + heading * downwind_m;
        let inside = there.clamp(map.first_m, last_m);
        let beyond_m = if inside == there { 0.0 } else { map.slope(map.locate(inside).0).dot(there - inside) };
        (map.linear(inside) + beyond_m - map.at(sample)) / downwind_m.abs()
    };
    let upwind = (rise(-reach_m / 3.0) + rise(-reach_m)) / 2.0;
    let downwind = (rise(reach_m / 3.0) + rise(reach_m)) / 2.0;
    let crest = (-upwind).min(-downwind).max(0.0);
    ((upwind.max(upwind * WINDWARD) - crest * 2.0) / FULL_LEE_SLOPE).clamp(-1.0, 1.0)
}

/// Scales down whichever of the gains and the losses is the greater.
fn balanced(shelters: Vec<f32>) -> Vec<i8> {
    let total = |sign: f32| shelters.iter().map(|&shelter| f64::from((shelter * sign).max(0.0))).sum::<f64>();
    let [gains, losses] = [total(1.0), total(-1.0)];
    let [of_gain, of_loss] = [gains, losses].map(|total| (gains.min(losses) / total.max(1e-9)) as f32 * 127.0);
    shelters.iter().map(|&shelter| (shelter * if shelter > 0.0 { of_gain } else { of_loss }).round() as i8).collect()
}
