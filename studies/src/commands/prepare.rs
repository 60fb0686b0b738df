//! `sheetlab prepare`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use serde_json::json;

use super::{StudyArgs, for_each_task};
use crate::{
    conduct::live::kit,
    files::output::Output,
    study::{Condition, Study, Task},
    task::{
        handouts::{self, Shared},
        inspection::Inspections,
    },
    terminal::{Summary, counted},
};

#[derive(Args)]
pub struct Prepare {
    #[command(flatten)]
    study: StudyArgs,
    /// Put this sheetlab program into the kits, so that participants need none installed
    #[arg(long, value_name = "FILE")]
    program: Option<PathBuf>,
    /// Write a handout and a kit for each participant, which tell whose they are
    #[arg(long)]
    each: bool,
}

impl Prepare {
    pub fn run(self) -> Result<Summary> {
        let run = if self.each { super::personal::run } else { run };
        self.study.with_study(|study, out| run(study, out, self.program.as_deref()))
    }
}

pub fn run(study: &Study, out: &Output, program: Option<&Path>) -> Result<Summary> {
    for_each_task(study, |task| of_task(task, &task.output(out), program))
}

fn of_task(task: &Task, out: &Output, program: Option<&Path>) -> Result<Summary> {
    let mut warnings = task.problems();
    let (Some(reference), Some(mut inspections)) =
        (&task.workbooks.reference, Inspections::of(task, &mut warnings)?)
    else {
        let text = "The study has no reference, so there is no handout.".to_owned();
        return Ok(Summary {
            text,
            json: json!({ "faults": 0, "handouts": [], "kits": [] }),
            needs_attention: false,
        });
    };
    let extension = inspections.extension();

    let key = crate::task::answer_key::write(task, out, &inspections.seeded)?;
    let (mut paths, mut kits) = (Vec::new(), Vec::new());
    for Shared { condition, version, name } in handouts::shared(task) {
        version.map_or(Ok(()), |version| inspections.seed_version(version))?;
        let handout = inspections
            .handout(condition)
            .with_context(|| format!("{} cannot be made a handout", reference.name))?;

        let handout = crate::task::worksheet::with_worksheet(task, &name, &handout)?;
        let path = out.write(Path::new("handouts").join(format!("{name}.{extension}")), &handout)?;
        paths.push(path.display().to_string());
        if let Some(condition) = condition {
            let contents = kit::Contents { condition, handout: &handout, extension, program };
            let folder = kit::write(task, out, &name, &contents)?;
            kits.extend(folder.map(|folder| folder.display().to_string()));
        }
    }
    let mut text = match task.faults.len() {
        0 => format!("Wrote {}.", paths.join(" and ")),
        faults => format!("Seeded {} into {}.", counted(faults, "fault"), paths.join(" and ")),
    };
    if task.conditions.iter().any(Condition::has_inspection) {
        text += "\n  Each handout carries the inspection of its condition.";
    }
    if !kits.is_empty() {
        text += &format!("\n  The folders to hand out are {}.", kits.join(" and "));
    }
    if task.writing.is_some() {
        text += "\n  Those who write scenarios get a worksheet for them.";
    }
    text += &inspections.left_out.account(inspections.reference);
    text += &key;
    let is_incomplete = warnings.len() > 0 && task.conditions.iter().any(|condition| condition.scenarios);
    if is_incomplete {
        text += "\n  Parts of the visible scenarios were left out: `sheetlab check` says which.";
    }
    Ok(Summary {
        text,
        json: json!({ "faults": task.faults.len(), "handouts": paths, "kits": kits }),
        needs_attention: is_incomplete || kits.len() < task.conditions.len(),
    })
}
