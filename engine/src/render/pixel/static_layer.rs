//! The scenery and the snow on it, which are kept from frame to frame and drawn afresh only where they change.

use std::sync::{Arc, Weak};

use firn_shaders::interface::ResourceId;
use firn_shaders::passes::{PixelSnow, PixelView, SQUARE_GROUPS, SQUARE_PIXELS};
use glam::{IVec2, UVec2, Vec4, Vec4Swizzles};

use super::camera::Lens;
use super::painted::{PaintedSnow, eased_step_left};
use super::window::SnowWindow;
use super::work_list::{Due, WorkList};
use super::{PixelScene, solids};
use crate::error::Result;
use crate::graph::{Buffer, Frame, Image, Rgba16u, Target};
use crate::math::{Bounds, Rect};
use crate::render::snow::cap_bounds;
use crate::snow::Effects;

/// Its two images hold a moving part of the world's pixels, and wrap around.
pub struct StaticLayer {
    pub painted: PaintedSnow,
    /// The scenery with its caps and signs.
    scenery: Image<Rgba16u>,
    /// The same, with the snow that lies on the ground.
    pub with_snow: Image<Rgba16u>,
    drawn: Option<Drawn>,
    /// The field that it was drawn from, if it may be kept.
    field: Option<Weak<()>>,
}

struct Drawn {
    source: Source,
    area: Rect,
    /// These are the ones that touch the area.
    parts: Vec<Part>,
    opening: Option<Opening>,
}

/// What every pixel of the scenery's image depends on.
#[derive(PartialEq)]
struct Source {
    lens: Lens,
    lights_on: f32,
    /// This is of the scene's one field, if it has one.
    caps: Option<CapWeather>,
}

#[derive(PartialEq)]
struct CapWeather {
    step_left: f32,
    open_depth_um: u32,
    effects: Effects,
}

/// Something that only some of the pixels depend on.
#[derive(PartialEq)]
struct Part {
    identity: PartIdentity,
    pixels: Rect,
}

#[derive(PartialEq)]
enum PartIdentity {
    Model { number: u64 },
    Caps { buffer: ResourceId, revision: u64, stamp: u64 },
}

#[derive(Clone, Copy, PartialEq)]
struct Opening {
    shape: Vec4,
    floor_m: f32,
}

/// Returns the pixels that are kept for a picture. They are whole squares, and as many wherever the picture is.
pub fn kept_area(picture: Rect) -> Rect {
    let min = picture.coarsened(SQUARE_PIXELS).min;
    Rect { min, max: min + (picture.size() + SQUARE_PIXELS * 2 - 2) / SQUARE_PIXELS }.refined(SQUARE_PIXELS)
}

impl StaticLayer {
    pub fn new(frame: &mut Frame) -> Result<Self> {
        let [scenery, with_snow] = images(frame, UVec2::ONE)?;
        Ok(Self { painted: PaintedSnow::new(frame)?, scenery, with_snow, drawn: None, field: None })
    }

    /// Draws what has changed of a window's pixels, which must be a [`kept_area`]. Returns the peaks of its tiles.
    pub fn update(
        &mut self,
        frame: &mut Frame,
        scene: &PixelScene,
        window: &mut SnowWindow,
        view: &PixelView,
        noise: &Buffer<u32>,
    ) -> Result<Buffer<f32>> {
        // Several fields write over each other, and an overlay shows maps that have no stamps.
        let field = match scene.fields[..] {
            [field] if scene.overlay.is_none() => Some(Arc::downgrade(&field.view().stamps.field_id)),
            _ => None,
        };
        let is_kept = self.field.take().zip(field.as_ref()).is_some_and(|(known, field)| known.ptr_eq(field));
        let mut before = self.drawn.take().filter(|_| is_kept);
        let SnowWindow { lens, pixels: area, .. } = *window;
        if self.scenery.size() != area.size().as_uvec2() {
            [self.scenery, self.with_snow] = images(frame, area.size().as_uvec2())?;
            before = None;
        }

        let parts = parts_touching(scene, lens, area);
        let now = Drawn { source: Source::of(scene, lens, view), area, parts, opening: Opening::of(view) };
        let mut stale = match before.filter(|before| before.source == now.source) {
            Some(before) => now.changes_since(&before).collect(),
            None => vec![area],
        };
        self.draw_scenery(frame, scene, (&now, &stale), view, noise);
        let painting = self.painted.plan(frame, &scene.fields, window, view, is_kept)?;
        match &painting.changes {
            Some(changes) => stale.extend(changes.iter().map(|&bounds| lens.covering(bounds))),
            None => stale = vec![area],
        }

        let all = area.coarsened(SQUARE_PIXELS);
        let mut due = vec![if painting.may_change_patches() { Due::Maybe } else { Due::No }; all.area()];
        for square in stale.iter().flat_map(|pixels| pixels.within(area).coarsened(SQUARE_PIXELS).squares()) {
            due[all.index_of(square)] = Due::Yes;
        }
        let mut squares = WorkList::new(frame, "squares to draw", &due, SQUARE_GROUPS)?;
        let peaks = frame.stage(&window.peaks);
        self.painted.record(frame, painting, (window, &peaks), view, &mut squares);
        let snow = PixelSnow {
            view,
            scenery: &self.scenery,
            static_layer: &mut self.with_snow,
            noise,
            patches: &self.painted.patches,
            peaks: &peaks,
            work: &squares.words,
            first_square: all.min,
            squares_wide: all.size().x,
        };
        frame.compute(squares.dispatch(), snow);
        self.drawn = Some(now);
        self.field = field;
        Ok(peaks)
    }

    fn draw_scenery(
        &mut self,
        frame: &mut Frame,
        scene: &PixelScene,
        (&Drawn { source: Source { lens, .. }, area, .. }, stale): (&Drawn, &[Rect]),
        view: &PixelView,
        noise: &Buffer<u32>,
    ) {
        for &pixels in stale {
            let panes = lens.panes(pixels, area.size());
            // A pass clears one rectangle. The panes of a part lie apart in the image, so each needs its own.
            for panes in panes.chunks(if pixels == area { panes.len() } else { 1 }) {
                let cleared = panes.iter().map(|pane| pane.scissor).fold(panes[0].scissor, Rect::with);
                let mut pass =
                    frame.raster("scenery", Target::integers(&mut self.scenery).with_depth().within(cleared));
                for pane in panes {
                    solids::draw_scenery(&mut pass, scene, lens, pane, view, noise);
                }
            }
        }
    }
}

fn images(frame: &mut Frame, size: UVec2) -> Result<[Image<Rgba16u>; 2]> {
    Ok([frame.image("scenery", size)?, frame.image("static layer", size)?])
}

/// Returns the models and the pages' caps that may show in an area.
fn parts_touching(scene: &PixelScene, lens: Lens, area: Rect) -> Vec<Part> {
    let models =
        scene.scenery.iter().map(|model| (PartIdentity::Model { number: model.number }, solids::space_of(model)));
    let caps = scene.fields.iter().map(|field| field.view()).flat_map(|snow| {
        snow.pages.iter().filter_map(move |page| {
            let stamp = snow.stamps.of_caps(page.slot);
            let identity = PartIdentity::Caps { buffer: page.caps.snows.id(), revision: page.revision, stamp };
            Some((identity, cap_bounds(page)?))
        })
    });
    let touches = |(_, bounds): &(_, Bounds)| bounds.min.cmple(bounds.max).all() && lens.may_touch(*bounds, area);
    let touching = models.chain(caps).filter(touches);
    touching.map(|(identity, bounds)| Part { identity, pixels: lens.covering(bounds).grown(1) }).collect()
}

impl Drawn {
    /// Returns the pixels that have come into the area, and those in which a part or the opening has changed.
    fn changes_since(&self, before: &Self) -> impl Iterator<Item = Rect> {
        let kept = self.area.within(before.area);
        let changed_parts = self.parts_not_in(before).chain(before.parts_not_in(self)).map(|part| part.pixels);
        let openings = [before.opening, self.opening].into_iter().flatten().filter(|_| before.opening != self.opening);
        let changed = changed_parts.chain(openings.map(Opening::pixels)).map(|pixels| pixels.within(kept));
        self.area.without(before.area).chain(changed.reduce(Rect::with).filter(|pixels| !pixels.is_empty()))
    }

    fn parts_not_in<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a Part> {
        self.parts.iter().filter(|part| !other.parts.contains(part))
    }
}

impl Source {
    fn of(scene: &PixelScene, lens: Lens, view: &PixelView) -> Self {
        let caps = scene.fields.first().map(|field| field.view()).map(|snow| CapWeather {
            step_left: eased_step_left(snow),
            open_depth_um: snow.open_depth_um,
            effects: snow.effects,
        });
        Self { lens, lights_on: view.lights_on, caps }
    }
}

impl Opening {
    fn of(view: &PixelView) -> Option<Self> {
        (view.opening.z > 0.0).then_some(Self { shape: view.opening, floor_m: view.opening_floor_m })
    }

    fn pixels(self) -> Rect {
        let reach = self.shape.z + 2.0;
        let [min, max]: [IVec2; 2] = [-reach, reach].map(|way| (self.shape.xy() + way).as_ivec2());
        Rect { min, max }
    }
}
