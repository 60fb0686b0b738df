use sheetlab_model::{ErrorValue, RuleId};

use super::*;

const HEADERS: &[&str] = &["Kind", "Amount", "Code"];

/// Rows from A1 down. A leading apostrophe makes digits text. The names are those of A1 and C1 in the handout.
fn book(sheet_name: &str, rows: &[&[&str]], names: &[(&str, &str)]) -> Workbook {
    let mut file = rust_xlsxwriter::Workbook::new();
    let sheet = file.add_worksheet().set_name(sheet_name).unwrap();
    for (cells, row) in rows.iter().zip(0..) {
        for (&text, column) in cells.iter().zip(0..).filter(|(text, _)| !text.is_empty()) {
            match text.parse::<f64>() {
                Ok(number) => sheet.write(row, column, number),
                Err(_) if text.starts_with('=') => sheet.write_formula(row, column, text),
                Err(_) => sheet.write(row, column, text.trim_start_matches('\'')),
            }
            .unwrap();
        }
    }
    for (was, is) in names {
        file.define_name(format!("_sl_1_{was}"), &format!("={sheet_name}!{is}")).unwrap();
    }
    Workbook::from_bytes(file.save_to_buffer().unwrap()).unwrap()
}

fn heading(book: &Workbook, cell: &str) -> Heading {
    Heading::new(book, book.find(&format!("List!{cell}").parse().unwrap()).unwrap())
}

/// Its columns are Kind (0) and Code (1).
fn rule(premise: Option<Requirement>, requirement: Requirement) -> Validation {
    let handout = book("List", &[HEADERS], &[]);
    let columns = vec![heading(&handout, "A1"), heading(&handout, "C1")];
    Validation {
        name: "Codes".into(),
        columns,
        until: None,
        premise,
        requirement,
        exact: false,
        message: None,
    }
}

fn foo_rule() -> Validation {
    let code = Requirement::Cell(1, Criterion::matching("[0-9]{10}bar").unwrap());
    rule(Some(Requirement::Cell(0, Criterion::StartsWith("foo".into()))), code)
}

fn breaches(rule: &Validation, book: &Workbook) -> String {
    let findings = rule.check(book);
    assert!(findings.iter().all(|finding| finding.rule == RuleId::Validation), "{findings:?}");
    findings.iter().map(|finding| finding.cell.position.to_string()).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_papers_example_holds_for_whole_cells_and_past_empty_rows() {
    let rows: &[&[&str]] = &[
        HEADERS,
        &["food", "1", "0123456789bar"],
        &["other", "1", "x"],
        &["foo", "1", "01234567890bar"],
        &[],
        &["foo", "1"],
        &["foo", "1", " 0123456789BAR"],
        &["FOO", "1", "0123456789bars"],
    ];
    let (book, mut rule) = (book("List", rows, &[]), foo_rule());
    assert_eq!(breaches(&rule, &book), "C4 C6 C8");
    assert_eq!(
        rule.check(&book)[1].message,
        r#"The cell is empty, which breaks the rule "Codes": if Kind starts with "foo", then Code matches "[0-9]{10}bar"."#
    );
    rule.exact = true;
    assert_eq!(breaches(&rule, &book), "C4 C6 C7");
}

#[test]
fn only_numbers_pass_a_limit_or_its_opposite() {
    let error = format!("={}", ErrorValue::NotAvailable.code());
    let codes = ["=0.1+0.2", "0.4", "'0.1", "", &error];
    let rows: Vec<[&str; 3]> = codes.iter().map(|code| ["a", "1", code]).collect();
    let rows: Vec<&[&str]> = [HEADERS].into_iter().chain(rows.iter().map(|row| &row[..])).collect();
    let book = book("List", &rows, &[]);
    let limit = Operand::Value(0.3.into());
    let at_most = Requirement::Cell(1, Criterion::AtMost(limit.clone()));
    let not_above = Requirement::Not(Requirement::Cell(1, Criterion::Above(limit)).into());
    for requirement in [at_most, not_above] {
        assert_eq!(breaches(&rule(None, requirement), &book), "C3 C4 C5 C6");
    }
}

#[test]
fn all_marks_each_column_and_any_marks_its_first() {
    let book = book("List", &[HEADERS, &["5", "", "4"], &["3", "", "9"], &["'7", "", "1"]], &[]);
    let parts = vec![
        Requirement::Cell(0, Criterion::OneOf(vec![3.0.into(), 7.0.into()])),
        Requirement::Cell(1, Criterion::AtLeast(Operand::Column(0))),
    ];
    assert_eq!(breaches(&rule(None, Requirement::All(parts.clone())), &book), "A2 C2 C4");
    assert_eq!(breaches(&rule(None, Requirement::Any(parts)), &book), "A2");
}

#[test]
fn a_list_has_its_typed_rows_up_to_its_end() {
    let rows: &[&[&str]] = &[HEADERS, &["", "2"], &["", "=1-1"], &["", "", "", "", "aside"], &["Total", "2"]];
    let book = book("List", rows, &[]);
    let mut rule = rule(None, Requirement::Not(Requirement::Cell(1, Criterion::Empty).into()));
    assert_eq!(breaches(&rule, &book), "C2 C5");
    rule.until = Some(heading(&book, "A5"));
    assert_eq!(breaches(&rule, &book), "C2");
}

#[test]
fn columns_are_followed_by_name_or_else_by_text() {
    let rule: Validation = serde_json::from_str(&serde_json::to_string(&foo_rule()).unwrap()).unwrap();
    let row = &["0123456789bar", "foo", "0123456789bar", "bad"];
    let reworded = book(
        "Other",
        &[&["Title"], &["New", "Type", "Amount", "Key"], row],
        &[("A1", "$B$2"), ("C1", "$D$2")],
    );
    assert_eq!(breaches(&rule, &reworded), "D3");
    for names in [&[][..], &[("A1", "$A$1"), ("C1", "$C$1")]] {
        let shifted = book("Other", &[&["Title"], &["New", "Kind", "Amount", "Code"], row], names);
        assert_eq!(breaches(&rule, &shifted), "D3");
    }
}

#[test]
fn a_deleted_column_or_a_broken_rule_is_outdated_and_no_fault() {
    let book = book("List", &[&["Kind", "Amount", "Remark"], &["foo", "1", "x"]], &[("A1", "$A$1")]);
    let mut broken = rule(None, Requirement::Cell(7, Criterion::Empty));
    broken.columns.truncate(1);
    for (rule, cause) in [(foo_rule(), "\"Code\" is no longer there"), (broken, "does not list")] {
        let [finding] = &rule.check(&book)[..] else { panic!("one finding is expected") };
        assert_eq!((finding.rule, finding.severity), (RuleId::OutdatedScenario, Severity::Note));
        assert!(finding.message.contains(cause), "{}", finding.message);
    }
}

#[test]
fn a_number_has_the_leading_zeros_that_it_shows_and_is_never_rounded() {
    let mut file = rust_xlsxwriter::Workbook::new();
    let sheet = file.add_worksheet();
    sheet.write_row(0, 0, HEADERS.iter().copied()).unwrap();
    for (row, number, code) in [(1, 42.0, "0000"), (2, 42.0, "0"), (3, 1234.0, "#,##0.00"), (4, 42.4, "0000")]
    {
        sheet
            .write_with_format(row, 2, number, &rust_xlsxwriter::Format::new().set_num_format(code))
            .unwrap();
    }
    let book = Workbook::from_bytes(file.save_to_buffer().unwrap()).unwrap();
    let four_digits = Requirement::Cell(1, Criterion::matching("[0-9]{4}").unwrap());
    assert_eq!(breaches(&rule(None, four_digits), &book), "C3 C5");
}
