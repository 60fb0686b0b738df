//! What a participant was shown and made of it. Kits and hosted tasks both keep this, each from its own log.

use serde::Deserialize;

use super::{
    cards,
    diagnosis::{Asked, Diagnosis, Reply},
    listing::Listing,
    log::{Event, Time},
    tracking::{FindingId, Mark, Trace, Tracker},
};

/// What the page reports.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Seen(u32),
    Open(FindingId),
    False(FindingId),
    Later(FindingId),
    Undo(FindingId),
    /// A suspect's place in the list.
    Suspect(usize),
    /// These hold the number of the diagnosis that the page showed, so that a second click answers nothing.
    Right(u32),
    Wrong(u32),
    Unknown(u32),
    Retract(u32),
}

/// The state that a log's events lead to.
#[derive(Default)]
pub struct Feedback {
    pub tracker: Tracker,
    /// The number of the last inspection, counted over all starts.
    pub number: u32,
    /// The hash of the workbook that was inspected last.
    pub sha256: String,
    last_seen: u32,
    /// Those given since the last inspection.
    pub answers: Vec<(Asked, Reply)>,
}

impl Feedback {
    pub fn apply(&mut self, event: &Event) {
        self.tracker.apply(event);
        match event {
            Event::Inspection { number, sha256, .. } => {
                (self.number, self.sha256) = (*number, sha256.clone());
                self.answers.clear();
            }
            Event::Answer { question, answer } => self.answers.push((question.clone(), *answer)),
            Event::Retract => drop(self.answers.pop()),
            Event::Seen { inspection } => self.last_seen = *inspection,
            _ => {}
        }
    }

    /// The event for what [`Tracker::identify`] has told. A restart on the same workbook is no new inspection.
    pub fn inspection(
        &self,
        sha256: &str,
        saved: Option<Time>,
        listing: &Listing,
        (changed, gone): (Vec<Trace>, Vec<FindingId>),
    ) -> Option<Event> {
        (sha256 != self.sha256 || !changed.is_empty() || !gone.is_empty()).then(|| Event::Inspection {
            number: self.number.saturating_add(1),
            sha256: sha256.to_owned(),
            saved,
            findings: listing.findings.len(),
            changed,
            gone,
        })
    }

    /// There are none for what is out of date or changes nothing, such as a second click.
    pub fn events(
        &self,
        action: Action,
        listing: Option<&Listing>,
        diagnosis: Option<&Diagnosis>,
    ) -> Vec<Event> {
        let panel = |round| diagnosis?.panel_of(round);
        let answer = |round, answer| {
            Some(Event::Answer { question: panel(round)?.question.as_ref()?.asked.clone(), answer })
        };
        let marks = |finding, mark| {
            let card = listing.map(|listing| cards::sharing_a_card(listing, finding)).unwrap_or_default();
            let changed = card.into_iter().filter(|&finding| self.tracker.mark(finding) != mark);
            changed.map(|finding| Event::Mark { finding, mark }).collect()
        };
        Vec::from_iter(match action {
            Action::False(finding) => return marks(finding, Some(Mark::False)),
            Action::Later(finding) => return marks(finding, Some(Mark::Later)),
            Action::Undo(finding) => return marks(finding, None),
            Action::Seen(inspection) => (inspection > self.last_seen && inspection <= self.number)
                .then_some(Event::Seen { inspection }),
            Action::Open(finding) => self.tracker.has(finding).then_some(Event::Open { finding }),
            Action::Suspect(place) => (diagnosis.and_then(|diagnosis| diagnosis.suspects().get(place)))
                .map(|suspect| Event::Suspect { cell: suspect.cell.clone() }),
            Action::Right(round) => answer(round, Reply::Right),
            Action::Wrong(round) => answer(round, Reply::Wrong),
            Action::Unknown(round) => answer(round, Reply::Unknown),
            Action::Retract(round) => {
                panel(round).filter(|_| !self.answers.is_empty()).map(|_| Event::Retract)
            }
        })
    }
}
