//! `repeat-tests.R`: a script that repeats the report's tests from `outcomes.csv`, and compares the p-values.
//!
//! `methods.R` has the tests. This module writes the calls, which name the data and the test and hold no statistic.

mod code;

use std::collections::BTreeSet;

use anyhow::Result;
use sheetlab_analysis::{
    Alternative, Calibration, Comparison, ConfidenceScale, Hypothesis, Method, Question, Stratified, Test,
    Variable, cell,
};
use sheetlab_reports::{BothWays, Report};

use super::{Outcomes, inference::strictly};
use crate::study::{columns, same_name};
use code::{excluded, is_among, number, text, texts};

const METHODS: &str = include_str!("methods.R");
/// As many strata as the page shows.
const MOST_STRATA: usize = 20;
/// The variance of the difference between two drawn p-values, over p (1 − p): R draws 5,000 times, and sheetlab at
/// least 2,000.
const DRAWING_VARIANCE: f64 = 1.0 / 5_000.0 + 1.0 / 2_000.0;

pub fn r_script(report: &Report, outcomes: &Outcomes) -> Result<String> {
    let mut script = Script { outcomes, lines: Vec::new(), checks: 0 };
    script.read_data(report.simulated)?;
    // For each way of grading, the tests of the primary hypotheses.
    let mut families = [Vec::new(), Vec::new()];
    for tested in &report.hypotheses {
        let (mut accepted, mut strict) = (None, None);
        if let Ok(ways) = &tested.result {
            accepted = script.hypothesis(&tested.name, &tested.hypothesis, &ways.accepted)?;
            strict = match &ways.strict {
                Some(result) => {
                    script.hypothesis(&strict_name(&tested.name), &strictly(&tested.hypothesis), result)?
                }
                // It has no second result, and still counts in the correction of the others.
                None => accepted.clone().map(|same| Checked { p_holm: None, ..same }),
            };
        }
        if !tested.hypothesis.exploratory {
            families[0].push(accepted);
            families[1].push(strict);
        }
    }
    families.iter().for_each(|family| script.holm(family));
    if let Some(confidence) = &report.confidence
        && let Some(ways) = &confidence.calibration
    {
        script.confidence(&confidence.scale, ways);
    }
    Ok(format!("{METHODS}\n{}\n\nconclude()\n", script.lines.join("\n")))
}

fn strict_name(name: &str) -> String {
    format!("{name}, no fault forgiven")
}

/// A test that the script has repeated.
#[derive(Clone)]
struct Checked {
    name: String,
    /// The variable that holds R's p-value.
    variable: String,
    p_holm: Option<f64>,
    /// How far two right p-values can be apart by chance.
    slack: f64,
}

struct Script<'a> {
    outcomes: &'a Outcomes,
    lines: Vec<String>,
    checks: usize,
}

impl Script<'_> {
    fn read_data(&mut self, simulated: bool) -> Result<()> {
        let Outcomes { table, design, .. } = self.outcomes;
        let mut cells = BTreeSet::new();
        for column in &table.distinct_columns() {
            cells.extend(table.texts(column)?.into_iter().flatten());
        }
        let those = |is_meant: fn(&str) -> bool| texts(cells.iter().filter(|cell| is_meant(cell)));
        let parts = [
            ("condition", &design.condition),
            ("stratum", &design.stratum),
            ("participant", &design.participant),
            ("period", &design.period),
            ("task", &design.task),
        ];
        let parts = parts.into_iter().filter_map(|(part, column)| {
            Some(format!("  {part} = categories({}),\n", text(column.as_ref()?)))
        });
        self.lines.extend([
            "# This study ----\n".to_owned(),
            "outcomes <- read_outcomes()".to_owned(),
            format!("yes <- {}", those(|cell| cell::flag(cell) == Some(true))),
            format!("no <- {}", those(|cell| cell::flag(cell) == Some(false))),
            format!("no_answer <- {}", those(cell::is_missing)),
            format!(
                "design <- list(\n{}  excluded = {}\n)",
                String::from_iter(parts),
                excluded(&design.exclude)
            ),
        ]);
        self.lines.extend(simulated.then(|| r#"cat("Simulated data.\n")"#.to_owned()));
        Ok(())
    }

    /// Repeats the pooled test, which it returns, and those of each stratum and each pair of conditions.
    fn hypothesis(
        &mut self,
        name: &str,
        hypothesis: &Hypothesis,
        result: &Stratified<Comparison>,
    ) -> Result<Option<Checked>> {
        let mut arguments = vec![match &hypothesis.paired_with {
            Some(other) => {
                format!("difference(numbers({}), numbers({}))", text(&hypothesis.outcome), text(other))
            }
            None => format!("numbers({})", text(&hypothesis.outcome)),
        }];
        arguments.push(hypothesis.by.as_ref().map_or("design".to_owned(), |column| self.grouped_by(column)));
        if !hypothesis.covariates.is_empty() {
            let covariate = |column: &String| {
                let is_numeric = matches!(self.outcomes.table.variable(column)?, Variable::Numbers(_));
                Ok(format!("{}({})", if is_numeric { "numbers" } else { "categories" }, text(column)))
            };
            let covariates = hypothesis.covariates.iter().map(covariate).collect::<Result<Vec<_>>>()?;
            arguments.push(format!("covariates = list({})", covariates.join(", ")));
        }
        if !hypothesis.exclude.is_empty() {
            arguments.push(format!("excluded = {}", excluded(&hypothesis.exclude)));
        }
        Ok(self.result(name, &arguments.join(", "), hypothesis, result))
    }

    /// The design in which another column holds the groups, and so is no stratum, period or task.
    fn grouped_by(&self, column: &str) -> String {
        let design = &self.outcomes.design;
        let parts = [("stratum", &design.stratum), ("period", &design.period), ("task", &design.task)];
        let taken =
            parts.into_iter().filter(|(_, own)| own.as_ref().is_some_and(|own| same_name(own, column)));
        let dropped = String::from_iter(taken.map(|(part, _)| format!(", {part} = NULL")));
        format!("modifyList(design, list(condition = categories({}){dropped}))", text(column))
    }

    fn result(
        &mut self,
        name: &str,
        data: &str,
        hypothesis: &Hypothesis,
        result: &Stratified<Comparison>,
    ) -> Option<Checked> {
        self.lines.push(format!("\nrows <- observations({data})"));
        let compared = |rows: &str| format!("comparing({rows}, {})", texts(&hypothesis.compare));
        let pooled = self.test(name, &compared("rows"), hypothesis, &result.pooled);
        for stratum in result.strata.iter().filter(|_| result.strata.len() <= MOST_STRATA) {
            let rows = compared(&format!("in_stratum(rows, {})", text(&stratum.name)));
            self.test(&format!("{name}, in {}", stratum.name), &rows, hypothesis, &stratum.result);
        }
        let mut pairs = Vec::new();
        for pair in &result.pooled.pairs {
            let names = Vec::from_iter(pair.groups.iter().map(|group| group.name.as_str()));
            let rows = format!("comparing(rows, {}, among = {})", texts(&names), texts(&hypothesis.compare));
            pairs.push(self.test(&format!("{name}, {}", names.join(" against ")), &rows, hypothesis, pair));
        }
        self.holm(&pairs);
        pooled
    }

    fn test(
        &mut self,
        name: &str,
        rows: &str,
        hypothesis: &Hypothesis,
        comparison: &Comparison,
    ) -> Option<Checked> {
        let test = comparison.test.as_ref()?;
        let is_drawn = test.method == Method::Randomisation || (test.method == Method::Fisher && !test.exact);
        let call = if is_drawn {
            "randomisation(ROWS, WAY)".to_owned()
        } else {
            call(test, hypothesis, comparison)?
        };
        let way = match hypothesis.direction {
            Alternative::TwoSided => "\"two.sided\"",
            Alternative::Less => "\"less\"",
            Alternative::Greater => "\"greater\"",
        };
        // Users' text goes in last, so that nothing in it is replaced.
        let call = call.replace("WAY", way).replace("ROWS", rows);
        // Four standard errors, and the smallest p-value that can be drawn.
        let slack = if is_drawn {
            4.0 * (test.p * (1.0 - test.p) * DRAWING_VARIANCE).sqrt() + DRAWING_VARIANCE
        } else {
            0.0
        };
        let variable = self.check(name, &call, test.p, slack);
        Some(Checked { name: name.to_owned(), variable, p_holm: test.p_holm, slack })
    }

    /// Returns the variable that holds R's p-value.
    fn check(&mut self, name: &str, call: &str, reported: f64, slack: f64) -> String {
        self.checks += 1;
        let variable = format!("p{}", self.checks);
        let slack = if slack > 0.0 { format!(", slack = {slack:.4}") } else { String::new() };
        self.lines.push(format!(
            "{variable} <- check(\n  {},\n  {call},\n  reported = {}{slack}\n)",
            code::name(name),
            number(reported)
        ));
        variable
    }

    /// A member without a test counts with p = 1.
    fn holm(&mut self, family: &[Option<Checked>]) {
        let all = Vec::from_iter(
            family.iter().map(|member| member.as_ref().map_or("1", |member| &member.variable)),
        )
        .join(", ");
        let slack =
            family.iter().flatten().map(|member| member.slack).fold(0.0, f64::max) * family.len() as f64;
        for (member, place) in family.iter().zip(1..) {
            if let Some(Checked { name, p_holm: Some(reported), .. }) = member {
                let call = format!("p.adjust(c({all}), \"holm\")[{place}]");
                self.check(&format!("{name}, after Holm's correction"), &call, *reported, slack);
            }
        }
    }

    fn confidence(&mut self, scale: &ConfidenceScale, ways: &BothWays<Calibration>) {
        let [sure, unsure] =
            [&scale.confident, &scale.unconfident].map(|answers| is_among(&scale.column, answers));
        self.lines.push(format!("\nconfident <- ifelse({sure}, 1, ifelse({unsure}, 0, NA))"));
        let strict = ways.strict.iter().map(|strict| (columns::STRICT_CORRECT, strict));
        for (column, calibration) in [(columns::CORRECT, &ways.accepted)].into_iter().chain(strict) {
            self.lines.push(format!("\ncorrect <- numbers({})", text(column)));
            for test in &calibration.tests {
                let (name, outcome) = match test.question {
                    Question::Realistic => ("Judged rightly", "as.numeric(confident == correct)"),
                    Question::ConfidentAmongWrong => {
                        ("Confident among wrong", "ifelse(correct == 0, confident, NA)")
                    }
                    Question::ConfidentAmongCorrect => {
                        ("Confident among correct", "ifelse(correct == 1, confident, NA)")
                    }
                    _ => continue,
                };
                let name = if column == columns::CORRECT { name.to_owned() } else { strict_name(name) };
                let groups = test.result.pooled.groups.iter().map(|group| group.name.clone());
                self.result(
                    &name,
                    &format!("{outcome}, design"),
                    &Hypothesis::about(column, groups.collect()),
                    &test.result,
                );
            }
        }
    }
}

/// The function of `methods.R` for a test, with `ROWS` for its data and `WAY` for its direction.
fn call(test: &Test, hypothesis: &Hypothesis, comparison: &Comparison) -> Option<String> {
    let exact = if test.exact { "exact = TRUE" } else { "exact = FALSE" };
    let against = format!("against = {}", number(hypothesis.against.unwrap_or(0.0)));
    Some(match test.method {
        Method::RankSum => format!("rank_sum(ROWS, WAY, {exact})"),
        Method::SignedRank => format!("signed_rank(ROWS, WAY, {against}, {exact})"),
        Method::T if comparison.groups.len() == 1 => format!("one_sample_t(ROWS, WAY, {against})"),
        Method::T => "two_sample_t(ROWS, WAY, equal_spread = TRUE)".to_owned(),
        Method::Welch => "two_sample_t(ROWS, WAY, equal_spread = FALSE)".to_owned(),
        Method::Fisher => "fisher(ROWS, WAY)".to_owned(),
        Method::Binomial if hypothesis.paired_with.is_some() => "mcnemar(ROWS, WAY)".to_owned(),
        Method::Binomial => format!("share_test(ROWS, WAY, {against})"),
        Method::KruskalWallis => "kruskal_wallis(ROWS)".to_owned(),
        Method::Ancova => "ancova(ROWS, WAY)".to_owned(),
        Method::Crossover if comparison.binary => "mainland_gart(ROWS, WAY)".to_owned(),
        Method::Crossover => format!("crossover(ROWS, WAY, {exact})"),
        Method::Mixed => "mixed_model(ROWS, WAY)".to_owned(),
        _ => return None,
    })
}
