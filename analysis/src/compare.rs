//! Testing a hypothesis about two conditions, in every stratum and pooled.

use serde::Serialize;

use crate::{
    Alternative, Design, Effect, Group, RankSum, Samples, Stratified, StratifiedRankSum, Stratum, Table,
    TableError, cliff_delta, cohen_d, design::Part, rank_sum, stratified_rank_sum, table::fold,
};

/// The claim that two conditions differ in an outcome.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Hypothesis {
    /// A column of numbers.
    pub outcome: String,
    /// The two conditions. Effects are the first minus the second.
    pub compare: [String; 2],
    /// The p-value at or below which a difference counts as found.
    pub alpha: f64,
}

impl Hypothesis {
    /// A two-sided hypothesis at the 5% level.
    pub fn new(outcome: &str, first: &str, second: &str) -> Self {
        Self { outcome: outcome.to_owned(), compare: [first.to_owned(), second.to_owned()], alpha: 0.05 }
    }
}

/// Two groups compared.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The values that were compared.
    pub groups: [Group; 2],
    /// The test that decides; `None` if the data allow none, and then a note says why.
    pub test: Option<Test>,
    /// The rank-sum test, within one stratum or without strata.
    pub rank_sum: Option<RankSum>,
    /// The stratified test, where strata are pooled.
    pub stratified_rank_sum: Option<StratifiedRankSum>,
    /// Cohen's d, unless both groups are constant.
    pub cohen_d: Option<Effect>,
    /// Cliff's delta; present whenever there is a test.
    pub cliff_delta: Option<Effect>,
    /// Sentences on who was left out and what could not be calculated.
    pub notes: Vec<String>,
}

/// The test whose p-value decides a comparison.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Test {
    /// Its full name.
    pub name: &'static str,
    /// The exact p-value where there is one, otherwise the approximate one.
    pub p: f64,
    /// Whether `p` is exact.
    pub exact: bool,
    /// Whether `p` is at most the hypothesis's alpha.
    pub significant: bool,
}

/// Tests a hypothesis in every stratum and pooled. Pooling compares only within strata.
///
/// Data that allow no test give a note. A missing column, or text in the outcome, is an error.
pub fn compare(
    table: &Table,
    design: &Design,
    hypothesis: &Hypothesis,
) -> Result<Stratified<Comparison>, TableError> {
    let values = table.numbers(&hypothesis.outcome)?;
    let conditions = design.conditions(table)?;
    let compared = hypothesis.compare.each_ref().map(|name| {
        let found = conditions.iter().find(|condition| fold(&condition.name) == fold(name));
        Part { name: name.clone(), rows: found.map(|condition| condition.rows.clone()).unwrap_or_default() }
    });
    let groups_in = |part: &Part| {
        compared.each_ref().map(|group| Group::new(&group.name, part.within(group).map(|row| values[row])))
    };

    let parts = design.strata(table)?;
    let (mut strata, mut usable, mut notes) = (Vec::new(), Vec::new(), Vec::new());
    let mut pooled_rows = Part::all(table);
    for part in &parts {
        let groups = groups_in(part);
        let samples = samples(&groups);
        let values = groups[0].n + groups[1].n;
        if samples.is_none() && values > 0 {
            pooled_rows.rows.retain(|row| part.rows.binary_search(row).is_err());
            let who = participants(values + groups[0].missing + groups[1].missing);
            notes.push(format!("Left out: {who} of {}, where only one condition has values.", part.name));
        }
        let result = Comparison::new(groups, samples.as_slice(), hypothesis.alpha);
        strata.push(Stratum { name: part.name.clone(), result });
        usable.extend(samples);
    }
    let groups = groups_in(&pooled_rows);
    if parts.is_empty() {
        usable.extend(samples(&groups));
    }
    for other in conditions.iter().filter(|other| compared.iter().all(|c| fold(&c.name) != fold(&other.name)))
    {
        notes.push(format!(
            "Not part of this comparison: {} in {}.",
            participants(other.rows.len()),
            other.name
        ));
    }
    let mut pooled = Comparison::new(groups, &usable, hypothesis.alpha);
    pooled.notes.extend(notes);
    Ok(Stratified { strata, pooled })
}

fn samples(groups: &[Group; 2]) -> Option<Samples> {
    Samples::new(groups[0].values.clone(), groups[1].values.clone())
}

fn participants(count: usize) -> String {
    format!("{count} participant{}", if count == 1 { "" } else { "s" })
}

impl Comparison {
    fn new(groups: [Group; 2], strata: &[Samples], alpha: f64) -> Self {
        let incomplete = groups.iter().filter(|group| group.missing > 0);
        let left_out: Vec<_> =
            incomplete.map(|g| format!("{} in {}", participants(g.missing), g.name)).collect();
        let mut comparison = Self {
            groups,
            test: None,
            rank_sum: None,
            stratified_rank_sum: None,
            cohen_d: None,
            cliff_delta: None,
            notes: Vec::new(),
        };
        if let Err(reason) = comparison.run(strata, alpha) {
            comparison.notes.push(format!("No test: {reason}."));
        }
        if !left_out.is_empty() {
            comparison.notes.push(format!("Left out for lack of a value: {}.", left_out.join(" and ")));
        }
        comparison
    }

    fn run(&mut self, strata: &[Samples], alpha: f64) -> Result<(), String> {
        if let Some(group) = self.groups.iter().find(|group| group.n < 2) {
            let who = if group.n == 0 { "nobody" } else { "only one participant" };
            return Err(format!("{who} in {} has a value to compare", group.name));
        }
        let (name, p_normal, p_exact) = if let [samples] = strata {
            let test = rank_sum(samples, Alternative::TwoSided).ok_or("everyone has the same value")?;
            self.rank_sum = Some(test);
            ("Wilcoxon rank-sum test", test.p_normal, test.p_exact)
        } else {
            let test = stratified_rank_sum(strata, Alternative::TwoSided)
                .ok_or("within each stratum, everyone has the same value")?;
            self.stratified_rank_sum = Some(test);
            ("stratified Wilcoxon rank-sum test (van Elteren)", test.p_normal, test.p_exact)
        };
        let p = p_exact.unwrap_or(p_normal);
        self.test = Some(Test { name, p, exact: p_exact.is_some(), significant: p <= alpha });
        self.cliff_delta = cliff_delta(strata);
        self.cohen_d = cohen_d(strata);
        for group in self.groups.iter().filter(|group| group.values.first() == group.values.last()) {
            self.notes.push(format!("Everyone in {} has the value {}.", group.name, group.values[0]));
        }
        if self.cohen_d.is_none() {
            self.notes
                .push("Cohen's d is undefined without a spread of values within the groups.".to_owned());
        }
        Ok(())
    }
}
