//! The plan of the analysis: hypotheses, exclusions, confidence, and published results to compare with.

mod exclusions;
mod hypotheses;
pub(super) mod keys;
mod published;

use sheetlab_analysis::{ConfidenceScale, Exclusion, Hypothesis};
use toml::Spanned;

pub use published::{Published, PublishedData};

use super::{
    Participants, Problems, did_you_mean,
    file::{StudyFile, Text},
    same_name,
};

/// What the plan's names can refer to.
pub(super) struct Plan<'a> {
    file: &'a StudyFile,
    participants: Option<&'a Participants>,
    conditions: Vec<String>,
    /// The columns that grading gives.
    graded: &'a [String],
}

impl<'a> Plan<'a> {
    pub fn new(file: &'a StudyFile, participants: Option<&'a Participants>, graded: &'a [String]) -> Self {
        // A past study needs no handouts, and has its conditions in the participants' file only.
        let mut conditions: Vec<String> = file.condition.iter().map(|table| table.name.to_string()).collect();
        if conditions.is_empty() {
            conditions = participants.map(Participants::conditions).unwrap_or_default();
            conditions.sort_by_key(|name| name.to_lowercase());
        }
        Self { file, participants, conditions, graded }
    }

    /// Each with its name.
    pub fn hypotheses(&self, problems: &mut Problems) -> Vec<(String, Hypothesis)> {
        hypotheses::read(self, problems)
    }

    /// Those of the whole study.
    pub fn exclusions(&self, problems: &mut Problems) -> Vec<Exclusion> {
        exclusions::read(&self.file.exclude, self, problems)
    }

    pub fn published(&self, problems: &mut Problems) -> Vec<Published> {
        self.file.published.iter().filter_map(|table| published::read(table, self, problems)).collect()
    }

    pub fn confidence(&self, problems: &mut Problems) -> Option<ConfidenceScale> {
        let table = self.file.confidence.as_ref()?;
        if let Some(participants) = self.participants {
            require_known(&table.column, participants.table.columns(), "column", problems);
        } else if self.file.participants.is_none() {
            let help = "add `[participants]` with `file` and `id`";
            problems.error(table.column.span(), "there is no table of answers", help);
        }
        let [confident, unconfident] = [&table.confident, &table.unconfident]
            .map(|answers| answers.iter().map(|written| answer(written.get_ref())).collect::<Vec<_>>());
        for (text, written) in unconfident.iter().zip(&table.unconfident) {
            if confident.iter().any(|other| same_name(other, text)) {
                let message = format!("`{text}` counts as both confident and unconfident");
                problems.error(written.span(), message, "keep it in one list");
            }
        }
        let mut scale = ConfidenceScale::new(table.column.get_ref(), confident, unconfident);
        scale.compare = match &table.compare {
            Some(names) => {
                let two = self.compared(names, problems).try_into();
                two.map_err(|_| problems.error(names.span(), "`compare` needs two conditions", "")).ok()
            }
            None => self.conditions.clone().try_into().ok().filter(|_| self.assigns_conditions()),
        };
        Some(scale)
    }

    fn assigns_conditions(&self) -> bool {
        self.file.participants.as_ref().is_some_and(|keys| keys.condition.is_some())
            || self.participants.is_some_and(|people| people.design.condition.is_some())
    }

    /// The conditions of a `compare` key, as the study spells them.
    fn compared(&self, names: &Spanned<Vec<Text>>, problems: &mut Problems) -> Vec<String> {
        if !self.assigns_conditions() && !names.get_ref().is_empty() {
            let help =
                "add `[participants]` with `file`, `id` and `condition`, or `[assignment]` to draw them";
            problems.error(names.span(), "nothing says who is in which condition", help);
        }
        let compared: Vec<_> = names.get_ref().iter().map(|name| self.condition(name, problems)).collect();
        if (1..compared.len()).any(|at| compared[..at].iter().any(|other| same_name(other, &compared[at]))) {
            let help = "effects are the first minus the second";
            problems.error(names.span(), "`compare` needs two different conditions", help);
        }
        compared
    }

    fn condition(&self, name: &Text, problems: &mut Problems) -> String {
        if !self.conditions.is_empty() {
            require_known(name, self.conditions.iter().map(String::as_str), "condition", problems);
        }
        self.conditions
            .iter()
            .find(|known| same_name(known, name.get_ref()))
            .unwrap_or(name.get_ref())
            .clone()
    }

    /// A column of `outcomes.csv`.
    fn column(&self, name: &Text, what: &str, problems: &mut Problems) -> String {
        // A table that cannot be read has had its error.
        if self.participants.is_some() || self.file.participants.is_none() {
            let given = self.participants.iter().flat_map(|people| people.table.columns());
            require_known(name, given.chain(self.graded.iter().map(String::as_str)), what, problems);
        }
        name.to_string()
    }
}

fn answer(written: &toml::Value) -> String {
    written.as_str().map_or_else(|| written.to_string(), str::to_owned)
}

fn require_known<'a>(name: &Text, known: impl Iterator<Item = &'a str>, what: &str, problems: &mut Problems) {
    let known: Vec<_> = known.collect();
    if !known.iter().any(|known| same_name(known, name.get_ref())) {
        problems.error(name.span(), format!("unknown {what} `{name}`"), did_you_mean(name.get_ref(), known));
    }
}
