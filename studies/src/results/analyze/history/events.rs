//! `events.csv`: what happened in each attempt, and when.

use sheetlab_analysis::to_csv;
use sheetlab_model::CellId;

use super::{Histories, minutes};
use crate::{
    grading::{
        grades::StudyGrades,
        history::{History, State, Time},
    },
    study::columns,
};

const HEADER: [&str; 6] = ["minutes", "event", "number", "subject", "cell", "minutes_after"];

#[derive(Default, Clone)]
struct Event {
    time: Time,
    name: &'static str,
    /// Ties together the events of one finding, or of one fault that was made.
    number: Option<usize>,
    subject: String,
    cell: String,
    /// When that finding was shown, or that fault made.
    began: Option<Time>,
}

fn listed(outputs: &[CellId]) -> String {
    Vec::from_iter(outputs.iter().map(CellId::as_str)).join(" ")
}

/// The changes of the verdict and of the seeded faults.
fn of_grades(history: &History) -> Vec<Event> {
    let (mut events, mut verdict, mut fixed) = (Vec::new(), None, Vec::new());
    for stretch in &history.stretches {
        let mut add =
            |name, subject| events.push(Event { time: stretch.from, name, subject, ..Event::default() });
        let now = match &stretch.state {
            None => ("unknown", String::new()),
            Some(State { is_strictly_correct: true, .. }) => ("correct", String::new()),
            Some(state) if state.is_correct() => ("correct", "with a forgiven fault".to_owned()),
            Some(state) => ("wrong", listed(&state.wrong_outputs)),
        };
        if verdict.replace(now.clone()).as_ref() != Some(&now) {
            add(now.0, now.1);
        }
        for (fault, &is_fixed) in stretch.state.iter().flat_map(|state| &state.fixed) {
            if is_fixed != fixed.contains(&fault) {
                add(if is_fixed { "seeded_fixed" } else { "seeded_back" }, fault.clone());
                fixed.retain(|other| *other != fault);
                fixed.extend(is_fixed.then_some(fault));
            }
        }
    }
    events
}

fn of(history: &History) -> Vec<Event> {
    let mut events = of_grades(history);
    let mut add = |first: Event, then: &[(&'static str, Option<Time>)]| {
        events.push(first.clone());
        let began = Some(first.time);
        events.extend(
            then.iter().filter_map(|&(name, time)| Some(Event { time: time?, name, began, ..first.clone() })),
        );
    };
    for (fault, number) in history.faults_made.iter().zip(1..) {
        let (time, number, subject) = (fault.made, Some(number), listed(&fault.outputs));
        add(
            Event { time, name: "fault_made", number, subject, ..Event::default() },
            &[("fault_mended", fault.mended)],
        );
    }
    for (one, number) in history.findings.iter().flatten().zip(1..) {
        let (subject, cell) = (one.rule.as_str().to_owned(), one.cell.to_string());
        add(
            Event {
                time: one.shown,
                name: "finding_shown",
                number: Some(number),
                subject,
                cell,
                began: None,
            },
            &[
                ("finding_opened", one.opened),
                ("finding_later", one.later),
                ("finding_false_alarm", one.false_alarm),
                ("finding_edited", one.edited),
                ("finding_gone", one.gone),
            ],
        );
    }
    let name = if history.is_handed_in { "handed_in" } else { "last_seen" };
    events.push(Event { time: history.worked, name, ..Event::default() });
    events.sort_by_key(|event| event.time);
    events
}

impl Histories {
    pub fn events(&self, grades: &StudyGrades) -> Vec<u8> {
        let key = columns::of_attempt(&grades.study.tasks);
        let mut rows = vec![Vec::from_iter(key.iter().chain(&HEADER).map(|&name| name.to_owned()))];
        for attempt in grades.attempts() {
            for Event { time, name, number, subject, cell, began } in
                self.of(&attempt).map(of).unwrap_or_default()
            {
                let number = number.map(|number| number.to_string()).unwrap_or_default();
                let after = began.map(|began| minutes(time.since(began))).unwrap_or_default();
                let own = [minutes(time), name.to_owned(), number, subject, cell, after];
                rows.push(attempt.key().into_iter().take(key.len()).chain(own).collect());
            }
        }
        to_csv(rows)
    }
}
