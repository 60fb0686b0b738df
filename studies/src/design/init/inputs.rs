//! Chooses the constants that scenarios vary.
//!
//! An input is what a user of the workbook would type: an entry of a form, or a column of data. What a right
//! submission may lay out otherwise or build into its formulas is none: headings, the labels of a summary, lookup
//! tables and numbers without a label.

use std::collections::{BTreeSet, HashSet};

use sheetlab_model::{Area, Value};
use sheetlab_workbook::{CellRef, Dropdown};

use super::{
    LONGEST_RANGE, SHORTEST_COLUMN,
    layout::{Layout, beside, by_column},
    omissions::{Omission, Omissions},
    outputs::{Output, Standing},
    reads::Reads,
};

/// Columns do not count.
const MOST_ENTRIES: usize = 200;

/// An entry of a form, or a column of a table.
pub struct Input {
    /// From top to bottom. There is at least one.
    pub cells: Vec<CellRef>,
    /// What its dropdown offers, if it is an entry.
    pub choices: Vec<Value>,
}

impl Input {
    pub fn new(cells: Vec<CellRef>) -> Self {
        Self { cells, choices: Vec::new() }
    }

    pub fn is_column(&self) -> bool {
        self.cells.len() > 1
    }
}

/// Also drops the outputs that turn out to be side calculations, or part of a lookup table.
pub fn choose(layout: &Layout, outputs: &mut Vec<Output>, omissions: &mut Omissions) -> Vec<Input> {
    let results = outputs.iter().filter(|output| output.standing != Standing::Working);
    let cone = layout.book.cone(results.flat_map(|output| output.cells.iter().copied()));
    let (formulas, constants): (Vec<_>, Vec<_>) = cone.into_iter().partition(|&cell| layout.is_formula(cell));
    let dropdowns = layout.book.dropdowns().unwrap_or_default();
    let judge = Judge { layout, reads: Reads::of(layout, &formulas), dropdowns };

    let (mut inputs, mut fixed) = (Vec::new(), Vec::new());
    for run in judge.runs(&constants) {
        let is_input = if run.len() > 1 { judge.is_column_of_data(&run) } else { judge.is_entry(run[0]) };
        if is_input {
            inputs.extend(judge.inputs(run));
        } else {
            fixed.push(run);
        }
    }
    let mut varied: HashSet<_> = inputs.iter().flat_map(|input| input.cells.iter().copied()).collect();
    outputs.retain(|output| {
        let blanks = output.blanks.iter().filter(|&&cell| varied.insert(cell));
        inputs.extend(blanks.map(|&cell| Input::new(vec![cell])));
        if output.sources.iter().chain(&output.blanks).any(|cell| varied.contains(cell)) {
            return true;
        }
        match output.standing {
            Standing::Working => omissions.add(Omission::Working, output.cells.iter().copied()),
            Standing::Aside => omissions.add(Omission::Scratch, output.cells.iter().copied()),
            // A result that reads no input could be typed. So its numbers are inputs after all.
            Standing::Result => {
                let is_needed = |run: &mut Vec<CellRef>| {
                    layout.number(run[0]).is_some()
                        && !judge.reads.keys.contains(&run[0])
                        && run.iter().any(|cell| output.sources.binary_search(cell).is_ok())
                };
                for run in fixed.extract_if(.., is_needed) {
                    // A gap in the run may be an input already.
                    inputs.retain(|input| !run.contains(&input.cells[0]));
                    varied.extend(run.iter().copied());
                    inputs.extend(judge.inputs(run));
                }
            }
        }
        output.standing == Standing::Result
    });
    let unvaried = constants.into_iter().filter(|cell| !varied.contains(cell));
    omissions.add(Omission::Fixed, unvaried.filter(|&cell| layout.number(cell).is_some()));
    inputs.sort_by_key(|input| input.cells[0]);
    within_limits(inputs, omissions)
}

fn within_limits(mut inputs: Vec<Input>, omissions: &mut Omissions) -> Vec<Input> {
    let mut entries = 0;
    inputs.retain_mut(|input| {
        entries += usize::from(!input.is_column());
        let kept = if input.is_column() { LONGEST_RANGE } else { usize::from(entries <= MOST_ENTRIES) };
        omissions.add(Omission::PastLimit, input.cells.split_off(kept.min(input.cells.len())));
        kept > 0
    });
    inputs
}

/// The values that differ, in the order in which they first come.
pub fn distinct(values: impl IntoIterator<Item = Value>) -> Vec<Value> {
    let mut seen = BTreeSet::new();
    values.into_iter().filter(|value| *value != Value::Empty && seen.insert(value.to_string())).collect()
}

struct Judge<'a> {
    layout: &'a Layout<'a>,
    reads: Reads,
    dropdowns: Vec<Dropdown>,
}

impl Judge<'_> {
    /// The constants as columns without their headings, and the entries of forms one by one.
    fn runs(&self, constants: &[CellRef]) -> Vec<Vec<CellRef>> {
        let (layout, reads) = (self.layout, &self.reads);
        let cells = by_column(constants.iter().copied().filter(|&cell| !layout.is_heading(cell)));
        let is_of_form = |cell| reads.singly.contains(&cell) && !reads.is_data(cell);
        let continues = |&a: &CellRef, &b: &CellRef| {
            self.is_next_in_table(a, b)
                && !is_of_form(a)
                && !is_of_form(b)
                && reads.is_data(a) == reads.is_data(b)
        };
        let with_gaps = |run: &[CellRef]| {
            let run = self.without_heading(run);
            let (&first, last) = (run.first()?, run.last()?);
            let positions = Area::new(first.position, last.position).positions();
            Some(Vec::from_iter(positions.map(|position| CellRef { position, ..first })))
        };
        cells.chunk_by(continues).filter_map(with_gaps).collect()
    }

    /// Whether `lower` follows in the column, with nothing between but records that leave this column empty.
    fn is_next_in_table(&self, upper: CellRef, lower: CellRef) -> bool {
        let is_gap = |cell: CellRef| {
            self.layout.book.cell(cell).is_none() && self.layout.record(cell).next().is_some()
        };
        (upper.sheet, upper.position.column) == (lower.sheet, lower.position.column)
            && (1..).map_while(|rows| beside(upper, rows, 0)).find(|&cell| !is_gap(cell)) == Some(lower)
    }

    /// A reference to a whole column takes in its heading too.
    fn without_heading<'r>(&self, run: &'r [CellRef]) -> &'r [CellRef] {
        let layout = self.layout;
        let texts = run.iter().take_while(|&&cell| layout.text(cell).is_some()).count();
        let numbers = run.iter().filter(|&&cell| layout.number(cell).is_some()).count();
        let is_on_top = layout.filled(run[0], -1, 0).is_none() && !self.reads.by_row.contains(&run[0]);
        if 2 * numbers >= run.len() {
            &run[texts..]
        } else if texts > 0 && run.len() > 1 && is_on_top {
            &run[1..]
        } else {
            run
        }
    }

    fn is_column_of_data(&self, run: &[CellRef]) -> bool {
        let (layout, reads, first) = (self.layout, &self.reads, run[0]);
        let is_leftmost = layout.filled(first, 0, -1).is_none();
        let is_only_by_row = !reads.in_range.contains(&first);
        let is_criterion = is_only_by_row && reads.as_criterion.contains(&first);
        if !reads.is_data(first) {
            return false;
        }
        if layout.number(first).is_none() {
            let names_rows = is_criterion && is_leftmost && distinct(layout.values(run)).len() == run.len();
            return !names_rows && !reads.keys.contains(&first);
        }
        let numbers = Vec::from_iter(run.iter().filter_map(|&cell| layout.number(cell)));
        let steps = Vec::from_iter(numbers.windows(2).map(|pair| pair[1] - pair[0]));
        let rises = steps.len() > 1 && steps.iter().all(|&step| step > 0.0);
        let are_bands = rises && is_criterion;
        let counts_rows =
            rises && is_only_by_row && is_leftmost && steps.iter().all(|&step| step == steps[0]);
        layout.is_labelled(first) && !are_bands && !counts_rows
    }

    fn is_entry(&self, cell: CellRef) -> bool {
        let (layout, reads) = (self.layout, &self.reads);
        if !reads.singly.contains(&cell) {
            return reads.is_data(cell) && layout.number(cell).is_some() && layout.is_labelled(cell);
        }
        if self.dropdown(cell).is_some() {
            return true;
        }
        if layout.text(cell).is_none() {
            return layout.is_labelled(cell);
        }
        // Formulas also read the headings above them, to know which column to fetch.
        let is_read_text = |other: CellRef| reads.singly.contains(&other) && layout.text(other).is_some();
        let is_in_header = [-1, 1].into_iter().filter_map(|side| beside(cell, 0, side)).any(is_read_text);
        let heads_column = beside(cell, 1, 0).is_some_and(|below| layout.copy_of(below).is_some());
        layout.label_left(cell).is_some() && !is_in_header && !heads_column
    }

    fn dropdown(&self, cell: CellRef) -> Option<&Dropdown> {
        self.dropdowns.iter().find(|dropdown| dropdown.cells.contains(cell))
    }

    /// A few numbers below each other may have nothing in common, so each is varied by itself.
    fn inputs(&self, run: Vec<CellRef>) -> Vec<Input> {
        let is_text = self.layout.text(run[0]).is_some();
        if run.len() >= SHORTEST_COLUMN || (run.len() > 1 && is_text) {
            return vec![Input::new(run)];
        }
        let entry = |cell| {
            let choices = self.dropdown(cell).map(|dropdown| distinct(dropdown.choices.clone()));
            Input { cells: vec![cell], choices: choices.unwrap_or_default() }
        };
        run.into_iter().map(entry).collect()
    }
}
