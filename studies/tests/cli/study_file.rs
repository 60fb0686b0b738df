//! Reading `study.toml`.

use serde_json::json;

use crate::lab::{Lab, PARTICIPANTS, STUDY};

fn errors(study: &str) -> Vec<String> {
    let lab = Lab::new(study);
    let run = lab.write("people.csv", "id,group,sure\na,x,1\nb,y,2\n").run("check study.toml --json");
    assert_eq!(run.status, 2, "{run:?}");
    run.problems("errors")
}

#[track_caller]
fn assert_error(study: &str, expected: &str) {
    let errors = errors(study);
    assert!(errors.len() == 1 && errors[0].starts_with(expected), "{expected} is not all of {errors:#?}");
}

#[test]
fn an_unknown_key_is_shown_on_its_line_with_the_likely_one() {
    let run = Lab::new(&STUDY.replace("kind =", "knid =")).run("check .");
    assert_eq!((run.status, run.stdout.as_str()), (2, ""));
    for part in
        ["error: unknown key `knid`", "study.toml:18:1", "knid = \"regression\"", "did you mean `kind`?"]
    {
        assert!(run.stderr.contains(part), "{part} is not in {}", run.stderr);
    }
}

#[test]
fn each_slip_in_a_line_is_one_error_on_that_line() {
    for (right, wrong, expected) in [
        ("format = 1", "format = 2\nnew_key = 1", "1: the study has format 2"),
        ("format = 1", "format = '1'", "1: a whole number from 0 up is needed here"),
        ("0.005", "'0,005'", "2: a number is needed here"),
        ("\"bulk\"", "1", "17: text is needed here"),
        ("0.005", "-1", "2: a tolerance must be a number from 0 up"),
        ("0.005", "{ relative = 5 }", "2: a relative tolerance must be"),
        ("0.005", "{ relativ = 0.1 }", "2: unknown key `relativ` (did you mean `relative`?)"),
        ("order.xlsx", "gone.xlsx", "5: gone.xlsx: the file cannot be opened"),
        ("Order!B1", "Orders!B1", "9: order.xlsx has no sheet `Orders` (did you mean `Order`?)"),
        ("Order!B1", "B1", "9: `B1` is not an address"),
        ("Order!B1", "Order!C1:Z9999", "9: C1:Z9999 has more than 10000 cells"),
        ("Order!B2", "order!$B$1", "10: `quantity` and `price` are both at Order!B1"),
        ("\"Order!B2\"", "{ cell = \"Order!B2\", tolerance = 1 }", "10: an input has no tolerance"),
        ("Order!B5", "Order!B6", "14: the output `gross` is an empty cell"),
        ("\"regression\"", "\"regresion\"", "18: unknown value `regresion` (did you mean `regression`?)"),
        ("quantity = 100", "quantiy = 100", "19: unknown input `quantiy` (did you mean `quantity`?)"),
        ("quantity = 100", "net = 100", "19: `net` is an output, and an input is needed here"),
        ("quantity = 100", "quantity = [1, 2]", "19: `quantity` has 1 cell, and gets 2 values"),
        ("quantity = 100", "quantity = nan", "19: a cell cannot hold `nan`"),
        ("[[hidden]]", "[hidden]", "16: a list is needed here"),
    ] {
        assert_error(&STUDY.replace(right, wrong), expected);
    }
}

#[test]
fn each_slip_in_a_table_is_one_error_on_its_line() {
    let hypothesis = |outcome, compare| {
        format!(
            "{PARTICIPANTS}condition = 'group'\n[[hypothesis]]\nname = 'H'\noutcome = '{outcome}'\ncompare = {compare}"
        )
    };
    for (table, expected) in [
        ("check = []", "20: the scenario checks nothing"),
        ("check = ['nett']", "20: unknown output `nett`"),
        ("[[hidden]]\nname = 'Bulk'", "21: another hidden scenario is also called `Bulk`"),
        ("[[fault]]\nid = 'f'\noperator = 'AOX'", "22: there is no operator `AOX`"),
        ("[[fault]]\nid = 'f'\ncell = 'Order!B4'", "21: the fault `f` needs a `cell` and a `formula`"),
        ("[[fault]]\nid = 'f'\ncell = 'Order!B4'\nformula = '=B1*'", "21: the fault `f` cannot be seeded"),
        ("[[condition]]\nname = '../a'", "21: `../a` cannot be the name of a file"),
        ("[[condition]]\nname = 'a'\nrules = ['unused-values']", "22: unknown rule `unused-values` (did you"),
        (
            "[[condition]]\nname = 'a'\nrules = 'sif'\noptions.similar-text.max_distance = 9",
            "23: `max_distance` of `similar-text` cannot be set",
        ),
        (&PARTICIPANTS.replace("\"id\"", "'code'"), "22: people.csv: there is no column \"code\""),
        (&hypothesis("wrong_output", "['x', 'y']"), "26: unknown outcome `wrong_output`"),
        (&hypothesis("sure", "['X', 'z']"), "27: unknown condition `z`"),
        (&hypothesis("sure", "['x', 'X']"), "27: `compare` needs two different conditions"),
        (
            &format!("{PARTICIPANTS}[confidence]\ncolumn = 'sure'\nconfident = [1, 2]\nunconfident = [2]"),
            "26: `2` counts as both",
        ),
    ] {
        assert_error(&format!("{STUDY}{table}"), expected);
    }
}

#[test]
fn all_errors_are_reported_at_once() {
    let errors =
        errors(&STUDY.replace("Order!B2", "Order!B5").replace("gross = \"Order!B5\"", "gross = \"B5\""));
    assert!(errors[0].starts_with("10: the input `quantity` is a formula"), "{errors:?}");
    assert!(errors[1].starts_with("14: `B5` is not an address"), "{errors:?}");
}

#[test]
fn a_file_saved_on_windows_is_the_same_study() {
    let expected = Lab::new(STUDY).run("check . --json").json();
    let windows =
        format!("\u{feff}{}", STUDY.replace('\n', "\r\n").replace("\"order.xlsx\"", r"'.\order.xlsx'"));
    assert_eq!(Lab::new(&windows).run("check . --json").json(), expected);
    assert_eq!(expected["errors"], json!([]));
}

#[test]
fn ranges_tables_and_every_kind_of_value_are_read() {
    let study = r#"
        tolerance = { relative = 0.01 }
        workbooks.solution = "order.xlsx"
        inputs = { order = "Order!B1:B2", notes = "Order!D1:E2" }
        [outputs.totals]
        cell = "Order!B4:B5"
        labels = ["Sum"]
        tolerance = 1
        [[hidden]]
        name = "all kinds"
        inputs = { "order[2]" = 7, notes = [[2026-03-01, 18:00], [true, ""]] }
        check = ["totals[2]", "totals"]
    "#;
    let json = Lab::new(study).run("check . --json").json();
    let (cells, scenario) = (&json["study"]["cells"], &json["study"]["hidden"][0]);
    // Excel shows 46082 for 1 March 2026.
    let inputs =
        json!({ "order[2]": 7.0, "notes[1]": 46082.0, "notes[2]": 0.75, "notes[3]": true, "notes[4]": null });
    assert_eq!(scenario["inputs"], inputs, "{json}");
    assert_eq!(scenario["check"], json!(["totals[2]", "totals[1]"]));
    assert_eq!((&cells[3]["id"], &cells[3]["cell"]), (&json!("notes[2]"), &json!("Order!E1")));
    assert_eq!(cells[7]["labels"], json!(["Sum"]));
    assert_eq!(cells[7]["tolerance"], json!({ "absolute": 1.0, "relative": 0.0 }));
}
