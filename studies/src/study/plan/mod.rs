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

    /// Whether a participant can make several attempts.
    fn has_attempts(&self) -> bool {
        self.file.task.len() > 1
    }

    /// The values of a `compare` key in a column other than that of the conditions.
    fn values_of(&self, column: &Text, names: &Spanned<Vec<Text>>, problems: &mut Problems) -> Vec<String> {
        let given = self.participants.and_then(|people| people.table.categories(column.get_ref()).ok());
        let known = given.map(|(categories, _)| categories).unwrap_or_default();
        // A plan may name a stratum that has not yet taken part, so this is no error.
        for name in names.get_ref().iter().filter(|name| !known.iter().any(|value| value.is(name.get_ref())))
        {
            if !known.is_empty() {
                let help = did_you_mean(name.get_ref(), known.iter().map(|value| value.name.as_str()));
                problems.warning(name.span(), format!("nobody has `{name}` as their `{column}`"), help);
            }
        }
        require_different(names, problems);
        names.get_ref().iter().map(ToString::to_string).collect()
    }

    /// The conditions of a `compare` key, as the study spells them.
    fn compared(&self, names: &Spanned<Vec<Text>>, problems: &mut Problems) -> Vec<String> {
        if !self.assigns_conditions() && !names.get_ref().is_empty() {
            let help =
                "add `[participants]` with `file`, `id` and `condition`, or `[assignment]` to draw them";
            problems.error(names.span(), "nothing says who is in which condition", help);
        }
        require_different(names, problems);
        let strata = self.participants.and_then(|people| {
            let column = people.design.stratum.as_ref()?;
            Some((column, people.table.categories(column).ok()?.0))
        });
        let is_condition = |name: &Text| self.conditions.iter().any(|known| same_name(known, name.get_ref()));
        if let Some((column, strata)) = strata
            && let Some(name) = names.get_ref().first().filter(|name| !is_condition(name))
            && strata.iter().any(|stratum| stratum.is(name.get_ref()))
        {
            let help = format!("a hypothesis compares strata with `by = \"{column}\"`");
            problems.error(name.span(), format!("`{name}` is a stratum, and no condition"), help);
            return names.get_ref().iter().map(ToString::to_string).collect();
        }
        names.get_ref().iter().map(|name| self.condition(name, problems)).collect()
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

fn require_different(names: &Spanned<Vec<Text>>, problems: &mut Problems) {
    let all = names.get_ref();
    if (1..all.len()).any(|at| all[..at].iter().any(|other| same_name(other.get_ref(), all[at].get_ref()))) {
        problems.error(
            names.span(),
            "`compare` needs two different conditions",
            "effects are the first minus the second",
        );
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
