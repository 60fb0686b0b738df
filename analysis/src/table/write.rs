//! CSV that is safe to open in a spreadsheet.

/// What a spreadsheet takes for the start of a formula.
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

/// Rows, the header first, as comma-separated UTF-8.
///
/// Text that a spreadsheet would run as a formula gains a leading apostrophe, which [`Table`](crate::Table)
/// removes again on reading. Numbers, negative ones and `-Inf` too, stay as they are. The null character, which would
/// make other programs take the file for binary, becomes U+FFFD.
///
/// ```
/// let csv = sheetlab_analysis::to_csv([["id", "change"], ["=1+1", "-2.5"], ["a", "-Inf"]]);
/// assert_eq!(csv, b"id,change\n'=1+1,-2.5\na,-Inf\n");
/// ```
pub fn to_csv<Row, Cell>(rows: impl IntoIterator<Item = Row>) -> Vec<u8>
where
    Row: IntoIterator<Item = Cell>,
    Cell: AsRef<str>,
{
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    for row in rows {
        let cells = row.into_iter().map(|cell| {
            let guard = if looks_like_formula(cell.as_ref()) { "'" } else { "" };
            format!("{guard}{}", cell.as_ref().replace('\0', "\u{fffd}"))
        });
        writer.write_record(cells).expect("writing to memory cannot fail");
    }
    writer.into_inner().expect("writing to memory cannot fail")
}

/// The text that [`to_csv`] was given for this cell.
pub(super) fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| looks_like_formula(text)).unwrap_or(cell)
}

/// Spreadsheets skip some unseen characters before a formula. Text that has an apostrophe there of its own
/// gains a second, so that reading can tell the two apart.
fn looks_like_formula(text: &str) -> bool {
    let start = text.trim_start_matches(|c: char| c == '\'' || c.is_whitespace() || c.is_control());
    let plain = text.trim_start_matches('\'');
    start.starts_with(FORMULA_STARTS) && plain != "-Inf" && !plain.parse().is_ok_and(f64::is_finite)
}
