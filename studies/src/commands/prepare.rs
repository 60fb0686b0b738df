//! `sheetlab prepare`

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::json;

use crate::{
    inspection::Inspections,
    output::Output,
    study::{Condition, Study},
    summary::{Summary, counted},
};

pub fn run(study: &Study, out: &Output) -> Result<Summary> {
    let mut warnings = study.problems();
    let (Some(reference), Some(inspections)) =
        (&study.workbooks.reference, Inspections::of(study, &mut warnings)?)
    else {
        let text = "The study has no reference, so there is no handout.".to_owned();
        return Ok(Summary { text, json: json!({ "faults": 0, "handouts": [] }), needs_attention: false });
    };
    // Excel does not open a workbook with macros under the name .xlsx.
    let extension = if reference.name.to_lowercase().ends_with(".xlsm") { "xlsm" } else { "xlsx" };
    let mut conditions: Vec<Option<&Condition>> = study.conditions.iter().map(Some).collect();
    if conditions.is_empty() {
        conditions.push(None);
    }
    let mut paths = Vec::new();
    for condition in conditions {
        let handout = inspections
            .handout(condition)
            .with_context(|| format!("{} cannot be made a handout", reference.name))?;
        let name = condition.map_or("handout", |condition| &condition.name);
        let path = out.write(Path::new("handouts").join(format!("{name}.{extension}")), &handout)?;
        paths.push(path.display().to_string());
    }
    let mut text = match study.faults.len() {
        0 => format!("Wrote {}.", paths.join(" and ")),
        faults => format!("Seeded {} into {}.", counted(faults, "fault"), paths.join(" and ")),
    };
    if study.conditions.iter().any(Condition::has_inspection) {
        text += "\n  Each handout carries the inspection of its condition.";
    }
    let is_incomplete = warnings.len() > 0 && study.conditions.iter().any(|condition| condition.scenarios);
    if is_incomplete {
        text += "\n  Parts of the visible scenarios were left out: `sheetlab check` says which.";
    }
    Ok(Summary {
        text,
        json: json!({ "faults": study.faults.len(), "handouts": paths }),
        needs_attention: is_incomplete,
    })
}
