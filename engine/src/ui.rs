//! Panels of controls, through [`egui`]. They are laid out in a tick, from its input, so a replay
//! works them just as the player did.

mod chooser;

use std::collections::HashMap;

pub use chooser::FileChooser;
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

/// egui's state, and what it last laid out. It draws text, shapes and images.
pub struct Panels {
    context: egui::Context,
    shapes: Vec<ClippedShape>,
    /// The font's atlas and the other images. The GPU's copy of each is `None` while it is out of date.
    textures: HashMap<TextureId, (Picture, Option<Image<Rgba8>>)>,
    pointer: (Option<Pos2>, bool),
    seconds: f64,
}

impl Panels {
    /// Sets egui up. The frame must have a screen.
    pub fn new(frame: &mut Frame) -> Result<Self> {
        frame.load_for::<Panel>(&Target::screen())?;
        Ok(Self {
            context: Default::default(),
            shapes: Vec::new(),
            textures: HashMap::new(),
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
        events.extend(typing(input));
        let wheel = input.controls().wheel;
        events.extend((wheel != 0.0).then(|| Event::MouseWheel {
            unit: egui::MouseWheelUnit::Line,
            delta: egui::vec2(0.0, wheel),
            phase: egui::TouchPhase::Move,
            modifiers: Default::default(),
        }));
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
        for (id, delta) in &output.textures_delta.set {
            self.set_texture(*id, delta);
        }
        self.textures.retain(|id, _| !output.textures_delta.free.contains(id));
    }

    /// Lists the words that were last laid out, each with its middle as [`Controls::pointer`](crate::input::Controls::pointer)
    /// would give it. A test or a bot finds a button by this.
    pub fn words(&self) -> impl Iterator<Item = (&str, Vec2)> {
        self.shapes.iter().filter_map(|clipped| {
            let egui::Shape::Text(text) = &clipped.shape else { return None };
            let middle = text.visual_bounding_rect().center();
            Some((text.galley.text(), Vec2::new(middle.x, middle.y) / HEIGHT_POINTS))
        })
    }

    /// Returns where one of a screen's pixels is, in egui's points.
    pub fn point_of(screen: UVec2, pixel: Vec2) -> Pos2 {
        Pos2::new(pixel.x, pixel.y) * HEIGHT_POINTS / screen.y.max(1) as f32
    }

    /// Draws them over what is on the screen.
    pub fn draw(&mut self, frame: &mut Frame) -> Result<()> {
        if self.shapes.is_empty() {
            return Ok(());
        }
        for (picture, image) in self.textures.values_mut().filter(|(_, image)| image.is_none()) {
            *image = Some(frame.texture_of_levels("panel texture", picture, 1)?);
        }
        let screen = frame.screen_size().as_vec2();
        let pixels_per_point = screen.y / HEIGHT_POINTS;
        let mut pass = frame.raster("panels", Target::screen());
        for clipped in self.context.tessellate(self.shapes.clone(), self.context.pixels_per_point()) {
            let Primitive::Mesh(mesh) = clipped.primitive else { continue };
            let Some((_, Some(atlas))) = self.textures.get(&mesh.texture_id) else { continue };
            let pixel =
                |at: Pos2| (Vec2::new(at.x, at.y) * pixels_per_point).clamp(Vec2::ZERO, screen).round().as_ivec2();
            pass.keep_within(Rect { min: pixel(clipped.clip_rect.min), max: pixel(clipped.clip_rect.max) });
            let vertex = |vertex: &egui::epaint::Vertex| {
                let colour = u32::from_le_bytes(vertex.color.to_array());
                PanelVertex { x: vertex.pos.x, y: vertex.pos.y, u: vertex.uv.x, v: vertex.uv.y, colour }
            };
            let vertices = &pass.stage(&mesh.vertices.iter().map(vertex).collect::<Vec<_>>());
            let indices = pass.stage(&mesh.indices);
            pass.draw(Draw::indexed(&indices), Panel { vertices, atlas, size_points: screen / pixels_per_point });
        }
        Ok(())
    }

    fn set_texture(&mut self, id: TextureId, ImageDelta { image: ImageData::Color(image), pos, .. }: &ImageDelta) {
        let size = UVec2::from(image.size.map(|side| side as u32));
        let patch = Picture::from_fn(size, |at| image.pixels[(at.y * size.x + at.x) as usize].to_array());
        match pos.zip(self.textures.get_mut(&id)) {
            Some(([x, y], (picture, image))) => {
                image::imageops::replace(&mut picture.0, &patch.0, x as i64, y as i64);
                *image = None;
            }
            None => _ = self.textures.insert(id, (patch, None)),
        }
    }
}

/// Returns egui's events for what was typed in a tick.
fn typing(input: &Input) -> impl Iterator<Item = Event> {
    input.controls().typed.chars().map(|letter| match letter {
        '\u{8}' => {
            let key = egui::Key::Backspace;
            Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: Default::default() }
        }
        letter => Event::Text(letter.into()),
    })
}
