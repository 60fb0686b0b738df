//! Handouts.

use std::io::{Cursor, Read};

use sheetlab_model::Value;
use sheetlab_workbook::Workbook;

use crate::lab::{Lab, STUDY};

const TABLES: &str = "[[fault]]\nid = 'sum'\ncell = 'Order!B4'\nformula = '=B1+B2'
[[condition]]\nname = 'with'\nrules = 'guardian'\n[[condition]]\nname = 'without'";

pub fn parts(file: Vec<u8>) -> Vec<(String, String)> {
    let mut archive = zip::ZipArchive::new(Cursor::new(file)).unwrap();
    let count = archive.len();
    let part = |index| {
        let (mut entry, mut text) = (archive.by_index(index).unwrap(), String::new());
        entry.read_to_string(&mut text).unwrap();
        (entry.name().unwrap().into_owned(), text)
    };
    (0..count).map(part).collect()
}

#[test]
fn each_condition_gets_the_reference_with_the_fault_and_its_effects() {
    let lab = Lab::new(&format!("{STUDY}{TABLES}"));
    assert_eq!(lab.run("prepare . --out there").status, 0);
    let handout = lab.read("there/handouts/with.xlsx");
    let (with, without) = (parts(handout.clone()), parts(lab.read("there/handouts/without.xlsx")));
    let differing = Vec::from_iter(with.iter().filter(|part| !without.contains(part)).map(|part| &part.0));
    assert_eq!(differing, ["xl/worksheets/sheetlab.xml"]);

    let book = Workbook::from_bytes(handout.clone()).unwrap();
    let formulas: Vec<_> = book
        .formulas()
        .map(|(cell, formula)| (formula.text_at(cell.position), book.cell(cell).unwrap().value.clone()))
        .collect();
    assert_eq!(formulas, [("B1+B2".into(), Value::Number(7.0)), ("B4*1.2".into(), Value::Number(8.4))]);

    let reference = parts(lab.read("order.xlsx"));
    let mut changed: Vec<_> =
        parts(handout).into_iter().filter(|part| !reference.contains(part)).map(|part| part.0).collect();
    changed.sort();
    let lists = ["[Content_Types].xml", "xl/_rels/workbook.xml.rels", "xl/workbook.xml"];
    assert_eq!(changed, [&lists[..], &["xl/worksheets/sheet1.xml", "xl/worksheets/sheetlab.xml"]].concat());
}

#[test]
fn drawn_faults_are_listed_and_pinned() {
    let study =
        format!("{STUDY}[[fault]]\nid = 'sign'\noperator = 'aor'\ncell = 'Order!B4'\nseverity = 'high'\n");
    let lab = Lab::new(&study);
    assert_eq!(lab.run("prepare . --out there").status, 0);
    let key = String::from_utf8(lab.read("there/answer-key.csv")).unwrap();
    assert!(key.contains("sign,AOR,high,Order!B4,'=B1*B2,'=B1"), "{key}");

    // No draw would give this formula, so it can only come from the file.
    let mut pinned: serde_json::Value = serde_json::from_slice(&lab.read("study.faults.json")).unwrap();
    pinned["faults"][0]["formula"] = "=B1+99".into();
    lab.write("study.faults.json", pinned.to_string());
    assert_eq!(lab.run("prepare . --out there").status, 0);
    assert!(String::from_utf8(lab.read("there/answer-key.csv")).unwrap().contains("=B1+99"));

    lab.write("study.toml", format!("{study}[drawn_faults]\ncount = 1"));
    assert!(lab.run("prepare . --out there").stderr.contains("other faults than those pinned"));
}
