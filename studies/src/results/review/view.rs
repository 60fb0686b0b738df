//! All that `review.html` is given. It has no condition, hash, expected value or calculated verdict, and the
//! name of a file only if the page cannot show that file.

use anyhow::Result;
use serde_json::{Value, json};
use sheetlab_model::{Address, CellConvention, CellId, Location, Place, Role};
use sheetlab_workbook::Workbook;

use super::{
    candidates,
    cases::Case,
    desk::{Desk, Standing},
    sheet,
};
use crate::{
    grading::decisions::Decisions,
    study::Task,
    web::{Looks, Query},
};

/// The case with this number; past the last, the end of the list.
pub fn of(desk: &Desk, number: usize, decisions: &Decisions, query: Query) -> Result<Value> {
    let total = desk.cases.len();
    let Some(case) = desk.cases.get(number) else { return Ok(json!({ "number": number, "total": total })) };
    let standing = desk.standing(case, decisions)?;
    let book = desk.workbook(case, &standing)?;
    let locations = &standing.locations;

    // One question at a time. Cells come first, since a convention is that of a cell which has its place.
    let index = query.get::<usize>("cell").or_else(|| locations.iter().position(|at| standing.is_asked(at)));
    let current = index.and_then(|index| locations.get(index));
    let is_free = current.is_none() && !standing.has_verdict;
    let conventions = if is_free { first_group(&standing.asked) } else { Vec::new() };
    let marked = match current.map(|at| &at.place) {
        Some(Place::Uncertain(candidates)) => candidates.clone(),
        Some(Place::Found(address)) => vec![address.clone()],
        Some(Place::Absent) => Vec::new(),
        None => {
            let concerned = locations.iter().filter(|at| conventions.iter().any(|one| one.cell == at.cell));
            concerned.filter_map(Location::address).cloned().collect()
        }
    };
    let place_question = |at: &Location| {
        anyhow::Ok(json!({
            "id": at.cell,
            "role": at.role,
            "labels": labels_in_solution(desk.task, &at.cell),
            "evidence": Vec::from_iter(at.evidence.iter().map(|evidence| case.mask(&evidence.0))),
            "alike": desk.alike(case, &standing, &at.cell, decisions)?.len(),
        }))
    };
    let convention_question = conventions.first().map(|first| {
        json!({
            "words": words(&conventions),
            "labels": labels_in_solution(desk.task, &first.cell),
            "accept": json!({ "conventions": conventions, "accepted": true }).to_string(),
            "refuse": json!({ "conventions": conventions, "accepted": false }).to_string(),
        })
    });
    let cells = locations.iter().map(|at| {
        let other = if at.place == Place::Absent { "absent" } else { "open" };
        let place = at.address().map_or(other.into(), |address| name(case, book.as_ref(), address));
        json!({ "id": at.cell, "is_open": standing.is_asked(at), "place": place })
    });
    Ok(json!({
        "number": number,
        "total": total,
        "index": index,
        "has_replay": super::replay::attempt_of(desk.task, case).is_some(),
        "second_rater": desk.second_rater,
        "is_open": standing.is_open(),
        "obstacle": standing.obstacle.as_ref().map(|obstacle| case.mask(obstacle)),
        "file": (book.is_none() && !desk.second_rater).then_some(&case.file),
        "current": current.map(place_question).transpose()?,
        "convention": convention_question,
        "candidates": book.as_ref().map(|book| offers(case, book, &marked)).unwrap_or_default(),
        "cells": Vec::from_iter(cells),
        "decisions": undoable(desk, case, &standing, decisions),
        "verdict": verdict_form(desk, case, decisions),
        "sheet": book.as_ref().and_then(|book| sheet::shown(case, book, &marked, query)),
    }))
}

fn name(case: &Case, book: Option<&Workbook>, at: &Address) -> String {
    let tab = book.map_or_else(|| case.mask(&at.sheet), |book| case.tab(book, &at.sheet));
    format!("{tab}!{}", at.position)
}

fn labels_in_solution(task: &Task, id: &CellId) -> Vec<String> {
    let book = &task.workbooks.solution.book;
    let cell = task.cells.iter().map(|cell| cell.get_ref()).find(|cell| cell.id == *id);
    let at = cell.and_then(|cell| book.find(&cell.address));
    at.map(|at| candidates::nearest_texts(book, at)).unwrap_or_default()
}

/// The marked cells, each with its labels, and its value and formula as the participant saved them.
fn offers(case: &Case, book: &Workbook, marked: &[Address]) -> Vec<Value> {
    let formats = book.formats().unwrap_or_default();
    let mut looks = Looks::new(book, &formats);
    let offer = |one: candidates::Candidate| {
        json!({
            "at": case.address(book, &one.at),
            "name": name(case, Some(book), &one.at),
            "labels": Vec::from_iter(one.labels.iter().map(|label| case.mask(label))),
            "value": book.find(&one.at).map(|at| case.mask(&looks.of(at).text)),
            "formula": sheet::formula(case, book, &one.at),
        })
    };
    candidates::described(book, marked).into_iter().map(offer).collect()
}

/// `sales` for `sales[3]`.
fn range_of(cell: &CellId) -> &str {
    let numbered = cell.as_str().strip_suffix(']').and_then(|rest| rest.rsplit_once('['));
    numbered.map_or(cell.as_str(), |(range, _)| range)
}

/// The cells of one range in one convention are one question.
fn is_same_question(a: &CellConvention, b: &CellConvention) -> bool {
    a.convention == b.convention && range_of(&a.cell) == range_of(&b.cell)
}

fn first_group(asked: &[CellConvention]) -> Vec<CellConvention> {
    asked.iter().filter(|one| is_same_question(one, &asked[0])).cloned().collect()
}

fn words(group: &[CellConvention]) -> String {
    match group {
        [] => String::new(),
        [only] => format!("{} {}", only.cell, only.convention.phrase()),
        [first, ..] => {
            format!(
                "each of {} cells of {} {}",
                group.len(),
                range_of(&first.cell),
                first.convention.phrase()
            )
        }
    }
}

/// The decisions that concern this file, oldest first, each with the request that takes it back.
fn undoable(desk: &Desk, case: &Case, standing: &Standing, decisions: &Decisions) -> Vec<Value> {
    let mut undoable = Vec::new();
    for entry in decisions.entries.iter().filter(|one| one.get_ref().is_on(&case.hash, desk.second_rater)) {
        let own = entry.get_ref();
        let others = decisions.entries.iter().filter(|other| other.get_ref().follows(own)).count();
        let choice = json!({ "cell": own.cell }).to_string();
        let undo =
            json!({ "words": case.mask(&own.words()), "others": others, "to": "decide", "choice": choice });
        undoable.push((entry.span().start, undo));
    }
    let concerned =
        decisions.conventions.iter().filter(|one| standing.rests_on.contains(&one.get_ref().subject()));
    let concerned: Vec<_> = concerned.collect();
    let groups = concerned.chunk_by(|a, b| {
        let (a, b) = (a.get_ref(), b.get_ref());
        a.accepted == b.accepted && is_same_question(&a.subject(), &b.subject())
    });
    for group in groups {
        let conventions: Vec<_> = group.iter().map(|one| one.get_ref().subject()).collect();
        let answer = if group[0].get_ref().accepted { "accepted" } else { "refused" };
        let undo = json!({
            "words": format!("{} ({answer} in all files)", words(&conventions)),
            "to": "convention",
            "choice": json!({ "conventions": conventions }).to_string(),
        });
        undoable.push((group[0].span().start, undo));
    }
    undoable.sort_by_key(|(start, _)| *start);
    undoable.into_iter().map(|(_, undo)| undo).collect()
}

/// Filled in with this rater's stored verdict, so that correcting one part of it keeps the rest.
fn verdict_form(desk: &Desk, case: &Case, decisions: &Decisions) -> Value {
    let stored = decisions.verdict_on(&case.hash, desk.second_rater);
    let wrong = stored.and_then(|one| one.wrong.as_deref()).unwrap_or_default();
    let outputs = desk.task.cells_with(Role::Output).map(|cell| &cell.get_ref().id);
    json!({
        "is_stored": stored.is_some(),
        "outputs": Vec::from_iter(outputs.map(|id| json!({ "id": id, "is_wrong": wrong.contains(id) }))),
        "reason": stored.and_then(|one| one.reason.as_deref()).unwrap_or_default(),
    })
}
