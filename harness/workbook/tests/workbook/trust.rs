//! The audit, and the comparison of a whole workbook with its saved values.

use sheetlab_workbook::{Calculator, Workbook, recalculate};

use crate::build::{Draft, at, book, calculated, cells, values};

fn doubt(book: &Workbook, output: &str) -> Option<String> {
    Calculator::new(book).audit(&[at(book, output)]).err().map(|doubt| doubt.to_string())
}

fn mixed() -> Workbook {
    book(&[
        ("A1", "=1+1 → 2"),
        ("A2", "=A1*2"),
        ("A3", "=A2/0 → #N/A"),
        ("B1", "=A1+1 → 4"),
        ("B2", "=B1+1 → 5"),
        ("C1", "=BAHTTEXT(1) → one"),
        ("C2", "=IFERROR(C1,0) → one"),
        ("D1", "=TODAY() → 45000"),
        ("D2", "=D1+A1 → 45002"),
        ("E1", "=E1+1 → 0"),
    ])
}

#[test]
fn an_audit_looks_only_at_what_the_outputs_need_and_names_the_root() {
    let book = mixed();
    assert_eq!(doubt(&book, "A3"), None);
    assert_eq!(doubt(&book, "E1"), None);
    assert_eq!(doubt(&book, "B2").unwrap(), "Data!B1 calculates to 3, but the file saved 4");
    assert_eq!(
        doubt(&book, "C2").unwrap(),
        "Data!C1 cannot be calculated: the function BAHTTEXT is not supported"
    );
    assert!(doubt(&book, "D2").unwrap().starts_with("Data!D1 cannot be calculated: it depends on the clock"));
}

#[test]
fn a_recalculation_counts_each_formula_once() {
    let report = recalculate(&mixed());
    let different: Vec<_> = report.different.iter().map(|row| row.cell.position.to_string()).collect();
    let unsupported: Vec<_> = report.unsupported.iter().map(|row| row.cell.position.to_string()).collect();
    assert_eq!((report.formulas, report.equal, report.volatile), (10, 3, 2));
    assert_eq!((different.join(" "), unsupported.join(" ")), ("B1 B2".into(), "C1 E1 C2".into()));
}

#[test]
fn a_volatile_formula_keeps_its_saved_value_only_while_that_can_hold() {
    let book =
        book(&[("A1", "1"), ("B1", "=TODAY() → 45000"), ("B2", "=TODAY()-A1 → 44999"), ("B3", "=RAND()")]);
    let mut calculator = Calculator::new(&book);
    assert_eq!(values(&book, &mut calculator, "B1 B2 B3"), "45000 44999 unsupported");
    calculator.set_value(at(&book, "A1"), 2.0.into());
    assert_eq!(values(&book, &mut calculator, "B1 B2"), "45000 unsupported");
}

#[test]
fn iteration_is_only_confirmed_where_it_has_settled() {
    let data =
        cells(&[("A1", "5"), ("B1", "=A1+B1/2 → 10"), ("C1", "=A1+C1/2 → 9.999"), ("D1", "=A1+1 → 6")]);
    let book = Draft::default().sheet("Data", &data).outline(r#"<calcPr iterate="1"/>"#).build();
    let mut calculator = Calculator::new(&book);
    assert_eq!(values(&book, &mut calculator, "B1 C1"), "10 unsupported");
    calculator.set_value(at(&book, "A1"), 6.0.into());
    assert_eq!(values(&book, &mut calculator, "B1 D1"), "unsupported 7");
    assert!(doubt(&book, "B1").unwrap().ends_with("by iteration"));
    assert_eq!(doubt(&book, "D1"), None);
}

#[test]
fn precision_as_displayed_and_macro_functions_are_refused() {
    let draft = |formula| Draft::default().sheet("Data", &cells(&[("A1", formula)]));
    assert_eq!(
        calculated(&draft("=1/3").outline(r#"<calcPr fullPrecision="0"/>"#).build(), "A1"),
        "unsupported"
    );
    assert_eq!(calculated(&draft("=Cost(1)").linked("vbaProject", "").build(), "A1"), "unsupported");
}
