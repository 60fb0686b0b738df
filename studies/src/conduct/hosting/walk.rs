//! Shows each person the step that they are at, and takes them to the next.

use anyhow::{Context, Result};
use axum::{
    http::StatusCode,
    response::{IntoResponse, Response},
};
use minijinja::{
    Value, context,
    value::{Serde, merge_maps},
};

use super::{
    Host,
    form::{self, Fields},
    locked,
    pages::{Fault, redirect},
    seats::Seat,
};
use crate::{
    files::database::{Moment, Outcome, Person},
    study::{
        Study,
        hosted::entry_of,
        same_name,
        steps::{Farewell, Kind, Leg, Period},
        triage::Entry,
    },
};

const PROLIFIC_RETURN: &str = "https://app.prolific.com/submissions/complete?cc={code}";
/// A reload notes that someone is still there, but not more often than this.
const PRESENCE_MINUTES: f64 = 0.5;

/// A person with their assignment, if they have got one.
pub struct Run {
    pub person: Person,
    pub entry: Option<Entry>,
}

impl Run {
    pub fn of(person: Person) -> Result<Self> {
        Ok(Self { entry: entry_of(&person)?, person })
    }

    pub fn is_turned_away(&self, study: &Study) -> bool {
        !self.person.is_preview && self.entry.as_ref().is_some_and(|entry| !study.triage.admits(entry))
    }

    /// Whether they left without finishing. They can come back, and then count again.
    pub fn is_abandoned(&self, study: &Study) -> bool {
        self.person.finished.is_none()
            && Moment::now().minutes_since(self.person.seen) > study.way.hosting.abandoned_minutes()
    }

    /// The completion code that a last page gives them.
    pub fn code<'a>(&'a self, leg: Leg<'a>) -> Option<&'a str> {
        match &leg.step.kind {
            Kind::End(farewell) => Some(farewell.code.as_ref().unwrap_or(&self.person.code)),
            Kind::Assignment { farewell, .. } if self.other_study(leg).is_none() => farewell.code.as_deref(),
            _ => None,
        }
    }

    /// The link to the study that triage sends them to.
    fn other_study<'a>(&self, leg: Leg<'a>) -> Option<&'a str> {
        let Kind::Assignment { elsewhere, .. } = &leg.step.kind else { return None };
        let track = self.entry.as_ref()?.track.as_deref()?;
        elsewhere.iter().find(|(own, _)| same_name(own, track)).map(|(_, url)| url.as_str())
    }

    /// The first step that is not behind them. The last page is never left.
    pub fn leg<'a>(&'a self, study: &'a Study) -> Result<Leg<'a>> {
        let admitted = self.entry.as_ref().filter(|_| !self.is_turned_away(study));
        let legs =
            study.way.itinerary(&admitted.map(|entry| Period::all(entry, &study.tasks)).unwrap_or_default());
        let is_ahead = |leg: &&Leg| match leg.step.kind {
            _ if self.person.finished.is_some() => false,
            Kind::Assignment { .. } => self.entry.is_none(),
            _ => self.person.visit(&leg.stop()).is_none_or(|visit| visit.closed.is_none()),
        };
        legs.iter().find(is_ahead).or(legs.last()).copied().context("the study has no step")
    }
}

impl Host {
    /// `None` for a personal link that has not been used yet.
    pub(super) fn run(&self, seat: &Seat) -> Result<Option<Run>, Fault> {
        Ok(self.person(&seat.token)?.map(Run::of).transpose()?)
    }

    pub(super) fn show(&self, seat: &Seat) -> Result<Response, Fault> {
        let _desk = locked(&seat.desk);
        let Some(run) = self.run(seat)? else {
            return self.pages.render("notice.html", context! { notice => "welcome" });
        };
        let (leg, person) = (run.leg(self.study)?, &run.person);
        match &leg.step.kind {
            Kind::Assignment { .. } if run.entry.is_none() => {
                self.place(person, &leg.stop())?;
                return redirect("./");
            }
            Kind::Assignment { farewell, .. } | Kind::End(farewell) => {
                return self.last_page(&run, leg, farewell);
            }
            _ if person.visit(&leg.stop()).is_none() => {
                self.database.open_step(person.number, &leg.stop())?
            }
            // A full disk must not keep them from seeing where they are.
            _ if Moment::now().minutes_since(person.seen) > PRESENCE_MINUTES => {
                drop(self.database.open_step(person.number, &leg.stop()))
            }
            _ => {}
        }
        match &leg.step.kind {
            Kind::Work { is_uploaded: true, .. } => self.upload_page(&run, leg, None),
            Kind::Work { .. } => self.step_page("task.html", &run, leg, context! {}),
            _ => self.form_page(&run, leg, None),
        }
    }

    pub(super) fn submit(&self, seat: &Seat, fields: &Fields) -> Result<Response, Fault> {
        let mut desk = locked(&seat.desk);
        let Some(run) = self.run(seat)? else {
            let id = self.invited.get(&seat.token).context("a seat is nobody's")?;
            self.enrol(id, &seat.token, None, None)?;
            return redirect("./");
        };
        // A second click, or a tab that still shows an earlier step.
        if fields.get("turn") != Some(&run.person.turn().to_string()) {
            return redirect("./");
        }
        let leg = run.leg(self.study)?;
        let outcome = match &leg.step.kind {
            Kind::Consent if fields.get("consent") == Some("yes") => Outcome::Consent(&leg.step.text),
            Kind::Page => Outcome::Nothing,
            Kind::Questions(questions) => match form::answers(questions, fields) {
                Some(answers) => Outcome::Answers(answers),
                None => {
                    return Ok((StatusCode::UNPROCESSABLE_ENTITY, self.form_page(&run, leg, Some(fields))?)
                        .into_response());
                }
            },
            Kind::Work { .. } => match self.hand_in(&run, leg, &mut desk)? {
                Some(outcome) => outcome,
                None => return redirect("./"),
            },
            Kind::Consent | Kind::Assignment { .. } | Kind::End(_) => return redirect("./"),
        };
        self.database.close_step(run.person.number, &leg.stop(), outcome)?;
        redirect("./")
    }

    /// A template with what every step has, and with its own `values`. No page is told a name of the study file.
    pub(super) fn step_page(
        &self,
        template: &str,
        run: &Run,
        leg: Leg,
        values: Value,
    ) -> Result<Response, Fault> {
        let common = context! {
            text => self.pages.text(leg.index),
            turn => run.person.turn(),
            is_preview => run.person.is_preview,
            is_training => leg.step.training().is_some(),
            has_run => true,
        };
        self.pages.render(template, merge_maps([common, values]))
    }

    fn form_page(&self, run: &Run, leg: Leg, sent: Option<&Fields>) -> Result<Response, Fault> {
        let values = context! {
            is_consent => matches!(leg.step.kind, Kind::Consent),
            questions => Serde(form::asked(leg.step.questions(), sent)),
            is_refused => sent.is_some(),
        };
        self.step_page("step.html", run, leg, values)
    }

    /// The code is given only once the run is stored as finished.
    fn last_page(&self, run: &Run, leg: Leg, farewell: &Farewell) -> Result<Response, Fault> {
        if run.person.finished.is_none() {
            self.database.finish(run.person.number)?;
        }
        let code = run.code(leg);
        // Prolific knows only the study's own code.
        let to_prolific = farewell.return_url.is_none()
            && farewell.code.is_some()
            && code.is_some()
            && run.person.prolific.is_some();
        let return_url = farewell.return_url.as_deref().or(to_prolific.then_some(PROLIFIC_RETURN));
        let return_url = return_url.map(|url| url.replace("{code}", code.unwrap_or_default()));
        let values = context! {
            is_turned_away => run.is_turned_away(self.study),
            other_study => run.other_study(leg),
            id => run.person.id.as_str(),
            code,
            return_url,
            to_prolific,
        };
        self.step_page("end.html", run, leg, values)
    }
}
