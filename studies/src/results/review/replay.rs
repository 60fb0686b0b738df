//! An attempt's edits for a rater, with nothing that tells who made them or under which condition.

use anyhow::{Context, Result};
use serde_json::{Value, json};
use sheetlab_workbook::{
    Workbook,
    formula::{Wording, reworded},
    grid::Grid,
};

use super::cases::Case;
use crate::{
    conduct::attempt::Options,
    files::database::{Database, StoredAttempt},
    grading::history::Work,
    study::{Task, same_name},
    web::bundle,
};

/// The attempt that led to the case's file, if it was made in the browser's grid and this program can show it.
pub fn attempt_of<'a>(task: &'a Task, case: &Case) -> Option<&'a StoredAttempt> {
    let is_shown = case.file.starts_with(&task.hosted.name) && bundle::require().is_ok();
    let mut attempts = task.hosted.attempts_at(task);
    attempts.find(|attempt| is_shown && attempt.has_log && same_name(attempt.participant.as_str(), &case.id))
}

/// The JSON from which a rater's page replays an attempt: the handout, and a step for each edit.
pub fn recording(task: &Task, case: &Case, options: Options) -> Result<String> {
    let absent = "this file was not made in the browser's spreadsheet";
    let (attempt, database) = attempt_of(task, case).zip(Database::read(&task.study)?).context(absent)?;
    let work = Work::read(attempt, &database)?.context(absent)?;
    let (mut recording, mut steps) = (json!({ "options": options }), Vec::new());
    work.each_grid(|moment, grid, changes| {
        if moment == 0 {
            (recording["book"], recording["tables"]) = (json!(grid), json!(grid.tables()));
        } else {
            let seconds = work.times[moment].whole_seconds();
            steps.push(json!({ "seconds": seconds, "changes": changes, "tables": grid.tables() }));
        }
        Ok(())
    })?;
    recording["steps"] = steps.into();

    let handout = Workbook::from_bytes(work.handout)?;
    let grid = Grid::of(&handout)?;
    for worksheet in handout.scenario_sheets() {
        leave_out(&mut recording, &json!(grid.key_of(&handout.sheet(worksheet.id).name)));
    }
    if let Some(steps) = recording["steps"].as_array_mut() {
        steps.retain(|step| step["changes"].as_array().is_some_and(|changes| !changes.is_empty()));
    }
    mask(&mut recording, "", case);
    Ok(recording.to_string())
}

/// Takes a sheet and the changes to it out of every list. A worksheet for scenarios tells the condition.
fn leave_out(value: &mut Value, sheet: &Value) {
    const OWNERS: [&str; 6] =
        ["/id", "/scope", "/sheet", "/cell/sheet", "/layout/sheet", "/move/cells/sheet"];
    match value {
        Value::Array(items) => {
            items.retain(|item| OWNERS.iter().all(|owner| item.pointer(owner) != Some(sheet)));
            items.iter_mut().for_each(|item| leave_out(item, sheet));
        }
        Value::Object(fields) => fields.values_mut().for_each(|field| leave_out(field, sheet)),
        _ => {}
    }
}

/// Masks the names and ids in all that a person can type. `key` is the one under which the value stands.
fn mask(value: &mut Value, key: &str, case: &Case) {
    match (&mut *value, key) {
        (Value::Array(items), _) => items.iter_mut().for_each(|item| mask(item, key, case)),
        (Value::Object(fields), _) => fields.iter_mut().for_each(|(key, field)| mask(field, key, case)),
        (Value::String(text), "formula" | "formulas") => {
            *text = reworded(text, &mut |_: Wording, word| case.disguise(word));
        }
        (Value::String(text), "value" | "name" | "columns" | "error" | "prompt" | "number_format") => {
            *text = case.disguise(text);
        }
        (Value::Number(number), "value") => {
            let (text, masked) = (number.to_string(), case.disguise(&number.to_string()));
            if masked != text {
                *value = masked.into();
            }
        }
        _ => {}
    }
}
