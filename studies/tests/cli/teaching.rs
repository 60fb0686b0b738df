//! `gradebook` and `feedback`.

use crate::lab::{GROSS, Lab, NET, STUDY, order, workbook};

const TASK: &str = "[points]\nweights = { gross = 3 }\n\
                    [[points.task]]\nname = \"Totals\"\noutputs = [\"net\", \"gross\"]\npoints = 10\n";

fn class(keys: &str) -> Lab {
    let lab = Lab::new(&format!("{STUDY}{keys}"));
    let shared = [
        ("Price", "4"),
        ("Quantity", "3"),
        ("Step", "=B1+B2"),
        ("Net total", "=B3"),
        ("Gross total", "=B3*1.2"),
    ];
    lab.write("in/a.xlsx", order(NET, GROSS))
        .write("in/b.xlsx", order("=B1+B2", GROSS))
        .write("in/c.xlsx", order("=B1+B2", "=B4*1.3"))
        .write("in/d.xlsx", order("=B1+B2", "14.4"))
        .write("in/e.xlsx", workbook(&shared))
        .write("in/f.xlsx", "no workbook");
    lab.run("grade .");
    lab
}

#[test]
fn a_slip_is_charged_once() {
    let lab = class(TASK);
    lab.run("gradebook .");
    let columns = |names| lab.rows("out/gradebook.csv", names);
    assert_eq!(columns(&["points"]), ["10", "7.5", "0", "0", "7.5", ""]);
    assert_eq!(columns(&["followed_through"]), ["", "gross", "", "", "gross", ""]);
    lab.run("analyze .");
    assert_eq!(lab.rows("out/outcomes.csv", &["points"]), ["10", "7.5", "0", "0", "7.5", ""]);
    assert_eq!(lab.rows("out/outcomes.csv", &["wrong_outputs"]), ["0", "2", "2", "2", "2", ""]);
}

#[test]
fn follow_through_can_be_turned_off() {
    let lab = class("[points]\nfollow_through = false\n");
    lab.run("gradebook .");
    assert_eq!(lab.rows("out/gradebook.csv", &["points"]), ["2", "0", "0", "0", "0", ""]);
}

#[test]
fn an_output_in_no_task_is_an_error() {
    let run =
        Lab::new(&format!("{STUDY}[[points.task]]\nname = \"Net\"\noutputs = [\"net\"]\n")).run("check .");
    assert!(run.status == 2 && run.stderr.contains("`gross` is in no task"), "{run:?}");
}

#[test]
fn feedback_has_hidden_values_only_when_asked() {
    let lab = class("");
    lab.run("feedback .");
    lab.run("feedback . --with-values");
    let page = |folder| String::from_utf8(lab.read(&format!("out/{folder}/b.html"))).unwrap();
    let (plain, full) = (page("feedback"), page("feedback-with-values"));
    assert!(
        plain.contains("Order!B4") && plain.contains("only because of what is wrong with “Net total”"),
        "{plain}"
    );
    for secret in ["bulk", "Quantity: 100", "250", "102.5", "300"] {
        assert!(full.contains(secret) && !plain.contains(secret), "{secret}");
    }
}

#[test]
fn a_right_output_is_never_repaired_to_give_credit() {
    let sheet = |gross, tax| {
        let head = [("Price", "4"), ("Quantity", "3"), ("Reduced", "=B4*0.9"), ("Net total", NET)];
        workbook(&[&head[..], &[("Gross total", gross), ("Tax", tax)]].concat())
    };
    let lab = Lab::new(&STUDY.replace("[[hidden]]", "tax = 'Order!B6'\n[[hidden]]"));
    // Each formula reads the wrong cell. The reduced amount, put into `net`, would mend both.
    lab.write("order.xlsx", sheet("=B3*1.2", "=B3*0.2")).write("in/a.xlsx", sheet("=B4*1.2", "=B4*0.2"));
    lab.run("grade .");
    lab.run("gradebook .");
    assert_eq!(lab.rows("out/gradebook.csv", &["points", "charged", "followed_through"]), ["1|gross; tax|"]);
}
