//! How a formula is built, whatever cells it points at.

use rustc_hash::FxHashMap;
use sheetlab_model::Value;
use sheetlab_workbook::{
    CellRef, Workbook,
    formula::{BinaryOp, Expr, ExprKind},
};

use super::wording::Wording;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Token {
    Function(String),
    Operator(BinaryOp),
    /// A number, or one word of a text.
    Literal(String),
    Reference,
}

/// Functions that people use for one another, rightly or not.
const FAMILIES: [&[&str]; 7] = [
    &["SUMIF", "SUMIFS"],
    &["COUNTIF", "COUNTIFS"],
    &["AVERAGEIF", "AVERAGEIFS"],
    &["COUNT", "COUNTA"],
    &["STDEV", "STDEV.S", "STDEV.P", "STDEVP"],
    &["VAR", "VAR.S", "VAR.P", "VARP"],
    &["VLOOKUP", "HLOOKUP", "XLOOKUP", "LOOKUP"],
];

impl Token {
    fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Function(a), Self::Function(b)) if a != b => {
                FAMILIES.iter().any(|family| family.contains(&a.as_str()) && family.contains(&b.as_str()))
            }
            _ => self == other,
        }
    }
}

/// The tokens of a formula, parents first; none for a constant.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Shape(Vec<Token>);

impl Shape {
    pub fn of(book: &Workbook, cell: CellRef) -> Self {
        let tree = book.cell(cell).and_then(|cell| cell.formula.as_ref()?.tree().ok());
        let mut tokens = Vec::new();
        for node in tree.into_iter().flat_map(|tree| tree.nodes()) {
            match &node.kind {
                // LibreOffice saves the constants TRUE and FALSE as calls.
                ExprKind::Call(name, _) if name == "TRUE" || name == "FALSE" => {
                    tokens.push(Token::Literal(name.clone()))
                }
                ExprKind::Call(name, _) => tokens.push(Token::Function(name.clone())),
                ExprKind::Binary(op, ..) => tokens.push(Token::Operator(*op)),
                ExprKind::Constant(Value::Text(text)) => {
                    tokens.extend(
                        Wording::new(text)
                            .iter()
                            .flat_map(Wording::words)
                            .map(|word| Token::Literal(word.into())),
                    );
                }
                // The same text as below, which is slow to find for any number.
                ExprKind::Constant(Value::Number(number)) if number.fract() == 0.0 && number.abs() < 1e15 => {
                    tokens.push(Token::Literal((*number as i64).to_string()))
                }
                ExprKind::Constant(value) => tokens.push(Token::Literal(value.to_string())),
                ExprKind::Reference(_) => tokens.push(Token::Reference),
                _ => {}
            }
        }
        Self(tokens)
    }

    /// Whether the formula of a cell [keeps](Self::is_kept_in) this shape. `known` has the answers for shared formulas.
    pub fn is_kept_at(
        &self,
        book: &Workbook,
        cell: CellRef,
        known: &mut FxHashMap<*const Expr, bool>,
    ) -> bool {
        let tree = book.cell(cell).and_then(|cell| cell.formula.as_ref()?.tree().ok());
        tree.is_some_and(|tree| *known.entry(tree).or_insert_with(|| self.is_kept_in(&Self::of(book, cell))))
    }

    fn actions(&self) -> impl Iterator<Item = &Token> {
        self.0.iter().filter(|token| matches!(token, Token::Function(_) | Token::Operator(_)))
    }

    fn has(&self, token: &Token) -> bool {
        self.0.iter().any(|own| own.is_like(token))
    }

    /// Whether it does more than repeat a cell or a constant.
    pub fn calculates(&self) -> bool {
        self.actions().next().is_some()
    }

    pub fn computes_references(&self) -> bool {
        self.0
            .iter()
            .any(|token| matches!(token, Token::Function(name) if name == "OFFSET" || name == "INDIRECT"))
    }

    /// Whether `other` has every function and operator of this one, and at most functions such as ROUND on top.
    pub fn is_kept_in(&self, other: &Self) -> bool {
        // Without a function, the constants are all that tells a cost per year from a cost per quarter.
        let has_function = self.0.iter().any(|token| matches!(token, Token::Function(_)));
        !other.0.is_empty()
            && self
                .0
                .iter()
                .all(|token| other.has(token) || (has_function && matches!(token, Token::Literal(_))))
            && other.actions().all(|token| matches!(token, Token::Function(_)) || self.0.contains(token))
    }

    /// Whether both have a function or operator in common, or neither needs one.
    pub fn overlaps(&self, other: &Self) -> bool {
        !self.calculates() || self.actions().any(|token| other.has(token))
    }

    /// The share of functions, operators and literals that both have.
    pub fn likeness(&self, other: &Self) -> f64 {
        let own = |shape: &Self| {
            Vec::from_iter(shape.0.iter().filter(|token| **token != Token::Reference).cloned())
        };
        let (ours, mut theirs) = (own(self), own(other));
        let total = ours.len() + theirs.len();
        let take = |token: &&Token| {
            theirs
                .iter()
                .position(|other| other.is_like(token))
                .map(|index| theirs.swap_remove(index))
                .is_some()
        };
        if total == 0 { 1.0 } else { 2.0 * ours.iter().filter(take).count() as f64 / total as f64 }
    }
}
