//! The static rules, which need nothing but the workbook.
//!
//! `docs/rules.md` is generated from the comment that opens each rule's file, and from those of its options.

mod broken_pattern;
mod constant_in_formula;
mod empty_reference;
mod error_value;
mod formula_complexity;
mod guide;
mod hidden_content;
mod inspected;
mod near_texts;
mod one_among_others;
mod reading_direction;
mod repeated_reference;
mod sets;
mod similar_text;
mod unused_value;

use serde::{Deserialize, Serialize};
use sheetlab_model::{Finding, RuleId, Severity};
use sheetlab_workbook::{CellRef, Workbook};

use self::inspected::Inspected;
pub use self::{guide::Guide, sets::RulesError};

/// A rule. The value holds its options.
trait Rule {
    const SEVERITY: Severity;
    const GUIDE: Guide;

    /// The options that the set `all` has.
    fn recommended() -> Self;

    /// At most one complaint for each cell, in any order.
    fn check(&self, inspected: &Inspected) -> Vec<Complaint>;
}

/// The part of a [`Finding`] that differs from cell to cell.
struct Complaint {
    cell: CellRef,
    message: String,
    subject: String,
}

impl Complaint {
    fn new(cell: CellRef, message: String) -> Self {
        Self { cell, message, subject: String::new() }
    }
}

/// Each line gives a rule's module, and the name that its type shares with its [`RuleId`].
macro_rules! rules {
    ($($module:ident::$rule:ident,)*) => {
        /// Which static rules run, and with which options. The default is none.
        ///
        /// It is parsed from the name of a set or from rule ids with commas between them. It is stored with
        /// every option spelt out, so a handout keeps its meaning when the set `all` changes.
        #[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case", deny_unknown_fields)]
        pub struct Rules {
            $(
                #[serde(skip_serializing_if = "Option::is_none")]
                $module: Option<$module::$rule>,
            )*
        }

        impl Rules {
            /// Every static rule.
            pub const IDS: &[RuleId] = &[$(RuleId::$rule),*];

            /// The rules that run.
            pub fn ids(&self) -> impl Iterator<Item = RuleId> + use<> {
                [$(self.$module.as_ref().map(|_| RuleId::$rule)),*].into_iter().flatten()
            }

            fn recommended(ids: &[RuleId]) -> Self {
                Self { $($module: ids.contains(&RuleId::$rule).then($module::$rule::recommended)),* }
            }

            fn run(&self, inspected: &Inspected) -> Vec<(CellRef, Finding)> {
                let mut found = Vec::new();
                $(found.extend(self.$module.iter().flat_map(|rule| findings(RuleId::$rule, rule, inspected)));)*
                found
            }
        }

        fn static_guide(id: RuleId) -> Option<Guide> {
            match id {
                $(RuleId::$rule => Some($module::$rule::GUIDE),)*
                _ => None,
            }
        }
    };
}

rules! {
    formula_complexity::FormulaComplexity,
    constant_in_formula::ConstantInFormula,
    reading_direction::ReadingDirection,
    repeated_reference::RepeatedReference,
    unused_value::UnusedValue,
    empty_reference::EmptyReference,
    one_among_others::OneAmongOthers,
    similar_text::SimilarText,
    error_value::ErrorValue,
    hidden_content::HiddenContent,
    broken_pattern::BrokenPattern,
}

impl Rules {
    /// Whether no rule runs.
    pub fn is_empty(&self) -> bool {
        self.ids().next().is_none()
    }

    /// The findings, sheet by sheet in reading order, and at most one for each rule and cell.
    ///
    /// Formulas without a saved value are calculated.
    pub fn check(&self, book: &Workbook) -> Vec<Finding> {
        if self.is_empty() {
            return Vec::new();
        }
        let mut found = self.run(&Inspected::new(book));
        found.sort_by_key(|(cell, finding)| (*cell, finding.rule));
        found.into_iter().map(|(_, finding)| finding).collect()
    }
}

fn findings<R: Rule>(id: RuleId, rule: &R, inspected: &Inspected) -> Vec<(CellRef, Finding)> {
    let finding = |Complaint { cell, message, subject }| {
        let mut finding = Finding::new(id, inspected.book.address(cell), R::SEVERITY, message);
        finding.subject = subject;
        (cell, finding)
    };
    rule.check(inspected).into_iter().map(finding).collect()
}

/// "a", "a and b" or "a, b and c", without repeats and cut short after a few.
fn listed(items: impl IntoIterator<Item = String>) -> Option<String> {
    const MOST: usize = 5;
    let mut distinct = Vec::new();
    for item in items {
        if distinct.contains(&item) {
            continue;
        }
        if distinct.len() == MOST {
            distinct.push("others".into());
            break;
        }
        distinct.push(item);
    }
    let last = distinct.pop()?;
    Some(if distinct.is_empty() { last } else { format!("{} and {last}", distinct.join(", ")) })
}

/// A user's text in quotes, cut short if it is long.
fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("“{}…”", &text[..end]),
        None => format!("“{text}”"),
    }
}
