//! What an outcome is called in a sentence, if its hypothesis has no `label`.

use sheetlab_analysis::Hypothesis;
use sheetlab_reports::in_words;

use crate::study::{columns, same_name};

/// Columns of grading whose names would not do.
const KNOWN: [(&str, &str); 24] = [
    (columns::CORRECT, "the share of correct workbooks"),
    (columns::STRICT_CORRECT, "the share of workbooks that are correct with no fault forgiven"),
    (columns::STRICT_WRONG_OUTPUTS, "the number of wrong outputs with no fault forgiven"),
    (columns::REGRESSION_FAILURES, "the number of outputs that fail a regression scenario"),
    (columns::NEW_FAILURES, "the number of outputs that fail a new scenario"),
    (columns::RECALL, "the share of faults found"),
    (columns::FAULTS_FOUND, "the number of faults found"),
    (columns::FOUND_ALL, "the share who found every fault"),
    (columns::FAULTS_FIXED, "the number of faults fixed"),
    ("precision", "the share of reported cells that were faulty"),
    ("cells_reported", "the number of cells reported"),
    ("scenarios_written", "the number of scenarios written"),
    ("scenarios_correct", "the number of correct scenarios"),
    ("faults_revealed", "the number of faults revealed"),
    ("wrote_correct_scenario", "the share who wrote a correct scenario"),
    ("wrote_effective_scenario", "the share who wrote a correct scenario that reveals a fault"),
    (columns::REACHED_CORRECT, "the share who reached a correct workbook"),
    (columns::TO_CORRECT, "the time in minutes until the workbook was first correct"),
    ("working_minutes", "the working time in minutes"),
    ("task_minutes", "the time on the task in minutes"),
    ("faults_made", "the number of faults made"),
    ("pretest_score", "the pre-test score"),
    ("minutes", "the time in minutes"),
    ("seconds", "the time in seconds"),
];

/// A phrase in the singular. `is_share` says that the values are 0 or 1.
pub fn of(hypothesis: &Hypothesis, is_share: bool) -> String {
    let words = in_words(&hypothesis.outcome);
    let known = KNOWN.iter().find(|(column, _)| same_name(column, &hypothesis.outcome));
    let is_plural = words.ends_with('s') && !["ss", "us", "is"].iter().any(|ending| words.ends_with(ending));
    match (&hypothesis.paired_with, known) {
        (Some(before), _) => format!("the change from “{}” to “{words}”", in_words(before)),
        (None, Some((_, phrase))) => (*phrase).to_owned(),
        _ if is_share => format!("the share of yes for “{words}”"),
        _ if is_plural => format!("the number of {words}"),
        _ => words,
    }
}
