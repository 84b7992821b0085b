//! Every round, and every contact, for a spreadsheet that is set to the brand's language.

use anyhow::Result;
use hohohunt_event::brand::NumberStyle;
use hohohunt_event::score::{Rules, Score};

use super::store::{Store, StoredRound, local_time};

/// Without it, Excel does not take the file for UTF-8.
const BYTE_ORDER_MARK: &str = "\u{feff}";
const COLUMNS: &str = "day rank time ticket name gifts seconds strokes litres kilograms id round_seconds difficulty device yard local_time";
const CONTACT_COLUMNS: &str = "time name contact consent day ticket player gifts seconds";
/// This is RFC 3339, with the offset from UTC.
const TIME: &str = "%Y-%m-%dT%H:%M:%S%:z";
/// A spreadsheet takes a time for a date only if it has no offset.
const LOCAL_TIME: &str = "%Y-%m-%d %H:%M:%S";
/// The months in English, German, Spanish and French. With a number, one of these or its start is taken for a date.
const MONTHS: &str = "january february march april may june july august september october november december \
januar februar marz mrz mai juni juli oktober dezember enero febrero marzo abril mayo junio julio agosto septiembre \
octubre noviembre diciembre janvier fevrier mars avril juin juillet aout septembre octobre novembre decembre";
const TRUTH_VALUES: [&str; 8] = ["true", "false", "wahr", "falsch", "verdadero", "falso", "vrai", "faux"];

/// Writes the rounds day by day and ranking by ranking, each in order of rank. Rounds with no day come last, with no
/// rank.
pub fn rounds(store: &Store, style: NumberStyle) -> Result<Vec<u8>> {
    let mut entries = store.newest(None)?;
    entries.sort_by(StoredRound::rank);
    entries.sort_by_cached_key(|entry| (entry.day.is_none(), entry.day, rules_of(&entry.score, style)));
    let mut file = writer(COLUMNS, style);
    let rankings = entries.chunk_by(|a, b| a.day == b.day && a.score.rules == b.score.rules);
    for (rank, StoredRound { day, time, score, .. }) in rankings.flat_map(|ranking| (1..).zip(ranking)) {
        let amounts = [f64::from(score.seconds), score.effort.litres, score.effort.kilograms];
        let [seconds, litres, kilograms] = amounts.map(|value| style.write(value, 2));
        let [ticket, name, id] = [&score.ticket, &score.name, &score.id].map(|text| as_text(text, style));
        let place = (day, day.and(Some(rank)), local_time(*time, TIME));
        let result = (score.gifts, seconds, score.effort.strokes, litres, kilograms);
        file.serialize((place, ticket, name, result, id, rules_of(score, style), local_time(*time, LOCAL_TIME)))?;
    }
    Ok(file.into_inner()?)
}

/// Writes each contact, with the words that were agreed to and the round that it belongs to.
pub fn contacts(store: &Store, style: NumberStyle) -> Result<Vec<u8>> {
    let mut file = writer(CONTACT_COLUMNS, style);
    for (round, contact) in store.contacts()? {
        let Some(StoredRound { day, score, .. }) = store.find(&round)? else { continue };
        let typed = [&contact.name, &contact.address, &contact.consent].map(|text| as_text(text, style));
        let player = [&score.ticket, &score.name].map(|text| as_text(text, style));
        file.serialize((
            local_time(contact.time, TIME),
            typed,
            day,
            player,
            score.gifts,
            style.write(score.seconds, 2),
        ))?;
    }
    Ok(file.into_inner()?)
}

fn writer(columns: &str, style: NumberStyle) -> csv::Writer<Vec<u8>> {
    // Gnumeric looks for another separator than the comma only beside a quoted cell that does not start a line.
    let quote = if style.list_separator == b',' { "" } else { "\"" };
    let separator = char::from(style.list_separator);
    let (first, rest) = columns.split_once(' ').unwrap_or_default();
    let rest: String = rest.split(' ').map(|name| format!("{separator}{quote}{name}{quote}")).collect();
    let header = format!("{BYTE_ORDER_MARK}{first}{rest}\n");
    csv::WriterBuilder::new().delimiter(style.list_separator).has_headers(false).from_writer(header.into())
}

/// Returns the round's length, its difficulty, the device and the yard's edition, which are blank if they were not recorded.
fn rules_of(score: &Score, style: NumberStyle) -> [String; 4] {
    let Some(Rules { seconds, difficulty, device, yard }) = score.rules else { return Default::default() };
    let seconds = seconds.to_string().replace('.', &style.decimal_mark.to_string());
    [seconds, format!("{difficulty:?}"), format!("{device:?}"), yard.to_string()].map(|text| text.to_lowercase())
}

/// Puts `'` before what a spreadsheet would not keep as text. One that splits at another mark starts a cell after each.
fn as_text(text: &str, style: NumberStyle) -> String {
    let other_separator = if style.list_separator == b',' { ';' } else { ',' };
    let cells = text.split_inclusive([other_separator, '\t', '\r', '\n']);
    cells.flat_map(|cell| [if is_misread(cell) { "'" } else { "" }, cell]).collect()
}

/// Returns whether it could pass for a formula, a number, a date or a truth value.
fn is_misread(cell: &str) -> bool {
    let cell = cell.trim();
    let starts_as_value = |first: char| first.is_ascii_punctuation() || first.is_numeric() || "€£¥−".contains(first);
    let word = deunicode::deunicode(cell).to_lowercase().replace(|letter: char| !letter.is_alphabetic(), "");
    let is_month = word.len() >= 3 && MONTHS.split(' ').any(|month| month.starts_with(&word));
    let has_digit = cell.contains(|letter: char| letter.is_ascii_digit());
    cell.starts_with(starts_as_value) || (is_month && has_digit) || TRUTH_VALUES.contains(&&*word)
}
