//! Narrows a diagnosis down by asking questions. `docs/diagnosis.md` describes the method.

mod question;
mod simulated;
mod split;

use std::{collections::BTreeSet, fmt};

pub use question::{Answer, Kinds, Question};
use sheetlab_workbook::{CellRef, Workbook};
pub use simulated::{Comparison, Run, SimulatedUser};

use crate::diagnosis::{Diagnosis, Explanation, Problem, Repair, diagnose};

/// What a further fault, which only an answer points to, does to a diagnosis's likelihood.
const FURTHER_FAULT: f64 = 0.01;

/// A diagnosis under way.
#[derive(Debug, Clone)]
pub struct Interview<'a> {
    book: &'a Workbook,
    kinds: Kinds,
    now: Knowledge,
    /// Each question that was answered, with what was known before.
    history: Vec<(Question, Knowledge)>,
}

#[derive(Debug, Clone)]
struct Knowledge {
    problem: Problem,
    explanation: Explanation,
    /// Sets that hold a fault, since the user called a formula or a value wrong.
    conflicts: Vec<BTreeSet<CellRef>>,
}

/// An answer that cannot be true together with the tests and the earlier answers. It displays as a sentence.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Contradiction {
    max_faults: usize,
}

impl fmt::Display for Contradiction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let faults = match self.max_faults {
            1 => "one fault".to_owned(),
            most => format!("{most} faults"),
        };
        write!(
            f,
            "That answer is set aside: it contradicts the tests or an earlier answer, \
             unless the workbook has more than {faults}."
        )
    }
}

impl<'a> Interview<'a> {
    /// Diagnoses the workbook.
    pub fn new(book: &'a Workbook, problem: Problem, kinds: Kinds) -> Self {
        let now = Knowledge { explanation: diagnose(book, &problem), problem, conflicts: Vec::new() };
        Self { book, kinds, now, history: Vec::new() }
    }

    /// The problem, with the right values and formulas that the answers added.
    pub fn problem(&self) -> &Problem {
        &self.now.problem
    }

    /// The diagnoses that agree with the answers, likeliest first.
    pub fn candidates(&self) -> Vec<Diagnosis> {
        let Knowledge { explanation, conflicts, .. } = &self.now;
        let missed = |diagnosis: &Diagnosis| {
            conflicts.iter().filter(|cells| !diagnosis.cells.iter().any(|cell| cells.contains(cell))).count()
        };
        // A diagnosis that misses a conflict needs a further fault. It stays while no other needs fewer.
        let fewest = explanation.diagnoses.iter().map(|diagnosis| diagnosis.faults + missed(diagnosis)).min();
        let mut kept = explanation.diagnoses.clone();
        kept.retain(|diagnosis| {
            missed(diagnosis) == 0 || Some(diagnosis.faults + missed(diagnosis)) == fewest
        });
        for diagnosis in &mut kept {
            diagnosis.likelihood *= FURTHER_FAULT.powi(missed(diagnosis) as i32);
        }
        let total = kept.iter().map(|diagnosis| diagnosis.likelihood).sum::<f64>().max(f64::MIN_POSITIVE);
        kept.iter_mut().for_each(|diagnosis| diagnosis.likelihood /= total);
        kept.sort_by(|a, b| b.likelihood.total_cmp(&a.likelihood));
        kept
    }

    /// The cells whose own formula the user called wrong.
    pub fn called_wrong(&self) -> BTreeSet<CellRef> {
        self.now.conflicts.iter().filter(|cells| cells.len() == 1).flatten().copied().collect()
    }

    /// The edits of a candidate's cells that pass the tests and give the values in the answers.
    pub fn repairs(&self) -> Vec<&Repair> {
        let cells: BTreeSet<_> =
            self.candidates().into_iter().flat_map(|diagnosis| diagnosis.cells).collect();
        let repairs = self.now.explanation.repairs.iter();
        repairs.filter(|repair| repair.cells.iter().any(|cell| cells.contains(cell))).collect()
    }

    /// Whether any test fails.
    pub fn fails(&self) -> bool {
        !self.now.explanation.failures.is_empty()
    }

    /// Whether the search for diagnoses ran to its end.
    pub fn is_complete(&self) -> bool {
        self.now.explanation.is_complete
    }

    /// The open questions that tell candidates apart, the best first. Without any, the interview is over.
    pub fn questions(&self) -> Vec<Question> {
        let mut questions = split::questions(self);
        questions.retain(|question| self.history.iter().all(|(asked, _)| asked != question));
        questions
    }

    /// Takes in an answer to one of [`Self::questions`]. One that is a contradiction counts as unknown.
    pub fn answer(&mut self, question: &Question, answer: &Answer) -> Result<(), Contradiction> {
        self.history.push((question.clone(), self.now.clone()));
        let mut next = self.now.clone();
        let Knowledge { problem, explanation, conflicts } = &mut next;
        let mut is_current = false;
        match (question, answer) {
            (_, Answer::Unknown) => return Ok(()),
            (Question::Formula(cells), Answer::Right) => {
                problem.right_formulas.extend(cells);
                is_current = strike(explanation, cells);
            }
            (Question::Formula(cells), _) => conflicts.push(cells.iter().copied().collect()),
            (&Question::Value { test, cell, .. }, Answer::Right) => {
                problem.tests[test].right.insert(cell);
            }
            (&Question::Value { test, cell, .. }, Answer::Is(expected)) => {
                problem.tests[test].expected.insert(cell, expected.clone());
            }
            (&Question::Value { cell, .. }, Answer::Wrong) => {
                conflicts.push(self.book.cone([cell]).into_iter().collect());
            }
        }
        if !is_current && *problem != self.now.problem {
            *explanation = diagnose(self.book, problem);
        }
        let can_be_blamed = |cell: &CellRef| {
            let has_formula = self.book.cell(*cell).is_some_and(|cell| cell.formula.is_some());
            !problem.right_formulas.contains(cell)
                && (has_formula || explanation.ranking.iter().any(|suspect| suspect.cell == *cell))
        };
        if explanation.diagnoses.is_empty() || !conflicts.iter().all(|cells| cells.iter().any(can_be_blamed))
        {
            return Err(Contradiction { max_faults: problem.max_faults });
        }
        self.now = next;
        Ok(())
    }

    /// Takes back the last answer. False if there is none.
    pub fn undo(&mut self) -> bool {
        self.history.pop().map(|(_, before)| self.now = before).is_some()
    }

    /// The number of answers so far.
    pub fn answered(&self) -> usize {
        self.history.len()
    }
}

/// Drops what blames these cells, and tells whether the rest will do without a new diagnosis.
///
/// It will not if a part of some copies could now be a diagnosis in their place, or if the interview would end.
fn strike(explanation: &mut Explanation, right: &[CellRef]) -> bool {
    let blames = |cells: &[CellRef]| cells.iter().any(|cell| right.contains(cell));
    let had_copies = (explanation.diagnoses.iter())
        .any(|diagnosis| diagnosis.cells.len() > diagnosis.faults && blames(&diagnosis.cells));
    explanation.diagnoses.retain(|diagnosis| !blames(&diagnosis.cells));
    explanation.repairs.retain(|repair| !blames(&repair.cells));
    explanation.is_complete && !had_copies && explanation.diagnoses.len() > 1
}
