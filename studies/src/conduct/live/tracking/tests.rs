use std::{collections::HashMap, path::Path};

use sheetlab_model::{Severity, Value};

use super::*;

/// A tracker, with every save at hand. Each formula has a finding.
#[derive(Default)]
struct Saves {
    tracker: Tracker,
    books: HashMap<String, Workbook>,
}

impl Saves {
    /// The id of each formula.
    fn save(&mut self, book: Workbook) -> BTreeMap<CellRef, u32> {
        let finding = |(cell, _)| {
            Finding::new(RuleId::ConstantInFormula, book.address(cell), Severity::Note, "".into())
        };
        let mut traces = Trace::of_all(&book, &Vec::from_iter(book.formulas().map(finding)), &[]);
        let sha256 = self.books.len().to_string();
        let earlier = |sha256: &str| self.books.get(sha256).map(Cow::Borrowed);
        let (changed, gone) = self.tracker.identify(&book, &sha256, &mut traces, earlier);
        let ids = book.formulas().zip(traces).map(|((cell, _), trace)| (cell, trace.id.0)).collect();
        self.books.insert(sha256.clone(), book);
        self.tracker.apply(&Event::Inspection { number: 1, sha256, saved: None, findings: 0, changed, gone });
        ids
    }

    /// A list under a header. A row is `label number`, and then a formula that multiplies by 2, or by a third word.
    fn save_list(&mut self, name: &str, rows: &[&str]) -> Vec<u32> {
        let mut file = rust_xlsxwriter::Workbook::new();
        let sheet = file.add_worksheet().set_name(name).unwrap();
        sheet.write_row(0, 0, ["Fruit", "Pieces", "Cost"]).unwrap();
        for (text, row) in rows.iter().zip(1..).filter(|(text, _)| !text.is_empty()) {
            let words = Vec::from_iter(text.split(' '));
            let formula = format!("=B{}*{}", row + 1, words.get(2).unwrap_or(&"2"));
            sheet.write(row, 0, words[0]).unwrap().write(row, 1, words[1].parse::<f64>().unwrap()).unwrap();
            sheet.write_formula(row, 2, formula.as_str()).unwrap();
        }
        self.save(Workbook::from_bytes(file.save_to_buffer().unwrap()).unwrap()).into_values().collect()
    }

    fn mark(&mut self, id: u32) {
        self.tracker.apply(&Event::Mark { finding: FindingId(id), mark: Some(Mark::False) });
    }
}

const ROWS: [&str; 3] = ["Apples 3", "Pears 5", "Plums 8"];

fn after(before: &[&str], name: &str, rows: &[&str]) -> Vec<u32> {
    let mut saves = Saves::default();
    saves.save_list("One", before);
    saves.save_list(name, rows)
}

#[test]
fn findings_keep_their_ids_when_cells_move() {
    assert_eq!(after(&ROWS, "One", &["Figs 3", "Apples 3", "Pears 5", "Plums 8"]), [4, 1, 2, 3]);
    assert_eq!(after(&ROWS, "Two", &["Plums 8", "Apples 3", "Pears 5"]), [3, 1, 2]);
    assert_eq!(after(&ROWS, "One", &["Äpfel 3", "Birnen 5", "Pflaumen 8"]), [1, 2, 3]);
    assert_eq!(after(&ROWS, "One", &["Apples 30", "Pears 50", "Plums 80"]), [1, 2, 3]);
}

#[test]
fn no_id_passes_to_a_neighbour_or_to_another_formula() {
    assert_eq!(after(&ROWS, "One", &["Apples 3", "Plums 8"]), [1, 3]);
    assert_eq!(after(&ROWS, "One", &["Apples 3", "Pears 5 3", "Plums 8"]), [1, 4, 3]);
}

#[test]
fn rows_that_read_the_same_keep_their_order() {
    let twins = ["Apples 3", "Apples 3", "Apples 3"];
    assert_eq!(after(&twins, "One", &twins), [1, 2, 3]);
    assert_eq!(after(&twins, "One", &["Figs 1", "Apples 3", "Apples 3", "Apples 3"]), [4, 1, 2, 3]);
}

#[test]
fn a_marked_finding_that_comes_back_has_its_mark() {
    let mut saves = Saves::default();
    saves.save_list("One", &ROWS);
    saves.mark(2);
    saves.save_list("One", &["Apples 3", "Plums 8"]);
    assert_eq!(saves.save_list("One", &["Apples 3", "Figs 7", "Plums 8"]), [1, 4, 3]);
    assert_eq!(saves.save_list("One", &["Apples 3", "Figs 7", "Pears 5", "Plums 8"]), [1, 4, 2, 3]);
    assert_eq!(saves.tracker.mark(FindingId(2)), Some(Mark::False));
}

#[test]
fn a_mark_is_followed_among_thousands_of_findings() {
    let mut rows = Vec::from_iter((0..2000).map(|row| format!("Article{row} {}", row % 7)));
    let mut saves = Saves::default();
    let mut save = |rows: &[String]| {
        let ids = saves.save_list("One", &Vec::from_iter(rows.iter().map(String::as_str)));
        saves.mark(1001);
        ids
    };
    save(&rows);
    rows[1000] = "Article1000 99".into();
    rows.insert(0, "Figs 1".into());
    assert!(save(&rows).into_iter().skip(1).eq(1..=2000));
}

fn tariff(name: &str) -> Workbook {
    Workbook::open(Path::new(env!("CARGO_MANIFEST_DIR")).join("tariff").join(name)).unwrap()
}

/// The first text of the cell's row, as LibreOffice saved it.
fn row_label(book: &Workbook, cell: CellRef) -> Option<&Value> {
    let row = book.sheet(cell.sheet).cells().iter().filter(|other| other.position.row == cell.position.row);
    row.map(|other| &other.value).find(|value| matches!(value, Value::Text(_)))
}

/// The tariffs' names are formulas, and the new tariff's row is filled like its neighbours.
#[test]
fn findings_stay_with_their_tariff_when_one_is_added() {
    let reference = tariff("reference.xlsx");
    // The new tariff is first or in the middle; some also insert columns, and rows at the top.
    for name in ["P05", "P07", "P08", "P14", "P39", "P57", "P59"] {
        let edited = tariff(&format!("submissions/{name}.xlsx"));
        let mut saves = Saves::default();
        let before = saves.save(reference.clone());
        let after =
            HashMap::<_, _>::from_iter(saves.save(edited.clone()).into_iter().map(|(cell, id)| (id, cell)));
        for (cell, id) in before {
            let address = reference.address(cell);
            // The first task adds a term to each total, which makes it another formula.
            if address.to_string().starts_with("Calculation!K") {
                continue;
            }
            let now = *after.get(&id).unwrap_or_else(|| panic!("{name} lost {address}"));
            assert_eq!(edited.sheet(now.sheet).name, address.sheet, "{name} {address}");
            assert_eq!(row_label(&edited, now), row_label(&reference, cell), "{name} {address}");
        }
    }
}
