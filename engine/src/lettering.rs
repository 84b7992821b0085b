//! The engine's one font, drawn on the CPU.

use ab_glyph::{Font, FontRef, PxScaleFont, ScaleFont};
use glam::{UVec2, Vec2};

pub struct Pen(PxScaleFont<FontRef<'static>>);

impl Pen {
    pub fn new(line_pixels: f32) -> Self {
        Self(FontRef::try_from_slice(dejavu::sans::bold()).expect("the font is built in").into_scaled(line_pixels))
    }

    /// In pixels.
    pub fn advance(&self, letter: char) -> f32 {
        self.0.h_advance(self.0.glyph_id(letter))
    }

    /// From `start`, on the baseline. `mark` is given pixels, and how much of each is covered.
    pub fn write(&self, text: &str, mut start: Vec2, mut mark: impl FnMut(UVec2, f32)) {
        for letter in text.chars() {
            if let Some(outline) = self.0.outline_glyph(self.0.scaled_glyph(letter)) {
                let corner =
                    (start.round() + Vec2::new(outline.px_bounds().min.x, outline.px_bounds().min.y)).as_uvec2();
                outline.draw(|x, y, cover| mark(corner + UVec2::new(x, y), cover.min(1.0)));
            }
            start.x += self.advance(letter);
        }
    }
}
