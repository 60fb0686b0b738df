//! Visible scenarios, from the study file to an edited handout.

use std::process::Command;

use serde_json::json;

use crate::{
    lab::{GROSS, Lab, NET, STUDY, order, workbook},
    prepare::parts,
};

const CONDITIONS: &str = "[[condition]]\nname = 'treated'\nscenarios = true
[[condition]]\nname = 'control'\nrules = 'guardian'\n";

const SCENARIO: &str = "[[scenario]]\nname = 'two items'\ninputs.quantity = 2\n";

/// The findings of scenarios, each as its rule and cell.
fn findings(lab: &Lab, file: &str) -> Vec<String> {
    let json = lab.run(&format!("inspect {file} --json")).json();
    let all = json["findings"].as_array().unwrap().iter();
    let all = all.map(|finding| format!("{} {}", finding["rule"], finding["cell"]).replace('"', ""));
    let mut found = Vec::from_iter(all.filter(|finding| finding.contains("scenario")));
    found.dedup();
    found
}

fn text_of(file: Vec<u8>) -> String {
    parts(file).into_iter().map(|(_, text)| text).collect()
}

#[test]
fn values_tolerances_and_ranges_decide_what_a_fault_breaks() {
    // The fault makes 8 and 9.6 into 6 and 7.2.
    let fault = "[[fault]]\nid = 'slip'\ncell = 'Order!B4'\nformula = '=B1+B2'\n";
    for (keys, failing) in [
        ("", &["B4", "B5"][..]),
        ("expected = { net = { min = 6 }, gross = { min = 7.3, max = 10 } }", &["B5"]),
        (
            "expected = { net = { value = 8, tolerance = 1.9 }, gross = { tolerance.relative = 0.25 } }",
            &["B4"],
        ),
        ("expected.gross.max = 10\nintermediates = { 'order!b4' = {} }", &["B4"]),
    ] {
        let lab = Lab::new(&format!("{STUDY}{fault}{CONDITIONS}{SCENARIO}{keys}"));
        assert_eq!(lab.run("prepare . --out out").status, 0);
        let expected = Vec::from_iter(failing.iter().map(|cell| format!("scenario Order!{cell}")));
        assert_eq!(findings(&lab, "out/handouts/treated.xlsx"), expected, "{keys}");
        assert!(findings(&lab, "out/handouts/control.xlsx").is_empty());
        let text = text_of(lab.read("out/handouts/treated.xlsx"));
        assert!(["slip", "bulk", "treated", "B1*B2"].iter().all(|secret| !text.contains(secret)));
    }
}

#[test]
fn a_slip_in_an_expectation_is_named() {
    for (keys, message) in [
        ("expected.net = { min = 9, max = 7 }", "`min` is above `max`"),
        ("expected.net = { min = 7, value = 8 }", "the key `value` does not belong"),
        ("expected.net = { tolerance = -1 }", "a tolerance must be"),
        ("intermediates = { 'Order!B1' = 4 }", "Order!B1 holds no formula"),
    ] {
        let errors = Lab::new(&format!("{STUDY}{SCENARIO}{keys}")).run("check . --json").problems("errors");
        assert!(errors.len() == 1 && errors[0].contains(message), "{errors:?}");
    }
}

#[test]
fn check_lists_the_faults_that_each_condition_reveals() {
    let faults = "[[fault]]\nid = 'twice'\ncell = 'Order!B4'\nformula = '=B1+B2+B2'
[[fault]]\nid = 'rate'\ncell = 'Order!B5'\nformula = '=B4*1.25'\n";
    let conditions = CONDITIONS.replace("'guardian'", "['repeated-reference']");
    let run = Lab::new(&format!("{STUDY}{faults}{conditions}{SCENARIO}")).run("check . --json");
    // With a quantity of 2, the first fault changes nothing.
    let expected = json!([
        { "condition": "treated", "faults": { "twice": [], "rate": ["scenario"] }, "findings_without_faults": 0 },
        { "condition": "control", "faults": { "twice": ["repeated-reference"], "rate": [] }, "findings_without_faults": 0 },
    ]);
    assert_eq!(run.json()["revealed"], expected);
}

#[test]
fn check_runs_the_scenarios_on_the_solution() {
    let study = STUDY.replace("submissions =", "solution = 'solution.xlsx'\nsubmissions =");
    let lab = Lab::new(&format!("{study}{CONDITIONS}{SCENARIO}intermediates = {{ 'Order!B4' = 8 }}"));
    let rows = [
        ("Price", "4"),
        ("Quantity", "3"),
        ("Postage", "5"),
        ("Net total", "=B1*B2+B3"),
        ("Gross total", GROSS),
    ];
    let run = lab.write("solution.xlsx", workbook(&rows)).run("check . --json");
    assert_eq!((run.status, &run.json()["outdated"]), (0, &json!(["two items"])), "{run:?}");

    let warnings =
        lab.write("solution.xlsx", order(NET, "=B4*1.1")).run("check . --json").problems("warnings");
    assert!(
        warnings[0].contains("the solution fails the visible scenario `two items` at Order!B5"),
        "{warnings:?}"
    );
}

#[test]
fn a_visible_copy_of_a_hidden_scenario_is_a_weakness() {
    let lab =
        Lab::new(&format!("{STUDY}[[scenario]]\nname = 'many'\ninputs = {{ price = 2.5, quantity = 100 }}"));
    assert!(
        lab.run("check . --json").problems("warnings")[1].contains("has the inputs of the hidden `bulk`")
    );
}

#[test]
fn a_course_handout_has_names_and_no_hidden_sheet() {
    let lab = Lab::new(STUDY);
    assert!(lab.run("prepare . --out out").stdout.starts_with("Wrote "));
    let book = sheetlab_workbook::Workbook::from_bytes(lab.read("out/handouts/handout.xlsx")).unwrap();
    assert_eq!((book.sheets().len(), book.planted_names().count()), (1, 4));
}

const LOOKUP_STUDY: &str = "[workbooks]\nreference = 'phone.xlsx'\nsubmissions = 'in'
[inputs]\nminutes = 'Bill!B1'\ntexts = 'Bill!B2'\n[outputs]\ntotal = 'Bill!B5'
[[hidden]]\nname = 'chatty'\ninputs = { minutes = 300, texts = 70 }
[[scenario]]\nname = 'quiet month'\ninputs = { minutes = 10, texts = 5 }\nexpected.total = 2\n";

/// As in the paper, the column numbers of the lookups stand in cells, and do not follow an inserted column.
fn phone_bill() -> Vec<u8> {
    let mut file = rust_xlsxwriter::Workbook::new();
    let bill = file.add_worksheet().set_name("Bill").unwrap();
    bill.write_column(0, 0, ["Minutes", "Texts", "", "", "Total"]).unwrap();
    bill.write_column(0, 1, [20, 30]).unwrap().write_column(0, 4, [2, 3]).unwrap();
    let price = |index| format!("VLOOKUP(\"Basic\",Prices!A2:C2,{index},FALSE)");
    bill.write_formula(4, 1, format!("B1*{}+B2*{}", price("E1"), price("E2")).as_str()).unwrap();
    let prices = file.add_worksheet().set_name("Prices").unwrap();
    prices.write_row(0, 0, ["Tariff", "Minute", "Text"]).unwrap();
    prices.write(1, 0, "Basic").unwrap().write_row(1, 1, [0.1, 0.2]).unwrap();
    file.save_to_buffer().unwrap()
}

/// Saves the handout once after harmless edits, and again after a column is inserted into the price list.
const EDITS: &str = r#"Sub Main
  Dim hidden(0) As New com.sun.star.beans.PropertyValue, xlsx(0) As New com.sun.star.beans.PropertyValue
  hidden(0).Name = "Hidden" : hidden(0).Value = True
  xlsx(0).Name = "FilterName" : xlsx(0).Value = "Calc MS Excel 2007 XML"
  folder = ConvertToURL(Environ("LAB"))
  book = StarDesktop.loadComponentFromURL(folder + "/out/handouts/treated.xlsx", "_blank", 0, hidden())
  bill = book.Sheets.getByName("Bill")
  bill.getCellRangeByName("A1").String = "Spoken"
  bill.getCellRangeByName("A2").String = "Written"
  bill.getCellRangeByName("A5").String = "Amount due"
  bill.Columns.insertByIndex(0, 1)
  bill.Rows.insertByIndex(1, 1)
  bill.Name = "Invoice"
  book.calculateAll()
  book.storeToURL(folder + "/in/sound.xlsx", xlsx())
  prices = book.Sheets.getByName("Prices")
  prices.Columns.insertByIndex(2, 1)
  prices.getCellRangeByName("C1").String = "Picture"
  prices.getCellRangeByName("C2").Value = 0.4
  book.calculateAll()
  book.storeToURL(folder + "/in/trapped.xlsx", xlsx())
  book.close(True)
End Sub"#;

#[test]
#[ignore = "needs LibreOffice"]
fn a_handout_outlasts_editing_in_libreoffice() {
    let lab = Lab::new(&format!("{LOOKUP_STUDY}{CONDITIONS}"));
    assert_eq!(lab.write("phone.xlsx", phone_bill()).run("prepare . --out out").status, 0);
    std::fs::create_dir(lab.path("in")).unwrap();
    let office = |argument: &str| {
        let profile = lab.path("profile").display().to_string().replace('\\', "/");
        let mut command = Command::new("soffice");
        command.arg(format!("-env:UserInstallation=file:///{}", profile.trim_start_matches('/')));
        assert!(command.args(["--headless", argument]).env("LAB", lab.path(".")).status().unwrap().success());
    };
    office("--terminate_after_init");
    let module = r#"<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Module1" script:language="StarBasic">"#;
    lab.write("profile/user/basic/Standard/Module1.xba", format!("{module}{EDITS}</script:module>"));
    office("macro:///Standard.Module1.Main");

    assert!(findings(&lab, "in/sound.xlsx").is_empty());
    assert_eq!(findings(&lab, "in/trapped.xlsx"), ["scenario Invoice!C6"]);

    lab.run("grade . --out out");
    assert_eq!(lab.rows("out/grades.csv", &["participant", "verdict"]), ["sound|correct", "trapped|wrong"]);
    assert!(String::from_utf8(lab.read("out/grades.jsonl")).unwrap().contains("hidden name"));

    // LibreOffice has moved the stored rows to the shared strings, which a new handout must not keep.
    let study = LOOKUP_STUDY.replace("Bill!B1", "Invoice!C1").replace("Bill!B2", "Invoice!C3");
    let study = study.replace("Bill!B5", "Invoice!C6").replace("quiet month", "calm month");
    lab.write("study.toml", format!("{study}{CONDITIONS}")).write("phone.xlsx", lab.read("in/sound.xlsx"));
    assert_eq!(lab.run("prepare . --out next").status, 0);
    let text = text_of(lab.read("next/handouts/treated.xlsx"));
    assert!(text.contains("calm month") && !text.contains("quiet month"));
    assert!(findings(&lab, "next/handouts/treated.xlsx").is_empty());
}
