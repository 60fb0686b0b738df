//! A table of labels or findings.

use std::collections::HashMap;

use indexmap::IndexMap;
use sheetlab_analysis::Table;
use sheetlab_model::{AreaAddress, Position};

use super::{CELL_COLUMNS, Flagged, ListError, SHEET_COLUMNS, WorkbookName, column};

/// With its ranges counted cell by cell.
const MAX_CELLS: u64 = 2_000_000;

/// The cells under each name in the column `tool`; under `None` where a row has no such name.
pub type Lists = IndexMap<Option<String>, Flagged>;

/// Reads the table called `name`. Without a column of workbooks, its cells are [unnamed](Flagged::take_unnamed).
pub fn read(name: &str, table: &Table) -> Result<Lists, ListError> {
    let cells =
        column(table, &CELL_COLUMNS)?.ok_or_else(|| ListError::columns(name, table, ["file", "cell"]))?;
    let files = column(table, &["file", "workbook"])?.unwrap_or_else(|| vec![Some(""); table.height()]);
    let (sheets, tools) = (column(table, &SHEET_COLUMNS)?, column(table, &["tool"])?);

    let mut lists = Lists::new();
    let mut spellings: HashMap<_, IndexMap<&str, WorkbookName>> = HashMap::new();
    let mut size = 0;
    for row in 0..table.height() {
        let refusal = |problem: String| ListError::from(table.remark(row, problem));
        let file =
            files[row].ok_or_else(|| refusal("the row names no workbook. Fill in its file.".into()))?;
        let name = WorkbookName::new(file);
        let tool = tools.as_ref().and_then(|tools| tools[row]);
        let known = spellings.entry((tool, name.key.clone())).or_default();
        if let Some((other, _)) = known.iter().find(|(_, other)| other.contradicts(&name)) {
            let problem =
                format!("`{file}` and `{other}` differ only in folder or extension, which are ignored.");
            return Err(refusal(problem + " Give each workbook a name of its own."));
        }
        let flagged = lists.entry(tool.map(str::to_owned)).or_default().workbook(&name);
        known.insert(file, name);

        let Some(cell) = cells[row] else { continue };
        let AreaAddress { sheet, area } =
            address(sheets.as_ref().and_then(|sheets| sheets[row]), cell).map_err(refusal)?;
        size += u64::from(area.height()) * u64::from(area.width());
        if size > MAX_CELLS {
            return Err(refusal(format!(
                "with `{cell}`, the file names over 2 million cells. Narrow its ranges."
            )));
        }
        flagged.add(&sheet, area.positions());
    }
    Ok(lists)
}

fn address(sheet: Option<&str>, cell: &str) -> Result<AreaAddress, String> {
    let parsed = match sheet.filter(|_| !cell.contains('!')) {
        Some(sheet) => cell.parse().map(|area| AreaAddress { sheet: sheet.to_owned(), area }),
        None => cell.parse(),
    };
    let address = parsed.map_err(|error| format!("{error}."))?;
    // All but the last of several addresses would pass for a sheet's name.
    let is_list = address.sheet.split('!').skip(1).any(|rest| {
        rest.split([',', ';', ':', ' ']).next().is_some_and(|cell| cell.parse::<Position>().is_ok())
    });
    if is_list || address.sheet.contains(['[', ':']) {
        return Err(format!("`{cell}` is not one address; give each row one, like Sheet!B2 or Sheet!B2:C5."));
    }
    Ok(address)
}
