//! `sheetlab prepare --each`: a handout and a kit for each participant, named after their id alone.

use std::{collections::HashSet, path::Path};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use crate::{
    conduct::live::kit,
    files::{file_name, output::Output},
    grading::authoring,
    study::{Study, same_name},
    task::inspection::Inspections,
    terminal::{Summary, counted},
};

pub fn run(study: &Study, out: &Output, program: Option<&Path>) -> Result<Summary> {
    let people = study.participants.as_ref().context("--each needs `[participants]` in the study")?;
    let mut left_out = study.problems();
    let inspections =
        Inspections::of(study, &mut left_out)?.context("a handout needs `workbooks.reference`")?;
    let (extension, account) = (inspections.extension(), inspections.left_out.account(inspections.reference));
    let given = people.design.condition.as_ref().map(|column| people.table.texts(column)).transpose()?;
    let mut warnings = study.triage.warnings.clone();
    if left_out.len() > 0 && study.conditions.iter().any(|condition| condition.scenarios) {
        warnings.push("Parts of the visible scenarios were left out: `sheetlab check` says which.".into());
    }
    let key = crate::task::answer_key::write(study, out, &inspections.seeded)?;
    let (mut handouts, mut kits, mut names, mut unassigned) =
        (Vec::new(), Vec::new(), HashSet::new(), Vec::new());
    for (row, id) in people.ids.iter().enumerate() {
        let own = given.as_ref().and_then(|given| given[row]).unwrap_or_default();
        let condition = study.conditions.iter().find(|condition| same_name(&condition.name, own));
        if condition.is_none() && !study.conditions.is_empty() {
            unassigned.push(id.as_str());
            continue;
        }
        let name = file_name::of(id.as_str(), " -@");
        ensure!(names.insert(name.to_lowercase()), "two ids give the file name {name}; change {id}");
        let handout = inspections
            .stamped_handout(condition, id.as_str())
            .context("the reference cannot be made a handout")?;
        let handout = authoring::with_worksheet(study, condition.map_or("handout", |c| &c.name), &handout)?;
        let path =
            out.write(Path::new("personal").join("handouts").join(format!("{name}.{extension}")), &handout)?;
        handouts.push(path.display().to_string());
        if let Some(condition) = condition {
            let contents = kit::Contents { condition, handout: &handout, extension, program };
            let folder =
                kit::write_to(study, out.folder().join("personal").join("kits").join(&name), &contents)?;
            kits.extend(folder.map(|folder| folder.display().to_string()));
        }
    }
    if !unassigned.is_empty() {
        warnings.push(format!(
            "Without a known condition there is no handout for {}. Run `sheetlab assign`, or correct the condition in {}.",
            unassigned.join(", "),
            people.name
        ));
    }
    let waiting = study.triage.waiting();
    if !waiting.is_empty() {
        warnings.push(format!(
            "Without a pre-test score there is no handout for {}. Correct the answers in {} or add them to `points`, then run `sheetlab assign`.",
            waiting.join(", "),
            people.name
        ));
    }
    let removed = crate::conduct::withdrawn::remove(out, &Vec::from_iter(&people.ids))?;
    warnings.iter().for_each(crate::terminal::warn);
    let folder = out.folder().join("personal");
    Ok(Summary {
        text: format!(
            "Wrote {} and {} to {}.{account}{key}{removed}",
            counted(handouts.len(), "handout"),
            counted(kits.len(), "kit"),
            folder.display()
        ),
        needs_attention: !warnings.is_empty()
            || (!study.conditions.is_empty() && kits.len() < handouts.len()),
        json: json!({ "faults": study.faults.len(), "handouts": handouts, "kits": kits }),
    })
}
