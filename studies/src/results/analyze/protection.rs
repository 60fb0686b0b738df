//! What inspection finds and what became of the seeded faults: columns of `outcomes.csv`, and counts for the report.

use std::collections::BTreeSet;

use sheetlab_model::{Fate, RuleId, Verdict};
use sheetlab_reports::{Alarms, FaultFates, Flagged, GroupAlarms, Participant, Report};

use crate::{
    grading::grades::{FindingCounts, Grades, Inspected},
    study::{Study, same_name},
};

type Filter = fn(RuleId) -> bool;

/// The open findings under a participant's own condition, by kind.
const KINDS: [(&str, Filter); 5] = [
    ("findings", RuleId::is_alarm),
    ("static_findings", RuleId::is_static),
    ("scenario_findings", |rule| rule == RuleId::Scenario),
    ("validation_findings", |rule| rule == RuleId::Validation),
    ("outdated_scenarios", |rule| rule == RuleId::OutdatedScenario),
];

fn total(counts: &FindingCounts, is_wanted: Filter) -> usize {
    counts.iter().filter(|(rule, _)| is_wanted(**rule)).map(|(_, count)| count).sum()
}

/// The columns for a study with these conditions and faults.
pub fn columns<'a>(conditions: &[&'a str], faults: &[&'a str]) -> Vec<String> {
    let kinds = KINDS.iter().filter(|_| !conditions.is_empty()).map(|(name, _)| (*name).to_owned());
    let shown = conditions.iter().map(|condition| format!("findings_if_{condition}"));
    let fixed = (!faults.is_empty()).then(|| "faults_fixed".to_owned());
    kinds.chain(shown).chain(fixed).chain(faults.iter().map(|fault| format!("fixed_{fault}"))).collect()
}

/// One participant's values for [`columns`], all empty without a decided grade.
pub fn row(study: &Study, grades: &Grades, inspected: Option<&Inspected>, own: Option<&str>) -> Vec<String> {
    let under = |condition: &str, is_wanted| {
        let has_it = |names: &[String]| names.iter().any(|name| same_name(name, condition));
        let index = grades.basis.inspections.iter().position(|inspection| has_it(&inspection.conditions));
        inspected.map(|inspected| index.map_or(0, |index| total(&inspected.findings[index], is_wanted)))
    };
    let own = own.and_then(|own| study.conditions.iter().find(|condition| same_name(&condition.name, own)));
    let kinds = KINDS.iter().filter(|_| !study.conditions.is_empty());
    let kinds = kinds.map(|&(_, is_wanted)| under(&own?.name, is_wanted));
    let shown = study.conditions.iter().map(|condition| under(&condition.name, RuleId::is_alarm));
    let fates = inspected.map_or(&[][..], |inspected| &inspected.fates);
    let fixed = (0..study.faults.len()).map(|fault| match fates.get(fault)? {
        Fate::Fixed => Some(1),
        Fate::Left | Fate::Rewritten => Some(0),
        Fate::Unknown => None,
    });
    // The sum is unknown while any of its terms is.
    let sum = (!study.faults.is_empty()).then(|| fixed.clone().sum::<Option<usize>>());
    let values = kinds.chain(shown).chain(sum).chain(fixed);
    values.map(|value| value.map(|count| count.to_string()).unwrap_or_default()).collect()
}

pub fn fill(report: &mut Report, study: &Study, grades: &Grades) {
    let faults = || study.faults.iter().map(|fault| fault.get_ref());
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
