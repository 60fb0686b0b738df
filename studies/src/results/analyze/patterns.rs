//! Grouping the participants of one task who failed in the same way.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
};

use sheetlab_model::Verdict;
use sheetlab_reports::{Participant, Pattern, Report};

/// A participant, and their place in the report.
type Member<'a> = (usize, &'a Participant);

pub fn of(report: &Report) -> Vec<Pattern> {
    let wrong = report
        .participants
        .iter()
        .enumerate()
        .filter(|(_, p)| p.verdict() == Verdict::Wrong && p.excluded.is_none());
    let places: HashMap<_, _> = report.outputs.iter().zip(0_usize..).collect();
    let groups = largest_first(wrong, |participant| {
        let mut outputs = participant.wrong_outputs().to_vec();
        outputs.sort_by_key(|output| places.get(output));
        outputs
    });
    let patterns = groups.into_iter().enumerate().map(|(at, (outputs, members))| {
        let alike = largest_first(members.iter().copied(), |member| member.failed_values);
        let within = |condition| members.iter().filter(|(_, member)| &member.condition == condition).count();
        let mut pattern = Pattern::default();
        (pattern.name, pattern.outputs) = (letters(at), outputs);
        pattern.by_condition = report.conditions.iter().map(|group| within(&group.condition)).collect();
        pattern.alike =
            alike.into_iter().map(|(_, set)| set.iter().map(|(_, p)| p.id.clone()).collect()).collect();
        pattern.members = members.iter().map(|(place, _)| *place).collect();
        pattern
    });
    patterns.collect()
}

fn largest_first<'a, Key: Ord>(
    members: impl Iterator<Item = Member<'a>>,
    key: impl Fn(&Participant) -> Key,
) -> Vec<(Key, Vec<Member<'a>>)> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for member in members {
        groups.entry(key(member.1)).or_default().push(member);
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(_, members)| (Reverse(members.len()), members[0].1.id.as_str()));
    groups
}

fn letters(at: usize) -> String {
    let last = char::from(b'A' + (at % 26) as u8);
    if at < 26 { last.to_string() } else { format!("{}{last}", letters(at / 26 - 1)) }
}
