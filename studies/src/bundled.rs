//! The studies that are built into the program.

use std::path::PathBuf;

use include_dir::{Dir, include_dir};

/// The Guardian kit: study files, the playground workbook, and in `materials` the sheets to hand out.
pub static GUARDIAN: Dir = include_dir!("$CARGO_MANIFEST_DIR/guardian");
/// The tariff workbooks, with their simulated submissions.
pub static TARIFF: Dir = include_dir!("$CARGO_MANIFEST_DIR/tariff");

/// Contents by their relative path.
pub type Files = Vec<(PathBuf, Vec<u8>)>;

pub fn files(folder: &Dir) -> Files {
    let own = folder.files().map(|file| (file.path().to_owned(), file.contents().to_vec()));
    own.chain(folder.dirs().flat_map(files)).collect()
}
