//! The yard as a round finds it.

use fastrand::Rng;
use firn_engine::Result;
use firn_engine::geometry::{Model, Paint};
use firn_engine::graph::Frame;
use firn_engine::snow::{Fixture, Role, Snow, SnowSettings};
use firn_engine::weather::Weather;
use glam::{Vec2, vec2, vec3};

use crate::art::yard;
use crate::tuning::{CELL_M, FENCE_M, YARD};

const FENCE_THICKNESS_M: f32 = 0.09;
/// The rail is in this many lengths a side, so that a knock bares only a part of it.
const RAIL_LENGTHS: u16 = 24;
const GALE_SECONDS: u32 = 1800;
const GALE_STEPS: u32 = 3;
/// The gale brings in about this much snow for each m/s, so the yard starts with as much less.
const DRIFTED_M_PER_M_PER_S: f32 = 0.008;
/// This much of the snow falls after the gale, and stays on the fence and the boughs.
const CALM_CM: f32 = 9.0;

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
        let along = if to.x - from.x > to.y - from.y { Vec2::X } else { Vec2::Y };
        let length = (to - from) * along / f32::from(RAIL_LENGTHS);
        for index in 0..RAIL_LENGTHS {
            let [from, to] = [from + length * f32::from(index), to - length * f32::from(RAIL_LENGTHS - 1 - index)];
            fence.add_box(vec3(from.x, 0.0, from.y), vec3(to.x, FENCE_M, to.y), Paint::hex(0));
        }
    }
    fence
}

/// Lays snow that a wind from about the west has drifted, and that is trampled bare where the player stands.
pub fn lay_snow(frame: &mut Frame, rng: &mut Rng, depth_m: f32, wind_m_per_s: f32) -> Result<Snow> {
    let mut settings = SnowSettings::new(YARD[1] - YARD[0], CELL_M);
    settings.corner_m = YARD[0];
    settings.depth_m = (depth_m - CALM_CM / 100.0 - wind_m_per_s * DRIFTED_M_PER_M_PER_S).max(0.03);
    settings.limit_m = 1.0;
    // A CPU draws so slowly that many ticks must fit in a frame.
    settings.lag_ticks = if frame.gpu().software { 12 } else { 4 };
    let fixtures = vec![
        Fixture::new(&fence(), Role::Solid).porous(0.45),
        Fixture::new(&yard::shed(), Role::Solid),
        Fixture::new(&yard::tree()[0], Role::Thin),
        Fixture::new(&yard::stumps(), Role::Solid),
    ];
    let mut snow = Snow::new(frame, &settings, fixtures)?;
    let mut gale = Weather::new(-8.0, 0.0);
    gale.wind = Vec2::from_angle(0.2 + rng.f32() * 0.7) * wind_m_per_s;
    snow.set_weather_step(GALE_SECONDS)?;
    snow.weather(&gale, f64::from(GALE_SECONDS * GALE_STEPS))?;
    snow.weather(&Weather::new(-8.0, 0.0), 0.0)?;
    snow.fall(CALM_CM.into())?;
    snow.settle(frame)?;
    snow.brush(vec2(0.0, 0.2), 0.75, depth_m * -1.7)?;
    snow.settle(frame)?;
    Ok(snow)
}
