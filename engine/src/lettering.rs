//! The engine's one font, drawn on the CPU, and the letters of it that a scene can show.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, PxScaleFont, ScaleFont};
use glam::{UVec2, Vec2};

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

/// The letters in order, each with its advance as a share of a line's height.
pub(crate) static ALPHABET: LazyLock<Vec<(char, f32)>> = LazyLock::new(|| {
    let pen = Pen::new(1.0);
    let mut letters: Vec<_> = BLOCKS.into_iter().flatten().chain(SINGLES.chars()).collect();
    letters.retain(|&letter| pen.0.glyph_id(letter).0 != 0);
    letters.sort_unstable();
    letters.into_iter().map(|letter| (letter, pen.advance(letter))).collect()
});

/// Returns whether a scene's text shows this as it was meant, and not as �. That holds for every kind of space, and for
/// marks that are meant to be invisible, such as a soft hyphen.
pub fn can_write(letter: char) -> bool {
    shown_as(letter).is_none_or(|shown| find(shown).is_some())
}

/// Returns the width of a scene's text, as a multiple of a line's height.
pub fn width(text: &str) -> f32 {
    text.lines().map(|line| glyphs(line).map(|glyph| ALPHABET[glyph].1).sum()).fold(0.0, f32::max)
}

/// Lists the place in [`ALPHABET`] of each letter of the line that is drawn.
pub(crate) fn glyphs(line: &str) -> impl Iterator<Item = usize> {
    line.chars().filter_map(shown_as).map(|letter| find(letter).unwrap_or(ALPHABET.len() - 1))
}

fn find(letter: char) -> Option<usize> {
    ALPHABET.binary_search_by_key(&letter, |known| known.0).ok()
}

fn shown_as(letter: char) -> Option<char> {
    match letter {
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe0e}' | '\u{fe0f}' | '\u{feff}' => None,
        _ if letter.is_whitespace() => Some(' '),
        _ => Some(letter),
    }
}

pub struct Pen(PxScaleFont<FontRef<'static>>);

impl Pen {
    pub fn new(line_pixels: f32) -> Self {
        Self(FontRef::try_from_slice(dejavu::sans::bold()).expect("the font is built in").into_scaled(line_pixels))
    }

    /// Returns a letter's advance, in pixels.
    pub fn advance(&self, letter: char) -> f32 {
        self.0.h_advance(self.0.glyph_id(letter))
    }

    /// Writes text from `start`, on the baseline. `mark` is given pixels, and how much of each is covered.
    pub fn write(&self, text: &str, mut start: Vec2, mut mark: impl FnMut(UVec2, f32)) {
        for letter in text.chars() {
            if let Some(outline) = self.0.outline_glyph(self.0.scaled_glyph(letter)) {
                let corner =
                    (start.round() + Vec2::new(outline.px_bounds().min.x, outline.px_bounds().min.y)).as_uvec2();
                outline.draw(|x, y, opacity| mark(corner + UVec2::new(x, y), opacity.min(1.0)));
            }
            start.x += self.advance(letter);
        }
    }
}
