//! The participant's kit, and its log in the study.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Command, Stdio},
};

use serde_json::{Value, json};

use crate::{
    browser::eventually,
    lab::{GROSS, Lab, NET, PARTICIPANTS, STUDY, order},
    live::Page,
};

const CONDITIONS: &str = "condition = 'group'
[[condition]]\nname = 'guarded'\nrules = ['constant-in-formula']
[[condition]]\nname = 'other'\nrules = 'guardian'\n[[condition]]\nname = 'bare'";

fn lab() -> Lab {
    let lab = Lab::new(&format!("{STUDY}{PARTICIPANTS}{CONDITIONS}"));
    lab.write("people.csv", "id,group\nP1,guarded\nP2,guarded\nP3,guarded\nP4,bare\nP5,other\n");
    for id in 2..=5 {
        lab.write(&format!("in/P{id}.xlsx"), order(NET, GROSS));
    }
    lab
}

fn log_warnings(lab: &Lab) -> Vec<String> {
    let warnings = lab.run("run . --json").json()["analyze"]["warnings"].take();
    serde_json::from_value(warnings).unwrap()
}

/// Reads one line only, since on Windows the server in the background inherits the pipe and keeps it open.
pub fn double_click(starter: &mut Command) -> Page {
    let mut process = starter.env("SHEETLAB_BROWSER", "none").stdout(Stdio::piped()).spawn().unwrap();
    assert!(process.wait().unwrap().success());
    let line = BufReader::new(process.stdout.unwrap()).lines().next().unwrap().unwrap();
    Page(line.strip_prefix("The page is at ").expect(&line).to_owned())
}

#[test]
fn a_kit_starts_without_arguments_ends_by_itself_and_comes_back_with_its_log() {
    let lab = lab();
    assert_eq!(lab.run("prepare .").status, 0);
    assert_eq!(fs::read_dir(lab.path("out/kits/bare/task")).unwrap().count(), 1);
    fs::rename(lab.path("out/kits/guarded/task"), lab.path("in/P1")).unwrap();
    for file in fs::read_dir(lab.path("in/P1")).unwrap().map(Result::unwrap) {
        assert!(!String::from_utf8_lossy(&fs::read(file.path()).unwrap()).contains("guarded"), "{file:?}");
    }
    let mut marker: Value = serde_json::from_slice(&lab.read("in/P1/inspection.kit")).unwrap();
    marker["idle_seconds"] = json!(3);
    lab.write("in/P1/inspection.kit", marker.to_string());
    let start = || double_click(Command::new(env!("CARGO_BIN_EXE_sheetlab")).current_dir(lab.path("in/P1")));
    let page = start();
    page.expect("Order!B5");
    assert_eq!(start().0, page.0);
    // Saved under another name, by a program that drops what the handout carried.
    lab.write("in/P1/mine.xlsx", order("=B1*B2*7", GROSS));
    page.expect("Order!B4");
    fs::remove_file(lab.path("in/P1/workbook.xlsx")).unwrap();
    for action in [json!({ "seen": 2 }), json!({ "seen": 2 }), json!({ "later": 1 })] {
        page.act(action);
    }
    eventually("the server ends", || lab.read("in/P1/workbook.sheetlog").ends_with(b"\"end\"}\n"));

    lab.write("in/P5.sheetlog", lab.read("in/P1/workbook.sheetlog"));
    assert_eq!(log_warnings(&lab)[0], "P5 is in \"other\", but used the kit of \"guarded\".");
    let columns = ["verdict", "file", "inspections_seen", "marked_false", "marked_later"];
    assert_eq!(lab.rows("out/outcomes.csv", &columns)[0], "wrong|P1/mine.xlsx|1|0|1");
}

#[test]
fn logs_give_durations_and_flag_those_who_saw_nothing() {
    let lab = lab();
    assert_eq!(log_warnings(lab.write("in/P1.xlsx", order(NET, GROSS))), [""; 0]);
    let line = |time: &str, event: &str| {
        format!("{{\"format\":1,\"time\":\"2026-03-02T{time}Z\",\"event\":{event}}}\r\n")
    };
    let inspection = |time, number| {
        line(
            time,
            &format!(r#""inspection","number":{number},"sha256":"","findings":0,"changed":[],"gone":[]"#),
        )
    };
    let start = line("09:00:00", r#""start","sheetlab":"0.1.0""#) + &inspection("09:00:01", 1);
    let work = [
        line("09:00:02", r#""seen","inspection":1"#),
        line("09:01:00", r#""mark","finding":1,"mark":"false""#),
        line("09:02:00", r#""mark","finding":2,"mark":"later""#),
        line("09:03:00", r#""mark","finding":2,"mark":null"#),
        inspection("09:12:30", 2),
        line("09:50:00", r#""end""#),
    ];
    lab.write("in/P1.sheetlog", format!("{start}{}{{\"form", work.concat()));
    lab.write("in/P1 (1).sheetlog", &start).write("in/p2/workbook.sheetlog", &start);
    assert!(lab.run("analyze .").stderr.contains("out of date"));
    assert_eq!(
        log_warnings(&lab),
        [
            "The log P1.sheetlog is read without 1 damaged line, from line 9 on.",
            "In a condition with inspection, but saw none: P2.",
            "In a condition with inspection, but without a log to show that they saw any: P3, P5.",
        ]
    );
    let columns = ["logged_minutes", "inspections_seen", "marked_false", "marked_later"];
    assert_eq!(lab.rows("out/outcomes.csv", &columns)[..3], ["12.50|1|1|0", "|0|0|0", "|||"]);
}

#[test]
fn a_kit_takes_a_program_and_is_not_made_again_over_a_log() {
    let lab = lab();
    assert_eq!(lab.run("prepare .").status, 0);
    assert_eq!(lab.write("built", "MZ for Windows").run("prepare . --program built").status, 0);
    assert_eq!(lab.read("out/kits/other/task/Start inspection.exe"), b"MZ for Windows");
    assert!(!lab.path("out/kits/other/task/Start on Windows.cmd").exists());

    let run = lab.write("out/kits/other/task/workbook.sheetlog", "").run("prepare . --json");
    assert!(run.status == 1 && run.stderr.contains("holds a log"), "{run:?}");
    assert_eq!(run.json()["kits"].as_array().unwrap().len(), 2);
}
