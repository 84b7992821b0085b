//! A colour, as a brand writes it.

use std::fmt;

use firn_engine::geometry::Paint;
use glam::vec3;
use serde::Deserialize;

/// The least contrast at which large words are easy to read, by WCAG.
const READABLE: f32 = 3.0;

/// An opaque sRGB colour, as `0xRRGGBB`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Colour(pub u32);

impl Colour {
    /// White.
    pub const LIGHT: Self = Self(0xffffff);
    /// A near black.
    pub const DARK: Self = Self(0x10161c);

    pub(super) fn of([red, green, blue, _]: [u8; 4]) -> Self {
        Self(u32::from_be_bytes([0, red, green, blue]))
    }

    /// Returns it as a model's paint.
    pub fn paint(self) -> Paint {
        Paint::hex(self.0)
    }

    /// Returns its red, green and blue.
    pub fn bytes(self) -> [u8; 3] {
        let [_, rest @ ..] = self.0.to_be_bytes();
        rest
    }

    /// Returns it as an RGBA pixel.
    pub fn opaque(self) -> [u8; 4] {
        (self.0 << 8 | 0xff).to_be_bytes()
    }

    /// Returns WCAG's ratio, from 1 for equally bright colours to 21 for black and white.
    pub fn contrast(self, other: Self) -> f32 {
        let [a, b] = [self, other].map(|colour| colour.paint().linear().dot(vec3(0.2126, 0.7152, 0.0722)) + 0.05);
        a.max(b) / a.min(b)
    }

    /// Returns the first of `inks` that is easy to read on this colour, or else white or near black.
    pub fn readable_ink(self, inks: &[Self]) -> Self {
        let mut choices = inks.iter().copied().chain([Self::LIGHT]);
        choices.find(|ink| ink.contrast(self) >= READABLE).unwrap_or(Self::DARK)
    }
}

impl TryFrom<String> for Colour {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match csscolorparser::parse(&text).map(|colour| colour.to_rgba8()) {
            Ok(opaque @ [.., u8::MAX]) => Ok(Self::of(opaque)),
            _ => Err(format!("{text:?} is not an opaque colour: write it as \"#1a2b3c\"")),
        }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "#{:06x}", self.0)
    }
}
