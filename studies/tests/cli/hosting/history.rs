//! Grading each moment. The scripted participants' times are set in the database, so the true ones are known.

use serde_json::{Value, json};

use super::*;
use crate::{
    browser::Browser,
    lab::{PARTICIPANTS, workbook},
    review,
    served::Grid,
};

const FAULT: &str = "[[fault]]\nid = 'plus'\ncell = 'Order!B4'\nformula = '=B1+B2'\n";
const FASTER: &str =
    "[[hypothesis]]\nname = 'faster'\noutcome = 'capped_minutes_to_correct'\ncompare = ['zebra', 'okapi']\n";
const TIMES: [&str; 3] = ["participant", "reached_correct", "capped_minutes_to_correct"];
const BOUNDS: [&str; 4] = [
    "capped_minutes_to_correct",
    "capped_minutes_to_correct_earliest",
    "capped_minutes_to_correct_latest",
    "unknown_minutes",
];
/// Milliseconds since 1970 at which everyone starts.
const START: i64 = 1_700_000_000_000;

/// A study with one seeded fault, and these rows of people.
struct Class {
    _served: Served,
    lab: Lab,
}

impl Class {
    fn new(keys: &str, tables: &[&str], people: &str) -> Self {
        let tables = tables.join("\n");
        let lab = Lab::new(&format!(
            "{keys}\n{STUDY}{PARTICIPANTS}condition = 'group'\n{CONDITIONS}{FAULT}{tables}"
        ));
        lab.write("people.csv", format!("id,group,name\n{people}"));
        Self { _served: serve(&lab), lab }
    }

    fn begin(&self, row: usize) -> Visitor {
        let visitor = Visitor::at(&self.lab.rows("out/links.csv", &["link"])[row]);
        visitor.agent.post(&visitor.home).send_form([("", "")]).unwrap();
        visitor
    }

    fn database(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.lab.path("study.hosted.sqlite")).unwrap()
    }

    /// Uploads each file at its second, and hands in the last at once.
    fn upload(&self, row: usize, files: &[(i64, Vec<u8>)]) {
        let (visitor, database) = (self.begin(row), self.database());
        for (second, file) in files {
            visitor.upload(file).expect(200, "Your last upload is saved");
            let update = "UPDATE upload SET time = ?1 WHERE number = (SELECT max(number) FROM upload)";
            database.execute(update, [START + 1000 * second]).unwrap();
        }
        self.hand_in(&visitor, files.last().unwrap().0);
    }

    fn hand_in(&self, visitor: &Visitor, second: i64) {
        visitor.submit(&[]);
        let update = "UPDATE attempt SET started = ?1, handed_in = ?2 WHERE number = (SELECT max(number) FROM attempt)";
        self.database().execute(update, [START, START + 1000 * second]).unwrap();
    }

    /// Dates all entries of the log that are not yet dated.
    fn it_was(&self, second: i64) {
        let time = chrono::DateTime::from_timestamp_millis(START + 1000 * second).unwrap().to_rfc3339();
        let update = "UPDATE entry SET json = json_set(json, '$.time', ?1) WHERE json ->> 'time' > '2024'";
        self.database().execute(update, [time]).unwrap();
    }

    fn open<'a>(&self, visitor: &'a Visitor) -> Grid<'a> {
        let grid = visitor.open_grid();
        self.it_was(0);
        grid
    }

    fn write(&self, second: i64, grid: &mut Grid, at: &str, text: &str) {
        let content =
            text.strip_prefix('=').map_or(json!({ "value": text }), |formula| json!({ "formula": formula }));
        grid.edit(at, &content).json();
        self.it_was(second);
    }

    fn call(&self, second: i64, grid: &Grid, call: &str, body: Value) -> Value {
        let answer = grid.call(call, &body).json();
        self.it_was(second);
        answer
    }

    /// The page asks for the findings, and draws them.
    fn look(&self, second: i64, grid: &Grid) {
        let inspection = self.call(second, grid, "findings", json!({}))["inspection"].take();
        self.call(second, grid, "seen", json!({ "inspection": inspection }));
    }

    fn outcomes(&self, columns: &[&str]) -> Vec<String> {
        self.lab.rows("out/outcomes.csv", columns)
    }

    fn events(&self, id: &str) -> Vec<String> {
        let columns = ["participant", "minutes", "event", "subject", "cell", "minutes_after"];
        let rows = self.lab.rows("out/events.csv", &columns);
        rows.iter().filter_map(|row| Some(row.strip_prefix(id)?.trim_matches('|').to_owned())).collect()
    }

    /// Records a decision on the file that someone handed in.
    fn decide(&self, id: &str, decision: &str) {
        let inputs = self.lab.rows("out/tables/inputs.csv", &["file", "sha256"]);
        let hash = inputs
            .iter()
            .find_map(|row| row.strip_prefix(&format!("study.hosted.sqlite/{id}.xlsx|")))
            .unwrap();
        let entry = format!("format = 1\n[[decision]]\nsubmission = '{hash}'\n{decision}");
        self.lab.write("study.decisions.toml", entry);
    }
}

/// Nothing tells which is the net total.
fn doubtful() -> Vec<u8> {
    workbook(&[("Price", "4"), ("Quantity", "3"), ("", ""), ("Net total", "=B1+B2"), ("Net total", NET)])
}

#[test]
fn everyone_has_a_capped_time_whether_or_not_they_get_there() {
    let class = Class::new("", &[UPLOAD, FASTER], "P1,zebra,\nP2,zebra,\nP3,okapi,\nP4,okapi,\nP5,okapi,\n");
    class.upload(0, &[(60, wrong()), (90, right())]);
    class
        .upload(1, &[(120, right()), (180, order(NET, "=B4*2")), (210, right()), (240, order(NET, "=B4*3"))]);
    class.upload(2, &[(30, wrong())]);
    class.upload(3, &[(330, right())]);
    run(&class.lab, "run .");
    assert_eq!(class.outcomes(&TIMES), ["P1|1|1.500", "P2|1|2.000", "P3|0|6.000", "P4|1|5.500", "P5||"]);
    assert_eq!(
        class.outcomes(&[
            "capped_minutes_to_fix_plus",
            "faults_made",
            "faults_stayed",
            "capped_minutes_to_fault"
        ])[..3],
        ["1.500|0|0|6.000", "2.000|2|1|3.000", "6.000|0|0|6.000"]
    );
    assert_eq!(
        class.events("P2"),
        [
            "0.000|wrong|net gross",
            "2.000|correct",
            "2.000|seeded_fixed|plus",
            "3.000|wrong|gross",
            "3.000|fault_made|gross",
            "3.500|correct",
            "3.500|fault_mended|gross||0.500",
            "4.000|wrong|gross",
            "4.000|fault_made|gross",
            "4.000|handed_in",
        ]
    );
    let curves = class
        .lab
        .rows("out/tables/over-time.csv", &["condition", "minutes", "n", "correct", "still_working"]);
    for point in
        ["zebra|1.45|2|0|2", "zebra|1.5|2|1|1", "zebra|2.5|2|2|1", "zebra|4.5|2|1|0", "okapi|5.5|2|1|0"]
    {
        assert!(curves.iter().any(|row| row == point), "{point}: {curves:?}");
    }
    assert!(class.lab.path("out/figures/over-time.pdf").exists());

    // A new key grades nothing again, and whoever is later than a stated cap has not reached it.
    let cache = || {
        let files =
            std::fs::read_dir(class.lab.path("out/.sheetlab-cache/moments")).unwrap().map(Result::unwrap);
        std::collections::BTreeSet::from_iter(
            files.map(|file| (file.path(), file.metadata().unwrap().modified().unwrap())),
        )
    };
    let before = cache();
    class.lab.write("study.toml", [b"cap_minutes = 5\n".to_vec(), class.lab.read("study.toml")].concat());
    run(&class.lab, "analyze .");
    assert_eq!(class.outcomes(&TIMES)[2..4], ["P3|0|5.000", "P4|0|5.000"]);
    assert_eq!(cache(), before);
}

#[test]
fn a_moment_in_review_is_neither_right_nor_wrong() {
    let class = Class::new("cap_minutes = 10", &[UPLOAD, FASTER], "P1,zebra,\nP2,okapi,\nP3,okapi,\n");
    class.upload(0, &[(60, doubtful()), (90, wrong()), (180, right())]);
    class.upload(1, &[(60, right()), (120, doubtful()), (180, right())]);
    class.upload(2, &[(120, doubtful())]);
    let warnings = run(&class.lab, "run .");
    assert_eq!(
        class.outcomes(&BOUNDS),
        ["|1.000|3.000|0.500", "1.000|1.000|1.000|1.000", "|2.000|10.000|0.000"]
    );
    assert_eq!(class.outcomes(&["reached_correct", "faults_stayed"]), ["1|0", "1|0", "|"]);
    assert!(
        warnings.contains("\"faster\" leaves out 2 attempts") && warnings.contains(": P1, P3."),
        "{warnings}"
    );
    assert!(
        class
            .lab
            .rows("out/tables/over-time.csv", &["condition", "minutes", "correct", "unknown"])
            .contains(&"okapi|2.5|0|2".into())
    );

    class.decide("P3", "wrong = []\nreason = 'the lower one counts'");
    run(&class.lab, "run .");
    assert_eq!(class.outcomes(&BOUNDS)[2], "2.000|2.000|2.000|0.000");
}

#[test]
fn the_grader_is_not_believed_where_a_rater_has_overruled_the_same_grade() {
    let class = Class::new("cap_minutes = 10", &[UPLOAD], "P1,zebra,\n");
    class.upload(0, &[(60, right()), (120, order("=B2*B1", GROSS))]);
    run(&class.lab, "run .");
    class.decide("P1", "wrong = ['gross']\nreason = 'the rate must be an input'");
    run(&class.lab, "run .");
    assert_eq!(class.outcomes(&BOUNDS), ["|1.000|10.000|1.000"]);
}

#[test]
#[ignore = "needs Node.js"]
fn time_away_is_left_out_and_each_finding_is_followed() {
    let class = Class::new("cap_minutes = 10", &[], "P1,zebra,\nP2,okapi,\n");
    let visitor = class.begin(0);
    let mut grid = class.open(&visitor);
    // The rate in B5 is finding 1.
    class.look(3, &grid);
    class.call(15, &grid, "findings", json!({ "action": { "later": 1 } }));
    class.write(30, &mut grid, "B4", "=B1*B2*2.5");
    class.look(33, &grid);
    class.call(45, &grid, "present", json!({}));
    // The tab is closed for an hour.
    class.call(3645, &grid, "present", json!({}));
    let sheet = &grid.opened["book"]["sheets"][0]["id"];
    let changes = json!([
        { "move": { "cells": { "kind": "insert", "sheet": sheet, "axis": "rows", "at": 2, "count": 1 } } },
        { "cell": { "sheet": sheet, "at": "B6", "content": { "formula": "B5*1.2" } } },
    ]);
    class.call(3660, &grid, "edit", json!({ "base": grid.revision, "id": "insert", "changes": changes }));
    grid.revision += 1;
    class.look(3663, &grid);
    class.write(3690, &mut grid, "B5", NET);
    class.look(3693, &grid);
    class.hand_in(&visitor, 3720);

    let visitor = class.begin(1);
    class.write(30, &mut class.open(&visitor), "D1", "I give up");
    run(&class.lab, "run .");
    assert_eq!(class.outcomes(&TIMES), ["P1|1|1.500", "P2|0|10.000"]);
    assert_eq!(class.outcomes(&["working_minutes", "away_minutes"]), ["2.000|60.000", "0.500|0.000"]);
    let reactions =
        ["findings_shown", "findings_edited", "findings_gone", "findings_marked", "capped_minutes_to_react"];
    // The median of 12 and 57 seconds.
    assert_eq!(class.outcomes(&reactions), ["2|1|1|1|0.575", "0|0|0|0|"]);
    assert_eq!(
        Vec::from_iter(class.events("P1").into_iter().filter(|event| event.contains("finding"))),
        [
            "0.050|finding_shown|constant-in-formula|Order!B5",
            "0.250|finding_later|constant-in-formula|Order!B5|0.200",
            "0.550|finding_shown|constant-in-formula|Order!B4",
            "1.500|finding_edited|constant-in-formula|Order!B4|0.950",
            "1.500|finding_gone|constant-in-formula|Order!B4|0.950",
        ]
    );
    assert_eq!(class.events("P2").last().unwrap(), "0.500|last_seen");
}

#[test]
#[ignore = "needs Node.js"]
fn a_raters_cell_carries_back_until_an_edit_of_its_candidates() {
    let class = Class::new("cap_minutes = 10", &[], "P1,okapi,\n");
    let visitor = class.begin(0);
    let mut grid = class.open(&visitor);
    let edits = [
        ("B5", "=B4*1.1"),
        ("B4", NET),
        ("B7", "=B4*6/5"),
        ("A7", "Gross total"),
        ("B7", GROSS),
        ("D1", "done"),
    ];
    for ((at, text), second) in edits.into_iter().zip((30..).step_by(30)) {
        class.write(second, &mut grid, at, text);
    }
    class.hand_in(&visitor, 210);
    run(&class.lab, "run .");
    assert_eq!(class.outcomes(&["verdict"]), ["review"]);
    class.decide("P1", "cell = 'gross'\nat = 'Order!B7'");
    run(&class.lab, "run .");
    // Two gross totals from 2:00, of which the rater saw the formula of 2:30.
    assert_eq!(class.outcomes(&BOUNDS), ["|2.000|2.500|0.500"]);
}

/// Ann Mustermann types her name, names the sheet after herself, and is shown a finding on it.
fn signed() -> Class {
    let class = Class::new("", &[FASTER], "s0345670,zebra,Ann Mustermann\nP2,okapi,\n");
    let visitor = class.begin(0);
    let mut grid = class.open(&visitor);
    class.write(10, &mut grid, "D1", "by Ann Mustermann, s0345670");
    class.write(12, &mut grid, "D2", "call 555 1234");
    class.write(14, &mut grid, "D2", "");
    let tabs =
        json!([{ "sheets": [{ "id": grid.opened["book"]["sheets"][0]["id"], "name": "Mustermann" }] }]);
    class.call(20, &grid, "edit", json!({ "base": grid.revision, "id": "rename", "changes": tabs }));
    grid.revision += 1;
    class.look(21, &grid);
    class.call(24, &grid, "findings", json!({ "action": { "false": 1 } }));
    class.call(924, &grid, "present", json!({}));
    class.write(930, &mut grid, "B4", "=Mustermann!B1*B2");
    class.hand_in(&visitor, 940);
    class
}

#[test]
#[ignore = "needs Node.js"]
fn a_package_has_the_same_outcomes_and_nothing_that_was_typed_on_the_way() {
    let Class { lab, .. } = &signed();
    run(lab, "run .");
    run(lab, "package .");
    run(lab, "run out/package");
    let columns = ["capped_minutes_to_correct", "capped_minutes_to_react", "away_minutes"];
    let mut rows = lab.rows("out/package/out/outcomes.csv", &columns);
    rows.sort();
    assert_eq!(rows, ["0.500|0.050|15.000", "||"]);
    assert_eq!(lab.read("out/package/out/figures/over-time.svg"), lab.read("out/figures/over-time.svg"));
    let history = String::from_utf8(lab.read("out/package/study.history.json")).unwrap();
    assert!(history.contains("anon_"), "{history}");
    assert!(
        ["Mustermann", "0345670", "555 1234", "2023"].iter().all(|secret| !history.contains(secret)),
        "{history}"
    );
}

#[test]
#[ignore = "needs Node.js and Chromium"]
fn a_rater_replays_the_edits_without_a_name_or_a_finding() {
    let class = signed();
    let page = review::Page::open(&class.lab, &["--participant", "s0345670"]);
    let recording = get(&format!("{}recording?case=0", page.0));
    for secret in ["Mustermann", "0345670", "zebra", "markers", "alarm"] {
        assert!(!recording.text.contains(secret), "{secret}: {}", recording.text);
    }
    let browser = Browser::start();
    browser.open(&page.0);
    browser.click("a[href^=replay]");
    browser.expect("#saving", "Step 0 of 5");
    for step in 1..=5 {
        browser.click("#forward");
        browser.expect("#saving", &format!("Step {step} of 5"));
    }
    browser.expect("#saving", "at 0:30");
    browser.expect("#replay li", "!B1*B2");
}

#[test]
fn a_packaged_history_of_format_1_keeps_its_meaning() {
    let lab = Lab::new(&format!("simulated = true\n{STUDY}{FAULT}"));
    lab.write("in/R1.xlsx", right()).write("in/R2.xlsx", wrong());
    lab.write("study.history.json", include_str!("../formats/history-1.json"));
    assert!(!run(&lab, "run .").contains("last moment"));
    let columns =
        [&TIMES[..], &["capped_minutes_to_fix_plus", "faults_made", "capped_minutes_to_react"]].concat();
    assert_eq!(lab.rows("out/outcomes.csv", &columns), ["R1|1|1.500|1.000|1|0.250", "R2|||||"]);
    assert!(String::from_utf8(lab.read("out/figures/over-time.svg")).unwrap().contains("Simulated data"));

    lab.write("in/R1.xlsx", wrong());
    assert!(run(&lab, "run .").contains("The last moment of R1 has another grade than their submission"));
}
