//! Assigns people one at a time, as they arrive. Each is a round of `assign` with a single newcomer.

use anyhow::{Context, Result};

use super::{Host, locked, walk::Run};
use crate::{
    conduct::assign::Round,
    files::database::{Outcome, Person, Stop},
    study::{
        Attempt, Study,
        triage::{self, Entry, Stored, Triage, fold},
    },
};

impl Host {
    pub(super) fn place(&self, person: &Person, stop: &Stop) -> Result<()> {
        let _alone = locked(&self.placing);
        // `sheetlab assign` may have run since the server started.
        let stored = Stored::counting(&self.study.file, &self.study.hosted)?;
        let mut assigned =
            stored.entries.iter().filter(|entry| fold(entry.id.as_str()) == fold(person.id.as_str()));
        let entry = match listed_attempts(self.study, person).or_else(|| assigned.next().cloned()) {
            Some(entry) => entry,
            None => self.draw(person, stored)?,
        };
        self.database.close_step(person.number, stop, Outcome::Place(serde_json::to_value(entry)?))
    }

    fn draw(&self, newcomer: &Person, mut stored: Stored) -> Result<Entry> {
        let people =
            self.database.people()?.into_iter().filter(|person| !person.is_preview && person.place.is_some());
        let runs = people.map(Run::of).collect::<Result<Vec<_>>>()?;
        stored.add_hosted(runs.iter().filter_map(|run| run.entry.as_ref()), &self.study.triage.assignment);
        // Their rounds stay, so that no round's random numbers are used twice.
        let (gone, present): (Vec<_>, Vec<_>) = runs.iter().partition(|run| run.is_abandoned(self.study));
        stored.entries.retain(|entry| gone.iter().all(|run| run.person.id != entry.id));
        let people = Vec::from_iter(present.into_iter().map(|run| &run.person).chain([newcomer]));
        let (triage, table) = Triage::of_hosted(self.study, stored, &people)?;
        let mut new = Round::new(self.study, &triage, &table)?.new;
        new.pop()
            .with_context(|| format!("{} cannot be assigned. {}", newcomer.id, triage.warnings.join(" ")))
    }
}

/// Fails now for a study in which every draw would fail, such as one whose blocks cannot hold its conditions.
pub fn rehearse(study: &Study) -> Result<()> {
    let (triage, table) = Triage::of_hosted(study, Stored::counting(&study.file, &study.hosted)?, &[])?;
    Round::new(study, &triage, &table).map(drop)
}

/// The person's tasks in the order of their periods, if the participants' file has a row for each.
fn listed_attempts(study: &Study, person: &Person) -> Option<Entry> {
    let people = study.participants.as_ref().filter(|people| people.lists_attempts())?;
    let mut own = Vec::from_iter(people.attempts.iter().filter(|attempt| attempt.participant == person.id));
    let number = |attempt: &Attempt| {
        attempt.period.as_deref().and_then(sheetlab_analysis::cell::number).unwrap_or_default()
    };
    own.sort_by(|a, b| number(a).total_cmp(&number(b)));
    let step = |attempt: &Attempt| triage::Step {
        task: study.tasks[attempt.task.0].name.clone().unwrap_or_default(),
        condition: attempt.condition.clone(),
    };
    Some(Entry { sequence: own.into_iter().map(step).collect(), ..Entry::of(person.id.clone()) })
}
