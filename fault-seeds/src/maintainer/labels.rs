//! The labels that a maintainer can reword without changing a value.

use std::collections::BTreeSet;

use rand::{RngExt, rngs::ChaCha8Rng};
use sheetlab_model::{Area, Position, Value};
use sheetlab_workbook::{Cell, CellRef, Workbook};

/// The nearest typed text to the left of each cell and above it, unless a formula reads it or it heads a table.
pub(super) fn of(book: &Workbook, cells: &[CellRef]) -> Vec<CellRef> {
    let read: BTreeSet<_> = book.formulas().flat_map(|(cell, _)| book.precedents(cell)).collect();
    let is_text = |cell: &&Cell| matches!(cell.value, Value::Text(_));
    let nearest = cells.iter().flat_map(|&CellRef { sheet, position }| {
        [Position::new(position.row, 0), Position::new(0, position.column)].into_iter().filter_map(
            move |edge| {
                let before = book.sheet(sheet).cells_in(Area::new(edge, position));
                let label = before.filter(|cell| cell.position != position).filter(is_text).last()?;
                label.formula.is_none().then_some(CellRef { sheet, position: label.position })
            },
        )
    });
    let free = nearest.filter(|label| {
        !cells.contains(label)
            && !read.iter().any(|region| region.contains(*label))
            && !book.sheet(label.sheet).tables.iter().any(|table| table.area.contains(label.position))
    });
    free.collect::<BTreeSet<_>>().into_iter().collect()
}

pub(super) fn reworded(label: &str, random: &mut ChaCha8Rng) -> String {
    let mut letters: Vec<_> = label.chars().collect();
    match random.random_range(0..6) {
        0 => label.to_uppercase(),
        1 => format!("{label}:"),
        2 => format!("{label} (updated)"),
        3 => label.split(' ').rev().collect::<Vec<_>>().join(" ").to_lowercase(),
        4 => {
            let shortened = |word: &str| match word.char_indices().nth(5) {
                Some((end, _)) if word.chars().all(char::is_alphabetic) => format!("{}.", &word[..end]),
                _ => word.to_owned(),
            };
            label.split(' ').map(shortened).collect::<Vec<_>>().join(" ")
        }
        _ => {
            let at = random.random_range(0..letters.len().max(1));
            // Swapped digits would be another label, not a typing slip.
            if letters.get(at..at + 2).is_some_and(|pair| pair.iter().all(|letter| letter.is_alphabetic())) {
                letters.swap(at, at + 1);
            }
            letters.into_iter().collect()
        }
    }
}
