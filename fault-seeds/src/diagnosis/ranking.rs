//! Weighs the diagnoses, and orders the cells by them.
//!
//! Each piece of evidence multiplies a candidate's odds of being faulty. The factors are round on purpose.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use sheetlab_inspect::Rules;
use sheetlab_model::{RuleId, Severity};
use sheetlab_workbook::CellRef;

use super::{
    Diagnosis, Explanation, Reason, Suspect,
    candidates::{Candidate, Candidates},
    flow::{Flow, formula_in},
    repair::Edit,
    search::Found,
    trial::Trial,
};

/// About one formula in a hundred is faulty, so each further fault makes a diagnosis much less likely.
const BASE_ODDS: f64 = 0.01;
const REPAIR: f64 = 30.0;
const PATTERN_BREAK: f64 = 10.0;
/// For a warning and for an edit that mends a part. Its inverse is for an unconfirmed diagnosis.
const HINT: f64 = 3.0;
/// A cell that no wrong value depends on can still hide another fault's effect.
const MIN_OCHIAI: f64 = 0.01;
/// The parts from which a formula's length is worth a mention.
const LONG: usize = 15;

#[derive(Default)]
struct Facts {
    wrong: usize,
    right: usize,
    /// Zero for a constant.
    parts: usize,
    breaks_pattern: bool,
    warnings: Vec<RuleId>,
}

pub struct Evidence {
    facts: FxHashMap<CellRef, Facts>,
    failures: usize,
    pub edits: BTreeMap<usize, Edit>,
}

impl Evidence {
    pub fn gather(flow: &Flow, trials: &[Trial]) -> Self {
        let book = flow.book;
        let parts = |cell| Some(formula_in(book, cell)?.tree().map_or(1, |tree| tree.nodes().count()));
        let blank = |&cell| (cell, Facts { parts: parts(cell).unwrap_or(0), ..Facts::default() });
        let mut facts: FxHashMap<_, _> = flow.cells.iter().map(blank).collect();
        let mut counts = BTreeMap::<_, (usize, usize)>::new();
        for (&cell, check) in trials.iter().flat_map(|trial| &trial.checks) {
            let (wrong, right) = counts.entry(cell).or_default();
            *(if check.passes { right } else { wrong }) += 1;
        }
        for (&checked, (wrong, right)) in &counts {
            for cell in flow.upstream([checked], |_| false) {
                let facts = facts.entry(cell).or_default();
                facts.wrong += wrong;
                facts.right += right;
            }
        }
        for finding in "all".parse::<Rules>().unwrap_or_default().check(&book.without_scenario_sheets()) {
            match book.find(&finding.cell).and_then(|cell| facts.get_mut(&cell)) {
                Some(facts) if finding.rule == RuleId::BrokenPattern => facts.breaks_pattern = true,
                Some(facts) if finding.severity > Severity::Note => facts.warnings.push(finding.rule),
                _ => {}
            }
        }
        Self { facts, failures: counts.values().map(|(wrong, _)| wrong).sum(), edits: BTreeMap::new() }
    }

    pub fn breaks_pattern(&self, cell: CellRef) -> bool {
        self.facts[&cell].breaks_pattern
    }

    fn ochiai(&self, cell: CellRef) -> f64 {
        let Facts { wrong, right, .. } = self.facts[&cell];
        wrong as f64 / ((self.failures * (wrong + right)).max(1) as f64).sqrt()
    }

    /// The odds before values and edits are tried.
    pub fn odds(&self, candidate: &Candidate) -> f64 {
        let of_cell = |cell: &CellRef| {
            let facts = &self.facts[cell];
            let complexity = 1.0 + (facts.parts.max(1) as f64).ln();
            let pattern = if facts.breaks_pattern { PATTERN_BREAK } else { 1.0 };
            let warnings = if facts.warnings.is_empty() { 1.0 } else { HINT };
            BASE_ODDS * self.ochiai(*cell).max(MIN_OCHIAI) * complexity * pattern * warnings
        };
        // Copies were written once, so they share the odds of one formula.
        candidate.cells.iter().map(of_cell).sum::<f64>() / candidate.group_size as f64
    }

    fn reasons(&self, candidate: &Candidate, edit: Option<&Edit>) -> Vec<Reason> {
        let facts = &self.facts[&candidate.cells[0]];
        let mut reasons = Vec::from_iter(edit.map(|edit| {
            if edit.mends_all { Reason::Repair } else { Reason::PartialRepair(edit.repair.content.clone()) }
        }));
        reasons.extend(facts.breaks_pattern.then_some(Reason::BreaksPattern));
        reasons.extend((facts.parts == 0).then_some(Reason::NoFormula));
        reasons.extend(facts.warnings.iter().copied().map(Reason::Finding));
        reasons.extend((facts.parts >= LONG).then_some(Reason::Complex(facts.parts)));
        reasons.push(Reason::Spectrum { wrong: facts.wrong, right: facts.right });
        reasons.extend((candidate.group_size > 1).then(|| Reason::Copies(candidate.group_size - 1)));
        reasons
    }
}

/// Fills in the diagnoses, the ranking and the repairs.
pub fn rank(candidates: &Candidates, evidence: &Evidence, found: Vec<Found>, explanation: &mut Explanation) {
    let all = &candidates.all;
    let odds = |index: usize| {
        let factor = |edit: &Edit| if edit.mends_all { REPAIR } else { HINT };
        all[index].odds * evidence.edits.get(&index).map_or(1.0, factor)
    };
    // The group whose edit mends everything, for each of its cells.
    let mended = evidence.edits.iter().filter(|(index, edit)| edit.mends_all && all[**index].cells.len() > 1);
    let mended: BTreeMap<_, _> =
        mended.flat_map(|(&index, _)| all[index].cells.iter().map(move |&cell| (cell, index))).collect();

    for Found { candidates: chosen, cells, values } in found {
        let likelihood = chosen.iter().map(|&index| odds(index)).product();
        let mut diagnosis = Diagnosis { cells, faults: chosen.len(), values, likelihood };
        if let [cell] = diagnosis.cells[..] {
            // One edit of all copies is one explanation, so they share its weight.
            let share = |&group: &usize| odds(group) / all[group].cells.len() as f64;
            diagnosis.likelihood += mended.get(&cell).map_or(0.0, share);
        }
        diagnosis.likelihood /= if diagnosis.is_confirmed() { 1.0 } else { HINT };
        explanation.diagnoses.push(diagnosis);
    }
    let diagnoses = &mut explanation.diagnoses;
    let total: f64 = diagnoses.iter().map(|diagnosis| diagnosis.likelihood).sum();
    diagnoses.iter_mut().for_each(|diagnosis| diagnosis.likelihood /= total.max(f64::MIN_POSITIVE));
    diagnoses.sort_by(|a, b| b.likelihood.total_cmp(&a.likelihood).then_with(|| a.cells.cmp(&b.cells)));

    let mut shares = BTreeMap::<_, (f64, bool)>::new();
    for diagnosis in &explanation.diagnoses {
        for &cell in &diagnosis.cells {
            let (likelihood, is_confirmed) = shares.entry(cell).or_default();
            *likelihood += diagnosis.likelihood;
            *is_confirmed |= diagnosis.is_confirmed();
        }
    }
    for (index, candidate) in all.iter().enumerate().filter(|(_, candidate)| candidate.cells.len() == 1) {
        let cell = candidate.cells[0];
        let edit = evidence.edits.get(mended.get(&cell).unwrap_or(&index));
        let mut reasons = evidence.reasons(candidate, edit);
        match shares.get(&cell) {
            None if evidence.facts[&cell].wrong == 0 => continue,
            None => reasons.push(Reason::InNoDiagnosis),
            Some((_, false)) => reasons.push(Reason::Unconfirmed),
            Some(_) => {}
        }
        let likelihood = shares.get(&cell).map_or(0.0, |share| share.0.min(1.0));
        explanation.ranking.push(Suspect { cell, likelihood, ochiai: evidence.ochiai(cell), reasons });
    }
    // Ties keep the order of the candidates' own odds.
    explanation.ranking.sort_by(|a, b| b.likelihood.total_cmp(&a.likelihood));

    let mut repairs: Vec<_> = evidence.edits.iter().filter(|(_, edit)| edit.mends_all).collect();
    repairs.sort_by(|a, b| odds(*b.0).total_cmp(&odds(*a.0)));
    explanation.repairs = repairs.into_iter().map(|(_, edit)| edit.repair.clone()).collect();
}
