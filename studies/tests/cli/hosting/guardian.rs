//! The Guardian kit as `sheetlab demo` writes it, taken in a browser with real keys and clicks.

use super::*;
use crate::{
    browser::Browser,
    sheet::{DATA_COLUMN, ENTER, Sheet, TAB, row},
};

const FAILS: &str = "Test scenario fails";

/// From the open link to the first exercise. The pre-test is answered with the keyboard alone.
fn begin(browser: &Browser, served: &Served) {
    browser.open(&served.link);
    browser.click("button");
    browser.expect("h1", "About this study");
    browser.click("button[name=consent]");
    browser.expect("h1", "Your experience");
    // The first answer of six questions, none of the five boxes, and the button.
    Sheet(browser).keys(&(format!("{TAB} ").repeat(6) + &TAB.repeat(6) + ENTER));
}

fn first_exercise(browser: &Browser) {
    browser.expect("#instructions", "Exercise: the inspection");
    let sheet = Sheet::of(browser);
    assert!(sheet.findings().contains("Same reference twice"));
    sheet.enter("C23", "=C7*C12");
    sheet.enter("C24", "=C20-C22+C23");
    assert!(!sheet.findings().contains("Same reference twice"));
    sheet.hand_in();
}

/// Marks the cells, and types their values into the first scenario.
fn write_scenario(sheet: &Sheet, [inputs, outputs]: [&str; 2], values: &str) {
    for (cells, button) in [(inputs, "#mark-input"), (outputs, "#mark-output")] {
        sheet.select(cells);
        sheet.edit(|| sheet.0.click(button));
    }
    sheet.0.expect("#writing h3", "Outputs");
    sheet.0.click("#writing input");
    values.split(' ').for_each(|value| sheet.edit(|| sheet.keys(&format!("{value}{TAB}"))));
}

fn second_exercise(browser: &Browser) {
    let sheet = Sheet::of(browser);
    assert!(!sheet.findings().contains("Same reference twice"), "the first exercise's repairs are kept");
    // 18 × 14 + 7 × 8 = 308 for the tickets, less 15%, and 60 × 2.50 for the coach.
    write_scenario(&sheet, ["C5:C7", "C24"], "18 7 60 411.8");
    assert!(sheet.findings().contains(FAILS));
    sheet.enter("C21", "=IF(C19>=C15,C14,C13)");
    assert!(!sheet.findings().contains(FAILS));
    sheet.hand_in();
}

fn mend_seeded_faults(sheet: &Sheet) {
    sheet.tab("Calculation");
    for (cell, formula) in [("J34", "=J30"), ("K33", "=SUM(D33:J33)"), ("K34", "=SUM(D34:J34)")] {
        sheet.enter(cell, formula);
    }
    assert!(!sheet.findings().contains(FAILS));
}

/// Types into neighbouring cells, moving on with `next`.
fn fill(sheet: &Sheet, first: &str, next: &str, texts: &[&str]) {
    sheet.select(first);
    for text in texts {
        // Shown if the test fails.
        println!("from {first}: {text}");
        sheet.edit(|| sheet.keys(&format!("{text}{next}")));
    }
}

/// Both participants do the same, and mend the lookups only if they are told of them. Gives whether they were.
fn extend_the_workbook(browser: &Browser) -> bool {
    browser.expect("#instructions", "Extend the tariff workbook");
    let sheet = Sheet::of(browser);
    sheet.click_words("#bar", "Hide the instructions");
    mend_seeded_faults(&sheet);

    // The trap: the lookups' hidden column numbers do not follow the prices that move to the right.
    sheet.tab("Tariffs");
    sheet.column_menu(DATA_COLUMN, "cols left");
    fill(&sheet, "G4", ENTER, &["Texts network-internal", "0.07", "0.05", "0.1"]);
    let is_told = sheet.findings().contains(FAILS);
    fill(&sheet, "B8", TAB, &["Flex", "0.06", "0.03", "0.13", "0.15", "0.01", "0.02", "0.08", "6.99"]);

    sheet.tab("Dashboard");
    sheet.row_menu(row(9), "rows above");
    fill(&sheet, "B9", TAB, &["Texts network-internal", "25"]);
    let texts = |cost, price| format!("=Calculation!K{cost}+C9*Tariffs!G{price}");
    let flex = "=Tariffs!J8+C5*Tariffs!C8+C6*Tariffs!D8+C7*Tariffs!E8+C8*Tariffs!F8+C9*Tariffs!G8+C10*Tariffs!H8+C11*Tariffs!I8";
    let costs = [&texts(32, 5), &texts(33, 6), &texts(34, 7), flex];
    let comparison = ["=INDEX(B14:B17,MATCH(C19,C14:C17,0))", "=MIN(C14:C17)", "=MAX(C14:C17)-C19"];
    for (formula, row) in costs.into_iter().chain(comparison).zip(14..) {
        sheet.enter(&format!("C{row}"), formula);
    }
    sheet.enter("B17", "Flex");
    sheet.enter("D17", "=C17*12");
    if is_told {
        sheet.tab("Calculation");
        fill(&sheet, "H25", TAB, &["7", "8", "9"]);
    }
    sheet.hand_in();
    is_told
}

/// Ticks one point of every scale, and gives the completion code.
fn finish(browser: &Browser, point: u32) -> String {
    browser.expect("h1", "How it went");
    let scales = browser
        .evaluate("[...document.querySelectorAll('.scale :first-child > input')].map(box => box.name)");
    for name in scales.as_array().unwrap() {
        browser.click(&format!("[name={name}][value='{point}']"));
    }
    browser.click("[type=number]");
    Sheet(browser).keys(&format!("5{ENTER}"));
    browser.expect("h1", "About you");
    browser.click("button");
    browser.expect(".code", "C");
    browser.evaluate("document.querySelector('.code').textContent").as_str().unwrap().to_owned()
}

#[test]
#[ignore = "needs Node.js and Chromium"]
fn one_participant_of_each_condition_takes_the_whole_study() {
    let lab = Lab::empty();
    run(&lab, "demo kit");
    let served = Served::start(&lab.path("kit"));
    for _ in 0..2 {
        let browser = Browser::start();
        begin(&browser, &served);
        first_exercise(&browser);
        let is_protected = served.monitored("people", 4)[0].ends_with("|protected");
        if is_protected {
            second_exercise(&browser);
        }
        assert_eq!(extend_the_workbook(&browser), is_protected);
        let code = finish(&browser, if is_protected { 2 } else { 3 });
        browser.open(&served.link);
        browser.expect(".code", &code);
    }
    run(&lab, "run kit");
    let columns =
        ["group", "verdict", "wrong_outputs", "faults_fixed", "pretest_score", "difficulty", "completed"];
    let mut rows = lab.rows("kit/out/outcomes.csv", &columns);
    rows.sort();
    // The trap spoils every output but Flex's two. The first answers score 5 + 5 + 20 + 1 + 1 + 3.
    assert_eq!(rows, ["protected|correct|0|3|35|2|yes", "unprotected|wrong|9|3|35|3|yes"]);
    let report = String::from_utf8(lab.read("kit/out/report.html")).unwrap();
    assert!(
        report.contains("1 of 1 (100%) in the protected condition and 0 of 1 (0%) in the unprotected one")
    );
    assert!(lab.rows("kit/out/outcomes.csv", &["participant"]).iter().all(|id| report.contains(id)));

    writes_a_scenario_in_e1(&lab);
}

fn writes_a_scenario_in_e1(lab: &Lab) {
    let (served, browser) = (Served::start(&lab.path("kit/e1")), Browser::start());
    begin(&browser, &served);
    first_exercise(&browser);
    second_exercise(&browser);
    browser.expect("#instructions", "Protect the tariff workbook");
    let sheet = Sheet::of(&browser);
    // The answer in hints-and-exclusions.md, and twelve times that.
    write_scenario(&sheet, ["C5:C10", "C15:D15"], "50 40 30 20 840 5 39.1 469.2");
    assert!(sheet.findings().contains(FAILS));
    mend_seeded_faults(&sheet);
    sheet.hand_in();
    finish(&browser, 1);
    run(lab, "run kit/e1");
    let columns = ["scenarios_correct", "wrote_effective_scenario", "input_completeness", "faults_fixed"];
    assert_eq!(lab.rows("kit/e1/out/outcomes.csv", &columns), ["1|1|1|3"]);
}
