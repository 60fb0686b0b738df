//! The requests of the review page, and the decisions that they save.

use anyhow::{Context, Result, ensure};
use minijinja::{Environment, context, value::Serde};
use serde::Deserialize;
use sheetlab_model::{CellConvention, CellId};

use super::{Cases, cases::Case, desk::Desk, replay, view};
use crate::{
    conduct::attempt::Options,
    grading::{
        decisions::{
            Decisions,
            entries::{ConventionDecision, Decision},
        },
        grades::Grades,
    },
    study::{Study, Task},
    web::{self, Query, Reply, Request, bundle},
};

pub struct Page<'a> {
    desk: Desk<'a>,
    templates: Environment<'static>,
    /// How the grid shows a replay.
    options: Options,
    pub is_finished: bool,
}

/// A cell's place or a verdict. With neither `at` nor `wrong`, it takes the earlier one back.
#[derive(Deserialize)]
struct Choice {
    case: usize,
    cell: Option<CellId>,
    at: Option<String>,
    wrong: Option<Vec<CellId>>,
    reason: Option<String>,
    /// Whether the place also holds for the other files with the same question.
    #[serde(default)]
    alike: bool,
}

/// Without `accepted`, it takes the earlier decisions back.
#[derive(Deserialize)]
struct ConventionChoice {
    conventions: Vec<CellConvention>,
    accepted: Option<bool>,
}

impl<'a> Page<'a> {
    pub fn new(study: &Study, task: &'a Task, grades: &Grades, which: &Cases) -> Result<Self> {
        Ok(Self {
            desk: Desk::new(study, task, grades, which)?,
            templates: web::templates(&[
                ("review.html", include_str!("../../../templates/review.html")),
                ("replay.html", include_str!("../../../templates/replay.html")),
            ])?,
            options: Options { decimal_comma: study.way.hosting.decimal_comma, ..Options::default() },
            is_finished: false,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.desk.cases.is_empty()
    }

    pub fn answer(&mut self, request: Request) -> Result<Reply> {
        let saved = |result: Result<()>| match result {
            Ok(()) => Reply::Text(String::new()),
            Err(error) => Reply::Refusal(400, format!("Not saved: {error:#}")),
        };
        Ok(match request {
            Request::Get("", query) => Reply::Html(self.show(query)?),
            Request::Get("review.js", _) => Reply::Script(include_str!("../../../templates/review.js")),
            Request::Get("replay", query) => {
                let number = query.get::<usize>("case").unwrap_or_default();
                Reply::Html(self.templates.get_template("replay.html")?.render(context! { number })?)
            }
            Request::Get("recording", query) => {
                let case = query.get("case").and_then(|number: usize| self.desk.cases.get(number));
                Reply::Json(replay::recording(
                    self.desk.task,
                    case.context("there is no such case")?,
                    self.options,
                )?)
            }
            Request::Get(path, _) if let Some(name) = path.strip_prefix("assets/") => {
                bundle::file(name).map_or_else(Reply::not_found, Reply::Bundled)
            }
            Request::Post("decide", body) => saved(self.decide(body)),
            Request::Post("convention", body) => saved(self.decide_conventions(body)),
            Request::Post("finish", _) => {
                self.is_finished = true;
                Reply::Text(String::new())
            }
            _ => Reply::not_found(),
        })
    }

    fn show(&self, query: Query) -> Result<String> {
        let (decisions, end) = (Decisions::read(self.desk.task)?, self.desk.cases.len());
        let number = match (query.get::<usize>("case"), query.get("open")) {
            (Some(number), _) => number.min(end),
            (None, Some(from)) => self.desk.next_open(from, &decisions)?.unwrap_or(end),
            (None, None) => self.desk.next_open(0, &decisions)?.unwrap_or(0),
        };
        let view = view::of(&self.desk, number, &decisions, query)?;
        Ok(self.templates.get_template("review.html")?.render(Serde(view))?)
    }

    fn decide(&self, body: &[u8]) -> Result<()> {
        let Choice { case, cell, at, wrong, reason, alike } = serde_json::from_slice(body)?;
        let Desk { task, second_rater, .. } = self.desk;
        let case = self.desk.cases.get(case).context("there is no such case")?;
        let at = at.map(|at| self.unmasked(case, at)).transpose()?;
        let decision =
            Decision { submission: case.hash.clone(), second_rater, cell, at, like: None, wrong, reason };
        let others = if alike { self.others_for(case, &decision)? } else { Vec::new() };
        Decisions::record(task, |decisions| {
            decisions.take_back(&decision)?;
            if decision.at.is_some() || decision.wrong.is_some() {
                decisions.add(task, decision.clone())?;
            }
            others.into_iter().try_for_each(|other| {
                let (submission, like) = (other.hash.clone(), Some(case.hash.clone()));
                decisions.add(task, Decision { submission, like, ..decision.clone() })
            })
        })
    }

    /// The page knows a sheet with a name in it only by its mask, which has brackets as no real tab does.
    fn unmasked(&self, case: &Case, at: String) -> Result<String> {
        if !at.contains('[') {
            return Ok(at);
        }
        let standing = self.desk.standing(case, &Decisions::read(self.desk.task)?)?;
        let real = self.desk.workbook(case, &standing)?.and_then(|book| case.unmask(&book, &at));
        Ok(real.map_or(at, |real| real.to_string()))
    }

    /// The files that a decision on `case` carries over to. Only its candidates were compared with theirs, so
    /// no other cell carries over, and neither does "absent".
    fn others_for(&self, case: &Case, decision: &Decision) -> Result<Vec<&Case>> {
        let decisions = Decisions::read(self.desk.task)?;
        let standing = self.desk.standing(case, &decisions)?;
        match decision.cell.as_ref().zip(decision.address()) {
            Some((cell, at)) if standing.candidates(cell).contains(&at) => {
                self.desk.alike(case, &standing, cell, &decisions)
            }
            _ => Ok(Vec::new()),
        }
    }

    fn decide_conventions(&self, body: &[u8]) -> Result<()> {
        let ConventionChoice { conventions, accepted } = serde_json::from_slice(body)?;
        ensure!(!self.desk.second_rater, "the second rater changes no grade; give the verdict instead");
        Decisions::record(self.desk.task, |decisions| {
            decisions.take_back_conventions(&conventions)?;
            let Some(accepted) = accepted else { return Ok(()) };
            conventions.into_iter().try_for_each(|CellConvention { cell, convention }| {
                let decision = ConventionDecision { cell, written: convention, accepted, reason: None };
                decisions.add_convention(self.desk.task, decision)
            })
        })
    }
}
