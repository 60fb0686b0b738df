//! The evidence that the page shows for each participant.

use serde::Serialize;
use sheetlab_model::{Check, Location, Place, Value, Verdict};

use crate::Participant;

/// Rows of evidence on the whole page. More would make it slow to open.
const SHOWN_ROWS: usize = 8_000;
/// Failed checks shown for one participant. More would only make the page too large to open.
const SHOWN_FAILURES: usize = 200;

/// A participant's cells and failed checks, as text.
#[derive(Serialize)]
pub(crate) struct Details<'a> {
    cells: Vec<Cell<'a>>,
    /// For each wrong output.
    failures: Vec<Failures<'a>>,
    failures_not_shown: usize,
}

#[derive(Serialize)]
struct Cell<'a> {
    location: &'a Location,
    place: String,
    uncertain: bool,
}

#[derive(Serialize)]
struct Failures<'a> {
    output: &'a str,
    place: String,
    /// Scenario, kind, expected value, actual value.
    checks: Vec<[String; 4]>,
}

/// The details of as many participants as the page has room for: open reviews first, then wrong workbooks.
pub(crate) fn all(participants: &[Participant]) -> Vec<Option<Details<'_>>> {
    let mut shown: Vec<_> = participants.iter().map(|_| None).collect();
    let mut order: Vec<_> = participants.iter().enumerate().collect();
    order.sort_by_key(|(_, p)| (p.grade.verdict != Verdict::Review, p.grade.verdict != Verdict::Wrong));
    let mut rows = 0;
    for (at, participant) in order {
        if rows > SHOWN_ROWS && !participant.grade.locations.is_empty() {
            continue;
        }
        let details = details(participant);
        rows +=
            details.cells.len() + details.failures.iter().map(|output| output.checks.len()).sum::<usize>();
        shown[at] = Some(details);
    }
    shown
}

fn details(participant: &Participant) -> Details<'_> {
    let grade = &participant.grade;
    let cells = grade.locations.iter().map(|location| Cell {
        location,
        place: place(location),
        uncertain: matches!(location.place, Place::Uncertain(_)),
    });
    let failed: Vec<_> = grade.checks.iter().filter(|check| !check.passed).collect();
    let mut room = SHOWN_FAILURES;
    let mut failures = Vec::new();
    for output in grade.tally.iter().flat_map(|tally| &tally.wrong_outputs) {
        let checks = failed.iter().filter(|check| check.output == *output).take(room);
        let checks: Vec<_> = checks.map(|check| row(check)).collect();
        room -= checks.len();
        if !checks.is_empty() {
            let location = grade.locations.iter().find(|location| location.cell == *output);
            failures.push(Failures {
                output: output.as_str(),
                place: location.map(place).unwrap_or_default(),
                checks,
            });
        }
    }
    Details {
        cells: cells.collect(),
        failures,
        failures_not_shown: failed.len().saturating_sub(SHOWN_FAILURES),
    }
}

fn row(check: &Check) -> [String; 4] {
    let actual = check.actual.as_ref().map_or_else(|| "absent".to_owned(), shown);
    [check.scenario.clone(), check.kind.to_string(), shown(&check.expected), actual]
}

/// Quotation marks tell the text “12” from the number 12.
pub(crate) fn shown(value: &Value) -> String {
    match value {
        Value::Empty => "empty".to_owned(),
        Value::Text(text) => format!("“{text}”"),
        other => other.to_string(),
    }
}

fn place(location: &Location) -> String {
    match &location.place {
        Place::Found(address) => address.to_string(),
        Place::Absent => "absent".to_owned(),
        Place::Uncertain(candidates) if candidates.is_empty() => "uncertain".to_owned(),
        Place::Uncertain(candidates) => {
            format!("perhaps {}", candidates.iter().map(ToString::to_string).collect::<Vec<_>>().join(" or "))
        }
    }
}
