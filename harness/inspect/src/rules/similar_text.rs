//! A text that occurs once, and differs only slightly from another.
//!
//! Letter case and spaces count. SIF also compares with cells without text, and so reports labels of one character.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, de::Error};
use sheetlab_model::{Severity, Value};
use sheetlab_workbook::CellRef;

use super::{Complaint, Guide, Inspected, Rule, near_texts::Nearness, quoted};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SimilarText {
    /// The most characters that are added, removed or replaced: 1, 2 or 3.
    #[serde(deserialize_with = "small_distance")]
    max_distance: u8,
    /// Texts pass if they differ in punctuation, a number or a word of up to four letters, like "Plan A" and "Plan B".
    skip_series: bool,
}

/// The search grows exponentially with the distance.
fn small_distance<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u8, D::Error> {
    let distance = u8::deserialize(deserializer)?;
    if (1..=3).contains(&distance) { Ok(distance) } else { Err(D::Error::custom("it must be 1, 2 or 3")) }
}

impl SimilarText {
    pub const SIF: Self = Self { max_distance: 1, skip_series: false };
}

/// Whether the words in which two texts differ hold a digit or are all short, or only their punctuation differs.
fn are_of_a_series(a: &str, b: &str) -> bool {
    const LONGEST_CODE: usize = 4;
    fn words(text: &str) -> impl Iterator<Item = &str> {
        text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty())
    }
    let differing: Vec<_> = words(a).zip(words(b)).filter(|(a, b)| a != b).flat_map(<[_; 2]>::from).collect();
    if differing.is_empty() {
        return !a.split_whitespace().eq(b.split_whitespace());
    }
    differing.iter().any(|word| word.contains(char::is_numeric))
        || differing.iter().all(|word| word.chars().count() <= LONGEST_CODE)
}

impl Rule for SimilarText {
    const SEVERITY: Severity = Severity::Note;
    const GUIDE: Guide = Guide {
        title: "Possible typing mistake",
        explanation: "Two texts are almost the same. If they should be equal, lookups and counts will miss one of them.",
        advice: "Compare the two, spaces included, and correct the one that is wrong.",
    };

    fn recommended() -> Self {
        Self { skip_series: true, ..Self::SIF }
    }

    fn check(&self, inspected: &Inspected) -> Vec<Complaint> {
        // Each text with its first cell and its count.
        let mut texts = FxHashMap::default();
        for (at, value) in inspected.values() {
            if let Value::Text(text) = value
                && !text.is_empty()
            {
                texts.entry(&**text).or_insert((at, 0)).1 += 1;
            }
        }
        let (texts, places): (Vec<&str>, Vec<(CellRef, usize)>) = texts.into_iter().unzip();
        // A single edit within a number makes a series, and a list of ids has dozens for each of them.
        let nearness = Nearness {
            distance: self.max_distance,
            keeps_numbers: self.skip_series && self.max_distance == 1,
        };
        let accepts =
            |text: usize, other: usize| !(self.skip_series && are_of_a_series(texts[text], texts[other]));
        let complaint = |(text, other): (usize, Option<usize>)| {
            let (cell, other) = (places[text].0, other?);
            let place = inspected.name(places[other].0.into(), cell);
            let [text, other] = [text, other].map(|index| quoted(texts[index]));
            Some(Complaint::new(cell, format!("{text} is almost the same as {other} in {place}.")))
        };
        let others = nearness.others(&texts, |text| places[text].1 == 1, accepts);
        others.into_iter().enumerate().filter_map(complaint).collect()
    }
}
