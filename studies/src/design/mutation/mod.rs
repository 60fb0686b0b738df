//! Mutation analysis of a study: which slips in the solution its scenarios would notice.

mod cases;
pub mod comparison;
mod generated;
mod listing;
pub mod page;
mod score;
mod targets;

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;
use sheetlab_fault_seeds::mutation::{Alteration, Outcome, Suite, Until};
use sheetlab_grade::Placed;
use sheetlab_workbook::CellRef;

use self::listing::Listed;
pub use self::{
    generated::suggestion,
    score::{Ratio, Score},
    targets::{Targets, reaches_unnamed_cells, spread},
};
use crate::{study::Task, task::inspection::Inspections, terminal::progress};

/// Up to so many survivors times cells, it takes only seconds to find out which survivors can differ at all.
const QUICK_TO_SET_APART: usize = 200_000;
/// Calculating the solution on all tried inputs costs about as much as so many survivors.
const SOLUTION_IN_SURVIVORS: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// A hidden scenario fails.
    Killed,
    Survived,
    /// No tried input tells it from the solution.
    Indistinguishable,
    Uncalculated,
}

impl Status {
    /// Whether the mutant is part of the score.
    fn counts(self) -> bool {
        matches!(self, Self::Killed | Self::Survived)
    }

    fn as_str(self) -> &'static str {
        match self {
            Self::Killed => "killed",
            Self::Survived => "survived",
            Self::Indistinguishable => "indistinguishable",
            Self::Uncalculated => "uncalculated",
        }
    }
}

/// A mutant and what became of it.
#[derive(Serialize)]
pub struct Judged {
    #[serde(flatten)]
    pub mutant: Listed,
    pub status: Status,
    pub hidden_kills: usize,
    pub visible_kills: usize,
    /// Why it cannot be calculated.
    pub reason: Option<String>,
}

pub struct Analysis<'a> {
    task: &'a Task,
    solution: Placed<'a>,
    inspections: Option<Inspections<'a>>,
    pub targets: Targets,
    pub mutants: Vec<Judged>,
    /// Checks that the solution itself does not pass, and that so kill nothing.
    pub dropped_visible_checks: usize,
    pub dropped_hidden_checks: usize,
    /// How many settings of the inputs the survivors were tried on, if they were.
    pub tried_inputs: Option<usize>,
}

impl<'a> Analysis<'a> {
    /// `sample` is the most cells to mutate in one block.
    pub fn new(task: &'a Task, sample: Option<usize>) -> Result<Self> {
        let book = &task.workbooks.solution.book;
        let sample = sample.unwrap_or_else(|| targets::usual_sample(book));
        let (solution, targets) = (task.at_addresses(book), Targets::of(task, sample)?);
        let (listed, inspections) = rayon::join(
            || listing::mutants(book, &targets.cells),
            || {
                if task.visible.is_empty() { Ok(None) } else { Inspections::of(task, &mut task.problems()) }
            },
        );
        let inspections = inspections?;
        let alterations = Vec::from_iter(listed.iter().map(|mutant| mutant.alteration.clone()));
        let progress = progress("Trying mutants", 2 * alterations.len())?;
        let run = |cases| {
            let suite = Suite::new(book, cases);
            let dropped: usize = (0..suite.cases().len()).map(|case| suite.dropped_checks(case)).sum();
            (suite.run_with_progress(&alterations, Until::LastCase, |done| progress.inc(done)), dropped)
        };
        let (hidden, dropped_hidden_checks) = run(cases::hidden(task, &solution));
        let (visible, dropped_visible_checks) = run(cases::visible(inspections.as_ref(), &solution));
        let mutants = listed.into_iter().zip(hidden.iter().zip(&visible)).map(Judged::new).collect();
        Ok(Self {
            task,
            solution,
            inspections,
            targets,
            mutants,
            dropped_visible_checks,
            dropped_hidden_checks,
            tried_inputs: None,
        })
    }

    /// Whether [`Self::set_apart_indistinguishable`] would be done soon.
    pub fn is_quick_to_set_apart(&self) -> bool {
        let cells = self.targets.formulas.len() + self.task.cells.len();
        (self.total().survived + SOLUTION_IN_SURVIVORS) * cells <= QUICK_TO_SET_APART
    }

    /// Tries suggested and random inputs on the mutants that no scenario kills.
    pub fn set_apart_indistinguishable(&mut self) -> Result<()> {
        let is_open = |judged: &Judged| judged.status == Status::Survived && judged.visible_kills == 0;
        let open = self.mutants.iter().filter(|judged| is_open(judged));
        let alterations = Vec::from_iter(open.map(|judged| judged.mutant.alteration.clone()));
        if alterations.is_empty() {
            self.tried_inputs = Some(0);
            return Ok(());
        }
        let mut settings = self.suggested_inputs(&alterations)?.concat();
        settings.extend(self.random_inputs());
        settings.extend(self.task.hidden.iter().map(|hidden| hidden.get_ref().inputs.clone()));
        let progress = progress("Trying survivors on other inputs", alterations.len())?;
        let suite = Suite::new(self.solution.book, cases::checking_every_output(&self.solution, &settings));
        let outcomes = suite.run_with_progress(&alterations, Until::FirstKill, |done| progress.inc(done));
        let open = self.mutants.iter_mut().filter(|judged| is_open(judged));
        for (judged, _) in open.zip(outcomes).filter(|(_, it)| *it == Outcome::Survived) {
            judged.status = Status::Indistinguishable;
        }
        self.tried_inputs = Some(settings.len());
        Ok(())
    }

    /// The mutants that are part of the score.
    fn counted(&self) -> Vec<Alteration> {
        let counted = self.mutants.iter().filter(|judged| judged.status.counts());
        counted.map(|judged| judged.mutant.alteration.clone()).collect()
    }

    fn grouped<K: Ord>(&self, key: impl Fn(&Listed) -> K) -> BTreeMap<K, Vec<&Judged>> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        self.mutants.iter().for_each(|judged| groups.entry(key(&judged.mutant)).or_default().push(judged));
        groups
    }

    pub fn total(&self) -> Score {
        Score::new("all".to_owned(), &Vec::from_iter(&self.mutants))
    }

    pub fn by_operator(&self) -> Vec<Score> {
        let groups = self.grouped(|mutant| mutant.operator).into_iter();
        groups.map(|(operator, mutants)| Score::new(operator.to_string(), &mutants)).collect()
    }

    /// In reading order.
    pub fn by_cell(&self) -> Vec<Score> {
        let name = |cell: CellRef| self.solution.book.address(cell).to_string();
        self.grouped(|mutant| mutant.at).into_iter().map(|(cell, all)| Score::new(name(cell), &all)).collect()
    }

    /// `mutants.csv` has the mutants with a count of kills, and the other table those that cannot be calculated.
    pub fn tables(&self) -> [Vec<[String; 7]>; 2] {
        let header = ["cell", "operator", "formula", "hidden_kills", "visible_kills", "status", "reason"];
        let mut tables = [(); 2].map(|()| vec![header.map(str::to_owned)]);
        for Judged { mutant, status, hidden_kills, visible_kills, reason } in &self.mutants {
            let kills = |count: &usize| if reason.is_some() { String::new() } else { count.to_string() };
            let formula = mutant.formula.clone();
            // In brackets it means the same, and needs no guard against being taken for a formula.
            let has_sign = formula.starts_with(['-', '+', '@']) && formula.parse::<f64>().is_err();
            tables[usize::from(reason.is_some())].push([
                mutant.cell.to_string(),
                mutant.operator.to_string(),
                if has_sign { format!("({formula})") } else { formula },
                kills(hidden_kills),
                kills(visible_kills),
                status.as_str().to_owned(),
                reason.clone().unwrap_or_default(),
            ]);
        }
        tables
    }

    /// Which mutants the score is a share of.
    pub fn scope(&self) -> &'static str {
        if self.tried_inputs.is_some() {
            "the mutants that can differ from the solution"
        } else {
            "all mutants"
        }
    }

    /// What the researcher should do about the result.
    pub fn advice(&self) -> &'static str {
        match (self.total().survived, self.tried_inputs) {
            (0, _) => "No mutant in the score survives, so there is nothing to add.",
            (_, Some(_)) => {
                "Run `sheetlab suggest`, paste the scenarios that are fair to your task, and run `mutate` again."
            }
            (_, None) => {
                "Many survivors may never differ from the solution. Set those apart with --equivalents, which may be slow. `sheetlab suggest` proposes scenarios for the others."
            }
        }
    }

    /// What the score leaves out, in sentences.
    pub fn remarks(&self) -> Vec<String> {
        let (total, targets) = (self.total(), &self.targets);
        let tried = self.tried_inputs.unwrap_or_default();
        [
            (targets.formulas_feeding_no_output, "Formulas skipped because they feed no output".to_owned()),
            (targets.cells_left_out_of_blocks, "Cells of large blocks left out by --sample".to_owned()),
            (total.uncalculated, "Mutants set apart because they cannot be calculated".to_owned()),
            (
                total.indistinguishable,
                format!("Mutants set apart because none of {tried} tried inputs shows them"),
            ),
            (
                self.dropped_visible_checks,
                "Visible checks left out because the solution fails them".to_owned(),
            ),
            (
                self.dropped_hidden_checks,
                "Hidden checks left out because the solution gives no value".to_owned(),
            ),
        ]
        .into_iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, what)| format!("{what}: {count}."))
        .collect()
    }
}

impl Judged {
    fn new((mutant, (hidden, visible)): (Listed, (&Outcome, &Outcome))) -> Self {
        let (status, reason) = match (hidden, visible) {
            (Outcome::Uncalculated(cause), _) | (_, Outcome::Uncalculated(cause)) => {
                (Status::Uncalculated, Some(cause.to_string()))
            }
            (Outcome::Killed(_), _) => (Status::Killed, None),
            (Outcome::Survived, _) => (Status::Survived, None),
        };
        Self {
            mutant,
            status,
            hidden_kills: hidden.kills().len(),
            visible_kills: visible.kills().len(),
            reason,
        }
    }
}
