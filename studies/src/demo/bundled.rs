//! The studies that are built into the program.

use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

/// The Guardian kit: study files, the playground workbook, and in `materials` the sheets to hand out.
pub static GUARDIAN: Dir = include_dir!("$CARGO_MANIFEST_DIR/guardian");
/// The tariff workbooks, with their simulated submissions.
pub static TARIFF: Dir = include_dir!("$CARGO_MANIFEST_DIR/tariff");
/// The catering quote, as a task and in two studies.
pub static CATERING: Dir = include_dir!("$CARGO_MANIFEST_DIR/catering");

/// Contents by their relative path.
pub type Files = Vec<(PathBuf, Vec<u8>)>;

/// The files of a study, without what a run or a file manager left in the checkout that was built.
pub fn files(folder: &Dir) -> Files {
    let is_kept = |path: &Path| {
        path.file_name().is_some_and(|name| name != "out" && !name.as_encoded_bytes().starts_with(b"."))
    };
    let own = folder.files().filter(|file| is_kept(file.path()));
    let below = folder.dirs().filter(|below| is_kept(below.path())).flat_map(files);
    own.map(|file| (file.path().to_owned(), file.contents().to_vec())).chain(below).collect()
}

#[cfg(test)]
mod tests {
    use include_dir::{DirEntry, File};

    use super::*;

    #[test]
    fn output_and_hidden_files_of_the_checkout_are_left_out() {
        const CHECKOUT: Dir = Dir::new(
            "",
            &[
                DirEntry::File(File::new(".DS_Store", b"")),
                DirEntry::Dir(Dir::new("e1", &[DirEntry::File(File::new("e1/study.toml", b"seed = 1"))])),
                DirEntry::Dir(Dir::new("out", &[DirEntry::File(File::new("out/grades.csv", b""))])),
            ],
        );
        assert_eq!(files(&CHECKOUT), [("e1/study.toml".into(), b"seed = 1".to_vec())]);
    }
}
