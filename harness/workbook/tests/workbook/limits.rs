//! Formulas that would exhaust the stack or the memory.

use std::thread;

use crate::build::{Draft, book, calculated, cell};

fn on_a_small_stack(test: impl FnOnce() + Send + 'static) {
    thread::Builder::new().stack_size(2 << 20).spawn(test).unwrap().join().unwrap();
}

fn chain(first: &str, link: &str, length: u32) -> Draft {
    let mut data = cell("A1", first) + &format!(r#"<c r="A2"><f t="shared" si="0">{link}</f></c>"#);
    data.extend((3..=length).map(|row| format!(r#"<c r="A{row}"><f t="shared" si="0"/></c>"#)));
    Draft::default().sheet("Data", &data)
}

#[test]
fn a_long_chain_fits_a_small_stack() {
    on_a_small_stack(|| {
        assert_eq!(calculated(&chain("1", "SUM(A1,1)", 100_000).build(), "A100000"), "100000");
        assert_eq!(calculated(&chain("=A5000", "A1+1", 5000).build(), "A2500 A1"), "#CIRCULAR! #CIRCULAR!");
    });
}

#[test]
fn long_and_deep_formulas_fit_a_small_stack() {
    on_a_small_stack(|| {
        let nested = format!("{}A1+1{}", "IF(TRUE,0+ABS(".repeat(32), "))".repeat(32));
        assert_eq!(calculated(&chain("1", &nested, 300).build(), "A300"), "300");
        assert_eq!(calculated(&chain("0", &format!("A1{}", "+1".repeat(400)), 30).build(), "A30"), "11600");
        let endless = format!("={}1{}", "(-".repeat(4000), ")".repeat(4000));
        assert_eq!(calculated(&book(&[("A1", &endless)]), "A1"), "unsupported");
    });
}

#[test]
fn a_huge_array_is_refused_and_a_stray_cell_is_not() {
    let book = book(&[
        ("A1", "=SUM(_xlfn.SEQUENCE(1000000,1000))"),
        ("A2", "=SUM(C:C)"),
        ("C1", "1"),
        ("C1048576", "2"),
    ]);
    assert_eq!(calculated(&book, "A1 A2"), "unsupported 3");
}

#[test]
fn a_column_of_lookups_finds_the_same_before_and_after_it_is_indexed() {
    let row = |row: u32| {
        [("A", format!("key{}", row % 70)), ("B", format!("=MATCH(UPPER(A{row}),A:A,0)"))]
            .map(|(column, typed)| cell(&format!("{column}{row}"), &typed))
            .concat()
    };
    let book = Draft::default()
        .sheet("Data", &((1..=140).map(row).collect::<String>() + &cell("C1", "=SUM(B:B)")))
        .build();
    assert_eq!(calculated(&book, "C1"), (70 * 71).to_string());
}
