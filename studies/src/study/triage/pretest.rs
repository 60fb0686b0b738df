//! The `[pretest]` table: the weights that give a score, and the tracks that scores lead to.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::fold;

const SEPARATORS: [char; 4] = [',', ';', '|', '\n'];

#[derive(Default, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pretest {
    #[serde(default)]
    pub question: Vec<Question>,
    #[serde(default)]
    pub track: Vec<Track>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Question {
    pub column: Spanned<String>,
    pub points: IndexMap<String, f64>,
    pub weight: Option<f64>,
    #[serde(default)]
    multiple: bool,
    pub unanswered: Option<f64>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Track {
    pub name: Spanned<String>,
    pub over: Option<f64>,
    pub at_least: Option<f64>,
    #[serde(default)]
    pub conditions: Vec<Spanned<String>>,
    #[serde(default)]
    pub elsewhere: bool,
}

impl Pretest {
    /// The track with the highest threshold that the score meets.
    pub fn track_of(&self, score: f64) -> Option<&Track> {
        let met = self.track.iter().filter(|track| {
            track.over.is_some_and(|line| score > line) || track.at_least.is_some_and(|line| score >= line)
        });
        met.reduce(|best, track| if track.threshold() > best.threshold() { track } else { best })
    }
}

impl Track {
    /// Orders the tracks: `over` lies just above `at_least`.
    pub fn threshold(&self) -> (Option<f64>, bool) {
        (self.over.or(self.at_least), self.over.is_some())
    }
}

impl Question {
    /// The weighted points of a cell, or what is wrong with it.
    pub fn score(&self, cell: Option<&str>) -> Result<f64, String> {
        let column = self.column.get_ref();
        let points = match cell {
            None => self.unanswered.ok_or(format!("\"{column}\" is empty and has no `unanswered`"))?,
            Some(text) => match self.readings(text)[..] {
                [] => return Err(format!("the `points` of \"{column}\" do not list \"{text}\"")),
                [points] => points,
                _ => return Err(format!("\"{text}\" in \"{column}\" can be split into answers in two ways")),
            },
        };
        Ok(points * self.weight.unwrap_or(1.0))
    }

    /// The different totals that the text can mean, since a separator may be part of an answer.
    fn readings(&self, text: &str) -> Vec<f64> {
        if !self.multiple {
            let same = self.points.iter().filter(|(answer, _)| fold(answer) == fold(text));
            return same.map(|(_, &points)| points).collect();
        }
        let split = |text: &str| Vec::from_iter(text.split(SEPARATORS).map(fold).filter(|p| !p.is_empty()));
        let pieces = split(text);
        let answers: Vec<_> = self.points.iter().map(|(answer, &points)| (split(answer), points)).collect();
        let mut totals = vec![Vec::new(); pieces.len() + 1];
        totals[0].extend((!pieces.is_empty()).then_some(0.0));
        for start in 0..pieces.len() {
            for (answer, points) in answers.iter().filter(|(answer, _)| pieces[start..].starts_with(answer)) {
                for total in totals[start].clone() {
                    let (total, known) = (rounded(total + points), &mut totals[start + answer.len()]);
                    if !answer.is_empty() && known.len() < 2 && !known.contains(&total) {
                        known.push(total);
                    }
                }
            }
        }
        totals.pop().unwrap_or_default()
    }
}

/// Keeps a sum like 0.1 + 0.2 from crossing a threshold of 0.3.
pub fn rounded(score: f64) -> f64 {
    (score * 1e9).round() / 1e9 + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticked_answers_may_hold_separators() {
        let keys = "column = 'use'\nweight = 3\nmultiple = true\n\
                    points = { 'Lists (names, addresses)' = 1, Trends = 2, a = 1, b = 1, 'a, b' = 5 }";
        let question: Question = toml::from_str(keys).unwrap();
        for text in ["Lists (names, addresses), Trends", "trends;LISTS (names,  addresses);"] {
            assert_eq!(question.score(Some(text)), Ok(9.0));
        }
        for (cell, cause) in
            [(Some("Trends, Games"), "do not list"), (Some("a, b"), "two ways"), (None, "empty")]
        {
            assert!(question.score(cell).unwrap_err().contains(cause), "{cell:?}");
        }
    }
}
