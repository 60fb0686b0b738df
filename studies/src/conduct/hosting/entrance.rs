//! How people come in, with one run each, and how they leave with their data.
//!
//! A run's token is derived from whatever tells the person: their row in the participants' file, their Prolific id,
//! or a ticket that their browser keeps. So the same person always arrives at the same run.

use std::{collections::HashMap, sync::Arc, time::Instant};

use anyhow::Result;
use axum::{
    http::{HeaderMap, header},
    response::{IntoResponse, Response},
};
use minijinja::context;
use sheetlab_model::ParticipantId;

use super::{
    Host,
    form::Fields,
    locked,
    pages::{Fault, redirect},
    seats::{Rate, Seat},
    walk::Run,
};
use crate::{
    files::database::{Newcomer, Person, Prolific},
    study::{same_name, steps::Kind, triage::Entry},
    web::Secret,
};

/// Through the open link, for all people together.
pub const ARRIVALS: Rate = Rate { per_second: 5.0, at_once: 500.0 };
const MOST_PEOPLE: u32 = 20_000;
/// Prolific's ids have 24 characters.
const LONGEST_ID: usize = 64;
const TICKET_DAYS: u32 = 365;

const WITHDRAWN: &str = "You have left this study, and your data are deleted. The link cannot be used again.";

type Query = HashMap<String, String>;

impl Host {
    /// A stranger cannot be placed if that takes more than the steps ask for.
    pub(super) fn is_open(&self) -> bool {
        let Self { study, .. } = self;
        let asked = Vec::from_iter(study.way.before_assignment().flat_map(|step| step.columns()));
        let is_asked = |column: &String| asked.iter().any(|own| same_name(own.get_ref(), column));
        let pretest = &study.triage.pretest;
        !study.participants.as_ref().is_some_and(|people| people.lists_attempts())
            && (pretest.track.is_empty()
                || pretest.question.iter().all(|question| is_asked(question.column.get_ref())))
    }

    /// The open link: leads on to the visitor's run, or offers to begin one. Nothing is stored yet.
    pub(super) fn welcome(
        &self,
        secret: &str,
        query: &Query,
        headers: &HeaderMap,
    ) -> Result<Response, Fault> {
        if !self.open_secret().is(secret) {
            return Err(unknown_link());
        }
        // Cookies do not tell ports apart, so each study on a computer needs a name of its own.
        let name = format!("sheetlab-{}", &secret[..8]);
        let cookies = headers.get_all(header::COOKIE).iter().filter_map(|line| line.to_str().ok());
        let kept = cookies
            .flat_map(|line| line.split(';'))
            .find_map(|pair| pair.trim().strip_prefix(&name)?.strip_prefix('='));
        let ticket = match kept.filter(|ticket| is_plain(ticket)) {
            Some(ticket) => ticket.to_owned(),
            None => Secret::draw()?.to_string(),
        };
        let (token, has_run) = self.identify(prolific(query)?.as_ref(), &ticket)?;
        if has_run {
            return redirect(format!("../p/{token}/"));
        }
        let secure = if self.base.starts_with("https:") { "; Secure" } else { "" };
        let cookie =
            format!("{name}={ticket}; Max-Age={}; HttpOnly; SameSite=Lax{secure}", TICKET_DAYS * 86_400);
        let page = self.pages.render("notice.html", context! { notice => "welcome", ticket })?;
        Ok(([(header::SET_COOKIE, cookie)], page).into_response())
    }

    pub(super) fn join(&self, query: &Query, fields: &Fields) -> Result<Response, Fault> {
        let ticket = fields.get("ticket").filter(|ticket| is_plain(ticket));
        let ticket = ticket
            .ok_or_else(|| Fault::refused(400, "Open the study's link again, and begin from there."))?;
        let prolific = prolific(query)?;
        let (token, has_run) = self.identify(prolific.as_ref(), ticket)?;
        if !has_run {
            if self.database.count_people()? >= MOST_PEOPLE {
                return Err(Fault::Refused(
                    403,
                    format!("The study is full: its limit is {MOST_PEOPLE} people."),
                ));
            } else if !locked(&self.arrivals).take(Instant::now()) {
                return Err(Fault::refused(
                    429,
                    "Too many people are beginning just now. Reload this page in a minute.",
                ));
            }
            self.enrol(&random_name('H')?.as_str().into(), &token, prolific.as_ref(), None)?;
        }
        redirect(format!("../p/{token}/"))
    }

    /// The visitor's token, and whether it has a run.
    fn identify(&self, prolific: Option<&Prolific>, ticket: &str) -> Result<(String, bool), Fault> {
        if !self.is_open() {
            return Err(Fault::refused(
                403,
                "This study can only be taken with a personal link. Use the one that you were sent.",
            ));
        }
        let who = prolific.map_or(format!("browser {ticket}"), |ids| {
            format!("prolific {}", ids.participant.to_lowercase())
        });
        let token = self.secret.derive(&who).to_string();
        match self.database.person(&token)? {
            // Others may know a Prolific id, but not the session that goes with it.
            Some(Person { prolific: Some(first), .. })
                if prolific.is_some_and(|now| now.session != first.session) =>
            {
                Err(Fault::refused(
                    409,
                    "This Prolific ID has begun the study already. Go on with the link that you first used, or ask the researchers.",
                ))
            }
            Some(_) => Ok((token, true)),
            None if self.database.has_withdrawn(&token)? => Err(Fault::refused(410, WITHDRAWN)),
            None => Ok((token, false)),
        }
    }

    /// Begins a run. One that comes with its place is a preview.
    pub(super) fn enrol(
        &self,
        id: &ParticipantId,
        token: &str,
        prolific: Option<&Prolific>,
        place: Option<&Entry>,
    ) -> Result<()> {
        let (code, is_preview) = (&random_name('C')?, place.is_some());
        let place = place.map(serde_json::to_value).transpose()?;
        self.database.add_person(&Newcomer { id, token, code, is_preview, prolific, place })
    }

    pub(super) fn seat(&self, token: &str) -> Result<Arc<Seat>, Fault> {
        self.person(token)?;
        Ok(self.seats.add(token))
    }

    /// `None` for a personal link that has not been used yet.
    pub(super) fn person(&self, token: &str) -> Result<Option<Person>, Fault> {
        match self.database.person(token)? {
            Some(person) => Ok(Some(person)),
            None if self.database.has_withdrawn(token)? => Err(Fault::refused(410, WITHDRAWN)),
            None if self.invited.contains_key(token) => Ok(None),
            None => Err(unknown_link()),
        }
    }

    pub(super) fn offer_withdrawal(&self, seat: &Seat) -> Result<Response, Fault> {
        let is_at_consent = |run: &Run| {
            run.person.turn() == 0
                && run.leg(self.study).is_ok_and(|leg| matches!(leg.step.kind, Kind::Consent))
        };
        let has_data = self.run(seat)?.is_some_and(|run| !is_at_consent(&run));
        self.pages.render("notice.html", context! { notice => "withdraw", has_data })
    }

    pub(super) fn withdraw(&self, seat: &Seat) -> Result<Response, Fault> {
        let mut desk = locked(&seat.desk);
        let Some(person) = self.person(&seat.token)? else { return redirect("./") };
        self.database.withdraw(person.number)?;
        *desk = None;
        self.pages.render(
            "notice.html",
            context! { notice => "withdrawn", is_from_prolific => person.prolific.is_some() },
        )
    }
}

fn unknown_link() -> Fault {
    Fault::refused(404, "There is no such page. Check that you have the whole link.")
}

fn is_plain(id: &str) -> bool {
    (1..=LONGEST_ID).contains(&id.len())
        && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}

/// A letter and eight random digits, so that no spreadsheet takes it for a number.
pub fn random_name(letter: char) -> Result<String> {
    Ok(format!("{letter}{}", Secret::draw()?.as_str()[..8].to_uppercase()))
}

fn prolific(query: &Query) -> Result<Option<Prolific>, Fault> {
    let parameter = |name: &str| match query.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)) {
        Some((_, id)) if !is_plain(id.trim()) => {
            Err(Fault::Refused(400, format!("The link has no valid {name}. Open the study from Prolific.")))
        }
        found => Ok(found.map(|(_, id)| id.trim().to_owned())),
    };
    let (study, session) = (parameter("STUDY_ID")?, parameter("SESSION_ID")?);
    Ok(parameter("PROLIFIC_PID")?.map(|participant| Prolific { participant, study, session }))
}
