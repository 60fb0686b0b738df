//! Whether conditions differ in how they judge their work, and how well confidence tells correct from wrong.

use serde::Serialize;

use super::{ConfidenceScale, Judgement, SelfAssessment, judgements};
use crate::{
    Comparison, Design, Effect, Hypothesis, Samples, Stratified, Table, TableError, cliff_delta, compare,
    design::Part, stats::doubled_rank, table::fold,
};

/// What can be inferred from confidence and correctness. All of it is exploratory.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Calibration {
    /// Empty unless the scale names two conditions to compare.
    pub tests: Vec<ConfidenceTest>,
    /// For each condition, and then for everyone if there are several.
    pub separation: Vec<Separation>,
    /// The pooled counts if everyone without a grade misjudged their work, and if they all judged it rightly.
    /// `None` if none of them gave a clear answer.
    pub extremes: Option<[Vec<SelfAssessment>; 2]>,
}

/// A share on which two conditions are compared.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Question {
    /// Those who judged their work rightly. Its odds are the ratio of [`SelfAssessment`].
    Realistic,
    /// The confident among the authors of wrong work.
    ConfidentAmongWrong,
    /// The confident among the authors of correct work.
    ConfidentAmongCorrect,
}

/// Two conditions compared on one share.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ConfidenceTest {
    /// The share.
    pub question: Question,
    /// In each stratum and pooled.
    pub result: Stratified<Comparison>,
    /// With the strata thrown together; `None` without strata.
    pub unstratified: Option<Comparison>,
}

/// How well one group's confidence tells correct work from wrong.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Separation {
    /// `None` for everyone.
    pub condition: Option<String>,
    /// Authors of correct work who answered, unsure ones too.
    pub correct: usize,
    /// Authors of wrong work who answered.
    pub wrong: usize,
    /// The chance that an author of correct work is surer than one of wrong work, with ties counted half.
    /// `None` unless there are both.
    pub auc: Option<Effect>,
    /// The lowest and highest AUC that those who answered but have no grade allow.
    pub extremes: Option<[f64; 2]>,
}

/// Tests confidence against the column `correct` (1 or 0, yes or no).
pub fn calibration(
    table: &Table,
    design: &Design,
    scale: &ConfidenceScale,
    correct: &str,
) -> Result<Calibration, TableError> {
    let judged = judgements(table, design, scale, correct)?;
    let (conditions, strata) = (design.conditions(table)?, design.strata(table)?);
    let members = |part: &Part| -> Vec<_> { part.rows.iter().map(|&row| judged[row]).collect() };

    let mut tests = Vec::new();
    if let Some(names) = &scale.compare {
        let mut stratum_of = vec![""; table.height()];
        for stratum in &strata {
            stratum.rows.iter().for_each(|&row| stratum_of[row] = &stratum.name);
        }
        let mut people = Vec::new();
        for part in &conditions {
            let Some(group) = names.iter().position(|name| fold(name) == fold(&part.name)) else { continue };
            people.extend(part.rows.iter().map(|&row| (group, stratum_of[row], judged[row])));
        }
        for question in [Question::Realistic, Question::ConfidentAmongWrong, Question::ConfidentAmongCorrect]
        {
            tests.push(question.test(&people, names)?);
        }
    }

    let mut separation: Vec<_> =
        conditions.iter().map(|part| Separation::new(Some(&part.name), &members(part))).collect();
    if conditions.len() > 1 {
        separation.push(Separation::new(None, &judged));
    }
    let supposing = |rightly: bool| {
        let count = |part: &Part| {
            SelfAssessment::new(&part.name, members(part).into_iter().map(|one| one.supposing(rightly)))
        };
        conditions.iter().map(count).collect()
    };
    let extremes = judged.iter().any(Judgement::is_open).then(|| [false, true].map(supposing));
    Ok(Calibration { tests, separation, extremes })
}

/// A group, a stratum and a judgement.
type Person<'a> = (usize, &'a str, Judgement<'a>);

impl Question {
    /// `None` for someone whom the share is not about.
    fn answer(self, judgement: Judgement) -> Option<bool> {
        let (confident, correct) = (judgement.is_confident()?, judgement.correct?);
        match self {
            Self::Realistic => Some(confident == correct),
            Self::ConfidentAmongWrong => (!correct).then_some(confident),
            Self::ConfidentAmongCorrect => correct.then_some(confident),
        }
    }

    fn test(self, people: &[Person], names: &[String; 2]) -> Result<ConfidenceTest, TableError> {
        let hypothesis = Hypothesis { exploratory: true, ..Hypothesis::about("share", names.to_vec()) };
        let run = |people: &[Person], stratum: Option<&str>| {
            let rows = people.iter().filter_map(|&(group, stratum, judgement)| {
                Some(vec![names[group].clone(), stratum.to_owned(), self.answer(judgement)?.to_string()])
            });
            let table = Table::from_rows("confidence", &["group", "stratum", "share"], rows.collect())?;
            compare(&table, &Design::new(Some("group"), stratum), &hypothesis)
        };
        let mut result = run(people, Some("stratum"))?;
        let unknown = people.iter().filter(|(.., judgement)| judgement.is_open()).count();
        if unknown > 0 {
            let case = |high: bool| {
                // Judging rightly raises every share but that of the confident among the wrong.
                let rightly = |group| ((group == 0) == high) != (self == Self::ConfidentAmongWrong);
                let supposed =
                    people.iter().map(|&(group, at, one)| (group, at, one.supposing(rightly(group))));
                Ok(run(&supposed.collect::<Vec<_>>(), Some("stratum"))?.pooled)
            };
            result.pooled.set_extremes(unknown, vec![case(false)?, case(true)?]);
        }
        let unstratified = if result.strata.is_empty() { None } else { Some(run(people, None)?.pooled) };
        Ok(ConfidenceTest { question: self, result, unstratified })
    }
}

impl Separation {
    fn new(condition: Option<&str>, members: &[Judgement]) -> Self {
        let sureness = |grade: Option<bool>| -> Vec<f64> {
            members.iter().filter(|one| one.correct == grade).filter_map(Judgement::sureness).collect()
        };
        let (correct, wrong, open) = (sureness(Some(true)), sureness(Some(false)), sureness(None));
        let delta = Samples::new(correct.clone(), wrong.clone()).and_then(|samples| cliff_delta(&[samples]));
        let auc = delta.map(|delta| {
            let [estimate, low, high] = [delta.estimate, delta.low, delta.high].map(|d| d.midpoint(1.0));
            Effect { estimate, low, high }
        });
        let extremes = extreme_aucs(&correct, &wrong, open);
        Self {
            condition: condition.map(str::to_owned),
            correct: correct.len(),
            wrong: wrong.len(),
            auc,
            extremes,
        }
    }
}

/// However many of the open workbooks are correct, the AUC is most extreme if they are the surest or the least
/// sure authors'. The ranks are the same in every case, so each further one only adds its own to their sum.
fn extreme_aucs(correct: &[f64], wrong: &[f64], mut open: Vec<f64>) -> Option<[f64; 2]> {
    open.first()?;
    open.sort_by(f64::total_cmp);
    let mut all = [correct, wrong, &open].concat();
    all.sort_by(f64::total_cmp);
    let rank = |sureness: &f64| doubled_rank(&all, sureness) as f64 / 2.0;
    let known: f64 = correct.iter().map(rank).sum();
    let (mut sums, mut extremes) = ([known; 2], None::<[f64; 2]>);
    for added in 0..=open.len() {
        if added > 0 {
            sums = [sums[0] + rank(&open[added - 1]), sums[1] + rank(&open[open.len() - added])];
        }
        let (m, n) = ((correct.len() + added) as f64, (wrong.len() + open.len() - added) as f64);
        if m * n > 0.0 {
            let [low, high] = sums.map(|sum| (sum - m * (m + 1.0) / 2.0) / (m * n));
            extremes = Some(extremes.map_or([low, high], |so_far| [so_far[0].min(low), so_far[1].max(high)]));
        }
    }
    extremes
}
