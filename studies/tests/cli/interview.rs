//! `diagnose --interactive`, the simulated user, and diagnosis on the live page.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Command, Stdio},
};

use serde_json::{Value, json};

use crate::{
    browser::{Browser, Running},
    lab::{GROSS, Lab, NET, STUDY, order, workbook},
    live::Page,
};

/// After the second example of Jannach, Schmitz and Shchekotykhin (2014): the last formula should multiply.
fn example(last: &str) -> Vec<u8> {
    workbook(&[("a", "1"), ("b", "6"), ("c", "=B1*2"), ("d", "=B2*3"), ("sum", "=B3+B4"), ("result", last)])
}

/// The result in JSON, and the questions.
fn converse(lab: &Lab, options: &str, answers: &str) -> (Value, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sheetlab"));
    command
        .args(format!("diagnose book.xlsx --interactive --json {options}").split(' '))
        .current_dir(lab.path(""));
    let output = command
        .stdin(fs::File::open(lab.write("answers", answers).path("answers")).unwrap())
        .output()
        .unwrap();
    let asked = String::from_utf8(output.stderr).unwrap();
    (serde_json::from_slice(&output.stdout).expect(&asked), asked)
}

#[test]
fn answers_narrow_the_diagnoses_down() {
    let lab = Lab::empty();
    lab.write("book.xlsx", example("=B5+10"));
    let options = "--expect Order!B6=200 --ask values";
    let (result, asked) = converse(&lab, options, "");
    assert_eq!(result["diagnoses"].as_array().unwrap().len(), 4);
    assert!(asked.contains("Order!B5 is 20. Is that value right?"), "{asked}");
    // The paper's footnote: a range is enough.
    for answers in ["YES\n", "20\n", "15 to 25\n", "yse\n?\nundo\n20,0\n"] {
        let (result, _) = converse(&lab, options, answers);
        assert_eq!(
            (&result["diagnoses"], &result["questions"]),
            (&json!([["Order!B6"]]), &json!(1)),
            "{answers}"
        );
        assert_eq!(result["repairs"][0]["formula"], "B5*10");
    }
    assert_eq!(converse(&lab, options, "no\ny\ny\n").0["diagnoses"], json!([["Order!B5"]]));
    assert_eq!(converse(&lab, options, "?\n?\n?\n?\n").0["questions"], 3);
}

#[test]
fn a_contradiction_is_set_aside() {
    let lab = Lab::empty();
    lab.write("book.xlsx", example("=B5+10"));
    // Only 20 lets B6 alone be faulty, and only 190 any other cell alone.
    let (result, asked) = converse(&lab, "--expect Order!B6=200 --ask values --max-faults 1", "21\n");
    assert!(asked.contains("That answer is set aside: it contradicts"), "{asked}");
    assert_eq!(result["diagnoses"].as_array().unwrap().len(), 4);
}

#[test]
fn a_simulated_user_finds_each_fault_of_a_chain() {
    let chain = |faulty: usize| {
        let formulas = Vec::from_iter(
            (1..=8).map(|row| format!("=B{row}+{}", if row == faulty { 777 } else { row * 10 })),
        );
        workbook(&Vec::from_iter(
            [("start", "0")].into_iter().chain(formulas.iter().map(|text| ("step", &**text))),
        ))
    };
    let lab = Lab::empty();
    lab.write("solution.xlsx", chain(0));
    let command = "diagnose book.xlsx --expect Order!B9=360 --solution solution.xlsx --runs 2 --json --ask";
    for (faulty, ask) in [(1, "values"), (5, "values"), (8, "formulas"), (3, "both")] {
        let result = lab.write("book.xlsx", chain(faulty)).run(&format!("{command} {ask}")).json();
        assert_eq!([&result["formulas"], &result["faulty_cells"], &result["initial_diagnoses"]], [8, 1, 8]);
        assert!(result["isolated"] == true && result["random"][1]["isolated"] == true, "{result}");
    }
    assert_eq!(lab.run(&format!("{command} both")).stdout, lab.run(&format!("{command} both")).stdout);
    assert!(
        lab.write("solution.xlsx", chain(2)).run(&format!("{command} both")).stderr.contains("does not pass")
    );
}

const CONDITIONS: &str =
    "[[scenario]]\nname = 'pair'\ninputs = { price = 5, quantity = 2 }\ncheck = ['gross']
[[fault]]\nid = 'sum'\ncell = 'Order!B4'\nformula = '=B1+B2'
[[condition]]\nname = 'plain'\nscenarios = true
[[condition]]\nname = 'debugger'\nscenarios = true\ndiagnosis = true\n";

fn prepared() -> Lab {
    let lab = Lab::new(&format!("{STUDY}{CONDITIONS}"));
    let run = lab.run("prepare .");
    assert!(run.status < 2, "{run:?}");
    lab
}

fn watch(lab: &Lab, condition: &str) -> (Running, Page) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sheetlab"));
    command
        .args(["inspect", "workbook.xlsx", "--watch"])
        .env("SHEETLAB_BROWSER", "none")
        .stderr(Stdio::piped());
    let mut process =
        Running(command.current_dir(lab.path(&format!("out/kits/{condition}/task"))).spawn().unwrap());
    let line = BufReader::new(process.0.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
    (process, Page(line.strip_prefix("The page is at ").expect(&line).to_owned()))
}

fn log(lab: &Lab, condition: &str) -> Vec<Value> {
    let text = String::from_utf8(lab.read(&format!("out/kits/{condition}/task/workbook.sheetlog"))).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn only_its_condition_gets_the_diagnosis_and_answers_outlast_a_restart() {
    let lab = prepared();
    let (_plain, page) = watch(&lab, "plain");
    page.expect("Findings (1)");
    assert!(!page.get("view").contains("suspect"));

    let (process, page) = watch(&lab, "debugger");
    page.expect("Order!B4 holds =B1+B2. Is that right?");
    assert!(page.get("view").contains("marked suspect"));
    page.act(json!({ "wrong": 1 }));
    page.expect("One explanation is left");
    page.act(json!({ "retract": 1 }));
    drop(process);
    let (_process, page) = watch(&lab, "debugger");
    page.expect("One explanation is left");
    page.act(json!({ "retract": 1 }));
    page.expect("Is that right?");
    lab.write("out/kits/debugger/task/workbook.xlsx", order(NET, GROSS));
    page.expect("Inspection 2");
    assert!(!page.get("view").contains("suspect"));

    let log = (log(&lab, "debugger"), log(&lab, "plain"));
    let events = Vec::from_iter(log.0.iter().map(|entry| entry["event"].as_str().unwrap())).join(" ");
    assert_eq!(
        events,
        "start inspection diagnosis answer diagnosis start diagnosis retract diagnosis inspection"
    );
    assert_eq!(log.0[3]["question"], json!({ "kind": "formula", "cell": "Order!B4", "copies": 0 }));
    assert_eq!(log.0[4]["suspects"], json!(["Order!B4"]));
    assert_eq!(log.1.len(), 2);
}

#[test]
fn a_diagnosis_needs_scenarios() {
    let lab = Lab::new(&format!("{STUDY}[[condition]]\nname = 'debugger'\ndiagnosis = true\n"));
    assert!(lab.run("check .").stderr.contains("a diagnosis needs scenarios"));
}

#[test]
#[ignore = "needs Chromium"]
fn a_click_answers_the_question() {
    let lab = prepared();
    let ((_process, page), browser) = (watch(&lab, "debugger"), Browser::start());
    browser.open(&page.0);
    browser.expect("#question", "Order!B4");
    browser.click("#answer-right");
    browser.expect("#suspect-1", "Order!B5");
    browser.click("#retract");
    browser.expect("#suspect-1", "Order!B4");
}
