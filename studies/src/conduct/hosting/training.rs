//! The workbooks from training. They are not graded, but a researcher may want to judge them.

use std::{collections::HashSet, fs, path::Path};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use crate::{
    files::{database::Database, file_name, output::Output},
    study::Study,
};

const FOLDER: &str = "training";

/// Writes `training/STEP/ID.xlsx`, and removes the files of those who have withdrawn.
pub fn write(study: &Study, out: &Output) -> Result<()> {
    let has_training = study.way.steps.iter().any(|step| step.training().is_some());
    let Some(database) = Database::read(&study.file.path())?.filter(|_| has_training) else { return Ok(()) };
    let mut written = HashSet::new();
    for attempt in
        study.hosted.attempts.iter().filter(|attempt| attempt.is_training && attempt.handed_in.is_some())
    {
        let [step, id] =
            [&attempt.task, attempt.participant.as_str()].map(|name| file_name::of(name, " -@()"));
        let path = Path::new(FOLDER).join(step).join(format!("{id}.xlsx"));
        written.insert(out.write(path, &database.workbook(attempt.number)?)?);
    }
    for file in WalkDir::new(out.folder().join(FOLDER)).min_depth(2).max_depth(2).into_iter().flatten() {
        if file.path().extension().is_some_and(|extension| extension == "xlsx")
            && !written.contains(file.path())
        {
            fs::remove_file(file.path())
                .with_context(|| format!("{} is no participant's; delete it", file.path().display()))?;
        }
    }
    Ok(())
}
