//! What is confirmed stays, and what is withdrawn goes.

use std::fs;
#[cfg(unix)]
use std::process::Command;

use serde_json::json;

use super::*;
use crate::browser::eventually;

/// The same person, at a server that has started again on another port.
fn again(visitor: &Visitor, served: &Served) -> Visitor {
    Visitor::at(&format!("{}p/{}", served.base(), visitor.home.split_once("/p/").unwrap().1))
}

/// Whether the text is anywhere in the database or its journal.
fn is_on_disk(lab: &Lab, text: &str) -> bool {
    let files = fs::read_dir(lab.path("")).unwrap().map(|entry| entry.unwrap().path());
    let mut files = files.filter(|path| path.to_string_lossy().contains("sqlite"));
    files.any(|path| memchr::memmem::find(&fs::read(path).unwrap_or_default(), text.as_bytes()).is_some())
}

#[test]
#[ignore = "needs Node.js"]
fn killing_the_server_loses_no_confirmed_edit() {
    let lab = lab(&[CONSENT]);
    let mut served = serve(&lab);
    let first = served.join("");
    first.submit(&AGREE);
    for round in 0..3 {
        let visitor = again(&first, &served);
        let mut grid = visitor.open_grid();
        assert_eq!(grid.revision, round * 5);
        for row in round * 5..round * 5 + 5 {
            grid.edit(&format!("D{}", row + 1), &json!({ "value": format!("note {row}.") })).json();
        }
        drop(served);
        served = serve(&lab);
    }
    let visitor = again(&first, &served);
    let mut grid = visitor.open_grid();
    assert!((0..15).all(|row| grid.opened.to_string().contains(&format!("note {row}."))));
    grid.edit("B4", &json!({ "formula": "B2*B1" })).json();
    visitor.submit(&[]).expect(200, "Your completion code");
    grid.edit("B4", &json!({ "formula": "B1-B2" })).expect(410, "over");
    drop(served);
    run(&lab, "run .");
    assert_eq!(lab.rows("out/outcomes.csv", &["verdict"]), ["correct"]);
    assert_ne!(lab.rows("out/outcomes.csv", &["logged_minutes"]), [""]);
    run(&lab, "package .");
}

/// The limit on a file's size makes a write fail as a full disk does.
#[cfg(unix)]
#[test]
#[ignore = "needs Node.js"]
fn on_a_full_disk_an_edit_is_refused_and_every_confirmed_one_stays() {
    let lab = lab(&[]);
    let mut cramped = Command::new("sh");
    cramped.args(["-c", r#"trap '' XFSZ; ulimit -f 2000; exec "$@""#, "sh", env!("CARGO_BIN_EXE_sheetlab")]);
    let served = Served::of(cramped.args(["serve", ".", "--port", "0"]).current_dir(lab.path("")));
    let first = served.join("");
    let mut grid = first.open_grid();
    let mut edit =
        || grid.edit("D1", &json!({ "value": format!("note {}.{}", grid.revision, "x".repeat(30_000)) }));
    let refusal = (0..90).map(|_| edit()).find(|answer| answer.status != 200).expect("the disk fills");
    assert!(refusal.status == 503 && !refusal.text.contains("sqlite"), "{refusal:?}");
    first.page().expect(200, "data-calls");
    drop(served);

    let served = serve(&lab);
    let visitor = again(&first, &served);
    let mut resumed = visitor.open_grid();
    assert!(grid.revision > 0 && resumed.revision == grid.revision);
    assert!(resumed.opened.to_string().contains(&format!("note {}.", grid.revision - 1)));
    resumed.edit("D1", &json!({ "value": 1 })).json();
}

#[test]
fn a_withdrawal_leaves_nothing_in_the_file_and_no_address_is_ever_in_it() {
    let asks = "[[step]]\nkind = 'questions'\nquestion = [{ column = 'c', kind = 'text', text = 'Q' }]\n";
    let lab = lab(&[asks, UPLOAD]);
    let served = serve(&lab);
    let [leaving, deleted, staying] = ["leaving", "deleted", "staying"].map(|name| {
        let visitor = served.join(&format!("?PROLIFIC_PID={name}-id"));
        visitor.submit(&[("q1", &format!("{name}-answer"))]);
        visitor.hand_in(&right());
        visitor
    });
    assert!(is_on_disk(&lab, "leaving-answer"));
    leaving.withdraw().expect(200, "Your data are deleted");
    agent().post(&served.monitor).send_form([("delete", deleted.home.rsplit('/').nth(1).unwrap())]).unwrap();
    eventually("both are gone", || !is_on_disk(&lab, "leaving-") && !is_on_disk(&lab, "deleted-"));
    assert!(
        is_on_disk(&lab, "staying-answer")
            && !is_on_disk(&lab, "127.0.0.1")
            && !is_on_disk(&lab, "my-own-name")
    );
    leaving.page().expect(410, "cannot be used again");
    get(&format!("{}?PROLIFIC_PID=leaving-id", served.link)).expect(410, "cannot be used again");
    staying.page().expect(200, "Your completion code");
    let database = rusqlite::Connection::open(lab.path("study.hosted.sqlite")).unwrap();
    for table in ["person", "answer", "attempt", "upload"] {
        assert_eq!(
            database.query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0)),
            Ok(1),
            "{table}"
        );
    }
    run(&lab, "run .");
    assert_eq!(lab.rows("out/outcomes.csv", &["c"]), ["staying-answer"]);
}

#[cfg(unix)]
#[test]
fn a_server_that_is_asked_to_end_leaves_one_file_and_keeps_its_links() {
    let lab = lab(&[CONSENT, UPLOAD]);
    let mut served = serve(&lab);
    let visitor = served.join("");
    visitor.submit(&AGREE);
    Command::new("kill").arg(served.process.id().to_string()).status().unwrap();
    assert!(served.process.wait().unwrap().success());
    assert!(!lab.path("study.hosted.sqlite-wal").exists());
    let restarted = Served::of(Command::new(env!("CARGO_BIN_EXE_sheetlab")).arg("serve").arg(lab.path("")));
    assert_eq!([&restarted.link, &restarted.monitor], [&served.link, &served.monitor]);
    visitor.page().expect(200, "Download");
}

#[test]
#[ignore = "needs Node.js"]
fn training_goes_on_in_the_same_workbook_and_leaves_with_its_owner() {
    let training = |name| {
        format!(
            "[[step]]\nkind = 'training'\nname = '{name}'\nstudy = 'practice.toml'\nas_condition = '{name}'\n"
        )
    };
    let lab = lab(&[&training("okapi"), &training("zebra")]);
    lab.write("practice.toml", format!("{STUDY}{CONDITIONS}[scenario_writing]\nconditions = ['zebra']"));
    let served = serve(&lab);
    let visitor = served.join("");
    visitor.open_grid().edit("D1", &json!({ "value": "my own note" })).json();
    let opened = [(); 2].map(|()| {
        visitor.submit(&[]);
        visitor.open_grid().opened
    });
    assert_eq!(opened.each_ref().map(|one| one.to_string().contains("my own note")), [true, false]);
    assert_eq!(opened.each_ref().map(|one| one["worksheet"].is_null()), [false, true]);
    let files = || fs::read_dir(lab.path("out/training/zebra")).unwrap().count();
    run(&lab, "grade .");
    assert_eq!(files(), 1);
    visitor.withdraw();
    lab.run("grade .");
    assert_eq!(files(), 0);
}

#[test]
fn a_database_of_format_1_gives_its_results_and_a_later_one_is_refused() {
    let lab = Lab::new(include_str!("../formats/hosted-1/study.toml"));
    lab.write("study.hosted.sqlite", include_bytes!("../formats/hosted-1/study.hosted.sqlite"));
    assert!(lab.run("run .").stdout.contains("sent 1 to another study"));
    let mut rows =
        lab.rows("out/outcomes.csv", &["age", "uses", "track", "completed", "verdict", "which_outputs"]);
    rows.sort();
    assert_eq!(rows, ["21|Lists; Plans|skilled|yes|correct|", "22||skilled|yes|wrong|net; gross"]);
    let mut conditions = lab.rows("out/outcomes.csv", &["condition", "marked_later"]);
    conditions.sort();
    assert_eq!(conditions, ["inspected|0", "plain|0"]);

    rusqlite::Connection::open(lab.path("study.hosted.sqlite"))
        .unwrap()
        .execute_batch("PRAGMA user_version = 2")
        .unwrap();
    assert!(lab.run("check .").stderr.contains("install a newer sheetlab"));
    lab.write("study.hosted.sqlite", "no database, but long enough to be read as one");
    assert!(lab.run("serve .").stderr.contains("study.hosted.sqlite cannot be read"));
}
