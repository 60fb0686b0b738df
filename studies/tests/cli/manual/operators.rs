//! The table of operators in `docs/faults.md`.

use sheetlab_fault_seeds::Operator;

use super::{assert_current, table};

#[test]
fn the_operators_are_current() {
    let rows = Operator::ALL.map(|operator| [format!("`{operator}`"), operator.description().to_owned()]);
    assert_current("faults.md", &table(["Operator", "What it does"], rows));
}
