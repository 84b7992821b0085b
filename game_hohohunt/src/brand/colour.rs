//! A colour, as a brand writes it.

use std::fmt;

use firn_engine::geometry::Paint;
use serde::Deserialize;

/// sRGB, as `0xRRGGBB`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Colour(pub u32);

impl Colour {
    pub fn paint(self) -> Paint {
        Paint::hex(self.0)
    }

    pub fn bytes(self) -> [u8; 3] {
        let [_, rest @ ..] = self.0.to_be_bytes();
        rest
    }

    pub fn opaque(self) -> [u8; 4] {
        (self.0 << 8 | 0xff).to_be_bytes()
    }
}

impl TryFrom<String> for Colour {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let digits = text.trim().trim_start_matches('#');
        let digits: String = digits.chars().flat_map(|digit| vec![digit; 1 + usize::from(digits.len() == 3)]).collect();
        let rgb = u32::from_str_radix(&digits, 16).ok().filter(|_| digits.len() == 6 && !digits.starts_with('+'));
        rgb.map(Self).ok_or(format!("{text:?} is not a colour: write it as \"#1a2b3c\""))
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "#{:06x}", self.0)
    }
}
