//! Grades and analyses a package, and compares the numbers with the study's.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::{key::Key, table};
use crate::{
    files::output::Output,
    grading::grades::StudyGrades,
    results::analyze::{self, Outcomes},
    study::{Study, columns},
};

/// Columns of `outcomes.csv` that name files or people.
const NAMING: [&str; 5] = [columns::PARTICIPANT, "file", "file_rule", "reason", "variant"];

/// Fails at the first difference. Gives the number of the packaged study's further deviations from its plan.
pub fn compare(grades: &StudyGrades, before: &Outcomes, packaged: &Study, key: &Key) -> Result<usize> {
    let (study, scratch) = (grades.study, sheetlab_workbook::Scratch::new()?);
    let again = StudyGrades::make(packaged, &Output::new(scratch.path().to_owned()))?;
    let after = Outcomes::new(&again)?;
    // For each row of the package, the study's row and its old id.
    let mut rows = Vec::from_iter(grades.attempts().into_iter().enumerate());
    ensure!(again.attempts().len() == rows.len(), "it has other participants");
    rows.sort_by_cached_key(|(_, attempt)| {
        (key.id(attempt.graded.participant.as_str()), attempt.task.name.clone())
    });
    let rows = Vec::from_iter(rows.iter().map(|(row, attempt)| (*row, &attempt.graded.participant)));
    for column in
        after.table.columns().filter(|name| !NAMING.contains(name) && *name != table::id_column(study))
    {
        let Ok(was) = before.table.texts(column) else { continue };
        let numbers = before.table.numbers(column).ok().zip(after.table.numbers(column).ok());
        for (at, (is, &(row, id))) in after.table.texts(column)?.into_iter().zip(&rows).enumerate() {
            ensure!(
                was[row] == is || numbers.as_ref().is_some_and(|(was, is)| was[row] == is[at]),
                "`{column}` of {id} is \"{}\" in the study and \"{}\" in the package",
                was[row].unwrap_or_default(),
                is.unwrap_or_default()
            );
        }
    }
    let reports = [analyze::report(grades, before)?, analyze::report(&again, &after)?];
    let [was, is] = reports.each_ref().map(|report| {
        let mut results = vec![("the count of verdicts".to_owned(), json!(report.everyone))];
        results.push(("confidence against correctness".to_owned(), json!(report.confidence)));
        let tested = study.hypotheses.iter().zip(&report.hypotheses);
        results
            .extend(tested.map(|((name, _), result)| (format!("the result of \"{name}\""), json!(result))));
        results
    });
    for ((what, was), (_, is)) in was.iter().zip(&is) {
        let (was, is) = (numbers(was), numbers(is));
        let is_close = |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-9 * a.abs().max(b.abs()) + 1e-14;
        ensure!(was.len() == is.len() && was.iter().zip(&is).all(is_close), "{what} differs");
    }
    let [was, is] = reports.map(|report| report.plan.map_or(0, |plan| plan.deviations.len()));
    Ok(is.saturating_sub(was))
}

/// Sorted, since strata are listed in the order of the table's rows.
fn numbers(value: &Value) -> Vec<f64> {
    let mut found: Vec<f64> = match value {
        Value::Array(items) => items.iter().flat_map(numbers).collect(),
        Value::Object(items) => items.values().flat_map(numbers).collect(),
        other => other.as_f64().into_iter().collect(),
    };
    found.sort_by(f64::total_cmp);
    found
}
