//! The list of seeded faults, for the researcher alone.

use anyhow::Result;
use sheetlab_workbook::Workbook;

use crate::{
    files::output::Output,
    study::{Pinned, Task, original},
};

/// Writes the answer key and pins the drawn faults. Gives the lines that say so.
pub fn write(task: &Task, out: &Output, seeded: &Workbook) -> Result<String> {
    let Some(reference) = task.workbooks.reference.as_ref().filter(|_| !task.faults.is_empty()) else {
        return Ok(String::new());
    };
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(["fault", "operator", "severity", "cell", "right", "seeded"])?;
    for fault in task.faults.iter().map(|fault| fault.get_ref()) {
        for cell in fault.changes(&reference.book)?.cells() {
            let address = reference.book.address(cell);
            let row = [
                fault.id.clone(),
                fault.operator.map(|operator| operator.to_string()).unwrap_or_default(),
                fault.severity.map(|severity| severity.to_string()).unwrap_or_default(),
                address.to_string(),
                original(&reference.book, &address),
                original(seeded, &address),
            ];
            // A spreadsheet program must show the formulas, not calculate them.
            table.write_record(row.map(|text| {
                if text.starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
            }))?;
        }
    }
    let path = out.write("answer-key.csv", &table.into_inner()?)?;
    let mut text = format!("\n  The answer key is {}; do not hand it out.", path.display());
    if let Some(pinned) = &task.pinned {
        let path = Output::new(task.file.folder.clone())
            .record(Pinned::file_name(&task.file.stem), &serde_json::to_vec_pretty(pinned)?)?;
        text += &format!("\n  The drawn faults are pinned in {}; keep it with the study.", path.display());
    }
    Ok(text)
}
