//! Makes ids from labels.

use std::collections::HashSet;

use sheetlab_grade::Captioned;

const MOST_WORDS: usize = 5;

/// The ids given so far.
#[derive(Default)]
pub struct Ids(HashSet<String>);

impl Ids {
    pub fn of_cell(&mut self, value: &Captioned) -> String {
        let column = value.column.as_ref().filter(|_| !value.is_listed || value.row.is_none());
        self.of_labels(&[column, value.row.as_ref()], value)
    }

    /// A column's heading alone names neither of several cells in it.
    pub fn of_record(&mut self, value: &Captioned) -> String {
        let row = format!("row {}", value.cell.position.row + 1);
        self.of_labels(&[value.column.as_ref(), Some(&row)], value)
    }

    pub fn of_column(&mut self, first: &Captioned) -> String {
        self.of_labels(&[first.column.as_ref()], first)
    }

    fn of_labels(&mut self, labels: &[Option<&String>], value: &Captioned) -> String {
        let address = value.cell.position.to_string().to_lowercase();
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
