//! The `sheetData` element: values, and plain, shared and array formulas.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use sheetlab_model::{Address, Area, ErrorValue, Position, Value};

use super::{copies::Copies, plain::PlainCell, strings};
use crate::{
    Cell, Limits, ReadError, Sheet,
    formula::{Formula, FormulaKind},
    xml::{Tag, Xml},
};

/// Reads the cells of all sheets of one workbook.
pub(super) struct CellReader<'a> {
    strings: &'a [Arc<str>],
    dates_from_1904: bool,
    limits: Limits,
    cells_read: u64,
}

/// Formulas that other cells of the sheet take part in.
#[derive(Default)]
struct Sharing {
    masters: FxHashMap<u32, Formula>,
    /// The index of each cell that uses a shared formula, with that formula's number.
    users: Vec<(usize, u32)>,
    arrays: Vec<(Area, Formula)>,
    copies: Copies,
}

impl<'a> CellReader<'a> {
    pub fn new(strings: &'a [Arc<str>], dates_from_1904: bool, limits: Limits) -> Self {
        Self { strings, dates_from_1904, limits, cells_read: 0 }
    }

    pub fn read(&mut self, xml: &mut Xml, sheet_data: &Tag, sheet: &mut Sheet) -> Result<(), ReadError> {
        let (mut cells, mut sharing) = (Vec::new(), Sharing::default());
        // Rows and cells may leave out their number, and then follow the one before.
        let (mut next, mut next_row) = (Position::default(), 0);
        // Until its first tag is read, the element may have none.
        let mut is_inside = false;
        loop {
            let cell = if is_inside && let Some(plain) = PlainCell::take(xml) {
                self.read_plain(xml, plain, &sheet.name, cells.len(), &mut sharing)?
            } else {
                let Some(tag) = xml.next_inside(sheet_data)? else { break };
                is_inside = true;
                match tag.name() {
                    "c" | "cell" => {
                        self.read_cell(xml, &tag, &sheet.name, next, cells.len(), &mut sharing)?
                    }
                    "row" => {
                        next = Position::new(
                            tag.parse::<u32>("r").map_or(next_row, |row| row.saturating_sub(1)),
                            0,
                        );
                        next_row = next.row.saturating_add(1);
                        if tag.flag("hidden") == Some(true) {
                            sheet.hidden_rows.insert(next.row);
                        }
                        continue;
                    }
                    _ => continue,
                }
            };
            if let Value::Text(text) = &cell.value {
                self.limits.check_text(text, || place(&sheet.name, cell.position))?;
            }
            next = Position::new(cell.position.row, cell.position.column + 1);
            let shares = sharing.users.last().is_some_and(|&(index, _)| index == cells.len());
            if cell.value != Value::Empty || cell.formula.is_some() || shares {
                self.count(1)?;
                cells.push(cell);
            }
        }
        for (index, number) in sharing.users {
            let lost =
                || xml.damaged(format!("{} uses a shared formula that is not there", cells[index].position));
            cells[index].formula = Some(sharing.masters.get(&number).ok_or_else(lost)?.clone());
        }
        sheet.set_cells(cells);
        self.fill_arrays(sheet, sharing.arrays)
    }

    fn count(&mut self, cells: u64) -> Result<(), ReadError> {
        self.cells_read += cells;
        self.limits.check_cells(self.cells_read)
    }

    /// The file gives an array formula to its first cell only, and the others look like constants.
    fn fill_arrays(&mut self, sheet: &mut Sheet, arrays: Vec<(Area, Formula)>) -> Result<(), ReadError> {
        let spills = arrays.iter().filter(|(_, formula)| matches!(formula.kind(), FormulaKind::Spill(_)));
        sheet.spills = spills.map(|(area, _)| *area).collect();
        let mut filled = Vec::new();
        for (area, formula) in arrays.into_iter().filter(|(area, _)| area.first != area.last) {
            // Cells with a saved value have been counted, unless arrays overlap and fill them again.
            let size = u64::from(area.height()) * u64::from(area.width());
            self.limits.check_cells(filled.len() as u64 + size)?;
            self.count(size - sheet.cells_in(area).count() as u64)?;
            filled.extend(area.positions().map(|position| Cell {
                position,
                value: sheet.cell(position).map(|cell| cell.value.clone()).unwrap_or_default(),
                formula: Some(formula.clone()),
            }));
        }
        if !filled.is_empty() {
            sheet.set_cells([sheet.cells(), &filled].concat());
        }
        Ok(())
    }

    fn read_plain(
        &self,
        xml: &Xml,
        plain: PlainCell,
        sheet: &str,
        index: usize,
        sharing: &mut Sharing,
    ) -> Result<Cell, ReadError> {
        let position = plain.position.parse().map_err(|error| xml.damaged(error))?;
        let mut cell = Cell { position, value: Value::Empty, formula: None };
        if let Some((tag, text)) = plain.formula {
            self.limits.check_formula(&text, || place(sheet, position))?;
            cell.formula = sharing.formula(&tag, &strings::decode(&text), position, index, false);
        }
        if let Some(text) = plain.value {
            cell.value = self.value(plain.value_type, &text).ok_or_else(|| no_value(xml, position, &text))?;
        }
        Ok(cell)
    }

    fn read_cell(
        &self,
        xml: &mut Xml,
        tag: &Tag,
        sheet: &str,
        mut position: Position,
        index: usize,
        sharing: &mut Sharing,
    ) -> Result<Cell, ReadError> {
        let (mut value_type, mut spills) = ("n".into(), false);
        for (name, value) in tag.attributes() {
            match name {
                "r" => position = value.parse().map_err(|error| xml.damaged(error))?,
                "t" => value_type = value,
                "cm" => spills = true,
                _ => {}
            }
        }
        let position = position.offset(0, 0).ok_or_else(|| xml.damaged("a cell lies outside the sheet"))?;
        let mut cell = Cell { position, value: Value::Empty, formula: None };
        while let Some(child) = xml.next_inside(tag)? {
            match child.name() {
                "v" => {
                    let text = xml.text(&child)?;
                    cell.value =
                        self.value(&value_type, &text).ok_or_else(|| no_value(xml, position, &text))?;
                }
                "is" => cell.value = Value::Text(strings::read_rich(xml, &child)?),
                "f" => {
                    let text = xml.text(&child)?;
                    self.limits.check_formula(&text, || place(sheet, position))?;
                    cell.formula = sharing.formula(&child, &strings::decode(&text), position, index, spills);
                }
                _ => xml.skip(&child)?,
            }
        }
        Ok(cell)
    }

    fn value(&self, value_type: &str, text: &str) -> Option<Value> {
        Some(match value_type {
            "str" | "inlineStr" => Value::Text(strings::decode(text).into()),
            _ if text.is_empty() => Value::Empty,
            "s" => Value::Text(self.strings.get(text.trim().parse::<usize>().ok()?)?.clone()),
            "b" => Value::Bool(text == "1" || text.eq_ignore_ascii_case("true")),
            "e" => ErrorValue::from_code(text).into(),
            "d" => crate::dates::serial_date(text, self.dates_from_1904)?.into(),
            _ => text.trim().parse::<f64>().ok()?.into(),
        })
    }
}

fn place(sheet: &str, position: Position) -> String {
    Address { sheet: sheet.to_owned(), position }.to_string()
}

fn no_value(xml: &Xml, position: Position, text: &str) -> ReadError {
    xml.damaged(format!("{position} holds `{text}`, which is no value of its type"))
}

fn data_table_text(tag: &Tag) -> String {
    let is_set = |name| tag.flag(name) == Some(true);
    let (first, second) = (tag.text_of("r1"), tag.text_of("r2"));
    if is_set("del1") || is_set("del2") {
        "TABLE(,)".into()
    } else if is_set("dt2D") {
        format!("TABLE({first},{second})")
    } else if is_set("dtr") {
        format!("TABLE({first},)")
    } else {
        format!("TABLE(,{first})")
    }
}

impl Sharing {
    fn formula(
        &mut self,
        tag: &Tag,
        text: &str,
        at: Position,
        index: usize,
        spills: bool,
    ) -> Option<Formula> {
        let area = || tag.parse("ref").unwrap_or(Area::from(at));
        let kind = tag.attributes().find(|(name, _)| *name == "t");
        let kind = match kind.as_ref().map(|(_, kind)| &**kind) {
            Some("shared") => {
                let number = tag.parse("si").unwrap_or_default();
                if text.is_empty() {
                    self.users.push((index, number));
                    return None;
                }
                let formula = Formula::new(text, at);
                self.masters.entry(number).or_insert_with(|| formula.clone());
                return Some(formula);
            }
            Some("dataTable") => FormulaKind::DataTable(area()),
            _ if text.trim().is_empty() => return None,
            Some("array") if spills => FormulaKind::Spill(area()),
            Some("array") => FormulaKind::Array(area()),
            _ => return Some(self.copies.formula(text, at)),
        };
        let formula = match kind {
            FormulaKind::DataTable(_) => Formula::of_kind(kind, &data_table_text(tag), at),
            _ => Formula::of_kind(kind, text, at),
        };
        self.arrays.push((area(), formula.clone()));
        Some(formula)
    }
}
