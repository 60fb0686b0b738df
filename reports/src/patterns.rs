//! Groups of participants who failed in the same way.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
};

use serde::Serialize;
use sheetlab_model::{CellId, Verdict};

use crate::{Participant, Report};

/// The workbooks that have the same outputs wrong.
#[derive(Serialize)]
pub(crate) struct Pattern<'a> {
    /// A, B … Z, AA, as a sheet's columns are named.
    pub name: String,
    pub outputs: Vec<&'a str>,
    #[serde(skip)]
    pub members: Vec<&'a Participant>,
    pub size: usize,
    /// The members in each of the report's conditions.
    pub by_condition: Vec<usize>,
    /// The members' ids, in sets whose failed checks also have the same values. The largest set is first.
    pub alike: Vec<Vec<&'a str>>,
}

/// The patterns of those who are not excluded, the most common first. Different tasks have none in common.
pub(crate) fn of(report: &Report) -> Vec<Pattern<'_>> {
    if !report.tasks.is_empty() {
        return Vec::new();
    }
    let wrong = report.participants.iter().filter(|p| p.verdict() == Verdict::Wrong && p.excluded.is_none());
    let places: HashMap<_, _> = report.outputs.iter().zip(0_usize..).collect();
    let groups = largest_first(wrong, |participant| {
        let mut outputs = Vec::from_iter(participant.wrong_outputs());
        outputs.sort_by_key(|output| places.get(output));
        outputs.into_iter().map(CellId::as_str).collect::<Vec<_>>()
    });
    let patterns = groups.into_iter().enumerate().map(|(at, (outputs, members))| {
        let alike = largest_first(members.iter().copied(), |member| member.failed_values);
        let within = |condition| members.iter().filter(|member| &member.condition == condition).count();
        Pattern {
            name: letters(at),
            outputs,
            size: members.len(),
            by_condition: report.conditions.iter().map(|group| within(&group.condition)).collect(),
            alike: alike.into_iter().map(|(_, set)| set.iter().map(|p| p.id.as_str()).collect()).collect(),
            members,
        }
    });
    patterns.collect()
}

fn largest_first<'a, Key: Ord>(
    participants: impl Iterator<Item = &'a Participant>,
    key: impl Fn(&'a Participant) -> Key,
) -> Vec<(Key, Vec<&'a Participant>)> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for participant in participants {
        groups.entry(key(participant)).or_default().push(participant);
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(_, members)| (Reverse(members.len()), members[0].id.as_str()));
    groups
}

fn letters(at: usize) -> String {
    let last = char::from(b'A' + (at % 26) as u8);
    if at < 26 { last.to_string() } else { format!("{}{last}", letters(at / 26 - 1)) }
}
