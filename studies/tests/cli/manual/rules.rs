//! `docs/rules.md`, from each rule's comments and from the values that the sets give its options.

use regex::Regex;
use serde_json::{Value, json};
use sheetlab_inspect::Rules;

use super::{assert_current, read, root, table};

/// The page explains it once, for all rules that have it.
const SHARED_OPTION: &str = "report_copies";

fn source(id: &str) -> String {
    let module = root().join("harness/inspect/src/rules").join(id.replace('-', "_"));
    read(if module.is_dir() { module.join("mod.rs") } else { module.with_extension("rs") })
}

fn section(id: &str, sif: &Value, all: &Value) -> String {
    let source = source(id);
    let severity = Regex::new(r"SEVERITY: Severity = Severity::(\w+)").unwrap();
    let severity = severity.captures(&source).unwrap()[1].to_lowercase();
    let comment = Vec::from_iter(source.lines().map_while(|line| line.strip_prefix("//!")));
    let comment =
        Vec::from_iter(comment.iter().map(|line| line.strip_prefix(' ').unwrap_or(line))).join("\n");

    let options = all.as_object().unwrap();
    let rows = options.iter().filter(|(name, _)| *name != SHARED_OPTION).map(|(name, value)| {
        let field = Regex::new(&format!(r"/// (.*)\n(?: *#.*\n)? *(?:pub )?{name}:")).unwrap();
        let field = field.captures(&source).unwrap_or_else(|| panic!("`{name}` needs a comment of one line"));
        let in_sif = sif.get(name).map(|value| format!("`{value}`")).unwrap_or_default();
        [format!("`{name}`"), field[1].to_owned(), in_sif, format!("`{value}`")]
    });
    let shared = if options.contains_key(SHARED_OPTION) {
        format!("Also `{SHARED_OPTION}`.\n\n")
    } else {
        String::new()
    };
    format!(
        "### `{id}` ({severity})\n\n{comment}\n\n{}{shared}",
        table(["Option", "Meaning", "`sif`", "`all`"], rows)
    )
}

#[test]
fn the_rules_are_current() {
    let [sif, all] = ["sif", "all"].map(|set| json!(set.parse::<Rules>().unwrap()));
    let sections = Rules::IDS.iter().map(|id| id.as_str()).map(|id| section(id, &sif[id], &all[id]));
    assert_current("rules.md", &sections.collect::<String>());
}
