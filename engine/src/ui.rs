//! Panels of controls, through [`egui`]. They are laid out in a tick, from its input, so a replay
//! works them just as the player did.

pub use egui;
use egui::epaint::{ClippedShape, ImageData, ImageDelta, Primitive};
use egui::{Event, PointerButton, Pos2, RawInput, TextureId, ViewportId};
use firn_shaders::passes::{Panel, PanelVertex};
use glam::{UVec2, Vec2};

use crate::error::Result;
use crate::graph::{Draw, Frame, Image, Rgba8, Target};
use crate::input::{Input, Key};
use crate::math::Rect;
use crate::picture::Picture;

/// Every screen is this many points high, so a panel takes the same share of each.
const HEIGHT_POINTS: f32 = 600.0;
const WIDEST_ATLAS: usize = 2048;

/// egui's state, and what it last laid out. It draws text and shapes, but no images.
pub struct Panels {
    context: egui::Context,
    shapes: Vec<ClippedShape>,
    glyphs: Picture,
    /// `None` while it is behind `glyphs`.
    atlas: Option<Image<Rgba8>>,
    pointer: (Option<Pos2>, bool),
    seconds: f64,
}

impl Panels {
    /// Sets egui up. The frame must have a screen.
    pub fn new(frame: &mut Frame) -> Result<Self> {
        frame.load_for::<Panel>(&Target::screen())?;
        let glyphs = Picture::from_fn(UVec2::ONE, |_| [u8::MAX; 4]);
        Ok(Self {
            context: Default::default(),
            shapes: Vec::new(),
            glyphs,
            atlas: None,
            pointer: (None, false),
            seconds: 0.0,
        })
    }

    /// Returns egui's context, for setting its style, and for asking whether the pointer is its own.
    pub fn context(&self) -> &egui::Context {
        &self.context
    }

    /// Lays out a tick's panels.
    pub fn tick(&mut self, frame: &Frame, input: &Input, seconds: f32, lay_out: impl FnMut(&mut egui::Ui)) {
        let pointer = input.controls().pointer.map(|at| Pos2::new(at.x, at.y) * HEIGHT_POINTS);
        let pressed = input.held(Key::Primary);
        let (was_at, was_pressed) = self.pointer;
        let mut events =
            Vec::from_iter((pointer != was_at).then(|| pointer.map_or(Event::PointerGone, Event::PointerMoved)));
        let click =
            |pos| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Default::default() };
        events.extend((pressed != was_pressed).then(|| click(pointer.or(was_at).unwrap_or(Pos2::new(-1.0, -1.0)))));
        self.pointer = (pointer, pressed);
        self.seconds += f64::from(seconds);

        let screen = frame.screen_size().max(UVec2::ONE).as_vec2();
        let size = egui::vec2(screen.x / screen.y, 1.0) * HEIGHT_POINTS;
        let mut raw = RawInput {
            screen_rect: Some(egui::Rect::from_min_size(Pos2::ZERO, size)),
            max_texture_side: Some(WIDEST_ATLAS),
            time: Some(self.seconds),
            events,
            ..RawInput::default()
        };
        raw.viewports.entry(ViewportId::ROOT).or_default().native_pixels_per_point =
            Some((screen.y / HEIGHT_POINTS).max(0.25));
        let output = self.context.run_ui(raw, lay_out);
        self.shapes = output.shapes;
        let of_font = output.textures_delta.set.iter().filter(|(id, _)| *id == TextureId::default());
        for (_, delta) in of_font {
            self.add_glyphs(delta);
        }
    }

    /// Draws them over what is on the screen.
    pub fn draw(&mut self, frame: &mut Frame) -> Result<()> {
        if self.shapes.is_empty() {
            return Ok(());
        }
        let atlas = match &mut self.atlas {
            Some(atlas) => atlas,
            none => none.insert(frame.texture_of_levels("panel glyphs", &self.glyphs, 1)?),
        };
        let screen = frame.screen_size().as_vec2();
        let pixels_per_point = screen.y / HEIGHT_POINTS;
        let mut pass = frame.raster("panels", Target::screen());
        for clipped in self.context.tessellate(self.shapes.clone(), self.context.pixels_per_point()) {
            let Primitive::Mesh(mesh) = clipped.primitive else { continue };
            let pixel =
                |at: Pos2| (Vec2::new(at.x, at.y) * pixels_per_point).clamp(Vec2::ZERO, screen).round().as_ivec2();
            pass.keep_within(Rect { min: pixel(clipped.clip_rect.min), max: pixel(clipped.clip_rect.max) });
            let vertex = |vertex: &egui::epaint::Vertex| {
                let colour = u32::from_le_bytes(vertex.color.to_array());
                PanelVertex { x: vertex.pos.x, y: vertex.pos.y, u: vertex.uv.x, v: vertex.uv.y, colour }
            };
            let vertices = &pass.stage(&mesh.vertices.iter().map(vertex).collect::<Vec<_>>());
            let indices = pass.stage(&mesh.indices);
            pass.draw(
                Draw::indexed(&indices),
                Panel { vertices, atlas: &*atlas, size_points: screen / pixels_per_point },
            );
        }
        Ok(())
    }

    fn add_glyphs(&mut self, ImageDelta { image: ImageData::Color(image), pos, .. }: &ImageDelta) {
        let size = UVec2::from(image.size.map(|side| side as u32));
        let patch = Picture::from_fn(size, |at| image.pixels[(at.y * size.x + at.x) as usize].to_array());
        match pos {
            Some([x, y]) => image::imageops::replace(&mut self.glyphs.0, &patch.0, *x as i64, *y as i64),
            None => self.glyphs = patch,
        }
        self.atlas = None;
    }
}
