//! The yard as a round finds it.

use fastrand::Rng;
use firn_engine::Result;
use firn_engine::geometry::{Model, Paint};
use firn_engine::graph::Frame;
use firn_engine::snow::{Fixture, Role, Snow, SnowSettings};
use glam::{vec2, vec3};

use crate::tuning::{CELL_M, FENCE_M, YARD};

const FENCE_THICKNESS_M: f32 = 0.09;
const DRIFTS: usize = 26;

/// Builds the fence as plain slabs, for the snow and for what tumbles.
pub fn fence() -> Model {
    let mut fence = Model::default();
    let [min, max] = [YARD[0] + 0.01, YARD[1] - 0.01];
    let [outer_min, outer_max] = [min - FENCE_THICKNESS_M, max + FENCE_THICKNESS_M];
    for [from, to] in [
        [outer_min, vec2(outer_max.x, min.y)],
        [vec2(outer_min.x, max.y), outer_max],
        [vec2(outer_min.x, min.y), vec2(min.x, max.y)],
        [vec2(max.x, min.y), vec2(outer_max.x, max.y)],
    ] {
        fence.add_box(vec3(from.x, 0.0, from.y), vec3(to.x, FENCE_M, to.y), Paint::hex(0));
    }
    fence
}

/// Lays snow that is gently drifted, and trampled bare where the player stands.
pub fn lay_snow(frame: &mut Frame, rng: &mut Rng, depth_m: f32) -> Result<Snow> {
    let mut settings = SnowSettings::new(YARD[1] - YARD[0], CELL_M);
    settings.corner_m = YARD[0];
    settings.depth_m = depth_m;
    // A CPU draws so slowly that many ticks must fit in a frame.
    settings.lag_ticks = if frame.gpu().software { 12 } else { 4 };
    let mut snow = Snow::new(frame, &settings, vec![Fixture::new(&fence(), Role::Solid)])?;
    for index in 0..DRIFTS {
        let at = YARD[0] + (YARD[1] - YARD[0]) * vec2(rng.f32(), rng.f32());
        snow.brush(at, 0.45 + rng.f32() * 0.5, depth_m * [0.13, -0.12][index % 2])?;
    }
    snow.brush(vec2(0.0, 0.2), 0.75, depth_m * -1.7)?;
    snow.settle(frame)?;
    Ok(snow)
}
