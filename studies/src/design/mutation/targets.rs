//! Which cells are worth mutating.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, anyhow, ensure};
use serde::Serialize;
use sheetlab_model::{Address, Role};
use sheetlab_workbook::{Calculator, CellRef, Workbook, formula::ExprKind};

use crate::study::Task;

/// The cells to mutate, and what was left out.
#[derive(Serialize)]
pub struct Targets {
    #[serde(skip)]
    pub cells: BTreeSet<CellRef>,
    /// Every formula that may feed an output, sampled or not.
    #[serde(skip)]
    pub formulas: Vec<CellRef>,
    pub formulas_feeding_no_output: usize,
    pub sampled_blocks: usize,
    pub cells_left_out_of_blocks: usize,
}

impl Targets {
    /// Those of the solution, which must be fit to calculate.
    pub fn of(task: &Task, most: usize) -> Result<Self> {
        let file = &task.workbooks.solution;
        let placed = task.at_addresses(&file.book);
        let cells = |role| placed.cells_with(role).map(|(_, at)| at);
        let outputs = Vec::from_iter(cells(Role::Output));
        Calculator::new(&file.book).audit(&outputs).map_err(|doubt| {
            anyhow!("{} cannot be mutated, since {doubt}; `sheetlab recalc` lists such cells", file.name)
        })?;
        Ok(Self::new(&file.book, &cells(Role::Input).collect(), &outputs, most))
    }

    /// Keeps one sheet, or one cell as `Sheet1!B4`.
    pub fn narrow(&mut self, book: &Workbook, target: &str) -> Result<()> {
        let (sheet, cell) =
            (book.sheet_named(target), target.parse::<Address>().ok().and_then(|at| book.find(&at)));
        let is_meant = |own: &CellRef| Some(own.sheet) == sheet || Some(*own) == cell;
        self.formulas.retain(is_meant);
        ensure!(
            !self.formulas.is_empty(),
            "`{target}` has no formula that an output reads; name a sheet of the solution, or a cell as Sheet1!B4"
        );
        self.cells.retain(is_meant);
        // The sample may have passed over it.
        self.cells.extend(cell);
        Ok(())
    }

    /// Of a block of copied formulas or a column of data, `most` cells are taken, evenly spaced, and as many of its outputs.
    pub fn new(book: &Workbook, inputs: &BTreeSet<CellRef>, outputs: &[CellRef], most: usize) -> Self {
        let mut feeding = book.cone(outputs.iter().copied());
        if feeding.iter().any(|&cell| reaches_unnamed_cells(book, cell)) {
            feeding.extend(book.cone(book.formulas().map(|(cell, _)| cell)));
        }
        feeding.retain(|cell| !inputs.contains(cell));
        let (formulas, others): (Vec<_>, Vec<_>) =
            book.formulas().map(|(cell, _)| cell).partition(|cell| feeding.contains(cell));
        let (mut cells, mut sampled_blocks) = (BTreeSet::new(), 0);
        let outputs = BTreeSet::from_iter(outputs);
        for block in blocks(book, &feeding) {
            sampled_blocks += usize::from(block.len() > most);
            let graded = Vec::from_iter(block.iter().copied().filter(|cell| outputs.contains(cell)));
            for copies in [block, graded] {
                cells.extend(spread(copies.len(), most).map(|index| copies[index]));
            }
        }
        Self {
            formulas_feeding_no_output: others.len(),
            cells_left_out_of_blocks: feeding.len() - cells.len(),
            sampled_blocks,
            formulas,
            cells,
        }
    }
}

/// In a large workbook each mutant takes long, and further copies of a formula tell little that is new.
pub fn usual_sample(book: &Workbook) -> usize {
    const MOST_FORMULAS_OF_SMALL: usize = 1_000;
    if book.formulas().count() <= MOST_FORMULAS_OF_SMALL { 50 } else { 10 }
}

/// At most `most` of the places below `count`, evenly spaced from the first to the last.
pub fn spread(count: usize, most: usize) -> impl Iterator<Item = usize> {
    let taken = count.min(most);
    (0..taken).map(move |step| step * (count - 1) / (taken - 1).max(1))
}

/// Whether a formula works out for itself which cells it reads.
pub fn reaches_unnamed_cells(book: &Workbook, cell: CellRef) -> bool {
    let tree = book.tree(cell);
    tree.into_iter()
        .flat_map(|tree| tree.nodes())
        .any(|node| matches!(&node.kind, ExprKind::Call(name, _) if name == "OFFSET" || name == "INDIRECT"))
}

/// A cell joins the block of the last cell above it if both are constants or copies, or else that of a copy before it.
fn blocks(book: &Workbook, cells: &BTreeSet<CellRef>) -> Vec<Vec<CellRef>> {
    let tree = |cell| book.cell(cell).and_then(|cell| cell.formula.as_ref()).map(|formula| formula.tree());
    let (mut blocks, mut above, mut before) = (Vec::<Vec<CellRef>>::new(), HashMap::new(), None);
    for &cell in cells {
        let column = (cell.sheet, cell.position.column);
        let candidates =
            above.get(&column).copied().into_iter().chain(before.filter(|_| tree(cell).is_some()));
        let mut alike = candidates.filter(|&block: &usize| {
            let first = blocks[block][0];
            first.sheet == cell.sheet && tree(first) == tree(cell)
        });
        let block = alike.next().unwrap_or(blocks.len());
        if block == blocks.len() {
            blocks.push(Vec::new());
        }
        blocks[block].push(cell);
        above.insert(column, block);
        before = Some(block);
    }
    blocks
}
