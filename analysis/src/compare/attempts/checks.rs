//! What else a design shows: the effects of period, task and carry-over, and the first period alone.

use std::collections::BTreeSet;

use super::{Attempt, Attempts, CONDITION, Check, MixedResult, PERIOD, Repeated, TASK, by_orders, term_test};
use crate::{
    Alternative, Category, Covariate, Hypothesis, MixedModel, OrderTest, carry_over,
    compare::{Analysis, Comparison, EffectSize, Measure, Method, Row, Run},
    stats::moments,
};

impl Check {
    fn new(subject: &str, n: Vec<usize>, run: Run) -> Self {
        let Run { name, statistic, p, effects, .. } = run;
        Self { subject: subject.to_owned(), test: name, n, statistic, p, effects }
    }
}

impl Attempts<'_> {
    /// `method` is the test that decides, and needs no check. What cannot be tested becomes a note.
    pub(super) fn describe(
        &self,
        rows: &[Row],
        model: Option<&MixedModel>,
        crossover: Option<OrderTest>,
        method: Method,
        comparison: &mut Comparison,
    ) -> Repeated {
        let (hypothesis, share, valued) = (self.analysis.hypothesis, comparison.binary, self.valued());
        let counts = valued.chunk_by(|a, b| a.participant == b.participant).map(<[_]>::len);
        let planned = self.participants.iter().map(Vec::len).max().unwrap_or(0);
        let (participants, dropouts) =
            (counts.clone().count(), counts.filter(|count| *count < planned).count());
        let carry_over = carry_over(&self.orders(false));

        let mut checks = Vec::new();
        if let Some(test) = crossover.filter(|_| method != Method::Crossover) {
            checks.push(Check::new("Conditions", test.n.into(), by_orders(test, share)));
        }
        if let Some(model) = model {
            let beside = self.by_model(model, share).ok().filter(|_| method != Method::Mixed);
            checks.extend(beside.map(|run| Check::new("Conditions", vec![participants], run)));
            let period = if self.has_fixed_task_order() { "Period and task" } else { "Period" };
            let occasions = self.analysis.occasions;
            let tasks = if self.has_fixed_task_order() { &[][..] } else { &occasions.tasks };
            for (subject, term, all) in [(period, PERIOD, &occasions.periods[..]), ("Task", TASK, tasks)] {
                let named = occurring(all, &valued);
                match term_test(model, term, &named, Alternative::TwoSided, share) {
                    Some(run) => checks.push(Check::new(subject, vec![participants], run)),
                    None if named.len() < 2 => {}
                    None => comparison
                        .notes
                        .push(format!("{subject}: its effect cannot be told from the others.")),
                }
            }
        }
        checks.extend(match carry_over {
            Some(test) => Some(self.carry_over_of_totals(test)),
            None => self.carry_over_in_model(share),
        });
        checks.extend(self.first_period(rows));

        let groups = Vec::from_iter(0..hypothesis.compare.len());
        let mixed = model.map(|model| MixedResult {
            contrast: model.contrast(CONDITION, [0, 1], hypothesis.direction).filter(|_| groups.len() == 2),
            several: model.f_test(CONDITION, &groups).filter(|_| groups.len() > 2),
            sd_participant: model.sd_participant(),
            sd_residual: model.sd_residual(),
        });
        let line = |own: &[Attempt]| Vec::from_iter(groups.iter().map(|&group| mean_in(own, group)));
        let lines = valued.chunk_by(|a, b| a.participant == b.participant).map(line).collect();
        let tested = crossover
            .filter(|_| method == Method::Crossover)
            .map_or(vec![participants], |test| test.n.into());
        Repeated {
            participants,
            attempts: valued.len(),
            dropouts,
            tested,
            mixed,
            crossover,
            carry_over,
            checks,
            lines,
        }
    }

    /// What attempts that follow each compared condition are called.
    fn followers(&self) -> Vec<String> {
        self.analysis.hypothesis.compare.iter().map(|name| format!("after {name}")).collect()
    }

    fn carry_over_of_totals(&self, test: OrderTest) -> Check {
        let between = self.followers().try_into().ok();
        let effects =
            Vec::from_iter(test.effect.map(|effect| EffectSize { measure: Measure::Shift, between, effect }));
        let run = Run { effects, ..Run::new("rank-sum test of each participant’s total", test.p) };
        Check::new("Carry-over", test.n.into(), run)
    }

    /// The mixed model with the condition of the period before as a further term.
    fn carry_over_in_model(&self, share: bool) -> Option<Check> {
        let (mut used, mut earlier) = (Vec::new(), Vec::new());
        for attempt in self.valued() {
            let before = match self.periods.iter().rfind(|period| **period < attempt.row.period) {
                // Any one category does for the first period, whose own effect absorbs it.
                None => Some(0),
                Some(period) => {
                    let own = self.participants[attempt.participant].iter();
                    own.rev().find(|other| other.row.period == *period).map(|other| other.condition)
                }
            };
            used.extend(before.map(|_| attempt));
            earlier.extend(before);
        }
        let changes = |own: &Vec<Attempt>| own.iter().any(|attempt| attempt.condition != own[0].condition);
        if self.periods.len() < 2 || !self.participants.iter().any(changes) {
            return None;
        }
        let model = self.fit(&used, Some(Covariate::Categories(earlier))).ok()?;
        let names = self.followers();
        let named = Vec::from_iter(names.iter().map(String::as_str).enumerate());
        let run = term_test(&model, self.terms(&used).len(), &named, Alternative::TwoSided, share)?;
        Some(Check::new(
            "Carry-over",
            vec![used.chunk_by(|a, b| a.participant == b.participant).count()],
            run,
        ))
    }

    /// Nothing carries over into the first period, so it is a study of independent groups.
    fn first_period(&self, rows: &[Row]) -> Option<Check> {
        let [first, _, ..] = self.periods[..] else { return None };
        let hypothesis = Hypothesis { test: None, ..self.analysis.hypothesis.clone() };
        let alone = Analysis { hypothesis: &hypothesis, is_detailed: false, ..*self.analysis };
        let own = rows.iter().filter(|row| row.period == first).cloned().collect();
        let Comparison { groups, test, effects, .. } = alone.compare(own, true);
        let subject = format!("First period alone ({})", self.analysis.occasions.periods[first].name);
        let (n, test) = (groups.iter().map(|group| group.n).collect(), test?);
        Some(Check { subject, test: test.name, n, statistic: test.statistic, p: test.p, effects })
    }
}

/// The periods or tasks that these attempts have, each with its place and name.
fn occurring<'a>(all: &'a [Category], attempts: &[Attempt]) -> Vec<(usize, &'a str)> {
    let rows = BTreeSet::from_iter(attempts.iter().map(|attempt| attempt.row.index));
    let occurs = |(_, category): &(usize, &Category)| category.rows.iter().any(|row| rows.contains(row));
    all.iter().enumerate().filter(occurs).map(|(at, category)| (at, category.name.as_str())).collect()
}

fn mean_in(own: &[Attempt], group: usize) -> Option<f64> {
    let values =
        own.iter().filter(|attempt| attempt.condition == group).filter_map(|attempt| attempt.row.value);
    Some(Vec::from_iter(values)).filter(|values| !values.is_empty()).map(|values| moments(&values).0)
}
