//! What counts as a fault, and what only outdates a scenario.

use crate::{configuration, findings};

fn after(edits: &[(&str, &str)]) -> Vec<String> {
    findings(&configuration(8.0), edits, &[])
}

const PLUMS: [(&str, &str); 5] =
    [("A3", "Plums"), ("B3", "4"), ("G1", "Per plum"), ("G2", "0.2"), ("B9", "=B6+B7+B3*G2")];

#[test]
fn a_fault_fails_each_check_that_it_reaches() {
    assert!(after(&[("B1", "99")]).is_empty());
    assert_eq!(after(&[("B9", "=B6+B6+B7")]), ["scenario B9"]);
    assert_eq!(after(&[("B6", "=B1*F2")]), ["scenario B6", "scenario B9"]);
}

#[test]
fn only_a_number_passes_a_numeric_check() {
    for content in ["=1/0", "=B9", "=\"5\"", ""] {
        assert!(after(&[("B6", content)]).contains(&"scenario B6".to_owned()), "{content}");
    }
}

#[test]
fn what_cannot_be_calculated_is_said() {
    for formula in ["=B6+B7+0*LEN(BAHTTEXT(1))", "=B6+B7+0*RAND()"] {
        assert_eq!(after(&[("B9", formula)]), ["unchecked-scenario B9"], "{formula}");
    }
}

#[test]
fn an_added_input_outdates_the_scenario() {
    assert_eq!(after(&PLUMS), ["outdated-scenario B3"]);
    assert_eq!(after(&[("H9", "Delivery"), ("I9", "6"), ("B9", "=B6+B7+I9")]), ["outdated-scenario I9"]);
    let two = [&PLUMS[..], &[("A4", "Bags"), ("B4", "1"), ("B9", "=B6+B7+B3*G2+B4")]].concat();
    assert_eq!(after(&two), ["outdated-scenario B3"]);
}

#[test]
fn a_fault_does_not_hide_behind_an_added_input() {
    assert_eq!(after(&[&PLUMS[..], &[("B7", "=B2*G2")]].concat()), ["scenario B9"]);
}

#[test]
fn other_numbers_are_no_added_inputs() {
    // Each of these passes with the number at zero.
    assert_eq!(after(&[("B9", "=B6+B7+B12")]), ["scenario B9"], "an old number");
    assert_eq!(after(&[("B9", "=B6+B7+B12"), ("A12", "Season")]), ["scenario B9"], "under a new label");
    assert_eq!(after(&[("B9", "=SUM(B6:B8)"), ("B8", "7")]), ["scenario B9"], "a stray number");
    let shop = [("D3", "Shop"), ("E3", "0.6"), ("F3", "0.9"), ("B9", "=B6+B7+F3")];
    assert_eq!(after(&shop), ["scenario B9"], "a new row of prices");
    assert_eq!(findings(&configuration(0.0), &[("B7", "3")], &[]), ["scenario B9"], "a formula typed over");
}

#[test]
fn a_deleted_cell_outdates_the_scenario_and_the_other_checks_go_on() {
    let after = |edits: &[(&str, &str)], deleted: &[&str]| findings(&configuration(8.0), edits, deleted);
    assert_eq!(after(&[], &crate::NAMED), ["outdated-scenario A1"]);
    assert_eq!(after(&[("B9", "=B7")], &["B6"]), ["scenario B9", "outdated-scenario B9"]);

    let without_pears = [("B2", ""), ("B7", ""), ("B9", "=B6")];
    assert_eq!(after(&without_pears, &["B2"]), ["outdated-scenario B9"]);
    let wrong_apples = [&without_pears[..], &[("B6", "=B1*F2")]].concat();
    assert_eq!(after(&wrong_apples, &["B2"]), ["scenario B6", "outdated-scenario B9"]);
    assert_eq!(after(&[("B7", "=#REF!*F2")], &["B2"]), ["scenario B9", "outdated-scenario B9"]);
}
