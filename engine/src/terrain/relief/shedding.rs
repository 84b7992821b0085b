//! Where the snow that falls on steep ground comes to rest.

use std::collections::VecDeque;

use glam::IVec2;

use crate::math::Rect;
use crate::terrain::Heightmap;

/// A slope keeps all of its snow up to this angle.
const HOLDING_DEGREES: f32 = 40.0;
/// Beyond that, the depth that it holds falls by a factor of e in each such angle.
const SHEDDING_DEGREES: f32 = 15.0;
/// Ground that keeps all its own snow takes up to this many times as much in all.
const MAX_SHARE: f32 = 3.0;
/// An excess of less than this is spread no further.
const CRUMB: f32 = 0.01;
/// The spreading stops after this many moves for each sample, so that no terrain makes it slow.
const MAX_MOVES_PER_SAMPLE: usize = 200;

/// Returns each sample's share of the fall. They sum to the number of samples, but for what a pit has no room for.
pub fn shares(map: &Heightmap) -> Vec<f32> {
    let samples = map.samples;
    let kept = |sample| {
        let degrees = map.slope(sample).length().atan().to_degrees();
        ((HOLDING_DEGREES - degrees) / SHEDDING_DEGREES).exp().min(1.0)
    };
    // Snow that is already sliding stops only where the slope sheds none of its own.
    let capacities: Vec<_> =
        samples.squares().map(kept).map(|kept| if kept < 1.0 { kept } else { MAX_SHARE }).collect();
    let mut shares = vec![1.0; samples.area()];
    slide_down(map, &capacities, &mut shares);
    fan_out(samples, &capacities, &mut shares);
    shares.into_iter().map(|share| share.min(MAX_SHARE)).collect()
}

/// Passes each sample's excess to its lower neighbours, the steeper ways the more.
fn slide_down(map: &Heightmap, capacities: &[f32], shares: &mut [f32]) {
    let samples = map.samples;
    let mut highest_first: Vec<_> = (0..samples.area()).collect();
    highest_first.sort_by(|&a, &b| map.heights_m[b].total_cmp(&map.heights_m[a]));
    for index in highest_first {
        if shares[index] > capacities[index] {
            let here = samples.square_at(index);
            let steepness = |there: IVec2| {
                let run_m = ((there - here).as_vec2() * map.spacing_m).length();
                ((map.at(here) - map.at(there)) / run_m).max(0.0).powi(2)
            };
            pass_on(samples, index, capacities[index], shares, steepness);
        }
    }
}

/// Spreads what has reached level ground or a pit over the gentle ground around.
fn fan_out(samples: Rect, capacities: &[f32], shares: &mut [f32]) {
    let mut is_waiting: Vec<_> = shares.iter().zip(capacities).map(|(share, most)| share - most > CRUMB).collect();
    let mut waiting: VecDeque<_> = (0..samples.area()).filter(|&index| is_waiting[index]).collect();
    for _ in 0..samples.area() * MAX_MOVES_PER_SAMPLE {
        let Some(index) = waiting.pop_front() else { break };
        is_waiting[index] = false;
        let is_gentle = |there| capacities[samples.index_of(there)] == MAX_SHARE;
        pass_on(samples, index, capacities[index], shares, |there| f32::from(is_gentle(there)));
        for other in neighbours(samples, index).filter(|&there| is_gentle(there)).map(|there| samples.index_of(there)) {
            if shares[other] - MAX_SHARE > CRUMB && !std::mem::replace(&mut is_waiting[other], true) {
                waiting.push_back(other);
            }
        }
    }
}

/// Shares out what a sample has beyond its capacity by its neighbours' weights. It keeps that if they all weigh nothing.
fn pass_on(samples: Rect, index: usize, capacity: f32, shares: &mut [f32], weight: impl Fn(IVec2) -> f32) {
    let total: f32 = neighbours(samples, index).map(&weight).sum();
    if total > 0.0 {
        let excess = std::mem::replace(&mut shares[index], capacity) - capacity;
        for there in neighbours(samples, index) {
            shares[samples.index_of(there)] += excess * weight(there) / total;
        }
    }
}

fn neighbours(samples: Rect, index: usize) -> impl Iterator<Item = IVec2> {
    let here = samples.square_at(index);
    Rect::at(here).grown(1).within(samples).squares().filter(move |&there| there != here)
}
