//! The rows in which a handout stores its configuration. `docs/inspection.md` describes them.

use sheetlab_workbook::Workbook;

use crate::Configuration;

/// The version of the format that this program reads and writes.
const FORMAT: u32 = 1;

/// The characters in one row, well under Excel's limit for a cell even if each takes two units.
const ROW_LENGTH: usize = 8_000;

/// Why the configuration in a workbook cannot be used. The messages follow the file's name.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StorageError {
    /// A later version of sheetlab wrote it.
    #[error(
        "its inspection is stored in format {0}, and this sheetlab reads format {FORMAT}; install a newer sheetlab"
    )]
    Newer(u32),
    /// It is not as it was written.
    #[error(
        "its stored inspection is damaged ({0}); undo any change to the hidden sheet, or get the handout again"
    )]
    Damaged(String),
}

impl Configuration {
    /// The configuration that a handout carries; `None` for any other workbook.
    pub fn carried_by(book: &Workbook) -> Result<Option<Self>, StorageError> {
        Self::from_rows(book.planted_rows())
    }

    /// The rows for [`Workbook::plant`].
    pub fn to_rows(&self) -> serde_json::Result<Vec<String>> {
        // Programs disagree on text like `_x000D_`.
        let json = serde_json::to_string(self)?.replace("_x", "\\u005fx");
        let mut rows = vec![format!("format={FORMAT}"), format!("digest={}", digest(&json))];
        let characters: Vec<char> = json.chars().collect();
        rows.extend(
            characters.chunks(ROW_LENGTH).map(|piece| format!("inspection={};", String::from_iter(piece))),
        );
        Ok(rows)
    }

    fn from_rows(rows: &[String]) -> Result<Option<Self>, StorageError> {
        if rows.is_empty() {
            return Ok(None);
        }
        let damaged = |cause: &str| StorageError::Damaged(cause.to_owned());
        // Rows with other keys are left for later versions.
        let values = |key| rows.iter().filter_map(move |row| row.strip_prefix(key)?.strip_prefix('='));
        let number = |key| values(key).next().and_then(|text| text.parse::<u32>().ok());
        match number("format") {
            Some(FORMAT) => {}
            Some(format) if format > FORMAT => return Err(StorageError::Newer(format)),
            _ => return Err(damaged("it has no format version")),
        }
        let json: String = values("inspection").filter_map(|piece| piece.strip_suffix(';')).collect();
        // Replacing text on all sheets could otherwise change an expected value unnoticed.
        if number("digest") != Some(digest(&json)) {
            return Err(damaged("its text was changed"));
        }
        serde_json::from_str(&json).map(Some).map_err(|error| damaged(&error.to_string()))
    }
}

/// FNV-1a. Digests are stored, so they must not depend on the platform or on a library's version.
pub(crate) fn digest(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
