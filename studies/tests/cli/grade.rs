//! The files that `grade` writes.

use crate::lab::{GROSS, Lab, NET, PARTICIPANTS, STUDY, order, workbook};

fn lab() -> Lab {
    let study = STUDY.replace("submissions =", "accepted = ['low-tax.xlsx']\nsubmissions =");
    let lab = Lab::new(&format!("{study}[[hidden]]\nname = 'single'\ninputs.quantity = 1"));
    let moved = [
        ("Discount", "0"),
        ("Price", "9"),
        ("Quantity", "9"),
        ("", ""),
        ("Net total", "=B3*B2"),
        ("Gross total", "=1.2*B5"),
    ];
    lab.write("low-tax.xlsx", order(NET, "=B4*1.1"))
        .write("in/capped.xlsx", order("=B1*MIN(B2,50)", GROSS))
        .write("in/forgiven.xlsx", order(NET, "=B4+B4/10"))
        .write("in/moved.xlsx", workbook(&moved));
    lab
}

#[test]
fn the_tables_trace_each_grade_to_cells_and_values() {
    let lab = lab();
    let run = lab.run("grade study.toml --json");
    assert_eq!((run.status, &run.json()["counts"]["correct"]), (0, &2.into()), "{run:?}");
    let columns = ["participant", "verdict", "wrong_outputs", "strict_verdict", "strict_wrong_outputs"];
    assert_eq!(
        lab.rows("out/grades.csv", &columns),
        ["capped|wrong|2|wrong|2", "forgiven|correct|0|wrong|1", "moved|correct|0|correct|0"]
    );
    let details = lab.rows(
        "out/grades.csv",
        &["regression_failures", "new_failures", "which_outputs", "calculated_by", "file"],
    );
    assert_eq!(details[0], "2|0|net; gross|sheetlab|capped.xlsx");
    assert_eq!(lab.rows("out/grades.csv", &["variant"])[1], "low-tax.xlsx");
    assert!(
        lab.rows("out/cells.csv", &["participant", "cell", "address", "status"])
            .contains(&"moved|net|Order!B5|found".into())
    );
    let checks =
        lab.rows("out/checks.csv", &["participant", "scenario", "output", "expected", "actual", "passed"]);
    assert_eq!(
        checks[..3],
        ["capped|bulk|net|250|125|false", "capped|bulk|gross|300|150|false", "capped|single|net|4|4|true"]
    );
}

#[test]
fn the_thread_count_changes_no_byte() {
    let lab = lab();
    for threads in ["1", "4"] {
        lab.run_with(&format!("grade . --out {threads}"), &[("RAYON_NUM_THREADS", threads)]);
    }
    for file in ["grades.csv", "cells.csv", "checks.csv", "grades.jsonl"] {
        assert_eq!(lab.read(&format!("1/{file}")), lab.read(&format!("4/{file}")), "{file}");
    }
}

#[test]
fn a_damaged_file_gets_its_verdict_and_the_others_go_on() {
    let lab = lab();
    let run = lab.write("in/=cut.xlsx", &order(NET, GROSS)[..900]).run("grade .");
    assert_eq!(run.status, 1);
    assert!(run.stdout.contains("2 correct, 1 wrong, 0 review, 1 unreadable, 0 missing"), "{run:?}");
    // The apostrophe keeps a spreadsheet program from running the name as a formula.
    assert!(
        String::from_utf8(lab.read("out/grades.csv")).unwrap().contains("\n'=cut,unreadable,,unreadable,")
    );
}

#[test]
fn an_id_does_not_steer_the_terminal() {
    let lab = Lab::new(&format!("{STUDY}{PARTICIPANTS}"));
    let run = lab.write("people.csv", "id\nann\x1b[2J\n").write("in/other.txt", "").run("run .");
    assert!(run.stdout.contains("ann [2J (missing)"), "{run:?}");
    assert!(!run.stdout.contains('\x1b') && !run.stderr.contains('\x1b'), "{run:?}");
}

#[test]
fn grades_are_refused_once_anything_that_they_rest_on_has_changed() {
    let study = String::from_utf8(lab().read("study.toml")).unwrap();
    for (file, content, cause) in [
        ("in/capped.xlsx", order(NET, GROSS), "the submission of capped changed"),
        ("in/late.xlsx", order(NET, GROSS), "the list of participants changed"),
        ("low-tax.xlsx", order(NET, "=B4"), "an accepted variant changed"),
        ("study.toml", study.replace("0.005", "5").into(), "the study file changed"),
    ] {
        let lab = lab();
        lab.run("grade .");
        assert_eq!(lab.write("study.toml", format!("title = 'Renamed'\n{study}")).run("analyze .").status, 0);
        let run = lab.write(file, content).run("analyze .");
        assert!(run.status == 2 && run.stderr.contains(cause), "{run:?}");
    }
}
