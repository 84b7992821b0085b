//! How high the land stands around a spot, which is how high the sun must be to reach it.

use std::sync::LazyLock;

use firn_shaders::passes::HORIZONS;
use glam::{IVec2, Vec2};

use crate::terrain::Heightmap;

const COUNT: usize = HORIZONS as usize;
/// Each probe is this many times as far off as the last. Nearer than `FINE_PROBES` samples, the land is interpolated.
const GROWTH: f32 = 1.25;
const FINE_PROBES: f32 = 6.0;

static DIRECTIONS: LazyLock<[Vec2; COUNT]> = LazyLock::new(super::directions);

/// Returns the sine of the horizon's elevation in each direction, up to 255.
pub fn sines(map: &Heightmap, sample: IVec2, highest_m: f32) -> [u8; COUNT] {
    let here = map.position(sample);
    let here_m = map.at(sample);
    let step_m = map.spacing_m.min_element();
    DIRECTIONS.map(|direction| {
        let samples_per_m = direction / map.spacing_m;
        let mut tangent = 0.0f32;
        let mut distance_m = step_m;
        // The search ends at the border, or once not even the highest peak could stand above what has been found.
        while here_m + tangent * distance_m < highest_m {
            let nearest = (sample.as_vec2() + samples_per_m * distance_m + 0.5).as_ivec2();
            if !map.samples.contains(nearest) {
                break;
            }
            let is_near = distance_m < step_m * FINE_PROBES;
            let there_m = if is_near { map.linear(here + direction * distance_m) } else { map.at(nearest) };
            tangent = tangent.max((there_m - here_m) / distance_m);
            distance_m = (distance_m * GROWTH).max(distance_m + step_m);
        }
        (tangent / (1.0 + tangent * tangent).sqrt() * 255.0).round() as u8
    })
}
