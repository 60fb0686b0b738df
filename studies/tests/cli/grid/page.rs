//! The task page, as participants use it.

use serde_json::{Value, json};

use super::tariff;
use crate::{
    browser::Browser,
    lab::{Lab, STUDY},
    served::{Served, Visitor},
    sheet::{DATA_COLUMN, ENTER, ESCAPE, Sheet, TAB, row},
};

const FAILS: &str = "Test scenario fails";
const FAULT: &str = "[[fault]]\nid = 'sum'\ncell = 'Order!B4'\nformula = '=B1+B2'\n";

fn open<'a>(browser: &'a Browser, visitor: &Visitor) -> Sheet<'a> {
    browser.open(&visitor.home);
    Sheet::of(browser)
}

/// What the server holds in a cell.
fn stored(visitor: &Visitor, sheet: usize, cell: &str) -> Value {
    let content = &visitor.open_grid().opened["book"]["sheets"][sheet]["cells"][cell];
    content.get("formula").unwrap_or(&content["value"]).clone()
}

/// A column for a new price moves the prices behind it away from the hidden indexes that look them up.
#[test]
#[ignore = "needs Node.js and Chromium"]
fn the_lookup_trap_fails_a_scenario_in_the_protected_condition_only() {
    let (lab, browser) = (tariff(), Browser::start());
    let served = Served::start(&lab.path(""));
    let mut alarms = Vec::new();
    for visitor in [served.join(""), served.join("")] {
        let sheet = open(&browser, &visitor);
        browser.click("#bar button");
        sheet.tab("Calculation");
        sheet.enter("J34", "=J30");
        sheet.select("K32");
        sheet.control("c");
        sheet.select("K33:K34");
        sheet.edit(|| sheet.control("v"));
        assert_eq!(stored(&visitor, 2, "K34"), "D34+E34+F34+G34+H34+I34+J34");
        assert!(!sheet.findings().contains(FAILS));

        // Someone has read the list to its end.
        browser.evaluate("document.getElementById('list').scrollTop = 1e6");
        sheet.tab("Tariffs");
        sheet.column_menu(DATA_COLUMN, "cols left");
        sheet.enter("G4", "Texts network-internal");
        assert_eq!(stored(&visitor, 1, "H4"), "Data (MB)");
        let is_alarmed = sheet.findings().contains(FAILS);
        if is_alarmed {
            let card = "document.querySelector('#list article.error').getBoundingClientRect().top";
            assert!(browser.evaluate(card).as_f64().unwrap() > 0.0, "the new failure is in view");
            // The task is handed in while a scenario's inputs are in the sheet.
            browser.click("#list article.error > button");
            browser.expect("#try", "Try these inputs");
            browser.click("#try");
            browser.expect("#notices", "light user");
            sheet.tab("Dashboard");
            sheet.enter("A1", "seen");
            assert_eq!(stored(&visitor, 0, "C5"), 120.0);
        }
        sheet.hand_in();
        alarms.push(is_alarmed);
    }
    lab.run("run .");
    let graded = lab.rows("out/outcomes.csv", &["condition", "verdict"]);
    assert!(
        graded.contains(&"protected|wrong".into()) && graded.contains(&"unprotected|wrong".into()),
        "{graded:?}"
    );
    assert_eq!(alarms.iter().filter(|is_alarmed| **is_alarmed).count(), 1);
    let outcomes = lab.rows("out/outcomes.csv", &["inspections_seen"]);
    assert!(outcomes.iter().all(|seen| seen.parse::<u32>().unwrap() >= 3), "{outcomes:?}");
}

#[test]
#[ignore = "needs Node.js and Chromium"]
fn edits_marks_and_an_undo_outlast_a_reload_and_are_graded() {
    let condition =
        "[hosting]\ndecimal_comma = true\n[[condition]]\nname = 'a'\nrules = ['constant-in-formula']";
    let (lab, browser) = (Lab::new(&format!("{STUDY}{FAULT}{condition}")), Browser::start());
    let served = Served::start(&lab.path(""));
    let visitor = served.join("");
    let sheet = open(&browser, &visitor);
    sheet.enter("B1", "2,5");
    sheet.select("B4");
    sheet.keys(&format!("=1+*2{ENTER}"));
    browser.expect("#notices", "cannot be read at +*2");
    sheet.keys(ESCAPE);
    // Enter takes the formula, and not the function that is suggested.
    sheet.select("C1");
    sheet.keys("=D");
    browser.expect("li", "DATE");
    sheet.edit(|| sheet.keys(&format!("9{ENTER}")));
    assert_eq!(stored(&visitor, 0, "C1"), "D9");
    // Enter goes back to where a run of Tabs began, unless the person has gone elsewhere since.
    let type_all = |texts: &[(&str, &str)]| {
        texts.iter().for_each(|(text, key)| sheet.edit(|| sheet.keys(&format!("{text}{key}"))));
    };
    sheet.select("E1");
    type_all(&[("11", TAB), ("12", ENTER), ("13", TAB)]);
    sheet.select("H4");
    type_all(&[("14", ENTER), ("15", ENTER)]);
    assert_eq!(["E2", "H5"].map(|cell| stored(&visitor, 0, cell).as_f64()), [Some(13.0), Some(15.0)]);
    sheet.enter("B4", "=round(b1*b2*1,0;9)");
    sheet.row_menu(row(2), "Delete Selected Row");
    sheet.edit(|| sheet.control("z"));
    sheet.row_menu(row(1), "rows above");
    assert_eq!(
        [stored(&visitor, 0, "B2"), stored(&visitor, 0, "B5")],
        [json!(2.5), json!("ROUND(B2*B3*1.0,9)")]
    );

    // A click on the marked cell opens its card.
    sheet.findings();
    sheet.click_sheet([150, row(6)]);
    browser.expect("#list .chosen", "Order!B6");
    browser.click("#list [data-action=later]");
    browser.expect("#list h2", "For later (1)");
    browser.command("refresh", json!({}));
    let sheet = Sheet::of(&browser);
    browser.expect("#list h2", "For later (1)");

    // What is still being typed is handed in too.
    sheet.select("B6");
    sheet.keys("=B5*1,3");
    sheet.hand_in();
    lab.run("run .");
    assert_eq!(
        lab.rows("out/outcomes.csv", &["verdict", "which_outputs", "marked_later"]),
        ["wrong|gross|1"]
    );
    assert_eq!(lab.rows("out/cells.csv", &["cell", "address"])[1], "quantity|Order!B3");
}

#[test]
#[ignore = "needs Node.js and Chromium"]
fn a_scenario_is_written_by_marking_cells() {
    let (lab, browser) = (Lab::new(&format!("{STUDY}{FAULT}[scenario_writing]")), Browser::start());
    let served = Served::start(&lab.path(""));
    let sheet = open(&browser, &served.join(""));
    for (cells, role) in [("B1:B2", "input"), ("B4", "intermediate"), ("B5", "output")] {
        sheet.select(cells);
        sheet.edit(|| browser.click(&format!("#mark-{role}")));
    }
    browser.click("#writing input");
    for (value, key) in [("5", TAB), ("4", ENTER), ("19 to 21", TAB), ("24", ENTER)] {
        sheet.edit(|| sheet.keys(&format!("{value}{key}")));
    }
    assert!(sheet.findings().contains(r#"The scenario "Scenario 1" fails in 2 cells"#));
    sheet.row_menu(row(1), "rows above");
    browser.expect("#writing li", "Order!B6");
    sheet.enter("B5", "=B2*B3");
    assert!(sheet.findings().contains("No open findings"));
    sheet.hand_in();
    lab.run("run .");
    assert_eq!(lab.rows("out/scenarios.csv", &["scenario", "verdict"]), ["Scenario 1|correct"]);
}

#[test]
#[ignore = "needs Node.js and Chromium"]
fn cells_are_flagged_and_nothing_can_be_changed() {
    let (lab, browser) = (Lab::new(&format!("{STUDY}{FAULT}[fault_finding]")), Browser::start());
    let served = Served::start(&lab.path(""));
    let visitor = served.join("");
    let sheet = open(&browser, &visitor);
    sheet.select("B4:B5");
    sheet.keys("7");
    browser.expect("#notices", "cannot be changed");
    browser.click("#flag");
    browser.expect("#flags h2", "(2)");
    browser.click("#flags li:last-child .remove");
    browser.expect("#flags h2", "(1)");
    assert_eq!(stored(&visitor, 0, "B4"), "B1+B2");
    sheet.hand_in();
    lab.run("run .");
    assert_eq!(lab.rows("out/outcomes.csv", &["recall", "false_alarms"]), ["1|0"]);
}
