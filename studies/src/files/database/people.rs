//! Who takes part, the steps that they have taken, and their answers.

use std::fmt;

use anyhow::Result;
use rusqlite::{OptionalExtension, Transaction, params};
use serde::{Deserialize, Serialize};
use sheetlab_model::{Address, ParticipantId};

use super::{AttemptNumber, Database, HAS_REMNANTS, Moment, all, empty_journal, json_in, json_of, set};
use crate::files::hash::sha256;

/// Never used a second time, even after a deletion.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PersonNumber(pub(super) i64);

/// What Prolific adds to a study's address.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Prolific {
    pub participant: String,
    pub study: Option<String>,
    pub session: Option<String>,
}

pub struct Newcomer<'a> {
    pub id: &'a ParticipantId,
    pub token: &'a str,
    pub code: &'a str,
    pub is_preview: bool,
    pub prolific: Option<&'a Prolific>,
    /// A preview is given its place.
    pub place: Option<serde_json::Value>,
}

pub struct Person {
    pub number: PersonNumber,
    pub id: ParticipantId,
    /// The secret in their address.
    pub token: String,
    /// Their own completion code.
    pub code: String,
    pub is_preview: bool,
    pub prolific: Option<Prolific>,
    /// Their assignment, as triage wrote it.
    pub place: Option<serde_json::Value>,
    pub joined: Moment,
    pub seen: Moment,
    pub finished: Option<Moment>,
    /// In the order in which they were opened.
    pub visits: Vec<Visit>,
    pub answers: Vec<Answer>,
}

/// A step on one person's way.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Stop {
    pub step: String,
    /// The task's name if the step is taken for each task, and otherwise empty.
    pub task: String,
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.task.is_empty() {
            f.write_str(&self.step)
        } else {
            write!(f, "{} ({})", self.step, self.task)
        }
    }
}

pub struct Visit {
    pub stop: Stop,
    pub opened: Moment,
    pub closed: Option<Moment>,
}

pub struct Answer {
    /// As in [`Stop`].
    pub task: String,
    pub column: String,
    pub value: String,
}

/// What a step leaves behind.
pub enum Outcome<'a> {
    Nothing,
    /// With the wording that was agreed to.
    Consent(&'a str),
    /// By column.
    Answers(Vec<(&'a str, String)>),
    Place(serde_json::Value),
    HandIn {
        attempt: AttemptNumber,
        workbook: Vec<u8>,
        flags: Option<Vec<Address>>,
    },
}

impl Person {
    pub fn visit(&self, stop: &Stop) -> Option<&Visit> {
        self.visits.iter().find(|visit| visit.stop == *stop)
    }

    /// How many steps are behind them. A page names it, so that an outdated tab cannot take a later step.
    pub fn turn(&self) -> usize {
        self.visits.iter().filter(|visit| visit.closed.is_some()).count()
    }
}

impl Database {
    /// Everyone, with the previews, in the order in which they came.
    pub fn people(&self) -> Result<Vec<Person>> {
        self.query(|query| people_between(query, [0, i64::MAX]))
    }

    pub fn person(&self, token: &str) -> Result<Option<Person>> {
        self.query(|query| {
            let number =
                query.query_row("SELECT number FROM person WHERE token = ?1", [token], |row| row.get(0));
            number.optional()?.map_or(Ok(None), |number| Ok(people_between(query, [number; 2])?.pop()))
        })
    }

    /// When the person gave each consent, and to which words.
    pub fn consents(&self, person: PersonNumber) -> Result<Vec<(Moment, String)>> {
        let select =
            "SELECT closed, consent FROM visit WHERE person = ?1 AND consent IS NOT NULL ORDER BY closed";
        self.query(|query| all(query, select, [person.0], |row| Ok((row.get(0)?, row.get(1)?))))
    }

    pub fn count_people(&self) -> Result<u32> {
        self.query(|query| Ok(query.query_row("SELECT count(*) FROM person", [], |row| row.get(0))?))
    }

    /// Does nothing if the token has a run already.
    pub fn add_person(&self, new: &Newcomer) -> Result<()> {
        let insert = "INSERT INTO person (id, token, code, is_preview, prolific, place, joined, seen)
                      VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?7) ON CONFLICT (token) DO NOTHING";
        let (prolific, place) = (json_of(new.prolific)?, json_of(new.place.as_ref())?);
        let values =
            params![new.id.as_str(), new.token, new.code, new.is_preview, prolific, place, Moment::now()];
        self.change(|change| Ok(change.execute(insert, values).map(drop)?))
    }

    /// Notes that the person is there and, unless they have seen it before, when the step was first shown.
    pub fn open_step(&self, person: PersonNumber, stop: &Stop) -> Result<()> {
        self.change(|change| open_step(change, person, stop))
    }

    pub fn close_step(&self, person: PersonNumber, stop: &Stop, outcome: Outcome) -> Result<()> {
        self.change(|change| {
            open_step(change, person, stop)?;
            let wording = if let Outcome::Consent(wording) = outcome { Some(wording) } else { None };
            change.execute(
                "UPDATE visit SET closed = ?4, consent = ?5 WHERE person = ?1 AND step = ?2 AND task = ?3",
                params![person.0, stop.step, stop.task, Moment::now(), wording],
            )?;
            match outcome {
                Outcome::Nothing | Outcome::Consent(_) => {}
                Outcome::Answers(answers) => {
                    for (column, value) in answers {
                        let values = params![person.0, stop.task, column, value];
                        change.execute("REPLACE INTO answer VALUES (?1, ?2, ?3, ?4)", values)?;
                    }
                }
                Outcome::Place(place) => {
                    change.execute(
                        "UPDATE person SET place = ?2 WHERE number = ?1",
                        params![person.0, place.to_string()],
                    )?;
                }
                Outcome::HandIn { attempt, workbook, flags } => {
                    change.execute(
                        "UPDATE attempt SET handed_in = ?2, flags = ?3, workbook = ?4 WHERE number = ?1",
                        params![attempt.0, Moment::now(), json_of(flags)?, workbook],
                    )?;
                }
            }
            Ok(())
        })
    }

    pub fn finish(&self, person: PersonNumber) -> Result<()> {
        let update = "UPDATE person SET finished = ?2, seen = ?2 WHERE number = ?1 AND finished IS NULL";
        self.change(|change| Ok(change.execute(update, params![person.0, Moment::now()]).map(drop)?))
    }

    /// Deletes all that is the person's. Of a participant, only the hash of their token stays.
    pub fn withdraw(&self, person: PersonNumber) -> Result<()> {
        self.change(|change| {
            let delete = "DELETE FROM person WHERE number = ?1 RETURNING token, is_preview";
            let deleted = all(change, delete, [person.0], |row| Ok((row.get::<_, String>(0)?, row.get(1)?)))?;
            if let [(token, false)] = &deleted[..] {
                change.execute("REPLACE INTO withdrawn VALUES (?1)", [sha256(token.as_bytes())])?;
            }
            change.execute("DELETE FROM handout WHERE sha256 NOT IN (SELECT handout FROM attempt)", [])?;
            set(change, HAS_REMNANTS, "")
        })?;
        // If a reader is in the way, `remove_remnants` makes up for it.
        self.with_connection("written", |connection| empty_journal(connection)).ok();
        Ok(())
    }

    pub fn has_withdrawn(&self, token: &str) -> Result<bool> {
        let select = "SELECT EXISTS (SELECT 1 FROM withdrawn WHERE sha256 = ?1)";
        self.query(|query| Ok(query.query_row(select, [sha256(token.as_bytes())], |row| row.get(0))?))
    }

    pub fn count_withdrawn(&self) -> Result<u32> {
        self.query(|query| Ok(query.query_row("SELECT count(*) FROM withdrawn", [], |row| row.get(0))?))
    }
}

fn open_step(change: &Transaction, person: PersonNumber, stop: &Stop) -> Result<()> {
    let now = Moment::now();
    change.execute("UPDATE person SET seen = ?2 WHERE number = ?1", params![person.0, now])?;
    change.execute(
        "INSERT INTO visit (person, step, task, opened) VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO NOTHING",
        params![person.0, stop.step, stop.task, now],
    )?;
    Ok(())
}

fn people_between(query: &Transaction, numbers: [i64; 2]) -> Result<Vec<Person>> {
    let select = "SELECT * FROM person WHERE number BETWEEN ?1 AND ?2 ORDER BY number";
    let mut people = all(query, select, numbers, |row| {
        Ok(Person {
            number: PersonNumber(row.get("number")?),
            id: row.get::<_, String>("id")?.as_str().into(),
            token: row.get("token")?,
            code: row.get("code")?,
            is_preview: row.get("is_preview")?,
            prolific: json_in(row, "prolific")?,
            place: json_in(row, "place")?,
            joined: row.get("joined")?,
            seen: row.get("seen")?,
            finished: row.get("finished")?,
            visits: Vec::new(),
            answers: Vec::new(),
        })
    })?;
    let known = Vec::from_iter(people.iter().map(|person| person.number.0));
    let select =
        "SELECT person, step, task, opened, closed FROM visit WHERE person BETWEEN ?1 AND ?2 ORDER BY rowid";
    all(query, select, numbers, |row| {
        if let Ok(at) = known.binary_search(&row.get("person")?) {
            let stop = Stop { step: row.get("step")?, task: row.get("task")? };
            people[at].visits.push(Visit { stop, opened: row.get("opened")?, closed: row.get("closed")? });
        }
        Ok(())
    })?;
    all(query, "SELECT * FROM answer WHERE person BETWEEN ?1 AND ?2 ORDER BY rowid", numbers, |row| {
        if let Ok(at) = known.binary_search(&row.get("person")?) {
            people[at].answers.push(Answer {
                task: row.get("task")?,
                column: row.get("name")?,
                value: row.get("value")?,
            });
        }
        Ok(())
    })?;
    Ok(people)
}
