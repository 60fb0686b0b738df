//! What a command has to say, while it works and when it ends.

use std::{
    collections::BTreeSet,
    fmt::Display,
    io::{self, Write},
    sync::Mutex,
};

use indicatif::{ProgressBar, ProgressStyle};
pub use sheetlab_reports::counted;

/// A bar on standard error, if that is a terminal. It goes when it is dropped.
pub fn progress(what: &str, steps: usize) -> anyhow::Result<ProgressBar> {
    let style = ProgressStyle::with_template("{msg} {bar:40} {pos}/{len}, {eta} left")?;
    let bar = ProgressBar::new(steps as u64).with_style(style).with_message(what.to_owned());
    // The first step may be long.
    bar.tick();
    Ok(bar)
}

/// The result of a command that ran to its end.
pub struct Summary {
    /// For people.
    pub text: String,
    /// For `--json`.
    pub json: serde_json::Value,
    /// Whether there are warnings, reviews or differences, which make the exit status 1.
    pub needs_attention: bool,
}

impl Summary {
    /// Several steps as one result; in JSON, each is under its name.
    pub fn of_steps(steps: Vec<(&str, Self)>) -> Self {
        Self {
            text: steps.iter().map(|(_, step)| step.text.as_str()).collect::<Vec<_>>().join("\n"),
            needs_attention: steps.iter().any(|(_, step)| step.needs_attention),
            json: steps.into_iter().map(|(name, step)| (name, step.json)).collect(),
        }
    }
}

/// Notes a warning as shown, and tells whether it is new. The steps of `run` come across the same ones.
pub fn is_new(warning: &str) -> bool {
    static SHOWN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    SHOWN.lock().map_or(true, |mut shown| shown.insert(warning.to_owned()))
}

/// Ids, file names and cells must not steer the terminal.
pub fn printable(text: impl Display) -> String {
    text.to_string().replace(|letter: char| letter.is_control() && !matches!(letter, '\n' | '\t'), " ")
}

/// PowerShell reads a program's output in a code page of its own. JSON in ASCII means the same in each.
pub fn printable_json(json: String) -> String {
    if cfg!(windows) { in_ascii(&json) } else { json }
}

fn in_ascii(json: &str) -> String {
    let mut ascii = String::new();
    for unit in json.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii() => ascii.push(byte.into()),
            _ => ascii += &format!("\\u{unit:04x}"),
        }
    }
    ascii
}

/// Prints a line on standard error.
pub fn tell(line: impl Display) {
    // Unlike `eprintln!`, this does not panic if nobody reads it.
    writeln!(io::stderr(), "{}", printable(line)).ok();
}

/// Prints a warning, once.
pub fn warn(warning: impl Display) {
    if is_new(&warning.to_string()) {
        tell(format_args!("warning: {warning}"));
    }
}

/// A cell's text must not break a list.
pub fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// The first few items, each on an indented line of its own. `whole_list` says where the rest is.
pub fn listed(items: impl ExactSizeIterator<Item = String>, whole_list: &str) -> String {
    const MOST_LISTED: usize = 20;
    let more = items.len().saturating_sub(MOST_LISTED);
    let rest = (more > 0).then(|| format!("and {more} more: see {whole_list}"));
    items.take(MOST_LISTED).chain(rest).map(|item| format!("\n  {item}")).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn json_in_ascii_has_the_escapes_of_rfc_8259() {
        assert_eq!(super::in_ascii(r#"{"ä": "\\€𝄞"}"#), r#"{"\u00e4": "\\\u20ac\ud834\udd1e"}"#);
    }
}
