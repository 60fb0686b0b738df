//! Confidence against correctness: did people know whether their work was right?

mod calibration;

use serde::Serialize;

pub use calibration::{Calibration, ConfidenceTest, Question, Separation, calibration};

use crate::{Category, Design, Exclusion, Stratified, Stratum, Table, TableError, cell, table::fold};

/// The question about confidence, and what its answers mean. Any other answer counts as unsure.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ConfidenceScale {
    /// The column of answers.
    pub column: String,
    /// The answers of someone who believes the work is right: numbers, or words in any letter case.
    pub confident: Vec<String>,
    /// The answers of someone who doubts it.
    pub unconfident: Vec<String>,
    /// The two conditions that are tested against each other.
    pub compare: Option<[String; 2]>,
}

impl ConfidenceScale {
    /// A scale with these answers.
    pub fn new(column: &str, confident: Vec<String>, unconfident: Vec<String>) -> Self {
        Self { column: column.to_owned(), confident, unconfident, compare: None }
    }
}

/// A count out of a total.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Share {
    /// The count.
    pub count: usize,
    /// The total.
    pub of: usize,
    /// The count over the total; `None` if the total is 0.
    pub share: Option<f64>,
}

/// How one condition's participants judged their own work. Each is in exactly one of the first eight counts.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SelfAssessment {
    /// The condition.
    pub condition: String,
    /// Confident, and the work is correct.
    pub confident_correct: usize,
    /// Not confident, and the work is wrong.
    pub unconfident_wrong: usize,
    /// Confident, but the work is wrong.
    pub confident_wrong: usize,
    /// Not confident, but the work is correct.
    pub unconfident_correct: usize,
    /// Dropped: the answer is in neither list.
    pub unsure: usize,
    /// Dropped: no answer.
    pub unanswered: usize,
    /// Dropped: it is not known whether the work is correct.
    pub ungraded: usize,
    /// Dropped: excluded from the study.
    pub excluded: usize,
    /// The answers that counted as unsure, so that a misspelt one shows.
    pub unsure_answers: Vec<String>,
    /// Those who judged their work rightly.
    pub realistic: usize,
    /// Those who misjudged it.
    pub unrealistic: usize,
    /// Realistic over unrealistic; `None` if nobody misjudged.
    pub ratio: Option<f64>,
    /// The confident among the authors of wrong work.
    pub confident_among_wrong: Share,
    /// The confident among the authors of correct work.
    pub confident_among_correct: Share,
}

#[derive(Clone, Copy)]
enum Answer<'a> {
    /// With a number that grows with confidence.
    Confident(f64),
    Unconfident(f64),
    /// With its place between the other two kinds, unless it is a code outside the scale.
    Unsure(&'a str, Option<f64>),
    None,
    Excluded,
}

/// What one participant believed, and whether their work is correct.
#[derive(Clone, Copy)]
struct Judgement<'a> {
    answer: Answer<'a>,
    correct: Option<bool>,
}

impl Judgement<'_> {
    fn is_confident(&self) -> Option<bool> {
        match self.answer {
            Answer::Confident(_) => Some(true),
            Answer::Unconfident(_) => Some(false),
            _ => None,
        }
    }

    fn sureness(&self) -> Option<f64> {
        match self.answer {
            Answer::Confident(sureness) | Answer::Unconfident(sureness) => Some(sureness),
            Answer::Unsure(_, sureness) => sureness,
            Answer::None | Answer::Excluded => None,
        }
    }

    /// Whether a clear answer waits for its grade.
    fn is_open(&self) -> bool {
        self.correct.is_none() && self.is_confident().is_some()
    }

    /// With a missing grade filled in, so that the answer is or is not right.
    fn supposing(self, rightly: bool) -> Self {
        Self { correct: self.correct.or(self.is_confident().map(|confident| confident == rightly)), ..self }
    }
}

/// Counts confidence against the column `correct` (1 or 0, yes or no) for each condition.
/// The pooled counts are the sums over the strata.
pub fn self_assessment(
    table: &Table,
    design: &Design,
    scale: &ConfidenceScale,
    correct: &str,
) -> Result<Stratified<Vec<SelfAssessment>>, TableError> {
    let judged = judgements(table, design, scale, correct)?;
    let conditions = design.conditions(table)?;
    let count_in = |part: &Category| -> Vec<_> {
        let count = |condition: &Category| {
            SelfAssessment::new(
                &condition.name,
                part.within(condition).rows.into_iter().map(|row| judged[row]),
            )
        };
        conditions.iter().map(count).collect()
    };
    let strata =
        design.strata(table)?.into_iter().map(|part| Stratum { result: count_in(&part), name: part.name });
    Ok(Stratified { strata: strata.collect(), pooled: count_in(&Category::all(table)) })
}

fn judgements<'a>(
    table: &'a Table,
    design: &Design,
    scale: &ConfidenceScale,
    correct: &str,
) -> Result<Vec<Judgement<'a>>, TableError> {
    let rows = answers(table, scale)?.into_iter().zip(table.numbers(correct)?);
    let judgement = |((answer, correct), excluded): ((_, Option<f64>), Option<_>)| Judgement {
        answer: if excluded.is_some() { Answer::Excluded } else { answer },
        correct: correct.map(|flag| flag != 0.0),
    };
    Ok(rows.zip(Exclusion::reasons(&design.exclude, table)?).map(judgement).collect())
}

fn answers<'a>(table: &'a Table, scale: &ConfidenceScale) -> Result<Vec<Answer<'a>>, TableError> {
    let texts = table.texts(&scale.column)?;
    let numeric =
        scale.confident.iter().chain(&scale.unconfident).all(|answer| cell::number(answer).is_some());
    // On a scale of numbers, text is a slip to correct, not an unsure answer.
    let numbers = if numeric { Some(table.numbers(&scale.column)?) } else { None };
    // Either end of a scale can be the confident one.
    let [sure, doubting] = [&scale.confident, &scale.unconfident]
        .map(|listed| listed.iter().find_map(|answer| cell::number(answer)).unwrap_or(0.0));
    let answer = |(row, text): (usize, Option<&'a str>)| {
        let number = numbers.as_ref().map(|numbers| numbers[row]);
        let is_listed =
            |text| scale.confident.iter().chain(&scale.unconfident).any(|one| fold(one) == fold(text));
        let text = text.filter(|&text| is_listed(text) || !cell::is_missing(text));
        let Some(text) = text.filter(|_| number != Some(None)) else { return Answer::None };
        let is = |listed: &String| match number {
            Some(number) => cell::number(listed) == number,
            None => fold(listed) == fold(text),
        };
        let number = number.flatten();
        let sureness = |of_words: f64| number.map_or(of_words, |number| number * (sure - doubting).signum());
        if scale.confident.iter().any(is) {
            Answer::Confident(sureness(1.0))
        } else if scale.unconfident.iter().any(is) {
            Answer::Unconfident(sureness(-1.0))
        } else {
            let is_between = number.is_none_or(|number| (number - sure) * (number - doubting) < 0.0);
            Answer::Unsure(text, is_between.then(|| sureness(0.0)))
        }
    };
    Ok(texts.into_iter().enumerate().map(answer).collect())
}

impl SelfAssessment {
    fn new<'a>(condition: &str, rows: impl Iterator<Item = Judgement<'a>>) -> Self {
        let mut counts = Self { condition: condition.to_owned(), ..Self::default() };
        for row in rows {
            match (row.answer, row.correct) {
                (Answer::Excluded, _) => counts.excluded += 1,
                (_, None) => counts.ungraded += 1,
                (Answer::None, _) => counts.unanswered += 1,
                (Answer::Unsure(text, _), _) => {
                    counts.unsure += 1;
                    counts.unsure_answers.push(fold(text));
                }
                (Answer::Confident(_), Some(true)) => counts.confident_correct += 1,
                (Answer::Confident(_), Some(false)) => counts.confident_wrong += 1,
                (Answer::Unconfident(_), Some(true)) => counts.unconfident_correct += 1,
                (Answer::Unconfident(_), Some(false)) => counts.unconfident_wrong += 1,
            }
        }
        counts.unsure_answers.sort();
        counts.unsure_answers.dedup();
        let over = |count: usize, total: usize| (total > 0).then(|| count as f64 / total as f64);
        let share = |count, others| Share { count, of: count + others, share: over(count, count + others) };
        counts.realistic = counts.confident_correct + counts.unconfident_wrong;
        counts.unrealistic = counts.confident_wrong + counts.unconfident_correct;
        counts.ratio = over(counts.realistic, counts.unrealistic);
        counts.confident_among_wrong = share(counts.confident_wrong, counts.unconfident_wrong);
        counts.confident_among_correct = share(counts.confident_correct, counts.unconfident_correct);
        counts
    }
}
