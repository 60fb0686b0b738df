//! Finds participants' ids in a path.
//!
//! Paths are full of short numbers: dates, weeks, tasks, groups. So such a number is an id for certain only
//! where it is a whole name, as in `12.xlsx`, or is called one, as in `participant 12`.

use std::{
    collections::{BTreeSet, HashMap},
    sync::LazyLock,
};

use regex::Regex;
use sheetlab_model::ParticipantId;
use unicode_normalization::UnicodeNormalization;

use super::{
    names::{name_key, plain_words},
    systems::pattern,
};

/// A number as long as a student number is in no path by chance.
const TELLING_DIGITS: usize = 5;
/// After these words, a number is a person's.
const PERSON_WORDS: &str =
    "id|participant|participante|student|subject|teilnehmer|teilnehmerin|proband|vp|tn|etudiant";
const TEAM_WORDS: &str = "group|team|gruppe|groupe|equipe|grupo|equipo|gruppo|groep|grupa|grupp";
/// After these, and after those for a team, it counts something else.
const COUNTING_WORDS: &str = "week|task|exercise|assignment|sheet|part|version|v|draft|copy|attempt|session|day|lab|\
    woche|aufgabe|ubung|uebung|blatt|teil|kopie|versuch|semaine|exercice|copie|semana|tarea|ejercicio|copia";

fn is_among(words: &str, word: &str) -> bool {
    words.split('|').any(|known| known == word)
}

/// Whether an id could stand in a path by chance.
pub fn is_short_number(id: &str) -> bool {
    !id.contains(char::is_alphabetic) && id.matches(char::is_numeric).count() < TELLING_DIGITS
}

/// Whether a name is like `Group 1` or `Default group`.
pub fn is_team(name: &str) -> bool {
    plain_words(name).iter().any(|word| is_among(TEAM_WORDS, word.trim_end_matches(char::is_numeric)))
}

/// macOS often writes `ü` in a file's name as `u` and an accent, which would split the word.
pub fn words(text: &str) -> Vec<String> {
    String::from_iter(text.nfc())
        .split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

/// A name without its dates, its times and the `(2)` that a download adds.
fn without_counters(name: &str) -> String {
    static COUNTERS: LazyLock<Regex> = LazyLock::new(|| {
        let day = r"(19|20)\d\d[-_.]\d\d?[-_.]\d\d?|\d\d?[-_.]\d\d?[-_.](19|20)\d\d|\d\d?\.\d\d?\.\d\d";
        pattern(&format!(r"(^|\D)({day})([-_ T]\d\d([-_.:]\d\d){{1,2}})?($|\D)|\d\d?:\d\d|\(\d\d?\)$"))
    });
    COUNTERS.replace_all(name, " ").into_owned()
}

/// The people whose ids a path holds.
#[derive(Debug, Default)]
pub struct Found {
    pub certain: BTreeSet<usize>,
    /// Short numbers inside a longer name, each after the words that stand before it.
    pub possible: Vec<(Vec<String>, usize)>,
}

/// Ids by their words, so that `Ada Muster` is also found in `ada_muster`.
#[derive(Debug)]
pub struct IdIndex {
    by_words: HashMap<Vec<String>, Vec<usize>>,
    most_words: usize,
}

impl IdIndex {
    pub fn new(ids: &[ParticipantId]) -> Self {
        let mut by_words: HashMap<_, Vec<_>> = HashMap::new();
        for (number, id) in ids.iter().enumerate() {
            by_words.entry(words(id.as_str())).or_default().push(number);
        }
        Self { most_words: by_words.keys().map(Vec::len).max().unwrap_or_default(), by_words }
    }

    /// Those whose id is just these words.
    pub fn exactly(&self, words: &[String]) -> &[usize] {
        self.by_words.get(words).map_or(&[], Vec::as_slice)
    }

    /// `path` has no extension.
    pub fn find(&self, path: &str) -> Found {
        let (mut found, all) = (Found::default(), words(path));
        found.certain.extend(
            self.among(&all).filter(|(_, id, _)| !is_short_number(&id.concat())).map(|(.., person)| person),
        );
        for step in path.split('/') {
            let words = words(&without_counters(step));
            for (before, id, person) in self.among(&words).filter(|(_, id, _)| is_short_number(&id.concat()))
            {
                let label = before.last().map(|word| name_key(word)).unwrap_or_default();
                if id.len() == words.len() || is_among(PERSON_WORDS, &label) {
                    found.certain.insert(person);
                } else if !is_among(TEAM_WORDS, &label) && !is_among(COUNTING_WORDS, &label) {
                    found.possible.push((before.to_vec(), person));
                }
            }
        }
        found
    }

    /// The words before each id, its own, and whose it is. An id inside a longer one, like `Ann` in `Ann Lee`,
    /// does not count.
    fn among<'a>(&self, words: &'a [String]) -> impl Iterator<Item = (&'a [String], &'a [String], usize)> {
        let (mut ids, mut covered) = (Vec::new(), 0);
        for start in 0..words.len() {
            let mut ends = (start.max(covered) + 1..=words.len().min(start + self.most_words)).rev();
            if let Some((end, people)) =
                ends.find_map(|end| Some((end, self.by_words.get(&words[start..end])?)))
            {
                ids.extend(people.iter().map(|&person| (&words[..start], &words[start..end], person)));
                covered = end;
            }
        }
        ids.into_iter()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The certain ids, and then the possible ones with a question mark.
    fn owners(ids: &[&str], path: &str) -> Vec<String> {
        let found = IdIndex::new(&ids.iter().map(|&id| id.into()).collect::<Vec<_>>()).find(path);
        let possible = found.possible.iter().map(|&(_, owner)| format!("{}?", ids[owner]));
        found.certain.iter().map(|&owner| ids[owner].to_owned()).chain(possible).collect()
    }

    #[test]
    fn an_id_is_a_whole_word_of_the_path_in_any_case() {
        let ids = ["P1", "P12", "007"];
        assert_eq!(owners(&ids, "p12"), ["P12"]);
        assert_eq!(owners(&ids, "week 3/P1_final (2)/budget"), ["P1"]);
        assert_eq!(owners(&ids, "P1 with P12"), ["P1", "P12"]);
        for path in ["P123", "xP1", "7"] {
            assert!(owners(&ids, path).is_empty(), "{path}");
        }
    }

    #[test]
    fn a_longer_id_hides_the_one_inside_it() {
        let ids = ["Ann", "Ann Lee", "Lee"];
        assert_eq!(owners(&ids, "ann_lee_4711/a"), ["Ann Lee"]);
        assert_eq!(owners(&ids, "Lee and Ann"), ["Ann", "Lee"]);
    }

    #[test]
    fn a_short_number_inside_a_longer_name_is_no_certain_id() {
        let ids = ["2", "10", "12", "123456"];
        for (path, expected) in [
            ("12 (2)", &["12"][..]),
            ("week 2/12/budget", &["12"]),
            ("Participant_12 final", &["12"]),
            ("12_2026-10-02", &["12"]),
            ("budget 123456", &["123456"]),
            ("budget 12", &["12?"]),
            ("budget (2)", &[]),
            ("Gruppe 2/Übung 10", &[]),
            ("budget_2026-12-10-10-12-10", &[]),
            ("budget 2.10.2026", &[]),
        ] {
            assert_eq!(owners(&ids, path), expected, "{path}");
        }
    }
}
