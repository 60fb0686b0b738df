//! Fault-finding tasks.

use sheetlab_workbook::{Colour, Workbook};

use crate::lab::{GROSS, Lab, NET, order};

const TASK: &str = r#"
[workbooks]
reference = "order.xlsx"

[[fault]]
id = "adds"
cell = "Order!B4"
formula = "=B1+B2"
operator = "AOR"

[[fault]]
id = "rate"
cell = "Order!B5"
formula = "=B4*1.02"

[fault_finding]
"#;

const PEOPLE: &str = "[participants]\nfile = 'people.csv'\nid = 'id'\n";
const SCORES: [&str; 6] = ["participant", "verdict", "recall", "precision", "found_adds", "found_rate"];

fn study(keys: &str) -> Lab {
    let lab = Lab::empty();
    lab.write("order.xlsx", order(NET, GROSS)).write("study.toml", format!("{TASK}{keys}"));
    lab
}

fn marked(lab: &Lab, handout: &str, cell: &str) -> Vec<u8> {
    let book = Workbook::from_bytes(lab.read(&format!("out/handouts/{handout}.xlsx"))).unwrap();
    book.with_font_colour(book.find(&cell.parse().unwrap()).unwrap(), Colour([200, 0, 0])).unwrap()
}

#[test]
fn answers_in_a_table_are_scored_and_nothing_unknown_counts_as_zero() {
    let lab = study(&format!("answers = 'answers.csv'\n{PEOPLE}"));
    lab.write("people.csv", "id\nA\nB\nC\nD\nE\n");
    lab.write("answers.csv", "id,cell\nA,B4\na,\"Order!B1, B2\"\nB,none\nC,Ordr!B5\nD,\nZ,B4\n");
    let run = lab.run("run .");
    assert!(run.stdout.contains("is the sheet `Order` meant?") && run.stderr.contains("\"Z\""), "{run:?}");
    assert_eq!(
        lab.rows("out/outcomes.csv", &SCORES),
        [
            "A|scored|0.5|0.3333333333333333|1|0",
            "B|scored|0||0|0",
            "C|review||||",
            "D|missing||||",
            "E|missing||||"
        ]
    );

    lab.write("answers.csv", "id,cell,read_as\nA,B4,\nC,Ordr!B5,Order!B4:B5\n");
    assert!(lab.run("analyze .").stderr.contains("the table of answers"));
    lab.run("run .");
    let rates = lab.rows("out/tables/detection-by-fault.csv", &["fault", "kind", "found", "of"]);
    assert_eq!(rates, ["adds|wrong operator (AOR)|2|2", "rate|other|1|2"]);

    let page = |options: &str, folder: &str| {
        lab.run(&format!("feedback .{options}"));
        String::from_utf8(lab.read(&format!("out/{folder}/A.html"))).unwrap()
    };
    let (plain, with_values) = (page("", "feedback"), page(" --with-values", "feedback-with-values"));
    assert!(plain.contains("You found 1 of 2 faults") && !plain.contains("B5"), "{plain}");
    assert!(with_values.contains("You missed the faults in Order!B5"), "{with_values}");
}

#[test]
fn each_person_is_scored_against_their_own_version_and_the_package_reruns() {
    let keys =
        "version = 'form'\nversions = { one = ['adds'], two = ['rate'], sound = [] }\nanswers = 'a.csv'\n";
    let lab = study(&format!("{keys}{PEOPLE}"));
    lab.write("people.csv", "id,form\nP1,one\nP2,two\nP3,sound\nP4,one\nP5,\n");
    lab.write("a.csv", "participant,cell,remark\nP3,B4,secret\nP5,B4,\n");
    assert_eq!(lab.run("prepare .").status, 0);
    assert_eq!(lab.rows("out/answer-key.csv", &["file", "cell"]), ["one|Order!B4", "two|Order!B5", "sound|"]);
    for (id, handout) in [("P1", "one"), ("P2", "two"), ("P4", "two")] {
        lab.write(&format!("submissions/{id}.xlsx"), marked(&lab, handout, "Order!B4"));
    }
    lab.run("run .");
    assert_eq!(
        lab.rows("out/outcomes.csv", &SCORES),
        ["P1|scored|1|1|1|", "P2|scored|0|0||0", "P3|scored||0||", "P4|review||||", "P5|review||||"]
    );
    let scored = lab.run("score --labels out/answer-key.csv --workbooks out/handouts --json").json();
    assert_eq!((&scored["workbooks"], &scored["tools"][0]["faults"]), (&3.into(), &2.into()));

    lab.run("prepare . --each");
    let own = Workbook::from_bytes(lab.read("out/personal/handouts/P2.xlsx")).unwrap();
    let formulas = Vec::from_iter(own.formulas().map(|(cell, formula)| formula.text_at(cell.position)));
    assert_eq!(formulas, ["B1*B2", "B4*1.02"]);

    let run = lab.run("package .");
    assert!(run.status < 2, "{run:?}");
    let answers = String::from_utf8(lab.read("out/package/answers.csv")).unwrap();
    assert!(
        answers.lines().count() == 3 && !answers.contains("secret") && !answers.contains("P3,"),
        "{answers}"
    );
}

#[test]
fn an_unchanged_workbook_found_nothing_and_is_not_wrong() {
    let lab = study("");
    assert_eq!(lab.run("check .").status, 0);
    lab.run("prepare .");
    lab.write("submissions/A.xlsx", lab.read("out/handouts/handout.xlsx"))
        .write("submissions/B.xlsx", "damaged");
    let run = lab.run("run .");
    assert!(run.stderr.contains("the untouched handout was handed in by A"), "{run:?}");
    assert_eq!(lab.rows("out/outcomes.csv", &SCORES), ["A|scored|0||0|0", "B|unreadable||||"]);
}

#[test]
fn two_tasks_share_a_table_of_answers() {
    let lab = Lab::empty();
    let tasks = "[[task]]\nname = 'x'\nfile = 'x.toml'\n[[task]]\nname = 'y'\nfile = 'y.toml'\n";
    let task = format!("{TASK}answers = 'answers.csv'");
    lab.write("order.xlsx", order(NET, GROSS))
        .write("study.toml", tasks)
        .write("x.toml", &task)
        .write("y.toml", &task);
    assert!(lab.write("answers.csv", "id,cell\nA,B4\n").run("run .").stderr.contains("the column `task`"));
    let run = lab.write("answers.csv", "id,task,cell\nA,x,B4\nA,y,B4:B5\n").run("run .");
    assert_eq!(run.status, 0, "{run:?}");
    assert_eq!(lab.rows("out/outcomes.csv", &["task", "recall"]), ["x|0.5", "y|1"]);
}

#[test]
fn mistakes_in_the_keys_are_named() {
    for (keys, cause) in [
        ("versions = { a = ['add'] }", "did you mean `adds`?"),
        ("version = 'form'", "no `versions`"),
        ("colours = ['pink']", "unknown value `pink`"),
        ("versions = { a = [] }\n[[condition]]\nname = 'b'", "no version is named after the condition `b`"),
    ] {
        let run = study(keys).run("check .");
        assert!(run.status == 2 && run.stderr.contains(cause), "{run:?}");
    }
}

#[test]
fn the_stored_study_and_answers_keep_their_meaning() {
    let lab = study("");
    lab.write("study.toml", include_str!("formats/finding-1/study.toml"));
    lab.write("answers.csv", include_str!("formats/finding-1/answers.csv"));
    assert_eq!(lab.write("people.csv", "id,form\nA,both\nB,one\n").run("run .").status, 0);
    assert_eq!(lab.rows("out/outcomes.csv", &SCORES), ["A|scored|0.5|1|1|0", "B|scored|1|0.5||1"]);
}
