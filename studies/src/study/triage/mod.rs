//! Triage and assignment: each person's score, track and condition, as columns of the participants' table.

mod audit;
mod checks;
mod newcomer;
mod pretest;
pub mod sequences;
mod stored;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sheetlab_analysis::{Table, TableError};
use sheetlab_model::ParticipantId;
use toml::Spanned;

use self::stored::Away;
pub use self::{
    pretest::Pretest,
    stored::{Entry, Step, Stored},
};
use crate::study::{
    Condition, Document, Participants, Problems, Task, file::StudyFile, hosted::Hosted, same_name,
};

pub const SCORE: &str = "pretest_score";
pub const TRACK: &str = "track";
pub const CONDITION: &str = "condition";

/// The `[assignment]` table.
#[derive(Default, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Assignment {
    pub block: Option<Spanned<u32>>,
    #[serde(default)]
    pub balance: Vec<Spanned<String>>,
    /// Present exactly if the study has several tasks.
    pub design: Option<Design>,
}

/// How a person's tasks are spread over the conditions.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Design {
    /// The condition changes from task to task.
    Crossover,
    /// A person keeps one condition.
    Parallel,
}

/// Everyone who signed up, including those who take no part.
pub struct Triage {
    pub pretest: Pretest,
    pub assignment: Assignment,
    pub stored: Stored,
    /// With a row for each of `people`.
    pub table: Option<Table>,
    pub people: Vec<Person>,
    /// Entries whose id the table no longer has.
    pub departed: Vec<Entry>,
    pub warnings: Vec<String>,
}

pub struct Person {
    /// The stored entry, or else what the table says.
    pub entry: Entry,
    pub is_stored: bool,
}

/// What ids, tracks and answers are compared by.
pub fn fold(text: &str) -> String {
    Table::fold(text).replace('’', "'")
}

impl Triage {
    fn new(pretest: Pretest, assignment: Assignment, stored: Stored) -> Self {
        Self {
            pretest,
            assignment,
            stored,
            table: None,
            people: Vec::new(),
            departed: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Adds the columns to the participants' table, and takes out those who are rejected, elsewhere or without a score.
    pub(super) fn read(
        keys: &StudyFile,
        study: &Document,
        (conditions, tasks, hosted): (&[Condition], &[Task], &Hosted),
        participants: Option<&mut Participants>,
        problems: &mut Problems,
    ) -> Option<Self> {
        let stored = Stored::counting(study, hosted)
            .map_err(|error| problems.error(0..0, format!("{error:#}"), ""))
            .ok()?;
        let mut triage = Self::new(
            keys.pretest.clone().unwrap_or_default(),
            keys.assignment.clone().unwrap_or_default(),
            stored,
        );
        let design = &mut triage.assignment.design;
        *design = (tasks.len() > 1).then(|| design.unwrap_or(Design::Crossover));
        triage.stored.add_hosted(hosted.entries(), &triage.assignment);
        checks::check(&triage, conditions, tasks, problems);
        let Some(people) = participants else {
            if let Some(question) = triage.pretest.question.first() {
                problems.error(
                    question.column.span(),
                    "there is no table of answers",
                    "see `[participants]`",
                );
            }
            return Some(triage);
        };
        let draws = !conditions.is_empty()
            && (keys.assignment.is_some() || hosted.is_used || !triage.pretest.track.is_empty());
        if draws || triage.stored.entries.iter().any(|entry| !entry.conditions().is_empty()) {
            people.design.condition.get_or_insert_with(|| CONDITION.to_owned());
        }
        let scores = triage.scores(people, problems);
        triage.place(people, &scores);
        triage.warnings.extend(triage.unexplained_edits());
        if let Err(error) = triage.apply(people, &scores) {
            problems.error(people.span.clone(), error, "");
        }
        for column in &triage.assignment.balance {
            if let Err(error) = people.table.texts(column.get_ref()) {
                problems.error(column.span(), error, "");
            }
        }
        Some(triage)
    }

    fn scores(&mut self, people: &Participants, problems: &mut Problems) -> Vec<Option<f64>> {
        let mut scores = vec![(!self.pretest.question.is_empty()).then_some(0.0); people.ids.len()];
        for question in &self.pretest.question {
            let cells = people.table.texts(question.column.get_ref());
            let cells = cells.map_err(|error| problems.error(question.column.span(), error, ""));
            let mut unscored: BTreeMap<_, Vec<_>> = BTreeMap::new();
            for ((cell, score), id) in cells.into_iter().flatten().zip(&mut scores).zip(&people.ids) {
                let points = question
                    .score(cell)
                    .map_err(|cause| unscored.entry(cause).or_default().push(id.as_str()));
                *score = score.zip(points.ok()).map(|(sum, points)| pretest::rounded(sum + points));
            }
            let warn =
                |(cause, ids): (_, Vec<_>)| format!("No pre-test score for {}: {cause}.", ids.join(", "));
            self.warnings.extend(unscored.into_iter().map(warn));
        }
        scores
    }

    fn place(&mut self, people: &Participants, scores: &[Option<f64>]) {
        let column = people.design.condition.as_deref().unwrap_or(CONDITION);
        let given = people.table.texts(column).unwrap_or_else(|_| vec![None; scores.len()]);
        let mut stored: BTreeMap<_, _> =
            self.stored.entries.iter().map(|e| (fold(e.id.as_str()), e)).collect();
        let file = &self.stored.file.file;
        for ((id, &score), given) in people.ids.iter().zip(scores).zip(given) {
            let track = score.and_then(|score| self.pretest.track_of(score));
            let is_sent_away =
                !self.pretest.track.is_empty() && score.is_some() && track.is_none_or(|t| t.elsewhere);
            let (track, condition) = (track.map(|track| track.name.to_string()), given.map(str::to_owned));
            let now = Entry { score, track, condition, ..Entry::of(id.clone()) };
            let Some(entry) = stored.remove(&fold(id.as_str())) else {
                if is_sent_away && given.is_some() {
                    self.warnings.push(format!(
                        "{id} takes part despite their score, since the table gives them a condition."
                    ));
                }
                self.people.push(Person { entry: now, is_stored: false });
                continue;
            };
            if let Some(given) =
                given.filter(|given| !entry.conditions().iter().any(|own| same_name(own, given)))
            {
                let own = entry.place().map_or("none".to_owned(), |place| format!("\"{place}\""));
                self.warnings.push(format!(
                    "{} gives {id} the condition \"{given}\", but {file} gives {own}, which counts.",
                    people.name
                ));
            }
            if score.is_some()
                && entry.score.is_some()
                && (entry.score != score
                    || entry.track.as_deref().map(fold) != now.track.as_deref().map(fold))
            {
                self.warnings.push(format!("The score or track of {id} would now differ from the one in {file}; the assignment stays."));
            }
            self.people.push(Person { entry: entry.clone(), is_stored: true });
        }
        self.departed = stored.into_values().cloned().collect();
        for Entry { id, .. } in &self.departed {
            self.warnings.push(format!("{id} is in {file}, but no longer in {}.", people.name));
        }
    }

    fn apply(&mut self, people: &mut Participants, scores: &[Option<f64>]) -> Result<(), TableError> {
        let column =
            |field: fn(&Entry) -> Option<String>| Vec::from_iter(self.people.iter().map(|p| field(&p.entry)));
        if !self.pretest.question.is_empty() {
            let cells: Vec<_> = scores.iter().map(|score| score.map(|score| score.to_string())).collect();
            people.table = people.table.with_filled(SCORE, &cells)?;
        }
        if !self.pretest.track.is_empty() {
            people.table = people.table.with_filled(TRACK, &column(|entry| entry.track.clone()))?;
        }
        if let Some(name) = &people.design.condition
            && (!self.stored.entries.is_empty() || people.table.texts(name).is_err())
        {
            people.table = people.table.with_filled(name, &column(|entry| entry.condition.clone()))?;
        }
        self.table = Some(people.table.clone());
        let rows: Vec<_> =
            (0..self.people.len()).filter(|&row| self.admits(&self.people[row].entry)).collect();
        if rows.len() < self.people.len() {
            people.table = people.table.only_rows(&rows)?;
            people.ids = rows.iter().map(|&row| people.ids[row].clone()).collect();
        }
        Ok(())
    }

    pub fn is_waiting(&self, Person { entry, is_stored }: &Person) -> bool {
        !is_stored && !self.pretest.track.is_empty() && entry.score.is_none() && entry.condition.is_none()
    }

    /// Whether the person takes part.
    pub fn admits(&self, entry: &Entry) -> bool {
        let mut here = self.pretest.track.iter().filter(|track| !track.elsewhere);
        self.pretest.track.is_empty()
            || entry.place().is_some()
            || entry.track.as_ref().is_some_and(|own| here.any(|track| same_name(track.name.get_ref(), own)))
    }

    /// Those who cannot be assigned until they have a score.
    pub fn waiting(&self) -> Vec<&str> {
        self.people
            .iter()
            .filter(|person| self.is_waiting(person))
            .map(|person| person.entry.id.as_str())
            .collect()
    }

    /// Everyone who signed up and takes no part, or has left the table.
    pub fn outsiders(&self) -> impl Iterator<Item = &ParticipantId> {
        let away =
            self.people.iter().filter(|person| !self.admits(&person.entry)).map(|person| &person.entry);
        away.chain(&self.departed).map(|entry| &entry.id)
    }

    fn away(&self) -> Away {
        let mut away = self.stored.omitted;
        for person in self.people.iter().filter(|person| !self.admits(&person.entry)) {
            let count = match person.entry.track {
                _ if self.is_waiting(person) => &mut away.waiting,
                None => &mut away.rejected,
                Some(_) => &mut away.elsewhere,
            };
            *count = count.saturating_add(1);
        }
        away
    }

    /// How many take no part, if any.
    pub fn account(&self) -> Option<String> {
        let away = self.away();
        let (all, Away { rejected, elsewhere, waiting }) =
            (self.stored.omitted.total().saturating_add(self.people.len()), away);
        let unscored = match waiting {
            0 => String::new(),
            1 => "; 1 has no score and was not assigned".to_owned(),
            _ => format!("; {waiting} have no score and were not assigned"),
        };
        (away.total() > 0).then(|| {
            format!("Of {all} who signed up, the pre-test rejected {rejected} and sent {elsewhere} to another study{unscored}. They are in no result.")
        })
    }
}
