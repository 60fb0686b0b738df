//! Finds a text within a small Levenshtein distance of another, without comparing every pair.
//!
//! A sorted list serves as a trie. One half of a text has at most half of the edits, so the search runs
//! once from each end, and branches little near the root.

/// The characters in the order of the search, and the text's place in the list.
type Entry<'a> = (&'a [char], usize);

#[derive(Clone, Copy)]
pub(super) struct Nearness {
    /// The most edits.
    pub distance: u8,
    /// Whether to pass over edits that put a digit in place of a digit, or before one.
    pub keeps_numbers: bool,
}

impl Nearness {
    /// For each of the distinct texts that is `wanted`, another that is near it and that it accepts. Texts are given
    /// by their places.
    pub fn others(
        self,
        texts: &[&str],
        is_wanted: impl Fn(usize) -> bool,
        accepts: impl Fn(usize, usize) -> bool,
    ) -> Vec<Option<usize>> {
        let mut found = vec![None; texts.len()];
        let mut letters = Vec::from_iter(texts.iter().map(|text| Vec::from_iter(text.chars())));
        for _ in ["forwards", "backwards"] {
            let mut all: Vec<Entry> = letters.iter().map(Vec::as_slice).zip(0..).collect();
            all.sort_unstable();
            // In this order, each search mostly passes the entries of the one before, which are still in the cache.
            for &(own, text) in all.iter().filter(|&&(_, text)| is_wanted(text)) {
                found[text] = found[text]
                    .or_else(|| self.search(&all, own, |other| other != text && accepts(text, other)));
            }
            letters.iter_mut().for_each(|letters| letters.reverse());
        }
        found
    }

    fn search(self, all: &[Entry], letters: &[char], accept: impl Fn(usize) -> bool) -> Option<usize> {
        let Self { distance, keeps_numbers } = self;
        let start = &letters[..if distance == 1 { letters.len() / 2 } else { 0 }];
        let all = &all[all.partition_point(|entry| entry.0 < start)..];
        let all = &all[..all.partition_point(|entry| entry.0.starts_with(start))];
        // Entries that share their first `depth` characters, which `edits` edits make of the first `used` letters.
        let mut waiting = vec![(all, start.len(), start.len(), 0)];
        while let Some((entries, depth, used, edits)) = waiting.pop() {
            let rest = &letters[used..];
            if edits > 0
                && let Ok(index) = entries.binary_search_by(|entry| entry.0[depth..].cmp(rest))
                && accept(entries[index].1)
            {
                return Some(entries[index].1);
            }
            if edits == distance || matches!(entries, [(only, _)] if *only == letters) {
                continue;
            }
            let may_edit = used >= letters.len() / 2 || edits < distance / 2;
            if may_edit && !rest.is_empty() {
                waiting.push((entries, depth, used + 1, edits + 1));
            }
            let skipped = |entry: &Entry| {
                if may_edit { entry.0.len() == depth } else { entry.0.get(depth) < rest.first() }
            };
            let kept_digit = rest.first().copied().filter(|own| keeps_numbers && own.is_ascii_digit());
            let mut longer = &entries[entries.partition_point(skipped)..];
            while let Some(letter) = longer.first().map(|entry| entry.0[depth]) {
                if let Some(own) = kept_digit.filter(|&own| own != letter && letter.is_ascii_digit()) {
                    let passed = |next: char| if letter < own { next < own } else { next <= '9' };
                    longer = &longer[longer.partition_point(|entry| passed(entry.0[depth]))..];
                    continue;
                }
                let (branch, others) =
                    longer.split_at(longer.partition_point(|entry| entry.0[depth] == letter));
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
        let texts = Vec::from_iter(texts.iter().map(String::as_str));
        for (distance, b) in (1..=3).flat_map(|distance| (0..texts.len()).map(move |b| (distance, b))) {
            let found =
                Nearness { distance, keeps_numbers: false }.others(&texts, |_| true, |_, other| other == b);
            for (a, found) in texts.iter().zip(found) {
                let expected = (1..=distance.into()).contains(&strsim::levenshtein(a, texts[b]));
                assert_eq!(found.is_some(), expected, "{a} {} {distance}", texts[b]);
            }
        }
    }

    #[test]
    fn keeping_numbers_passes_over_other_digits_alone() {
        let texts = ["Lot 15", "Lot 25", "Lot 16", "Lot 14", "Lot 1S", "Box 47", "Box 4.7"];
        let found = Nearness { distance: 1, keeps_numbers: true }.others(&texts, |_| true, |_, _| true);
        assert_eq!([0, 1, 5, 6].map(|text| found[text]), [Some(4), None, Some(6), Some(5)]);
    }
}
