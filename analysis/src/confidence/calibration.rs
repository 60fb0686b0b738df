//! Whether conditions differ in how they judge their work, and how well confidence tells correct from wrong.

use serde::Serialize;

use super::{ConfidenceScale, Judgement, SelfAssessment, judgements};
use crate::{
    Category, Comparison, Design, Effect, Hypothesis, Stratified, Table, TableError, compare,
    stats::{clustered_cliff_delta, doubled_rank},
    table::fold,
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
    let members = |part: &Category| -> Vec<_> { part.rows.iter().map(|&row| judged[row]).collect() };

    let occasions = design.occasions(table)?;
    let mut places = vec![[""; 4]; table.height()];
    for (at, categories) in
        [&strata, &occasions.participants, &occasions.periods, &occasions.tasks].into_iter().enumerate()
    {
        for category in categories {
            category.rows.iter().for_each(|&row| places[row][at] = &category.name);
        }
    }
    let authors = Category::numbered(&occasions.participants, table.height());
    let with_authors = |part: &Category| {
        Vec::from_iter(
            part.rows.iter().map(|&row| (authors[row].unwrap_or(table.height() + row), judged[row])),
        )
    };

    let mut tests = Vec::new();
    if let Some(names) = &scale.compare {
        let mut people = Vec::new();
        for part in &conditions {
            let Some(group) = names.iter().position(|name| fold(name) == fold(&part.name)) else { continue };
            people.extend(part.rows.iter().map(|&row| (group, places[row], judged[row])));
        }
        for question in [Question::Realistic, Question::ConfidentAmongWrong, Question::ConfidentAmongCorrect]
        {
            tests.push(question.test(&people, names)?);
        }
    }

    let mut separation: Vec<_> =
        conditions.iter().map(|part| Separation::new(Some(&part.name), &with_authors(part))).collect();
    if conditions.len() > 1 {
        separation.push(Separation::new(None, &with_authors(&Category::all(table))));
    }
    let supposing = |rightly: bool| {
        let count = |part: &Category| {
            SelfAssessment::new(&part.name, members(part).into_iter().map(|one| one.supposing(rightly)))
        };
        conditions.iter().map(count).collect()
    };
    let extremes = judged.iter().any(Judgement::is_open).then(|| [false, true].map(supposing));
    Ok(Calibration { tests, separation, extremes })
}

/// A group; the names of the stratum, participant, period and task; and a judgement.
type Person<'a> = (usize, [&'a str; 4], Judgement<'a>);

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
            let rows = people.iter().filter_map(|&(group, places, judgement)| {
                let own = [names[group].clone(), self.answer(judgement)?.to_string()];
                Some(own.into_iter().chain(places.map(str::to_owned)).collect())
            });
            let header = ["group", "share", "stratum", "participant", "period", "task"];
            let table = Table::from_rows("confidence", &header, rows.collect())?;
            let [participant, period, task] = [3, 4, 5].map(|at| Some(header[at].to_owned()));
            compare(
                &table,
                &Design { participant, period, task, ..Design::new(Some("group"), stratum) },
                &hypothesis,
            )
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
    /// Each judgement comes with its author's number.
    fn new(condition: Option<&str>, members: &[(usize, Judgement)]) -> Self {
        let answers = [Some(true), Some(false), None].map(|grade| {
            let graded = members.iter().filter(|(_, one)| one.correct == grade);
            Vec::from_iter(graded.filter_map(|(author, one)| Some((*author, one.sureness()?))))
        });
        let delta = clustered_cliff_delta([&answers[0], &answers[1]]);
        let auc = delta.map(|delta| delta.map(|end| end.midpoint(1.0)));
        let [correct, wrong, open] =
            answers.map(|own| Vec::from_iter(own.into_iter().map(|(_, sureness)| sureness)));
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
