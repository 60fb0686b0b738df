//! Testing a hypothesis in every stratum and pooled.

mod adjusted;
mod attempts;
mod hypothesis;
mod normality;
mod one_group;
mod result;
mod rows;
mod several_groups;
mod two_groups;

pub use attempts::{Check, MixedResult, Repeated};
pub use hypothesis::{Hypothesis, Method};
pub use result::{Comparison, EffectSize, Extremes, LeftOut, Measure, Statistic, Test};
pub use several_groups::pairs_of;

use crate::{
    Ancova, Category, Covariates, Design, Group, Stratified, Stratum, Table, TableError, design::Occasions,
};
use rows::Row;

/// Tests a hypothesis in every stratum and pooled. Pooling compares conditions only within strata.
/// Where the design gives a participant several rows, the test allows for that.
///
/// Data that allow no test give a note. A missing column, or text in the outcome, is an error.
pub fn compare(
    table: &Table,
    design: &Design,
    hypothesis: &Hypothesis,
) -> Result<Stratified<Comparison>, TableError> {
    let design = &hypothesis.by.as_ref().map_or_else(|| design.clone(), |column| design.grouped_by(column));
    let (strata, occasions) = (design.strata(table)?, design.occasions(table)?);
    let (mut rows, binary) = rows::read(table, design, hypothesis, &strata, &occasions)?;
    let mut covariates = Covariates::default();
    for column in &hypothesis.covariates {
        covariates.add(table, column, false)?;
    }
    for row in rows.iter_mut().filter(|row| row.group.is_ok() || row.other.is_some()) {
        if let Some(column) = covariates.lacking(row.index) {
            row.leave_out(format!("without a value of {column}"));
        }
    }
    let (occasions, covariates) = (&occasions, &covariates);
    let analysis = Analysis {
        hypothesis,
        strata: &strata,
        occasions,
        covariates,
        binary,
        is_detailed: true,
        is_pair: false,
    };
    let within = |stratum: &Category| {
        let own = stratum.rows.iter().map(|&row| rows[row].clone()).collect();
        Stratum { name: stratum.name.clone(), result: analysis.compare(own, false) }
    };
    let mut pooled = analysis.compare(rows.clone(), true);
    if let Some(test) = pooled.test.as_ref().filter(|_| hypothesis.compare.len() > 2) {
        pooled.pairs = analysis.pairs(&rows, test.method);
    }
    analysis.add_extremes(&mut pooled, &rows);
    Ok(Stratified { strata: strata.iter().map(within).collect(), pooled })
}

#[derive(Clone, Copy)]
struct Analysis<'a> {
    hypothesis: &'a Hypothesis,
    strata: &'a [Category],
    covariates: &'a Covariates,
    occasions: &'a Occasions,
    binary: bool,
    /// Whether the result gets its [`Repeated`].
    is_detailed: bool,
    /// Whether it is one pair of several groups. The others then stay in an analysis of covariance.
    is_pair: bool,
}

/// A value that is tested.
#[derive(Clone, Copy)]
struct Observation {
    row: usize,
    stratum: usize,
    group: usize,
    value: f64,
}

/// For each stratum that has values, each group's values.
type Cells = Vec<Vec<Vec<f64>>>;

/// What running a test gives.
#[derive(Clone)]
struct Run {
    name: &'static str,
    statistic: Option<Statistic>,
    p: f64,
    exact: bool,
    higher: Option<bool>,
    effects: Vec<EffectSize>,
    ancova: Option<Ancova>,
    /// Differences of 0, which a signed-rank test drops.
    unranked: usize,
}

impl Run {
    fn new(name: &'static str, p: f64) -> Self {
        Self {
            name,
            statistic: None,
            p,
            exact: false,
            higher: None,
            effects: Vec::new(),
            ancova: None,
            unranked: 0,
        }
    }

    fn exact_or_normal(name: &'static str, p_exact: Option<f64>, p_normal: f64) -> Self {
        Self { exact: p_exact.is_some(), ..Self::new(name, p_exact.unwrap_or(p_normal)) }
    }

    fn with(self, symbol: &'static str, value: f64, df: &[f64]) -> Self {
        Self { statistic: Some(Statistic { symbol, value, df: df.to_vec() }), ..self }
    }
}

impl Analysis<'_> {
    fn compare(&self, mut rows: Vec<Row>, pooled: bool) -> Comparison {
        let between = self.hypothesis.is_between_groups();
        if pooled && between {
            self.leave_out_one_sided_strata(&mut rows);
        }
        let attempts = rows.iter().filter(|row| row.group.is_ok() && row.value.is_some()).count();
        let mut notes = Vec::new();
        if attempts::are_repeated(&rows, false)
            && let Some((each, how)) = attempts::one_row_each(&rows, between)
        {
            rows = each;
            notes.push(how.to_owned());
        }
        let is_repeated = between && notes.is_empty() && attempts::are_repeated(&rows, true);
        let everyone = ["all".to_owned()];
        let names = if self.hypothesis.compare.is_empty() { &everyone[..] } else { &self.hypothesis.compare };
        let group = |(at, name): (usize, &String)| {
            Group::new(name, rows.iter().filter(|row| row.group == Ok(at)).map(|row| row.value))
        };
        // The mean of several attempts is no longer 0 or 1.
        let mut counted = rows.iter().filter(|row| row.group.is_ok()).filter_map(|row| row.value);
        let mut comparison = Comparison {
            groups: names.iter().enumerate().map(group).collect(),
            binary: self.hypothesis.is_share(self.binary)
                && counted.all(|value| value == 0.0 || value == 1.0),
            test: None,
            effects: Vec::new(),
            ancova: None,
            pairs: Vec::new(),
            repeated: None,
            left_out: left_out(&rows, &self.hypothesis.compare, is_repeated),
            extremes: None,
            notes,
        };
        if let Err(reason) = self.test(&mut comparison, &rows, attempts, is_repeated) {
            comparison.notes.push(format!("No test: {reason}."));
        }
        comparison
    }

    fn leave_out_one_sided_strata(&self, rows: &mut [Row]) {
        let mut by_stratum = vec![Vec::new(); self.strata.len()];
        for (at, row) in rows.iter().enumerate().filter(|(_, row)| row.group.is_ok() && row.value.is_some()) {
            by_stratum.get_mut(row.stratum).into_iter().for_each(|valued| valued.push(at));
        }
        for (stratum, valued) in self.strata.iter().zip(by_stratum) {
            if valued.iter().all(|&at| rows[at].group == rows[valued[0]].group) {
                let reason = format!("of {}, where only one condition has values", stratum.name);
                valued.into_iter().for_each(|at| rows[at].leave_out(reason.clone()));
            }
        }
    }

    fn test(
        &self,
        comparison: &mut Comparison,
        rows: &[Row],
        attempts: usize,
        is_repeated: bool,
    ) -> Result<(), String> {
        let (hypothesis, compared) = (self.hypothesis, comparison.groups.len());
        let observe = |row: &Row| {
            // A single group needs no comparison within strata, so all its values are tested together.
            let stratum = if hypothesis.is_between_groups() { row.stratum } else { 0 };
            let group = row.condition(compared).filter(|group| *group < compared || self.is_pair)?;
            Some(Observation { row: row.index, stratum, group, value: row.value? })
        };
        let observations = Vec::from_iter(rows.iter().filter_map(observe));
        if let Some(group) = comparison.groups.iter().find(|group| group.n < 2) {
            let who = if group.n == 0 { "nobody" } else { "only one participant" };
            let place =
                if hypothesis.compare.is_empty() { String::new() } else { format!(" in {}", group.name) };
            return Err(format!("{who}{place} has a value to compare"));
        }
        let mut cells: Cells = vec![vec![Vec::new(); comparison.groups.len()]; self.strata.len().max(1)];
        observations
            .iter()
            .filter(|seen| seen.group < compared)
            .for_each(|seen| cells[seen.stratum][seen.group].push(seen.value));
        cells.retain(|groups| groups.iter().any(|values| !values.is_empty()));
        let is_constant = |groups: &Vec<Vec<f64>>| groups.concat().windows(2).all(|pair| pair[0] == pair[1]);
        if hypothesis.is_between_groups() && cells.iter().all(is_constant) {
            let scope = if cells.len() > 1 { "within each stratum, " } else { "" };
            return Err(format!("{scope}everyone has the same value"));
        }

        let (method, why, run) = if is_repeated {
            attempts::run(self, rows, comparison)?
        } else {
            let (method, why) = match hypothesis.method(self.binary)? {
                (Method::TIfNormal, _) => normality::choose(&cells, hypothesis.is_between_groups()),
                (method, why) => (method, why.to_owned()),
            };
            let run = match (method, compared) {
                (Method::Ancova, _) => adjusted::run(&observations, self.covariates, hypothesis)?,
                (_, 1) => one_group::run(method, &cells[0][0], attempts, hypothesis)?,
                (_, 2) => two_groups::run(method, &cells, hypothesis.direction)?,
                _ => several_groups::run(method, &cells, &hypothesis.compare)?,
            };
            (method, why, run)
        };
        let Run { name, statistic, p, exact, higher, effects, ancova, unranked } = run;
        if !p.is_finite() {
            return Err("the values are too large or too close together to calculate with".to_owned());
        }
        let significant = p <= hypothesis.alpha;
        comparison.test =
            Some(Test { method, name, why, statistic, p, exact, p_holm: None, significant, higher });
        (comparison.effects, comparison.ancova) = (effects, ancova);
        if unranked > 0 {
            comparison.notes.push(format!("Differences of 0, which the test does not rank: {unranked}."));
        }
        for group in comparison.groups.iter().filter(|group| group.values.first() == group.values.last()) {
            comparison.notes.push(format!("Everyone in {} has the value {}.", group.name, group.values[0]));
        }
        Ok(())
    }

    /// Puts each group's unknown values at one end of their range, and the other groups' at the other.
    fn add_extremes(&self, pooled: &mut Comparison, rows: &[Row]) {
        let unknown = rows.iter().filter(|row| row.group.is_ok() && row.possible.is_some()).count();
        if unknown == 0 {
            return;
        }
        // Filled-in values must not change which test is chosen.
        let chosen = pooled.test.as_ref().filter(|_| self.hypothesis.test == Some(Method::TIfNormal));
        let test = chosen.map(|test| test.method).or(self.hypothesis.test);
        let hypothesis = Hypothesis { test, ..self.hypothesis.clone() };
        let case = |group: usize, high: bool| {
            let fill = |row: &Row| {
                let end = usize::from((row.group == Ok(group)) == high);
                Row { value: row.value.or(row.possible.map(|range| range[end])), ..row.clone() }
            };
            Analysis { hypothesis: &hypothesis, is_detailed: false, ..*self }
                .compare(rows.iter().map(fill).collect(), true)
        };
        let groups = pooled.groups.len();
        let mut cases: Vec<_> = (0..if groups > 2 { groups } else { 1 })
            .flat_map(|at| [case(at, false), case(at, true)])
            .collect();
        if groups > 2 {
            let p = |case: &Comparison| case.test.as_ref().map_or(1.0, |test| test.p);
            cases.sort_by(|a, b| p(b).total_cmp(&p(a)));
            cases.drain(1..2 * groups - 1);
        }
        pooled.set_extremes(unknown, cases);
    }
}

/// Sorted by reason, so that the order of the rows changes no result.
/// A model of attempts keeps those in other conditions.
fn left_out(rows: &[Row], names: &[String], keeps_others: bool) -> Vec<LeftOut> {
    let reason = |row: &Row| {
        let lacking = if row.possible.is_some() { "without a grade" } else { "without a value" };
        match (&row.group, row.value) {
            (Err(_), Some(_)) if keeps_others && row.other.is_some() => None,
            (Err(reason), _) => Some(reason.clone()),
            (Ok(_), Some(_)) => None,
            (Ok(group), None) => {
                Some(names.get(*group).map_or(lacking.to_owned(), |name| format!("in {name} {lacking}")))
            }
        }
    };
    let mut reasons: Vec<_> = rows.iter().filter_map(reason).collect();
    reasons.sort();
    reasons
        .chunk_by(PartialEq::eq)
        .map(|same| LeftOut { count: same.len(), reason: same[0].clone() })
        .collect()
}
