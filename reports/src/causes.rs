//! The likely causes of wrong grades, and their counts over the cohort.

use std::{cmp::Reverse, collections::BTreeSet};

use serde::{Deserialize, Serialize};
use sheetlab_model::{Address, CellId, ParticipantId, Verdict};

use crate::{
    Participant, Report,
    findings::Finding,
    tables::{Cell, ResultTable},
    words::{listed, share},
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
    /// The cells, or the ids of those that are absent.
    pub(crate) fn places(&self) -> Vec<String> {
        let cells = self.cells.iter().map(ToString::to_string);
        cells.chain(self.absent.iter().map(ToString::to_string)).collect()
    }
}

/// The wrong workbooks of participants who are not excluded, by cause.
#[derive(Serialize)]
pub(crate) struct Causes<'a> {
    /// The most frequent first.
    pub kinds: Vec<Kind<'a>>,
    /// Each condition, or everyone, with its graded workbooks.
    pub groups: Vec<(&'a str, usize)>,
    pub wrong: usize,
    /// Workbooks with only seeded faults, with only new ones, and with both.
    pub origins: [usize; 3],
    pub unknown: Vec<&'a ParticipantId>,
}

#[derive(Serialize)]
pub(crate) struct Kind<'a> {
    pub name: &'a str,
    pub deed: &'a str,
    pub who: Vec<&'a ParticipantId>,
    /// For each group.
    pub counts: Vec<usize>,
}

impl<'a> Causes<'a> {
    /// `None` unless causes were sought for a wrong workbook.
    pub fn of(report: &'a Report) -> Option<Self> {
        let counted = |who: &&Participant| who.excluded.is_none() && who.verdict() == Verdict::Wrong;
        let wrong = report.participants.iter().filter(counted);
        let wrong = Vec::from_iter(wrong.filter_map(|who| Some((who, who.causes.as_deref()?))));
        wrong.first()?;
        let groups = crate::figures::groups(report);
        let all = wrong.iter().flat_map(|(_, causes)| *causes);
        let names = BTreeSet::from_iter(all.map(|cause| (cause.kind.as_str(), cause.deed.as_str())));
        let mut kinds = Vec::from_iter(names.into_iter().map(|(name, deed)| {
            let have = wrong.iter().filter(|(_, causes)| causes.iter().any(|cause| cause.kind == name));
            let have: Vec<_> = have.map(|&(who, _)| who).collect();
            let count = |group: &crate::Counts| {
                have.iter()
                    .filter(|who| group.condition.is_none() || who.condition == group.condition)
                    .count()
            };
            let counts = groups.iter().map(count).collect();
            Kind { name, deed, counts, who: have.iter().map(|&who| &who.id).collect() }
        }));
        kinds.sort_by_key(|kind| Reverse(kind.who.len()));
        let (mut origins, mut unknown) = ([0; 3], Vec::new());
        for &(who, causes) in &wrong {
            match [false, true].map(|is_new| causes.iter().any(|cause| cause.faults.is_empty() == is_new)) {
                [true, false] => origins[0] += 1,
                [false, true] => origins[1] += 1,
                [true, true] => origins[2] += 1,
                [false, false] => unknown.push(&who.id),
            }
        }
        let groups = groups.iter().map(|group| (group.name(), group.graded())).collect();
        Some(Self { kinds, groups, wrong: wrong.len(), origins, unknown })
    }

    pub fn finding(&self, report: &Report) -> Option<Finding> {
        let first = self.kinds.first()?;
        let did = |kind: &Kind| format!("{} {}", kind.who.len(), kind.deed);
        let lead = format!(
            "Of the participants with a wrong workbook, {} likely {}.",
            share(first.who.len(), self.wrong),
            first.deed
        );
        let mut detail = Vec::new();
        if self.groups.len() > 1 {
            let part = |((name, _), count): (&(&str, usize), &usize)| format!("{count} in {name}");
            detail.push(format!(
                "That is {}.",
                listed(&Vec::from_iter(self.groups.iter().zip(&first.counts).map(part)))
            ));
        }
        if self.kinds.len() > 1 {
            detail
                .push(format!("Next, {}.", listed(&Vec::from_iter(self.kinds[1..].iter().take(3).map(did)))));
        }
        if !report.protection.faults.is_empty() {
            let [seeded, new, both] = self.origins;
            detail.push(format!("The likely causes are seeded faults alone in {seeded}, new faults alone in {new}, and both in {both}."));
        }
        if !self.unknown.is_empty() {
            detail.push(format!("No cause is known for {}.", self.unknown.len()));
        }
        detail.push("A workbook can have several causes.".to_owned());
        Some(Finding { section: "causes".to_owned(), lead, detail: detail.join(" ") })
    }

    pub fn table(&self) -> ResultTable {
        let caption = "Workbooks with each likely cause of a wrong grade. A workbook can have several.";
        let mut table = ResultTable::new("causes", caption, &["cause", "condition", "workbooks", "graded"]);
        for kind in &self.kinds {
            for (&(condition, graded), &count) in self.groups.iter().zip(&kind.counts) {
                table.push([Cell::from(kind.name), condition.into(), count.into(), graded.into()]);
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
                cause.places().join("; ").into(),
                cause.faults.join("; ").into(),
                cause.outputs.len().into(),
            ]);
        }
    }
    table
}
