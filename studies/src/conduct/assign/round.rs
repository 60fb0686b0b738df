//! One run of `assign`: the entries for those who have none.

use anyhow::{Result, ensure};
use rand::{SeedableRng, rngs::ChaCha8Rng};
use serde::Serialize;
use sha2::{Digest, Sha256};
use sheetlab_analysis::Table;
use sheetlab_model::ParticipantId;

use super::{
    balance::Feature,
    draw::{draw, standardised},
};
use crate::study::{
    Study, same_name,
    triage::{Design, Entry, Step, Triage, fold, sequences},
};

pub struct Round {
    pub new: Vec<Entry>,
    /// Those without a score, in a study with tracks.
    pub waiting: Vec<ParticipantId>,
    pub balance: Vec<Balance>,
}

/// How alike the conditions of one track are, or in a crossover their orders.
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
            if conditions.is_empty() && triage.assignment.design.is_none() {
                continue;
            }
            let track = track.map(|track| track.name.get_ref().clone());
            let own = members.iter_mut().filter(|member| {
                track.is_none() || member.entry.track.as_deref().map(fold) == track.as_deref().map(fold)
            });
            let stream = format!("{} {round} {}", study.seed, fold(track.as_deref().unwrap_or_default()));
            let mut random = ChaCha8Rng::from_seed(Sha256::digest(stream).into());
            let groups = groups(&conditions, study);
            let rows = fill(own.collect(), &groups, (study, triage, table), &mut random)?;
            balance.push(Balance {
                track,
                conditions: groups.iter().map(|group| label(group)).collect(),
                rows,
            });
        }
        let new = members.into_iter().filter(|member| member.is_new).map(|member| member.entry);
        let new = new.map(|entry| Entry { check: Some(entry.digest()), ..entry }).collect();
        Ok(Self { new, waiting, balance })
    }
}

/// What people are drawn into: one condition, or that of each period. A study without conditions has one group.
fn groups(conditions: &[String], study: &Study) -> Vec<Vec<String>> {
    if conditions.is_empty() {
        return vec![Vec::new()];
    }
    let design = study.triage.assignment.design.unwrap_or(Design::Parallel);
    let orders = sequences::of_conditions(design, conditions.len(), study.tasks.len());
    orders.iter().map(|order| order.iter().map(|&at| conditions[at].clone()).collect()).collect()
}

fn label(group: &[String]) -> String {
    match group {
        [] => "everyone".to_owned(),
        [first, rest @ ..] if rest.iter().all(|other| other == first) => first.clone(),
        _ => group.join(", "),
    }
}

fn place_of(own: &[&str], among: &[Vec<String>]) -> Option<usize> {
    among
        .iter()
        .position(|names| names.len() == own.len() && names.iter().zip(own).all(|(a, b)| same_name(a, b)))
}

/// Turns the groups of the newcomers into sequences.
fn add_sequences(
    members: &mut [&mut Member],
    drawn: &[usize],
    groups: &[Vec<String>],
    study: &Study,
    random: &mut ChaCha8Rng,
) {
    let names =
        |order: Vec<usize>| order.into_iter().filter_map(|task| study.tasks[task].name.clone()).collect();
    let orders: Vec<Vec<String>> = sequences::williams(study.tasks.len()).into_iter().map(names).collect();
    let known = |entry: &Entry| {
        place_of(&Vec::from_iter(entry.sequence.iter().map(|step| step.task.as_str())), &orders)
    };
    let people =
        Vec::from_iter(drawn.iter().zip(&*members).map(|(&group, member)| (group, known(&member.entry))));
    let chosen = sequences::task_orders(&people, orders.len(), random);
    for (person, member) in members.iter_mut().enumerate().filter(|(_, member)| member.is_new) {
        let given = member.entry.condition.take();
        let step = |(period, task): (usize, &String)| Step {
            task: task.clone(),
            condition: given.clone().or_else(|| groups[drawn[person]].get(period).cloned()),
        };
        member.entry.sequence = orders[chosen[person]].iter().enumerate().map(step).collect();
        member.entry.seed = given.is_none().then_some(study.seed);
    }
}

/// Draws the conditions of one track's newcomers, and gives the rows of its balance.
fn fill(
    mut members: Vec<&mut Member>,
    groups: &[Vec<String>],
    (study, triage, table): (&Study, &Triage, &Table),
    random: &mut ChaCha8Rng,
) -> Result<Vec<(String, Vec<Option<f64>>)>> {
    let count = groups.len();
    let block = triage.assignment.block.as_ref().map_or(count, |block| *block.get_ref() as usize);
    ensure!(
        block.is_multiple_of(count),
        "a block of {block} cannot hold {count} {} equally often; make `assignment.block` a multiple of {count}",
        if triage.assignment.design == Some(Design::Crossover) {
            "orders of conditions"
        } else {
            "conditions"
        }
    );
    let known = |member: &Member| match &member.entry.condition {
        Some(own) => place_of(&vec![own.as_str(); study.tasks.len()], groups),
        None => place_of(&member.entry.conditions(), groups),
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
    if triage.assignment.design.is_some() {
        add_sequences(&mut members, &drawn, groups, study, random);
    }
    for (member, &at) in members.iter_mut().zip(&drawn).filter(|(member, _)| member.entry.place().is_none()) {
        (member.entry.condition, member.entry.seed) = (groups[at].first().cloned(), Some(study.seed));
    }
    let size = |at| Some(drawn[..rows.len()].iter().filter(|&&own| own == at).count() as f64);
    let mut summary = vec![("people".to_owned(), (0..count).map(size).collect())];
    for feature in &features {
        summary.push((feature.label.clone(), (0..count).map(|at| feature.summary(&drawn, at)).collect()));
    }
    Ok(summary)
}
