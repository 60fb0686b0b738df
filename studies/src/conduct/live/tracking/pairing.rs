//! Pairs the findings of an earlier save with those of the present one.
//!
//! The alignment of the two workbooks says what a cell has become. It cannot tell apart rows that read the same, so
//! among those the order counts.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    panic::{self, AssertUnwindSafe},
};

use sheetlab_grade::{Aligner, Alignment};
use sheetlab_model::Address;
use sheetlab_workbook::{CellRef, SheetId, Workbook};

use super::{
    FindingId, Statement, Trace,
    blocks::{first_copy, second_copy},
    rows::{Reading, Rows},
};

/// Beyond this many cells, only those with marks are aligned, so that a save with thousands of findings stays quick.
const MOST_ALIGNED: usize = 200;

/// When some findings were last seen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Seen {
    InLastSave,
    /// They have been gone since. Only an undo brings them back, so a row with other labels is another row.
    Earlier,
}

/// The present findings, and the ids that they have taken over so far.
pub struct Pairing<'a> {
    book: &'a Workbook,
    rows: Rows<'a>,
    traces: &'a [Trace],
    by_cell: HashMap<&'a Address, Vec<usize>>,
    /// By the index of the finding.
    pub ids: BTreeMap<usize, FindingId>,
}

/// A finding of either workbook, with its cell and the reading of its row.
#[derive(Clone, Copy)]
struct Placed<'a> {
    trace: &'a Trace,
    cell: CellRef,
    reading: Reading,
}

impl<'a> Placed<'a> {
    /// In reading order.
    fn all(book: &Workbook, rows: &mut Rows, traces: impl Iterator<Item = &'a Trace>) -> Vec<Self> {
        let cells = traces.filter_map(|trace| Some((trace, book.find(&trace.cell)?)));
        let mut placed =
            Vec::from_iter(cells.map(|(trace, cell)| Self { trace, cell, reading: rows.reading(cell) }));
        placed.sort_by_key(|placed| placed.cell);
        placed
    }

    fn likeness(&self) -> Likeness<'a> {
        (self.trace.statement(), self.reading)
    }
}

/// A finding that stands for a block of copies, with the block's first two cells.
struct Block<'a> {
    trace: &'a Trace,
    cells: [CellRef; 2],
}

impl<'a> Block<'a> {
    /// `None` if the finding's cell begins no block, or if the rule reports each copy. `all` is in reading order.
    fn reported_by(placed: &Placed<'a>, book: &Workbook, all: &[Placed]) -> Option<Self> {
        let Placed { trace, cell, .. } = *placed;
        let second = second_copy(book, cell).filter(|_| trace.rule.is_static())?;
        let from_second = all[all.partition_point(|other| other.cell < second)..].iter();
        let is_reported =
            from_second.take_while(|other| other.cell == second).any(|other| other.trace.rule == trace.rule);
        (!is_reported).then_some(Self { trace, cells: [cell, second] })
    }
}

/// What findings share that say the same in rows that read the same.
type Likeness<'a> = (Statement<'a>, Reading);

/// The cells of like findings in each column, from the top.
struct Twins<'a>(HashMap<(Likeness<'a>, SheetId, u32), Vec<CellRef>>);

impl<'a> Twins<'a> {
    fn among(findings: &[Placed<'a>]) -> Self {
        let mut twins: HashMap<_, Vec<_>> = HashMap::new();
        for placed in findings {
            let CellRef { sheet, position } = placed.cell;
            twins.entry((placed.likeness(), sheet, position.column)).or_default().push(placed.cell);
        }
        Self(twins)
    }

    fn in_column_of(&self, cell: CellRef, likeness: Likeness<'a>) -> &[CellRef] {
        self.0.get(&(likeness, cell.sheet, cell.position.column)).map_or(&[], Vec::as_slice)
    }
}

impl<'a> Pairing<'a> {
    pub fn new(book: &'a Workbook, traces: &'a [Trace]) -> Self {
        let mut by_cell: HashMap<_, Vec<_>> = HashMap::new();
        for (index, trace) in traces.iter().enumerate() {
            by_cell.entry(&trace.cell).or_default().push(index);
        }
        Self { book, rows: Rows::new(book), traces, by_cell, ids: BTreeMap::new() }
    }

    fn unpaired(&self) -> Vec<&'a Trace> {
        let unpaired = self.traces.iter().enumerate().filter(|(index, _)| !self.ids.contains_key(index));
        unpaired.map(|(_, trace)| trace).collect()
    }

    /// The unpaired findings, in reading order.
    fn place_unpaired(&mut self) -> Vec<Placed<'a>> {
        let unpaired = self.unpaired();
        Placed::all(self.book, &mut self.rows, unpaired.into_iter())
    }

    /// Whether any finding is left that could be one of these.
    pub fn may_take_any(&self, old: &[&Trace]) -> bool {
        let said = HashSet::<_>::from_iter(old.iter().map(|trace| trace.statement()));
        self.unpaired().into_iter().any(|new| {
            let (rule, subject, content) = new.statement();
            [content, None].into_iter().any(|content| said.contains(&(rule, subject, content)))
        })
    }

    /// Gives the id of `old` to the finding on `cell` that says the same, if there is one.
    pub fn pair_at(&mut self, old: &Trace, cell: &Address) {
        let is_partner =
            |index: &&usize| !self.ids.contains_key(index) && old.says_the_same_as(&self.traces[**index]);
        if let Some(&index) = self.by_cell.get(cell).into_iter().flatten().find(is_partner) {
            self.ids.insert(index, old.id);
        }
    }

    /// Follows findings from the `earlier` workbook, in which they were last seen.
    pub fn follow(
        &mut self,
        earlier: &Workbook,
        old: &[&Trace],
        seen: Seen,
        is_marked: impl Fn(FindingId) -> bool,
    ) {
        let old = Placed::all(earlier, &mut Rows::new(earlier), old.iter().copied());
        let mut cells = BTreeSet::from_iter(old.iter().map(|placed| placed.cell));
        if cells.len() > MOST_ALIGNED {
            cells =
                old.iter().filter(|placed| is_marked(placed.trace.id)).map(|placed| placed.cell).collect();
        }
        let marked = old.iter().filter(|placed| seen == Seen::InLastSave && is_marked(placed.trace.id));
        let blocks = Vec::from_iter(marked.filter_map(|placed| Block::reported_by(placed, earlier, &old)));
        cells.extend(blocks.iter().flat_map(|block| block.cells));
        let alignment = align(earlier, cells, self.book);
        let (old_twins, new_twins) = (Twins::among(&old), Twins::among(&self.place_unpaired()));

        let mut undecided = Vec::new();
        for placed in old {
            let Some(mut image) = alignment.image(placed.cell) else {
                undecided.push(placed);
                continue;
            };
            let before = old_twins.in_column_of(placed.cell, placed.likeness());
            let now = new_twins.in_column_of(image, placed.likeness());
            if before.len() > 1
                && before.len() == now.len()
                && let Ok(rank) = before.binary_search(&placed.cell)
            {
                image = now[rank];
            }
            if seen == Seen::InLastSave || self.rows.reading(image).texts == placed.reading.texts {
                self.pair_at(placed.trace, &self.book.address(image));
            }
        }
        self.pair_in_order(&undecided);
        blocks.iter().for_each(|block| self.pair_block(block, &alignment));
    }

    /// A block gets another first cell when a row is inserted before it, or when its first row is deleted.
    fn pair_block(&mut self, block: &Block, alignment: &Alignment) {
        if self.ids.values().any(|&id| id == block.trace.id) {
            return;
        }
        if let Some(member) = block.cells.iter().find_map(|&cell| alignment.image(cell)) {
            self.pair_at(block.trace, &self.book.address(first_copy(self.book, member)));
        }
    }

    /// Pairs what the alignment has left with like findings, where there are as many as before.
    fn pair_in_order(&mut self, old: &[Placed]) {
        let new = self.place_unpaired();
        let mut groups: HashMap<_, (Vec<_>, Vec<_>)> = HashMap::new();
        old.iter().for_each(|placed| groups.entry(placed.likeness()).or_default().0.push(placed.trace));
        new.iter().for_each(|placed| groups.entry(placed.likeness()).or_default().1.push(placed.trace));
        for (old, new) in groups.into_values().filter(|(old, new)| old.len() == new.len()) {
            old.into_iter().zip(new).for_each(|(old, new)| self.pair_at(old, &new.cell));
        }
    }
}

/// It pairs nothing if it fails: a participant is better off with a lost mark than with a page that has ended.
fn align(earlier: &Workbook, cells: BTreeSet<CellRef>, present: &Workbook) -> Alignment {
    if cells.is_empty() {
        return Alignment::default();
    }
    let align = || Aligner::new(earlier, cells, Some(earlier)).align(present);
    panic::catch_unwind(AssertUnwindSafe(align)).unwrap_or_default()
}
