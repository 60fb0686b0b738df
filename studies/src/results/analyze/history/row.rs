//! One attempt's outcomes.

use super::{Row, minutes};
use crate::{
    grading::history::{First, History, ShownFinding, State, Time},
    study::{
        Task,
        columns::{self, REACHED_CORRECT, TO_CORRECT},
    },
};

fn capped(time: Option<Time>, cap: Time) -> Time {
    time.unwrap_or(cap).min(cap)
}

/// Unknown if the undecided moments make a difference.
fn exact(First { earliest, latest }: First, cap: Time) -> Option<String> {
    (capped(earliest, cap) == capped(latest, cap)).then(|| minutes(capped(latest, cap)))
}

pub fn of(history: &History, task: &Task, cap: Time) -> Row {
    let mut values = Vec::new();
    type IsCorrect = fn(&State) -> bool;
    let ways: [(&str, IsCorrect); 2] =
        [("", State::is_correct), ("strict_", |state| state.is_strictly_correct)];
    for (way, is_correct) in ways {
        let first = history.first(|state| Some(is_correct(state)));
        let [possibly, surely] = [first.earliest, first.latest].map(|time| capped(time, cap) < cap);
        let own = [
            (format!("{way}{REACHED_CORRECT}"), (possibly == surely).then(|| u8::from(surely).to_string())),
            (format!("{way}{TO_CORRECT}"), exact(first, cap)),
            (format!("{way}{TO_CORRECT}_earliest"), Some(minutes(capped(first.earliest, cap)))),
            (format!("{way}{TO_CORRECT}_latest"), Some(minutes(capped(first.latest, cap)))),
        ];
        values.extend(own);
    }
    for fault in task.faults.iter().map(|fault| &fault.get_ref().id) {
        let first = history.first(|state| state.fixed.get(fault).copied());
        values.push((columns::to_fix(fault), exact(first, cap)));
    }
    let clock = [Some(history.worked), history.away, Some(history.undecided())].map(|time| time.map(minutes));
    values.extend(columns::CLOCK.map(str::to_owned).into_iter().zip(clock));
    values.extend(columns::FAULTS_MADE.map(str::to_owned).into_iter().zip(faults_made(history, cap)));
    let reactions = history.findings.iter().flat_map(|findings| reactions(findings, cap));
    values.extend(columns::REACTIONS.map(str::to_owned).into_iter().zip(reactions));
    values.into_iter().filter_map(|(column, value)| Some((column, value?))).collect()
}

/// Without a grade of the last workbook, any fault may have been made or mended.
fn faults_made(history: &History, cap: Time) -> [Option<String>; columns::FAULTS_MADE.len()] {
    if history.last().is_none() {
        return Default::default();
    }
    let (made, first) = (&history.faults_made, history.faults_made.first());
    let first =
        First { earliest: first.map(|fault| fault.made_earliest), latest: first.map(|fault| fault.made) };
    let stayed = made.iter().filter(|fault| fault.mended.is_none()).count();
    [Some(made.len().to_string()), Some(stayed.to_string()), exact(first, cap)]
}

fn reactions(findings: &[ShownFinding], cap: Time) -> [Option<String>; columns::REACTIONS.len()] {
    let count =
        |holds: fn(&ShownFinding) -> bool| Some(findings.iter().filter(|one| holds(one)).count().to_string());
    let wait = |one: &ShownFinding| capped(one.reaction().map(|time| time.since(one.shown)), cap).minutes();
    let mut waits = Vec::from_iter(findings.iter().map(wait));
    waits.sort_by(f64::total_cmp);
    let median = (!waits.is_empty()).then(|| waits[(waits.len() - 1) / 2].midpoint(waits[waits.len() / 2]));
    [
        count(|_| true),
        count(|one| one.edited.is_some()),
        count(|one| one.gone.is_some()),
        count(|one| one.later.or(one.false_alarm).is_some()),
        count(|one| one.reaction().is_none()),
        median.map(|median| minutes(Time::of_minutes(median))),
    ]
}

/// The lowest and highest value of the columns that have any.
pub fn ranges(task: &Task, cap: Time) -> impl Iterator<Item = (String, [f64; 2])> {
    columns::of_history(task).into_iter().filter_map(move |column| {
        match column.trim_start_matches("strict_") {
            REACHED_CORRECT => Some((column, [0.0, 1.0])),
            name if name.starts_with("capped_") => Some((column, [0.0, cap.minutes()])),
            _ => None,
        }
    })
}
