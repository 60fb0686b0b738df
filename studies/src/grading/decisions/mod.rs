//! The decisions file. The page adds and removes single entries, so that comments stay.

pub mod entries;
pub mod raters;

use std::{collections::BTreeMap, fs, io::ErrorKind, path::PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use sheetlab_model::{CellConvention, Evidence, Location, Place, Settled};
use toml::Spanned;

use crate::{
    files::{hash::FileHash, records::Records},
    study::{Task, with_straight_quotes},
};
use entries::{ConventionDecision, Decision};
pub use raters::{Involvement, Rated, Raters};

const FORMAT: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File<D, C> {
    format: u32,
    #[serde(default = "Vec::new")]
    decision: Vec<Spanned<D>>,
    #[serde(default = "Vec::new")]
    convention: Vec<Spanned<C>>,
}

/// An entry of either kind, with the place of each key and value in the text.
type Keys = BTreeMap<Spanned<String>, Spanned<toml::Value>>;

pub struct Decisions {
    path: PathBuf,
    text: String,
    pub entries: Vec<Spanned<Decision>>,
    pub conventions: Vec<Spanned<ConventionDecision>>,
    /// `None` while there is no file.
    pub file: Option<FileHash>,
}

fn parse(text: &str, task: &Task) -> Result<File<Decision, ConventionDecision>> {
    let mut file: File<Decision, ConventionDecision> = toml::from_str(text)?;
    file.decision.iter_mut().for_each(|entry| entry.get_mut().respell(task));
    file.convention.iter_mut().for_each(|entry| entry.get_mut().respell(task));
    Ok(file)
}

impl Decisions {
    pub fn name(task: &Task) -> String {
        format!("{}.decisions.toml", task.file.stem)
    }

    pub fn read(task: &Task) -> Result<Self> {
        let name = Self::name(task);
        let path = task.file.folder.join(&name);
        let (text, file) = match fs::read_to_string(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                (format!("# Decisions from `sheetlab review`. You can edit them.\nformat = {FORMAT}\n"), None)
            }
            read => {
                let text = read.with_context(|| format!("{} cannot be read", path.display()))?;
                let hash = FileHash::of_text(&name, Some(text.as_bytes()));
                (with_straight_quotes(&text), Some(hash))
            }
        };
        crate::files::format::refuse_later(&name, toml::from_str(&text), FORMAT)?;
        let parsed = parse(&text, task).with_context(|| format!("{} has a mistake", path.display()))?;
        ensure!(parsed.format == FORMAT, "{name} has format {}; this version reads {FORMAT}", parsed.format);
        let decisions = Self { path, text, entries: parsed.decision, conventions: parsed.convention, file };
        for (index, entry) in decisions.entries.iter().enumerate() {
            let earlier = &decisions.entries[..index];
            entry.get_ref().check(task, earlier).with_context(|| decisions.line(entry))?;
        }
        for (index, entry) in decisions.conventions.iter().enumerate() {
            let earlier = &decisions.conventions[..index];
            entry.get_ref().check(task, earlier).with_context(|| decisions.line(entry))?;
        }
        Ok(decisions)
    }

    /// `FILE:LINE`
    pub fn line<T>(&self, entry: &Spanned<T>) -> String {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        format!("{name}:{}", self.text[..entry.span().start].matches('\n').count() + 1)
    }

    pub fn on(&self, submission: &str, second_rater: bool) -> Vec<&Decision> {
        self.entries.iter().map(Spanned::get_ref).filter(|one| one.is_on(submission, second_rater)).collect()
    }

    /// The verdict that a rater gave the file, if any.
    pub fn verdict_on(&self, submission: &str, second_rater: bool) -> Option<&Decision> {
        self.on(submission, second_rater).into_iter().find(|one| one.wrong.is_some())
    }

    /// What a rater has settled for one file. The conventions are the first rater's, so the second has none.
    pub fn settled(&self, task: &Task, submission: &str, second_rater: bool) -> Settled {
        let own = self.on(submission, second_rater);
        let settled = task.cells.iter().map(Spanned::get_ref).filter_map(|cell| {
            let decision = own.iter().find(|one| one.cell.as_ref() == Some(&cell.id))?;
            Some(Location::new(
                cell.id.clone(),
                cell.role,
                decision.address().map_or(Place::Absent, Place::Found),
                vec![Evidence("settled in review".into())],
            ))
        });
        let conventions = |accepted: bool| {
            let all = self.conventions.iter().map(Spanned::get_ref);
            let in_force = all.filter(|one| !second_rater && !one.is_overruled(task));
            in_force.filter(|one| one.accepted == accepted).map(ConventionDecision::subject).collect()
        };
        Settled { cells: settled.collect(), accepted: conventions(true), refused: conventions(false) }
    }

    /// Saves all that `change` does, or nothing.
    pub fn record(task: &Task, change: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        // Another page may be open on the same study.
        let records = Records::lock(&task.file.folder)?;
        let mut decisions = Self::read(task)?;
        change(&mut decisions)?;
        let is_as_meant = |file: File<Decision, ConventionDecision>| {
            file.decision == decisions.entries && file.convention == decisions.conventions
        };
        ensure!(
            parse(&decisions.text, task).is_ok_and(is_as_meant),
            "{} cannot be changed; write each entry under its own [[decision]] or [[convention]]",
            decisions.path.display()
        );
        records.write(&Self::name(task), decisions.text.as_bytes())
    }

    /// Removes the decision on the same cell or verdict, and those that were taken over from it.
    pub fn take_back(&mut self, decision: &Decision) -> Result<()> {
        let goes = |old: &Spanned<Decision>| {
            let old = old.get_ref();
            let is_same = old.is_on(&decision.submission, decision.second_rater) && old.cell == decision.cell;
            is_same || old.follows(decision)
        };
        let written: File<Keys, Keys> = toml::from_str(&self.text)?;
        let gone = written.decision.iter().zip(&self.entries).filter(|(_, old)| goes(old));
        cut(&mut self.text, gone.map(|(keys, _)| keys));
        self.entries.retain(|old| !goes(old));
        Ok(())
    }

    pub fn take_back_conventions(&mut self, conventions: &[CellConvention]) -> Result<()> {
        let goes = |old: &Spanned<ConventionDecision>| conventions.contains(&old.get_ref().subject());
        let written: File<Keys, Keys> = toml::from_str(&self.text)?;
        let gone = written.convention.iter().zip(&self.conventions).filter(|(_, old)| goes(old));
        cut(&mut self.text, gone.map(|(keys, _)| keys));
        self.conventions.retain(|old| !goes(old));
        Ok(())
    }

    pub fn add(&mut self, task: &Task, decision: Decision) -> Result<()> {
        decision.check(task, &self.entries)?;
        let entry = self.append("decision", decision)?;
        self.entries.push(entry);
        Ok(())
    }

    pub fn add_convention(&mut self, task: &Task, decision: ConventionDecision) -> Result<()> {
        decision.check(task, &self.conventions)?;
        let entry = self.append("convention", decision)?;
        self.conventions.push(entry);
        Ok(())
    }

    fn append<T: Serialize>(&mut self, table: &str, entry: T) -> Result<Spanned<T>> {
        self.text = format!("{}\n\n[[{table}]]\n{}", self.text.trim_end(), toml::to_string(&entry)?);
        Ok(Spanned::new(0..0, entry))
    }
}

/// Removes the headers, keys and values of these entries, and leaves the comments between them.
fn cut<'a>(text: &mut String, entries: impl Iterator<Item = &'a Spanned<Keys>>) {
    let mut spans = Vec::new();
    for entry in entries {
        let start = entry.span().start;
        let header = start..start + text[start..].find("]]").map_or(0, |end| end + 2);
        spans.extend(text[start..].starts_with("[[").then_some(header));
        spans.extend(entry.get_ref().iter().map(|(key, value)| key.span().start..value.span().end));
    }
    spans.sort_by_key(|span| span.start);
    for span in spans.into_iter().rev() {
        let newline = ["\n", "\r\n"].into_iter().find(|end| text[span.end..].starts_with(end));
        text.replace_range(span.start..span.end + newline.map_or(0, str::len), "");
    }
}
