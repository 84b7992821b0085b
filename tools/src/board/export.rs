//! Every round, for a spreadsheet.

use anyhow::Result;
use game_hohohunt::score::Score;

use super::store::Entry;

/// Without it, Excel does not take the file for UTF-8.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Day by day, each in order of rank.
pub fn csv(mut entries: Vec<Entry>) -> Result<Vec<u8>> {
    entries.reverse();
    entries.sort_by(|a, b| a.day.cmp(&b.day).then(a.played.round.rank(&b.played.round)));
    let mut file = csv::Writer::from_writer(Vec::from(BYTE_ORDER_MARK));
    file.write_record([
        "day",
        "rank",
        "time",
        "ticket",
        "name",
        "gifts",
        "seconds",
        "strokes",
        "litres",
        "kilograms",
        "id",
    ])?;
    for (rank, entry) in entries.chunk_by(|a, b| a.day == b.day).flat_map(|day| (1..).zip(day)) {
        let Score { id, ticket, name, gifts, seconds, effort } = &entry.played.round;
        let [seconds, litres, kilograms] =
            [f64::from(*seconds), effort.litres, effort.kilograms].map(|value| format!("{value:.2}"));
        let [ticket, name, id] = [ticket, name, id].map(|text| as_text(text));
        let time = entry.local_time("%Y-%m-%d %H:%M:%S");
        file.serialize((entry.day, rank, time, ticket, name, gifts, seconds, effort.strokes, litres, kilograms, id))?;
    }
    Ok(file.into_inner()?)
}

/// A spreadsheet would take these for a formula or a number. One that splits at semicolons or tabs starts a cell after each.
fn as_text(text: &str) -> String {
    let is_risky = |cell: &str| {
        cell.trim_start_matches([' ', '"']).starts_with(|first: char| "=+-@".contains(first) || first.is_ascii_digit())
    };
    let cells = text.split_inclusive([';', '\t', '\r', '\n']);
    cells.flat_map(|cell| [if is_risky(cell) { "'" } else { "" }, cell]).collect()
}
