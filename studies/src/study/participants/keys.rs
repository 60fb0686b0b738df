//! The keys below `[participants]`, as they are written.

use indexmap::IndexMap;
use serde::Deserialize;
use sheetlab_analysis::{Codes, cell};
use toml::{Spanned, Value};

use crate::study::{
    file::{ShortOr, Text},
    same_name,
};

/// An empty list of codes, in the words of a frozen plan.
pub const NO_CODES: &str = "no codes";

/// Codes for no answer. An empty list says that there are none, not even the usual ones.
pub type Missing = Option<Vec<Value>>;
pub type Columns = IndexMap<Text, ShortOr<String, Column>>;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Duplicates {
    First,
    Last,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Unfinished {
    #[default]
    Keep,
    Skip,
}

/// A table with a row for each participant or, with `task` or `period`, for each attempt.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Source {
    pub file: Text,
    pub id: Text,
    pub task: Option<Text>,
    pub period: Option<Text>,
    pub duplicates: Option<Duplicates>,
    #[serde(default)]
    pub unfinished: Unfinished,
    pub missing: Missing,
    #[serde(default)]
    pub columns: Columns,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Column {
    pub from: Option<String>,
    pub missing: Missing,
    #[serde(default)]
    pub labels: IndexMap<String, f64>,
    pub reverse: Option<Spanned<Vec<f64>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Diary {
    pub file: Text,
    pub id: Text,
    pub task: Option<Text>,
    pub period: Option<Text>,
    pub name: Option<Text>,
    pub minutes: Option<Text>,
    pub start: Option<Text>,
    pub end: Option<Text>,
    pub activity: Option<Text>,
}

/// The columns of a table that say whose a row is.
#[derive(Clone, Copy)]
pub struct Owner<'a> {
    pub file: &'a Text,
    pub id: &'a Text,
    pub task: Option<&'a Text>,
    pub period: Option<&'a Text>,
}

impl Owner<'_> {
    pub fn is_attempt(self) -> bool {
        self.task.or(self.period).is_some()
    }

    pub fn rules(self) -> impl Iterator<Item = (String, String)> {
        let keys = [("task", self.task), ("period", self.period)];
        keys.into_iter().filter_map(|(key, column)| Some((key.to_owned(), column?.to_string())))
    }
}

impl Source {
    pub fn owner(&self) -> Owner<'_> {
        Owner { file: &self.file, id: &self.id, task: self.task.as_ref(), period: self.period.as_ref() }
    }

    /// The name of a column once the short names are given.
    pub fn renamed(&self, column: &Text) -> String {
        let mut columns = self.columns();
        let short = columns
            .find(|(name, keys)| same_name(keys.from.as_ref().unwrap_or(name.get_ref()), column.get_ref()));
        short.map_or(column, |(name, _)| name).to_string()
    }

    /// Each short name with its keys in their long form.
    pub fn columns(&self) -> impl Iterator<Item = (&Text, Column)> {
        self.columns.iter().map(|(name, keys)| match keys {
            ShortOr::Short(from) => (name, Column { from: Some(from.clone()), ..Column::default() }),
            ShortOr::Table(column) => (name, column.clone()),
        })
    }

    /// What means no answer in the column with this short name or header.
    pub fn codes(&self, name: &str) -> Codes {
        let own =
            self.columns().find(|(short, _)| short.get_ref() == name).map(|(_, own)| own).unwrap_or_default();
        let lists = || self.missing.iter().chain(&own.missing);
        let labels_one =
            own.labels.keys().any(|label| cell::number(label).is_some_and(|number| number < 0.0));
        Codes {
            stated: lists().flatten().map(code).collect(),
            keeps_negative: labels_one || lists().any(Vec::is_empty),
        }
    }

    /// Every rule that can change a value, in the words of a frozen plan.
    pub fn rules(&self) -> Vec<(String, String)> {
        let list = |codes: &Missing| match codes.as_deref() {
            Some([]) => NO_CODES.to_owned(),
            codes => codes.unwrap_or_default().iter().map(code).collect::<Vec<_>>().join(", "),
        };
        let duplicates = self.duplicates.map(|rule| if rule == Duplicates::First { "first" } else { "last" });
        let unfinished = if self.unfinished == Unfinished::Skip { "skip" } else { "" };
        let mut rules = vec![
            ("duplicates".to_owned(), duplicates.unwrap_or_default().to_owned()),
            ("unfinished".to_owned(), unfinished.to_owned()),
            ("missing".to_owned(), list(&self.missing)),
        ];
        for (name, column) in self.columns() {
            let mut labels: Vec<_> =
                column.labels.iter().map(|(label, n)| format!("{label} = {n}")).collect();
            labels.sort();
            rules.extend([
                (format!("source of {name}"), column.from.unwrap_or_default()),
                (format!("missing in {name}"), list(&column.missing)),
                (format!("labels of {name}"), labels.join(", ")),
                (
                    format!("reversal of {name}"),
                    column.reverse.map(|ends| format!("{:?}", ends.get_ref())).unwrap_or_default(),
                ),
            ]);
        }
        rules
    }
}

impl Diary {
    pub fn owner(&self) -> Owner<'_> {
        Owner { file: &self.file, id: &self.id, task: self.task.as_ref(), period: self.period.as_ref() }
    }

    pub fn name(&self) -> &str {
        self.name.as_ref().map_or("minutes", |name| name.get_ref())
    }

    /// As [`Source::rules`].
    pub fn rules(&self) -> Vec<(String, String)> {
        let keys = [
            ("minutes", &self.minutes),
            ("start", &self.start),
            ("end", &self.end),
            ("activity", &self.activity),
        ];
        let given = keys.into_iter().filter_map(|(key, column)| Some((key, column.as_ref()?)));
        given
            .chain([("id", &self.id)])
            .map(|(key, column)| (key.to_owned(), column.to_string()))
            .chain(self.owner().rules())
            .collect()
    }
}

/// A missing-value code as a table would hold it.
fn code(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
