//! `sheetlab stats meta`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::json;
use sheetlab_analysis::{Estimate, Table, meta_analysis};

use super::printout::{Printout, estimate_and_interval, number, p_value};
use crate::terminal::{Summary, counted};

#[derive(Args)]
pub struct Meta {
    /// A CSV, TSV or .xlsx table with one row for each study
    file: PathBuf,
    /// The column with each study's effect; for odds ratios, their logarithms
    #[arg(long, value_name = "COLUMN")]
    estimate: String,
    /// The column with its standard error
    #[arg(long, value_name = "COLUMN")]
    se: String,
}

impl Meta {
    pub fn run(self) -> Result<Summary> {
        // These are no answers to a survey, so an effect of -9 is no code for a missing one.
        let (table, mut out) = (Table::read(&self.file)?, Printout::default());
        table.notes().iter().for_each(crate::terminal::warn);
        let cells = table.numbers(&self.estimate)?.into_iter().zip(table.numbers(&self.se)?);
        let first_column = table.columns().next().filter(|name| table.numbers(name).is_err());
        let names = first_column.and_then(|name| table.texts(name).ok());
        out.block(&["Study", "Estimate", "95% interval"]);
        let (mut studies, mut described) = (Vec::new(), Vec::new());
        for (row, (value, se)) in cells.enumerate() {
            let Some(study) = value.zip(se).map(|(value, se)| Estimate { value, se }) else { continue };
            if !study.is_usable() {
                let problem = format!("the standard error is {}, and must be above 0. Correct it.", study.se);
                return Err(table.remark(row, problem).into());
            }
            let name = names.as_ref().and_then(|names| names[row]).map(str::to_owned);
            let name = name.unwrap_or_else(|| format!("line {}", table.line(row).unwrap_or_default()));
            out.row(&name, estimate_and_interval(study.effect()));
            described.push(json!({ "name": name, "estimate": study.value, "se": study.se }));
            studies.push(study);
        }
        out.set("rows", table.height());
        out.set("studies", described);
        if studies.len() < table.height() {
            let rows = counted(table.height() - studies.len(), "row");
            out.note(format!("Left out: {rows} without the estimate or its standard error."));
        }
        let Some(pooled) = meta_analysis(&studies) else {
            return Ok(out.untested("fewer than two studies have an estimate and a standard error"));
        };

        out.block(&["Pooled", "Estimate", "95% interval", "p"]);
        for (key, label, mean) in
            [("fixed", "Fixed effect", Some(pooled.fixed)), ("random", "Random effects", pooled.random)]
        {
            out.set(key, mean);
            if let Some(mean) = mean {
                out.row(label, estimate_and_interval(mean.effect).into_iter().chain([p_value(mean.p)]));
            }
        }
        let spread = pooled.heterogeneity;
        out.set("heterogeneity", spread);
        out.block(&["Heterogeneity"]);
        out.row(
            "Cochran's Q",
            [format!("{}, df = {}, p: {}", number(spread.q), spread.df, p_value(spread.p))],
        );
        out.row("I²", [format!("{:.0}%", 100.0 * spread.i2)]);
        match pooled.random {
            Some(random) => out.row("τ²", [number(random.tau2)]),
            None => out.note("All estimates are equal, so there is no model of random effects."),
        }
        Ok(out.finish())
    }
}
