//! `sheetlab check`

use anyhow::Result;
use serde_json::json;
use sheetlab_model::{Role, StudyCell};

use super::for_each_task;
use crate::{
    design::check::{self, Preview},
    study::{Problems, Study, Task},
    terminal::{Summary, counted},
};

pub fn run(study: &Study) -> Result<Summary> {
    let checked = Vec::from_iter(study.tasks.iter().map(|task| {
        let (mut problems, mut preview) = check::of_task(task);
        preview.in_browser = check::of_grid(study, task, &mut problems);
        (problems, preview)
    }));
    let mut problems = check::of_participants(study);
    checked.iter().for_each(|(own, _)| problems.extend(own.clone()));
    let warnings = problems.into_result()?;
    if warnings.len() > 0 {
        eprintln!("{warnings}\n");
        warnings.messages().for_each(|message| _ = crate::terminal::is_new(message));
    }
    let mut summary = for_each_task(study, |task| {
        let (own, preview) = &checked[task.id.0];
        Ok(describe(task, preview, if study.has_tasks() { own } else { &warnings }))
    })?;
    summary.json["errors"] = json!([]);
    summary.json["warnings"] = warnings.to_json()["warnings"].take();
    Ok(Summary { needs_attention: warnings.len() > 0, ..summary })
}

fn describe(task: &Task, preview: &Preview, warnings: &Problems) -> Summary {
    let mut text = format!(
        "Checked \"{}\": {}, {}, {}, {}. No errors, {}.",
        task.title,
        counted(task.cells_with(Role::Input).count(), "input"),
        counted(task.cells_with(Role::Output).count(), "output"),
        counted(task.hidden.len(), "hidden scenario"),
        counted(task.faults.len(), "fault"),
        counted(warnings.len(), "warning"),
    );
    if let Some(account) = task.random.account() {
        text += &format!("\n  {account}");
    }
    for revealed in preview.revealed.iter().filter(|_| !task.faults.is_empty()) {
        text += &format!("\n  {revealed}");
    }
    preview.in_browser.iter().for_each(|line| text += &format!("\n  {line}"));
    if !preview.outdated.is_empty() {
        let names = preview.outdated.join("\", \"");
        text += &format!("\n  Outdated in the solution, which is no fault: \"{names}\".");
    }
    let places = check::places::in_reference(task);
    if !places.is_empty() {
        text += &check::places::Listing(&places).to_string();
    }
    let mut json = warnings.to_json();
    json["places"] = json!(places);
    json["revealed"] = json!(preview.revealed);
    json["random"] = json!({ "graded": task.random.graded, "left_out": task.random.left_out });
    json["in_browser"] = json!(preview.in_browser);
    json["outdated"] = json!(preview.outdated);
    let cells = task.cells.iter().map(|cell| {
        let StudyCell { id, role, address, aliases, tolerance, .. } = cell.get_ref();
        json!({ "id": id, "role": role, "cell": address, "labels": aliases, "tolerance": tolerance })
    });
    json["study"] = json!({
        "title": task.title,
        "seed": task.seed,
        "simulated": task.simulated,
        "cells": Vec::from_iter(cells),
        "conditions": task.conditions,
        "scenarios": task.visible,
        "hidden": task.hidden,
    });
    Summary { text, json, needs_attention: warnings.len() > 0 }
}
