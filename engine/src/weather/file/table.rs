//! Rows of cells, however a spreadsheet has separated them.

use super::numbers::{self, DecimalMarks};

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// The separator is the commonest one in this many lines, which is enough to outvote any title.
const SAMPLED_LINES: usize = 200;
/// A row takes far more memory than its text may.
const MAX_ROWS: usize = 2_000_000;
const NOTHING: [&str; 9] = ["", "nan", "na", "n/a", "#n/a", "null", "none", "-", "--"];

pub struct TableRow {
    pub line: u64,
    pub cells: csv::StringRecord,
    /// The decimal marks that the whole file uses.
    marks: DecimalMarks,
}

/// Returns the rows that are not blank.
pub fn rows(text: &str) -> Result<Vec<TableRow>, String> {
    let lines = || text.split(['\n', '\r']).filter(|line| !line.is_empty());
    if lines().nth(MAX_ROWS).is_some() {
        return Err(format!("it has more than the limit of {MAX_ROWS} rows"));
    }
    // Quoted text holds no separator. Beside any other separator, commas may be decimal ones, so it wins a tie.
    let unquoted: String = lines().take(SAMPLED_LINES).flat_map(|line| line.split('"').step_by(2)).collect();
    let count = |&separator: &u8| unquoted.bytes().filter(|&byte| byte == separator).count();
    let separator = SEPARATORS.into_iter().max_by_key(count).unwrap_or(b',');

    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
    let records = reader.from_reader(text.as_bytes()).into_records().collect::<Result<Vec<_>, _>>();
    let mut records = records.map_err(|cause| cause.to_string())?;
    records.retain(|cells| cells.iter().any(|cell| !cell.trim().is_empty()));
    let marks = DecimalMarks::used_in(records.iter().flatten());
    let row =
        |cells: csv::StringRecord| TableRow { line: cells.position().map_or(0, csv::Position::line), cells, marks };
    Ok(records.into_iter().map(row).collect())
}

/// Leaves out a table's notes and totals. `has_time` says whether a row looks like an hour of weather.
///
/// A row of numbers that has no time is a total only if it says so or comes last. Any other is kept, to be refused.
pub fn without_totals<'a>(
    rows: &'a [TableRow],
    has_time: impl Fn(&TableRow) -> bool,
    warnings: &mut Vec<String>,
) -> Vec<&'a TableRow> {
    let end = rows.iter().rposition(&has_time).map_or(0, |last| last + 1);
    let is_total = |row: &TableRow| row.cells.iter().any(|cell| cell.to_lowercase().contains("total"));
    let is_kept = |row: &&TableRow| has_time(row) || (row.has_numbers() && !is_total(row));
    if let Some(row) = rows[end..].iter().find(|row| row.has_numbers() && !is_total(row)) {
        warnings.push(format!("line {} has no time, so it is taken as a total and left out", row.line));
    }
    rows[..end].iter().filter(is_kept).collect()
}

impl TableRow {
    /// Returns a cell, which is empty if the row is too short to have it.
    pub fn text(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default().trim()
    }

    pub fn starts_with(&self, name: &str) -> bool {
        self.text(0).eq_ignore_ascii_case(name)
    }

    pub fn has_numbers(&self) -> bool {
        (0..self.cells.len()).any(|column| matches!(self.number(column), Ok(Some(_))))
    }

    /// Returns a cell's number, or `None` if the cell says that there is no value.
    pub fn number(&self, column: usize) -> Result<Option<f64>, String> {
        self.read(column, |text| numbers::parse(text, self.marks))
    }

    /// Reads a number that is known to be whole, so that "2,025" and "2.025" are both 2025.
    pub fn whole_number(&self, column: usize) -> Result<Option<f64>, String> {
        self.read(column, numbers::parse_whole)
    }

    pub fn required(&self, column: usize, what: &str) -> Result<f64, String> {
        self.number(column)?.ok_or_else(|| self.fault(&format!("it has no {what}")))
    }

    pub fn fault(&self, cause: &str) -> String {
        format!("line {}: {cause}", self.line)
    }

    fn read(&self, column: usize, parse: impl Fn(&str) -> Result<f64, &'static str>) -> Result<Option<f64>, String> {
        let text = self.text(column);
        if NOTHING.iter().any(|word| text.eq_ignore_ascii_case(word)) {
            return Ok(None);
        }
        parse(text).map(Some).map_err(|cause| self.fault(&format!("column {} has {text:?}, which {cause}", column + 1)))
    }
}
