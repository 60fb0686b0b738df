//! The `[[hypothesis]]` tables.

use sheetlab_analysis::{Alternative, Hypothesis};

use super::{
    Plan, exclusions,
    keys::{self, Direction},
};
use crate::study::{Problems, require_distinct, same_name};

pub(super) fn read(plan: &Plan, problems: &mut Problems) -> Vec<(String, Hypothesis)> {
    let tables = &plan.file.hypothesis;
    require_distinct(tables.iter().map(|table| &table.name), "hypothesis", problems);
    tables.iter().map(|table| (table.name.to_string(), read_one(table, plan, problems))).collect()
}

fn read_one(table: &keys::Hypothesis, plan: &Plan, problems: &mut Problems) -> Hypothesis {
    let compare = match (&table.compare, &table.by) {
        (Some(names), Some(column)) => plan.values_of(column, names, problems),
        (Some(names), None) => plan.compared(names, problems),
        (None, Some(column)) => {
            problems.error(column.span(), "`by` needs `compare`", "name the column's values to compare");
            Vec::new()
        }
        (None, None) => Vec::new(),
    };
    let mut hypothesis = Hypothesis::about(&plan.column(&table.outcome, "outcome", problems), compare);
    hypothesis.label = table.label.clone().filter(|label| !label.trim().is_empty());
    hypothesis.by = table.by.as_ref().map(|name| plan.column(name, "column", problems));
    hypothesis.paired_with = table.paired_with.as_ref().map(|name| plan.column(name, "column", problems));
    hypothesis.covariates =
        table.covariates.iter().map(|name| plan.column(name, "covariate", problems)).collect();
    hypothesis.against = table.against.as_ref().map(|value| *value.get_ref());
    hypothesis.test = table.test.as_ref().map(|method| *method.get_ref());
    hypothesis.alpha = table.alpha.as_ref().map_or(hypothesis.alpha, |alpha| *alpha.get_ref());
    hypothesis.direction = match table.direction.as_ref().map(|direction| direction.get_ref()) {
        None | Some(Direction::TwoSided) => Alternative::TwoSided,
        Some(Direction::Less) => Alternative::Less,
        Some(Direction::Greater) => Alternative::Greater,
    };
    hypothesis.exploratory = table.exploratory;
    hypothesis.exclude = exclusions::read(&table.exclude, plan, problems);
    check(table, &hypothesis, plan.has_attempts(), problems);
    hypothesis
}

/// Whether the keys fit together.
fn check(table: &keys::Hypothesis, hypothesis: &Hypothesis, has_attempts: bool, problems: &mut Problems) {
    match &table.against {
        Some(value) if hypothesis.is_between_groups() => {
            let help = "name one condition in `compare`, or leave `compare` out to test everyone";
            problems.error(value.span(), "only one group can be compared with a fixed value", help);
        }
        Some(value) if !value.get_ref().is_finite() => {
            problems.error(value.span(), "a number is needed here", "")
        }
        None if !hypothesis.is_between_groups() && table.paired_with.is_none() => {
            let help = "name two conditions in `compare`, a value in `against` or a column in `paired_with`";
            problems.error(table.name.span(), "the hypothesis has nothing to compare with", help);
        }
        _ => {}
    }
    for name in table.paired_with.iter().chain(&table.covariates).chain(&table.by) {
        if same_name(name.get_ref(), &hypothesis.outcome) {
            problems.error(name.span(), format!("`{name}` is the outcome itself"), "name another column");
        }
    }
    let possible = hypothesis.possible_tests(has_attempts);
    if let Some(covariate) = table.covariates.first().filter(|_| possible.is_empty()) {
        let help = "name two or more conditions in `compare`";
        problems.error(covariate.span(), "covariates adjust a comparison of conditions", help);
    } else if let Some(test) = table.test.as_ref().filter(|test| !possible.contains(test.get_ref())) {
        let names: Vec<_> = possible.iter().map(|method| format!("`{method}`")).collect();
        let message = match hypothesis.possible_tests(!has_attempts).contains(test.get_ref()) {
            true if has_attempts => {
                format!("the test `{test}` would treat one participant's attempts as independent")
            }
            true => format!("the test `{test}` needs several tasks for each participant"),
            false => format!("the test `{test}` does not suit this hypothesis"),
        };
        problems.error(test.span(), message, format!("choose from {}", names.join(", ")));
    }
    let is_one_sided = hypothesis.direction != Alternative::TwoSided;
    if let Some(direction) = table.direction.as_ref().filter(|_| is_one_sided && hypothesis.compare.len() > 2)
    {
        let help = "write a hypothesis for each pair that has one";
        problems.error(direction.span(), "more than two conditions have no direction", help);
    }
    if let Some(alpha) = table.alpha.as_ref().filter(|_| !(hypothesis.alpha > 0.0 && hypothesis.alpha < 0.5))
    {
        problems.error(alpha.span(), "alpha must lie between 0 and 0.5", "write 5% as 0.05");
    }
}
