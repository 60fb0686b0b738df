//! Finds the scenarios' cells by their labels, for when the hidden names were left behind.
//!
//! A spreadsheet program moves a name with its cell. A library such as openpyxl does not, and neither does a sort.
//! The alignment of grading cannot help here: it needs the handout, and an inspection has only the edited file.
//!
//! The labels decide if all names are gone, or if fewer checks fail by the labels than by the names. A cell whose
//! label was reworded too is taken to have moved as far as the one before it.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use sheetlab_workbook::{CellRef, PlantedName, Workbook};

use super::{
    baseline::label_digest,
    labels::{Label, Labels},
};
use crate::Anchors;

/// Where a cell stands among its labels. Each is given by its digest and its distance.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Place {
    left: Option<(u32, u32)>,
    above: Option<(u32, u32)>,
}

/// What two places may have in common.
#[derive(PartialEq, Eq, Hash)]
enum Likeness {
    /// Both labels, at the same distances.
    Whole(Option<(u32, u32)>, Option<(u32, u32)>),
    /// Both labels. Rows or columns were inserted in between.
    Labels(u32, u32),
    /// The label to the left. What stands above may be a text that changes, such as another input.
    Row((u32, u32)),
}

impl Place {
    pub fn of(labels: &Labels, cell: CellRef) -> Self {
        let stored = |label: Label| (label_digest(label.text), label.distance);
        Self { left: labels.left_of(cell).map(stored), above: labels.above(cell).map(stored) }
    }

    /// The strongest first. A cell without any label has none.
    fn likenesses(self) -> impl Iterator<Item = Likeness> {
        let Self { left, above } = self;
        let whole = left.or(above).map(|_| Likeness::Whole(left, above));
        let labels = left.zip(above).map(|(left, above)| Likeness::Labels(left.0, above.0));
        [whole, labels, left.map(Likeness::Row)].into_iter().flatten()
    }
}

/// The anchors that the labels speak for, given those of the hidden names.
///
/// A cell whose labels are not found is taken to have moved as far as the one before it on its sheet. It counts as
/// deleted if another has that place.
pub(super) fn by_labels(book: &Workbook, places: &BTreeMap<PlantedName, Place>, named: &Anchors) -> Anchors {
    let alike = cells_by_likeness(book, places, places.keys().filter_map(|&name| named.cell(name)));
    let find = |name, place: &Place| {
        let named = named.cell(name);
        place.likenesses().find_map(|likeness| {
            let cells = alike.get(&likeness)?;
            let on_its_sheet =
                cells.iter().filter(|cell| named.is_none_or(|named| named.sheet == cell.sheet));
            match Vec::from_iter(on_its_sheet.take(2))[..] {
                [&only] => Some(only),
                _ => named.filter(|named| cells.contains(named)),
            }
        })
    };
    let found = Vec::from_iter(places.iter().map(|(&name, place)| (name, find(name, place))));
    let taken = BTreeSet::from_iter(found.iter().filter_map(|(_, cell)| *cell));

    let mut last_move = None;
    let anchor = |(name, found): (PlantedName, Option<CellRef>)| {
        if let Some(to) = found {
            last_move = named.cell(name).map(|from| (from, to));
            return Some((name, to));
        }
        let cell = named.cell(name)?;
        let moved = last_move.map_or(cell, |(from, to)| moved_alike(cell, from, to).unwrap_or(cell));
        (!taken.contains(&moved)).then_some((name, moved))
    };
    found.into_iter().filter_map(anchor).collect()
}

/// The cells that may be a scenario's: filled ones, and for inputs that are left empty, those that have a name or
/// follow a filled one in their row. Only the likenesses of `places` are kept.
fn cells_by_likeness(
    book: &Workbook,
    places: &BTreeMap<PlantedName, Place>,
    named: impl Iterator<Item = CellRef>,
) -> FxHashMap<Likeness, BTreeSet<CellRef>> {
    let calculation = book.without_scenario_sheets();
    let mut cells = BTreeSet::from_iter(named);
    for (sheet, content) in calculation.sheets() {
        let positions =
            content.cells().iter().flat_map(|cell| [Some(cell.position), cell.position.offset(0, 1)]);
        cells.extend(positions.flatten().map(|position| CellRef { sheet, position }));
    }
    let sought = places.values().flat_map(|place| place.likenesses());
    let mut alike = FxHashMap::from_iter(sought.map(|likeness| (likeness, BTreeSet::new())));
    let labels = Labels::new(book);
    for cell in cells {
        for likeness in Place::of(&labels, cell).likenesses() {
            if let Some(cells) = alike.get_mut(&likeness) {
                cells.insert(cell);
            }
        }
    }
    alike
}

/// Where `cell` is if it has moved as far as another of its sheet.
fn moved_alike(cell: CellRef, from: CellRef, to: CellRef) -> Option<CellRef> {
    let steps = |from: u32, to: u32| i32::try_from(i64::from(to) - i64::from(from)).ok();
    let rows = steps(from.position.row, to.position.row)?;
    let columns = steps(from.position.column, to.position.column)?;
    (cell.sheet == from.sheet).then_some(CellRef { position: cell.position.offset(rows, columns)?, ..cell })
}
