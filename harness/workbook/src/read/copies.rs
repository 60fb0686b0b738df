//! Filled formulas that a file spells out cell by cell. They get one text and one tree, as shared formulas do,
//! since trees are most of a workbook's memory.

use rustc_hash::FxHashMap;
use sheetlab_model::Position;

use crate::formula::Formula;

#[derive(Default)]
pub(super) struct Copies {
    /// The last formula of each column.
    above: FxHashMap<u32, Formula>,
    before: Option<Formula>,
}

impl Copies {
    /// A neighbour's formula if it shows exactly this text in the cell `at`, or else a new one.
    pub fn formula(&mut self, text: &str, at: Position) -> Formula {
        let mut neighbours = self.above.get(&at.column).into_iter().chain(&self.before);
        let copied = neighbours.find(|neighbour| neighbour.shows(text, at));
        let formula = copied.cloned().unwrap_or_else(|| Formula::new(text, at));
        self.above.insert(at.column, formula.clone());
        self.before.insert(formula).clone()
    }
}
