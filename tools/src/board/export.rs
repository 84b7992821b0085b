//! Every round, for a spreadsheet.

use anyhow::Result;
use hohohunt_event::score::Score;

use super::store::{StoredRound, local_time};

/// Without it, Excel does not take the file for UTF-8.
const BYTE_ORDER_MARK: &str = "\u{feff}";
const COLUMNS: &str =
    "day rank time ticket name gifts seconds strokes litres kilograms id round_seconds difficulty device";
/// The months in English, German, Spanish and French. With a number, one of these or its start is taken for a date.
const MONTHS: &str = "january february march april may june july august september october november december \
januar februar marz mrz mai juni juli oktober dezember enero febrero marzo abril mayo junio julio agosto septiembre \
octubre noviembre diciembre janvier fevrier mars avril juin juillet aout septembre octobre novembre decembre";
const TRUTH_VALUES: [&str; 8] = ["true", "false", "wahr", "falsch", "verdadero", "falso", "vrai", "faux"];

/// Writes the rounds day by day and ranking by ranking, each in order of rank. Rounds with no day come last, with no
/// rank.
pub fn csv(mut entries: Vec<StoredRound>) -> Result<Vec<u8>> {
    entries.sort_by(StoredRound::rank);
    entries.sort_by_cached_key(|entry| (entry.day.is_none(), entry.day, rules_of(&entry.score)));
    let mut file = csv::Writer::from_writer(Vec::from(BYTE_ORDER_MARK));
    file.write_record(COLUMNS.split(' '))?;
    let rankings = entries.chunk_by(|a, b| a.day == b.day && a.score.rules == b.score.rules);
    for (rank, StoredRound { day, time, score, .. }) in rankings.flat_map(|ranking| (1..).zip(ranking)) {
        let amounts = [f64::from(score.seconds), score.effort.litres, score.effort.kilograms];
        let [seconds, litres, kilograms] = amounts.map(|value| format!("{value:.2}"));
        let [ticket, name, id] = [&score.ticket, &score.name, &score.id].map(|text| as_text(text));
        let rank = day.and(Some(rank));
        let time = local_time(*time, "%Y-%m-%d %H:%M:%S");
        let strokes = score.effort.strokes;
        file.serialize((
            day,
            rank,
            time,
            ticket,
            name,
            score.gifts,
            seconds,
            strokes,
            litres,
            kilograms,
            id,
            rules_of(score),
        ))?;
    }
    Ok(file.into_inner()?)
}

/// Returns the round's length, its difficulty and the device, which are blank if they were not recorded.
fn rules_of(score: &Score) -> [String; 3] {
    let Some(rules) = score.rules else { return Default::default() };
    [rules.seconds.to_string(), format!("{:?}", rules.difficulty), format!("{:?}", rules.device)]
        .map(|text| text.to_lowercase())
}

/// Puts `'` before what a spreadsheet would not keep as text. One that splits at semicolons or tabs starts a cell after each.
fn as_text(text: &str) -> String {
    let cells = text.split_inclusive([';', '\t', '\r', '\n']);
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
