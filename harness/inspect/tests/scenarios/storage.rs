//! What a handout stores.

use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use sheetlab_inspect::{Configuration, StorageError, inspect};
use sheetlab_model::RuleId;
use sheetlab_workbook::Workbook;

use crate::{NAMED, cell, configuration, exactly, form, name};

fn planted(book: &Workbook, cells: &[&str], rows: &[String]) -> Workbook {
    Workbook::from_bytes(book.plant(&cells.iter().map(|at| cell(book, at)).collect(), rows).unwrap()).unwrap()
}

#[test]
fn any_configuration_comes_back_as_it_was_stored() {
    let mut random = ChaCha8Rng::seed_from_u64(4);
    let pieces = [" ", "\"", "<&>", "_x000D_", "\\_x", "\r\n", "\u{1}", "😀", ";", "é"];
    for length in [0, 10, 40_000] {
        let mut stored = configuration(8.0);
        stored.rules = "all".parse().unwrap();
        stored.scenarios[0].name =
            (0..length).map(|_| pieces[random.random_range(0..pieces.len())]).collect();
        stored.scenarios[0].outputs.insert(name("B9"), exactly(random.random()));
        let book = planted(&form(&[]), &NAMED, &stored.to_rows().unwrap());
        assert_eq!(Configuration::carried_by(&book), Ok(Some(stored)));
        let (_, sheet) = book.sheets().last().unwrap();
        assert!(sheet.hidden && sheet.cells().is_empty());
    }
}

#[test]
fn planting_again_replaces_the_names_and_rows() {
    let old = planted(&form(&[]), &NAMED, &configuration(8.0).to_rows().unwrap());
    let new = planted(&old, &["B9"], &Configuration::default().to_rows().unwrap());
    assert_eq!((new.sheets().len(), new.names().len()), (2, 1));
    assert_eq!(Configuration::carried_by(&new), Ok(Some(Configuration::default())));
    assert_eq!(Configuration::carried_by(&planted(&new, &[], &[])), Ok(None));
}

#[test]
fn changed_rows_and_newer_formats_are_refused_and_unknown_rows_skipped() {
    let read = |from: &str, to: &str| {
        let mut rows = configuration(8.0).to_rows().unwrap();
        rows.push("participant=P07".to_owned());
        let rows = Vec::from_iter(rows.iter().map(|row| row.replace(from, to)));
        Configuration::carried_by(&planted(&form(&[]), &NAMED, &rows))
    };
    assert_eq!(read("P07", "P08"), Ok(Some(configuration(8.0))));
    assert_eq!(read("format=1", "format=2"), Err(StorageError::Newer(2)));
    assert!(matches!(read("11.0", "12.0"), Err(StorageError::Damaged(_))));
}

/// The file is a handout of format 1 that was saved after an input was added. Never write it again.
#[test]
fn a_handout_of_format_1_keeps_its_meaning() {
    let book = Workbook::from_bytes(&include_bytes!("format-1.xlsx")[..]).unwrap();
    let configuration = Configuration::carried_by(&book).unwrap().unwrap();
    assert_eq!(configuration.rules, "guardian".parse().unwrap());
    let findings = inspect(&book, &configuration);
    let dynamic = findings.iter().filter(|finding| !finding.rule.is_static());
    let found = Vec::from_iter(dynamic.map(|finding| (finding.rule, finding.cell.to_string())));
    assert_eq!(found, [(RuleId::OutdatedScenario, "Order!B3".into()), (RuleId::Scenario, "Order!B5".into())]);
}
