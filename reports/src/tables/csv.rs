//! A table as CSV, with every digit.

use super::{Cell, ResultTable};

/// CSV has no place for a remark, so simulated data gain a column that says so.
pub(super) fn write(table: &ResultTable, simulated: bool) -> Vec<u8> {
    let marked = |mut row: Vec<String>, mark: &str| {
        row.extend(simulated.then(|| mark.to_owned()));
        row
    };
    let rows = table.rows.iter().map(|row| marked(row.iter().map(text).collect(), "true"));
    sheetlab_analysis::to_csv(std::iter::once(marked(table.columns.clone(), "simulated")).chain(rows))
}

fn text(cell: &Cell) -> String {
    match cell {
        Cell::Empty => String::new(),
        Cell::Text(text) => text.clone(),
        Cell::Count(count) => count.to_string(),
        Cell::P { p, .. } if *p > 0.0 && *p < 1e-6 => format!("{p:e}"),
        Cell::Number(number) | Cell::Share(number) | Cell::P { p: number, .. } => number.to_string(),
        Cell::Infinite(text) => (*text).to_owned(),
        Cell::Flag(flag) => flag.to_string(),
    }
}
