//! Random testing on a tiny workbook whose faults are known.

use std::collections::BTreeMap;

use sheetlab_fault_seeds::{
    Description, Domain, domains,
    random::{Budget, Invariant, Judgement, Oracles, Tester, draw_graded},
};
use sheetlab_grade::Placed;
use sheetlab_model::{Role, StudyCell, Tolerance, Value};
use sheetlab_workbook::Workbook;

/// The inputs `n[1]` and `n[2]`, from 0 to `maximum`, are in A1 and A2. The outputs `y1`, `y2` and so on follow.
fn study(formulas: &[&str], maximum: f64) -> (Workbook, Vec<StudyCell>, Vec<Domain>) {
    let mut file = rust_xlsxwriter::Workbook::new();
    let sheet = file.add_worksheet().write_column(0, 0, [1, 2]).unwrap();
    for (formula, row) in formulas.iter().zip(2..) {
        sheet.write_formula(row, 0, *formula).unwrap();
    }
    let book = Workbook::from_bytes(file.save_to_buffer().unwrap()).unwrap();
    let cell = |row: usize| {
        StudyCell::new(
            if row <= 2 { format!("n[{row}]") } else { format!("y{}", row - 2) }.into(),
            if row <= 2 { Role::Input } else { Role::Output },
            format!("Sheet1!A{row}").parse().unwrap(),
            Tolerance { absolute: 0.005, relative: 0.0 },
        )
    };
    let cells: Vec<_> = (1..=formulas.len() + 2).map(cell).collect();
    let mut range = Description::default();
    (range.minimum, range.maximum) = (Some(0.0), Some(maximum));
    let described = cells[..2].iter().map(|cell| (cell.id.clone(), range.clone())).collect();
    let domains = domains(&book, &cells, &described, &[]);
    (book, cells, domains)
}

fn number(value: &Value) -> f64 {
    let Value::Number(number) = value else { panic!("{value:?}") };
    *number
}

#[test]
fn a_shrunk_sequence_still_fails_and_is_no_longer() {
    for seed in 0..40 {
        let limit = 3 + 17 * seed;
        let (book, cells, domains) = study(&[&format!("=IF(AND(A1>{limit},A2>A1),NA(),0)")], 1000.0);
        let mut oracles = Oracles::default();
        oracles.errors = true;
        let subject = Placed::at_addresses(&book, &book, &cells);
        let tester = || Tester::new(&book, &cells, &domains, &oracles, &subject, None);
        let budget = Budget::new(seed, 20, 15);
        let outcome = tester().run(budget);
        let [failure] = &outcome.failures[..] else { panic!("seed {seed}: {outcome:?}") };
        assert!(failure.steps.len() == 2 && failure.original.len() >= 2, "{failure:?}");
        let last: BTreeMap<_, _> =
            failure.steps.iter().map(|own| (own.input.as_str(), number(&own.value))).collect();
        assert!(
            (limit as f64) < last["n[1]"] && last["n[1]"] < last["n[2]"] && last["n[2]"] <= 1000.0,
            "{last:?}"
        );
        assert!(tester().replay(&failure.steps).values().eq([&Judgement::Fails("#N/A".into())]));
        assert_eq!(tester().run(budget), outcome);
    }
}

#[test]
fn an_invariant_on_a_range_holds_for_each_of_its_cells() {
    let (book, cells, domains) = study(&["=A1+A2"], 9.0);
    for (formula, holds) in [
        ("n > 0", true),
        ("n > 1", false),
        ("n < 2", false),
        ("=SUM(n) = y1", true),
        ("AND(n[2] = 2, \"n\" = \"N\", y1 < 1e3)", true),
    ] {
        let invariants = vec![Invariant::new("own", formula, &cells, &book).unwrap()];
        let (mut oracles, subject) = (Oracles::default(), Placed::at_addresses(&book, &book, &cells));
        oracles.invariants = invariants;
        let judgements = Tester::new(&book, &cells, &domains, &oracles, &subject, None).replay(&[]);
        assert_eq!(judgements.values().eq([&Judgement::Passes]), holds, "{formula}: {judgements:?}");
    }
}

#[test]
fn a_fault_is_detected_and_an_equivalent_formula_is_not() {
    let (book, cells, domains) = study(&["=A1+A2"], 100.0);
    for (formula, found, undecided) in
        [("=MIN(A1,50)+A2", true, false), ("=A2+A1", false, false), ("=BAHTTEXT(A1)", false, true)]
    {
        let (faulty, ..) = study(&[formula], 100.0);
        let [subject, expected] = [&faulty, &book].map(|own| Placed::at_addresses(&book, own, &cells));
        let oracles = Oracles::default();
        let mut tester = Tester::new(&book, &cells, &domains, &oracles, &subject, Some(&expected));
        let outcome = tester.run(Budget::new(1, 5, 10));
        let seen = (!outcome.failures.is_empty(), !outcome.undecided.is_empty());
        assert_eq!(seen, (found, undecided), "{formula}");
    }
}

#[test]
fn draws_with_an_error_or_a_near_tie_are_not_graded() {
    for winner in ["=IF(A3<=A4,\"one\",\"two\")", "=IF(A5=A3,\"one\",\"two\")"] {
        let (book, cells, domains) = study(&["=A1+0.001", "=A2*A2/A2", "=MIN(A3:A4)", winner], 4.0);
        let drawn = draw_graded(&[&book], &cells, &domains, 60, 7).unwrap();
        let pairs = drawn.inputs.iter().map(|inputs| Vec::from_iter(inputs.values().map(number)));
        let pairs: Vec<_> = pairs.collect();
        assert!(
            pairs.len() == 60 && pairs.iter().all(|pair| pair[1] != 0.0 && pair[0] != pair[1]),
            "{pairs:?}"
        );
        assert!(pairs.iter().any(|pair| pair[0] < pair[1]) && pairs.iter().any(|pair| pair[0] > pair[1]));
        assert!(drawn.left_out.errors > 0 && drawn.left_out.near_ties > 0);
    }
    let (book, cells, domains) = study(&["=A1*RAND()"], 4.0);
    assert!(draw_graded(&[&book], &cells, &domains, 1, 7).is_err());
}
