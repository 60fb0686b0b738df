//! The kinds of cause, and their words.

use crate::Operator;

/// What went wrong in the likely faulty cells.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum CauseKind {
    /// A seeded fault is still there.
    SeededFault,
    /// An input was not found.
    AbsentInput,
    /// An output was not found.
    AbsentOutput,
    /// A lookup's index is still the handout's, and picks the wrong row or column.
    StaleIndex,
    /// A lookup's index is wrong in another way.
    WrongIndex,
    /// A range ends before cells that belong in it.
    ShortRange,
    /// A cell is as in the handout, and the tasks change it.
    StaleCell,
    /// A typed value differs from the solution's.
    WrongConstant,
    /// A number is stored as text.
    NumberAsText,
    /// A value is typed where the solution calculates.
    TypedResult,
    /// A cell that is read is empty.
    EmptyCell,
    /// A formula reads itself.
    Circular,
    /// A formula leaves out a cell that it needs.
    MissingTerm,
    /// A formula takes in a cell too many, or one twice.
    ExtraTerm,
    /// A formula reads another cell than it should.
    WrongReference,
    /// An operator or a function is wrong.
    WrongOperation,
    /// A comparison or a criterion is wrong.
    WrongCondition,
    /// A formula is like the solution's, and the long ranges that it reads hold other values.
    OtherData,
    /// A formula is wrong, and it is not known how.
    WrongFormula,
}

impl CauseKind {
    /// Its name in tables.
    pub fn name(self) -> &'static str {
        self.words()[0]
    }

    /// What a participant did, to follow a count: "12 left a lookup index stale".
    pub fn deed(self) -> &'static str {
        self.words()[1]
    }

    /// A sentence for the participant, which tells no value and no formula.
    pub fn hint(self) -> &'static str {
        self.words()[2]
    }

    #[rustfmt::skip]
    fn words(self) -> [&'static str; 3] {
        match self {
            Self::SeededFault => ["seeded-fault", "left a seeded fault in place",
                "A fault that was in the workbook you were given is still there."],
            Self::AbsentInput => ["absent-input", "left out an input",
                "An input that the results need was not found."],
            Self::AbsentOutput => ["absent-output", "left out an output",
                "A result that was asked for was not found."],
            Self::StaleIndex => ["stale-index", "left a lookup index stale",
                "The index of a lookup is still as you were given it, and no longer picks the right row or column."],
            Self::WrongIndex => ["wrong-index", "gave a lookup a wrong index",
                "The index of a lookup picks the wrong row or column."],
            Self::ShortRange => ["short-range", "left a range too short",
                "A range ends before cells that belong in it."],
            Self::StaleCell => ["stale-cell", "left a cell unchanged that the tasks change",
                "This is still as you were given it, and the tasks call for a change."],
            Self::WrongConstant => ["wrong-constant", "typed a wrong value",
                "A typed value is wrong."],
            Self::NumberAsText => ["number-as-text", "stored a number as text",
                "A number is stored as text."],
            Self::TypedResult => ["typed-result", "typed a value in place of a formula",
                "A typed value stands where a formula is needed, so it does not follow the inputs."],
            Self::EmptyCell => ["empty-cell", "left a cell empty",
                "A cell that a formula reads is empty."],
            Self::Circular => ["circular-reference", "made a circular reference",
                "A formula reads its own result."],
            Self::MissingTerm => ["missing-term", "left a cell out of a formula",
                "A formula leaves out a cell that it needs."],
            Self::ExtraTerm => ["extra-term", "took a cell too many into a formula",
                "A formula takes in a cell too many, or the same cell twice."],
            Self::WrongReference => ["wrong-reference", "referred to a wrong cell",
                "A formula reads another cell than it should."],
            Self::WrongOperation => ["wrong-operation", "used a wrong operator or function",
                "A formula has a wrong operator or function."],
            Self::WrongCondition => ["wrong-condition", "got a condition wrong",
                "A comparison or a criterion is wrong. Try values at its edge."],
            Self::OtherData => ["other-data", "calculated from other data",
                "The data that a formula reads are not those of the task."],
            Self::WrongFormula => ["wrong-formula", "wrote another wrong formula",
                "A formula gives a wrong result."],
        }
    }

    /// The slip that a repair by this operator undoes.
    pub(super) fn repaired_by(operator: Operator) -> Self {
        use Operator::*;
        match operator {
            Abs | Uoi | Aor | Ffr => Self::WrongOperation,
            Ror | Lcr | CriterionBoundary => Self::WrongCondition,
            Crp | Crr => Self::WrongConstant,
            Rfr | Rrr | RowOff | LostDollar => Self::WrongReference,
            Crs | Nrs => Self::ExtraTerm,
            Cre => Self::ShortRange,
            Nre | TermTwice => Self::MissingTerm,
            StaleIndex | WhiteIndex => Self::WrongIndex,
            Rcr | Fdl | Frc | NumberAsText | FilledDown => Self::WrongFormula,
        }
    }
}
