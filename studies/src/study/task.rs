//! A task: its workbooks, cells, faults and scenarios.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
    sync::{Arc, OnceLock},
};

use anyhow::Result;
use sheetlab_fault_seeds::{Description, Fault, SeedError, seed};
use sheetlab_grade::{Locator, Placed};
use sheetlab_inspect::Validation;
use sheetlab_model::{CellId, HiddenScenario, Role, StudyCell, Tolerance};
use sheetlab_workbook::{CellRef, Workbook};
use toml::Spanned;

use super::{
    Condition, Document, FileRules, Limits, Pinned, Problems, VisibleScenario, Workbooks, Writing,
    cells::Cells, descriptions, faults, file::StudyFile, hosted::Hosted, points, random, resolve, scenarios,
    validations, without_spans, writing,
};
use crate::files::{
    hash::{FileHash, sha256},
    output::Output,
};

/// The place of a task in its study.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TaskId(pub usize);

/// What a study gives to each of its tasks.
pub(super) struct Setting<'a> {
    pub study: &'a Document,
    pub keys: &'a StudyFile,
    pub conditions: &'a [Condition],
    pub hosted: &'a Arc<Hosted>,
    /// Whether the task need not have a hidden scenario yet.
    pub is_draft: bool,
}

/// Spans point into [`Self::file`].
pub struct Task {
    pub id: TaskId,
    /// `None` in a study without `[[task]]`, whose own file holds its one task.
    pub name: Option<String>,
    pub file: Document,
    pub title: String,
    /// The study file. The next five fields are the study's too.
    pub study: PathBuf,
    pub seed: u64,
    pub simulated: bool,
    pub limits: Limits,
    pub conditions: Vec<Condition>,
    pub hosted: Arc<Hosted>,
    /// Whether its workbooks are graded at each moment: it is hosted, or comes from the package of a hosted study.
    pub has_history: bool,
    /// What a time counts as if it is later, or never came.
    pub cap_minutes: Option<std::num::NonZeroU32>,
    pub workbooks: Workbooks,
    /// A folder or a zip. It need not exist yet.
    pub submissions: Spanned<PathBuf>,
    pub file_rules: FileRules,
    /// Whether those stand in its own file, and not in the study's.
    pub has_own_file_rules: bool,
    /// Inputs, then outputs, in the file's order.
    pub cells: Vec<Spanned<StudyCell>>,
    /// What the researcher says of the values of inputs and outputs.
    pub descriptions: BTreeMap<CellId, Description>,
    /// That of a cell without its own.
    pub tolerance: Tolerance,
    /// Those that were written out, and those that were drawn.
    pub faults: Vec<Spanned<Fault>>,
    /// Present if any fault was drawn.
    pub pinned: Option<Pinned>,
    pub visible: Vec<Spanned<VisibleScenario>>,
    pub validations: Vec<Spanned<Validation>>,
    pub hidden: Vec<Spanned<HiddenScenario>>,
    pub points: points::Scheme,
    pub random: random::Random,
    /// Present if participants write scenarios.
    pub writing: Option<Writing>,
    /// Present if participants report faulty cells.
    pub finding: Option<super::FaultFinding>,
    /// Where the reference has the inputs and outputs, once they have been looked for.
    in_reference: OnceLock<Option<Vec<Option<CellRef>>>>,
    seeded: OnceLock<Result<Option<Workbook>, Problems>>,
}

impl Task {
    pub(super) fn read(
        (id, name): (TaskId, Option<String>),
        (file, keys): (&Document, &StudyFile),
        setting: &Setting,
        problems: &mut Problems,
    ) -> Option<Self> {
        let Some(table) = &keys.workbooks else {
            problems.error(0..0, "the key `workbooks` is missing", "add `[workbooks]` with a `solution`");
            return None;
        };
        let faults = faults::texts(keys, &file.folder, &file.stem);
        let workbooks = Workbooks::read(table, &faults, &file.folder, problems)?;
        let cells = Cells::read(keys, &workbooks, problems);
        let default = Spanned::new(table.span(), "submissions".to_owned());
        let submissions = table.get_ref().submissions.as_ref().unwrap_or(&default);
        let hidden = scenarios::read_hidden(keys, &cells, &workbooks, setting.is_draft, problems);
        let mut task = Self {
            id,
            title: keys.title.clone().or(name.clone()).unwrap_or_else(|| super::UNTITLED.to_owned()),
            name,
            file: file.clone(),
            study: setting.study.path(),
            seed: setting.keys.seed,
            simulated: setting.keys.simulated,
            limits: setting.keys.limits,
            conditions: setting.conditions.to_vec(),
            hosted: Arc::clone(setting.hosted),
            has_history: keys.fault_finding.is_none()
                && (setting.hosted.is_used || Self::history_file(file).exists()),
            cap_minutes: keys.cap_minutes,
            submissions: Spanned::new(submissions.span(), resolve(&file.folder, submissions)),
            file_rules: keys
                .submissions
                .clone()
                .or_else(|| setting.keys.submissions.clone())
                .unwrap_or_default(),
            has_own_file_rules: keys.submissions.is_some(),
            faults: Vec::new(),
            pinned: None,
            finding: None,
            random: random::Random::default(),
            visible: scenarios::read_visible(&keys.scenario, &cells, &workbooks, problems),
            validations: validations::read(&keys.validation, &workbooks, problems),
            points: points::read(keys.points.as_ref(), &cells, &hidden, problems),
            hidden,
            writing: writing::read(keys, setting.conditions, &cells, problems),
            descriptions: descriptions::read(keys, &cells, &workbooks.solution.book, problems),
            tolerance: cells.tolerance,
            cells: cells.into_list(),
            workbooks,
            in_reference: OnceLock::new(),
            seeded: OnceLock::new(),
        };
        (task.faults, task.pinned) = faults::read(keys, &task, problems);
        task.finding = super::finding::read(keys, &task, problems);
        random::read(keys.random.as_ref(), &mut task, problems);
        Some(task)
    }

    /// Where a package has the histories of the task with this file.
    pub fn history_file(file: &Document) -> PathBuf {
        file.folder.join(format!("{}.history.json", file.stem))
    }

    /// An empty list for problems that point into this task's file.
    pub fn problems(&self) -> Problems {
        self.file.problems()
    }

    /// The inputs or the outputs.
    pub fn cells_with(&self, role: Role) -> impl Iterator<Item = &Spanned<StudyCell>> {
        self.cells.iter().filter(move |cell| cell.get_ref().role == role)
    }

    /// A workbook that has the cells at these places, in their order.
    pub fn placed<'a>(&'a self, book: &'a Workbook, places: &[Option<CellRef>]) -> Placed<'a> {
        let cells = self.cells.iter().map(Spanned::get_ref).zip(places.iter().copied());
        Placed::new(&self.workbooks.solution.book, book, cells)
    }

    /// A workbook with the solution's layout.
    pub fn at_addresses<'a>(&'a self, book: &'a Workbook) -> Placed<'a> {
        Placed::at_addresses(&self.workbooks.solution.book, book, self.cells.iter().map(Spanned::get_ref))
    }

    /// The task gives addresses in the solution, so in the reference its cells must be looked for.
    pub fn in_reference(&self) -> Option<Placed<'_>> {
        let book = &self.workbooks.reference.as_ref()?.book;
        Some(self.placed(book, self.in_reference.get_or_init(|| self.locate(book)).as_ref()?))
    }

    fn locate(&self, reference: &Workbook) -> Option<Vec<Option<CellRef>>> {
        let locator =
            Locator::new(Some(reference), &self.workbooks.solution.book, &without_spans(&self.cells)).ok()?;
        // Hidden names from an earlier study say where cells were in another handout.
        let unnamed =
            reference.planted_names().next().and_then(|_| reference.plant(&BTreeSet::new(), &[]).ok());
        let unnamed = unnamed.and_then(|bytes| Workbook::from_bytes(bytes).ok());
        let locations = locator.locate(unnamed.as_ref().unwrap_or(reference));
        Some(locations.iter().map(|location| reference.find(location.address()?)).collect())
    }

    /// The path of its own folder below the study's output, which is empty or ends in `/`.
    pub fn output_prefix(&self) -> String {
        self.name.as_ref().map(|name| format!("tasks/{name}/")).unwrap_or_default()
    }

    /// Where its handouts, grades and pages go.
    pub fn output(&self, of_study: &Output) -> Output {
        match &self.name {
            Some(name) => Output::new(of_study.folder().join("tasks").join(name)),
            None => of_study.clone(),
        }
    }

    /// A message that says which task it is about, if the study has several.
    pub fn labelled(&self, message: impl ToString) -> String {
        self.name.as_ref().map(|name| format!("[{name}] ")).unwrap_or_default() + &message.to_string()
    }

    /// The reference with its faults, or the error that keeps one out. `None` without a reference.
    pub fn seeded(&self) -> Result<Option<Workbook>, Problems> {
        self.seeded.get_or_init(|| self.seed_faults()).clone()
    }

    fn seed_faults(&self) -> Result<Option<Workbook>, Problems> {
        let Some(reference) = &self.workbooks.reference else { return Ok(None) };
        let mut problems = self.problems();
        match seed(&reference.book, &without_spans(&self.faults)).map(Workbook::from_bytes) {
            Ok(Ok(book)) => return Ok(Some(book)),
            Ok(Err(error)) => problems.error(reference.span.clone(), error, ""),
            Err(ref error @ SeedError::Refused { ref fault, .. }) => {
                let table = self.faults.iter().find(|table| table.get_ref().id == *fault);
                let help = "a fault's cell is an address in the reference, and its formula has English names and commas";
                problems.error(table.map(Spanned::span).unwrap_or_default(), error, help);
            }
            Err(error) => problems.error(reference.span.clone(), error, "save the reference again"),
        }
        Err(problems)
    }

    /// What grading may know of the task. Conditions are not part of it.
    pub fn for_grading(&self, handout: Option<Workbook>) -> sheetlab_grade::Task {
        let Workbooks { solution, accepted, .. } = &self.workbooks;
        let (cells, hidden) = (without_spans(&self.cells), without_spans(&self.hidden));
        let mut task = sheetlab_grade::Task::new(solution.book.clone(), cells, hidden);
        task.handout = handout;
        task.accepted = accepted.iter().map(|file| (file.name.clone(), file.book.clone())).collect();
        task
    }

    /// Those of the reference, the solution and the accepted variants.
    pub fn workbook_hashes(&self) -> Vec<FileHash> {
        self.workbooks.all().map(|file| FileHash::new(&file.name, Some(&file.bytes))).collect()
    }

    /// The hash of every key that a grade can depend on.
    pub fn hash(&self) -> Result<String> {
        let faults: Vec<_> = self
            .faults
            .iter()
            .map(|fault| fault.get_ref())
            .map(|fault| {
                let operator = fault.operator.map(|operator| format!(" by {operator}")).unwrap_or_default();
                (&fault.cell, format!("{}{operator}", fault.formula))
            })
            .collect();
        // Judgements name the faults that a scenario reveals.
        let ids = Vec::from_iter(self.faults.iter().map(|fault| &fault.get_ref().id));
        let writing = self.writing.as_ref().map(|writing| (writing, &ids));
        let inspections = (&self.conditions, without_spans(&self.visible), without_spans(&self.validations));
        let mut keys = serde_json::to_vec(&(
            without_spans(&self.cells),
            faults,
            without_spans(&self.hidden),
            writing,
            inspections,
            self.limits,
        ))?;
        if let Some(finding) = &self.finding {
            keys.extend(serde_json::to_vec(&(finding, &ids))?);
        }
        Ok(sha256(&keys))
    }
}
