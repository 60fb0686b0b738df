//! The two kinds of entry in the decisions file, and what each must hold.

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};
use sheetlab_model::{Address, CellConvention, CellId, Convention, Role};
use toml::Spanned;

use crate::study::{Task, did_you_mean, same_name};

pub const ABSENT: &str = "absent";

/// A `[[decision]]` on one file: either a cell with its place, or the wrong outputs with a reason.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Decision {
    /// The SHA-256 hash of the file.
    pub submission: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub second_rater: bool,
    pub cell: Option<CellId>,
    pub at: Option<String>,
    /// The hash of the file that the rater looked at, if the cell was settled there for all with its layout.
    pub like: Option<String>,
    pub wrong: Option<Vec<CellId>>,
    pub reason: Option<String>,
}

/// A `[[convention]]`: whether a cell may be written in another way. It holds for every file of the study.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ConventionDecision {
    pub cell: CellId,
    pub written: Convention,
    pub accepted: bool,
    pub reason: Option<String>,
}

/// Spells an id as the study does, unless two ids differ only in letter case.
fn respell(id: &mut CellId, task: &Task) {
    let known = task.cells.iter().map(|cell| &cell.get_ref().id);
    if let [own] = Vec::from_iter(known.filter(|own| same_name(own.as_str(), id.as_str())))[..] {
        id.clone_from(own);
    }
}

fn require_known(id: &CellId, role: Option<Role>, task: &Task) -> Result<()> {
    let cells = task.cells.iter().map(Spanned::get_ref);
    let cells = cells.filter(|cell| role.is_none_or(|role| role == cell.role));
    let ids = Vec::from_iter(cells.map(|cell| cell.id.as_str()));
    let kind = if role.is_some() { "output" } else { "input or output" };
    ensure!(ids.contains(&id.as_str()), "`{id}` is no {kind}; {}", did_you_mean(id.as_str(), ids));
    Ok(())
}

fn require_hash(key: &str, text: &str) -> Result<()> {
    ensure!(
        text.len() == 64 && text.bytes().all(|byte| byte.is_ascii_hexdigit()),
        "`{key}` is no SHA-256 hash; copy it from the report's tables/inputs.csv"
    );
    Ok(())
}

impl ConventionDecision {
    pub fn subject(&self) -> CellConvention {
        CellConvention { cell: self.cell.clone(), convention: self.written }
    }

    /// Whether it accepts what the study file rules out. The study file wins.
    pub fn is_overruled(&self, task: &Task) -> bool {
        let mut cells = task.cells.iter().map(Spanned::get_ref);
        self.accepted && cells.any(|cell| cell.id == self.cell && cell.prescribed)
    }

    pub(super) fn respell(&mut self, task: &Task) {
        respell(&mut self.cell, task);
    }

    pub(super) fn check(&self, task: &Task, earlier: &[Spanned<Self>]) -> Result<()> {
        require_known(&self.cell, None, task)?;
        ensure!(
            earlier.iter().all(|other| other.get_ref().subject() != self.subject()),
            "an earlier entry decides whether it is acceptable that `{}` {}; remove one of them",
            self.cell,
            self.written.phrase()
        );
        Ok(())
    }
}

impl Decision {
    pub fn is_on(&self, submission: &str, second_rater: bool) -> bool {
        self.submission.eq_ignore_ascii_case(submission) && self.second_rater == second_rater
    }

    /// Whether it was taken over from `original`, and so stands and falls with it.
    pub fn follows(&self, original: &Self) -> bool {
        let is_like = self.like.as_ref().is_some_and(|like| original.is_on(like, self.second_rater));
        is_like && self.cell == original.cell
    }

    pub fn address(&self) -> Option<Address> {
        self.at.as_ref()?.parse().ok()
    }

    pub fn words(&self) -> String {
        let wrong = Vec::from_iter(self.wrong.iter().flatten().map(CellId::as_str));
        match self.cell.as_ref().zip(self.at.as_ref()) {
            Some((cell, at)) => format!("{cell} is {at}"),
            None if wrong.is_empty() => "no output is wrong".into(),
            None => format!("wrong outputs: {}", wrong.join(", ")),
        }
    }

    pub(super) fn respell(&mut self, task: &Task) {
        self.cell.iter_mut().chain(self.wrong.iter_mut().flatten()).for_each(|id| respell(id, task));
    }

    pub(super) fn check(&self, task: &Task, earlier: &[Spanned<Self>]) -> Result<()> {
        require_hash("submission", &self.submission)?;
        self.like.iter().try_for_each(|like| require_hash("like", like))?;
        match (&self.cell, &self.at, &self.wrong) {
            (Some(cell), Some(at), None) => {
                require_known(cell, None, task)?;
                ensure!(
                    at.eq_ignore_ascii_case(ABSENT) || self.address().is_some(),
                    "`{at}` is no cell; write it like Sheet!B4, or write {ABSENT}"
                );
            }
            (None, None, Some(wrong)) => {
                wrong.iter().try_for_each(|id| require_known(id, Some(Role::Output), task))?;
                let has_reason = self.reason.as_ref().is_some_and(|reason| !reason.trim().is_empty());
                ensure!(has_reason, "a verdict needs a `reason`");
            }
            _ => bail!("give either `cell` and `at`, or `wrong` and `reason`"),
        }
        let place = |one: &Self| one.address().map(|at| (at.sheet.to_lowercase(), at.position));
        for other in earlier.iter().map(Spanned::get_ref) {
            let clashes = other.cell == self.cell || (place(self).is_some() && place(self) == place(other));
            ensure!(
                !(clashes && other.is_on(&self.submission, self.second_rater)),
                "it clashes with the decision \"{}\"; take one of them back",
                other.words()
            );
        }
        Ok(())
    }
}
