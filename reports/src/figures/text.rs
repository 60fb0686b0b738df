//! Fitting text without knowing the reader's font.

/// A width in pixels that common sans-serif fonts stay within, the wide DejaVu Sans too.
pub(super) fn width(text: &str, size: f64) -> f64 {
    let ems = |c: char| match c {
        'i' | 'j' | 'l' | 'I' | ' ' | '\u{a0}' | '.' | ',' | ':' | ';' | '\'' => 0.34,
        'f' | 'r' | 't' | '(' | ')' | '-' => 0.42,
        'm' | 'w' | 'M' | 'W' | '%' | '@' | '…' | '—' | '\u{1100}'..='\u{1fff}' | '\u{2e80}'.. => 1.02,
        '=' | '<' | '>' | '+' | '−' | '&' | '#' => 0.84,
        c if c.is_uppercase() => 0.79,
        _ => 0.64,
    };
    text.chars().map(ems).sum::<f64>() * size
}

/// Lines that fit `room`, broken after a space, hyphen or underscore where there is one. No word is lost.
pub(super) fn wrap(text: &str, size: f64, room: f64) -> Vec<String> {
    // XML cannot hold control characters.
    let text = text.replace(char::is_control, " ");
    let mut lines = Vec::new();
    let mut line = String::new();
    for word in text.split_inclusive([' ', '-', '_', '/']) {
        if !line.is_empty() && width(&line, size) + width(word.trim_end(), size) > room {
            lines.push(std::mem::take(&mut line));
        }
        for c in word.chars() {
            if c != ' ' && !line.is_empty() && width(&format!("{line}{c}"), size) > room {
                lines.push(std::mem::take(&mut line));
            }
            line.push(c);
        }
    }
    lines.push(line);
    lines.iter().map(|line| line.trim().to_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapping_fits_the_room_and_loses_nothing() {
        let label =
            "Gruppe mit Tabellenkalkulationsqualitätssicherungsmaßnahmen und_ohne_Leerzeichen 試験条件";
        for room in [30.0, 90.0, 200.0] {
            let lines = wrap(label, 13.0, room);
            assert!(lines.iter().all(|line| width(line, 13.0) <= room), "{lines:?}");
            assert_eq!(lines.concat().replace(' ', ""), label.replace(' ', ""));
        }
    }
}
