//! `sheetlab analyze`, alone and as the end of `run`.

use crate::lab::{GROSS, Lab, NET, PARTICIPANTS, STUDY, order};

const HYPOTHESIS: &str = "[[hypothesis]]\nname = 'H1'\noutcome = 'wrong_outputs'\ncompare = ['a', 'b']\n";

fn study(plan: &str) -> String {
    format!("{STUDY}{PARTICIPANTS}condition = 'group'\n{plan}")
}

/// Two correct workbooks in `a`; two wrong ones and a missing one in `b`.
fn lab() -> Lab {
    let lab = Lab::new(&study(HYPOTHESIS));
    lab.write("people.csv", "Spring term\nID;Group;minutes\n01;a;7,5\n02;A;8\n03;b;9\n04;b;\n05;b;1\n");
    for (id, gross) in [("01", GROSS), ("02", GROSS), ("03", "=B4*1.3"), ("04", "=B4")] {
        lab.write(&format!("in/{id}.xlsx"), order(NET, gross));
    }
    lab
}

#[test]
fn a_run_joins_the_table_with_the_grades_and_tests_the_hypothesis() {
    let lab = lab();
    let json = lab.run("run . --json").json();
    assert_eq!(
        lab.rows("out/outcomes.csv", &["participant", "minutes", "verdict", "correct"]),
        ["01|7.5|correct|1", "02|8|correct|1", "03|9|wrong|0", "04||wrong|0", "05|1|missing|"]
    );
    let pooled = &json["analyze"]["hypotheses"][0]["result"]["accepted"]["pooled"];
    // Two of the six ways to split four workbooks keep the correct ones together.
    assert!((pooled["test"]["p"].as_f64().unwrap() - 2.0 / 6.0).abs() < 1e-12);
    assert_eq!(pooled["groups"][1]["missing"], 1);

    let page = lab.read("out/report.html");
    assert_eq!(lab.run("analyze .").status, 0);
    assert!(lab.read("out/report.html") == page);
}

#[test]
fn a_frozen_plan_is_never_replaced_and_later_changes_are_listed() {
    let lab = lab();
    assert_eq!(lab.run("freeze .").status, 0);
    let frozen = lab.read("study.frozen-1.json");
    assert_eq!(lab.run("freeze . --json").json()["written"], false);
    let later = "direction = 'less'\n[[exclude]]\ncolumn = 'minutes'\nbelow = 2\nreason = 'gave up'\n";
    lab.write("study.toml", study(&format!("{HYPOTHESIS}{later}")));
    assert_eq!(lab.run("freeze .").status, 2);
    assert_eq!(lab.run("freeze . --amend pilot").status, 0);
    assert_eq!(lab.read("study.frozen-1.json"), frozen);
    let json = lab.run("run . --json").json();
    assert_eq!(
        lab.rows("out/tables/deviations.csv", &["subject", "frozen", "now"]),
        ["Hypothesis “H1”|two-sided|less", "Exclusion: minutes is below 2 (gave up)||in the plan"]
    );
    let pooled = &json["analyze"]["hypotheses"][0]["result"]["accepted"]["pooled"];
    assert_eq!(pooled["left_out"][0]["reason"], "excluded (gave up)");
    lab.write("study.frozen-1.json", String::from_utf8(frozen).unwrap().replace("two-sided", "less"));
    assert!(lab.run("analyze .").stderr.contains("no longer has its own hash"));
}

#[test]
fn the_figure_of_a_dropped_hypothesis_goes_and_a_users_own_stays() {
    let lab = lab();
    lab.run("run .");
    assert!(lab.path("out/figures/hypothesis-1.svg").exists());
    lab.write("out/figures/mine.svg", "").write("study.toml", study("")).run("analyze .");
    assert!(!lab.path("out/figures/hypothesis-1.svg").exists() && lab.path("out/figures/mine.svg").exists());
}

#[test]
fn an_answer_off_the_scale_is_named_and_missing_marks_are_written_as_empty() {
    let scale = "[confidence]\ncolumn = 'sure'\nconfident = [1, 2, 3]\nunconfident = [5, 6, 7]\n";
    let lab = Lab::new(&format!("{STUDY}{PARTICIPANTS}{scale}"));
    lab.write("people.csv", "id,sure,minutes,aid\nP1,66,#NV,none\nP2,4,12,yes\nP3,7,-,yes\n");
    let run = lab.write("in/P1.xlsx", order(NET, GROSS)).run("run .");
    assert_eq!(run.stderr.matches("outside the scale").count(), 1, "{run:?}");
    assert!(run.stderr.contains("P1 is 66, outside the scale from 1 to 7"), "{run:?}");
    assert_eq!(lab.rows("out/outcomes.csv", &["minutes", "aid"]), ["|none", "12|yes", "|yes"]);
}
