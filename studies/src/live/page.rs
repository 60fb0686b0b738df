//! The live page. It is drawn from the workbook, the findings and the marks, and knows no configuration.

use std::collections::HashMap;

use anyhow::Result;
use minijinja::{Environment, context, value::Serde};
use serde::Serialize;
use sheetlab_inspect::Guide;
use sheetlab_model::{Finding, Position, Severity};
use sheetlab_workbook::{Sheet, SheetId, Workbook};

use super::{
    debugger::Debugger,
    session::Session,
    tracking::{FindingId, Mark},
};
use crate::{
    grades::sha256,
    server::{self, Marker, Query, Reply, Request, SheetView},
};

/// The findings on one page of the list.
const LISTED: usize = 100;
/// The keys of the diagnosis's markers count up from here, beyond any finding's id.
const FIRST_SUSPECT: u32 = 1 << 30;

pub struct Page(Environment<'static>);

/// A finding with what the participant made of it.
struct Entry<'a> {
    id: FindingId,
    finding: &'a Finding,
    mark: Option<Mark>,
    is_chosen: bool,
}

impl Page {
    pub fn new() -> Result<Self> {
        server::templates(&[("view.html", include_str!("../../templates/live-view.html"))]).map(Self)
    }

    pub fn answer(&self, request: Request, session: &mut Session) -> Result<Reply> {
        Ok(match request {
            Request::Get("", _) => Reply::Html(include_str!("../../templates/live.html").into()),
            Request::Get("live.css", _) => Reply::Style(include_str!("../../templates/live.css")),
            Request::Get("live.js", _) => Reply::Script(include_str!("../../templates/live.js")),
            Request::Get("version", _) => Reply::Text(session.version.to_string()),
            Request::Get("view", query) => Reply::Html(self.view(session, query)?),
            Request::Post("action", body) => match serde_json::from_slice(body) {
                Ok(action) => session.act(action).map(|()| Reply::Text(String::new()))?,
                Err(error) => Reply::Refusal(400, error.to_string()),
            },
            _ => Reply::not_found(),
        })
    }

    /// The query holds the place that the last view gave, and then what a click changes.
    fn view(&self, session: &Session, query: Query) -> Result<String> {
        let (template, problem) = (self.0.get_template("view.html")?, Serde(&session.problem));
        let Some(inspected) = &session.inspected else {
            let list = Serde(List::default());
            return Ok(template.render(context! { version => session.version, problem, list })?);
        };
        let (book, show) = (&inspected.book, query.get("show"));
        let chosen: Option<u32> = show.or(query.get("chosen"));
        let mut entries: Vec<_> = (inspected.findings.iter().zip(&inspected.traces))
            .map(|(finding, trace)| Entry {
                id: trace.id,
                finding,
                mark: session.tracker.mark(trace.id),
                is_chosen: chosen == Some(trace.id.0),
            })
            .collect();
        entries.sort_by_key(|entry| (entry.section(), std::cmp::Reverse(entry.finding.severity)));

        let shown = entries.iter().position(|entry| entry.is_chosen && show.is_some());
        let debugger = session.debugger.as_ref();
        let pointed = || debugger?.cells().nth(show?.checked_sub(FIRST_SUSPECT)? as usize);
        let target = shown.map(|index| &entries[index].finding.cell).or_else(pointed);
        let target = target.and_then(|cell| book.find(cell));
        let target = target.filter(|cell| !book.sheet(cell.sheet).hidden);
        let id = target.map(|cell| cell.sheet).or_else(|| current_sheet(book, query));
        let asked = Position::new(query.get("row").unwrap_or(0), query.get("column").unwrap_or(0));
        let around = target.map_or(asked, |cell| cell.position);
        let sheet = id.map(|id| {
            let mut markers = markers(book.sheet(id), &entries);
            if let Some(debugger) = debugger {
                mark_suspects(&mut markers, book.sheet(id), debugger, chosen);
            }
            SheetView::new(book, &inspected.formats, id, around, &markers)
        });
        let part = id.zip(sheet.as_ref()).map(|(id, view)| part(id, book.sheet(id), view.first));
        let part = part.unwrap_or_default();
        let list = List::new(&entries, shown.or(query.get("from")).unwrap_or(0));
        Ok(template.render(context! {
            version => session.version,
            inspection => session.number,
            file_name => inspected.file_name.as_str(),
            place => format!("{part}&from={}&chosen={}", list.from, chosen.unwrap_or(0)),
            tabs => Serde(tabs(book, id, &entries)),
            sheet => Serde(sheet),
            list => Serde(list),
            diagnosis => Serde(debugger.filter(|debugger| debugger.has_failures())),
            answers => session.answers.len(),
            first_suspect => FIRST_SUSPECT,
            chosen,
            problem,
            part,
        })?)
    }
}

impl Entry<'_> {
    fn section(&self) -> usize {
        match self.mark {
            None => 0,
            Some(Mark::Later) => 1,
            Some(Mark::False) => 2,
        }
    }

    fn severity(&self) -> &'static str {
        match self.finding.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        }
    }

    fn tone(&self) -> &'static str {
        if self.mark.is_some() { "muted" } else { self.severity() }
    }
}

fn sheet_key(sheet: &Sheet) -> String {
    sha256(sheet.name.as_bytes())[..8].to_owned()
}

/// The query that leads to a part of a sheet.
fn part(id: SheetId, sheet: &Sheet, Position { row, column }: Position) -> String {
    format!("sheet={}&tab={}&row={row}&column={column}", sheet_key(sheet), id.index())
}

/// By its name if sheets were added or moved, and by its place if it was renamed.
fn current_sheet(book: &Workbook, query: Query) -> Option<SheetId> {
    let visible = || book.sheets().filter(|(_, sheet)| !sheet.hidden);
    let named = visible().find(|(_, sheet)| Some(sheet_key(sheet)) == query.get("sheet"));
    let placed = || visible().find(|(id, _)| Some(id.index()) == query.get("tab"));
    named.or_else(placed).or_else(|| visible().next()).map(|(id, _)| id)
}

/// A cell's marker stands for its chosen finding, or else its first in the list. False alarms have none.
fn markers(sheet: &Sheet, entries: &[Entry]) -> HashMap<Position, Marker> {
    let mut markers = HashMap::new();
    for entry in entries.iter().filter(|entry| entry.finding.cell.sheet == sheet.name) {
        let Entry { id, finding, mark, is_chosen } = *entry;
        if is_chosen || (mark != Some(Mark::False) && !markers.contains_key(&finding.cell.position)) {
            let marker = Marker { key: id.0, tone: entry.tone(), title: finding.message.clone(), is_chosen };
            markers.insert(finding.cell.position, marker);
        }
    }
    markers
}

/// A suspect's marker replaces any other but the chosen one.
fn mark_suspects(
    markers: &mut HashMap<Position, Marker>,
    sheet: &Sheet,
    debugger: &Debugger,
    chosen: Option<u32>,
) {
    for (place, (cell, key)) in debugger.cells().zip(FIRST_SUSPECT..).enumerate() {
        let is_chosen = chosen == Some(key);
        if cell.sheet == sheet.name && !markers.get(&cell.position).is_some_and(|marker| marker.is_chosen) {
            let is_suspect = place < debugger.suspects().len();
            let title = if is_suspect {
                "This cell may cause the failure."
            } else {
                "The question is about this cell."
            };
            markers.insert(cell.position, Marker { key, tone: "suspect", title: title.into(), is_chosen });
        }
    }
}

#[derive(Serialize)]
struct Tab<'a> {
    name: &'a str,
    go: String,
    open: usize,
    is_current: bool,
}

fn tabs<'a>(book: &'a Workbook, current: Option<SheetId>, entries: &[Entry]) -> Vec<Tab<'a>> {
    let tab = |(id, sheet): (SheetId, &'a Sheet)| Tab {
        name: &sheet.name,
        go: part(id, sheet, Position::default()),
        open: entries
            .iter()
            .filter(|entry| entry.mark.is_none() && entry.finding.cell.sheet == sheet.name)
            .count(),
        is_current: current == Some(id),
    };
    book.sheets().filter(|(_, sheet)| !sheet.hidden).map(tab).collect()
}

#[derive(Default, Serialize)]
struct List<'a> {
    items: Vec<Item<'a>>,
    /// For each section.
    counts: [usize; 3],
    from: usize,
    earlier: Option<usize>,
    later: Option<usize>,
}

#[derive(Serialize)]
struct Item<'a> {
    id: FindingId,
    section: usize,
    severity: &'static str,
    tone: &'static str,
    cell: String,
    message: &'a str,
    guide: Guide,
    is_chosen: bool,
}

impl<'a> List<'a> {
    /// The page of the list that holds the entry at `index`.
    fn new(entries: &[Entry<'a>], index: usize) -> Self {
        let from = index.min(entries.len().saturating_sub(1)) / LISTED * LISTED;
        let item = |entry: &Entry<'a>| Item {
            id: entry.id,
            section: entry.section(),
            severity: entry.severity(),
            tone: entry.tone(),
            cell: entry.finding.cell.to_string(),
            message: &entry.finding.message,
            guide: Guide::of(entry.finding.rule),
            is_chosen: entry.is_chosen,
        };
        Self {
            items: entries.iter().skip(from).take(LISTED).map(item).collect(),
            counts: [0, 1, 2]
                .map(|section| entries.iter().filter(|entry| entry.section() == section).count()),
            from,
            earlier: from.checked_sub(LISTED),
            later: Some(from + LISTED).filter(|&next| next < entries.len()),
        }
    }
}
