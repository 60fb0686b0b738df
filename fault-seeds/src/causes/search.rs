//! Walks from the inputs to the wrong outputs, and mends each cell that differs from the solution's.
//!
//! What only inherits a slip is right by the time it is reached, and a slip behind another is still seen.

use std::collections::{BTreeMap, BTreeSet};

use sheetlab_grade::{Alignment, Bench, Goal, Placed, Trace};
use sheetlab_model::{CalculatedBy, Fate, Grade, HiddenScenario, Position, Role, StudyCell, Tolerance};
use sheetlab_workbook::{CellRef, Workbook};

use super::{
    CauseFinder, CauseKind,
    formulas::{along_the_flow, is_formula},
};

const MOST_SCENARIOS: usize = 12;
const MOST_SLIPS: usize = 60;
/// The edits that are tried in one workbook.
const MOST_EDITS: usize = 600;

/// One wrong submission.
pub(super) struct Case<'a> {
    pub finder: &'a CauseFinder,
    pub book: &'a Workbook,
    pub grade: &'a Grade,
    pub fates: &'a [Fate],
    pub pairs: &'a Alignment,
    /// The study's cells, with their places in the solution.
    pub listed: &'a [(&'a StudyCell, CellRef)],
    pub wrong: &'a [(&'a StudyCell, CellRef)],
}

impl Case<'_> {
    /// First those in which an output fails for the first time.
    fn scenarios(&self) -> Vec<&HiddenScenario> {
        let mut failed = BTreeSet::new();
        let first = self.grade.checks.iter().filter(|check| !check.passed && failed.insert(&check.output));
        let telling = BTreeSet::from_iter(first.map(|check| &check.scenario));
        let mut scenarios = Vec::from_iter(&self.finder.task.hidden);
        scenarios.sort_by_key(|scenario| !telling.contains(&scenario.name));
        scenarios.truncate(MOST_SCENARIOS);
        scenarios
    }

    pub fn listed_at(&self, in_solution: CellRef) -> Option<&StudyCell> {
        self.listed.iter().find(|(_, at)| *at == in_solution).map(|(cell, _)| *cell)
    }

    pub fn is_input(&self, own: CellRef) -> bool {
        let listed = self.pairs.source(own).and_then(|at| self.listed_at(at));
        listed.is_some_and(|cell| cell.role == Role::Input)
    }
}

/// Why one cell differs.
pub(super) struct Slip {
    pub kind: CauseKind,
    pub cells: Vec<CellRef>,
    /// The number of the seeded fault.
    pub fault: Option<usize>,
    /// The values that put the cell right.
    pub mends: Vec<(CellRef, Trace)>,
}

impl Slip {
    fn mend(&self, bench: &mut Bench) {
        self.mends.iter().for_each(|(cell, trace)| bench.set(*cell, trace));
    }

    fn undo(&self, bench: &mut Bench) {
        self.mends.iter().for_each(|(cell, _)| bench.restore(*cell));
    }
}

/// What each differing cell and each wrong output depends on.
type Cones = BTreeMap<CellRef, BTreeSet<CellRef>>;

pub(super) struct Search<'a> {
    pub case: &'a Case<'a>,
    pub scenarios: Vec<&'a HiddenScenario>,
    pub own: Bench<'a>,
    pub model: Bench<'a>,
    pub mended: BTreeSet<CellRef>,
    pub edits_left: usize,
}

impl<'a> Search<'a> {
    /// `variant` is the solution or has its layout.
    pub fn new(case: &'a Case<'a>, variant: &'a Workbook) -> Self {
        let scenarios = case.scenarios();
        let (solution, listed) = (&case.finder.task.solution, case.listed.iter());
        let model = Placed::new(solution, variant, listed.clone().map(|&(cell, at)| (cell, Some(at))));
        let own = Placed::new(solution, case.book, listed.map(|&(cell, at)| (cell, case.pairs.image(at))));
        let (own, model) = (Bench::new(&own, &model, &scenarios), Bench::new(&model, &own, &scenarios));
        Self { case, scenarios, own, model, mended: BTreeSet::new(), edits_left: MOST_EDITS }
    }

    /// Upstream first.
    pub fn slips(mut self) -> Vec<Slip> {
        let case = self.case;
        let outputs = Vec::from_iter(case.wrong.iter().filter_map(|(_, at)| case.pairs.image(*at)));
        let flow = along_the_flow(case.book, outputs.iter().copied(), |cell| !case.is_input(cell));
        // Where the grade did not trust sheetlab's calculation, only typed results are certain to differ.
        let is_trusted =
            case.grade.tally.as_ref().is_some_and(|tally| tally.calculated_by != CalculatedBy::LibreOffice);
        let mut slips = Vec::new();
        for cell in flow.unwrap_or_default() {
            if slips.len() < MOST_SLIPS
                && (is_trusted || !is_formula(case.book, cell))
                && let Some((goal, in_solution)) = self.goal(cell)
                && self.own.trace(cell).is_some()
                && !self.own.meets(&goal)
            {
                let slip = self.explain(&goal, in_solution);
                slip.mend(&mut self.own);
                self.mended.extend(slip.mends.iter().map(|(cell, _)| *cell));
                slips.push((goal, slip));
            }
        }
        let outputs = Vec::from_iter(outputs.into_iter().filter_map(|cell| Some(self.goal(cell)?.0)));
        let goals = slips.iter().map(|(goal, _)| goal).chain(&outputs);
        let cones = Cones::from_iter(goals.map(|goal| (goal.cell, case.book.cone([goal.cell]))));
        let slips = self.without_harmless_lines(slips, &outputs, &cones, |at| at.column);
        let slips = self.without_harmless_lines(slips, &outputs, &cones, |at| at.row);
        let slips = self.without_harmless(slips, &outputs, &cones);
        slips.into_iter().filter(|slip| !slip.cells.is_empty()).collect()
    }

    /// A typed value of the solution is no goal: an index rightly differs where the columns are in another order.
    fn goal(&mut self, cell: CellRef) -> Option<(Goal, CellRef)> {
        let at = self.case.pairs.source(cell)?;
        let (tolerance, checked) = match self.case.listed_at(at) {
            Some(output) if output.role == Role::Output => {
                (output.tolerance, self.scenarios.iter().map(|run| run.check.contains(&output.id)).collect())
            }
            None if is_formula(self.model.book, at) => (Tolerance::NOISE, vec![true; self.scenarios.len()]),
            _ => return None,
        };
        Some((Goal { cell, expected: self.model.trace(at)?, tolerance, checked }, at))
    }

    /// In a sorted table, each running total differs from the solution's. They are harmless only all together.
    fn without_harmless_lines(
        &mut self,
        mut slips: Vec<(Goal, Slip)>,
        outputs: &[Goal],
        cones: &Cones,
        line_of: fn(Position) -> u32,
    ) -> Vec<(Goal, Slip)> {
        let line_of = |(goal, _): &(Goal, Slip)| (goal.cell.sheet, line_of(goal.cell.position));
        for line in BTreeSet::from_iter(slips.iter().map(line_of)) {
            let (own, others): (Vec<_>, Vec<_>) = slips.iter().partition(|slip| line_of(slip) == line);
            let reaches = |goal: &Goal| own.iter().any(|(slip, _)| cones[&goal.cell].contains(&slip.cell));
            // Outputs that are right only because a later slip is mended prove nothing.
            if own.len() < 2 || others.iter().any(|(goal, _)| reaches(goal)) {
                continue;
            }
            let reached = Vec::from_iter(outputs.iter().filter(|output| reaches(output)));
            own.iter().for_each(|(_, slip)| slip.undo(&mut self.own));
            if !reached.is_empty() && reached.iter().all(|output| self.own.meets(output)) {
                slips.retain(|slip| line_of(slip) != line);
            } else {
                own.iter().for_each(|(_, slip)| slip.mend(&mut self.own));
            }
        }
        slips
    }

    /// A step may be rounded, or in another unit that a later step makes up for. Then the outputs are right
    /// without mending it and what follows it.
    fn without_harmless(&mut self, slips: Vec<(Goal, Slip)>, outputs: &[Goal], cones: &Cones) -> Vec<Slip> {
        let mut is_harmless = vec![false; slips.len()];
        for (nth, (goal, _)) in slips.iter().enumerate() {
            let depends = |other: &Goal| cones[&other.cell].contains(&goal.cell);
            let reached = Vec::from_iter(outputs.iter().filter(|output| depends(output)));
            let Some(output) = reached.first().filter(|_| !is_harmless[nth]) else { continue };
            let later = (nth + 1..slips.len()).filter(|&one| !is_harmless[one] && depends(&slips[one].0));
            let later: Vec<_> = later.collect();
            slips[nth].1.undo(&mut self.own);
            let mut undone = vec![nth];
            for &one in &later {
                slips[one].1.undo(&mut self.own);
                if self.own.meets(&slips[one].0) {
                    undone.push(one)
                } else {
                    slips[one].1.mend(&mut self.own)
                }
            }
            // Outputs that are right only because a later slip is mended prove nothing.
            let is_masked = undone.len() == 1 && !later.is_empty();
            if !is_masked && reached.iter().all(|output| self.own.meets(output)) {
                undone.iter().for_each(|&one| is_harmless[one] = true);
                continue;
            }
            is_harmless[nth] =
                is_masked && self.own.meets(&Goal { tolerance: output.tolerance, ..goal.clone() });
            undone.iter().for_each(|&one| slips[one].1.mend(&mut self.own));
        }
        slips
            .into_iter()
            .zip(is_harmless)
            .filter(|(_, is_harmless)| !is_harmless)
            .map(|((_, slip), _)| slip)
            .collect()
    }
}
