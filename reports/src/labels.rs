//! What readers see in place of ids. Tables for programs keep the ids.

use std::collections::BTreeMap;

use sheetlab_model::CellId;

/// The names by which people know a task's inputs and outputs.
#[derive(Debug, Clone, Default)]
pub struct Labels(BTreeMap<CellId, String>);

impl FromIterator<(CellId, String)> for Labels {
    fn from_iter<I: IntoIterator<Item = (CellId, String)>>(labels: I) -> Self {
        Self(labels.into_iter().collect())
    }
}

impl Labels {
    /// A cell's label, or else its id.
    pub fn of<'a>(&'a self, cell: &'a CellId) -> &'a str {
        self.0.get(cell).map_or(cell.as_str(), String::as_str)
    }

    /// A message with the label of each cell whose id it has in backticks.
    ///
    /// ```
    /// let labels = sheetlab_reports::Labels::from_iter([("net".into(), "Net price".to_owned())]);
    /// assert_eq!(labels.in_text("`net` is unclear; run `review`"), "“Net price” is unclear; run `review`");
    /// ```
    pub fn in_text(&self, text: &str) -> String {
        let worded = |(part, is_quoted): (&str, bool)| match self.0.get(&CellId::from(part)) {
            _ if !is_quoted => part.to_owned(),
            Some(label) => format!("“{label}”"),
            None => format!("`{part}`"),
        };
        between_backticks(text).map(worded).collect()
    }
}

/// The parts of a message, each with whether backticks enclose it. Where they do not pair up, it is one part.
pub(crate) fn between_backticks(text: &str) -> impl Iterator<Item = (&str, bool)> {
    let are_paired = text.matches('`').count().is_multiple_of(2);
    text.split(move |c| are_paired && c == '`').zip([false, true].into_iter().cycle())
}

/// An id such as `adds-data-twice` or `work_years` with spaces between its words. Other text stays as it is.
pub fn in_words(id: &str) -> String {
    let is_id = id
        .split(['_', '-'])
        .all(|word| word.starts_with(char::is_alphabetic) && word.chars().all(char::is_alphanumeric));
    if is_id { id.replace(['_', '-'], " ") } else { id.to_owned() }
}
