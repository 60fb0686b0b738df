//! `sheetlab assign`

use anyhow::{Context, Result, ensure};
use serde_json::json;

use crate::{
    conduct::assign::{Balance, Round},
    study::{Study, triage::Entry},
    terminal::{Summary, counted, listed},
};

pub fn run(study: &Study) -> Result<Summary> {
    let triage = &study.triage;
    let table =
        triage.table.as_ref().context("there is nobody to assign; add `[participants]` to the study")?;
    ensure!(
        !study.conditions.is_empty() || study.tasks.len() > 1 || !triage.pretest.track.is_empty(),
        "there is nothing to assign people to; add `[[condition]]` or `[[pretest.track]]` tables"
    );
    ensure!(
        !study.participants.as_ref().is_some_and(|people| people.lists_attempts()),
        "the participants' table already says who does which task; to draw that, give it a row for each person and remove `task` and `period` from `[participants]`"
    );
    let Round { new, waiting, balance } = Round::new(study, triage, table)?;
    let file = &triage.stored.file.file;
    let mut text = "Nobody new was assigned.".to_owned();
    if !new.is_empty() {
        triage.stored.add(&study.file, &new, &triage.assignment)?;
        let (added, kept) = (counted(new.len(), "assignment"), triage.stored.entries.len());
        text = format!("Added {added} to the {kept} in {file}.{}", listed(new.iter().map(describe), file));
    }
    text.extend(triage.account().map(|account| format!("\n{account}")));
    if !waiting.is_empty() {
        let ids: Vec<_> = waiting.iter().map(|id| id.as_str()).collect();
        text += &format!("\nWaiting for a score: {}.", ids.join(", "));
    }
    text.extend(balance.iter().map(tabulate));
    triage.warnings.iter().for_each(crate::terminal::warn);
    Ok(Summary {
        text,
        json: json!({ "new": new, "waiting": waiting, "balance": balance, "warnings": triage.warnings }),
        needs_attention: !triage.warnings.is_empty(),
    })
}

fn describe(entry @ Entry { id, score, track, .. }: &Entry) -> String {
    let place = Vec::from_iter(track.iter().cloned().chain(entry.place())).join(", ");
    let score = score.map(|score| format!(" (score {score})")).unwrap_or_default();
    format!("{id}{score}: {}", if place.is_empty() { "rejected" } else { &place })
}

fn tabulate(Balance { track, conditions, rows }: &Balance) -> String {
    let title = track.as_ref().map_or("Balance".to_owned(), |track| format!("Balance in {track}"));
    let width =
        rows.iter().map(|row| &row.0).chain([&title]).map(|label| label.chars().count()).max().unwrap_or(0);
    let line = |label: &str, cells: Vec<String>| {
        let cells = cells
            .iter()
            .zip(conditions)
            .map(|(cell, name)| format!("  {cell:>0$}", name.chars().count().max(7)));
        format!("\n{label:width$}{}", String::from_iter(cells))
    };
    let number = |value: &Option<f64>| {
        value.map_or("-".to_owned(), |value| ((value * 100.0).round() / 100.0).to_string())
    };
    let body = rows.iter().map(|(label, values)| line(label, values.iter().map(number).collect()));
    format!("\n{}{}", line(&title, conditions.clone()), String::from_iter(body))
}
