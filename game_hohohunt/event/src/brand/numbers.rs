//! How a brand's language and region write numbers and lists.

/// The regions of Spanish that write as English does.
const SPANISH_WITH_POINT: [&str; 10] = ["mx", "us", "pr", "do", "gt", "hn", "ni", "pa", "sv", "pe"];

/// The marks that a spreadsheet set to the brand's language expects.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NumberStyle {
    /// What comes before a fraction.
    pub decimal_mark: char,
    /// What parts the columns of a CSV file.
    pub list_separator: u8,
}

impl NumberStyle {
    /// `tag` is a language with or without its region, as `de-CH`.
    pub(super) fn of(tag: &str) -> Self {
        let tag = tag.trim().to_lowercase();
        let (decimal_mark, list_separator) = match tag.split_once(['-', '_']).unwrap_or((&tag, "")) {
            ("en", _) => ('.', b','),
            ("es", region) if SPANISH_WITH_POINT.contains(&region) => ('.', b','),
            (_, "ch" | "li") => ('.', b';'),
            _ => (',', b';'),
        };
        Self { decimal_mark, list_separator }
    }

    /// Writes a number with this many decimals.
    pub fn write(self, number: impl Into<f64>, decimals: usize) -> String {
        format!("{:.decimals$}", number.into()).replace('.', self.decimal_mark.encode_utf8(&mut [0; 4]))
    }
}
