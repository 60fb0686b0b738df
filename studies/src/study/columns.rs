//! The names of the columns that grading gives. Hypotheses, exclusions and figures can use them.

use indexmap::IndexSet;

use super::Task;

pub const PARTICIPANT: &str = "participant";
pub const TASK: &str = "task";
pub const PERIOD: &str = "period";
pub const CORRECT: &str = "correct";
pub const STRICT_CORRECT: &str = "strict_correct";
pub const WRONG_OUTPUTS: &str = "wrong_outputs";
pub const STRICT_WRONG_OUTPUTS: &str = "strict_wrong_outputs";
pub const REGRESSION_FAILURES: &str = "regression_failures";
pub const NEW_FAILURES: &str = "new_failures";
pub const POINTS: &str = "points";
pub const RECALL: &str = "recall";
pub const FAULTS_FOUND: &str = "faults_found";
pub const FOUND_ALL: &str = "found_all";
pub const FAULTS_FIXED: &str = "faults_fixed";

/// Those of `grades.csv`, after the ones that tell the attempt.
pub const GRADE: [&str; 12] = [
    "verdict",
    WRONG_OUTPUTS,
    "strict_verdict",
    STRICT_WRONG_OUTPUTS,
    REGRESSION_FAILURES,
    NEW_FAILURES,
    "variant",
    "which_outputs",
    "calculated_by",
    "file",
    "file_rule",
    "reason",
];

/// From the logs of live inspection.
pub const USAGE: [&str; 4] = ["logged_minutes", "inspections_seen", "marked_false", "marked_later"];

/// From judging written scenarios. From the fourth on, each lies between 0 and 1.
pub const WRITING: [&str; 9] = [
    "scenarios_written",
    "scenarios_correct",
    "faults_revealed",
    "wrote_correct_scenario",
    "wrote_effective_scenario",
    "input_completeness",
    "input_correctness",
    "output_completeness",
    "output_correctness",
];

/// From scoring reported cells.
pub const FINDING: [&str; 7] =
    [RECALL, "precision", FOUND_ALL, FAULTS_FOUND, "faults_given", "cells_reported", "false_alarms"];

/// The open findings under the attempt's own condition, by kind.
pub const FINDINGS: [&str; 5] =
    ["findings", "static_findings", "scenario_findings", "validation_findings", "outdated_scenarios"];

pub const REACHED_CORRECT: &str = "reached_correct";
pub const TO_CORRECT: &str = "capped_minutes_to_correct";

/// From an attempt's history, with no fault forgiven. Each has a form without `strict_`.
pub const STRICT_TIMES: [&str; 4] = [
    "strict_reached_correct",
    "strict_capped_minutes_to_correct",
    "strict_capped_minutes_to_correct_earliest",
    "strict_capped_minutes_to_correct_latest",
];
pub const CLOCK: [&str; 3] = ["working_minutes", "away_minutes", "unknown_minutes"];
pub const FAULTS_MADE: [&str; 3] = ["faults_made", "faults_stayed", "capped_minutes_to_fault"];
/// What followed the findings that were shown.
pub const REACTIONS: [&str; 6] = [
    "findings_shown",
    "findings_edited",
    "findings_gone",
    "findings_marked",
    "findings_ignored",
    "capped_minutes_to_react",
];

pub fn to_fix(fault: &str) -> String {
    format!("capped_minutes_to_fix_{fault}")
}

/// Those from grading each moment of a task.
pub fn of_history(task: &Task) -> Vec<String> {
    if !task.has_history {
        return Vec::new();
    }
    let forgiving = STRICT_TIMES.map(|column| column.trim_start_matches("strict_"));
    let named = [&CLOCK[..], &forgiving, &STRICT_TIMES, &FAULTS_MADE, &REACTIONS].concat();
    let faults = task.faults.iter().map(|fault| to_fix(&fault.get_ref().id));
    named.into_iter().map(str::to_owned).chain(faults).collect()
}

pub fn findings_if(condition: &str) -> String {
    format!("findings_if_{condition}")
}

pub fn found(fault: &str) -> String {
    format!("found_{fault}")
}

pub fn fixed(fault: &str) -> String {
    format!("fixed_{fault}")
}

/// The columns that tell one attempt from another.
pub fn of_attempt(tasks: &[Task]) -> &'static [&'static str] {
    if tasks.iter().any(|task| task.name.is_some()) { &[PARTICIPANT, TASK, PERIOD] } else { &[PARTICIPANT] }
}

/// The columns of `outcomes.csv` that do not come from the participants' table.
pub fn graded(tasks: &[Task]) -> Vec<String> {
    let mut columns: IndexSet<_> = of_attempt(tasks).iter().map(|&name| name.to_owned()).collect();
    for task in tasks {
        if task.finding.is_some() {
            // Of a grade's columns, these mean something for a score.
            let named = [&["verdict", "file", "file_rule", "reason"][..], &FINDING, &USAGE].concat();
            columns.extend(named.into_iter().map(str::to_owned));
            columns.extend(task.faults.iter().map(|fault| found(&fault.get_ref().id)));
            continue;
        }
        let mut named = [&GRADE[..], &[CORRECT, STRICT_CORRECT], &USAGE].concat();
        named.extend(task.writing.iter().flat_map(|_| WRITING));
        named.extend(FINDINGS.iter().filter(|_| !task.conditions.is_empty()));
        columns.extend(named.into_iter().map(str::to_owned));
        columns.extend(task.conditions.iter().map(|condition| findings_if(&condition.name)));
        columns.extend((!task.faults.is_empty()).then(|| FAULTS_FIXED.to_owned()));
        columns.extend(task.faults.iter().map(|fault| fixed(&fault.get_ref().id)));
        columns.extend(task.points.is_stated.then(|| POINTS.to_owned()));
        columns.extend(of_history(task));
    }
    columns.into_iter().collect()
}
