//! Makes ids from labels.

use std::collections::HashSet;

use sheetlab_workbook::CellRef;

use super::layout::Layout;

const MOST_WORDS: usize = 5;

/// The ids given so far.
#[derive(Default)]
pub struct Ids(HashSet<String>);

impl Ids {
    /// Of one cell, or of a column of them.
    pub fn of(&mut self, layout: &Layout, cells: &[CellRef]) -> String {
        let first = cells[0];
        let (row, column) = (layout.label_left(first), layout.label_above(first));
        let is_listed = layout.caption(first).is_none_or(|caption| caption.is_listed);
        let labels = match (row, column) {
            (row, column) if cells.len() > 1 => [column.or_else(|| layout.title_above(first)).or(row), None],
            (Some(row), _) if is_listed => [Some(row), None],
            (row, column) => [column, row],
        };
        self.of_labels(&labels, first)
    }

    /// A column's heading alone names none of the many cells in it.
    pub fn of_record(&mut self, layout: &Layout, cell: CellRef) -> String {
        let heading = (1..).map_while(|rows| layout.filled(cell, -rows, 0)).last();
        let row = format!("row {}", cell.position.row + 1);
        self.of_labels(&[heading.and_then(|heading| layout.text(heading)), Some(row)], cell)
    }

    fn of_labels(&mut self, labels: &[Option<String>], cell: CellRef) -> String {
        let address = cell.position.to_string().to_lowercase();
        let mut id = labels.iter().flatten().flat_map(|label| words(label)).collect::<Vec<_>>().join("_");
        if id.is_empty() {
            id = format!("cell_{address}");
        }
        while !self.0.insert(id.clone()) {
            id = format!("{id}_{address}");
        }
        id
    }
}

/// In ASCII, since other keys need quotes. Units in brackets are dropped.
fn words(label: &str) -> Vec<String> {
    let name = label.split(['(', '[']).find(|part| !part.trim().is_empty()).unwrap_or_default();
    let plain = deunicode::deunicode(name).to_lowercase();
    let words = plain.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.take(MOST_WORDS).map(str::to_owned).collect()
}
