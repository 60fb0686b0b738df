//! Finding the header among a file's rows, and squaring the rows below it.

use super::{Format, MAX_CELLS, Record, TableError, fold, number::is_number};

/// The names of the columns and the rows of data, each as long as the header.
///
/// Titles above the header, empty rows, empty unnamed columns and repeats of the header are left out.
pub(super) fn split(
    file: &str,
    format: Format,
    mut records: Vec<Record>,
    notes: &mut Vec<(usize, String)>,
) -> Result<(Vec<String>, Vec<Record>), TableError> {
    records.retain(|record| filled(record) > 0);
    let Some(width) = records.iter().map(|record| record.cells.len()).max() else {
        return Err(TableError::new(file, "is empty. It needs a row of column names and rows below it."));
    };
    if width.saturating_mul(records.len()) > MAX_CELLS {
        return Err(TableError::new(file, "has more than 10 million cells. Keep only the columns you need."));
    }
    let mut rows = records.split_off(position(&records, width));
    let mut header = rows.remove(0);
    rows.retain(|row| !row.cells.iter().map(|c| fold(c)).eq(header.cells.iter().map(|c| fold(c))));
    notes.extend(super::summary::remove(&mut rows));
    if format != Format::Cells {
        rows.iter().try_for_each(|row| check_length(file, &header, row))?;
    }

    for record in rows.iter_mut().chain([&mut header]) {
        record.cells.resize(width, String::new());
    }
    let used: Vec<_> =
        (0..width).filter(|&at| rows.iter().chain([&header]).any(|row| !row.cells[at].is_empty())).collect();
    for row in &mut rows {
        row.cells = used.iter().map(|&at| std::mem::take(&mut row.cells[at])).collect();
    }
    let name = |&at: &usize| match header.cells[at].as_str() {
        "" => format!("column {}", at + 1),
        name => name.to_owned(),
    };
    Ok((used.iter().map(name).collect(), rows))
}

fn filled(record: &Record) -> usize {
    record.cells.iter().filter(|cell| !cell.is_empty()).count()
}

/// The header is the first row that is as full as the table's body; titles and notes are shorter.
fn position(records: &[Record], width: usize) -> usize {
    let in_use = |at: &usize| {
        let rows = records.iter().filter(|record| record.cells.get(*at).is_some_and(|cell| !cell.is_empty()));
        2 * rows.count() >= records.len()
    };
    let fullest = records.iter().map(filled).max().unwrap_or(0);
    let body = (0..width).filter(in_use).count().max(2).min(fullest);
    let first_full = records.iter().position(|record| filled(record) >= body).unwrap_or(0);
    // If that row holds numbers, it is data under a header that leaves a column unnamed.
    let has_number = |record: &Record| record.cells.iter().any(|cell| is_number(cell));
    match first_full.checked_sub(1) {
        Some(above)
            if has_number(&records[first_full])
                && !has_number(&records[above])
                && filled(&records[above]) > 1 =>
        {
            above
        }
        _ => first_full,
    }
}

/// In a row of another length, nobody can tell which value belongs to which column.
fn check_length(file: &str, header: &Record, row: &Record) -> Result<(), TableError> {
    let end = |record: &Record| record.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |at| at + 1);
    // A separator at the end of every line is harmless; one more in a single row may be a decimal comma.
    let shifted = row.cells.len() > header.cells.len() && end(row) > end(header);
    let fix = if shifted {
        "Put quotation marks round a value that holds the separator, or name the extra column."
    } else if row.cells.len() < end(header) {
        "Add a separator for each empty cell, or delete the line if it is a note."
    } else {
        return Ok(());
    };
    let (cells, names, line) = (row.cells.len(), end(header), header.line);
    let problem = format!("the header on line {line} has {names} cells and this row has {cells}. {fix}");
    Err(TableError::at(file, row.line, problem))
}
