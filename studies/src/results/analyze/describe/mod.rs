//! Counting the columns that the study asks to see as figures.

mod answers;

use sheetlab_analysis::Group;
use sheetlab_reports::{Counts, DescribedColumn, DescribedGroup, Description, FigureKind, Report};

use super::{Outcomes, outcomes::can_forgive};
use crate::study::{Figure, Study, same_name};
use answers::{Categories, Entry};

/// Values outside a scale that a warning names.
const NAMED: usize = 5;

/// Adds the descriptions, and a warning for each column that could not be shown in full.
pub fn fill(report: &mut Report, study: &Study, outcomes: &Outcomes) {
    for figure in &study.figures {
        let (description, warnings) = describe(figure, report, outcomes);
        report.descriptions.push(description);
        report.warnings.extend(warnings);
    }
    // Nobody asked for this one, so it is shown only if nothing stands in its way.
    if let Some(figure) = confidence(study, outcomes)
        && let (description, warnings) = describe(&figure, report, outcomes)
        && warnings.is_empty()
    {
        report.descriptions.push(description);
    }
}

/// The answers on confidence, unless a figure of the study has them.
fn confidence(study: &Study, outcomes: &Outcomes) -> Option<Figure> {
    let column = &study.confidence.as_ref()?.column;
    let drawn =
        study.figures.iter().flat_map(|figure| &figure.columns).any(|(name, _)| same_name(name, column));
    let column = outcomes.given(column);
    (!drawn).then(|| Figure {
        name: "confidence-answers".to_owned(),
        title: "Answers on confidence".to_owned(),
        by_stratum: true,
        columns: vec![(column.clone(), column)],
        ..Figure::default()
    })
}

fn describe(figure: &Figure, report: &Report, outcomes: &Outcomes) -> (Description, Vec<String>) {
    let included: Vec<_> =
        report.participants.iter().map(|participant| participant.excluded.is_none()).collect();
    let categories = Categories::new(figure, &outcomes.table, &included);
    let mut description = Description::default();
    (description.name, description.title) = (figure.name.clone(), figure.title.clone());
    (description.kind, description.axis) = (figure.kind, figure.axis.clone());
    (description.range, description.thresholds) = (figure.range, figure.thresholds.clone());
    description.categories = categories.labels();
    description.forgives = report.forgives && figure.columns.iter().any(|(column, _)| can_forgive(column));

    let strata = report.strata.iter().filter(|_| figure.by_stratum);
    let groups: Vec<_> = strata.chain(report.groups()).collect();
    let mut warnings = Vec::new();
    for (name, label) in &figure.columns {
        let mut column = DescribedColumn::default();
        (column.column, column.label) = (name.clone(), label.clone());
        match categories.entries(&outcomes.table, name) {
            Ok(entries) => {
                column.groups =
                    groups.iter().map(|group| count(&description, group, report, &entries)).collect();
                warnings.extend(off_scale(name, report, &entries));
            }
            Err(problem) => {
                warnings.push(format!("The figure \"{}\" lacks a column: {problem}", figure.title));
                column.problem = Some(problem);
            }
        }
        description.columns.push(column);
    }
    (description, warnings)
}

fn count(description: &Description, of: &Counts, report: &Report, entries: &[Entry]) -> DescribedGroup {
    let mut group = DescribedGroup::default();
    (group.stratum, group.condition) = (of.stratum.clone(), of.condition.clone());
    group.counts = vec![0; description.categories.len()];
    let fits = |wanted: &Option<String>, own| wanted.is_none() || wanted == own;
    let mut numbers = Vec::new();
    for (participant, entry) in report.participants.iter().zip(entries) {
        if !fits(&of.stratum, &participant.stratum) || !fits(&of.condition, &participant.condition) {
            continue;
        }
        if description.kind == FigureKind::Pairs && participant.excluded.is_none() {
            group.by_member.push(if let Entry::Number(number) = entry { Some(*number) } else { None });
        }
        match entry {
            _ if participant.excluded.is_some() => group.excluded += 1,
            Entry::NoAnswer => group.no_answer += 1,
            Entry::OffScale(_) => group.off_scale += 1,
            Entry::Number(number) => numbers.push(*number),
            Entry::Categories(chosen) => {
                group.n += 1;
                chosen.iter().for_each(|&at| group.counts[at] += 1);
            }
        }
    }
    if description.kind.is_numeric() {
        let above = |(_, threshold): &(_, f64)| numbers.iter().filter(|number| *number > threshold).count();
        (group.n, group.counts) = (numbers.len(), description.thresholds.iter().map(above).collect());
        group.values =
            Some(Group::new(of.condition.as_deref().unwrap_or_default(), numbers.into_iter().map(Some)));
    }
    group
}

fn off_scale(column: &str, report: &Report, entries: &[Entry]) -> Option<String> {
    let found = report.participants.iter().zip(entries).filter_map(|(participant, entry)| match entry {
        Entry::OffScale(value) if participant.excluded.is_none() => {
            Some(format!("\"{value}\" ({})", participant.id))
        }
        _ => None,
    });
    let found: Vec<_> = found.collect();
    let more = if found.len() > NAMED { format!(" and {} more", found.len() - NAMED) } else { String::new() };
    (!found.is_empty()).then(|| {
        format!(
            "Outside the scale of the column \"{column}\", and left out of its figure only: {}{more}. \
             Correct the table or the scale.",
            found[..found.len().min(NAMED)].join(", ")
        )
    })
}
