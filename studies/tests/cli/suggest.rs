//! `sheetlab suggest`

use rust_xlsxwriter::{Format, Workbook};

use crate::lab::{GROSS, Lab, STUDY, order, workbook};

/// Runs `suggest`, pastes its output, has `check` accept it, and gives each scenario's inputs.
fn pasted(lab: &Lab) -> Vec<toml::Value> {
    let run = lab.run("suggest study.toml");
    assert_eq!(run.status, 0, "{run:?}");
    let tables = lab.read("out/suggested.toml");
    lab.write("study.toml", [lab.read("study.toml"), tables.clone()].concat());
    assert_eq!(lab.run("check study.toml --json").problems("errors"), [""; 0]);
    let tables: toml::Table = toml::from_slice(&tables).unwrap();
    tables["hidden"].as_array().unwrap().iter().map(|scenario| scenario["inputs"].clone()).collect()
}

fn assert_quantities(lab: &Lab, wanted: &[i64]) {
    let found = Vec::from_iter(pasted(lab).iter().map(|inputs| inputs["quantity"].as_integer().unwrap()));
    assert!(wanted.iter().all(|quantity| found.contains(quantity)), "{found:?}");
}

#[test]
fn both_sides_of_a_threshold_in_a_criterion_are_reached() {
    let lab = Lab::new(STUDY);
    lab.write("order.xlsx", order("=B1*COUNTIFS(B2,\">=731\",B2,\"<=4096\")", GROSS));
    assert_quantities(&lab, &[730, 731, 4096, 4097]);
}

#[test]
fn both_sides_of_each_key_of_a_lookup_table_are_reached() {
    let lab = Lab::new(STUDY);
    let form = [
        ("Price", "4"),
        ("Quantity", "3"),
        ("", ""),
        ("Net total", "=B1*MATCH(B2,B6:B8)"),
        ("Gross total", GROSS),
    ];
    lab.write(
        "order.xlsx",
        workbook(&[&form[..], &[("Few", "0"), ("Some", "137"), ("Many", "905")]].concat()),
    );
    assert_quantities(&lab, &[136, 137, 904, 905]);
}

#[test]
fn a_stated_limit_is_reached_and_a_tie_is_not_graded() {
    let lab = Lab::new(STUDY);
    lab.write("order.xlsx", order("=B2+10", "=IF(B4>=25,\"free\",\"paid\")"));
    assert_quantities(&lab, &[14, 15]);
    let lab = Lab::new(STUDY);
    lab.write("order.xlsx", order("=B2+10", "=IF(B4>=B1,\"one\",\"other\")"));
    for inputs in pasted(&lab) {
        assert_ne!(
            inputs["price"].as_integer(),
            inputs["quantity"].as_integer().map(|quantity| quantity + 10)
        );
    }
}

#[test]
fn types_are_inferred_and_dates_are_written_as_dates() {
    let mut file = Workbook::new();
    let sheet = file.add_worksheet().set_name("Order").unwrap();
    sheet.write_column(0, 0, ["Day", "Rebate", "Member", "Size", "Count", "Total"]).unwrap();
    sheet.write_with_format(0, 1, 46_000, &Format::new().set_num_format("yyyy-mm-dd")).unwrap();
    sheet.write(1, 1, 0.25).unwrap().write(2, 1, true).unwrap().write(3, 1, "small").unwrap();
    sheet.write(4, 1, 3).unwrap().write_column(0, 3, ["small", "large"]).unwrap();
    let total = "=IF(B1<DATE(2026,3,1),1,2)+B2+IF(B3,B5,MATCH(B4,D1:D2,0))";
    sheet.write_formula(5, 1, total).unwrap();
    let (head, _) = STUDY.split_once("price").unwrap();
    let cells = "day = \"Order!B1\"\nrest = \"Order!B2:B5\"\n[outputs]\ntotal = \"Order!B6\"\n";
    let lab = Lab::new(&format!("{head}{cells}"));
    lab.write("order.xlsx", file.save_to_buffer().unwrap());
    let scenarios = pasted(&lab);
    let days =
        Vec::from_iter(scenarios.iter().map(|inputs| inputs["day"].as_datetime().unwrap().to_string()));
    assert!(days.contains(&"2026-02-28".into()) && days.contains(&"2026-03-01".into()), "{days:?}");
    for inputs in scenarios {
        assert!((0.0..=1.0).contains(&inputs["rest[1]"].to_string().parse::<f64>().unwrap()), "{inputs}");
        assert!(inputs["rest[2]"].is_bool() && inputs["rest[4]"].is_integer(), "{inputs}");
        assert!(matches!(inputs["rest[3]"].as_str(), Some("small" | "large")), "{inputs}");
    }
}

#[test]
fn an_error_is_logged_and_never_graded() {
    let lab = Lab::new(STUDY);
    lab.write("order.xlsx", order("=B1/B2", GROSS));
    assert!(pasted(&lab).iter().all(|inputs| inputs["quantity"].as_integer() > Some(0)));
    let log = lab.rows("out/suggested-errors.csv", &["purpose", "cell", "problem", "value"]);
    assert!(log.contains(&"quantity empty|net|error|#DIV/0!".into()), "{log:?}");
    assert!(log.contains(&"price as text|gross|error|#VALUE!".into()), "{log:?}");
}

#[test]
fn a_result_out_of_range_is_shown_though_its_case_was_not_chosen() {
    let lab = Lab::new(&STUDY.replace("\"Order!B4\"", "{ cell = \"Order!B4\", minimum = 0.5 }"));
    let run = lab.run("suggest study.toml --max-scenarios 1");
    assert!(run.stdout.contains("on allowed inputs: 1."), "{run:?}");
    let log = lab.rows("out/suggested-errors.csv", &["case", "cell", "problem", "value"]);
    assert_eq!(log[0], "other 1|net|range|0");
}

#[test]
fn a_target_narrows_the_mutants_and_must_be_a_formula() {
    let lab = Lab::new(STUDY);
    let killable = |target| {
        lab.run(&format!("suggest study.toml --json --target {target}")).json()["killable"].as_u64().unwrap()
    };
    assert_eq!(killable("Order!B4") + killable("Order!B5"), killable("Order"));
    assert!(lab.run("suggest study.toml --target Order!B1").stderr.contains("has no formula"));
}
