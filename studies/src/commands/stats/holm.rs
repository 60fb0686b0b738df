//! `sheetlab stats holm`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use serde_json::json;
use sheetlab_analysis::holm;

use super::printout::{Printout, p_value};
use crate::terminal::{Summary, counted};

#[derive(Args)]
pub struct Holm {
    /// A CSV, TSV or .xlsx table with one row for each test, named in the first column
    file: PathBuf,
    /// The column with the p-values
    #[arg(long, value_name = "COLUMN", default_value = "p")]
    p: String,
}

impl Holm {
    pub fn run(self) -> Result<Summary> {
        let (table, mut out) = (super::read(&self.file, &super::Missing::default())?, Printout::default());
        let cells = table.numbers(&self.p)?.into_iter().enumerate();
        let (rows, p_values): (Vec<_>, Vec<_>) = cells.filter_map(|(row, p)| Some((row, p?))).unzip();
        let names = table.texts(table.columns().next().unwrap_or_default())?;
        if rows.len() < table.height() {
            out.note(format!("Left out: {} without a p-value.", counted(table.height() - rows.len(), "row")));
        }
        out.set("rows", table.height());
        out.block(&["Test", "p", "Holm's p"]);
        let mut tests = Vec::new();
        for ((row, &p), p_holm) in rows.into_iter().zip(&p_values).zip(holm(&p_values)) {
            ensure!(
                (0.0..=1.0).contains(&p),
                "{}, line {}: {p} is not a p-value. Write a number from 0 to 1.",
                self.file.display(),
                table.line(row).unwrap_or_default()
            );
            out.row(names[row].unwrap_or_default(), [p_value(p), p_value(p_holm)]);
            tests.push(json!({ "name": names[row], "p": p, "p_holm": p_holm }));
        }
        out.set("tests", tests);
        Ok(if p_values.is_empty() { out.untested("the column has no values") } else { out.finish() })
    }
}
