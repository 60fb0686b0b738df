//! Writes a ledger as a workbook with saved values, arranged as a participant might leave it.

use std::{collections::BTreeMap, path::Path};

use anyhow::Result;
use rust_xlsxwriter::{Formula, IntoExcelData, Worksheet};
use sheetlab_model::{Address, Position};

use crate::ledger::{Figures, Flaws, Inputs, Ledger, Line, Shape};

/// A change that leaves every figure as it is.
#[derive(Clone, Copy, PartialEq)]
pub enum Edit {
    /// Lines above the tables and among the orders, and a field of notes.
    Insert,
    /// The results go beside the inputs, and the orders' ids behind their quantities.
    Move,
    /// The orders are sorted by product.
    Sort,
    /// Labels and headers are extended or misspelt.
    Reword,
}

/// Each label as it is handed out, and reworded.
type Label = [&'static str; 2];

const FIELDS: [Label; 9] = [
    ["Order", "Order no."],
    ["Region", "Sales region"],
    ["Product", "Product name"],
    ["Quantity", "Quantitiy"],
    ["Price", "Price each"],
    ["Net amount", "Net amount (EUR)"],
    ["Running total", "Runing total"],
    ["Product revenue", "Revenue of product"],
    ["Region revenue", "Revenue of region"],
];
const REGION: usize = 1;
const PRODUCT: usize = 2;
const QUANTITY: usize = 3;
const PRICE: usize = 4;
const NET: usize = 5;

const INPUTS: [Label; 4] = [
    ["Discount", "Discount given"],
    ["Tax rate", "Rate of tax"],
    ["Threshold", "Treshold"],
    ["Fee per parcel", "Parcel fee"],
];

pub struct Written {
    /// The inputs and outputs that the workbook has.
    pub cells: BTreeMap<&'static str, Address>,
    /// The cells of the seeded faults, each with its faulty formula.
    pub faults: Vec<(Address, String)>,
}

struct Writer<'a> {
    ledger: &'a Ledger,
    flaws: Flaws,
    edits: &'a [Edit],
    written: Written,
}

pub fn write(path: &Path, ledger: &Ledger, inputs: Inputs, flaws: Flaws, edits: &[Edit]) -> Result<Written> {
    let figures = ledger.figures(inputs, flaws, edits.contains(&Edit::Sort));
    let written = Written { cells: BTreeMap::new(), faults: Vec::new() };
    let mut writer = Writer { ledger, flaws, edits, written };
    let mut book = rust_xlsxwriter::Workbook::new();
    book.push_worksheet(writer.summary(inputs, &figures)?);
    book.push_worksheet(writer.subtotals(&figures)?);
    book.push_worksheet(writer.prices()?);
    for (index, (lines, _)) in figures.sheets.iter().enumerate() {
        book.push_worksheet(writer.orders(index, lines)?);
    }
    book.save(path)?;
    Ok(writer.written)
}

fn named(name: &str) -> Result<Worksheet> {
    let mut sheet = Worksheet::new();
    sheet.set_name(name)?;
    Ok(sheet)
}

fn put(sheet: &mut Worksheet, at: Position, content: impl IntoExcelData) -> Result<()> {
    sheet.write(at.row, at.column.try_into()?, content)?;
    Ok(())
}

fn formula(text: &str, value: f64) -> Formula {
    Formula::new(text).set_result(value.to_string())
}

fn fixed(at: Position) -> String {
    format!("${}${}", at.column_letters(), at.row + 1)
}

fn batch(index: usize) -> String {
    format!("Batch {}", index + 1)
}

impl Writer<'_> {
    fn shift(&self, edit: Edit, lines: u32) -> u32 {
        if self.edits.contains(&edit) { lines } else { 0 }
    }

    fn worded(&self, label: Label) -> &'static str {
        label[self.shift(Edit::Reword, 1) as usize]
    }

    fn input(&self, index: u32) -> Position {
        Position::new(2 + index + self.shift(Edit::Insert, 2), 1 + self.shift(Edit::Insert, 1))
    }

    fn summary(&mut self, inputs: Inputs, figures: &Figures) -> Result<Worksheet> {
        let mut sheet = named("Summary")?;
        put(&mut sheet, Position::new(0, 0), "Sales of the year")?;
        let beside = |at: Position| Position::new(at.row, at.column - 1);
        let address = |position| Address { sheet: "Summary".into(), position };
        let lacking = usize::from(self.flaws.no_shipping);
        for ((label, (id, value)), index) in INPUTS.into_iter().zip(inputs.by_id()).zip(0..4 - lacking as u32)
        {
            put(&mut sheet, beside(self.input(index)), self.worded(label))?;
            put(&mut sheet, self.input(index), value)?;
            self.written.cells.insert(id, address(self.input(index)));
        }

        let (top, is_moved) = (self.input(0), self.edits.contains(&Edit::Move));
        let result = |index: u32| {
            let (down, across) = if is_moved { (0, 4) } else { (6, 0) };
            Position::new(top.row + down + index, top.column + across)
        };
        let over = |function, column| {
            format!("{function}(Subtotals!{column}2:{column}{})", figures.sheets.len() + 1)
        };
        let (net, tax) = (result(0), result(1));
        let twice = format!("{net}+{tax}+{tax}");
        self.written.faults.push((address(result(2)), twice.clone()));
        let results = [
            ("net", ["Net revenue", "Net revenue (EUR)"], over("SUM", 'B')),
            ("tax", ["Tax due", "Tax that is due"], format!("{net}*{}", self.input(1))),
            (
                "gross",
                ["Gross revenue", "Gross revenu"],
                if self.flaws.tax_twice { twice } else { format!("{net}+{tax}") },
            ),
            ("balance", ["Peak balance", "Balance at peak"], over("MAX", 'C')),
            ("best_product", ["Best product", "Best-selling product"], over("MAX", 'D')),
            ("best_region", ["Strongest region", "Strongest sales region"], over("MAX", 'E')),
            ("large", ["Large orders", "Number of large orders"], over("SUM", 'F')),
            ("shipping", ["Shipping cost", "Cost of shipping"], format!("{}*{}", result(6), self.input(3))),
        ];
        for ((id, label, text), index) in results.into_iter().zip(0..8 - lacking as u32) {
            put(&mut sheet, beside(result(index)), self.worded(label))?;
            put(&mut sheet, result(index), formula(&text, figures.outputs[id]))?;
            self.written.cells.insert(id, address(result(index)));
        }
        Ok(sheet)
    }

    fn subtotals(&self, figures: &Figures) -> Result<Worksheet> {
        let mut sheet = named("Subtotals")?;
        sheet.write_row(
            0,
            0,
            ["Batch", "Sales", "Closing", "Top product", "Top region", "Above threshold"],
        )?;
        for ((index, (lines, values)), row) in figures.sheets.iter().enumerate().zip(1..) {
            let range = |field| format!("'{}'!{}", batch(index), self.range(field, lines.len()));
            let texts = [
                format!("SUM({})", range(NET)),
                format!("MAX({})", range(NET + 1)),
                format!("MAX({})", range(NET + 2)),
                format!("MAX({})", range(NET + 3)),
                format!("COUNTIF({},\">\"&Summary!{})", range(NET), fixed(self.input(2))),
            ];
            sheet.write(row, 0, batch(index))?;
            sheet.write_row(row, 1, texts.iter().zip(values).map(|(text, &value)| formula(text, value)))?;
        }
        Ok(sheet)
    }

    fn prices(&self) -> Result<Worksheet> {
        let mut sheet = named("Prices")?;
        sheet.write_row(0, 0, ["Article", "List price"])?;
        sheet.write_column(1, 0, self.ledger.products.iter().map(|(name, _)| name))?;
        sheet.write_column(1, 1, self.ledger.products.iter().map(|&(_, price)| price))?;
        Ok(sheet)
    }

    /// Line 0 is the header, and the field after the last is that of the notes.
    fn place(&self, line: usize, field: usize) -> Position {
        let across = match field {
            0 => self.shift(Edit::Move, 3),
            1..=QUANTITY => field as u32 - self.shift(Edit::Move, 1),
            _ if field == FIELDS.len() => PRICE as u32,
            _ => field as u32 + self.shift(Edit::Insert, 1),
        };
        let along = line as u32 + self.shift(Edit::Insert, if line > 8 { 3 } else { 2 });
        if self.ledger.shape == Shape::Wide {
            Position::new(across, along)
        } else {
            Position::new(along, across)
        }
    }

    fn range(&self, field: usize, lines: usize) -> String {
        format!("{}:{}", fixed(self.place(1, field)), fixed(self.place(lines, field)))
    }

    fn orders(&mut self, index: usize, lines: &[Line]) -> Result<Worksheet> {
        let mut sheet = named(&batch(index))?;
        let has_notes = self.edits.contains(&Edit::Insert);
        let headers = FIELDS.iter().map(|&label| self.worded(label)).chain(has_notes.then_some("Note"));
        for (field, header) in headers.enumerate() {
            put(&mut sheet, self.place(0, field), header)?;
        }
        let [regions, products, nets] = [REGION, PRODUCT, NET].map(|field| self.range(field, lines.len()));
        let list = format!("Prices!$A$2:$B${}", self.ledger.products.len() + 1);
        for (line, number) in lines.iter().zip(1..) {
            let at: [Position; FIELDS.len() + 1] = std::array::from_fn(|field| self.place(number, field));
            let (order, (product, price)) = (line.order, &self.ledger.products[line.order.product]);
            let full = format!("{}*{}", at[QUANTITY], at[PRICE]);
            let mut net = format!("{full}*(1-Summary!{})", fixed(self.input(0)));
            if order.number == self.ledger.watched {
                let address = |field: usize| Address { sheet: batch(index), position: at[field] };
                self.written.cells.extend([("quantity", address(QUANTITY)), ("order_net", address(NET))]);
                self.written.faults.push((address(NET), full.clone()));
                if self.flaws.no_discount {
                    net = full;
                }
            }
            put(&mut sheet, at[0], format!("ORD-{:06}", order.number))?;
            put(&mut sheet, at[REGION], order.region)?;
            put(&mut sheet, at[PRODUCT], product)?;
            put(&mut sheet, at[QUANTITY], line.quantity)?;
            let formulas = [
                (format!("VLOOKUP({},{list},2,FALSE)", at[PRODUCT]), *price),
                (net, line.net),
                (format!("SUM({}:{})", fixed(self.place(1, NET)), at[NET]), line.running),
                (format!("SUMIF({products},{},{nets})", at[PRODUCT]), line.of_product),
                (format!("SUMIF({regions},{},{nets})", at[REGION]), line.of_region),
            ];
            for ((text, value), &at) in formulas.iter().zip(&at[PRICE..]) {
                put(&mut sheet, at, formula(text, *value))?;
            }
            if has_notes && order.number % 10 == 0 {
                put(&mut sheet, at[FIELDS.len()], format!("checked {product}"))?;
            }
        }
        Ok(sheet)
    }
}
