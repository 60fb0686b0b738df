//! The study that is being proposed.

use std::collections::BTreeMap;

use sheetlab_fault_seeds::mutation::{Case, Check};
use sheetlab_model::{Role, ScenarioKind, StudyCell, Value};
use sheetlab_workbook::{Calculator, CellRef};

use super::{inputs::Input, layout::Layout, omissions::Omissions, outputs::Output};
use crate::study::Fill;

pub struct Draft<'a> {
    pub layout: &'a Layout<'a>,
    pub inputs: Vec<Input>,
    /// The other cells of a record that a scenario empties.
    pub rest_of_record: Vec<CellRef>,
    pub outputs: Vec<Output>,
    pub omissions: Omissions,
}

#[derive(Clone, Default)]
pub struct Scenario {
    pub name: String,
    pub kind: ScenarioKind,
    /// A remark for the study file.
    pub note: Option<&'static str>,
    /// For columns, each by its first cell.
    pub fills: BTreeMap<CellRef, Fill>,
    /// For single cells.
    pub values: BTreeMap<CellRef, Value>,
    /// The solution's results for the outputs that it checks, each by its first cell.
    pub expected: BTreeMap<CellRef, Vec<Value>>,
    /// Whether it has a worth that no mutant shows, such as a value on a threshold.
    pub is_wanted: bool,
}

impl Scenario {
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

impl Draft<'_> {
    pub fn columns(&self) -> impl Iterator<Item = &Input> {
        self.inputs.iter().filter(|input| input.is_column())
    }

    pub fn input_cells(&self) -> impl Iterator<Item = CellRef> {
        self.inputs.iter().flat_map(|input| &input.cells).chain(&self.rest_of_record).copied()
    }

    pub fn output_cells(&self) -> impl Iterator<Item = CellRef> {
        self.outputs.iter().flat_map(|output| &output.cells).copied()
    }

    /// The cell as the other crates know it, with its address for an id.
    pub fn study_cell(&self, cell: CellRef, role: Role) -> StudyCell {
        StudyCell::unlisted(self.layout.book.address(cell), role)
    }

    /// The value of every input in a scenario.
    pub fn setting(&self, scenario: &Scenario) -> BTreeMap<CellRef, Value> {
        let mut setting: BTreeMap<_, _> =
            self.input_cells().map(|cell| (cell, self.layout.value(cell))).collect();
        for column in self.columns() {
            if let Some(fill) = scenario.fills.get(&column.cells[0]) {
                setting.extend(
                    column.cells.iter().copied().zip(fill.values(&self.layout.values(&column.cells))),
                );
            }
        }
        setting.extend(scenario.values.clone());
        setting
    }

    /// The scenario as one that checks every output for which the solution gives no error.
    pub fn calculated(&self, scenario: Scenario) -> Scenario {
        let mut calculator = Calculator::new(self.layout.book);
        for (cell, value) in self.setting(&scenario) {
            calculator.set_value(cell, value);
        }
        let mut result =
            |&cell: &CellRef| calculator.value(cell).ok().filter(|it| !matches!(it, Value::Error(_)));
        let expected = self.outputs.iter().filter_map(|output| {
            Some((output.cells[0], output.cells.iter().map(&mut result).collect::<Option<_>>()?))
        });
        Scenario { expected: expected.collect(), ..scenario }
    }

    /// The scenario as a case for mutants, which checks those of its outputs that `counts`.
    pub fn case(&self, scenario: &Scenario, counts: impl Fn(&Output) -> bool) -> Case {
        let checked =
            self.outputs.iter().filter(|it| scenario.expected.contains_key(&it.cells[0]) && counts(it));
        let checks = checked.flat_map(|it| it.cells.iter().map(|&cell| Check::Original(cell, it.tolerance)));
        Case::new(self.setting(scenario), checks.collect())
    }
}

impl Output {
    /// For each of its cells, whether two scenarios expect different values, so that no typed one passes both.
    pub fn changes(&self, scenarios: &[Scenario]) -> Vec<bool> {
        let results = Vec::from_iter(scenarios.iter().filter_map(|it| it.expected.get(&self.cells[0])));
        let changes =
            |row: usize| results.iter().any(|other| !self.tolerance.accepts(&results[0][row], &other[row]));
        (0..self.cells.len()).map(changes).collect()
    }
}
