//! Rows from CSV and TSV files.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use super::{Record, TableError, write::unguarded};

/// A later one wins a tie: commas are the likeliest to stand inside a value.
const SEPARATORS: [u8; 4] = [b',', b'|', b';', b'\t'];
const SAMPLE_ROWS: usize = 200;

/// The file's separator and rows.
pub(super) fn read(file: &str, bytes: &[u8]) -> Result<(u8, Vec<Record>), TableError> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let text = detector.guess(None, Utf8Detection::Allow).decode(bytes).0;
    if text.contains('\0') {
        let problem =
            "is neither text nor an .xlsx workbook. Save it as CSV UTF-8, or as .xlsx without a password.";
        return Err(TableError::new(file, problem));
    }
    // With one kind of line end, the parser's line numbers are those of an editor.
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let separator = SEPARATORS.into_iter().max_by_key(|&s| rows_split_by(&text, s)).unwrap_or(b',');

    let mut reader = reader(&text, separator);
    let mut records = Vec::new();
    let mut row = csv::StringRecord::new();
    loop {
        let start = reader.position().clone();
        if !reader.read_record(&mut row).map_err(|cause| TableError::new(file, cause.to_string()))? {
            return Ok((separator, records));
        }
        let raw = &text.as_bytes()[start.byte() as usize..reader.position().byte() as usize];
        let line = start.line() as usize + raw.iter().take_while(|&&byte| byte == b'\n').count();
        let quotes = raw.iter().filter(|&&byte| byte == b'"').count();
        if quotes % 2 == 1 && row.iter().any(|cell| cell.contains('\n')) {
            let problem =
                "a quotation mark opens a cell and swallows the lines below. Close it or remove it.";
            return Err(TableError::at(file, line, problem));
        }
        records
            .push(Record { line, cells: row.iter().map(|cell| unguarded(cell.trim()).to_owned()).collect() });
    }
}

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

/// How many of the first rows the separator splits, and whether into equally many cells.
/// If none splits any, the comma ranks first.
fn rows_split_by(text: &str, separator: u8) -> (usize, bool) {
    let rows = reader(text, separator).into_records().take(SAMPLE_ROWS).flatten();
    let split = rows.filter(|row| row.len() > 1 && !(separator == b',' && has_decimal_commas(row)));
    match &Vec::from_iter(split.map(|row| row.len()))[..] {
        [] => (0, separator == b','),
        lengths => (lengths.len(), lengths.iter().all(|length| *length == lengths[0])),
    }
}

/// Whether the commas of a row such as `P1;2,5;3,5` all stand between digits, beside another separator.
fn has_decimal_commas(row: &csv::StringRecord) -> bool {
    let digit = |c: char| c.is_ascii_digit();
    row.as_slice().contains([';', '\t', '|'])
        && row
            .iter()
            .zip(row.iter().skip(1))
            .all(|(left, right)| left.ends_with(digit) && right.starts_with(digit))
}
