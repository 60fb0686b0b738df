//! The grades as tables.

use std::{collections::HashMap, fmt::Display};

use sheetlab_analysis::to_csv;
use sheetlab_model::{Address, Check, Grade, Location, Place, Tally, Verdict};

use super::{Basis, Graded};
use crate::study::columns;

/// A row for each input and output of each file that was read, and for each check of each decided grade.
pub const NAMES: [&str; 2] = ["cells.csv", "checks.csv"];

const CELL_COLUMNS: [&str; 6] = ["participant", "cell", "address", "status", "candidates", "evidence"];

const CHECK_COLUMNS: [&str; 9] =
    ["participant", "scenario", "kind", "output", "address", "expected", "actual", "passed", "strict_passed"];

fn listed(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join("; ")
}

pub fn headers() -> [Vec<u8>; NAMES.len()] {
    [to_csv([CELL_COLUMNS]), to_csv([CHECK_COLUMNS])]
}

/// One participant's rows of each table.
pub fn rows(graded: &Graded, whole: &Grade) -> [Vec<u8>; NAMES.len()] {
    let addresses: HashMap<_, _> =
        whole.locations.iter().filter_map(|found| Some((&found.cell, found.address()?))).collect();
    [
        to_csv(whole.locations.iter().map(|location| cell_row(graded, location))),
        to_csv(
            whole.checks.iter().map(|check| check_row(graded, check, addresses.get(&check.output).copied())),
        ),
    ]
}

/// The values of [`columns::GRADE`].
pub fn grade_row(
    Graded { participant, files, grade, .. }: &Graded,
    basis: &Basis,
) -> [String; columns::GRADE.len()] {
    let decided = |field: fn(&Tally) -> String| grade.tally.as_ref().map(field).unwrap_or_default();
    let strict_verdict = match &grade.tally {
        Some(tally) if tally.strict_wrong_outputs == 0 => Verdict::Correct,
        Some(_) => Verdict::Wrong,
        None => grade.verdict,
    };
    [
        grade.verdict.to_string(),
        decided(|tally| tally.wrong_outputs.len().to_string()),
        strict_verdict.to_string(),
        decided(|tally| tally.strict_wrong_outputs.to_string()),
        decided(|tally| tally.regression_failures.to_string()),
        decided(|tally| tally.new_failures.to_string()),
        decided(|tally| tally.variant.clone()),
        decided(|tally| listed(&tally.wrong_outputs)),
        decided(|tally| tally.calculated_by.to_string()),
        listed(files.iter().map(|hash| &hash.file)),
        listed(basis.matching.rules.get(participant)),
        grade.reason.clone(),
    ]
}

fn cell_row(graded: &Graded, location: &Location) -> [String; CELL_COLUMNS.len()] {
    let (status, candidates) = match &location.place {
        Place::Found(_) => ("found", String::new()),
        Place::Absent => ("absent", String::new()),
        Place::Uncertain(candidates) => ("uncertain", listed(candidates)),
    };
    [
        graded.participant.to_string(),
        location.cell.to_string(),
        listed(location.address()),
        status.to_owned(),
        candidates,
        listed(location.evidence.iter().map(|evidence| &evidence.0)),
    ]
}

fn check_row(graded: &Graded, check: &Check, address: Option<&Address>) -> [String; CHECK_COLUMNS.len()] {
    [
        graded.participant.to_string(),
        check.scenario.clone(),
        check.kind.to_string(),
        check.output.to_string(),
        listed(address),
        check.expected.to_string(),
        listed(&check.actual),
        check.passed.to_string(),
        check.strictly_passed.to_string(),
    ]
}
