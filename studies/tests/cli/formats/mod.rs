//! One stored example of each format, opened as a user would. Decisions are in `review`, and sequences in `random`.

use std::{collections::BTreeSet, fs, path::Path, process::Command};

use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::{
    browser::eventually,
    lab::{Lab, Run},
    live::Page,
};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/formats");

/// The stored study, with the solution, the accepted variant and an untouched handout among its submissions.
fn study() -> Lab {
    let (lab, folder) = (Lab::empty(), Path::new(FOLDER).join("study-1"));
    for file in WalkDir::new(&folder).into_iter().map(Result::unwrap).filter(|it| it.file_type().is_file()) {
        let name = file.path().strip_prefix(&folder).unwrap();
        lab.write(name.to_str().unwrap(), fs::read(file.path()).unwrap());
    }
    lab.write("in/by mail/final.xlsx", lab.read("order.xlsx")).write("in/P06.xlsx", lab.read("order.xlsx"));
    lab.write("in/Tester Three.xlsx", lab.read("rounded.xlsx"));
    lab
}

fn edit(lab: &Lab, name: &str, from: &str, to: &str) {
    let text = String::from_utf8(lab.read(name)).unwrap();
    assert!(text.contains(from), "{name} lacks {from}");
    lab.write(name, text.replacen(from, to, 1));
}

fn done(run: Run) -> Run {
    assert!(run.status < 2, "{run:?}");
    run
}

#[test]
fn the_stored_studies_use_every_key_of_the_schema() {
    fn keys(value: &Value, is_wanted: &dyn Fn(&str) -> bool, parent: &str) -> BTreeSet<String> {
        let items = value.as_array().into_iter().flatten().flat_map(|item| keys(item, is_wanted, parent));
        let entries = || value.as_object().into_iter().flatten();
        let own = entries().filter(|_| is_wanted(parent)).map(|(key, _)| key.clone());
        own.chain(entries().flat_map(|(key, inner)| keys(inner, is_wanted, key))).chain(items).collect()
    }
    let schema = serde_json::from_str(include_str!("../../../study.schema.json")).unwrap();
    let mut unused = keys(&schema, &|parent| parent == "properties", "");
    assert!(unused.contains("hypothesis") && unused.contains("starts_with"));
    for file in WalkDir::new(FOLDER).into_iter().map(Result::unwrap) {
        if file.file_name() == "study.toml" {
            let study = toml::from_str(&fs::read_to_string(file.path()).unwrap()).unwrap();
            unused = &unused - &keys(&study, &|_| true, "");
        }
    }
    assert!(unused.is_empty(), "no stored study.toml has {unused:?}");
}

#[test]
fn a_study_of_format_1_keeps_its_meaning() {
    let lab = study();
    let run = done(lab.run("run . --json")).json();
    let outcomes = |columns: &str| lab.rows("out/outcomes.csv", &Vec::from_iter(columns.split(' ')));
    assert_eq!(
        outcomes("participant site before sure ease worked worked_reading pretest_score"),
        [
            "P01|lab|10|1|3|35|10|9",
            "P02|lab|11|2|2|60|0|7",
            "P03|lab|12|4|1|40|0|4",
            "P04|lab|13|||55|0|6",
            "P05|lab||5|3|30|0|8",
            "P06|lab|15|1|3|20|0|5",
        ]
    );
    assert_eq!(
        outcomes("file verdict strict_verdict which_outputs regression_failures points"),
        [
            "unnamed.xlsx|wrong|wrong|gross|1|3",
            "by mail/final.xlsx|correct|correct||0|9",
            "Tester Three.xlsx|correct|wrong||0|9",
            "P04.xlsx|wrong|wrong|net; gross|2|1",
            "|missing|missing|||",
            "P06.xlsx|correct|correct||0|9",
        ]
    );
    let checks = lab.rows("out/checks.csv", &["participant", "scenario", "kind", "output", "expected"]);
    assert_eq!(
        checks[..5],
        [
            "P01|bulk|regression|net|252.5",
            "P01|bulk|regression|gross|310",
            "P01|collected|new|net|12",
            "P01|collected|new|gross|24.4",
            "P01|collected|new|note|collected",
        ]
    );
    assert_eq!(run["check"]["study"]["title"], "Order form");
    assert_eq!(run["analyze"]["simulated"], true);

    let table = |name: &str, columns| {
        lab.rows(&format!("out/tables/{name}.csv"), &Vec::from_iter(str::split(columns, ' ')))
    };
    assert_eq!(table("left-out", "participant status"), ["P05|missing", "P06|excluded"]);
    assert_eq!(
        table("boxes-worked", "column n median above_45"),
        ["On the task|3|40|1", "On the task|2|42.5|1"]
    );
    assert_eq!(table("likert-ease", "hard middling easy"), ["1|1|1", "0|0|1"]);
    assert_eq!(table("shares-before", "condition n"), ["protected|3", "plain|1"]);
    assert_eq!(
        table("published-confidence", "condition confident_among_wrong"),
        ["protected|0.4", "plain|0.6"]
    );
    let published = table("published", "source n estimate ci_low ci_high");
    assert!(published.contains(&"An invented effect|20 + 22|-0.3|-0.6|0.1".into()), "{published:?}");
    assert!(published.iter().any(|row| row.starts_with("Invented counts of wrong workbooks|10 + 10|")));
    // The differences from 1 are 3, 4, −1 and 5, and 4 of the 16 choices of signs are as extreme.
    assert!(table("hypotheses", "result n p").contains(&"Scores rise|4|0.25".into()));

    edit(&lab, "study.toml", "gross >= net", "gross < net");
    let failure = &lab.run("random . --sequences 1 --json").json()["failures"][0];
    assert_eq!(failure["symptoms"][0]["symptom"], json!({ "oracle": "invariant", "name": "tax is added" }));
}

#[test]
fn assignments_of_format_1_stand_and_show_an_edit() {
    let lab = study();
    let stored = lab.read("study.assignments.toml");
    // Another seed would draw other conditions, if the file did not count.
    fs::remove_file(lab.path("study.faults.json")).unwrap();
    edit(&lab, "study.toml", "seed = 7", "seed = 8");
    let run = lab.run("assign . --json").json();
    assert_eq!([&run["new"], &run["waiting"], &run["warnings"]], [&json!([]); 3]);
    assert_eq!(lab.read("study.assignments.toml"), stored);
    assert!(done(lab.run("run .")).stdout.contains("rejected 1 and sent 1 to another study"));
    assert_eq!(
        lab.rows("out/outcomes.csv", &["participant", "track", "group"]).join(" "),
        "P01|maintenance|protected P02|maintenance|protected P03|maintenance|protected \
         P04|maintenance|plain P05|maintenance|plain P06|maintenance|plain"
    );

    edit(&lab, "study.assignments.toml", "condition = \"protected\"", "condition = \"plain\"");
    let run = lab.run("assign .");
    assert!(run.status == 1 && run.stderr.contains("P01"), "{run:?}");
}

/// If this fails, the words of `freeze::record`, a rule's options or the drawn scenarios have changed, and every
/// preregistered study would report deviations that its authors never made.
#[test]
fn frozen_plans_of_format_1_keep_their_hashes_and_agree_with_their_study() {
    let lab = study();
    let run = done(lab.run("freeze . --json")).json();
    assert_eq!(run["sha256"], "20ed9dd0c2ce87daac8fe2d78a31dd6c887450ca29ac70533ab194e48c4e7151");
    assert_eq!(run["written"], false);
    done(lab.run("run ."));
    assert_eq!(
        lab.rows("out/tables/deviations.csv", &["subject", "property", "frozen", "now"]),
        ["Hypothesis “Fewer wrong outputs”|alpha|0.05|0.1"]
    );

    edit(
        &lab,
        "study.toml",
        "[4, 5]\ncompare = [\"protected\", \"plain\"]",
        "[4, 5]\ncompare = [\"plain\", \"protected\"]",
    );
    let run = lab.run("freeze .");
    assert!(run.status == 2 && run.stderr.contains("plain against protected"), "{run:?}");
}

#[test]
fn pinned_faults_of_format_1_are_seeded_as_they_stand() {
    let lab = study();
    let seeded = || {
        done(lab.run("prepare ."));
        let mut rows = lab.rows("out/answer-key.csv", &["fault", "operator", "cell", "seeded"]);
        rows.sort();
        rows
    };
    assert_eq!(
        seeded(),
        [
            "drawn-1|AOR|Order!B6|=B1-B2",
            "low-tax||Order!B7|=B6*0.02",
            "short-fees|CRS|Order!B8|=B6+B7+SUM(C3:C3)"
        ]
    );
    // As if another version had drawn it, and an editor had saved the file.
    edit(&lab, "study.faults.json", "=B1-B2", "=B1+B2");
    edit(&lab, "study.faults.json", "{", "\u{feff}{");
    assert_eq!(seeded()[0], "drawn-1|AOR|Order!B6|=B1+B2");
}

#[test]
fn a_personal_handout_of_format_1_keeps_its_inspection_owner_and_worksheet() {
    let lab = study();
    let run = lab.run("inspect kit/workbook.xlsx --json").json();
    let finding = |it: &Value| format!("{} {}", it["cell"].as_str().unwrap(), it["rule"].as_str().unwrap());
    let findings = Vec::from_iter(run["findings"].as_array().unwrap().iter().map(finding));
    assert_eq!(run["configuration"], "workbook");
    // Only the hidden names tell the scenario where its cells are.
    assert_eq!(
        findings.join(", "),
        "Order!B3 unused-value, Order!B6 scenario, Order!B7 constant-in-formula, Order!B7 scenario, Order!B8 scenario, \
         Stock!C2 unused-value, Stock!D2 unused-value, Stock!C3 unused-value, Stock!D3 unused-value"
    );
    assert!(
        lab.run("inspect kit/workbook.xlsx")
            .stdout
            .contains("11 static rules, 1 scenario and 1 validation rule")
    );

    done(lab.run("grade ."));
    assert_eq!(lab.rows("out/grades.csv", &["participant", "file"])[0], "P01|unnamed.xlsx");
    // Its price of 60 is reasonable only by the study's ruling, and its range lets the lost fee of 1 pass.
    assert_eq!(
        lab.rows(
            "out/scenarios.csv",
            &["participant", "scenario", "verdict", "values_reasonable", "which_faults"]
        ),
        ["P01|Scenario 1|correct|1|low-tax; drawn-1"]
    );
    edit(&lab, "study.assignments.toml", "condition = \"protected\"", "condition = \"plain\"");
    let warnings = lab.run("grade .").stderr;
    assert!(warnings.lines().any(|line| line.contains("P01") && line.contains("handout")), "{warnings}");
}

#[test]
fn a_log_of_format_1_gives_its_outcomes() {
    let lab = study();
    let run = done(lab.run("run ."));
    assert!(!run.stderr.contains("damaged") && !run.stderr.contains("used the kit"), "{run:?}");
    let columns = ["logged_minutes", "inspections_seen", "marked_false", "marked_later"];
    assert_eq!(lab.rows("out/outcomes.csv", &columns)[0], "0.18|2|1|1");

    lab.write("in/P04.sheetlog", lab.read("in/P01.sheetlog"));
    assert!(lab.run("run .").stderr.contains("P04 is in \"plain\", but used the kit of \"protected\""));
}

/// What a double-click in the stored kit prints.
fn start_kit(lab: &Lab) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sheetlab"));
    command.current_dir(lab.path("kit")).env("SHEETLAB_BROWSER", "none");
    // Not a pipe, which on Windows the server in the background would inherit and keep open.
    let printed = std::fs::File::create(lab.path("printed.txt")).unwrap();
    command.stdout(printed.try_clone().unwrap()).stderr(printed);
    command.envs(["TMPDIR", "TMP"].map(|name| (name, lab.path("")))).status().unwrap();
    String::from_utf8(lab.read("printed.txt")).unwrap()
}

#[test]
fn a_kit_of_format_1_starts_and_takes_up_the_marks_of_its_log() {
    let lab = study();
    edit(&lab, "kit/inspection.kit", "\"idle_seconds\":1800", "\"idle_seconds\":3");
    lab.write("kit/workbook.sheetlog", lab.read("in/P01.sheetlog"));
    let printed = start_kit(&lab);
    let page =
        Page(printed.split_whitespace().find(|word| word.starts_with("http:")).expect(&printed).to_owned());
    for text in ["Inspection 3", "small order", "Marked as false (1)", "For later (1)", "suspect"] {
        page.expect(text);
    }
    eventually("the server ends", || {
        String::from_utf8_lossy(&lab.read("kit/workbook.sheetlog")).matches("\"end\"}\n").count() == 2
    });
    let log = String::from_utf8(lab.read("kit/workbook.sheetlog")).unwrap();
    let entries = Vec::from_iter(log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    let last = |event: &str| entries.iter().rfind(|entry| entry["event"] == event).unwrap();
    assert_eq!(last("start")["kit"], "11b911da65ec");
    // The five findings that the log knew keep their ids, and so their marks. The four of the two faults are back.
    let inspection = last("inspection");
    assert_eq!((&inspection["findings"], &inspection["gone"]), (&json!(9), &json!([])));
    let ids = inspection["changed"].as_array().unwrap().iter().map(|trace| trace["id"].as_u64().unwrap());
    assert_eq!(BTreeSet::from_iter(ids), BTreeSet::from([1, 6, 7, 8, 9, 10, 11, 12, 13]));
}

/// If this fails, the hash of a cell's content has changed, and participants would lose their marks.
#[test]
fn a_log_of_format_2_keeps_its_marks() {
    let lab = study();
    edit(&lab, "kit/inspection.kit", "\"idle_seconds\":1800", "\"idle_seconds\":3");
    lab.write("kit/workbook.sheetlog", fs::read(Path::new(FOLDER).join("log-2.sheetlog")).unwrap());
    let printed = start_kit(&lab);
    let page =
        Page(printed.split_whitespace().find(|word| word.starts_with("http:")).expect(&printed).to_owned());
    for text in ["Inspection 1", "Marked as false (1)", "For later (1)"] {
        page.expect(text);
    }
    eventually("the server ends", || lab.read("kit/workbook.sheetlog").ends_with(b"\"end\"}\n"));
}

#[test]
fn a_later_format_is_refused_by_name_whatever_keys_it_has() {
    let toml = ("format = 1\n", "format = 2\nnovelty = 1\n");
    let pretty = ("\"format\": 1", "\"novelty\": 1, \"format\": 2");
    let compact = ("\"format\":1", "\"novelty\":1,\"format\":2");
    let log = ("\"format\":1", "\"novelty\":1,\"format\":3");
    for (file, (from, to), command) in [
        ("study.toml", toml, "check ."),
        ("study.assignments.toml", toml, "assign ."),
        ("study.decisions.toml", toml, "grade ."),
        ("study.frozen-1.json", pretty, "freeze ."),
        ("study.faults.json", pretty, "prepare ."),
        ("in/P01.sheetlog", log, "run ."),
        ("kit/inspection.kit", compact, ""),
    ] {
        let lab = study();
        lab.write("study.decisions.toml", "format = 1\n");
        edit(&lab, file, from, to);
        let message = if command.is_empty() { start_kit(&lab) } else { lab.run(command).stderr };
        let later = if to == log.1 { "format 3" } else { "format 2" };
        let parts = [file.rsplit('/').next().unwrap(), later, "install a newer sheetlab"];
        assert!(parts.iter().all(|part| message.contains(part)), "{file}: {message}");
    }
}
