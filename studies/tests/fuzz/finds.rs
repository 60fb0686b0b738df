//! Input that once brought a panic.

use sheetlab_workbook::{ReadError, Workbook};

use crate::workbooks::with_part;

#[test]
fn a_row_after_the_largest_number_lies_outside_the_sheet() {
    let rows = r#"<worksheet><sheetData><row r="4294967295"/><row/><row><c><v>1</v></c></row></sheetData></worksheet>"#;
    let read = Workbook::from_bytes(with_part("xl/worksheets/sheet1.xml", rows));
    assert!(
        matches!(read, Err(ReadError::Damaged(cause)) if cause.ends_with("a cell lies outside the sheet"))
    );
}
