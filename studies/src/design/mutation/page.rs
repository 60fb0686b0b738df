//! `mutants.html`: the scores, and the survivors on their sheets.

use std::collections::HashMap;

use anyhow::Result;
use minijinja::{context, value::Serde};
use serde::Serialize;
use sheetlab_fault_seeds::Operator;

use super::{Analysis, Judged, Score, Status};
use crate::{
    terminal::counted,
    web::{self, Marker, SheetView},
};

#[derive(Serialize)]
struct Sheet<'a> {
    name: &'a str,
    /// The parts that hold a survivor.
    views: Vec<SheetView>,
    cells: Vec<Cell<'a>>,
}

#[derive(Serialize)]
struct Cell<'a> {
    key: u32,
    position: String,
    content: String,
    tone: &'static str,
    title: String,
    survivors: Vec<&'a Judged>,
}

pub fn render(analysis: &Analysis, comparison: Option<&[Vec<String>]>) -> Result<String> {
    let (book, groups) = (analysis.solution.book, analysis.grouped(|mutant| mutant.at));
    let (formats, mut sheets) = (book.formats()?, Vec::new());
    for (id, sheet) in book.sheets() {
        let (mut markers, mut cells, mut places) = (HashMap::new(), Vec::new(), Vec::new());
        for ((&at, mutants), key) in groups.iter().zip(0..).filter(|((at, _), _)| at.sheet == id) {
            let score = Score::new(String::new(), mutants).hidden();
            let survivors =
                Vec::from_iter(mutants.iter().copied().filter(|it| it.status == Status::Survived));
            let title = format!("{} of {} survived", survivors.len(), counted(score.of, "mutant"));
            let tone = match survivors.len() {
                0 => "muted",
                count if count > score.count => "error",
                _ => "warning",
            };
            markers.insert(at.position, Marker { key, tone, title: title.clone(), is_chosen: false });
            if let Some(cell) = book.cell(at).filter(|_| !survivors.is_empty()) {
                let formula =
                    cell.formula.as_ref().map(|formula| format!("={}", formula.text_at(at.position)));
                let content = formula.unwrap_or_else(|| cell.value.to_string());
                cells.push(Cell { key, position: at.position.to_string(), content, tone, title, survivors });
                places.push(at.position);
            }
        }
        let views = SheetView::holding(book, &formats, id, &places, &markers);
        sheets.extend((!cells.is_empty()).then_some(Sheet { name: &sheet.name, views, cells }));
    }
    let total = analysis.total();
    let templates = web::templates(&[
        ("mutants.html", include_str!("../../../templates/mutants.html")),
        ("page.css", include_str!("../../../templates/page.css")),
    ])?;
    Ok(templates.get_template("mutants.html")?.render(context! {
        title => analysis.task.title.as_str(),
        score => total.hidden().to_string(),
        scope => analysis.scope(),
        advice => analysis.advice().replace('`', ""),
        meanings => Serde(HashMap::<_, _>::from_iter(Operator::ALL.map(|it| (it.name(), it.description())))),
        remarks => Serde(analysis.remarks()),
        operators => Serde(Score::table("Operator", analysis.by_operator().iter().chain([&total]))),
        cells => Serde(Score::table("Cell", &analysis.by_cell())),
        comparison => Serde(comparison),
        sheets => Serde(sheets),
    })?)
}
