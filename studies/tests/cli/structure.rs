//! Each part of the program uses only the parts before it, so that no cycle can grow between them.

use std::{collections::BTreeSet, fs, path::Path};

use walkdir::WalkDir;

/// In the order of docs/architecture.md.
const PARTS: [&str; 11] = [
    "terminal", "files", "study", "task", "web", "design", "conduct", "grading", "results", "demo",
    "commands",
];

/// The first name of each path that starts with `crate::`, also of those in `crate::{a::b, c}`.
fn used_parts(code: &str) -> BTreeSet<&str> {
    let first_name =
        |text: &'_ str| text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
    let mut starts = Vec::new();
    for path in code.split("crate::").skip(1) {
        starts.push(path);
        let mut depth = 0;
        for (at, sign) in path.char_indices().take_while(|&(_, sign)| path.starts_with('{') && sign != ';') {
            depth += i32::from(sign == '{') - i32::from(sign == '}');
            if depth == 1 && matches!(sign, '{' | ',') {
                starts.push(path[at + 1..].trim_start());
            }
        }
    }
    starts.into_iter().map(|path| &path[..first_name(path)]).filter(|name| !name.is_empty()).collect()
}

#[test]
fn no_part_uses_a_later_one() {
    let example = "use crate::{study::{Task, web::x}, files};\nfn f() { crate::results::run(a, demo) }";
    assert_eq!(used_parts(example), BTreeSet::from(["files", "results", "study"]));

    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let place = |name: &str| PARTS.iter().position(|part| *part == name);
    let mut wrong = Vec::new();
    for file in WalkDir::new(&source).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        let path = file.path().strip_prefix(&source).unwrap();
        let part = Path::new(path.iter().next().unwrap()).file_stem().unwrap().to_str().unwrap();
        if part == "main" || path.extension().is_none_or(|extension| extension != "rs") {
            continue;
        }
        let own = place(part).unwrap_or_else(|| panic!("{part} is no known part"));
        let code = fs::read_to_string(file.path()).unwrap();
        let later = used_parts(&code).into_iter().filter(|used| place(used).is_some_and(|used| used > own));
        wrong.extend(later.map(|used| format!("{} uses {used}", path.display())));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
