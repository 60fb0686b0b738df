//! Paths as Windows shows them, pasted into double quotes, where TOML takes `\` for an escape.

use std::ops::Range;

use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

/// The keys that hold paths. `*` is any key.
const PATH_KEYS: [&str; 12] = [
    "workbooks.reference",
    "workbooks.solution",
    "workbooks.accepted",
    "workbooks.submissions",
    "participants.file",
    "participants.join.file",
    "participants.diary.file",
    "submissions.choose.*",
    "fault_finding.answers",
    "task.file",
    "step.file",
    "step.study",
];

/// The study file with `/` in each path that makes no sense with escapes. Nothing moves, so spans still hold.
pub(super) fn with_slashes(text: &str) -> String {
    let mut text = text.to_owned();
    while let Some(path) = first_pasted_path(&text) {
        text.replace_range(path.clone(), &text[path].replace('\\', "/"));
    }
    text
}

fn first_pasted_path(text: &str) -> Option<Range<usize>> {
    let (keys, _) = DeTable::parse_recoverable(text);
    let document = Spanned::new(keys.span(), DeValue::Table(keys.into_inner()));
    let paths = PATH_KEYS.iter().flat_map(|key| strings_at(&document, key));
    paths.filter_map(|span| pasted(text, span)).min_by_key(|path| path.start)
}

/// The spans of the strings under a dotted key, also within lists.
fn strings_at(value: &Spanned<DeValue>, key: &str) -> Vec<Range<usize>> {
    let (first, rest) = key.split_once('.').unwrap_or((key, ""));
    match value.get_ref() {
        DeValue::String(_) if key.is_empty() => vec![value.span()],
        DeValue::Array(items) => items.iter().flat_map(|item| strings_at(item, key)).collect(),
        DeValue::Table(table) => {
            let meant = table.iter().filter(|(name, _)| first == "*" || name.get_ref() == first);
            meant.flat_map(|(_, inner)| strings_at(inner, rest)).collect()
        }
        _ => Vec::new(),
    }
}

/// What stands between the quotes, if its escapes are invalid, as in `C:\Users`, or give what no path has, as in `a\new`.
fn pasted(text: &str, span: Range<usize>) -> Option<Range<usize>> {
    let written = text.get(span.clone())?;
    let (path, _) = written.strip_prefix('"')?.split_once('"')?;
    // Whoever writes a valid `\"` or `\u0009` means escapes.
    let is_deliberate = written.contains("\\\"") || written.contains("\\u");
    let is_sound = DeValue::parse(written).is_ok_and(|value| {
        is_deliberate || value.get_ref().as_str().is_some_and(|path| !path.contains(char::is_control))
    });
    (path.contains('\\') && !is_sound).then(|| span.start + 1..span.start + 1 + path.len())
}

#[cfg(test)]
mod tests {
    use super::with_slashes;

    #[test]
    fn a_pasted_path_gets_slashes() {
        for keys in [
            r#"workbooks.reference = "C:\Users\Käfer\a.xlsx""#,
            r#"workbooks.solution = "\\server\share\a.xlsx""#,
            r#"workbooks.accepted = ["a\new.xlsx", "b\old.xlsx"]"#,
            "[workbooks]\nsubmissions = \"in\\\" # all\nsolution = \"a\\b.xlsx\"",
            r#"workbooks = { submissions = "a\in", solution = "a\b.xlsx" }"#,
            "[[participants.join]]\nfile = \"data\\test.csv\"",
            r#"submissions.choose = { P1 = "P1\final.xlsx" }"#,
        ] {
            assert_eq!(with_slashes(keys), keys.replace('\\', "/"));
        }
    }

    #[test]
    fn sound_escapes_and_other_keys_keep_their_meaning() {
        for keys in [
            r#"workbooks.reference = "a\\new\u00e9.xlsx""#,
            r#"workbooks.reference = "a \"b\"\t\u0001.xlsx""#,
            r"workbooks.reference = 'a\new.xlsx'",
            r#"hidden = [{ inputs = { file = "two\nlines", reference = "a\tb" } }]"#,
            "[[step]]\ntext = '''\nfile = \"a\\new\"\n'''",
            r#"title = "C:\Users""#,
        ] {
            assert_eq!(with_slashes(keys), keys);
        }
    }
}
