//! The links to and between the pages under `docs`.

use std::path::{Path, PathBuf};

use regex::Regex;
use walkdir::WalkDir;

use super::{read, root};

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let files = WalkDir::new(root().join(folder)).into_iter().map(|entry| entry.unwrap().into_path());
    files.filter(|path| path.extension().is_some_and(|own| own == extension)).collect()
}

/// A page without its blocks of code.
fn prose(page: &Path) -> String {
    read(page).split("```").step_by(2).collect()
}

/// As GitHub makes them from headings.
fn anchors(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
    };
    prose(page).lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

fn leads_somewhere(target: &Path, anchor: Option<regex::Match>) -> bool {
    target.exists() && anchor.is_none_or(|anchor| anchors(target).iter().any(|own| own == anchor.as_str()))
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let link = Regex::new(r#"(?:\]\(|src=")([^)#:"]*)(?:#([^)]*))?[)"]"#).unwrap();
    let (mut links, mut broken) = (0, Vec::new());
    let front = ["README.md", "CHANGELOG.md"].map(|name| root().join(name));
    for page in files("docs", "md").into_iter().chain(front) {
        for found in link.captures_iter(&prose(&page)) {
            let target = if found[1].is_empty() { page.clone() } else { page.with_file_name(&found[1]) };
            if !leads_somewhere(&target, found.get(2)) {
                broken.push(format!("{}: {}", page.file_name().unwrap().display(), &found[0]));
            }
            links += 1;
        }
    }
    assert!(links > 0 && broken.is_empty(), "{broken:#?}");
}

#[test]
fn every_page_that_the_code_names_exists() {
    let mention = Regex::new(r"(docs/[\w/-]+\.md)(?:#([\w-]+))?").unwrap();
    let folders = ["analysis/src", "fault-seeds", "harness", "reports/src", "studies/src"];
    let (mut mentions, mut broken) = (0, Vec::new());
    for file in folders.into_iter().flat_map(|folder| files(folder, "rs")) {
        for found in mention.captures_iter(&read(&file)) {
            if !leads_somewhere(&root().join(&found[1]), found.get(2)) {
                broken.push(format!("{}: {}", file.display(), &found[0]));
            }
            mentions += 1;
        }
    }
    assert!(mentions > 0 && broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_index_lists_every_page() {
    let docs = root().join("docs");
    let index = prose(&docs.join("README.md"));
    for page in files("docs", "md").iter().filter(|page| !page.ends_with("README.md")) {
        let link = format!("({})", page.strip_prefix(&docs).unwrap().display()).replace('\\', "/");
        assert!(index.contains(&link), "{link}");
    }
}
