//! What each cell is to this rule.

use rustc_hash::FxHashMap;
use sheetlab_model::Value;
use sheetlab_workbook::{
    Cell, CellRef,
    formula::{Expr, ExprKind, FormulaKind},
};

use super::fingerprint;
use crate::rules::{Inspected, inspected::is_blank_text};

/// What the copies of a formula share.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Pattern(u64);

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Content {
    Formula(Pattern),
    /// A number, or arithmetic on numbers alone such as `=45+31`.
    Typed(f64),
    /// A label, or anything else that ends a block.
    Other,
}

pub(super) struct Grid<'a> {
    pub inspected: &'a Inspected<'a>,
    contents: FxHashMap<CellRef, Content>,
}

impl<'a> Grid<'a> {
    pub fn new(inspected: &'a Inspected<'a>) -> Self {
        let content = |(at, value): (CellRef, &Value)| {
            let cell = inspected.book.cell(at)?;
            let pivots = &inspected.book.sheet(at.sheet).pivot_tables;
            if pivots.iter().any(|pivot| pivot.contains(at.position)) {
                return Some((at, Content::Other));
            }
            (cell.formula.is_some() || !is_blank_text(value)).then(|| (at, content(cell, value)))
        };
        Self { inspected, contents: inspected.values().filter_map(content).collect() }
    }

    /// `None` for a cell that is empty or holds only spaces.
    pub fn content(&self, at: CellRef) -> Option<Content> {
        self.contents.get(&at).copied()
    }
}

fn content(cell: &Cell, value: &Value) -> Content {
    let is_calculated = |node: &Expr| matches!(node.kind, ExprKind::Reference(_) | ExprKind::Call(..));
    if let Some(formula) = &cell.formula {
        match (formula.kind(), formula.tree()) {
            (FormulaKind::Plain, Ok(tree)) if tree.nodes().any(is_calculated) => {
                return Content::Formula(Pattern(fingerprint::of_copies(tree)));
            }
            (FormulaKind::Plain, Ok(_)) => {}
            _ => return Content::Other,
        }
    }
    match value {
        Value::Number(number) => Content::Typed(*number),
        _ => Content::Other,
    }
}
