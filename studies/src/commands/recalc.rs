//! `sheetlab recalc`

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use clap::Args;
use sheetlab_model::Value;
use sheetlab_workbook::{LibreOffice, ReadError, Recalculation, Workbook, recalculate};

use crate::terminal::{Summary, counted, listed};

#[derive(Args)]
pub struct Recalc {
    /// An .xlsx or .xlsm workbook; with LibreOffice, also .xls, .ods or .xlsb
    file: PathBuf,
}

impl Recalc {
    pub fn run(self) -> Result<Summary> {
        let book = open_any_format(&self.file).with_context(|| self.file.display().to_string())?;
        let result = recalculate(&book);
        Ok(Summary {
            text: text(&result),
            json: serde_json::to_value(&result)?,
            needs_attention: !result.different.is_empty() || !result.unsupported.is_empty(),
        })
    }
}

/// Reads a workbook, through LibreOffice if its format needs that.
pub(super) fn open_any_format(file: &Path) -> Result<Workbook> {
    let opened = Workbook::open(file);
    if let Err(ReadError::OtherFormat(extension)) = opened
        && let Some(office) = LibreOffice::find()
    {
        eprintln!("note: LibreOffice reads this file, so the saved values are LibreOffice's");
        return Ok(office.convert(&fs::read(file)?, extension, Default::default())?);
    }
    // The message already holds its cause, which a chain of errors would repeat.
    opened.map_err(|error| anyhow::anyhow!("{error}"))
}

fn text(result: &Recalculation) -> String {
    let shown = |value: &Value| match value {
        Value::Text(text) => format!("{text:?}"),
        other => other.to_string(),
    };
    let different = result.different.iter().map(|cell| {
        format!("{}: saved {}, calculated {}", cell.cell, shown(&cell.saved), shown(&cell.calculated))
    });
    let unsupported = result.unsupported.iter().map(|cell| format!("{}: {}", cell.cell, cell.reason));
    format!(
        "{}: {} equal, {} volatile or without a saved value, {} different, {} unsupported.{}{}",
        counted(result.formulas, "formula"),
        result.equal,
        result.volatile,
        result.different.len(),
        result.unsupported.len(),
        listed(different, "--json"),
        listed(unsupported, "--json"),
    )
}
