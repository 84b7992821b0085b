//! What both looks need in order to draw blowing snow.

use firn_shaders::passes::{BLOWN_M, BlowingSnow};
use glam::Vec2;

use crate::snow::SnowView;
use crate::snow::grid::amount::metres;

/// Streamers are at their thickest in a wind that carries this many kg across a metre in an hour.
const GALE_KG_PER_M: f32 = 200.0;
/// They go at this speed, in m/s. It does not follow the wind, since a change would make them jump.
const SPEED: f32 = 4.5;

/// Returns the shaders' block as of `seconds` of action time, or `None` if no snow is blowing.
pub fn block(snow: SnowView, seconds: f32) -> Option<BlowingSnow> {
    let (heading, kg_per_m) = snow.blowing?;
    let extent = snow.table.extent;
    Some(BlowingSnow {
        cells_across: extent.bounds.size(),
        corner_m: extent.position(extent.bounds.min.as_dvec2()),
        heading,
        cell_m: extent.cell_m as f32,
        strength: (kg_per_m / GALE_KG_PER_M).sqrt().min(1.5),
        lifetimes: seconds.max(0.0) * SPEED / BLOWN_M as f32,
        roof_snow_m: metres(snow.open_depth_um).min(0.5),
        unused: Vec2::ZERO,
    })
}
