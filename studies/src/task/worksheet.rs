//! The worksheet on which participants write scenarios.

use anyhow::Result;
use sheetlab_inspect::authored;
use sheetlab_model::Role;
use sheetlab_workbook::Workbook;

use crate::study::Task;

/// The handout with the worksheet for scenarios, if the study asks for it in this condition.
pub fn with_worksheet(task: &Task, condition: &str, handout: &[u8]) -> Result<Vec<u8>> {
    if !task.writing.as_ref().is_some_and(|writing| writing.is_asked_of(condition)) {
        return Ok(handout.to_vec());
    }
    let book = Workbook::from_bytes(handout)?;
    // A researcher may put the worksheet into the reference, to reword its instructions.
    if book.scenario_sheets().next().is_some() {
        return Ok(handout.to_vec());
    }
    let [inputs, outputs] = [Role::Input, Role::Output].map(|role| task.cells_with(role).count());
    let tolerances = task.cells_with(Role::Output).map(|cell| cell.get_ref().tolerance.absolute);
    Ok(authored::add_worksheet(&book, inputs, outputs, tolerances.reduce(f64::min).unwrap_or_default())?)
}
