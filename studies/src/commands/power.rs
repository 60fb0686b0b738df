//! `sheetlab power`

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, Subcommand};
use sheetlab_analysis::{Alternative, PlannedTest};

use super::{
    examples,
    share::share,
    stats::{
        Direction,
        printout::{Printout, number},
        rows::{Grouping, quoted},
    },
};
use crate::terminal::Summary;

#[derive(Args)]
#[command(next_help_heading = "Design")]
pub struct Power {
    #[command(subcommand)]
    test: Test,
    /// The wanted chance of a significant result [default: 0.8]
    #[arg(long, value_parser = share, global = true, value_name = "SHARE")]
    power: Option<f64>,
    /// Give the power when this many are recruited for each group, in place of a group size
    #[arg(long, global = true)]
    n: Option<u32>,
    /// The significance level
    #[arg(long, value_parser = share, global = true, default_value = "0.05", value_name = "SHARE")]
    alpha: f64,
    /// The share of those recruited who will give no result
    #[arg(long, value_parser = share, global = true, default_value = "0", value_name = "SHARE")]
    dropout: f64,
    #[command(flatten)]
    direction: Direction,
}

#[derive(Subcommand)]
enum Test {
    /// Student's t-test for two groups
    #[command(after_help = examples!("power t --d 0.5 --power 90%"))]
    T(Standardised),
    /// The t-test for pairs, or for one group against a fixed value
    #[command(visible_alias = "one-sample")]
    #[command(after_help = examples!("power paired --d 0.4 --n 30"))]
    Paired(Standardised),
    /// The Wilcoxon rank-sum test, for normal values, given shares or a pilot study
    #[command(after_help = examples!(
        "power rank-sum --d 0.5",
        "power rank-sum --first 1,2,4,2,1 --second 3,3,2,1,1",
        "power rank-sum --pilot pilot.csv --outcome difficulty --by group",
    ))]
    RankSum(RankSum),
    /// The Wilcoxon signed-rank test, for normal differences
    #[command(after_help = examples!("power signed-rank --d 0.5"))]
    SignedRank(Standardised),
    /// Fisher's exact test
    #[command(after_help = examples!("power fisher --first 14/23 --second 10/28 --dropout 10%"))]
    Fisher {
        /// The first group's share of yes, such as 0.6, 60% or 14/23
        #[arg(long, value_parser = share, value_name = "SHARE")]
        first: f64,
        /// The second group's share of yes
        #[arg(long, value_parser = share, value_name = "SHARE")]
        second: f64,
    },
    /// A crossover or Williams design, and how many people it saves; --n counts each sequence
    #[command(after_help = examples!(
        "power crossover --d 0.5 --correlation 0.6",
        "power crossover --d 0.5 --correlation 0.6 --conditions 3",
    ))]
    Crossover {
        /// Cohen's d of two conditions, as a study of independent groups would find it
        #[arg(long, allow_negative_numbers = true)]
        d: f64,
        /// How strongly one participant's attempts correlate, from 0 to below 1
        #[arg(long, value_parser = share, value_name = "R")]
        correlation: f64,
        /// The number of conditions, each of which every participant meets
        #[arg(long, default_value = "2", value_parser = clap::value_parser!(u8).range(2..=12))]
        conditions: u8,
    },
}

#[derive(Args)]
struct Standardised {
    /// Cohen's d, first minus second; for pairs, in standard deviations of the differences
    #[arg(long, allow_negative_numbers = true)]
    d: f64,
}

#[derive(Args)]
#[command(group = clap::ArgGroup::new("effect").args(["d", "first", "pilot"]).required(true))]
struct RankSum {
    /// Cohen's d, first minus second
    #[arg(long, allow_negative_numbers = true)]
    d: Option<f64>,
    /// The first group's shares or counts of each value, from the lowest, such as 10,20,40,20,10
    #[arg(long, value_delimiter = ',', requires = "second", value_name = "SHARES")]
    first: Vec<f64>,
    /// The second group's shares or counts of the same values
    #[arg(long, value_delimiter = ',', requires = "first", value_name = "SHARES")]
    second: Vec<f64>,
    /// Take the shares from this CSV, TSV or .xlsx table
    #[arg(long, value_name = "FILE", requires_all = ["outcome", "by"])]
    pilot: Option<PathBuf>,
    /// The pilot's column with the outcome
    #[arg(long, value_name = "COLUMN", requires = "pilot")]
    outcome: Option<String>,
    /// The pilot's column that names each row's group
    #[arg(long, value_name = "COLUMN", requires = "pilot")]
    by: Option<String>,
    /// The pilot's two groups
    #[arg(long, value_name = "A,B", value_delimiter = ',', requires = "pilot")]
    groups: Vec<String>,
    #[command(flatten)]
    missing: super::stats::Missing,
}

fn percent(share: f64) -> String {
    format!("{}%", number(100.0 * share))
}

impl Power {
    pub fn run(self) -> Result<Summary> {
        let Self { alpha, dropout, .. } = self;
        let (wanted, alternative) = (self.power.unwrap_or(0.8), self.direction.get());
        ensure!(
            self.n.is_none() || self.power.is_none(),
            "give --n or --power, and the other is worked out."
        );
        ensure!(alpha > 0.0 && alpha < 0.5, "--alpha must lie between 0 and 0.5.");
        ensure!(wanted > alpha && wanted < 1.0, "--power must lie between alpha and 1.");
        ensure!(dropout < 1.0, "--dropout must be below 1.");
        let mut out = Printout::default();
        let (test, name, effect) = self.test.planned(&mut out)?;
        ensure!(effect.is_finite(), "--d must be a finite number.");
        let limit = test.max_size();

        // Without the margin, 1 - 0.3 and the like would cost or gain a participant.
        let (recruit, n, unrounded, power) = if let Some(recruit) = self.n {
            let n = (f64::from(recruit) * (1.0 - dropout) + 1e-9) as usize;
            let power = test.power(n, alpha, alternative);
            let power =
                power.with_context(|| format!("--n leaves {n} to analyse. Choose from 2 to {limit}."))?;
            (recruit as usize, n, None, power)
        } else {
            let expected = if effect < 0.0 { Alternative::Less } else { Alternative::Greater };
            ensure!(effect.abs() > 1e-12, "the test has no effect to find, so no group size is enough.");
            ensure!(
                [Alternative::TwoSided, expected].contains(&alternative),
                "the effect, first minus second, points against --alternative. Turn one of them round."
            );
            let size = test.sample_size(wanted, alpha, alternative).with_context(|| {
                format!("a power of {} needs more than {limit} a group, which is the limit.", percent(wanted))
            })?;
            ((size.n as f64 / (1.0 - dropout) - 1e-9).ceil() as usize, size.n, size.unrounded, size.power)
        };

        let (groups, each) = (test.groups(), if test.independent().is_some() { "sequence" } else { "group" });
        let size = |n: usize| {
            if groups == 1 { n.to_string() } else { format!("{n} a {each}, {} in all", groups * n) }
        };
        out.sentence(&format!("{name} ({}, alpha = {alpha})", self.direction.words("first", "second")));
        out.block(&["Power", &percent(power)]);
        out.row(
            "To analyse",
            [size(n) + &unrounded.map_or(String::new(), |n| format!(" ({n:.2} before rounding up)"))],
        );
        if dropout > 0.0 {
            out.row("To recruit", [format!("{}, at {} dropout", size(recruit), percent(dropout))]);
        }
        if let PlannedTest::Crossover { conditions, .. } = test {
            // The power that was asked for, or else the one that these people give.
            let same = if self.n.is_some() { power } else { wanted };
            let apart = test.independent().and_then(|apart| apart.sample_size(same, alpha, alternative));
            let total = apart.map(|size| size.n * conditions);
            let saved = total.map(|total| total as i64 - (groups * n) as i64);
            if let Some((total, saved)) = total.zip(saved) {
                out.row(
                    "Independent groups",
                    [format!("{total} in all to analyse, so the crossover saves {}", saved.max(0))],
                );
            }
            out.set("sequences", groups);
            out.set("independent_total", total);
            out.set("saved", saved);
        }
        if let Some(runs) = test.runs() {
            out.note(format!("The power comes from {runs} simulated studies, and may be off by one point."));
        }
        for (key, count) in [("n", n), ("recruit", recruit), ("recruit_total", groups * recruit)] {
            out.set(key, count);
        }
        for (key, share) in [("power", power), ("alpha", alpha), ("dropout", dropout)] {
            out.set(key, share);
        }
        out.set("n_unrounded", unrounded);
        out.set("alternative", alternative);
        out.set("runs", test.runs());
        Ok(out.finish())
    }
}

impl Test {
    /// The test, its description, and an effect size whose sign is that of first minus second.
    fn planned(&self, out: &mut Printout) -> Result<(PlannedTest, String, f64)> {
        let at =
            |test: fn(f64) -> PlannedTest, name: &str, d: f64| (test(d), format!("{name} at d = {d}"), d);
        Ok(match self {
            Self::T(effect) => at(PlannedTest::T, "Student's t-test", effect.d),
            Self::Paired(effect) => at(PlannedTest::OneSampleT, "Paired or one-sample t-test", effect.d),
            Self::SignedRank(effect) => at(PlannedTest::SignedRank, "Wilcoxon signed-rank test", effect.d),
            Self::RankSum(RankSum { d: Some(d), .. }) => {
                at(PlannedTest::RankSum, "Wilcoxon rank-sum test", *d)
            }
            Self::RankSum(given) => {
                let [first, second] = given.shares(out)?;
                let delta = cliff_delta(&first, &second);
                let name = format!("Wilcoxon rank-sum test at Cliff's delta = {}", number(delta));
                (PlannedTest::OrdinalRankSum(first, second), name, delta)
            }
            &Self::Crossover { d, correlation, conditions } => {
                ensure!(correlation < 1.0, "--correlation must be below 1.");
                let design = match conditions {
                    2 => "Crossover test of AB and BA".to_owned(),
                    more => format!("Mixed model of two among {more} conditions in a Williams design"),
                };
                let test = PlannedTest::Crossover { d, correlation, conditions: conditions.into() };
                (test, format!("{design} at d = {d} and a correlation of {correlation}"), d)
            }
            &Self::Fisher { first, second } => {
                let name = format!("Fisher's exact test of {} against {}", percent(first), percent(second));
                (PlannedTest::Fisher(first, second), name, first - second)
            }
        })
    }
}

/// Cliff's delta of two populations with these shares of the same values.
fn cliff_delta(first: &[f64], second: &[f64]) -> f64 {
    let total: f64 = second.iter().sum();
    let (mut below, mut lead) = (0.0, 0.0);
    for (own, tied) in first.iter().zip(second) {
        lead += own * (2.0 * below + tied - total);
        below += tied;
    }
    lead / first.iter().sum::<f64>() / total
}

impl RankSum {
    fn shares(&self, out: &mut Printout) -> Result<[Vec<f64>; 2]> {
        let (Some(file), Some(outcome), Some(by)) = (&self.pilot, self.outcome.clone(), self.by.clone())
        else {
            ensure!(
                self.first.len() == self.second.len(),
                "--first and --second must list equally many shares."
            );
            let usable = |shares: &&Vec<f64>| {
                shares.iter().all(|s| *s >= 0.0) && shares.iter().sum::<f64>().is_normal()
            };
            ensure!(
                [&self.first, &self.second].iter().all(usable),
                "shares must be 0 or more, and not all 0."
            );
            return Ok([self.first.clone(), self.second.clone()]);
        };
        let table = super::stats::read(file, &self.missing)?;
        let cells = table.numbers(&outcome)?;
        let categories = Grouping { outcome, by, groups: self.groups.clone() }.split(file, &table, out)?;
        let [first, second] = &categories[..] else {
            bail!("{}: the groups are {}. Name two with --groups.", file.display(), quoted(&categories));
        };
        let groups = [first.group(&cells), second.group(&cells)];
        if let Some(small) = groups.iter().find(|group| group.n < 2) {
            bail!("{}: \"{}\" has fewer than two values, too few for a pilot.", file.display(), small.name);
        }
        out.groups(&groups);
        out.note("A pilot's effect is uncertain. Also try the smallest effect that would matter.");
        let mut values = [groups[0].values.as_slice(), &groups[1].values].concat();
        values.sort_by(f64::total_cmp);
        values.dedup();
        let count = |sorted: &[f64], value| {
            (sorted.partition_point(|other| other <= value) - sorted.partition_point(|other| other < value))
                as f64
        };
        Ok(groups.each_ref().map(|group| values.iter().map(|value| count(&group.values, value)).collect()))
    }
}
