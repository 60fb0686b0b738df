//! The checks and cells that the page shows, for as many participants as it has room for.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;
use sheetlab_model::{CellId, Check, Grade, Location, ParticipantId, Place, Role, Value, Verdict};

use crate::user_text::clipped;

/// Rows of evidence on the whole page. More would make it slow to open.
const SHOWN_ROWS: usize = 8_000;
/// Failed checks shown for one participant.
const SHOWN_FAILURES: usize = 200;
/// Cells shown for one participant.
const SHOWN_CELLS: usize = 500;

/// The details of the participants who come first by [`urgency`], and then in the order of arrival.
#[derive(Debug, Clone, Default)]
pub(crate) struct Evidence {
    kept: BTreeMap<(u8, usize), (ParticipantId, Details)>,
    rows: usize,
    offered: usize,
    /// The urgency at which the room ran out. Nobody who comes later with this one, or a lesser, has a place.
    full_at: Option<u8>,
}

/// Whose row a reader needs most; 0 comes first.
pub(crate) fn urgency(verdict: Verdict) -> u8 {
    match verdict {
        Verdict::Review => 0,
        Verdict::Wrong => 1,
        Verdict::Correct | Verdict::Scored | Verdict::Unreadable | Verdict::Missing => 2,
    }
}

impl Evidence {
    pub fn offer(&mut self, id: &ParticipantId, grade: &Grade) {
        let urgency = urgency(grade.verdict);
        if self.full_at.is_some_and(|full_at| urgency >= full_at) {
            return;
        }
        let details = Details::of(grade);
        if details.rows() == 0 {
            return;
        }
        self.rows += details.rows();
        self.offered += 1;
        self.kept.insert((urgency, self.offered), (id.clone(), details));
        while self.rows > SHOWN_ROWS
            && let Some(((urgency, _), (_, dropped))) = self.kept.pop_last()
        {
            self.rows -= dropped.rows();
            self.full_at = Some(urgency);
        }
    }

    pub fn by_participant(&self) -> HashMap<&ParticipantId, &Details> {
        self.kept.values().map(|(id, details)| (id, details)).collect()
    }
}

/// A participant's cells and failed checks, as text.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct Details {
    cells: Vec<Cell>,
    cells_not_shown: usize,
    /// For each wrong output.
    failures: Vec<Failures>,
    failures_not_shown: usize,
}

#[derive(Debug, Clone, Serialize)]
struct Cell {
    id: String,
    role: Role,
    place: String,
    evidence: String,
    uncertain: bool,
}

#[derive(Debug, Clone, Serialize)]
struct Failures {
    output: String,
    place: String,
    /// Scenario, kind, expected value, actual value.
    checks: Vec<[String; 4]>,
}

impl Details {
    fn of(grade: &Grade) -> Self {
        let mut failed = HashMap::<&CellId, Vec<_>>::new();
        for check in grade.checks.iter().filter(|check| !check.passed) {
            failed.entry(&check.output).or_default().push(check);
        }
        let mut room = SHOWN_FAILURES;
        let mut failures = Vec::new();
        for output in grade.tally.iter().flat_map(|tally| &tally.wrong_outputs) {
            let checks =
                Vec::from_iter(failed.get(output).into_iter().flatten().copied().take(room).map(row));
            room -= checks.len();
            if !checks.is_empty() {
                let location = grade.locations.iter().find(|location| location.cell == *output);
                let place = location.map(place).unwrap_or_default();
                failures.push(Failures { output: clipped(output.as_str()), place, checks });
            }
        }
        Self {
            cells: cells(&grade.locations),
            cells_not_shown: grade.locations.len().saturating_sub(SHOWN_CELLS),
            failures,
            failures_not_shown: failed.values().map(Vec::len).sum::<usize>().saturating_sub(SHOWN_FAILURES),
        }
    }

    fn rows(&self) -> usize {
        self.cells.len() + self.failures.iter().map(|output| output.checks.len()).sum::<usize>()
    }
}

/// In the study's order. Of too many, those that were found are left out first.
fn cells(locations: &[Location]) -> Vec<Cell> {
    let mut shown = Vec::from_iter(0..locations.len());
    shown.sort_by_key(|&at| locations[at].address().is_some());
    shown.truncate(SHOWN_CELLS);
    shown.sort_unstable();
    let cell = |location: &Location| Cell {
        id: clipped(location.cell.as_str()),
        role: location.role,
        place: place(location),
        evidence: Vec::from_iter(location.evidence.iter().map(|reason| clipped(&reason.0))).join("; "),
        uncertain: matches!(location.place, Place::Uncertain(_)),
    };
    shown.into_iter().map(|at| cell(&locations[at])).collect()
}

fn row(check: &Check) -> [String; 4] {
    let actual = check.actual.as_ref().map_or_else(|| "absent".to_owned(), shown);
    [clipped(&check.scenario), check.kind.to_string(), shown(&check.expected), actual]
}

/// Quotation marks tell the text “12” from the number 12.
fn shown(value: &Value) -> String {
    match value {
        Value::Empty => "empty".to_owned(),
        Value::Text(text) => format!("“{}”", clipped(text)),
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
