//! Which cell of a returned workbook is which of the handout.

use std::collections::{BTreeMap, BTreeSet};

use sheetlab_grade::{Aligner, Alignment};
use sheetlab_model::Value;
use sheetlab_workbook::{Cell, CellRef, Sheet, SheetId, Workbook, formula::Shape};

use super::Handout;

pub(super) struct Pairing<'a> {
    handout: &'a Workbook,
    returned: &'a Workbook,
    /// The handout's sheets on which nothing has moved, each with its id in the returned workbook.
    unmoved: BTreeMap<SheetId, SheetId>,
    /// The cells of the other sheets.
    moved: Alignment,
}

impl<'a> Pairing<'a> {
    pub fn new(handout: &'a Handout, returned: &'a Workbook) -> Self {
        let book = &handout.book;
        let shown = || book.sheets().filter(|(_, sheet)| !sheet.hidden);
        let unmoved = BTreeMap::from_iter(shown().filter_map(|(id, sheet)| {
            let theirs = returned.sheet_named(&sheet.name)?;
            is_unmoved(sheet, returned.sheet(theirs)).then_some((id, theirs))
        }));
        let mut pairing = Self { handout: book, returned, unmoved, moved: Alignment::default() };
        if pairing.unmoved.len() < shown().count() {
            let aligner = handout.aligner.get_or_init(|| Aligner::new(book, shown_cells(book), Some(book)));
            let aligned = aligner.align(returned);
            let filled = shown_cells(book).filter_map(|cell| Some((cell, aligned.image(cell)?)));
            let deleted = handout.faulty_cells().filter(|&cell| book.cell(cell).is_none());
            let deleted = deleted.filter_map(|cell| Some((cell, beside_neighbours(cell, &aligned)?)));
            pairing.moved = filled.chain(deleted).collect();
        }
        pairing
    }

    /// What a cell of the handout has become.
    pub fn image(&self, cell: CellRef) -> Option<CellRef> {
        let unmoved = self.unmoved.get(&cell.sheet).map(|&sheet| CellRef { sheet, ..cell });
        unmoved.or_else(|| self.moved.image(cell))
    }

    /// The handout's cell that a returned one stands for.
    pub fn source(&self, cell: CellRef) -> Option<CellRef> {
        match self.unmoved.iter().find(|(_, theirs)| **theirs == cell.sheet) {
            Some((&sheet, _)) => Some(CellRef { sheet, ..cell }),
            None => self.moved.source(cell).filter(|source| !self.unmoved.contains_key(&source.sheet)),
        }
    }

    /// Whether a cell of the handout came back with another constant or formula.
    pub fn is_rewritten(&self, cell: CellRef) -> bool {
        let Some(image) = self.image(cell) else { return false };
        let content = |cell: Option<&Cell>| match cell {
            Some(Cell { formula: Some(formula), .. }) => (formula.tree().ok().map(Shape::of), Value::Empty),
            constant => (None, constant.map(|cell| cell.value.clone()).unwrap_or_default()),
        };
        let read = |book: &Workbook, cell| book.filled_cells(book.precedents(cell)).into_iter();
        let before = BTreeSet::from_iter(read(self.handout, cell).filter_map(|cell| self.image(cell)));
        let after =
            BTreeSet::from_iter(read(self.returned, image).filter(|&cell| self.source(cell).is_some()));
        content(self.handout.cell(cell)) != content(self.returned.cell(image)) || before != after
    }
}

/// The filled cells of the sheets that are not hidden.
pub(super) fn shown_cells(book: &Workbook) -> impl Iterator<Item = CellRef> {
    book.sheets().filter(|(_, sheet)| !sheet.hidden).flat_map(|(sheet, content)| {
        content.cells().iter().map(move |cell| CellRef { sheet, position: cell.position })
    })
}

/// Every label is where it was, and no cell is gone. Numbers may differ, since people try other inputs.
fn is_unmoved(ours: &Sheet, theirs: &Sheet) -> bool {
    ours.cells().iter().all(|cell| {
        let is_label = cell.formula.is_none() && matches!(cell.value, Value::Text(_));
        theirs.cell(cell.position).is_some_and(|same| !is_label || same.value == cell.value)
    })
}

/// Where an empty cell is now, if its neighbours agree on that.
fn beside_neighbours(cell: CellRef, aligned: &Alignment) -> Option<CellRef> {
    let places = [(0, -1), (0, 1), (-1, 0), (1, 0)].into_iter().filter_map(|(rows, columns)| {
        let neighbour = aligned.image(CellRef { position: cell.position.offset(rows, columns)?, ..cell })?;
        Some(CellRef { position: neighbour.position.offset(-rows, -columns)?, ..neighbour })
    });
    let places = BTreeSet::from_iter(places);
    places.first().copied().filter(|_| places.len() == 1)
}
