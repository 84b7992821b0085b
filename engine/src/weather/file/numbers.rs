//! Numbers as spreadsheets write them, with either decimal mark and with their thousands grouped.

const NOT_A_NUMBER: &str = "is not a number";
const AMBIGUOUS: &str = "is ambiguous: its comma could mark decimals or thousands. Write it as 1234 or 1.234";

/// Which marks a file uses in numbers where they can only be decimal ones.
#[derive(Clone, Copy, Default)]
pub struct DecimalMarks {
    point: bool,
    comma: bool,
}

impl DecimalMarks {
    pub fn used_in<'a>(cells: impl Iterator<Item = &'a str>) -> Self {
        let mut marks = Self::default();
        for cell in cells.map(|cell| cell.trim_start_matches(['-', '−'])) {
            let is_decimal = |mark| {
                cell.split_once(mark).is_some_and(|(whole, part)| are_digits(whole) && are_digits(part))
                    && !is_grouped(cell, mark)
            };
            marks.point = marks.point || is_decimal('.');
            marks.comma = marks.comma || is_decimal(',');
        }
        marks
    }
}

/// Parses a number. One such as "1,234" is read by the decimal mark that the rest of its file uses.
pub fn parse(text: &str, marks: DecimalMarks) -> Result<f64, &'static str> {
    read(text, |mark| match (mark, marks.point, marks.comma) {
        ('.', false, true) | (',', true, false) => Ok(true),
        ('.', ..) | (',', false, true) => Ok(false),
        _ => Err(AMBIGUOUS),
    })
}

pub fn parse_whole(text: &str) -> Result<f64, &'static str> {
    read(text, |_| Ok(true))
}

/// Reads a number. `groups_thousands` says what a mark means in a number that could be read either way.
fn read(text: &str, groups_thousands: impl Fn(char) -> Result<bool, &'static str>) -> Result<f64, &'static str> {
    let text = text.trim_end_matches('%').trim().replace('−', "-");
    let mut digits = text.strip_prefix('-').unwrap_or(&text).to_owned();
    for mark in [' ', '\u{a0}', '\u{202f}', '\'', '’', ',', '.'] {
        let whole = digits.split(|letter| letter != mark && ".,".contains(letter)).next().unwrap_or_default();
        let could_be_decimal = ".,".contains(mark) && whole == digits && digits.matches(mark).count() == 1;
        if is_grouped(whole, mark) && (!could_be_decimal || groups_thousands(mark)?) {
            digits = whole.replace(mark, "") + &digits[whole.len()..];
            break;
        }
    }
    let sign = if text.starts_with('-') { "-" } else { "" };
    format!("{sign}{digits}").replace(',', ".").parse().map_err(|_| NOT_A_NUMBER)
}

/// Returns whether it has the form of "12,345" or "1,234,567".
fn is_grouped(text: &str, mark: char) -> bool {
    text.split_once(mark).is_some_and(|(first, rest)| {
        let is_group = |group: &str| group.len() == 3 && are_digits(group);
        first.len() <= 3 && are_digits(first) && !first.starts_with('0') && rest.split(mark).all(is_group)
    })
}

fn are_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
