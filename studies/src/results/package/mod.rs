//! A replication package: the study again, with other ids and without names.

mod aliases;
mod answers;
mod history;
mod key;
mod leftovers;
mod rerun;
pub mod stored_keys;
mod table;
mod workbook;

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use indexmap::IndexSet;
use sheetlab_model::Verdict;
use sheetlab_workbook::{Patch, ReadError, SavedValues, Workbook};
use toml::Value;

use self::{aliases::Aliases, key::Key, leftovers::Texts, workbook::Scrubber};
use crate::{
    conduct::{
        live::log,
        submissions::{self, Submissions},
    },
    files::{file_name, hash::sha256, output::Output},
    grading::{
        decisions::Decisions,
        grades::{Graded, Grades, StudyGrades},
    },
    results::{
        analyze::Outcomes,
        freeze,
        identities::{Identities, Person},
    },
    study::{Document, FILE_NAME, HOSTING_KEYS, Study, StudyWorkbook, Task},
};

/// The keys whose values are ids.
const ID_KEYS: [&str; 2] = ["participant", "participants"];

/// A package that gave the study's numbers.
pub struct Package {
    pub participants: usize,
    /// The file that tells who is who.
    pub key: PathBuf,
    /// The number of workbooks in which names or ids were replaced.
    pub reworded: usize,
    /// Those of the participants' tables that it has.
    pub columns: Vec<String>,
    /// Files that it has in another form, or not at all.
    pub notes: Vec<String>,
    /// What may still identify someone.
    pub warnings: Vec<String>,
}

struct Packer<'a> {
    study: &'a Study,
    out: Output,
    key: Key,
    scrubber: Scrubber,
    aliases: Aliases,
    /// Whose workbooks had names or ids in them, or the workbook's name if it is the study's.
    reworded: IndexSet<String>,
    texts: Texts,
    notes: Vec<String>,
}

/// Fills the empty `folder`, reruns it, and stores its key.
pub fn write(grades: &StudyGrades, more_columns: &[String], folder: &Path) -> Result<Package> {
    let study = grades.study;
    let file = read_keys(study, &study.file)?;
    let columns = table::published(study, &file, more_columns)?;
    let key = Key::draw(grades)?;
    let mut known = Identities::of(study, key.ids.iter().map(|(old, _)| old.as_str()), &columns)?;
    aliases::add_vocabulary(&mut known, &file);
    for task in &study.tasks {
        aliases::add_vocabulary(&mut known, &read_keys(study, &task.file)?);
    }
    let mut packer = Packer {
        study,
        out: Output::new(folder.to_owned()),
        key,
        scrubber: Scrubber::new()?,
        aliases: Aliases::new(known)?,
        reworded: IndexSet::new(),
        texts: Texts::default(),
        notes: Vec::new(),
    };
    // What the study's own workbooks say of their authors, every submission may say too.
    for own in study.tasks.iter().flat_map(|task| task.workbooks.all()) {
        packer.without_authors(&own.book)?;
    }
    grades.tasks().try_for_each(|(task, grades)| packer.submissions(task, grades))?;
    let people = table::people(grades, &columns, more_columns, &packer.key, &packer.aliases)?;
    packer.text("participants.csv", &String::from_utf8_lossy(&people))?;
    let renamed = packer.study_files(file)?;
    packer.records()?;
    let outcomes = Outcomes::new(grades)?;
    packer.histories(grades, &outcomes)?;
    let packaged = Study::open(folder).context("the packaged study cannot be read")?;
    let plans = packer.plans(&packaged, renamed)?;
    let deviations = rerun::compare(grades, &outcomes, &packaged, &packer.key)
        .with_context(|| refusal(&packer.reworded))?;
    let Packer { out, key, aliases, reworded, texts, mut notes, .. } = packer;
    let stored = stored_keys::store(study, &key.ids)?;
    if deviations > 0 {
        notes.push(format!("Packaging adds deviations from the frozen plan to the report: {deviations}."));
    }
    let list: String = notes.iter().chain(&plans).map(|note| format!("- {note}\n")).collect();
    let read_me = format!(
        "# Replication package: {}\n\n{}Run `sheetlab run .` in this folder, with sheetlab {}, and open `out/report.html`.\n\n\
         Ids were replaced at random; the study's authors keep the key, as number {}. Known names and ids in \
         the workbooks were removed, or replaced by other digits or by words that start with `anon_`. The \
         participants' tables are joined and recoded, and may have had more columns.\n\n{list}",
        crate::terminal::one_line(&study.title).replace('<', "&lt;"),
        if study.simulated { "The participants are simulated.\n\n" } else { "" },
        env!("CARGO_PKG_VERSION"),
        stored.number,
    );
    out.write("README.md", read_me.as_bytes())?;
    let warnings = texts.warnings(&aliases.known);
    Ok(Package {
        participants: key.ids.len(),
        key: stored.path,
        reworded: reworded.len(),
        columns,
        notes,
        warnings,
    })
}

fn refusal(reworded: &IndexSet<String>) -> String {
    let text = "no package was written, because it does not rerun to the same numbers";
    if reworded.is_empty() {
        return text.to_owned();
    }
    format!(
        "{text}. Names or ids were replaced in the workbooks of {}; if a result rests on one, change that in a \
         copy of the study, then grade and package the copy",
        crate::terminal::one_line(&Vec::from_iter(reworded.iter().cloned()).join(", "))
    )
}

/// Where a task's files lie in the package: empty, or ending in `/`.
fn folder_of(task: &Task) -> String {
    task.name.as_ref().map(|name| format!("{name}/")).unwrap_or_default()
}

/// The name of a task's file in the package, without its extension.
fn stem_of(task: &Task) -> String {
    folder_of(task) + if task.name.is_some() { "task" } else { "study" }
}

/// A package is not hosted: what the steps gathered is in its table and its submissions.
fn read_keys(study: &Study, file: &Document) -> Result<Value> {
    let mut keys = toml::from_str(file.text())?;
    if let Value::Table(keys) = &mut keys {
        keys.retain(|key, _| !HOSTING_KEYS.contains(&key) && (key != "simulated" || study.simulated));
    }
    Ok(keys)
}

fn read_toml(path: &Path) -> Result<Value> {
    let read = || anyhow::Ok(toml::from_str(&encoding_rs::UTF_8.decode(&fs::read(path)?).0)?);
    read().with_context(|| format!("{} cannot be read", path.display()))
}

impl Packer<'_> {
    fn text(&mut self, name: &str, text: &str) -> Result<()> {
        for (line, number) in text.lines().zip(1..) {
            let is_markup = log::is_log(name);
            self.texts.add(name, &format!("line {number}"), line, is_markup);
        }
        self.out.write(name, text.as_bytes()).map(drop)
    }

    fn keys(&mut self, name: &str, file: &Value) -> Result<()> {
        self.text(name, &crate::files::keys::to_text(file.as_table().context("a study file is a table")?))
    }

    /// Also gives the authors, who are known from then on.
    fn without_authors(&mut self, book: &Workbook) -> Result<(Workbook, Vec<Person>)> {
        let (cleaned, names) = self.scrubber.clean(&book.bytes())?;
        let authors = names.iter().filter_map(|name| self.aliases.known.add_author(name)).collect();
        Ok((book.reopened(cleaned)?, authors))
    }

    /// Writes a copy without names, and gives its hash. `owner` is the old id of whoever handed it in.
    fn workbook(&mut self, name: &str, book: &Workbook, owner: Option<&str>) -> Result<String> {
        let (cleaned, mut own) = self.without_authors(book)?;
        own.extend(owner.and_then(|id| self.aliases.known.person(id)));
        let mut is_reworded = false;
        let bytes = cleaned.reworded(&mut |text| {
            let new = self.aliases.text(text, &own);
            is_reworded |= new != text;
            new
        })?;
        self.reworded.extend(is_reworded.then(|| owner.unwrap_or(name).to_owned()));
        self.out.write(name, &bytes)?;
        workbook::markup(&bytes)?.iter().for_each(|(part, text)| self.texts.add(name, part, text, true));
        let (hash, packaged) = (sha256(&bytes), book.reopened(bytes)?);
        self.aliases.note_tabs(&hash, book, &packaged);
        Ok(hash)
    }

    fn submissions(&mut self, task: &Task, grades: &Grades) -> Result<()> {
        let Submissions { store, roll } = Submissions::open(self.study, task)?;
        // New names would settle the doubt by themselves.
        if let Some(open) = roll.handins.iter().find(|handin| !handin.contested.is_empty()) {
            bail!(
                "no package was written, because it is open which file is {}'s: {}",
                open.participant,
                open.doubt
            );
        }
        let folder = format!("{}submissions", folder_of(task));
        fs::create_dir_all(self.out.folder().join(&folder))?;
        let new_id =
            |graded: &Graded| self.key.id(graded.participant.as_str()).unwrap_or_default().to_owned();
        let ids = Vec::from_iter(grades.participants.iter().map(new_id));
        for (graded, id) in grades.participants.iter().zip(&ids) {
            // Files that tie for review stay apart. Otherwise only the graded one is needed.
            let count = if graded.grade.verdict == Verdict::Review { usize::MAX } else { 1 };
            for (index, file) in graded.files.iter().take(count).enumerate() {
                let stem = if index == 0 { id.clone() } else { format!("{id}-{}", index + 1) };
                let bytes = store.read(&file.file).unwrap_or_default();
                // A file that is past the limit on time or memory must not be opened outside a worker.
                let readable = if graded.grade.verdict == Verdict::Unreadable { &[][..] } else { &bytes };
                let (name, hash) = self
                    .submission(task, &stem, graded.participant.as_str(), readable)
                    .with_context(|| format!("{} cannot be packaged", file.file))?;
                self.key.hashes.push((sha256(&bytes), hash));
                self.key.files.push((file.file.clone(), name));
            }
        }
        for (index, (graded, id)) in grades.participants.iter().zip(&ids).enumerate() {
            let person = Vec::from_iter(self.aliases.known.person(graded.participant.as_str()));
            let own = grades.basis.logs.files.iter().filter(|log| roll.named_in(&log.file) == [index]);
            for (log, number) in own.zip(1..) {
                let name = format!("{folder}/{id}-{number}.{}", log::EXTENSION);
                self.text(
                    &name,
                    &self.aliases.log(&String::from_utf8_lossy(&store.read(&log.file)?), &person),
                )?;
            }
        }
        self.notes.sort();
        if !grades.basis.strays.is_empty() {
            self.notes.push(format!(
                "Files that are no single participant's are left out: {}.",
                grades.basis.strays.len()
            ));
        }
        Ok(())
    }

    /// The file's new name and hash.
    fn submission(&mut self, task: &Task, stem: &str, owner: &str, bytes: &[u8]) -> Result<(String, String)> {
        let (mut name, limits) = (format!("{stem}.xlsx"), &task.limits);
        let folder = format!("{}submissions", folder_of(task));
        let path = format!("{folder}/{name}");
        let hash = match Workbook::from_bytes_within(bytes, limits.of_workbook()) {
            Ok(book) => {
                let book = book.as_document()?;
                name = format!("{stem}.{}", book.extension());
                self.workbook(&format!("{folder}/{name}"), &book, Some(owner))?
            }
            Err(ReadError::OtherFormat(format))
                if let Ok(book) = submissions::workbook(bytes, limits, limits.office().as_ref()) =>
            {
                self.notes.push(format!(
                    "{name} was converted from .{format} by LibreOffice, as it is for grading."
                ));
                self.workbook(
                    &path,
                    &book.reopened(Patch::new(&book).write(SavedValues::Refreshed)?)?,
                    Some(owner),
                )?
            }
            Err(ReadError::OtherFormat(format)) if sheetlab_workbook::LibreOffice::find().is_none() => {
                bail!(
                    "names can only be removed from an .{format} file by converting it; install LibreOffice"
                )
            }
            Err(_) => {
                self.notes.push(format!("{name} stands in for an unreadable file, which cannot be cleaned."));
                let stand_in = format!("{name} stands in for a file that could not be read.\n");
                self.out.write(path, stand_in.as_bytes())?;
                sha256(stand_in.as_bytes())
            }
        };
        Ok((name, hash))
    }

    /// Writes the study file, and each task's file and workbooks. Gives what a frozen plan must now say in other words.
    fn study_files(&mut self, mut file: Value) -> Result<Vec<(String, String)>> {
        let (study, mut renamed) = (self.study, Vec::new());
        for task in &study.tasks {
            let mut own = self.task_file(task, &mut renamed)?;
            match file.get_mut("task").and_then(|tables| tables.get_mut(task.id.0)?.get_mut("file")) {
                Some(path) => {
                    let name = format!("{}.toml", stem_of(task));
                    self.key.translate("", &mut own, &ID_KEYS);
                    self.keys(&name, &own)?;
                    *path = name.into();
                }
                None => file = own,
            }
        }
        self.key.translate("", &mut file, &ID_KEYS);
        if study.has_tasks() {
            self.aliases.record("", &mut file, &[]);
        }
        let people = table::keys(study, &file);
        if let Value::Table(tables) = &mut file {
            tables.remove("submissions");
            tables.insert("participants".into(), people.into());
        }
        self.keys(FILE_NAME, &file)?;
        Ok(renamed)
    }

    /// Writes a task's workbooks, and gives its keys as they are in the package.
    fn task_file(&mut self, task: &Task, renamed: &mut Vec<(String, String)>) -> Result<Value> {
        let (mut file, mut hashes) = (read_keys(self.study, &task.file)?, Vec::new());
        let mut copy = |own: &StudyWorkbook| {
            let name = if file_name::objection(&own.name).is_none() {
                own.name.clone()
            } else {
                let last = own.name.rsplit(['/', '\\']).next().unwrap_or_default();
                format!("workbooks/{}-{}", hashes.len(), file_name::of(last, " -.()"))
            };
            let hash =
                self.workbook(&(folder_of(task) + &name), &Workbook::from_bytes(own.bytes.clone())?, None)?;
            renamed.extend([
                (sha256(&own.bytes), hash.clone()),
                (format!("“{}”", own.name), format!("“{name}”")),
            ]);
            hashes.push(hash);
            anyhow::Ok(Value::from(name))
        };
        let mut workbooks = file.get("workbooks").and_then(Value::as_table).cloned().unwrap_or_default();
        workbooks.remove("submissions");
        if let Some(reference) = &task.workbooks.reference {
            workbooks.insert("reference".into(), copy(reference)?);
        }
        workbooks.insert("solution".into(), copy(&task.workbooks.solution)?);
        let accepted = task.workbooks.accepted.iter().map(copy).collect::<Result<Vec<_>>>()?;
        workbooks.insert("accepted".into(), accepted.into());
        self.aliases.record("", &mut file, &hashes);
        self.answers(task, &mut file)?;
        if let Value::Table(tables) = &mut file {
            // Its rules choose among files that the package does not have.
            tables.remove("submissions");
            tables.insert("workbooks".into(), workbooks.into());
        }
        Ok(file)
    }

    /// The assignments and the decisions, which lie beside the study file and the tasks' files.
    fn records(&mut self) -> Result<()> {
        let study = self.study;
        if let Some(text) = study.triage.renamed(&study.conditions, |id| self.key.id(id))? {
            self.text("study.assignments.toml", &text)?;
        }
        for task in &study.tasks {
            let path = task.file.folder.join(Decisions::name(task));
            if !path.exists() {
                continue;
            }
            let mut record = read_toml(&path)?;
            self.key.translate("", &mut record, &[]);
            self.aliases.record("", &mut record, &[]);
            self.text(&format!("{}.decisions.toml", stem_of(task)), &toml::to_string(&record)?)?;
        }
        Ok(())
    }

    /// The frozen plans with the new ids and hashes, and a note on each.
    fn plans(&mut self, packaged: &Study, mut renamed: Vec<(String, String)>) -> Result<Vec<String>> {
        let rules = |study: &Study| {
            let own = study.hypotheses.iter().flat_map(|(_, hypothesis)| &hypothesis.exclude);
            Vec::from_iter(study.exclusions.iter().chain(own).map(ToString::to_string))
        };
        renamed.extend(rules(self.study).into_iter().zip(rules(packaged)));
        let (mut notes, mut earlier) = (Vec::new(), None);
        for (frozen, number) in freeze::history(self.study)?.into_iter().zip(1..) {
            let name = format!("study.frozen-{number}.json");
            notes.push(format!(
                "{name} is the plan that was frozen as `{}`, with the package's ids and workbook hashes put in.",
                frozen.sha256
            ));
            let frozen = frozen.packaged(self.study, |id| self.key.id(id)).reworded(&renamed, earlier)?;
            self.text(&name, &serde_json::to_string_pretty(&frozen)?)?;
            earlier = Some(frozen.sha256);
        }
        Ok(notes)
    }
}
