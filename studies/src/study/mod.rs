//! A study: `study.toml` and the files that it names, read and found consistent.
//!
//! A study is a design and one or more [`Task`]s. `file` lists the keys as they are written. Each other module
//! turns one group of them into typed data, and notes what is wrong in [`Problems`].

mod backslashes;
mod cells;
pub mod columns;
mod conditions;
mod descriptions;
mod expectation;
mod faults;
mod figures;
mod file;
mod file_rules;
mod fill;
mod finding;
pub mod hosted;
mod limits;
mod participants;
mod pinned;
mod plan;
mod points;
mod problems;
mod random;
mod scenarios;
#[cfg(test)]
mod schema_tests;
pub mod steps;
mod task;
pub mod triage;
mod validations;
mod workbooks;
mod writing;

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, bail};
use sheetlab_analysis::{ConfidenceScale, Exclusion, Hypothesis};
use sheetlab_model::ParticipantId;
use toml::Spanned;

pub use conditions::Condition;
pub use expectation::Expectation;
pub use figures::{Answer, Figure};
pub use file::{Document, HOSTING_KEYS, TASK_KEYS, with_straight_quotes};
use file::{StudyFile, Text};
pub use file_rules::FileRules;
pub use fill::{Extent, Fill};
pub use finding::{FaultFinding, Version};
use hosted::Hosted;
pub use limits::Limits;
pub use participants::{Attempt, Participants};
pub use pinned::{Pinned, original};
pub use plan::{Published, PublishedData};
pub use problems::{Problems, Span, did_you_mean};
pub use scenarios::{VisibleScenario, cell_value};
use steps::Way;
use task::Setting;
pub use task::{Task, TaskId};
use triage::Triage;
pub use workbooks::{StudyWorkbook, Workbooks};
pub use writing::{Ruling, Writing};

use crate::files::file_name;

/// The name of the study file in a folder.
pub const FILE_NAME: &str = "study.toml";
/// Describes the keys to editors.
pub const SCHEMA: &str = include_str!("../../study.schema.json");
const UNTITLED: &str = "Untitled study";

/// Everything that the researcher wrote down. Spans point into the study file.
pub struct Study {
    pub file: Document,
    pub title: String,
    pub seed: u64,
    pub simulated: bool,
    /// At least one.
    pub tasks: Vec<Task>,
    pub participants: Option<Participants>,
    pub triage: Triage,
    /// The steps that participants take in a browser.
    pub way: Way,
    pub hosted: Arc<Hosted>,
    pub conditions: Vec<Condition>,
    /// Each with its name.
    pub hypotheses: Vec<(String, Hypothesis)>,
    pub confidence: Option<ConfidenceScale>,
    pub figures: Vec<Figure>,
    /// Who is left out of every result.
    pub exclusions: Vec<Exclusion>,
    pub published: Vec<Published>,
}

/// What a study is opened for.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Use,
    Draft,
    Serve,
}

impl Study {
    /// Reads a study file, or the `study.toml` of a folder. Mistakes in it come back as [`Problems`].
    pub fn open(path: &Path) -> Result<Self> {
        Self::load(path, Purpose::Use)
    }

    /// Reads a study that need not have a hidden scenario yet.
    pub fn open_draft(path: &Path) -> Result<Self> {
        Self::load(path, Purpose::Draft)
    }

    /// Reads a study as it will be once real people have taken it in a browser.
    pub fn open_to_serve(path: &Path) -> Result<Self> {
        Self::load(path, Purpose::Serve)
    }

    fn load(path: &Path, purpose: Purpose) -> Result<Self> {
        let file = Document::open(&if path.is_dir() { path.join(FILE_NAME) } else { path.to_owned() })?;
        let mut problems = file.problems();
        match Self::read(file, purpose, &mut problems) {
            Some(study) => Ok(problems.into_result().map(|_| study)?),
            None => Err(problems.into()),
        }
    }

    fn read(file: Document, purpose: Purpose, problems: &mut Problems) -> Option<Self> {
        let mut keys = StudyFile::parse(file.text(), problems)?;
        let hosted = Hosted::read(&file.path(), &keys, purpose == Purpose::Serve);
        let hosted = Arc::new(hosted.map_err(|error| problems.error(0..0, format!("{error:#}"), "")).ok()?);
        hosted.adapt(&mut keys);
        let conditions = conditions::read(&keys.condition, problems);
        let is_draft = purpose == Purpose::Draft;
        let tasks = read_tasks(
            &Setting { study: &file, keys: &keys, conditions: &conditions, hosted: &hosted, is_draft },
            problems,
        )?;
        let way = Way::read(&keys, &file.folder, (&conditions, &tasks), problems);
        let (table, context) = (keys.participants.as_ref(), (&tasks[..], &way, &*hosted));
        let mut people = table.and_then(|table| Participants::read(table, &file.folder, context, problems));
        let triage = Triage::read(&keys, &file, (&conditions, &tasks, &hosted), people.as_mut(), problems)?;
        let participants = people
            .zip(table)
            .and_then(|(people, table)| people.by_attempt(table, &file.folder, context, &triage, problems));
        if let Some(people) = &participants {
            tasks.iter().for_each(|task| finding::require_version_column(task, people, problems));
        }
        let graded = columns::graded(&tasks);
        let plan = plan::Plan::new(&keys, participants.as_ref(), &graded);
        Some(Self {
            title: keys.title.clone().unwrap_or_else(|| UNTITLED.to_owned()),
            seed: keys.seed,
            simulated: keys.simulated,
            figures: figures::read(&keys, participants.as_ref(), &graded, problems),
            hypotheses: plan.hypotheses(problems),
            confidence: plan.confidence(problems),
            exclusions: plan.exclusions(problems),
            published: plan.published(problems),
            tasks,
            conditions,
            participants,
            triage,
            way,
            hosted,
            file,
        })
    }

    /// Whether it has `[[task]]`, so that a participant can have several attempts.
    pub fn has_tasks(&self) -> bool {
        self.tasks.iter().any(|task| task.name.is_some())
    }

    /// The task that `--task` names. A study of one task needs no name.
    pub fn task_named(&self, name: Option<&str>) -> Result<&Task> {
        let names = || self.tasks.iter().filter_map(|task| task.name.as_deref());
        match (name, &self.tasks[..]) {
            (None, [only]) => Ok(only),
            (None, _) => bail!("the study has several tasks; add --task, and {}", did_you_mean("", names())),
            (Some(_), _) if !self.has_tasks() => bail!("the study has no `[[task]]`; leave out --task"),
            (Some(name), tasks) => task_called(tasks, name)
                .with_context(|| format!("the study has no task `{name}`; {}", did_you_mean(name, names()))),
        }
    }

    /// Those in the participants' file who take part, or may once they have a score. Each has a personal link.
    pub fn listed(&self) -> impl Iterator<Item = &ParticipantId> {
        let people =
            self.triage.people.iter().take(self.participants.as_ref().map_or(0, |people| people.in_file));
        people
            .filter(|person| self.triage.admits(&person.entry) || self.triage.is_waiting(person))
            .map(|person| &person.entry.id)
    }

    /// The attempts at a task, in the order of the participants' table. Without a table, none is known.
    pub fn attempts_at(&self, task: TaskId) -> impl Iterator<Item = &Attempt> {
        self.participants
            .iter()
            .flat_map(|people| &people.attempts)
            .filter(move |attempt| attempt.task == task)
    }
}

fn task_called<'a>(tasks: &'a [Task], name: &str) -> Option<&'a Task> {
    tasks.iter().find(|task| task.name.as_ref().is_some_and(|own| same_name(own, name)))
}

/// The file of each `[[task]]`, or else the study file as the one task.
fn read_tasks(setting: &Setting, problems: &mut Problems) -> Option<Vec<Task>> {
    let Setting { study, keys, .. } = *setting;
    if keys.task.is_empty() {
        return Some(vec![Task::read((TaskId(0), None), (study, keys), setting, problems)?]);
    }
    study.refuse_misplaced_keys(false, problems);
    if keys.submissions.as_ref().is_some_and(|rules| !rules.choose.is_empty()) {
        problems.error(
            0..0,
            "`submissions.choose` does not say for which task",
            "move it to that task's file",
        );
    }
    require_distinct(keys.task.iter().map(|table| &table.name), "task", problems);
    let read = |(place, table): (usize, &file::TaskTable)| {
        let name = table.name.get_ref().trim();
        if let Some(advice) = file_name::objection(name) {
            problems.error(table.name.span(), format!("`{name}` cannot be the name of a folder"), advice);
        }
        let file = Document::open(&resolve(&study.folder, &table.file))
            .map_err(|error| {
                problems.error(
                    table.file.span(),
                    format!("{error:#}"),
                    "paths are relative to the study file",
                )
            })
            .ok()?;
        let mut own = file.problems();
        let task = StudyFile::parse(file.text(), &mut own).and_then(|keys| {
            file.refuse_misplaced_keys(true, &mut own);
            Task::read((TaskId(place), Some(name.to_owned())), (&file, &keys), setting, &mut own)
        });
        problems.extend(own);
        task
    };
    // Every file is read before any is given up on, so that one run shows all mistakes.
    Vec::from_iter(keys.task.iter().enumerate().map(read)).into_iter().collect()
}

/// The values alone.
pub fn without_spans<T: Clone>(items: &[Spanned<T>]) -> Vec<T> {
    items.iter().map(|item| item.get_ref().clone()).collect()
}

/// A study written on Windows works elsewhere too.
fn resolve(folder: &Path, path: &Text) -> PathBuf {
    folder.join(path.get_ref().trim().replace('\\', "/"))
}

/// Results are listed by name, so names must be there and differ by more than letter case.
fn require_distinct<'a>(names: impl IntoIterator<Item = &'a Text>, what: &str, problems: &mut Problems) {
    let mut seen = HashSet::new();
    for name in names {
        let folded = name.get_ref().trim().to_lowercase();
        if folded.is_empty() {
            problems.error(name.span(), format!("the {what} has no name"), "give it one");
        } else if !seen.insert(folded) {
            problems.error(
                name.span(),
                format!("another {what} is also called `{name}`"),
                "rename one of them",
            );
        }
    }
}

/// Conditions and columns are matched as tables match them: without letter case or stray spaces.
pub fn same_name(a: &str, b: &str) -> bool {
    // Ids are compared in long loops, and nearly all are ASCII.
    fn plain(text: &str) -> impl Iterator<Item = u8> {
        text.split_whitespace()
            .flat_map(|word| word.bytes().chain(*b" "))
            .map(|byte| byte.to_ascii_lowercase())
    }
    if a.is_ascii() && b.is_ascii() {
        return plain(a).eq(plain(b));
    }
    sheetlab_analysis::Table::fold(a) == sheetlab_analysis::Table::fold(b)
}
