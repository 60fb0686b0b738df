//! The plan of the analysis: the `[[hypothesis]]` and `[confidence]` tables.

use sheetlab_analysis::{ConfidenceScale, Hypothesis};
use toml::Spanned;

use super::{
    Participants, Problems, did_you_mean,
    file::{StudyFile, Text},
    require_distinct, same_name,
};
use crate::analyze;

pub(super) fn read_hypotheses(
    file: &StudyFile,
    participants: Option<&Participants>,
    problems: &mut Problems,
) -> Vec<(String, Hypothesis)> {
    require_distinct(file.hypothesis.iter().map(|table| &table.name), "hypothesis", problems);
    // A past study needs no handouts, and has its conditions in the participants' file only.
    let mut conditions: Vec<String> = file.condition.iter().map(|table| table.name.to_string()).collect();
    if conditions.is_empty() {
        conditions = participants.map(Participants::conditions).unwrap_or_default();
    }
    let mut hypotheses = Vec::new();
    for table in &file.hypothesis {
        if file.participants.as_ref().is_none_or(|keys| keys.condition.is_none()) {
            let help = "add `[participants]` with `file`, `id` and `condition`";
            problems.error(table.name.span(), "nothing says who is in which condition", help);
        }
        if let Some(participants) = participants {
            let columns: Vec<&str> = participants.table.columns().chain(analyze::graded_columns()).collect();
            require_known(&table.outcome, &columns, "outcome", problems);
        }
        match &table.compare.get_ref()[..] {
            [first, second] if !same_name(first.get_ref(), second.get_ref()) => {
                let known: Vec<&str> = conditions.iter().map(String::as_str).collect();
                for name in [first, second].into_iter().filter(|_| !known.is_empty()) {
                    require_known(name, &known, "condition", problems);
                }
                let hypothesis = Hypothesis::new(table.outcome.get_ref(), first.get_ref(), second.get_ref());
                hypotheses.push((table.name.to_string(), hypothesis));
            }
            _ => problems.error(
                table.compare.span(),
                "`compare` needs two different conditions",
                "effects are the first minus the second",
            ),
        }
    }
    hypotheses
}

pub(super) fn read_confidence(
    file: &StudyFile,
    participants: Option<&Participants>,
    problems: &mut Problems,
) -> Option<ConfidenceScale> {
    let table = file.confidence.as_ref()?;
    if let Some(participants) = participants {
        require_known(&table.column, &participants.table.columns().collect::<Vec<_>>(), "column", problems);
    } else if file.participants.is_none() {
        problems.error(
            table.column.span(),
            "there is no table of answers",
            "add `[participants]` with `file` and `id`",
        );
    }
    let [confident, unconfident] =
        [&table.confident, &table.unconfident].map(|answers| answers.iter().map(answer).collect::<Vec<_>>());
    for (text, written) in unconfident.iter().zip(&table.unconfident) {
        if confident.iter().any(|other| same_name(other, text)) {
            problems.error(
                written.span(),
                format!("`{text}` counts as both confident and unconfident"),
                "keep it in one list",
            );
        }
    }
    Some(ConfidenceScale::new(table.column.get_ref(), confident, unconfident))
}

fn answer(written: &Spanned<toml::Value>) -> String {
    written.get_ref().as_str().map_or_else(|| written.to_string(), str::to_owned)
}

fn require_known(name: &Text, known: &[&str], what: &str, problems: &mut Problems) {
    if !known.iter().any(|known| same_name(known, name.get_ref())) {
        problems.error(
            name.span(),
            format!("unknown {what} `{name}`"),
            did_you_mean(name.get_ref(), known.iter().copied()),
        );
    }
}
