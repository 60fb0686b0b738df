//! `sheetlab prepare`

use std::path::Path;

use anyhow::Result;
use serde_json::json;

use crate::{
    check,
    output::Output,
    study::{Condition, Study},
    summary::{Summary, counted},
};

pub fn run(study: &Study, out: &Output) -> Result<Summary> {
    let Some(reference) = &study.workbooks.reference else {
        let text = "The study has no reference, so there is no handout.".to_owned();
        return Ok(Summary { text, json: json!({ "faults": 0, "handouts": [] }), needs_attention: false });
    };
    let handout = check::handout(study, reference)?;
    // Excel does not open a workbook with macros under the name .xlsx.
    let extension = if reference.name.to_lowercase().ends_with(".xlsm") { "xlsm" } else { "xlsx" };
    let mut names: Vec<&str> = study.conditions.iter().map(|condition| condition.name.as_str()).collect();
    if names.is_empty() {
        names.push("handout");
    }
    let mut paths = Vec::new();
    for name in names {
        let path = out.write(Path::new("handouts").join(format!("{name}.{extension}")), &handout)?;
        paths.push(path.display().to_string());
    }
    let mut text = format!("Seeded {} into {}.", counted(study.faults.len(), "fault"), paths.join(" and "));
    if study.conditions.iter().any(Condition::has_inspection) {
        text += "\n  The handouts hold the faults only: this version plants no rules or visible scenarios.";
    }
    Ok(Summary {
        text,
        json: json!({ "faults": study.faults.len(), "handouts": paths }),
        needs_attention: false,
    })
}
