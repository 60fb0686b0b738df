//! What a release needs beside the code.

use std::{fs, path::Path};

fn read(path: &str) -> String {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path);
    fs::read_to_string(file).unwrap_or_else(|error| panic!("{path}: {error}"))
}

/// They are copies, since a link is checked out as a line of text on Windows.
#[test]
fn each_package_has_the_licence_texts() {
    let manifest: toml::Table = read("Cargo.toml").parse().unwrap();
    for member in manifest["workspace"]["members"].as_array().unwrap() {
        for name in ["LICENSE-MIT", "LICENSE-APACHE"] {
            assert!(read(&format!("{}/{name}", member.as_str().unwrap())) == read(name), "{member}: {name}");
        }
    }
}

#[test]
fn the_citation_has_this_version() {
    assert!(read("CITATION.cff").lines().any(|line| line == concat!("version: ", env!("CARGO_PKG_VERSION"))));
}
