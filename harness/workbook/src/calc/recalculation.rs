//! Every formula of a workbook, calculated and compared with its saved value.

use rustc_hash::FxHashSet;
use serde::Serialize;
use sheetlab_model::{Address, ErrorValue, Value};

use super::{Calculator, Unsupported, audit::agrees, graph::Key};
use crate::{CellRef, Workbook};

/// How a workbook's calculated values compare with its saved ones. Each formula is counted under one heading.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Recalculation {
    /// The cells that a formula fills.
    pub formulas: usize,
    /// Those that give their saved value: numbers to 1e-9, relative, and any error for any error.
    pub equal: usize,
    /// Those that have no saved value, or call the clock or chance and keep it.
    pub volatile: usize,
    /// Those that give another value.
    pub different: Vec<Difference>,
    /// Those that cannot be calculated. Here each dependent is listed as itself, and its reason names the root.
    pub unsupported: Vec<Unsupported>,
}

/// A formula that does not give its saved value.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The cell.
    pub cell: Address,
    /// The value in the file.
    pub saved: Value,
    /// The value that sheetlab calculates.
    pub calculated: Value,
}

/// Calculates every formula, and compares it with the value that the file saved.
pub fn recalculate(book: &Workbook) -> Recalculation {
    let mut calculator = Calculator::new(book);
    let values: Vec<_> = book.formulas().map(|(cell, _)| calculator.value(cell)).collect();
    let volatile: FxHashSet<_> =
        calculator.volatile.iter().map(|&id| calculator.graph.nodes[id].key).collect();

    let mut report = Recalculation { formulas: values.len(), ..Recalculation::default() };
    for ((at, formula), value) in book.formulas().zip(values) {
        let first = CellRef { position: formula.anchor(at.position), ..at };
        let saved = book.cell(at).map(|cell| cell.value.clone()).unwrap_or_default();
        let unsupported = |reason| Unsupported { cell: book.address(at), reason };
        match value {
            _ if volatile.contains(&Key::Cell(at)) || volatile.contains(&Key::Array(first)) => {
                report.volatile += 1
            }
            Err(cause) if cause.cell == book.address(at) => report.unsupported.push(cause),
            Err(cause) => report
                .unsupported
                .push(unsupported(format!("it depends on {}: {}", cause.cell, cause.reason))),
            Ok(calculated) if saved != Value::Empty && agrees(&saved, &calculated) => report.equal += 1,
            Ok(Value::Error(ErrorValue::Circular)) => {
                report.unsupported.push(unsupported("it is on a circular reference, or reads one".into()));
            }
            Ok(_) if saved == Value::Empty => report.volatile += 1,
            Ok(calculated) => report.different.push(Difference { cell: book.address(at), saved, calculated }),
        }
    }
    report
}
