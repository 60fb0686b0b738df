//! A study: `study.toml` and the files that it names, read and found consistent.
//!
//! `file` lists the keys as they are written. Each other module turns one group of them into typed data,
//! and notes what is wrong in [`Problems`].

mod cells;
mod conditions;
mod descriptions;
mod expectation;
mod faults;
mod figures;
mod file;
mod fill;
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
mod validations;
mod workbooks;
mod writing;

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, ensure};
use sheetlab_analysis::{ConfidenceScale, Exclusion, Hypothesis};
use sheetlab_fault_seeds::Fault;
use sheetlab_grade::Task;
use sheetlab_inspect::Validation;
use sheetlab_model::{HiddenScenario, Role, StudyCell, Tolerance};
use sheetlab_workbook::Workbook;
use toml::Spanned;

pub use conditions::Condition;
pub use expectation::Expectation;
pub use figures::{Answer, Figure};
pub use file::with_straight_quotes;
use file::{StudyFile, Text};
pub use fill::{Extent, Fill};
pub use limits::Limits;
pub use participants::Participants;
pub use pinned::{Pinned, original};
pub use plan::{Published, PublishedData};
use problems::Source;
pub use problems::{Problems, Span, did_you_mean};
pub use scenarios::{VisibleScenario, cell_value};
pub use workbooks::{StudyWorkbook, Workbooks};
pub use writing::{Ruling, Writing};

use crate::files::hash::FileHash;

/// The name of the study file in a folder.
pub const FILE_NAME: &str = "study.toml";

/// Everything that the researcher wrote down. Spans point into the study file.
pub struct Study {
    source: Arc<Source>,
    /// The study file, as the command was given it.
    pub path: PathBuf,
    /// The folder of the study file, which paths are relative to.
    pub folder: PathBuf,
    /// The study file itself, by its name alone.
    pub file: FileHash,
    /// The study file's name without its extension.
    pub stem: String,
    pub title: String,
    pub seed: u64,
    pub simulated: bool,
    pub workbooks: Workbooks,
    /// A folder or a zip. It need not exist yet.
    pub submissions: Spanned<PathBuf>,
    pub file_rules: crate::conduct::submissions::Rules,
    pub limits: Limits,
    pub participants: Option<Participants>,
    pub triage: crate::conduct::assign::Triage,
    /// Inputs, then outputs, in the file's order.
    pub cells: Vec<Spanned<StudyCell>>,
    /// What the researcher says of the values of inputs and outputs.
    pub descriptions: std::collections::BTreeMap<sheetlab_model::CellId, sheetlab_fault_seeds::Description>,
    /// That of a cell without its own.
    pub tolerance: Tolerance,
    /// Those that were written out, and those that were drawn.
    pub faults: Vec<Spanned<Fault>>,
    /// Present if any fault was drawn.
    pub pinned: Option<pinned::Pinned>,
    pub conditions: Vec<Condition>,
    pub visible: Vec<Spanned<VisibleScenario>>,
    pub validations: Vec<Spanned<Validation>>,
    pub hidden: Vec<Spanned<HiddenScenario>>,
    pub points: points::Scheme,
    pub random: random::Random,
    /// Present if participants write scenarios.
    pub writing: Option<Writing>,
    /// Each with its name.
    pub hypotheses: Vec<(String, Hypothesis)>,
    pub confidence: Option<ConfidenceScale>,
    pub figures: Vec<Figure>,
    /// Who is left out of every result.
    pub exclusions: Vec<Exclusion>,
    pub published: Vec<Published>,
}

impl Study {
    /// Reads a study file, or the `study.toml` of a folder. Mistakes in it come back as [`Problems`].
    pub fn open(path: &Path) -> Result<Self> {
        Self::load(path, false)
    }

    /// Reads a study that need not have a hidden scenario yet.
    pub fn open_draft(path: &Path) -> Result<Self> {
        Self::load(path, true)
    }

    fn load(path: &Path, is_draft: bool) -> Result<Self> {
        let path = if path.is_dir() { path.join(FILE_NAME) } else { path.to_owned() };
        let name = path.display().to_string();
        let bytes = fs::read(&path).with_context(|| format!("the study file {name} cannot be opened"))?;
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        ensure!(!is_malformed, "{name} is not UTF-8 text; give the path of a study.toml, saved as UTF-8");
        let source = Arc::new(Source { name, text: file::with_straight_quotes(&text) });
        let mut problems = Problems::new(source.clone());
        match Self::read(source, &path, &bytes, is_draft, &mut problems) {
            Some(study) => Ok(problems.into_result().map(|_| study)?),
            None => Err(problems.into()),
        }
    }

    fn read(
        source: Arc<Source>,
        path: &Path,
        bytes: &[u8],
        is_draft: bool,
        problems: &mut Problems,
    ) -> Option<Self> {
        let file = StudyFile::parse(&source.text, problems)?;
        let folder = path.parent().unwrap_or(Path::new("")).to_owned();
        let stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let workbooks =
            Workbooks::read(&file.workbooks, &faults::texts(&file, &folder, &stem), &folder, problems)?;
        let cells = cells::Cells::read(&file, &workbooks, problems);
        let mut participants =
            file.participants.as_ref().and_then(|keys| Participants::read(keys, &folder, problems));
        let conditions = conditions::read(&file.condition, problems);
        let keys = (file.pretest.as_ref(), file.assignment.as_ref());
        let triage =
            crate::conduct::assign::Triage::read(keys, path, &conditions, participants.as_mut(), problems)?;
        let default = Spanned::new(file.workbooks.span(), "submissions".to_owned());
        let submissions = file.workbooks.get_ref().submissions.as_ref().unwrap_or(&default);
        let plan = plan::Plan::new(&file, participants.as_ref());
        let hidden = scenarios::read_hidden(&file, &cells, &workbooks, is_draft, problems);
        let mut study = Self {
            random: random::Random::default(),
            file: FileHash::new(&path.file_name().unwrap_or_default().to_string_lossy(), Some(bytes)),
            stem,
            title: file.title.clone().unwrap_or_else(|| "Untitled study".to_owned()),
            seed: file.seed,
            simulated: file.simulated,
            submissions: Spanned::new(submissions.span(), resolve(&folder, submissions)),
            file_rules: file.submissions.clone(),
            limits: file.limits,
            path: path.to_owned(),
            faults: Vec::new(),
            pinned: None,
            visible: scenarios::read_visible(&file.scenario, &cells, &workbooks, problems),
            validations: validations::read(&file.validation, &workbooks, problems),
            points: points::read(file.points.as_ref(), &cells, &hidden, problems),
            hidden,
            writing: writing::read(&file, &cells, problems),
            figures: figures::read(&file, participants.as_ref(), problems),
            hypotheses: plan.hypotheses(problems),
            confidence: plan.confidence(problems),
            exclusions: plan.exclusions(problems),
            published: plan.published(problems),
            descriptions: descriptions::read(&file, &cells, &workbooks.solution.book, problems),
            tolerance: cells.tolerance,
            cells: cells.into_list(),
            conditions,
            participants,
            triage,
            workbooks,
            folder,
            source,
        };
        (study.faults, study.pinned) = faults::read(&file, &study, problems);
        random::read(file.random.as_ref(), &mut study, problems);
        Some(study)
    }

    /// The text of the study file.
    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// An empty list for problems that point into this study's file.
    pub fn problems(&self) -> Problems {
        Problems::new(self.source.clone())
    }

    /// The inputs or the outputs.
    pub fn cells_with(&self, role: Role) -> impl Iterator<Item = &Spanned<StudyCell>> {
        self.cells.iter().filter(move |cell| cell.get_ref().role == role)
    }

    /// What grading may know of the study. Conditions are not part of it.
    pub fn task(&self, handout: Option<Workbook>) -> Task {
        let Workbooks { solution, accepted, .. } = &self.workbooks;
        let mut task =
            Task::new(solution.book.clone(), without_spans(&self.cells), without_spans(&self.hidden));
        task.handout = handout;
        task.accepted = accepted.iter().map(|file| (file.name.clone(), file.book.clone())).collect();
        task
    }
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
