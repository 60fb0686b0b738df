//! Chooses the formulas to grade.
//!
//! Workings that results on another sheet read are left out, since people lay them out freely. So are the handout's
//! own formulas, which are no answers. Either stays if a value typed over it would not show in the other outputs.

use std::collections::{BTreeSet, HashSet};

use sheetlab_model::Tolerance;
use sheetlab_workbook::{Calculator, CellRef, Doubt, SheetId, formula::ExprKind};

use super::{
    LONGEST_RANGE, SHORTEST_COLUMN,
    layout::{Layout, by_column, is_below},
    omissions::{Omission, Omissions},
};

/// With more results than this, even a short column of them is written as one range.
const MOST_SINGLE_OUTPUTS: usize = 20;
/// A longer column over empty cells was filled down ahead of its data.
const LONGEST_BLANK_FORM: usize = 30;
/// A range counts as one.
const MOST_OUTPUTS: usize = 500;

/// That of the study, as its template says.
pub const HALF_A_CENT: Tolerance = Tolerance { absolute: 0.005, relative: 0.0 };
/// Half a cent would be half a percentage point for a share.
const FOR_SHARES: Tolerance = Tolerance { absolute: 0.000_05, relative: 0.0 };

#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    /// On a sheet that no other builds on, or a column of its own on any sheet.
    Result,
    /// A column that results on another sheet read.
    Working,
    /// On a sheet of workings, and read by no result.
    Aside,
}

/// One formula, or a column of them.
pub struct Output {
    /// From top to bottom. There is at least one.
    pub cells: Vec<CellRef>,
    pub standing: Standing,
    pub tolerance: Tolerance,
    /// The constants that it is calculated from.
    pub sources: Vec<CellRef>,
    /// For each formula that calculates from empty cells alone, the first of them.
    pub blanks: Vec<CellRef>,
}

pub fn choose(layout: &Layout, omissions: &mut Omissions) -> Vec<Output> {
    let book = layout.book;
    for (sheet, content) in book.sheets() {
        let cells = content.pivot_tables.iter().flat_map(|&area| content.cells_in(area));
        omissions.add(Omission::Pivot, cells.map(|cell| CellRef { sheet, position: cell.position }));
    }
    let (formulas, failing): (Vec<_>, Vec<_>) =
        book.formulas().map(|(cell, _)| cell).partition(|&cell| layout.gives_value(cell));
    omissions.add(Omission::Uncalculated, failing);
    let (labels, formulas): (Vec<_>, Vec<_>) =
        formulas.into_iter().partition(|&cell| is_label(layout, cell) || continues_headings(layout, cell));
    omissions.add(Omission::Heading, labels);

    let workings = sheets_of_workings(layout, &formulas);
    let feeding = book.cone(formulas.iter().copied().filter(|cell| !workings.contains(&cell.sheet)));
    let mut outputs = Vec::new();
    let are_few =
        formulas.iter().filter(|cell| !workings.contains(&cell.sheet)).count() <= MOST_SINGLE_OUTPUTS;
    for mut cells in groups(layout, formulas, are_few) {
        let is_column = cells.len() >= SHORTEST_COLUMN;
        let standing = match (workings.contains(&cells[0].sheet), feeding.contains(&cells[0])) {
            (true, true) if !is_column => {
                omissions.add(Omission::Working, cells);
                continue;
            }
            (true, true) => Standing::Working,
            (true, false) if !is_column => Standing::Aside,
            _ => Standing::Result,
        };
        if outputs.len() == MOST_OUTPUTS {
            omissions.add(Omission::PastLimit, cells);
            continue;
        }
        omissions.add(Omission::PastLimit, cells.split_off(cells.len().min(LONGEST_RANGE)));
        let cone = book.cone(cells.iter().copied());
        let sources = Vec::from_iter(cone.into_iter().filter(|&cell| !layout.is_formula(cell)));
        let reads_unnamed_cells = layout.calls(cells[0], &["INDIRECT", "OFFSET"]);
        let blanks = blanks(layout, &cells);
        if !reads_unnamed_cells && blanks.is_empty() && sources.iter().all(|&cell| layout.is_heading(cell)) {
            omissions.add(Omission::Heading, cells);
        } else {
            outputs.push(Output { tolerance: tolerance(layout, &cells), cells, standing, sources, blanks });
        }
    }
    keep_repeatable(layout, &mut outputs, omissions);
    outputs
}

fn blanks(layout: &Layout, cells: &[CellRef]) -> Vec<CellRef> {
    let first_blank = |&cell: &CellRef| {
        layout.number(cell).filter(|_| cells.len() <= LONGEST_BLANK_FORM)?;
        let regions = layout.book.precedents(cell);
        let first =
            regions.first().map(|region| CellRef { sheet: region.sheet, position: region.area.first })?;
        (layout.book.filled_cells(regions).is_empty() && layout.is_labelled(first)).then_some(first)
    };
    cells.iter().filter_map(first_blank).collect()
}

/// A formula such as `=B1+7` in a row of dates.
fn continues_headings(layout: &Layout, cell: CellRef) -> bool {
    layout.is_heading(cell) && layout.book.cone([cell]).into_iter().all(|other| layout.is_heading(other))
}

/// A formula that only shows a label from elsewhere.
fn is_label(layout: &Layout, cell: CellRef) -> bool {
    layout.caption(cell).is_none()
        && layout.text(cell).is_some()
        && layout.tree(cell).is_some_and(|tree| matches!(tree.kind, ExprKind::Reference(_)))
}

/// The sheets whose formulas another sheet builds on, unless that leaves none for results.
fn sheets_of_workings(layout: &Layout, formulas: &[CellRef]) -> HashSet<SheetId> {
    let book = layout.book;
    let foreign = formulas
        .iter()
        .flat_map(|&at| book.precedents(at).into_iter().filter(move |region| region.sheet != at.sheet));
    let read = book.filled_cells(BTreeSet::from_iter(foreign));
    let workings: HashSet<_> =
        formulas.iter().filter(|cell| read.contains(cell)).map(|cell| cell.sheet).collect();
    if formulas.iter().all(|cell| workings.contains(&cell.sheet)) { HashSet::new() } else { workings }
}

/// Columns of like formulas, and the other formulas one by one.
fn groups(layout: &Layout, formulas: Vec<CellRef>, are_few: bool) -> Vec<Vec<CellRef>> {
    let share_a_heading = |a: CellRef, b: CellRef| match (layout.caption(a), layout.caption(b)) {
        (Some(a), Some(b)) => !b.is_listed && a.column.is_some() && a.column == b.column,
        _ => false,
    };
    let formulas = by_column(formulas);
    let mut groups = Vec::new();
    for run in
        formulas.chunk_by(|&a, &b| is_below(a, b) && (layout.are_copies(a, b) || share_a_heading(a, b)))
    {
        if run.len() >= SHORTEST_COLUMN || !are_few {
            groups.push(run.to_vec());
        } else {
            groups.extend(run.iter().map(|&cell| vec![cell]));
        }
    }
    groups.sort();
    groups
}

fn tolerance(layout: &Layout, cells: &[CellRef]) -> Tolerance {
    let numbers = || cells.iter().filter_map(|&cell| layout.number(cell));
    let are_shares =
        numbers().all(|number| number.abs() <= 1.0) && numbers().any(|number| number.fract() != 0.0);
    if are_shares { FOR_SHARES } else { HALF_A_CENT }
}

/// Leaves out what depends on the clock or on chance, since it has no expected value.
fn keep_repeatable(layout: &Layout, outputs: &mut Vec<Output>, omissions: &mut Omissions) {
    let is_unrepeatable =
        |cells: &[CellRef]| matches!(Calculator::new(layout.book).audit(cells), Err(Doubt::Unsupported(_)));
    if is_unrepeatable(&Vec::from_iter(outputs.iter().flat_map(|output| output.cells.iter().copied()))) {
        let unfit = outputs.extract_if(.., |output| is_unrepeatable(&output.cells));
        omissions.add(Omission::Uncalculated, unfit.flat_map(|output| output.cells));
    }
}
