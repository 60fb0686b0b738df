//! Inputs that sheetlab makes up itself.

use sheetlab_fault_seeds::{random_scenarios, suggest::Request};

use super::{Analysis, cases::Inputs};
use crate::study::without_spans;

const RANDOM_SCENARIOS: usize = 1000;
const SUGGESTED_SCENARIOS: usize = 12;

impl Analysis<'_> {
    pub(super) fn random_inputs(&self) -> Vec<Inputs> {
        let scenarios = random_scenarios(&self.study.domains(), &[], RANDOM_SCENARIOS, self.study.seed);
        scenarios.into_iter().map(|scenario| scenario.inputs).collect()
    }

    /// The suggested scenarios, and then the boundary and threshold cases that they were chosen over.
    pub(super) fn suggested_inputs(&self) -> [Vec<Inputs>; 2] {
        let (study, domains) = (self.study, self.study.domains());
        let suggestion = Request {
            solution: self.solution.book,
            accepted: study.workbooks.accepted.iter().map(|file| &file.book).collect(),
            cells: &without_spans(&study.cells),
            domains: &domains,
            formulas: &self.targets.formulas,
            mutants: &self.counted(),
            most: SUGGESTED_SCENARIOS,
            seed: study.seed,
        }
        .suggest();
        let chosen = suggestion.scenarios.into_iter().map(|(case, _)| case).collect();
        [chosen, suggestion.spare].map(|cases: Vec<_>| {
            let ids = || domains.iter().map(|input| input.id.clone());
            cases.into_iter().map(|case| ids().zip(case.values).collect()).collect()
        })
    }
}
