//! A workbook's way into a grid and back.

use std::collections::BTreeSet;

use rust_xlsxwriter::{
    Chart, Color, ConditionalFormatCell, ConditionalFormatCellRule, DataValidation, Format, FormatBorder,
    Table, TableColumn,
};
use serde_json::{Value as Json, json};
use sheetlab_model::Value;
use sheetlab_workbook::{
    Calculator, CellRef, Workbook,
    formula::FormulaKind,
    grid::{Change, Grid, losses},
};

/// Prices in a table on the sheet `Shop & co`, and sums beside it.
fn shop() -> Workbook {
    let mut file = rust_xlsxwriter::Workbook::new();
    let sheet = file.add_worksheet().set_name("Shop & co").unwrap();
    let money = Format::new().set_num_format("0.00 \"€\"").set_italic().set_border(FormatBorder::Thin);
    sheet.write_column(1, 0, ["tea", "007", "<rice>"]).unwrap();
    sheet.write_column_with_format(1, 1, [2.5, 4.0, 1.0], &money).unwrap();
    let columns = ["Item", "Price"].map(|name| TableColumn::new().set_header(name));
    sheet.add_table(0, 0, 3, 1, &Table::new().set_name("Goods").set_columns(&columns)).unwrap();
    sheet.write_formula(0, 3, "=SUM(Goods[Price])*rate").unwrap();
    sheet.write_array_formula(1, 3, 3, 3, "=B2:B4*2").unwrap();
    sheet.write_dynamic_array_formula(1, 4, 3, 4, "=SORT(B2:B4)").unwrap();
    sheet.write_formula(2, 5, "=B2:B4+1").unwrap();
    sheet.write_with_format(6, 0, 1.2, &Format::new().set_font_color(Color::White)).unwrap();
    sheet.merge_range(8, 0, 8, 2, "Total", &Format::new().set_bold()).unwrap();
    sheet.set_column_width_pixels(0, 140).unwrap().set_column_hidden(6).unwrap().set_row_hidden(10).unwrap();
    let list = DataValidation::new().allow_list_strings(&["tea", "rice"]).unwrap();
    sheet.add_data_validation(1, 0, 3, 0, &list).unwrap();
    let dear = ConditionalFormatCell::new().set_rule(ConditionalFormatCellRule::GreaterThan(3));
    sheet
        .add_conditional_format(1, 1, 3, 1, &dear.set_format(Format::new().set_background_color(Color::Red)))
        .unwrap();
    let mut chart = Chart::new_column();
    chart.add_series().set_values("'Shop & co'!$B$2:$B$4");
    sheet.insert_chart(12, 0, &chart).unwrap();
    file.add_worksheet()
        .set_name("Notes")
        .unwrap()
        .set_hidden(true)
        .write_formula(0, 0, "=BAHTTEXT(1)")
        .unwrap();
    file.define_name("rate", "='Shop & co'!$A$7").unwrap();
    Workbook::from_bytes(file.save_to_buffer().unwrap()).unwrap()
}

fn at(book: &Workbook, position: &str) -> CellRef {
    CellRef { sheet: book.sheets().next().unwrap().0, position: position.parse().unwrap() }
}

fn changed(grid: &mut Grid, changes: Json) -> Workbook {
    for change in serde_json::from_value::<Vec<Change>>(changes).unwrap() {
        grid.apply(&change).unwrap();
    }
    Workbook::from_bytes(grid.xlsx().unwrap()).unwrap()
}

fn rows(kind: &str, at: u32, is_undo: bool) -> Json {
    json!({ "move": { "cells": { "kind": kind, "sheet": "s1", "axis": "rows", "at": at, "count": 1 }, "is_undo": is_undo } })
}

#[test]
fn values_formats_and_rules_come_back() {
    let before = shop();
    let mut grid = Grid::of(&before).unwrap();
    let after = changed(&mut grid, json!([]));
    let mut calculator = Calculator::new(&after);
    let values = ["D1", "D4", "E2", "F3", "A3", "A4"].map(|cell| calculator.value(at(&after, cell)).unwrap());
    assert_eq!(values, [9.0.into(), 2.0.into(), 1.0.into(), 5.0.into(), "007".into(), Value::from("<rice>")]);
    let kinds =
        |book: &Workbook| Vec::from_iter(book.formulas().map(|(cell, formula)| (cell, formula.kind())));
    assert_eq!(kinds(&after), kinds(&before));
    assert_eq!(after.dropdowns().unwrap(), before.dropdowns().unwrap());

    let (old, new, sheet) = (before.formats().unwrap(), after.formats().unwrap(), at(&after, "A1").sheet);
    for cell in ["A1", "B2", "A7", "A9"].map(|cell| at(&after, cell)) {
        assert_eq!(new.of(cell), old.of(cell));
    }
    assert_eq!((new.column_width(sheet, 0), new.is_column_hidden(sheet, 6)), (20.0, true));
    assert_eq!(after.sheet(sheet).merged, ["A9:C9".parse().unwrap()]);
    assert_eq!(after.sheet(sheet).hidden_rows, [10].into());
    assert_eq!(Vec::from_iter(after.sheets().map(|(_, sheet)| sheet.hidden)), [false, true]);

    let json = json!(grid);
    let rule = &json["sheets"][0]["layout"]["conditional_formats"][0]["rule"];
    assert_eq!((&rule["formula"], &rule["format"]["fill"]), (&json!("B2>(3)"), &json!("#ff0000")));
    assert_eq!(json!(Grid::of(&after).unwrap()), json);
}

#[test]
fn a_typed_formula_takes_ranges_whole_as_the_grid_does() {
    let cell =
        |at, formula| json!({ "cell": { "sheet": "s1", "at": at, "content": { "formula": formula } } });
    let book = changed(
        &mut Grid::of(&shop()).unwrap(),
        json!([cell("H2", "SUM(B2:B4*B2:B4)"), cell("H3", "B2*rate")]),
    );
    assert_eq!(Calculator::new(&book).value(at(&book, "H2")).unwrap(), 23.25.into());
    assert_eq!(book.cell(at(&book, "H3")).unwrap().formula.as_ref().unwrap().kind(), FormulaKind::Plain);
}

#[test]
fn planted_names_stay_out_of_the_json_and_follow_their_cells() {
    let shop = shop();
    let planted = shop.plant(&BTreeSet::from([at(&shop, "B3")]), &["a scenario".into()]).unwrap();
    let mut grid = Grid::of(&Workbook::from_bytes(planted).unwrap()).unwrap();
    let json = json!(grid).to_string();
    assert!(!json.contains("_sl_") && !json.contains("scenario") && !json.contains("sheetlab"), "{json}");

    let mut places = |change| {
        let book = changed(&mut grid, json!([change]));
        let names = book.planted_names().map(|(name, _, cell)| format!("{name} {}", cell.position));
        (String::from_iter(names), book.sheets().next().unwrap().1.tables[0].area.to_string())
    };
    assert_eq!(places(rows("insert", 1, false)), ("_sl_1_B3 B4".into(), "A1:B5".into()));
    assert_eq!(places(rows("remove", 3, false)), (String::new(), "A1:B4".into()));
    assert_eq!(places(rows("insert", 3, true)), ("_sl_1_B3 B4".into(), "A1:B5".into()));
    let forged = json!({ "names": [{ "name": "_sl_1_B3", "formula": "'Shop & co'!$Z$9" }] });
    assert_eq!(places(forged).0, "_sl_1_B3 B4");
}

#[test]
fn a_change_that_does_not_fit_is_refused_with_its_cause() {
    let mut grid = Grid::of(&shop()).unwrap();
    let cell = |sheet, content| json!({ "cell": { "sheet": sheet, "at": "A1", "content": content } });
    for (change, cause) in [
        (cell("s9", json!({ "value": 1 })), "a sheet is unknown"),
        (cell("s1", json!({ "format": 999 })), "a format is unknown"),
        (cell("s1", json!({ "formula": "1+".repeat(20_000) })), "`formula_length`"),
        (cell("s1", json!({ "formula": "1", "array": { "rows": 0, "columns": 1 } })), "an array leaves"),
        (json!({ "sheets": [{ "id": "s1", "name": "a" }, { "id": "s2", "name": "A" }] }), "its own name"),
        (
            json!({ "layout": { "sheet": "s1", "layout": { "rows": [{ "first": 5, "last": 2 }] } } }),
            "outside",
        ),
    ] {
        let error = grid.apply(&serde_json::from_value(change).unwrap()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(json!(grid), json!(Grid::of(&shop()).unwrap()));
}

#[test]
fn what_a_grid_loses_is_named_with_its_place() {
    let losses = losses(&shop(), |function| function != "BAHTTEXT").unwrap();
    let told = |words: &str| losses.iter().find(|loss| loss.effect.contains(words)).unwrap();
    assert_eq!((told("charts").place.as_deref(), told("charts").changes_values), (Some("Shop & co"), false));
    assert_eq!(
        (told("BAHTTEXT").place.as_deref(), told("BAHTTEXT").changes_values),
        (Some("Notes!A1"), true)
    );
}
