//! The likely causes of wrong grades, and their counts over the cohort.

use serde::{Deserialize, Serialize};
use sheetlab_model::{Address, CellId, ParticipantId};

use crate::{
    Labels, Report,
    findings::Finding,
    tables::{Cell, ResultTable},
    words::{by_condition, counted, listed, share},
};

/// One likely reason why a workbook is wrong.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LikelyCause {
    /// The name of its kind, such as `stale-index`.
    pub kind: String,
    /// What the participant did, such as "left a lookup index stale".
    pub deed: String,
    /// A sentence for the participant.
    pub hint: String,
    /// The likely faulty cells of the submission.
    pub cells: Vec<Address>,
    /// The inputs or outputs that were not found.
    pub absent: Vec<CellId>,
    /// The seeded faults that were left; empty for a new fault.
    pub faults: Vec<String>,
    /// The wrong outputs that depend on it.
    pub outputs: Vec<CellId>,
}

impl LikelyCause {
    /// The cells, or the labels of those that are absent.
    pub(crate) fn places(&self, labels: &Labels) -> Vec<String> {
        let cells = self.cells.iter().map(ToString::to_string);
        cells.chain(self.absent.iter().map(|id| labels.of(id).to_owned())).collect()
    }
}

/// The wrong workbooks of participants who are not excluded, by cause.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Causes {
    /// The most frequent first.
    pub kinds: Vec<CauseCount>,
    /// Each condition, or everyone, with its graded workbooks.
    pub groups: Vec<(String, usize)>,
    /// The number of wrong workbooks.
    pub wrong: usize,
    /// Workbooks with only seeded faults, with only new ones, and with both.
    pub origins: [usize; 3],
    /// Those for whom no cause is known.
    pub unknown: Vec<ParticipantId>,
}

/// The workbooks with one kind of cause.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct CauseCount {
    /// As [`LikelyCause::kind`].
    pub name: String,
    /// As [`LikelyCause::deed`].
    pub deed: String,
    /// Their authors.
    pub who: Vec<ParticipantId>,
    /// How many are in each of [`Causes::groups`].
    pub counts: Vec<usize>,
}

impl Causes {
    pub(crate) fn finding(&self, report: &Report) -> Option<Finding> {
        let (first, others) = self.kinds.split_first()?;
        let lead = format!(
            "Of the participants with a wrong workbook, {} likely {}.",
            share(first.who.len(), self.wrong),
            first.deed
        );
        let mut detail = Vec::new();
        if self.groups.len() > 1 {
            let parts =
                self.groups.iter().zip(&first.counts).map(|((name, _), count)| (count.to_string(), &**name));
            detail.push(format!("That is {}.", by_condition(parts)));
        }
        if !others.is_empty() {
            let did = |kind: &CauseCount| format!("{} {}", kind.who.len(), kind.deed);
            detail.push(format!("Next, {}.", listed(&Vec::from_iter(others.iter().take(3).map(did)))));
        }
        if !report.protection.faults.is_empty() && self.wrong > 1 {
            let origins = ["seeded faults alone", "new faults alone", "faults of both kinds"]
                .into_iter()
                .zip(self.origins);
            let origins = origins
                .filter(|(_, count)| *count > 0)
                .map(|(origin, count)| format!("{origin} explain {count}"));
            detail.push(format!(
                "Of these {}, {}.",
                counted(self.wrong, "workbook"),
                listed(&Vec::from_iter(origins))
            ));
        }
        if !self.unknown.is_empty() {
            detail.push(format!("No cause is known for {}.", self.unknown.len()));
        }
        detail.extend(report.forgives.then(|| "A forgiven fault is not counted as a cause.".to_owned()));
        Some(Finding::new("causes", lead, detail.join(" ")))
    }

    pub(crate) fn table(&self) -> ResultTable {
        let caption = "Workbooks with each likely cause of a wrong grade. A workbook can have several.";
        let mut table = ResultTable::new("causes", caption, &["cause", "condition", "workbooks", "graded"]);
        for kind in &self.kinds {
            for ((condition, graded), &count) in self.groups.iter().zip(&kind.counts) {
                table.push([Cell::from(&*kind.name), (&**condition).into(), count.into(), (*graded).into()]);
            }
        }
        table
    }
}

/// Each wrong workbook's causes, those of excluded participants too.
pub(crate) fn by_participant(report: &Report) -> ResultTable {
    let columns = ["participant", "condition", "rank", "cause", "cells", "seeded_faults", "outputs_affected"];
    let mut table = ResultTable::new(
        "likely-causes",
        "The likely causes in each wrong workbook, likeliest first.",
        &columns,
    );
    for who in &report.participants {
        let Some(causes) = &who.causes else { continue };
        let unknown = causes.is_empty().then(|| LikelyCause { kind: "unknown".into(), ..Default::default() });
        for (cause, rank) in causes.iter().chain(&unknown).zip(1_usize..) {
            table.push([
                Cell::from(who.id.as_str()),
                who.condition.as_deref().into(),
                rank.into(),
                cause.kind.as_str().into(),
                cause.places(&Labels::default()).join("; ").into(),
                cause.faults.join("; ").into(),
                cause.outputs.len().into(),
            ]);
        }
    }
    table
}
