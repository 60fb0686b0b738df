//! `sheetlab score`

use serde_json::json;

use crate::lab::{Lab, Run};

const LABELS: &str = "file,cell\na.xlsx,My sheet!B2\na.xlsx,My sheet!B3\na.xlsx,My sheet!B4\nb.xlsx,S!A1\n";

fn score(findings: &str, options: &str) -> Run {
    Lab::empty()
        .write("l.csv", LABELS)
        .write("t.csv", findings)
        .run(&format!("score --labels l.csv t.csv {options}"))
}

/// Faults, findings and hits of each tool.
fn counts(run: &Run) -> Vec<String> {
    let row = |it: &serde_json::Value| {
        format!("{} {} {} {}", it["tool"].as_str().unwrap(), it["faults"], it["findings"], it["hits"])
    };
    run.json()["tools"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn scores_are_pooled_and_given_by_workbook() {
    let run = score("file,cell\na.xlsx,My sheet!B2:B6\na.xlsx,My sheet!B2\nb.xlsx,T!A1\n", "--json");
    let tool = &run.json()["tools"][0];
    // Three of six findings are among the four faults; in a.xlsx, three of five are the three faults.
    let figures = ["precision", "recall", "f", "mean_f", "lowest_f", "lowest_without"].map(|key| &tool[key]);
    assert_eq!(json!(figures), json!([0.5, 0.75, 0.6, 0.375, 0.0, "a.xlsx"]));
    assert_eq!(
        json!([&tool["workbooks"][0]["f"], &tool["workbooks"][1]["f"], run.status]),
        json!([0.75, 0.0, 0])
    );
    assert_eq!(score("file,cell\n", "--json").json()["tools"][0]["precision"], json!(null));
}

#[test]
fn spelling_does_not_matter() {
    for findings in [
        "File;Cell\nC:\\run\\A.XLS;'my\u{a0}sheet'!$b$2:$B$4\n'b';=s!a1\n",
        "workbook,sheet,address\na.xlsx,My Sheet,B4:B2\nb.xlsx,'S',$A$1\n",
        "file,cell\n./a.xlsx,My sheet'!B2:B4\n[b.xlsx],S !A1\n",
    ] {
        assert_eq!(counts(&score(findings, "--json")), ["t 4 4 4"], "{findings}");
    }
}

#[test]
fn workbooks_without_labels_are_said() {
    let findings = "file,cell\nb.xlsx,S!A1\nc.xlsx,S!A1\n";
    for (options, expected) in [("--json", "t 4 2 1"), ("--json --labelled-only", "t 4 1 1")] {
        let run = score(findings, options);
        assert_eq!((counts(&run), run.status), (vec![expected.to_owned()], 1));
        assert!(run.stderr.contains("1 workbook without labels") && run.stderr.contains("c.xlsx"), "{run:?}");
    }
}

#[test]
fn what_cannot_be_matched_is_refused() {
    for (findings, cause) in [
        ("a.xlsx,S!A1\n", "needs the columns `file` and `cell`"),
        ("file,cell\na.xlsx,B2\n", "line 2"),
        ("file,cell\na.xlsx,\"S!A1, S!A2\"\n", "not one address"),
        ("file,cell\nx/a.xlsx,S!A1\ny/a.xlsx,S!A1\n", "only in folder or extension"),
        ("file,cell\na.xlsx,S!A1:Z1000000\n", "2 million"),
    ] {
        let run = score(findings, "--by-workbook");
        assert!(run.status == 2 && run.stderr.contains(cause), "{run:?}");
    }
}

#[test]
fn rules_and_tools_from_several_files_are_scored_on_the_same_workbooks() {
    let mut file = rust_xlsxwriter::Workbook::new();
    let sheet = file.add_worksheet().set_name("My sheet").unwrap();
    for row in 0..4 {
        sheet.write(row, 0, row + 1).unwrap().write_formula(row, 1, &*format!("=A{}*2", row + 1)).unwrap();
    }
    sheet.write(2, 1, 77).unwrap();
    let lab = Lab::empty();
    lab.write("l.csv", LABELS).write("a.xlsx", file.save_to_buffer().unwrap()).write("b.xlsx", "damaged");
    lab.write("more.csv", "file,cell\na.xlsx,My sheet!B9\n");
    lab.write("t.csv", "file,cell\na.xlsx,My sheet!B2\nb.xlsx,S!A1\n");
    lab.write("u.csv", "tool,file,cell\nT,a.xlsx,My sheet!B9\nv,a.xlsx,My sheet!A1\n");
    let run = lab.run("score --labels l.csv --labels more.csv t.csv u.csv w=t.csv --workbooks a.xlsx --workbooks b.xlsx --json");
    assert_eq!(counts(&run), ["t 4 2 2", "w 4 1 1", "broken-pattern 4 1 1", "v 4 1 0"]);
    assert!(run.stderr.contains("b.xlsx is left out for every tool"), "{run:?}");
}

#[test]
fn tables_and_the_figure_are_written() {
    let lab = Lab::empty();
    lab.write("l.csv", LABELS)
        .write("t.csv", "file,cell\nb.xlsx,S!A1\n")
        .run("score --labels l.csv t.csv --out o");
    assert_eq!(lab.rows("o/scores.csv", &["tool", "precision", "recall", "f"]), ["t|1|0.25|0.4"]);
    assert_eq!(
        lab.rows("o/scores-by-workbook.csv", &["file", "precision", "f"]),
        ["a.xlsx||0", "b.xlsx|1|1"]
    );
    assert!(lab.read("o/figures/scores.pdf").starts_with(b"%PDF"));
}

#[test]
fn an_answer_key_holds_for_every_handout() {
    let lab = Lab::empty();
    lab.write("key.csv", "fault,operator,severity,cell,right,seeded\na,,,S!B4,'=B1*B2,'=B1\nb,,,S!B5,1,2\n");
    lab.write("one.csv", "cell\nS!B4\nS!B9\n").write("two.csv", "file,cell\nP1.xlsx,S!B4\nP2.xlsx,S!B4:B5\n");
    assert_eq!(counts(&lab.run("score --labels key.csv one.csv --json")), ["one 2 2 1"]);
    assert_eq!(counts(&lab.run("score --labels key.csv two.csv --json")), ["two 4 3 3"]);
    assert!(lab.run("score --labels key.csv one.csv two.csv").stderr.contains("add the column `file`"));
}

#[test]
fn findings_on_a_sheet_that_the_workbook_lacks_are_no_false_alarms() {
    let mut file = rust_xlsxwriter::Workbook::new();
    file.add_worksheet().set_name("My sheet").unwrap();
    let lab = Lab::empty();
    lab.write("l.csv", LABELS).write("a.xlsx", file.save_to_buffer().unwrap());
    lab.write("t.csv", "cell\nMy sheet!B2\nMy shet!B3\n");
    let run = lab.run("score --labels l.csv t.csv --workbooks a.xlsx --json");
    assert_eq!(counts(&run)[0], "t 3 1 1");
    assert!(run.stderr.contains("did you mean `My sheet`?"), "{run:?}");
}
