//! What an edit does to a grid.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sheetlab_model::{Area, Position};

use super::{Content, Grid, GridSheet, Layout, Name, SheetKey, Spot, Tab, moves::Move};
use crate::{Format, ReadError, workbook::same_name};

/// Far above what people make, and low enough that no list fills the memory.
const MOST_SHEETS: usize = 500;
const MOST_NAMES: usize = 20_000;
/// As many as Excel allows.
const MOST_FORMATS: usize = 65_000;

/// One step of an edit. Recorded attempts hold these as JSON: they are a stored format.
///
/// The page works out what an edit has changed, the formulas that it has adjusted included. So nothing here
/// depends on how a spreadsheet fills, pastes or undoes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Change(Step);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
enum Step {
    /// Without a content, the cell is cleared.
    Cell {
        sheet: SheetKey,
        at: Position,
        content: Option<Content>,
    },
    /// Inserting and removing shift the cells, which keeps the edit small. After any other move they are sent anew.
    Move {
        cells: Move,
        #[serde(default)]
        is_undo: bool,
    },
    Layout {
        sheet: SheetKey,
        layout: Arc<Layout>,
    },
    /// All sheets in their order. A new one starts empty.
    Sheets(Vec<Tab>),
    /// All defined names.
    Names(Vec<Name>),
    /// Further formats, for the end of the list.
    Formats(Vec<Format>),
}

impl Change {
    /// Whether it moves cells or changes the list of sheets. Formulas are then adjusted in the same edit.
    pub fn rearranges(&self) -> bool {
        matches!(self.0, Step::Move { .. } | Step::Sheets(_))
    }

    /// Where a cell is afterwards; `None` if it is gone.
    pub fn follow(&self, spot: Spot) -> Option<Spot> {
        let Step::Move { cells, .. } = &self.0 else { return Some(spot) };
        cells.follow(&spot.sheet, spot.at.into()).map(|(sheet, area)| Spot { sheet, at: area.first })
    }
}

/// Why a change cannot be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ChangeError {
    /// No spreadsheet would make it.
    #[error("the change does not fit the workbook: {0}")]
    Unfit(&'static str),
    /// It is past one of the workbook's [`Limits`](crate::Limits).
    #[error(transparent)]
    PastLimit(#[from] ReadError),
}

fn require(holds: bool, cause: &'static str) -> Result<(), ChangeError> {
    holds.then_some(()).ok_or(ChangeError::Unfit(cause))
}

impl Grid {
    /// Makes one change. After an error, the grid is as it was.
    pub fn apply(&mut self, Change(step): &Change) -> Result<(), ChangeError> {
        match step {
            Step::Cell { sheet, at, content: Some(content) } => {
                self.check(*at, content)?;
                Arc::make_mut(&mut self.sheet_mut(sheet)?.cells).insert(*at, content.clone());
            }
            Step::Cell { sheet, at, content: None } => {
                Arc::make_mut(&mut self.sheet_mut(sheet)?.cells).remove(at);
            }
            Step::Move { cells, is_undo } => {
                self.shift_cells(cells);
                self.pins.follow(cells, *is_undo);
            }
            Step::Layout { sheet, layout } => {
                for (lines, edge) in
                    [(&layout.rows, Position::LAST.row), (&layout.columns, Position::LAST.column)]
                {
                    let are_in_order = lines.is_sorted_by(|before, after| before.last < after.first);
                    let are_inside =
                        lines.iter().all(|lines| lines.first <= lines.last && lines.last <= edge);
                    require(are_in_order && are_inside, "rows or columns overlap, or lie outside the sheet")?;
                    require(lines.iter().all(|lines| self.has_format(lines.format)), "a format is unknown")?;
                }
                self.sheet_mut(sheet)?.layout = layout.clone();
            }
            Step::Sheets(tabs) => self.set_tabs(tabs)?,
            Step::Names(names) => {
                require(names.len() <= MOST_NAMES, "there are too many names")?;
                for Name { name, formula, .. } in names {
                    self.carried.limits.check_formula(formula, || format!("the name {name}"))?;
                }
                self.names.clone_from(names);
            }
            Step::Formats(formats) => {
                require(self.formats.len() + formats.len() <= MOST_FORMATS, "there are too many formats")?;
                Arc::make_mut(&mut self.formats).extend_from_slice(formats);
            }
        }
        Ok(())
    }

    fn sheet_mut(&mut self, key: &SheetKey) -> Result<&mut GridSheet, ChangeError> {
        let sheet = self.sheets.iter_mut().find(|sheet| sheet.tab.id == *key);
        sheet.ok_or(ChangeError::Unfit("a sheet is unknown"))
    }

    fn has_format(&self, format: u32) -> bool {
        (format as usize) < self.formats.len()
    }

    fn check(&self, at: Position, content: &Content) -> Result<(), ChangeError> {
        let limits = &self.carried.limits;
        limits.check_text(&content.value.to_string(), || at.to_string())?;
        limits.check_formula(content.formula.as_deref().unwrap_or_default(), || at.to_string())?;
        require(content.array.is_none_or(|array| array.area(at).is_some()), "an array leaves the sheet")?;
        require(self.has_format(content.format), "a format is unknown")
    }

    fn shift_cells(&mut self, edit: &Move) {
        if let Move::Insert { sheet: key, .. } | Move::Remove { sheet: key, .. } = edit
            && let Ok(sheet) = self.sheet_mut(key)
        {
            let cells = Arc::unwrap_or_clone(std::mem::take(&mut sheet.cells)).into_iter();
            let shifted =
                cells.filter_map(|(at, content)| Some((edit.follow(key, at.into())?.1.first, content)));
            sheet.cells = Arc::new(shifted.collect());
        }
    }

    fn set_tabs(&mut self, tabs: &[Tab]) -> Result<(), ChangeError> {
        require((1..=MOST_SHEETS).contains(&tabs.len()), "there is no sheet, or there are too many")?;
        for (place, tab) in tabs.iter().enumerate() {
            let is_other = |other: &Tab| other.id != tab.id && !same_name(&other.name, &tab.name);
            require(
                !tab.name.is_empty() && tabs[..place].iter().all(is_other),
                "each sheet needs its own name",
            )?;
        }
        let sheet = |tab: &Tab| match self.sheet(&tab.id) {
            Some(sheet) => GridSheet { tab: tab.clone(), ..sheet.clone() },
            None => GridSheet { tab: tab.clone(), layout: Arc::default(), cells: Arc::default() },
        };
        self.sheets = tabs.iter().map(sheet).collect();
        Ok(())
    }
}

impl super::Array {
    /// `None` if it does not fit on the sheet.
    pub(super) fn area(self, first: Position) -> Option<Area> {
        let beyond = |lines: u32| i32::try_from(lines.checked_sub(1)?).ok();
        Some(Area::new(first, first.offset(beyond(self.rows)?, beyond(self.columns)?)?))
    }
}
