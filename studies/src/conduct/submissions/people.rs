//! Tells from its path whose a file is.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::{Context, Result};
use indexmap::IndexSet;
use sheetlab_analysis::Table;
use sheetlab_model::ParticipantId;

use super::{
    ids::{IdIndex, is_short_number, is_team, words},
    is_workbook,
    names::{Names, name_key},
    systems::{Export, System, Systems},
    without_extension,
};
use crate::study::{Participants, Study, Task};

const SHORTEST_SERIES: usize = 3;

/// Everyone whom the study knows, by everything that a path may call them.
pub struct People {
    pub ids: Vec<ParticipantId>,
    index: IdIndex,
    pub names: Names,
    /// The members of each team, by the key of its name.
    teams: HashMap<String, BTreeSet<usize>>,
    /// The words before the number in a series such as `budget_1`, `budget_2`, which most participants have a file of.
    series: BTreeSet<Vec<String>>,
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
    /// Those who attempt the task, and after them everyone else whom the study knows.
    pub fn listed(
        people: &Participants,
        study: &Study,
        task: &Task,
        paths: &[&str],
        systems: &Systems,
    ) -> Result<Self> {
        let own = || study.attempts_at(task.id).map(|attempt| &attempt.participant);
        let everyone = IndexSet::<_>::from_iter(own().chain(&people.ids).chain(study.triage.outsiders()));
        let ids = Vec::from_iter(everyone.into_iter().cloned());
        let numbers: HashMap<_, _> = ids.iter().map(|id| Table::fold(id.as_str())).zip(0..).collect();
        let table = study.triage.table.as_ref().unwrap_or(&people.table);
        let columns = task.file_rules.names.iter().map(|column| table.texts(column.get_ref()));
        let columns = columns.collect::<Result<Vec<_>, _>>().context("`submissions.names` cannot be used")?;
        let team_column = task.file_rules.team.as_ref().map(|column| table.texts(column.get_ref()));
        let team_column = team_column.transpose().context("`submissions.team` cannot be used")?;
        let (mut names, mut teams) = (Names::default(), HashMap::<_, BTreeSet<_>>::new());
        for (row, id) in table.ids(&people.id_column)?.into_iter().enumerate() {
            let Some(&person) = numbers.get(&Table::fold(id)) else { continue };
            names.add(&Vec::from_iter(columns.iter().filter_map(|cells| cells[row])).join(" "), person);
            if id.contains(' ') {
                names.add(id, person);
            }
            if let Some(team) = team_column.as_ref().and_then(|cells| cells[row]) {
                teams.entry(name_key(team)).or_default().insert(person);
            }
        }
        let listed =
            Self { index: IdIndex::new(&ids), ids, names, teams, series: BTreeSet::new(), derived: None };
        Ok(Self { series: listed.series_among(paths, systems, own().count()), ..listed })
    }

    fn series_among(&self, paths: &[&str], systems: &Systems, participants: usize) -> BTreeSet<Vec<String>> {
        let mut numbered: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for path in paths
            .iter()
            .filter(|path| systems.read(path).is_none() && self.named_in(path, systems).is_empty())
        {
            for (before, person) in self.index.find(without_extension(path)).possible {
                numbered.entry(before).or_default().insert(person);
            }
        }
        numbered.retain(|_, people| people.len() >= SHORTEST_SERIES && 2 * people.len() > participants);
        numbered.into_keys().collect()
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
        Self {
            index: IdIndex::new(&ids),
            ids,
            names: Names::default(),
            teams: HashMap::new(),
            series: BTreeSet::new(),
            derived: Some(owners.collect()),
        }
    }

    /// Everyone whom the path names.
    pub fn named_in(&self, path: &str, systems: &Systems) -> Vec<usize> {
        let export = systems.read(path);
        let key = export.as_ref().map_or(path.to_owned(), account_key);
        if let Some(&owner) = self.derived.as_ref().and_then(|owners| owners.get(&key)) {
            return vec![owner];
        }
        let Some(export) = export else {
            return self.named_in_plain(without_extension(path));
        };
        let account = combine(self.called(&export), self.ids_in_account(&export));
        let own = without_extension(export.own);
        let mut by_own = self.index.find(own).certain;
        // The `2.xlsx` of a second task says nothing against the account that it came from.
        let may_be_numbered = account.is_empty() && self.names.is_empty() && !is_team(export.person);
        by_own.retain(|at| {
            let id = self.ids[*at].as_str();
            let is_telling = id.contains(char::is_alphabetic) || (account.is_empty() && !is_short_number(id));
            is_telling || may_be_numbered || account.contains(at)
        });
        self.with_names(own, combine(account, by_own))
    }

    /// A short number inside a longer name needs further evidence: a series, or a part of that person's name.
    fn named_in_plain(&self, path: &str) -> Vec<usize> {
        let found = self.index.find(path);
        let certain = self.with_names(path, found.certain);
        if certain.len() == 1 {
            return certain;
        }
        let nearest = self.names.nearest(path);
        let confirmed = found.possible.iter().filter(|(before, person)| {
            nearest.contains(person) || (certain.is_empty() && self.series.contains(before))
        });
        combine(certain.iter().copied().collect(), confirmed.map(|&(_, person)| person).collect())
            .into_iter()
            .collect()
    }

    /// Those whose id is a short number in the path, which may as well count something else.
    pub fn numbered_in(&self, path: &str, systems: &Systems) -> Vec<usize> {
        let export = systems.read(path);
        if export.as_ref().is_some_and(|export| is_team(export.person)) {
            return Vec::new();
        }
        let found = self.index.find(without_extension(export.map_or(path, |export| export.own)));
        let possible = found.possible.into_iter().map(|(_, person)| person);
        BTreeSet::from_iter(possible.chain(found.certain)).into_iter().collect()
    }

    /// The members of the team that handed a file in. A table may have `1` for `Group 1`.
    pub fn team_of(&self, export: &Export) -> Option<&BTreeSet<usize>> {
        let key = name_key(export.person);
        let number =
            || self.teams.get(key.trim_start_matches(char::is_alphabetic)).filter(|_| is_team(export.person));
        self.teams.get(&key).or_else(number)
    }

    /// The ids in what a system calls someone. A short number must be their login or stand in brackets after
    /// their name: `Group 1`, a team called `1` and the `Participant 12` of blind marking are nobody's id.
    fn ids_in_account(&self, export: &Export) -> BTreeSet<usize> {
        let own_number = match export.system {
            System::Blackboard => Some(export.person),
            System::Ilias => export.person.rsplit('_').next(),
            _ => export.person.split_once('(').map(|(_, inside)| inside),
        };
        let own_number = own_number.filter(|_| !is_team(export.person)).map(words);
        let mut found = self.index.find(export.person).certain;
        found.retain(|&at| !is_short_number(self.ids[at].as_str()));
        found.extend(own_number.iter().flat_map(|words| self.index.exactly(words)));
        found
    }

    /// Adds the bearers of each name in `text`, unless one of them is `known` already.
    fn with_names(&self, text: &str, known: BTreeSet<usize>) -> Vec<usize> {
        let further = self.names.within(text).into_iter().filter(|bearers| bearers.is_disjoint(&known));
        BTreeSet::from_iter(further.flatten().chain(&known).copied()).into_iter().collect()
    }

    /// Those whom a path that names nobody may mean: by a part of their name, or by `P5` for `P05`.
    pub fn hinted_at(&self, path: &str, systems: &Systems) -> Vec<usize> {
        let text =
            systems.read(path).map_or(without_extension(path), |export| export.name.unwrap_or(export.person));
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
        let found = match export.system {
            // A login may hold underscores too, so the longest name that fits is taken.
            System::Ilias => person.rmatch_indices('_').find_map(|(at, _)| find(&person[..at])),
            _ => find(person).or_else(|| self.names.meant_by(personal_name(export.name.unwrap_or(person)))),
        };
        found.unwrap_or_default()
    }
}

/// `Ada Muster` of `Group 1-Ada Muster (s123456)`.
pub fn personal_name(text: &str) -> &str {
    let text = text.split('(').next().unwrap_or(text);
    let after_team =
        text.split_once('-').filter(|(team, _)| is_team(team) || team.contains(char::is_numeric));
    after_team.map_or(text, |(_, name)| name).trim()
}

#[cfg(test)]
mod tests {
    use super::*;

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
        let ids = People::derived(&paths, &Systems::new(&paths, &|_| None)).ids;
        assert_eq!(
            ids,
            ["a/budget", "Ada M_1", "Ada M_2", "b/budget", "leebo", "s1"].map(ParticipantId::from)
        );
    }
}
