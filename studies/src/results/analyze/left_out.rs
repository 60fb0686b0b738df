//! Who is left out: by the study's rules, or by a slip in the participants' table.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};
use indexmap::IndexSet;
use sheetlab_analysis::{Criterion, Design, Exclusion, Table};
use sheetlab_model::ParticipantId;
use sheetlab_reports::{AppliedExclusion, Report, Unassigned};

use super::Outcomes;
use crate::{
    grading::grades::{Grades, Unworked},
    study::{Study, Task, same_name},
};

/// Marks the excluded participants, and notes whom each rule meets. `rows` has the row of each in the outcomes.
pub fn exclude(report: &mut Report, outcomes: &Outcomes, rows: &[usize]) -> Result<()> {
    let rules = &outcomes.design.exclude;
    let reasons = Exclusion::reasons(rules, &outcomes.table).context("an exclusion cannot be applied")?;
    for (participant, &row) in report.participants.iter_mut().zip(rows) {
        participant.excluded = reasons[row].map(str::to_owned);
    }
    for rule in rules {
        let applies = rule.applies(&outcomes.table)?;
        let met = report.participants.iter().zip(rows).filter(|(_, row)| applies[**row]);
        let participants =
            Vec::from_iter(IndexSet::<_>::from_iter(met.map(|(participant, _)| participant.id.clone())));
        report.exclusions.push(AppliedExclusion::new(rule.clone(), participants));
    }
    Ok(())
}

/// Notes who handed in the handout as it was, and who handed in the same file as another. The excluded need no care.
pub fn note_unworked(report: &mut Report, task: &Task, grades: &Grades) -> Result<()> {
    let own = report.participants.iter().filter(|who| who.task.is_none() || who.task == task.name);
    let included =
        HashMap::<_, _>::from_iter(own.filter(|who| who.excluded.is_none()).map(|who| (&who.id, who)));
    let labels =
        |ids: &[&ParticipantId]| Vec::from_iter(ids.iter().filter_map(|id| Some(included.get(id)?.label())));
    let unworked = Unworked::among(task, grades)?;
    report.untouched.extend(labels(&unworked.untouched));
    report.identical.extend(unworked.identical.iter().map(|ids| labels(ids)).filter(|group| group.len() > 1));
    Ok(())
}

/// Those whose condition is empty or looks like a slip.
pub fn unassigned(report: &Report, study: &Study, declared: &[&str]) -> Vec<Unassigned> {
    let compared = study.hypotheses.iter().flat_map(|(_, hypothesis)| &hypothesis.compare);
    let compared: Vec<_> = compared.map(String::as_str).collect();
    // Without declared conditions, only a near miss of a compared one can be told from a further condition.
    let is_slip = |name: &str| match declared {
        [] => {
            let is_near = |known: &&str| {
                strsim::damerau_levenshtein(&known.to_lowercase(), &name.to_lowercase()) * 4 <= known.len()
            };
            !compared.iter().any(|known| same_name(known, name)) && compared.iter().any(is_near)
        }
        _ => !declared.contains(&name),
    };
    let included = report.participants.iter().filter(|participant| participant.excluded.is_none());
    let unassigned = included.filter_map(|participant| {
        let given = Some(participant.condition.as_deref()?).filter(|name| *name != Design::NO_CONDITION);
        let unassigned = Unassigned::new(participant.id.clone(), given.map(str::to_owned));
        given.is_none_or(is_slip).then_some(unassigned)
    });
    // Someone without a condition lacks it in each of their attempts.
    let mut named = HashSet::new();
    unassigned.filter(|one| named.insert(one.participant.clone())).collect()
}

/// Ids in exclusions that are nobody's. A study without a participants' table knows its ids only now.
pub fn unknown_ids<'a>(report: &Report, study: &'a Study) -> Vec<&'a str> {
    let rules = study.exclusions.iter().chain(study.hypotheses.iter().flat_map(|(_, own)| &own.exclude));
    let ids = rules.flat_map(|rule| match &rule.criterion {
        Criterion::Participants(ids) => &ids[..],
        _ => &[],
    });
    let known: HashSet<_> = report.participants.iter().map(|known| Table::fold(known.id.as_str())).collect();
    ids.map(String::as_str).filter(|id| !known.contains(&Table::fold(id))).collect()
}
