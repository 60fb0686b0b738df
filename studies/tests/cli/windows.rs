//! What people on Windows meet. `.ci/windows` runs these under Wine.

use std::{env, fs, path::Path, process::Command};

use crate::{
    browser::eventually,
    kit::double_click,
    lab::{GROSS, Lab, NET, PARTICIPANTS, STUDY, order},
    served::Served,
};

const CONDITION: &str = "[[condition]]\nname = 'a'\nrules = ['constant-in-formula']\n";
const UPLOAD: &str = "[[step]]\nkind = 'task'\nupload = true\n";

/// Opens a file as Explorer does to zip it, and Excel to show it: nobody may change or replace it meanwhile.
fn open_as_explorer(path: &Path) -> fs::File {
    let mut options = fs::File::options();
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 1);
    options.read(true).open(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

fn text(lab: &Lab, name: &str) -> String {
    String::from_utf8(lab.read(name)).unwrap()
}

#[test]
fn paths_can_be_pasted_into_double_quotes() {
    let study = STUDY.replace("\"in\"", r#""Uploads\new\""#).replace("order.xlsx", r"task\reference.xlsx");
    let lab = Lab::new(&(study + &PARTICIPANTS.replace("people.csv", r"data\people.csv")));
    lab.write("task/reference.xlsx", order(NET, GROSS)).write("data/people.csv", "id\nP1\n");
    let run = lab.write("Uploads/new/P1.xlsx", order(NET, GROSS)).run("run .");
    assert!(run.status < 2, "{run:?}");
    assert_eq!(lab.rows("out/grades.csv", &["verdict"]), ["correct"]);
    let run = lab.run("package .");
    assert!(run.status < 2, "{run:?}");
}

#[test]
fn a_checkout_with_other_line_ends_keeps_its_grades_and_its_plan() {
    let fault = "[[fault]]\nid = 'sum'\ncell = 'Order!B4'\nformula = '''=B1+\nB2'''\n";
    let lab = Lab::new(&format!("{STUDY}{fault}{PARTICIPANTS}"));
    lab.write("people.csv", "id\nP1\n").write("in/P1.xlsx", order(NET, GROSS));
    lab.write("study.decisions.toml", "format = 1\n");
    lab.write("in/P1.sheetlog", "{\"format\":1,\"time\":\"2026-03-02T09:00:00Z\",\"event\":\"end\"}\n");
    assert_eq!(lab.run("freeze .").status, 0);
    for (from, to) in [("\n", "\r\n"), ("\r\n", "\n")] {
        assert!(lab.run("run .").status < 2);
        let outcomes = lab.read("out/outcomes.csv");
        for name in [
            "study.toml",
            "people.csv",
            "study.decisions.toml",
            "study.frozen-1.json",
            "in/P1.sheetlog",
            "out/grades.jsonl",
        ] {
            lab.write(name, text(&lab, name).replace(from, to));
        }
        let run = lab.run("analyze .");
        assert!(run.status < 2 && lab.read("out/outcomes.csv") == outcomes, "{run:?}");
        let run = lab.run("freeze . --json");
        assert_eq!(run.json()["written"], false, "{run:?}");
    }
    let run = lab.write("study.decisions.toml", "format = 1 # edited\n").run("analyze .");
    assert!(run.stderr.contains("study.decisions.toml changed"), "{run:?}");
}

#[test]
fn a_study_in_a_very_deep_folder_is_graded_and_served() {
    let (lab, deep) = (Lab::empty(), vec![format!("ä{}", "x".repeat(49)); 6].join("/"));
    lab.write(&format!("{deep}/study.toml"), STUDY);
    lab.write(&format!("{deep}/order.xlsx"), order(NET, GROSS));
    let run = lab.write(&format!("{deep}/in/P1.xlsx"), order(NET, GROSS)).run(&format!("run {deep} --json"));
    assert_eq!(lab.rows(&format!("{deep}/out/grades.csv"), &["verdict"]), ["correct"], "{run:?}");
    assert!(run.json()["analyze"]["report"].as_str().unwrap().contains("äx"));
    assert_eq!(run.stdout.is_ascii(), cfg!(windows));
    lab.write(&format!("{deep}/study.toml"), format!("{STUDY}{UPLOAD}"));
    assert_eq!(Served::start(&lab.path(&deep)).join("").page().status, 200);
}

#[test]
fn a_table_that_is_open_stops_a_command_only_if_it_has_to_change() {
    let lab = Lab::new(STUDY);
    assert!(lab.write("in/P1.xlsx", order(NET, GROSS)).run("grade .").status < 2);
    let excel = open_as_explorer(&lab.path("out/grades.csv"));
    assert!(lab.run("grade .").status < 2);
    lab.write("in/P1.xlsx", order(NET, "=B4"));
    if cfg!(windows) {
        let run = lab.run("grade .");
        assert!(run.status == 2 && run.stderr.contains("grades.csv cannot be written; close it"), "{run:?}");
    }
    drop(excel);
    lab.run("grade .");
    assert_eq!(lab.rows("out/grades.csv", &["verdict"]), ["wrong"]);
}

#[test]
fn a_kit_starts_by_its_script_and_can_be_zipped_while_it_runs() {
    let lab = Lab::new(&format!("{STUDY}{CONDITION}"));
    assert_eq!(lab.run("prepare .").status, 0);
    let marker = "out/kits/a/task/inspection.kit";
    lab.write(marker, text(&lab, marker).replace("\"idle_seconds\":1800", "\"idle_seconds\":5"));
    let (shell, script) = match cfg!(windows) {
        true => (["cmd", "/c"], r"out\kits\a\task\Start on Windows.cmd"),
        false => (["sh", "-e"], "out/kits/a/task/Start on Linux.sh"),
    };
    let program = std::path::absolute(env!("CARGO_BIN_EXE_sheetlab")).unwrap();
    let others = env::var_os("PATH").unwrap();
    let path =
        env::join_paths(program.parent().map(Path::to_owned).into_iter().chain(env::split_paths(&others)));
    let mut command = Command::new(shell[0]);
    command.args([shell[1], script]).current_dir(lab.path("")).env("PATH", path.unwrap());
    double_click(&mut command).expect("Order!B5");

    assert!(lab.path("out/kits/a/task/.workbook.sheetlog.lock").exists());
    for file in fs::read_dir(lab.path("out/kits/a/task")).unwrap() {
        std::io::copy(&mut open_as_explorer(&file.as_ref().unwrap().path()), &mut std::io::sink()).unwrap();
    }
    eventually("the server ends", || text(&lab, "out/kits/a/task/workbook.sheetlog").ends_with("\"end\"}\n"));
}
