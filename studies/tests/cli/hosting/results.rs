//! Hosted work in the other commands.

use super::*;
use crate::lab::PARTICIPANTS;

#[test]
fn real_people_replace_the_simulated_ones_and_never_join_them() {
    let lab = Lab::new(&format!("simulated = true\n{STUDY}{FAULT}{PARTICIPANTS}{CONDITIONS}{UPLOAD}"));
    lab.write("people.csv", "id,site\nP1,lab\nP2,lab\n")
        .write("in/P1.xlsx", right())
        .write("in/P2.xlsx", right());
    run(&lab, "assign .");
    let served = serve(&lab);
    assert!(!lab.path("out/links.csv").exists());
    assert_eq!(lab.run("run . --json").json()["analyze"]["simulated"], true);
    assert_eq!(lab.rows("out/outcomes.csv", &["participant"]), ["P1", "P2"]);

    served.join("").hand_in(&wrong());
    assert!(lab.run("analyze .").stderr.contains("out of date"));
    let real = lab.run("run . --json");
    assert_eq!(real.json()["analyze"]["simulated"], false);
    assert!(
        real.stderr.contains(
            "has 1 real participant, so the study's simulated tables and submissions are set aside"
        )
    );
    assert_eq!(lab.rows("out/outcomes.csv", &["site", "verdict"]), ["|wrong"]);
    run(&lab, "package .");
    assert!(!String::from_utf8(lab.read("out/package/study.toml")).unwrap().contains("simulated"));
}

#[test]
fn a_package_has_the_hosted_work_but_no_answer_that_the_analysis_does_not_need() {
    let asks = r#"
        [[step]]
        kind = "questions"
        question = [{ column = "ease", kind = "number", text = "Ease?" }, { column = "remark", kind = "text", text = "More?" }]

        [[hypothesis]]
        name = "easier"
        outcome = "ease"
        compare = ["zebra", "okapi"]
    "#;
    let lab = lab(&[CONDITIONS, UPLOAD, asks]);
    let served = serve(&lab);
    for (ease, file) in [("1", right()), ("2", wrong()), ("3", right()), ("4", right())] {
        let visitor = served.join("");
        visitor.hand_in(&file);
        visitor.submit(&[("q1", ease), ("q2", "private words")]);
    }
    run(&lab, "run .");
    assert!(
        String::from_utf8(lab.read("out/report.html"))
            .unwrap()
            .contains("We assigned 4 participants to conditions at random")
    );
    run(&lab, "package .");
    run(&lab, "run out/package");
    let mut rows = lab.rows("out/package/out/outcomes.csv", &["ease", "verdict"]);
    rows.sort();
    assert_eq!(rows, ["1|correct", "2|wrong", "3|correct", "4|correct"]);
    assert!(!String::from_utf8(lab.read("out/package/participants.csv")).unwrap().contains("private"));
}

#[test]
fn a_condition_that_differs_from_the_one_worked_under_is_told() {
    let lab = lab(&[PARTICIPANTS, CONDITIONS, UPLOAD]);
    lab.write("people.csv", "id\nP1\n");
    let _served = serve(&lab);
    let visitor = Visitor::at(&lab.rows("out/links.csv", &["link"])[0]);
    visitor.agent.post(&visitor.home).send_form([("", "")]).unwrap();
    let other = if visitor.page().text.contains("is inspected") { "okapi" } else { "zebra" };
    lab.write(
        "study.assignments.toml",
        format!("format = 1\n[[assigned]]\nid = 'P1'\ncondition = '{other}'\n"),
    );
    assert!(run(&lab, "check .").contains(&format!("P1 is in \"{other}\", but worked under")));
}

#[test]
fn a_change_to_a_step_is_a_deviation_from_the_frozen_plan() {
    let lab = lab(&[CONSENT, UPLOAD]);
    run(&lab, "freeze .");
    let served = serve(&lab);
    let visitor = served.join("");
    visitor.submit(&AGREE);
    visitor.hand_in(&right());
    assert!(!run(&lab, "run .").contains("frozen"));
    assert!(!lab.run("package .").stdout.contains("deviations"));
    lab.write(
        "study.toml",
        String::from_utf8(lab.read("study.toml")).unwrap().replace("is stored", "is kept"),
    );
    assert!(run(&lab, "run .").contains("1 change since its plan was last frozen"));
}

#[test]
#[ignore = "needs Node.js"]
fn flagged_cells_are_scored_against_the_version_of_the_own_condition() {
    let finding = r#"
        [[fault]]
        id = "rate"
        cell = "Order!B5"
        formula = "=B4*1.3"

        [fault_finding]
        versions = { zebra = ["sum"], okapi = ["rate"] }
    "#;
    let lab = lab(&[CONDITIONS, finding]);
    let served = serve(&lab);
    for flags in [&["Order!B4", "Order!B1"][..], &["Order!B4"], &[], &[]] {
        let visitor = served.join("");
        let grid = visitor.open_grid();
        let book = grid.opened["book"].to_string();
        assert_ne!(book.contains("B1+B2"), book.contains("1.3"));
        for cell in flags {
            grid.call("flag", &serde_json::json!({ "cell": cell, "is_set": true })).json();
        }
        visitor.submit(&[]);
    }
    run(&lab, "run .");
    let rows = lab.rows("out/outcomes.csv", &["condition", "verdict", "recall", "false_alarms"]);
    let first_pair = [["zebra|scored|1|1", "okapi|scored|0|1"], ["okapi|scored|0|2", "zebra|scored|1|0"]];
    assert!(first_pair.iter().any(|pair| rows[..2] == *pair), "{rows:?}");
    assert!(rows[2..].iter().all(|row| row.ends_with("|scored|0|0")), "{rows:?}");
    run(&lab, "package .");
}
