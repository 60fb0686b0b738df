//! One handout with its faults, against which people are scored.

use std::{collections::BTreeSet, sync::OnceLock};

use sheetlab_grade::Aligner;
use sheetlab_model::{Area, Detection};
use sheetlab_workbook::{CellRef, Region, SheetId, Workbook};

use super::{Answer, typed};
use crate::{Fault, Operator, SeedError};

/// The workbook that somebody was given.
pub struct Handout {
    pub(super) book: Workbook,
    pub(super) faults: Vec<SeededFault>,
    /// Faults that only other people's handouts have.
    pub(super) foreign: Vec<SeededFault>,
    /// Most files come back with every cell in its place, and need none.
    pub(super) aligner: OnceLock<Aligner>,
}

pub(super) struct SeededFault {
    pub id: String,
    /// Reporting any of them finds it.
    pub cells: BTreeSet<CellRef>,
}

/// What somebody found.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Scored {
    /// The faults and the reported cells.
    pub detection: Detection,
    /// What a reader should know about how the answers were read.
    pub remarks: Vec<String>,
}

/// What a person must settle before there is a score.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.join("; "))]
pub struct Questions(pub Vec<String>);

impl Handout {
    /// `book` is what people got: `reference` with `faults` in it.
    pub fn new(book: Workbook, reference: &Workbook, faults: &[Fault]) -> Result<Self, SeedError> {
        let faults = SeededFault::all(faults, reference, &book)?;
        Ok(Self { book, faults, foreign: Vec::new(), aligner: OnceLock::new() })
    }

    /// Names the faults that only other handouts have, so that it is noticed if one of those is returned.
    pub fn lacking(self, reference: &Workbook, faults: &[Fault]) -> Result<Self, SeedError> {
        Ok(Self { foreign: SeededFault::all(faults, reference, &self.book)?, ..self })
    }

    /// Scores typed addresses. What is not understood is asked about, and never counted.
    pub fn score_answers(&self, answers: &[Answer]) -> Result<Scored, Questions> {
        let (mut reported, mut questions, mut sheetless) = (BTreeSet::new(), Vec::new(), Vec::new());
        for answer in answers {
            let mentions = typed::mentions(answer, &self.book).map_err(|question| questions.push(question));
            for typed::Mention { area, sheet } in mentions.unwrap_or_default() {
                match sheet {
                    Some(sheet) => reported.extend(self.cells_in(Region { sheet, area })),
                    None => sheetless.push(area),
                }
            }
        }
        let mut remarks = Vec::new();
        for area in sheetless {
            let sheets = self.sheets_with(area);
            let readings = Vec::from_iter(sheets.iter().map(|&sheet| self.cells_in(Region { sheet, area })));
            let names =
                Vec::from_iter(sheets.iter().map(|&sheet| &*self.book.sheet(sheet).name)).join(" or ");
            // Where every reading gives the same score, nobody need be asked.
            let counts_alike = |cells: &Vec<CellRef>| {
                cells.len() == readings[0].len()
                    && cells.iter().all(|cell| !self.is_faulty(*cell) && !reported.contains(cell))
            };
            match &readings[..] {
                [] => questions.push(format!("`{area}` names no sheet, and is empty on all of them")),
                [only] => reported.extend(only),
                [first, ..] if readings.iter().all(counts_alike) => {
                    remarks.push(format!("`{area}` may be on {names}, and is sound either way"));
                    reported.extend(first);
                }
                _ => questions.push(format!("`{area}` names no sheet, and may be on {names}")),
            }
        }
        self.scored(&reported, remarks, questions)
    }

    pub(super) fn scored(
        &self,
        reported: &BTreeSet<CellRef>,
        remarks: Vec<String>,
        questions: Vec<String>,
    ) -> Result<Scored, Questions> {
        if !questions.is_empty() {
            return Err(Questions(questions));
        }
        let mut detection = Detection::default();
        let found = |fault: &SeededFault| (fault.id.clone(), !fault.cells.is_disjoint(reported));
        detection.faults = self.faults.iter().map(found).collect();
        for &cell in reported {
            let list = if self.is_faulty(cell) { &mut detection.hits } else { &mut detection.false_alarms };
            list.push(self.book.address(cell));
        }
        Ok(Scored { detection, remarks })
    }

    pub(super) fn faulty_cells(&self) -> impl Iterator<Item = CellRef> {
        self.faults.iter().flat_map(|fault| fault.cells.iter().copied())
    }

    fn is_faulty(&self, cell: CellRef) -> bool {
        self.faults.iter().any(|fault| fault.cells.contains(&cell))
    }

    /// The cell that shows at this place: of merged cells, the first.
    pub(super) fn shown_at(&self, cell: CellRef) -> CellRef {
        let merged = self.book.sheet(cell.sheet).merged.iter().find(|area| area.contains(cell.position));
        CellRef { position: merged.map_or(cell.position, |area| area.first), ..cell }
    }

    /// The cells of a region that hold something, or would without a fault.
    fn used_cells(&self, region: Region) -> BTreeSet<CellRef> {
        let mut cells = self.book.filled_cells([region]);
        cells.extend(self.faulty_cells().filter(|&cell| region.contains(cell)));
        cells
    }

    /// What naming a region reports. One without any used cell is one false alarm.
    fn cells_in(&self, region: Region) -> Vec<CellRef> {
        let used = Vec::from_iter(self.used_cells(region));
        let first = CellRef { sheet: region.sheet, position: region.area.first };
        if used.is_empty() { vec![self.shown_at(first)] } else { used }
    }

    /// The sheets that somebody may mean who names none.
    fn sheets_with(&self, area: Area) -> Vec<SheetId> {
        let shown = self.book.sheets().filter(|(_, sheet)| !sheet.hidden && !sheet.cells().is_empty());
        let mut sheets = Vec::from_iter(shown.map(|(id, _)| id));
        if sheets.len() > 1 {
            sheets.retain(|&sheet| !self.used_cells(Region { sheet, area }).is_empty());
        }
        sheets
    }
}

impl SeededFault {
    fn all(faults: &[Fault], reference: &Workbook, handout: &Workbook) -> Result<Vec<Self>, SeedError> {
        let place = |fault: &Fault| {
            let cells = fault.cells(reference, handout)?;
            Ok(Self { id: fault.id.clone(), cells: cells.into_iter().collect() })
        };
        faults.iter().map(place).collect()
    }
}

impl Fault {
    /// The cells of `handout` that are faulty because of it.
    pub fn cells(&self, reference: &Workbook, handout: &Workbook) -> Result<Vec<CellRef>, SeedError> {
        let changes = self.changes(reference)?;
        let mut cells =
            Vec::from_iter(changes.cells().filter_map(|cell| handout.find(&reference.address(cell))));
        if self.operator == Some(Operator::WhiteIndex) {
            let read =
                cells.iter().flat_map(|&cell| handout.precedents(cell)).filter_map(Region::single_cell);
            let is_added = |&cell: &CellRef| {
                let before = reference.find(&handout.address(cell)).and_then(|cell| reference.cell(cell));
                before.is_none() && handout.cell(cell).is_some()
            };
            cells.extend(Vec::from_iter(read.filter(is_added)));
        }
        Ok(cells)
    }
}
