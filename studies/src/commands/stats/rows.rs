//! Which rows of a table belong to which group, and the count of those that belong to none.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::Args;
use sheetlab_analysis::{Category, Group, Table};

use super::printout::Printout;
use crate::terminal::counted;

/// More groups than this are a column of ids or measurements, named by mistake.
const MAX_GROUPS: usize = 50;

#[derive(Args)]
pub struct Grouping {
    /// The column with the outcome
    #[arg(long, value_name = "COLUMN")]
    pub outcome: String,
    /// The column that names each row's group
    #[arg(long, value_name = "COLUMN")]
    pub by: String,
    /// The groups to compare; effects are the first minus the second [default: all, sorted]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub groups: Vec<String>,
}

#[derive(Args)]
pub struct GroupedFile {
    /// A CSV, TSV or .xlsx table with one row for each participant
    pub file: PathBuf,
    #[command(flatten)]
    pub columns: Grouping,
    #[command(flatten)]
    pub missing: super::Missing,
}

/// The categories with these names, in that order.
pub fn named(all: &[Category], names: &[String], file: &Path, column: &str) -> Result<Vec<Category>> {
    let (mut chosen, file) = (Vec::<Category>::new(), file.display());
    for name in names {
        let Some(category) = all.iter().find(|category| category.is(name)) else {
            bail!("{file}: no row has \"{name}\" in the column \"{column}\". Name one of {}.", quoted(all));
        };
        ensure!(!chosen.iter().any(|earlier| earlier.is(name)), "\"{name}\" is named twice. Name it once.");
        chosen.push(category.clone());
    }
    Ok(chosen)
}

/// The first few names.
pub fn quoted(categories: &[Category]) -> String {
    let names: Vec<_> = categories.iter().take(12).map(|category| format!("\"{}\"", category.name)).collect();
    names.join(", ") + if names.len() < categories.len() { " and more" } else { "" }
}

impl Grouping {
    /// The groups to compare, and the rows without a group.
    pub fn chosen(&self, file: &Path, table: &Table) -> Result<(Vec<Category>, Vec<usize>)> {
        let (all, without) = table.categories(&self.by)?;
        let groups = if self.groups.is_empty() { all } else { named(&all, &self.groups, file, &self.by)? };
        ensure!(
            groups.len() <= MAX_GROUPS,
            "{}: the column \"{}\" has {} different values, and at most {MAX_GROUPS} groups are compared. \
             Check --by, or choose some with --groups.",
            file.display(),
            self.by,
            groups.len()
        );
        Ok((groups, without))
    }

    /// The groups to compare. Every other row is counted in `out`.
    pub fn split(&self, file: &Path, table: &Table, out: &mut Printout) -> Result<Vec<Category>> {
        let (groups, without) = self.chosen(file, table)?;
        let others =
            table.height() - without.len() - groups.iter().map(|group| group.rows.len()).sum::<usize>();
        for (count, which) in [(without.len(), "without a group"), (others, "of other groups")] {
            if count > 0 {
                out.note(format!("Left out: {} {which}.", counted(count, "row")));
            }
        }
        out.set("rows", table.height());
        out.set("without_group", without.len());
        out.set("other_groups", others);
        Ok(groups)
    }
}

/// The strata in which both groups have a value, each with the two groups' values.
pub fn strata(
    table: &Table,
    column: &str,
    groups: [&Category; 2],
    cells: &[Option<f64>],
    out: &mut Printout,
) -> Result<Vec<(String, [Group; 2])>> {
    let (mut all, without) = table.categories(column)?;
    if !without.is_empty() {
        out.note(format!("Rows without a value of \"{column}\" form a stratum of their own."));
        all.push(Category { name: "(none)".to_owned(), rows: without });
    }
    let split =
        |stratum: &Category| (stratum.name.clone(), groups.map(|group| group.within(stratum).group(cells)));
    let (usable, rest): (Vec<_>, Vec<_>) =
        all.iter().map(split).partition(|(_, groups)| groups.iter().all(|group| group.n > 0));
    let alone: usize = rest.iter().flat_map(|(_, groups)| groups).map(|group| group.n).sum();
    if alone > 0 {
        out.note(format!(
            "Left out of the pooled result: {} in strata with only one group.",
            counted(alone, "value")
        ));
    }
    out.set("in_one_group_strata", alone);
    Ok(usable)
}

/// Refuses more than two groups if an option `needs` two.
pub fn require_two_for(needs: bool, groups: &[Category]) -> Result<()> {
    ensure!(
        groups.len() <= 2 || !needs,
        "--stratum and a one-sided test need two groups, and there are {}. Choose two with --groups.",
        groups.len()
    );
    Ok(())
}
