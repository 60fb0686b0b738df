//! `sheetlab stats paired` and `sheetlab stats one-sample`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use sheetlab_analysis::{
    Differences, Group, one_sample_cohen_d, one_sample_hedges_g, one_sample_hodges_lehmann, one_sample_t,
    signed_rank,
};

use super::{Direction, printout::Printout};
use crate::terminal::{Summary, counted};

#[derive(Args)]
pub struct Paired {
    /// A CSV, TSV or .xlsx table with one row for each participant
    file: PathBuf,
    /// The column that the second is subtracted from
    #[arg(long, value_name = "COLUMN")]
    first: String,
    /// The other column
    #[arg(long, value_name = "COLUMN")]
    second: String,
    #[command(flatten)]
    missing: super::Missing,
    #[command(flatten)]
    direction: Direction,
}

#[derive(Args)]
pub struct OneSample {
    /// A CSV, TSV or .xlsx table with one row for each participant
    file: PathBuf,
    /// The column with the outcome
    #[arg(long, value_name = "COLUMN")]
    outcome: String,
    /// The fixed value
    #[arg(long, value_name = "NUMBER", allow_negative_numbers = true)]
    mu: f64,
    #[command(flatten)]
    missing: super::Missing,
    #[command(flatten)]
    direction: Direction,
}

impl Paired {
    pub fn run(self) -> Result<Summary> {
        let (table, mut out) = (super::read(&self.file, &self.missing)?, Printout::default());
        let columns = table.numbers(&self.first)?.into_iter().zip(table.numbers(&self.second)?);
        let pairs: Vec<_> = columns.map(|(first, second)| first.zip(second)).collect();
        let differences = Differences::paired(pairs.iter().copied().flatten());
        let incomplete = pairs.iter().filter(|pair| pair.is_none()).count();
        if incomplete > 0 {
            out.note(format!("Left out: {} without both values.", counted(incomplete, "row")));
        }
        let values = differences.iter().flat_map(Differences::values).copied().map(Some);
        out.set("rows", table.height());
        out.groups(&[
            Group::new(&self.first, pairs.iter().map(|pair| pair.map(|(first, _)| first))),
            Group::new(&self.second, pairs.iter().map(|pair| pair.map(|(_, second)| second))),
            Group::new("difference", values.chain(vec![None; incomplete])),
        ]);
        Ok(tests(differences, [&self.first, &self.second], "Paired t", self.direction, out))
    }
}

impl OneSample {
    pub fn run(self) -> Result<Summary> {
        ensure!(self.mu.is_finite(), "--mu must be a finite number.");
        let (table, mut out) = (super::read(&self.file, &self.missing)?, Printout::default());
        let group = Group::new(&self.outcome, table.numbers(&self.outcome)?.into_iter());
        let differences = Differences::from_fixed(&group.values, self.mu);
        out.set("rows", table.height());
        out.set("mu", self.mu);
        out.groups(&[group]);
        Ok(tests(differences, [&self.outcome, &self.mu.to_string()], "One-sample t", self.direction, out))
    }
}

fn tests(
    differences: Option<Differences>,
    [first, second]: [&str; 2],
    t_label: &str,
    direction: Direction,
    mut out: Printout,
) -> Summary {
    out.set("alternative", direction.get());
    let Some(differences) = differences.filter(|differences| differences.values().len() > 1) else {
        return out.untested("fewer than two rows are complete");
    };
    let Some(test) = signed_rank(&differences, direction.get()) else {
        return out.untested("all differences are 0");
    };
    let t = one_sample_t(&differences, direction.get());
    out.block(&[&format!("Test ({})", direction.words(first, second)), "Statistic", "p"]);
    out.set("signed_rank", test);
    out.exact_and_approximate(
        "Wilcoxon signed-rank",
        &format!("V = {}", test.v),
        test.p_exact,
        test.p_normal,
    );
    out.t_test("t", t_label, t);
    out.block(&[&format!("Effect ({first} minus {second})"), "Estimate", "95% interval"]);
    out.effect("hodges_lehmann", "Hodges-Lehmann shift", Some(one_sample_hodges_lehmann(&differences)));
    out.effect_row("Mean difference", t.map(|test| test.difference));
    out.effect("cohen_d", "Cohen's d", one_sample_cohen_d(&differences));
    out.effect("hedges_g", "Hedges' g", one_sample_hedges_g(&differences));
    if test.zeros > 0 {
        out.note(format!("The signed-rank test leaves out {} of 0.", counted(test.zeros, "difference")));
    }
    if t.is_none() {
        out.note("All differences are equal, so there is no t-test, d or g.");
    }
    out.finish()
}
