//! The live page. It is drawn from the workbook, the findings and the marks, and knows no configuration.

use std::collections::HashMap;

use anyhow::Result;
use minijinja::{Environment, context, value::Serde};
use serde::Serialize;
use sheetlab_model::Position;
use sheetlab_workbook::{Sheet, SheetId, Workbook};

use super::{
    cards::{self, Card, Entry, Item},
    debugger::Debugger,
    session::Session,
    tracking::Mark,
    watcher::Inspected,
};
use crate::{
    files::hash::sha256,
    web::{self, Marker, Query, Reply, Request, SheetView},
};

/// The cards on one page of the list.
const LISTED: usize = 100;
/// The keys of the diagnosis's markers count up from here, beyond any finding's id.
const FIRST_SUSPECT: u32 = 1 << 30;

pub struct Page(Environment<'static>);

impl Page {
    pub fn new() -> Result<Self> {
        web::templates(&[("view.html", include_str!("../../../templates/live-view.html"))]).map(Self)
    }

    pub fn answer(&self, request: Request, session: &mut Session) -> Result<Reply> {
        Ok(match request {
            Request::Get("", _) => Reply::Html(include_str!("../../../templates/live.html").into()),
            Request::Get("live.css", _) => Reply::Style(include_str!("../../../templates/live.css")),
            Request::Get("live.js", _) => Reply::Script(include_str!("../../../templates/live.js")),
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
        let cards = cards::all(inspected, &session.tracker, chosen);
        let shown = cards.iter().position(|card| card.chosen().is_some() && show.is_some());
        let debugger = session.debugger.as_ref();
        let pointed = || debugger?.cells().nth(show?.checked_sub(FIRST_SUSPECT)? as usize);
        let target =
            shown.and_then(|index| cards[index].chosen()).map(|entry| &entry.finding.cell).or_else(pointed);
        let target = target.and_then(|cell| book.find(cell));
        let target = target.filter(|cell| !book.sheet(cell.sheet).hidden);
        let id = target.map(|cell| cell.sheet).or_else(|| current_sheet(book, query));
        let asked = Position::new(query.get("row").unwrap_or(0), query.get("column").unwrap_or(0));
        let around = target.map_or(asked, |cell| cell.position);
        let sheet = id.map(|id| {
            let mut markers = markers(book.sheet(id), &cards);
            if let Some(debugger) = debugger {
                mark_suspects(&mut markers, book.sheet(id), debugger, chosen);
            }
            SheetView::new(book, &inspected.formats, id, around, &markers)
        });
        let part = id.zip(sheet.as_ref()).map(|(id, view)| part(id, book.sheet(id), view.first));
        let part = part.unwrap_or_default();
        let list = List::new(inspected, &cards, shown.or(query.get("from")).unwrap_or(0));
        Ok(template.render(context! {
            version => session.version,
            inspection => session.number,
            file_name => inspected.file_name.as_str(),
            place => format!("{part}&from={}&chosen={}", list.from, chosen.unwrap_or(0)),
            tabs => Serde(tabs(book, id, &cards)),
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

/// A cell's marker stands for its most pressing finding, so it is grey only if none is open.
/// False alarms have none, unless they are chosen.
fn markers(sheet: &Sheet, cards: &[Card]) -> HashMap<Position, Marker> {
    let mut by_cell: HashMap<Position, Vec<&Entry>> = HashMap::new();
    for entry in cards.iter().flat_map(|card| &card.entries) {
        if entry.finding.cell.sheet == sheet.name && (entry.is_chosen || entry.mark != Some(Mark::False)) {
            by_cell.entry(entry.finding.cell.position).or_default().push(entry);
        }
    }
    let marker = |entries: Vec<&Entry>| {
        let first =
            entries.iter().min_by_key(|entry| (entry.mark.is_some(), !entry.is_chosen, entry.rank()))?;
        let is_chosen = entries.iter().any(|entry| entry.is_chosen);
        Some(Marker { key: first.id.0, tone: first.tone(), title: first.summary(), is_chosen })
    };
    by_cell.into_iter().filter_map(|(position, entries)| Some((position, marker(entries)?))).collect()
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

fn tabs<'a>(book: &'a Workbook, current: Option<SheetId>, cards: &[Card]) -> Vec<Tab<'a>> {
    let tab = |(id, sheet): (SheetId, &'a Sheet)| Tab {
        name: &sheet.name,
        go: part(id, sheet, Position::default()),
        open: cards.iter().filter(|card| card.is_open_on(&sheet.name)).count(),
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

impl<'a> List<'a> {
    /// The page of the list that holds the card at `index`.
    fn new(inspected: &Inspected, cards: &[Card<'a>], index: usize) -> Self {
        let from = index.min(cards.len().saturating_sub(1)) / LISTED * LISTED;
        Self {
            items: cards.iter().skip(from).take(LISTED).map(|card| card.item(inspected)).collect(),
            counts: [0, 1, 2].map(|section| cards.iter().filter(|card| card.section() == section).count()),
            from,
            earlier: from.checked_sub(LISTED),
            later: Some(from + LISTED).filter(|&next| next < cards.len()),
        }
    }
}
