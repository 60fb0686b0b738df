//! Comparing conditions where participants make several attempts, which are never independent.

mod checks;
mod persons;
mod result;

use std::collections::{BTreeMap, BTreeSet};

pub(super) use persons::one_row_each;
pub use result::{Check, MixedResult, Repeated};

use super::{Analysis, Comparison, EffectSize, Measure, Method, Row, Run, pairs_of};
use crate::{
    Assigned, Covariate, MixedModel, OrderTest, Orders, Randomisation, crossover, mainland_gart,
    randomisation,
};

const MIXED: &str = "linear mixed model";
const CONFOUNDED: &str =
    "the conditions follow from the period, the task or a covariate, so their effects cannot be told apart";

/// The places of the mixed model's terms. The stratum and the covariates follow.
const CONDITION: usize = 0;
const PERIOD: usize = 1;
const TASK: usize = 2;

/// A row whose condition is known, with or without a value.
#[derive(Clone, Copy)]
struct Attempt<'a> {
    /// Its participant's place in [`Attempts::participants`].
    participant: usize,
    /// Its place among the compared groups. Other conditions follow those.
    condition: usize,
    row: &'a Row,
}

struct Attempts<'a> {
    analysis: &'a Analysis<'a>,
    /// Each one's attempts, by period.
    participants: Vec<Vec<Attempt<'a>>>,
    /// The periods that occur, ascending.
    periods: Vec<usize>,
}

/// Whether anyone has several values in the compared groups or, `with_others`, in any condition.
pub(super) fn are_repeated(rows: &[Row], with_others: bool) -> bool {
    let counts =
        |row: &&Row| row.value.is_some() && (row.group.is_ok() || (with_others && row.other.is_some()));
    let mut seen = BTreeSet::new();
    rows.iter().filter(counts).any(|row| !seen.insert(row.participant))
}

/// Runs the test that decides, and adds to the comparison what else the design shows.
pub(super) fn run(
    analysis: &Analysis,
    rows: &[Row],
    comparison: &mut Comparison,
) -> Result<(Method, String, Run), String> {
    let (attempts, hypothesis) = (Attempts::new(analysis, rows), analysis.hypothesis);
    let (compared, share) = (hypothesis.compare.len(), comparison.binary);
    let (method, why) = hypothesis.method_for_attempts(share, attempts.is_crossover())?;
    let valued = attempts.valued();
    let model = attempts.fit(&valued, None);
    let of_model = model.as_ref().map_err(Clone::clone).and_then(|model| attempts.by_model(model, share));
    let order_test = if share { mainland_gart } else { crossover };
    let of_orders = order_test(&attempts.orders(true), hypothesis.direction);
    if analysis.is_detailed {
        comparison.repeated =
            Some(attempts.describe(rows, model.as_ref().ok(), of_orders, method, comparison));
    }
    let model_effects = of_model.as_ref().map(|run| run.effects.clone()).unwrap_or_default();
    let run = match method {
        Method::Crossover => {
            let test = of_orders.ok_or(
                "the crossover test needs both orders of conditions among participants with both values and the same order of tasks",
            )?;
            let mut run = by_orders(test, share);
            run.effects.extend(model_effects);
            run
        }
        Method::Randomisation => {
            let assigned = Vec::from_iter(valued.iter().map(Attempt::assigned));
            let (others, draws) = (&attempts.terms(&valued)[PERIOD..], Randomisation::draws(valued.len()));
            let test =
                randomisation(&assigned, compared, others, hypothesis.direction, draws).ok_or(CONFOUNDED)?;
            Run { higher: test.higher, effects: model_effects, ..Run::new("randomisation test", test.p) }
        }
        _ => of_model.clone()?,
    };
    if let Err(reason) = of_model {
        comparison.notes.push(format!("No mixed model: {reason}."));
    }
    Ok((method, why.to_owned(), run))
}

fn by_orders(test: OrderTest, share: bool) -> Run {
    let (name, measure) = if share {
        ("Mainland-Gart test", Measure::OddsRatio)
    } else {
        ("crossover rank-sum test", Measure::Shift)
    };
    let effects = Vec::from_iter(test.effect.map(|effect| EffectSize::of(measure, effect)));
    Run { higher: Some(test.higher), effects, ..Run::exact_or_normal(name, test.p_exact, test.p) }
}

impl Attempt<'_> {
    fn assigned(&self) -> Assigned {
        let Self { participant, condition, row } = *self;
        Assigned { participant, stratum: row.stratum, condition, value: row.value.unwrap_or(f64::NAN) }
    }
}

impl<'a> Attempts<'a> {
    fn new(analysis: &'a Analysis<'a>, rows: &'a [Row]) -> Self {
        let mut by_participant = BTreeMap::<_, Vec<_>>::new();
        for row in rows {
            if let Some(condition) = row.condition(analysis.hypothesis.compare.len()) {
                by_participant.entry(row.participant).or_default().push(Attempt {
                    participant: 0,
                    condition,
                    row,
                });
            }
        }
        // Sorted by what they did, so that neither ids nor the order of the rows change a seeded draw.
        let key = |one: &Attempt| {
            (one.row.period, one.row.task, one.row.stratum, one.condition, one.row.value.map(f64::to_bits))
        };
        let mut participants = Vec::from_iter(by_participant.into_values());
        participants.iter_mut().for_each(|own| own.sort_by_key(key));
        participants.sort_by_cached_key(|own| Vec::from_iter(own.iter().map(key)));
        for (place, own) in participants.iter_mut().enumerate() {
            own.iter_mut().for_each(|attempt| attempt.participant = place);
        }
        let periods = BTreeSet::from_iter(participants.iter().flatten().map(|attempt| attempt.row.period));
        Self { analysis, participants, periods: periods.into_iter().collect() }
    }

    fn valued(&self) -> Vec<Attempt<'a>> {
        self.participants.iter().flatten().copied().filter(|attempt| attempt.row.value.is_some()).collect()
    }

    /// A participant's two attempts, if they are one in each of two periods and one in each of two conditions.
    fn crossing(&self, own: &[Attempt<'a>]) -> Option<[Attempt<'a>; 2]> {
        let [first, second] = *own else { return None };
        let has_two = self.periods.len() == 2 && self.analysis.hypothesis.compare.len() == 2;
        (has_two && first.row.period != second.row.period && first.condition + second.condition == 1)
            .then_some([first, second])
    }

    /// Whether the design is AB/BA, so that the crossover test can use most of those with several attempts.
    /// Neither the values nor a slip in a few rows decide that.
    fn is_crossover(&self) -> bool {
        let repeating = self.participants.iter().filter(|own| own.len() > 1);
        let mut sizes = BTreeMap::<_, [usize; 2]>::new();
        for both in repeating.clone().filter_map(|own| self.crossing(own)) {
            sizes.entry(both.map(|attempt| (attempt.row.stratum, attempt.row.task))).or_default()
                [both[0].condition] += 1;
        }
        let usable: usize = sizes.values().filter(|orders| !orders.contains(&0)).flatten().sum();
        2 * usable > repeating.count()
    }

    /// Those who cross over and have both values, by their stratum and, if `by_tasks`, their order of tasks.
    fn orders(&self, by_tasks: bool) -> Vec<Orders> {
        let mut strata = BTreeMap::<_, Orders>::new();
        for both in self.participants.iter().filter_map(|own| self.crossing(own)) {
            if let [Some(first), Some(second)] = both.map(|attempt| attempt.row.value) {
                let key = both.map(|attempt| (attempt.row.stratum, by_tasks.then_some(attempt.row.task)));
                strata.entry(key).or_default()[both[0].condition].push([first, second]);
            }
        }
        strata.into_values().collect()
    }

    /// Whether each task has one period and each period one task, so that their effects are one.
    fn has_fixed_task_order(&self) -> bool {
        let all = || self.participants.iter().flatten().map(|attempt| attempt.row);
        let pairs = BTreeSet::from_iter(all().map(|row| (row.period, row.task))).len();
        pairs == self.periods.len() && pairs == BTreeSet::from_iter(all().map(|row| row.task)).len()
    }

    fn terms(&self, used: &[Attempt]) -> Vec<Covariate> {
        let term = |of: &dyn Fn(&Attempt) -> usize| Covariate::Categories(used.iter().map(of).collect());
        let is_fixed = self.has_fixed_task_order();
        let mut terms = vec![
            term(&|attempt| attempt.condition),
            term(&|attempt| attempt.row.period),
            term(&|attempt| if is_fixed { 0 } else { attempt.row.task }),
            term(&|attempt| attempt.row.stratum),
        ];
        let rows = Vec::from_iter(used.iter().map(|attempt| attempt.row.index));
        terms.extend(self.analysis.covariates.at(&rows).into_iter().map(|(_, covariate)| covariate));
        terms
    }

    /// The mixed model of attempts that have values, perhaps with one more term at the end.
    fn fit(&self, used: &[Attempt], last: Option<Covariate>) -> Result<MixedModel, String> {
        let outcome = Vec::from_iter(used.iter().filter_map(|attempt| attempt.row.value));
        let participants = Vec::from_iter(used.iter().map(|attempt| attempt.participant));
        let terms = self.terms(used).into_iter().chain(last).collect();
        MixedModel::fit(&outcome, &participants, terms).map_err(|error| error.to_string())
    }

    /// The model's test of the compared conditions.
    fn by_model(&self, model: &MixedModel, share: bool) -> Result<Run, String> {
        let hypothesis = self.analysis.hypothesis;
        let names = Vec::from_iter(hypothesis.compare.iter().map(String::as_str).enumerate());
        let mut run = term_test(model, CONDITION, &names, hypothesis.direction, share).ok_or(CONFOUNDED)?;
        if names.len() == 2 {
            run.effects.iter_mut().for_each(|size| size.between = None);
            let d = model.cohen_d(CONDITION, [0, 1]).filter(|_| !share);
            run.effects.extend(d.map(|d| EffectSize::of(Measure::CohenD, d)));
        }
        Ok(run)
    }
}

/// A t-test of two named categories of a term, or an F-test of more, with the difference of each pair.
fn term_test(
    model: &MixedModel,
    term: usize,
    categories: &[(usize, &str)],
    direction: crate::Alternative,
    share: bool,
) -> Option<Run> {
    /// With more categories, the pairs are too many to read, and each is set against the first.
    const MOST_FOR_ALL_PAIRS: usize = 6;
    let measure = if share { Measure::RiskDifference } else { Measure::MeanDifference };
    let (mut contrasts, mut effects) = (Vec::new(), Vec::new());
    for pair in
        pairs_of(categories.len()).filter(|pair| pair[0] == 0 || categories.len() <= MOST_FOR_ALL_PAIRS)
    {
        let contrast = model.contrast(term, pair.map(|at| categories[at].0), direction)?;
        let between = Some(pair.map(|at| categories[at].1.to_owned()));
        let possible = |value: f64| if share { value.clamp(-1.0, 1.0) } else { value };
        effects.push(EffectSize { measure, between, effect: contrast.difference.map(possible) });
        contrasts.push(contrast);
    }
    let run = if let [only] = contrasts[..] {
        Run { higher: Some(only.t > 0.0), ..Run::new(MIXED, only.p).with("t", only.t, &[only.df]) }
    } else {
        let test = model.f_test(term, &Vec::from_iter(categories.iter().map(|(at, _)| *at)))?;
        Run::new(MIXED, test.p).with("F", test.f, &test.df)
    };
    Some(Run { effects, ..run })
}
