//! Inputs that sheetlab makes up itself.

use anyhow::{Result, anyhow};
use sheetlab_fault_seeds::{
    mutation::Alteration,
    random_scenarios,
    suggest::{Request, Suggestion},
};
use sheetlab_workbook::CellRef;

use super::{Analysis, cases::Inputs};
use crate::{
    study::{Task, without_spans},
    terminal::progress,
};

const RANDOM_SCENARIOS: usize = 1000;
const SUGGESTED_SCENARIOS: usize = 12;

/// At most `most` scenarios that reach the thresholds of these formulas and kill these mutants.
pub fn suggestion(
    task: &Task,
    formulas: &[CellRef],
    mutants: &[Alteration],
    most: usize,
) -> Result<Suggestion> {
    let (cells, domains) = (without_spans(&task.cells), task.domains());
    let mut request = Request::new(&task.workbooks.solution.book, &cells, &domains);
    request.accepted = task.workbooks.accepted.iter().map(|file| &file.book).collect();
    (request.formulas, request.mutants, request.most, request.seed) = (formulas, mutants, most, task.seed);
    let progress = progress("Searching for scenarios", Request::STEPS)?;
    request.suggest_with_progress(|| progress.inc(1)).map_err(|cause| {
        anyhow!("no scenarios can be suggested, since the solution or an accepted workbook cannot be calculated: {cause}; `sheetlab recalc` lists such cells")
    })
}

impl Analysis<'_> {
    pub(super) fn random_inputs(&self) -> Vec<Inputs> {
        let scenarios = random_scenarios(&self.task.domains(), &[], RANDOM_SCENARIOS, self.task.seed);
        scenarios.into_iter().map(|scenario| scenario.inputs).collect()
    }

    /// The scenarios that are suggested for these mutants, and then the boundary and threshold cases that they were chosen over.
    pub(super) fn suggested_inputs(&self, mutants: &[Alteration]) -> Result<[Vec<Inputs>; 2]> {
        let domains = self.task.domains();
        let suggestion = suggestion(self.task, &self.targets.formulas, mutants, SUGGESTED_SCENARIOS)?;
        let chosen = suggestion.scenarios.into_iter().map(|(case, _)| case).collect();
        Ok([chosen, suggestion.spare].map(|cases: Vec<_>| {
            let ids = || domains.iter().map(|input| input.id.clone());
            cases.into_iter().map(|case| ids().zip(case.values).collect()).collect()
        }))
    }
}
