//! A simulated user, who answers from the solution, and the questions that they are asked in either order.

use std::collections::BTreeSet;

use rand::{SeedableRng, rngs::ChaCha8Rng, seq::IndexedRandom};
use rayon::prelude::*;
use sheetlab_inspect::Expected;
use sheetlab_model::{Tolerance, Value};
use sheetlab_workbook::{Calculator, CellRef, Workbook};

use super::{Answer, Interview, Question};
use crate::diagnosis::Test;

/// Answers from a solution that has every cell at the same address. It makes no mistakes.
#[derive(Debug, Clone, Copy)]
pub struct SimulatedUser<'a>(pub &'a Workbook);

/// One interview to its end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Run {
    /// The questions asked.
    pub questions: usize,
    /// Whether one candidate was left, all of whose cells differ from the solution.
    pub is_isolated: bool,
}

/// The best order of questions against random orders.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Comparison {
    /// Always the question that splits best.
    pub best: Run,
    /// Each time any of the questions that tell candidates apart.
    pub random: Vec<Run>,
}

impl Comparison {
    /// The mean number of questions in random order.
    pub fn random_mean(&self) -> f64 {
        self.random.iter().map(|run| run.questions as f64).sum::<f64>() / self.random.len().max(1) as f64
    }
}

impl SimulatedUser<'_> {
    /// What the solution says.
    pub fn answer(self, interview: &Interview, question: &Question) -> Answer {
        let book = interview.book;
        match question {
            Question::Formula(cells) if cells.iter().any(|&cell| self.differs(book, cell)) => Answer::Wrong,
            Question::Formula(_) => Answer::Right,
            Question::Value { test, cell, actual } => {
                match self.value(book, &interview.problem().tests[*test], *cell) {
                    Some(value) if Tolerance::default().agrees(&value, actual) => Answer::Right,
                    Some(value) => Answer::Is(Expected::Value { value, tolerance: Tolerance::default() }),
                    None => Answer::Unknown,
                }
            }
        }
    }

    /// Whether the solution gives every expected value of the interview's tests.
    pub fn passes(self, interview: &Interview) -> bool {
        interview.problem().tests.iter().all(|test| {
            test.expected.iter().all(|(&cell, expected)| {
                self.value(interview.book, test, cell).is_some_and(|value| expected.accepts(&value))
            })
        })
    }

    /// Whether the solution has another formula or constant in a cell of `book`.
    pub fn differs(self, book: &Workbook, cell: CellRef) -> bool {
        match (book.cell(cell), self.twin(book, cell).and_then(|twin| self.0.cell(twin))) {
            (Some(own), Some(right)) => match (&own.formula, &right.formula) {
                (Some(own), Some(right)) => own.tree().ok() != right.tree().ok(),
                (None, None) => own.value != right.value,
                _ => true,
            },
            (own, right) => own.is_some() != right.is_some(),
        }
    }

    /// The cells of `book` that differ from the solution, where either has a formula.
    pub fn faults(self, book: &Workbook) -> BTreeSet<CellRef> {
        let theirs = self.0.formulas().filter_map(|(cell, _)| book.find(&self.0.address(cell)));
        book.formulas().map(|(cell, _)| cell).chain(theirs).filter(|&cell| self.differs(book, cell)).collect()
    }

    /// Holds the interview in the best order, and so many times in a random one. The seed fixes the result.
    pub fn compare(self, start: &Interview, runs: u64, seed: u64) -> Comparison {
        let random = |run| {
            let mut random = ChaCha8Rng::seed_from_u64(seed);
            random.set_stream(run);
            self.run(start.clone(), |questions| questions.choose(&mut random).cloned())
        };
        Comparison {
            best: self.run(start.clone(), |questions| questions.first().cloned()),
            random: (0..runs).into_par_iter().map(random).collect(),
        }
    }

    fn run(self, mut interview: Interview, mut choose: impl FnMut(&[Question]) -> Option<Question>) -> Run {
        while let Some(question) = choose(&interview.questions()) {
            // An answer that is set aside still counts as a question.
            interview.answer(&question, &self.answer(&interview, &question)).ok();
        }
        let is_isolated = matches!(&interview.candidates()[..],
            [only] if only.cells.iter().all(|&cell| self.differs(interview.book, cell)));
        Run { questions: interview.answered(), is_isolated }
    }

    fn value(self, book: &Workbook, test: &Test, cell: CellRef) -> Option<Value> {
        let mut calculator = Calculator::new(self.0);
        for (&input, value) in &test.inputs {
            calculator.set_value(self.twin(book, input)?, value.clone());
        }
        calculator.value(self.twin(book, cell)?).ok()
    }

    fn twin(self, book: &Workbook, cell: CellRef) -> Option<CellRef> {
        self.0.find(&book.address(cell))
    }
}
