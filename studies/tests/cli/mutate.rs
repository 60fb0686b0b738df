//! `sheetlab mutate`

use serde_json::json;

use crate::lab::{Lab, STUDY, order, workbook};

const COLUMNS: [&str; 4] = ["cell", "formula", "hidden_kills", "status"];

/// The only hidden scenario orders 100, so it never takes the second branch.
fn lab(tables: &str) -> Lab {
    let lab = Lab::new(&format!("{STUDY}{tables}"));
    lab.write("order.xlsx", order("=IF(B2>=1,ROUND(B1*B2,2),B1)", "=B4*1.2"));
    lab
}

fn row(lab: &Lab, formula: &str) -> String {
    let rows = lab.rows("out/mutants.csv", &COLUMNS);
    rows.iter().find(|row| row.contains(formula)).unwrap_or_else(|| panic!("{formula} in {rows:#?}")).clone()
}

#[test]
fn mutants_are_killed_or_survive_whatever_the_number_of_threads() {
    let lab = lab("");
    let run = lab.run("mutate study.toml");
    assert_eq!(run.status, 1, "{run:?}");
    assert!(row(&lab, "B4+1.2").ends_with("killed"));
    assert!(row(&lab, "2),-B1)").ends_with("survived"));
    assert!(row(&lab, "(-B4*1.2)").ends_with("killed"));
    assert!(
        String::from_utf8(lab.read("out/mutants.html")).unwrap().contains("=IF(B2&gt;=1,ROUND(B1*B2,2),-B1)")
    );
    lab.run_with("mutate study.toml --out one", &[("RAYON_NUM_THREADS", "1")]);
    assert_eq!(lab.read("out/mutants.csv"), lab.read("one/mutants.csv"));
}

#[test]
fn only_a_mutant_that_no_input_shows_is_set_apart() {
    let lab = lab("");
    lab.write("order.xlsx", order("=IF(B2>=1,B1*1,0)", "=B4*1.2"));
    assert!(lab.run("mutate study.toml").stdout.contains("that can differ"));
    assert!(row(&lab, "B1/1").ends_with("indistinguishable"));
    assert!(row(&lab, "IF(B2>1,").ends_with("survived"));
}

#[test]
fn techniques_are_compared_on_the_seeded_faults() {
    let fault = "[[fault]]\nid = \"zero\"\nseverity = \"high\"\ncell = \"Order!B4\"\nformula = \"=IF(B2>=1,ROUND(B1*B2,2),B1+B1)\"\n";
    let result = lab(fault).run("mutate study.toml --compare --json").json();
    let technique = |name: &str| {
        result["comparison"].as_array().unwrap().iter().find(|it| it["technique"] == name).unwrap().clone()
    };
    let (hidden, random) = (technique("hidden"), technique("random"));
    assert_eq!(hidden["faults_missed"], json!([{ "id": "zero", "severity": "high" }]));
    assert_eq!(hidden["branch_coverage"], json!({ "count": 1, "of": 2 }));
    assert_eq!(technique("suggested")["faults_found"][0]["id"], "zero");
    assert_eq!(random["faults_found"][0]["id"], "zero");
    assert_eq!(random["branch_coverage"], json!({ "count": 2, "of": 2 }));
    assert_eq!(random["failures_replayed"], json!({ "count": 1, "of": 1 }));
}

#[test]
fn a_visible_scenario_still_kills_after_the_tasks_added_an_input() {
    let study = STUDY
        .replace("submissions =", "solution = \"solution.xlsx\"\nsubmissions =")
        .replace("[outputs]", "postage = \"Order!B3\"\n[outputs]");
    let lab =
        Lab::new(&format!("{study}[[scenario]]\nname = \"few\"\ninputs = {{ price = 3, quantity = 5 }}\n"));
    let inputs = [("Price", "4"), ("Quantity", "3"), ("Postage", "7")];
    let totals = [("Net total", "=B1*B2+B3"), ("Gross total", "=B4*1.2")];
    lab.write("solution.xlsx", workbook(&[&inputs[..], &totals].concat()));
    let result = lab.run("mutate study.toml --json").json();
    assert_eq!(result["dropped_checks"]["visible"], 0, "{result}");
    assert!(result["total"]["killed_by_visible"].as_u64() > Some(0));
}

#[test]
fn of_many_copies_only_a_sample_is_mutated_even_if_all_are_outputs() {
    let lab = Lab::new(&STUDY.replace("gross = \"Order!B5\"", "gross = \"Order!B5:B24\""));
    let mut rows = vec![("Price", "4"), ("Quantity", "3"), ("", ""), ("Net total", "=B1*B2")];
    rows.extend([("Share", "=$B$4/20"); 20]);
    lab.write("order.xlsx", workbook(&rows));
    lab.run("mutate study.toml --sample 2");
    let mut cells = lab.rows("out/mutants.csv", &["cell"]);
    cells.dedup();
    assert_eq!(cells, ["Order!B4", "Order!B5", "Order!B24"]);
}
