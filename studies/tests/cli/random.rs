//! `sheetlab random`, and random scenarios in grading.

use serde_json::{Value, json};

use crate::lab::{GROSS, Lab, NET, STUDY, order, workbook};

/// Right up to 25 pieces.
const CAPPED: &str = "=B1*MIN(B2,25)";

fn study(random: &str) -> Lab {
    Lab::new(&format!("{STUDY}[random]\n{random}\n"))
}

fn failures(lab: &Lab, arguments: &str) -> Vec<Value> {
    let run = lab.run(&format!("random .{arguments} --sequences 30 --json"));
    run.json()["failures"].as_array().unwrap_or_else(|| panic!("{run:?}")).clone()
}

#[test]
fn a_failure_is_found_once_shrunk_saved_and_replayed() {
    let lab = study("");
    assert_eq!(lab.run("random . order.xlsx --sequences 10").status, 0);
    lab.write("capped.xlsx", order(CAPPED, GROSS));
    let found = failures(&lab, " capped.xlsx");
    assert_eq!(found.len(), 1);
    assert_eq!(found[0]["steps"], json!([{ "input": "quantity", "value": 30.0 }]));
    assert_eq!(found[0]["symptoms"][1]["detail"], "100, expected 120");
    let file = found[0]["file"].as_str().unwrap();
    let stored = include_str!("formats/sequence-1.toml").replace('\r', "");
    assert_eq!(String::from_utf8(lab.read(file)).unwrap(), stored);
}

#[test]
fn a_stored_sequence_says_whether_it_still_fails() {
    let lab = study("");
    lab.write("saved.toml", include_str!("formats/sequence-1.toml"));
    for (net, result, status) in
        [(CAPPED, "fails", 1), (NET, "passes", 0), ("=IF(B2>25,LEN(BAHTTEXT(B1)),B1*B2)", "undecided", 1)]
    {
        let run = lab.write("capped.xlsx", order(net, GROSS)).run("random . --replay saved.toml --json");
        assert_eq!((&run.json()["result"], run.status), (&json!(result), status), "{run:?}");
    }
    let run = lab.write("saved.toml", "format = 2").run("random . --replay saved.toml");
    assert!(run.status == 2 && run.stderr.contains("newer sheetlab"), "{run:?}");
}

#[test]
fn an_unsupported_calculation_is_neither_a_pass_nor_a_failure() {
    let lab = study("");
    lab.write("odd.xlsx", order(NET, "=IF(B2>25,LEN(BAHTTEXT(B1)),B4*1.2)"));
    let run = lab.run("random . odd.xlsx --sequences 10 --json");
    assert_eq!((run.status, &run.json()["failures"]), (1, &json!([])));
    assert!(run.json()["untested"][0].as_str().unwrap().contains("BAHTTEXT"), "{run:?}");
}

#[test]
fn error_values_and_patterns_are_distinct_failures_of_the_solution() {
    let lab = study("patterns = ['^too']");
    lab.write("order.xlsx", order("=B1/B2", "=IF(B1>15,\"Too dear\",B1)"));
    let mut found: Vec<_> = (failures(&lab, "").iter())
        .map(|own| format!("{} {}", own["symptoms"][0]["symptom"]["oracle"], own["steps"]))
        .collect();
    found.sort();
    assert_eq!(
        found,
        [r#""error" [{"input":"quantity","value":0.0}]"#, r#""pattern" [{"input":"price","value":20.0}]"#]
    );
}

#[test]
fn an_invariant_follows_the_cells_into_a_rearranged_workbook() {
    let lab = study("invariants = { taxed = 'Gross >= net' }");
    assert_eq!(failures(&lab, ""), Vec::<Value>::new());
    let rows = [
        ("Gross total", "=MIN(B2*1.2,100)"),
        ("Net total", "=B4*B5"),
        ("", ""),
        ("Quantity", "3"),
        ("Price", "4"),
    ];
    let found = failures(lab.write("moved.xlsx", workbook(&rows)), " moved.xlsx");
    let mut symptoms = found.iter().flat_map(|own| own["symptoms"].as_array().unwrap());
    let broken = symptoms.find(|own| own["symptom"]["name"] == "taxed").unwrap();
    assert!(broken["detail"].as_str().unwrap().ends_with("gross = 100"), "{broken}");
}

#[test]
fn the_handout_is_compared_with_the_reference() {
    let lab = study(&format!("[[fault]]\nid = 'cap'\ncell = 'Order!B4'\nformula = '{CAPPED}'"));
    assert_eq!(failures(&lab, " --handout")[0]["steps"], json!([{ "input": "quantity", "value": 30.0 }]));
}

#[test]
fn mistakes_in_the_keys_are_named() {
    for (keys, message) in [
        ("invariants.a = 'gros > 0'", "did you mean `gross`"),
        ("invariants.a = 'B4 > 0'", "`B4` is not the id"),
        ("invariants.a = 'gross - net'", "neither TRUE nor FALSE"),
        ("invariants.a = 'gross > (net'", "well-formed"),
        ("patterns = ['(']", "no regular expression"),
        ("graded = 1001", "at most 1000"),
    ] {
        let errors = study(keys).run("check . --json").problems("errors");
        assert!(errors[0].starts_with("21: ") && errors[0].contains(message), "{errors:?}");
    }
}

#[test]
fn graded_draws_catch_what_the_written_scenario_misses_and_are_part_of_the_plan() {
    let lab = Lab::new(STUDY);
    lab.write("in/P1.xlsx", order(NET, GROSS)).write("in/P2.xlsx", order("=MIN(B1,5)*B2", GROSS));
    lab.run("freeze .");
    lab.run("grade .");
    assert_eq!(lab.rows("out/grades.csv", &["verdict"]), ["correct", "correct"]);
    lab.write("study.toml", format!("{STUDY}[random]\ngraded = 20\n"));
    assert!(lab.run("analyze .").stderr.contains("out of date"));
    let refused = lab.run("freeze .");
    assert!(format!("{refused:?}").contains("random 1"), "{refused:?}");
    lab.run("grade .");
    assert_eq!(lab.rows("out/grades.csv", &["verdict"]), ["correct", "wrong"]);
    let checks = lab.read("out/checks.csv");
    lab.run_with("grade .", &[("SHEETLAB_SOFFICE", "none"), ("RAYON_NUM_THREADS", "1")]);
    assert_eq!(lab.read("out/checks.csv"), checks);
}
