//! What the passes need in order to weather snow that lies on terrain.

use firn_shaders::passes::{HORIZONS, MAX_REMOVED, ONE, ReliefMap, WINDS};
use glam::{DVec2, IVec2, IVec4, UVec2, Vec2, Vec3, Vec3Swizzles};

use crate::snow::grid::Grid;
use crate::terrain::Relief;

/// The wind takes as much from each m² of a bare crest as it carries across this many metres.
const CREST_EROSION_M: f32 = 1.0 / 100.0;
/// A lower sun counts as this low, which is about 7°, or the shader's products would overflow.
const MAX_SUN_RUN: f32 = 8.0;

/// Says where the cells of `extent` lie among a relief's nodes, and where the sun and the wind are.
pub fn relief_map(relief: &Relief, extent: Grid, to_sun: Option<Vec3>, heading: Option<Vec2>) -> ReliefMap {
    let nodes = &relief.shares;
    let spacing_m = nodes.spacing_m.as_dvec2();
    let first_m = extent.corner_m + (extent.bounds.min.as_dvec2() + 0.5) * extent.cell_m - nodes.first_m.as_dvec2();
    let (first, first_fraction) = fixed_point(first_m / spacing_m);
    let (step, step_fraction) = fixed_point(extent.cell_m / spacing_m);
    let to_sun = to_sun.unwrap_or(Vec3::Y);
    ReliefMap {
        nodes_across: nodes.samples.size(),
        first,
        first_fraction,
        step,
        step_fraction,
        sun_bearing: Relief::bearing(to_sun.xz(), HORIZONS),
        wind_bearing: Relief::bearing(heading.unwrap_or(Vec2::X), WINDS),
        sun_run: ((to_sun.xz() / to_sun.y.max(1e-3)).clamp_length_max(MAX_SUN_RUN) * 256.0).as_ivec2(),
        sun_sine: IVec4::X * (to_sun.y * ONE as f32) as i32,
    }
}

/// Returns the mg/m² that a wind takes from a bare crest while it carries this much across each metre.
pub fn crest_erosion_mg(kg_per_m: f32) -> u32 {
    ((kg_per_m * CREST_EROSION_M * 1e6) as u32).min(MAX_REMOVED)
}

/// Returns the whole part, and the fraction in 2⁻³².
fn fixed_point(value: DVec2) -> (IVec2, UVec2) {
    (value.floor().as_ivec2(), (value.fract_gl() * 2f64.powi(32)).as_uvec2())
}
