//! Calculated against saved values.

use rust_xlsxwriter::{Formula, Workbook};
use serde_json::json;

use crate::lab::Lab;

#[test]
fn a_false_saved_value_is_reported() {
    let mut file = Workbook::new();
    let formulas = [("2+3", "5"), ("A1*2", "11")].map(|(text, saved)| Formula::new(text).set_result(saved));
    file.add_worksheet().write_column(0, 0, formulas).unwrap();
    let run = Lab::empty().write("a.xlsx", file.save_to_buffer().unwrap()).run("recalc a.xlsx --json");
    let different = json!([{ "cell": "Sheet1!A2", "saved": 11.0, "calculated": 10.0 }]);
    assert_eq!(
        run.json(),
        json!({ "formulas": 2, "equal": 1, "volatile": 0, "different": different, "unsupported": [] })
    );
    assert_eq!(run.status, 1);
}

#[test]
fn a_file_that_is_no_workbook_is_named_with_the_cause() {
    let run = Lab::empty().write("a.xlsx", "1,2,3").run("recalc a.xlsx");
    assert_eq!(run.status, 2);
    assert!(run.stderr.starts_with("error: a.xlsx: the file is not a workbook"), "{run:?}");
}
