//! A fault-free workbook that scenarios are judged against.

use std::collections::{BTreeMap, BTreeSet};

use sheetlab_grade::Placed;
use sheetlab_model::{Role, StudyCell};
use sheetlab_workbook::{CellRef, Region, Workbook, formula::ExprKind};

use crate::study::Task;

pub struct Standard<'a> {
    pub name: &'a str,
    pub book: &'a Workbook,
    /// Those of the study's cells that it has.
    pub cells: BTreeMap<CellRef, &'a StudyCell>,
    /// The seeded faults, if this is the workbook that they were seeded into.
    pub faults: Option<Vec<(&'a str, sheetlab_fault_seeds::Changes)>>,
    /// Whether it is the workbook before the tasks, or the only one.
    pub is_first: bool,
    output_reaches: BTreeMap<CellRef, Reach>,
}

/// The cells that some formulas read, directly or not.
pub struct Reach {
    regions: BTreeSet<Region>,
    /// Whether `OFFSET` or `INDIRECT` may read more.
    is_open: bool,
}

impl Reach {
    pub fn of(book: &Workbook, cells: impl IntoIterator<Item = CellRef>) -> Self {
        let cone = book.cone(cells);
        let trees = cone.iter().filter_map(|&cell| book.tree(cell));
        let mut nodes = trees.flat_map(|tree| tree.nodes());
        Self {
            is_open: nodes.any(|node| matches!(&node.kind, ExprKind::Call(name, _) if name == "OFFSET" || name == "INDIRECT")),
            regions: cone.iter().flat_map(|&cell| book.precedents(cell)).collect(),
        }
    }

    /// `None` if only a calculation could tell.
    pub fn reads(&self, cell: CellRef) -> Option<bool> {
        let is_named = self.regions.iter().any(|region| region.contains(cell));
        (is_named || !self.is_open).then_some(is_named)
    }
}

/// Some of the study's cells: those that certainly belong, and those that may.
#[derive(Default)]
pub struct Selection {
    pub certain: Vec<CellRef>,
    pub possible: Vec<CellRef>,
}

impl<'a> Standard<'a> {
    /// The reference, then the solution if that is another file.
    pub fn all(task: &'a Task) -> Vec<Self> {
        let (reference, solution) = (task.workbooks.reference.as_ref(), &task.workbooks.solution);
        let before = reference.filter(|reference| reference.bytes != solution.bytes).zip(task.in_reference());
        let mut all = Vec::from_iter(before.map(|(file, placed)| Self::new(task, &file.name, &placed, true)));
        all.push(Self::new(task, &solution.name, &task.at_addresses(&solution.book), all.is_empty()));
        all
    }

    fn new(task: &'a Task, name: &'a str, placed: &Placed<'a>, is_first: bool) -> Self {
        let book = placed.book;
        let cells: BTreeMap<_, _> = placed.cells().map(|(cell, at)| (at, cell)).collect();
        let outputs = cells.iter().filter(|(_, cell)| cell.role == Role::Output);
        let output_reaches = outputs.map(|(&at, _)| (at, Reach::of(book, [at]))).collect();
        let faults = task
            .faults
            .iter()
            .map(|fault| fault.get_ref())
            .filter_map(|fault| Some((fault.id.as_str(), fault.changes(book).ok()?)));
        Self { name, book, cells, faults: is_first.then(|| faults.collect()), is_first, output_reaches }
    }

    pub fn select(&self, role: Role, belongs: impl Fn(CellRef) -> Option<bool>) -> Selection {
        let mut selection = Selection::default();
        for (&at, _) in self.cells.iter().filter(|(_, cell)| cell.role == role) {
            match belongs(at) {
                Some(true) => selection.certain.push(at),
                None => selection.possible.push(at),
                Some(false) => {}
            }
        }
        selection
    }

    /// The inputs that these formulas need.
    pub fn needed_inputs(&self, formulas: &[CellRef]) -> Selection {
        let reach = Reach::of(self.book, formulas.iter().copied());
        self.select(Role::Input, |input| reach.reads(input))
    }

    /// The outputs that are among these formulas, or read one of them.
    pub fn dependent_outputs(&self, formulas: &[CellRef]) -> Selection {
        self.select(Role::Output, |output| {
            let reach = &self.output_reaches[&output];
            let is_named = formulas.iter().any(|&cell| cell == output || reach.reads(cell) == Some(true));
            (is_named || !reach.is_open).then_some(is_named)
        })
    }

    /// The id of one of the study's cells, or else the address.
    pub fn label(&self, at: CellRef) -> String {
        self.cells.get(&at).map_or_else(|| self.book.address(at).to_string(), |cell| cell.id.to_string())
    }

    pub fn labels(&self, cells: &[CellRef]) -> String {
        cells.iter().map(|&cell| self.label(cell)).collect::<Vec<_>>().join(", ")
    }
}
