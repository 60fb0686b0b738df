//! The cause of a wrong value.

use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use serde_json::json;
use sheetlab_fault_seeds::{
    Content,
    diagnosis::{Problem, Test, diagnose},
    mutants,
};
use sheetlab_inspect::Expected;
use sheetlab_model::{Position, Tolerance};
use sheetlab_workbook::{Calculator, Workbook};

use crate::lab::{Lab, STUDY};

/// A sheet `S` from entries like `A1 4|B1 =A1*2`.
fn sheet(entries: &str) -> Vec<u8> {
    let mut file = rust_xlsxwriter::Workbook::new();
    let sheet = file.add_worksheet().set_name("S").unwrap().set_formula_result_default("");
    for (at, typed) in entries.split('|').map(|entry| entry.split_once(' ').unwrap()) {
        let Position { row, column } = at.parse().unwrap();
        match typed.parse::<f64>() {
            Ok(number) => sheet.write(row, column as u16, number),
            Err(_) if typed.starts_with('=') => sheet.write_formula(row, column as u16, typed),
            Err(_) => sheet.write(row, column as u16, typed),
        }
        .unwrap();
    }
    file.save_to_buffer().unwrap()
}

fn result(entries: &str, arguments: &str) -> serde_json::Value {
    Lab::empty().write("a.xlsx", sheet(entries)).run(&format!("diagnose a.xlsx --json {arguments}")).json()
}

/// In alphabetical order, with `?` after an unconfirmed one.
fn diagnoses(entries: &str, arguments: &str) -> Vec<String> {
    let result = result(entries, arguments);
    let all: Vec<Vec<String>> = serde_json::from_value(result["diagnoses"].clone()).unwrap();
    let mark = |index: usize| if result["details"][index]["confirmed"] == true { "" } else { "?" };
    let mut all = Vec::from_iter((0..all.len()).map(|at| all[at].join(" ").replace("S!", "") + mark(at)));
    all.sort();
    all
}

#[test]
fn the_examples_of_jannach_schmitz_and_shchekotykhin_hold() {
    let first = "A1 1|A2 6|B1 =A1*2|B2 =A2*3|C1 =B1*B2";
    assert_eq!(diagnoses(first, "--expect C1=20 --integers"), ["B2", "C1"]);
    assert_eq!(diagnoses(first, "--expect C1=20"), ["B1", "B2", "C1"]);
    let repair = json!([{ "cells": ["S!C1"], "formula": "B1+B2", "operator": "AOR" }]);
    assert_eq!(result(first, "--expect C1=20")["repairs"], repair);
    let second = "A1 1|A2 6|B1 =A1*2|B2 =A2*3|C1 =B1+B2|D1 =C1+10";
    assert_eq!(diagnoses(second, "--expect D1=200 --integers"), ["B1", "B2", "C1", "D1"]);
    assert_eq!(diagnoses(second, "--expect D1=200 --right C1 --integers"), ["D1"]);
}

#[test]
fn values_rule_out_what_dependencies_cannot() {
    let capped = "A1 4|B1 =A1*2|C1 =MIN(ROUND(B1-0.19*B1,2),50)";
    assert_eq!(diagnoses(capped, "--expect C1=33.33"), ["B1", "C1"]);
    assert_eq!(diagnoses(capped, "--expect C1=33.333"), ["C1"]);
    assert_eq!(diagnoses(capped, "--expect C1=60"), ["C1"]);
    let graded = "A1 4|B1 =A1*2|C1 =IF(B1=17.5,\"exact\",IF(B1>90,\"high\",\"low\"))";
    assert_eq!(diagnoses(graded, "--expect C1=exact"), ["B1", "C1"]);
    assert_eq!(diagnoses(graded, "--expect C1=other"), ["C1"]);
    let looked_up = "A1 tea|A2 jam|B1 2.5|B2 4|D1 =LOWER(A1)|E2 =VLOOKUP(D1,A1:B2,2,FALSE)";
    assert_eq!(diagnoses(looked_up, "--expect E2=4"), ["D1", "E2"]);
    assert_eq!(diagnoses(looked_up, "--expect E2=5"), ["E2"]);
    let mut with_constants = diagnoses(looked_up, "--expect E2=5 --constants --max-faults 1");
    with_constants.retain(|cells| !cells.ends_with('?'));
    assert_eq!(with_constants, ["B1", "E2"]);
}

#[test]
fn what_cannot_be_decided_stays_unconfirmed() {
    let wave = "A1 4|B1 =A1*2|C1 =SIN(B1)";
    assert_eq!(diagnoses(wave, "--expect C1=0.5"), ["B1", "C1"]);
    assert_eq!(diagnoses(wave, "--expect C1=2"), ["B1?", "C1"]);
}

#[test]
fn copies_count_as_one_fault_and_a_pasted_value_as_any_other() {
    let rows = |second: &str| format!("A1 3|A2 5|A3 7|B1 =A1+2|B2 {second}|B3 =A3+2|B5 =SUM(B1:B3)");
    let filled = result(&rows("=A2+2"), "--expect B1=6 --expect B2=10 --expect B3=14 --max-faults 1");
    assert_eq!(filled["diagnoses"], json!([["S!B1", "S!B2", "S!B3"]]));
    assert_eq!(filled["repairs"][0]["formula"], "A1*2");
    let pasted = result(&rows("99"), "--expect B5=21");
    assert_eq!(
        (&pasted["ranking"][0]["cell"], &pasted["repairs"][0]["formula"]),
        (&json!("S!B2"), &json!("A2+2"))
    );
}

#[test]
fn a_handout_is_diagnosed_by_its_scenarios() {
    let more = "[[fault]]\nid = \"sum\"\ncell = \"Order!B4\"\nformula = \"=B1+B2\"\n\
        [[condition]]\nname = \"tests\"\nscenarios = true\n\
        [[scenario]]\nname = \"Small\"\ninputs = { price = 3, quantity = 7 }\n";
    let lab = Lab::new(&format!("{STUDY}{more}"));
    lab.run("prepare study.toml");
    let run = lab.run("diagnose out/handouts/tests.xlsx");
    assert!(run.status == 1 && run.stdout.contains("Order!B4: =B1*B2"), "{run:?}");
}

#[test]
fn unusable_arguments_are_explained() {
    let lab = Lab::empty();
    lab.write("a.xlsx", sheet("A1 4|B1 =A1*2"));
    for (arguments, cause) in [
        ("", "no scenario"),
        (" --expect B1", "not a cell with a value"),
        (" --expect T!B1=3", "no sheet `T`"),
        (" --expect B1=3 --right B1", "named twice"),
    ] {
        let run = lab.run(&format!("diagnose a.xlsx{arguments}"));
        assert!(run.status == 2 && run.stderr.contains(cause), "{run:?}");
    }
    assert_eq!(lab.run("diagnose a.xlsx --expect B1=8").status, 0);
}

#[test]
fn a_seeded_mutant_is_among_the_diagnoses() {
    let shapes = "x+y x-0.19*y x*y x/y IF(x>y,x,2*y) MAX(x,y,5) ROUND(x*1.07,2) SUM(x:y) ABS(x-y) x^2 \
        IFERROR(VLOOKUP(x,A1:B3,2),0) IF(AND(x<9,y<>3),\"no\",x) AVERAGE(x:y) SQRT(x) INDEX(B1:B3,x)";
    let shapes: Vec<_> = shapes.split_whitespace().collect();
    let cases = std::env::var("SHEETLAB_CASES").map_or(30, |cases| cases.parse().unwrap());
    let mut diagnosed = 0;
    for seed in 0..cases {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut entries = vec!["A1 1|A2 4|A3 9|B1 2|B2 3|B3 7.5".to_owned()];
        for row in 4..10 {
            let mut formula = shapes[random.random_range(0..shapes.len())].to_owned();
            for (letter, from) in [("x", row - 2), ("y", 1)] {
                formula = formula.replace(letter, &format!("B{}", random.random_range(from..row)));
            }
            entries.push(format!("B{row} ={formula}"));
        }
        let right = Workbook::from_bytes(sheet(&entries.join("|"))).unwrap();
        let at = |row: usize| right.find(&format!("S!B{row}").parse().unwrap()).unwrap();
        let row = random.random_range(4..9);
        let mut all = mutants(&right, at(row));
        all.retain(|mutant| matches!(mutant.content, Content::Formula(_)));
        entries[row - 3] =
            format!("B{row} ={}", all[random.random_range(0..all.len())].content.formula_text());
        let faulty = Workbook::from_bytes(sheet(&entries.join("|"))).unwrap();
        let test = |input: f64| {
            let mut calculator = Calculator::new(&right);
            calculator.set_value(at(3), input.into());
            let expected = [at(8), at(9)].map(|cell| {
                (
                    cell,
                    Expected::Value {
                        value: calculator.value(cell).unwrap(),
                        tolerance: Tolerance::default(),
                    },
                )
            });
            Test::new([(at(3), input.into())].into(), expected.into())
        };
        let mut problem = Problem::new(vec![test(2.0), test(11.25)]);
        problem.max_faults = 1;
        let explanation = diagnose(&faulty, &problem);
        if !explanation.failures.is_empty() {
            diagnosed += 1;
            assert!(explanation.diagnoses.iter().any(|it| it.cells == [at(row)]), "B{row} in {entries:?}");
        }
    }
    assert!(diagnosed > cases / 5, "{diagnosed}");
}
