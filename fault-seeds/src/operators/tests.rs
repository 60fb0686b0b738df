//! What the operators' tests share, and the laws that hold for all of them.

use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use sheetlab_model::{Position, Value};
use sheetlab_workbook::{Calculator, CellRef, Workbook, formula::Formula};

use crate::{Content, Operator, mutants, mutants_by};

pub const NONE: [&str; 0] = [];

/// A1:C6 holds 11, 12, 13, 21 and so on. The sheet `My rates` holds 0.5 above 0.25, which is named `Rate`.
/// Each formula has the saved value 7.
pub fn book(formulas: &[(&str, &str)]) -> Workbook {
    let mut file = rust_xlsxwriter::Workbook::new();
    let sheet = file.add_worksheet().set_name("S").unwrap().set_formula_result_default("7");
    sheet.write_row_matrix(0, 0, (1..=6).map(|row| [1, 2, 3].map(|column| row * 10 + column))).unwrap();
    for (at, text) in formulas {
        let at: Position = at.parse().unwrap();
        match text.strip_prefix('{') {
            Some(text) => sheet.write_array_formula(
                at.row,
                at.column as u16,
                at.row + 1,
                at.column as u16,
                text.trim_end_matches('}'),
            ),
            None => sheet.write_formula(at.row, at.column as u16, *text),
        }
        .unwrap();
    }
    file.add_worksheet().set_name("My rates").unwrap().write_column(0, 0, [0.5, 0.25]).unwrap();
    file.define_name("Rate", "='My rates'!$A$2").unwrap();
    Workbook::from_bytes(file.save_to_buffer().unwrap()).unwrap()
}

pub fn cell(book: &Workbook, at: &str) -> CellRef {
    book.find(&format!("S!{at}").parse().unwrap()).unwrap()
}

pub fn texts(book: &Workbook, at: &str, operator: Operator) -> Vec<String> {
    mutants_by(book, cell(book, at), operator).iter().map(|mutant| mutant.content.formula_text()).collect()
}

/// The mutants of a formula in E3.
pub fn mutated(operator: Operator, formula: &str) -> Vec<String> {
    texts(&book(&[("E3", formula)]), "E3", operator)
}

fn random_formula(random: &mut ChaCha8Rng, depth: u32) -> String {
    let leaves = [
        "A1",
        "$B$2",
        "'My rates'!A1",
        "Rate",
        "2.5",
        "\"é)\"",
        "TRUE",
        "SUM(A1:B3)",
        "SUM({1,2})",
        "INDEX(A:C,2,2)",
    ];
    let shapes = [
        "x+y",
        "x - y",
        "x*y",
        "(x)^y",
        "-x",
        "( x )",
        "(x)%",
        "x&y",
        "IF(x<=y,,1)",
        "MAX(x, y)",
        "NOT(x)",
        "COUNTIF(A1:A6,\">\"&x)",
    ];
    if depth == 0 {
        return leaves[random.random_range(0..leaves.len())].to_owned();
    }
    let shape = shapes[random.random_range(0..shapes.len())];
    let fill = |letter| {
        if matches!(letter, 'x' | 'y') { random_formula(random, depth - 1) } else { String::from(letter) }
    };
    shape.chars().map(fill).collect()
}

#[test]
fn every_mutant_parses_and_differs_from_the_original_and_from_the_others() {
    let mut random = ChaCha8Rng::seed_from_u64(6);
    let formulas =
        Vec::from_iter((1..=60).map(|row| (format!("E{row}"), random_formula(&mut random, row % 4))));
    let book = book(&Vec::from_iter(formulas.iter().map(|(at, text)| (at.as_str(), text.as_str()))));
    for (cell, original) in book.formulas() {
        // Before mutants are sifted, so that a bad splice cannot hide.
        let site = super::Site::new(&book, cell).unwrap();
        for content in Operator::ALL.into_iter().flat_map(|operator| operator.contents(&site)) {
            if let Content::Formula(text) = content {
                assert!(Formula::new(&text, cell.position).tree().is_ok(), "{} became {text}", site.text);
            }
        }
        let mut seen = vec![original.tree().unwrap().clone()];
        for mutant in mutants(&book, cell) {
            if let Some(tree) = mutant.formula().map(|formula| formula.tree().unwrap()) {
                assert!(!seen.contains(tree), "{} became {:?} again", site.text, mutant.content);
                seen.push(tree.clone());
            }
        }
    }
}

#[test]
fn a_change_counts_for_the_most_specific_operator() {
    let book = book(&[("E3", "B2")]);
    let all = mutants(&book, cell(&book, "E3"));
    let operator =
        |text: &str| all.iter().find(|mutant| mutant.content.formula_text() == text).unwrap().operator;
    assert_eq!([operator("B3"), operator("C2")], [Operator::RowOff, Operator::Rfr]);
}

#[test]
fn an_array_formula_changes_as_a_whole_and_back() {
    let book = book(&[("E1", "{A1:A2*2}")]);
    let (mutant, second) = (&mutants_by(&book, cell(&book, "E1"), Operator::Aor)[0], cell(&book, "E2"));
    let mut calculator = Calculator::new(&book);
    mutant.apply(&mut calculator);
    assert_eq!(calculator.value(second), Ok(Value::Number(23.0)));
    mutant.undo(&mut calculator);
    assert_eq!(calculator.value(second), Ok(Value::Number(42.0)));
    assert!(mutants(&book, second).is_empty());
    assert_eq!(texts(&book, "E1", Operator::Fdl), NONE);
}

#[test]
fn names_are_read_in_any_case() {
    assert_eq!(
        ["aor", " Row off", "ROW_OFF"].map(|name| name.parse().ok()),
        [Operator::Aor, Operator::RowOff, Operator::RowOff].map(Some)
    );
    assert!("AOX".parse::<Operator>().unwrap_err().to_string().contains("ABS, UOI"));
}
