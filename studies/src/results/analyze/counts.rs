//! Counting grades by condition and stratum.

use std::collections::BTreeSet;

use sheetlab_model::{CellId, Verdict};
use sheetlab_reports::{Counts, Participant, Report};

/// Fills in the report's counts from the participants who are not excluded.
/// Conditions come in the order `declared`, then by name.
pub fn fill(report: &mut Report, declared: &[&str]) {
    let everyone = &report.participants;
    let mut conditions = names(everyone, |participant| &participant.condition);
    conditions.sort_by_key(|name| place(name, declared));
    let strata = names(everyone, |participant| &participant.stratum);

    let most_outputs = report.tasks.iter().map(|task| task.outputs).fold(report.outputs.len(), usize::max);
    let group = |stratum: Option<&str>, condition: Option<&str>| {
        let fits = |wanted: Option<&str>, own: &Option<String>| wanted.is_none() || wanted == own.as_deref();
        let members = everyone.iter().filter(|p| fits(stratum, &p.stratum) && fits(condition, &p.condition));
        let mut counts = count(members.filter(|p| p.excluded.is_none()), &report.outputs, most_outputs);
        (counts.stratum, counts.condition) = (stratum.map(str::to_owned), condition.map(str::to_owned));
        counts
    };
    let within = |stratum| conditions.iter().map(|name| group(stratum, Some(name))).collect::<Vec<_>>();
    report.everyone = group(None, None);
    report.conditions = within(None);
    if strata.len() > 1 {
        let split =
            |name| if conditions.is_empty() { vec![group(Some(name), None)] } else { within(Some(name)) };
        report.strata = strata.into_iter().flat_map(split).collect();
    }
}

/// Where a condition comes in tables: those that the study does not declare come last.
pub fn place(condition: &str, declared: &[&str]) -> usize {
    declared.iter().position(|known| *known == condition).unwrap_or(usize::MAX)
}

fn names(participants: &[Participant], of: fn(&Participant) -> &Option<String>) -> Vec<&str> {
    let names: BTreeSet<_> =
        participants.iter().filter_map(|participant| of(participant).as_deref()).collect();
    let mut names = Vec::from_iter(names);
    names.sort_by_key(|name| (name.starts_with('('), name.to_lowercase()));
    names
}

fn count<'a>(
    participants: impl Iterator<Item = &'a Participant>,
    outputs: &[CellId],
    most_outputs: usize,
) -> Counts {
    let mut counts = Counts::default();
    counts.by_wrong_outputs = vec![0; most_outputs + 1];
    counts.by_output = vec![0; outputs.len()];
    for participant in participants {
        counts.participants += 1;
        *match participant.verdict() {
            Verdict::Correct => &mut counts.correct,
            Verdict::Wrong => &mut counts.wrong,
            Verdict::Scored => &mut counts.scored,
            Verdict::Review => &mut counts.review,
            Verdict::Unreadable => &mut counts.unreadable,
            Verdict::Missing => &mut counts.missing,
        } += 1;
        let Some(tally) = participant.tally() else { continue };
        counts.strictly_correct += usize::from(tally.strict_wrong_outputs == 0);
        let wrong: BTreeSet<_> = tally.wrong_outputs.iter().collect();
        counts.by_wrong_outputs[wrong.len().min(most_outputs)] += 1;
        for (count, output) in counts.by_output.iter_mut().zip(outputs) {
            *count += usize::from(wrong.contains(output));
        }
    }
    counts
}
