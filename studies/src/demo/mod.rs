//! The studies that `sheetlab demo` writes.

pub mod bundled;
pub mod further;
pub mod simulated;
