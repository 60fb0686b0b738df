//! LibreOffice as a second calculator, and as the reader of .xls, .ods and .xlsb.

mod process;
#[cfg(test)]
mod tests;

use std::{
    env,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use sheetlab_model::Value;

use crate::{CellRef, Limits, Patch, PatchError, ReadError, SavedValues, Workbook, formula::ExprKind};

/// Names the program to use, or turns LibreOffice off with `none`.
const VARIABLE: &str = "SHEETLAB_SOFFICE";

const USUAL_PLACES: [&str; 3] = [
    "/Applications/LibreOffice.app/Contents/MacOS/soffice",
    r"C:\Program Files\LibreOffice\program\soffice.exe",
    r"C:\Program Files (x86)\LibreOffice\program\soffice.exe",
];

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(60);

/// Command lines have a limited length.
const FILES_PER_CALL: usize = 100;

/// Why LibreOffice gave no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OfficeError {
    /// It could not be started, or its temporary files could not be written.
    #[error("LibreOffice could not be run: {0}")]
    Io(#[from] std::io::Error),
    /// It was ended at the time limit.
    #[error("LibreOffice did not finish in {} seconds", .0.as_secs_f64())]
    TimedOut(Duration),
    /// It ran, but saved nothing.
    #[error("LibreOffice could not open the file, which may be damaged or encrypted")]
    NotOpened,
    /// An output depends on a function of Excel that it does not have.
    #[error("this version of LibreOffice lacks the function {0}")]
    UnknownFunction(String),
    /// The inputs could not be set.
    #[error(transparent)]
    Patch(#[from] PatchError),
    /// What it saved cannot be used.
    #[error("LibreOffice saved something unexpected: {0}")]
    Read(#[from] ReadError),
}

/// An installed LibreOffice. Several threads can use it at once.
///
/// It runs without a window, in throw-away profiles that forbid macros and updating links.
#[derive(Debug, Clone)]
pub struct LibreOffice {
    program: Arc<process::Program>,
    time_limit: Duration,
}

impl LibreOffice {
    /// Looks where `SHEETLAB_SOFFICE` points, or else on the `PATH` and where Windows and macOS install it.
    ///
    /// `SHEETLAB_SOFFICE=none` finds nothing.
    pub fn find() -> Option<Self> {
        let launcher = match env::var_os(VARIABLE).filter(|value| !value.is_empty()) {
            Some(value) if value.eq_ignore_ascii_case("none") => return None,
            // A mistyped path is reported when the program is run.
            Some(value) => which::which(&value).unwrap_or_else(|_| PathBuf::from(value)),
            None => ["soffice", "libreoffice"]
                .iter()
                .chain(&USUAL_PLACES)
                .find_map(|name| which::which(Path::new(name)).ok())?,
        };
        Some(Self { program: Arc::new(process::Program::behind(launcher)), time_limit: DEFAULT_TIME_LIMIT })
    }

    /// Sets how long one start of the program may take. The default is a minute.
    pub fn with_time_limit(self, time_limit: Duration) -> Self {
        Self { time_limit, ..self }
    }

    /// Reads a file of another format. `extension` is `xls`, `ods` or `xlsb`.
    pub fn convert(&self, bytes: &[u8], extension: &str, limits: Limits) -> Result<Workbook, OfficeError> {
        let saved = self.program.resave([Ok(bytes.to_vec())], extension, self.time_limit)?;
        saved.workbook(0, limits)
    }

    /// The values of `outputs` in each run. A run sets its cells in a fresh copy of the workbook.
    pub fn calculate(
        &self,
        book: &Workbook,
        runs: &[Vec<(CellRef, Value)>],
        outputs: &[CellRef],
    ) -> Result<Vec<Vec<Value>>, OfficeError> {
        let mut results = Vec::with_capacity(runs.len());
        for runs in runs.chunks(FILES_PER_CALL) {
            let copies = runs.iter().map(|inputs| {
                let mut patch = Patch::new(book);
                for (cell, value) in inputs {
                    patch.set_value(*cell, value.clone());
                }
                Ok(patch.write(SavedValues::Dropped)?)
            });
            let saved = self.program.resave(copies, "xlsx", self.time_limit)?;
            for index in 0..runs.len() {
                results.push(read_outputs(book, &saved.workbook(index, book.limits)?, outputs)?);
            }
        }
        Ok(results)
    }
}

fn read_outputs(book: &Workbook, saved: &Workbook, outputs: &[CellRef]) -> Result<Vec<Value>, OfficeError> {
    let find = |&output: &CellRef| {
        let address = book.address(output);
        saved.find(&address).ok_or_else(|| ReadError::Damaged(format!("the sheet {} is gone", address.sheet)))
    };
    let outputs: Vec<CellRef> = outputs.iter().map(find).collect::<Result<_, _>>()?;
    if let Some(function) =
        saved.cone(outputs.iter().copied()).into_iter().filter_map(|cell| unknown_function(saved, cell)).min()
    {
        return Err(OfficeError::UnknownFunction(function));
    }
    Ok(outputs
        .iter()
        .map(|&output| saved.cell(output).map(|cell| cell.value.clone()).unwrap_or_default())
        .collect())
}

/// LibreOffice saves a function that it does not know in small letters. Its `#NAME?` would pass for the
/// author's fault, or vanish in an `IFERROR`. Excel may know the function, with a prefix or without.
fn unknown_function(saved: &Workbook, cell: CellRef) -> Option<String> {
    let formula = saved.cell(cell)?.formula.as_ref()?;
    let text = formula.text_at(cell.position);
    let Ok(tree) = formula.tree() else {
        return text.contains("_xlfn.").then(|| format!("in {}", saved.address(cell)));
    };
    tree.nodes().find_map(|node| match &node.kind {
        ExprKind::Call(name, _) if text.contains(&format!("{}(", name.to_lowercase())) => Some(name.clone()),
        _ => None,
    })
}
