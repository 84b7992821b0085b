//! The draws of caps, plastered walls and icicles.

use std::ops::Range;

use firn_shaders::passes::{CapDepth, CapFilm, CapSurface, Icicles};
use glam::Mat4;

use super::fit::Fitted;
use super::{Caps, Joined};
use crate::error::Result;
use crate::graph::{Draw, Frame, RasterPass, Target};
use crate::math::{Bounds, Frustum, runs};
use crate::render::Shading;
use crate::snow::winter::Shown;

/// Room for the snow above a fixture, and the icicles below it.
const MARGIN_M: f32 = 0.5;
/// A spike and a drop, of three faces each.
const ICICLE_VERTICES: u32 = 18;
/// Drawing this many unseen indices is cheaper than another draw.
const MOST_BRIDGED: u32 = 6000;

impl Caps {
    pub fn load(frame: &mut Frame, lit: &Target, depth: &Target) -> Result<()> {
        frame.load_for::<CapSurface>(lit)?;
        frame.load_for::<CapFilm>(lit)?;
        frame.load_for::<Icicles>(lit)?;
        frame.load_for::<CapDepth>(depth)
    }

    pub fn draw_depth(&self, pass: &mut RasterPass, clip_from_world: Mat4, Shown { step_left, .. }: Shown) {
        let (Joined { points, top_indices, .. }, snows) = (&self.joined, &self.snows);
        let frusta = [Frustum::of(clip_from_world)];
        for seen in
            self.seen(&|bounds| Frustum::any_may_see(&frusta, bounds), MOST_BRIDGED, |cap| cap.top_indices.len())
        {
            pass.draw(Draw::indexed(top_indices).range(seen), CapDepth { points, snows, clip_from_world, step_left });
        }
    }

    pub fn draw_lit(&self, pass: &mut RasterPass, shading: &Shading, shown: Shown) {
        let Shading { view, shadow_map, overhead_map, noise, detail, .. } = *shading;
        let (Joined { points, icicles, .. }, snows, Shown { step_left, seconds, .. }) =
            (&self.joined, &self.snows, shown);
        for draw in self.draws(&|bounds| Frustum::any_may_see(shading.frusta, bounds), MOST_BRIDGED, shown.plastered) {
            pass.draw(draw, CapSurface { view, shadow_map, overhead_map, noise, detail, points, snows, step_left });
        }
        let draw = Draw::vertices(ICICLE_VERTICES).instances(if shown.icy { icicles.len() as u32 } else { 0 });
        pass.draw(
            draw,
            Icicles { view, shadow_map, overhead_map, noise, icicles, snows, seconds, dripping: shown.thawing.into() },
        );
    }

    pub fn draw_film(&self, pass: &mut RasterPass, shading: &Shading, shown: Shown) {
        let Shading { view, shadow_map, overhead_map, noise, detail, .. } = *shading;
        let (points, snows, step_left) = (&self.joined.points, &self.snows, shown.step_left);
        for draw in self.draws(
            &|bounds| Frustum::any_may_see(shading.frusta, bounds),
            MOST_BRIDGED,
            shown.plastered || shown.frosted,
        ) {
            pass.draw(draw, CapFilm { view, shadow_map, overhead_map, noise, detail, points, snows, step_left });
        }
    }

    pub(super) fn draws(
        &self,
        may_see: &dyn Fn(Bounds) -> bool,
        most_bridged: u32,
        with_walls: bool,
    ) -> impl Iterator<Item = Draw<'_>> + use<'_> {
        let tops = self.seen(may_see, most_bridged, |cap| cap.top_indices.len());
        let walls =
            if with_walls { self.seen(may_see, most_bridged, |cap| cap.wall_indices.len()) } else { Vec::new() };
        let tops = tops.into_iter().map(|seen| Draw::indexed(&self.joined.top_indices).range(seen));
        tops.chain(walls.into_iter().map(|seen| Draw::indexed(&self.joined.wall_indices).range(seen)))
    }

    pub(super) fn seen(
        &self,
        may_see: &dyn Fn(Bounds) -> bool,
        most_bridged: u32,
        corners: impl Fn(&Fitted) -> usize,
    ) -> Vec<Range<u32>> {
        let is_seen = |Bounds { min, max }| may_see(Bounds { min: min - MARGIN_M, max: max + MARGIN_M });
        let caps = if self.joined.bounds.is_some_and(is_seen) { &self.fitted[..] } else { &[] };
        runs(
            caps.iter().map(|cap| (corners(cap) as u32, corners(cap) > 0 && cap.bounds.is_some_and(is_seen))),
            most_bridged,
        )
    }
}
