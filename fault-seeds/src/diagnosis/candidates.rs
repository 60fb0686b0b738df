//! What may be blamed: one cell, or the copies of one formula.
//!
//! Every formula is a candidate. So is a cell without one that has an expected value, lies between two copies,
//! breaks a pattern, or is empty and named by a formula. Copies count as one fault where no single copy explains
//! as much.

use std::collections::BTreeMap;

use sheetlab_model::{Position, Value};
use sheetlab_workbook::{CellRef, Workbook};

use super::{
    Problem,
    flow::{Flow, formula_in, is_between_copies},
    ranking::Evidence,
};

/// One possible fault.
pub struct Candidate {
    /// In reading order.
    pub cells: Vec<CellRef>,
    /// The copies that an edit must reach too, though no check depends on them.
    pub unchecked_copies: Vec<CellRef>,
    /// The size of the group of copies that it belongs to, or 1.
    pub group_size: usize,
    /// Whether it is a constant whose value is in doubt, rather than its being a constant.
    pub is_data: bool,
    pub odds: f64,
}

pub struct Candidates {
    /// Single cells and then groups, each likeliest first.
    pub all: Vec<Candidate>,
    pub copies: Vec<Vec<CellRef>>,
}

impl Candidates {
    pub fn new(flow: &Flow, problem: &Problem, evidence: &Evidence) -> Self {
        let book = flow.book;
        let mut copies = copies(book);
        copies.retain(|group| group.iter().any(|cell| flow.cells.contains(cell)));
        let sizes: BTreeMap<_, _> =
            copies.iter().flat_map(|group| group.iter().map(|&cell| (cell, group.len()))).collect();
        let is_open = |cell: &CellRef| !problem.right_formulas.contains(cell);

        let mut all = Vec::new();
        let mut add = |cells, unchecked_copies, group_size, is_data| {
            let mut candidate = Candidate { cells, unchecked_copies, group_size, is_data, odds: 0.0 };
            candidate.odds = evidence.odds(&candidate);
            all.push(candidate);
        };
        for cell in flow.cells.iter().copied().filter(is_open) {
            let is_input = |test: &super::Test| test.inputs.contains_key(&cell);
            if flow.reads(cell).is_some() {
                if !problem.tests.iter().all(is_input) {
                    add(vec![cell], Vec::new(), sizes.get(&cell).copied().unwrap_or(1), false);
                }
                continue;
            }
            let value = book.cell(cell).map(|cell| &cell.value);
            let lacks_formula = problem.tests.iter().any(|test| test.expected.contains_key(&cell))
                || evidence.breaks_pattern(cell)
                || (is_between_copies(book, cell) && !matches!(value, Some(Value::Text(_))))
                || (value.is_none() && flow.is_named(cell));
            let is_data = problem.all_constants && value.is_some();
            if problem.suspect_constants.contains(&cell)
                || ((lacks_formula || is_data) && !problem.tests.iter().any(is_input))
            {
                add(vec![cell], Vec::new(), 1, !lacks_formula);
            }
        }
        for group in &copies {
            let (cells, others): (Vec<_>, _) =
                group.iter().copied().filter(is_open).partition(|cell| flow.cells.contains(cell));
            if cells.len() > 1 {
                add(cells, others, group.len(), false);
            }
        }
        all.sort_by(|a, b| (a.cells.len() > 1).cmp(&(b.cells.len() > 1)).then(b.odds.total_cmp(&a.odds)));
        Self { all, copies }
    }
}

/// The groups of formulas on one sheet that would be the same if they were copied into one cell.
fn copies(book: &Workbook) -> Vec<Vec<CellRef>> {
    let centre = Position::new(Position::LAST.row / 2, Position::LAST.column / 2);
    let tree = |cell| formula_in(book, cell)?.tree().ok();
    let mut alike = BTreeMap::<_, Vec<Vec<CellRef>>>::new();
    for (cell, formula) in book.formulas().filter(|(_, formula)| formula.tree().is_ok()) {
        let spelling = formula.text_at(centre).to_uppercase().replace([' ', '(', ')'], "");
        let groups = alike.entry((cell.sheet, spelling)).or_default();
        match groups.iter_mut().find(|group| tree(group[0]) == tree(cell)) {
            Some(group) => group.push(cell),
            None => groups.push(vec![cell]),
        }
    }
    let mut groups: Vec<_> = alike.into_values().flatten().filter(|group| group.len() > 1).collect();
    groups.sort();
    groups
}
