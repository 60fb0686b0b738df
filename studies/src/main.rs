//! The sheetlab command.
fn main() {}
