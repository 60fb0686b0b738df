//! `sheetlab stats repeated`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::json;
use sheetlab_analysis::{Comparison, Design, EffectSize, Hypothesis, Statistic, compare};

use super::{
    Direction,
    printout::{Printout, estimate_and_interval, number, p_value},
    rows::Grouping,
};
use crate::terminal::{Summary, counted};

#[derive(Args)]
pub struct Attempts {
    /// A CSV, TSV or .xlsx table with one row for each attempt
    file: PathBuf,
    #[command(flatten)]
    columns: Grouping,
    /// The column that says whose attempt it is
    #[arg(long, value_name = "COLUMN")]
    participant: String,
    /// The column that says when it was made: 1, 2 and so on
    #[arg(long, value_name = "COLUMN")]
    period: Option<String>,
    /// The column that says at which task
    #[arg(long, value_name = "COLUMN")]
    task: Option<String>,
    #[command(flatten)]
    missing: super::Missing,
    #[command(flatten)]
    direction: Direction,
}

impl Attempts {
    pub fn run(self) -> Result<Summary> {
        let (table, mut out) = (super::read_attempts(&self.file, &self.missing)?, Printout::default());
        let Grouping { outcome, by, .. } = &self.columns;
        let names =
            Vec::from_iter(self.columns.chosen(&self.file, &table)?.0.into_iter().map(|group| group.name));
        out.sentence(&format!("\"{outcome}\" by \"{by}\""));
        out.set("rows", table.height());
        out.set("alternative", self.direction.get());
        let [first, second, ..] = &names[..] else {
            return Ok(out.untested("there are fewer than two groups"));
        };
        let sides = self.direction.words(first, second);
        let mut design = Design::new(Some(by), None);
        (design.participant, design.period, design.task) = (Some(self.participant), self.period, self.task);
        let mut hypothesis = Hypothesis::about(outcome, names);
        hypothesis.direction = self.direction.get();
        let result = compare(&table, &design, &hypothesis)?.pooled;

        out.groups(&result.groups);
        out.block(&["Tested", "Test", "Participants", "Statistic", "p"]);
        if let Some(test) = &result.test {
            let people = result.repeated.as_ref().map(|repeated| repeated.tested.clone());
            let people = people.unwrap_or_else(|| result.groups.iter().map(|group| group.n).collect());
            out.row("Conditions", test_cells(test.name, &people, test.statistic.as_ref(), test.p));
            out.note(format!("The {} decides ({sides}), because {}.", test.name, test.why));
        }
        describe(&result, &mut out);
        out.set("test", &result.test);
        out.set("effects", &result.effects);
        out.set("left_out", &result.left_out);
        result.notes.iter().for_each(|note| out.note(note));
        result
            .left_out
            .iter()
            .for_each(|some| out.note(format!("Left out: {} {}.", counted(some.count, "row"), some.reason)));
        Ok(Summary { needs_attention: result.test.is_none(), ..out.finish() })
    }
}

fn test_cells(name: &str, people: &[usize], statistic: Option<&Statistic>, p: f64) -> [String; 4] {
    let statistic = statistic.map(|Statistic { symbol, value, df, .. }| {
        let df = df.iter().map(|df| number(*df)).collect::<Vec<_>>().join(" and ");
        format!("{symbol} = {}{}{df}", number(*value), if df.is_empty() { "" } else { ", df = " })
    });
    let people = Vec::from_iter(people.iter().map(ToString::to_string)).join(" + ");
    [name.to_owned(), people, statistic.unwrap_or_default(), p_value(p)]
}

/// Continues the block of tests with those that stand beside the first, and gives all their effects.
fn describe(result: &Comparison, out: &mut Printout) {
    let checks = result.repeated.as_ref().map_or(&[][..], |repeated| &repeated.checks);
    for check in checks {
        out.row(&check.subject, test_cells(check.test, &check.n, check.statistic.as_ref(), check.p));
    }
    out.block(&["Effect of", "Measure", "Estimate", "95% interval"]);
    let own = result.effects.iter().map(|size| ("Conditions", size));
    let beside =
        checks.iter().flat_map(|check| check.effects.iter().map(|size| (check.subject.as_str(), size)));
    let beside = beside.filter(|(_, size)| !result.effects.contains(size));
    for (subject, EffectSize { measure, between, effect, .. }) in own.chain(beside) {
        let pair =
            between.as_ref().map(|[first, second]| format!(", {first} minus {second}")).unwrap_or_default();
        out.row(subject, [format!("{measure}{pair}")].into_iter().chain(estimate_and_interval(*effect)));
    }
    out.block(&["Pair", "p", "Holm's p"]);
    for (pair, test) in result.pairs.iter().filter_map(|pair| Some((&pair.groups, pair.test.as_ref()?))) {
        out.row(
            &format!("{} and {}", pair[0].name, pair[1].name),
            [test.p].into_iter().chain(test.p_holm).map(p_value),
        );
    }
    let pair = |pair: &Comparison| {
        let (p, p_holm) = pair.test.as_ref().map(|test| (test.p, test.p_holm)).unzip();
        json!({ "first": pair.groups[0].name, "second": pair.groups[1].name, "effects": pair.effects, "p": p, "p_holm": p_holm })
    };
    out.set("pairs", Vec::from_iter(result.pairs.iter().map(pair)));

    let Some(repeated) = &result.repeated else {
        return out.note("No participant has several values to compare, so there is no mixed model.");
    };
    out.note(format!(
        "{} made {} with a value. Dropouts, who have fewer values than the rest: {}.",
        counted(repeated.participants, "participant"),
        counted(repeated.attempts, "attempt"),
        repeated.dropouts
    ));
    if let Some(mixed) = repeated.mixed {
        let [between, within] = [mixed.sd_participant, mixed.sd_residual].map(number);
        out.note(format!(
            "The mixed model keeps them. Its SD is {between} between participants and {within} within."
        ));
    }
    let crossover = repeated.crossover.map(|test| {
        let mut value = json!(test);
        value[if result.binary { "odds_ratio" } else { "shift" }] =
            json!(test.effect.map(|effect| effect.estimate));
        value
    });
    out.set("crossover", crossover);
    out.set("mixed", repeated.mixed);
    out.set("carry_over", repeated.carry_over);
    out.set("checks", checks);
    for (key, count) in [
        ("participants", repeated.participants),
        ("attempts", repeated.attempts),
        ("dropouts", repeated.dropouts),
    ] {
        out.set(key, count);
    }
}
