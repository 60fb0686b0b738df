//! Splits a text into the words that names and ids are made of.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

use crate::conduct::submissions::plain_words;

/// From this length on, a run of hexadecimal digits is a hash, in which `ada` is chance.
const SHORTEST_HASH: usize = 12;
/// From here on, Unicode has the scripts that put no space between words.
const FIRST_IDEOGRAPH: char = '\u{2e80}';

pub struct Word {
    pub span: Range<usize>,
    /// Without accents and letter case.
    pub plain: String,
}

impl Word {
    pub fn is_number(&self) -> bool {
        self.plain.bytes().all(|byte| byte.is_ascii_digit())
    }
}

/// `AdaMuster2024` has three words.
pub fn words(text: &str) -> Vec<Word> {
    let is_letter = |letter: char| letter.is_alphanumeric() || is_combining_mark(letter);
    let is_break = |before: char, after: char| {
        !is_combining_mark(after)
            && (before.is_numeric() != after.is_numeric()
                || (before.is_lowercase() && after.is_uppercase())
                || before.max(after) >= FIRST_IDEOGRAPH)
    };
    let mut spans: Vec<Range<usize>> = Vec::new();
    for run in text.split(|letter| !is_letter(letter)).filter(|run| !is_hash(run)) {
        let (start, mut before) = (run.as_ptr().addr() - text.as_ptr().addr(), None);
        for (offset, letter) in run.char_indices() {
            let span = start + offset..start + offset + letter.len_utf8();
            match (spans.last_mut(), before.replace(letter)) {
                (Some(last), Some(before)) if !is_break(before, letter) => last.end = span.end,
                _ => spans.push(span),
            }
        }
    }
    let words = spans.into_iter().map(|span| Word { plain: plain_words(&text[span.clone()]).concat(), span });
    words.filter(|word| !word.plain.is_empty()).collect()
}

fn is_hash(run: &str) -> bool {
    run.len() >= SHORTEST_HASH
        && run.bytes().all(|byte| byte.is_ascii_hexdigit())
        && !run.bytes().all(|byte| byte.is_ascii_digit())
}

/// What a text is looked up by: its plain words, with spaces between them.
pub fn key<'a>(words: impl IntoIterator<Item = &'a Word>) -> String {
    Vec::from_iter(words.into_iter().map(|word| word.plain.as_str())).join(" ")
}
