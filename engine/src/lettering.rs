//! Fonts, drawn on the CPU, and the letters that a scene can show.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use ab_glyph::{Font as _, FontArc, Outline, PxScaleFont, ScaleFont};
use glam::{UVec2, Vec2};

use crate::error::{Error, Result};

/// The font's letters are latin with its accents, Romanian, Greek, Cyrillic, Welsh, Vietnamese and dashes.
const BLOCKS: [RangeInclusive<char>; 8] = [
    ' '..='~',
    '\u{a1}'..='\u{17f}',
    '\u{218}'..='\u{21b}',
    '\u{384}'..='\u{3ce}',
    '\u{400}'..='\u{45f}',
    '\u{1e80}'..='\u{1e85}',
    '\u{1ea0}'..='\u{1ef9}',
    '\u{2010}'..='\u{2015}',
];
/// The last stands for every letter that is missing.
const SINGLES: &str = "ƏəƠơƯưʻʼẞҐґҒғҚқҢңҮүҰұҲҳҺһӘәӨө‘’‚“”„•…‹›€₴₺₽№™−★\u{fffd}";

/// A cell of the renderer's atlas reaches this far from a letter's origin, in lines: left and up, then right and down.
/// A font with larger letters is drawn smaller.
const REACH: [Vec2; 2] = [Vec2::new(8.0 / 46.0, 1.0), Vec2::new(56.0 / 46.0, 18.0 / 46.0)];

static BUILT_IN: LazyLock<FontArc> =
    LazyLock::new(|| FontArc::try_from_slice(dejavu::sans::bold()).expect("the font is built in"));

/// The letters, in order.
pub(crate) static ALPHABET: LazyLock<Vec<char>> = LazyLock::new(|| {
    let mut letters: Vec<_> = BLOCKS.into_iter().flatten().chain(SINGLES.chars()).collect();
    letters.retain(|&letter| BUILT_IN.glyph_id(letter).0 != 0);
    letters.sort_unstable();
    letters
});

/// A typeface. The built-in one is the default, and supplies any letter that another lacks.
#[derive(Clone, Default)]
pub struct Font {
    /// A loaded face, with the scale at which it fills a line of height 1.
    face: Option<(FontArc, f32)>,
}

impl Font {
    /// Parses the bytes of a TrueType or OpenType file.
    pub fn parse(bytes: Vec<u8>) -> Result<Self> {
        let face = FontArc::try_from_vec(bytes);
        let face = face.map_err(|_| Error::Invalid("it is not a TrueType or OpenType font".into()))?;
        let ems_in_line = |face: &FontArc| face.height_unscaled() / face.units_per_em().unwrap_or(f32::NAN);
        let scale = ems_in_line(&face) / ems_in_line(&BUILT_IN);
        let outlines = ALPHABET.iter().map(|&letter| face.glyph_id(letter)).filter(|id| id.0 != 0);
        // Outlines have y upward.
        let overreach = outlines.filter_map(|id| face.outline(id)).map(|Outline { bounds, .. }| {
            let ends =
                [Vec2::new(-bounds.min.x, bounds.min.y) / REACH[0], Vec2::new(bounds.max.x, -bounds.max.y) / REACH[1]];
            ends[0].max(ends[1]).max_element() * scale / face.height_unscaled()
        });
        match overreach.reduce(f32::max).filter(|_| scale.is_finite() && scale > 0.0) {
            Some(overreach) => Ok(Self { face: Some((face, scale / overreach.max(1.0))) }),
            None => Err(Error::Invalid("it has no outlines of Latin, Greek or Cyrillic letters".into())),
        }
    }

    /// Returns the width of a scene's text, as a multiple of a line's height.
    pub fn width(&self, text: &str) -> f32 {
        let line_width = |line| glyphs(line).map(|glyph| self.advance(ALPHABET[glyph])).sum();
        text.lines().map(line_width).fold(0.0, f32::max)
    }

    /// Returns a pen that writes lines of this height.
    pub fn pen(&self, line_pixels: f32) -> Pen {
        Pen { font: self.clone(), line_pixels }
    }

    /// Returns a letter's advance, as a multiple of a line's height.
    pub(crate) fn advance(&self, letter: char) -> f32 {
        let face = self.face_for(letter, 1.0);
        face.h_advance(face.glyph_id(letter))
    }

    fn face_for(&self, letter: char, line_pixels: f32) -> PxScaleFont<&FontArc> {
        match &self.face {
            Some((face, scale)) if face.glyph_id(letter).0 != 0 => face.as_scaled(line_pixels * scale),
            _ => BUILT_IN.as_scaled(line_pixels),
        }
    }
}

/// Returns whether a scene's text shows this as it was meant, and not as �. That holds for every kind of space, and for
/// marks that are meant to be invisible, such as a soft hyphen.
pub fn can_write(letter: char) -> bool {
    shown_as(letter).is_none_or(|shown| find(shown).is_some())
}

/// Returns the width of text in the built-in font, as a multiple of a line's height.
pub fn width(text: &str) -> f32 {
    Font::default().width(text)
}

/// Lists the place in [`ALPHABET`] of each letter of the line that is drawn.
pub(crate) fn glyphs(line: &str) -> impl Iterator<Item = usize> {
    line.chars().filter_map(shown_as).map(|letter| find(letter).unwrap_or(ALPHABET.len() - 1))
}

fn find(letter: char) -> Option<usize> {
    ALPHABET.binary_search(&letter).ok()
}

fn shown_as(letter: char) -> Option<char> {
    match letter {
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe0e}' | '\u{fe0f}' | '\u{feff}' => None,
        _ if letter.is_whitespace() => Some(' '),
        _ => Some(letter),
    }
}

pub struct Pen {
    font: Font,
    line_pixels: f32,
}

impl Pen {
    /// Returns a pen of the built-in font.
    pub fn new(line_pixels: f32) -> Self {
        Font::default().pen(line_pixels)
    }

    /// Returns a letter's advance, in pixels.
    pub fn advance(&self, letter: char) -> f32 {
        let face = self.font.face_for(letter, self.line_pixels);
        face.h_advance(face.glyph_id(letter))
    }

    /// Writes text from `start`, on the baseline. `mark` is given pixels, and how much of each is covered.
    pub fn write(&self, text: &str, mut start: Vec2, mut mark: impl FnMut(UVec2, f32)) {
        for letter in text.chars().filter_map(shown_as) {
            let face = self.font.face_for(letter, self.line_pixels);
            if let Some(outline) = face.outline_glyph(face.scaled_glyph(letter)) {
                let corner =
                    (start.round() + Vec2::new(outline.px_bounds().min.x, outline.px_bounds().min.y)).as_uvec2();
                outline.draw(|x, y, opacity| mark(corner + UVec2::new(x, y), opacity.min(1.0)));
            }
            start.x += self.advance(letter);
        }
    }
}
