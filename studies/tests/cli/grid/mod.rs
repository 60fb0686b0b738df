//! The spreadsheet in the browser: its format, its calls, and its page.

mod calls;
mod page;

use std::{fs, path::Path};

use sheetlab_workbook::{Workbook, grid::Grid};

use crate::lab::{Lab, STUDY, order};

fn tariff_file(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tariff").join(name)).unwrap()
}

/// The bundled study, with its participants and their submissions left out.
fn tariff() -> Lab {
    let mut study: toml::Table = String::from_utf8(tariff_file("study.toml")).unwrap().parse().unwrap();
    let kept =
        ["format", "tolerance", "workbooks", "inputs", "outputs", "fault", "condition", "scenario", "hidden"];
    study.retain(|key, _| kept.contains(&key));
    let lab = Lab::empty();
    lab.write("study.toml", study.to_string()).write("submissions/.keep", "");
    for name in ["reference.xlsx", "solution.xlsx", "accepted.xlsx"] {
        lab.write(name, tariff_file(name));
    }
    lab
}

#[test]
fn the_tariff_cohort_gets_its_true_grades_after_the_way_through_the_grid() {
    let lab = tariff();
    let truth = crate::lab::rows(
        include_bytes!("../tariff-truth/grades.csv"),
        &["participant", "verdict", "wrong_outputs"],
    );
    let is_converted = |row: &&String| {
        let name = format!("submissions/{}.xlsx", &row[..3]);
        let book = Workbook::open(Path::new(env!("CARGO_MANIFEST_DIR")).join("tariff").join(&name));
        book.map(|book| lab.write(&name, Grid::of(&book).unwrap().xlsx().unwrap())).is_ok()
    };
    let decided = truth.iter().filter(|row| row.contains("|correct|") || row.contains("|wrong|"));
    let expected = Vec::from_iter(decided.filter(is_converted).cloned());
    assert!(expected.len() > 45, "{expected:?}");
    lab.run("grade study.toml");
    assert_eq!(lab.rows("out/grades.csv", &["participant", "verdict", "wrong_outputs"]), expected);
}

#[test]
fn check_names_what_the_browser_cannot_do_only_where_it_is_used() {
    let warnings = |steps: &str| {
        let lab = Lab::new(&format!("{STUDY}{steps}"));
        lab.write("order.xlsx", order("=B1*B2+0*SUM(B1:B2 B2:B3)", "=B4*1.2"));
        lab.run("check study.toml --json").problems("warnings").join("\n")
    };
    let in_browser = warnings("[[step]]\nkind = 'task'");
    assert!(
        in_browser.contains("in the browser, ranges that are joined") && in_browser.contains("Order!B4"),
        "{in_browser}"
    );
    for steps in ["", "[[step]]\nkind = 'task'\nupload = true"] {
        assert!(!warnings(steps).contains("in the browser"), "{steps}");
    }
}
