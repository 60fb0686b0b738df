//! Workbooks whose parts are changed inside a sound zip, and the rules that a handout stores.

use std::{
    collections::BTreeSet,
    io::{Cursor, Read, Write},
    sync::LazyLock,
};

use rand::{RngExt, seq::IndexedRandom};
use rust_xlsxwriter::{Color, Format, Table, TableColumn};
use serde_json::json;
use sheetlab_inspect::{Configuration, authored, inspect};
use sheetlab_workbook::{CellRef, Patch, SavedValues, Workbook, recalculate};
use zip::{CompressionMethod, ZipArchive, ZipWriter, write::SimpleFileOptions};

use crate::{Rng, fuzz, mutate::mutated};

const SIF: [&str; 2] = [
    "<CellDefinitions><cellDefinitions><inputCells><sifLocation>Rate</sifLocation></inputCells></cellDefinitions></CellDefinitions>",
    "<Scenario><SIF.Scenario><Scenario Title=\"Ten\"><InputCellData><Location>=Order!$B$1</Location><Content>2,5</Content>\
     </InputCellData><resultCellData><Location>=Order!$B$4</Location><Content>1.000</Content><differenceUp>0.5</differenceUp>\
     </resultCellData></Scenario></SIF.Scenario></Scenario>",
];

/// Cells that the file's writer does not make: a shared formula, a data table, a date, and cells without an address.
const MORE_ROWS: &str = r#"<row r="7" hidden="1"><c r="A7"><f t="shared" si="0" ref="A7:B7">B1+$B$2</f><v>7</v></c>
    <c r="B7"><f t="shared" si="0"/><v>3</v></c><c r="C7" t="d"><v>2026-03-01T09:30:00</v></c></row>
    <row><c><f>B4</f></c><c t="inlineStr"><is><t>a</t></is></c></row>
    <row r="9"><c r="A9"><v>5</v></c><c r="B9"><f t="dataTable" ref="B9:B10" r1="B1"/><v>1</v></c></row></sheetData>"#;

pub fn plain() -> Vec<u8> {
    let mut file = rust_xlsxwriter::Workbook::new();
    let money = Format::new().set_num_format("#,##0.00;[Red]-0").set_background_color(Color::Theme(4, 2));
    let sheet = file.add_worksheet().set_name("Order").unwrap();
    sheet.write_column(0, 0, ["Price", "Quantity", "", "Net total", "Gross total"]).unwrap();
    sheet.write_with_format(0, 1, 4, &money).unwrap().write(1, 1, 3).unwrap();
    sheet
        .write_formula(3, 1, "=Rate*B2")
        .unwrap()
        .write_formula(4, 1, "=B4*1.2+0*SUM(Stock[Price])")
        .unwrap();
    sheet.write_dynamic_array_formula(0, 3, 1, 3, "=B1:B2*2").unwrap();
    sheet.write_array_formula(0, 4, 1, 4, "{=B1:B2+1}").unwrap();
    sheet.merge_range(2, 2, 2, 3, "Note", &money).unwrap().set_column_width(1, 14).unwrap();
    let list = file.add_worksheet().set_name("List").unwrap();
    list.write_column(1, 0, ["pen", "ink"]).unwrap().write_column(1, 1, [2, 3]).unwrap();
    let columns = ["Item", "Price"].map(|name| TableColumn::new().set_header(name));
    list.add_table(0, 0, 3, 1, &Table::new().set_name("Stock").set_columns(&columns).set_total_row(true))
        .unwrap();
    file.define_name("Rate", "=Order!$B$1").unwrap();
    file.save_to_buffer().unwrap()
}

fn configuration() -> String {
    let heading = |name, text| json!({ "name": name, "text": text });
    let expected = json!({ "value": { "value": 30, "tolerance": { "absolute": 0.005, "relative": 0 } } });
    let mut stored = json!(Configuration::of_rules("all".parse().unwrap()));
    stored["scenarios"] = json!([{
        "name": "ten",
        "inputs": { "_sl_1_B1": 10 },
        "intermediates": { "_sl_1_B4": expected },
        "outputs": { "_sl_1_B5": { "range": { "min": 1, "max": 40 } } },
    }]);
    stored["validations"] = json!([{
        "name": "prices",
        "columns": [heading("_sl_2_A1", "Item"), heading("_sl_2_B1", "Price")],
        "if": { "not": { "cell": [0, "empty"] } },
        "then": { "any": [{ "cell": [1, "empty"] }, { "all": [{ "cell": [0, "empty"] }] }] },
    }]);
    stored.to_string()
}

fn at(book: &Workbook, address: &str) -> Option<CellRef> {
    book.find(&address.parse().unwrap())
}

fn named_cells(book: &Workbook) -> BTreeSet<CellRef> {
    ["Order!B1", "Order!B4", "Order!B5", "List!A1", "List!B1"]
        .iter()
        .filter_map(|cell| at(book, cell))
        .collect()
}

/// A handout in which someone wrote scenarios, on the worksheet and with SIF.
static PARTS: LazyLock<Vec<(String, String)>> = LazyLock::new(|| {
    let read = |bytes| Workbook::from_bytes(bytes).unwrap();
    let book = read(plain());
    let rows = serde_json::from_str::<Configuration>(&configuration()).unwrap().to_rows().unwrap();
    let book = read(book.plant(&named_cells(&book), &rows).unwrap());
    let book = read(authored::add_worksheet(&book, 1, 1, 0.005).unwrap());
    let form = book.scenario_sheets().next().unwrap();
    let cell =
        |down, right| CellRef { sheet: form.id, position: form.cell.unwrap().offset(down, right).unwrap() };
    let mut patch = Patch::new(&book);
    patch.set_formula(cell(1, 0), "Order!B1").set_value(cell(1, 1), "2,5 €".into());
    patch.set_value(cell(18, 0), "Order!B4".into()).set_value(cell(18, 1), "7 to 8.5%".into());
    let mut archive = ZipArchive::new(Cursor::new(patch.write(SavedValues::Refreshed).unwrap())).unwrap();
    let parts = (0..archive.len()).map(|index| {
        let (mut entry, mut text) = (archive.by_index(index).unwrap(), String::new());
        entry.read_to_string(&mut text).unwrap();
        let name = entry.name().unwrap().into_owned();
        let text = if name.ends_with("/sheet1.xml") { text.replace("</sheetData>", MORE_ROWS) } else { text };
        (name, text)
    });
    let sif =
        SIF.iter().zip(1..).map(|(xml, number)| (format!("customXml/item{number}.xml"), xml.to_string()));
    parts.filter(|(name, _)| !name.starts_with("docProps")).chain(sif).collect()
});

pub fn with_part(changed: &str, xml: &str) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in PARTS.iter() {
        zip.start_file(name, SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Stored))
            .unwrap();
        zip.write_all(if name == changed { xml } else { text }.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn changed_parts_are_read_calculated_inspected_and_patched() {
    let make = |rng: &mut Rng| {
        let favoured =
            PARTS.iter().find(|(name, _)| name.ends_with("/sheet1.xml")).filter(|_| rng.random_bool(0.3));
        let (name, xml) = favoured.unwrap_or_else(|| PARTS.choose(rng).unwrap());
        (name, mutated(rng, xml), rng.random_range(0..6))
    };
    fuzz(60, make, |(name, xml, edit)| {
        let Ok(book) = Workbook::from_bytes(with_part(name, xml)) else { return false };
        recalculate(&book);
        let findings = inspect(&book, &Configuration::carried_by(&book).ok().flatten().unwrap_or_default());
        let Some(cell) = at(&book, "Order!A7") else { return true };
        let written = match edit {
            0 => book.marked_copy(&findings).ok(),
            1 => book.plant(&named_cells(&book), &["row".into()]).ok(),
            2 => book.with_white_font(cell).ok(),
            3 => authored::add_worksheet(&book, 1, 1, 0.0).ok(),
            4 => Patch::new(&book).set_value(cell, "a".into()).write(SavedValues::Dropped).ok(),
            _ => Patch::new(&book).set_formula(cell, "B1").write(SavedValues::Refreshed).ok(),
        };
        written.is_some_and(|bytes| Workbook::from_bytes(bytes).is_ok())
    });
}

/// As JSON, since the digest of the stored rows would stop every change.
#[test]
fn changed_rules_of_a_handout() {
    static BOOK: LazyLock<Workbook> = LazyLock::new(|| Workbook::from_bytes(with_part("", "")).unwrap());
    let stored = configuration();
    fuzz(
        200,
        move |rng| mutated(rng, &stored),
        |json| {
            let Ok(configuration) = serde_json::from_str(json) else { return false };
            !inspect(&BOOK, &configuration).is_empty()
        },
    );
}

#[test]
fn typed_expectations() {
    let typed = [
        "2,5 €",
        "7 to 8.5%",
        "1.000,5",
        "at least -3",
        "(1,234.50)",
        "2026-03-01",
        "1 – 2",
        "<= 1e3",
        "\"a\"",
    ];
    let make = move |rng: &mut Rng| {
        let text = typed.choose(rng).unwrap();
        mutated(rng, text)
    };
    fuzz(2000, make, |text| {
        let read =
            [1.0.into(), "a".into(), true.into()].map(|current| authored::Expectation::read(text, &current));
        read[0].is_ok()
    });
}
