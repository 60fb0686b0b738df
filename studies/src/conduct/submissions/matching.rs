//! Gives each file to a participant, by its path and by the handout that it was made from.

use std::{
    collections::{BTreeMap, HashMap},
    fmt,
};

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use sheetlab_model::ParticipantId;
use unicode_normalization::UnicodeNormalization;

use super::{
    Store,
    ids::is_team,
    is_workbook,
    people::{People, personal_name},
    rules,
    systems::{Export, System, Systems, is_number},
    tasks::Doubts,
};
use crate::{
    study::{Study, Task, same_name},
    task::stamp::{self, Stamp},
};

/// One participant's files.
#[derive(Debug, PartialEq)]
pub struct Handin {
    pub participant: ParticipantId,
    /// Their workbooks or, if there is none, whatever else bears their id.
    pub files: Vec<String>,
    /// Workbooks that may be someone else's.
    pub contested: Vec<String>,
    /// Why `contested` needs a person's look.
    pub doubt: String,
}

impl Handin {
    pub(super) fn empty(participant: ParticipantId) -> Self {
        Self { participant, files: Vec::new(), contested: Vec::new(), doubt: String::new() }
    }
}

/// What a course system knows a participant by.
#[derive(Debug, PartialEq)]
pub struct Account<'a> {
    pub system: System,
    pub name: &'a str,
    pub number: &'a str,
}

/// A file that is nobody's for certain.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Stray {
    pub file: String,
    /// None, several, or one who takes no part.
    pub matches: Vec<ParticipantId>,
}

impl fmt::Display for Stray {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} was not graded: ", self.file)?;
        match &Vec::from_iter(self.matches.iter().map(ParticipantId::as_str))[..] {
            [] if self.file.to_lowercase().ends_with(".zip") => f.write_str(
                "it is empty, damaged, nested too deeply or past the limit `unpacked_mb`; unpack it yourself.",
            ),
            [] => f.write_str("it is no participant's workbook."),
            [id] => write!(f, "its path names {id}, who takes no part."),
            ids => write!(f, "its path names {}.", ids.join(" and ")),
        }
    }
}

/// How the files were matched, where that is not plain.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Matching {
    /// Why a person's file counts.
    pub rules: BTreeMap<ParticipantId, String>,
    /// The files that a course system wrote itself.
    pub skipped: Vec<String>,
    pub warnings: Vec<String>,
}

/// Every participant, and the files that are left over.
pub struct Roll {
    pub handins: Vec<Handin>,
    pub strays: Vec<Stray>,
    pub matching: Matching,
    people: People,
    systems: Systems,
    /// The files from the browser, each with its place in `handins`.
    hosted: BTreeMap<String, usize>,
}

impl Roll {
    pub(super) fn new(study: &Study, task: &Task, store: &Store, doubts: &Doubts) -> Result<Self> {
        let mut paths = store.names();
        paths.retain(|path| !crate::conduct::live::is_own_file(path));
        let chosen = |path: &str| {
            task.file_rules.choose.values().any(|file| file.replace('\\', "/").nfc().eq(path.nfc()))
        };
        let systems = Systems::new(&paths, &|path| store.read(path).ok());
        let skipped = Vec::from_iter(systems.own_files.iter().filter(|path| !chosen(path)).cloned());
        paths.retain(|path| !skipped.iter().any(|own| own == path));
        let people = match &study.participants {
            Some(people) => People::listed(people, study, task, &paths, &systems)?,
            None => People::derived(&paths, &systems),
        };
        let count =
            if study.participants.is_some() { study.attempts_at(task.id).count() } else { people.ids.len() };
        let handins = people.ids[..count].iter().cloned().map(Handin::empty);
        let matching = Matching { skipped, ..Matching::default() };
        let mut roll = Self {
            handins: handins.collect(),
            strays: Vec::new(),
            matching,
            people,
            systems,
            hosted: BTreeMap::new(),
        };

        let stamp = |&path: &&str| Some((path.to_owned(), Stamp::of(&store.read(path).ok()?)?));
        let stamps: HashMap<_, _> =
            paths.par_iter().filter(|path| is_workbook(path)).filter_map(stamp).collect();
        let by_digest: HashMap<_, _> =
            roll.handins.iter().map(|handin| stamp::digest(handin.participant.as_str())).zip(0..).collect();
        for path in paths.iter().filter(|path| !chosen(path)) {
            if !roll.share_among_team(path) {
                roll.place(path, stamps.get(*path).and_then(|stamp| by_digest.get(&stamp.person).copied()));
            }
        }
        for (path, owner) in store.hosted.owners() {
            let Some(&owner) = by_digest.get(&stamp::digest(owner.as_str())) else { continue };
            roll.hosted.insert(path.to_owned(), owner);
            if is_workbook(path) {
                roll.handins[owner].files.push(path.to_owned());
                paths.push(path);
            }
        }
        roll.matching.warnings.extend(
            doubts
                .iter()
                .filter(|(path, _)| !paths.contains(&path.as_str()))
                .map(|(_, doubt)| format!("{doubt}.")),
        );
        for handin in &mut roll.handins {
            for file in Vec::from_iter(
                handin.files.extract_if(.., |file| is_workbook(file) && doubts.contains_key(file)),
            ) {
                handin.doubt.clone_from(&doubts[&file]);
                handin.contested.push(file);
            }
            if handin.files.iter().any(|file| is_workbook(file)) {
                handin.files.retain(|file| is_workbook(file));
            }
            let rule = rules::settle(&task.file_rules, handin, store, &roll.systems);
            roll.matching.add(&handin.participant, rule);
        }
        for (id, file) in &task.file_rules.choose {
            roll.choose(id, file.replace('\\', "/"), &paths)
                .context("`submissions.choose` cannot be used")?;
        }
        roll.compare_handouts(study, task, &stamps, &by_digest);
        Ok(roll)
    }

    /// Everyone whom a path names, as indices of `handins`; nobody if one of them takes no part.
    pub fn named_in(&self, path: &str) -> Vec<usize> {
        if let Some(&owner) = self.hosted.get(path) {
            return vec![owner];
        }
        let named = self.people.named_in(path, &self.systems);
        if named.iter().all(|&person| person < self.handins.len()) { named } else { Vec::new() }
    }

    /// The one numbered account that a participant's files came from. A team's number is nobody's own.
    pub fn account_of<'a>(&'a self, handin: &'a Handin) -> Option<Account<'a>> {
        let mut accounts = handin.files.iter().filter_map(|file| self.systems.read(file)).map(|export| {
            let is_own = self.people.team_of(&export).is_none() && !is_team(personal_name(export.person));
            let account = Account { system: export.system, name: export.person, number: export.account };
            // Canvas's anonymous ids may be all digits by chance.
            (is_own && is_number(export.account) && export.person != "anon").then_some(account)
        });
        let first = accounts.next()??;
        accounts.all(|other| other.as_ref() == Some(&first)).then_some(first)
    }

    /// Gives a team's file to each of its members, and says whether it is one.
    fn share_among_team(&mut self, path: &str) -> bool {
        let Some(export) = self.systems.read(path) else { return false };
        let members = self.people.team_of(&export).into_iter().flatten();
        let members = Vec::from_iter(members.copied().filter(|&member| member < self.handins.len()));
        for &member in &members {
            let rule = is_workbook(path).then(|| format!("{path} is their team's"));
            self.matching.add(&self.people.ids[member], rule);
            self.handins[member].files.push(path.to_owned());
        }
        !members.is_empty()
    }

    /// `stamped` is the participant whose handout the file was.
    fn place(&mut self, path: &str, stamped: Option<usize>) {
        let (named, ids) = (self.people.named_in(path, &self.systems), &self.people.ids);
        let participants = self.handins.len();
        let listed =
            |people: &[usize]| Vec::from_iter(people.iter().map(|&at| ids[at].as_str())).join(" or ");
        let mut claimants = Vec::from_iter(named.iter().copied().filter(|&person| person < participants));
        let hinted = if named.is_empty() { self.people.hinted_at(path, &self.systems) } else { Vec::new() };
        // A course system knows who handed it in, which may be nobody in the table.
        let export = self.systems.read(path);
        // A bare login cannot be held against the table's names.
        let gives_name = |export: &&Export| export.system != System::Blackboard || export.name.is_some();
        let account = export.as_ref().filter(gives_name).filter(|_| !self.people.names.is_empty());
        let may_be =
            |owner| account.is_none_or(|a| self.people.names.is_short_for(a.name.unwrap_or(a.person), owner));
        let mut numbered = self.people.numbered_in(path, &self.systems);
        numbered.retain(|&person| person < participants);
        let doubt = match (&named[..], stamped) {
            (&[owner], _) if owner < participants && stamped.is_none_or(|stamped| stamped == owner) => {
                return self.handins[owner].files.push(path.to_owned());
            }
            ([], Some(owner)) if may_be(owner) && (hinted.is_empty() || hinted.contains(&owner)) => {
                self.matching.add(&ids[owner], Some(format!("{path} is matched by the id inside it")));
                return self.handins[owner].files.push(path.to_owned());
            }
            ([], Some(owner)) if may_be(owner) => {
                claimants.push(owner);
                format!(
                    "was made from the handout of {}, but its name suggests {}; say whose it is",
                    ids[owner],
                    listed(&hinted)
                )
            }
            ([_, ..], Some(owner)) if claimants.is_empty() => {
                claimants.push(owner);
                format!(
                    "was made from the handout of {}, but names {}, who takes no part; say whose it is",
                    ids[owner],
                    listed(&named)
                )
            }
            (&[_], Some(other)) => format!("was made from the handout of {}; say whose it is", ids[other]),
            ([], None) if !numbered.is_empty() && is_workbook(path) => {
                claimants = numbered;
                "has this id only as a number, which may count something else; rename it, or say whose it is"
                    .to_owned()
            }
            _ => {
                if export.as_ref().is_some_and(|export| is_team(export.person))
                    && named.is_empty()
                    && is_workbook(path)
                {
                    let advice = "Name the participants' column of teams in `submissions.team`.";
                    self.matching.warnings.push(format!("{path} seems to be a team's. {advice}"));
                }
                let likely = stamped.map_or(hinted, |owner| vec![owner]);
                if named.is_empty() && !likely.is_empty() && is_workbook(path) {
                    let sign = if stamped.is_some() { "the id inside it" } else { "its name" };
                    self.matching.warnings.push(format!(
                        "By {sign}, {path} may belong to {}. If so, say so in `submissions.choose`.",
                        listed(&likely)
                    ));
                }
                let matches = named.iter().map(|&owner| ids[owner].clone()).collect();
                self.strays.push(Stray { file: path.to_owned(), matches });
                "also names someone else; rename it after one of them, or say whose it is".to_owned()
            }
        };
        for owner in claimants.into_iter().filter(|_| is_workbook(path)) {
            self.handins[owner].contested.push(path.to_owned());
            self.handins[owner].doubt = format!("{path} {doubt} in `submissions.choose`");
        }
    }

    fn choose(&mut self, id: &str, file: String, paths: &[&str]) -> Result<()> {
        let exact = paths.iter().find(|path| **path == file);
        let path = exact.or_else(|| paths.iter().find(|path| path.nfc().eq(file.nfc())));
        let path =
            path.with_context(|| format!("there is no submission {file}; give its path as in grades.csv"))?;
        let handin = self.handins.iter_mut().find(|handin| same_name(handin.participant.as_str(), id));
        let handin = handin.with_context(|| format!("{id} is no participant"))?;
        (handin.files, handin.contested) = (vec![path.to_string()], Vec::new());
        self.matching.rules.insert(handin.participant.clone(), "the study file chooses this file".into());
        Ok(())
    }

    /// Warns of those who worked on the handout of another condition, or of someone unknown.
    fn compare_handouts(
        &mut self,
        study: &Study,
        task: &Task,
        stamps: &HashMap<String, Stamp>,
        known: &HashMap<String, usize>,
    ) {
        for (attempt, Handin { participant, files, contested, .. }) in
            study.attempts_at(task.id).zip(&self.handins)
        {
            for (file, stamp) in files.iter().chain(contested).filter_map(|file| stamps.get_key_value(file)) {
                let had =
                    study.conditions.iter().map(|condition| &condition.name).find(|name| stamp.is_for(name));
                let own = attempt.condition.as_deref();
                if let Some((had, own)) = had.zip(own).filter(|(had, own)| !same_name(had, own)) {
                    let warning = format!(
                        "{participant} is in \"{own}\", but {file} was made from a handout of \"{had}\"."
                    );
                    self.matching.warnings.push(warning);
                }
                if stamp.is_personal() && !known.contains_key(&stamp.person) {
                    self.matching
                        .warnings
                        .push(format!("{file} was made from the handout of someone who is no participant."));
                }
            }
        }
    }
}

impl Matching {
    /// Lines for the terminal.
    pub fn describe(&self) -> String {
        let rules = self.rules.iter().map(|(id, rule)| format!("{id}: {rule}"));
        let skipped =
            self.skipped.iter().map(|file| format!("{file} is skipped as the course system's own file"));
        let lines = crate::terminal::listed(Vec::from_iter(skipped.chain(rules)).into_iter(), "grades.csv");
        if lines.is_empty() { lines } else { format!("\nWhich files count:{lines}") }
    }

    fn add(&mut self, id: &ParticipantId, rule: Option<String>) {
        if let Some(rule) = rule {
            self.rules
                .entry(id.clone())
                .and_modify(|earlier| *earlier += &format!("; {rule}"))
                .or_insert(rule);
        }
    }
}
