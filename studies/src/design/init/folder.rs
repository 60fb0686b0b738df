//! Writes the files of a new study.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use sheetlab_workbook::Workbook;

use super::{Proposal, Template, propose, quoted};
use crate::{
    files::{file_name, output::Output},
    study::{FILE_NAME, SCHEMA},
};

const SCHEMA_NAME: &str = "study.schema.json";
const SEED: &str = "# The seed of everything random.\nseed = 1\n";
const SUBMISSIONS: &str = "submissions";
/// Words in a workbook's name that do not tell its task.
const ROLES: [&str; 5] = ["solution", "solved", "reference", "handout", "study"];

/// The workbooks that the user named. The nth of each list belong to one task.
pub struct Given<'a> {
    pub solutions: &'a [PathBuf],
    pub references: &'a [PathBuf],
}

/// A task that was written.
pub struct Started {
    /// `None` for the one task that stands in the study file.
    pub name: Option<String>,
    pub file: PathBuf,
    /// Where its submissions go.
    pub submissions: PathBuf,
    pub proposal: Proposal,
}

/// A task, and those of its workbooks that exist.
struct Source {
    name: Option<String>,
    solution: Option<PathBuf>,
    reference: Option<PathBuf>,
}

/// Replaces no file, and writes nothing unless every workbook can be read.
pub fn start(folder: &Path, template: Template, given: &Given) -> Result<Vec<Started>> {
    let sources = given.sources(folder, template)?;
    for path in sources.iter().map(Source::file).chain([FILE_NAME.to_owned()]).map(|name| folder.join(name)) {
        ensure!(!path.exists(), "{} exists and was left alone; name another folder", path.display());
    }
    let proposals = sources.iter().map(Source::proposal).collect::<Result<Vec<_>>>()?;
    fs::create_dir_all(folder).with_context(|| format!("{} cannot be made", folder.display()))?;
    let out = Output::new(folder.to_owned());
    let (mut study, mut started) = (head("Untitled study") + SEED, Vec::new());
    for (source, proposal) in sources.into_iter().zip(proposals) {
        let mut keys = format!("{}\n{}\n", source.workbooks(folder, template)?, proposal.tables.trim_end());
        keys.extend(template.task_tables().map(|tables| format!("\n{tables}")));
        let (file, mut submissions) = (source.file(), folder.join(SUBMISSIONS));
        if let Some(name) = &source.name {
            out.write(&file, (head(name) + &keys).as_bytes())?;
            study += &format!("\n[[task]]\nname = {}\nfile = {}\n", quoted(name), quoted(&file));
            submissions.push(name);
            fs::create_dir_all(&submissions)
                .with_context(|| format!("{} cannot be made", submissions.display()))?;
        } else {
            study += &keys;
        }
        started.push(Started { name: source.name, file: folder.join(file), submissions, proposal });
    }
    out.write(FILE_NAME, format!("{study}\n{}", template.study_tables()).as_bytes())?;
    for (name, text) in template.files().into_iter().chain([(SCHEMA_NAME, SCHEMA.to_owned())]) {
        if !folder.join(name).exists() {
            out.write(name, text.as_bytes())?;
        }
    }
    Ok(started)
}

fn head(title: &str) -> String {
    format!(include_str!("../../../templates/init/head.toml"), schema = SCHEMA_NAME, title = quoted(title))
}

impl Given<'_> {
    fn sources(&self, folder: &Path, template: Template) -> Result<Vec<Source>> {
        let named = if self.solutions.is_empty() { self.references } else { self.solutions };
        let names = if template == Template::Crossover {
            ensure!(named.len() != 1, "a crossover needs a workbook for each task; give --from twice");
            ensure!(
                [0, named.len()].contains(&self.references.len()),
                "give one --reference for each --from, in the same order, or none"
            );
            task_names(named).into_iter().map(Some).collect()
        } else {
            ensure!(
                self.solutions.len().max(self.references.len()) <= 1,
                "this template has one task; for several, add --template crossover"
            );
            vec![None]
        };
        let source = |(nth, name): (usize, Option<String>)| {
            let find = |given: &[PathBuf], role| {
                let usual = folder.join(usual_name(name.as_deref(), role));
                given.get(nth).cloned().or(usual.exists().then_some(usual))
            };
            let reference = find(self.references, "reference");
            Source { solution: find(self.solutions, "solution").or(reference.clone()), reference, name }
        };
        Ok(names.into_iter().enumerate().map(source).collect())
    }
}

/// Where a workbook is looked for if the user names none.
fn usual_name(task: Option<&str>, role: &str) -> String {
    task.map_or(format!("{role}.xlsx"), |task| format!("{task}-{role}.xlsx"))
}

/// After the workbooks if those differ, else after their folders, else by number.
fn task_names(workbooks: &[PathBuf]) -> Vec<String> {
    let words = |path: &Path| {
        let stem = path.file_stem()?.to_string_lossy().to_lowercase();
        let words = stem.split(|letter: char| !letter.is_alphanumeric());
        let name = Vec::from_iter(words.filter(|word| !word.is_empty() && !ROLES.contains(word))).join("-");
        (name.contains(char::is_alphabetic) && file_name::objection(&name).is_none()).then_some(name)
    };
    let by_file: Option<Vec<_>> =
        workbooks.iter().map(|file| words(file).or_else(|| words(file.parent()?))).collect();
    let by_folder = workbooks.iter().map(|file| words(file.parent()?)).collect();
    // A submission's path would name both `cost` and `cost-2`.
    let are_distinct = |names: &Vec<String>| {
        names.len() > 1
            && names.iter().all(|name| names.iter().filter(|other| other.contains(name)).count() == 1)
    };
    let by_number = || (1..=workbooks.len().max(2)).map(|nth| format!("task-{nth}")).collect();
    [by_file, by_folder].into_iter().flatten().find(are_distinct).unwrap_or_else(by_number)
}

impl Source {
    /// The name of the file that holds the task.
    fn file(&self) -> String {
        self.name.as_ref().map_or(FILE_NAME.to_owned(), |name| format!("{name}.toml"))
    }

    fn usual_name(&self, role: &str) -> String {
        usual_name(self.name.as_deref(), role)
    }

    fn proposal(&self) -> Result<Proposal> {
        let handout = self.reference.as_deref().map(open).transpose()?;
        let Some(file) = &self.solution else {
            let solution = self.usual_name("solution");
            return Ok(Proposal {
                tables: include_str!("../../../templates/init/cells.toml").to_owned(),
                summary: format!(
                    "Put {solution} beside it and name its cells; `init --from` would propose them."
                ),
                mutants: None,
            });
        };
        propose(&open(file)?, handout.as_ref()).with_context(|| {
            format!(
                "{} has no formula that calculates from a typed value; name the solved workbook",
                file.display()
            )
        })
    }

    /// The tolerance and `[workbooks]`.
    fn workbooks(&self, folder: &Path, template: Template) -> Result<String> {
        let solution = match &self.solution {
            Some(file) => entry(folder, file)?,
            None => quoted(&self.usual_name("solution")),
        };
        let reference = match &self.reference {
            Some(file) => format!("reference = {}", entry(folder, file)?),
            None if template == Template::Course => "# reference = \"reference.xlsx\"".to_owned(),
            // Handouts are made from the reference.
            None => format!("reference = {solution}"),
        };
        Ok(format!(
            include_str!("../../../templates/init/workbooks.toml"),
            reference = reference,
            solution = solution
        ))
    }
}

/// A workbook's path for the study file: relative, unless it shares no folder with the study.
fn entry(folder: &Path, file: &Path) -> Result<String> {
    let (folder, resolved) = (fs::canonicalize(folder)?, fs::canonicalize(file)?);
    let mut shared = folder.ancestors().filter(|above| above.parent().is_some()).enumerate();
    let relative = shared.find_map(|(steps, above)| {
        let below = resolved.strip_prefix(above).ok()?.iter().map(|step| step.to_string_lossy());
        Some("../".repeat(steps) + &Vec::from_iter(below).join("/"))
    });
    Ok(quoted(&relative.unwrap_or(std::path::absolute(file)?.to_string_lossy().into_owned())))
}

fn open(path: &Path) -> Result<Workbook> {
    Workbook::open(path).with_context(|| format!("{} cannot be read as an .xlsx workbook", path.display()))
}
