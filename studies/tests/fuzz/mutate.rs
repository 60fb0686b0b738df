//! Small changes that keep most of a text's structure.

use std::{collections::BTreeSet, ops::Range, sync::LazyLock};

use rand::{
    RngExt,
    seq::{IndexedRandom, IteratorRandom},
};
use regex::Regex;

use crate::Rng;

const NUMBERS: &str = "0 1 2 -1 0.5 -0 60 61 255 256 16384 16385 32768 65536 1048576 1048577 2958466 2147483647 \
    -2147483648 2147483648 4294967295 4294967296 9223372036854775807 18446744073709551615 1e15 1e308 -1e308 1e-320 \
    1e999 nan inf";
const EDGES: &str = "0 255 1048576 2147483647 4294967295 9223372036854775807 18446744073709551615 1e308";
const CELLS: &str =
    "A1 B2 A0 XFD1 A1048576 XFD1048576 XFE1 $A$1 B9:A1 A:A 1:1 A1:A1 XFD1048575:XFD1048576 #REF!";
const ODDITIES: [&str; 30] = [
    "", " ", "\n", "\r", "\t", "\0", "\"", "'", "''", ",", ";", ".", ":", "!", "=", "-", "%", "(", ")", "[",
    "]", "\\", "é", "ß", "İ", "😀", "\u{a0}", "\u{feff}", "_x000D_", "&#xD800;",
];

static TOKEN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?s)\w+|.").unwrap());
static NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\b[0-9]+(\.[0-9]+)?\b").unwrap());
static CELL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$?\b[A-Z]\$?[0-9]+(:\$?[A-Z]\$?[0-9]+)?").unwrap());
static KEYED_NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(\w+(?:="|>|":| = ))[0-9][0-9.]*"#).unwrap());
/// A value in quotes, or between two tags.
static VALUE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#""([^"\n]*)"|>([^<]+)<"#).unwrap());
/// An attribute, a cell or an innermost element of XML, or a line of anything else.
static UNIT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"<c r[^>]*[^/]>.*?</c>|<\w+ [^<>]*/>|<\w+[^<>]*>[^<]*</\w+>| \w+="[^"]*"|(?m)^[^<\n]*\n"#)
        .unwrap()
});

pub fn word(rng: &mut Rng, words: &'static str) -> &'static str {
    Vec::from_iter(words.split_whitespace()).choose(rng).unwrap()
}

pub fn number(rng: &mut Rng) -> &'static str {
    word(rng, NUMBERS)
}

fn any(rng: &mut Rng, pattern: &Regex, text: &str) -> Range<usize> {
    let inner = |found: regex::Captures| found.iter().flatten().last().unwrap().range();
    let spans: Vec<_> = if std::ptr::eq(pattern, &*VALUE) {
        pattern.captures_iter(text).map(inner).collect()
    } else {
        pattern.find_iter(text).map(|found| found.range()).collect()
    };
    spans.choose(rng).cloned().unwrap_or(0..0)
}

/// Gives one key the same extreme number everywhere. A rare key is as likely as a common one.
fn at_an_edge(rng: &mut Rng, text: &str) -> Option<String> {
    let keys = BTreeSet::from_iter(KEYED_NUMBER.captures_iter(text).map(|found| found[1].to_owned()));
    let (key, edge) = (keys.into_iter().choose(rng)?, word(rng, EDGES));
    let replace =
        |found: &regex::Captures| if found[1] == key { format!("{key}{edge}") } else { found[0].to_owned() };
    Some(KEYED_NUMBER.replace_all(text, replace).into_owned())
}

/// The text after one to three changes.
pub fn mutated(rng: &mut Rng, text: &str) -> String {
    if rng.random_bool(0.3)
        && let Some(text) = at_an_edge(rng, text)
    {
        return text;
    }
    let mut text = text.to_owned();
    for _ in 0..rng.random_range(1..=3) {
        let oddity = ODDITIES.choose(rng).unwrap().to_string();
        let (span, new) = match rng.random_range(0..12) {
            0..=2 => (any(rng, &NUMBER, &text), number(rng).to_owned()),
            3 | 4 => (any(rng, &CELL, &text), word(rng, CELLS).to_owned()),
            5 => (any(rng, &VALUE, &text), oddity),
            6 => (any(rng, &VALUE, &text), text[any(rng, &VALUE, &text)].to_owned()),
            7 => (any(rng, &UNIT, &text), String::new()),
            8 => {
                let at = any(rng, &UNIT, &text).start;
                (at..at, text[any(rng, &UNIT, &text)].to_owned())
            }
            9 => (any(rng, &TOKEN, &text), oddity),
            10 => (any(rng, &TOKEN, &text), text[any(rng, &TOKEN, &text)].to_owned()),
            _ => {
                let span = any(rng, &VALUE, &text);
                let inside = any(rng, &TOKEN, &text[span.clone()]).end + span.start;
                (inside..inside, oddity)
            }
        };
        text.replace_range(span, &new);
    }
    text
}
