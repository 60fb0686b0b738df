//! The list of seeded faults, for the researcher alone.

use anyhow::Result;
use sheetlab_analysis::to_csv;
use sheetlab_workbook::Workbook;

use super::handouts;
use crate::{
    files::output::Output,
    study::{Pinned, Task, original},
};

const COLUMNS: [&str; 6] = ["fault", "operator", "severity", "cell", "right", "seeded"];

/// Writes the answer key and pins the drawn faults. Gives the lines that say so.
pub fn write(task: &Task, out: &Output, seeded: &Workbook) -> Result<String> {
    let Some(reference) = task.workbooks.reference.as_ref().filter(|_| !task.faults.is_empty()) else {
        return Ok(String::new());
    };
    let mut rows = vec![Vec::from(COLUMNS.map(str::to_owned))];
    for fault in task.faults.iter().map(|fault| fault.get_ref()) {
        for address in fault.cells(&reference.book, seeded)?.into_iter().map(|cell| seeded.address(cell)) {
            rows.push(vec![
                fault.id.clone(),
                fault.operator.map(|operator| operator.to_string()).unwrap_or_default(),
                fault.severity.map(|severity| severity.to_string()).unwrap_or_default(),
                address.to_string(),
                original(&reference.book, &address),
                original(seeded, &address),
            ]);
        }
    }
    let path = out.write("answer-key.csv", &to_csv(by_handout(task, rows)))?;
    let mut text = format!("\n  The answer key is {}; do not hand it out.", path.display());
    if let Some(pinned) = &task.pinned {
        let path = Output::new(task.file.folder.clone())
            .record(Pinned::file_name(&task.file.stem), &serde_json::to_vec_pretty(pinned)?)?;
        text += &format!("\n  The drawn faults are pinned in {}; keep it with the study.", path.display());
    }
    Ok(text)
}

/// Where handouts differ in their faults, each gets its own rows, with its name in the column `file`.
fn by_handout(task: &Task, rows: Vec<Vec<String>>) -> Vec<Vec<String>> {
    let mut named = vec![[&rows[0][..], &["file".to_owned()]].concat()];
    for handout in handouts::shared(task) {
        let Some(version) = handout.version else { return rows };
        let own = rows[1..].iter().filter(|row| version.faults.contains(&row[0])).cloned();
        // A row without a cell says that the handout is sound.
        let sound = version.faults.is_empty().then(|| vec![String::new(); COLUMNS.len()]);
        named.extend(own.chain(sound).map(|row| [row, vec![handout.name.clone()]].concat()));
    }
    named
}
