//! The files of the crossover and the fault-finding study, with their simulated participants.

use std::path::Path;

use anyhow::{Context, Result};
use include_dir::Dir;
use sheetlab_workbook::{Scratch, Workbook};

use super::{
    bundled::{CATERING, Files, TARIFF},
    simulated::{self, Dice},
};
use crate::{
    files::output::Output,
    study::{FILE_NAME, Study, TASK_KEYS},
    task::inspection::Inspections,
};

/// The tariff and the catering quote, each with and without protection.
pub fn crossover(dice: &mut Dice) -> Result<Files> {
    let mut files = vec![(FILE_NAME.into(), contents(&CATERING, "crossover.toml")?)];
    for name in ["task.toml", "reference.xlsx", "solution.xlsx"] {
        files.push((Path::new("catering").join(name), contents(&CATERING, name)?));
    }
    for name in ["reference.xlsx", "solution.xlsx", "accepted.xlsx"] {
        files.push((Path::new("tariff").join(name), contents(&TARIFF, name)?));
    }
    let mut tariff: toml::Table = toml::from_slice(&contents(&TARIFF, FILE_NAME)?)?;
    tariff.retain(|key, _| TASK_KEYS.contains(&key));
    files.push(("tariff/task.toml".into(), crate::files::keys::to_text(&tariff).into_bytes()));
    with_people(files, |study| simulated::crossers(study, dice))
}

/// Looking for faults in the catering quote.
pub fn fault_finding(dice: &mut Dice) -> Result<Files> {
    let files = vec![
        (FILE_NAME.into(), contents(&CATERING, "fault-finding.toml")?),
        ("reference.xlsx".into(), contents(&CATERING, "reference.xlsx")?),
    ];
    with_people(files, |study| {
        let task = &study.tasks[0];
        let given = Inspections::of(task, &mut task.problems())?.context("the demo has no reference")?;
        simulated::finders(task, &Workbook::from_bytes(given.handout(None)?)?, dice)
    })
}

fn contents(folder: &Dir, name: &str) -> Result<Vec<u8>> {
    Ok(folder.get_file(name).with_context(|| format!("{name} is not bundled"))?.contents().to_vec())
}

/// Adds what `simulate` makes of the study. That reads it without the keys which need participants.
fn with_people(mut files: Files, simulate: impl FnOnce(&Study) -> Result<Files>) -> Result<Files> {
    let scratch = Scratch::new()?;
    let folder = Output::new(scratch.path().to_owned());
    for (path, bytes) in &files {
        folder.write(path, bytes)?;
    }
    let mut keys: toml::Table = toml::from_slice(&files[0].1)?;
    keys.retain(|key, _| !["participants", "hypothesis", "confidence"].contains(&key));
    let study = Study::open(&folder.write(FILE_NAME, crate::files::keys::to_text(&keys).as_bytes())?)?;
    files.extend(simulate(&study)?);
    Ok(files)
}
