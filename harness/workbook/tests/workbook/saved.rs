//! Every workbook in `tests/saved` must calculate to the values that it saved. To add a test, add a workbook.

use std::{fs, path::Path};

use sheetlab_workbook::{Workbook, recalculate};

/// The probes hold one function on purpose that sheetlab lacks.
const KNOWN_GAP: &str = "the function BAHTTEXT is not supported";

#[test]
fn workbooks_calculate_to_their_saved_values() {
    for file in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/saved")).unwrap() {
        let path = file.unwrap().path();
        let mut report = recalculate(&Workbook::open(&path).unwrap());
        report.unsupported.retain(|cause| cause.reason != KNOWN_GAP);
        assert!(report.equal > 0, "{} has no saved values", path.display());
        assert!(
            report.different.is_empty() && report.unsupported.is_empty(),
            "{}: {report:#?}",
            path.display()
        );
    }
}
