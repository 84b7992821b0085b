//! Signs, in capitals of 3×5 dots.

use firn_shaders::passes::PixelLetter;
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::model::rgb565;
use crate::geometry::Paint;

/// Each octal digit is a row, from the top, and its highest bit is the left dot.
const LETTERS: [u16; 26] = [
    0o25755, 0o65656, 0o34443, 0o65556, 0o74647, 0o74644, 0o34553, 0o55755, 0o72227, 0o11152, 0o55655, 0o44447,
    0o57755, 0o65555, 0o25552, 0o65644, 0o25563, 0o65655, 0o34216, 0o72222, 0o55557, 0o55552, 0o55775, 0o55255,
    0o55222, 0o71247,
];
const DIGITS: [u16; 10] = [0o75557, 0o26227, 0o61247, 0o61216, 0o55711, 0o74616, 0o34757, 0o71222, 0o75757, 0o75716];
const MARKS: [(char, u16); 7] =
    [('-', 0o00700), ('.', 0o00002), ('\'', 0o22000), ('&', 0o25253), ('+', 0o02720), ('!', 0o22202), ('/', 0o11244)];
/// At the usual scale, a small letter takes up this much of a wall that is seen at 45°.
const LETTER_M: f32 = 0.28;
const MAX_LETTERS: usize = 60;

/// A line of text on a wall or a board. Its letters stand upright on the screen, so it can be read at any angle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sign {
    glyphs: Vec<u16>,
    middle: Vec3,
    facing: Vec2,
    width_m: f32,
    ink: u32,
}

impl Sign {
    /// Makes a sign that faces south. It has the letters A to Z, the digits and `-.'&+!/`, and leaves any other blank.
    /// Text that is too long for its width loses its last words.
    pub fn new(text: &str, middle: Vec3, width_m: f32, ink: Paint) -> Self {
        let room = ((width_m / LETTER_M) as usize).min(MAX_LETTERS);
        let mut glyphs: Vec<_> = text.trim().chars().take(room + 1).map(glyph).collect();
        if glyphs.len() > room {
            glyphs.truncate(glyphs.iter().rposition(|&glyph| glyph == 0).filter(|&end| end > room / 3).unwrap_or(room));
        }
        Self { glyphs, middle, facing: Vec2::Y, width_m, ink: rgb565(ink.linear()) }
    }

    /// Returns it moved by a rigid placement that keeps it upright.
    pub fn placed(&self, placement: Affine3A) -> Self {
        let facing = placement.transform_vector3(Vec3::new(self.facing.x, 0.0, self.facing.y)).xz();
        Self { middle: placement.transform_point3(self.middle), facing, ..self.clone() }
    }

    pub(super) fn letters(&self) -> impl Iterator<Item = PixelLetter> {
        let Self { middle, facing, width_m, ink, .. } = *self;
        (0..).zip(&self.glyphs).filter(|&(_, &glyph)| glyph != 0).map(move |(place, &glyph)| PixelLetter {
            middle,
            width_m,
            facing,
            glyph: u32::from(glyph) | ink << 16,
            place: place | (self.glyphs.len() as u32) << 16,
        })
    }
}

fn glyph(letter: char) -> u16 {
    match letter.to_ascii_uppercase() {
        capital @ 'A'..='Z' => LETTERS[capital as usize - 'A' as usize],
        digit @ '0'..='9' => DIGITS[digit as usize - '0' as usize],
        other => MARKS.iter().find(|(mark, _)| *mark == other).map_or(0, |&(_, dots)| dots),
    }
}
