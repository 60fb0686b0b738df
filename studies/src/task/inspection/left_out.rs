//! What the reference holds for the researcher alone: notes, and hidden parts that no formula reads.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use sheetlab_model::Position;
use sheetlab_workbook::{CellRef, Hidden, ReadError, SheetId, Workbook};

use crate::study::Task;

/// What stays out of every handout of a study.
pub struct LeftOut {
    hidden: BTreeSet<Hidden>,
    notes: bool,
    /// Hidden sheets that stay, although the study does not ask for them.
    read: Vec<SheetId>,
    /// An unread sheet with an input, an output or a fault. It may be the answers, or the task.
    in_doubt: Option<SheetId>,
}

impl LeftOut {
    /// `named` are the cells that the handout's hidden names point at.
    pub fn of(
        task: &Task,
        reference: &Workbook,
        seeded: &Workbook,
        named: &BTreeSet<CellRef>,
    ) -> Result<Self, ReadError> {
        let mut unasked = reference.hidden_parts()?;
        unasked.retain(|part| !task.workbooks.keep_hidden.contains(&reference.sheet(part.sheet()).name));
        let faulty = task.faults.iter().filter_map(|fault| reference.find(&fault.get_ref().cell));
        let own = BTreeSet::from_iter(named.iter().copied().chain(faulty).flat_map(Hidden::around));

        let mut hidden = unasked.clone();
        hidden.retain(|part| matches!(part, Hidden::Sheet(_)) || !own.contains(part));
        if !hidden.is_empty() {
            hidden = &hidden - &read_by_solution(task, reference);
        }
        // Mending a fault needs what the right formula reads, and the fault itself may read something else.
        let mut before = usize::MAX;
        while hidden.len() < before {
            before = hidden.len();
            hidden = seeded.unread(reference.unread(hidden)?)?;
        }
        Ok(Self {
            notes: !task.workbooks.keep_notes,
            read: sheets(&(&unasked - &hidden)).collect(),
            in_doubt: sheets(&(&hidden & &own)).next(),
            hidden,
        })
    }

    /// `book` has the reference's sheets in their places.
    pub fn remove_from(&self, book: &Workbook) -> Result<Workbook> {
        if let Some(sheet) = self.in_doubt {
            let name = &book.sheet(sheet).name;
            bail!(
                "its hidden sheet `{name}` has inputs, outputs or faults, but nothing in sight reads it. \
                 To hand it out, add `keep_hidden = [{name:?}]` to `[workbooks]`; otherwise delete it from the reference"
            );
        }
        let book = book.without_hidden(&self.hidden)?;
        Ok(if self.notes { book.without_notes()? } else { book })
    }

    /// The lines that tell the researcher what the handouts lack, and which hidden sheets they still have.
    pub fn account(&self, reference: &Workbook) -> String {
        let name = |sheet| format!("`{}`", reference.sheet(sheet).name);
        let mut parts =
            Vec::from_iter(sheets(&self.hidden).map(|sheet| format!("the hidden sheet {}", name(sheet))));
        for (id, _) in reference.sheets() {
            let lines = Vec::from_iter(self.hidden.iter().filter_map(|part| match *part {
                Hidden::Row(sheet, row) if sheet == id => Some((row + 1).to_string()),
                Hidden::Column(sheet, column) if sheet == id => {
                    Some(Position::new(0, column).column_letters())
                }
                _ => None,
            }));
            match &lines[..] {
                [] => {}
                [only] => parts.push(format!("the hidden cells {only}:{only} of {}", name(id))),
                _ => {
                    parts.push(format!("the cells of {} hidden rows or columns of {}", lines.len(), name(id)))
                }
            }
        }
        parts.extend((self.notes && reference.has_notes()).then(|| "the notes".to_owned()));
        let mut text = String::new();
        if !parts.is_empty() {
            text += &format!(
                "\n  Left out: {}. To hand them out, set `keep_hidden` or `keep_notes` in `[workbooks]`.",
                parts.join(", ")
            );
        }
        for &sheet in &self.read {
            text += &format!(
                "\n  The hidden sheet {} stays in, as the workbook or its solution reads it.",
                name(sheet)
            );
        }
        text
    }
}

fn sheets(parts: &BTreeSet<Hidden>) -> impl Iterator<Item = SheetId> {
    parts.iter().filter(|part| matches!(part, Hidden::Sheet(_))).map(|part| part.sheet())
}

/// The parts of the reference that the tasks need, such as a hidden table of rates.
fn read_by_solution(task: &Task, reference: &Workbook) -> BTreeSet<Hidden> {
    let solution = &task.workbooks.solution.book;
    let is_hidden = |sheet: &str| reference.sheet_named(sheet).is_some_and(|id| reference.sheet(id).hidden);
    let addresses = task.cells.iter().map(|cell| &cell.get_ref().address).filter(|at| !is_hidden(&at.sheet));
    let read = solution.cone(addresses.filter_map(|at| solution.find(at)));
    read.into_iter()
        .filter_map(|cell| reference.find(&solution.address(cell)))
        .flat_map(Hidden::around)
        .collect()
}
