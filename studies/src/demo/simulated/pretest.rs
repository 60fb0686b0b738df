//! Simulated answers to the pre-test of a study file.

use std::ops::RangeInclusive;

use anyhow::{Context, Result};
use indexmap::IndexMap;
use serde::Deserialize;

use super::Dice;

#[derive(Deserialize)]
pub struct Pretest {
    question: Vec<Question>,
}

#[derive(Deserialize)]
struct Question {
    column: String,
    weight: u32,
    points: IndexMap<String, u32>,
    #[serde(default)]
    multiple: bool,
}

impl Pretest {
    pub fn of(study: &str) -> Result<Self> {
        let mut study: toml::Table = study.parse()?;
        Ok(study.remove("pretest").context("the study has no pre-test")?.try_into()?)
    }

    /// Answers by column, drawn until they reach one of the `scores`, as those of a triaged person do.
    pub fn answers(&self, scores: RangeInclusive<u32>, dice: &mut Dice) -> Vec<(&str, String)> {
        loop {
            let mut score = 0;
            let mut answers = Vec::new();
            for question in &self.question {
                let ticked = question.tick(dice);
                score += question.weight * ticked.iter().map(|answer| question.points[*answer]).sum::<u32>();
                answers.push((question.column.as_str(), ticked.join("; ")));
            }
            if scores.contains(&score) {
                return answers;
            }
        }
    }
}

impl Question {
    fn tick(&self, dice: &mut Dice) -> Vec<&str> {
        let answers = self.points.iter().map(|(answer, points)| (answer.as_str(), points * points));
        if self.multiple {
            answers.filter(|_| dice.chance(0.4)).map(|(answer, _)| answer).collect()
        } else {
            vec![dice.pick(&answers.collect::<Vec<_>>())]
        }
    }
}
