//! Questions as the fields of a form, and back.

use serde::{Deserialize, Serialize};

use crate::study::steps::{Question, QuestionKind};

/// What a form sent. A name repeats for each ticked box.
#[derive(Default, Deserialize)]
#[serde(transparent)]
pub struct Fields(Vec<(String, String)>);

impl Fields {
    fn all(&self, name: &str) -> Vec<&str> {
        self.0.iter().filter(|(own, _)| own == name).map(|(_, value)| value.as_str()).collect()
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.all(name).pop()
    }
}

/// A question as the page shows it. It is numbered, since the name of its column may tell what is studied.
#[derive(Serialize)]
pub struct Asked<'a> {
    name: String,
    text: &'a str,
    kind: QuestionKind,
    choices: Vec<Choice<'a>>,
    minimum: Option<String>,
    maximum: Option<String>,
    optional: bool,
    typed: &'a str,
    error: Option<String>,
}

#[derive(Serialize)]
struct Choice<'a> {
    value: String,
    label: &'a str,
    is_ticked: bool,
}

fn field_name(index: usize) -> String {
    format!("q{}", index + 1)
}

/// With what was `sent` before and what is wrong with it, if the form is shown again.
pub fn asked<'a>(questions: &'a [Question], sent: Option<&'a Fields>) -> Vec<Asked<'a>> {
    let ask = |(index, question): (usize, &'a Question)| {
        let name = field_name(index);
        let given = sent.map(|fields| fields.all(&name)).unwrap_or_default();
        let choice = |(value, label): (String, &'a String)| Choice {
            is_ticked: given.contains(&value.as_str()),
            value,
            label,
        };
        Asked {
            text: &question.text,
            kind: question.kind,
            choices: question.values().into_iter().zip(&question.choices).map(choice).collect(),
            minimum: question.minimum.map(|least| least.to_string()),
            maximum: question.maximum.map(|most| most.to_string()),
            optional: question.optional,
            typed: given.first().copied().unwrap_or_default(),
            error: sent.and_then(|_| question.answer(&given).err()),
            name,
        }
    };
    questions.iter().enumerate().map(ask).collect()
}

/// The cells by column, or `None` if any answer is not accepted.
pub fn answers<'a>(questions: &'a [Question], sent: &Fields) -> Option<Vec<(&'a str, String)>> {
    let mut cells = Vec::new();
    for (index, question) in questions.iter().enumerate() {
        let cell = question.answer(&sent.all(&field_name(index))).ok()?;
        cells.extend(cell.map(|cell| (question.column.get_ref().as_str(), cell)));
    }
    Some(cells)
}
