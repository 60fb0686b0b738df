//! The counts of a fault-finding task.

use std::collections::BTreeMap;

use anyhow::Result;
use indexmap::IndexSet;
use sheetlab_analysis::{ConfidenceScale, Design, SelfAssessment, calibration, proportion, self_assessment};
use sheetlab_model::Detection;
use sheetlab_reports::{DetectionRates, FaultFinding, Finders, Report};

use super::Outcomes;
use crate::{
    grading::grades::StudyGrades,
    study::{Task, columns},
};

/// The kind of a fault without an operator.
const NO_KIND: &str = "other";

/// `None` for another kind of task. The report already has the task's attempts and conditions.
pub fn summarise(
    report: &Report,
    all: &StudyGrades,
    outcomes: &Outcomes,
    task: &Task,
) -> Option<FaultFinding> {
    task.finding.as_ref()?;
    let mut found = FaultFinding::default();
    for fault in task.faults.iter().map(|fault| fault.get_ref()) {
        let kind = fault.operator.map_or(NO_KIND.to_owned(), |operator| operator.label());
        found.faults.push((fault.id.clone(), fault.cell.clone(), kind));
    }
    found.kinds =
        IndexSet::<_>::from_iter(found.faults.iter().map(|(.., kind)| kind.clone())).into_iter().collect();

    let scores = |condition: Option<&str>| {
        let counted = report.participants.iter().filter(|who| who.excluded.is_none());
        let members = counted.filter(|who| condition.is_none() || who.condition.as_deref() == condition);
        Vec::from_iter(members.filter_map(|who| who.detection.as_ref()))
    };
    found.everyone = finders("everyone", &scores(None), &found);
    if report.conditions.len() > 1 {
        let names = report.conditions.iter().filter_map(|group| group.condition.as_deref());
        found.conditions = names.map(|name| finders(name, &scores(Some(name)), &found)).collect();
    }
    let mut alarms = BTreeMap::new();
    for cell in scores(None).into_iter().flat_map(|score| &score.false_alarms) {
        *alarms.entry(cell.clone()).or_insert(0) += 1;
    }
    found.false_alarms = alarms.into_iter().collect();
    found.false_alarms.sort_by_key(|(_, count)| std::cmp::Reverse(*count));

    if let Some(scale) = &all.study.confidence {
        let rows = all.attempts().into_iter().enumerate().filter(|(_, attempt)| attempt.task.id == task.id);
        let rows = Vec::from_iter(rows.map(|(row, _)| row));
        found.confidence_problem =
            add_confidence(&mut found, scale, outcomes, &rows).err().map(|error| error.to_string());
    }
    Some(found)
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0_u32), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}

/// How many of those for whom it is known say yes.
fn share(answers: impl Iterator<Item = bool>) -> [usize; 2] {
    answers.fold([0, 0], |[yes, all], answer| [yes + usize::from(answer), all + 1])
}

fn finders(name: &str, scores: &[&Detection], found: &FaultFinding) -> Finders {
    let mut finders = Finders::default();
    finders.scored = scores.len();
    finders.recall = mean(scores.iter().filter_map(|score| score.recall()));
    finders.precision = mean(scores.iter().filter_map(|score| score.precision()));
    finders.false_alarms = mean(scores.iter().map(|score| score.false_alarms.len() as f64));
    finders.silent = scores.iter().filter(|score| score.reported() == 0).count();
    let by_fault =
        found.faults.iter().map(|(id, ..)| share(scores.iter().filter_map(|score| score.has_found(id))));
    let found_all = share(scores.iter().filter_map(|score| score.has_found_all()));
    finders.rates = rates(name, &Vec::from_iter(by_fault), found_all, found);
    finders
}

fn rates(name: &str, by_fault: &[[usize; 2]], found_all: [usize; 2], found: &FaultFinding) -> DetectionRates {
    let sum = |kind: Option<&String>| {
        let of_kind =
            by_fault.iter().zip(&found.faults).filter(|(_, (.., own))| kind.is_none_or(|kind| kind == own));
        of_kind.fold([0, 0], |[yes, all], (counts, _)| [yes + counts[0], all + counts[1]])
    };
    let mut rates = DetectionRates::default();
    rates.name = name.to_owned();
    rates.by_fault = by_fault.iter().map(|&[yes, all]| ([yes, all], proportion(yes, all))).collect();
    rates.by_kind = found.kinds.iter().map(|kind| sum(Some(kind))).collect();
    (rates.overall, rates.found_all) = (sum(None), found_all);
    rates
}

/// Finding a fault takes the place that a correct workbook has in other tasks. `rows` are the task's.
fn add_confidence(
    found: &mut FaultFinding,
    scale: &ConfidenceScale,
    outcomes: &Outcomes,
    rows: &[usize],
) -> Result<()> {
    let (table, mut scale, mut design) = (outcomes.table.only_rows(rows)?, scale.clone(), Design::default());
    (scale.column, scale.compare) = (outcomes.given(&scale.column), None);
    design.exclude.clone_from(&outcomes.design.exclude);
    let counts = |column: &str| {
        let all: SelfAssessment =
            self_assessment(&table, &design, &scale, column)?.pooled.pop().unwrap_or_default();
        let pairs =
            [(all.confident_correct, all.confident_wrong), (all.unconfident_correct, all.unconfident_wrong)];
        anyhow::Ok(pairs.map(|(found, missed)| [found, found + missed]))
    };
    let by_fault =
        found.faults.iter().map(|(id, ..)| counts(&columns::found(id))).collect::<Result<Vec<_>>>()?;
    let found_all = counts(columns::FOUND_ALL)?;
    for (group, name) in ["confident", "unconfident"].into_iter().enumerate() {
        let own = Vec::from_iter(by_fault.iter().map(|counts| counts[group]));
        found.by_confidence.push(rates(name, &own, found_all[group], found));
    }
    found.auc =
        calibration(&table, &design, &scale, columns::FOUND_ALL)?.separation.pop().and_then(|all| all.auc);
    Ok(())
}
