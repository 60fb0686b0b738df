//! `results.json`: every table, and the list of the report's files.

use serde_json::{Map, json};

use super::ResultTable;
use crate::{Report, ReportFile};

const FORMAT: u32 = 1;

pub(super) fn write(
    report: &Report,
    tables: &[ResultTable],
    files: &[ReportFile],
) -> serde_json::Result<Vec<u8>> {
    let tables = tables.iter().map(|table| {
        (
            table.name.clone(),
            json!({ "caption": table.caption, "simulated": table.is_simulated(report), "columns": table.columns, "rows": table.rows }),
        )
    });
    serde_json::to_vec(&json!({
        "format": FORMAT,
        "sheetlab": env!("CARGO_PKG_VERSION"),
        "title": report.title,
        "simulated": report.simulated,
        "seed": report.provenance.seed,
        "findings": report.findings(),
        "warnings": report.warnings,
        "notes": report.notes,
        "tables": tables.collect::<Map<_, _>>(),
        "files": files.iter().map(|file| &file.name).collect::<Vec<_>>(),
    }))
}
