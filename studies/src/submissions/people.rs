//! Tells from its path whose a file is.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;
use sheetlab_analysis::Table;
use sheetlab_model::ParticipantId;
use unicode_normalization::UnicodeNormalization;

use super::{
    is_workbook,
    names::Names,
    systems::{Export, Systems},
    without_extension,
};
use crate::study::{Participants, Study};

/// Everyone whom the study knows, by everything that a path may call them.
pub struct People {
    pub ids: Vec<ParticipantId>,
    index: IdIndex,
    pub names: Names,
    /// Without a table: the owner of each system account, and of each other workbook.
    derived: Option<HashMap<String, usize>>,
}

/// Further evidence may tell namesakes apart. Evidence that disagrees adds its people.
fn combine(known: BTreeSet<usize>, further: BTreeSet<usize>) -> BTreeSet<usize> {
    if !further.is_empty() && further.is_subset(&known) { further } else { &known | &further }
}

fn account_key(export: &Export) -> String {
    format!("/{}/{}", export.person, export.account)
}

impl People {
    /// The participants, and after them everyone else whom the study knows.
    pub fn listed(people: &Participants, study: &Study) -> Result<Self> {
        let ids = Vec::from_iter(people.ids.iter().chain(study.triage.outsiders()).cloned());
        let numbers: HashMap<_, _> = ids.iter().map(|id| Table::fold(id.as_str())).zip(0..).collect();
        let table = study.triage.table.as_ref().unwrap_or(&people.table);
        let columns = study.file_rules.names.iter().map(|column| table.texts(column.get_ref()));
        let columns = columns.collect::<Result<Vec<_>, _>>()?;
        let mut names = Names::default();
        for (row, id) in table.ids(&people.id_column)?.into_iter().enumerate() {
            let Some(&person) = numbers.get(&Table::fold(id)) else { continue };
            names.add(&Vec::from_iter(columns.iter().filter_map(|cells| cells[row])).join(" "), person);
            if id.contains(' ') {
                names.add(id, person);
            }
        }
        Ok(Self { index: IdIndex::new(&ids), ids, names, derived: None })
    }

    /// Each account of a course system is a participant, and so is each other workbook's stem.
    /// Namesakes are told apart by their account or their folder.
    pub fn derived(paths: &[&str], systems: &Systems) -> Self {
        let found = Vec::from_iter(paths.iter().filter_map(|&path| {
            let Some(export) = systems.read(path) else {
                let whole = without_extension(path);
                let stem = whole.rsplit('/').next().unwrap_or(whole);
                return is_workbook(path).then(|| (path.to_owned(), stem, whole.to_owned()));
            };
            Some((account_key(&export), export.person, format!("{}_{}", export.person, export.account)))
        }));
        let mut namesakes: HashMap<String, BTreeSet<String>> = HashMap::new();
        for (_, short, long) in &found {
            namesakes.entry(short.to_lowercase()).or_default().insert(long.to_lowercase());
        }
        let mut people: BTreeMap<String, (ParticipantId, Vec<String>)> = BTreeMap::new();
        for (key, short, long) in found {
            let id = if namesakes[&short.to_lowercase()].len() > 1 { &long } else { short }.trim();
            people.entry(id.to_lowercase()).or_insert_with(|| (id.into(), Vec::new())).1.push(key);
        }
        let (ids, keys): (Vec<_>, Vec<_>) = people.into_values().unzip();
        let owners =
            keys.into_iter().zip(0..).flat_map(|(keys, at)| keys.into_iter().map(move |key| (key, at)));
        Self { index: IdIndex::new(&ids), ids, names: Names::default(), derived: Some(owners.collect()) }
    }

    /// Everyone whom the path names.
    pub fn named_in(&self, path: &str, systems: &Systems) -> Vec<usize> {
        let export = systems.read(path);
        let key = export.as_ref().map_or(path.to_owned(), account_key);
        if let Some(&owner) = self.derived.as_ref().and_then(|owners| owners.get(&key)) {
            return vec![owner];
        }
        let Some(export) = export else {
            let path = without_extension(path);
            return self.with_names(path, self.index.named_in(path).into_iter().collect());
        };
        let by_id = self.index.among(&words(export.person)).into_iter().collect();
        let account = combine(self.called(&export), by_id);
        let mut own = BTreeSet::from_iter(self.index.named_in(without_extension(export.own)));
        // The 2 of `Task 2.xlsx` says nothing against the account that it came from.
        own.retain(|at| {
            account.is_empty()
                || account.contains(at)
                || self.ids[*at].as_str().chars().any(char::is_alphabetic)
        });
        self.with_names(without_extension(export.own), combine(account, own))
    }

    /// Adds the bearers of each name in `text`, unless one of them is `known` already.
    fn with_names(&self, text: &str, known: BTreeSet<usize>) -> Vec<usize> {
        let further = self.names.within(text).into_iter().filter(|bearers| bearers.is_disjoint(&known));
        BTreeSet::from_iter(further.flatten().chain(&known).copied()).into_iter().collect()
    }

    /// Those whom a path that names nobody may mean: by a part of their name, or by `P5` for `P05`.
    pub fn hinted_at(&self, path: &str, systems: &Systems) -> Vec<usize> {
        let text = systems.read(path).map_or(without_extension(path), |export| export.person);
        let unpadded = |word: &str| {
            let (letters, digits) =
                word.split_at(word.find(|c: char| c.is_ascii_digit()).filter(|&at| at > 0)?);
            Some(format!("{}{}", letters.to_lowercase(), digits.trim_start_matches('0')))
        };
        let typed = Vec::from_iter(words(text).iter().filter_map(|word| unpadded(word)));
        let by_id = (0..self.ids.len())
            .filter(|&at| unpadded(self.ids[at].as_str()).is_some_and(|id| typed.contains(&id)));
        BTreeSet::from_iter(by_id.chain(self.names.nearest(text))).into_iter().collect()
    }

    fn called(&self, export: &Export) -> BTreeSet<usize> {
        let person = export.person;
        let find = |name| self.names.called(name);
        // A login may hold underscores too, so the longest name that fits is taken.
        let before_login = || person.rmatch_indices('_').find_map(|(at, _)| find(&person[..at]));
        if export.has_login { before_login() } else { find(person) }.unwrap_or_default()
    }
}

/// macOS often writes `ü` in a file's name as `u` and an accent, which would split the word.
fn words(text: &str) -> Vec<String> {
    String::from_iter(text.nfc())
        .split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

/// Ids by their words, so that `Ada Muster` is also found in `ada_muster`.
#[derive(Debug)]
struct IdIndex {
    by_words: HashMap<Vec<String>, Vec<usize>>,
    most_words: usize,
}

impl IdIndex {
    fn new(ids: &[ParticipantId]) -> Self {
        let mut by_words: HashMap<_, Vec<_>> = HashMap::new();
        for (number, id) in ids.iter().enumerate() {
            by_words.entry(words(id.as_str())).or_default().push(number);
        }
        Self { most_words: by_words.keys().map(Vec::len).max().unwrap_or_default(), by_words }
    }

    /// The `(2)` that a download adds to a name does not make it participant 2's, if it names someone else.
    fn named_in(&self, path: &str) -> Vec<usize> {
        let counter = path.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
        let original = counter.filter(|(_, digits)| digits.len() == 1 && digits.parse::<u8>().is_ok());
        let owners = original.map(|(original, _)| self.among(&words(original)));
        owners.filter(|owners| !owners.is_empty()).unwrap_or_else(|| self.among(&words(path)))
    }

    /// An id inside a longer one, like `Ann` in `Ann Lee`, does not count.
    fn among(&self, words: &[String]) -> Vec<usize> {
        let (mut owners, mut covered) = (BTreeSet::new(), 0);
        for start in 0..words.len() {
            let mut ends = (start.max(covered) + 1..=words.len().min(start + self.most_words)).rev();
            if let Some((end, found)) =
                ends.find_map(|end| Some((end, self.by_words.get(&words[start..end])?)))
            {
                owners.extend(found);
                covered = end;
            }
        }
        owners.into_iter().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn owners(ids: &[&str], path: &str) -> Vec<String> {
        let index = IdIndex::new(&ids.iter().map(|&id| id.into()).collect::<Vec<_>>());
        index.named_in(without_extension(path)).into_iter().map(|owner| ids[owner].to_owned()).collect()
    }

    #[test]
    fn an_id_is_a_whole_word_of_the_path_in_any_case() {
        let ids = ["P1", "P12", "007"];
        assert_eq!(owners(&ids, "p12.XLSX"), ["P12"]);
        assert_eq!(owners(&ids, "week 3/P1_final (2)/budget.xlsx"), ["P1"]);
        assert_eq!(owners(&ids, "P1 with P12.xlsx"), ["P1", "P12"]);
        for path in ["P123.xlsx", "xP1.xlsx", "7.xlsx"] {
            assert!(owners(&ids, path).is_empty(), "{path}");
        }
    }

    #[test]
    fn a_longer_id_hides_the_one_inside_it() {
        let ids = ["Ann", "Ann Lee", "Lee"];
        assert_eq!(owners(&ids, "ann_lee_4711/a.xlsx"), ["Ann Lee"]);
        assert_eq!(owners(&ids, "Lee and Ann.xlsx"), ["Ann", "Lee"]);
    }

    #[test]
    fn a_download_counter_is_no_id_beside_a_real_one() {
        assert_eq!(owners(&["2", "12"], "12 (2).xlsx"), ["12"]);
        assert_eq!(owners(&["2", "12"], "budget (2).xlsx"), ["2"]);
    }

    #[test]
    fn accounts_and_stems_name_participants_and_namesakes_are_told_apart() {
        let paths = [
            "a/budget.xlsx",
            "b/budget.xlsx",
            "b/s1.xls",
            "b/S1.xlsx",
            "notes.txt",
            "Ada M_1_assignsubmission_file/x.xlsx",
            "Ada M_2_assignsubmission_file/x.xlsx",
            "leebo_7_101_x.xlsx",
            "leebo_LATE_7_102_y.xlsx",
        ];
        let ids = People::derived(&paths, &Systems::new(&paths)).ids;
        assert_eq!(
            ids,
            ["a/budget", "Ada M_1", "Ada M_2", "b/budget", "leebo", "s1"].map(ParticipantId::from)
        );
    }
}
