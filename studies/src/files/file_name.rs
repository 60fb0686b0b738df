//! Users' text as the name of a file, which must stay in its folder and work on Windows, macOS and Linux alike.

use crate::files::hash::sha256;

/// File systems allow 255, and an extension or a hash may follow.
const MAX_BYTES: usize = 200;

const FORBIDDEN: &str = r#"/\:*?"<>|"#;

/// On Windows, `CON` or `nul.xlsx` is a device, in any folder.
fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or_else(|| stem.strip_prefix("LPT"));
    ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&stem.as_str())
        || port.is_some_and(|number| number.chars().count() == 1 && number.starts_with(char::is_numeric))
}

/// What to change, unless the text can name a file or folder as it is.
pub fn objection(name: &str) -> Option<&'static str> {
    if name.contains(|letter: char| letter.is_control() || FORBIDDEN.contains(letter)) {
        Some(r#"leave out / \ : * ? " < > |"#)
    } else if name.starts_with('.') || name.ends_with(['.', ' ']) {
        Some("neither start nor end it with a dot")
    } else if is_device(name) {
        Some("choose a name that Windows does not keep for a device")
    } else if name.len() > MAX_BYTES {
        Some("shorten it")
    } else {
        None
    }
}

/// The text with `_` for all but letters, digits and the characters in `kept`. A long one ends in a hash instead.
pub fn of(text: &str, kept: &str) -> String {
    let mut name = text.replace(|letter: char| !letter.is_alphanumeric() && !kept.contains(letter), "_");
    if name.starts_with('.') || is_device(&name) {
        name.insert(0, '_');
    }
    if name.ends_with(['.', ' ']) {
        name.push('_');
    }
    if name.len() > MAX_BYTES {
        name.truncate(name.floor_char_boundary(MAX_BYTES / 2));
        name = format!("{name}-{}", &sha256(text.as_bytes())[..8]);
    }
    name
}
