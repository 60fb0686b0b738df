//! What is tied to cells and is not in the browser: planted names, tables, and the places of pivot tables.

use std::{collections::VecDeque, sync::Arc};

use serde::Serialize;
use sheetlab_model::{Area, Position, Value};

use super::{Grid, GridSheet, SheetKey, moves::Move};
use crate::{
    PlantedName, Workbook,
    formula::{ExprKind, Reference},
    workbook::same_name,
};

/// The moves that can be undone. The page's own history is shorter.
const MOST_UNDONE: usize = 200;

/// The start of the hidden names by which a written file tells where pivot tables have left their values.
/// Submissions carry it: it is a stored format.
pub(super) const FORMER_PIVOT_TABLE: &str = "_sheetlab_pivot_";

#[derive(Debug, Clone)]
pub(super) enum Pinned {
    Name(PlantedName),
    Table {
        name: String,
        has_header: bool,
        has_totals: bool,
        columns: Vec<String>,
    },
    PivotTable,
    /// Rows that a filter has hidden.
    Filter,
}

#[derive(Debug, Clone)]
pub(super) struct Pin {
    pub what: Arc<Pinned>,
    /// It may have been deleted, and come back with an undo.
    pub sheet: SheetKey,
    pub area: Area,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Pins {
    current: Arc<[Pin]>,
    /// Each move with the pins before it, since undoing a deletion must bring them back.
    history: VecDeque<(Move, Arc<[Pin]>)>,
}

impl Pins {
    pub fn new(pins: Vec<Pin>) -> Self {
        Self { current: pins.into(), history: VecDeque::new() }
    }

    pub fn on<'a>(&'a self, sheet: &'a SheetKey) -> impl Iterator<Item = (&'a Pinned, Area)> {
        self.current.iter().filter(move |pin| pin.sheet == *sheet).map(|pin| (&*pin.what, pin.area))
    }

    pub fn follow(&mut self, edit: &Move, is_undo: bool) {
        if is_undo && let Some((_, before)) = self.history.pop_back_if(|(last, _)| edit.reverses(last)) {
            self.current = before;
            return;
        }
        let moved = self.current.iter().filter_map(|pin| {
            let (sheet, area) = edit.follow(&pin.sheet, pin.area)?;
            Some(Pin { what: pin.what.clone(), sheet, area })
        });
        let moved = moved.collect();
        self.history.push_back((edit.clone(), std::mem::replace(&mut self.current, moved)));
        if self.history.len() > MOST_UNDONE {
            self.history.pop_front();
        }
    }
}

/// A table as it is now, for the formulas that name it.
#[derive(Debug, Clone, Serialize)]
pub struct GridTable {
    pub(super) sheet: SheetKey,
    pub(super) name: String,
    pub(super) area: Area,
    pub(super) has_header: bool,
    pub(super) has_totals: bool,
    pub(super) columns: Vec<String>,
}

impl Grid {
    /// The tables. A column has the name in its header, as in Excel.
    pub fn tables(&self) -> Vec<GridTable> {
        let of_sheet = |sheet: &GridSheet| {
            Vec::from_iter(self.pins.on(&sheet.tab.id).filter_map(|(what, area)| {
                let Pinned::Table { ref name, has_header, has_totals, ref columns } = *what else {
                    return None;
                };
                let columns = column_names(sheet, area, has_header, columns);
                Some(GridTable {
                    sheet: sheet.tab.id.clone(),
                    name: name.clone(),
                    area,
                    has_header,
                    has_totals,
                    columns,
                })
            }))
        };
        self.sheets.iter().flat_map(of_sheet).collect()
    }
}

fn column_names(sheet: &GridSheet, area: Area, has_header: bool, first_names: &[String]) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for (place, column) in (area.first.column..=area.last.column).enumerate() {
        let header = sheet.cells.get(&Position::new(area.first.row, column)).map(|content| &content.value);
        let header = header.filter(|value| has_header && **value != Value::Empty).map(Value::to_string);
        let name = header.or_else(|| first_names.get(place).cloned());
        let name = name.filter(|name| !names.iter().any(|other| same_name(other, name)));
        names.push(name.unwrap_or_else(|| format!("Column{}", place + 1)));
    }
    names
}

impl Workbook {
    /// Turns the names of [`FORMER_PIVOT_TABLE`] into the places of pivot tables.
    pub(crate) fn take_former_pivot_tables(&mut self) {
        let former =
            Vec::from_iter(self.names.extract_if(.., |name| name.name.starts_with(FORMER_PIVOT_TABLE)));
        for name in former {
            if let Ok(ExprKind::Reference(Reference::Cells(cells))) =
                name.formula.tree().map(|tree| &tree.kind)
                && let Some(sheet) = name.scope.and_then(|id| self.sheets.get_mut(id.index()))
            {
                sheet.pivot_tables.push(cells.area(Position::default()));
            }
        }
    }
}
