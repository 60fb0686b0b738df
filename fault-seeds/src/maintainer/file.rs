//! Writes a changed and rearranged solution as a new .xlsx file.
//!
//! It has saved values, names, tables, merged cells, number formats, colours, bold type and column widths. It lacks
//! charts, pivot definitions, validation, comments, conditional formats, filters, macros and links.

use std::collections::{BTreeMap, BTreeSet};

use rust_xlsxwriter::{self as xlsx, Worksheet, XlsxError};
use sheetlab_model::{Area, Position, Value};
use sheetlab_workbook::{
    Calculator, CellRef, Colour, Format, Formats, Patch, Region, SavedValues, SheetId, Workbook,
    formula::{Formula, FormulaKind},
    recalculate,
};

use super::{
    Changes, Content, SimulationError,
    rearrange::{Rearrangement, Tab},
    text,
};

/// A maintainer's cells, still in the solution's layout.
pub(super) struct Draft<'a> {
    pub book: &'a Workbook,
    /// The ranges that the solution's formulas read.
    pub read: BTreeSet<Region>,
    formats: &'a Formats,
    cells: BTreeMap<CellRef, (Value, Option<Formula>)>,
}

impl<'a> Draft<'a> {
    pub fn new(book: &'a Workbook, formats: &'a Formats, changes: &Changes, values: &mut Calculator) -> Self {
        let mut cells = BTreeMap::new();
        for (sheet, content) in book.sheets() {
            for cell in content.cells() {
                let at = CellRef { sheet, position: cell.position };
                cells.insert(at, (cell.value.clone(), cell.formula.clone()));
            }
        }
        cells.extend(changes.iter().map(|(&at, content)| match content.clone() {
            Content::Constant(value) => (at, (value, None)),
            Content::Formula(formula) => (at, (Value::Empty, Some(formula))),
        }));
        for (&at, (saved, _)) in cells.iter_mut().filter(|(_, (_, formula))| formula.is_some()) {
            if let Ok(value) = values.value(at) {
                *saved = value;
            }
        }
        let read = book.formulas().flat_map(|(cell, _)| book.precedents(cell)).collect();
        Self { book, read, formats, cells }
    }

    pub fn typed_text(&self, at: CellRef) -> Option<&str> {
        match self.cells.get(&at)? {
            (Value::Text(text), None) => Some(text),
            _ => None,
        }
    }

    /// The tables, merged cells and array formulas of a sheet, which nothing may split.
    pub fn solid(&self, sheet: SheetId) -> impl Iterator<Item = Area> + use<'a> {
        let sheet = self.book.sheet(sheet);
        let arrays = sheet.cells().iter().filter_map(|cell| cell.formula.as_ref()?.area());
        sheet.tables.iter().map(|table| table.area).chain(sheet.merged.iter().copied()).chain(arrays)
    }

    /// The file, and the workbook as it reads back.
    pub fn write(&self, plan: &Rearrangement) -> Result<(Vec<u8>, Workbook), SimulationError> {
        let read = |bytes: Vec<u8>| {
            Workbook::from_bytes(bytes.clone()).map(|book| (bytes, book)).map_err(SimulationError::of)
        };
        let mut file = read(self.bytes(plan).map_err(SimulationError::of)?)?;
        // The writer guesses a saved value's type from its text, and a move can change a cell such as `ROW()`.
        if !recalculate(&file.1).different.is_empty() {
            for saved in [SavedValues::Dropped, SavedValues::Refreshed] {
                file = read(Patch::new(&file.1).write(saved).map_err(SimulationError::of)?)?;
            }
        }
        Ok(file)
    }

    fn bytes(&self, plan: &Rearrangement) -> Result<Vec<u8>, XlsxError> {
        let mut file = xlsx::Workbook::new();
        let fixed_date = xlsx::ExcelDateTime::from_ymd(2000, 1, 1)?;
        let properties = xlsx::DocProperties::new().set_author("Simulated participant");
        file.set_properties(&properties.set_creation_datetime(&fixed_date));
        let first_shown = plan.tabs.iter().position(|tab| !self.book.sheet(tab.sheet).hidden);
        for (index, tab) in plan.tabs.iter().enumerate() {
            let sheet = file.add_worksheet();
            sheet.set_name(tab.copy.as_ref().unwrap_or(&plan.names[tab.sheet.index()]))?;
            sheet.set_hidden(self.book.sheet(tab.sheet).hidden).set_active(first_shown == Some(index));
            self.write_frame(sheet, tab, plan)?;
            self.write_cells(sheet, tab, plan)?;
        }
        for name in self.book.names().iter().filter(|name| !name.name.starts_with(['[', '_'])) {
            let Some(tab) = plan.tabs.iter().find(|tab| tab.copy.is_none()) else { break };
            let at = CellRef { sheet: name.scope.unwrap_or(tab.sheet), position: Position::default() };
            let scope = name.scope.map(|sheet| text::quoted(&plan.names[sheet.index()]) + "!");
            let formula = format!("={}", self.formula(&name.formula, at, tab, plan));
            file.define_name(scope.unwrap_or_default() + &name.name, &formula)?;
        }
        file.save_to_buffer()
    }

    /// Column widths, hidden rows, merged cells and tables.
    fn write_frame(&self, out: &mut Worksheet, tab: &Tab, plan: &Rearrangement) -> Result<(), XlsxError> {
        let (sheet, layout) = (self.book.sheet(tab.sheet), &plan.layouts[tab.sheet.index()]);
        let columns = sheet.cells().iter().map(|cell| (layout.position(cell.position).column, cell.position));
        for (column, old) in columns.collect::<BTreeMap<_, _>>() {
            let digits = self.formats.column_width(tab.sheet, old.column);
            out.set_column_width_pixels(column as u16, (digits * 7.0) as u32)?;
        }
        for &row in &sheet.hidden_rows {
            out.set_row_hidden(layout.position(Position::new(row, Position::LAST.column)).row)?;
        }
        for Area { first, last } in sheet.merged.iter().map(|area| layout.area(*area)) {
            if first != last {
                let plain = xlsx::Format::new();
                out.merge_range(first.row, first.column as u16, last.row, last.column as u16, "", &plain)?;
            }
        }
        for table in sheet.tables.iter().filter(|_| tab.copy.is_none()) {
            let Area { first, last } = layout.area(table.area);
            let columns = table.columns.iter().map(|name| xlsx::TableColumn::new().set_header(name));
            let new = xlsx::Table::new()
                .set_name(&table.name)
                .set_header_row(table.has_header)
                .set_total_row(table.has_totals)
                .set_columns(&columns.collect::<Vec<_>>());
            out.add_table(first.row, first.column as u16, last.row, last.column as u16, &new)?;
        }
        Ok(())
    }

    fn write_cells(&self, out: &mut Worksheet, tab: &Tab, plan: &Rearrangement) -> Result<(), XlsxError> {
        let layout = &plan.layouts[tab.sheet.index()];
        for (&at, (value, formula)) in self.cells.iter().filter(|(at, _)| at.sheet == tab.sheet) {
            let Position { row, column } = layout.position(at.position);
            let column = column as u16;
            let saved = match value {
                Value::Number(number) => number.to_string(),
                other => other.to_string(),
            };
            match (formula, value) {
                // The first cell of an array has the formula, and the others only their values.
                (Some(formula), _) if formula.anchor(at.position) == at.position => {
                    let new = xlsx::Formula::new(self.formula(formula, at, tab, plan)).set_result(saved);
                    let last = layout.position(formula.area().map_or(at.position, |area| area.last));
                    let end = last.column as u16;
                    match formula.kind() {
                        FormulaKind::Array(_) => out.write_array_formula(row, column, last.row, end, new),
                        FormulaKind::Spill(_) => {
                            out.write_dynamic_array_formula(row, column, last.row, end, new)
                        }
                        _ => out.write_formula(row, column, new),
                    }
                }
                (_, Value::Empty) => continue,
                (_, Value::Number(number)) => out.write_number(row, column, *number),
                (_, Value::Bool(flag)) => out.write_boolean(row, column, *flag),
                (_, Value::Text(_)) => out.write_string(row, column, plan.labels.get(&at).unwrap_or(&saved)),
                (_, Value::Error(_)) => {
                    out.write_formula(row, column, xlsx::Formula::new(&saved).set_result(&saved))
                }
            }?;
            if *self.formats.of(at) != Format::default() {
                out.set_cell_format(row, column, &format(self.formats.of(at)))?;
            }
        }
        for (at, content) in plan.scratch.iter().filter(|(at, _)| at.sheet == tab.sheet) {
            let (row, column) = (at.position.row, at.position.column as u16);
            if content.starts_with('=') {
                out.write_formula(row, column, content.as_str())?;
            } else {
                out.write_string(row, column, content)?;
            }
        }
        Ok(())
    }

    /// On a copy, references to the original sheet mean the copy.
    fn formula(&self, formula: &Formula, at: CellRef, tab: &Tab, plan: &Rearrangement) -> String {
        let moved = |region: Region| plan.layouts[region.sheet.index()].area(region.area);
        let name = |sheet: SheetId| {
            tab.copy.as_ref().filter(|_| sheet == tab.sheet).unwrap_or(&plan.names[sheet.index()]).clone()
        };
        text::rewritten(self.book, formula, at, moved, name)
    }
}

fn format(old: &Format) -> xlsx::Format {
    let rgb = |Colour([red, green, blue])| xlsx::Color::RGB(u32::from_be_bytes([0, red, green, blue]));
    let mut new = xlsx::Format::new().set_num_format(&old.number_format);
    if old.bold {
        new = new.set_bold();
    }
    if let Some(colour) = old.colour {
        new = new.set_font_color(rgb(colour));
    }
    if let Some(fill) = old.fill {
        new = new.set_background_color(rgb(fill));
    }
    new
}
