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
    lab.run("run .");
    let rows = lab.rows("out/outcomes.csv", &["participant", "pretest_score", "track", "verdict"]);
    assert_eq!(rows, ["C|100|E2|correct", "D|100|E2|missing", "E|||missing"]);
    let run = lab.run("assign .");
    assert!(run.status == 1 && run.stderr.contains("do not list \"guru\""), "{run:?}");
    assert!(run.stdout.contains("A (score 60): rejected\n  B (score 80): E1"), "{run:?}");
    lab.run("run .");
    let mut conditions = lab.rows("out/outcomes.csv", &["condition"]);
    conditions.retain(|name| !name.is_empty());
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
