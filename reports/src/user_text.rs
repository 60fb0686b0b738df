//! Text that researchers and participants typed, made fit to show. CSV and JSON keep it as it is.

/// Text that a page or a figure can afford to show many times. The middle goes, since names differ at their ends.
pub(crate) fn clipped(text: &str) -> String {
    const HEAD: usize = 400;
    const TAIL: usize = 100;
    match (text.char_indices().nth(HEAD), text.char_indices().nth_back(TAIL - 1)) {
        (Some((from, _)), Some((to, _))) if from < to => format!("{}…{}", &text[..from], &text[to..]),
        _ => text.to_owned(),
    }
}

/// Without the characters that XML forbids, which become spaces, and without those that
/// could reverse the words and numbers that follow the text. Right-to-left scripts need neither.
pub(crate) fn one_line(text: &str) -> String {
    let printable = |c: char| match c {
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => None,
        '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}' => Some(' '),
        _ => Some(if c.is_control() { ' ' } else { c }),
    };
    text.chars().filter_map(printable).collect()
}

/// [`one_line`] for each line of a page.
pub(crate) fn in_page(html: &str) -> String {
    Vec::from_iter(html.split('\n').map(one_line)).join("\n")
}
