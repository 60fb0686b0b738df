//! The mutants of the chosen cells.

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde::Serialize;
use sheetlab_fault_seeds::{Mutant, Operator, mutation::Alteration};
use sheetlab_model::Address;
use sheetlab_workbook::{CellRef, Workbook};

/// A mutant as results name it.
#[derive(Serialize)]
pub struct Listed {
    pub cell: Address,
    pub operator: Operator,
    /// Without the leading `=`; empty for a deleted formula.
    pub formula: String,
    #[serde(skip)]
    pub at: CellRef,
    #[serde(skip)]
    pub alteration: Alteration,
}

pub fn mutants(book: &Workbook, cells: &BTreeSet<CellRef>) -> Vec<Listed> {
    let listed = |mutant: Mutant| Listed {
        cell: book.address(mutant.cell),
        operator: mutant.operator,
        formula: mutant.content.formula_text(),
        at: mutant.cell,
        alteration: Alteration::from(&mutant),
    };
    cells.par_iter().flat_map_iter(|&cell| sheetlab_fault_seeds::mutants(book, cell)).map(listed).collect()
}
