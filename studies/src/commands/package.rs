//! `sheetlab package`

use std::fs;

use anyhow::{Result, ensure};
use clap::Args;
use serde_json::json;
use sheetlab_workbook::Scratch;

use super::StudyArgs;
use crate::{
    files::output::Output,
    grading::grades::StudyGrades,
    results::package,
    study::Study,
    terminal::{Summary, counted, warn},
};

#[derive(Args)]
pub struct Package {
    #[command(flatten)]
    study: StudyArgs,
    /// Also keep this column of the participants' tables; may be repeated
    #[arg(long, value_name = "COLUMN")]
    keep: Vec<String>,
}

impl Package {
    pub fn run(self) -> Result<Summary> {
        self.study.with_study(|study, out| run(study, out, &self.keep))
    }
}

fn run(study: &Study, out: &Output, keep: &[String]) -> Result<Summary> {
    let grades = StudyGrades::read(study, out)?;
    let folder = out.folder().join("package");
    ensure!(
        !folder.exists(),
        "{} exists; move it away or delete it. Its key stays with the study, and the next package gets new ids",
        folder.display()
    );
    let draft = Scratch::within(out.folder())?;
    let made = package::write(&grades, keep, &draft.path().join("package"))?;
    let key = made.key.display().to_string();
    fs::rename(draft.path().join("package"), &folder)?;
    made.warnings.iter().for_each(warn);
    let folder = folder.display().to_string();
    let columns = if made.columns.is_empty() { "none".to_owned() } else { made.columns.join(", ") };
    let notes: String = made.notes.iter().map(|note| format!("\n  {note}")).collect();
    Ok(Summary {
        text: format!(
            "Wrote {folder}, with {}. It was rerun, and gave the same outcomes and test results.{notes}\n\
             Names or ids were replaced in {}. Columns kept: {columns}; `--keep` adds another.\n\
             Keep {key} with the study, and private: it tells who is who.",
            counted(made.participants, "participant"),
            counted(made.reworded, "workbook")
        ),
        json: json!({ "package": folder, "key": key, "columns": made.columns, "notes": made.notes, "warnings": made.warnings }),
        needs_attention: !made.warnings.is_empty(),
    })
}
