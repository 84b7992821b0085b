//! Signs, in capitals of 3×5 dots.

use firn_engine::geometry::Paint;
use glam::{Vec2, vec2};

use super::piece::Piece;

/// A to Z. Each octal digit is a row, from the top, and its highest bit is the left dot.
const LETTERS: [u16; 26] = [
    0o25755, 0o65656, 0o34443, 0o65556, 0o74647, 0o74644, 0o34553, 0o55755, 0o72227, 0o11152, 0o55655, 0o44447,
    0o57755, 0o65555, 0o25552, 0o65644, 0o25563, 0o65655, 0o34216, 0o72222, 0o55557, 0o55552, 0o55775, 0o55255,
    0o55222, 0o71247,
];
/// Two pixels each way, on a wall that is seen at 45°.
const DOT_M: Vec2 = vec2(0.141_42, 0.115_47);

/// Writes a word, with a blank for anything but A to Z. `foot` is the middle of its lower edge.
pub fn write(piece: &mut Piece, word: &str, foot: Vec2, paint: Paint) {
    let start = foot - Vec2::X * DOT_M.x * (word.chars().count() as f32 * 4.0 - 1.0) / 2.0;
    for (index, letter) in word.chars().enumerate().filter(|(_, letter)| letter.is_ascii_alphabetic()) {
        let dots = LETTERS[usize::from(letter.to_ascii_uppercase() as u8 - b'A')];
        for dot in (0..15).filter(|dot| dots >> dot & 1 != 0) {
            let corner = start + vec2((index * 4 + 2 - dot % 3) as f32, (dot / 3) as f32) * DOT_M;
            piece.pane(corner, corner + DOT_M, 0.05, paint);
        }
    }
}
