//! Columns of the outcomes, described for the figures that a study asks for.

use serde::{Deserialize, Serialize};
use sheetlab_analysis::Group;

/// How a column is drawn.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum FigureKind {
    /// Categories as stacked shares.
    #[default]
    Shares,
    /// Ordered answers as bars that diverge from the middle of the scale.
    Likert,
    /// Numbers as boxes with every point.
    Boxes,
    /// Several words for each participant, by how many chose each.
    Words,
    /// Repeated measures, with a line that joins each participant's numbers.
    Pairs,
}

impl FigureKind {
    /// Whether it draws numbers, not categories.
    pub fn is_numeric(self) -> bool {
        matches!(self, Self::Boxes | Self::Pairs)
    }
}

/// One figure's columns, which share a scale.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Description {
    /// The stem of its files and the name of its sheet.
    pub name: String,
    /// Its title.
    pub title: String,
    /// How it is drawn.
    pub kind: FigureKind,
    /// The title of its axis, such as a unit.
    pub axis: Option<String>,
    /// The labels of the answers or words, in order. Boxes have none.
    pub categories: Vec<String>,
    /// The lines across boxes, each with its label.
    pub thresholds: Vec<(String, f64)>,
    /// The lowest and highest value that a box's scale allows.
    pub range: Option<[f64; 2]>,
    /// Whether any column counts a forgiven fault as correct.
    pub forgives: bool,
    /// A panel for each.
    pub columns: Vec<DescribedColumn>,
}

/// One question or measure.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DescribedColumn {
    /// Its name in the outcomes.
    pub column: String,
    /// What readers see.
    pub label: String,
    /// The groups of each stratum, then the pooled ones.
    pub groups: Vec<DescribedGroup>,
    /// Why it has no groups.
    pub problem: Option<String>,
}

/// One group's values. Each member counts in exactly one of `n`, `no_answer`, `off_scale` and `excluded`.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DescribedGroup {
    /// Its stratum, if it is limited to one.
    pub stratum: Option<String>,
    /// Its condition, if it is limited to one.
    pub condition: Option<String>,
    /// Members who are shown.
    pub n: usize,
    /// Members without a value.
    pub no_answer: usize,
    /// Members with a value that the scale does not have.
    pub off_scale: usize,
    /// Members whom the study excludes.
    pub excluded: usize,
    /// The members in each category, or for boxes those above each threshold.
    pub counts: Vec<usize>,
    /// The numbers of a box.
    pub values: Option<Group>,
    /// For pairs, each member's number, in the same order in every column.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub by_member: Vec<Option<f64>>,
}

impl Description {
    /// A lone column needs no heading besides the title.
    pub(crate) fn heading<'a>(&self, column: &'a DescribedColumn) -> Option<&'a str> {
        let adds_nothing =
            [Some(&self.title), Some(&column.column), self.axis.as_ref()].contains(&Some(&column.label));
        (self.columns.len() > 1 || !adds_nothing).then_some(&column.label)
    }
}

impl DescribedColumn {
    pub(crate) fn pooled(&self) -> impl Iterator<Item = &DescribedGroup> {
        self.groups.iter().filter(|group| group.stratum.is_none())
    }

    /// The label of each group's row.
    pub(crate) fn labels(&self) -> Vec<String> {
        let stratified = self.groups.iter().any(|group| group.stratum.is_some());
        let label = |group: &DescribedGroup| match (
            group.stratum.as_deref().or(stratified.then_some("Pooled")),
            &group.condition,
        ) {
            (Some(stratum), Some(condition)) => format!("{stratum} · {condition}"),
            (Some(stratum), None) => stratum.to_owned(),
            (None, _) => group.name().to_owned(),
        };
        self.groups.iter().map(label).collect()
    }

    /// Who is not shown, if anybody.
    pub(crate) fn left_out(&self) -> Option<String> {
        if self.problem.is_some() {
            return Some("everyone, because the column cannot be drawn".to_owned());
        }
        let total = |of: fn(&DescribedGroup) -> usize| self.pooled().map(of).sum::<usize>();
        let reasons = [
            (total(|group| group.no_answer), "without a value"),
            (total(|group| group.off_scale), "outside the scale"),
            (total(|group| group.excluded), "excluded"),
        ];
        let given =
            reasons.iter().filter(|(count, _)| *count > 0).map(|(count, why)| format!("{count} {why}"));
        Some(given.collect::<Vec<_>>().join(", ")).filter(|text| !text.is_empty())
    }
}

impl DescribedGroup {
    pub(crate) fn name(&self) -> &str {
        self.condition.as_deref().unwrap_or("everyone")
    }
}
