//! Triage, assignment and personal handouts.

use crate::lab::{GROSS, Lab, NET, PARTICIPANTS, STUDY, order};

const CONDITIONS: &str = "[[condition]]\nname = 'guarded'\nrules = 'sif'\n[[condition]]\nname = 'plain'\n";
const PRETEST: &str = "[[pretest.question]]\ncolumn = 'skill'\nweight = 20\npoints = { low = 3, mid = 4, high = 5 }\n\
    [[pretest.track]]\nname = 'E1'\nover = 60\nelsewhere = true\n[[pretest.track]]\nname = 'E2'\nover = 80\n";

#[test]
fn a_score_on_the_line_stays_below_it_and_the_rejected_are_not_missing() {
    let lab = Lab::new(&format!("{STUDY}{PARTICIPANTS}{CONDITIONS}{PRETEST}"));
    lab.write("people.csv", "id,skill\nA,low\nB,mid\nC,High\nD,high\nE,guru\n")
        .write("in/C.xlsx", order(NET, GROSS));
    let warnings = lab.run("run . --json").json()["analyze"]["warnings"].to_string();
    assert!(!warnings.contains("who signed up"), "{warnings}");
    let rows = lab.rows("out/outcomes.csv", &["participant", "pretest_score", "track", "verdict"]);
    assert_eq!(rows, ["C|100|E2|correct", "D|100|E2|missing"]);
    let account = "Of 5 who signed up, the pre-test rejected 1 and sent 1 to another study; 1 has no score";
    assert!(String::from_utf8(lab.read("out/report.html")).unwrap().contains(account));
    let run = lab.run("assign .");
    assert!(run.status == 1 && run.stderr.contains("do not list \"guru\""), "{run:?}");
    assert!(run.stdout.contains("A (score 60): rejected\n  B (score 80): E1"), "{run:?}");
    assert!(
        lab.run("prepare . --each").stderr.contains("Without a pre-test score there is no handout for E.")
    );
    assert_eq!(lab.run("run .").stderr.matches("No pre-test score for E").count(), 1);
    let mut conditions = lab.rows("out/outcomes.csv", &["condition"]);
    conditions.sort();
    assert_eq!(conditions, ["guarded", "plain"]);
}

#[test]
fn neither_the_order_of_rows_nor_latecomers_change_an_assignment() {
    let mut draws = Vec::new();
    for seed in 0..4 {
        let study = format!(
            "seed = {seed}\n{STUDY}{PARTICIPANTS}{CONDITIONS}[assignment]\nbalance = ['age', 'site']\n"
        );
        let assign = |lab: &Lab, people: Vec<u32>| {
            let rows = people.iter().map(|n| format!("P{n},{},s{}\n", 20 + n * n % 17, n % 3));
            let run =
                lab.write("people.csv", format!("id,age,site\n{}", String::from_iter(rows))).run("assign .");
            assert_eq!(run.status, 0, "{run:?}");
            String::from_utf8(lab.read("study.assignments.toml")).unwrap()
        };
        let lab = Lab::new(&study);
        let first = assign(&lab, (0..13).collect());
        assert_eq!(first, assign(&Lab::new(&study), (0..13).map(|n| n * (seed + 2) % 13).collect()));
        let later = assign(&lab, (0..20).rev().collect());
        assert!(later.starts_with(&first));
        assert_eq!(["\"guarded\"", "\"plain\""].map(|name| later.matches(name).count()), [10, 10]);
        draws.push(first.replace(&format!("seed = {seed}"), ""));
    }
    assert!(draws.windows(2).all(|pair| pair[0] != pair[1]));
}

#[test]
fn a_misnamed_handout_is_matched_and_a_swapped_one_noticed() {
    let study = format!("{STUDY}{PARTICIPANTS}condition = 'group'\n{CONDITIONS}");
    let lab = Lab::new(&study);
    lab.write("people.csv", "id,group\nP1,guarded\nP2,plain\nP3,plain\nP4,plain\n");
    assert_eq!(["assign .", "prepare .", "prepare . --each"].map(|command| lab.run(command).status), [0; 3]);
    lab.write("in/final.xlsx", lab.read("out/personal/kits/P1/workbook.xlsx"));
    lab.write("in/P2.xlsx", lab.read("out/personal/handouts/P3.xlsx"));
    lab.write("in/P4.xlsx", lab.read("out/handouts/guarded.xlsx"));
    let run = lab.run("grade .");
    assert_eq!(lab.rows("out/grades.csv", &["verdict"]), ["correct", "review", "missing", "correct"]);
    assert!(run.stdout.contains("P2.xlsx was made from the handout of P3"), "{run:?}");
    assert!(run.stderr.contains("P4.xlsx was made from a handout of \"guarded\""), "{run:?}");

    lab.write("study.toml", study + "[submissions]\nchoose = { P3 = 'P2.xlsx' }\n");
    lab.write("people.csv", "id,group\nP1,plain\nP2,plain\nP3,plain\nP4,plain\n");
    let run = lab.run("run .");
    assert!(
        run.stderr.contains("gives P1 the condition \"plain\"") || run.stdout.contains("gives P1 the"),
        "{run:?}"
    );
    let rows = lab.rows("out/outcomes.csv", &["group", "verdict"]);
    assert_eq!(rows[..3], ["guarded|correct", "plain|missing", "plain|correct"]);
}

/// P1 to P4 have their handouts, and P5 is rejected.
fn course() -> Lab {
    let names = "[submissions]\nnames = ['first', 'last']\n";
    let lab = Lab::new(&format!("{STUDY}{PARTICIPANTS}{CONDITIONS}{PRETEST}{names}"));
    let people = "id,first,last,skill\nP1,Mia,Koch,high\nP2,Ben,Wolf,high\nP3,Lea,Schmidt-Ott,high\n\
                  P4,Ole,Sørensen,high\nP5,Rita,Raus,low\n";
    lab.write("people.csv", people).run("assign .");
    lab.run("prepare . --each");
    lab
}

#[test]
fn the_id_inside_a_file_never_outweighs_a_path_that_names_someone_else() {
    let lab = course();
    for (path, handout, verdicts, remark) in [
        ("P5.xlsx", "P2", "missing review missing missing", "names P5, who takes no part"),
        ("raus_rita.xlsx", "P2", "missing review missing missing", "names P5, who takes no part"),
        ("P2 and P5.xlsx", "P2", "missing review missing missing", "names P2 and P5"),
        ("Mia Koch.xlsx", "P2", "review missing missing missing", "the handout of P2"),
        ("Koch.xlsx", "P2", "missing review missing missing", "suggests P1"),
        ("P01.xlsx", "P2", "missing review missing missing", "suggests P1"),
        ("Mia Koch.xlsx", "P1", "correct missing missing missing", ""),
        ("Lea Schmidt_6_assignsubmission_file_a.xlsx", "P3", "missing missing correct missing", ""),
        ("Ole Soerensen_7_assignsubmission_file_a.xlsx", "P4", "missing missing missing correct", ""),
        ("Lea Meier_8_assignsubmission_file_a.xlsx", "P3", "missing missing missing missing", "belong to P3"),
    ] {
        let path = format!("in/{path}");
        let run = lab.write(&path, lab.read(&format!("out/personal/handouts/{handout}.xlsx"))).run("grade .");
        assert_eq!(lab.rows("out/grades.csv", &["verdict"]).join(" "), verdicts, "{path}");
        // Each of these files is an untouched handout, which is worth a warning of its own.
        let others = run.stderr.lines().filter(|line| !line.contains("untouched handout"));
        assert!(run.status == 1 && (!remark.is_empty() || others.count() == 0), "{run:?}");
        assert!(format!("{}{}", run.stdout, run.stderr).contains(remark), "{run:?}");
        std::fs::remove_file(lab.path(&path)).unwrap();
    }
}

#[test]
fn an_edited_or_deleted_assignment_shows_in_the_report_and_in_its_package() {
    let lab = course();
    lab.write("in/P1.xlsx", order(NET, GROSS)).run("freeze .");
    let text = |name| String::from_utf8(lab.read(name)).unwrap();
    assert!(text("study.frozen-1.md").contains("at random in permuted blocks"));
    assert!(lab.run("run .").stdout.contains("follows its frozen plan"));
    assert!(text("out/report.html").contains("We assigned 4 participants to conditions at random"));

    let drawn = text("study.assignments.toml");
    let run =
        lab.write("study.assignments.toml", drawn.replacen("\"plain\"", "\"guarded\"", 1)).run("analyze .");
    assert!(run.stdout.contains("was plain, is now guarded (no reason is given)"), "{run:?}");
    assert!(
        run.stdout.contains("1 deviation") && run.stderr.contains("give the entry a `reason`"),
        "{run:?}"
    );

    let edited = drawn.replacen("\"plain\"", "\"guarded\"\nreason = 'wrong room'", 1);
    lab.write("study.assignments.toml", edited.rsplit_once("[[assigned]]").unwrap().0).run("package .");
    for run in ["analyze .", "run out/package"].map(|command| lab.run(command)) {
        assert!(run.stdout.contains("was plain, is now guarded (wrong room)"), "{run:?}");
        assert!(run.stdout.contains("2 deviations") && !run.stderr.contains("`reason`"), "{run:?}");
        assert!(run.stdout.contains("Of 5 who signed up, the pre-test rejected 1"), "{run:?}");
    }
}

#[test]
fn the_rules_of_assignment_and_of_submissions_are_frozen() {
    let lab = course();
    lab.run("freeze .");
    lab.write(
        "study.toml",
        [lab.read("study.toml"), b"several = 'latest'\n[assignment]\nblock = 4\n".into()].concat(),
    );
    let refusal = lab.run("freeze .").stderr;
    assert!(refusal.contains("was review, is now latest") && refusal.contains("blocks of 4"), "{refusal}");
}

#[test]
fn nothing_personal_stays_of_someone_who_withdrew() {
    let lab = course();
    lab.write("in/P2.xlsx", order(NET, GROSS)).run("grade .");
    lab.write("out/feedback/index.html", "The teacher's own").run("feedback .");
    let exist = |id: &str| {
        ["feedback/#.html", "personal/handouts/#.xlsx"]
            .map(|name| lab.path("out").join(name.replace('#', id)).exists())
    };
    assert_eq!(exist("P1"), [true; 2]);
    let people = String::from_utf8(lab.read("people.csv")).unwrap();
    lab.write("people.csv", people.replace("P1,Mia,Koch,high\n", "")).run("grade .");
    assert_eq!(["P1", "P2", "index"].map(exist), [[false; 2], [true; 2], [true, false]]);
    assert!(!lab.path("out/personal/kits/P1").exists());
}

#[test]
fn a_slip_in_a_column_for_balancing_is_named() {
    let keys = "[participants]\nfile = 'ages.csv'\nid = 'id'\ncondition = 'group'\n[assignment]\nbalance = ['age']\n\
                [[condition]]\nname = 'a'\n[[condition]]\nname = 'b'\n";
    let lab = Lab::new(&format!("{STUDY}{keys}"));
    let run = lab.write("ages.csv", "id,age,group\nP1,23,\nP2,34 years,\nP3,41,\nP4,29,\n").run("assign .");
    assert!(run.status == 2 && run.stderr.contains("line 3: in the column \"age\", \"34 years\""), "{run:?}");
}
