//! The static rules, on the fixtures beside this file.
//!
//! A fixture's lines are `cell | content | sets that report it | format`. Only the first two are needed.

use std::{collections::BTreeSet, path::Path};

use rust_xlsxwriter::{Color, Format};
use serde_json::json;
use sheetlab_inspect::{Guide, Rules};
use sheetlab_model::{Position, RuleId, Value};
use sheetlab_workbook::{Alignment, CellRef, Colour, Workbook};

fn rows(fixture: &str) -> impl Iterator<Item = [&str; 4]> {
    fixture.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(|line| {
        let mut fields = line.split('|').map(str::trim);
        [(); 4].map(|()| fields.next().unwrap_or_default())
    })
}

fn format(words: &str) -> Format {
    words.split_whitespace().fold(Format::new(), |format, word| {
        let colour = |hex| Color::RGB(u32::from_str_radix(hex, 16).unwrap());
        match word.split_once('=') {
            Some(("font", hex)) => format.set_font_color(colour(hex)),
            Some(("fill", hex)) => format.set_background_color(colour(hex)),
            Some(("theme", slot)) => format.set_font_color(Color::Theme(slot.parse().unwrap(), 0)),
            _ => format.set_num_format(word),
        }
    })
}

/// The formulas have no saved values.
fn build(fixture: &str) -> Workbook {
    let mut book = rust_xlsxwriter::Workbook::new();
    let sheet = book.add_worksheet();
    for [cell, content, _, words] in rows(fixture) {
        let Position { row, column } = cell.parse().unwrap();
        let (column, format) = (column as u16, &format(words));
        match content.parse::<f64>() {
            Ok(number) => sheet.write_number_with_format(row, column, number, format),
            _ if content.starts_with('=') => sheet.write_formula_with_format(row, column, content, format),
            _ => sheet.write_string_with_format(row, column, content.trim_matches('"'), format),
        }
        .unwrap();
    }
    book.add_worksheet().set_name("Other").unwrap().write_formula(99, 25, "=Sheet1!Y99").unwrap();
    book.define_name("Rate", "=Sheet1!$Z$1").unwrap();
    Workbook::from_bytes(book.save_to_buffer().unwrap()).unwrap()
}

fn reported(rules: &Rules, rule: RuleId, book: &Workbook) -> BTreeSet<String> {
    let findings = rules.check(book).into_iter().filter(|it| it.rule == rule && it.cell.sheet == "Sheet1");
    findings.map(|finding| finding.cell.position.to_string()).collect()
}

#[test]
fn each_rule_reports_the_offending_cells_of_its_fixture_and_no_others() {
    for &rule in Rules::IDS {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/rules/fixtures/{rule}.txt"));
        let fixture = std::fs::read_to_string(path).unwrap();
        for set in ["sif", "all"] {
            let expected = rows(&fixture).filter(|row| row[2].contains(set)).map(|row| row[0].to_owned());
            let found = reported(&set.parse().unwrap(), rule, &build(&fixture));
            assert_eq!(found, expected.collect(), "{rule} in {set}");
        }
        assert_ne!(Guide::of(rule), Guide::of(RuleId::Validation));
    }
}

#[test]
fn the_set_guardian_never_changes() {
    let stored = json!({
        "formula-complexity": {"max_depth": 3, "max_operations": 5, "merge_chains": false, "report_copies": true},
        "constant-in-formula": {"ignored_numbers": [], "ignored_functions": [], "numbers_only": false,
            "skip_settings": false, "report_copies": true},
        "reading-direction": {"left_to_right": true, "top_to_bottom": true, "skip_side_tables": false,
            "report_copies": true},
        "repeated-reference": {"sums_only": false, "report_copies": true},
        "unused-value": {"skip_formulas": false, "skip_lists": false},
        "empty-reference": {"skip_expected": false, "report_copies": true},
        "one-among-others": {"direction": "cross", "reach": 1, "enclosed_only": false},
        "similar-text": {"max_distance": 1, "skip_series": false},
    });
    let guardian: Rules = "Guardian".parse().unwrap();
    assert_eq!(json!(guardian), stored);
    assert_eq!(serde_json::from_value::<Rules>(stored).unwrap(), guardian);
    assert_eq!(guardian.to_string(), "guardian");
}

#[test]
fn options_change_a_chosen_rule_and_mistakes_are_refused() {
    let (rule, book) = (RuleId::ConstantInFormula, build("A1 | =Z1*12\nA3 | =Z1*7\nA5 | =max(Z1,3)"));
    let mut rules: Rules = " constant-in-formula, similar-text".parse().unwrap();
    rules.set_option(rule, "ignored_numbers", json!([12])).unwrap();
    rules.set_option(rule, "ignored_functions", json!(["Max"])).unwrap();
    assert_eq!(reported(&rules, rule, &book), ["A3".to_owned()].into());

    let before = rules.clone();
    for (rule, option, cause) in [
        (rule, "ignore", "expected one of `ignored_numbers`"),
        (rule, "numbers_only", "expected a boolean"),
        (RuleId::SimilarText, "max_distance", "1, 2 or 3"),
        (RuleId::ErrorValue, "sources_only", "not among the rules"),
    ] {
        let message = rules.set_option(rule, option, json!(9)).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(rules, before);
    assert!("sif,scenario".parse::<Rules>().is_err());
    assert!(Rules::default().check(&book).is_empty());
}

#[test]
fn values_show_as_their_number_formats_say() {
    let cases: [(Value, &str, &str); 10] = [
        ((1.0 / 3.0).into(), "General", "0.3333333333"),
        (1234.5.into(), "#,##0.00\\ [$€-407]", "1,234.50 €"),
        ((-5.0).into(), "0.0_);[Red]\\(0.0\\)", "(5.0)"),
        ((-5.0).into(), "0;;@", ""),
        (0.0.into(), "_(* #,##0_);_(* \\(#,##0\\);_(* \"-\"??_);_(@_)", "-"),
        (0.256.into(), "0%", "26%"),
        (45_000.0.into(), "[$-409]d\\.m\\.yyyy;@", "15.3.2023"),
        (7.0.into(), "General\" min\"", "7 min"),
        ("Ada".into(), "0.00", "Ada"),
        ("Ada".into(), ";;;", ""),
    ];
    let mut file = rust_xlsxwriter::Workbook::new();
    let sheet = file.add_worksheet();
    for (row, (_, code, _)) in cases.iter().enumerate() {
        sheet.write_blank(row as u32, 0, &Format::new().set_num_format(*code)).unwrap();
    }
    let book = Workbook::from_bytes(file.save_to_buffer().unwrap()).unwrap();
    let (formats, sheet) = (book.formats().unwrap(), book.sheet_named("Sheet1").unwrap());
    for (row, (value, code, shown)) in cases.iter().enumerate() {
        assert_eq!(
            formats.text(CellRef { sheet, position: Position::new(row as u32, 0) }, value),
            *shown,
            "{code}"
        );
    }
}

#[test]
fn colours_and_columns_are_read() {
    let mut file = rust_xlsxwriter::Workbook::new();
    let format = Format::new().set_bold().set_align(rust_xlsxwriter::FormatAlign::Right);
    let format = format.set_font_color(Color::Theme(0, 2)).set_background_color(Color::Theme(4, 1));
    let sheet = file.add_worksheet().set_column_format(1, &format).unwrap();
    sheet.set_column_width_pixels(1, 140).unwrap().set_column_hidden(2).unwrap();
    let book = Workbook::from_bytes(file.save_to_buffer().unwrap()).unwrap();
    let (formats, sheet) = (book.formats().unwrap(), book.sheet_named("Sheet1").unwrap());
    let format = formats.of(CellRef { sheet, position: Position::new(5, 1) });
    // Excel's "White, darker 15%" and, in the Office 2007 theme, "Accent 1, lighter 80%".
    assert_eq!((format.colour, format.fill), (Some(Colour([0xd9; 3])), Some(Colour([0xdc, 0xe6, 0xf2]))));
    assert_eq!((format.bold, format.alignment), (true, Alignment::Right));
    assert_eq!(formats.column_width(sheet, 1), 20.0);
    assert_eq!([1, 2].map(|column| formats.is_column_hidden(sheet, column)), [false, true]);
}

#[test]
fn a_broken_pattern_names_the_neighbour_and_what_the_cell_would_be() {
    let inputs = "A1 | 2\nA2 | 3\nA3 | 4\nB1 | =A1*7\nB2 | =A2*7\nB3 | ";
    let (rule, neighbour) =
        (RuleId::BrokenPattern, "B2 in the same column has =A2*7, which here would be =A3*7");
    for (last, option, message) in [
        ("28", "typed_numbers", format!("The number is typed in. {neighbour} and give the same number.")),
        ("=20+9", "typed_numbers", format!("The number is typed in. {neighbour}.")),
        ("=A3*8", "formulas", format!("The formula differs from its neighbours. {neighbour}.")),
    ] {
        let (mut rules, book) =
            ("broken-pattern".parse::<Rules>().unwrap(), build(&format!("{inputs}{last}")));
        assert_eq!(rules.check(&book).iter().map(|it| &it.message).collect::<Vec<_>>(), [&message]);
        rules.set_option(rule, option, json!(false)).unwrap();
        assert!(rules.check(&book).is_empty());
    }
}
