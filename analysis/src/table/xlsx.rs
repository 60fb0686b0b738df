//! Rows from an .xlsx file.

use std::{collections::BTreeMap, io::Cursor};

use calamine::{Data, Reader, SheetType, SheetVisible, Xlsx, XlsxError};

use super::{MAX_CELLS, Record, TableError};

/// The name and rows of the first visible sheet that holds a table, which a cover sheet with a list of
/// notes does not. A table of one column is taken only if there is no other.
pub(super) fn read(file: &str, bytes: &[u8]) -> Result<(String, Vec<Record>), TableError> {
    let damaged = |cause: XlsxError| {
        TableError::new(file, format!("is not a readable .xlsx workbook ({cause}). Save it as .xlsx or CSV."))
    };
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet);
    let mut list = None;
    for sheet in sheets {
        // Cell by cell, so that one stray value in a far corner costs no memory.
        let mut cells = workbook.worksheet_cells_reader(&sheet.name).map_err(damaged)?;
        let mut rows = BTreeMap::<u32, Vec<String>>::new();
        let mut width = 0;
        while let Some(cell) = cells.next_cell().map_err(damaged)? {
            let (row, column) = cell.get_position();
            let text = text(cell.get_value().clone().into());
            if text.is_empty() {
                continue;
            }
            let column = column as usize;
            width = width.max(column + 1);
            if width.saturating_mul(rows.len() + 1) > MAX_CELLS {
                let problem = "spans more than 10 million cells. Delete what lies outside the table.";
                return Err(TableError::new(file, problem));
            }
            let row = rows.entry(row).or_default();
            row.resize(row.len().max(column + 1), String::new());
            row[column] = text;
        }
        let is_table = rows.values().any(|cells| cells.iter().filter(|cell| !cell.is_empty()).count() > 1);
        let records: Vec<_> =
            rows.into_iter().map(|(row, cells)| Record { line: row as usize + 1, cells }).collect();
        if is_table {
            return Ok((sheet.name, records));
        }
        list = list.or((!records.is_empty()).then_some((sheet.name, records)));
    }
    list.ok_or_else(|| {
        TableError::new(file, "has no visible sheet with any values. Put the table on the first sheet.")
    })
}

fn text(value: Data) -> String {
    match value {
        // The 15 digits that a spreadsheet shows: a formula's rounding noise must not break a tie.
        Data::Float(number) => format!("{number:.14e}").parse().unwrap_or(number).to_string(),
        Data::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
            let seconds = (time.as_f64() * 86_400.0).round() as i64;
            format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
        }
        Data::DateTime(date) => match date.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, h, m, s, _) => format!("{year}-{month:02}-{day:02} {h:02}:{m:02}:{s:02}"),
        },
        other => other.to_string().trim().to_owned(),
    }
}
