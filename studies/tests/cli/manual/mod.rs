//! The manual: its links, its guide, and the parts that are generated from the code.

mod commands;
mod guide;
mod keys;
mod links;
mod operators;
mod rules;

use std::{
    env, fs,
    path::{Path, PathBuf},
};

const START: &str = "<!-- Generated";
const END: &str = "<!-- End of the generated part. -->";

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// A file of the repository, with the line ends that it has in Git.
pub fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(root().join(path)).unwrap().replace("\r\n", "\n")
}

/// Compares the part of a page that lies between [`START`]'s line and [`END`], or rewrites it on request.
#[track_caller]
pub fn assert_current(page: &str, generated: &str) {
    let path = root().join("docs").join(page);
    let text = read(&path);
    let marker = text.find(START).expect("the page marks where its generated part starts");
    let start = marker + text[marker..].find('\n').unwrap();
    let end = text.find(END).expect("the page marks where its generated part ends");
    let current = format!("{}\n\n{}\n\n{}", &text[..start], generated.trim(), &text[end..]);
    if env::var_os("SHEETLAB_RENEW").is_some() {
        fs::write(path, current).unwrap();
    } else {
        assert!(
            text == current,
            "docs/{page} is out of date; renew it with `SHEETLAB_RENEW=1 cargo test --test cli manual`"
        );
    }
}

/// A Markdown table with an empty line after it, or nothing if there are no rows.
fn table<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let line =
        |cells: [String; N]| format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|")).join(" | "));
    let rows: String = rows.into_iter().map(line).collect();
    if rows.is_empty() {
        return rows;
    }
    format!("{}{}|\n{rows}\n", line(header.map(String::from)), "|---".repeat(N))
}
