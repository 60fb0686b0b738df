//! Mistakes in the order of the steps, and in the columns that they fill.

use super::{Kind, Period, Step, Way};
use crate::study::{
    Condition, Problems, Task, columns, file::StudyFile, hosted::COMPLETED, same_name, triage,
};

pub fn check(
    way: &Way,
    keys: &StudyFile,
    (conditions, tasks): (&[Condition], &[Task]),
    problems: &mut Problems,
) {
    let periods = Period::possible(conditions, tasks);
    order(way, problems);
    for period in &periods {
        one_task(way, period, problems);
    }
    distinct_columns(way, (keys, tasks), &periods, problems);
    let scored = keys.pretest.iter().flat_map(|pretest| &pretest.question).map(|question| &question.column);
    let needed = Vec::from_iter(scored.chain(keys.assignment.iter().flat_map(|rules| &rules.balance)));
    for column in way.steps.iter().skip(way.before_assignment().count()).flat_map(Step::columns) {
        if needed.iter().any(|needed| same_name(needed.get_ref(), column.get_ref())) {
            problems.error(
                column.span(),
                format!("the assignment needs `{column}`"),
                "ask for it before the assignment",
            );
        }
    }
}

fn order(way: &Way, problems: &mut Problems) {
    let is_assignment = |step: &Step| matches!(step.kind, Kind::Assignment { .. });
    let is_end = |step: &Step| matches!(step.kind, Kind::End(_));
    for (at, step) in way.steps.iter().enumerate() {
        let earlier = &way.steps[..at];
        let (message, help) = if step.needs_place() && !earlier.iter().any(is_assignment) {
            ("this step needs the participant's condition", "move it below the assignment")
        } else if is_assignment(step) && earlier.iter().any(is_assignment) {
            ("people are assigned only once", "remove this step")
        } else if earlier.iter().any(|other| is_end(other) && (other.conditions.is_empty() || !is_end(step)))
        {
            ("this step comes after the end", "move it up")
        } else if step.each_task
            && earlier.iter().rev().skip_while(|other| other.each_task).any(|other| other.each_task)
        {
            (
                "the steps that are taken for each task must follow one another",
                "give those between them `each_task = true`",
            )
        } else {
            continue;
        };
        problems.error(step.span.clone(), message, help);
    }
}

fn one_task(way: &Way, period: &Period, problems: &mut Problems) {
    let all = || way.steps.iter().filter(|step| step.is_task());
    let task = period.task.name.as_ref().map_or("the task".to_owned(), |name| format!("the task `{name}`"));
    let whose = period.condition.map(|name| format!(" in the condition `{name}`")).unwrap_or_default();
    match (&Vec::from_iter(all().filter(|step| step.applies_to(period)))[..], all().next()) {
        ([], Some(first)) => {
            problems.error(
                first.span.clone(),
                format!("no step gives {task}{whose}"),
                "add a step of the kind `task`",
            );
        }
        ([_, second, ..], _) => {
            let help = "tell the steps apart with `conditions` or `tasks`";
            problems.error(second.span.clone(), format!("two steps give {task}{whose}"), help);
        }
        _ => {}
    }
}

/// Two steps may fill one column only if no row of the table gets both.
fn distinct_columns(
    way: &Way,
    (keys, tasks): (&StudyFile, &[Task]),
    periods: &[Period],
    problems: &mut Problems,
) {
    let mut reserved = columns::graded(tasks);
    reserved.extend([triage::SCORE, triage::TRACK, triage::CONDITION, COMPLETED].map(str::to_owned));
    let of_table = keys.participants.iter().flat_map(|table| table.id.iter().chain(&table.condition));
    reserved.extend(of_table.map(ToString::to_string));
    let filled =
        Vec::from_iter(way.steps.iter().flat_map(|step| step.columns().map(move |column| (step, column))));
    for (at, &(step, column)) in filled.iter().enumerate() {
        let meets = |other: &Step| {
            other.each_task != step.each_task
                || (!step.each_task && tasks.len() > 1)
                || periods.iter().any(|period| step.applies_to(period) && other.applies_to(period))
        };
        let is_same = |name: &String| same_name(name, column.get_ref());
        if reserved.iter().any(is_same)
            || filled[..at].iter().any(|(other, name)| is_same(name.get_ref()) && meets(other))
        {
            problems.error(column.span(), format!("the column `{column}` is taken"), "choose another name");
        }
    }
}
