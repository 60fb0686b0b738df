//! Random testing of a task's own workbooks, or of a submission with its cells where grading finds them.

mod saved;
mod target;

use anyhow::{Context, Result, ensure};
use sheetlab_fault_seeds::random::{Budget, Judgement, Outcome, Symptom, Tester};

pub use self::{saved::Saved, target::Target};
use crate::study::{Task, without_spans};

pub struct Search {
    /// The accepted variant that gave the expected values, if one did.
    pub accepted: Option<String>,
    pub outcome: Outcome,
    /// The cells that are not tested, each with the reason.
    pub untested: Vec<String>,
}

pub struct Replay {
    /// What has become of each saved symptom.
    pub judged: Vec<(Symptom, Judgement)>,
    pub untested: Vec<String>,
}

pub fn search(task: &Task, target: &Target, budget: Budget) -> Result<Search> {
    let (solution, cells) = (&task.workbooks.solution.book, without_spans(&task.cells));
    let (audited, mut domains) = (target.locate(task)?, task.domains());
    let subject = audited.placed(task);
    domains.retain(|domain| *target != Target::Handout || subject.place(&domain.id).is_some());
    ensure!(!domains.is_empty(), "{} has no input to change; list some under `[inputs]`", target.name());
    let runs = target.expected(task)?.into_iter().map(|(accepted, expected)| {
        let expected = expected.as_ref().map(|it| it.placed(task));
        (
            accepted,
            Tester::new(solution, &cells, &domains, &task.random.oracles, &subject, expected.as_ref())
                .run(budget),
        )
    });
    // As in grading, one variant counts for the whole workbook, and the solution wins a tie.
    let symptoms = |outcome: &Outcome| outcome.failures.iter().map(|own| own.symptoms.len()).sum::<usize>();
    let (accepted, outcome) = runs.min_by_key(|(_, it)| symptoms(it)).context("the study has no solution")?;
    Ok(Search { accepted, outcome, untested: audited.untested.clone() })
}

pub fn replay(task: &Task, saved: &Saved, target: &Target) -> Result<Replay> {
    let (solution, cells) = (&task.workbooks.solution.book, without_spans(&task.cells));
    let (steps, audited) = (saved.steps(task)?, target.locate(task)?);
    // The solution and the handout have only one workbook to compare with.
    let is_meant =
        |accepted: &Option<String>| *accepted == saved.accepted || !matches!(target, Target::File(_));
    let meant = target.expected(task)?.into_iter().find(|(accepted, _)| is_meant(accepted));
    let (_, expected) =
        meant.context("the study no longer accepts its variant; remove the line `accepted`")?;
    let (subject, expected) = (audited.placed(task), expected.as_ref().map(|it| it.placed(task)));
    let mut all =
        Tester::new(solution, &cells, &[], &task.random.oracles, &subject, expected.as_ref()).replay(&steps);
    let unknown = || Judgement::Undecided("the study lacks this oracle, or the output is not tested".into());
    let judged = saved.symptom.iter().map(|own| (own.clone(), all.remove(own).unwrap_or_else(unknown)));
    Ok(Replay { judged: judged.collect(), untested: audited.untested.clone() })
}
