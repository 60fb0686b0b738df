//! What stays the same about a cell when it moves, as short hashes.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use sheetlab_model::{Address, Area, Position, Value};
use sheetlab_workbook::{Cell, SheetId, Workbook, formula::ExprKind};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint {
    /// The constant, or the formula without its references.
    pub content: u32,
    /// All constants of the row.
    pub row: u32,
    /// The nearest text to the left, and the first text of the column.
    pub labels: (u32, u32),
}

pub struct Fingerprints<'a> {
    book: &'a Workbook,
    rows: HashMap<(SheetId, u32), u32>,
    headings: HashMap<(SheetId, u32), u32>,
}

fn hash(parts: impl IntoIterator<Item = String>) -> u32 {
    let digest =
        parts.into_iter().fold(Sha256::new(), |hash, part| hash.chain_update(part + "\0")).finalize();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

fn constant(cell: &Cell) -> Option<String> {
    cell.formula.is_none().then(|| cell.value.to_string())
}

fn label(cell: &Cell) -> Option<String> {
    matches!(cell.value, Value::Text(_)).then(|| constant(cell))?
}

fn content(cell: &Cell) -> u32 {
    let Some(formula) = &cell.formula else { return hash(constant(cell)) };
    let Ok(tree) = formula.tree() else { return hash([formula.text_at(cell.position)]) };
    hash(tree.nodes().map(|node| match &node.kind {
        ExprKind::Constant(value) => value.to_string(),
        ExprKind::Unary(operator, _) => format!("{operator:?}"),
        ExprKind::Binary(operator, ..) => format!("{operator:?}"),
        // LibreOffice writes TRUE as TRUE(), and both give the same here.
        ExprKind::Call(name, _) => name.clone(),
        _ => String::new(),
    }))
}

impl<'a> Fingerprints<'a> {
    pub fn new(book: &'a Workbook) -> Self {
        Self { book, rows: HashMap::new(), headings: HashMap::new() }
    }

    pub fn of(&mut self, address: &Address) -> Fingerprint {
        let Some(at) = self.book.find(address) else { return Fingerprint::default() };
        let (sheet, Position { row, column }) = (self.book.sheet(at.sheet), at.position);
        let row_up_to = |last| sheet.cells_in(Area::new(Position::new(row, 0), Position::new(row, last)));
        let left = column.checked_sub(1).and_then(|last| row_up_to(last).filter_map(label).last());
        let heading = self.headings.entry((at.sheet, column)).or_insert_with(|| {
            let whole = Area::new(Position::new(0, column), Position::new(Position::LAST.row, column));
            hash(sheet.cells_in(whole).find_map(label))
        });
        let constants = || hash(row_up_to(Position::LAST.column).filter_map(constant));
        Fingerprint {
            content: sheet.cell(at.position).map_or(0, content),
            row: *self.rows.entry((at.sheet, row)).or_insert_with(constants),
            labels: (hash(left), *heading),
        }
    }
}
