//! The fault operators, one in each file. They splice the text of a formula, so the rest stays as it was typed.

mod abs;
mod aor;
mod cre;
mod criterion_boundary;
mod crp;
mod crr;
mod crs;
mod fdl;
mod ffr;
pub(crate) mod filled_down;
mod frc;
mod lcr;
mod lost_dollar;
mod nre;
mod nrs;
mod number_as_text;
mod pointer;
mod rcr;
mod rfr;
mod ror;
mod row_off;
mod rrr;
mod site;
mod stale_index;
mod term_twice;
#[cfg(test)]
pub(crate) mod tests;
mod uoi;
pub(crate) mod white_index;

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
pub(crate) use site::Site;

use crate::Content;

/// A kind of fault: first Abraham and Erwig's mutation operators, then slips that people make.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "&str", try_from = "String")]
#[non_exhaustive]
pub enum Operator {
    /// Takes the absolute value of a number that is read, or of the result.
    Abs,
    /// Puts a minus before a number that is read or before the result, or `NOT` around a condition.
    Uoi,
    /// Types another arithmetic operator.
    Aor,
    /// Types another comparison.
    Ror,
    /// Swaps `AND` and `OR`, or drops a `NOT`.
    Lcr,
    /// Changes a constant.
    Crp,
    /// Reads a nearby cell in place of a number.
    Crr,
    /// Types the value of a cell in place of the reference to it.
    Rcr,
    /// Points a reference at a neighbour with the same kind of value, or at the next cell that the formula reads.
    Rfr,
    /// Deletes a formula.
    Fdl,
    /// Types the value of a formula over it.
    Frc,
    /// Shrinks a range by a row or a column.
    Crs,
    /// Leaves out an item of a list, or a term of a sum.
    Nrs,
    /// Grows a range by a row or a column.
    Cre,
    /// Adds a neighbouring cell to a list or a sum.
    Nre,
    /// Moves a range, or one cell of a list, by a row or a column.
    Rrr,
    /// Calls a related function that takes the same arguments.
    Ffr,
    /// Counts a term of a sum twice.
    TermTwice,
    /// Points a reference one row too high or too low.
    RowOff,
    /// Lets a reference drift as if its `$` had been missing when the formula was filled.
    LostDollar,
    /// Makes a lookup's index one too low or too high, as after a column was inserted or deleted.
    StaleIndex,
    /// Swaps `<` and `<=`, or `>` and `>=`, inside a criterion.
    CriterionBoundary,
    /// Stores a typed number as text, or puts quotes around a number that is compared.
    NumberAsText,
    /// Makes a lookup read a stale index from a cell with a white font.
    WhiteIndex,
    /// Makes one slip in a formula and fills it down over the copies below.
    FilledDown,
}

impl Operator {
    /// All of them, in order. The last two change several cells, so they make faults but no mutants.
    pub const ALL: [Self; 25] = [
        Self::Abs,
        Self::Uoi,
        Self::Aor,
        Self::Ror,
        Self::Lcr,
        Self::Crp,
        Self::Crr,
        Self::Rcr,
        Self::Rfr,
        Self::Fdl,
        Self::Frc,
        Self::Crs,
        Self::Nrs,
        Self::Cre,
        Self::Nre,
        Self::Rrr,
        Self::Ffr,
        Self::TermTwice,
        Self::RowOff,
        Self::LostDollar,
        Self::StaleIndex,
        Self::CriterionBoundary,
        Self::NumberAsText,
        Self::WhiteIndex,
        Self::FilledDown,
    ];

    /// Its name in study files and tables.
    pub fn name(self) -> &'static str {
        self.definition().0
    }

    /// What it does, as a sentence without a full stop.
    pub fn description(self) -> &'static str {
        self.definition().1
    }

    /// A label for a figure. The literature's abbreviations say nothing to other readers, so they come with words.
    pub fn label(self) -> String {
        let words = match self {
            Self::Abs => "absolute value",
            Self::Uoi => "negated",
            Self::Aor => "wrong operator",
            Self::Ror => "wrong comparison",
            Self::Lcr => "wrong logic",
            Self::Crp => "wrong constant",
            Self::Crr => "cell for a constant",
            Self::Rcr => "constant for a cell",
            Self::Rfr => "wrong reference",
            Self::Fdl => "formula deleted",
            Self::Frc => "formula typed over",
            Self::Crs => "range too short",
            Self::Nrs => "term left out",
            Self::Cre => "range too long",
            Self::Nre => "term added",
            Self::Rrr => "range moved",
            Self::Ffr => "wrong function",
            _ => return self.name().to_owned(),
        };
        format!("{words} ({})", self.name())
    }

    pub(crate) fn contents(self, site: &Site) -> Vec<Content> {
        self.definition().2(site)
    }

    fn definition(self) -> (&'static str, &'static str, Mutate) {
        match self {
            Self::Abs => ("ABS", abs::DESCRIPTION, abs::mutate),
            Self::Uoi => ("UOI", uoi::DESCRIPTION, uoi::mutate),
            Self::Aor => ("AOR", aor::DESCRIPTION, aor::mutate),
            Self::Ror => ("ROR", ror::DESCRIPTION, ror::mutate),
            Self::Lcr => ("LCR", lcr::DESCRIPTION, lcr::mutate),
            Self::Crp => ("CRP", crp::DESCRIPTION, crp::mutate),
            Self::Crr => ("CRR", crr::DESCRIPTION, crr::mutate),
            Self::Rcr => ("RCR", rcr::DESCRIPTION, rcr::mutate),
            Self::Rfr => ("RFR", rfr::DESCRIPTION, rfr::mutate),
            Self::Fdl => ("FDL", fdl::DESCRIPTION, fdl::mutate),
            Self::Frc => ("FRC", frc::DESCRIPTION, frc::mutate),
            Self::Crs => ("CRS", crs::DESCRIPTION, crs::mutate),
            Self::Nrs => ("NRS", nrs::DESCRIPTION, nrs::mutate),
            Self::Cre => ("CRE", cre::DESCRIPTION, cre::mutate),
            Self::Nre => ("NRE", nre::DESCRIPTION, nre::mutate),
            Self::Rrr => ("RRR", rrr::DESCRIPTION, rrr::mutate),
            Self::Ffr => ("FFR", ffr::DESCRIPTION, ffr::mutate),
            Self::TermTwice => ("term-twice", term_twice::DESCRIPTION, term_twice::mutate),
            Self::RowOff => ("row-off", row_off::DESCRIPTION, row_off::mutate),
            Self::LostDollar => ("lost-dollar", lost_dollar::DESCRIPTION, lost_dollar::mutate),
            Self::StaleIndex => ("stale-index", stale_index::DESCRIPTION, stale_index::mutate),
            Self::CriterionBoundary => {
                ("criterion-boundary", criterion_boundary::DESCRIPTION, criterion_boundary::mutate)
            }
            Self::NumberAsText => ("number-as-text", number_as_text::DESCRIPTION, number_as_text::mutate),
            Self::WhiteIndex => ("white-index", white_index::DESCRIPTION, |_| Vec::new()),
            Self::FilledDown => ("filled-down", filled_down::DESCRIPTION, |_| Vec::new()),
        }
    }
}

type Mutate = fn(&Site) -> Vec<Content>;

/// A name that no operator has.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("there is no operator `{0}`; the operators are {names}", names = Operator::ALL.map(Operator::name).join(", "))]
pub struct UnknownOperator(String);

impl FromStr for Operator {
    type Err = UnknownOperator;

    fn from_str(text: &str) -> Result<Self, UnknownOperator> {
        let name = text.trim().replace([' ', '_'], "-");
        let found = Self::ALL.into_iter().find(|operator| operator.name().eq_ignore_ascii_case(&name));
        found.ok_or_else(|| UnknownOperator(text.to_owned()))
    }
}

impl TryFrom<String> for Operator {
    type Error = UnknownOperator;

    fn try_from(text: String) -> Result<Self, UnknownOperator> {
        text.parse()
    }
}

impl From<Operator> for &str {
    fn from(operator: Operator) -> Self {
        operator.name()
    }
}

impl fmt::Display for Operator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
