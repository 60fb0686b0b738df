//! What the task page asks of the server, without a browser.

use serde_json::{Value, json};

use super::tariff;
use crate::{
    lab::{Lab, STUDY},
    served::{Grid, Served, Visitor},
};

fn findings(grid: &Grid, request: Value) -> Value {
    grid.call("findings", &request).json()
}

fn failing_scenarios(grid: &Grid) -> usize {
    findings(grid, json!({}))["html"].as_str().unwrap().matches("Test scenario fails").count()
}

#[test]
#[ignore = "needs Node.js"]
fn the_control_condition_is_sent_no_trace_of_scenarios() {
    let lab = tariff();
    let served = Served::start(&lab.path(""));
    let visitors = [served.join(""), served.join("")];
    let mut grids = visitors.each_ref().map(Visitor::open_grid);
    grids.sort_by_key(failing_scenarios);
    let [control, protected] = &grids;
    assert_eq!([control, protected].map(failing_scenarios), [0, 4]);
    assert_eq!(control.opened, protected.opened);

    let mut sent = control.opened.to_string();
    for key in 1..30 {
        sent += &findings(control, json!({ "show": key })).to_string();
        assert_eq!(control.call("try", &json!({ "finding": key })).json(), Value::Null);
        std::thread::sleep(std::time::Duration::from_millis(60));
    }
    for word in ["scenario", "light user", "_sl_", "sheetlab", "protected"] {
        assert!(!sent.to_lowercase().contains(word), "{word}");
    }
    let shown = findings(protected, json!({})).to_string();
    assert!(shown.contains("light user") && !shown.contains("heavy caller"));
}

#[test]
#[ignore = "needs Node.js"]
fn an_edit_counts_once_and_only_on_the_state_that_it_was_made_in() {
    let lab = Lab::new(STUDY);
    let served = Served::start(&lab.path(""));
    let visitor = served.join("");
    let (mut first, mut second) = (visitor.open_grid(), visitor.open_grid());
    first.edit("D1", &json!({ "value": 1 })).json();
    // The answer was lost, so the page sends the edit again.
    assert_eq!(second.edit("D1", &json!({ "value": 1 })).json()["revision"], 1);
    assert_eq!(first.call("edit", &json!({ "base": 0, "id": "another tab", "changes": [] })).status, 409);

    let cell = |at: &str, format| json!({ "cell": { "sheet": "s1", "at": at, "content": { "value": "half", "format": format } } });
    let edit =
        |changes: Vec<Value>| first.call("edit", &json!({ "base": 1, "id": "next", "changes": changes }));
    assert_eq!(edit(vec![cell("D2", 0), cell("D3", 999)]).status, 422);
    assert_eq!(edit((1..25_000).map(|row| cell(&format!("E{row}"), 0)).collect()).status, 413);
    let opened = visitor.open_grid().opened;
    assert!(opened["revision"] == 1 && !opened.to_string().contains("half"));
}

#[test]
#[ignore = "needs Node.js"]
fn a_mark_follows_its_cell_through_an_edit_that_a_restart_has_cut_off_from_its_inspection() {
    let lab = Lab::new(&format!("{STUDY}[[condition]]\nname = 'a'\nrules = ['constant-in-formula']"));
    let served = Served::start(&lab.path(""));
    let visitor = served.join("");
    let grid = visitor.open_grid();
    let key = findings(&grid, json!({}))["markers"]["Order!B5"]["key"].clone();
    assert_eq!(
        findings(&grid, json!({ "action": { "later": key } }))["markers"]["Order!B5"]["tone"],
        "muted"
    );
    let changes = json!([
        { "move": { "cells": { "kind": "insert", "sheet": "s1", "axis": "rows", "at": 4, "count": 2 } } },
    ]);
    grid.call("edit", &json!({ "base": 0, "id": "rows", "changes": changes })).json();

    drop(served);
    let served = Served::start(&lab.path(""));
    let visitor = Visitor::at(&format!("{}p/{}", served.base(), visitor.home.split_once("/p/").unwrap().1));
    let marker = &findings(&visitor.open_grid(), json!({}))["markers"]["Order!B7"];
    assert_eq!((&marker["key"], &marker["tone"]), (&key, &json!("muted")));
}

#[test]
#[ignore = "needs Node.js"]
fn a_workbook_past_a_limit_is_saved_and_says_so_until_it_is_mended() {
    let lab = Lab::new(&format!("{STUDY}[limits]\ncells = 100\n[[condition]]\nname = 'a'\nrules = 'all'"));
    let served = Served::start(&lab.path(""));
    let visitor = served.join("");
    let mut grid = visitor.open_grid();
    grid.edit("D1", &json!({ "formula": "SEQUENCE(900)", "array": { "rows": 900, "columns": 1 } })).json();
    assert!(findings(&grid, json!({}))["problem"].as_str().unwrap().contains("the limit `cells`"));
    grid.edit("D1", &Value::Null).json();
    assert_eq!(findings(&grid, json!({}))["problem"], Value::Null);
}

#[test]
#[ignore = "needs Node.js"]
fn a_diagnosis_names_the_faulty_cell_and_takes_one_answer_for_each_question() {
    let fault = "[[fault]]\nid = 'sum'\ncell = 'Order!B4'\nformula = '=B1+B2'\n";
    let scenario = "[[scenario]]\nname = 'two'\ninputs = { price = 5, quantity = 2 }\ncheck = ['gross']\n";
    let lab = Lab::new(&format!(
        "{STUDY}{fault}{scenario}[[condition]]\nname = 'a'\nscenarios = true\ndiagnosis = true"
    ));
    let served = Served::start(&lab.path(""));
    let visitor = served.join("");
    let mut grid = visitor.open_grid();
    assert_eq!(findings(&grid, json!({}))["is_diagnosing"], true);
    grid.call("diagnose", &json!({})).json();
    let view = findings(&grid, json!({}));
    assert_eq!(
        (&view["markers"]["Order!B4"]["tone"], &view["is_diagnosing"]),
        (&json!("suspect"), &json!(false))
    );

    let after_button =
        view["html"].as_str().unwrap().split_once(r#"data-action="wrong" data-finding=""#).unwrap().1;
    let answer =
        json!({ "action": { "wrong": after_button.split('"').next().unwrap().parse::<u32>().unwrap() } });
    assert_eq!(findings(&grid, answer.clone())["is_diagnosing"], true);
    grid.call("diagnose", &json!({})).json();
    assert_eq!(findings(&grid, answer)["is_diagnosing"], false);

    grid.edit("B4", &json!({ "formula": "B1*B2" })).json();
    assert_eq!(findings(&grid, json!({}))["markers"], json!({}));
}
