//! Columns of formulas over large ranges, for which results are reused and indexes built.

use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use sheetlab_model::{ErrorValue, Position, Value};
use sheetlab_workbook::{Calculator, CellRef, Workbook};

use crate::build::{Draft, at, calculated, cell};

const LINES: u32 = 150;

/// A holds keys, B numbers, and C those numbers times `$Z$1`. `#` stands for the formula's row.
const FORMULAS: [&str; 18] = [
    "=SUM(C$1:C#)",
    "=SUM(B$1:C#)",
    "=AVERAGE(C$1:C#)",
    "=MAX(C$1:C#)-MIN(C$1:C#)",
    "=COUNT(A$1:C#)+COUNTA(A$1:A#)/1000",
    "=C#/SUM(C:C)",
    "=STDEV(C$1:C$150)",
    "=SUMIF(A:A,A#,C:C)",
    "=SUMIF(A$1:A$150,A#,C$1)",
    "=COUNTIF(A:B,A#)",
    "=COUNTIF(B:B,B#)",
    "=COUNTIF(A$1:A#,A#)",
    "=SUMIF(B$1:B#,B#,C$1:C#)",
    "=COUNTIFS(A:A,A#,B:B,B#)",
    "=SUMIFS(C:C,B:B,\">\"&B#,A:A,A#)",
    "=RANK(C#,C:C)+_xlfn.RANK.AVG(C#,C:C,1)/1000",
    "=LARGE(C:C,#)",
    "=PERCENTILE(C:C,#/150)",
];

fn table(random: &mut ChaCha8Rng) -> Workbook {
    let mut data = cell("Z1", "2");
    for row in 1..=LINES {
        let key = match random.random_range(0..60) {
            number @ 0..10 => number.to_string(),
            number if row % 2 == 0 => format!("key ä{number}"),
            number => format!("KEY Ä{number}"),
        };
        data += &cell(&format!("A{row}"), &key);
        data += &cell(&format!("B{row}"), &(f64::from(random.random_range(-40..60)) / 10.0).to_string());
        data += &cell(&format!("C{row}"), &format!("=B{row}*$Z$1"));
        for (formula, column) in FORMULAS.iter().zip(3..) {
            data +=
                &cell(&Position::new(row - 1, column).to_string(), &formula.replace('#', &row.to_string()));
        }
    }
    Draft::default().sheet("Data", &data).build()
}

/// A calculator that is asked for one cell has nothing to reuse, and builds no index.
#[test]
fn a_column_gives_what_each_of_its_cells_gives_alone() {
    let mut random = ChaCha8Rng::seed_from_u64(8);
    let book = table(&mut random);
    let mut calculator = Calculator::new(&book);
    let mut changes: Vec<(CellRef, Value)> = Vec::new();
    for (address, value) in [
        ("Z1", 0.1.into()),
        ("B70", 3.3.into()),
        ("A90", "3".into()),
        ("B100", Value::Empty),
        ("A20", "1,5".into()),
        ("B120", ErrorValue::NotAvailable.into()),
        ("B120", 1.0.into()),
    ] {
        changes.push((at(&book, address), value.clone()));
        calculator.set_value(at(&book, address), value);
        for (cell, formula) in book.formulas() {
            let together = calculator.value(cell);
            if random.random_range(0..8) == 0 {
                let mut alone = Calculator::new(&book);
                changes.iter().for_each(|(cell, value)| alone.set_value(*cell, value.clone()));
                assert_eq!(together, alone.value(cell), "{} after {address}", formula.text_at(cell.position));
            }
        }
    }
}

#[test]
fn running_totals_follow_a_change_down_a_column_and_along_a_row() {
    let lines: [fn(u32, u32) -> Position; 2] =
        [|step, line| Position::new(step, line), |step, line| Position::new(line, step)];
    for place in lines {
        let mut data = cell("A1", "1");
        for step in 1..=1000 {
            data += &cell(&place(step, 1).to_string(), &format!("={step}*$A$1"));
            data += &cell(&place(step, 2).to_string(), &format!("=SUM({}:{})", place(1, 1), place(step, 1)));
        }
        let book = Draft::default().sheet("Data", &data).build();
        let mut calculator = Calculator::new(&book);
        for factor in [1, 3, 7] {
            calculator.set_value(at(&book, "A1"), f64::from(factor).into());
            for step in 1..=1000 {
                let total = calculator.value(at(&book, &place(step, 2).to_string()));
                assert_eq!(total, Ok(f64::from(factor * step * (step + 1) / 2).into()));
            }
        }
    }
}

#[test]
fn one_large_range_gives_each_statistic() {
    let mut data: String = (1..=100).map(|row| cell(&format!("A{row}"), &row.to_string())).collect();
    data += &(cell("A101", "text") + &cell("A102", "TRUE") + &cell("A200", "#N/A"));
    for (function, row) in ["SUM", "AVERAGE", "MIN", "MAX", "COUNT", "COUNTA"].into_iter().zip(1..) {
        data += &cell(&format!("B{row}"), &format!("={function}(A1:A199)"));
        data += &cell(&format!("C{row}"), &format!("={function}(A1:A200)"));
    }
    let book = Draft::default().sheet("Data", &data).build();
    assert_eq!(calculated(&book, "B1 B2 B3 B4 B5 B6"), "5050 50.5 1 100 100 102");
    assert_eq!(calculated(&book, "C1 C2 C3 C4 C5 C6"), "#N/A #N/A #N/A #N/A 100 103");
}

#[test]
fn many_sheets_and_names_are_found_in_any_letter_case() {
    let mut draft =
        Draft::default().sheet("Data", &(cell("A1", "='ÖL 7'!A1+RATE_12") + &cell("A2", "=rate_3")));
    for number in 1..=20 {
        draft = draft.sheet(&format!("Öl {number}"), &cell("A1", &number.to_string()));
        draft = draft.outline(&format!(r#"<definedName name="Rate_{number}">{number}00</definedName>"#));
    }
    let book = draft.outline(r#"<definedName name="Rate_3" localSheetId="0">5</definedName>"#).build();
    assert_eq!(calculated(&book, "A1 A2"), "1207 5");
}
