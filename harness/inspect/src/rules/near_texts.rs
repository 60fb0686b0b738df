//! Finds a text within a small Levenshtein distance of another, without comparing every pair.
//!
//! A sorted list serves as a trie. One half of a text has at most half of the edits, so the search runs
//! once from each end, and branches little near the root.

pub(super) struct NearTexts<'a> {
    forwards: Vec<Entry<'a>>,
    backwards: Vec<Entry<'a>>,
}

/// The characters in the order of the search, and the text.
type Entry<'a> = (Vec<char>, &'a str);

impl<'a> NearTexts<'a> {
    pub fn new(texts: impl Iterator<Item = &'a str>) -> Self {
        let (mut forwards, mut backwards): (Vec<Entry>, Vec<Entry>) =
            texts.map(|text| ((text.chars().collect(), text), (text.chars().rev().collect(), text))).unzip();
        forwards.sort_unstable();
        backwards.sort_unstable();
        Self { forwards, backwards }
    }

    /// Another text that is at most `distance` edits away, and is accepted.
    pub fn find(&self, text: &str, distance: u8, accept: impl Fn(&str) -> bool) -> Option<&'a str> {
        let accept = |other: &str| other != text && accept(other);
        let mut letters: Vec<_> = text.chars().collect();
        search(&self.forwards, &letters, distance, accept).or_else(|| {
            letters.reverse();
            search(&self.backwards, &letters, distance, accept)
        })
    }
}

fn search<'a>(
    all: &[Entry<'a>],
    letters: &[char],
    distance: u8,
    accept: impl Fn(&str) -> bool,
) -> Option<&'a str> {
    // Entries that share their first `depth` characters, which `edits` edits make of the first `used` letters.
    let mut waiting = vec![(all, 0, 0, 0)];
    while let Some((entries, depth, used, edits)) = waiting.pop() {
        let rest = &letters[used..];
        if let Ok(index) = entries.binary_search_by(|entry| entry.0[depth..].cmp(rest))
            && accept(entries[index].1)
        {
            return Some(entries[index].1);
        }
        if edits == distance || matches!(entries, [(only, _)] if only == letters) {
            continue;
        }
        let may_edit = used >= letters.len() / 2 || edits < distance / 2;
        if may_edit && !rest.is_empty() {
            waiting.push((entries, depth, used + 1, edits + 1));
        }
        let skipped =
            |entry: &Entry| if may_edit { entry.0.len() == depth } else { entry.0.get(depth) < rest.first() };
        let mut longer = &entries[entries.partition_point(skipped)..];
        while let Some(letter) = longer.first().map(|entry| entry.0[depth]) {
            let (branch, others) = longer.split_at(longer.partition_point(|entry| entry.0[depth] == letter));
            match rest.first() {
                Some(&own) if own == letter => waiting.push((branch, depth + 1, used + 1, edits)),
                Some(_) if may_edit => waiting.push((branch, depth + 1, used + 1, edits + 1)),
                _ => {}
            }
            if !may_edit {
                break;
            }
            waiting.push((branch, depth + 1, used, edits + 1));
            longer = others;
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn every_pair_is_judged_as_by_the_plain_distance() {
        let (mut texts, mut level) = (BTreeSet::new(), vec![String::new()]);
        for _ in 0..5 {
            level = level
                .iter()
                .flat_map(|text| ['a', 'b', 'é'].map(|letter| format!("{text}{letter}")))
                .collect();
            texts.extend(level.iter().step_by(7).cloned());
        }
        let near = NearTexts::new(texts.iter().map(String::as_str));
        for distance in 1..=3 {
            for (a, b) in texts.iter().flat_map(|a| texts.iter().map(move |b| (a, b))) {
                let expected = (1..=distance.into()).contains(&strsim::levenshtein(a, b));
                assert_eq!(
                    near.find(a, distance, |other| other == b).is_some(),
                    expected,
                    "{a} {b} {distance}"
                );
            }
        }
    }
}
