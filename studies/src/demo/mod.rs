//! The studies that `sheetlab demo` writes.

pub mod bundled;
pub mod simulated;
