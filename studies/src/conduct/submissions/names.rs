//! People's names, as paths and workbooks spell them.

use std::collections::{BTreeSet, HashMap};

use deunicode::deunicode;

const MOST_WORDS: usize = 8;

/// A name without accents, letter case, spaces and punctuation.
pub fn name_key(name: &str) -> String {
    plain_words(name).concat()
}

/// The words of a text, without accents and letter case.
pub fn plain_words(text: &str) -> Vec<String> {
    let text = deunicode(text).to_lowercase();
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// A name as it is typed on a keyboard without its letters.
pub fn written_out(name: &str) -> String {
    let name = name.to_lowercase().replace('\u{308}', "e");
    name.replace('ä', "ae").replace(['ö', 'ø'], "oe").replace('ü', "ue").replace('å', "aa")
}

/// Everyone's name. A person is a number.
#[derive(Default)]
pub struct Names {
    whole: HashMap<String, BTreeSet<usize>>,
    parts: HashMap<String, BTreeSet<usize>>,
}

impl Names {
    /// Knows the name with either part first, and with an umlaut folded, written out or dropped.
    pub fn add(&mut self, name: &str, person: usize) {
        let spellings = [name.to_owned(), written_out(name), name.chars().filter(char::is_ascii).collect()];
        for spelling in &spellings {
            let parts: Vec<_> = spelling.split([' ', ',']).map(name_key).collect();
            let keys = (0..parts.len()).map(|at| parts[at..].concat() + &parts[..at].concat());
            for key in keys.filter(|key| !key.is_empty()) {
                self.whole.entry(key).or_default().insert(person);
            }
        }
        for part in spellings[..2].iter().flat_map(|spelling| plain_words(spelling)) {
            self.parts.entry(part).or_default().insert(person);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.whole.is_empty()
    }

    /// Those who have just this name.
    pub fn called(&self, name: &str) -> Option<BTreeSet<usize>> {
        self.whole.get(&name_key(name)).cloned()
    }

    /// Those who have this name or else, as a course system may add middle names, its first and last words.
    pub fn meant_by(&self, name: &str) -> Option<BTreeSet<usize>> {
        self.called(name).or_else(|| {
            let words = Vec::from_iter(name.split_whitespace().take(MOST_WORDS));
            let gaps =
                (1..words.len()).flat_map(|start| (start + 1..words.len()).map(move |end| (start, end)));
            let shortened = gaps
                .filter_map(|(start, end)| self.called(&[&words[..start], &words[end..]].concat().concat()));
            let mut people = BTreeSet::from_iter(shortened.flatten());
            if people.is_empty() {
                return None;
            }
            // Juan Garcia Lopez may be Juan Garcia as well as Juan Lopez.
            people.extend(self.within(name).into_iter().flatten());
            Some(people)
        })
    }

    /// The bearers of each whole name in a text. A name inside a longer one does not count.
    pub fn within(&self, text: &str) -> Vec<&BTreeSet<usize>> {
        let (words, mut found, mut covered) = (plain_words(text), Vec::new(), 0);
        for start in 0..words.len() {
            let mut ends = (start.max(covered) + 1..=words.len().min(start + MOST_WORDS)).rev();
            if let Some((end, bearers)) =
                ends.find_map(|end| Some((end, self.whole.get(&words[start..end].concat())?)))
            {
                found.push(bearers);
                covered = end;
            }
        }
        found
    }

    /// Those whose names share the most words with a text. Words as short as `de` tell nothing.
    pub fn nearest(&self, text: &str) -> Vec<usize> {
        let words = BTreeSet::from_iter(plain_words(text).into_iter().filter(|word| word.len() > 2));
        let hits = Vec::from_iter(words.iter().filter_map(|word| self.parts.get(word)).flatten().copied());
        let count = |person: &usize| hits.iter().filter(|hit| *hit == person).count();
        let most = hits.iter().map(count).max();
        BTreeSet::from_iter(hits.iter().copied().filter(|hit| Some(count(hit)) == most)).into_iter().collect()
    }

    /// Whether a name of several words is this person's and nobody else's, with a part left out.
    pub fn is_short_for(&self, name: &str, person: usize) -> bool {
        let words = plain_words(name);
        let is_theirs = |word| self.parts.get(word).is_some_and(|bearers| bearers.contains(&person));
        words.len() > 1 && words.iter().all(is_theirs) && self.nearest(name) == [person]
    }
}
