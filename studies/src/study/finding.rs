//! The `[fault_finding]` table.

use std::{fs, path::PathBuf};

use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use sheetlab_analysis::Table;
use sheetlab_fault_seeds::{
    Fault,
    scoring::{AnswerRow, Answers, Hue},
};
use toml::Spanned;

use super::{
    Condition, Participants, Problems, Study, Task, did_you_mean,
    file::{StudyFile, Text},
    require_distinct, resolve, same_name, task_called,
};
use crate::files::{file_name, hash::FileHash};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FindingTable {
    answers: Option<Text>,
    #[serde(default)]
    colours: Vec<Hue>,
    #[serde(default)]
    versions: IndexMap<Text, Vec<Text>>,
    version: Option<Text>,
}

/// A task in which people report faulty cells. What is serialised decides their scores.
#[derive(Serialize)]
pub struct FaultFinding {
    /// The table of answers, as the task's file names it and as a path. It need not exist yet.
    #[serde(skip)]
    pub answers: Option<(String, PathBuf)>,
    /// Those that report a cell; empty for any one.
    pub colours: Vec<Hue>,
    /// At least one.
    pub versions: Vec<Version>,
    /// The participants' column that names each one's version; `None` if their condition does.
    pub version_column: Option<Spanned<String>>,
}

/// The faults that one handout has.
#[derive(Serialize)]
pub struct Version {
    /// `None` if everybody gets all faults.
    pub name: Option<String>,
    pub faults: Vec<String>,
}

/// The rows of a table of answers that are about one task.
#[derive(Default)]
pub struct TaskAnswers {
    pub file: Option<FileHash>,
    pub rows: Vec<AnswerRow>,
    pub warnings: Vec<String>,
}

pub(super) fn read(keys: &StudyFile, task: &Task, problems: &mut Problems) -> Option<FaultFinding> {
    let (span, table) = keys.fault_finding.as_ref().map(|table| (table.span(), table.get_ref()))?;
    let ids = Vec::from_iter(task.faults.iter().map(|fault| fault.get_ref().id.as_str()));
    if keys.fault.is_empty() && keys.drawn_faults.is_none() {
        problems.error(span.clone(), "there is no fault to find", "add `[[fault]]` or `[drawn_faults]`");
    }
    if let Some(fault) = task.faults.iter().find(|fault| same_name(&fault.get_ref().id, "all")) {
        problems.error(fault.span(), "the outcome `found_all` is taken", "rename the fault");
    }
    if keys.scenario_writing.is_some() || keys.points.is_some() {
        let help = "remove `[scenario_writing]` and `[points]`, or make another task of them";
        problems.error(span, "a fault-finding task scores only the reported cells", help);
    }
    require_distinct(table.versions.keys(), "version", problems);
    let mut versions = Vec::new();
    for (name, faults) in &table.versions {
        if let Some(advice) = file_name::objection(name.get_ref()) {
            problems.error(name.span(), format!("`{name}` cannot be the name of a file"), advice);
        }
        // Faults that could not be read have had their errors.
        for id in faults.iter().filter(|id| !ids.is_empty() && !ids.contains(&id.get_ref().as_str())) {
            problems.error(
                id.span(),
                format!("unknown fault `{id}`"),
                did_you_mean(id.get_ref(), ids.clone()),
            );
        }
        let faults = faults.iter().map(ToString::to_string).collect();
        versions.push(Version { name: Some(name.to_string()), faults });
    }
    let lacks_version = |condition: &&Condition| !versions.iter().any(|own| own.is_called(&condition.name));
    match (&table.version, table.versions.keys().next()) {
        (Some(key), None) => {
            problems.error(key.span(), "the task has no `versions`", "add them, or remove this key")
        }
        (None, Some(first)) if let Some(condition) = task.conditions.iter().find(lacks_version) => problems
            .error(
                first.span(),
                format!("no version is named after the condition `{}`", condition.name),
                "add one, or name the participants' column of versions in `version`",
            ),
        _ => {}
    }
    if versions.is_empty() {
        versions.push(Version { name: None, faults: ids.into_iter().map(str::to_owned).collect() });
    }
    Some(FaultFinding {
        answers: table.answers.as_ref().map(|name| (name.to_string(), resolve(&task.file.folder, name))),
        colours: table.colours.clone(),
        versions,
        version_column: table.version.clone(),
    })
}

/// Notes a column of versions that the participants lack.
pub(super) fn require_version_column(task: &Task, people: &Participants, problems: &mut Problems) {
    let Some(column) = task.finding.as_ref().and_then(|finding| finding.version_column.as_ref()) else {
        return;
    };
    if people.table.texts(column.get_ref()).is_err() {
        let (mut own, help) = (task.problems(), did_you_mean(column.get_ref(), people.table.columns()));
        own.error(column.span(), format!("unknown column `{column}`"), help);
        problems.extend(own);
    }
}

impl Version {
    pub fn is_called(&self, name: &str) -> bool {
        self.name.as_ref().is_some_and(|own| same_name(own, name))
    }

    /// The task's faults that it has, and those that it lacks.
    pub fn split(&self, task: &Task) -> (Vec<Fault>, Vec<Fault>) {
        task.faults
            .iter()
            .map(|fault| fault.get_ref().clone())
            .partition(|fault| self.faults.contains(&fault.id))
    }
}

impl FaultFinding {
    /// Whether the versions have names, so that people get different faults.
    pub fn has_versions(&self) -> bool {
        self.versions[0].name.is_some()
    }

    /// The place among the versions of the handout of each attempt at the task; `None` where it is not known.
    pub fn versions_given(&self, study: &Study, task: &Task) -> Vec<Option<usize>> {
        let Some(people) = &study.participants else { return Vec::new() };
        let named = self.version_column.as_ref().and_then(|column| people.table.texts(column.get_ref()).ok());
        let attempts = people.attempts.iter().enumerate().filter(|(_, attempt)| attempt.task == task.id);
        let names = attempts
            .map(|(row, attempt)| named.as_ref().map_or(attempt.condition.as_deref(), |names| names[row]));
        names.map(|name| self.version_called(name)).collect()
    }

    /// The place of a version. Where there is only the one with all faults, no name is needed.
    pub fn version_called(&self, name: Option<&str>) -> Option<usize> {
        self.versions
            .iter()
            .position(|own| own.name.is_none() || name.is_some_and(|name| own.is_called(name)))
    }

    /// Reads the table of answers, if the task has one, and adds the cells that were flagged in the browser.
    pub fn read_answers(&self, study: &Study, task: &Task) -> Result<TaskAnswers> {
        let mut answers = self.read_table(study, task)?;
        let flags =
            Table::from_rows(&task.hosted.name, &["participant", "cell"], task.hosted.flags_at(task))?;
        answers.rows.extend(Answers::read(&task.hosted.name, &flags, None)?.rows);
        Ok(answers)
    }

    fn read_table(&self, study: &Study, task: &Task) -> Result<TaskAnswers> {
        let table = self.answers.as_ref().filter(|(_, path)| !task.hosted.does_without(path));
        let Some((name, path)) = table else { return Ok(TaskAnswers::default()) };
        let bytes = fs::read(path).with_context(|| {
            format!(
                "{} cannot be opened; put the answers there, in the columns `participant` and `cell`",
                path.display()
            )
        })?;
        let table = Table::from_bytes(name, &bytes)?;
        let id_column = study.participants.as_ref().map(|people| people.id_column.as_str());
        let mut rows = Answers::read(name, &table, id_column)?.rows;
        let mut warnings = Vec::from_iter(table.notes().iter().map(ToString::to_string));
        let uses_it = |other: &&Task| {
            let theirs = other.finding.as_ref().and_then(|finding| finding.answers.as_ref());
            theirs.is_some_and(|(_, theirs)| fs::canonicalize(theirs).ok() == fs::canonicalize(path).ok())
        };
        ensure!(
            study.tasks.iter().filter(uses_it).count() < 2 || rows.iter().all(|row| row.task.is_some()),
            "several tasks share {name}; give every answer its task in the column `task`"
        );
        rows.retain(|row| {
            let Some(given) = row.task.as_ref().filter(|_| study.has_tasks()) else { return true };
            let meant = task_called(&study.tasks, given);
            warnings.extend(
                meant.is_none().then(|| format!("{name} has answers on \"{given}\", which is no task.")),
            );
            meant.is_some_and(|meant| meant.id == task.id)
        });
        Ok(TaskAnswers { file: Some(FileHash::of_text(name, Some(&bytes))), rows, warnings })
    }
}
