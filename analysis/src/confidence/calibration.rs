//! Whether conditions differ in how they judge their work, and how well confidence tells correct from wrong.

use serde::Serialize;

use super::{ConfidenceScale, Judgement, SelfAssessment, judgements};
use crate::{
    Comparison, Design, Effect, Hypothesis, Samples, Stratified, Table, TableError, cliff_delta, compare,
    design::Part, table::fold,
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
        let mut people = Vec::new();
        for part in &conditions {
            let Some(group) = names.iter().position(|name| fold(name) == fold(&part.name)) else { continue };
            for &row in &part.rows {
                let stratum = strata.iter().find(|stratum| stratum.rows.binary_search(&row).is_ok());
                people.push((group, stratum.map_or("", |stratum| &stratum.name), judged[row]));
            }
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
        let (correct, wrong, mut open) = (sureness(Some(true)), sureness(Some(false)), sureness(None));
        let auc = |also_correct: &[f64], also_wrong: &[f64]| {
            let samples = Samples::new([&correct, also_correct].concat(), [&wrong, also_wrong].concat())?;
            let delta = cliff_delta(&[samples])?;
            let [estimate, low, high] = [delta.estimate, delta.low, delta.high].map(|d| d.midpoint(1.0));
            Some(Effect { estimate, low, high })
        };
        // However many of the open workbooks are correct, the AUC is most extreme if they are the surest or
        // the least sure authors'.
        open.sort_by(f64::total_cmp);
        let splits = (0..=open.len()).filter(|_| !open.is_empty()).map(|at| open.split_at(at));
        let possible = splits.flat_map(|(low, high)| [auc(low, high), auc(high, low)]).flatten();
        let extremes = possible.map(|auc| [auc.estimate; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        let condition = condition.map(str::to_owned);
        Self { condition, correct: correct.len(), wrong: wrong.len(), auc: auc(&[], &[]), extremes }
    }
}
