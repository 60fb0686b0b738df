//! The `[[step]]` tables: a participant's way through a hosted study.

mod checks;
mod itinerary;
pub(super) mod keys;
mod questions;

use std::{
    fs,
    path::{Path, PathBuf},
};

use toml::Spanned;

use self::keys::{Hosting, KindName, StepTable};
pub use self::{
    itinerary::{Leg, Period},
    questions::{Question, QuestionKind},
};
use super::{
    Condition, Problems, Span, Task, TaskId, did_you_mean,
    file::{StudyFile, Text},
    require_distinct, resolve, same_name, task_called,
};

/// The column of the time on a task, unless its step names another.
const TASK_MINUTES: &str = "task_minutes";

pub struct Way {
    /// With an assignment, a task and an end, whether or not the study file lists them.
    pub steps: Vec<Step>,
    pub hosting: Hosting,
}

pub struct Step {
    /// Different for each step. Participants never see it.
    pub name: String,
    pub span: Span,
    pub kind: Kind,
    /// Markdown.
    pub text: String,
    /// What the paths of its images are relative to.
    pub folder: PathBuf,
    /// The conditions whose participants take it; empty for all.
    pub conditions: Vec<String>,
    /// Whether it is taken once for each task, under that task's condition.
    pub each_task: bool,
    /// The tasks that it is then taken for; empty for all.
    pub tasks: Vec<TaskId>,
    /// The column of the time that it took.
    pub minutes: Option<Text>,
}

pub enum Kind {
    Consent,
    Page,
    Questions(Vec<Question>),
    /// Only those whom triage turns away see it.
    Assignment {
        farewell: Farewell,
        /// For each track of another study, its address.
        elsewhere: Vec<(String, String)>,
    },
    Work {
        /// Whether the workbook is downloaded and uploaded, and not edited in the browser.
        is_uploaded: bool,
        /// `None` for the task itself.
        training: Option<Training>,
    },
    End(Farewell),
}

pub struct Training {
    /// The study that gives the workbook and the inspections.
    pub path: PathBuf,
    /// The condition there; `None` for the one that is called like the participant's.
    pub condition: Option<String>,
}

/// What the last page gives.
#[derive(Default)]
pub struct Farewell {
    /// The same for everyone, as Prolific wants it.
    pub code: Option<String>,
    pub return_url: Option<String>,
}

impl Way {
    pub(super) fn read(
        keys: &StudyFile,
        folder: &Path,
        (conditions, tasks): (&[Condition], &[Task]),
        problems: &mut Problems,
    ) -> Self {
        let mut reader = Reader { keys, folder, conditions, tasks, problems };
        let mut steps = Vec::from_iter(keys.step.iter().map(|table| reader.step(table)));
        let first_end =
            steps.iter().position(|step| matches!(step.kind, Kind::End(_))).unwrap_or(steps.len());
        if !steps.iter().any(Step::is_task) {
            let repeated = steps.iter().position(|step| step.each_task);
            let task = Step::implied("task", Kind::Work { is_uploaded: false, training: None });
            let minutes = Some(Spanned::new(0..0, TASK_MINUTES.to_owned()));
            steps.insert(repeated.unwrap_or(first_end), Step { each_task: true, minutes, ..task });
        }
        if !steps.iter().any(|step| matches!(step.kind, Kind::Assignment { .. })) {
            let kind = Kind::Assignment { farewell: Farewell::default(), elsewhere: Vec::new() };
            steps.insert(
                steps.iter().position(Step::needs_place).unwrap_or(0),
                Step::implied("assignment", kind),
            );
        }
        if !steps.last().is_some_and(|step| matches!(step.kind, Kind::End(_)) && step.conditions.is_empty()) {
            steps.push(Step::implied("the end", Kind::End(Farewell::default())));
        }
        let names =
            Vec::from_iter(steps.iter().map(|step| Spanned::new(step.span.clone(), step.name.clone())));
        require_distinct(&names, "step", problems);
        let way = Self { steps, hosting: keys.hosting.clone().unwrap_or_default() };
        checks::check(&way, keys, (conditions, tasks), problems);
        way
    }

    /// The steps that come before anyone has a condition.
    pub fn before_assignment(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().take_while(|step| !matches!(step.kind, Kind::Assignment { .. }))
    }
}

impl Step {
    fn implied(name: &str, kind: Kind) -> Self {
        Self {
            name: name.to_owned(),
            span: 0..0,
            kind,
            text: String::new(),
            folder: PathBuf::new(),
            conditions: Vec::new(),
            each_task: false,
            tasks: Vec::new(),
            minutes: None,
        }
    }

    /// Whether the study file lists it.
    pub fn is_written(&self) -> bool {
        !self.span.is_empty()
    }

    /// Who takes it and what it asks of them, in the words of a frozen plan.
    pub fn words(&self, tasks: &[Task]) -> Vec<(&'static str, String)> {
        let yes = |holds: bool| if holds { "yes" } else { "" }.to_owned();
        let own = self.tasks.iter().filter_map(|task| tasks[task.0].name.as_deref());
        let questions =
            self.questions().iter().map(|question| serde_json::to_string(question).unwrap_or_default());
        vec![
            ("conditions", self.conditions.join(", ")),
            ("for each task", yes(self.each_task)),
            ("tasks", Vec::from_iter(own).join(", ")),
            ("questions", Vec::from_iter(questions).join(", ")),
            ("upload", yes(matches!(self.kind, Kind::Work { is_uploaded: true, .. }))),
            (
                "as condition",
                self.training().and_then(|training| training.condition.clone()).unwrap_or_default(),
            ),
            ("minutes", self.minutes.as_ref().map(ToString::to_string).unwrap_or_default()),
        ]
    }

    fn is_task(&self) -> bool {
        matches!(self.kind, Kind::Work { training: None, .. })
    }

    fn needs_place(&self) -> bool {
        self.each_task || !self.conditions.is_empty() || matches!(self.kind, Kind::Work { .. } | Kind::End(_))
    }

    pub fn training(&self) -> Option<&Training> {
        if let Kind::Work { training, .. } = &self.kind { training.as_ref() } else { None }
    }

    pub fn questions(&self) -> &[Question] {
        if let Kind::Questions(questions) = &self.kind { questions } else { &[] }
    }

    /// Those that it fills in the participants' table.
    pub fn columns(&self) -> impl Iterator<Item = &Text> {
        self.questions().iter().map(|question| &question.column).chain(&self.minutes)
    }
}

struct Reader<'a> {
    keys: &'a StudyFile,
    folder: &'a Path,
    conditions: &'a [Condition],
    tasks: &'a [Task],
    problems: &'a mut Problems,
}

impl Reader<'_> {
    fn step(&mut self, table: &StepTable) -> Step {
        let kind = *table.kind.get_ref();
        for key in table.idle_keys() {
            let message = format!("a step of the kind `{}` has no `{key}`", kind.as_str());
            self.problems.error(table.kind.span(), message, "remove the key, or change the kind");
        }
        let name = table.name.as_ref().map_or(kind.as_str(), |name| name.get_ref().trim());
        let minutes = match kind {
            KindName::Task => Some(TASK_MINUTES.to_owned()),
            KindName::Training => Some(format!("{name}_minutes")),
            _ => None,
        };
        let span = table.name.as_ref().map_or(table.kind.span(), Spanned::span);
        let file = table.file.as_ref().map(|file| resolve(self.folder, file));
        Step {
            name: name.to_owned(),
            kind: self.kind(table),
            text: self.text(table),
            folder: file.as_deref().and_then(Path::parent).unwrap_or(self.folder).to_owned(),
            conditions: table.conditions.iter().filter_map(|name| self.condition(name)).collect(),
            each_task: table.each_task || kind == KindName::Task || !table.tasks.is_empty(),
            tasks: table.tasks.iter().filter_map(|name| self.task(name)).collect(),
            minutes: table.minutes.clone().or(minutes.map(|column| Spanned::new(span.clone(), column))),
            span,
        }
    }

    fn kind(&mut self, table: &StepTable) -> Kind {
        match table.kind.get_ref() {
            KindName::Consent => Kind::Consent,
            KindName::Page => Kind::Page,
            KindName::Questions => {
                if table.question.is_empty() {
                    self.problems.error(
                        table.kind.span(),
                        "the step has no question",
                        "add a `[[step.question]]`",
                    );
                }
                let read = |table| Question::read(table, self.keys.pretest.as_ref(), self.problems);
                Kind::Questions(table.question.iter().map(read).collect())
            }
            KindName::Assignment => {
                let elsewhere =
                    table.elsewhere.iter().map(|(track, url)| (self.track(track), self.url(url))).collect();
                Kind::Assignment { farewell: self.farewell(table), elsewhere }
            }
            KindName::Training => {
                Kind::Work { is_uploaded: table.upload, training: Some(self.training(table)) }
            }
            KindName::Task => Kind::Work { is_uploaded: table.upload, training: None },
            KindName::End => Kind::End(self.farewell(table)),
        }
    }

    fn text(&mut self, table: &StepTable) -> String {
        let text = match (&table.text, &table.file) {
            (text, None) => text.as_ref().map(ToString::to_string).unwrap_or_default(),
            (Some(text), Some(_)) => {
                self.problems.error(text.span(), "the step has both `text` and `file`", "keep one");
                text.to_string()
            }
            (None, Some(file)) => {
                let (problem, help) = match fs::read(resolve(self.folder, file)) {
                    Ok(bytes) => match encoding_rs::UTF_8.decode(&bytes) {
                        (text, _, false) if !text.contains('\0') => return text.replace("\r\n", "\n"),
                        _ => ("is not UTF-8 text".to_owned(), "write it in Markdown, and save it as UTF-8"),
                    },
                    Err(error) => {
                        (format!("cannot be opened: {error}"), "paths are relative to the study file")
                    }
                };
                self.problems.error(file.span(), format!("{file} {problem}"), help);
                return String::new();
            }
        };
        if text.trim().is_empty() && matches!(table.kind.get_ref(), KindName::Consent | KindName::Page) {
            self.problems.error(table.kind.span(), "the step has nothing to read", "add `text` or `file`");
        }
        text
    }

    fn training(&mut self, table: &StepTable) -> Training {
        let none = Spanned::new(table.kind.span(), String::new());
        let study = table.study.as_ref().unwrap_or(&none);
        let path = resolve(self.folder, study);
        if study.get_ref().is_empty() || !path.exists() {
            let help = "give the path of a study whose reference is the training workbook, in `study`";
            self.problems.error(study.span(), "the study for this training does not exist", help);
        }
        Training { path, condition: table.as_condition.as_ref().map(ToString::to_string) }
    }

    fn farewell(&mut self, table: &StepTable) -> Farewell {
        let is_plain =
            |code: &str| !code.is_empty() && code.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
        if let Some(code) = table.code.as_ref().filter(|code| !is_plain(code.get_ref())) {
            self.problems.error(code.span(), "a code has only letters, digits and `-`", "copy it again");
        }
        let code = table.code.as_ref().map(ToString::to_string);
        Farewell { code, return_url: table.return_url.as_ref().map(|url| self.url(url)) }
    }

    fn url(&mut self, url: &Text) -> String {
        if !["https://", "http://"].iter().any(|scheme| url.get_ref().starts_with(scheme)) {
            self.problems.error(url.span(), "this is no address of a web page", "start it with `https://`");
        }
        url.to_string()
    }

    fn condition(&mut self, name: &Text) -> Option<String> {
        let known = Vec::from_iter(self.conditions.iter().map(|condition| condition.name.as_str()));
        self.among(name, "condition", &known)
    }

    fn task(&mut self, name: &Text) -> Option<TaskId> {
        let known = Vec::from_iter(self.tasks.iter().filter_map(|task| task.name.as_deref()));
        Some(task_called(self.tasks, &self.among(name, "task", &known)?)?.id)
    }

    fn track(&mut self, name: &Text) -> String {
        let tracks =
            self.keys.pretest.iter().flat_map(|pretest| &pretest.track).filter(|track| track.elsewhere);
        let known = Vec::from_iter(tracks.map(|track| track.name.get_ref().as_str()));
        self.among(name, "track with `elsewhere`", &known).unwrap_or_default()
    }

    /// The name as the study first spells it.
    fn among(&mut self, name: &Text, what: &str, known: &[&str]) -> Option<String> {
        let found = known.iter().find(|known| same_name(known, name.get_ref()));
        if found.is_none() {
            let help = did_you_mean(name.get_ref(), known.iter().copied());
            self.problems.error(name.span(), format!("`{name}` is no {what}"), help);
        }
        found.map(|&name| name.to_owned())
    }
}
