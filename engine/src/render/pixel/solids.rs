//! The draws of all that has triangles.

use firn_shaders::passes::{FIRST_MOVER, GHOST, LIT, PixelCopy, PixelScenery, PixelSign, PixelSolid, PixelView};
use glam::{UVec2, Vec3};

use super::camera::{Lens, Pane};
use super::model::{halves, rgb565};
use super::{Glass, GpuPixelModel, Mover, PixelScene};
use crate::graph::{Buffer, Draw, RasterPass};
use crate::math::{Bounds, Rect};

/// Letters have a fixed size in pixels, so from further off they would be larger than their signs.
const MIN_LETTERED_PIXELS_PER_M: f32 = 8.0;
/// They stay level when their wall is nearly edge-on, and may then reach this far beyond it.
const LETTERS_REACH_M: f32 = 4.0;

struct SeenCopy<'a> {
    model: &'a GpuPixelModel,
    copy: PixelCopy,
    bounds: Bounds,
}

/// Draws the moving things, and the icicles, which drip.
pub fn draw_movers(
    pass: &mut RasterPass,
    scene: &PixelScene,
    (lens, picture): (Lens, Rect),
    view: &PixelView,
    noise: &Buffer<u32>,
) {
    let panes = lens.panes(picture, picture.size());
    let seen = seen_copies(scene, lens, picture);
    // All the copies are in one buffer, so that a model is bound once for all the panes.
    let mut copies = Vec::with_capacity(seen.len() * 2);
    let mut draws = Vec::new();
    for of_model in seen.chunk_by(|a, b| a.model.number == b.model.number) {
        for pane in &panes {
            let first = copies.len() as u32;
            copies.extend(of_model.iter().filter(|seen| pane.may_show(seen.bounds)).map(|seen| seen.copy));
            draws.push((of_model[0].model, pane, first..copies.len() as u32));
        }
    }
    let copies = &pass.stage(&copies);
    for (GpuPixelModel { vertices, indices, .. }, &Pane { clip_from_world, scissor, .. }, range) in draws {
        pass.keep_within(scissor);
        pass.draw(
            Draw::indexed(indices).instances(range.len() as u32),
            PixelSolid { view, noise, vertices, copies, clip_from_world, first_copy: range.start },
        );
    }
    for pane in &panes {
        pass.keep_within(pane.scissor);
        for field in &scene.fields {
            super::snow::draw_icicles(pass, field.view(), pane, view);
        }
    }
}

/// Returns the copies that may be in the picture, model by model.
fn seen_copies<'a>(scene: &PixelScene<'a>, lens: Lens, picture: Rect) -> Vec<SeenCopy<'a>> {
    let mut things = FIRST_MOVER;
    let mut seen = Vec::with_capacity(scene.movers.iter().map(|(_, movers)| movers.len()).sum());
    for &(model, ref movers) in &scene.movers {
        let reach = Vec3::splat(model.bounds.min.length().max(model.bounds.max.length()));
        for mover @ &Mover { pose, scale, .. } in movers {
            things += 1;
            let bounds = Bounds { min: pose.position - reach * scale, max: pose.position + reach * scale };
            if lens.may_touch(bounds, picture) {
                let copy = copy_of(mover, lens, FIRST_MOVER + things % FIRST_MOVER);
                seen.push(SeenCopy { model, copy, bounds });
                if mover.shows_through {
                    seen.push(SeenCopy { model, copy: PixelCopy { traits: copy.traits | GHOST, ..copy }, bounds });
                }
            }
        }
    }
    seen
}

/// Returns the space in which a model may be drawn as scenery, with its signs.
pub fn space_of(model: &GpuPixelModel) -> Bounds {
    let reach_m = if model.letters.is_some() { LETTERS_REACH_M } else { 0.0 };
    Bounds { min: model.bounds.min - reach_m, max: model.bounds.max + reach_m }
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
    for model @ GpuPixelModel { vertices, .. } in scene.scenery.iter().copied() {
        pass.draw(model.draw_of(|bounds| pane.may_show(bounds)), PixelScenery { view, vertices, clip_from_world });
    }
    let may_be_read = |model| lens.per_m >= MIN_LETTERED_PIXELS_PER_M && pane.may_show(space_of(model));
    for model in scene.scenery.iter().filter(|model| may_be_read(model)) {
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
