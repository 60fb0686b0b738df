//! The solution's values in each case, as a page and a log of errors.

use std::collections::HashSet;

use anyhow::{Context, Result};
use minijinja::{context, value::Serde};
use serde::Serialize;
use sheetlab_fault_seeds::{
    Domain,
    suggest::{Candidate, Suggestion},
};
use sheetlab_model::Value;
use sheetlab_workbook::{Calculator, CellRef};

use super::{date, names};
use crate::study::Task;

/// The most formulas that are shown besides the study's cells.
const INTERMEDIATE: usize = 500;

#[derive(Serialize)]
pub struct Cases {
    labels: Vec<String>,
    scenarios: Vec<Column>,
    /// Allowed cases that were not chosen. Each has a mark that no earlier one has.
    others: Vec<Column>,
    robustness: Vec<Column>,
}

#[derive(Serialize)]
struct Column {
    name: String,
    purpose: String,
    cells: Vec<Shown>,
}

#[derive(Serialize)]
struct Shown {
    text: String,
    /// The problem, as the log names it.
    mark: Option<&'static str>,
}

impl Column {
    fn marks(&self) -> impl Iterator<Item = (usize, &'static str)> {
        self.cells.iter().enumerate().filter_map(|(row, cell)| Some((row, cell.mark?)))
    }
}

impl Cases {
    pub fn new(task: &Task, domains: &[Domain], formulas: &[CellRef], found: &Suggestion) -> Self {
        let book = &task.workbooks.solution.book;
        let mut rows = Vec::from_iter(task.cells.iter().filter_map(|cell| {
            let cell = cell.get_ref();
            let said = task.descriptions.get(&cell.id);
            let range = said.map(|said| said.minimum.unwrap_or(f64::MIN)..=said.maximum.unwrap_or(f64::MAX));
            Some((cell.id.to_string(), book.find(&cell.address)?, range))
        }));
        let named: HashSet<_> = rows.iter().map(|row| row.1).collect();
        let between = formulas.iter().filter(|cell| !named.contains(cell)).take(INTERMEDIATE);
        rows.extend(between.map(|&cell| (book.address(cell).to_string(), cell, None)));
        let mut calculator = Calculator::new(book);
        let mut column = |name: String, case: &Candidate| {
            for (input, value) in domains.iter().zip(&case.values) {
                calculator.set_value(input.cell, value.clone());
            }
            let cells = rows.iter().map(|(_, cell, range)| match calculator.value(*cell) {
                Ok(Value::Error(error)) => Shown { text: error.code().to_owned(), mark: Some("error") },
                Ok(Value::Number(number)) => {
                    let input = domains.iter().find(|input| input.cell == *cell);
                    let day = input.and_then(|input| date(book, input, &number.into()));
                    Shown {
                        text: day.unwrap_or_else(|| ((number * 1e6).round() / 1e6 + 0.0).to_string()),
                        mark: range.as_ref().filter(|range| !range.contains(&number)).map(|_| "range"),
                    }
                }
                Ok(other) => Shown { text: other.to_string(), mark: None },
                Err(cause) => Shown { text: cause.reason, mark: Some("uncalculated") },
            });
            Column { name, purpose: case.purpose.clone(), cells: cells.collect() }
        };
        let scenarios =
            Vec::from_iter(names(task).zip(&found.scenarios).map(|(name, (case, _))| column(name, case)));
        let mut seen: HashSet<_> = scenarios.iter().flat_map(Column::marks).collect();
        let mut others = Vec::new();
        for case in &found.spare {
            let (other, before) = (column(format!("other {}", others.len() + 1), case), seen.len());
            seen.extend(other.marks());
            others.extend((seen.len() > before).then_some(other));
        }
        let robustness = found.robustness.iter().zip(1..);
        let robustness =
            robustness.map(|(case, number)| column(format!("robustness {number}"), case)).collect();
        Self { labels: rows.into_iter().map(|row| row.0).collect(), scenarios, others, robustness }
    }

    /// The number of cells that are marked in some case that is fit for grading.
    pub fn marked_in_gradable(&self) -> usize {
        let marks = self.scenarios.iter().chain(&self.others).flat_map(Column::marks);
        marks.map(|(row, _)| row).collect::<HashSet<_>>().len()
    }

    pub fn page(&self, task: &Task, result: &str) -> Result<String> {
        crate::web::templates(&[("suggest.html", include_str!("../../../templates/suggest.html"))])?
            .get_template("suggest.html")?
            .render(context! { title => task.title.as_str(), file => task.file.hash.file.as_str(), result => result, all => Serde(self) })
            .context("the page of cases cannot be made")
    }

    /// Every marked value, as CSV.
    pub fn log(&self) -> Vec<u8> {
        let mut log = vec![["case", "purpose", "cell", "problem", "value"].map(String::from)];
        for case in self.scenarios.iter().chain(&self.others).chain(&self.robustness) {
            log.extend(case.marks().map(|(row, mark)| {
                [&case.name, &case.purpose, &self.labels[row], mark, &case.cells[row].text].map(str::to_owned)
            }));
        }
        sheetlab_analysis::to_csv(&log)
    }
}
