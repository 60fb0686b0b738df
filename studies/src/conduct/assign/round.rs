//! One run of `assign`: the entries for those who have none.

use anyhow::{Result, ensure};
use rand::{SeedableRng, rngs::ChaCha8Rng};
use serde::Serialize;
use sha2::{Digest, Sha256};
use sheetlab_analysis::Table;
use sheetlab_model::ParticipantId;

use super::{
    Entry, Triage,
    balance::Feature,
    draw::{draw, standardised},
    fold,
};
use crate::study::{Study, same_name};

pub struct Round {
    pub new: Vec<Entry>,
    /// Those without a score, in a study with tracks.
    pub waiting: Vec<ParticipantId>,
    pub balance: Vec<Balance>,
}

/// How alike the conditions of one track are.
#[derive(Serialize)]
pub struct Balance {
    pub track: Option<String>,
    pub conditions: Vec<String>,
    /// A label, and a value for each condition.
    pub rows: Vec<(String, Vec<Option<f64>>)>,
}

/// Someone with or without a row in the table.
struct Member {
    row: Option<usize>,
    entry: Entry,
    is_new: bool,
}

impl Round {
    pub fn new(study: &Study, triage: &Triage, table: &Table) -> Result<Self> {
        let rounds = triage.stored.entries.iter().map(|entry| entry.round);
        let rounds = rounds.chain(triage.stored.rounds.iter().map(|round| round.number));
        let round = rounds.max().unwrap_or(0).saturating_add(1);
        let (mut members, mut waiting) = (Vec::new(), Vec::new());
        for (row, person) in triage.people.iter().enumerate() {
            if triage.is_waiting(person) {
                waiting.push(person.entry.id.clone());
            } else {
                let entry = Entry { round, ..person.entry.clone() };
                members.push(Member { row: Some(row), entry, is_new: !person.is_stored });
            }
        }
        members.extend(triage.departed.iter().map(|entry| Member {
            row: None,
            entry: entry.clone(),
            is_new: false,
        }));
        members.sort_by_cached_key(|member| fold(member.entry.id.as_str()));

        let mut tracks: Vec<_> = triage.pretest.track.iter().map(Some).collect();
        if tracks.is_empty() {
            tracks.push(None);
        }
        let mut balance = Vec::new();
        for track in tracks.into_iter().filter(|track| !track.is_some_and(|track| track.elsewhere)) {
            let is_open = |name: &String| {
                let listed = track.map_or(&[][..], |track| &track.conditions);
                listed.is_empty() || listed.iter().any(|other| same_name(other.get_ref(), name))
            };
            let conditions: Vec<_> =
                study.conditions.iter().map(|c| c.name.clone()).filter(is_open).collect();
            if conditions.is_empty() {
                continue;
            }
            let track = track.map(|track| track.name.get_ref().clone());
            let own = members.iter_mut().filter(|member| {
                track.is_none() || member.entry.track.as_deref().map(fold) == track.as_deref().map(fold)
            });
            let stream = format!("{} {round} {}", study.seed, fold(track.as_deref().unwrap_or_default()));
            let mut random = ChaCha8Rng::from_seed(Sha256::digest(stream).into());
            let rows = fill(own.collect(), &conditions, (study, triage, table), &mut random)?;
            balance.push(Balance { track, conditions, rows });
        }
        let new = members.into_iter().filter(|member| member.is_new).map(|member| member.entry);
        let new = new.map(|entry| Entry { check: Some(entry.digest()), ..entry }).collect();
        Ok(Self { new, waiting, balance })
    }
}

/// Draws the conditions of one track's newcomers, and gives the rows of its balance.
fn fill(
    mut members: Vec<&mut Member>,
    conditions: &[String],
    (study, triage, table): (&Study, &Triage, &Table),
    random: &mut ChaCha8Rng,
) -> Result<Vec<(String, Vec<Option<f64>>)>> {
    let count = conditions.len();
    let block = triage.assignment.block.as_ref().map_or(count, |block| *block.get_ref() as usize);
    ensure!(
        block.is_multiple_of(count),
        "a block of {block} cannot hold {count} conditions equally often; make `assignment.block` a multiple of {count}"
    );
    let known = |member: &Member| {
        conditions
            .iter()
            .position(|name| member.entry.condition.as_ref().is_some_and(|own| same_name(own, name)))
    };
    members.retain(|member| known(member).is_some() || (member.is_new && member.entry.condition.is_none()));
    // Those who left come last, where the features end.
    members.sort_by_key(|member| member.row.is_none());
    let rows: Vec<_> = members.iter().filter_map(|member| member.row).collect();
    let mut features = Vec::new();
    for column in &triage.assignment.balance {
        features.extend(Feature::of(table, column.get_ref(), &rows)?);
    }
    let people: Vec<_> = members.iter().map(|member| known(member)).collect();
    let values: Vec<_> = features.iter().map(|feature| standardised(&feature.values)).collect();
    let drawn = draw(&people, count, block / count, &values, random);
    for (member, &at) in members.iter_mut().zip(&drawn).filter(|(member, _)| member.entry.condition.is_none())
    {
        (member.entry.condition, member.entry.seed) = (Some(conditions[at].clone()), Some(study.seed));
    }
    let size = |at| Some(drawn[..rows.len()].iter().filter(|&&own| own == at).count() as f64);
    let mut summary = vec![("people".to_owned(), (0..count).map(size).collect())];
    for feature in &features {
        summary.push((feature.label.clone(), (0..count).map(|at| feature.summary(&drawn, at)).collect()));
    }
    Ok(summary)
}
