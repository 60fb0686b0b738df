//! Says which cells can explain a workbook's wrong values. `docs/diagnosis.md` describes the method.
//!
//! Describe what is known as a [`Problem`], and give it to [`diagnose`].

mod bounds;
mod candidates;
mod explanation;
mod flow;
mod guess;
mod line;
mod problem;
mod ranking;
mod repair;
mod search;
mod solve;
mod trial;
mod work;

pub use explanation::{Diagnosis, Explanation, Failure, Reason, Repair, Suspect};
pub use problem::{Problem, Test};
use sheetlab_workbook::Workbook;

use self::{
    candidates::Candidates, flow::Flow, ranking::Evidence, search::Search, solve::Solver, trial::Trial,
    work::Work,
};

/// Finds the minimal sets of cells that explain every failing test, ranks the cells, and looks for repairs.
///
/// The same workbook and problem always give the same result.
pub fn diagnose(book: &Workbook, problem: &Problem) -> Explanation {
    let mut explanation = Explanation { is_complete: true, ..Explanation::default() };
    let trials = problem.tests.iter().enumerate();
    let mut trials: Vec<_> =
        trials.map(|(index, test)| Trial::run(book, test, index, &mut explanation)).collect();
    if explanation.failures.is_empty() {
        return explanation;
    }
    let work = Work::default();
    let flow = Flow::new(book, problem, &work);
    let mut evidence = Evidence::gather(&flow, &trials);
    let candidates = Candidates::new(&flow, problem, &evidence);

    // Single faults come first, and repairs keep a share of the work.
    let tenth = problem.max_work / 10;
    work.allow(5 * tenth);
    let mut search = Search::new(Solver::new(&flow, problem), &candidates, &mut trials);
    search.find(1.min(problem.max_faults));
    work.allow(2 * tenth);
    (2..=problem.max_faults).take_while(|_| !work.is_spent()).for_each(|faults| search.find(faults));
    let (found, is_complete) = search.finish();
    explanation.is_complete = is_complete && !work.is_spent();

    work.allow(3 * tenth);
    evidence.edits = repair::find(&flow, &candidates, &found, &mut trials);
    explanation.is_complete &= !work.is_spent();
    ranking::rank(&candidates, &evidence, found, &mut explanation);
    explanation.copies = candidates.copies;
    explanation
}
