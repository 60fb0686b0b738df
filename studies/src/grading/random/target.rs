//! The workbook that is tested, and where it has the study's cells.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use sheetlab_grade::Placed;
use sheetlab_model::{Place, Role};
use sheetlab_workbook::{Calculator, CellRef, LibreOffice, Workbook};

use crate::{files::hash::sha256, grading::decisions::Decisions, study::Task};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Target {
    Solution,
    Handout,
    /// Relative to the study file, unless it is absolute.
    #[serde(untagged)]
    File(PathBuf),
}

/// A workbook whose calculation can be trusted.
pub struct Audited {
    book: Workbook,
    /// In the order of the study's cells.
    places: Vec<Option<CellRef>>,
    /// What is not tested, and why.
    pub untested: Vec<String>,
}

impl Target {
    /// The workbook at a path as it was typed.
    pub fn file(path: &Path, task: &Task) -> Result<Self> {
        let (path, folder) = (std::path::absolute(path)?, std::path::absolute(task.file.folder.join("."))?);
        Ok(Self::File(match path.strip_prefix(folder) {
            Ok(inside) => inside.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/").into(),
            Err(_) => path,
        }))
    }

    pub fn name(&self) -> String {
        match self {
            Self::Solution => "the solution".to_owned(),
            Self::Handout => "the handout".to_owned(),
            Self::File(path) => path.display().to_string(),
        }
    }

    pub fn locate(&self, task: &Task) -> Result<Audited> {
        let audited = match self {
            Self::Solution => Audited::at_addresses(task, &task.workbooks.solution.book),
            Self::Handout => {
                let reference = task.workbooks.reference.as_ref().context(NO_REFERENCE)?;
                let book = task.seeded()?.unwrap_or_else(|| reference.book.clone());
                Audited { book, ..Audited::reference(task)? }.audited(task)
            }
            Self::File(path) => Audited::as_in_grading(task, &task.file.folder.join(path)),
        };
        audited.with_context(|| format!("{} cannot be tested", self.name()))
    }

    /// The workbooks that may give the expected values. Accepted variants have a name.
    pub fn expected(&self, task: &Task) -> Result<Vec<(Option<String>, Option<Audited>)>> {
        match self {
            Self::Solution => Ok(vec![(None, None)]),
            // The handout is not meant to do what the tasks add.
            Self::Handout => Ok(vec![(None, Some(Audited::reference(task)?))]),
            Self::File(_) => (task.workbooks.variants().enumerate())
                .map(|(index, file)| {
                    let audited = Audited::at_addresses(task, &file.book)
                        .with_context(|| format!("{} gives no expected values", file.name))?;
                    Ok(((index > 0).then(|| file.name.clone()), Some(audited)))
                })
                .collect(),
        }
    }
}

const NO_REFERENCE: &str = "the study has no handout; add `reference` to `[workbooks]`";

impl Audited {
    pub fn placed<'a>(&'a self, task: &'a Task) -> Placed<'a> {
        task.placed(&self.book, &self.places)
    }

    fn at_addresses(task: &Task, book: &Workbook) -> Result<Self> {
        let places = task.cells.iter().map(|cell| book.find(&cell.get_ref().address)).collect();
        Self { book: book.clone(), places, untested: Vec::new() }.audited(task)
    }

    fn reference(task: &Task) -> Result<Self> {
        let placed = task.in_reference().context(NO_REFERENCE)?;
        let ids = || task.cells.iter().map(|cell| &cell.get_ref().id);
        let lacking = ids().filter(|id| placed.place(id).is_none());
        let untested =
            lacking.map(|id| format!("`{id}` is not in the handout, or not with certainty")).collect();
        let places = ids().map(|id| placed.place(id)).collect();
        Self { book: placed.book.clone(), places, untested }.audited(task)
    }

    fn as_in_grading(task: &Task, path: &Path) -> Result<Self> {
        let bytes = fs::read(path)?;
        let settled = Decisions::read(task)?.settled(task, &sha256(&bytes), false);
        let (grade, book) = crate::task::grader(task, LibreOffice::find())?.grade_settled(&bytes, &settled);
        let book = book.context(grade.reason)?;
        let mut untested = Vec::new();
        for location in &grade.locations {
            let id = &location.cell;
            match &location.place {
                Place::Found(_) => {}
                Place::Absent => untested.push(format!("`{id}` is absent")),
                Place::Uncertain(candidates) => {
                    let maybe: String = candidates.iter().map(|cell| format!("; it may be {cell}")).collect();
                    // Every output would be compared on inputs that the workbook did not get.
                    if location.role == Role::Input {
                        bail!(
                            "the input `{id}` was not found with certainty{maybe}; settle it in `sheetlab review`"
                        );
                    }
                    untested.push(format!("`{id}` was not found with certainty{maybe}"));
                }
            }
        }
        let places = grade.locations.iter().map(|location| book.find(location.address()?)).collect();
        Self { book, places, untested }.audited(task)
    }

    /// Sets aside each output that sheetlab does not calculate as the program that saved the file did.
    fn audited(mut self, task: &Task) -> Result<Self> {
        let is_output = |index: &usize| task.cells[*index].get_ref().role == Role::Output;
        let outputs: Vec<_> = (0..self.places.len()).filter(is_output).collect();
        let all: Vec<_> = outputs.iter().filter_map(|&index| self.places[index]).collect();
        let mut calculator = Calculator::new(&self.book);
        if calculator.audit(&all).is_err() {
            for &index in &outputs {
                if let Some(Err(doubt)) = self.places[index].map(|cell| calculator.audit(&[cell])) {
                    self.untested.push(format!("`{}`, because {doubt}", task.cells[index].get_ref().id));
                    self.places[index] = None;
                }
            }
        }
        ensure!(
            outputs.iter().any(|&index| self.places[index].is_some()),
            "no output is left to test, such as {}",
            self.untested.last().map_or("", String::as_str)
        );
        Ok(self)
    }
}
