//! Tasks and training: edits in the browser, uploads, and handing in.

use std::sync::{Arc, Mutex};

use anyhow::{Result, ensure};
use axum::{
    http::StatusCode,
    response::{IntoResponse, Response},
};
use minijinja::{context, value::Serde};

use super::{
    Host, locked,
    pages::{Fault, attachment, redirect},
    routes::UPLOAD_KILOBYTES,
    seats::Seat,
    walk::Run,
};
use crate::{
    conduct::attempt::{Activity, Attempt, Entry},
    files::database::{AttemptKey, AttemptNumber, Outcome, StoredAttempt},
    study::steps::{Kind, Leg, Step, Training},
    terminal::warn,
    web::Reply,
};

/// What the edits or uploads of one attempt may take in the database.
const MOST_MEGABYTES: usize = 50;

/// An attempt in the browser that is in memory. There is never a second one for the same log.
pub struct OpenAttempt {
    /// The turn at which its step is taken.
    turn: usize,
    number: AttemptNumber,
    attempt: Attempt,
    /// The bytes that its log takes; `None` once it is being handed in, when the log takes no more.
    stored: Mutex<Option<usize>>,
}

fn is_full(bytes: usize) -> bool {
    bytes > MOST_MEGABYTES * 1_000_000
}

fn full() -> String {
    format!(
        "Your work has reached the limit of {MOST_MEGABYTES} MB, so no more can be saved. Hand it in as it is."
    )
}

impl Host {
    /// The person's attempt at this step, which begins now if it has not.
    fn attempt(&self, run: &Run, leg: Leg) -> Result<StoredAttempt> {
        let (stop, training) = (leg.stop(), leg.step.training());
        let task = if training.is_some() { stop.to_string() } else { stop.task };
        let key = AttemptKey { person: run.person.number, task: &task, is_training: training.is_some() };
        if let Some(begun) = self.database.attempt(key)? {
            return Ok(begun);
        }
        let handout = match training.map(|training| self.practised(run, training)).transpose()?.flatten() {
            Some(workbook) => self.materials.continuing(leg, &workbook)?,
            None => self.materials.of(leg)?.handout.clone(),
        };
        self.database.begin_attempt(
            key,
            leg.period.and_then(|period| period.condition).unwrap_or_default(),
            &handout,
        )
    }

    /// The workbook as they last left it in the grid, in training with the same study.
    fn practised(&self, run: &Run, training: &Training) -> Result<Option<Vec<u8>>> {
        let is_same = |step: &&Step| matches!(&step.kind, Kind::Work { is_uploaded: false, training: Some(earlier) } if earlier.path == training.path);
        let same = Vec::from_iter(self.study.way.steps.iter().filter(is_same).map(|step| &step.name));
        let last = run
            .person
            .visits
            .iter()
            .rfind(|visit| visit.closed.is_some() && same.contains(&&visit.stop.step));
        let Some(task) = last.map(|visit| visit.stop.to_string()) else { return Ok(None) };
        let earlier = self.database.attempt(AttemptKey {
            person: run.person.number,
            task: &task,
            is_training: true,
        })?;
        earlier.map(|attempt| self.database.workbook(attempt.number)).transpose()
    }

    fn resume(&self, run: &Run, leg: Leg) -> Result<Arc<OpenAttempt>> {
        let stored = self.attempt(run, leg)?;
        let setup = self.materials.of(leg)?.setup_of(&stored, &self.database)?;
        Ok(Arc::new(OpenAttempt {
            turn: run.person.turn(),
            number: stored.number,
            attempt: Attempt::resume(setup, self.database.log::<Entry>(stored.number)?),
            stored: Mutex::new(Some(self.database.bytes_of(stored.number)?)),
        }))
    }

    /// The person's run, if they are at a task or training of this sort.
    fn working(&self, seat: &Seat, wants_upload: bool) -> Result<Option<Run>, Fault> {
        let Some(run) = self.run(seat)? else { return Ok(None) };
        let is_working = matches!(run.leg(self.study)?.step.kind, Kind::Work { is_uploaded, .. } if is_uploaded == wants_upload);
        Ok(is_working.then_some(run))
    }

    /// A call of the task page's script.
    pub(super) fn call(&self, seat: &Seat, turn: usize, call: &str, body: &[u8]) -> Result<Response, Fault> {
        let open = {
            let mut desk = locked(&seat.desk);
            match desk.as_ref().filter(|open| open.turn == turn) {
                Some(open) => Arc::clone(open),
                None => {
                    let run = self.working(seat, false)?.filter(|run| run.person.turn() == turn);
                    let run = run.ok_or_else(|| Fault::refused(410, "This task is over."))?;
                    Arc::clone(desk.insert(self.resume(&run, run.leg(self.study)?)?))
                }
            }
        };
        let store = |entries: &[Entry]| {
            let mut stored = locked(&open.stored);
            ensure!(stored.is_some_and(|bytes| !is_full(bytes)), "the attempt takes no more");
            let added = self.database.append(open.number, entries).map_err(|error| {
                warn(format!("{error:#}"));
                anyhow::anyhow!("the server cannot save just now")
            })?;
            *stored = stored.map(|bytes| bytes + added);
            Ok(())
        };
        match open.attempt.answer(call, body, &self.inspectors, &store) {
            Ok(json) => Ok(Reply::Json(json).into_response()),
            Err(_) if locked(&open.stored).is_some_and(is_full) => Err(Fault::Refused(413, full())),
            Err(refusal) => Err(Fault::Refused(refusal.status, refusal.reason)),
        }
    }

    /// `None` if nothing was uploaded yet.
    pub(super) fn hand_in(
        &self,
        run: &Run,
        leg: Leg,
        desk: &mut Option<Arc<OpenAttempt>>,
    ) -> Result<Option<Outcome<'static>>> {
        if let Kind::Work { is_uploaded: true, .. } = leg.step.kind {
            let attempt = self.attempt(run, leg)?.number;
            let latest = self.database.uploads::<serde_json::Value>(attempt, 1)?.pop();
            return Ok(latest.map(|upload| Outcome::HandIn {
                attempt,
                workbook: upload.workbook,
                flags: None,
            }));
        }
        // It leaves the desk for good. If handing in fails, the next call resumes it from the log.
        let open = desk.take().map_or_else(|| self.resume(run, leg), Ok)?;
        // From here on, another tab gets no edit confirmed that the workbook would lack.
        *locked(&open.stored) = None;
        let flags =
            matches!(self.materials.of(leg)?.options.activity, Activity::Flag).then(|| open.attempt.flags());
        Ok(Some(Outcome::HandIn { attempt: open.number, workbook: open.attempt.xlsx()?, flags }))
    }

    pub(super) fn download(&self, seat: &Seat) -> Result<Response, Fault> {
        let _desk = locked(&seat.desk);
        let Some(run) = self.working(seat, true)? else { return redirect("./") };
        let leg = run.leg(self.study)?;
        let handout = self.database.handout(&self.attempt(&run, leg)?.handout)?;
        attachment(&format!("workbook.{}", self.materials.of(leg)?.extension), handout)
    }

    pub(super) fn upload(&self, seat: &Seat, turn: Option<usize>, file: &[u8]) -> Result<Response, Fault> {
        let _desk = locked(&seat.desk);
        let Some(run) = self.working(seat, true)?.filter(|run| turn == Some(run.person.turn())) else {
            return redirect("./");
        };
        let leg = run.leg(self.study)?;
        let attempt = self.attempt(&run, leg)?;
        let setup = self.materials.of(leg)?.setup_of(&attempt, &self.database)?;
        let findings = if file.is_empty() {
            Err("Choose your workbook first.".to_owned())
        } else if is_full(self.database.bytes_of(attempt.number)?) {
            Err(full())
        } else {
            self.inspectors
                .findings_in(&setup, file)
                .map_err(|error| format!("This file was not accepted: {error:#}"))
        };
        match findings {
            Ok(findings) => self.database.add_upload(attempt.number, file, &findings)?,
            Err(problem) => {
                return Ok((StatusCode::UNPROCESSABLE_ENTITY, self.upload_page(&run, leg, Some(problem))?)
                    .into_response());
            }
        }
        redirect("./#upload")
    }

    pub(super) fn upload_page(
        &self,
        run: &Run,
        leg: Leg,
        problem: Option<String>,
    ) -> Result<Response, Fault> {
        let latest = self.database.uploads::<serde_json::Value>(self.attempt(run, leg)?.number, 1)?.pop();
        let values = context! {
            has_upload => latest.is_some(),
            has_inspection => self.materials.of(leg)?.setup.is_inspected(),
            findings => Serde(latest.map(|upload| upload.findings)),
            most_megabytes => UPLOAD_KILOBYTES / 1000,
            problem,
        };
        self.step_page("upload.html", run, leg, values)
    }
}
