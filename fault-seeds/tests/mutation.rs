//! Mutants against scenarios, on workbooks small enough to work out on paper.

use sheetlab_fault_seeds::mutation::{Alteration, Case, Check, Outcome, Share, Suite, Until};
use sheetlab_model::{Tolerance, Value};
use sheetlab_workbook::{CellRef, Workbook};

/// A1 is the input, and the formulas follow from A2 down.
fn book(formulas: &[&str]) -> Workbook {
    let mut file = rust_xlsxwriter::Workbook::new();
    let sheet = file.add_worksheet();
    sheet.write(0, 0, 1).unwrap();
    for (row, formula) in (1..).zip(formulas) {
        sheet.write_formula(row, 0, *formula).unwrap();
    }
    Workbook::from_bytes(file.save_to_buffer().unwrap()).unwrap()
}

fn at(book: &Workbook, cell: &str) -> CellRef {
    book.find(&format!("Sheet1!{cell}").parse().unwrap()).unwrap()
}

fn suite<'a>(book: &'a Workbook, inputs: &[f64], output: &str) -> Suite<'a> {
    let case = |&input: &f64| {
        Case::new(
            [(at(book, "A1"), input.into())].into(),
            vec![Check::Original(at(book, output), Tolerance { absolute: 0.5, relative: 0.0 })],
        )
    };
    Suite::new(book, inputs.iter().map(case).collect())
}

#[test]
fn each_mutant_is_killed_by_the_cases_that_reach_it() {
    let book = book(&["IF(A1>10,A1*2,0)", "A2+1"]);
    let suite = suite(&book, &[5.0, 10.0, 20.0], "A3");
    let texts = ["IF(A1>=10,A1*2,0)", "IF(A1>10,A1*2.01,0)", "", "A3", "BAHTTEXT(A1)"];
    let mut mutants = Vec::from_iter(texts.map(|text| Alteration::formula(at(&book, "A2"), text)));
    mutants.push(Alteration::value(at(&book, "A1"), Value::Empty));
    // Enough copies for several batches, none of which may feel its neighbours.
    let mutants = Vec::from_iter(mutants.iter().cycle().take(6 * 30).cloned());
    for outcomes in suite.run(&mutants, Until::LastCase).chunks(6) {
        let killed = |cases: &[usize]| Outcome::Killed(cases.to_vec());
        assert_eq!(outcomes[..4], [killed(&[1]), Outcome::Survived, killed(&[2]), killed(&[0, 1, 2])]);
        assert!(matches!(outcomes[4], Outcome::Uncalculated(_)));
        assert_eq!(outcomes[5], Outcome::Survived);
    }
    assert_eq!(suite.run(&mutants[3..4], Until::FirstKill), [Outcome::Killed(vec![0])]);
}

#[test]
fn a_mutant_with_the_same_value_can_still_change_a_subtotal() {
    let book = book(&["SUBTOTAL(9,A1)", "SUBTOTAL(9,A1:A2)"]);
    let mutant = Alteration::formula(at(&book, "A2"), "SUM(A1)");
    assert_eq!(suite(&book, &[3.0], "A3").run(&[mutant], Until::LastCase), [Outcome::Killed(vec![0])]);
}

#[test]
fn a_check_that_the_original_fails_kills_nothing() {
    let book = book(&["1/A1"]);
    let suite = suite(&book, &[0.0], "A2");
    assert_eq!(suite.dropped_checks(0), 1);
    assert_eq!(suite.run(&[Alteration::formula(at(&book, "A2"), "7")], Until::LastCase), [Outcome::Survived]);
}

#[test]
fn coverage_counts_formulas_and_branches_on_the_way_to_a_check() {
    let book = book(&[
        "IFERROR(1/A1,0)",
        "CHOOSE(A1,5,6,7)+SWITCH(A1,1,1,2,2,3)+IFS(A1=1,1,TRUE,2)",
        "IF(A1>0,A3,A2)",
    ]);
    let covered = |inputs: &[f64]| {
        let coverage = suite(&book, inputs, "A4").coverage(book.formulas().map(|(cell, _)| cell));
        (coverage.formulas, coverage.branches)
    };
    let of = |covered, total| Share { covered, total };
    assert_eq!(covered(&[1.0]), (of(2, 3), of(4, 12)));
    assert_eq!(covered(&[1.0, 3.0, 0.0]), (of(3, 3), of(9, 12)));
    assert_eq!(covered(&[1.0, 2.0, 3.0, 0.0, -1.0]), (of(3, 3), of(12, 12)));
}
