//! Tells from its path whose a file is.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Serialize};
use sheetlab_model::ParticipantId;

const WORKBOOK_EXTENSIONS: [&str; 9] =
    ["xlsx", "xlsm", "xls", "xlsb", "ods", "xltx", "xltm", "fods", "numbers"];

/// One participant's files.
#[derive(Debug, PartialEq)]
pub struct Handin {
    pub participant: ParticipantId,
    /// Their workbooks or, if there is none, whatever else bears their id.
    pub files: Vec<String>,
    /// Workbooks whose path names someone else as well.
    pub contested: Vec<String>,
}

/// A file that is nobody's for certain.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Stray {
    pub file: String,
    /// None, or more than one.
    pub matches: Vec<ParticipantId>,
}

/// Every participant, and the files that are left over.
#[derive(Debug)]
pub struct Roll {
    pub handins: Vec<Handin>,
    pub strays: Vec<Stray>,
}

impl Handin {
    fn of(participant: ParticipantId) -> Self {
        Self { participant, files: Vec::new(), contested: Vec::new() }
    }
}

impl Roll {
    /// A file belongs to the participant whose id is a whole word of its path, in any case.
    pub fn by_id(ids: &[ParticipantId], paths: Vec<&str>) -> Self {
        let index = IdIndex::new(ids);
        let mut handins: Vec<_> = ids.iter().cloned().map(Handin::of).collect();
        let mut strays = Vec::new();
        for path in paths {
            let owners = index.named_in(without_extension(path));
            if let [owner] = owners[..] {
                handins[owner].files.push(path.to_owned());
                continue;
            }
            if is_workbook(path) {
                owners.iter().for_each(|&owner| handins[owner].contested.push(path.to_owned()));
            }
            strays.push(Stray {
                file: path.to_owned(),
                matches: owners.iter().map(|&owner| ids[owner].clone()).collect(),
            });
        }
        for handin in &mut handins {
            if handin.files.iter().any(|file| is_workbook(file)) {
                handin.files.retain(|file| is_workbook(file));
            }
        }
        Self { handins, strays }
    }

    /// Each workbook's stem is a participant. Where several folders hold one stem, the path tells them apart.
    pub fn by_stem(paths: Vec<&str>) -> Self {
        let (workbooks, others): (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| is_workbook(path));
        let split = |path| without_extension(path).rsplit_once('/').unwrap_or(("", without_extension(path)));
        let mut folders: HashMap<String, BTreeSet<&str>> = HashMap::new();
        for (folder, stem) in workbooks.iter().copied().map(split) {
            folders.entry(stem.to_lowercase()).or_default().insert(folder);
        }
        let mut handins = BTreeMap::new();
        for path in workbooks {
            let stem = split(path).1;
            let id =
                if folders[&stem.to_lowercase()].len() > 1 { without_extension(path) } else { stem }.trim();
            handins
                .entry(id.to_lowercase())
                .or_insert_with(|| Handin::of(id.into()))
                .files
                .push(path.to_owned());
        }
        let strays = others.into_iter().map(|path| Stray { file: path.to_owned(), matches: Vec::new() });
        Self { handins: handins.into_values().collect(), strays: strays.collect() }
    }
}

fn split_extension(path: &str) -> (&str, &str) {
    path.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')).unwrap_or((path, ""))
}

fn without_extension(path: &str) -> &str {
    split_extension(path).0
}

pub fn is_workbook(path: &str) -> bool {
    WORKBOOK_EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(split_extension(path).1))
}

fn words(text: &str) -> Vec<String> {
    text.split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

/// Ids by their words, so that `Ada Muster` is also found in `ada_muster`.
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
    fn stems_name_participants_and_folders_tell_equal_ones_apart() {
        let roll =
            Roll::by_stem(vec!["a/budget.xlsx", "b/budget.xlsx", "b/s1.xls", "b/S1.xlsx", "notes.txt"]);
        let found: Vec<_> =
            roll.handins.iter().map(|handin| (handin.participant.as_str(), handin.files.len())).collect();
        assert_eq!(found, [("a/budget", 1), ("b/budget", 1), ("s1", 2)]);
        assert_eq!(roll.strays, [Stray { file: "notes.txt".into(), matches: Vec::new() }]);
    }
}
