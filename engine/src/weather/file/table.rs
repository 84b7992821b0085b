//! Rows of cells, however a spreadsheet has separated them.

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// A row takes far more memory than its text may.
const MOST_ROWS: usize = 2_000_000;
const NOTHING: [&str; 9] = ["", "nan", "na", "n/a", "#n/a", "null", "none", "-", "--"];

pub struct Row {
    pub line: u64,
    pub cells: csv::StringRecord,
}

/// Those that are not blank.
pub fn rows(text: &str) -> Result<Vec<Row>, String> {
    if text.split(['\n', '\r']).filter(|line| !line.is_empty()).nth(MOST_ROWS).is_some() {
        return Err(format!("it has more than the limit of {MOST_ROWS} rows"));
    }
    let mut lines = text.split(['\n', '\r']).map(str::to_lowercase);
    let is_header = |line: &String| {
        line.contains("temperature") || line.trim_start_matches(['\u{feff}', '"']).starts_with("location")
    };
    let header = lines
        .clone()
        .find(|line| is_header(line) && line.contains("time"))
        .or_else(|| lines.find(is_header))
        .unwrap_or_default();
    // Beside any other separator, commas may be decimal ones, so it wins a tie.
    let separator = SEPARATORS
        .into_iter()
        .max_by_key(|&separator| header.bytes().filter(|&byte| byte == separator).count())
        .unwrap_or(b',');

    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
    let row = |cells: csv::StringRecord| Row { line: cells.position().map_or(0, csv::Position::line), cells };
    let rows = reader
        .from_reader(text.as_bytes())
        .into_records()
        .map(|cells| cells.map(row).map_err(|cause| cause.to_string()));
    rows.filter(|row| !row.as_ref().is_ok_and(|row| row.cells.iter().all(str::is_empty))).collect()
}

impl Row {
    /// Empty if the row is too short to have it.
    pub fn text(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default().trim()
    }

    pub fn starts_with(&self, name: &str) -> bool {
        self.text(0).eq_ignore_ascii_case(name)
    }

    /// `None` if the cell says that there is no value.
    pub fn number(&self, column: usize) -> Result<Option<f64>, String> {
        let text = self.text(column);
        if NOTHING.iter().any(|word| text.eq_ignore_ascii_case(word)) {
            return Ok(None);
        }
        let number = text.replace(',', ".").replace('−', "-").parse::<f64>();
        number.map(Some).map_err(|_| self.fault(&format!("column {} has {text:?}, which is not a number", column + 1)))
    }

    pub fn required(&self, column: usize, what: &str) -> Result<f64, String> {
        self.number(column)?.ok_or_else(|| self.fault(&format!("it has no {what}")))
    }

    pub fn fault(&self, cause: &str) -> String {
        format!("line {}: {cause}", self.line)
    }
}
