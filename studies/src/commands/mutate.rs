//! `sheetlab mutate`

use std::{cmp::Reverse, num::NonZeroUsize};

use anyhow::Result;
use clap::Args;
use serde_json::json;
use sheetlab_analysis::to_csv;

use super::TaskArgs;
use crate::{
    design::mutation::{Analysis, Score, Status, comparison, page},
    terminal::{Summary, warn},
};

const WEAKEST_CELLS: usize = 10;

#[derive(Args)]
pub struct Mutate {
    #[command(flatten)]
    task: TaskArgs,
    /// Set apart the mutants that no boundary or random input tells from the solution, even where that is slow
    #[arg(long)]
    equivalents: bool,
    /// Compare static rules and visible, hidden, suggested and random scenarios
    #[arg(long)]
    compare: bool,
    /// The most cells to mutate in a block of copied formulas or a column of data [default: 50, or 10 above 1,000 formulas]
    #[arg(long, value_name = "N")]
    sample: Option<NonZeroUsize>,
}

impl Mutate {
    pub fn run(self) -> Result<Summary> {
        self.task.with_task(|task, out| {
            let mut analysis = Analysis::new(task, self.sample.map(NonZeroUsize::get))?;
            if self.equivalents {
                analysis.set_apart_indistinguishable()?;
            } else if analysis.is_quick_to_set_apart() {
                analysis.set_apart_indistinguishable().unwrap_or_else(|error| warn(format!("{error:#}")));
            }
            let techniques = self.compare.then(|| comparison::compare(&analysis)).transpose()?;
            let compared = techniques.as_deref().map(comparison::table);
            let [plain, others] = analysis.tables();
            let path = out.write("mutants.csv", &to_csv(plain))?;
            out.write("uncalculated-mutants.csv", &to_csv(others))?;
            out.write("mutants.html", page::render(&analysis, compared.as_deref())?.as_bytes())?;

            let (total, operators, cells) = (analysis.total(), analysis.by_operator(), analysis.by_cell());
            let mut parts = vec![
                format!(
                    "Mutation score of the hidden scenarios: {} of {}.",
                    total.hidden(),
                    analysis.scope()
                ),
                aligned(&Score::table("Operator", operators.iter().chain([&total]))),
            ];
            let mut weakest = Vec::from_iter(cells.iter().filter(|cell| cell.survived > 0));
            weakest.sort_by_key(|cell| Reverse(cell.survived));
            weakest.truncate(WEAKEST_CELLS);
            parts.extend((total.survived > 0).then(|| aligned(&Score::table("Most survivors", weakest))));
            parts.extend(compared.as_deref().map(aligned));
            let mut lines = analysis.remarks();
            lines.push(format!("Wrote {}, with mutants.html and uncalculated-mutants.csv.", path.display()));
            lines.push(analysis.advice().to_owned());
            parts.push(lines.join("\n"));
            let survivors = analysis.mutants.iter().filter(|judged| judged.status == Status::Survived);
            let json = json!({
                "total": total,
                "operators": operators,
                "cells": cells,
                "survivors": Vec::from_iter(survivors),
                "skipped": analysis.targets,
                "dropped_checks": {
                    "visible": analysis.dropped_visible_checks,
                    "hidden": analysis.dropped_hidden_checks,
                },
                "tried_inputs": analysis.tried_inputs,
                "comparison": techniques,
            });
            Ok(Summary { text: parts.join("\n\n"), json, needs_attention: total.survived > 0 })
        })
    }
}

/// The first column to the left, and the others to the right.
fn aligned(rows: &[Vec<String>]) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let line = |row: &Vec<String>| {
        String::from_iter(row.iter().enumerate().map(|(column, text)| match (column, width(column)) {
            (0, width) => format!("{text:width$}"),
            (_, width) => format!("  {text:>width$}"),
        }))
    };
    Vec::from_iter(rows.iter().map(line)).join("\n")
}
