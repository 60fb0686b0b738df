//! `sheetlab diagnose`

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use serde_json::json;
use sheetlab_fault_seeds::{
    Content,
    diagnosis::{Diagnosis, Explanation, Failure, Problem, Repair, Suspect, Test, diagnose},
};
use sheetlab_inspect::{Expected, authored::Expectation};
use sheetlab_model::{Address, Position, Tolerance, Value};
use sheetlab_workbook::{Calculator, CellRef, Workbook};

use super::recalc::open_any_format;
use crate::{
    study::did_you_mean,
    terminal::{Summary, counted, listed, one_line},
};

#[derive(Args)]
pub struct Diagnose {
    /// An .xlsx or .xlsm workbook; with LibreOffice, also .xls, .ods or .xlsb
    file: PathBuf,
    /// What a cell must hold, like `Sheet!B5=12.5` or `Sheet!B5=10 to 20`; may be repeated [default: the workbook's scenarios]
    #[arg(long, value_name = "CELL=VALUE")]
    expect: Vec<String>,
    /// A cell whose value is right, even if its formula is not; may be repeated
    #[arg(long, value_name = "CELL", requires = "expect")]
    right: Vec<String>,
    /// How far a number may lie from the one in --expect
    #[arg(long, value_name = "NUMBER", default_value_t = 0.0, requires = "expect")]
    tolerance: f64,
    /// A cell that is never blamed; may be repeated
    #[arg(long, value_name = "CELL")]
    right_formula: Vec<String>,
    /// The most faults in one diagnosis
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..=10))]
    max_faults: u8,
    /// Suspect typed values too
    #[arg(long)]
    constants: bool,
    /// Allow only whole numbers in a suspected cell
    #[arg(long)]
    integers: bool,
    #[command(flatten)]
    questions: crate::commands::interview::Options,
}

impl Diagnose {
    pub fn run(self) -> Result<Summary> {
        let name = || self.file.display().to_string();
        let book = open_any_format(&self.file).with_context(name)?;
        let problem = self.problem(&book).with_context(name)?;
        if self.questions.is_wanted() {
            return self.questions.run(&book, problem, Tolerance { absolute: self.tolerance, relative: 0.0 });
        }
        let explanation = diagnose(&book, &problem);
        let report = Report { book: &book, problem: &problem, explanation: &explanation };
        let needs_attention = !explanation.failures.is_empty() || !explanation.unchecked.is_empty();
        Ok(Summary { text: report.text(), json: report.json(), needs_attention })
    }

    fn problem(&self, book: &Workbook) -> Result<Problem> {
        let mut problem = Problem::default();
        problem.tests = if self.expect.is_empty() { own_tests(book)? } else { vec![self.test(book)?] };
        problem.right_formulas =
            self.right_formula.iter().map(|text| cell(book, text)).collect::<Result<_>>()?;
        problem.all_constants = self.constants;
        problem.max_faults = self.max_faults.into();
        problem.integers_only = self.integers;
        Ok(problem)
    }

    fn test(&self, book: &Workbook) -> Result<Test> {
        ensure!((0.0..f64::INFINITY).contains(&self.tolerance), "--tolerance must be a number of 0 or more");
        let tolerance = Tolerance { absolute: self.tolerance, relative: 0.0 };
        let right = self.right.iter().map(|text| cell(book, text)).collect::<Result<_>>()?;
        let (mut test, mut calculator) = (Test::default(), Calculator::new(book));
        test.right = right;
        for text in &self.expect {
            // Both a sheet's name and a value may hold `=`.
            let mut splits = text.match_indices('=').map(|(at, _)| (&text[..at], &text[at + 1..]));
            let (at, value) = splits
                .find(|(at, _)| at.parse::<Address>().is_ok() || at.trim().parse::<Position>().is_ok())
                .with_context(|| {
                    format!("--expect {text} is not a cell with a value; write it like Sheet!B5=12.5")
                })?;
            let at = cell(book, at)?;
            let current = calculator.value(at).unwrap_or_default();
            let written =
                Expectation::read(value, &current).map_err(|cause| anyhow!("--expect {text}: {cause}"))?;
            let written = written.with_context(|| format!("--expect {text} has no value after the ="))?;
            ensure!(
                !test.right.contains(&at) && test.expected.insert(at, written.within(tolerance)).is_none(),
                "{} is named twice; give it one --expect or one --right",
                book.address(at)
            );
        }
        Ok(test)
    }
}

/// The sheet may be left out where there is only one.
fn cell(book: &Workbook, text: &str) -> Result<CellRef> {
    let sheets: Vec<_> = book.sheets().collect();
    if let (Ok(position), &[(sheet, _)]) = (text.trim().parse(), &sheets[..]) {
        return Ok(CellRef { sheet, position });
    }
    let address: Address = text.parse()?;
    book.find(&address).with_context(|| {
        let names = sheets.iter().map(|(_, sheet)| sheet.name.as_str());
        format!("there is no sheet `{}`; {}", address.sheet, did_you_mean(&address.sheet, names))
    })
}

fn own_tests(book: &Workbook) -> Result<Vec<Test>> {
    let (tests, doubts) = Test::carried_by(book)?;
    doubts.iter().for_each(|finding| eprintln!("note: {}", one_line(&finding.message)));
    ensure!(
        !tests.is_empty(),
        "the workbook has no scenario that can be run; say what is wrong, like --expect Sheet!B5=12.5"
    );
    Ok(tests)
}

fn shown(value: &Value) -> String {
    Expected::Value { value: value.clone(), tolerance: Tolerance::default() }.to_string()
}

fn typed(content: &Content) -> String {
    format!("{}{}", if matches!(content, Content::Formula(_)) { "=" } else { "" }, content.formula_text())
}

struct Report<'a> {
    book: &'a Workbook,
    problem: &'a Problem,
    explanation: &'a Explanation,
}

impl Report<'_> {
    fn addresses(&self, cells: &[CellRef]) -> Vec<String> {
        cells.iter().map(|&cell| self.book.address(cell).to_string()).collect()
    }

    fn formula(&self, cell: CellRef) -> Option<String> {
        Some(self.book.cell(cell)?.formula.as_ref()?.text_at(cell.position))
    }

    fn text(&self) -> String {
        let Explanation { failures, unchecked, diagnoses, ranking, repairs, is_complete, .. } =
            self.explanation;
        let mut sections = Vec::new();
        let mut section = |title: &str, lines: Vec<String>| {
            let list = listed(lines.iter().map(|line| one_line(line)), "--json");
            sections.extend((!lines.is_empty()).then(|| format!("{title}:{list}")));
        };
        section("Not checked", unchecked.iter().map(|(_, cause)| cause.to_string()).collect());
        section("Wrong values", failures.iter().map(|failure| self.failure(failure)).collect());
        section(
            "Edits that make every test pass",
            repairs.iter().map(|repair| self.repair(repair)).collect(),
        );
        let suspects = ranking.iter().filter(|suspect| suspect.likelihood > 0.0 || diagnoses.is_empty());
        section("Likeliest cells first", suspects.map(|suspect| self.suspect(suspect)).collect());
        section("Diagnoses", diagnoses.iter().map(|diagnosis| self.diagnosis(diagnosis)).collect());
        if failures.is_empty() {
            sections.push("No checked cell is wrong, so there is nothing to diagnose.".into());
        } else if diagnoses.is_empty() {
            sections.push(format!(
                "No diagnosis of at most {} was found. Check the expected values, or try --constants or a higher --max-faults.",
                counted(self.problem.max_faults, "fault")
            ));
        }
        if !is_complete {
            sections.push("The search reached its bound, so diagnoses or edits may be missing.".into());
        }
        sections.join("\n\n")
    }

    fn failure(&self, Failure { test, cell, expected, actual, .. }: &Failure) -> String {
        let name = &self.problem.tests[*test].name;
        let place = if name.is_empty() { String::new() } else { format!(" in \"{name}\"") };
        format!("{} is {}{place}, and should be {expected}", self.book.address(*cell), shown(actual))
    }

    fn repair(&self, Repair { cells, content, .. }: &Repair) -> String {
        let copied = if cells.len() > 1 {
            format!(", copied over {}", counted(cells.len(), "cell"))
        } else {
            String::new()
        };
        format!("{}: {}{copied}", self.book.address(cells[0]), typed(content))
    }

    fn suspect(&self, Suspect { cell, reasons, .. }: &Suspect) -> String {
        let formula = self.formula(*cell).map(|text| format!(" ={text}")).unwrap_or_default();
        let reasons: Vec<_> = reasons.iter().map(ToString::to_string).collect();
        format!("{}{formula}  ({})", self.book.address(*cell), reasons.join("; "))
    }

    fn diagnosis(&self, diagnosis: &Diagnosis) -> String {
        let Diagnosis { cells, faults, values, .. } = diagnosis;
        let names = self.addresses(cells);
        let more = if names.len() > 6 { format!(" and {} more", names.len() - 6) } else { String::new() };
        let remark = match &values[..] {
            _ if !diagnosis.is_confirmed() => " (unconfirmed)".to_owned(),
            [Some(values)] if values.len() == *faults => {
                format!(" (passes with {})", values.iter().map(shown).collect::<Vec<_>>().join(", "))
            }
            _ => String::new(),
        };
        let copies =
            if cells.len() > *faults { format!(", as {}", counted(*faults, "fault")) } else { String::new() };
        format!("{}{more}{copies}{remark}", names[..names.len().min(6)].join(", "))
    }

    fn json(&self) -> serde_json::Value {
        let Explanation { failures, unchecked, diagnoses, ranking, copies, repairs, is_complete, .. } =
            self.explanation;
        let at = |cell: CellRef| self.book.address(cell);
        let failures = failures.iter().map(|it| {
            let test = &self.problem.tests[it.test].name;
            json!({ "test": test, "cell": at(it.cell), "expected": it.expected.to_string(), "actual": it.actual })
        });
        let unchecked =
            unchecked.iter().map(|(cell, cause)| json!({ "cell": at(*cell), "reason": cause.to_string() }));
        let details = diagnoses.iter().map(|it| {
            json!({ "faults": it.faults, "confirmed": it.is_confirmed(), "values": it.values, "likelihood": it.likelihood })
        });
        let ranking = ranking.iter().map(|it| {
            let reasons: Vec<_> = it.reasons.iter().map(ToString::to_string).collect();
            json!({ "cell": at(it.cell), "likelihood": it.likelihood, "ochiai": it.ochiai, "reasons": reasons })
        });
        let repairs = repairs.iter().map(|it| {
            json!({ "cells": self.addresses(&it.cells), "formula": it.content.formula_text(), "operator": it.operator })
        });
        json!({
            "failures": Vec::from_iter(failures),
            "unchecked": Vec::from_iter(unchecked),
            "diagnoses": Vec::from_iter(diagnoses.iter().map(|it| self.addresses(&it.cells))),
            "details": Vec::from_iter(details),
            "ranking": Vec::from_iter(ranking),
            "repairs": Vec::from_iter(repairs),
            "copies": Vec::from_iter(copies.iter().map(|group| self.addresses(group))),
            "complete": is_complete,
        })
    }
}
