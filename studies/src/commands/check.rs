//! `sheetlab check`

use anyhow::Result;
use serde_json::json;
use sheetlab_model::{Role, StudyCell};

use crate::{
    design::check,
    study::Study,
    terminal::{Summary, counted},
};

pub fn run(study: &Study) -> Result<Summary> {
    let (problems, preview) = check::all(study);
    let warnings = problems.into_result()?;
    if warnings.len() > 0 {
        eprintln!("{warnings}\n");
        warnings.messages().for_each(|message| _ = crate::terminal::is_new(message));
    }
    let mut text = format!(
        "Checked \"{}\": {}, {}, {}, {}. No errors, {}.",
        study.title,
        counted(study.cells_with(Role::Input).count(), "input"),
        counted(study.cells_with(Role::Output).count(), "output"),
        counted(study.hidden.len(), "hidden scenario"),
        counted(study.faults.len(), "fault"),
        counted(warnings.len(), "warning"),
    );
    if let Some(account) = study.random.account() {
        text += &format!("\n  {account}");
    }
    for revealed in preview.revealed.iter().filter(|_| !study.faults.is_empty()) {
        text += &format!("\n  {revealed}");
    }
    if !preview.outdated.is_empty() {
        let names = preview.outdated.join("\", \"");
        text += &format!("\n  Outdated in the solution, which is no fault: \"{names}\".");
    }
    let places = check::places::in_reference(study);
    if !places.is_empty() {
        text += &check::places::Listing(&places).to_string();
    }
    let mut json = warnings.to_json();
    json["places"] = json!(places);
    json["revealed"] = json!(preview.revealed);
    json["random"] = json!({ "graded": study.random.graded, "left_out": study.random.left_out });
    json["outdated"] = json!(preview.outdated);
    let cells = study.cells.iter().map(|cell| {
        let StudyCell { id, role, address, aliases, tolerance, .. } = cell.get_ref();
        json!({ "id": id, "role": role, "cell": address, "labels": aliases, "tolerance": tolerance })
    });
    json["study"] = json!({
        "title": study.title,
        "seed": study.seed,
        "simulated": study.simulated,
        "cells": Vec::from_iter(cells),
        "conditions": study.conditions,
        "scenarios": study.visible,
        "hidden": study.hidden,
    });
    Ok(Summary { text, json, needs_attention: warnings.len() > 0 })
}
