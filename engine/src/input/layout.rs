//! The letters that are printed on the player's keys.

use super::Key;

const LETTER_KEYS: usize = 26;
/// The Latin alphabet's letters, with their accents, end here.
const LAST_LATIN: char = '\u{24f}';

/// What the player's keyboard has on each [`Key`]. The default is a US keyboard.
///
/// Keyboards for other alphabets have the US letters printed on them too, and keep those.
///
/// ```
/// use firn_engine::input::{Key, KeyboardLayout};
///
/// let mut azerty = KeyboardLayout::default();
/// azerty.set_letter(Key::W, 'z');
/// assert_eq!([Key::W, Key::Z, Key::Tab].map(|key| azerty.label(key)), ["Z", "W", "Tab"]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeyboardLayout([char; LETTER_KEYS]);

impl Default for KeyboardLayout {
    fn default() -> Self {
        Self(std::array::from_fn(|index| char::from(b'A' + index as u8)))
    }
}

impl KeyboardLayout {
    /// Returns a key's name, for a hint.
    pub fn label(&self, key: Key) -> String {
        match self.0.get(key as usize) {
            Some(letter) => letter.to_string(),
            None if key <= Key::Six => (key as usize - Key::One as usize + 1).to_string(),
            None => format!("{key:?}"),
        }
    }

    /// Notes what one of the keys from A to Z types. The key that had this letter gets the other's old one.
    pub fn set_letter(&mut self, key: Key, typed: char) {
        let index = key as usize;
        if index >= LETTER_KEYS || typed > LAST_LATIN || typed.is_control() || typed.is_whitespace() {
            return;
        }
        // The capital of ß is two letters, and that of a Turkish dotless ı is on another key.
        let capital = typed.to_uppercase().next().filter(|capital| capital.is_ascii() == typed.is_ascii());
        let letter = capital.unwrap_or(typed);
        match self.0.iter().position(|&known| known == letter) {
            Some(other) => self.0.swap(index, other),
            None => self.0[index] = letter,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_named_for_what_it_types_unless_that_is_another_alphabet() {
        for (typed, label) in [('z', "Z"), (',', ","), ('é', "É"), ('ß', "ß"), ('ı', "ı"), ('ц', "W"), ('\0', "W")]
        {
            let mut layout = KeyboardLayout::default();
            layout.set_letter(Key::W, typed);
            assert_eq!(layout.label(Key::W), label);
        }
    }

    #[test]
    fn only_letters_are_renamed() {
        let mut layout = KeyboardLayout::default();
        layout.set_letter(Key::One, '&');
        assert_eq!([Key::One, Key::Six, Key::Up].map(|key| layout.label(key)), ["1", "6", "Up"]);
    }
}
