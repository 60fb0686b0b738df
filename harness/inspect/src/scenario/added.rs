//! Finds the inputs that were added after the scenarios were written.
//!
//! An added input is a typed number with two signs of being new: the handout had that number less often, and did not
//! have its label. One sign is enough beside the scenarios' inputs. A number typed over a formula is none.

use std::collections::BTreeSet;

use sheetlab_model::Value;
use sheetlab_workbook::{CellRef, Workbook};

use super::{Baseline, baseline::count_numbers};

/// The added inputs that the checked cells read, starting with those beside the `inputs` that scenarios set.
///
/// Whatever is listed here can excuse a failure, so a number that is merely unknown is not enough.
pub(super) fn inputs(
    book: &Workbook,
    baseline: &Baseline,
    inputs: &BTreeSet<CellRef>,
    checked: &[CellRef],
) -> Vec<CellRef> {
    let counts = count_numbers(book, inputs);
    let number = |cell| match book.cell(cell).filter(|content| content.formula.is_none())?.value {
        Value::Number(number) if !inputs.contains(&cell) => Some(number),
        _ => None,
    };
    let signs = |cell| {
        let Some(number) = number(cell) else { return 0 };
        usize::from(baseline.is_surplus(number, &counts)) + usize::from(baseline.has_new_label(book, cell))
    };
    let mut waiting = book.cone(checked.iter().copied());
    let read = waiting.clone();
    let mut added = Vec::new();
    while let Some(first) = waiting.pop_first() {
        if signs(first) == 0 {
            continue;
        }
        let block = block_around(first, |cell| signs(cell) > 0);
        block.iter().for_each(|cell| _ = waiting.remove(cell));
        let joins_inputs = block.iter().flat_map(|&cell| neighbours(cell)).any(|cell| inputs.contains(&cell));
        let is_fixed = |cell| number(cell).is_some() && !block.contains(&cell);
        // A new row or column of a price list is no input: a formula that reads it by mistake is at fault.
        let extends_table = block.iter().filter(|&&cell| neighbours(cell).any(is_fixed)).count() > 1;
        added.extend(block.iter().copied().filter(|&cell| {
            (joins_inputs || (signs(cell) == 2 && !extends_table))
                && read.contains(&cell)
                && !checked.contains(&cell)
                && number(cell) != Some(0.0)
                && !baseline.was_formula(book, cell)
        }));
    }
    added.sort_by_key(|&cell| (!neighbours(cell).any(|next| inputs.contains(&next)), cell));
    added
}

fn neighbours(cell: CellRef) -> impl Iterator<Item = CellRef> {
    [(-1, 0), (0, -1), (0, 1), (1, 0)].into_iter().filter_map(move |(rows, columns)| {
        Some(CellRef { position: cell.position.offset(rows, columns)?, ..cell })
    })
}

fn block_around(first: CellRef, belongs: impl Fn(CellRef) -> bool) -> BTreeSet<CellRef> {
    let (mut block, mut waiting) = (BTreeSet::from([first]), vec![first]);
    while let Some(cell) = waiting.pop() {
        waiting.extend(neighbours(cell).filter(|&next| belongs(next) && block.insert(next)));
    }
    block
}
