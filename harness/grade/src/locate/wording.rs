//! How alike two labels are, in any language.

use std::{
    hash::{BuildHasher, Hash, Hasher},
    sync::Arc,
};

use rustc_hash::FxBuildHasher;

use super::glossary::{Meaning, spelt_out};

/// A label reduced to its words: lower case, Latin letters, no punctuation.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Wording {
    /// Labels are looked up many times, and some are whole paragraphs.
    hash: u64,
    text: Arc<str>,
}

impl Hash for Wording {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

/// A wording taken apart, to be compared with many others.
pub(super) struct Words<'a> {
    whole: &'a Wording,
    has_digits: bool,
    /// Its length without spaces.
    letters: usize,
    words: Vec<Word<'a>>,
}

struct Word<'a> {
    text: &'a str,
    meaning: Option<Meaning>,
    /// A bit for each letter that it has.
    alphabet: u32,
}

/// The result of comparing two labels.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Likeness {
    /// From 0 for nothing in common to 1 for the same words.
    pub score: f64,
    /// One label says all that the other does. "Cost per day" and "Cost per year" are alike, but disagree.
    pub agrees: bool,
}

impl Wording {
    /// `None` for text without a word, such as a colon or a row of dashes.
    pub fn new(text: &str) -> Option<Self> {
        let may_have_sign = !text.is_ascii() || text.contains('#');
        let spelt = (may_have_sign && text.split(' ').any(|word| spelt_out(word) != word))
            .then(|| Vec::from_iter(text.split(' ').map(spelt_out)).join(" "));
        let latin = deunicode::deunicode_with_tofu_cow(spelt.as_deref().unwrap_or(text), "");
        let bytes = latin.as_bytes();
        let mut words = String::with_capacity(bytes.len());
        let mut previous = b' ';
        for (index, &byte) in bytes.iter().enumerate() {
            if separates_thousands(bytes, index) {
                continue;
            }
            // These signs carry meaning: "< 1000" is not "> 1000".
            let class = match byte {
                b'0'..=b'9' => b'0',
                b'<' | b'>' | b'%' => byte,
                _ if byte.is_ascii_alphabetic() => b'a',
                _ => b' ',
            };
            if class != b' ' {
                if class != previous && !words.is_empty() {
                    words.push(' ');
                }
                words.push(char::from(byte.to_ascii_lowercase()));
            }
            previous = class;
        }
        (!words.is_empty()).then(|| Self { hash: FxBuildHasher.hash_one(&words), text: words.into() })
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.text.split(' ')
    }

    pub fn parts(&self) -> Words<'_> {
        let word = |text| Word {
            text,
            meaning: Meaning::of(text),
            alphabet: text.bytes().fold(0, |alphabet, letter| alphabet | 1 << (letter % 32)),
        };
        Words {
            whole: self,
            has_digits: self.text.bytes().any(|byte| byte.is_ascii_digit()),
            letters: self.text.bytes().filter(|&byte| byte != b' ').count(),
            words: self.words().take(MOST_WORDS).map(word).collect(),
        }
    }

    pub fn compare(&self, other: &Self) -> Likeness {
        if self == other { SAME } else { self.parts().compare(&other.parts()) }
    }
}

const SAME: Likeness = Likeness { score: 1.0, agrees: true };

impl Words<'_> {
    pub fn compare(&self, other: &Self) -> Likeness {
        if self.whole == other.whole {
            return SAME;
        }
        let letters = |words: &Self| words.whole.words().flat_map(str::bytes);
        if !self.has_digits && self.letters == other.letters && letters(self).eq(letters(other)) {
            return Likeness { score: 0.95, agrees: true };
        }
        let (ours, theirs) = (self.found_in(other), other.found_in(self));
        let score = (ours.found + theirs.found) / (ours.total + theirs.total);
        Likeness { score: score.min(0.95), agrees: ours.complete || theirs.complete }
    }

    fn found_in(&self, other: &Self) -> Coverage {
        let mut coverage = Coverage { found: 0.0, total: 0.0, complete: true };
        for word @ &Word { text, meaning, .. } in &self.words {
            let likeness = |theirs: &Word| {
                let synonym = meaning.is_some() && meaning == theirs.meaning;
                word_likeness(word, theirs).max(SYNONYM * f64::from(synonym))
            };
            let best = other.words.iter().map(likeness).fold(0.0, f64::max);
            // Short words are mostly fillers, but a number is never one.
            let weight = match meaning {
                Some(meaning) if meaning.is_calculation() => 8,
                _ if is_number(text) => 6,
                _ => text.len().clamp(2, 6),
            } as f64;
            coverage.found += weight * best;
            coverage.total += weight;
            coverage.complete &= best > 0.0;
        }
        coverage
    }
}

/// A longer text is a note, and its start is enough to compare it by.
const MOST_WORDS: usize = 16;

/// The likeness of two words that the glossary lists together.
const SYNONYM: f64 = 0.9;

struct Coverage {
    found: f64,
    total: f64,
    complete: bool,
}

fn separates_thousands(bytes: &[u8], index: usize) -> bool {
    matches!(bytes[index], b',' | b'.' | b'\'')
        && index > 0
        && bytes[index - 1].is_ascii_digit()
        && bytes[index + 1..].iter().take_while(|byte| byte.is_ascii_digit()).count() == 3
}

fn is_number(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_digit())
}

fn word_likeness(a: &Word, b: &Word) -> f64 {
    let (short, long) = if a.text.len() <= b.text.len() { (a, b) } else { (b, a) };
    let foreign_letters = short.alphabet & !long.alphabet;
    // Words that start differently are only alike if one holds the other.
    if foreign_letters != 0 && a.text.as_bytes()[0] != b.text.as_bytes()[0] {
        return 0.0;
    }
    let (a, b, short, long) = (a.text, b.text, short.text, long.text);
    if a == b {
        return 1.0;
    }
    if short.len() < 3 || long.len() > 40 || is_number(a) || is_number(b) {
        return 0.0;
    }
    // Opposites tend to differ at the start (internal, external), and slips do not.
    let stem = a.bytes().zip(b.bytes()).take_while(|(x, y)| x == y).count();
    let mut letters = long.bytes();
    let abbreviates = stem > 0 && short.bytes().all(|letter| letters.any(|other| other == letter));
    if stem > 0 && foreign_letters.count_ones() <= 2 && is_misspelling(short, long, abbreviates) {
        0.9
    } else if stem == short.len() {
        0.8
    } else if (abbreviates && short.len() <= 4 && !short[1..].contains(['a', 'e', 'i', 'o', 'u']))
        || (short.len() >= 4 && long.contains(short))
    {
        0.7
    } else if stem >= 5 {
        0.6
    } else {
        0.0
    }
}

/// In a short word another letter makes another word (Juni, Juli); a lost or swapped one does not.
fn is_misspelling(short: &str, long: &str, only_omits: bool) -> bool {
    let allowed = if long.len() >= 9 { 2 } else { 1 };
    long.len() - short.len() <= allowed
        && strsim::osa_distance(short, long) <= allowed
        && (long.len() >= 5 || only_omits || short.bytes().all(|letter| long.as_bytes().contains(&letter)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn compare(a: &str, b: &str) -> Likeness {
        Wording::new(a).unwrap().compare(&Wording::new(b).unwrap())
    }

    #[test]
    fn case_punctuation_and_accents_do_not_count() {
        for (a, b) in
            [("Sum:", " SUM"), ("Number_Failed", "number\nfailed"), ("Mínimo", "minimo"), ("1,000", "1000")]
        {
            assert_eq!(compare(a, b).score, 1.0, "{a} and {b}");
        }
        assert_eq!(Wording::new(" -- : "), None);
    }

    #[test]
    fn slips_abbreviations_and_compounds_agree() {
        for (a, b) in [
            ("Texts network-internal", "Txts netwrok-internal"),
            ("Texts network-internal", "Internal texts"),
            ("Average", "avg"),
            ("Mean order amount", "Average"),
            ("Standard deviation", "St. Dev"),
            ("Durchschnittliche Jahreskosten", "Mittelwert"),
            ("Number of orders", "# orders"),
            ("Kosten", "Gesamtkosten"),
            ("1000 to 4999", "1000-4999"),
            ("Итого за месяц", "итого за мсяц"),
            ("月額合計", "合計"),
        ] {
            let likeness = compare(a, b);
            assert!(likeness.agrees && likeness.score >= 0.5, "{a} and {b}: {likeness:?}");
        }
    }

    #[test]
    fn opposites_and_other_numbers_disagree() {
        for (a, b) in [
            ("internal", "external"),
            ("Minimum", "Maximum"),
            ("Min", "Median"),
            ("Mean", "Median"),
            ("Juni", "Juli"),
            ("Q3", "Q4"),
            ("< 1000", "> 1000"),
            ("1000 to 4999", "10000 to 14999"),
            ("Cost per day", "Cost per year"),
        ] {
            assert!(!compare(a, b).agrees, "{a} and {b}");
        }
    }
}
