//! The researcher's page: who is where, who dropped out, and the balance. It shows no answer and no grade.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;
use axum::response::Response;
use minijinja::{context, value::Serde};
use serde::Serialize;
use sheetlab_analysis::to_csv;

use super::{
    Host,
    entrance::random_name,
    form::Fields,
    pages::{Fault, attachment, redirect},
    personal_token,
    walk::Run,
};
use crate::{files::database::Moment, study::triage::Entry, web::Secret};

#[derive(Clone, Copy, PartialEq, Serialize)]
enum Status {
    #[serde(rename = "working")]
    Working,
    #[serde(rename = "finished")]
    Finished,
    #[serde(rename = "dropped out")]
    DroppedOut,
    #[serde(rename = "turned away")]
    TurnedAway,
}

#[derive(Serialize)]
struct Row<'a> {
    id: &'a str,
    token: &'a str,
    link: String,
    status: Status,
    step: String,
    group: Option<String>,
    minutes: u32,
    idle_minutes: u32,
    prolific: Option<&'a str>,
    /// Once they have been shown it.
    code: Option<&'a str>,
}

#[derive(Default, Serialize)]
struct Counts {
    working: usize,
    finished: usize,
    dropped_out: usize,
    turned_away: usize,
}

impl Counts {
    fn add(&mut self, status: Status) {
        *match status {
            Status::Working => &mut self.working,
            Status::Finished => &mut self.finished,
            Status::DroppedOut => &mut self.dropped_out,
            Status::TurnedAway => &mut self.turned_away,
        } += 1;
    }
}

/// Someone in the participants' file who has no run.
#[derive(Serialize)]
struct Absent<'a> {
    id: &'a str,
    link: String,
    has_withdrawn: bool,
}

impl Host {
    pub(super) fn monitor(&self, query: &HashMap<String, String>) -> Result<Response, Fault> {
        if let Some(person) = self.database.person(query.get("delete").map_or("", String::as_str))? {
            return self.pages.render(
                "notice.html",
                context! { notice => "delete", id => person.id.as_str(), token => person.token },
            );
        }
        let people = self.database.people()?.into_iter().filter(|person| !person.is_preview);
        let runs = people.map(Run::of).collect::<Result<Vec<_>>>()?;
        let rows = runs.iter().map(|run| self.row(run)).collect::<Result<Vec<_>>>()?;
        if query.contains_key("download") {
            return attachment("people.csv", self.register(&runs, &rows)?);
        }
        let (mut all, mut groups) = (Counts::default(), BTreeMap::<_, Counts>::new());
        if self.study.tasks.len() == 1 {
            groups.extend(self.study.conditions.iter().map(|condition| (&condition.name, Counts::default())));
        }
        for row in &rows {
            all.add(row.status);
            row.group.iter().for_each(|group| groups.entry(group).or_default().add(row.status));
        }
        let values = context! {
            title => self.study.title.as_str(),
            link => self.is_open().then(|| self.open_link()),
            replaces_simulated => self.study.hosted.replaces_simulated,
            abandoned_minutes => self.study.way.hosting.abandoned_minutes() as u32,
            conditions => Vec::from_iter(self.study.conditions.iter().map(|condition| condition.name.as_str())),
            withdrawn => self.database.count_withdrawn()?,
            absent => Serde(self.absent(&runs)?),
            all => Serde(all),
            groups => Serde(Vec::from_iter(groups)),
            rows => Serde(&rows),
        };
        self.pages.render("monitor.html", values)
    }

    fn row<'a>(&self, run: &'a Run) -> Result<Row<'a>> {
        let (person, leg) = (&run.person, run.leg(self.study)?);
        let status = match person.finished {
            _ if run.is_turned_away(self.study) => Status::TurnedAway,
            Some(_) => Status::Finished,
            None if run.is_abandoned(self.study) => Status::DroppedOut,
            None => Status::Working,
        };
        Ok(Row {
            id: person.id.as_str(),
            token: &person.token,
            link: self.link_of(&person.token),
            status,
            step: leg.stop().to_string(),
            group: run.entry.as_ref().and_then(Entry::place),
            minutes: person.finished.unwrap_or(person.seen).minutes_since(person.joined) as u32,
            idle_minutes: Moment::now().minutes_since(person.seen) as u32,
            prolific: person.prolific.as_ref().map(|ids| ids.participant.as_str()),
            code: person.finished.and(run.code(leg)),
        })
    }

    fn absent(&self, runs: &[Run]) -> Result<Vec<Absent<'_>>> {
        let present: HashSet<_> = runs.iter().map(|run| &run.person.token).collect();
        let tokens = self.study.listed().map(|id| (id.as_str(), personal_token(&self.secret, id)));
        let absent = |(id, token): (_, String)| {
            Ok(Absent { id, link: self.link_of(&token), has_withdrawn: self.database.has_withdrawn(&token)? })
        };
        tokens.filter(|(_, token)| !present.contains(token)).map(absent).collect()
    }

    /// For payments and for the record of consent. No result holds these columns.
    fn register(&self, runs: &[Run], rows: &[Row]) -> Result<Vec<u8>> {
        let header = [
            "participant",
            "status",
            "minutes",
            "code",
            "PROLIFIC_PID",
            "STUDY_ID",
            "SESSION_ID",
            "consented",
            "wording",
        ];
        let mut table = vec![header.map(str::to_owned)];
        for (Run { person, .. }, row) in runs.iter().zip(rows) {
            let (times, wordings): (Vec<_>, Vec<_>) =
                self.database.consents(person.number)?.into_iter().unzip();
            let ids = person.prolific.as_ref();
            table.push([
                row.id.to_owned(),
                serde_json::to_value(row.status)?.as_str().unwrap_or_default().to_owned(),
                row.minutes.to_string(),
                row.code.unwrap_or_default().to_owned(),
                row.prolific.unwrap_or_default().to_owned(),
                ids.and_then(|ids| ids.study.clone()).unwrap_or_default(),
                ids.and_then(|ids| ids.session.clone()).unwrap_or_default(),
                Vec::from_iter(times.into_iter().map(|time| time.utc().to_rfc3339())).join("; "),
                wordings.join("\n\n"),
            ]);
        }
        Ok(to_csv(table))
    }

    /// Begins a preview, or deletes someone who asked for it.
    pub(super) fn manage(&self, fields: &Fields) -> Result<Response, Fault> {
        if let Some(condition) = fields.get("preview") {
            let known = self.study.conditions.iter().find(|known| known.name == condition);
            let (id, token) = (random_name('V')?.as_str().into(), Secret::draw()?);
            let entry = Entry {
                condition: known.or(self.study.conditions.first()).map(|known| known.name.clone()),
                ..Entry::of(id)
            };
            self.enrol(&entry.id, token.as_str(), None, Some(&entry))?;
            return redirect(format!("../p/{token}/"));
        }
        if let Some(person) = self.database.person(fields.get("delete").unwrap_or_default())? {
            self.withdraw(&self.seats.add(&person.token))?;
        }
        redirect(self.monitor_secret().as_str())
    }
}
