//! The scenery and the snow on it, which are kept from frame to frame and drawn afresh only where they change.

use std::sync::{Arc, Weak};

use firn_shaders::passes::{PixelSnow, PixelView, SQUARE_PIXELS};
use glam::{IVec2, UVec2, Vec4, Vec4Swizzles};

use super::camera::Lens;
use super::painted::{PaintedSnow, eased_step_left};
use super::window::SnowWindow;
use super::{PixelScene, solids};
use crate::error::Result;
use crate::graph::{Buffer, Dispatch, Frame, Image, Rgba16u, Target};
use crate::math::Rect;
use crate::render::snow::cap_bounds;
use crate::snow::{Effects, SnowView};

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
    opening: Option<Opening>,
}

/// All that the whole of the scenery's image depends on.
#[derive(PartialEq)]
struct Source {
    lens: Lens,
    lights_on: f32,
    models: Vec<u64>,
    /// The caps of the scene's one field, if it has one.
    caps: Option<CapsSource>,
}

#[derive(PartialEq)]
struct CapsSource {
    paging: u64,
    /// The revision and the caps' stamp of each page in view.
    pages: Vec<[u64; 2]>,
    step_left: f32,
    open_depth_um: u32,
    effects: Effects,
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

        let now = Drawn { source: Source::of(scene, lens, area, view), area, opening: Opening::of(view) };
        let mut stale = match before.filter(|before| before.source == now.source) {
            Some(before) => now.changes_since(&before).collect(),
            None => vec![area],
        };
        self.draw_scenery(frame, scene, (&now, &stale), view, noise);
        match self.painted.update(frame, &scene.fields, window, view, is_kept)? {
            Some(changes) => stale.extend(changes.into_iter().map(|bounds| lens.covering(bounds))),
            None => stale = vec![area],
        }

        let peaks = frame.stage(&window.peaks);
        let squares = squares_under(&stale, area);
        let snow = PixelSnow {
            view,
            scenery: &self.scenery,
            static_layer: &mut self.with_snow,
            noise,
            patches: &self.painted.patches,
            peaks: &peaks,
            squares: &frame.stage(&squares),
        };
        frame.compute(Dispatch::covering(UVec2::new(squares.len() as u32, 1) * SQUARE_PIXELS as u32), snow);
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

/// Returns the squares of an area that hold any of some pixels, each once.
fn squares_under(pixels: &[Rect], area: Rect) -> Vec<IVec2> {
    let all = area.coarsened(SQUARE_PIXELS);
    let mut is_under = vec![false; all.area()];
    for square in pixels.iter().flat_map(|pixels| pixels.within(area).coarsened(SQUARE_PIXELS).squares()) {
        is_under[all.index_of(square)] = true;
    }
    all.squares().filter(|&square| is_under[all.index_of(square)]).collect()
}

impl Drawn {
    /// Returns the pixels that have come into the area, and those in which the opening has changed.
    fn changes_since(&self, before: &Self) -> impl Iterator<Item = Rect> {
        let area = self.area;
        let openings = [before.opening, self.opening].into_iter().flatten().filter(|_| before.opening != self.opening);
        let opened = openings.map(Opening::pixels).reduce(Rect::with).map(|pixels| pixels.within(area));
        area.without(before.area).chain(opened.filter(|pixels| !pixels.is_empty()))
    }
}

impl Source {
    fn of(scene: &PixelScene, lens: Lens, area: Rect, view: &PixelView) -> Self {
        Self {
            lens,
            lights_on: view.lights_on,
            models: scene.scenery.iter().map(|model| model.number).collect(),
            caps: scene.fields.first().map(|field| CapsSource::of(field.view(), lens, area)),
        }
    }
}

impl CapsSource {
    fn of(snow: SnowView, lens: Lens, area: Rect) -> Self {
        let in_view = snow.pages.iter().filter(|page| cap_bounds(page).is_some_and(|caps| lens.may_touch(caps, area)));
        Self {
            paging: snow.stamps.paging,
            pages: in_view.map(|page| [page.revision, snow.stamps.of_caps(page.slot)]).collect(),
            step_left: eased_step_left(snow),
            open_depth_um: snow.open_depth_um,
            effects: snow.effects,
        }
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
