//! What inspection finds and what became of the seeded faults: columns of `outcomes.csv`, and counts for the report.

use std::collections::BTreeSet;

use sheetlab_model::{Fate, RuleId, Verdict};
use sheetlab_reports::{Alarms, FaultFates, Flagged, GroupAlarms, Participant, Report};

use super::outcomes::Row;
use crate::{
    grading::grades::{FindingCounts, GradedAttempt, Grades},
    study::{Condition, Task, columns, same_name},
};

type Filter = fn(RuleId) -> bool;

/// What each of [`columns::FINDINGS`] counts.
const KINDS: [Filter; columns::FINDINGS.len()] = [
    RuleId::is_alarm,
    RuleId::is_static,
    |rule| rule == RuleId::Scenario,
    |rule| rule == RuleId::Validation,
    |rule| rule == RuleId::OutdatedScenario,
];

fn total(counts: &FindingCounts, is_wanted: Filter) -> usize {
    counts.iter().filter(|(rule, _)| is_wanted(**rule)).map(|(_, count)| count).sum()
}

/// An attempt's findings and the fates of its faults. Without a decided grade, none is known.
pub fn row(attempt: &GradedAttempt) -> Row {
    let GradedAttempt { task, grades, graded, .. } = attempt;
    let Some(inspected) = &graded.inspected else { return Row::new() };
    let under = |condition: &Condition, is_wanted| {
        let index = grades
            .basis
            .inspections
            .iter()
            .position(|inspection| inspection.conditions.contains(&condition.name));
        index.map_or(0, |index| total(&inspected.findings[index], is_wanted))
    };
    let mut counts = Vec::new();
    for condition in &task.conditions {
        counts.push((columns::findings_if(&condition.name), Some(under(condition, RuleId::is_alarm))));
        if attempt.condition().is_some_and(|own| same_name(own, &condition.name)) {
            let kinds = columns::FINDINGS.into_iter().zip(KINDS);
            counts.extend(
                kinds.map(|(column, is_wanted)| (column.to_owned(), Some(under(condition, is_wanted)))),
            );
        }
    }
    let fixed = (0..task.faults.len()).map(|fault| match inspected.fates.get(fault)? {
        Fate::Fixed => Some(1),
        Fate::Left | Fate::Rewritten => Some(0),
        Fate::Unknown => None,
    });
    // The sum is unknown while any of its terms is.
    counts.push((
        columns::FAULTS_FIXED.to_owned(),
        fixed.clone().sum::<Option<usize>>().filter(|_| !task.faults.is_empty()),
    ));
    counts.extend(task.faults.iter().map(|fault| columns::fixed(&fault.get_ref().id)).zip(fixed));
    counts.into_iter().filter_map(|(column, count)| Some((column, count?.to_string()))).collect()
}

pub fn fill(report: &mut Report, task: &Task, grades: &Grades) {
    let faults = || task.faults.iter().map(|fault| fault.get_ref());
    for (participant, graded) in report.participants.iter_mut().zip(&grades.participants) {
        let fates = graded.inspected.iter().flat_map(|inspected| &inspected.fates);
        participant.faults = faults().map(|fault| fault.id.clone()).zip(fates.copied()).collect();
    }
    let counted =
        report.participants.iter().zip(&grades.participants).filter(|(who, _)| who.excluded.is_none());
    let counted: Vec<_> =
        counted.filter_map(|(who, graded)| Some((who, graded.inspected.as_ref()?))).collect();
    let conditions: Vec<_> = report.conditions.iter().map(|group| group.condition.clone()).collect();
    let members = |condition: &Option<String>| {
        Vec::from_iter(
            counted.iter().copied().filter(|(who, _)| condition.is_none() || who.condition == *condition),
        )
    };

    let alarms = |name: &str, index: usize, is_wanted: &dyn Fn(RuleId) -> bool| {
        let mut in_solution = grades.basis.inspections[index].in_solution.clone();
        in_solution.retain(|rule, _| is_wanted(*rule));
        let mut alarms = Alarms::default();
        (alarms.name, alarms.in_solution) = (name.to_owned(), in_solution.values().sum());
        for condition in [&None].into_iter().chain(&conditions) {
            let mut group = GroupAlarms::default();
            group.condition = condition.clone();
            for (who, inspected) in members(condition) {
                if let Some(flagged) = kind_of(who, &mut group) {
                    let found = || inspected.findings[index].iter().filter(|(rule, _)| is_wanted(**rule));
                    flagged.of += 1;
                    flagged.any += usize::from(found().next().is_some());
                    flagged.beyond_solution +=
                        usize::from(found().any(|(rule, count)| count > in_solution.get(rule).unwrap_or(&0)));
                }
            }
            alarms.groups.push(group);
        }
        alarms
    };
    let (mut inspections, mut rules, mut seen) = (Vec::new(), Vec::new(), BTreeSet::new());
    for (index, inspection) in grades.basis.inspections.iter().enumerate() {
        inspections.push(alarms(&inspection.name, index, &RuleId::is_alarm));
        let found = counted.iter().flat_map(|(_, inspected)| inspected.findings[index].keys().copied());
        for rule in
            BTreeSet::from_iter(found).into_iter().filter(|&rule| rule.is_alarm() && seen.insert(rule))
        {
            rules.push(alarms(rule.as_str(), index, &|other| other == rule));
        }
    }

    let groups = if conditions.is_empty() { vec![None] } else { conditions.clone() };
    let fates = faults().enumerate().map(|(index, fault)| {
        let mut fates = FaultFates::new(fault.id.clone(), fault.cell.clone());
        fates.is_forgiven = counted.iter().any(|(who, found)| {
            let needs_variant = who.tally().is_some_and(|tally| tally.strict_wrong_outputs > 0);
            who.verdict() == Verdict::Correct && needs_variant && found.fates.get(index) == Some(&Fate::Left)
        });
        for condition in &groups {
            let members = members(condition);
            let count =
                |fate| members.iter().filter(|(_, found)| found.fates.get(index) == Some(&fate)).count();
            fates.groups.push((condition.as_deref().unwrap_or("everyone").to_owned(), Fate::ALL.map(count)));
        }
        fates
    });
    report.protection.faults = fates.collect();
    (report.protection.inspections, report.protection.rules) = (inspections, rules);
}

/// A workbook that is correct only because a fault is forgiven is of neither kind.
fn kind_of<'a>(who: &Participant, group: &'a mut GroupAlarms) -> Option<&'a mut Flagged> {
    match (who.verdict(), who.tally()?.strict_wrong_outputs) {
        (Verdict::Wrong, _) => Some(&mut group.wrong),
        (_, 0) => Some(&mut group.strictly_correct),
        _ => None,
    }
}
