//! Which cells can affect which, among those that the checked cells depend on.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    ops::RangeInclusive,
    rc::Rc,
};

use rustc_hash::{FxHashMap, FxHashSet};
use sheetlab_workbook::{
    CellRef, Region, Workbook,
    formula::{BinaryOp, Expr, ExprKind, Formula, FormulaKind, Reference, UnaryOp},
};

use super::{Problem, work::Work};

pub type Cells = FxHashSet<CellRef>;

pub struct Flow<'a> {
    pub book: &'a Workbook,
    pub work: &'a Work,
    /// The checked cells and all that they may depend on.
    pub cells: BTreeSet<CellRef>,
    formulas: FxHashMap<CellRef, Reads>,
    /// Empty cells that may be given a value.
    blanks: BTreeSet<CellRef>,
    cell_readers: FxHashMap<CellRef, Vec<CellRef>>,
    range_readers: BTreeMap<Region, Vec<CellRef>>,
    roaming: Vec<CellRef>,
    readers: RefCell<FxHashMap<CellRef, Rc<[CellRef]>>>,
}

pub struct Reads {
    pub regions: Vec<Region>,
    /// Whether it may read cells that it does not name, as `OFFSET` does.
    pub roams: bool,
    /// The work of calculating it once.
    pub cost: usize,
}

/// Some cells and all that they affect.
pub struct Reach {
    /// Each cell comes after those that it reads, unless they form a cycle.
    pub order: Vec<CellRef>,
    pub cost: usize,
}

/// The cells from a region's first to its last in reading order, which include some beside it.
pub fn rows_of(region: Region) -> RangeInclusive<CellRef> {
    let corner = |position| CellRef { sheet: region.sheet, position };
    corner(region.area.first)..=corner(region.area.last)
}

pub fn formula_in(book: &Workbook, cell: CellRef) -> Option<&Formula> {
    book.cell(cell)?.formula.as_ref()
}

/// The formula of the cell so many rows and columns away, unless it is an array formula.
pub fn formula_beside(book: &Workbook, cell: CellRef, (rows, columns): (i32, i32)) -> Option<&Formula> {
    let formula = formula_in(book, CellRef { position: cell.position.offset(rows, columns)?, ..cell })?;
    (formula.kind() == FormulaKind::Plain && formula.tree().is_ok()).then_some(formula)
}

/// Whether the cell lies between two copies of one formula.
pub fn is_between_copies(book: &Workbook, cell: CellRef) -> bool {
    let tree = |step| formula_beside(book, cell, step)?.tree().ok();
    [(1, 0), (0, 1)].into_iter().any(|(rows, columns)| {
        tree((rows, columns)).is_some_and(|after| tree((-rows, -columns)) == Some(after))
    })
}

fn roams(book: &Workbook, tree: &Expr, cell: CellRef, names_left: u32) -> bool {
    let is_address = |end: &Expr| matches!(end.kind, ExprKind::Reference(Reference::Cells(_)));
    tree.nodes().any(|node| match &node.kind {
        ExprKind::Call(name, _) => matches!(name.as_str(), "OFFSET" | "INDIRECT" | "ANCHORARRAY"),
        ExprKind::Unary(UnaryOp::Spill, _) => true,
        ExprKind::Binary(BinaryOp::Range, first, last) => !is_address(first) || !is_address(last),
        ExprKind::Reference(Reference::Name { sheet, name }) => {
            let scope = sheet.as_ref().and_then(|sheet| book.sheet_named(sheet)).unwrap_or(cell.sheet);
            let defined = book.name(name, scope).and_then(|defined| defined.formula.tree().ok());
            defined.is_some_and(|tree| names_left == 0 || roams(book, tree, cell, names_left - 1))
        }
        _ => false,
    })
}

fn reads(book: &Workbook, cell: CellRef) -> Option<Reads> {
    let formula = formula_in(book, cell)?;
    let (regions, tree) = (book.precedents(cell), formula.tree().ok());
    let filled = |region: &Region| {
        let area = book.sheet(region.sheet).extent()?.intersection(region.area)?;
        Some(area.height() as usize * area.width() as usize)
    };
    Some(Reads {
        roams: matches!(formula.kind(), FormulaKind::DataTable(_))
            || tree.is_some_and(|tree| roams(book, tree, cell, 3)),
        cost: tree.map_or(1, |tree| tree.nodes().count()) + regions.iter().filter_map(filled).sum::<usize>(),
        regions,
    })
}

impl<'a> Flow<'a> {
    pub fn new(book: &'a Workbook, problem: &Problem, work: &'a Work) -> Self {
        let checked = problem.tests.iter().flat_map(|test| test.expected.keys().chain(&test.right)).copied();
        let mut cells = book.cone(checked);
        let read_all = |cells: &BTreeSet<CellRef>| -> FxHashMap<_, _> {
            cells.iter().filter_map(|&cell| Some((cell, reads(book, cell)?))).collect()
        };
        let mut formulas = read_all(&cells);
        if formulas.values().any(|reads| reads.roams) {
            for (sheet, content) in book.sheets() {
                cells.extend(content.cells().iter().map(|cell| CellRef { sheet, position: cell.position }));
            }
            formulas = read_all(&cells);
        }
        let (mut cell_readers, mut range_readers) =
            (FxHashMap::<_, Vec<_>>::default(), BTreeMap::<_, Vec<_>>::new());
        let (mut roaming, mut more) = (Vec::new(), problem.suspect_constants.clone());
        for (cell, reads) in cells.iter().filter_map(|cell| Some((*cell, formulas.get(cell)?))) {
            for &region in &reads.regions {
                match region.single_cell() {
                    Some(read) => cell_readers.entry(read).or_default().push(cell),
                    None => range_readers.entry(region).or_default().push(cell),
                }
            }
            roaming.extend(reads.roams.then_some(cell));
            let next = [cell.position.offset(1, 0), cell.position.offset(0, 1)].into_iter().flatten();
            let next = next.map(|position| CellRef { position, ..cell });
            more.extend(next.filter(|&next| book.cell(next).is_none() && is_between_copies(book, next)));
        }
        more.extend(cell_readers.keys());
        more.extend(problem.tests.iter().flat_map(|test| test.inputs.keys()));
        cells.extend(more.into_iter().filter(|&cell| book.cell(cell).is_none()));
        let blanks = cells.iter().copied().filter(|&cell| book.cell(cell).is_none()).collect();
        let readers = RefCell::default();
        Self { book, work, cells, formulas, blanks, cell_readers, range_readers, roaming, readers }
    }

    /// `None` for a constant.
    pub fn reads(&self, cell: CellRef) -> Option<&Reads> {
        self.formulas.get(&cell)
    }

    /// Whether a formula names this very cell, and not just a range around it.
    pub fn is_named(&self, cell: CellRef) -> bool {
        self.cell_readers.contains_key(&cell)
    }

    /// The cells of a region that may hold something.
    pub fn cells_in(&self, region: Region) -> impl Iterator<Item = CellRef> {
        let filled = self.book.sheet(region.sheet).cells_in(region.area);
        let blanks = self.blanks.range(rows_of(region)).copied().filter(move |&cell| region.contains(cell));
        filled.map(move |cell| CellRef { sheet: region.sheet, position: cell.position }).chain(blanks)
    }

    /// These cells and those that can affect them, without going into or through a cell that `blocks`.
    pub fn upstream(
        &self,
        ends: impl IntoIterator<Item = CellRef>,
        blocks: impl Fn(CellRef) -> bool,
    ) -> Cells {
        let mut waiting: Vec<_> = ends.into_iter().collect();
        let (mut found, mut seen, mut has_roamed) = (Cells::default(), FxHashSet::default(), false);
        while let Some(cell) = waiting.pop() {
            self.work.spend(1);
            if blocks(cell) || !found.insert(cell) {
                continue;
            }
            let Some(reads) = self.reads(cell) else { continue };
            if reads.roams && !std::mem::replace(&mut has_roamed, true) {
                waiting.extend(&self.cells);
            }
            let regions = reads.regions.iter().filter(|region| seen.insert(**region));
            waiting.extend(regions.flat_map(|&region| self.cells_in(region)));
        }
        found
    }

    pub fn downstream(&self, starts: &[CellRef]) -> Reach {
        let (mut order, mut seen) = (Vec::new(), Cells::default());
        let mut waiting: Vec<_> = starts.iter().map(|&cell| (cell, false)).collect();
        while let Some((cell, is_done)) = waiting.pop() {
            self.work.spend(1);
            if is_done {
                order.push(cell);
            } else if seen.insert(cell) {
                waiting.push((cell, true));
                waiting.extend(self.readers(cell).iter().map(|&reader| (reader, false)));
            }
        }
        order.reverse();
        let cost = order.iter().map(|&cell| 4 + self.reads(cell).map_or(0, |reads| reads.cost)).sum();
        Reach { order, cost }
    }

    fn readers(&self, cell: CellRef) -> Rc<[CellRef]> {
        let find = || {
            self.work.spend(self.range_readers.len() / 8);
            let ranges = self.range_readers.iter().filter(|(region, _)| region.contains(cell));
            let lists = ranges.map(|(_, readers)| readers).chain(self.cell_readers.get(&cell));
            lists.flatten().chain(&self.roaming).copied().collect()
        };
        self.readers.borrow_mut().entry(cell).or_insert_with(find).clone()
    }
}
