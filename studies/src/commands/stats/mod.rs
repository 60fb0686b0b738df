//! `sheetlab stats`, with one file for each kind of question.

mod ancova;
mod compare;
mod differences;
mod holm;
mod meta;
pub(super) mod printout;
mod repeated;
pub(super) mod rows;
mod table;

use std::path::Path;

use anyhow::Result;
use clap::{Args, Subcommand, ValueEnum};
use sheetlab_analysis::{Alternative, Codes, Table};

use super::examples;
use crate::terminal::Summary;

#[derive(Subcommand)]
pub enum Stats {
    /// Compare independent groups: rank-sum and t-tests, or Kruskal-Wallis for more than two
    #[command(after_help = examples!(
        "stats compare people.csv --outcome minutes --by group --groups protected,unprotected",
        "stats compare people.csv --outcome minutes --by group --stratum experiment",
    ))]
    Compare(compare::Compare),
    /// Compare two columns row by row: signed-rank and paired t-test
    #[command(after_help = examples!("stats paired people.csv --first after --second before"))]
    Paired(differences::Paired),
    /// Compare a column with a fixed value: signed-rank and one-sample t-test
    #[command(after_help = examples!("stats one-sample people.csv --outcome minutes --mu 15 --alternative less"))]
    OneSample(differences::OneSample),
    /// Compare a yes-or-no outcome between groups: Fisher and Cochran-Mantel-Haenszel
    #[command(after_help = examples!("stats table people.csv --outcome verdict --yes correct --by group"))]
    Table(table::TwoByTwo),
    /// Compare groups while allowing for covariates
    #[command(after_help = examples!("stats ancova people.csv --outcome minutes --by group --covariates pretest_score"))]
    Ancova(ancova::Model),
    /// Compare conditions where each participant makes several attempts: crossover test and mixed model
    #[command(after_help = examples!(
        "stats repeated attempts.csv --outcome minutes --by condition --participant id --period period --task task"
    ))]
    Repeated(repeated::Attempts),
    /// Pool the effects of several studies: fixed and random effects, and heterogeneity
    #[command(after_help = examples!("stats meta studies.csv --estimate d --se se"))]
    Meta(meta::Meta),
    /// Correct a column of p-values for multiple tests
    #[command(after_help = examples!("stats holm tests.csv --p p_value"))]
    Holm(holm::Holm),
}

impl Stats {
    pub fn run(self) -> Result<Summary> {
        match self {
            Self::Compare(command) => command.run(),
            Self::Paired(command) => command.run(),
            Self::OneSample(command) => command.run(),
            Self::Table(command) => command.run(),
            Self::Ancova(command) => command.run(),
            Self::Repeated(command) => command.run(),
            Self::Meta(command) => command.run(),
            Self::Holm(command) => command.run(),
        }
    }
}

#[derive(Args, Default)]
pub struct Missing {
    /// Codes that mean no answer, besides NA and the usual ones such as -99
    #[arg(long, value_name = "CODES", value_delimiter = ',', allow_hyphen_values = true)]
    missing: Vec<String>,
    /// Count -9, -99 and the like as numbers
    #[arg(long)]
    keep_negative: bool,
}

/// Reads a table whose rows count as independent. One of attempts, as a study writes it, is refused.
pub(super) fn read(path: &Path, missing: &Missing) -> Result<Table> {
    let table = read_attempts(path, missing)?;
    if let (Ok((people, _)), Ok((periods, _))) = (table.categories("participant"), table.categories("period"))
        && periods.len() > 1
        && let Some(who) = people.iter().find(|who| who.rows.len() > 1)
    {
        let problem = format!(
            "\"{}\" has several attempts, which are not independent. Use `sheetlab stats repeated`, or keep one period.",
            who.name
        );
        return Err(table.remark(who.rows[1], problem).into());
    }
    Ok(table)
}

/// Reads a table, and says which of its rows and cells are left out.
fn read_attempts(path: &Path, missing: &Missing) -> Result<Table> {
    let table = Table::read(path)?;
    let rows = Vec::from_iter(0..table.height());
    let codes = Codes { stated: missing.missing.clone(), keeps_negative: missing.keep_negative };
    let answers = table.answers(&rows, |_| codes.clone())?;
    let unfinished = rows.into_iter().filter(|&row| table.is_unfinished(row));
    let unfinished = unfinished.map(|row| table.remark(row, "this response is unfinished, and counts."));
    table.notes().iter().chain(answers.notes()).cloned().chain(unfinished).for_each(crate::terminal::warn);
    Ok(answers)
}

#[derive(Args, Clone, Copy)]
pub struct Direction {
    /// Whether the first is expected to be less or greater than the second
    #[arg(
        long,
        value_enum,
        value_name = "SIDE",
        default_value = "two-sided",
        ignore_case = true,
        global = true
    )]
    alternative: Side,
}

#[derive(ValueEnum, Clone, Copy)]
enum Side {
    #[value(alias = "two.sided")]
    TwoSided,
    Less,
    Greater,
}

impl Direction {
    pub fn get(self) -> Alternative {
        match self.alternative {
            Side::TwoSided => Alternative::TwoSided,
            Side::Less => Alternative::Less,
            Side::Greater => Alternative::Greater,
        }
    }

    pub fn words(self, first: &str, second: &str) -> String {
        match self.alternative {
            Side::TwoSided => "two-sided".to_owned(),
            Side::Less => format!("one-sided: {first} < {second}"),
            Side::Greater => format!("one-sided: {first} > {second}"),
        }
    }
}
