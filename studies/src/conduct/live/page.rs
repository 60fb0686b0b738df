//! The live page. It is drawn from the workbook, the findings and the marks, and knows no configuration.

use anyhow::Result;
use minijinja::{Environment, context, value::Serde};
use serde::Serialize;
use sheetlab_model::Position;
use sheetlab_workbook::{Sheet, SheetId, Workbook};

use super::{
    cards::Card,
    list::{self, Choice, List},
    session::Session,
};
use crate::{
    files::hash::sha256,
    web::{self, Query, Reply, Request, SheetView},
};

pub struct Page(Environment<'static>);

impl Page {
    pub fn new() -> Result<Self> {
        web::templates(&[("view.html", include_str!("../../../templates/live-view.html")), list::TEMPLATE])
            .map(Self)
    }

    pub fn answer(&self, request: Request, session: &mut Session) -> Result<Reply> {
        Ok(match request {
            Request::Get("", _) => Reply::Html(include_str!("../../../templates/live.html").into()),
            Request::Get("live.css", _) => Reply::Style(include_str!("../../../templates/live.css")),
            Request::Get("findings.css", _) => Reply::Style(include_str!("../../../templates/findings.css")),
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
        let choice = Choice { show, chosen: query.get("chosen"), from: query.get("from") };
        let list = List::new(&inspected.listing, &session.feedback, session.diagnosis(), choice);
        let target = list.target.and_then(|cell| book.find(cell));
        let target = target.filter(|cell| !book.sheet(cell.sheet).hidden);
        let id = target.map(|cell| cell.sheet).or_else(|| current_sheet(book, query));
        let asked = Position::new(query.get("row").unwrap_or(0), query.get("column").unwrap_or(0));
        let around = target.map_or(asked, |cell| cell.position);
        let sheet = id.map(|id| {
            let on_sheet = list.markers().into_iter().filter(|(cell, _)| cell.sheet == book.sheet(id).name);
            let markers = on_sheet.map(|(cell, marker)| (cell.position, marker)).collect();
            SheetView::new(book, &inspected.formats, id, around, &markers)
        });
        let part = id.zip(sheet.as_ref()).map(|(id, view)| part(id, book.sheet(id), view.first));
        let part = part.unwrap_or_default();
        Ok(template.render(context! {
            version => session.version,
            inspection => session.feedback.number,
            file_name => inspected.file_name.as_str(),
            place => format!("{part}&from={}&chosen={}", list.from, list.chosen.unwrap_or(0)),
            tabs => Serde(tabs(book, id, &list.cards)),
            sheet => Serde(sheet),
            list => Serde(&list),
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
