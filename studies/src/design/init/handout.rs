//! What the handout can do already, and what it leaves room for.

use std::collections::{BTreeSet, HashMap, HashSet};

use sheetlab_grade::Locator;
use sheetlab_model::{Role, ScenarioKind};
use sheetlab_workbook::{Calculator, CellRef, Workbook};

use super::{
    draft::{Draft, Scenario},
    layout::Layout,
    omissions::{Omission, Omissions},
    outputs::Output,
};

/// So many scenarios get a twin that checks only what the handout could do.
const MOST_TWINS: usize = 2;

pub struct Handout<'a> {
    book: &'a Workbook,
    /// Where it has the solution's inputs, and formulas for the solution's outputs.
    cells: HashMap<CellRef, CellRef>,
}

impl<'a> Handout<'a> {
    /// `None` if it has none of the outputs.
    pub fn new(book: &'a Workbook, draft: &Draft) -> Option<Self> {
        book.formulas().next()?;
        let inputs = draft.input_cells().map(|cell| (cell, Role::Input));
        let ours = Vec::from_iter(inputs.chain(draft.output_cells().map(|cell| (cell, Role::Output))));
        let cells = Vec::from_iter(ours.iter().map(|&(cell, role)| draft.study_cell(cell, role)));
        let locations = Locator::new(None, draft.layout.book, &cells).ok()?.locate(book);
        let found = ours.iter().zip(locations).filter_map(|(&(cell, role), location)| {
            let theirs = book.find(location.address()?)?;
            let is_formula = book.cell(theirs).is_some_and(|content| content.formula.is_some());
            (role == Role::Input || is_formula).then_some((cell, theirs))
        });
        let handout = Self { book, cells: found.collect() };
        draft.output_cells().any(|cell| handout.cells.contains_key(&cell)).then_some(handout)
    }

    /// The outputs, by their first cells, for which it gives what the scenario expects.
    fn passes(&self, draft: &Draft, scenario: &Scenario) -> BTreeSet<CellRef> {
        let mut calculator = Calculator::new(self.book);
        for (cell, value) in draft.setting(scenario) {
            if let Some(&theirs) = self.cells.get(&cell) {
                calculator.set_value(theirs, value);
            }
        }
        let mut passes = |output: &&Output| {
            let Some(expected) = scenario.expected.get(&output.cells[0]) else { return false };
            output.cells.iter().zip(expected).all(|(cell, expected)| {
                let actual = self.cells.get(cell).and_then(|&theirs| calculator.value(theirs).ok());
                actual.is_some_and(|actual| output.tolerance.accepts(expected, &actual))
            })
        };
        draft.outputs.iter().filter(&mut passes).map(|output| output.cells[0]).collect()
    }

    /// The outputs, by their first cells, that the tasks leave as they are.
    pub fn own_outputs(&self, draft: &Draft, scenarios: &[Scenario]) -> BTreeSet<CellRef> {
        let mut own = BTreeSet::from_iter(draft.outputs.iter().map(|output| output.cells[0]));
        for scenario in scenarios {
            let passed = self.passes(draft, scenario);
            own.retain(|first| passed.contains(first) || !scenario.expected.contains_key(first));
        }
        own
    }

    /// Tags the scenarios that it passes as `regression`, and adds some for the outputs that it passes in others.
    pub fn add_regressions(&self, draft: &Draft, scenarios: &mut Vec<Scenario>) {
        let entries = draft.inputs.iter().filter(|input| !input.is_column()).map(|input| input.cells[0]);
        let added =
            entries.filter(|&cell| !self.cells.contains_key(&cell) && draft.layout.number(cell).is_some());
        // What the tasks add has most likely no effect at zero.
        let zeros = Vec::from_iter(added.map(|cell| (cell, 0.0.into())));
        let mut twins = Vec::new();
        for scenario in scenarios.iter_mut() {
            if self.passes(draft, scenario).len() == scenario.expected.len() {
                scenario.kind = ScenarioKind::Regression;
            } else if twins.len() < MOST_TWINS {
                let mut twin = scenario.clone();
                twin.values.extend(zeros.clone());
                let mut twin = draft.calculated(twin);
                let passed = self.passes(draft, &twin);
                twin.expected
                    .retain(|first, _| passed.contains(first) && scenario.expected.contains_key(first));
                twin.name = format!("as before the tasks: {}", scenario.name);
                twin.kind = ScenarioKind::Regression;
                twins.extend((!twin.expected.is_empty()).then_some(twin));
            }
        }
        scenarios.extend(twins);
    }
}

/// Drops an output that has the labels of another, if the handout has a heading only for that other.
///
/// A solution often shows a second way to an answer beside the first.
pub fn drop_repeated(
    handout: &Workbook,
    layout: &Layout,
    outputs: &mut Vec<Output>,
    omissions: &mut Omissions,
) {
    let labels = |output: &Output| {
        let first = output.cells[0];
        Some((first.sheet, first.position.row, layout.label_left(first)?, layout.label_above(first)?))
    };
    let has_place = |output: &Output| {
        let above = layout.filled(output.cells[0], -1, 0);
        above.is_some_and(|above| {
            let theirs = handout.find(&layout.book.address(above)).and_then(|at| handout.cell(at));
            theirs.is_some_and(|theirs| theirs.value == layout.value(above))
        })
    };
    let asked: HashSet<_> = outputs.iter().filter(|output| has_place(output)).filter_map(labels).collect();
    let repeated = outputs
        .extract_if(.., |output| !has_place(output) && labels(output).is_some_and(|it| asked.contains(&it)));
    omissions.add(Omission::Repeated, repeated.flat_map(|output| output.cells));
}
