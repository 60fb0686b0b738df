//! `sheetlab init`, the guide for teachers, and study files as people type them.

use std::{fs, path::Path};

use crate::lab::{GROSS, Lab, NET, STUDY, order, workbook};

fn tariff() -> Lab {
    let (lab, folder) = (Lab::empty(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tariff"));
    for name in ["reference.xlsx", "solution.xlsx"] {
        lab.write(name, fs::read(folder.join(name)).unwrap());
    }
    lab.write("submissions/solved.xlsx", lab.read("solution.xlsx"));
    lab.write("submissions/untouched.xlsx", lab.read("reference.xlsx"));
    lab
}

fn addresses(study: &str, table: &str) -> Vec<String> {
    let study: toml::Table = study.parse().unwrap();
    let mut found: Vec<_> = study[table].as_table().unwrap().values().map(ToString::to_string).collect();
    found.sort();
    found
}

#[test]
fn the_guide_for_teachers_runs_as_written() {
    let lab = tariff();
    let guide = crate::manual::read("docs/guide/course.md");
    for command in guide.lines().filter_map(|line| line.strip_prefix("sheetlab ")) {
        let run = lab.run(command);
        assert!(run.status < 2, "{command}: {run:?}");
    }
    assert_eq!(lab.rows("out/grades.csv", &["verdict"]), ["correct", "wrong"]);
    assert!(lab.path("out/report.html").exists() && lab.path("out/gradebook.csv").exists());
    let proposed = String::from_utf8(lab.read("study.toml")).unwrap();
    for table in ["inputs", "outputs"] {
        assert_eq!(addresses(&proposed, table), addresses(include_str!("../../tariff/study.toml"), table));
    }
    let checks = lab.rows("out/checks.csv", &["participant", "kind", "passed"]);
    let regressions = Vec::from_iter(checks.iter().filter(|check| check.contains("regression")));
    assert!(!regressions.is_empty() && regressions.iter().all(|check| check.ends_with("true")), "{checks:?}");
    let check = lab.run("check study.toml").stdout;
    assert!(
        check.lines().any(|line| line.contains("Dashboard!C9 ") && line.ends_with("the tasks add it")),
        "{check}"
    );
}

#[test]
fn each_template_passes_check_and_nothing_is_overwritten() {
    for template in ["course", "maintenance", "scenario-writing"] {
        let lab = Lab::empty();
        lab.write("solution.xlsx", workbook(&[("Größe (m²)", "4"), ("Цена", "3"), ("Net total", NET)]));
        assert_eq!(lab.run(&format!("init --template {template}")).status, 0);
        assert_eq!(lab.path("materials/tasks.md").exists(), template != "course");
        for sheet in fs::read_dir(lab.path("materials")).into_iter().flatten() {
            assert!(!fs::read_to_string(sheet.unwrap().path()).unwrap().contains("tariff"));
        }
        let check = lab.run("check study.toml");
        assert!(check.stdout.contains("No errors"), "{template}: {check:?}");
        let study = String::from_utf8(lab.read("study.toml")).unwrap();
        assert!(study.contains("grosse = \"Order!B1\"\ntsena = \"Order!B2\""), "{study}");
        assert_eq!(lab.write("study.toml", "mine").run("init").status, 2);
        assert_eq!(lab.read("study.toml"), b"mine");
    }
}

#[test]
fn a_study_as_typed_reads_as_the_clean_one() {
    let read = |study: &str| {
        let lab = Lab::new(study);
        let run = lab.write("order.xlsx", order(NET, GROSS)).run("check study.toml --json");
        // The one warning is that the handout passes untouched.
        assert_eq!(
            (run.problems("errors").len(), run.problems("warnings").len()),
            (0, 1),
            "{study}: {run:?}"
        );
        run.json()["study"].clone()
    };
    let clean = read(STUDY);
    for (from, to) in [
        ("format", "\u{feff}format"),
        ("\n", "\r\n"),
        ("\"bulk\"", "“bulk”"),
        ("\"order.xlsx\"", "„order.xlsx“"),
        ("\"order.xlsx\"", "'.\\order.xlsx'"),
        ("\"order.xlsx\"", "\"order.xlsx \""),
        ("Order!B1", " order !$b$1 "),
        ("price = 2.5", "Price = \"2.5\""),
        ("price = 2.5", "\"price \" = 2.5"),
    ] {
        assert_eq!(read(&STUDY.replace(from, to)), clean, "{to}");
    }
    let run = Lab::new(&STUDY.replace("2.5", "\"2,5\"")).run("check study.toml");
    assert!(run.status == 2 && run.stderr.contains("decimal point"), "{run:?}");
}

#[test]
fn a_workbook_beside_the_folder_gets_a_relative_path() {
    let lab = Lab::new(STUDY);
    lab.run("init new --from order.xlsx");
    assert!(String::from_utf8(lab.read("new/study.toml")).unwrap().contains("solution = \"../order.xlsx\""));
}

/// Two tasks, `order` and `wages`, as `init` starts them.
pub fn crossover() -> Lab {
    let lab = Lab::empty();
    let wages = [("Hours", "8"), ("Hourly rate", "20"), ("Bonus", "5"), ("Weekly pay", "=B1*B2+B3")];
    lab.write("Order_solution.xlsx", order(NET, GROSS)).write("wages.xlsx", workbook(&wages));
    let run = lab.run("init --template crossover --from Order_solution.xlsx --from wages.xlsx");
    assert_eq!(run.status, 0, "{run:?}");
    lab
}

#[test]
fn a_crossover_runs_unedited_from_assignment_to_report() {
    let lab = crossover();
    let wages = String::from_utf8(lab.read("wages.toml")).unwrap();
    assert_eq!(addresses(&wages, "outputs"), ["\"Order!B4\""]);
    for command in ["check .", "assign .", "prepare . --each"] {
        let run = lab.run(command);
        assert!(run.status < 2, "{command}: {run:?}");
    }
    let schedule = lab.rows("out/schedule.csv", &["period", "task", "condition"]);
    assert_eq!(schedule.iter().filter(|row| *row == "2|wages|protected").count(), 3, "{schedule:?}");
    lab.write("submissions/order/P01.xlsx", order(NET, "=B4*1.3"));
    lab.write("submissions/wages/P01.xlsx", lab.read("out/tasks/wages/personal/handouts/P01.xlsx"));
    assert!(lab.run("run .").status < 2);
    let mut grades = lab.rows("out/grades.csv", &["participant", "task", "verdict"]);
    grades.retain(|row| !row.ends_with("missing"));
    grades.sort();
    assert_eq!(grades, ["P01|order|wrong", "P01|wages|correct"]);
}

#[test]
fn workbooks_that_do_not_fit_the_template_are_refused_before_anything_is_written() {
    let lab = Lab::new(STUDY);
    for (flags, advice) in [
        ("--from order.xlsx --from order.xlsx", "--template crossover"),
        ("--template crossover --from order.xlsx", "--from twice"),
        (
            "--template crossover --from order.xlsx --from order.xlsx --reference order.xlsx",
            "for each --from",
        ),
        ("--template crossover --from order.xlsx --from lost.xlsx", "lost.xlsx"),
    ] {
        let run = lab.run(&format!("init new {flags}"));
        assert!(run.stderr.contains(advice) && !lab.path("new").exists(), "{run:?}");
    }
    lab.run("init new --template crossover --from order.xlsx --from order.xlsx");
    assert!(lab.path("new/task-2.toml").exists());
}
