//! The `[[step.question]]` tables, and the answers that each accepts.

use serde::{Deserialize, Serialize};

use crate::study::{Problems, file::Text, same_name, triage::Pretest};

/// The characters of a text answer.
const LONGEST_TEXT: usize = 2_000;
/// Between the ticked choices of one cell.
const SEPARATOR: &str = "; ";

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum QuestionKind {
    Choice,
    Several,
    Likert,
    Number,
    Text,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Question {
    pub column: Text,
    pub text: String,
    pub kind: QuestionKind,
    /// For a Likert scale, the label of each point from 1 up, which may be empty.
    #[serde(default)]
    pub choices: Vec<String>,
    /// Of a number, of the count of ticks, or of a text's characters.
    pub minimum: Option<f64>,
    pub maximum: Option<f64>,
    #[serde(default)]
    pub optional: bool,
}

impl Question {
    /// The question with its defaults, which for the choices are the answers that the pre-test scores.
    pub(super) fn read(table: &Self, pretest: Option<&Pretest>, problems: &mut Problems) -> Self {
        let mut question = table.clone();
        let mut scored = pretest.iter().flat_map(|pretest| &pretest.question);
        let scoring = scored.find(|scored| same_name(scored.column.get_ref(), table.column.get_ref()));
        if question.choices.is_empty() && matches!(table.kind, QuestionKind::Choice | QuestionKind::Several) {
            question.choices.extend(scoring.iter().flat_map(|scored| scored.points.keys().cloned()));
        }
        if table.kind == QuestionKind::Text {
            question.maximum = Some(table.maximum.unwrap_or(f64::MAX).min(LONGEST_TEXT as f64));
        }
        if let Some((message, help)) = question.mistake() {
            problems.error(table.column.span(), message, help);
        } else if let Some(scored) = scoring {
            let cause = match question.kind {
                QuestionKind::Number | QuestionKind::Text => Some("any answer can be typed".to_owned()),
                _ => {
                    question.telling_answers().iter().find_map(|answer| scored.score(answer.as_deref()).err())
                }
            };
            if let Some(cause) = cause {
                let help = "make the question and its `[[pretest.question]]` agree";
                problems.error(table.column.span(), format!("someone could get no score: {cause}"), help);
            }
        }
        question
    }

    fn mistake(&self) -> Option<(&'static str, &'static str)> {
        let has_choices = !matches!(self.kind, QuestionKind::Number | QuestionKind::Text);
        let values = self.values();
        let is_repeated = |at: usize| values[..at].iter().any(|earlier| same_name(earlier, &values[at]));
        let bounds = [self.minimum, self.maximum];
        Some(if self.column.get_ref().trim().is_empty() || self.text.trim().is_empty() {
            ("a question needs a `column` and a `text`", "fill in both")
        } else if has_choices && self.choices.len() < 2 - usize::from(self.kind == QuestionKind::Several) {
            ("the question has too few `choices`", "list them, as in `choices = [\"No\", \"Yes\"]`")
        } else if !has_choices && !self.choices.is_empty() {
            ("a number or a text has no `choices`", "remove them, or change the `kind`")
        } else if values.iter().any(String::is_empty) || (0..values.len()).any(is_repeated) {
            ("a choice is empty or listed twice", "make each one different")
        } else if self.kind == QuestionKind::Several && values.iter().any(|value| value.contains(';')) {
            ("`;` separates the ticked choices in the table", "write the choice without it")
        } else if matches!(self.kind, QuestionKind::Choice | QuestionKind::Likert) && bounds != [None; 2] {
            ("a single choice has no `minimum` or `maximum`", "remove it")
        } else if bounds.iter().flatten().any(|bound| !bound.is_finite())
            || self.minimum.zip(self.maximum).is_some_and(|(least, most)| least > most)
            || (has_choices && self.minimum.is_some_and(|least| least > values.len() as f64))
        {
            ("no answer lies between `minimum` and `maximum`", "correct them")
        } else {
            return None;
        })
    }

    /// What the table holds for each choice.
    pub fn values(&self) -> Vec<String> {
        let value = |(label, point): (&String, u32)| match self.kind {
            QuestionKind::Likert => point.to_string(),
            _ => label.split_whitespace().collect::<Vec<_>>().join(" "),
        };
        self.choices.iter().zip(1..).map(value).collect()
    }

    /// Each choice, all of them at once if that is possible, and none if that is.
    fn telling_answers(&self) -> Vec<Option<String>> {
        let all = (self.kind == QuestionKind::Several).then(|| self.values().join(SEPARATOR));
        self.values().into_iter().chain(all).map(Some).chain(self.optional.then_some(None)).collect()
    }

    /// The table's cell for what a form sent, or what to tell the participant.
    pub fn answer(&self, sent: &[&str]) -> Result<Option<String>, String> {
        let sent = Vec::from_iter(sent.iter().map(|text| text.trim()).filter(|text| !text.is_empty()));
        let Some(first) = sent.first() else {
            return if self.optional { Ok(None) } else { Err("Please answer this question.".to_owned()) };
        };
        let (cell, size, unit) = match self.kind {
            QuestionKind::Number => {
                let number = first.parse::<f64>().ok().filter(|number| number.is_finite());
                let number = number.ok_or("Please give a number, in digits.")?;
                (number.to_string(), number, "")
            }
            QuestionKind::Text => {
                let text = first.replace(|letter: char| letter.is_control() && letter != '\n', "");
                let length = text.chars().count() as f64;
                (text, length, " characters")
            }
            kind => {
                let mut ticked = self.values();
                ticked.retain(|value| sent.contains(&value.as_str()));
                if ticked.len() != sent.len() || (kind != QuestionKind::Several && ticked.len() > 1) {
                    return Err("Please choose from the answers that are shown.".to_owned());
                }
                (ticked.join(SEPARATOR), ticked.len() as f64, " answers")
            }
        };
        match (self.minimum, self.maximum) {
            (Some(least), _) if size < least => Err(format!("Please give at least {least}{unit}.")),
            (_, Some(most)) if size > most => Err(format!("Please give at most {most}{unit}.")),
            _ => Ok(Some(cell)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn question(keys: &str) -> Question {
        toml::from_str(&format!("column = 'c'\ntext = 'Q'\n{keys}")).unwrap()
    }

    #[test]
    fn each_kind_takes_only_its_own_answers() {
        let several = "kind = 'several'\nchoices = ['a', 'b, c', 'd']\nmaximum = 2";
        let likert = "kind = 'likert'\nchoices = ['low', '', 'high']";
        let number = "kind = 'number'\nminimum = 0\noptional = true";
        for (keys, sent, expected) in [
            (several, &["d", "b, c"][..], Ok(Some("b, c; d"))),
            (several, &["a", "b, c", "d"], Err("at most 2 answers")),
            (several, &["a", "e"], Err("choose from")),
            (likert, &["2"], Ok(Some("2"))),
            (likert, &["1", "2"], Err("choose from")),
            (likert, &[], Err("answer this")),
            (number, &["2.50"], Ok(Some("2.5"))),
            (number, &[" "], Ok(None)),
            (number, &["-1"], Err("at least 0")),
            (number, &["NaN"], Err("a number")),
            ("kind = 'text'", &["a\r\nb\u{0}"], Ok(Some("a\nb"))),
        ] {
            match (question(keys).answer(sent), expected) {
                (Err(message), Err(part)) => assert!(message.contains(part), "{message}"),
                (given, _) => {
                    assert_eq!(given.as_ref().map(Option::as_deref).map_err(String::as_str), expected)
                }
            }
        }
    }
}
