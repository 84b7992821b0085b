//! The draws of caps, plastered walls and icicles.

use std::ops::Range;

use firn_shaders::passes::{CapDepth, CapFilm, CapSurface, Icicles};

use crate::error::Result;
use crate::graph::{Draw, Frame, RasterPass, Target};
use crate::math::{Bounds, Frustum, runs};
use crate::render::Shading;
use crate::render::depth_maps::MapView;
use crate::snow::{CapPart, Caps, JoinedCaps, Page, SnowView};

/// This leaves room for the snow above a fixture, and the icicles below it.
const MARGIN_M: f32 = 0.5;
/// An icicle is a spike and a drop, of three faces each.
const ICICLE_VERTICES: u32 = 18;
/// Drawing this many unseen indices is cheaper than another draw.
const MAX_BRIDGED: u32 = 6000;

pub fn load(frame: &mut Frame, lit: &Target, depth: &Target) -> Result<()> {
    frame.load_for::<CapSurface>(lit)?;
    frame.load_for::<CapFilm>(lit)?;
    frame.load_for::<Icicles>(lit)?;
    frame.load_for::<CapDepth>(depth)
}

/// Returns the space that a page's caps may fill, if it has any.
pub fn bounds(page: &Page) -> Option<Bounds> {
    page.caps.joined.bounds.map(|Bounds { min, max }| Bounds { min: min - MARGIN_M, max: max + MARGIN_M })
}

pub fn draw_depth(pass: &mut RasterPass, caps: &Caps, SnowView { step_left, .. }: SnowView, map: &MapView) {
    let Caps { joined: JoinedCaps { points, .. }, snows, .. } = caps;
    let MapView { clip_from_world, frustum } = *map;
    for draw in triangle_draws(caps, &|bounds| frustum.may_see(bounds), MAX_BRIDGED, false) {
        pass.draw(draw, CapDepth { points, snows, clip_from_world, step_left });
    }
}

pub fn draw_lit(pass: &mut RasterPass, caps: &Caps, snow: SnowView, shading: &Shading) {
    let Shading { view, shadow_map, overhead_map, lamp_map, noise, detail, frusta, .. } = *shading;
    let Caps { joined: JoinedCaps { points, icicles, .. }, snows, .. } = caps;
    let SnowView { step_left, seconds, effects, is_thawing, .. } = snow;
    for draw in triangle_draws(caps, &|bounds| Frustum::any_may_see(frusta, bounds), MAX_BRIDGED, effects.plastered) {
        pass.draw(
            draw,
            CapSurface { view, shadow_map, overhead_map, lamp_map, noise, detail, points, snows, step_left },
        );
    }
    pass.draw(
        Draw::vertices(ICICLE_VERTICES).instances(if effects.icy { icicles.len() as u32 } else { 0 }),
        Icicles {
            view,
            shadow_map,
            overhead_map,
            lamp_map,
            noise,
            icicles,
            snows,
            seconds,
            dripping: is_thawing.into(),
        },
    );
}

pub fn draw_film(pass: &mut RasterPass, caps: &Caps, SnowView { step_left, effects, .. }: SnowView, shading: &Shading) {
    let Shading { view, shadow_map, overhead_map, lamp_map, noise, detail, frusta, .. } = *shading;
    let Caps { joined: JoinedCaps { points, .. }, snows, .. } = caps;
    let with_walls = effects.plastered || effects.frosted;
    for draw in triangle_draws(caps, &|bounds| Frustum::any_may_see(frusta, bounds), MAX_BRIDGED, with_walls) {
        pass.draw(draw, CapFilm { view, shadow_map, overhead_map, lamp_map, noise, detail, points, snows, step_left });
    }
}

/// Returns the draws of the tops that may be seen, and of the walls if they are wanted. Either may be empty.
pub fn triangle_draws<'a>(
    caps: &'a Caps,
    may_see: &impl Fn(Bounds) -> bool,
    max_bridged: u32,
    with_walls: bool,
) -> [Draw<'a>; 2] {
    let tops = seen_runs(caps, may_see, max_bridged, |cap| cap.top_indices);
    let walls = if with_walls { seen_runs(caps, may_see, max_bridged, |cap| cap.wall_indices) } else { Vec::new() };
    [Draw::indexed(&caps.joined.top_indices).runs(tops), Draw::indexed(&caps.joined.wall_indices).runs(walls)]
}

/// Returns the runs of corners that hold the caps which may be seen. Gaps of up to `max_bridged` are drawn too.
pub fn seen_runs<F: Fn(Bounds) -> bool>(
    caps: &Caps,
    may_see: &F,
    max_bridged: u32,
    corners: impl Fn(&CapPart) -> u32,
) -> Vec<Range<u32>> {
    let is_seen = |Bounds { min, max }| may_see(Bounds { min: min - MARGIN_M, max: max + MARGIN_M });
    let parts = if caps.joined.bounds.is_some_and(is_seen) { &caps.joined.parts[..] } else { &[] };
    runs(parts.iter().map(|cap| (corners(cap), corners(cap) > 0 && is_seen(cap.bounds))), max_bridged)
}
