//! The findings of an attempt's newest revision, and what the participant does with them.

use std::{collections::HashMap, sync::Arc};

use minijinja::{context, value::Serde};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Attempt, Event, Inspectors, Refusal, State, Store, inspectors::Unanswered, locked};
use crate::{
    conduct::live::{
        self,
        cards::{self, Card},
        copies::MOST_COPIES,
        diagnosis::{self, Diagnosis, Panel},
        feedback::{Action, Feedback},
        list::{Choice, List},
        listing::Listing,
        tracking::FindingId,
    },
    files::hash::sha256,
};

/// What is kept of the last inspection. After a restart it is made again.
#[derive(Default)]
pub(super) struct Shown {
    revision: Option<u32>,
    listing: Listing,
    /// Why that revision has no findings.
    problem: Option<String>,
    /// Only while a scenario fails, in a condition with diagnosis.
    diagnosis: Option<Diagnosis>,
    /// By their hashes: the workbook that was inspected last, and those in which marked findings were last seen.
    copies: HashMap<String, Arc<[u8]>>,
}

#[derive(Deserialize)]
pub(super) struct Request {
    #[serde(flatten)]
    choice: Choice,
    action: Option<Action>,
}

#[derive(Deserialize)]
pub(super) struct Seen {
    inspection: u32,
}

#[derive(Deserialize)]
pub(super) struct Trial {
    finding: FindingId,
}

pub(super) fn needed_copies(feedback: &Feedback) -> Vec<String> {
    let marked = feedback.tracker.marked_saves().into_iter().take(MOST_COPIES);
    marked.chain([feedback.sha256.as_str()]).map(str::to_owned).collect()
}

impl Shown {
    pub fn with_copies(copies: HashMap<String, Arc<[u8]>>) -> Self {
        Self { copies, ..Self::default() }
    }
}

impl State {
    /// Notes that the diagnosis is out of date.
    fn start_round(&mut self) {
        if let Some(diagnosis) = &mut self.shown.diagnosis {
            (diagnosis.round, diagnosis.is_busy) = (self.replay.entries, true);
        }
    }
}

impl Attempt {
    pub(super) fn findings(
        &self,
        request: Request,
        inspectors: &Inspectors,
        store: Store,
    ) -> Result<Value, Refusal> {
        let _alone = locked(&self.inspecting);
        // An action means what was on screen. After a restart, that must be found again first.
        if locked(&self.state).shown.revision.is_none() {
            self.inspect(inspectors, store)?;
        }
        if let Some(action) = request.action {
            self.act(action, store)?;
        }
        self.inspect(inspectors, store)?;
        self.view(&locked(&self.state), request.choice)
    }

    pub(super) fn seen(&self, Seen { inspection }: Seen, store: Store) -> Result<Value, Refusal> {
        self.act(Action::Seen(inspection), store).map(|()| Value::Null)
    }

    fn act(&self, action: Action, store: Store) -> Result<(), Refusal> {
        let state = &mut *locked(&self.state);
        let events =
            state.replay.feedback.events(action, Some(&state.shown.listing), state.shown.diagnosis.as_ref());
        let is_answer = events.iter().any(live::log::Event::is_answer);
        state.record(events.into_iter().map(Event::Feedback), store)?;
        if is_answer {
            state.start_round();
        }
        Ok(())
    }

    /// Inspects the newest revision, unless that has been done.
    fn inspect(&self, inspectors: &Inspectors, store: Store) -> Result<(), Refusal> {
        let state = locked(&self.state);
        let revision = state.replay.revision;
        if state.shown.revision == Some(revision) {
            return Ok(());
        }
        let (grid, tracker) = (state.replay.grid.clone(), state.replay.feedback.tracker.clone());
        let copies = state.shown.copies.clone();
        drop(state);
        let bytes = grid.xlsx().map_err(|error| Refusal::new(500, error))?;
        let hash = sha256(&bytes);
        let answer = inspectors.follow(&self.setup.configuration, &bytes, &hash, tracker, &copies);

        let state = &mut *locked(&self.state);
        match answer {
            Ok((listing, changes)) => {
                if let Some(event) = state.replay.feedback.inspection(&hash, None, &listing, changes) {
                    state.record(
                        [Event::Inspected { revision, sha256: hash.clone() }, Event::Feedback(event)],
                        store,
                    )?;
                }
                (state.shown.listing, state.shown.problem) = (listing, None);
                state.shown.copies.insert(hash, bytes.into());
            }
            Err(Unanswered::Workbook(reason)) => {
                state.record(
                    [Event::Feedback(live::log::Event::Unreadable { reason: reason.clone() })],
                    store,
                )?;
                (state.shown.listing, state.shown.problem) = (Listing::default(), Some(reason));
            }
            Err(Unanswered::Server(error)) => return Err(Refusal::new(503, error)),
        }
        let (needed, shown) = (needed_copies(&state.replay.feedback), &mut state.shown);
        shown.copies.retain(|hash, _| needed.contains(hash));
        shown.revision = Some(revision);
        shown.diagnosis = (!self.scenarios_to_diagnose(&shown.listing).is_empty()).then(Diagnosis::default);
        state.start_round();
        Ok(())
    }

    fn scenarios_to_diagnose(&self, listing: &Listing) -> Vec<sheetlab_inspect::Scenario> {
        let configuration = &self.setup.configuration;
        if configuration.diagnosis {
            diagnosis::usable(&configuration.scenarios, &listing.findings)
        } else {
            Vec::new()
        }
    }

    /// Makes the diagnosis, if one is due.
    pub(super) fn diagnose(&self, inspectors: &Inspectors, store: Store) -> Result<Value, Refusal> {
        let _alone = locked(&self.diagnosing);
        let state = locked(&self.state);
        let (shown, feedback) = (&state.shown, &state.replay.feedback);
        let round =
            shown.diagnosis.as_ref().filter(|diagnosis| diagnosis.is_busy).map(|diagnosis| diagnosis.round);
        let Some((round, bytes)) = round.zip(shown.copies.get(&feedback.sha256).cloned()) else {
            return Ok(Value::Null);
        };
        let (scenarios, answers) = (self.scenarios_to_diagnose(&shown.listing), feedback.answers.clone());
        drop(state);
        let panel = match inspectors.diagnose(&self.setup.configuration, &bytes, scenarios, answers) {
            Ok(panel) => panel,
            Err(Unanswered::Workbook(_)) => Panel::failed(),
            Err(Unanswered::Server(error)) => return Err(Refusal::new(503, error)),
        };
        let state = &mut *locked(&self.state);
        // An inspection or an answer may have come meanwhile.
        if state.shown.diagnosis.as_ref().is_some_and(|diagnosis| diagnosis.round == round) {
            state.record([Event::Feedback(panel.event(state.replay.feedback.number))], store)?;
            state.shown.diagnosis = Some(Diagnosis { round, is_busy: false, panel: Some(panel) });
        }
        Ok(Value::Null)
    }

    fn view(&self, State { replay, shown }: &State, choice: Choice) -> Result<Value, Refusal> {
        let list = List::new(&shown.listing, &replay.feedback, shown.diagnosis.as_ref(), choice);
        let template = self.setup.templates.get_template("list.html");
        let html = template.and_then(|template| template.render(context! { list => Serde(&list) }));
        Ok(json!({
            "revision": shown.revision,
            "inspection": replay.feedback.number,
            "html": html.map_err(|error| Refusal::new(500, error))?,
            "markers": list.markers(),
            "target": list.target,
            "chosen": list.chosen,
            "from": list.from,
            "is_diagnosing": shown.diagnosis.as_ref().is_some_and(|diagnosis| diagnosis.is_busy),
            "problem": shown.problem,
        }))
    }

    /// Gives the inputs of the scenario on a finding's card, for the page to show.
    pub(super) fn try_inputs(&self, Trial { finding }: Trial, store: Store) -> Result<Value, Refusal> {
        let state = &mut *locked(&self.state);
        let cards = cards::all(&state.shown.listing, &state.replay.feedback.tracker, Some(finding.0));
        let is_current = state.shown.revision == Some(state.replay.revision);
        let scenario =
            cards.iter().find(|card| is_current && card.chosen().is_some()).and_then(Card::scenario);
        let Some(scenario) = scenario else { return Ok(Value::Null) };
        let changed = scenario.inputs.iter().filter(|input| input.is_changed);
        let inputs = Vec::from_iter(changed.map(|input| json!({ "cell": input.cell, "value": input.value })));
        let answer = json!({ "name": scenario.name, "revision": state.replay.revision, "inputs": inputs });
        state.record([Event::Trial { scenario: scenario.name.clone() }], store)?;
        Ok(answer)
    }
}
