//! `diagnose --interactive`: questions on the terminal, or for a simulated user.

use std::{
    io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use serde_json::json;
use sheetlab_fault_seeds::{
    diagnosis::{Diagnosis, Problem, Repair},
    interview::{Answer, Interview, Kinds, Question, SimulatedUser},
};
use sheetlab_inspect::authored::Expectation;
use sheetlab_model::{Tolerance, Value};
use sheetlab_workbook::{CellRef, Workbook};

use crate::terminal::{Summary, counted, listed, tell};

#[derive(clap::Args)]
#[command(next_help_heading = "Questions")]
#[group(id = "questions")]
pub struct Options {
    /// Ask questions until one diagnosis is left
    #[arg(long)]
    interactive: bool,
    /// Let a simulated user answer from this workbook, and count the questions against random order
    #[arg(long, value_name = "FILE")]
    solution: Option<PathBuf>,
    /// What to ask about
    #[arg(long, value_enum, value_name = "KIND", default_value = "both")]
    ask: Ask,
    /// How many random orders the simulated user is asked in
    #[arg(long, value_name = "N", default_value_t = 20, requires = "solution", value_parser = clap::value_parser!(u64).range(1..=10_000))]
    runs: u64,
    /// Fixes the random orders
    #[arg(long, value_name = "N", default_value_t = 1, requires = "solution")]
    seed: u64,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Ask {
    Values,
    Formulas,
    Both,
}

enum Reply {
    Answer(Answer),
    Undo,
    Quit,
}

impl Options {
    pub fn is_wanted(&self) -> bool {
        self.interactive || self.solution.is_some()
    }

    /// `tolerance` is for the values that the user types.
    pub fn run(&self, book: &Workbook, problem: Problem, tolerance: Tolerance) -> Result<Summary> {
        let kinds = match self.ask {
            Ask::Values => Kinds::Values,
            Ask::Formulas => Kinds::Formulas,
            Ask::Both => Kinds::Both,
        };
        let mut interview = Interview::new(book, problem, kinds);
        if interview.candidates().is_empty() {
            let text =
                "There is no diagnosis to ask about. Run `diagnose` without questions to see why.".into();
            return Ok(Summary {
                text,
                json: json!({ "questions": 0, "diagnoses": [] }),
                needs_attention: interview.fails(),
            });
        }
        if let Some(file) = &self.solution {
            return self.simulate(book, &interview, file);
        }
        converse(&mut interview, tolerance)?;
        Ok(conclusion(book, &interview))
    }

    fn simulate(&self, book: &Workbook, start: &Interview, file: &Path) -> Result<Summary> {
        let solution = Workbook::open(file).with_context(|| file.display().to_string())?;
        let user = SimulatedUser(&solution);
        ensure!(
            user.passes(start),
            "{} does not pass the tests; give a solution that does, with every cell at the same address",
            file.display()
        );
        let comparison = user.compare(start, self.runs, self.seed);
        let (formulas, diagnoses) = (book.formulas().count(), start.candidates().len());
        let faults = user.faults(book);
        let (best, random) = (comparison.best, comparison.random_mean());
        let ratio = (random > 0.0).then(|| best.questions as f64 / random);
        let text = format!(
            "{}, {} unlike the solution, {diagnoses} possible diagnoses.\n\
             The simulated user needs {} in the best order, and {random:.1} in random order (mean of {}){}.\n{}",
            counted(formulas, "formula"),
            counted(faults.len(), "cell"),
            counted(best.questions, "question"),
            counted(comparison.random.len(), "run"),
            ratio.map(|ratio| format!(": a ratio of {ratio:.2}")).unwrap_or_default(),
            if best.is_isolated {
                "One diagnosis is left, and it is true."
            } else {
                "No true diagnosis was isolated."
            },
        );
        let runs = comparison
            .random
            .iter()
            .map(|run| json!({ "questions": run.questions, "isolated": run.is_isolated }));
        let json = json!({
            "formulas": formulas,
            "faulty_cells": faults.len(),
            "initial_diagnoses": diagnoses,
            "questions": best.questions,
            "isolated": best.is_isolated,
            "random_mean": random,
            "ratio": ratio,
            "random": Vec::from_iter(runs),
            "seed": self.seed,
        });
        Ok(Summary { text, json, needs_attention: !best.is_isolated })
    }
}

/// Questions go to standard error, so that standard output holds the result alone.
fn converse(interview: &mut Interview, tolerance: Tolerance) -> Result<()> {
    let mut lines = io::stdin().lines();
    while let Some(question) = interview.questions().into_iter().next() {
        tell(format_args!(
            "\n{} diagnoses are left. {}",
            interview.candidates().len(),
            interview.wording(&question)
        ));
        let inputs = interview.inputs(&question);
        if !inputs.is_empty() {
            tell(format_args!("Its inputs: {inputs}."));
        }
        let value =
            if matches!(question, Question::Value { .. }) { "the right value or range, " } else { "" };
        eprint!("yes, no, {value}? (don't know), undo or quit: ");
        let Some(line) = lines.next().transpose().context("the answer cannot be read")? else { break };
        match read(&line, &question, tolerance) {
            Ok(Reply::Answer(answer)) => {
                if let Err(contradiction) = interview.answer(&question, &answer) {
                    tell(format_args!("{contradiction} Type `undo` to go back, one answer at a time."));
                }
            }
            Ok(Reply::Undo) if interview.undo() => {}
            Ok(Reply::Undo) => eprintln!("There is no answer to take back."),
            Ok(Reply::Quit) => break,
            Err(cause) => eprintln!("That is no answer: {cause}."),
        }
    }
    eprintln!();
    Ok(())
}

fn read(line: &str, question: &Question, tolerance: Tolerance) -> Result<Reply, String> {
    let line = line.trim();
    Ok(Reply::Answer(match (line.to_lowercase().as_str(), question) {
        ("y" | "yes", _) => Answer::Right,
        ("n" | "no", _) => Answer::Wrong,
        ("?" | "don't know" | "dont know", _) => Answer::Unknown,
        ("undo", _) => return Ok(Reply::Undo),
        ("q" | "quit", _) => return Ok(Reply::Quit),
        (_, Question::Formula(_)) => return Err("type yes, no or ?".into()),
        (_, Question::Value { actual, .. }) => {
            let quoted = line.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
            let typed = match quoted {
                Some(text) => Expectation::Value(text.into()),
                None => Expectation::read(line, actual)?.ok_or("type yes, no, a value or ?")?,
            };
            Answer::Is(match typed {
                // A mistyped word must not become the right value of a number.
                Expectation::Value(Value::Text(_))
                    if quoted.is_none() && matches!(actual, Value::Number(_)) =>
                {
                    return Err("type a number or range, or put text in double quotes".into());
                }
                typed => typed.within(tolerance),
            })
        }
    }))
}

fn conclusion(book: &Workbook, interview: &Interview) -> Summary {
    let addresses =
        |cells: &[CellRef]| Vec::from_iter(cells.iter().map(|&cell| book.address(cell).to_string()));
    let (candidates, repairs) = (interview.candidates(), interview.repairs());
    let describe = |diagnosis: &Diagnosis| {
        let cells = diagnosis
            .cells
            .iter()
            .map(|&cell| format!("{} ({})", book.address(cell), interview.content(cell)));
        Vec::from_iter(cells).join(" and ") + if diagnosis.is_confirmed() { "" } else { ", unconfirmed" }
    };
    let asked = counted(interview.answered(), "question");
    let mut text = match &candidates[..] {
        [only] => format!("After {asked}, the diagnosis is {}.", describe(only)),
        several => format!(
            "After {asked}, {} diagnoses are left, the likeliest first:{}",
            several.len(),
            listed(several.iter().map(describe), "--json")
        ),
    };
    let called_wrong = Vec::from_iter(interview.called_wrong());
    if called_wrong.iter().any(|cell| !candidates[0].cells.contains(cell)) {
        text += &format!("\nYou called these wrong: {}.", addresses(&called_wrong).join(", "));
    }
    let content = |repair: &Repair| format!("={}", repair.content.formula_text());
    if let Some(repair) = repairs.first() {
        let cells = addresses(&repair.cells);
        let copies =
            if cells.len() > 1 { format!(", copied to {}", cells[1..].join(", ")) } else { String::new() };
        text += &format!("\nEvery test passes with {} in {}{copies}.", content(repair), cells[0]);
    }
    if !interview.is_complete() {
        text += "\nThe search reached its bound, so diagnoses of several faults may be missing.";
    }
    let repairs = repairs
        .iter()
        .map(|repair| json!({ "cells": addresses(&repair.cells), "formula": repair.content.formula_text() }));
    let json = json!({
        "questions": interview.answered(),
        "diagnoses": Vec::from_iter(candidates.iter().map(|diagnosis| addresses(&diagnosis.cells))),
        "called_wrong": addresses(&called_wrong),
        "repairs": Vec::from_iter(repairs),
        "complete": interview.is_complete(),
    });
    Summary { text, json, needs_attention: true }
}
