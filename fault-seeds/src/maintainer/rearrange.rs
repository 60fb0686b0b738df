//! Draws the edits that move and rename things and change no result.

use std::collections::BTreeMap;

use rand::{
    RngExt,
    rngs::ChaCha8Rng,
    seq::{IndexedRandom, SliceRandom},
};
use sheetlab_model::{Address, Area, Position};
use sheetlab_workbook::{CellRef, Sheet, SheetId};

use super::{
    file::Draft,
    labels,
    layout::{Layout, Step},
};

pub(super) struct Rearrangement {
    /// By the solution's sheets, as are `layouts`.
    pub names: Vec<String>,
    pub layouts: Vec<Layout>,
    pub tabs: Vec<Tab>,
    pub labels: BTreeMap<CellRef, String>,
    /// Places in the new layout, each with its text or formula.
    pub scratch: Vec<(CellRef, String)>,
    pub edits: Vec<String>,
}

pub(super) struct Tab {
    pub sheet: SheetId,
    /// Its name, if it is a copy.
    pub copy: Option<String>,
}

impl Rearrangement {
    /// Each kind of edit is made with this chance, near one of the task's `cells`.
    pub fn draw(
        draft: &Draft,
        cells: &[CellRef],
        labels: &[CellRef],
        chance: f64,
        random: &mut ChaCha8Rng,
    ) -> Self {
        let sheets = || draft.book.sheets();
        let mut plan = Self {
            names: sheets().map(|(_, sheet)| sheet.name.clone()).collect(),
            layouts: vec![Layout::default(); sheets().len()],
            tabs: sheets().map(|(sheet, _)| Tab { sheet, copy: None }).collect(),
            labels: BTreeMap::new(),
            scratch: Vec::new(),
            edits: Vec::new(),
        };
        type Edit = fn(&mut Rearrangement, &Draft, CellRef, &mut ChaCha8Rng) -> Option<String>;
        // A block is moved first, while it still lies where the solution has it.
        let kinds: [Edit; 7] = [
            Self::move_block,
            Self::insert_rows,
            Self::insert_columns,
            Self::add_scratch,
            Self::rename_sheet,
            Self::reorder_sheets,
            Self::copy_sheet,
        ];
        for edit in kinds {
            if let Some(&near) = cells.choose(random).filter(|_| random.random_bool(chance)) {
                let done = edit(&mut plan, draft, near, random);
                plan.edits.extend(done);
            }
        }
        for _ in 0..2 {
            if let Some(&label) = labels.choose(random).filter(|_| random.random_bool(chance))
                && let Some(old) = draft.typed_text(label).filter(|_| !plan.labels.contains_key(&label))
                && let new = labels::reworded(old, random)
                && new != old
            {
                plan.edits.push(format!("reworded “{old}” as “{new}”"));
                plan.labels.insert(label, new);
            }
        }
        plan
    }

    /// Where a cell of the solution has gone.
    pub fn address(&self, cell: CellRef) -> Address {
        let sheet = cell.sheet.index();
        Address { sheet: self.names[sheet].clone(), position: self.layouts[sheet].position(cell.position) }
    }

    /// The ranges of a sheet that formulas read or that belong together, as they now lie.
    fn ranges(&self, draft: &Draft, sheet: SheetId) -> Vec<Area> {
        let read = draft.read.iter().filter(|region| region.sheet == sheet).map(|region| region.area);
        read.chain(draft.solid(sheet)).map(|area| self.layouts[sheet.index()].area(area)).collect()
    }

    /// The rectangle round all that a sheet now holds.
    fn extent(&self, draft: &Draft, near: CellRef) -> Area {
        let layout = &self.layouts[near.sheet.index()];
        let cells = draft.book.sheet(near.sheet).cells().iter().map(|cell| layout.position(cell.position));
        cells.map(Area::from).fold(layout.area(near.position.into()), Area::enclosing)
    }

    fn move_block(&mut self, draft: &Draft, near: CellRef, random: &mut ChaCha8Rng) -> Option<String> {
        let (sheet, extent) = (draft.book.sheet(near.sheet), self.extent(draft, near));
        let block = block_round(sheet, near.position);
        let gap = random.random_range(2..5);
        let to = if random.random_bool(0.5) {
            Position::new(extent.last.row + gap, extent.first.column)
        } else {
            Position::new(extent.first.row, extent.last.column + gap)
        };
        let target = Area::new(to, to.offset(block.height() as i32 - 1, block.width() as i32 - 1)?);
        let is_torn = |range: &Area| {
            block.intersection(*range).is_some_and(|part| part != *range)
                || target.intersection(*range).is_some()
        };
        if self.ranges(draft, near.sheet).iter().any(is_torn) {
            return None;
        }
        self.layouts[near.sheet.index()].0.push(Step::Move { block, to });
        Some(format!("moved {}!{block} to {to}", sheet.name))
    }

    fn insert_rows(&mut self, draft: &Draft, near: CellRef, random: &mut ChaCha8Rng) -> Option<String> {
        let Address { sheet, position } = self.address(near);
        let (before, count) = (random.random_range(0..=position.row), random.random_range(1..4));
        let layout = &mut self.layouts[near.sheet.index()];
        let mut solid = draft.solid(near.sheet).map(|area| layout.area(area));
        if solid.any(|area| area.first.row < before && before <= area.last.row) {
            return None;
        }
        layout.0.push(Step::Rows { before, count });
        Some(format!("inserted {count} above row {} of {sheet}", before + 1))
    }

    /// Never into a range, where it would upset a lookup's index.
    fn insert_columns(&mut self, draft: &Draft, near: CellRef, random: &mut ChaCha8Rng) -> Option<String> {
        let Address { sheet, position } = self.address(near);
        let (before, count) = (random.random_range(0..=position.column), random.random_range(1..3));
        let is_split = |area: &Area| area.first.column < before && before <= area.last.column;
        if self.ranges(draft, near.sheet).iter().any(is_split) {
            return None;
        }
        self.layouts[near.sheet.index()].0.push(Step::Columns { before, count });
        Some(format!(
            "inserted {count} before column {} of {sheet}",
            Position::new(0, before).column_letters()
        ))
    }

    fn add_scratch(&mut self, draft: &Draft, near: CellRef, random: &mut ChaCha8Rng) -> Option<String> {
        let (Address { sheet, position }, extent) = (self.address(near), self.extent(draft, near));
        let label = if random.random_bool(0.5) {
            Position::new(position.row, extent.last.column).offset(0, 2)?
        } else {
            Position::new(extent.last.row, position.column.saturating_sub(1)).offset(2, 0)?
        };
        let formula = format!("={position}{}", ["", "*12", "/2"].choose(random)?);
        let text = ["check", "test", "old value", "note"].choose(random)?.to_string();
        for (position, content) in [(label, text), (label.offset(0, 1)?, formula)] {
            self.scratch.push((CellRef { sheet: near.sheet, position }, content));
        }
        Some(format!("added scratch cells at {sheet}!{label}"))
    }

    fn rename_sheet(&mut self, _: &Draft, near: CellRef, random: &mut ChaCha8Rng) -> Option<String> {
        let old = self.names[near.sheet.index()].clone();
        let names = [format!("{} new", start_of(&old)), "Final".to_owned(), "My work".to_owned()];
        let new = self.if_free(names.choose(random)?.clone())?;
        self.names[near.sheet.index()].clone_from(&new);
        Some(format!("renamed the sheet {old} to {new}"))
    }

    fn reorder_sheets(&mut self, _: &Draft, _: CellRef, random: &mut ChaCha8Rng) -> Option<String> {
        self.tabs.shuffle(random);
        (!self.tabs.is_sorted_by_key(|tab| tab.sheet)).then(|| "reordered the sheets".to_owned())
    }

    fn copy_sheet(&mut self, _: &Draft, near: CellRef, random: &mut ChaCha8Rng) -> Option<String> {
        let old = &self.names[near.sheet.index()];
        let new = self.if_free(format!("{} {}", start_of(old), ["(2)", "backup"].choose(random)?))?;
        let done = format!("copied the sheet {old} as {new}");
        self.tabs
            .insert(random.random_range(0..=self.tabs.len()), Tab { sheet: near.sheet, copy: Some(new) });
        Some(done)
    }

    fn if_free(&self, name: String) -> Option<String> {
        self.names.iter().all(|taken| taken.to_lowercase() != name.to_lowercase()).then_some(name)
    }
}

/// Leaves room for a suffix within Excel's 31 characters.
fn start_of(name: &str) -> String {
    name.chars().take(24).collect()
}

/// The rectangle of cells round a position that empty rows and columns bound.
fn block_round(sheet: &Sheet, at: Position) -> Area {
    let mut block = Area::from(at);
    loop {
        let first = Position::new(block.first.row.saturating_sub(1), block.first.column.saturating_sub(1));
        let rim = Area::new(first, block.last.offset(1, 1).unwrap_or(block.last));
        let grown = sheet.cells_in(rim).map(|cell| Area::from(cell.position)).fold(block, Area::enclosing);
        if grown == block {
            return block;
        }
        block = grown;
    }
}
