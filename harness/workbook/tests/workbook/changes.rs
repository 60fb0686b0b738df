//! Changing cells, and circular references.

use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng, seq::SliceRandom};
use sheetlab_model::{Position, Value};
use sheetlab_workbook::{Calculator, CellRef, formula::Formula};

use crate::build::{Draft, at, book, calculated, cell, cells, shown, values};

#[test]
fn a_change_reaches_readers_of_cells_ranges_and_computed_references() {
    let book = book(&[
        ("A1", "1"),
        ("A2", "=A1*2"),
        ("C1", "=SUM(A:A)"),
        ("C2", "=INDIRECT(\"A\"&9)"),
        ("C3", "=A2"),
    ]);
    let mut calculator = Calculator::new(&book);
    assert_eq!(values(&book, &mut calculator, "C1 C2 C3"), "3 0 2");
    calculator.set_value(at(&book, "A9"), 10.0.into());
    assert_eq!(values(&book, &mut calculator, "C1 C2 C3"), "13 10 2");
    calculator.set_formula(at(&book, "A2"), Formula::new("=A9+A1", at(&book, "A2").position));
    calculator.set_value(at(&book, "A1"), Value::Empty);
    assert_eq!(values(&book, &mut calculator, "C1 C2 C3"), "20 10 10");
    ["A1", "A2", "A9"].into_iter().for_each(|address| calculator.restore(at(&book, address)));
    assert_eq!(values(&book, &mut calculator, "C1 C2 C3"), "3 0 2");
}

#[test]
fn nothing_hides_a_circular_reference() {
    let readers = ["=IFERROR(A1,0)", "=COUNT(A1:A2)", "=ISERROR(A2)", "=SUM(1/0,A1:A2)", "=COUNTIF(A1:A2,1)"];
    for reader in readers {
        let book = book(&[("A1", "=A2+1"), ("A2", "=IFERROR(A1,0)"), ("B1", reader)]);
        for order in ["A1 A2 B1", "B1 A2 A1", "A2 B1 A1"] {
            assert_eq!(calculated(&book, order), "#CIRCULAR! #CIRCULAR! #CIRCULAR!", "{reader}");
        }
    }
}

#[test]
fn a_cycle_comes_and_goes_with_the_branch_that_is_taken() {
    let book = book(&[("A1", "0"), ("B1", "=IF(A1,C1,5)"), ("C1", "=B1+1")]);
    let mut calculator = Calculator::new(&book);
    for (input, expected) in [(0.0, "6"), (1.0, "#CIRCULAR!"), (0.0, "6")] {
        calculator.set_value(at(&book, "A1"), input.into());
        assert_eq!(values(&book, &mut calculator, "C1"), expected);
    }
}

#[test]
fn a_spill_may_shrink_but_not_grow() {
    let spill = r#"<c r="B1" cm="1"><f t="array" ref="B1:B3">_xlfn.SEQUENCE(A1)</f></c>"#;
    let others = cells(&[("A1", "3"), ("C1", "=COUNT(B:B)"), ("C2", "=ROWS(_xlfn.ANCHORARRAY(B1))")]);
    let book = Draft::default().sheet("Data", &(others + spill)).build();
    let mut calculator = Calculator::new(&book);
    for (rows, expected) in [(3.0, "3 3"), (2.0, "2 2"), (4.0, "unsupported unsupported")] {
        calculator.set_value(at(&book, "A1"), rows.into());
        assert_eq!(values(&book, &mut calculator, "C1 C2"), expected);
    }
}

#[test]
fn an_empty_cell_is_not_trusted_once_a_spill_has_grown_into_it() {
    let spill = r#"<c r="B1" cm="1"><f t="array" ref="B1:B3">_xlfn.SEQUENCE(A1)</f></c>"#;
    for reader in ["=B5+0", "=SUM(B5:C9)", "=SUMIF(A:A,7,B:B)"] {
        let book =
            Draft::default().sheet("Data", &(cells(&[("A1", "3"), ("A5", "7"), ("D1", reader)]) + spill));
        let book = book.build();
        let mut calculator = Calculator::new(&book);
        for (rows, expected) in [(3.0, "0"), (5.0, "unsupported"), (2.0, "0")] {
            calculator.set_value(at(&book, "A1"), rows.into());
            assert_eq!(values(&book, &mut calculator, "D1"), expected, "{reader}");
        }
    }
    let book = Draft::default().sheet("Data", &(cells(&[("A1", "3"), ("D1", "=C5+A1")]) + spill)).build();
    let mut calculator = Calculator::new(&book);
    calculator.set_value(at(&book, "A1"), 9.0.into());
    assert_eq!(values(&book, &mut calculator, "D1"), "9");
}

#[test]
fn a_data_table_follows_its_model() {
    let table = r#"<c r="D2"><f t="dataTable" ref="D2:E3" dt2D="1" dtr="1" r1="A1" r2="A2"/></c>"#;
    let model = cells(&[("A1", "1"), ("A2", "1"), ("A3", "10"), ("C1", "=A1*A3+A2")]);
    let edges = cells(&[("D1", "2"), ("E1", "3"), ("C2", "4"), ("C3", "5")]);
    let book = Draft::default().sheet("Data", &(model + &edges + table)).build();
    let mut calculator = Calculator::new(&book);
    assert_eq!(values(&book, &mut calculator, "D2 E2 D3 E3 C1"), "24 34 25 35 11");
    calculator.set_value(at(&book, "A3"), 100.0.into());
    assert_eq!(values(&book, &mut calculator, "E3 C1"), "305 101");
}

const ROWS: u32 = 12;

/// Mostly reads rows above, so that cycles occur without swallowing the sheet.
fn random_content(random: &mut ChaCha8Rng, row: u32) -> String {
    let rows = if random.random_bool(0.1) { ROWS } else { row };
    if rows == 0 {
        return "1".into();
    }
    let [a, b, c] = [(); 3].map(|()| Position::new(random.random_range(0..rows), random.random_range(0..3)));
    match random.random_range(0..12) {
        0 => format!("={a}-{b}"),
        1 => format!("=SUM({a}:{b})"),
        2 => format!("=IF({a}>1,{b},{c})"),
        3 => format!("=IFERROR(1/{a},{b})"),
        4 => format!("=SUMIF({a}:{b},\">1\",{c})"),
        5 => format!("=VLOOKUP({a},{b}:{c},1)"),
        6 => format!("=SUBTOTAL(9,{a}:{b})"),
        7 => format!("=IF({a}=3,BAHTTEXT(1),OFFSET({b},1,0))"),
        8 => String::new(),
        _ => random.random_range(0..4).to_string(),
    }
}

#[test]
fn changed_cells_calculate_like_a_file_saved_with_them_in_any_order() {
    let build = |contents: &[(Position, String)]| {
        let data: String = contents.iter().map(|(at, typed)| cell(&at.to_string(), typed)).collect();
        Draft::default().sheet("Data", &data).build()
    };
    for seed in 0..40 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let positions = (0..ROWS).flat_map(|row| (0..3).map(move |column| Position::new(row, column)));
        let original: Vec<_> = positions.map(|at| (at, random_content(random, at.row))).collect();
        let (book, mut contents) = (build(&original), original.clone());
        let sheet = at(&book, "A1").sheet;
        let mut all: Vec<_> = original.iter().map(|&(position, _)| CellRef { sheet, position }).collect();
        let mut calculator = Calculator::new(&book);
        for _ in 0..25 {
            let index = random.random_range(0..contents.len());
            let cell = CellRef { sheet, position: contents[index].0 };
            let mut typed = random_content(random, cell.position.row);
            if random.random_bool(0.3) {
                calculator.restore(cell);
                typed = original[index].1.clone();
            } else if typed.starts_with('=') {
                calculator.set_formula(cell, Formula::new(&typed, cell.position));
            } else {
                calculator.set_value(cell, typed.parse().map_or(Value::Empty, Value::Number));
            }
            contents[index].1 = typed;
            let saved = build(&contents);
            all.shuffle(random);
            for &cell in &all[..10] {
                assert_eq!(
                    shown(&mut calculator, cell),
                    shown(&mut Calculator::new(&saved), cell),
                    "seed {seed}"
                );
            }
        }
    }
}
