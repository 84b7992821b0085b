//! The draws of all that has triangles.

use firn_shaders::passes::{FIRST_MOVER, GHOST, LIT, PixelCopy, PixelScenery, PixelSign, PixelSolid, PixelView};
use glam::{UVec2, Vec3};

use super::camera::{Lens, Pane};
use super::model::{halves, rgb565};
use super::{Glass, GpuPixelModel, Mover, PixelScene};
use crate::graph::{Buffer, Draw, RasterPass};
use crate::math::Bounds;

/// Letters have a fixed size in pixels, so from further off they would be larger than their signs.
const MIN_LETTERED_PIXELS_PER_M: f32 = 8.0;
/// They stay level when their wall is nearly edge-on, and may then reach this far beyond it.
const LETTERS_REACH_M: f32 = 4.0;

/// Draws the moving things, and the icicles, which drip.
pub fn draw_movers(
    pass: &mut RasterPass,
    scene: &PixelScene,
    lens: Lens,
    pane: &Pane,
    view: &PixelView,
    noise: &Buffer<u32>,
) {
    let clip_from_world = pane.clip_from_world;
    pass.keep_within(pane.scissor);
    let mut things = FIRST_MOVER;
    let mut copies = Vec::new();
    for (GpuPixelModel { vertices, indices, bounds, .. }, movers) in &scene.movers {
        let reach = Vec3::splat(bounds.min.length().max(bounds.max.length()));
        copies.clear();
        for mover in movers {
            things += 1;
            let position = mover.pose.position;
            let reach = reach * mover.scale;
            if pane.may_show(Bounds { min: position - reach, max: position + reach }) {
                let copy = copy_of(mover, lens, FIRST_MOVER + things % FIRST_MOVER);
                copies.push(copy);
                copies.extend(mover.shows_through.then_some(PixelCopy { traits: copy.traits | GHOST, ..copy }));
            }
        }
        if copies.is_empty() {
            continue;
        }
        let copies = &pass.stage(&copies);
        pass.draw(
            Draw::indexed(indices).instances(copies.len() as u32),
            PixelSolid { view, noise, vertices, copies, clip_from_world },
        );
    }
    for field in &scene.fields {
        super::snow::draw_icicles(pass, field.view(), pane, view);
    }
}

/// Draws the scenery with its caps and signs.
pub fn draw_scenery(
    pass: &mut RasterPass,
    scene: &PixelScene,
    lens: Lens,
    pane: &Pane,
    view: &PixelView,
    noise: &Buffer<u32>,
) {
    let clip_from_world = pane.clip_from_world;
    pass.keep_within(pane.scissor);
    // Caps hide the roofs, so drawing them first saves shading those.
    for field in &scene.fields {
        super::snow::draw_caps(pass, field.view(), pane, view, noise);
    }
    for model @ GpuPixelModel { vertices, indices, .. } in scene.scenery.iter().copied() {
        for run in model.runs(|bounds| pane.may_show(bounds)) {
            pass.draw(Draw::indexed(indices).range(run), PixelScenery { view, vertices, clip_from_world });
        }
    }
    let may_be_read =
        |Bounds { min, max }| pane.may_show(Bounds { min: min - LETTERS_REACH_M, max: max + LETTERS_REACH_M });
    for model in
        scene.scenery.iter().filter(|model| lens.per_m >= MIN_LETTERED_PIXELS_PER_M && may_be_read(model.bounds))
    {
        if let Some(letters) = &model.letters {
            pass.draw(Draw::vertices(letters.len() as u32 * 6), PixelSign { view, letters, clip_from_world });
        }
    }
}

fn copy_of(mover: &Mover, lens: Lens, thing: u32) -> PixelCopy {
    let Glass { frost, wiped, defrosted, stroke } = mover.glass;
    let [dye, trim] = mover.dyes.map(|paint| rgb565(paint.linear()));
    PixelCopy {
        position: if mover.is_still { mover.pose.position } else { lens.snapped(mover.pose.position) },
        scale: mover.scale,
        turn: mover.pose.orientation.into(),
        glass: UVec2::new(halves(frost, wiped), halves(defrosted, stroke)),
        dyes: dye | trim << 16,
        thing,
        coat_m: mover.coat_m,
        traits: LIT * u32::from(mover.lit),
        unused: UVec2::ZERO,
    }
}
