//! The tables, read back from their files.

use std::io::Cursor;

use calamine::{Data, Reader, Xlsx};

use crate::experiment;

#[test]
fn every_format_has_the_same_typed_values_and_says_that_they_are_simulated() {
    let mut report = experiment(4, ["=1+1", "b"], &["total".into()]);
    report.simulated = true;
    let files = report.render().unwrap();
    let bytes = |name: &str| &files.iter().find(|file| file.name == name).unwrap().bytes;
    let text = |name: &str| String::from_utf8_lossy(bytes(name));

    assert!(text("tables/verdicts.csv").contains("share_correct,simulated\n'=1+1,4,1,3,0,0,0,0,0.25,true\n"));
    let latex = text("tables/verdicts.tex");
    assert!(
        latex.contains(r"\caption{Simulated data. ")
            && latex.contains(r"=1+1 & 4 & 1 & 3 & 0 & 0 & 0 & 0 & 25.0\%")
    );

    let json: serde_json::Value = serde_json::from_slice(bytes("results.json")).unwrap();
    assert_eq!(json["tables"]["verdicts"]["rows"][0], serde_json::json!(["=1+1", 4, 1, 3, 0, 0, 0, 0, 0.25]));
    assert_eq!(json["simulated"], true);

    let mut book = Xlsx::new(Cursor::new(bytes("results.xlsx"))).unwrap();
    let verdicts = book.worksheet_range("verdicts").unwrap();
    assert_eq!([&verdicts[(3, 0)], &verdicts[(3, 8)]], [&Data::String("=1+1".into()), &Data::Float(0.25)]);
    for sheet in book.sheet_names() {
        assert!(book.worksheet_formula(&sheet).unwrap().is_empty(), "{sheet}");
        assert!(book.worksheet_range(&sheet).unwrap()[(0, 0)].to_string().starts_with("Simulated data."));
    }
}

#[test]
fn the_same_report_gives_the_same_bytes_a_second_later() {
    let report = experiment(2, ["a", "b"], &["total".into()]);
    let first = report.render().unwrap();
    // Workbooks and PDFs keep time to the second.
    std::thread::sleep(std::time::Duration::from_secs(1));
    assert!(first == report.render().unwrap());
}
