//! `sheetlab suggest`

use anyhow::{Context, Result, ensure};
use clap::Args;
use minijinja::{context, value::Serde};
use serde_json::json;
use sheetlab_fault_seeds::{
    mutants,
    mutation::Alteration,
    suggest::{Candidate, Request, Suggestion},
};
use sheetlab_model::{Address, Role, Value};
use sheetlab_workbook::{Calculator, CellRef};

use super::StudyArgs;
use crate::{
    output::Output,
    study::{Study, without_spans},
    summary::{Summary, counted},
};

#[derive(Args)]
pub struct Suggest {
    #[command(flatten)]
    study: StudyArgs,
    /// The most scenarios to keep
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = clap::value_parser!(u16).range(1..))]
    most: u16,
    /// One formula, as Sheet1!B4, or one sheet [default: every formula that an output reads]
    #[arg(long, value_name = "CELL|SHEET")]
    target: Option<String>,
}

impl Suggest {
    pub fn run(self) -> Result<Summary> {
        self.study.with_study(|study, out| run(study, out, self.target.as_deref(), self.most.into()))
    }
}

/// The formulas that the outputs read, within the target.
fn formulas(study: &Study, target: Option<&str>) -> Result<Vec<CellRef>> {
    let book = &study.workbooks.solution.book;
    let cone =
        book.cone(study.cells_with(Role::Output).filter_map(|cell| book.find(&cell.get_ref().address)));
    let mut found = Vec::from_iter(book.formulas().map(|(cell, _)| cell).filter(|cell| cone.contains(cell)));
    if let Some(target) = target {
        let (sheet, cell) =
            (book.sheet_named(target), target.parse::<Address>().ok().and_then(|at| book.find(&at)));
        found.retain(|own| Some(own.sheet) == sheet || Some(*own) == cell);
        ensure!(
            !found.is_empty(),
            "`{target}` has no formula that an output reads; name a sheet of the solution, or a cell as Sheet1!B4"
        );
    }
    Ok(found)
}

fn suggestion(study: &Study, formulas: &[CellRef], most: usize) -> Suggestion {
    let solution = &study.workbooks.solution.book;
    let all = formulas.iter().flat_map(|&cell| mutants(solution, cell));
    Request {
        solution,
        accepted: study.workbooks.accepted.iter().map(|file| &file.book).collect(),
        cells: &without_spans(&study.cells),
        domains: &study.domains(),
        formulas,
        mutants: &Vec::from_iter(all.map(|mutant| Alteration::from(&mutant))),
        most,
        seed: study.seed,
    }
    .suggest()
}

fn literal(value: &Value) -> String {
    match value {
        Value::Number(number) if number.abs() < 1e15 => number.to_string(),
        Value::Number(number) => format!("{number:e}"),
        Value::Bool(flag) => flag.to_string(),
        Value::Empty => "\"\"".to_owned(),
        other => toml::Value::from(other.to_string()).to_string(),
    }
}

fn run(study: &Study, out: &Output, target: Option<&str>, most: usize) -> Result<Summary> {
    let (book, domains) = (&study.workbooks.solution.book, study.domains());
    ensure!(!domains.is_empty(), "the study has no inputs to vary; list them under `[inputs]`");
    let formulas = formulas(study, target)?;
    let found = suggestion(study, &formulas, most);
    let is_free =
        |name: &String| !study.hidden.iter().any(|own| own.get_ref().name.eq_ignore_ascii_case(name));
    let names = (1..).map(|number| format!("suggested {number}")).filter(is_free);
    let chosen = Vec::from_iter(names.zip(found.scenarios.iter().map(|(case, _)| case)));
    let mut tables = String::new();
    for (name, case) in &chosen {
        let pairs = domains
            .iter()
            .zip(&case.values)
            .map(|(input, value)| format!("{} = {}", literal(&input.id.as_str().into()), literal(value)));
        let (purpose, pairs) =
            (case.purpose.replace(char::is_control, " "), Vec::from_iter(pairs).join(", "));
        tables += &format!("\n# {purpose}\n[[hidden]]\nname = \"{name}\"\ninputs = {{ {pairs} }}\n");
    }

    let mut rows = Vec::from_iter(study.cells.iter().filter_map(|cell| {
        let cell = cell.get_ref();
        let range = study
            .descriptions
            .get(&cell.id)
            .map(|said| said.minimum.unwrap_or(f64::MIN)..=said.maximum.unwrap_or(f64::MAX));
        Some((cell.id.to_string(), book.find(&cell.address)?, range))
    }));
    let between =
        Vec::from_iter(formulas.iter().filter(|cell| rows.iter().all(|row| row.1 != **cell)).take(500));
    rows.extend(between.into_iter().map(|&cell| (book.address(cell).to_string(), cell, None)));
    let mut log = vec![["case", "purpose", "cell", "problem", "value"].map(String::from)];
    let mut calculator = Calculator::new(book);
    let mut column = |(name, case): &(String, &Candidate)| {
        domains
            .iter()
            .zip(&case.values)
            .for_each(|(input, value)| calculator.set_value(input.cell, value.clone()));
        let cells = Vec::from_iter(rows.iter().map(|(label, cell, range)| {
            let (text, mark) = match calculator.value(*cell) {
                Ok(Value::Error(error)) => (error.code().to_owned(), "error"),
                Ok(Value::Number(number)) => {
                    let is_outside = range.as_ref().is_some_and(|range| !range.contains(&number));
                    (((number * 1e6).round() / 1e6 + 0.0).to_string(), if is_outside { "range" } else { "" })
                }
                Ok(other) => (other.to_string(), ""),
                Err(cause) => (cause.reason, "uncalculated"),
            };
            if !mark.is_empty() {
                log.push([name, &case.purpose, label, mark, &text].map(str::to_owned));
            }
            json!({ "text": text, "mark": mark })
        }));
        json!({ "name": name, "purpose": case.purpose, "cells": cells })
    };
    let robustness =
        Vec::from_iter((1..).map(|number| format!("robustness {number}")).zip(&found.robustness));
    let [scenarios, robustness] =
        [&chosen, &robustness].map(|cases| Vec::from_iter(cases.iter().map(&mut column)));
    let killed: usize = found.scenarios.iter().map(|(_, kills)| kills).sum();
    let result = format!(
        "Suggested {}. Mutants killed: {killed} of the {} that any tried case kills. Values at thresholds: {} of {}.",
        counted(chosen.len(), "scenario"),
        found.killable,
        found.edges_reached,
        found.edges
    );
    let labels = Vec::from_iter(rows.iter().map(|row| &row.0));
    let page = crate::server::templates(&[("suggest.html", include_str!("../../templates/suggest.html"))])?
        .get_template("suggest.html")?
        .render(context! { title => study.title.as_str(), result => result.as_str(), labels => Serde(&labels), scenarios => Serde(&scenarios), robustness => Serde(&robustness) })
        .context("the page of cases cannot be made")?;
    let paste = out.write("suggested.toml", tables.as_bytes())?;
    let page = out.write("suggested.html", page.as_bytes())?;
    out.write("suggested-errors.csv", &sheetlab_analysis::to_csv(&log))?;
    Ok(Summary {
        text: format!(
            "{result}\n  Paste {} at the end of the study file.\n  See their values, and {}, in {}.",
            paste.display(),
            counted(robustness.len(), "robustness case"),
            page.display()
        ),
        json: json!({ "scenarios": chosen.len(), "killed": killed, "killable": found.killable }),
        needs_attention: chosen.is_empty(),
    })
}
