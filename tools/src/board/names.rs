//! The names that an operator types. Each is drawn in the headset, or refused.

use firn_engine::lettering;
use hohohunt_event::score::MAX_NAME_LETTERS;
use unicode_normalization::UnicodeNormalization;
use unicode_properties::UnicodeEmoji;
use unicode_segmentation::UnicodeSegmentation;

/// The headset's font has no emoji, so it draws this for each.
const STAR: &str = "★";
/// The longest emoji, a couple with two skin tones, has ten.
const MAX_CODE_POINTS_IN_LETTER: usize = 16;

/// Returns the name with its spaces and accents tidied, or else why it is refused.
pub fn accept(typed: &str) -> Result<String, String> {
    let name: String = typed.split_whitespace().collect::<Vec<_>>().join(" ").nfc().collect();
    let letters = name.graphemes(true).count();
    if !(1..=MAX_NAME_LETTERS).contains(&letters) {
        return Err(format!("A name has 1 to {MAX_NAME_LETTERS} letters, and this has {letters}."));
    }
    let is_refused =
        |letter: &&str| letter.chars().count() > MAX_CODE_POINTS_IN_LETTER || !(is_drawn(letter) || is_emoji(letter));
    match name.graphemes(true).find(is_refused) {
        Some(letter) => Err(format!("The headsets cannot draw “{letter}”. Spell the name in other letters.")),
        None if lettering::width(&name.replace(' ', "")) == 0.0 => Err("That name would be invisible.".into()),
        None => Ok(name),
    }
}

/// Returns the name as a headset is told it.
pub fn for_headset(name: &str) -> String {
    name.graphemes(true).map(|letter| if is_drawn(letter) { letter } else { STAR }).collect()
}

fn is_drawn(letter: &str) -> bool {
    letter.chars().all(lettering::can_write)
}

/// Returns whether a letter is an emoji by itself. Unicode counts plain digits as emoji, but they are only so in a
/// keycap.
fn is_emoji(letter: &str) -> bool {
    let is_picture = letter.starts_with(|first: char| first.is_emoji_char() && !first.is_ascii());
    is_picture || letter.ends_with('\u{20e3}')
}
